// In a scene's own lists, an action that finds nothing to do is no mistake. An operator who asked
// for one wants to be told, so this looks before and after the action. Looking changes nothing.

#include "world/tick/operator.h"

#include "scene/bind.h"
#include "world/actor/actions.h"
#include "world/actor/actor.h"
#include "world/actor/events.h"
#include "world/actor/lookup.h"
#include "world/attachment/attachments.h"
#include "world/lifecycle/level.h"

static bool sets_only_flock(const SetAction *set)
{
    return set->flock && set->properties.count == 0 && !set->has_hidden && !set->has_tags &&
           !set->has_look && !set->has_colour && !set->has_max_speed;
}

static bool applies_to(const World *world, const Action *action, Slot slot)
{
    const Actor *actor = actor_at(world, slot);
    switch (action->verb) {
    case VERB_START:
        return action->components & actor->components & ~actor->active;
    case VERB_STOP:
        return action->components & actor->active;
    case VERB_SET:
        return !sets_only_flock(&action->set) || actor_has(world, slot, COMPONENT_FLOCK);
    case VERB_DETACH:
        return attachment_parent(world, slot) != NO_SLOT;
    case VERB_SPAWN:
    case VERB_CALL:
        return actor_is_active(world, slot, verb_component(action->verb));
    default:
        return verb_component(action->verb) == COMPONENT_COUNT ||
               actor_has(world, slot, verb_component(action->verb));
    }
}

// Returns why there are none, if there are none.
static const char *count_targets(World *world, const Action *action, ActorId subject,
                                 uint32_t *count)
{
    SlotList found = {0};
    action_find_targets(world, action, subject, &found);
    for (uint32_t i = 0; i < found.count; i++) {
        *count += applies_to(world, action, found.items[i]);
    }
    const char *failure = found.count == 0 ? "no actor matches"
                          : *count == 0    ? "it changes nothing in the actors that match"
                                           : NULL;
    ARRAY_FREE(&found);
    return failure;
}

static const char *why_in_vain(World *world, const Action *action)
{
    switch (action->verb) {
    case VERB_END_ROUND:
        return world->standing.phase != ROUND_PLAYING ? "no round is being played" : NULL;
    case VERB_SCORE:
        return world->standing.phase == ROUND_OVER ? "the round is over" : NULL;
    case VERB_LOAD:
        return level_has_section(world, action->section) ? "that section is loaded already" : NULL;
    case VERB_UNLOAD:
        return !level_has_section(world, action->section) ? "that section is not loaded" : NULL;
    case VERB_ATTACH:
        return lookup_one(world, action->attach.to) == NO_SLOT
                   ? "nothing to attach to has that name"
                   : NULL;
    default:
        return NULL;
    }
}

static ViewOutcome foresee(World *world, const Action *action, ActorId subject)
{
    ViewOutcome outcome = {.seconds = action->delay +
                                      (action->verb == VERB_MOVE ? action->move.seconds : 0)};
    if (ticks_from_seconds(action->delay) > 0) {
        return outcome; // by then the world will be another
    }
    if (!action_is_of_the_world(action, subject)) {
        outcome.failure = count_targets(world, action, subject, &outcome.actors);
    }
    outcome.failure = outcome.failure ? outcome.failure : why_in_vain(world, action);
    return outcome;
}

static bool has_fired(const World *world, uint32_t first_event)
{
    for (uint32_t i = first_event; i < world->pending.events.count; i++) {
        if (world->pending.events.items[i].type == EVENT_FIRE) {
            return true;
        }
    }
    return false;
}

static bool act(World *world, const Input *input, ViewOutcome *outcome, Error *error)
{
    Slot subject = actor_resolve(world, input->subject);
    if (input->subject != NO_ACTOR && subject == NO_SLOT) {
        return error_set(error, "that actor has gone");
    }
    Action action;
    const Node *keys = node_parse(&world->scratch, input->action, error);
    if (!keys || !scene_bind_action(world->scene, keys, subject != NO_SLOT, &world->scratch,
                                    &action, error)) {
        return false;
    }
    *outcome = foresee(world, &action, input->subject);
    uint32_t first_event = world->pending.events.count;
    bool is_done = action_do(world, keys, subject, error);
    if (action.verb == VERB_FIRE && outcome->actors > 0 && !has_fired(world, first_event)) {
        outcome->failure = "those triggers are stopped, or have no fires left";
    }
    return is_done;
}

void operator_act(World *world, const Input *input)
{
    Pending *pending = &world->pending;
    ViewOutcome outcome = {0};
    Error error, failure = {0};
    pending->failure = &failure;
    if (!act(world, input, &outcome, &error)) {
        event_refuse(world, NO_SLOT, (Place){0}, error.message);
    }
    pending->failure = NULL;
    if (failure.message[0]) {
        outcome.failure = arena_copy_text(&pending->arena, failure.message);
    }
    ARRAY_PUSH(&pending->outcomes, outcome);
}
