// Scenes that share keys through `include`.

#include "scene/fingerprint.h"
#include "unit/memory_cap.h"
#include "unit/scene/loading.h"

#define SHARED                                                                                     \
    WORLD "controls: {bark: false, hurdles: 1}\n"                                                  \
          "kinds: {sheep: {radius: 30, flock: {fear: 123}, script: sheep.lua}}\n"                  \
          "actors: [{name: first}]\n"

static void share(Loading *loading, const char *text)
{
    put_file(loading, "parts/shared.yaml", text);
    put_file(loading, "parts/sheep.lua", "return {}");
}

static void own_keys_are_merged_over_included_ones(void **state)
{
    share(*state, SHARED);
    const Scene *scene = load(*state, "include: parts/shared.yaml\n"
                                      "controls: {hurdles: 2}\n"
                                      "kinds: {sheep: {flock: {cruise_speed: 7}}}\n"
                                      "actors: [{name: dolly, kind: sheep}]\n");
    assert_false(scene->controls.can_bark);
    assert_int_equal(scene->controls.hurdles, 2);
    assert_string_equal(scene->actors.items[0]->name, "first");
    const ActorDef *dolly = find_actor(scene, "dolly");
    assert_true(dolly->radius == 30 && dolly->flock.fear == 123 && dolly->flock.cruise_speed == 7);
    assert_string_equal(dolly->script->path, "parts/sheep.lua");
}

static void a_later_file_wins(void **state)
{
    share(*state, SHARED);
    put_file(*state, "small.yaml", "world: {size: [500, 600]}");
    assert_true(load(*state, "include: [parts/shared.yaml, small.yaml]")->size.x == 500);
    assert_true(load(*state, "include: [small.yaml, parts/shared.yaml]")->size.x == 10000);
}

static void a_mistake_is_reported_where_it_was_written(void **state)
{
    const char *scene = "include: parts/shared.yaml\n" WORLD;
    expect_problem(*state, scene, "yard.yaml:1:10: error: cannot read the include");
    share(*state, "kinds: {sheep: {radios: 3}}");
    expect_problem(*state, scene, "parts/shared.yaml:1:17: error: unknown key \"radios\"");
    share(*state, "[1, 2]");
    expect_problem(*state, scene, "parts/shared.yaml:1:1: error: an included file is a map");
    expect_problem(*state, "include: yard.yaml\n" WORLD, "cannot include another");
    expect_problem(*state, "include: {a: b}\n" WORLD, "the path of a YAML file");
    expect_problem(*state, "include: [a,a,a,a,a,a,a,a,a,a,a,a,a,a,a,a,a]", "the limit of 16");
}

static void an_edit_to_an_included_file_makes_another_scene(void **state)
{
    const char *scene = "include: parts/shared.yaml";
    share(*state, SHARED);
    uint64_t before = scene_structure(load(*state, scene));
    share(*state, SHARED "# a comment\n");
    assert_true(scene_structure(load(*state, scene)) == before);
    share(*state, SHARED "seed: 2\n");
    assert_true(scene_structure(load(*state, scene)) != before);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LOADING_TEST(own_keys_are_merged_over_included_ones),
        LOADING_TEST(a_later_file_wins),
        LOADING_TEST(a_mistake_is_reported_where_it_was_written),
        LOADING_TEST(an_edit_to_an_included_file_makes_another_scene),
    };
    cap_memory(128);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
