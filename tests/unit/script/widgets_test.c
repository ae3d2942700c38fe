// Widgets and labels, from a script to the view.

#include "unit/memory_cap.h"
#include "unit/script/scripted.h"

#include "base/random.h"

static Rig show(const char *statements)
{
    Arena arena = {0};
    Rig rig = scripted_open(
        arena_format(&arena, "return {begin_play = function(self) %s end}", statements), "");
    arena_free(&arena);
    return rig;
}

static const ViewScreen *screen_of(const Rig *rig, PlayerId player)
{
    uint32_t at = view_screen_index(rig->view, player);
    const ViewScreen *screens = rig->view->screens;
    return at < rig->view->screen_count && screens[at].player == player ? &screens[at] : NULL;
}

static const Widget *shared(const Rig *rig, uint32_t index)
{
    assert_non_null(screen_of(rig, NO_PLAYER));
    assert_true(index < screen_of(rig, NO_PLAYER)->count);
    return screen_of(rig, NO_PLAYER)->widgets[index].widget;
}

static void each_type_is_read_and_they_are_listed_by_id(void **state)
{
    (void)state;
    Rig rig = show("world.show('e', {menu = {'go', {name = 'buy', label = 5, disabled = true}}})\n"
                   "world.show('d', {table = {{'Ada', 1 / 3}, {'Bo'}}, columns = {'Who'}})\n"
                   "world.show('c', {bar = 3, max = 4, colour = '#f00', at = 'bottom'})\n"
                   "world.show('b', {counter = 7, label = 'Coins'})\n"
                   "world.show('a', 'one\\ntwo')\n"
                   "world.show('gone', 1) world.show('gone', nil) world.show('never')");
    scripted_assert_clean(&rig);
    rig_save_and_restore(&rig);
    rig_run(&rig, 1);
    assert_int_equal(screen_of(&rig, NO_PLAYER)->count, 5);
    assert_string_equal(shared(&rig, 0)->text, "one\ntwo");
    assert_string_equal(shared(&rig, 1)->label, "Coins");
    assert_near(shared(&rig, 1)->value, 7, 0);
    const Widget *bar = shared(&rig, 2);
    assert_true(bar->type == WIDGET_BAR && bar->place == PLACE_BOTTOM && bar->max == 4);
    assert_int_equal(bar->colour, 0xFFFF0000);
    const char *const cells[] = {"Who", "", "Ada", "0.33", "Bo", ""};
    assert_true(shared(&rig, 3)->is_headed && shared(&rig, 3)->cell_count == 6);
    for (int i = 0; i < 6; i++) {
        assert_string_equal(shared(&rig, 3)->cells[i], cells[i]);
    }
    const Widget *menu = shared(&rig, 4);
    assert_true(widget_offers(menu, "go") && !widget_offers(menu, "buy"));
    assert_string_equal(menu->options[0].label, "go");
    assert_string_equal(menu->options[1].label, "5");
    rig_close(&rig);
}

static void any_text_is_cut_and_mended_to_fit_the_largest_widget(void **state)
{
    (void)state;
    Rig rig = show("local long, rows = '\\255\\27' .. ('é'):rep(500), {}\n"
                   "for i = 1, 16 do rows[i] = {long, long, long, long} end\n"
                   "world.show('a', {table = rows, columns = rows[1], label = long, at = 'top'})\n"
                   "world.show('b', long) self:set_label(long)");
    scripted_assert_clean(&rig);
    assert_int_equal(strlen(shared(&rig, 0)->cells[67]), 64);
    assert_int_equal(strlen(shared(&rig, 1)->text), 256);
    assert_memory_equal(shared(&rig, 1)->text, "? é", 4);
    assert_string_equal(rig_property(&rig, "hero", LABEL_PROPERTY).text, shared(&rig, 0)->label);
    rig_close(&rig);
}

static void what_is_no_widget_is_refused_with_its_cause(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {"world.show('a', true)", "must be text or a finite number, not true"},
        {"world.show('a', {'hello'})", "a table of named keys"},
        {"world.show('a', {countr = 1})", "did you mean \"counter\"?"},
        {"world.show('a', {counter = '3'})", "must be a finite number, not text"},
        {"world.show('a', {counter = 0 / 0})", "\"counter\" must be a finite number"},
        {"world.show('a', {bar = 1, max = 0})", "\"max\" must be above 0"},
        {"world.show('a', {text = 'x', at = 'up there'})", "unknown place"},
        {"world.show('a', {text = 'x', colour = ''})", "\"colour\" must be"},
        {"world.show('a', {table = {'x'}})", "a row must be a list of cells"},
        {"world.show('a', {table = {{1, 2, 3, 4, 5}}})", "at most 4 cells"},
        {"world.show('a', {table = {{name = 'x'}}})", "no named keys"},
        {"world.show('a', {menu = {{label = 'x'}}})", "an option needs a name"},
        {"world.show('a', {menu = {{name = 'x', disable = true}}})", "\"disabled\"?"},
        {"world.show('a', {menu = {('x'):rep(65)}})", "at most 64 bytes"},
        {"world.show('', 'x')", "cannot be empty"},
        {"self:show('a', 'x')", "is for herders"},
        {"for i = 1, 17 do world.show('w' .. i, i) end", "has 16 widgets"},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        Rig rig = show(CASES[i][0]);
        assert_contains(rig_texts(&rig, EVENT_SCRIPT_ERROR, NULL), CASES[i][1]);
        rig_close(&rig);
    }
}

static void choose(Rig *rig, PlayerId player, const char *menu, const char *option)
{
    Value texts[] = {value_text(menu), value_text(option)};
    ActorId herder = view_find_player(rig->view, player)->herder;
    rig_input(rig, (Input){INPUT_CALL, player, .call = {herder, CALL_CHOOSE, texts, 2, true}});
}

static void a_player_can_choose_only_what_their_screen_offers(void **state)
{
    (void)state;
    Rig rig = scripted_open(
        "return {join = function(self, h)\n"
        "  world.show('all', {menu = {'wave'}})\n"
        "  if h:get('herder.name') == 'Player 1' then h:show('all', 'hidden')\n"
        "    h:show('shop', {menu = {'hat', {name = 'crown', disabled = true}}}) end end,\n"
        "on = {choose = function(self, h, menu, option) h:show('shop', nil)\n"
        "  print(h:get('herder.name'), menu, option) end}}",
        "");
    rig_join(&rig, 1, "", false);
    rig_join(&rig, 2, "", false);
    choose(&rig, 2, "shop", "hat");
    choose(&rig, 1, "shop", "crown");
    choose(&rig, 1, "shop", "wave");
    choose(&rig, 1, "all", "wave");
    choose(&rig, 1, "", "");
    choose(&rig, 1, "shop", "hat");
    choose(&rig, 1, "shop", "hat");
    choose(&rig, 2, "all", "wave");
    scripted_assert_clean(&rig);
    assert_string_equal(rig_texts(&rig, EVENT_PRINT, NULL), "Player 1 shop hat Player 2 all wave");
    rig_close(&rig);
}

static void widgets_outlast_a_herder_but_not_its_player_nor_the_round(void **state)
{
    (void)state;
    Rig rig =
        scripted_open("return {give = function() world.show('a', 1)\n"
                      "  for _, h in ipairs(world.herders()) do h:show('b', 2) h:destroy() end\n"
                      "end, leave = function(self, h) h:show('bye', 3) end}",
                      "game: {round_seconds: 100}");
    rig_join(&rig, 1, "", false);
    rig_join(&rig, 2, "", false);
    rig_do(&rig, "{do: call, actors: [hero], function: give}");
    rig_run(&rig, 3 * TICKS_PER_SECOND);
    assert_int_equal(rig.view->screen_count, 3);
    rig_input(&rig, (Input){.type = INPUT_LEAVE, .player = 1});
    assert_true(!screen_of(&rig, 1) && screen_of(&rig, 2));
    rig_do(&rig, "{do: end_round}");
    rig_run(&rig, 30 * TICKS_PER_SECOND);
    assert_int_equal(rig.view->standing.round, 2);
    assert_int_equal(rig.view->screen_count, 0);
    scripted_assert_clean(&rig);
    rig_close(&rig);
}

static void the_referees_widgets_outlast_rounds_but_not_the_scene(void **state)
{
    (void)state;
    Rig rig = rig_open("world: {size: [999, 999]}\ngame: {script: game.lua}", "game.lua",
                       "return {give = function() world.show('best', 1) end}", NULL);
    rig_join(&rig, 1, "", false);
    rig_input(&rig, (Input){.type = INPUT_ACTION,
                            .action = "{do: call, function: give}",
                            .subject = view_id(rig.view, 0)});
    rig_do(&rig, "{do: end_round}");
    rig_run(&rig, 30 * TICKS_PER_SECOND);
    assert_int_equal(rig.view->standing.round, 2);
    assert_string_equal(shared(&rig, 0)->id, "best");
    Problems problems = {0};
    Scene *next = scene_load("derby", &problems);
    world_replace_scene(rig.world, next);
    rig_run(&rig, 1);
    assert_int_equal(rig.view->screen_count, 0);
    rig_close(&rig);
    scene_free(next);
    problems_free(&problems);
}

static const char BUSY[] =
    "local function any(h, text) local id = 'w' .. math.random(4)\n"
    "  local widget = ({text, {counter = h:steer()}, {bar = math.random()}, {table = {{text, "
    "1}}},\n"
    "    {menu = {'x', {name = 'y', label = text, disabled = math.random(2) == "
    "1}}}})[math.random(6)]\n"
    "  if math.random(3) == 1 then world.show(id, widget) else h:show(id, widget) end\n"
    "  h:set_label(text) print(id) end\n"
    "return {on = {press = function(_, h, b) any(h, b) end, chat = function(_, h, t) any(h, t) "
    "end,\n"
    "  bark = function(_, h) any(h, 'woof') end, choose = function(_, h, m, o) any(h, m .. o) "
    "end}}";

static void restoring_at_any_tick_changes_nothing(void **state)
{
    (void)state;
    const char *scene = "controls: {buttons: [{name: go}]}\ngame: {round_seconds: 8}";
    Rig rigs[] = {scripted_open(BUSY, scene), scripted_open(BUSY, scene)};
    Random random = random_stream(20, 0);
    for (int tick = 0; tick < 900; tick++) {
        PlayerId id = 1 + random_below(&random, 3);
        const ViewPlayer *player = view_find_player(rigs[0].view, id);
        ActorId herder = player ? player->herder : NO_ACTOR;
        Value menu[] = {value_text(tick % 2 ? "w1" : "w2"), value_text(tick % 3 ? "x" : "y")};
        Value button = value_text("go");
        const Input inputs[] = {
            {.type = tick % 10 ? INPUT_JOIN : INPUT_LEAVE, .player = id},
            {INPUT_STEER, id, .steer = {(int8_t)tick, 9}},
            {INPUT_CHAT, id, .text = &"a line of some length"[tick % 20]},
            {INPUT_CALL, id, .call = {.actor = herder, .name = "bark"}},
            {INPUT_CALL, id, .call = {herder, CALL_PRESS, &button, 1, true}},
            {INPUT_CALL, id, .call = {herder, CALL_CHOOSE, menu, 2, true}},
        };
        Input input = inputs[random_below(&random, 6)];
        rig_save_and_restore(&rigs[1]);
        rig_input(&rigs[0], input);
        rig_input(&rigs[1], input);
        assert_int_equal(world_hash(rigs[0].world), world_hash(rigs[1].world));
        assert_int_equal(rigs[0].view->screen_count, rigs[1].view->screen_count);
        for (uint32_t i = 0; i < rigs[0].view->screen_count; i++) {
            assert_int_equal(rigs[0].view->screens[i].digest, rigs[1].view->screens[i].digest);
        }
    }
    scripted_assert_clean(&rigs[0]);
    assert_true(rig_count(&rigs[0], EVENT_PRINT, NULL) > 200 && rigs[0].view->standing.round > 1);
    rig_close(&rigs[0]);
    rig_close(&rigs[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_type_is_read_and_they_are_listed_by_id),
        cmocka_unit_test(any_text_is_cut_and_mended_to_fit_the_largest_widget),
        cmocka_unit_test(what_is_no_widget_is_refused_with_its_cause),
        cmocka_unit_test(a_player_can_choose_only_what_their_screen_offers),
        cmocka_unit_test(widgets_outlast_a_herder_but_not_its_player_nor_the_round),
        cmocka_unit_test(the_referees_widgets_outlast_rounds_but_not_the_scene),
        cmocka_unit_test(restoring_at_any_tick_changes_nothing),
    };
    cap_memory(128);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
