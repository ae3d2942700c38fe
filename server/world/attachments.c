#include "world/attachments.h"

#include "common/trig.h"
#include "world/actor.h"
#include "world/events.h"
#include "world/glides.h"
#include "world/lifecycle.h"
#include "world/lookup.h"
#include "world/timers.h"

STATE_TYPES_BEGIN
typedef struct Attachment {
    Slot slot, parent;
    Vec2 offset;
    float heading;
    uint32_t is_child;
} Attachment;
STATE_TYPES_END

typedef struct Attachments {
    TABLE(Attachment) rows;
    // Rows with every parent before its riders; empty once the rows have changed.
    ARRAY(uint32_t) order;
    ARRAY(bool) is_ordered;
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

static void measure(const World *world, Attachment *attachment)
{
    float parent_heading = world->headings.items[attachment->parent];
    Vec2 apart = vec2_subtract(actor_position(world, attachment->slot),
                               actor_position(world, attachment->parent));
    attachment->offset = vec2_unrotate(apart, trig_direction(parent_heading));
    attachment->heading =
        trig_wrap_degrees(world->headings.items[attachment->slot] - parent_heading);
}

static void follow(World *world, Attachment attachment)
{
    Motion motion = world->motions.items[attachment.parent];
    float heading = world->headings.items[attachment.parent];
    motion.position =
        vec2_add(motion.position, vec2_rotate(attachment.offset, trig_direction(heading)));
    actor_place(world, attachment.slot, motion, trig_wrap_degrees(heading + attachment.heading));
}

static Attachment *link_rider(World *world, Slot slot, Slot parent)
{
    Attachments *attachments = world->states[SYSTEM_ATTACHMENTS];
    Attachment *attachment = find(world, slot);
    attachment = attachment ? attachment : TABLE_ADD(&attachments->rows, slot);
    attachment->is_child &= attachment->parent == parent;
    attachment->parent = parent;
    attachments->order.count = 0;
    return attachment;
}

bool attachment_attach(World *world, Slot slot, Slot parent, const AttachDef *how, Error *error)
{
    for (Slot above = parent; above != NO_SLOT; above = attachment_parent(world, above)) {
        if (above == slot) {
            return error_set(error,
                             "an actor cannot be attached to itself, or to what rides on it");
        }
    }
    if (actor_at(world, parent)->stage < STAGE_PREPARING) {
        return error_set(error, "nothing can be attached to an actor until its spawn is finished");
    }
    glide_cancel(world, slot);
    Attachment *attachment = link_rider(world, slot, parent);
    measure(world, attachment);
    attachment->offset = how->has_offset ? how->offset : attachment->offset;
    attachment->heading = how->has_heading ? trig_wrap_degrees(how->heading) : attachment->heading;
    follow(world, *attachment);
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
        TABLE_REMOVE(&attachments->rows, slot);
        attachments->order.count = 0;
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
    Attachment *attachment = find(world, slot);
    if (attachment) {
        measure(world, attachment);
        actor_note_change(world, slot, CHANGE_ATTACHMENT);
    }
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

// The order must be brought up to date first.
static Attachment in_order(const Attachments *attachments, uint32_t index)
{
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

void attachments_update(World *world)
{
    Attachments *attachments = ordered(world);
    for (uint32_t i = 0; i < attachments->order.count; i++) {
        follow(world, in_order(attachments, i));
    }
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

static void attachments_close(World *world)
{
    Attachments *attachments = world->states[SYSTEM_ATTACHMENTS];
    ARRAY_FREE(&attachments->order);
    ARRAY_FREE(&attachments->is_ordered);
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

static const StateField FIELDS[] = {{STATE_TABLE(1, Attachments, rows)}, {0}};

const System ATTACHMENTS_SYSTEM = {
    .id = SYSTEM_ATTACHMENTS,
    .size = sizeof(Attachments),
    .fields = FIELDS,
    .close = attachments_close,
    .doomed = doom_children,
    .forget = unlink_rider,
    .timer = look_again,
    // Once more at the end, for parents that a trigger's task has just moved.
    .phases = {[PHASE_ATTACH] = attachments_update, [PHASE_DESPAWN] = attachments_update},
    .verbs = {[VERB_ATTACH] = verb_attach, [VERB_DETACH] = verb_detach},
};
