#include "view/controls.h"

#include "base/memory.h"

typedef enum Device {
    KEY_PLACE,  // by where it is, so that WASD is a cluster on any layout
    KEY_LETTER, // by what is printed on it
    MOUSE,
    GAMEPAD,
} Device;

typedef struct Binding {
    Device device;
    int code;
    Command command;
} Binding;

// The first that matches counts.
static const Binding BINDINGS[] = {
    {KEY_PLACE, SDL_SCANCODE_W, COMMAND_UP},
    {KEY_PLACE, SDL_SCANCODE_S, COMMAND_DOWN},
    {KEY_PLACE, SDL_SCANCODE_A, COMMAND_LEFT},
    {KEY_PLACE, SDL_SCANCODE_D, COMMAND_RIGHT},
    {KEY_PLACE, SDL_SCANCODE_E, COMMAND_USE},
    {KEY_PLACE, SDL_SCANCODE_R, COMMAND_TURN},
    {KEY_PLACE, SDL_SCANCODE_F, COMMAND_HURDLE_AHEAD},
    {KEY_PLACE, SDL_SCANCODE_X, COMMAND_REMOVE_NEAREST},
    {KEY_PLACE, SDL_SCANCODE_1, COMMAND_OVERLAY},
    {KEY_PLACE, SDL_SCANCODE_2, COMMAND_OVERLAY + 1},
    {KEY_PLACE, SDL_SCANCODE_3, COMMAND_OVERLAY + 2},
    {KEY_PLACE, SDL_SCANCODE_4, COMMAND_OVERLAY + 3},
    {KEY_PLACE, SDL_SCANCODE_5, COMMAND_OVERLAY + 4},
    {KEY_PLACE, SDL_SCANCODE_6, COMMAND_OVERLAY + 5},
    {KEY_PLACE, SDL_SCANCODE_7, COMMAND_OVERLAY + 6},
    {KEY_PLACE, SDL_SCANCODE_8, COMMAND_OVERLAY + 7},
    {KEY_LETTER, SDLK_UP, COMMAND_UP},
    {KEY_LETTER, SDLK_DOWN, COMMAND_DOWN},
    {KEY_LETTER, SDLK_LEFT, COMMAND_LEFT},
    {KEY_LETTER, SDLK_RIGHT, COMMAND_RIGHT},
    {KEY_LETTER, SDLK_SPACE, COMMAND_BARK},
    {KEY_LETTER, SDLK_EQUALS, COMMAND_ZOOM_IN},
    {KEY_LETTER, SDLK_PLUS, COMMAND_ZOOM_IN},
    {KEY_LETTER, SDLK_KP_PLUS, COMMAND_ZOOM_IN},
    {KEY_LETTER, SDLK_MINUS, COMMAND_ZOOM_OUT},
    {KEY_LETTER, SDLK_KP_MINUS, COMMAND_ZOOM_OUT},
    {KEY_LETTER, SDLK_j, COMMAND_SKIP_BACK},
    {KEY_LETTER, SDLK_l, COMMAND_SKIP_ON},
    {KEY_LETTER, SDLK_COMMA, COMMAND_SLOWER},
    {KEY_LETTER, SDLK_PERIOD, COMMAND_FASTER},
    {KEY_LETTER, SDLK_TAB, COMMAND_SCORES},
    {KEY_LETTER, SDLK_h, COMMAND_HELP},
    {KEY_LETTER, SDLK_F1, COMMAND_HELP},
    {KEY_LETTER, SDLK_g, COMMAND_GRAPH},
    {KEY_LETTER, SDLK_m, COMMAND_MUTE},
    {KEY_LETTER, SDLK_F11, COMMAND_FULL_SCREEN},
    {KEY_LETTER, SDLK_RETURN, COMMAND_ENTER},
    {KEY_LETTER, SDLK_KP_ENTER, COMMAND_ENTER},
    {KEY_LETTER, SDLK_t, COMMAND_NEXT_TEAM},
    {KEY_LETTER, SDLK_ESCAPE, COMMAND_QUIT},
    {MOUSE, SDL_BUTTON_LEFT, COMMAND_GRAB},
    {MOUSE, SDL_BUTTON_RIGHT, COMMAND_HURDLE},
    {GAMEPAD, SDL_CONTROLLER_BUTTON_DPAD_UP, COMMAND_UP},
    {GAMEPAD, SDL_CONTROLLER_BUTTON_DPAD_DOWN, COMMAND_DOWN},
    {GAMEPAD, SDL_CONTROLLER_BUTTON_DPAD_LEFT, COMMAND_LEFT},
    {GAMEPAD, SDL_CONTROLLER_BUTTON_DPAD_RIGHT, COMMAND_RIGHT},
    {GAMEPAD, SDL_CONTROLLER_BUTTON_A, COMMAND_BARK},
    {GAMEPAD, SDL_CONTROLLER_BUTTON_X, COMMAND_USE},
    {GAMEPAD, SDL_CONTROLLER_BUTTON_B, COMMAND_HURDLE_AHEAD},
    {GAMEPAD, SDL_CONTROLLER_BUTTON_Y, COMMAND_REMOVE_NEAREST},
    {GAMEPAD, SDL_CONTROLLER_BUTTON_RIGHTSHOULDER, COMMAND_ZOOM_IN},
    {GAMEPAD, SDL_CONTROLLER_BUTTON_LEFTSHOULDER, COMMAND_ZOOM_OUT},
    {GAMEPAD, SDL_CONTROLLER_BUTTON_LEFTSTICK, COMMAND_NEXT_TEAM},
    {GAMEPAD, SDL_CONTROLLER_BUTTON_RIGHTSTICK, COMMAND_NEXT_VOTE},
    {GAMEPAD, SDL_CONTROLLER_BUTTON_BACK, COMMAND_SCORES},
    {GAMEPAD, SDL_CONTROLLER_BUTTON_START, COMMAND_HELP},
};

_Static_assert(COUNT_OF(BINDINGS) <= 64, "each binding has a bit in held_bindings");

// A stick at rest is never quite centred.
static const float DEAD_ZONE = 0.2f;

static Press press(Controls *controls, Device device, int code, bool down)
{
    for (size_t i = 0; i < COUNT_OF(BINDINGS); i++) {
        if (BINDINGS[i].device == device && BINDINGS[i].code == code) {
            uint64_t bit = UINT64_C(1) << i;
            controls->held_bindings = (controls->held_bindings & ~bit) | (down ? bit : 0);
            controls->on_gamepad = device == GAMEPAD;
            return (Press){BINDINGS[i].command, down};
        }
    }
    return (Press){COMMAND_NONE, false};
}

// A French keyboard has its minus under the 6, which SDL reports as that digit.
static bool is_french_minus(SDL_Keysym key)
{
    return key.scancode == SDL_SCANCODE_6 &&
           (key.sym == SDLK_MINUS || (SDL_GetKeyFromScancode(SDL_SCANCODE_Q) == SDLK_a &&
                                      SDL_GetScancodeFromKey(SDLK_MINUS) == SDL_SCANCODE_UNKNOWN));
}

static Press read_key(Controls *controls, const SDL_KeyboardEvent *key)
{
    if (key->repeat) {
        return (Press){COMMAND_NONE, false};
    }
    bool down = key->state == SDL_PRESSED;
    // With Shift it is the digit. Shift may change while it is held.
    if (is_french_minus(key->keysym) && !(down && key->keysym.mod & KMOD_SHIFT)) {
        return press(controls, KEY_LETTER, SDLK_MINUS, down);
    }
    Press by_place = press(controls, KEY_PLACE, key->keysym.scancode, down);
    return by_place.command ? by_place : press(controls, KEY_LETTER, key->keysym.sym, down);
}

// SDL releases a gamepad's buttons and centres its sticks before it reports it gone.
static void update_gamepads(Controls *controls, const SDL_ControllerDeviceEvent *event)
{
    bool to_open = event->type == SDL_CONTROLLERDEVICEADDED;
    for (size_t i = 0; i < MOST_GAMEPADS; i++) {
        SDL_GameController **gamepad = &controls->gamepads[i];
        if (*gamepad && !SDL_GameControllerGetAttached(*gamepad)) {
            SDL_GameControllerClose(*gamepad);
            *gamepad = NULL;
        }
        if (!*gamepad && to_open) {
            *gamepad = SDL_GameControllerOpen(event->which);
            to_open = false;
        }
    }
}

static void read_axis(Controls *controls, const SDL_ControllerAxisEvent *event)
{
    float share = (float)event->value / SDL_JOYSTICK_AXIS_MAX;
    if (event->axis == SDL_CONTROLLER_AXIS_LEFTX) {
        controls->stick.x = share;
    } else if (event->axis == SDL_CONTROLLER_AXIS_LEFTY) {
        controls->stick.y = share;
    }
    controls->on_gamepad |= vec2_length(controls->stick) > DEAD_ZONE;
}

// What is released in another window may never be heard of.
static Press let_go(Controls *controls)
{
    controls->held_bindings = 0;
    controls->stick = (Vec2){0, 0};
    return (Press){COMMAND_GRAB, false};
}

Press controls_read(Controls *controls, const SDL_Event *event)
{
    switch (event->type) {
    case SDL_QUIT:
        return (Press){COMMAND_QUIT, true};
    case SDL_WINDOWEVENT:
        if (event->window.event == SDL_WINDOWEVENT_FOCUS_LOST) {
            return let_go(controls);
        }
        break;
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        return read_key(controls, &event->key);
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        controls->pointer = (Vec2){(float)event->button.x, (float)event->button.y};
        controls->has_pointer = true;
        return press(controls, MOUSE, event->button.button, event->button.state == SDL_PRESSED);
    case SDL_MOUSEMOTION:
        controls->pointer = (Vec2){(float)event->motion.x, (float)event->motion.y};
        controls->has_pointer = true;
        break;
    case SDL_MOUSEWHEEL:
        controls->wheel_notches = fabsf(event->wheel.preciseY);
        return (Press){event->wheel.preciseY > 0 ? COMMAND_WHEEL_UP : COMMAND_WHEEL_DOWN, true};
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP:
        return press(controls, GAMEPAD, event->cbutton.button, event->cbutton.state == SDL_PRESSED);
    case SDL_CONTROLLERAXISMOTION:
        read_axis(controls, &event->caxis);
        break;
    case SDL_CONTROLLERDEVICEADDED:
    case SDL_CONTROLLERDEVICEREMOVED:
        update_gamepads(controls, &event->cdevice);
        break;
    default:
        break;
    }
    return (Press){COMMAND_NONE, false};
}

void controls_close(Controls *controls)
{
    for (size_t i = 0; i < MOST_GAMEPADS; i++) {
        if (controls->gamepads[i]) {
            SDL_GameControllerClose(controls->gamepads[i]);
        }
    }
    *controls = (Controls){0};
}

bool controls_held(const Controls *controls, Command command)
{
    for (size_t i = 0; i < COUNT_OF(BINDINGS); i++) {
        if (BINDINGS[i].command == command && controls->held_bindings >> i & 1) {
            return true;
        }
    }
    return false;
}

Vec2 controls_direction(const Controls *controls)
{
    Vec2 keys = {
        (float)(controls_held(controls, COMMAND_RIGHT) - controls_held(controls, COMMAND_LEFT)),
        (float)(controls_held(controls, COMMAND_DOWN) - controls_held(controls, COMMAND_UP)),
    };
    float tilt = float_max(vec2_length(controls->stick) - DEAD_ZONE, 0) / (1 - DEAD_ZONE);
    Vec2 stick = vec2_scale(vec2_direction_or(controls->stick, (Vec2){0, 0}), tilt);
    return vec2_limit(vec2_add(keys, stick), 1);
}
