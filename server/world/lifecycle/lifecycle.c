// Slots are taken as actors are made, and given back only at the end of a tick, once all who go
// have ended play. The limits here make every chain of spawning and destroying come to an end.

#include "world/actor.h"
#include "world/attachment/attachments.h"
#include "world/events.h"
#include "world/lifecycle/lifecycle_state.h"
#include "world/state/definitions.h"

enum {
    // An actor that spawns another as it begins play nests one call in another.
    DEEPEST_NESTING = 2 * LIMIT_NESTING,
    // Ending play can destroy more actors. After so many rounds no new ones can be spawned, which
    // ends any chain.
    MOST_REMOVAL_ROUNDS = 2 * LIMIT_NESTING,
};

uint64_t actors_born(const World *world)
{
    const Lifecycle *lifecycle = world->states[SYSTEM_LIFECYCLE];
    return lifecycle->births;
}

bool actors_are_all_going(const World *world)
{
    const Lifecycle *lifecycle = world->states[SYSTEM_LIFECYCLE];
    return lifecycle->is_emptying;
}

bool lifecycle_can_make(const World *world, uint64_t count, Error *error)
{
    const Lifecycle *lifecycle = world->states[SYSTEM_LIFECYCLE];
    if (lifecycle->is_emptying) {
        return error_set(error, "nothing can be spawned now, as the actors are ending play");
    }
    if (lifecycle->is_closed) {
        return error_set(error,
                         "actors that end play have spawned and destroyed others %d times over",
                         MOST_REMOVAL_ROUNDS);
    }
    if (lifecycle->nesting >= DEEPEST_NESTING) {
        return error_set(error, "actors spawn each other more than %d deep", DEEPEST_NESTING);
    }
    if (world->actors.count - lifecycle->free_slots.count + count > LIMIT_ACTORS) {
        return error_set(error, "a world can hold at most %d actors", LIMIT_ACTORS);
    }
    return true;
}

Slot lifecycle_take_slot(World *world)
{
    Lifecycle *lifecycle = world->states[SYSTEM_LIFECYCLE];
    if (lifecycle->free_slots.count > 0) {
        return lifecycle->free_slots.items[--lifecycle->free_slots.count];
    }
    Slot slot = world->actors.count;
    ARRAY_RESIZE(&world->actors, slot + 1);
    ARRAY_RESIZE(&world->motions, slot + 1);
    ARRAY_RESIZE(&world->headings, slot + 1);
    ARRAY_RESIZE(&world->definitions, slot + 1);
    ARRAY_RESIZE(&world->news.changes, slot + 1);
    return slot;
}

void actor_destroy(World *world, Slot slot, EndReason reason)
{
    Lifecycle *lifecycle = world->states[SYSTEM_LIFECYCLE];
    Actor *actor = actor_at(world, slot);
    if (actor->stage != STAGE_FREE && !actor->doom) {
        actor->doom = (uint8_t)(1 + reason);
        ARRAY_PUSH(&lifecycle->doomed, slot);
    }
}

static void end_play(World *world, Slot slot)
{
    if (actor_at(world, slot)->stage != STAGE_PLAYING) {
        return;
    }
    EndReason reason = actor_at(world, slot)->doom - 1;
    step_take(world, slot, STEP_END_PLAY);
    if (world->options.report_spawns) {
        event_emit(world, EVENT_DESPAWN, slot, NO_SLOT, END_REASON_NAMES[reason]);
    }
    ARRAY_PUSH(&world->news.despawns, (ViewDespawn){actor_id(world, slot), reason});
}

static void free_actor(World *world, Slot slot)
{
    Lifecycle *lifecycle = world->states[SYSTEM_LIFECYCLE];
    SERVERS_CALL(actor_at(world, slot)->components, 0, remove, world, slot)
    SYSTEMS_CALL(forget, world, slot)
    definition_release(world, world->definitions.items[slot]);

    *actor_at(world, slot) = (Actor){.generation = actor_at(world, slot)->generation};
    world->motions.items[slot] = (Motion){0};
    world->headings.items[slot] = 0;
    world->definitions.items[slot] = 0;
    ARRAY_PUSH(&lifecycle->free_slots, slot);
}

// Everyone ends play before anyone is freed, so end_play can still read the others.
static void remove_doomed(World *world)
{
    Lifecycle *lifecycle = world->states[SYSTEM_LIFECYCLE];
    bool was_closed = lifecycle->is_closed;
    events_deliver(world);
    for (uint32_t ended = 0, round = 0; ended < lifecycle->doomed.count; round++) {
        lifecycle->is_closed |= round >= MOST_REMOVAL_ROUNDS;
        uint32_t count = lifecycle->doomed.count;
        SYSTEMS_CALL(doomed, world)
        events_deliver(world);
        for (; ended < count; ended++) {
            end_play(world, lifecycle->doomed.items[ended]);
        }
        events_deliver(world);
    }
    if (lifecycle->doomed.count > 0) {
        attachments_release_orphans(world);
    }
    for (uint32_t i = 0; i < lifecycle->doomed.count; i++) {
        free_actor(world, lifecycle->doomed.items[i]);
    }
    lifecycle->doomed.count = 0;
    lifecycle->is_closed = was_closed;
}

void actors_remove_all(World *world, EndReason reason)
{
    Lifecycle *lifecycle = world->states[SYSTEM_LIFECYCLE];
    lifecycle->is_closed = lifecycle->is_emptying = true;
    for (Slot slot = 0; slot < world->actors.count; slot++) {
        actor_destroy(world, slot, reason);
    }
    remove_doomed(world);
    lifecycle->is_closed = lifecycle->is_emptying = false;

    // The next scene then fills the slots from the lowest up, as the first one did.
    for (uint32_t i = 0; i < lifecycle->free_slots.count; i++) {
        lifecycle->free_slots.items[i] = lifecycle->free_slots.count - 1 - i;
    }
}

static bool is_free(const World *world, Slot slot)
{
    return actor_at(world, slot)->stage == STAGE_FREE;
}

static bool is_doomed(const World *world, Slot slot)
{
    return actor_at(world, slot)->doom != 0;
}

static bool lifecycle_restored(World *world, Error *error)
{
    const Lifecycle *lifecycle = world->states[SYSTEM_LIFECYCLE];
    SlotList unused = lifecycle->free_slots, doomed = lifecycle->doomed;
    uint32_t count = world->actors.count;
    return (state_lists_exactly(world, unused.items, unused.count, count, is_free) &&
            state_lists_exactly(world, doomed.items, doomed.count, count, is_doomed)) ||
           state_refuse(error, "free slots");
}

static const StateField FIELDS[] = {
    {STATE_ARRAY(1, Lifecycle, free_slots)},
    {STATE_ARRAY(2, Lifecycle, doomed)},
    {STATE_VALUE(3, Lifecycle, births)},
    {0},
};

const System LIFECYCLE_SYSTEM = {
    .id = SYSTEM_LIFECYCLE,
    .size = sizeof(Lifecycle),
    .fields = FIELDS,
    .restored = lifecycle_restored,
    .phases[PHASE_DESPAWN] = remove_doomed,
};
