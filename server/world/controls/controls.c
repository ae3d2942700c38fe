// What players do besides steering, as scripts hear of it: buttons, menus and chat. A client can
// send anything, so a press or a choice counts only if the scene or the player's screen offers it.

#include "world/actor/actor.h"
#include "world/game/players.h"
#include "world/screen/widgets.h"
#include "world/script/script.h"

typedef struct Controls {
    GameControls shown; // it follows from the scene
} Controls;

static bool has_texts(const Call *call, uint32_t count)
{
    bool has_all = call->argument_count == count;
    for (uint32_t i = 0; has_all && i < count; i++) {
        has_all = call->arguments[i].type == VALUE_TEXT;
    }
    return has_all;
}

static bool is_button(const World *world, const Call *call)
{
    return has_texts(call, 1) &&
           controls_find_button(&world->scene->controls, call->arguments[0].text);
}

static bool is_option(const World *world, PlayerId player, const Call *call)
{
    Widget menu;
    return has_texts(call, 2) && widgets_find(world, player, call->arguments[0].text, &menu) &&
           widget_offers(&menu, call->arguments[1].text);
}

static bool take_call(World *world, const Input *input)
{
    const Call *call = &input->call;
    bool is_press = strcmp(call->name, CALL_PRESS) == 0;
    if (!is_press && strcmp(call->name, CALL_CHOOSE) != 0) {
        return false;
    }
    const Player *player = player_find(world, input->player);
    if (player && player->herder == call->actor &&
        (is_press ? is_button(world, call) : is_option(world, input->player, call))) {
        script_announce(world, is_press ? DEED_PRESS : DEED_CHOOSE, call->actor, call->arguments,
                        call->argument_count);
    }
    return true;
}

static void hear_chat(World *world, const Input *input)
{
    const Player *player = input->type == INPUT_CHAT ? player_find(world, input->player) : NULL;
    Slot herder = player ? actor_resolve(world, player->herder) : NO_SLOT;
    if (herder != NO_SLOT && actor_is_live(world, herder)) {
        Value line = value_text(input->text);
        script_announce(world, DEED_CHAT, player->herder, &line, 1);
    }
}

// A scene that declares its controls offers "use" only if a script gives it a meaning.
static void work_out_controls(World *world)
{
    GameControls *shown = &((Controls *)world->states[SYSTEM_CONTROLS])->shown;
    *shown = world->scene->controls;
    shown->can_use =
        !shown->is_declared || (!controls_find_key(shown, "E") && scripts_hear_use(world));
    controls_assign_pads(shown);
}

static bool controls_restored(World *world, Error *error)
{
    (void)error;
    work_out_controls(world);
    return true;
}

static void controls_publish(World *world, View *view)
{
    view->controls = ((const Controls *)world->states[SYSTEM_CONTROLS])->shown;
}

const System CONTROLS_SYSTEM = {
    .id = SYSTEM_CONTROLS,
    .size = sizeof(Controls),
    .restored = controls_restored,
    .scene_loaded = work_out_controls,
    .scripts_reloaded = work_out_controls,
    .take_call = take_call,
    .input = hear_chat,
    .publish = controls_publish,
};
