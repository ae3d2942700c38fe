// A game that uses everything that scripts can, played at random in two worlds. One of them is
// replaced by its own save before every tick.

#include <stdio.h>
#include <stdlib.h>

#include "base/random.h"
#include "storage/store.h"
#include "unit/world/rig.h"

enum {
    TICKS = 900,
    EDIT_TICK = 400,
    PLAYERS = 3,
};

typedef struct Game {
    Rig rig;
    Store *store;
    StoreMember *member;
} Game;

static StorageAnswer ask(void *member, const StorageRequest *request, Arena *arena)
{
    return store_ask(member, request, arena);
}

static void end_turn(void *member)
{
    store_end_turn(member);
}

static Scene *load_fair(void)
{
    const char *source = getenv("DROVER_SOURCE");
    char path[4096];
    snprintf(path, sizeof path, "%s/tests/fixtures/fair/fair.yaml", source ? source : ".");
    Problems problems = {0};
    Scene *scene = scene_load(path, &problems);
    assert_string_equal(problems_describe(&problems), "");
    problems_free(&problems);
    return scene;
}

static Scene *load_with_a_higher_wage(const Scene *fair)
{
    SceneFile files[] = {*fair->files[0], *fair->actors.items[0]->script};
    char *script = strdup(files[1].bytes);
    strstr(script, "WAGE = 1")[strlen("WAGE = ")] = '2';
    files[1].bytes = script;
    Problems problems = {0};
    Scene *scene = scene_load_files(files, COUNT_OF(files), &problems);
    assert_non_null(scene);
    problems_free(&problems);
    free(script);
    return scene;
}

static Game open_game(const Log *log)
{
    Game game = {.rig.scene = load_fair(), .store = store_create(NULL, log)};
    game.member = store_join(game.store);
    assert_true(store_start_member(game.member, NULL, NULL, &(Error){0}));
    Rig *rig = &game.rig;
    rig->options = world_default_options(rig->scene);
    rig->options.storage = (StoragePort){ask, end_turn, game.member};
    rig->world = world_create(rig->scene, &rig->options);
    store_end_step(game.member);
    rig->view = world_publish(rig->world);
    return game;
}

static void close_game(Game *game)
{
    rig_close(&game->rig);
    store_leave(game->member);
    store_destroy(game->store);
}

static void step(Game *game, Input input)
{
    if (game->rig.view->next_scene[0]) {
        world_replace_scene(game->rig.world, game->rig.scene);
    }
    assert_true(store_begin_step(game->member));
    rig_input(&game->rig, input);
    store_end_step(game->member);
}

static Input any_input(const View *view, Random *random, Arena *arena)
{
    PlayerId id = 1 + random_below(random, PLAYERS);
    const ViewPlayer *player = view_find_player(view, id);
    if (!player) {
        return (Input){INPUT_JOIN, id, .join = {.identity = arena_format(arena, "who%u", id)}};
    }
    if (random_below(random, 200) == 0) {
        return (Input){.type = INPUT_LEAVE, .player = id};
    }
    const Value texts[] = {value_text("ride"), value_text("shop"), value_text("hat")};
    const Value *words = arena_copy(arena, texts, sizeof texts);
    const Input deeds[] = {
        {INPUT_CHAT, id, .text = "Come by"},
        {INPUT_CALL, id, .call = {.actor = player->herder, .name = "bark"}},
        {INPUT_CALL, id, .call = {player->herder, CALL_PRESS, &words[0], 1, true}},
        {INPUT_CALL, id, .call = {player->herder, CALL_PRESS, &words[1], 1, true}},
        {INPUT_CALL, id, .call = {player->herder, CALL_CHOOSE, &words[1], 2, true}},
    };
    uint32_t pick = random_below(random, 3 * COUNT_OF(deeds));
    int8_t x = (int8_t)random_below(random, 128), y = (int8_t)(random_below(random, 128) - 64);
    return pick < COUNT_OF(deeds) ? deeds[pick] : (Input){INPUT_STEER, id, .steer = {x, y}};
}

static void assert_alike(const Rig *a, const Rig *b)
{
    assert_int_equal(world_hash(a->world), world_hash(b->world));
    assert_int_equal(a->view->screen_count, b->view->screen_count);
    for (uint32_t i = 0; i < a->view->screen_count; i++) {
        assert_int_equal(a->view->screens[i].digest, b->view->screens[i].digest);
    }
}

static void assert_used_everything(Rig *rig)
{
    assert_string_equal(rig_texts(rig, EVENT_SCRIPT_ERROR, NULL), "");
    const char *printed = rig_texts(rig, EVENT_PRINT, NULL);
    const char *features[] = {"wage1",  "wage2",  "result", "drive",
                              "alight", "choose", "bark",   "chat"};
    for (size_t i = 0; i < COUNT_OF(features); i++) {
        if (!strstr(printed, features[i])) {
            fail_msg("the game never printed \"%s\"", features[i]);
        }
    }
    assert_true(rig_count(rig, EVENT_ARRIVE, NULL) > 0);
    assert_true(rig->view->scene_serial > 2);
}

static void restoring_at_any_tick_changes_nothing(void **state)
{
    (void)state;
    Log log = {0};
    Game games[] = {open_game(&log), open_game(&log)};
    Scene *unedited[COUNT_OF(games)] = {0};
    Random random = random_stream(20, 0);
    Arena arena = {0};
    for (int tick = 0; tick < TICKS; tick++) {
        Input input = any_input(games[0].rig.view, &random, &arena);
        rig_save_and_restore(&games[1].rig);
        for (size_t i = 0; i < COUNT_OF(games); i++) {
            Rig *rig = &games[i].rig;
            if (tick == EDIT_TICK) {
                unedited[i] = rig->scene;
                rig->scene = load_with_a_higher_wage(rig->scene);
                world_replace_scripts(rig->world, rig->scene);
            }
            step(&games[i], input);
        }
        assert_alike(&games[0].rig, &games[1].rig);
    }
    assert_used_everything(&games[0].rig);
    assert_string_equal(rig_texts(&games[0].rig, EVENT_PRINT, NULL),
                        rig_texts(&games[1].rig, EVENT_PRINT, NULL));
    for (size_t i = 0; i < COUNT_OF(games); i++) {
        close_game(&games[i]);
        scene_free(unedited[i]);
    }
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(restoring_at_any_tick_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
