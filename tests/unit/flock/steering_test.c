// Flock members in a whole world: how they settle, part, pass, and keep to their side of a fence.

#include "unit/world/rig.h"

#include "world/flock/bodies.h"
#include "world/flock/flock.h"

#define FIELD "world: {size: [20000, 20000]}\n"
// A ball that keeps its velocity unless it meets something.
#define PUCK "responsiveness: 0, alignment: 0, damping: 0"

static Motion motion_of(const Rig *rig, const char *name)
{
    return rig->view->motions.items[rig_slot(rig, name)];
}

static float distance_between(const Rig *rig, const char *a, const char *b)
{
    return vec2_distance(rig_position(rig, a), rig_position(rig, b));
}

static void assert_stays_still(Rig *rig, const char *name, uint32_t ticks)
{
    const Motion still = {.position = rig_position(rig, name)};
    for (uint32_t i = 0; i < ticks; i++) {
        rig_run(rig, 1);
        Motion motion = motion_of(rig, name);
        assert_memory_equal(&motion, &still, sizeof still);
    }
}

static void lone_pair_comes_to_rest_at_its_rest_distance(void **state)
{
    (void)state;
    for (int rest = 150; rest <= 450; rest += 150) {
        Arena arena = {0};
        Rig rig = rig_open(arena_format(&arena,
                                        FIELD "kinds: {ball: {flock: {rest_distance: %d}}}\n"
                                              "actors:\n"
                                              "- {name: a, kind: ball, at: [9000, 9000]}\n"
                                              "- {name: b, kind: ball, at: [9310, 9420], "
                                              "velocity: [40, -25]}\n",
                                        rest),
                           NULL);
        rig_run(&rig, 40 * TICKS_PER_SECOND);
        assert_near(distance_between(&rig, "a", "b"), rest, 0.2);
        assert_stays_still(&rig, "a", 30);
        assert_stays_still(&rig, "b", 30);
        rig_close(&rig);
        arena_free(&arena);
    }
}

static void members_on_one_spot_part(void **state)
{
    (void)state;
    Rig rig = rig_open(FIELD "kinds: {ball: {flock: {}}}\n"
                             "actors: [{at: [9000, 9000], spawner: {kind: ball, count: 40}}]\n",
                       NULL);
    rig_run(&rig, 10 * TICKS_PER_SECOND);
    const Motion *motions = rig.view->motions.items;
    assert_int_equal(rig.view->actors.count, 41);
    for (Slot a = 1; a <= 40; a++) {
        for (Slot b = 1; b < a; b++) {
            assert_true(vec2_distance(motions[a].position, motions[b].position) > 99);
        }
    }
    rig_close(&rig);
}

static void cruiser_sets_off_along_its_heading(void **state)
{
    (void)state;
    Rig rig = rig_open(
        FIELD "actors: [{name: a, at: [9000, 9000], heading: 120, flock: {cruise_speed: 200}}]\n",
        NULL);
    rig_run(&rig, 60);
    double speed = 200 * (1 - pow(1 - 1.0 / 30, 60));
    assert_near(motion_of(&rig, "a").velocity.x, speed * -0.5, 0.01);
    assert_near(motion_of(&rig, "a").velocity.y, speed * sqrt(0.75), 0.01);
    assert_near(rig.view->headings.items[rig_slot(&rig, "a")], 120, 0.01);
    rig_close(&rig);
}

static void speed_is_limited(void **state)
{
    (void)state;
    Rig rig = rig_open(FIELD "actors: [{name: a, at: [9000, 9000], velocity: [3000, 4000], "
                             "flock: {}}]\n",
                       NULL);
    rig_run(&rig, 1);
    assert_near(rig_position(&rig, "a").x, 9000 + 360.0 / 30, 0.01);
    assert_near(rig_position(&rig, "a").y, 9000 + 480.0 / 30, 0.01);
    rig_close(&rig);
}

static void bodies_exactly_head_on_pass_without_touching(void **state)
{
    (void)state;
    Rig rig = rig_open(FIELD "actors:\n"
                             "- {name: a, at: [9000, 9000], flock: {group: a, cruise_speed: 300}}\n"
                             "- {name: b, at: [11000, 9000], heading: 180, "
                             "flock: {group: b, cruise_speed: 300}}\n",
                       NULL);
    rig_run(&rig, 8 * TICKS_PER_SECOND);
    assert_true(rig_position(&rig, "a").x > rig_position(&rig, "b").x + 1000);
    assert_int_equal(rig.view->totals.contacts, 0);
    rig_close(&rig);
}

static uint64_t touches_of_crossing_flocks(const char *foresight)
{
    Arena arena = {0};
    Rig rig = rig_open(
        arena_format(&arena,
                     "world: {size: [40000, 20000]}\n"
                     "kinds:\n"
                     "  east: {heading: 0, flock: {cruise_speed: 250, foresight: %s}}\n"
                     "  west: {heading: 180, flock: {cruise_speed: 250, foresight: %s}}\n"
                     "actors:\n"
                     "- {at: [16000, 10000], spawner: {kind: east, count: 100, spread: 1200}}\n"
                     "- {at: [24000, 10000], spawner: {kind: west, count: 100, spread: 1200}}\n",
                     foresight, foresight),
        NULL);
    // They are shown their way while they sort themselves out, and then left to it.
    for (uint32_t tick = 0; tick < 6 * TICKS_PER_SECOND; tick++) {
        for (Slot slot = 2; slot < rig.view->actors.count; slot++) {
            float way = rig.view->motions.items[slot].position.x < 20000 ? 250 : -250;
            bodies_want_velocity(rig.world, slot, (Vec2){way, 0}, 2);
        }
        rig_run(&rig, 1);
    }
    uint64_t before = rig.view->totals.contacts;
    rig_run(&rig, 25 * TICKS_PER_SECOND);
    uint64_t touches = rig.view->totals.contacts - before;
    rig_close(&rig);
    arena_free(&arena);
    return touches;
}

static void foresight_cuts_the_touches_of_crossing_flocks(void **state)
{
    (void)state;
    uint64_t blind = touches_of_crossing_flocks("0"), seeing = touches_of_crossing_flocks("1.5");
    print_message("touches: %u with no foresight, %u with\n", (unsigned)blind, (unsigned)seeing);
    assert_true(blind > 100);
    assert_true(seeing * 5 < blind);
}

static void touch_counts_once_for_each_body_until_it_is_clear_again(void **state)
{
    (void)state;
    Rig rig = rig_open(FIELD "kinds: {puck: {flock: {" PUCK ", foresight: 0}}}\n"
                             "actors:\n"
                             "- {kind: puck, at: [9000, 9000], velocity: [100, 0]}\n"
                             "- {kind: puck, at: [9400, 9000], velocity: [-100, 0]}\n"
                             "- {name: c, kind: puck, at: [500, 5000], velocity: [-100, 20]}\n",
                       NULL);
    rig_run(&rig, 3 * TICKS_PER_SECOND);
    assert_int_equal(rig.view->totals.contacts, 2);
    rig_run(&rig, 5 * TICKS_PER_SECOND);
    assert_near(rig_position(&rig, "c").x, 50, 1);
    assert_int_equal(rig.view->totals.contacts, 3);
    rig_close(&rig);
}

static void foresight_turns_a_body_from_the_worlds_wall(void **state)
{
    (void)state;
    Rig rig = rig_open("world: {size: [5000, 5000]}\n"
                       "actors: [{at: [2500, 2500], flock: {cruise_speed: 300}}]\n",
                       NULL);
    rig_run(&rig, 60 * TICKS_PER_SECOND);
    assert_int_equal(rig.view->totals.contacts, 0);
    assert_true(vec2_length(rig.view->motions.items[0].velocity) > 100);
    rig_close(&rig);
}

#define FOLD "- {at: [10000, 10000], pen: {half_width: 2000, half_height: 6000, "

// Pulls every member toward the fold's middle, and returns how far right the farthest has got.
static float press_to_the_fold(Rig *rig, uint32_t ticks, float speed)
{
    float rightmost = 0;
    for (uint32_t tick = 0; tick < ticks; tick++) {
        for (Slot slot = 0; slot < rig->view->actors.count; slot++) {
            if (rig->view->actors.items[slot].neighbour_radius > 0) {
                Vec2 position = rig->view->motions.items[slot].position;
                Vec2 way = vec2_subtract((Vec2){position.x < 7900 ? 8200 : 10000, 10000}, position);
                way = vec2_scale(vec2_direction_or(way, (Vec2){1, 0}), speed);
                bodies_want_velocity(rig->world, slot, way, 4);
                rightmost = float_max(rightmost, position.x);
            }
        }
        rig_run(rig, 1);
    }
    return rightmost;
}

static void fast_or_pressed_bodies_stay_on_their_side_of_a_fence(void **state)
{
    (void)state;
    Rig rig =
        rig_open(FIELD "kinds:\n"
                       "  ball: {flock: {foresight: 0}}\n"
                       "  shot: {radius: 5, max_speed: 30000, flock: {foresight: 0}}\n"
                       "actors:\n" FOLD "gate: right}}\n"
                       "- {at: [6500, 10000], spawner: {kind: ball, count: 150, spread: 1200}}\n"
                       "- {at: [2000, 10000], spawner: {kind: shot, count: 10, spread: 500}}\n",
                 NULL);
    float rightmost = press_to_the_fold(&rig, 8 * TICKS_PER_SECOND, 30000);
    assert_true(rightmost > 7950 && rightmost < 8000);
    rig_close(&rig);
}

static void whole_crowd_gets_through_a_doorway(void **state)
{
    (void)state;
    Rig rig =
        rig_open(FIELD "kinds: {ball: {flock: {}}}\n"
                       "actors:\n" FOLD "gate: left, gate_width: 400}}\n"
                       "- {at: [6000, 10000], spawner: {kind: ball, count: 60, spread: 1200}}\n",
                 NULL);
    press_to_the_fold(&rig, 60 * TICKS_PER_SECOND, 300);
    assert_int_equal(rig.view->totals.penned, 60);
    rig_close(&rig);
}

static void extreme_settings_never_give_a_nan_or_leave_the_world(void **state)
{
    (void)state;
    Rig rig = rig_open(
        "world: {size: [3000, 3000]}\n"
        "kinds:\n"
        "  mote: {radius: 1, max_speed: 100000, flock: {neighbour_radius: 100000, "
        "rest_distance: 100000, responsiveness: 1000, alignment: 1000, damping: 1000, "
        "foresight: 60, fear: 100000, fear_radius: 100000}}\n"
        "  slug: {max_speed: 0, flock: {neighbour_radius: 1, rest_distance: 0, fear_radius: 0}}\n"
        "  bull: {radius: 1400, max_speed: 100000, flock: {cruise_speed: 100000, foresight: "
        "1e-30}}\n"
        "actors:\n"
        "- {at: [1500, 1500], spawner: {kind: mote, count: 30}}\n"
        "- {at: [1500, 1500], spawner: {kind: slug, count: 5}}\n"
        "- {at: [1500, 1500], spawner: {kind: bull, count: 2}}\n"
        "- {at: [1500, 1500], player_start: {}}\n",
        NULL);
    rig_join(&rig, 1, NULL, false);
    for (uint32_t tick = 0; tick < 100; tick++) {
        rig_run(&rig, 1);
        for (Slot slot = 0; slot < rig.view->actors.count; slot++) {
            Motion motion = rig.view->motions.items[slot];
            assert_true(box_contains((Box){.max = rig.view->size}, motion.position));
            assert_true(vec2_length(motion.velocity) <= 100001);
            assert_true(fabsf(rig.view->headings.items[slot]) <= 180);
        }
    }
    rig_close(&rig);
}

#define START "- {at: [9000, 9000], player_start: {}}\n"

static void fear_falls_with_distance_and_a_bark_widens_it_for_a_time(void **state)
{
    (void)state;
    Rig rig =
        rig_open(FIELD "actors:\n" START "- {name: near, at: [9000, 8000], flock: {" PUCK "}}\n"
                       "- {name: far, at: [11000, 9000], flock: {" PUCK "}}\n",
                 NULL);
    ActorId herder = rig_join(&rig, 1, NULL, false);
    Motion before = motion_of(&rig, "near");
    rig_run(&rig, 1);
    assert_near(motion_of(&rig, "near").velocity.y - before.velocity.y,
                -400 * (1 - (9000 - before.position.y) / 1500.0) / 30, 1e-3);
    assert_stays_still(&rig, "far", 5);

    rig_input(&rig, (Input){INPUT_CALL, 1, .call = {.actor = herder, .name = "bark"}});
    assert_near(motion_of(&rig, "far").velocity.x, 3 * 400 * (1 - 2000 / 3000.0) / 30, 1e-3);
    rig_save_and_restore(&rig);
    rig_run(&rig, 13);
    float nearly = motion_of(&rig, "far").velocity.x;
    rig_run(&rig, 1);
    float last = motion_of(&rig, "far").velocity.x;
    rig_run(&rig, 5);
    assert_true(nearly < last && motion_of(&rig, "far").velocity.x == last);
    rig_close(&rig);
}

static void only_members_that_count_herders_keep_with_one(void **state)
{
    (void)state;
    Rig rig = rig_open(FIELD "actors:\n" START "- {name: pet, at: [9600, 9000], "
                             "flock: {group: a, fear: 0, count_herders: true}}\n"
                             "- {name: wild, at: [8400, 9000], flock: {group: b, fear: 0}}\n",
                       NULL);
    rig_join(&rig, 1, NULL, false);
    assert_stays_still(&rig, "wild", 20 * TICKS_PER_SECOND);
    assert_near(vec2_distance(rig_position(&rig, "pet"), (Vec2){9000, 9000}), 200, 1);
    rig_close(&rig);
}

static void bodies_yield_to_a_herder_who_yields_to_none(void **state)
{
    (void)state;
    Rig rig =
        rig_open(FIELD "actors:\n" START "- {name: a, at: [9600, 9020], flock: {fear: 0}}\n", NULL);
    Slot herder = id_slot(rig_join(&rig, 1, NULL, false));
    rig_input(&rig, (Input){INPUT_STEER, 1, .steer = {STEER_FULL / 4, 0}});
    for (uint32_t tick = 0; tick < 5 * TICKS_PER_SECOND; tick++) {
        rig_run(&rig, 1);
        Vec2 position = rig.view->motions.items[herder].position;
        assert_true(position.y == 9000);
        assert_true(vec2_distance(position, rig_position(&rig, "a")) > 80);
    }
    assert_true(rig_position(&rig, "a").y > 9090);
    rig_close(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lone_pair_comes_to_rest_at_its_rest_distance),
        cmocka_unit_test(members_on_one_spot_part),
        cmocka_unit_test(cruiser_sets_off_along_its_heading),
        cmocka_unit_test(speed_is_limited),
        cmocka_unit_test(bodies_exactly_head_on_pass_without_touching),
        cmocka_unit_test(foresight_cuts_the_touches_of_crossing_flocks),
        cmocka_unit_test(touch_counts_once_for_each_body_until_it_is_clear_again),
        cmocka_unit_test(foresight_turns_a_body_from_the_worlds_wall),
        cmocka_unit_test(fast_or_pressed_bodies_stay_on_their_side_of_a_fence),
        cmocka_unit_test(whole_crowd_gets_through_a_doorway),
        cmocka_unit_test(extreme_settings_never_give_a_nan_or_leave_the_world),
        cmocka_unit_test(fear_falls_with_distance_and_a_bark_widens_it_for_a_time),
        cmocka_unit_test(only_members_that_count_herders_keep_with_one),
        cmocka_unit_test(bodies_yield_to_a_herder_who_yields_to_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
