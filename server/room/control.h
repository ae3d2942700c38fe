// What an operator has asked for. A step may be under way when they ask, so it waits here for the
// next.

#pragma once

#include "room/run/run.h"

enum {
    CONTROL_MOST_ACTIONS = 1024
};

// Zeroed, nothing is asked for.
typedef struct Control {
    bool is_paused;
    Scene *next_scene;
    ARRAY(char *) actions;
} Control;

// Checks an action against the scene, and keeps it.
bool control_add_action(Control *control, const Scene *scene, const Node *action, Error *error);
// Starts the world over with this scene, which it takes.
void control_start_over(Control *control, Scene *scene);

// Hands all of it to the run's next step.
void control_apply(Control *control, Run *run);
void control_free(Control *control);
