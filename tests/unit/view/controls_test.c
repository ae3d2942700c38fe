// The gamepad is SDL's virtual joystick, so its events come through SDL as a real one's do.

#include "unit/testing.h"

#include "view/controls.h"

// Returns the last command that went down.
static Command pump(Controls *controls)
{
    Command last = COMMAND_NONE;
    SDL_Event event;
    while (SDL_PollEvent(&event)) {
        Press press = controls_read(controls, &event);
        last = press.down ? press.command : last;
    }
    return last;
}

static void a_gamepad_steers_barks_and_stops_when_unplugged(void **state)
{
    (void)state;
    assert_int_equal(SDL_Init(SDL_INIT_GAMECONTROLLER), 0);
    int device = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER,
                                           SDL_CONTROLLER_AXIS_MAX, SDL_CONTROLLER_BUTTON_MAX, 0);
    SDL_Joystick *joystick = SDL_JoystickOpen(device);
    assert_non_null(joystick);
    Controls controls = {0};
    pump(&controls);

    SDL_JoystickSetVirtualAxis(joystick, SDL_CONTROLLER_AXIS_LEFTX, 4000);
    pump(&controls);
    assert_near(vec2_length(controls_direction(&controls)), 0, 0);

    // 0.6 of the way is half way from the dead zone to the rim.
    SDL_JoystickSetVirtualAxis(joystick, SDL_CONTROLLER_AXIS_LEFTX, 0);
    SDL_JoystickSetVirtualAxis(joystick, SDL_CONTROLLER_AXIS_LEFTY, -19660);
    pump(&controls);
    assert_near(controls_direction(&controls).x, 0, 1e-3);
    assert_near(controls_direction(&controls).y, -0.5, 1e-3);
    assert_true(controls.on_gamepad);

    SDL_JoystickSetVirtualButton(joystick, SDL_CONTROLLER_BUTTON_A, SDL_PRESSED);
    assert_int_equal(pump(&controls), COMMAND_BARK);
    SDL_JoystickSetVirtualButton(joystick, SDL_CONTROLLER_BUTTON_DPAD_RIGHT, SDL_PRESSED);
    assert_int_equal(pump(&controls), COMMAND_RIGHT);

    SDL_JoystickDetachVirtual(device);
    pump(&controls);
    assert_near(vec2_length(controls_direction(&controls)), 0, 0);
    SDL_JoystickClose(joystick);
    controls_close(&controls);
    SDL_Quit();
}

static Press key(Controls *controls, SDL_Scancode place, SDL_Keycode letter, bool down)
{
    SDL_Event event = {.key = {.type = down ? SDL_KEYDOWN : SDL_KEYUP,
                               .state = down ? SDL_PRESSED : SDL_RELEASED,
                               .keysym = {.scancode = place, .sym = letter}}};
    return controls_read(controls, &event);
}

static void a_direction_holds_until_its_last_key_is_released(void **state)
{
    (void)state;
    Controls controls = {0};
    key(&controls, SDL_SCANCODE_W, SDLK_z, true); // on a French keyboard
    key(&controls, SDL_SCANCODE_UP, SDLK_UP, true);
    key(&controls, SDL_SCANCODE_UP, SDLK_UP, false);
    key(&controls, SDL_SCANCODE_D, SDLK_d, true);
    assert_near(controls_direction(&controls).x, sqrt(0.5), 1e-6);
    assert_near(controls_direction(&controls).y, -sqrt(0.5), 1e-6);
}

static void losing_the_focus_lets_go_of_keys_the_stick_and_the_mouse(void **state)
{
    (void)state;
    Controls controls = {.stick = {0, 1}};
    key(&controls, SDL_SCANCODE_D, SDLK_d, true);
    SDL_Event event = {.window = {.type = SDL_WINDOWEVENT, .event = SDL_WINDOWEVENT_FOCUS_LOST}};
    Press press = controls_read(&controls, &event);
    assert_true(press.command == COMMAND_GRAB && !press.down);
    assert_near(vec2_length(controls_direction(&controls)), 0, 0);
}

static void minus_on_the_sixth_digit_zooms_out(void **state)
{
    (void)state;
    Controls controls = {0};
    assert_int_equal(key(&controls, SDL_SCANCODE_6, SDLK_MINUS, true).command, COMMAND_ZOOM_OUT);
    key(&controls, SDL_SCANCODE_6, SDLK_MINUS, false);
    assert_false(controls_held(&controls, COMMAND_ZOOM_OUT));
    assert_int_equal(key(&controls, SDL_SCANCODE_6, SDLK_6, true).command, COMMAND_OVERLAY + 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(losing_the_focus_lets_go_of_keys_the_stick_and_the_mouse),
        cmocka_unit_test(a_gamepad_steers_barks_and_stops_when_unplugged),
        cmocka_unit_test(a_direction_holds_until_its_last_key_is_released),
        cmocka_unit_test(minus_on_the_sixth_digit_zooms_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
