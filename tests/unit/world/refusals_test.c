// What a running world cannot do, it says, and it goes on.

#include "unit/memory_cap.h"
#include "unit/world/rig.h"

#include "world/actor/actor.h"
#include "world/actor/details.h"

#define FIELD "world: {size: [20000, 20000]}\n"

static const char *refusals(Rig *rig)
{
    return rig_texts(rig, EVENT_REFUSED, NULL);
}

static void wait_means_nothing_outside_a_list(void **state)
{
    (void)state;
    Rig rig = rig_open(FIELD, NULL);
    rig_do(&rig, "{do: wait, seconds: 1}");
    assert_string_equal(refusals(&rig), "this action works only in a list");
    rig_close(&rig);
}

static void cycle_that_only_spawning_can_make_leaves_the_actor_unattached(void **state)
{
    (void)state;
    Rig rig =
        rig_open(FIELD "kinds: {bell: {attach: {to: barn.1}}}\n"
                       "actors: [{name: barn, at: [500, 500], spawner: {kind: bell, count: 2}}]",
                 NULL);
    assert_contains(rig_texts(&rig, EVENT_REFUSED, "barn.1"), "cannot be attached to itself");
    assert_int_equal(view_detail(rig.view, rig_slot(&rig, "barn.1"))->parent, NO_ACTOR);
    assert_int_equal(view_detail(rig.view, rig_slot(&rig, "barn.2"))->parent,
                     view_id(rig.view, rig_slot(&rig, "barn.1")));
    rig_close(&rig);
}

static void name_of_a_property_is_1_to_64_bytes_of_utf8(void **state)
{
    (void)state;
    Rig rig = rig_open(FIELD "actors: [{at: [1, 1]}]", NULL);
    const char *too_long = arena_format(&rig.arena, "%0*d", LIMIT_NAME_BYTES + 1, 0);
    Error error;
    assert_false(property_set(rig.world, 0, "", value_number(1), &error));
    assert_false(property_set(rig.world, 0, "\xFF", value_number(1), &error));
    assert_false(property_set(rig.world, 0, too_long, value_number(1), &error));
    assert_contains(error.message, "1 to 64 bytes");
    assert_true(property_set(rig.world, 0, too_long + 1, value_number(1), &error));
    rig_close(&rig);
}

static void added_property_cannot_change_the_type_of_one_that_is_set(void **state)
{
    (void)state;
    Rig rig = rig_open(FIELD "actors: [{at: [1, 1], script: maker.lua}]", "maker.lua",
                       "return {begin_play = function()\n"
                       "  local made = world.defer {name = 'made'}\n"
                       "  made:set('age', 3) made:add {properties = {age = 'old'}} made:finish()\n"
                       "end}",
                       NULL);
    assert_contains(refusals(&rig), "\"age\" is a number, and cannot become text");
    assert_near(rig_property(&rig, "made", "age").number, 3, 0);
    rig_close(&rig);
}

static void spawn_with_wrong_keys_or_too_many_parts_makes_nothing(void **state)
{
    (void)state;
    Rig rig = rig_open(FIELD "actors: [{at: [1, 1], script: maker.lua}]", "maker.lua",
                       "return {begin_play = function()\n"
                       "  print(pcall(world.spawn, {radios = 3}))\n"
                       "  local children = {}\n"
                       "  for i = 1, 4096 do children[i] = {radius = i} end\n"
                       "  print(pcall(world.spawn, {children = children}))\n"
                       "end}",
                       NULL);
    assert_contains(rig_event(&rig, EVENT_PRINT, NULL, 0).text, "did you mean \"radius\"");
    assert_contains(rig_event(&rig, EVENT_PRINT, NULL, 1).text, "at most 4096 parts");
    assert_int_equal(rig.view->actor_count, 1);
    rig_close(&rig);
}

static void children_count_toward_how_deep_spawns_may_nest(void **state)
{
    (void)state;
    Rig rig =
        rig_open(FIELD "kinds: {doll: {script: doll.lua, children: [{at: [1, 0]}]}}\n"
                       "actors: [{kind: doll, at: [1, 1]}]",
                 "doll.lua",
                 "return {begin_play = function() pcall(world.spawn, {kind = 'doll'}) end}", NULL);
    assert_contains(refusals(&rig), "more than 64 deep");
    assert_int_equal(rig.view->actor_count, 2 * 64 - 1); // the innermost has no child
    rig_close(&rig);
}

static void nothing_is_spawned_while_the_scene_ends(void **state)
{
    (void)state;
    Rig rig =
        rig_open(FIELD "kinds: {lamb: {}}\nactors: [{at: [1, 1], script: last.lua}]", "last.lua",
                 "return {end_play = function() world.defer {kind = 'lamb'} end}", NULL);
    rig_shut_down(&rig);
    assert_int_equal(rig.view->actor_count, 0);
    assert_int_equal(rig_count(&rig, EVENT_SPAWN, NULL), 1);
    rig_close(&rig);
}

static void spawner_owes_no_more_than_a_world_holds(void **state)
{
    (void)state;
    Rig rig = rig_open(FIELD "kinds: {lamb: {}}\nactors:\n"
                             "- {name: barn, at: [1, 1],\n"
                             "   spawner: {kind: lamb, count: 1000000, interval: 60}}",
                       NULL);
    rig_do(&rig, "{do: spawn, actors: [barn]}");
    assert_string_equal(refusals(&rig), "");
    rig_do(&rig, "{do: spawn, actors: [barn]}");
    assert_contains(refusals(&rig), "can owe at most 2000000");
    rig_close(&rig);
}

static void section_loads_at_most_1024_times_in_a_tick(void **state)
{
    (void)state;
    Rig rig = rig_open(FIELD "sections: {wood: [{at: [1, 1]}]}", NULL);
    Input inputs[2 * 1025];
    for (size_t i = 0; i < 2 * 1025; i++) {
        inputs[i] = (Input){INPUT_ACTION, .action = i % 2 ? "{do: load, section: wood}"
                                                          : "{do: unload, section: wood}"};
    }
    world_step(rig.world, inputs, 2 * 1025);
    rig_run(&rig, 1);
    assert_int_equal(rig_count(&rig, EVENT_SPAWN, NULL), 1024);
    assert_string_equal(refusals(&rig), "at most 1024 sections can load in a tick");
    rig_do(&rig, "{do: load, section: wood}");
    assert_int_equal(rig.view->actor_count, 1);
    rig_close(&rig);
}

static void player_waits_for_a_herder_until_there_is_room(void **state)
{
    (void)state;
    Rig rig = rig_open("world: {size: [1000, 1000]}\nactors:\n"
                       "- {name: lid, at: [500, 500], obstacle: {shape: square, half_width: 600}}",
                       NULL);
    assert_int_equal(rig_join(&rig, 1, NULL, false), NO_ACTOR);
    assert_string_equal(refusals(&rig), "there is no free spot for a herder");
    rig_do(&rig, "{do: destroy, actors: [lid]}");
    rig_run(&rig, 2 * TICKS_PER_SECOND);
    assert_int_not_equal(view_find_player(rig.view, 1)->herder, NO_ACTOR);
    rig_close(&rig);
}

static void score_with_no_team_goes_to_the_player_who_set_it_off_or_to_nobody(void **state)
{
    (void)state;
    Rig rig =
        rig_open(FIELD "game: {teams: [red, blue]}\nactors:\n"
                       "- {at: [500, 500], player_start: {spread: 0}}\n"
                       "- {at: [500, 500], trigger: {radius: 99, tasks: [{do: score, points: 7}]}}",
                 NULL);
    rig_join(&rig, 1, "blue", false);
    rig_do(&rig, "score");
    assert_contains(refusals(&rig), "needs a team");
    assert_int_equal(rig.view->standing.teams[0].score, 0);
    assert_int_equal(rig.view->standing.teams[1].score, 7);
    rig_close(&rig);

    rig = rig_open(FIELD, NULL);
    rig_do(&rig, "{do: score, team: red}");
    assert_string_equal(refusals(&rig), "there is no team \"red\"");
    assert_int_equal(rig.view->standing.teams[0].score, 0);
    rig_close(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wait_means_nothing_outside_a_list),
        cmocka_unit_test(cycle_that_only_spawning_can_make_leaves_the_actor_unattached),
        cmocka_unit_test(name_of_a_property_is_1_to_64_bytes_of_utf8),
        cmocka_unit_test(added_property_cannot_change_the_type_of_one_that_is_set),
        cmocka_unit_test(spawn_with_wrong_keys_or_too_many_parts_makes_nothing),
        cmocka_unit_test(children_count_toward_how_deep_spawns_may_nest),
        cmocka_unit_test(nothing_is_spawned_while_the_scene_ends),
        cmocka_unit_test(spawner_owes_no_more_than_a_world_holds),
        cmocka_unit_test(section_loads_at_most_1024_times_in_a_tick),
        cmocka_unit_test(player_waits_for_a_herder_until_there_is_room),
        cmocka_unit_test(score_with_no_team_goes_to_the_player_who_set_it_off_or_to_nobody),
    };
    cap_memory(128);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
