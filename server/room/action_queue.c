#include "room/action_queue.h"

#include <assert.h>

#include "base/memory.h"
#include "proto/codec.h"
#include "scene/bind.h"

enum {
    MOST_WAITING = 1024,
    MOST_SETTLED = 1024,
};

static void forget_oldest(ActionQueue *queue, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        free(queue->actions.items[i].keys);
        free(queue->actions.items[i].failure);
    }
    ARRAY_SHIFT(&queue->actions, count);
    queue->forgotten += count;
}

void action_queue_free(ActionQueue *queue)
{
    forget_oldest(queue, queue->actions.count);
    ARRAY_FREE(&queue->actions);
}

bool action_queue_add(ActionQueue *queue, const Scene *scene, const Node *keys, ActorId subject,
                      Arena *arena, Action *bound, Error *error)
{
    if (queue->actions.count - queue->taken >= MOST_WAITING) {
        return error_set(error, "%d actions are already waiting for the next tick", MOST_WAITING);
    }
    if (!scene_bind_action(scene, keys, subject != NO_ACTOR, arena, bound, error)) {
        return false;
    }
    if (bound->verb == VERB_WAIT || bound->verb == VERB_BACK_TO) {
        return error_set(error, "this action works only in a list");
    }
    ARRAY_PUSH(&queue->actions, (QueuedAction){.keys = memory_copy_text(node_print(arena, keys)),
                                               .subject = subject});
    return true;
}

uint64_t action_queue_newest(const ActionQueue *queue)
{
    return queue->forgotten + queue->actions.count;
}

QueuedAction *action_queue_find(const ActionQueue *queue, uint64_t number)
{
    bool is_kept = number > queue->forgotten && number <= action_queue_newest(queue);
    return is_kept ? &queue->actions.items[number - queue->forgotten - 1] : NULL;
}

void action_queue_pack(const ActionQueue *queue, Bytes *packed)
{
    assert(queue->settled == queue->taken);
    for (uint32_t i = queue->taken; i < queue->actions.count; i++) {
        const QueuedAction *action = &queue->actions.items[i];
        if (action->state != ACTION_WAITING) { // a line that has been said early
            continue;
        }
        Drover__V1__RecordedInput input = DROVER__V1__RECORDED_INPUT__INIT;
        input.body_case = DROVER__V1__RECORDED_INPUT__BODY_ACTION;
        input.action = action->keys;
        input.subject = action->subject;
        Drover__V1__StoredRoom stored = DROVER__V1__STORED_ROOM__INIT;
        stored.n_actions = 1;
        stored.actions = (Drover__V1__RecordedInput *[]){&input};
        codec_pack(&stored.base, packed);
    }
}

void action_queue_restore(ActionQueue *queue, const Drover__V1__StoredRoom *stored)
{
    for (size_t i = 0; i < stored->n_actions && i < MOST_WAITING; i++) {
        const Drover__V1__RecordedInput *input = stored->actions[i];
        if (input->body_case == DROVER__V1__RECORDED_INPUT__BODY_ACTION) {
            ARRAY_PUSH(&queue->actions, (QueuedAction){.keys = memory_copy_text(input->action),
                                                       .subject = input->subject});
        }
    }
}

void action_queue_take(ActionQueue *queue, Inputs *inputs)
{
    assert(queue->settled == queue->taken);
    for (; queue->taken < queue->actions.count; queue->taken++) {
        QueuedAction *action = &queue->actions.items[queue->taken];
        ARRAY_PUSH(&inputs->list, (Input){.type = INPUT_ACTION,
                                          .action = arena_copy_text(&inputs->arena, action->keys),
                                          .subject = action->subject});
        free(action->keys);
        action->keys = NULL;
    }
}

void action_queue_settle(ActionQueue *queue, const View *view)
{
    assert(view->outcomes.count == queue->taken - queue->settled);
    for (const ViewOutcome *outcome = view->outcomes.items; queue->settled < queue->taken;
         outcome++) {
        queue->actions.items[queue->settled++] = (QueuedAction){
            .state = outcome->failure                           ? ACTION_FAILED
                     : ticks_from_seconds(outcome->seconds) > 0 ? ACTION_UNDER_WAY
                                                                : ACTION_DONE,
            .actors = outcome->actors,
            .seconds = outcome->seconds,
            .failure = outcome->failure ? memory_copy_text(outcome->failure) : NULL,
        };
    }
    if (queue->settled > MOST_SETTLED) {
        forget_oldest(queue, queue->settled - MOST_SETTLED);
        queue->settled = queue->taken = MOST_SETTLED;
    }
}
