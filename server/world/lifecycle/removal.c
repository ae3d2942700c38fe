// Slots are given back only at the end of a tick, once all who go have ended play.

#include "world/lifecycle/removal.h"

#include "world/attachment/attachments.h"
#include "world/lifecycle/steps.h"
#include "world/state/state.h"

static void end_play(World *world, Slot slot)
{
    if (actor_at(world, slot)->stage != STAGE_PLAYING) {
        return;
    }
    EndReason reason = actor_at(world, slot)->doom - 1;
    take_step(world, slot, STEP_END_PLAY);
    if (world->options.report_spawns) {
        event_emit(world, EVENT_DESPAWN, slot, NO_SLOT, END_REASON_NAMES[reason]);
    }
    ARRAY_PUSH(&world->pending.despawns, (ViewDespawn){actor_id(world, slot), reason});
}

static void free_actor(World *world, Slot slot)
{
    SERVERS_CALL(actor_at(world, slot)->components, 0, remove, world, slot)
    SYSTEMS_CALL(forget, world, slot)
    state_remove_rows(world, slot);
    definition_release(world, world->definitions.items[slot]);

    *actor_at(world, slot) = (Actor){.generation = actor_at(world, slot)->generation};
    world->motions.items[slot] = (Motion){0};
    world->headings.items[slot] = 0;
    world->definitions.items[slot] = 0;
    ARRAY_PUSH(&world->lifecycle.free_slots, slot);
}

// Everyone ends play before anyone is freed, so end_play can still read the others.
void actors_remove_doomed(World *world)
{
    bool was_closed = world->lifecycle.is_closed;
    events_deliver(world);
    for (uint32_t ended = 0, round = 0; ended < world->lifecycle.doomed.count; round++) {
        world->lifecycle.is_closed |= round >= MOST_REMOVAL_ROUNDS;
        uint32_t count = world->lifecycle.doomed.count;
        SYSTEMS_CALL(doomed, world)
        events_deliver(world);
        for (; ended < count; ended++) {
            end_play(world, world->lifecycle.doomed.items[ended]);
        }
        events_deliver(world);
    }
    if (world->lifecycle.doomed.count > 0) {
        attachments_release_orphans(world);
    }
    for (uint32_t i = 0; i < world->lifecycle.doomed.count; i++) {
        free_actor(world, world->lifecycle.doomed.items[i]);
    }
    world->lifecycle.doomed.count = 0;
    world->lifecycle.is_closed = was_closed;
}

static void remove_all_but_referee(World *world, EndReason reason)
{
    world->lifecycle.is_closed = world->lifecycle.is_emptying = true;
    for (Slot slot = 0; slot < world->actors.count; slot++) {
        actor_destroy(world, slot, reason);
    }
    actors_remove_doomed(world);
    world->lifecycle.is_closed = world->lifecycle.is_emptying = false;

    // The next scene then fills the slots from the lowest up, as the first one did.
    SlotList *free_slots = &world->lifecycle.free_slots;
    assert(free_slots->count + 1 >= world->actors.count);
    free_slots->count = 0;
    for (Slot slot = world->actors.count; slot-- > 0;) {
        if (actor_at(world, slot)->stage == STAGE_FREE) {
            ARRAY_PUSH(free_slots, slot);
        }
    }
}

void actors_end_round(World *world)
{
    bool had_referee = world->lifecycle.referee != NO_ACTOR;
    remove_all_but_referee(world, END_UNLOADED);
    if (had_referee && world->lifecycle.referee == NO_ACTOR) { // it ran away as the others left
        remove_all_but_referee(world, END_UNLOADED);
    }
}

void actors_remove_all(World *world, EndReason reason)
{
    bool had_referee = world->lifecycle.referee != NO_ACTOR;
    remove_all_but_referee(world, reason);
    if (had_referee) {
        world->lifecycle.referee = NO_ACTOR;
        remove_all_but_referee(world, reason);
    }
}

bool actors_are_all_going(const World *world)
{
    return world->lifecycle.is_emptying;
}
