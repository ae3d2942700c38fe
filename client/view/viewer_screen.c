// What the controls do to the things that the game has put on the screen: its own buttons, and its
// menus. They come before the viewer's usual commands.

#include "view/hud/widgets.h"
#include "view/viewer.h"

// How far a trigger is pulled when it goes down; it comes up again at half of that.
enum {
    TRIGGER_DOWN = SDL_JOYSTICK_AXIS_MAX / 2
};

static const SDL_GameControllerButton SDL_BUTTONS[PAD_BUTTON_COUNT] = {
    SDL_CONTROLLER_BUTTON_A,
    SDL_CONTROLLER_BUTTON_B,
    SDL_CONTROLLER_BUTTON_X,
    SDL_CONTROLLER_BUTTON_Y,
    SDL_CONTROLLER_BUTTON_LEFTSHOULDER,
    SDL_CONTROLLER_BUTTON_RIGHTSHOULDER,
    SDL_CONTROLLER_BUTTON_INVALID, // to SDL the triggers are axes
    SDL_CONTROLLER_BUTTON_INVALID,
    SDL_CONTROLLER_BUTTON_BACK,
    SDL_CONTROLLER_BUTTON_START,
    SDL_CONTROLLER_BUTTON_LEFTSTICK,
    SDL_CONTROLLER_BUTTON_RIGHTSTICK,
    SDL_CONTROLLER_BUTTON_DPAD_UP,
    SDL_CONTROLLER_BUTTON_DPAD_DOWN,
    SDL_CONTROLLER_BUTTON_DPAD_LEFT,
    SDL_CONTROLLER_BUTTON_DPAD_RIGHT,
};

// These return whether the press was the game's.

bool viewer_choose(Viewer *viewer, uint64_t number)
{
    Offer offer = widgets_find_offer(session_screen(viewer->feed.live), number);
    if (offer.menu) {
        session_choose(viewer->feed.live, offer.menu->id, offer.option->name);
        cues_add(&viewer->cues, "click");
    }
    return offer.menu != NULL;
}

static bool press(Viewer *viewer, const Button *button)
{
    if (button) {
        session_press(viewer->feed.live, button->name);
    }
    return button != NULL;
}

// As on an American keyboard; 0 for a key that no button can have.
static char symbol_at(SDL_Scancode place)
{
    return (
        char)(place >= SDL_SCANCODE_A && place <= SDL_SCANCODE_Z   ? 'A' + (place - SDL_SCANCODE_A)
              : place >= SDL_SCANCODE_1 && place <= SDL_SCANCODE_9 ? '1' + (place - SDL_SCANCODE_1)
              : place == SDL_SCANCODE_0                            ? '0'
                                                                   : 0);
}

// A key goes by the letter on it, and failing that by its place. Those that steer only ever steer.
static bool press_key(Viewer *viewer, const GameControls *controls, SDL_Keysym key)
{
    char place[] = {symbol_at(key.scancode), '\0'};
    char letter[] = {(char)(key.sym >= 'a' && key.sym <= 'z' ? key.sym - 'a' + 'A' : 0), '\0'};
    if (place[0] && strchr("WASD", place[0])) {
        return false;
    }
    return (place[0] >= '1' && place[0] <= '9' && viewer_choose(viewer, place[0] - '0')) ||
           press(viewer, controls_find_key(controls, key.sym == SDLK_SPACE ? KEY_SPACE : letter)) ||
           press(viewer, controls_find_key(controls, place));
}

// One stop of the round picks nothing, which gives A back to the game.
static bool pick_next(Viewer *viewer, bool is_down)
{
    const Screen *screen = session_screen(viewer->feed.live);
    uint32_t first = 0, last = 0, before = 0, after = 0;
    for (uint32_t number = 1; widgets_find_offer(screen, number).menu; number++) {
        if (!widgets_find_offer(screen, number).option->is_disabled) {
            first = first ? first : number;
            last = number;
            before = number < viewer->picked ? number : before;
            after = !after && number > viewer->picked ? number : after;
        }
    }
    viewer->picked = is_down ? after : viewer->picked ? before : last;
    return first != 0;
}

static bool press_pad(Viewer *viewer, const GameControls *controls, PadButton pad)
{
    if (pad == PAD_UP || pad == PAD_DOWN) {
        return pick_next(viewer, pad == PAD_DOWN);
    }
    bool has_chosen = pad == PAD_A && viewer_choose(viewer, viewer->picked);
    viewer->picked = pad == PAD_A ? 0 : viewer->picked;
    return has_chosen || press(viewer, controls_find_pad(controls, pad));
}

// The gamepad's button that has just gone down, or PAD_BUTTON_COUNT.
static PadButton read_pad(Viewer *viewer, const SDL_Event *event)
{
    if (event->type == SDL_CONTROLLERAXISMOTION &&
        (event->caxis.axis == SDL_CONTROLLER_AXIS_TRIGGERLEFT ||
         event->caxis.axis == SDL_CONTROLLER_AXIS_TRIGGERRIGHT)) {
        bool is_right = event->caxis.axis == SDL_CONTROLLER_AXIS_TRIGGERRIGHT;
        bool was_down = viewer->triggers[is_right];
        viewer->triggers[is_right] = event->caxis.value > TRIGGER_DOWN / (was_down ? 2 : 1);
        return viewer->triggers[is_right] && !was_down ? PAD_LEFT_TRIGGER + is_right
                                                       : PAD_BUTTON_COUNT;
    }
    PadButton pad = event->type == SDL_CONTROLLERBUTTONDOWN ? 0 : PAD_BUTTON_COUNT;
    while (pad < PAD_BUTTON_COUNT && SDL_BUTTONS[pad] != event->cbutton.button) {
        pad++;
    }
    return pad;
}

// While the scoreboard shows, it keeps the controls that change teams and vote.
static bool is_the_boards(const Viewer *viewer, const SDL_Event *event, PadButton pad)
{
    SDL_Keysym key = event->type == SDL_KEYDOWN ? event->key.keysym : (SDL_Keysym){0};
    bool is_vote = pad == PAD_RIGHT_STICK ||
                   (key.scancode >= SDL_SCANCODE_1 && key.scancode <= SDL_SCANCODE_9);
    return is_vote ? session_company(viewer->feed.live)->candidates.count > 0
                   : viewer_shows_board(viewer) && (pad == PAD_LEFT_STICK || key.sym == SDLK_t);
}

bool viewer_press_on_screen(Viewer *viewer, const SDL_Event *event)
{
    PadButton pad = read_pad(viewer, event);
    if (!viewer->feed.live || viewer->options.spectator || is_the_boards(viewer, event, pad)) {
        return false;
    }
    const GameControls *controls = &session_screen(viewer->feed.live)->controls;
    bool on_gamepad = pad < PAD_BUTTON_COUNT;
    bool is_used = on_gamepad ? press_pad(viewer, controls, pad)
                              : event->type == SDL_KEYDOWN && !event->key.repeat &&
                                    press_key(viewer, controls, event->key.keysym);
    viewer->controls.on_gamepad = is_used ? on_gamepad : viewer->controls.on_gamepad;
    return is_used;
}
