// An operator's wishes become ordinary inputs and scenes, so a recording holds them like any other.

#include "room/control.h"

#include "base/memory.h"
#include "scene/bind.h"
#include "scene/scene.h"

bool control_add_action(Control *control, const Scene *scene, const Node *action, Error *error)
{
    if (control->actions.count >= CONTROL_MOST_ACTIONS) {
        return error_set(error, "%d actions are already waiting for the next tick",
                         CONTROL_MOST_ACTIONS);
    }
    Arena arena = {0};
    Action bound;
    bool is_sound = scene_bind_action(scene, action, false, &arena, &bound, error);
    if (is_sound && (bound.verb == VERB_WAIT || bound.verb == VERB_BACK_TO)) {
        is_sound = error_set(error, "this action works only in a list");
    }
    if (is_sound) {
        ARRAY_PUSH(&control->actions, memory_copy_text(node_print(&arena, action)));
    }
    arena_free(&arena);
    return is_sound;
}

void control_start_over(Control *control, Scene *scene)
{
    scene_free(control->next_scene);
    control->next_scene = scene;
}

static void forget_actions(Control *control)
{
    while (control->actions.count > 0) {
        free(control->actions.items[--control->actions.count]);
    }
}

void control_apply(Control *control, Run *run)
{
    if (control->next_scene) {
        run_replace_scene(run, control->next_scene);
        control->next_scene = NULL;
    }
    Inputs *inputs = run_inputs(run);
    for (uint32_t i = 0; i < control->actions.count; i++) {
        const char *action = arena_copy_text(&inputs->arena, control->actions.items[i]);
        ARRAY_PUSH(&inputs->list, (Input){.type = INPUT_ACTION, .action = action});
    }
    forget_actions(control);
}

void control_free(Control *control)
{
    forget_actions(control);
    ARRAY_FREE(&control->actions);
    scene_free(control->next_scene);
}
