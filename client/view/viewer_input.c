// What the controls do. A press is first for the chat and the scoreboard, and then the player's or
// the spectator's to use; what they leave works the zoom and the other panels.

#include "view/hud/minimap.h"
#include "view/hud/sound_button.h"
#include "view/viewer.h"

static const float TURN_DEGREES = 15;

void viewer_steer(Viewer *viewer)
{
    if (!sight_has_world(&viewer->sight)) {
        return;
    }
    if (viewer->options.spectator) {
        session_look_at(viewer->feed.live, viewer->camera.centre);
        session_follow(viewer->feed.live, viewer->following.player);
        return;
    }
    Vec2 direction = controls_direction(&viewer->controls);
    if (viewer->running_to_pointer) {
        // Slower as the pointer nears, for walking sheep in gently.
        float full_speed_cm = viewer->camera.span_cm / 7;
        Vec2 offset = vec2_subtract(viewer_pointer(viewer), viewer->sight.viewpoint);
        direction = vec2_add_scaled(direction, offset, 1 / full_speed_cm);
    }
    session_steer(viewer->feed.live, steer_from_vector(direction));
}

// Returns whether it used the press, as press_as_player() does.
static bool press_as_spectator(Viewer *viewer, Press press)
{
    if ((press.command == COMMAND_BARK || press.command == COMMAND_USE) && press.down) {
        following_next(&viewer->following, viewer->board.company, &viewer->sight);
        return true;
    }
    if (press.command != COMMAND_GRAB || !press.down) {
        return false;
    }
    Easel easel = viewer_easel(viewer);
    Vec2 on_map;
    if (minimap_locate(&easel, &viewer->sight, viewer->controls.pointer, &on_map)) {
        viewer->camera.centre = on_map;
    } else {
        viewer->panning = true;
        viewer->grabbed = viewer_pointer(viewer);
    }
    viewer->following = (Following){0};
    return true;
}

static bool is_turned_off(const GameControls *controls, Command command)
{
    return (command == COMMAND_BARK && !controls->can_bark) ||
           (command == COMMAND_USE && !controls->can_use) ||
           ((command == COMMAND_HURDLE || command == COMMAND_HURDLE_AHEAD) &&
            controls->hurdles == 0);
}

static bool press_as_player(Viewer *viewer, Press press)
{
    if (is_turned_off(&session_screen(viewer->feed.live)->controls, press.command)) {
        return true;
    }
    Hand *hand = &viewer->hand;
    Reach reach = viewer_reach(viewer);
    if (!press.down) {
        if (press.command == COMMAND_GRAB || press.command == COMMAND_HURDLE) {
            hand_release(hand, &reach,
                         press.command == COMMAND_GRAB ? GRIP_DRAGGING : GRIP_PLACING);
        }
        return true;
    }
    float wheel_degrees = TURN_DEGREES * viewer->controls.wheel_notches;
    switch (press.command) {
    case COMMAND_BARK:
    case COMMAND_USE:
        session_call(viewer->feed.live,
                     &(Call){.actor = viewer->sight.herder,
                             .name = press.command == COMMAND_BARK ? "bark" : "use",
                             .reliable = true});
        return true;
    case COMMAND_GRAB:
        viewer->running_to_pointer = hand->grip != GRIP_NONE || !hand_grab(hand, &reach);
        return true;
    case COMMAND_HURDLE:
        if (!hand_remove(&reach)) {
            hand_start_placing(hand, &reach);
        }
        return true;
    case COMMAND_HURDLE_AHEAD:
        hand_place_ahead(&reach);
        return true;
    case COMMAND_REMOVE_NEAREST:
        hand_remove_nearest(&reach);
        return true;
    case COMMAND_TURN:
        return hand_turn(hand, &reach, TURN_DEGREES);
    case COMMAND_WHEEL_UP:
        return hand_turn(hand, &reach, -wheel_degrees);
    case COMMAND_WHEEL_DOWN:
        return hand_turn(hand, &reach, wheel_degrees);
    default:
        return false;
    }
}

static bool asks_to_mute(Viewer *viewer, Command command)
{
    Easel easel = viewer_easel(viewer);
    Vec2 point = brush_from_pixels(easel.screen, viewer->controls.pointer);
    return command == COMMAND_MUTE ||
           (command == COMMAND_GRAB && box_contains(sound_button_box(&easel), point));
}

void viewer_press(Viewer *viewer, Press press)
{
    Command command = press.command;
    if (command == COMMAND_GRAB && !press.down) {
        viewer->running_to_pointer = viewer->panning = false;
    }
    if (press.down && viewer->speaker && asks_to_mute(viewer, command)) {
        speaker_toggle(viewer->speaker);
        return;
    }
    if (command == COMMAND_NONE || !sight_has_world(&viewer->sight) ||
        (press.down && viewer_press_in_company(viewer, command))) {
        return;
    }
    bool used = viewer->options.spectator ? press_as_spectator(viewer, press)
                                          : viewer->sight.herder && press_as_player(viewer, press);
    if (used || !press.down) {
        return;
    }
    if (command == COMMAND_WHEEL_UP || command == COMMAND_WHEEL_DOWN) {
        float notches =
            viewer->controls.wheel_notches * (command == COMMAND_WHEEL_UP ? 1.0f : -1.0f);
        camera_zoom(&viewer->camera, exp2f(notches / 4), viewer->sight.world_size);
    } else if (command == COMMAND_HELP) {
        viewer->full_help = !viewer->full_help;
        viewer->options.hint = false;
    } else if (command == COMMAND_GRAPH) {
        viewer->options.graph = !viewer->options.graph;
    } else if (command >= COMMAND_OVERLAY && command - COMMAND_OVERLAY < OVERLAY_COUNT) {
        viewer->options.overlays ^= 1U << (command - COMMAND_OVERLAY);
    }
}
