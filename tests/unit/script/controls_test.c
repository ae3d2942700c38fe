// A scene's controls, and what scripts hear of them.

#include "unit/memory_cap.h"
#include "unit/script/scripted.h"

#include "world/check.h"

static const char LISTENER[] =
    "local function tell(deed) return function(self, herder, ...)\n"
    "  print(deed, self:name(), herder:get('herder.name'), ...) end end\n"
    "return {on = {bark = tell 'bark', press = tell 'press', chat = tell 'chat'},\n"
    "  press = function() print('a timer') end,\n"
    "  calls = {press = function() print('an older press') end},\n"
    "  steering = function() print(world.herders()[1]:steer()) end}";

static void call(Rig *rig, PlayerId player, ActorId actor, const char *name, Value argument)
{
    rig_input(rig, (Input){INPUT_CALL, player, .call = {actor, name, &argument, 1, true}});
}

static void only_declared_buttons_of_ones_own_herder_are_heard(void **state)
{
    (void)state;
    Rig rig = scripted_open(LISTENER, "controls: {buttons: [{name: whistle}]}");
    ActorId first = rig_join(&rig, 1, "", false);
    ActorId second = rig_join(&rig, 2, "", false);
    call(&rig, 1, first, CALL_PRESS, value_text("cheat"));
    call(&rig, 1, first, CALL_PRESS, value_number(1));
    call(&rig, 1, second, CALL_PRESS, value_text("whistle"));
    rig_input(&rig, (Input){INPUT_CALL, 1, .call = {.actor = first, .name = CALL_PRESS}});
    call(&rig, 2, second, CALL_PRESS, value_text("whistle"));
    scripted_assert_clean(&rig);
    assert_string_equal(rig_texts(&rig, EVENT_PRINT, NULL), "press hero Player 2 whistle");
    rig_close(&rig);
}

static void a_scripts_own_call_named_press_still_arrives(void **state)
{
    (void)state;
    Rig rig = scripted_open(LISTENER, "kinds: {herder: {script: hero.lua}}\n"
                                      "controls: {buttons: [{name: whistle}]}");
    call(&rig, 1, rig_join(&rig, 1, "", false), "press", value_text("whistle"));
    assert_string_equal(rig_texts(&rig, EVENT_PRINT, NULL), "an older press");
    rig_close(&rig);
}

static void every_script_hears_barks_that_happen_and_chat(void **state)
{
    (void)state;
    Rig rig =
        rig_open("world: {size: [5000, 5000]}\n"
                 "actors: [{name: a, script: on.lua}, {script: deaf.lua}, {script: deaf.lua},\n"
                 "         {name: b, script: on.lua}]",
                 "on.lua", LISTENER, "deaf.lua", "return {on = function() end}", NULL);
    ActorId herder = rig_join(&rig, 1, "", false);
    call(&rig, 1, herder, "bark", value_number(0));
    call(&rig, 1, herder, "bark", value_number(0)); // out of breath
    rig_input(&rig, (Input){INPUT_CHAT, 7, .text = "from nobody"});
    rig_input(&rig, (Input){INPUT_CHAT, 1, .text = "%s <b>"});
    scripted_assert_clean(&rig);
    assert_string_equal(rig_texts(&rig, EVENT_PRINT, NULL),
                        "bark a Player 1 bark b Player 1 chat a Player 1 %s <b> "
                        "chat b Player 1 %s <b>");
    rig_close(&rig);
}

static void steering_is_read_as_a_share_of_full_speed(void **state)
{
    (void)state;
    Rig rig = scripted_open(LISTENER, "");
    rig_join(&rig, 1, "", false);
    const Steer steers[] = {{0, 0}, {-127, 0}, {0, 127}, {96, -128}};
    for (size_t i = 0; i < 4; i++) {
        rig_input(&rig, (Input){INPUT_STEER, 1, .steer = steers[i]});
        rig_do(&rig, "{do: call, actors: [hero], function: steering}");
    }
    assert_string_equal(rig_texts(&rig, EVENT_PRINT, NULL), "0.0 0.0 -1.0 0.0 0.0 1.0 0.6 -0.8");
    rig_close(&rig);
}

static uint32_t count_hurdles_placed(const char *controls)
{
    Rig rig = scripted_open("return {}", controls);
    ActorId herder = rig_join(&rig, 1, "", false);
    uint32_t before = rig.view->actor_count;
    for (int i = 0; i < 8; i++) {
        Value pose[] = {value_number(1300 + 100 * i), value_number(1000), value_number(90)};
        rig_input(&rig, (Input){INPUT_CALL, 1, .call = {herder, "place", pose, 3, true}});
    }
    uint32_t count = rig.view->actor_count - before;
    rig_close(&rig);
    return count;
}

#define START "- {at: [1000, 1000], player_start: {spread: 0}}\n"

static void a_scene_sets_the_number_of_hurdles(void **state)
{
    (void)state;
    assert_int_equal(count_hurdles_placed(START), 3);
    assert_int_equal(count_hurdles_placed(START "controls: {bark: false}"), 3);
    assert_int_equal(count_hurdles_placed(START "controls: {hurdles: 1}"), 1);
    assert_int_equal(count_hurdles_placed(START "controls: {hurdles: 5}"), 5);
    assert_int_equal(count_hurdles_placed(START "controls: {hurdles: 0}"), 0);
    assert_int_equal(count_hurdles_placed(START "controls: {hurdles: false}"), 0);
}

static void a_bark_that_is_turned_off_is_denied_and_unheard(void **state)
{
    (void)state;
    Rig rig = scripted_open(LISTENER, "controls: {bark: false}");
    call(&rig, 1, rig_join(&rig, 1, "", false), "bark", value_number(0));
    assert_int_equal(rig.view->calls.count, 1);
    assert_contains(rig.view->calls.items[0].call.arguments[0].text, "no barking");
    assert_string_equal(rig_texts(&rig, EVENT_PRINT, NULL), "");
    rig_close(&rig);
}

static void assert_dealt(const char *script, const char *controls, const char *expected)
{
    Rig rig = scripted_open(script, controls);
    rig_save_and_restore(&rig);
    rig_run(&rig, 1);
    const char *dealt = rig.view->controls.can_use ? "use" : "-";
    for (uint32_t i = 0; i < rig.view->controls.button_count; i++) {
        const Button *button = &rig.view->controls.buttons[i];
        dealt = arena_format(&rig.arena, "%s %s:%s:%s", dealt, button->label, button->key,
                             PAD_NAMES[button->pad]);
    }
    assert_string_equal(dealt, expected);
    rig_close(&rig);
}

static void buttons_get_the_keys_and_pads_that_are_free(void **state)
{
    (void)state;
    const char *user = "return {use = function() end}";
    assert_dealt("return {}", "", "use");
    assert_dealt(user, "controls: {buttons: [{name: a}, {name: b, label: B, key: q}]}",
                 "use a:C:RT B:Q:LT");
    assert_dealt("return {}",
                 "controls: {bark: no, hurdles: 0, buttons: [{name: a, key: space}, {name: b}]}",
                 "- a:Space:A b:Q:X");
    assert_dealt(user, "controls: {buttons: [{name: a, key: E}]}", "- a:E:X");
}

// What `drover check` says of a scene with these controls, and this script.
static void assert_problems(const char *controls, const char *script, const char *expected)
{
    Problems problems = {0};
    const char *text = arena_format(&problems.arena,
                                    "world: {size: [99, 99]}\nactors: [{script: s.lua}]\n"
                                    "controls: %s",
                                    controls);
    SceneFile files[] = {{"s.yaml", text, strlen(text)}, {"s.lua", script, strlen(script)}};
    Scene *scene = scene_load_files(files, 2, &problems);
    if (scene) {
        scripts_check(scene, &problems);
    }
    if (expected[0]) {
        assert_contains(problems_describe(&problems), expected);
        assert_int_equal(problems.list.count, 1);
    } else {
        assert_string_equal(problems_describe(&problems), "");
    }
    scene_free(scene);
    problems_free(&problems);
}

static void mistakes_in_controls_are_named_with_their_place(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {"{buttons: [{name: a}, {name: a}]}", "3:40: error: the button \"a\" is listed twice"},
        {"{buttons: [{name: a, key: q}, {name: b, key: Q}]}", "3:56: error: the button \"a\" has"},
        {"{buttons: [{name: a, key: w}]}", "3:37: error: W, A, S and D steer"},
        {"{buttons: [{name: a, key: F5}]}", "3:37: error: \"key\" must be a letter"},
        {"{buttons: [{name: a, key: ' '}]}", "3:37: error: \"key\" must be a letter"},
        {"{buttons: [{label: A}]}", "needs the key \"name\""},
        {"{buttons: [{name: a, lable: A}]}", "did you mean \"label\"?"},
        {"{buttons: whistle}", "must be a list"},
        {"{buttons: [a, a, a, a, a, a, a, a, a]}", "past the limit of 8"},
        {"{hurdles: 17}", "16"},
        {"{buttons: [{name: a, key: F}]}", "3:22: warning: this button takes the key F"},
        {"{hurdles: 0, buttons: [{name: a, key: F}]}", ""},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        assert_problems(CASES[i][0], "return {}", CASES[i][1]);
    }
}

static void mistakes_in_scripts_are_found_before_they_run(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {"on = {press = function(_, h, b)\nif b == 'whistel' then end end}",
         "2:9: error: unknown button \"whistel\"; did you mean \"whistle\"?"},
        {"on = {press = function(_, h, b)\nif b ~= \"jump\" then end end}",
         "2:9: warning: unknown button \"jump\""},
        {"on = {press = function(_, h, b) return b == 'whistle', h.b == 'x', b == 'whistl' .. h "
         "end},"
         "\nf = function(b) return b == 'other' end",
         ""},
        {"on = {\nbakr = function() end}", "2:1: warning: the world calls no \"on.bakr\"; did you"},
        {"on = {lamp = true}", ""},
        {"f = function() world.show(g(1, 2), {label = {1, 2},\ncountr = 1}) end",
         "2:1: error: unknown widget key \"countr\"; did you mean \"counter\"?"},
        {"f = function(h)\nh:show('a', {slider = 1}) end", "2:14: error: unknown widget key"},
        {"f = function(h)\nh:show('a', {label = 'x'}) end", "2:13: error: a widget needs one of"},
        {"f = function(h) h:show('a', {bar = 1,\ntext = 'x',}) end", "2:1: error: a widget cannot"},
        {"f = function(h) h:show('a', {counter = 1,\nmax = 2}) end", "2:1: error: only a bar has"},
        {"f = function(h) h:show('a', {bar = 1, at =\n'lft'}) end", "2:1: error: unknown place"},
        {"f = function(h) h:show('a', {bar = 1, colour =\n'x'}) end",
         "2:1: error: \"colour\" must"},
        {"f = function(h) h:show('a', {[h.type] = 1}) --[[ h:show('a', {x = 1}) ]] end", ""},
        {"show = function() end, f = function(own) own:show('a', {mine = 1}) end", ""},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        Arena arena = {0};
        assert_problems("{buttons: [{name: whistle}]}",
                        arena_format(&arena, "return {%s}", CASES[i][0]), CASES[i][1]);
        arena_free(&arena);
    }
    assert_problems("{}", "return {on = {press = function() end}}", "is never called");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_declared_buttons_of_ones_own_herder_are_heard),
        cmocka_unit_test(a_scripts_own_call_named_press_still_arrives),
        cmocka_unit_test(every_script_hears_barks_that_happen_and_chat),
        cmocka_unit_test(steering_is_read_as_a_share_of_full_speed),
        cmocka_unit_test(a_scene_sets_the_number_of_hurdles),
        cmocka_unit_test(a_bark_that_is_turned_off_is_denied_and_unheard),
        cmocka_unit_test(buttons_get_the_keys_and_pads_that_are_free),
        cmocka_unit_test(mistakes_in_controls_are_named_with_their_place),
        cmocka_unit_test(mistakes_in_scripts_are_found_before_they_run),
    };
    cap_memory(128);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
