// Who rides on whom. Motion and destruction pass from parents on to their riders: with every parent
// ordered before its riders, one pass serves chains of any length.

#include "world/attachment/attachments.h"

#include "geometry/trig.h"
#include "world/actor/actor.h"
#include "world/actor/events.h"
#include "world/actor/lookup.h"
#include "world/actor/timers.h"
#include "world/attachment/glides.h"

STATE_TYPES_BEGIN
typedef struct Attachment {
    Slot slot, parent;
    Vec2 offset;
    float heading;
    uint32_t is_child;
} Attachment;
STATE_TYPES_END

// What is known of an actor at either end of an attachment. It follows from the rows, and keeps a
// long chain from being climbed once for each actor in it.
typedef struct Lineage {
    Slot slot;
    uint32_t rider_count;
    Slot root; // good while `epoch` is the present one
    uint64_t epoch;
} Lineage;

typedef struct Pose {
    Motion motion;
    float heading;
} Pose;

typedef struct Attachments {
    TABLE(Attachment) rows;
    TABLE(Lineage) lineages;
    uint64_t epoch; // ends when an actor that has riders gets on or off; 0 is never the present one
    // Rows with every parent before its riders; empty once the rows have changed.
    ARRAY(uint32_t) order;
    ARRAY(bool) is_ordered;
    // In that order, each parent as its rider last followed it; empty once an offset has changed.
    ARRAY(Pose) followed;
} Attachments;

static Attachment *find(const World *world, Slot slot)
{
    Attachments *attachments = world->states[SYSTEM_ATTACHMENTS];
    return TABLE_FIND(&attachments->rows, slot);
}

Slot attachment_parent(const World *world, Slot slot)
{
    const Attachment *attachment = find(world, slot);
    return attachment ? attachment->parent : NO_SLOT;
}

static Lineage *lineage_of(Attachments *attachments, Slot slot)
{
    return TABLE_ENSURE(&attachments->lineages, slot);
}

Slot attachment_root(const World *world, Slot slot)
{
    Attachments *attachments = world->states[SYSTEM_ATTACHMENTS];
    Slot known = slot;
    while (find(world, known) && lineage_of(attachments, known)->epoch != attachments->epoch) {
        known = attachment_parent(world, known);
    }
    Slot root = find(world, known) ? lineage_of(attachments, known)->root : known;
    for (; slot != known; slot = attachment_parent(world, slot)) {
        Lineage *lineage = lineage_of(attachments, slot);
        lineage->root = root;
        lineage->epoch = attachments->epoch;
    }
    return root;
}

// Either parent may be NO_SLOT.
static void note_new_parent(Attachments *attachments, Slot slot, Slot old, Slot parent)
{
    if (old != NO_SLOT) {
        assert(lineage_of(attachments, old)->rider_count > 0);
        lineage_of(attachments, old)->rider_count--;
    }
    if (parent != NO_SLOT) {
        lineage_of(attachments, parent)->rider_count++;
    }
    Lineage *lineage = lineage_of(attachments, slot);
    lineage->epoch = 0;
    attachments->epoch += lineage->rider_count > 0;
    attachments->order.count = attachments->followed.count = 0;
}

bool attachment_has_riders(const World *world, Slot slot)
{
    const Attachments *attachments = world->states[SYSTEM_ATTACHMENTS];
    const Lineage *lineage = TABLE_FIND(&attachments->lineages, slot);
    return lineage && lineage->rider_count > 0;
}

bool attachment_carries(const World *world, Slot slot, Slot other)
{
    bool has_riders = attachment_has_riders(world, slot);
    while (has_riders && other != NO_SLOT && other != slot) {
        other = attachment_parent(world, other);
    }
    return other == slot;
}

static void follow_parent(World *world, Attachment attachment)
{
    Motion motion = world->motions.items[attachment.parent];
    float heading = world->headings.items[attachment.parent];
    motion.position =
        vec2_add(motion.position, vec2_rotate(attachment.offset, trig_direction(heading)));
    actor_place(world, attachment.slot, motion, trig_wrap_degrees(heading + attachment.heading));
}

static void order_parents_first(Attachments *attachments)
{
    attachments->is_ordered.count = 0;
    ARRAY_RESIZE(&attachments->is_ordered, attachments->rows.count);
    for (uint32_t first = 0; first < attachments->rows.count; first++) {
        // Climb to the first ancestor that is done, then reverse what was passed.
        uint32_t low = attachments->order.count;
        for (uint32_t row = first; row != NO_ROW && !attachments->is_ordered.items[row];
             row = slot_index_get(&attachments->rows.index, attachments->rows.items[row].parent)) {
            attachments->is_ordered.items[row] = true;
            ARRAY_PUSH(&attachments->order, row);
        }
        uint32_t *order = attachments->order.items;
        for (uint32_t high = attachments->order.count; low + 1 < high; low++, high--) {
            uint32_t swapped = order[low];
            order[low] = order[high - 1];
            order[high - 1] = swapped;
        }
    }
}

static Attachment in_order(const Attachments *attachments, uint32_t index)
{
    assert(attachments->order.count == attachments->rows.count);
    return attachments->rows.items[attachments->order.items[index]];
}

static Attachments *ordered(World *world)
{
    Attachments *attachments = world->states[SYSTEM_ATTACHMENTS];
    if (attachments->order.count == 0) {
        order_parents_first(attachments);
    }
    return attachments;
}

static bool is_same_pose(Pose a, Pose b)
{
    return vec2_equal(a.motion.position, b.motion.position) &&
           vec2_equal(a.motion.velocity, b.motion.velocity) && a.heading == b.heading;
}

// For the end of a tick, and the few parents that a trigger's task has just moved.
static void follow_moved_parents(World *world)
{
    Attachments *attachments = ordered(world);
    bool moves_all = attachments->followed.count == 0;
    ARRAY_RESIZE(&attachments->followed, attachments->order.count);
    for (uint32_t i = 0; i < attachments->order.count; i++) {
        Attachment attachment = in_order(attachments, i);
        Pose pose = {world->motions.items[attachment.parent],
                     world->headings.items[attachment.parent]};
        if (moves_all || !is_same_pose(pose, attachments->followed.items[i])) {
            attachments->followed.items[i] = pose;
            follow_parent(world, attachment);
        }
    }
}

void attachments_update(World *world)
{
    Attachments *attachments = world->states[SYSTEM_ATTACHMENTS];
    attachments->followed.count = 0;
    follow_moved_parents(world);
}

static void doom_children(World *world)
{
    Attachments *attachments = ordered(world);
    for (uint32_t i = 0; i < attachments->order.count; i++) {
        Attachment attachment = in_order(attachments, i);
        uint8_t doom = actor_at(world, attachment.parent)->doom;
        if (attachment.is_child && doom) {
            actor_destroy(world, attachment.slot, doom - 1);
        }
    }
}

// In a ring, some rider comes before its parent however they are ordered.
static bool has_no_ring(World *world)
{
    const Attachments *attachments = ordered(world);
    bool *is_passed = ARENA_NEW(&world->scratch, bool, world->actors.count);
    for (uint32_t i = 0; i < attachments->order.count; i++) {
        Attachment attachment = in_order(attachments, i);
        if (attachment_parent(world, attachment.parent) != NO_SLOT &&
            !is_passed[attachment.parent]) {
            return false;
        }
        is_passed[attachment.slot] = true;
    }
    return true;
}

static void measure(const World *world, Attachment *attachment)
{
    float parent_heading = world->headings.items[attachment->parent];
    Vec2 apart = vec2_subtract(actor_position(world, attachment->slot),
                               actor_position(world, attachment->parent));
    attachment->offset = vec2_unrotate(apart, trig_direction(parent_heading));
    attachment->heading =
        trig_wrap_degrees(world->headings.items[attachment->slot] - parent_heading);
}

static Attachment *link_rider(World *world, Slot slot, Slot parent)
{
    Attachments *attachments = world->states[SYSTEM_ATTACHMENTS];
    note_new_parent(attachments, slot, attachment_parent(world, slot), parent);
    Attachment *attachment = TABLE_ENSURE(&attachments->rows, slot);
    attachment->is_child &= attachment->parent == parent;
    attachment->parent = parent;
    return attachment;
}

bool attachment_attach(World *world, Slot slot, Slot parent, const AttachDef *how, Error *error)
{
    if (attachment_carries(world, slot, parent)) {
        return error_set(error, "an actor cannot be attached to itself, or to what rides on it");
    }
    if (actor_at(world, parent)->stage < STAGE_PREPARING) {
        return error_set(error, "nothing can be attached to an actor until its spawn is finished");
    }
    glide_cancel(world, slot);
    Attachment *attachment = link_rider(world, slot, parent);
    measure(world, attachment);
    attachment->offset = how->has_offset ? how->offset : attachment->offset;
    attachment->heading = how->has_heading ? trig_wrap_degrees(how->heading) : attachment->heading;
    follow_parent(world, *attachment);
    actor_note_change(world, slot, CHANGE_ATTACHMENT | (how->has_offset ? CHANGE_TELEPORTED : 0));
    return true;
}

void attachment_adopt(World *world, Slot slot, Slot parent, const ActorDef *def)
{
    *link_rider(world, slot, parent) =
        (Attachment){slot, parent, def->at, trig_wrap_degrees(def->heading), .is_child = true};
    actor_note_change(world, slot, CHANGE_ATTACHMENT);
}

static void unlink_rider(World *world, Slot slot)
{
    Attachments *attachments = world->states[SYSTEM_ATTACHMENTS];
    if (find(world, slot)) {
        note_new_parent(attachments, slot, attachment_parent(world, slot), NO_SLOT);
        TABLE_REMOVE(&attachments->rows, slot);
    }
}

void attachment_detach(World *world, Slot slot)
{
    if (find(world, slot)) {
        unlink_rider(world, slot);
        world->motions.items[slot].velocity = (Vec2){0, 0};
        actor_note_change(world, slot, CHANGE_ATTACHMENT);
    }
}

void attachment_keep_pose(World *world, Slot slot)
{
    Attachments *attachments = world->states[SYSTEM_ATTACHMENTS];
    Attachment *attachment = find(world, slot);
    if (attachment) {
        attachments->followed.count = 0;
        measure(world, attachment);
        actor_note_change(world, slot, CHANGE_ATTACHMENT);
    }
}

void actor_teleport(World *world, Slot slot, Vec2 position, float heading)
{
    glide_cancel(world, slot);
    world->systems[SYSTEM_STEPS]->moving(world, slot);
    world->motions.items[slot] = (Motion){.position = actor_keep_in_world(world, slot, position)};
    world->headings.items[slot] = trig_wrap_degrees(heading);
    attachment_keep_pose(world, slot);
    actor_note_change(world, slot, CHANGE_MOVED | CHANGE_TELEPORTED);
}

bool actor_is_carried(const World *world, Slot slot)
{
    return attachment_parent(world, slot) != NO_SLOT || glide_is_under_way(world, slot);
}

bool body_is_on_ground(const World *world, Slot slot)
{
    return actor_is_body(world, slot) && attachment_parent(world, slot) == NO_SLOT;
}

static bool attach_by_def(World *world, Slot slot)
{
    const ActorDef *def = actor_def(world, slot);
    Slot parent = lookup_one(world, def->attach.to);
    Error error;
    if (parent != NO_SLOT && !attachment_attach(world, slot, parent, &def->attach, &error)) {
        event_refuse(world, slot, def->place, error.message);
    }
    return parent != NO_SLOT;
}

// The parent may be in a spawner's first batch, which comes from a timer of 0 ticks that has not
// been set yet. So one that is missing is looked for twice more.
void attachment_follow_def(World *world, Slot slot)
{
    if (actor_def(world, slot)->attach.to && !attach_by_def(world, slot)) {
        timer_set(world, 0, SYSTEM_ATTACHMENTS, actor_id(world, slot), 1);
    }
}

static void look_again(World *world, const Timer *timer)
{
    Slot slot = actor_resolve(world, timer->actor);
    if (slot != NO_SLOT && !attach_by_def(world, slot) && timer->data > 0) {
        timer_set(world, 0, SYSTEM_ATTACHMENTS, timer->actor, timer->data - 1);
    }
}

void attachments_release_orphans(World *world)
{
    Attachments *attachments = world->states[SYSTEM_ATTACHMENTS];
    for (uint32_t row = attachments->rows.count; row-- > 0;) {
        if (actor_at(world, attachments->rows.items[row].parent)->doom) {
            attachment_detach(world, attachments->rows.items[row].slot);
        }
    }
}

void attachment_describe(const World *world, Slot slot, ViewDetail *detail)
{
    const Attachment *attachment = find(world, slot);
    if (attachment) {
        detail->parent = actor_id(world, attachment->parent);
        detail->offset = attachment->offset;
        detail->offset_heading = attachment->heading;
    }
}

static void attachments_forget(World *world, Slot slot)
{
    Attachments *attachments = world->states[SYSTEM_ATTACHMENTS];
    unlink_rider(world, slot);
    TABLE_REMOVE(&attachments->lineages, slot);
}

static void attachments_open(World *world)
{
    Attachments *attachments = world->states[SYSTEM_ATTACHMENTS];
    attachments->epoch = 1;
}

static void attachments_close(World *world)
{
    Attachments *attachments = world->states[SYSTEM_ATTACHMENTS];
    ARRAY_FREE(&attachments->order);
    ARRAY_FREE(&attachments->is_ordered);
    ARRAY_FREE(&attachments->followed);
    TABLE_FREE(&attachments->lineages);
}

static bool verb_attach(World *world, const Action *action, Slot slot, const ActionContext *context,
                        Error *error)
{
    (void)context;
    Slot parent = lookup_one(world, action->attach.to);
    return parent == NO_SLOT || attachment_attach(world, slot, parent, &action->attach, error);
}

static bool verb_detach(World *world, const Action *action, Slot slot, const ActionContext *context,
                        Error *error)
{
    (void)action, (void)context, (void)error;
    attachment_detach(world, slot);
    return true;
}

static bool attachments_restored(World *world, Error *error)
{
    Attachments *attachments = world->states[SYSTEM_ATTACHMENTS];
    for (uint32_t row = 0; row < attachments->rows.count; row++) {
        lineage_of(attachments, attachments->rows.items[row].parent)->rider_count++;
    }
    uint32_t count;
    const Timer *timers = timers_list(world, &count);
    bool is_sound = has_no_ring(world);
    for (uint32_t i = 0; i < count; i++) {
        Slot slot = actor_resolve(world, timers[i].actor);
        is_sound &= timers[i].system != SYSTEM_ATTACHMENTS || slot == NO_SLOT ||
                    actor_def(world, slot)->attach.to != NULL;
    }
    return is_sound || state_refuse(error, "attachments");
}

static const StateRule ATTACHMENT_RULES[] = {
    {RULE_SLOT(Attachment, parent)},
    {RULE_LENGTHS(Attachment, offset)},
    {RULE_ANGLE(Attachment, heading)},
    {0},
};

static const StateField FIELDS[] = {
    {STATE_TABLE(1, Attachments, rows), .rules = ATTACHMENT_RULES},
    {0},
};

const System ATTACHMENTS_SYSTEM = {
    .id = SYSTEM_ATTACHMENTS,
    .size = sizeof(Attachments),
    .fields = FIELDS,
    .open = attachments_open,
    .close = attachments_close,
    .restored = attachments_restored,
    .doomed = doom_children,
    .forget = attachments_forget,
    .timer = look_again,
    .phases = {[PHASE_ATTACH] = attachments_update, [PHASE_DESPAWN] = follow_moved_parents},
    .verbs = {[VERB_ATTACH] = verb_attach, [VERB_DETACH] = verb_detach},
};
