// Widgets and controls, from a real world to its clients; and the test vectors for them, which
// docs/protocol.md describes.

#include <jansson.h>
#include <sodium.h>
#include <stdio.h>

#include "scene/scene.h"
#include "unit/memory_cap.h"
#include "unit/net/network.h"
#include "unit/testing.h"

static const char SCENE[] = "world: {size: [5000, 5000]}\n"
                            "controls: {bark: false, buttons: [{name: earn}, {name: churn}]}\n"
                            "actors: [{script: game.lua}]\n";

// The table is shown again on every tick, and changes only while it is churning.
static const char SCRIPT[] =
    "return {tick = function(self) local rows = {}\n"
    "  self.turn = (self.turn or 0) + (self.churns and 1 or 0)\n"
    "  for i = 1, 16 do rows[i] = {self.turn, ('x'):rep(64), ('y'):rep(64), ('z'):rep(64)} end\n"
    "  world.show('board', {table = rows}) world.show('purse', 'join to earn') end,\n"
    "on = {press = function(self, h, button)\n"
    "  if button == 'churn' then self.churns = not self.churns return end\n"
    "  self[h] = (self[h] or 0) + 1\n"
    "  h:show('purse', {counter = self[h], label = 'secret of ' .. h:get('herder.name')}) end}}";

typedef struct Game {
    Scene *scene;
    World *world;
    Network *network;
} Game;

static Game *open_game(const char *script)
{
    Game *game = test_calloc(1, sizeof(Game));
    Problems problems = {0};
    SceneFile files[] = {{"game.yaml", SCENE, sizeof SCENE - 1},
                         {"game.lua", script, strlen(script)}};
    game->scene = scene_load_files(files, 2, &problems);
    problems_free(&problems);
    WorldOptions options = world_default_options(game->scene);
    game->world = world_create(game->scene, &options);
    game->network = network_create(NULL, world_publish(game->world), 1);
    return game;
}

static void close_game(Game *game)
{
    network_destroy(game->network);
    world_destroy(game->world);
    scene_free(game->scene);
    test_free(game);
}

static int set_up(void **state)
{
    *state = open_game(SCRIPT);
    return 0;
}

static int tear_down(void **state)
{
    close_game(*state);
    return 0;
}

static void run(Game *game, int ticks)
{
    while (ticks-- > 0) {
        uint32_t count;
        const Input *inputs = network_begin_tick(game->network, &count);
        world_step(game->world, inputs, count);
        network_publish(game->network, world_publish(game->world));
        network_deliver(game->network);
    }
}

static SimLink *join(Game *game, const char *name, LinkConditions conditions)
{
    SessionOptions who = {name, .spectator = !name, .features = FEATURE_BIT(FEATURE_WIDGETS)};
    SimLink *link = network_join(game->network, (JoinOptions){who, .conditions = conditions});
    run(game, 45);
    return link;
}

static const Widget *widget(const SimLink *link, const char *id)
{
    const Widget *found = screen_find(session_screen(link->session), id);
    assert_non_null(found);
    return found;
}

// Of the messages that the link gets in so many ticks.
static size_t count_screen_bytes(Game *game, const SimLink *link, int ticks)
{
    size_t size = 0;
    Arena arena = {0};
    while (ticks-- > 0) {
        run(game, 1);
        for (uint32_t i = 0; i < link->heard.packets.count; i++) {
            Bytes bytes = link->heard.packets.items[i].bytes;
            const WireServerMessage *message = codec_unpack(&drover__v1__server_message__descriptor,
                                                            bytes.items, bytes.count, &arena);
            size += message->body_case == DROVER__V1__SERVER_MESSAGE__BODY_SCREEN ? bytes.count : 0;
        }
    }
    arena_free(&arena);
    return size;
}

static void only_what_has_changed_is_sent_and_only_to_its_player(void **state)
{
    Game *game = *state;
    SimLink *ada = join(game, "Ada", (LinkConditions){0});
    SimLink *others[] = {join(game, "Bo", (LinkConditions){0}),
                         join(game, NULL, (LinkConditions){0})};
    assert_int_equal(count_screen_bytes(game, ada, 60), 0);
    assert_false(session_press(ada->session, "cheat") || session_press(others[1]->session, "earn"));
    for (int i = 0; i < 2; i++) {
        assert_true(session_press(ada->session, "earn"));
        assert_int_equal(count_screen_bytes(game, others[i], 10), 0);
        assert_string_equal(widget(others[i], "purse")->text, "join to earn");
    }
    session_press(ada->session, "earn");
    assert_in_range(count_screen_bytes(game, ada, 10), 20, 60);
    assert_near(widget(ada, "purse")->value, 3, 0);
    assert_int_equal(session_screen(ada->session)->widget_count, 2);
}

static void a_table_that_never_rests_is_rationed_and_all_end_with_the_newest(void **state)
{
    Game *game = *state;
    SimLink *ada = join(game, "Ada", (LinkConditions){0});
    SimLink *far =
        join(game, "Far", (LinkConditions){0.3, 0.1, .loss = 0.2f, .bytes_per_s = 20000});
    session_press(ada->session, "churn");
    assert_in_range(count_screen_bytes(game, ada, 100), 50 * 1000, 104 * 1000);
    session_press(ada->session, "churn");
    run(game, 200);
    SimLink *late = join(game, NULL, (LinkConditions){0});
    assert_string_equal(widget(ada, "board")->cells[0], "100");
    assert_string_equal(widget(far, "board")->cells[0], "100");
    assert_string_equal(widget(late, "board")->cells[0], "100");
}

// The bytes that a second brings of a table which changes in every tick, and has one cell of this
// size. Whenever the table comes, it must be the newest.
static size_t bytes_in_a_second(size_t padding)
{
    char script[512];
    snprintf(script, sizeof script,
             "return {tick = function(self) self.turn = (self.turn or 100) + 1\n"
             "  local rows = {{self.turn}, {('x'):rep(%zu)}}\n"
             "  for i = 3, 16 do rows[i] = {('y'):rep(64)} end\n"
             "  world.show('board', {table = rows}) end}",
             padding);
    Game *game = open_game(script);
    SimLink *link = join(game, NULL, (LinkConditions){0});
    size_t bytes = 0;
    for (int tick = 0; tick < TICKS_PER_SECOND; tick++) {
        size_t size = count_screen_bytes(game, link, 1);
        long turn = strtol(widget(link, "board")->cells[0], NULL, 10);
        assert_true(size == 0 || turn == 100 + (long)game->network->ticks);
        bytes += size;
    }
    close_game(game);
    return bytes;
}

static void widgets_that_change_by_over_30000_bytes_a_second_skip_to_their_newest(void **state)
{
    (void)state;
    size_t padding = 1 + (30000 - bytes_in_a_second(1)) / TICKS_PER_SECOND;
    assert_int_equal(bytes_in_a_second(padding), 30000);
    assert_int_equal(bytes_in_a_second(padding + 1), 1001 * TICKS_PER_SECOND / 2);
}

// A client of 0.1.0 does not count the bytes of a message that it does not know, and would stall.
static void a_client_without_the_feature_is_sent_no_widgets(void **state)
{
    Game *game = *state;
    SimLink *old = network_join(game->network, (JoinOptions){0});
    assert_int_equal(count_screen_bytes(game, old, 30), 0);
    assert_int_equal(sim_link_status(old)->state, SESSION_JOINED);
}

static void a_new_scene_brings_its_own_controls_and_an_empty_screen(void **state)
{
    Game *game = *state;
    const Screen *screen = session_screen(join(game, "Ada", (LinkConditions){0})->session);
    assert_true(!screen->controls.can_bark && screen->controls.button_count == 2);
    Problems problems = {0};
    Scene *old = game->scene;
    game->scene = scene_load("meadow", &problems);
    world_replace_scene(game->world, game->scene);
    run(game, 10);
    assert_true(screen->controls.can_bark && screen->controls.button_count == 0);
    assert_int_equal(screen->widget_count, 0);
    scene_free(old);
    problems_free(&problems);
}

static json_t *describe_widget(const Widget *shown)
{
    json_t *cells = json_array();
    for (uint32_t i = 0; i < shown->cell_count; i++) {
        json_array_append_new(cells, json_string(shown->cells[i]));
    }
    json_t *options = json_array();
    for (const MenuOption *one = shown->options; one < shown->options + shown->option_count;
         one++) {
        json_array_append_new(options, json_pack("[ssb]", one->name, one->label, one->is_disabled));
    }
    char number[WIDGET_NUMBER_BYTES];
    return json_pack("{ss ss ss sI ss ss ss sf si so sb so}", "id", shown->id, "type",
                     WIDGET_TYPE_NAMES[shown->type], "at", WIDGET_PLACE_NAMES[shown->place],
                     "colour", (json_int_t)shown->colour, "label", shown->label, "text",
                     shown->text, "value", widget_spell_number(shown->value, number), "max",
                     shown->max, "columns", (int)shown->columns, "cells", cells, "headed",
                     shown->is_headed, "options", options);
}

static json_t *describe_screen(const Screen *screen)
{
    const GameControls *controls = &screen->controls;
    json_t *buttons = json_array();
    for (const Button *one = controls->buttons; one < controls->buttons + controls->button_count;
         one++) {
        json_array_append_new(
            buttons, json_pack("[ssss]", one->name, one->label, one->key, PAD_NAMES[one->pad]));
    }
    json_t *widgets = json_array();
    for (uint32_t i = 0; i < screen->widget_count; i++) {
        json_array_append_new(widgets, describe_widget(screen->widgets[i]));
    }
    return json_pack("{sb sb si so so}", "bark", controls->can_bark, "use", controls->can_use,
                     "hurdles", (int)controls->hurdles, "buttons", buttons, "widgets", widgets);
}

// Null if they end the session.
static json_t *play_messages(const json_t *received)
{
    Session *session = session_create(&(SessionOptions){0}, 0);
    for (size_t i = 0; i < json_array_size(received); i++) {
        const char *text = json_string_value(json_array_get(received, i));
        uint8_t bytes[4096];
        size_t size;
        assert_int_equal(sodium_base642bin(bytes, sizeof bytes, text, strlen(text), NULL, &size,
                                           NULL, sodium_base64_VARIANT_ORIGINAL),
                         0);
        session_receive(session, bytes, size, 0);
    }
    json_t *screen = session_status(session)->state == SESSION_JOINED
                         ? describe_screen(session_screen(session))
                         : json_null();
    session_destroy(session);
    return screen;
}

static void this_client_makes_of_the_vectors_what_they_say(void **state)
{
    (void)state;
    char path[4096];
    const char *source = getenv("DROVER_SOURCE");
    snprintf(path, sizeof path, "%s/tests/fixtures/screens-1.jsonl", source ? source : ".");
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    int count = 0;
    for (json_t *line; (line = json_loadf(file, JSON_DISABLE_EOF_CHECK, NULL)); count++) {
        json_t *screen = play_messages(json_object_get(line, "received"));
        if (!json_equal(screen, json_object_get(line, "screen"))) {
            fail_msg("%s:%d: this client has %s", path, count + 1,
                     json_dumps(screen, JSON_ENCODE_ANY));
        }
        json_decref(screen);
        json_decref(line);
    }
    assert_true(count > 20);
    fclose(file);
}

#define GAME_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        GAME_TEST(only_what_has_changed_is_sent_and_only_to_its_player),
        GAME_TEST(a_table_that_never_rests_is_rationed_and_all_end_with_the_newest),
        cmocka_unit_test(widgets_that_change_by_over_30000_bytes_a_second_skip_to_their_newest),
        GAME_TEST(a_client_without_the_feature_is_sent_no_widgets),
        GAME_TEST(a_new_scene_brings_its_own_controls_and_an_empty_screen),
        cmocka_unit_test(this_client_makes_of_the_vectors_what_they_say),
    };
    cap_memory(256);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
