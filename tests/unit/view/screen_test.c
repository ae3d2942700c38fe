// Keys, clicks and a gamepad's buttons, from the viewer to a real world's script.

#include "base/hash.h"
#include "scene/scene.h"
#include "unit/memory_cap.h"
#include "unit/net/network.h"
#include "unit/testing.h"
#include "view/hud/widgets.h"
#include "view/viewer.h"

static const char SCENE[] = "world: {size: [5000, 5000]}\n"
                            "controls: {buttons: [{name: zap, key: Z}, {name: ask, key: Q}]}\n"
                            "actors: [{script: game.lua}]\n";

static const char SCRIPT[] = "return {on = {bark = function() print('bark') end,\n"
                             "  press = function(_, h, button) print(button)\n"
                             "    if button == 'ask' then h:show('m', {menu = {'a', {name = 'b', "
                             "disabled = true}, 'c'}}) end\n"
                             "  end,\n"
                             "  choose = function(_, h, menu, option) print(option) end}}";

typedef struct Game {
    World *world;
    Network *network;
    Session *session;
    Viewer viewer;
    char printed[64];
} Game;

static void run(Game *game, int ticks)
{
    while (ticks-- > 0) {
        uint32_t count;
        const Input *inputs = network_begin_tick(game->network, &count);
        world_step(game->world, inputs, count);
        const View *view = world_publish(game->world);
        for (uint32_t i = 0; i < view->events.count; i++) {
            size_t used = strlen(game->printed);
            if (view->events.items[i].type == EVENT_PRINT) {
                snprintf(game->printed + used, sizeof game->printed - used, "%s",
                         view->events.items[i].text);
            }
        }
        network_publish(game->network, view);
        network_deliver(game->network);
    }
    viewer_update(&game->viewer, (Feed){game->session, game->session, 0}, game->network->now_s);
    viewer_paint(&game->viewer);
}

// Returns what the script printed.
static const char *give(Game *game, SDL_Event event)
{
    game->printed[0] = '\0';
    if (!viewer_press_on_screen(&game->viewer, &event)) {
        viewer_press(&game->viewer, controls_read(&game->viewer.controls, &event));
    }
    run(game, 5);
    return game->printed;
}

static const char *key(Game *game, SDL_Scancode place, SDL_Keycode letter)
{
    return give(game, (SDL_Event){.key = {.type = SDL_KEYDOWN,
                                          .state = SDL_PRESSED,
                                          .keysym = {.scancode = place, .sym = letter}}});
}

static const char *pad(Game *game, uint8_t button)
{
    return give(game, (SDL_Event){.cbutton = {.type = SDL_CONTROLLERBUTTONDOWN,
                                              .button = button,
                                              .state = SDL_PRESSED}});
}

static const char *pull(Game *game, int16_t value)
{
    return give(game, (SDL_Event){.caxis = {.type = SDL_CONTROLLERAXISMOTION,
                                            .axis = SDL_CONTROLLER_AXIS_TRIGGERRIGHT,
                                            .value = value}});
}

static const char *click(Game *game, Vec2 point)
{
    Vec2 pixel = brush_to_pixels(viewer_easel(&game->viewer).screen, point);
    return give(game, (SDL_Event){.button = {.type = SDL_MOUSEBUTTONDOWN,
                                             .button = SDL_BUTTON_LEFT,
                                             .state = SDL_PRESSED,
                                             .x = (int)pixel.x,
                                             .y = (int)pixel.y}});
}

static void press_and_choose(Game *game)
{
    assert_string_equal(key(game, SDL_SCANCODE_Y, SDLK_z), "zap"); // on a German keyboard
    assert_string_equal(key(game, SDL_SCANCODE_W, SDLK_z), "");    // on a French one, it steers
    assert_string_equal(key(game, SDL_SCANCODE_Q, 0x439), "ask");  // on a Russian one
    assert_string_equal(key(game, SDL_SCANCODE_2, SDLK_2), "");
    assert_string_equal(key(game, SDL_SCANCODE_3, SDLK_3), "c");

    assert_int_equal(game->viewer.targets.count, 3);
    Box first = game->viewer.targets.items[0].box;
    assert_string_equal(click(game, vec2_lerp(first.min, first.max, 0.5f)), "a");
    assert_false(game->viewer.running_to_pointer);

    pad(game, SDL_CONTROLLER_BUTTON_DPAD_DOWN);
    pad(game, SDL_CONTROLLER_BUTTON_DPAD_DOWN); // past the one that is disabled
    assert_string_equal(pad(game, SDL_CONTROLLER_BUTTON_A), "c");
    assert_string_equal(pad(game, SDL_CONTROLLER_BUTTON_A), "bark");
    assert_string_equal(pad(game, SDL_CONTROLLER_BUTTON_X), "zap");
    assert_string_equal(pull(game, 20000), "ask");
    assert_string_equal(pull(game, 15000), "");
    assert_string_equal(pull(game, 30000), "");
}

static void the_scenes_buttons_and_menus_answer_to_every_device(void **state)
{
    (void)state;
    Problems problems = {0};
    SceneFile files[] = {{"game.yaml", SCENE, sizeof SCENE - 1},
                         {"game.lua", SCRIPT, sizeof SCRIPT - 1}};
    Scene *scene = scene_load_files(files, 2, &problems);
    WorldOptions options = world_default_options(scene);
    Game game = {.world = world_create(scene, &options)};
    game.network = network_create(NULL, world_publish(game.world), 1);
    game.session =
        network_join(game.network, (JoinOptions){.session.features = FEATURES_ALL})->session;
    assert_true(viewer_open(&game.viewer, &(ViewerOptions){0}, 430, 280, &(Error){0}));
    run(&game, 10);
    press_and_choose(&game);
    viewer_close(&game.viewer);
    network_destroy(game.network);
    world_destroy(game.world);
    scene_free(scene);
    problems_free(&problems);
}

static uint64_t hash_picture_of_text(Viewer *viewer, size_t lines)
{
    char text[LIMIT_TEXT_BYTES + 1] = "";
    for (size_t i = 0; i < lines; i++) {
        text[2 * i] = 'x';
        text[2 * i + 1] = '\n';
    }
    Widget widget = {
        .type = WIDGET_TEXT, .place = PLACE_CENTRE, .id = "a", .label = "", .text = text};
    Easel easel = viewer_easel(viewer);
    Canvas *canvas = easel.screen.canvas;
    size_t bytes = sizeof *canvas->pixels * canvas->width * canvas->height;
    memset(canvas->pixels, 0, bytes);
    widgets_draw(&(Screen){.widget_count = 1, .widgets = {&widget}}, &easel, (WidgetRoom){0},
                 &viewer->targets);
    return hash_bytes(0, canvas->pixels, bytes);
}

static void a_text_widget_shows_16_lines(void **state)
{
    (void)state;
    Viewer viewer = {0};
    assert_true(viewer_open(&viewer, &(ViewerOptions){0}, 1280, 720, &(Error){0}));
    uint64_t full = hash_picture_of_text(&viewer, 16);
    assert_int_not_equal(hash_picture_of_text(&viewer, 15), full);
    assert_int_equal(hash_picture_of_text(&viewer, 17), full);
    viewer_close(&viewer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_scenes_buttons_and_menus_answer_to_every_device),
        cmocka_unit_test(a_text_widget_shows_16_lines),
    };
    cap_memory(512);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
