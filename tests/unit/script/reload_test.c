#include "unit/script/scripted.h"

// The rig holds the edited scene from then on. The world still needs the other, which is returned.
static Scene *edit(Rig *rig, const char *script)
{
    SceneFile files[] = {*rig->scene->files[0], {"hero.lua", script, strlen(script)}};
    Problems problems = {0};
    Scene *before = rig->scene;
    rig->scene = scene_load_files(files, 2, &problems);
    problems_free(&problems);
    assert_non_null(rig->scene);
    world_replace_scripts(rig->world, rig->scene);
    rig_run(rig, 1);
    return before;
}

static void finish(Rig *rig, Scene *unedited)
{
    rig_run_beside_restored(rig, 40);
    rig_close(rig);
    scene_free(unedited);
}

static void kept_constants_follow_their_names_or_become_copies(void **state)
{
    (void)state;
    Rig rig = scripted_open(
        "local MOODS, GONE = {calm = {speed = 1}, wild = {speed = 2}}, {7, {8}}\n"
        "return {begin_play = function(self)\n"
        "  self.mood, self.gone, self.again, self.lib = MOODS.wild, GONE, GONE, {math, storage}\n"
        "end}",
        "");
    Scene *unedited =
        edit(&rig, "local ADDED = {{}, {}}\n"
                   "local MOODS = {angry = {}, calm = {speed = 1}, wild = {speed = 5}}\n"
                   "return {a = function() return ADDED end, tick = function(self)\n"
                   "  print(self.mood == MOODS.wild, self.mood.speed, self.gone[2][1],\n"
                   "        self.gone == self.again, self.lib[1] == math, self.lib[2] == storage)\n"
                   "end}");
    scripted_assert_clean(&rig);
    assert_string_equal(rig_texts(&rig, EVENT_PRINT, NULL), "true 5 8 true true true");
    finish(&rig, unedited);
}

static void timers_keep_their_times_and_one_with_no_function_does_nothing(void **state)
{
    (void)state;
    Rig rig = scripted_open("return {begin_play = function(self)\n"
                            "  self:after(1, 'ring', 'x') self:every(0.1, 'gone')\n"
                            "end, ring = function() end, gone = function() end}",
                            "");
    rig_run(&rig, 10);
    Scene *unedited = edit(&rig, "return {ring = function(self, what) print(what) end,\n"
                                 "        begin_play = function() print('again') end}");
    rig_run(&rig, 30);
    scripted_assert_clean(&rig);
    assert_string_equal(rig_texts(&rig, EVENT_PRINT, NULL), "x");
    assert_int_equal(rig_event(&rig, EVENT_PRINT, NULL, 0).tick, TICKS_PER_SECOND);
    finish(&rig, unedited);
}

static void a_runaway_that_is_mended_begins_again_and_errors_have_their_new_lines(void **state)
{
    (void)state;
    Rig rig = scripted_open("return {tick = function() while true do end end}", "");
    rig_run(&rig, 2);
    Scene *unedited = edit(&rig, "return {begin_play = function() print('begun') end,\n\n"
                                 "        tick = function() error('oops') end}");
    assert_string_equal(rig_texts(&rig, EVENT_PRINT, NULL), "begun");
    assert_string_equal(rig_event(&rig, EVENT_SCRIPT_ERROR, NULL, 1).text, "hero.lua:3: oops");
    finish(&rig, unedited);
}

static void later_rounds_have_the_edited_script(void **state)
{
    (void)state;
    Rig rig = scripted_open("return {}", "game: {round_seconds: 1}");
    rig_join(&rig, 1, NULL, true);
    Scene *unedited = edit(&rig, "return {begin_play = function() print('new') end}");
    assert_string_equal(rig_texts(&rig, EVENT_PRINT, NULL), "");
    rig_run(&rig, 30 * TICKS_PER_SECOND);
    assert_contains(rig_texts(&rig, EVENT_PRINT, NULL), "new");
    finish(&rig, unedited);
}

static void an_identity_outlasts_a_restore_and_its_players_leaving(void **state)
{
    (void)state;
    Rig rig = rig_open("world: {size: [999, 999]}\nkinds: {herder: {script: own.lua}}", "own.lua",
                       "return {end_play = function(self) print(self:identity()) end}", NULL);
    rig_input(&rig, (Input){INPUT_JOIN, 1, .join.identity = "ada"});
    rig_input(&rig, (Input){INPUT_JOIN, 2, .join.identity = "bo"});
    rig_save_and_restore(&rig);
    rig_input(&rig, (Input){.type = INPUT_LEAVE, .player = 1});
    rig_input(&rig, (Input){INPUT_JOIN, 1, .join.name = "Cy"});
    rig_input(&rig, (Input){.type = INPUT_LEAVE, .player = 1});
    rig_input(&rig, (Input){.type = INPUT_LEAVE, .player = 2});
    assert_string_equal(rig_texts(&rig, EVENT_PRINT, NULL), "ada name:Cy bo");
    rig_close(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kept_constants_follow_their_names_or_become_copies),
        cmocka_unit_test(timers_keep_their_times_and_one_with_no_function_does_nothing),
        cmocka_unit_test(a_runaway_that_is_mended_begins_again_and_errors_have_their_new_lines),
        cmocka_unit_test(later_rounds_have_the_edited_script),
        cmocka_unit_test(an_identity_outlasts_a_restore_and_its_players_leaving),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
