// Passes motion, and doom, from parents on to their riders. With every parent before its riders,
// one pass serves chains of any length.

#include "geometry/trig.h"
#include "world/actor.h"
#include "world/attachment/attachments_state.h"
#include "world/lifecycle/lifecycle.h"

void attachment_follow(World *world, Attachment attachment)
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

static bool is_same_pose(Pose a, Pose b)
{
    return vec2_equal(a.motion.position, b.motion.position) &&
           vec2_equal(a.motion.velocity, b.motion.velocity) && a.heading == b.heading;
}

void attachments_follow_moved(World *world)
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
            attachment_follow(world, attachment);
        }
    }
}

void attachments_update(World *world)
{
    Attachments *attachments = world->states[SYSTEM_ATTACHMENTS];
    attachments->followed.count = 0;
    attachments_follow_moved(world);
}

void attachments_doom_children(World *world)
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
bool attachments_have_no_ring(World *world)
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
