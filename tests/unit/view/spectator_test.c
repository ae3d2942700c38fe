// What the viewer makes of a real world: whom it follows, and what it says of the game.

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
} Game;

static void run(Game *game, int ticks)
{
    while (ticks-- > 0) {
        uint32_t count;
        const Input *inputs = network_begin_tick(game->network, &count);
        world_step(game->world, inputs, count);
        network_publish(game->network, world_publish(game->world));
        network_deliver(game->network);
        double now_s = game->network->now_s;
        Feed feed = {game->viewed, game->viewed, session_drawn_tick(game->viewed, now_s)};
        viewer_update(&game->viewer, feed, now_s);
        viewer_steer(&game->viewer);
    }
}

static void open_game(Game *game, const char *scene)
{
    Problems problems = {0};
    game->scene = scene_load_files(&(SceneFile){"game.yaml", scene, strlen(scene)}, 1, &problems);
    problems_free(&problems);
    WorldOptions options = world_default_options(game->scene);
    game->world = world_create(game->scene, &options);
    game->network = network_create(NULL, world_publish(game->world), 1);
    game->viewed = game->player = network_join(game->network, (JoinOptions){0})->session;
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hint_speaks_only_of_what_the_scene_has),
        cmocka_unit_test(name_makes_way_for_a_hurdle),
        cmocka_unit_test(player_is_followed_from_afar_and_into_the_next_round),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
