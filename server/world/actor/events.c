#include "world/actor/events.h"

#include "world/actor/actor.h"

void event_emit(World *world, EventType type, Slot slot, Slot other, const char *text)
{
    Event event = {
        .type = type,
        .name = slot == NO_SLOT ? (ActorName){0} : actor_at(world, slot)->name,
        .actor = slot == NO_SLOT ? NO_ACTOR : actor_id(world, slot),
        .other = other == NO_SLOT ? NO_ACTOR : actor_id(world, other),
        .text = text ? arena_copy_text(&world->pending.arena, text) : NULL,
    };
    ARRAY_PUSH(&world->pending.events, event);
}

void event_emit_naming(World *world, EventType type, Slot slot, Slot other)
{
    char name[ACTOR_NAME_CAPACITY] = "";
    if (other != NO_SLOT) {
        actor_spell_name(world, other, name);
    }
    event_emit(world, type, slot, other, name[0] ? name : NULL);
}

void event_refuse(World *world, Slot slot, Place place, const char *reason)
{
    Error placed;
    if (place.file) {
        error_set(&placed, "%s:%u:%u: %s", place.file, place.line, place.column, reason);
        reason = placed.message;
    }
    if (world->pending.failure) {
        error_set(world->pending.failure, "%s", reason);
    }
    event_emit(world, EVENT_REFUSED, slot, NO_SLOT, reason);
}

void events_deliver(World *world)
{
    Pending *pending = &world->pending;
    while (pending->events_heard < pending->events.count) {
        Event event = pending->events.items[pending->events_heard++];
        // These are listed only on request, so nothing in the world may depend on them.
        if (event.type != EVENT_SPAWN && event.type != EVENT_DESPAWN &&
            event.type != EVENT_LIFECYCLE) {
            SYSTEMS_CALL(event, world, &event)
        }
    }
}

void event_call_clients(World *world, const Call *call, bool to_owner)
{
    Arena *arena = &world->pending.arena;
    Value *arguments = arena_copy(arena, call->arguments, call->argument_count * sizeof(Value));
    for (uint32_t i = 0; i < call->argument_count; i++) {
        if (arguments[i].type == VALUE_TEXT) {
            arguments[i].text = arena_copy_text(arena, arguments[i].text);
        }
    }
    ViewCall copy = {*call, to_owner};
    copy.call.name = arena_copy_text(arena, call->name);
    copy.call.arguments = arguments;
    ARRAY_PUSH(&world->pending.calls, copy);
}

void event_play_sound(World *world, Slot slot, const char *sound)
{
    // A reliable call still arrives if its actor ends in this tick, as a coin does. But in a tick
    // with many calls, sounds must not pile up for a slow client.
    enum {
        RELIABLE_CALLS = 16
    };
    Vec2 at = slot == NO_SLOT ? (Vec2){0} : world->motions.items[slot].position;
    Value arguments[] = {value_text(sound), value_number(at.x), value_number(at.y)};
    Call call = {.actor = slot == NO_SLOT ? NO_ACTOR : actor_id(world, slot),
                 .name = CALL_PLAY_SOUND,
                 .arguments = arguments,
                 .argument_count = slot == NO_SLOT ? 1 : COUNT_OF(arguments),
                 .reliable = world->pending.calls.count < RELIABLE_CALLS};
    event_call_clients(world, &call, false);
}
