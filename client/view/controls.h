// Keys, mouse and gamepads, turned into commands and a direction to go in.

#pragma once

#include <SDL.h>

#include "geometry/vec2.h"
#include "view/picture/overlays.h"

typedef enum Command {
    COMMAND_NONE,
    COMMAND_UP,
    COMMAND_DOWN,
    COMMAND_LEFT,
    COMMAND_RIGHT,
    COMMAND_BARK,
    COMMAND_USE,
    COMMAND_GRAB,         // at the pointer: run there, or drag a hurdle or the view
    COMMAND_HURDLE,       // at the pointer: place one, or remove one
    COMMAND_HURDLE_AHEAD, // for those with no pointer
    COMMAND_REMOVE_NEAREST,
    COMMAND_TURN,
    COMMAND_WHEEL_UP,
    COMMAND_WHEEL_DOWN,
    COMMAND_ZOOM_IN,
    COMMAND_ZOOM_OUT,
    COMMAND_SKIP_BACK,
    COMMAND_SKIP_ON,
    COMMAND_SLOWER,
    COMMAND_FASTER,
    COMMAND_SCORES,
    COMMAND_HELP,
    COMMAND_GRAPH,
    COMMAND_MUTE,
    COMMAND_FULL_SCREEN,
    COMMAND_ENTER, // chat; or with no connection, try again
    COMMAND_NEXT_TEAM,
    COMMAND_NEXT_VOTE,
    COMMAND_QUIT,
    COMMAND_OVERLAY, // and one more for each further digit; during a vote they choose a scene
} Command;

typedef struct Press {
    Command command;
    bool down;
} Press;

enum {
    MOST_GAMEPADS = 4
};

// A zeroed one has nothing pressed.
typedef struct Controls {
    uint64_t held_bindings;
    Vec2 pointer; // in the canvas's pixels
    bool has_pointer;
    float wheel_notches; // of the last turn; a touchpad gives fractions
    Vec2 stick;
    bool on_gamepad; // it was the last thing used
    SDL_GameController *gamepads[MOST_GAMEPADS];
} Controls;

// Takes in any event. Most give COMMAND_NONE.
Press controls_read(Controls *controls, const SDL_Event *event);
void controls_close(Controls *controls);

bool controls_held(const Controls *controls, Command command);
// From the keys and the stick, at most 1 long.
Vec2 controls_direction(const Controls *controls);
