// What a scene's keys come to.

#include <string.h>

#include "scene/bind.h"
#include "unit/scene/loading.h"

static void an_actor_takes_its_kinds_keys_and_then_its_own(void **state)
{
    const Scene *scene =
        load(*state, WORLD
             "kinds:\n"
             "  lamb: {kind: sheep, radius: 30}\n"
             "  sheep: {radius: 60, tags: [a, b], color: red, properties: {z: 1, wool: true},\n"
             "          flock: {cruise_speed: 200, fear: 100, active: false}}\n"
             "actors:\n"
             "  - {name: one, kind: lamb, tags: [c], colour: '#1a2', flock: {neighbor_radius: 9, "
             "fear: 5},\n"
             "     properties: {z: '2', age: 3}}\n"
             "  - {name: two, kind: sheep, flock: }\n");
    const ActorDef *one = find_actor(scene, "one"), *two = find_actor(scene, "two");
    assert_true(one->radius == 30 && one->flock.cruise_speed == 200 && one->flock.fear == 5);
    assert_true(one->flock.neighbour_radius == 9 && one->flock.rest_distance == 200);
    assert_int_equal(one->inactive, COMPONENT_BIT(COMPONENT_FLOCK));
    assert_int_equal(one->colour, 0xFF11AA22);
    assert_int_equal(one->tags.count, 1);
    assert_string_equal(one->flock.group, "lamb");
    assert_int_equal(one->properties.count, 3);
    assert_true(value_equal(one->properties.items[0].value, value_number(3)));
    assert_true(value_equal(one->properties.items[1].value, value_boolean(true)));
    assert_true(value_equal(one->properties.items[2].value, value_text("2")));
    assert_true(two->radius == 60 && two->flock.fear == 100 && two->properties.count == 2);
    for (uint32_t i = 0; i < scene->definitions.count; i++) {
        assert_int_equal(scene->definitions.items[i]->id, i);
    }
}

static void defaults_follow_from_components(void **state)
{
    static const struct {
        const char *keys;
        Look look;
        float max_speed;
        bool hidden, always_relevant;
    } CASES[] = {
        {"flock: {}", LOOK_SHEEP, 600, false, false},
        {"route: {}", LOOK_PERSON, 300, false, false},
        {"kind: walker, flock: {}", LOOK_SHEEP, 600, false, false},
        {"kind: walker, vehicle: {}", LOOK_CAR, 1200, false, false},
        {"vehicle: {}, look: VAN, max_speed: 5", LOOK_VAN, 5, false, false},
        {"pen: {half_width: 1, half_height: 1}", LOOK_MARKER, 600, false, true},
        {"trigger: {radius: 5}", LOOK_MARKER, 600, true, false},
        {"trigger: {radius: 5}, hidden: no", LOOK_MARKER, 600, false, false},
        {"trigger: {radius: 5}, flock: {}", LOOK_SHEEP, 600, false, false},
        {"trigger: {radius: 5}, look: coin", LOOK_COIN, 600, false, false},
        {"trigger: {radius: 5}, look: road", LOOK_ROAD, 600, false, true},
        {"spawner: {kind: walker}", LOOK_MARKER, 600, true, false},
        {"player_start: ", LOOK_MARKER, 600, true, false},
    };
    Loading *loading = *state;
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const Scene *scene =
            load(loading,
                 arena_format(&loading->arena, WORLD "kinds: {walker: {route: }}\nactors: [{%s}]",
                              CASES[i].keys));
        const ActorDef *def = scene->actors.items[0];
        assert_int_equal(def->look, CASES[i].look);
        assert_near(def->max_speed, CASES[i].max_speed, 0);
        assert_int_equal(def->hidden, CASES[i].hidden);
        assert_int_equal(def->net.always_relevant, CASES[i].always_relevant);
        assert_true(def->trigger.after < 0);
        assert_int_equal(scene->herder->components, COMPONENT_BIT(COMPONENT_HERDER));
        assert_near(scene->herder->max_speed, 900, 0);
    }
}

static void a_spawners_route_is_merged_but_its_order_replaces(void **state)
{
    const Scene *scene =
        load(*state, WORLD
             "kinds: {guard: {route: {points: [a, b], order: {type: random, bypass: none}}}}\n"
             "actors:\n"
             "  - {name: a, control_point: }\n"
             "  - {name: b, control_point: }\n"
             "  - {name: post, spawner: {kind: guard, spread: [4, 6], route: {order: {looped: "
             "false}}}}\n");
    const SpawnerDef *spawner = &find_actor(scene, "post")->spawner;
    const RouteDef *route = &spawner->actor->route;
    assert_string_equal(spawner->actor->kind, "guard");
    assert_true(spawner->spread.size.y == 6 && spawner->spread.radius == 0);
    assert_int_equal(route->points.count, 2);
    assert_true(route->order->type == ORDER_SEQUENTIAL && route->order->bypass == BYPASS_BOTH);
    assert_false(route->order->looped);
    assert_ptr_equal(scene->orders[route->order->id], route->order);
    assert_int_equal(route->begin.items[0].verb, VERB_GO_NEXT);
    assert_int_equal(scene_find_kind(scene, "guard")->route.order->type, ORDER_RANDOM);
}

static void orders_beside_the_scene_are_found_and_keep_their_parameters(void **state)
{
    put_file(*state, "orders/back.lua", "\xEF\xBB\xBFreturn {}");
    put_file(*state, "orders/notes.txt", "");
    const Scene *scene =
        load(*state, WORLD "actors: [{route: {order: {type: back, stride: 2, bypass: none}}}]");
    const OrderDef *order = scene->actors.items[0]->route.order;
    assert_string_equal(order->script->file->bytes, "return {}");
    assert_true(order->has_bypass && order->bypass == BYPASS_NONE && !order->has_retry_delay);
    assert_int_equal(order->parameters.count, 1);
    assert_int_equal(order->parameters.items[0].place.column, 39);
    expect_problem(*state, WORLD "actors: [{route: {order: notes}}]", "unknown order");
}

static double signed_area(Outline outline)
{
    double area = 0;
    for (uint32_t i = 0; i < outline.count; i++) {
        area += vec2_cross(outline.points[i], outline.points[(i + 1) % outline.count]) / 2;
    }
    return area;
}

static void every_shape_becomes_an_outline(void **state)
{
    const Scene *scene = load(
        *state, WORLD
        "kinds: {rock: {obstacle: {shape: Circle, sides: 4, align: false}}}\n"
        "actors:\n"
        "  - {kind: rock, obstacle: {radius: 10}}\n"
        "  - {kind: rock, obstacle: {shape: square, half_width: 10}}\n"
        "  - {obstacle: {shape: rectangle, half_width: 10, half_height: 2}}\n"
        "  - {obstacle: {shape: polygon, points: [[0,0], [0,9], [1,1], [1,1], [9,0], [0,0]]}}\n"
        "  - {obstacle: {shape: fence, points: [[0, 0], [9, 0]], solid: false}}\n");
    const double areas[] = {200, 400, 80, 9, 0};
    for (size_t i = 0; i < COUNT_OF(areas); i++) {
        Outline outline = scene->actors.items[i]->obstacle.outline;
        assert_near(signed_area(outline), areas[i], 1e-3);
        assert_int_equal(outline.count, i == 4 ? 2 : 4);
        assert_true(outline.aligned == (i >= 2) && outline.solid == (i != 4));
        assert_near(outline.thickness, i == 4 ? 20 : 0, 0);
    }
    assert_true(vec2_equal(scene->actors.items[0]->obstacle.outline.points[0], (Vec2){10, 0}));
    assert_null(scene_find_kind(scene, "rock"));
}

static void actions_keep_what_they_were_given(void **state)
{
    const Scene *scene =
        load(*state, WORLD "actors:\n"
                           "  - name: me\n"
                           "    trigger:\n"
                           "      radius: 1\n"
                           "      tasks:\n"
                           "        - DESTROY\n"
                           "        - {do: stop, component: flock, actors: me, delay: 2}\n"
                           "        - {do: start}\n"
                           "        - {do: move, heading: 90}\n"
                           "        - {do: set, hidden: false, flock: {fear: 7}}\n"
                           "        - {do: reshape, shape: circle, radius: 5}\n"
                           "        - {do: override, points: []}\n"
                           "        - score\n");
    const Action *task = scene->actors.items[0]->trigger.tasks.items;
    assert_true(task[0].verb == VERB_DESTROY && !task[0].has_actors);
    assert_true(task[1].components == COMPONENT_BIT(COMPONENT_FLOCK) && task[1].delay == 2);
    assert_string_equal(task[1].actors.items[0], "me");
    assert_int_equal(task[2].components, COMPONENT_BIT(COMPONENT_COUNT) - 1);
    assert_true(task[3].move.has_heading && !task[3].move.has_to);
    assert_true(task[4].set.has_hidden && !task[4].set.has_look);
    FlockDef flock = {.damping = 3};
    Arena arena = {0};
    scene_change_flock(task[4].set.flock, &arena, &flock);
    arena_free(&arena);
    assert_true(flock.fear == 7 && flock.damping == 3);
    assert_true(task[5].reshape.outline.count == 8 && !task[5].reshape.has_solid);
    assert_true(task[6].override.has_points && !task[6].override.order);
    assert_int_equal(task[7].score.points, 1);
}

static void anchors_merge_keys_and_awkward_names_mean_what_they_say(void **state)
{
    const Scene *scene = load(*state, "---\n" WORLD "actors:\n"
                                      "  - &big {name: no, radius: 90, heading: 10}\n"
                                      "  - &old {name: 007, radius: 20, lifespan: 5}\n"
                                      "  - {heading: 45, <<: [*big, *old], name: Bergère}\n"
                                      "---\n");
    const ActorDef *merged = find_actor(scene, "Bergère");
    assert_true(merged->radius == 90 && merged->heading == 45 && merged->lifespan == 5);
    assert_near(find_actor(scene, "no")->radius + find_actor(scene, "007")->radius, 110, 0);
}

static void only_a_mark_gives_another_encoding_than_utf8(void **state)
{
    static const char LATIN[] = "name: Pr\xE9\r\nworld:\r\n  size: [30, 40]\r\n\r\n";
    for (int form = 0; form < 4; form++) {
        bool is_big_endian = form & 1, is_marked = form & 2;
        char wide[2 * sizeof LATIN] = {0};
        wide[is_big_endian] = '\xFF';
        wide[!is_big_endian] = '\xFE';
        for (size_t i = 0; LATIN[i]; i++) {
            wide[2 + 2 * i + is_big_endian] = LATIN[i];
        }
        size_t skipped = is_marked ? 0 : 2;
        const Scene *scene = try_bytes(*state, wide + skipped, sizeof wide - skipped);
        if (is_marked) {
            assert_non_null(scene);
            assert_string_equal(scene->name, "Pré");
            assert_near(scene->size.y, 40, 0);
        } else {
            assert_null(scene);
        }
    }
    assert_string_equal(load(*state, "\xEF\xBB\xBF" WORLD)->name, "yard");
    expect_problem(*state, LATIN, "yard.yaml:1:9: error: this is not valid UTF-8; save the file");
}

static void printed_nodes_read_back_the_same(void **state)
{
    Arena *arena = &((Loading *)*state)->arena;
    static const char *const TEXTS[] = {"",   "12",   "true",   "null",
                                        "~",  "a: b", "-",      "---",
                                        "<<", "\"\\", "a\nb\t", "é\xC2\x85\xE2\x80\xA8\xEF\xBB\xBF",
                                        "#",  " x "};
    for (size_t i = 0; i < COUNT_OF(TEXTS); i++) {
        const Node *value = node_scalar(arena, (Place){0}, TEXTS[i], true);
        const char *line = node_print(arena, node_with(arena, NULL, TEXTS[i], value));
        Error error;
        const Node *back = node_get(node_parse(arena, line, &error), TEXTS[i]);
        assert_non_null(back);
        assert_true(back->quoted && !strchr(line, '\n'));
        assert_string_equal(back->text, TEXTS[i]);
    }
}

static void actors_bound_later_go_by_the_same_table(void **state)
{
    Arena *arena = &((Loading *)*state)->arena;
    put_file(*state, "dog.lua", "");
    const Scene *scene = load(*state, WORLD "kinds: {dog: {script: dog.lua, radius: 9, color: red, "
                                            "obstacle: {shape: circle, radius: 3}}}");
    Error error;
    ActorList made, again;
    const Node *keys = node_parse(
        arena,
        "{colour: blue, obstacle: {shape: square, half_width: 1}, children: [{script: ./dog.lua}]}",
        &error);
    assert_true(
        scene_bind_actor(scene, scene_find_kind(scene, "dog"), keys, 70, arena, &made, &error));
    assert_true(made.count == 2 && made.items[1]->id == 71);
    assert_ptr_equal(made.items[1]->script, made.items[0]->script);

    keys = node_parse(arena, node_print(arena, made.items[0]->source), &error);
    assert_true(scene_bind_actor(scene, NULL, keys, 0, arena, &again, &error));
    assert_string_equal(again.items[0]->kind, "dog");
    assert_true(again.items[0]->radius == 9 && again.items[0]->colour == made.items[0]->colour);

    assert_false(scene_bind_actor(scene, NULL, node_parse(arena, "{script: cat.lua}", &error), 0,
                                  arena, &made, &error));
    assert_contains(error.message, "has not loaded");
}

static void actions_bound_later_need_somebody_to_apply_to(void **state)
{
    Arena *arena = &((Loading *)*state)->arena;
    const Scene *scene = load(*state, WORLD);
    Error error;
    Action action;
    const Node *keys = node_parse(arena, "{\"do\": \"destroy\"}", &error);
    assert_true(scene_bind_action(scene, keys, true, arena, &action, &error));
    assert_false(scene_bind_action(scene, keys, false, arena, &action, &error));
    assert_contains(error.message, "nobody to apply to");
    keys = node_parse(arena, "{do: load, section: cave}", &error);
    assert_false(scene_bind_action(scene, keys, false, arena, &action, &error));
    assert_contains(error.message, "unknown section");
}

static void built_in_scenes_load_again_from_their_own_files(void **state)
{
    Arena *arena = &((Loading *)*state)->arena;
    assert_non_null(scene_builtin_name(2));
    for (uint32_t i = 0; scene_builtin_name(i); i++) {
        Problems problems = {0};
        Scene *scene = scene_load(scene_builtin_name(i), &problems);
        assert_string_equal(problems_describe(&problems), "");
        SceneFile *files = ARENA_NEW(arena, SceneFile, scene->file_count);
        for (uint32_t j = 0; j < scene->file_count; j++) {
            files[j] = *scene->files[j];
        }
        Scene *again = scene_load_files(files, scene->file_count, &problems);
        assert_non_null(again);
        assert_int_equal(again->definitions.count, scene->definitions.count);
        assert_int_equal(again->file_count, scene->file_count);
        scene_free(scene);
        scene_free(again);
        problems_free(&problems);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LOADING_TEST(an_actor_takes_its_kinds_keys_and_then_its_own),
        LOADING_TEST(defaults_follow_from_components),
        LOADING_TEST(a_spawners_route_is_merged_but_its_order_replaces),
        LOADING_TEST(orders_beside_the_scene_are_found_and_keep_their_parameters),
        LOADING_TEST(every_shape_becomes_an_outline),
        LOADING_TEST(actions_keep_what_they_were_given),
        LOADING_TEST(anchors_merge_keys_and_awkward_names_mean_what_they_say),
        LOADING_TEST(only_a_mark_gives_another_encoding_than_utf8),
        LOADING_TEST(printed_nodes_read_back_the_same),
        LOADING_TEST(actors_bound_later_go_by_the_same_table),
        LOADING_TEST(actions_bound_later_need_somebody_to_apply_to),
        LOADING_TEST(built_in_scenes_load_again_from_their_own_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
