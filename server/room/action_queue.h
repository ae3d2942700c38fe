// An operator's actions, from when they are asked for until a while after the world has done them.
// They are numbered from 1, and go through in that order. A zeroed queue is empty.

#pragma once

#include "room/run/inputs.h"
#include "stored/stored_file.h"

typedef enum ActionState {
    ACTION_WAITING,   // for the next step
    ACTION_UNDER_WAY, // it has a delay, or is a glide
    ACTION_DONE,
    ACTION_FAILED, // or it found nothing to do
} ActionState;

typedef struct QueuedAction {
    char *keys; // until a step takes them
    ActorId subject;
    ActionState state;
    uint32_t actors;
    float seconds;
    char *failure;
} QueuedAction;

typedef struct ActionQueue {
    ARRAY(QueuedAction) actions; // those that are settled, those in a step, and those that wait
    uint32_t settled, taken;     // where the first two of those end
    uint64_t forgotten;
} ActionQueue;

void action_queue_free(ActionQueue *queue);

// Checks an action against the scene, and keeps it. `bound` is what it means, in the arena.
bool action_queue_add(ActionQueue *queue, const Scene *scene, const Node *keys, ActorId subject,
                      Arena *arena, Action *bound, Error *error);
uint64_t action_queue_newest(const ActionQueue *queue);
// Null if there has been none of that number, or it is forgotten. Good until the queue changes.
QueuedAction *action_queue_find(const ActionQueue *queue, uint64_t number);

// Appends a StoredRoom message that holds only the actions that wait.
void action_queue_pack(const ActionQueue *queue, Bytes *packed);
// Takes those back, unchecked: the world checks each action as it does it.
void action_queue_restore(ActionQueue *queue, const Drover__V1__StoredRoom *stored);

// Before each step, and with the view that follows it.
void action_queue_take(ActionQueue *queue, Inputs *inputs);
void action_queue_settle(ActionQueue *queue, const View *view);
