// Walkers, given their goals directly. Their routes have no points, and so leave them alone.

#include <stdio.h>

#include "base/memory.h"
#include "base/random.h"
#include "geometry/trig.h"
#include "unit/ground/watch.h"
#include "world/ground/world_ground.h"
#include "world/pushing/pushing.h"
#include "world/walker/walker.h"

#define YARD                                                                                       \
    "world: {size: [6000, 4000]}\nkinds: {guard: {route: {begin: []}}}\nactors:\n"                 \
    "- {name: goal, at: [5000, 2000]}\n"
#define WALKER "- {name: walker, kind: guard, at: [1000, 2000]}\n"
#define BOX(name, at, half_width, half_height)                                                     \
    "- {name: " name ", at: " at ", obstacle: {shape: rectangle, half_width: " #half_width         \
    ", half_height: " #half_height "}}\n"
// A wall down the middle of the yard, with a door in its middle.
#define WALL(door_half_width)                                                                      \
    "- {at: [3000, -" #door_half_width "], obstacle: {shape: rectangle, half_width: 50, "          \
    "half_height: 2000}}\n"                                                                        \
    "- {at: [3000, 4000], children: [{at: [0, " #door_half_width "], obstacle: {shape: "           \
    "rectangle, half_width: 50, half_height: 2000}}]}\n"

enum {
    SEEDS = 100
};

static const float SQUEEZED_CM = -0.85f;

static void send(Rig *rig, Slot slot, const char *place)
{
    walker_go(rig->world, slot, rig_position(rig, place), 50,
              view_id(rig->view, rig_slot(rig, place)));
}

static bool is_walker(const Rig *rig, Slot slot)
{
    return rig->view->actors.items[slot].components & COMPONENT_BIT(COMPONENT_ROUTE);
}

static Rig set_out(const char *scene)
{
    Rig rig = rig_open(scene, NULL);
    for (Slot slot = 0; slot < rig.view->actors.count; slot++) {
        send(&rig, slot, "goal");
    }
    return rig;
}

// Returns the ticks that it took.
static uint32_t run_until_all_arrive(Rig *rig, uint32_t most_seconds)
{
    for (uint32_t tick = 0; tick < most_seconds * TICKS_PER_SECOND; tick++) {
        bool is_done = true;
        for (Slot slot = 0; slot < rig->view->actors.count; slot++) {
            is_done &= !is_walker(rig, slot) || walker_state(rig->world, slot) == WALK_ARRIVED;
        }
        if (is_done) {
            return tick;
        }
        watch_run(rig, 1, SQUEEZED_CM);
    }
    fail_msg("not all have arrived after %u s", most_seconds);
    return 0;
}

static void assert_all_still(Rig *rig)
{
    for (int tick = 0; tick < 30; tick++) {
        rig_run(rig, 1);
        for (Slot slot = 0; slot < rig->view->actors.count; slot++) {
            assert_true(!is_walker(rig, slot) ||
                        vec2_equal(rig->view->motions.items[slot].velocity, (Vec2){0}));
        }
    }
}

// The ticks at 300 a second to within reach of the goal, from [1000, 2000] past one side of a box
// that is midway: twice a tangent and an arc, and the side.
static double ticks_round_box(double half_width, double half_height)
{
    double to_corner = hypot(2000 - half_width, half_height);
    double arc = 50 * (atan2(half_height, 2000 - half_width) + asin(50 / to_corner));
    return (2 * (sqrt(to_corner * to_corner - 50 * 50) + arc + half_width) - 50) / 10;
}

static void walker_takes_the_shortest_way_at_top_speed_and_is_then_still(void **state)
{
    (void)state;
    Rig rig = set_out(YARD WALKER BOX("rock", "[3000, 2000]", 400, 1000));
    assert_near(run_until_all_arrive(&rig, 30), ticks_round_box(400, 1000), 1.5);
    assert_all_still(&rig);
    rig_close(&rig);
}

static void walker_of_any_size_and_speed_keeps_to_its_path_among_rocks(void **state)
{
    (void)state;
    uint32_t reachable = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        Random random = random_stream(seed, 7);
        uint32_t radius = 5 * (1 + random_below(&random, 20)), speed = 200 << seed % 4;
        char text[4096];
        int length = snprintf(text, sizeof text,
                              YARD "- {name: walker, kind: guard, at: [200, 2000], radius: %u, "
                                   "max_speed: %u}\n",
                              radius, speed);
        for (int i = 0; i < 30; i++) {
            uint32_t x = 1000 + random_below(&random, 3300), y = random_below(&random, 4000);
            length += snprintf(text + length, sizeof text - length,
                               "- {at: [%u, %u], heading: %u, obstacle: {shape: rectangle, "
                               "half_width: 450, half_height: %d}}\n",
                               x, y, x * y % 180, 5 + i);
        }
        Rig rig = set_out(text);
        NavPath path = nav_find_path(
            world_nav(rig.world), (NavQuery){{200, 2000}, {5000, 2000}, radius, .walker = NO_SLOT});
        if (path.result == NAV_FOUND) {
            double ticks = (path.length - 50) / speed * TICKS_PER_SECOND;
            // A step is straight, so a long one is cut short at each turn.
            double lost = speed > 400 ? 2 * path.count : ticks * 0.02;
            assert_near(run_until_all_arrive(&rig, 90), ticks, 2 + lost);
            reachable++;
        }
        rig_close(&rig);
    }
    assert_true(reachable > SEEDS / 2);
}

static void obstacle_that_is_not_solid_turns_a_path_but_stops_nobody(void **state)
{
    (void)state;
    const char *scene = YARD WALKER "- {name: pond, at: [3000, 2000], obstacle: "
                                    "{shape: square, half_width: 700, solid: false}}";
    Rig rig = set_out(scene);
    assert_near(run_until_all_arrive(&rig, 30), ticks_round_box(700, 700), 1.5);
    rig_close(&rig);

    rig = set_out(scene);
    rig_do(&rig, "{do: stop, actors: [pond]}");
    assert_near(run_until_all_arrive(&rig, 30), 394, 1);
    rig_close(&rig);

    rig = set_out(scene);
    rig_do(&rig, "{do: move, actors: [pond], to: [1200, 2000]}");
    assert_near(rig_position(&rig, "walker").x, 1000, 10.1);
    run_until_all_arrive(&rig, 30);
    rig_close(&rig);
}

static void walker_gets_through_any_door_that_its_path_does(void **state)
{
    (void)state;
    const char *const scenes[] = {
        YARD "- {kind: guard, at: [1000, 500]}\n" WALL(50),
        YARD "- {kind: guard, at: [1000, 500]}\n" WALL(49.8),
        YARD "- {kind: guard, at: [2800, 500], max_speed: 20000}\n" WALL(55),
        YARD "- {kind: guard, at: [2800, 500], flock: {}}\n" WALL(55),
    };
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        Rig rig = set_out(scenes[i]);
        run_until_all_arrive(&rig, 17);
        rig_close(&rig);
    }
}

static void obstacle_on_the_path_makes_it_replan_in_the_same_tick(void **state)
{
    (void)state;
    Rig rig = set_out(YARD WALKER BOX("rock", "[3000, -2000]", 400, 1000));
    rig_run(&rig, 30);
    assert_near(rig_position(&rig, "walker").y, 2000, 0);
    rig_do(&rig, "{do: move, actors: [rock], to: [3000, 2100]}");
    assert_true(rig_position(&rig, "walker").y < 1997);
    rig_run(&rig, 30);
    rig_do(&rig, "{do: destroy, actors: [rock]}");
    rig_run(&rig, 1);
    float left = vec2_distance(rig_position(&rig, "walker"), rig_position(&rig, "goal"));
    assert_near(run_until_all_arrive(&rig, 30), (left - 50) / 10, 1.5);
    assert_int_equal(rig_count(&rig, EVENT_BLOCKED, NULL), 0);
    rig_close(&rig);
}

static void door_that_opens_away_from_the_path_is_taken(void **state)
{
    (void)state;
    Rig rig = set_out(YARD WALKER BOX("top", "[3000, 1100]", 50, 700)
                          BOX("door", "[3000, 2000]", 50, 200) BOX("end", "[3000, 3100]", 50, 900));
    rig_run(&rig, 20);
    rig_do(&rig, "{do: stop, actors: [door]}");
    assert_true(run_until_all_arrive(&rig, 30) < 390);
    rig_close(&rig);
}

static void blocked_walker_says_so_once_waits_nearby_and_carries_on(void **state)
{
    (void)state;
    Rig rig = set_out(YARD WALKER WALL(200) BOX("door", "[3000, 2000]", 50, 200));
    watch_run(&rig, 300, SQUEEZED_CM);
    assert_int_equal(walker_state(rig.world, rig_slot(&rig, "walker")), WALK_BLOCKED);
    assert_near(vec2_distance(rig_position(&rig, "walker"), (Vec2){2900, 2000}), 0, 2);
    assert_all_still(&rig);
    rig_do(&rig, "{do: stop, actors: [door]}");
    assert_near(run_until_all_arrive(&rig, 30), 205, 2);
    assert_string_equal(rig_texts(&rig, EVENT_BLOCKED, "walker"), "goal");
    rig_close(&rig);
}

static void obstacle_on_the_goal_makes_a_crowd_wait_nearby(void **state)
{
    (void)state;
    Rig rig =
        set_out(YARD "- {at: [1000, 2000], spawner: {kind: guard, count: 8, spread: 400}}\n" BOX(
            "rock", "[5000, -2000]", 300, 400));
    rig_run(&rig, 30);
    rig_do(&rig, "{do: move, actors: [rock], to: [5050, 2000]}");
    watch_run(&rig, 900, SQUEEZED_CM);
    assert_int_equal(rig_count(&rig, EVENT_BLOCKED, NULL), 8);
    assert_all_still(&rig);
    rig_do(&rig, "{do: move, actors: [rock], to: [5000, -2000]}");
    run_until_all_arrive(&rig, 4);
    rig_close(&rig);
}

static void obstacle_on_the_walker_pushes_it_out_and_it_goes_on(void **state)
{
    (void)state;
    Rig rig = set_out(YARD WALKER BOX("rock", "[3000, -2000]", 300, 400));
    rig_run(&rig, 30);
    rig_do(&rig, "{do: move, actors: [rock], to: [1400, 2000]}");
    assert_true(watch_clearance(&rig) >= SQUEEZED_CM);
    run_until_all_arrive(&rig, 17);
    assert_int_equal(rig_count(&rig, EVENT_BLOCKED, NULL), 0);
    rig_close(&rig);
}

static void obstacle_that_rides_on_a_walker_is_not_in_its_way(void **state)
{
    (void)state;
    Rig rig = set_out(YARD WALKER "- {at: [1000, 2000], attach: {to: walker}, "
                                  "obstacle: {shape: circle, radius: 300}}");
    assert_near(run_until_all_arrive(&rig, 30), 395, 1);
    rig_close(&rig);
}

static void walkers_that_meet_exactly_head_on_pass(void **state)
{
    (void)state;
    Rig rig = set_out(YARD WALKER "- {name: home, at: [1000, 2000]}\n"
                                  "- {name: other, kind: guard, at: [5000, 2000]}");
    send(&rig, rig_slot(&rig, "other"), "home");
    run_until_all_arrive(&rig, 14);
    assert_int_equal(rig.view->totals.contacts, 0);
    rig_close(&rig);
}

static void walkers_on_one_spot_part_with_no_goal(void **state)
{
    (void)state;
    Rig rig = rig_open(YARD WALKER "- {name: twin, kind: guard, at: [1000, 2000]}", NULL);
    rig_run(&rig, 60);
    assert_near(vec2_distance(rig_position(&rig, "walker"), rig_position(&rig, "twin")), 100, 1);
    assert_all_still(&rig);
    rig_close(&rig);
}

static void crowd_gets_through_a_doorway_and_comes_to_rest_at_one_goal(void **state)
{
    (void)state;
#define CROWD YARD "- {at: [1500, 2000], spawner: {kind: guard, count: 60, spread: 1000}}\n"
    const char *const scenes[] = {CROWD WALL(55), CROWD WALL(85), CROWD WALL(150)};
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        Rig rig = set_out(scenes[i]);
        run_until_all_arrive(&rig, 90);
        rig_run(&rig, 150);
        assert_all_still(&rig);
        rig_close(&rig);
    }
}

static void crowds_get_through_one_doorway_from_both_sides(void **state)
{
    (void)state;
#define TWO_CROWDS                                                                                 \
    YARD "- {name: home, at: [1000, 2000]}\n"                                                      \
         "- {at: [2000, 2000], spawner: {kind: guard, count: 10, spread: 600}}\n"                  \
         "- {at: [4000, 2000], spawner: {kind: guard, count: 10, spread: 600}}\n"
    const char *const scenes[] = {TWO_CROWDS WALL(60), TWO_CROWDS WALL(110)};
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        Rig rig = set_out(scenes[i]);
        for (Slot slot = 0; slot < rig.view->actors.count; slot++) {
            send(&rig, slot, rig.view->motions.items[slot].position.x > 3000 ? "home" : "goal");
        }
        run_until_all_arrive(&rig, 120);
        rig_close(&rig);
    }
}

static void walker_shoulders_past_one_that_stands_in_a_door(void **state)
{
    (void)state;
    Rig rig = set_out(YARD WALKER WALL(60) "- {name: idler, kind: guard, at: [3000, 2000]}");
    walker_stand(rig.world, rig_slot(&rig, "idler"), NO_ACTOR);
    watch_run(&rig, 600, SQUEEZED_CM);
    assert_int_equal(walker_state(rig.world, rig_slot(&rig, "walker")), WALK_ARRIVED);
    rig_close(&rig);
}

static void path_draws_a_flock_round_an_obstacle_together(void **state)
{
    (void)state;
    Rig rig = set_out("world: {size: [6000, 4000]}\n"
                      "kinds: {goose: {route: {begin: []}, flock: {cruise_speed: 200}}}\nactors:\n"
                      "- {name: goal, at: [5000, 2000]}\n"
                      "- {name: geese, at: [1000, 2000], spawner: {kind: goose, count: 20, "
                      "spread: 500}}\n" BOX("rock", "[3000, 2600]", 200, 1400));
    watch_run(&rig, 300, SQUEEZED_CM);
    assert_true(vec2_distance(rig_position(&rig, "geese.1"), rig_position(&rig, "geese.2")) < 1500);
    run_until_all_arrive(&rig, 60);
    rig_close(&rig);
}

static void searches_beyond_a_ticks_budget_wait_their_turn(void **state)
{
    (void)state;
    Rig rig = set_out("world: {size: [60000, 60000]}\nkinds: {guard: {route: {begin: []}}}\n"
                      "actors:\n- {name: goal, at: [59000, 30000]}\n"
                      "- {at: [15000, 30000], spawner: {kind: guard, count: 2500, "
                      "spread: [28000, 58000]}}\n" BOX("wall", "[40000, 30000]", 100, 20000));
    uint32_t walking = 0, ticks = 0;
    for (; walking < 2500 && ticks < 600; ticks++) {
        rig_run(&rig, 1);
        walking = 0;
        for (Slot slot = 0; slot < rig.view->actors.count; slot++) {
            walking += vec2_length(rig.view->motions.items[slot].velocity) > 0;
        }
        assert_true(walking > 0);
    }
    assert_in_range(ticks, 2, 599);
    rig_close(&rig);
}

static void stir(Rig *rig, Random random)
{
    static const char *const FORMS[] = {
        "{do: move, actors: [rock.%u], to: [%u, %u], seconds: 2, heading: 70}",
        "{do: move, actors: [rock.%u], to: [%u, %u], seconds: 0.5, heading: -70}",
        "{do: move, actors: [rock.%u], to: [%u, %u]}",
        "{do: reshape, actors: [rock.%u], shape: fence, points: [[0, 0], [%u, %u]]}",
        "{do: reshape, actors: [rock.%u], shape: circle, radius: 3%u.%ue-2}",
        "{do: stop, actors: [rock.%u]}",
        "{do: start, actors: [rock.%u]}",
    };
    uint32_t rock = 1 + random_below(&random, 12);
    uint32_t x = 1000 + random_below(&random, 5000), y = random_below(&random, 4000);
    char action[200];
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
    snprintf(action, sizeof action, FORMS[random_below(&random, COUNT_OF(FORMS))], rock, x, y);
    Slot slot = random_below(&random, rig->view->actors.count);
    walker_go(rig->world, slot, (Vec2){(float)x, (float)y}, 50, NO_ACTOR);
    rig_do(rig, action);
}

// An outline that jumps onto a body may leave it no way out on its own side.
static void assert_clear_unless_trapped(const Rig *rig)
{
    assert_true(watch_clearance(rig) >= SQUEEZED_CM || world_trapped_count(rig->world) > 0);
}

static void restored_world_keeps_step_among_changing_obstacles(void **state)
{
    (void)state;
    const char *scene =
        "world: {size: [6000, 4000]}\nkinds:\n  guard: {route: {begin: []}}\n"
        "  porter: {route: {begin: []}, children: [{obstacle: {shape: circle, radius: 120}}]}\n"
        "  goose: {radius: 32, route: {begin: []}, flock: {cruise_speed: 200}}\n"
        "  rock: {obstacle: {shape: square, half_width: 150}}\nactors:\n"
        "- {name: goal, at: [5000, 2000]}\n"
        "- {name: rock, at: [3000, 2000], spawner: {kind: rock, count: 12, spread: 1800}}\n"
        "- {at: [1000, 2000], spawner: {kind: guard, count: 20, spread: 900}}\n"
        "- {at: [1000, 2000], spawner: {kind: porter, count: 1, spread: 900}}\n"
        "- {at: [1000, 2000], spawner: {kind: goose, count: 10, spread: 900}}\n";
    Rig unbroken = set_out(scene), restored = set_out(scene);
    for (uint32_t round = 0; round < 600; round++) {
        stir(&unbroken, random_stream(1, round));
        stir(&restored, random_stream(1, round));
        assert_clear_unless_trapped(&unbroken);
        rig_save_and_restore(&restored);
        for (int tick = 0; tick < 5; tick++) {
            rig_run(&unbroken, 1);
            assert_clear_unless_trapped(&unbroken);
        }
        rig_run(&restored, 5);
        assert_int_equal(world_hash(restored.world), world_hash(unbroken.world));
    }
    assert_int_equal(rig_count(&unbroken, EVENT_REFUSED, NULL), 0);
    assert_true(rig_count(&unbroken, EVENT_BLOCKED, NULL) > 0);
    rig_close(&unbroken);
    rig_close(&restored);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(walker_takes_the_shortest_way_at_top_speed_and_is_then_still),
        cmocka_unit_test(walker_of_any_size_and_speed_keeps_to_its_path_among_rocks),
        cmocka_unit_test(obstacle_that_is_not_solid_turns_a_path_but_stops_nobody),
        cmocka_unit_test(walker_gets_through_any_door_that_its_path_does),
        cmocka_unit_test(obstacle_on_the_path_makes_it_replan_in_the_same_tick),
        cmocka_unit_test(door_that_opens_away_from_the_path_is_taken),
        cmocka_unit_test(blocked_walker_says_so_once_waits_nearby_and_carries_on),
        cmocka_unit_test(obstacle_on_the_goal_makes_a_crowd_wait_nearby),
        cmocka_unit_test(obstacle_on_the_walker_pushes_it_out_and_it_goes_on),
        cmocka_unit_test(obstacle_that_rides_on_a_walker_is_not_in_its_way),
        cmocka_unit_test(walkers_that_meet_exactly_head_on_pass),
        cmocka_unit_test(walkers_on_one_spot_part_with_no_goal),
        cmocka_unit_test(crowd_gets_through_a_doorway_and_comes_to_rest_at_one_goal),
        cmocka_unit_test(crowds_get_through_one_doorway_from_both_sides),
        cmocka_unit_test(walker_shoulders_past_one_that_stands_in_a_door),
        cmocka_unit_test(path_draws_a_flock_round_an_obstacle_together),
        cmocka_unit_test(searches_beyond_a_ticks_budget_wait_their_turn),
        cmocka_unit_test(restored_world_keeps_step_among_changing_obstacles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
