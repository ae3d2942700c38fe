// Getting on and off, and who rides on whom.

#include "geometry/trig.h"
#include "world/actor.h"
#include "world/attachment/attachments_state.h"
#include "world/events.h"
#include "world/glides.h"
#include "world/lookup.h"
#include "world/timers.h"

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

static Kin *kin_of(Attachments *attachments, Slot slot)
{
    Kin *kin = TABLE_FIND(&attachments->kin, slot);
    return kin ? kin : TABLE_ADD(&attachments->kin, slot);
}

Slot attachment_root(const World *world, Slot slot)
{
    Attachments *attachments = world->states[SYSTEM_ATTACHMENTS];
    Slot known = slot;
    while (find(world, known) && kin_of(attachments, known)->era != attachments->era) {
        known = attachment_parent(world, known);
    }
    Slot root = find(world, known) ? kin_of(attachments, known)->root : known;
    for (; slot != known; slot = attachment_parent(world, slot)) {
        Kin *kin = kin_of(attachments, slot);
        kin->root = root;
        kin->era = attachments->era;
    }
    return root;
}

// Either parent may be NO_SLOT.
static void note_new_parent(Attachments *attachments, Slot slot, Slot old, Slot parent)
{
    if (old != NO_SLOT) {
        kin_of(attachments, old)->rider_count--;
    }
    if (parent != NO_SLOT) {
        kin_of(attachments, parent)->rider_count++;
    }
    Kin *kin = kin_of(attachments, slot);
    kin->era = 0;
    attachments->era += kin->rider_count > 0;
    attachments->order.count = attachments->followed.count = 0;
}

bool attachment_has_riders(const World *world, Slot slot)
{
    const Attachments *attachments = world->states[SYSTEM_ATTACHMENTS];
    const Kin *kin = TABLE_FIND(&attachments->kin, slot);
    return kin && kin->rider_count > 0;
}

static bool carries(const World *world, Slot slot, Slot other)
{
    bool has_riders = attachment_has_riders(world, slot);
    while (has_riders && other != NO_SLOT && other != slot) {
        other = attachment_parent(world, other);
    }
    return other == slot;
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
    Attachment *attachment = find(world, slot);
    attachment = attachment ? attachment : TABLE_ADD(&attachments->rows, slot);
    attachment->is_child &= attachment->parent == parent;
    attachment->parent = parent;
    return attachment;
}

bool attachment_attach(World *world, Slot slot, Slot parent, const AttachDef *how, Error *error)
{
    if (carries(world, slot, parent)) {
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
    attachment_follow(world, *attachment);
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

// It stays where it is. A child that is detached no longer goes with its parent.
static void detach(World *world, Slot slot)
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
            detach(world, attachments->rows.items[row].slot);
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
    TABLE_REMOVE(&attachments->kin, slot);
}

static void attachments_open(World *world)
{
    Attachments *attachments = world->states[SYSTEM_ATTACHMENTS];
    attachments->era = 1;
}

static void attachments_close(World *world)
{
    Attachments *attachments = world->states[SYSTEM_ATTACHMENTS];
    ARRAY_FREE(&attachments->order);
    ARRAY_FREE(&attachments->is_ordered);
    ARRAY_FREE(&attachments->followed);
    TABLE_FREE(&attachments->kin);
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
    detach(world, slot);
    return true;
}

static bool attachments_restored(World *world, Error *error)
{
    Attachments *attachments = world->states[SYSTEM_ATTACHMENTS];
    for (uint32_t row = 0; row < attachments->rows.count; row++) {
        kin_of(attachments, attachments->rows.items[row].parent)->rider_count++;
    }
    uint32_t count;
    const Timer *timers = timers_list(world, &count);
    bool is_sound = attachments_have_no_ring(world);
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
    .doomed = attachments_doom_children,
    .forget = attachments_forget,
    .timer = look_again,
    .phases = {[PHASE_ATTACH] = attachments_update, [PHASE_DESPAWN] = attachments_follow_moved},
    .verbs = {[VERB_ATTACH] = verb_attach, [VERB_DETACH] = verb_detach},
};
