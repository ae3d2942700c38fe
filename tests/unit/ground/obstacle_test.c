// Obstacles in a running world, and what they do to bodies.

#include <stdio.h>

#include "base/memory.h"
#include "base/random.h"
#include "geometry/edge.h"
#include "unit/ground/watch.h"

#define YARD "world: {size: [4000, 4000]}\nactors:\n"
// A flock member that stays where it is put.
#define BALL(at) "- {name: ball, at: " at ", flock: {}}\n"

static void assert_at(const Rig *rig, const char *name, float x, float y)
{
    assert_near(rig_position(rig, name).x, x, 0.1);
    assert_near(rig_position(rig, name).y, y, 0.1);
}

static void every_shape_stops_a_herder_at_its_outline(void **state)
{
    (void)state;
    const struct {
        const char *keys;
        float face_x; // of the outline, about its actor
    } cases[] = {
        {"obstacle: {shape: square, half_width: 200}", -200},
        {"heading: 90, obstacle: {shape: rectangle, half_width: 100, half_height: 300}", -300},
        {"heading: 90, obstacle: {shape: rectangle, half_width: 100, half_height: 300, "
         "align: false}",
         -100},
        {"obstacle: {shape: circle, radius: 400, sides: 3}", -200},
        {"obstacle: {shape: fence, points: [[0, -500], [0, 500]], thickness: 10}", -5},
        {"obstacle: {shape: polygon, points: [[-300, -200], [300, -200], [300, 200], [-300, 200], "
         "[-300, 100], [150, 100], [150, -100], [-300, -100]]}",
         150},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[512];
        snprintf(text, sizeof text,
                 YARD "- {at: [1000, 2000], player_start: {}}\n- {at: [2000, 2000], %s}",
                 cases[i].keys);
        Rig rig = rig_open(text, NULL);
        Slot herder = id_slot(rig_join(&rig, 1, NULL, false));
        rig_input(&rig, (Input){.type = INPUT_STEER, .player = 1, .steer = {STEER_FULL, 0}});
        watch_run(&rig, 60, -0.1f);
        assert_near(rig.view->motions.items[herder].position.x, 2000 + cases[i].face_x - 50, 0.1);
        rig_close(&rig);
    }
}

static void obstacle_displaces_a_body_only_while_registered_and_solid(void **state)
{
    (void)state;
    Rig rig = rig_open(YARD BALL("[2100, 2000]") "- {name: rock, at: [2000, 2000], obstacle: "
                                                 "{shape: square, half_width: 200, active: false}}",
                       NULL);
    rig_do(&rig, "{do: reshape, actors: [rock], shape: square, half_width: 300}");
    assert_at(&rig, "ball", 2100, 2000);
    rig_do(&rig, "{do: start, actors: [rock]}");
    assert_at(&rig, "ball", 2350, 2000);
    assert_true(watch_has_jumped(&rig, "ball"));

    rig_do(&rig, "{do: reshape, actors: [rock], shape: square, half_width: 320}");
    assert_at(&rig, "ball", 2370, 2000);
    assert_false(watch_has_jumped(&rig, "ball"));

    rig_do(&rig, "{do: reshape, actors: [rock], shape: square, half_width: 500, solid: false}");
    rig_do(&rig, "{do: stop, actors: [rock]}");
    rig_do(&rig, "{do: start, actors: [rock]}");
    assert_at(&rig, "ball", 2370, 2000);
    rig_close(&rig);
}

static void bad_size_is_refused_and_the_old_shape_stays(void **state)
{
    (void)state;
    Rig rig = rig_open(YARD BALL("[500, 500]") "- {name: rock, at: [2000, 2000], obstacle: "
                                               "{shape: square, half_width: 200}}",
                       NULL);
    rig_do(&rig, "{do: reshape, actors: [rock], shape: square, half_width: 0}");
    rig_do(&rig, "{do: reshape, actors: [rock], shape: circle, radius: 90, sides: 2}");
    rig_do(&rig, "{do: reshape, actors: [ball], shape: circle, radius: 90}");
    assert_int_equal(rig_count(&rig, EVENT_REFUSED, NULL), 3);
    rig_do(&rig, "{do: move, actors: [ball], to: [2100, 2000]}");
    assert_at(&rig, "ball", 2250, 2000);
    rig_close(&rig);
}

static void body_placed_in_an_obstacle_starts_outside_it(void **state)
{
    (void)state;
    Rig rig = rig_open(YARD BALL("[2000, 1900]") "- {at: [2000, 2000], obstacle: "
                                                 "{shape: square, half_width: 200}}",
                       NULL);
    assert_at(&rig, "ball", 2000, 1750);
    rig_close(&rig);
}

static void thin_fence_keeps_a_body_in_front_at_any_speed(void **state)
{
    (void)state;
    const char *const seconds[] = {"4", "0.3", "0.04"};
    for (size_t i = 0; i < COUNT_OF(seconds); i++) {
        Rig rig = rig_open(
            YARD BALL(
                "[1500, 2000]") "- {name: fence, at: [1000, 2000], obstacle: "
                                "{shape: fence, points: [[0, -500], [0, 500]], thickness: 10}}\n"
                                "- {name: aside, at: [1500, 3000], flock: {}}",
            NULL);
        char action[99];
        snprintf(action, sizeof action,
                 "{do: move, actors: [fence], to: [3000, 2000], seconds: %s}", seconds[i]);
        rig_do(&rig, action);
        for (int tick = 0; tick < 130; tick++) {
            assert_false(watch_has_jumped(&rig, "ball"));
            watch_run(&rig, 1, -0.1f);
        }
        assert_at(&rig, "ball", 3055, 2000);
        assert_at(&rig, "aside", 1500, 3000);
        rig_close(&rig);
    }
}

static void turning_bar_sweeps_a_body_round(void **state)
{
    (void)state;
    Rig rig = rig_open(YARD BALL("[2700, 2200]") "- {name: bar, at: [2000, 2000], obstacle: "
                                                 "{shape: fence, points: [[0, 0], [1500, 0]]}}",
                       NULL);
    rig_do(&rig, "{do: move, actors: [bar], heading: 90, seconds: 0.3}");
    watch_run(&rig, 12, -0.1f);
    assert_near(rig_position(&rig, "ball").x, 1940, 0.1);
    rig_close(&rig);
}

static void glide_waits_while_it_would_crush_a_body(void **state)
{
    (void)state;
    Rig rig =
        rig_open(YARD BALL("[3800, 2100]") "- {name: ram, at: [3000, 2000], obstacle: "
                                           "{shape: rectangle, half_width: 500, half_height: 300}}",
                 NULL);
    rig_do(&rig, "{do: move, actors: [ram], to: [3500, 2000], seconds: 1}");
    watch_run(&rig, 60, -0.1f);
    assert_at(&rig, "ram", 3400, 2000);
    assert_at(&rig, "ball", 3950, 2100);
    rig_save_and_restore(&rig);
    rig_do(&rig, "{do: move, actors: [ball], to: [500, 500]}");
    assert_at(&rig, "ram", 3416.67f, 2000);
    watch_run(&rig, 5, -0.1f);
    assert_at(&rig, "ram", 3500, 2000);
    rig_close(&rig);
}

static void rider_pushes_others_and_never_its_parent(void **state)
{
    (void)state;
    Rig rig = rig_open(
        YARD BALL("[1500, 2000]") "- name: ox\n  at: [500, 2000]\n"
                                  "  flock: {cruise_speed: 300, group: oxen, foresight: 0}\n"
                                  "  velocity: [300, 0]\n"
                                  "  children: [{at: [0, 0], obstacle: {shape: square, half_width: "
                                  "200}}]",
        NULL);
    watch_run(&rig, 200, -0.1f);
    assert_at(&rig, "ox", 2500, 2000);
    assert_at(&rig, "ball", 2750, 2000);
    rig_close(&rig);
}

static void obstacle_that_is_a_body_takes_its_outline_along(void **state)
{
    (void)state;
    Rig rig = rig_open(
        YARD BALL(
            "[1500, 2000]") "- name: ox\n  at: [500, 2000]\n"
                            "  flock: {cruise_speed: 300, group: oxen, foresight: 0}\n"
                            "  velocity: [300, 0]\n  obstacle: {shape: square, half_width: 200}",
        NULL);
    watch_run(&rig, 200, -0.1f);
    assert_at(&rig, "ox", 2500, 2000);
    assert_at(&rig, "ball", 2750, 2000);
    rig_close(&rig);
}

static void pressed_crowd_never_leaks_through_a_thin_fence(void **state)
{
    (void)state;
    // A hard-pulling flock is centred on the fence by those of its members that are beyond it.
    Rig rig = rig_open(
        "world: {size: [3000, 3000]}\n"
        "kinds: {sheep: {radius: 20, max_speed: 6000, flock: {responsiveness: 200, foresight: 0,\n"
        "                rest_distance: 10, neighbour_radius: 3000}}}\n"
        "actors:\n"
        "- {at: [700, 1500], spawner: {kind: sheep, count: 150, spread: [1200, 2800]}}\n"
        "- {at: [2300, 1500], spawner: {kind: sheep, count: 150, spread: [1200, 2800]}}\n"
        "- at: [1500, 0]\n"
        "  obstacle: {shape: fence, thickness: 10, points: [[0, 0], [-100, 1500], [0, 3000]]}",
        NULL);
    for (int tick = 0; tick < 300; tick++) {
        watch_run(&rig, 1, -0.1f);
        uint32_t on_left = 0;
        for (Slot slot = 0; slot < rig.view->actors.count; slot++) {
            Vec2 at = rig.view->motions.items[slot].position;
            on_left += rig.view->actors.items[slot].components & BODY_COMPONENTS &&
                       at.x < 1400 + fabsf(at.y - 1500) / 15;
        }
        assert_int_equal(on_left, 150);
    }
    assert_true(watch_clearance(&rig) < 0.1f);
    rig_close(&rig);
}

static uint64_t touches_among_rocks(const char *foresight)
{
    char text[8192];
    int length =
        snprintf(text, sizeof text,
                 "world: {size: [12000, 12000]}\n"
                 "kinds: {sheep: {flock: {cruise_speed: 200, foresight: %s}}}\nactors:\n"
                 "- {at: [6000, 6000], spawner: {kind: sheep, count: 100, spread: 5000}}\n",
                 foresight);
    Random random = random_stream(5, 5);
    for (int i = 0; i < 40; i++) {
        uint32_t x = 2000 + random_below(&random, 8000), y = 2000 + random_below(&random, 8000);
        length += snprintf(text + length, sizeof text - length,
                           "- {at: [%u, %u], obstacle: {shape: circle, radius: 200}}\n", x, y);
    }
    Rig rig = rig_open(text, NULL);
    const View *view = rig.view;
    Edges edges = {0};
    for (Slot slot = 0; slot < view->actors.count; slot++) {
        outline_append_edges(&view_detail(view, slot)->outline, view->motions.items[slot].position,
                             0, &edges);
    }
    uint64_t touches = 0;
    bool is_clear[200] = {0};
    for (int tick = 0; tick < 1200; tick++) {
        rig_run(&rig, 1);
        for (Slot slot = 0; slot < view->actors.count; slot++) {
            float gap = 5;
            Vec2 at = view->motions.items[slot].position;
            for (uint32_t i = 0; i < edges.count; i++) {
                if (fabsf(edges.items[i].a.x - at.x) < 300) {
                    gap = float_min(gap, edge_distance(edges.items[i], at) - 50);
                }
            }
            touches += is_clear[slot] && gap <= 1;
            is_clear[slot] = gap >= 5 || (is_clear[slot] && gap > 1);
        }
    }
    ARRAY_FREE(&edges);
    rig_close(&rig);
    return touches;
}

static void foresight_removes_three_quarters_of_the_touches_among_rocks(void **state)
{
    (void)state;
    uint64_t blind = touches_among_rocks("0"), seeing = touches_among_rocks("1.5");
    print_message("%d touches with foresight, %d without\n", (int)seeing, (int)blind);
    assert_true(blind > 50);
    assert_true(seeing * 4 <= blind);
}

static void flock_stays_out_of_a_maps_walls(void **state)
{
    (void)state;
    Rig rig =
        rig_open("world: {map: {file: room.map, cell: 300}}\n"
                 "kinds: {sheep: {flock: {cruise_speed: 500, foresight: 0}}}\n"
                 "actors: [{at: [750, 750], spawner: {kind: sheep, count: 12, spread: 700}}]",
                 "room.map",
                 "type octile\nheight 5\nwidth 5\nmap\n.....\n.@...\n..@@.\n.....\n@...@\n", NULL);
    assert_int_equal(rig.view->actor_count, 13);
    watch_run(&rig, 600, -0.1f);
    rig_close(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_shape_stops_a_herder_at_its_outline),
        cmocka_unit_test(obstacle_displaces_a_body_only_while_registered_and_solid),
        cmocka_unit_test(bad_size_is_refused_and_the_old_shape_stays),
        cmocka_unit_test(body_placed_in_an_obstacle_starts_outside_it),
        cmocka_unit_test(thin_fence_keeps_a_body_in_front_at_any_speed),
        cmocka_unit_test(turning_bar_sweeps_a_body_round),
        cmocka_unit_test(glide_waits_while_it_would_crush_a_body),
        cmocka_unit_test(rider_pushes_others_and_never_its_parent),
        cmocka_unit_test(obstacle_that_is_a_body_takes_its_outline_along),
        cmocka_unit_test(pressed_crowd_never_leaks_through_a_thin_fence),
        cmocka_unit_test(foresight_removes_three_quarters_of_the_touches_among_rocks),
        cmocka_unit_test(flock_stays_out_of_a_maps_walls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
