// What the viewer makes of a real world: whom it follows, what it says, and what it hears.

#include "scene/scene.h"
#include "unit/net/network.h"
#include "unit/testing.h"
#include "view/hud/scores.h"
#include "view/viewer.h"

#define FIELD                                                                                      \
    "world: {size: [100000, 100000]}\ngame: {}\nactors:\n"                                         \
    "- {at: [5000, 5000], player_start: {spread: 0}}\n"
#define PEN "- {at: [7000, 5000], pen: {half_width: 300, half_height: 300}}\n"

typedef struct Game {
    Scene *scene;
    World *world;
    Network *network;
    Session *player, *viewed;
    Viewer viewer;
    const char *action; // takes the next tick
    char heard[256];
} Game;

static void run(Game *game, int ticks)
{
    while (ticks-- > 0) {
        uint32_t count;
        const Input *inputs = network_begin_tick(game->network, &count);
        Input action = {INPUT_ACTION, .action = game->action};
        world_step(game->world, game->action ? &action : inputs, game->action ? 1 : count);
        game->action = NULL;
        network_publish(game->network, world_publish(game->world));
        network_deliver(game->network);
        double now_s = game->network->now_s;
        Feed feed = {game->viewed, game->viewed, session_drawn_tick(game->viewed, now_s)};
        viewer_update(&game->viewer, feed, now_s);
        viewer_steer(&game->viewer);
        cues_watch(&game->viewer.cues, &game->viewer.sight, game->viewer.board.own, now_s);
    }
}

static void open_game(Game *game, const char *scene)
{
    *game = (Game){0};
    Problems problems = {0};
    game->scene = scene_load_files(&(SceneFile){"game.yaml", scene, strlen(scene)}, 1, &problems);
    problems_free(&problems);
    WorldOptions options = world_default_options(game->scene);
    game->world = world_create(game->scene, &options);
    game->network = network_create(NULL, world_publish(game->world), 1);
    JoinOptions player = {.session.events = viewer_events(&game->viewer)};
    game->viewed = game->player = network_join(game->network, player)->session;
    assert_true(viewer_open(&game->viewer, &(ViewerOptions){0}, 430, 280, &(Error){0}));
    run(game, 10);
}

static void close_game(Game *game)
{
    viewer_close(&game->viewer);
    network_destroy(game->network);
    world_destroy(game->world);
    scene_free(game->scene);
}

static void assert_aim(const char *scene, const char *aim)
{
    Game game;
    open_game(&game, scene);
    assert_string_equal(scores_aim(&game.viewer.sight), aim);
    close_game(&game);
}

static void hint_speaks_only_of_what_the_scene_has(void **state)
{
    (void)state;
    assert_aim(FIELD PEN, "Have a look around");
    assert_aim(FIELD "- {at: [900, 900], look: sheep, flock: {}}", "Have a look around");
    assert_aim(FIELD PEN "- {at: [900, 900], look: wolf, flock: {}}",
               "Drive the flock into your pen");
    assert_aim(FIELD PEN "- {at: [900, 900], look: sheep, flock: {}}",
               "Drive the sheep into your pen");
}

static void name_makes_way_for_a_hurdle(void **state)
{
    (void)state;
    Game game;
    open_game(&game, FIELD);
    const Vec2 herder = {5000, 5000}, half_size = {200, 80};
    assert_false(sight_puts_name_below(&game.viewer.sight, herder, 350, half_size));
    const Value pose[] = {value_number(5300), value_number(4600), value_number(0)};
    session_call(game.player, &(Call){game.viewer.sight.herder, "place", pose, 3, true});
    run(&game, 10);
    assert_true(sight_puts_name_below(&game.viewer.sight, herder, 350, half_size));
    assert_false(sight_puts_name_below(&game.viewer.sight, herder, 200, half_size));
    close_game(&game);
}

static void player_is_followed_from_afar_and_into_the_next_round(void **state)
{
    (void)state;
    Game game;
    open_game(&game, FIELD);
    JoinOptions watcher = {.session = {.spectator = true, .features = FEATURES_ALL}};
    game.viewed = network_join(game.network, watcher)->session;
    game.viewer.options.spectator = true;
    game.viewer.camera.placed = false;
    run(&game, 10);
    assert_false(sight_has(&game.viewer.sight, COMPONENT_HERDER));

    viewer_press(&game.viewer, (Press){COMMAND_BARK, true});
    session_steer(game.player, (Steer){STEER_FULL, 0});
    run(&game, 90);
    assert_in_range(game.viewer.camera.centre.x, 6000, 8000);

    session_steer(game.player, (Steer){0, 0});
    run(&game, 10);
    world_replace_scene(game.world, game.scene);
    run(&game, 90);
    assert_near(game.viewer.camera.centre.x, 5000, 10);
    close_game(&game);
}

// The sounds of the next ticks, in the order that each first came. With no speaker, cues stay.
static const char *hear(Game *game, const char *action, int ticks)
{
    Cues *cues = &game->viewer.cues;
    cues->count = 0;
    game->action = action;
    run(game, ticks);
    game->heard[0] = '\0';
    for (uint32_t i = 0, used = 0; i < cues->count; i++) {
        used += snprintf(game->heard + used, sizeof game->heard - used, "%s%s", i ? " " : "",
                         cues->items[i].sound);
    }
    return game->heard;
}

static void what_happens_in_a_round_is_heard(void **state)
{
    (void)state;
    Game game;
    open_game(&game, FIELD PEN "- {name: ewe, at: [5000, 7000], look: sheep, flock: {}}\n"
                               "- {name: well, at: [1000, 5000]}\n");
    assert_string_equal(hear(&game, NULL, 30), "");
    ActorId herder = game.viewer.sight.herder;
    session_call(game.player, &(Call){.actor = herder, .name = "bark", .reliable = true});
    assert_string_equal(hear(&game, NULL, 30), "bark");
    assert_string_equal(hear(&game, "{do: push, actors: [ewe], velocity: [0, 500]}", 30), "bleat");
    const Value pose[] = {value_number(4500), value_number(5000), value_number(0)};
    session_call(game.player, &(Call){herder, "place", pose, 3, true});
    assert_string_equal(hear(&game, NULL, 10), "hurdle");
    assert_string_equal(hear(&game, "score", 10), "coin");

    assert_string_equal(hear(&game, "{do: play, sound: howl, actors: [well]}", 10), "howl");
    const Cue *howl = &game.viewer.cues.items[0];
    assert_near(cue_gain(howl, game.viewer.sight.viewpoint), 0.25, 0.001);
    assert_near(cue_pan(howl, game.viewer.sight.viewpoint), -0.8, 0.001);

    assert_string_equal(hear(&game, "{do: move, actors: [ewe], to: [7000, 5000]}", 60), "win pen");
    assert_string_equal(hear(&game, NULL, 11 * TICKS_PER_SECOND), "");
    assert_string_equal(hear(&game, "end_round", 10), "lose");
    close_game(&game);
}

static void car_hoots_at_a_sheep_and_a_crash_is_heard(void **state)
{
    (void)state;
    Game game;
    open_game(&game, FIELD "- {name: far, at: [6000, 7500], control_point: {}}\n"
                           "- {at: [6000, 7500], flock: {fear_radius: 300}, look: ball}\n"
                           "- {at: [3000, 7500], vehicle: {}, route: {points: [far]}}\n"
                           "- {name: van, at: [3000, 2000], vehicle: {}}\n"
                           "- {at: [5000, 2000], vehicle: {}}\n");
    assert_string_equal(hear(&game, NULL, 20 * TICKS_PER_SECOND), "horn");
    assert_contains(hear(&game, "{do: move, actors: [van], to: [5000, 2000]}", 10), "crash");
    close_game(&game);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hint_speaks_only_of_what_the_scene_has),
        cmocka_unit_test(name_makes_way_for_a_hurdle),
        cmocka_unit_test(player_is_followed_from_afar_and_into_the_next_round),
        cmocka_unit_test(what_happens_in_a_round_is_heard),
        cmocka_unit_test(car_hoots_at_a_sheep_and_a_crash_is_heard),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
