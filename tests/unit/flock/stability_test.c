// No allowed setting makes a flock shake.

#include "unit/world/rig.h"

#include "crowd/traits.h"
#include "unit/flock/any_traits.h"

enum {
    MOST_MEMBERS = 40,
    WATCHED_TICKS = 30,
};

static const Traits DEFAULTS = {50, 600, 1.5f, 1, false, 750, 200, 2, 2, 0.5f, 0, 400, 1500};

// The members take the slots from 2 on.
static Rig open_flock(Traits traits, uint32_t count, float side_cm)
{
    Arena arena = {0};
    const char *keys = arena_format(
        &arena,
        "radius: %f, max_speed: %f, flock: {neighbour_radius: %f, rest_distance: %f, "
        "responsiveness: %f, alignment: %f, damping: %f, cruise_speed: %f, foresight: %f, "
        "fear: %f, fear_radius: %f, count_herders: %s}",
        traits.radius, traits.max_speed, traits.neighbour_radius, traits.rest_distance,
        traits.responsiveness, traits.alignment, traits.damping, traits.cruise_speed,
        traits.foresight, traits.fear, traits.fear_radius, traits.count_herders ? "true" : "false");
    float middle = side_cm / 2;
    Rig rig =
        rig_open(arena_format(&arena,
                              "world: {size: [%f, %f]}\nkinds: {sheep: {%s}}\nactors:\n"
                              "- {at: [%f, %f], spawner: {kind: sheep, count: %u, spread: 600}}\n"
                              "- {at: [%f, %f], player_start: {spread: 600}}\n",
                              side_cm, side_cm, keys, middle, middle, count, middle, middle),
                 NULL);
    arena_free(&arena);
    rig_run(&rig, 1);
    return rig;
}

typedef struct Unrest {
    float speed, shake; // means, in cm/s
} Unrest;

// A member shakes by as much as its velocity swings one way, back, and the first way again in
// three ticks. That leaves out bumps and turns, and sees a shake on top of a steady motion.
static Unrest watch(Rig *rig, uint32_t count)
{
    Vec2 seen[WATCHED_TICKS][MOST_MEMBERS];
    Unrest sums = {0};
    for (int tick = 0; tick < WATCHED_TICKS; tick++) {
        rig_run(rig, 1);
        for (uint32_t i = 0; i < count; i++) {
            seen[tick][i] = rig->view->motions.items[2 + i].velocity;
            sums.speed += vec2_length(seen[tick][i]);
            if (tick < 3) {
                continue;
            }
            Vec2 a = vec2_subtract(seen[tick - 2][i], seen[tick - 3][i]);
            Vec2 b = vec2_subtract(seen[tick - 1][i], seen[tick - 2][i]);
            Vec2 c = vec2_subtract(seen[tick][i], seen[tick - 1][i]);
            if (vec2_dot(a, b) < 0 && vec2_dot(b, c) < 0) {
                sums.shake +=
                    float_min(vec2_length(a), float_min(vec2_length(b), vec2_length(c))) / 2;
            }
        }
    }
    float samples = (float)(count * WATCHED_TICKS);
    return (Unrest){sums.speed / samples, sums.shake / samples};
}

// Half a centimetre a tick.
static const float UNSEEN_CM_S = 15;

static void no_setting_shakes_a_flock(void **state)
{
    (void)state;
    for (uint32_t seed = 0; seed < 200; seed++) {
        Random random = random_stream(seed, 0);
        Traits traits = any_flock_traits(&random);
        uint32_t count = 2 + random_below(&random, MOST_MEMBERS - 1);
        // One that cruises has room to run, and the rest may be pressed against the world's edge.
        Rig rig = open_flock(traits, count, traits.cruise_speed > 0 ? 1e6f : 8000);
        if (seed % 3 == 0) {
            rig_join(&rig, 1, NULL, false);
        }
        rig_run(&rig, 20 * TICKS_PER_SECOND);
        float shake = watch(&rig, count).shake;
        if (!(shake < UNSEEN_CM_S)) {
            fail_msg("the flock of seed %u shakes at %g cm/s", seed, shake);
        }
        rig_close(&rig);
    }
}

static void damped_flock_comes_to_rest_at_any_alignment_and_responsiveness(void **state)
{
    (void)state;
    for (uint32_t seed = 0; seed < 60; seed++) {
        Random random = random_stream(seed, 1);
        Traits traits = DEFAULTS;
        traits.responsiveness = any_setting(&random, 0, 2, 1000);
        traits.alignment = any_setting(&random, 0, 40, 1000);
        traits.damping = any_setting(&random, 10, 30, 1000);
        Rig rig = open_flock(traits, 20, 8000);
        rig_run(&rig, 30 * TICKS_PER_SECOND);
        assert_near(watch(&rig, 20).speed, 0, 5);
        rig_close(&rig);
    }
}

static void pair_rests_at_its_rest_distance_or_the_edge_of_its_sight(void **state)
{
    (void)state;
    for (uint32_t seed = 0; seed < 30; seed++) {
        Random random = random_stream(seed, 2);
        Traits traits = DEFAULTS;
        traits.neighbour_radius = 1300;
        traits.rest_distance = random_between(&random, 150, 2000);
        traits.responsiveness = random_between(&random, 20, 1000);
        traits.alignment = random_between(&random, 0, 1000);
        traits.damping = random_between(&random, 30, 100);
        Rig rig = open_flock(traits, 2, 8000);
        rig_run(&rig, 30 * TICKS_PER_SECOND);
        const Motion *pair = &rig.view->motions.items[2];
        float apart = vec2_distance(pair[0].position, pair[1].position);
        assert_near(apart, float_min(traits.rest_distance, 1300),
                    traits.rest_distance > 1300 ? 60 : 1);
        rig_close(&rig);
    }
}

static void long_foresight_does_not_keep_a_member_running(void **state)
{
    (void)state;
    for (int foresight = 2; foresight <= 60; foresight += 2) {
        Arena arena = {0};
        Rig rig = rig_open(arena_format(&arena,
                                        "world: {size: [8000, 8000]}\nactors: [{at: [4000, 4000], "
                                        "velocity: [500, 300], flock: {foresight: %d}}]",
                                        foresight),
                           NULL);
        rig_run(&rig, 20 * TICKS_PER_SECOND);
        assert_near(vec2_length(rig.view->motions.items[0].velocity), 0, 1);
        rig_close(&rig);
        arena_free(&arena);
    }
}

static void defaults_are_not_limited(void **state)
{
    (void)state;
    Traits limited = traits_stabilize(DEFAULTS);
    assert_memory_equal(&limited, &DEFAULTS, sizeof limited);
    assert_false(traits_are_stiff(&DEFAULTS));
}

static void fast_cruisers_neither_zigzag_nor_stick_in_a_corner(void **state)
{
    (void)state;
    for (uint32_t seed = 0; seed < 24; seed++) {
        Random random = random_stream(seed, 3);
        Traits traits = DEFAULTS;
        traits.cruise_speed = traits.max_speed = random_between(&random, 2000, 10000);
        uint32_t count = seed % 2 ? 10 : 1;
        Rig rig = open_flock(traits, count, random_between(&random, 3000, 15000));
        for (int second = 0; second < 20; second++) {
            Unrest unrest = watch(&rig, count);
            assert_true(unrest.shake < traits.cruise_speed / 200);
            assert_true(second < 3 || unrest.speed > traits.cruise_speed / 10);
            if (second == 10) {
                rig_save_and_restore(&rig);
            }
        }
        rig_close(&rig);
    }
}

static void cruiser_that_faces_into_a_corner_finds_its_way_out(void **state)
{
    (void)state;
    Rig rig = rig_open("world: {size: [4000, 4000]}\n"
                       "actors: [{at: [50, 50], heading: -135, flock: {cruise_speed: 200}}]",
                       NULL);
    rig_run(&rig, 10 * TICKS_PER_SECOND);
    assert_true(vec2_length(rig.view->motions.items[0].position) > 1000);
    rig_close(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_setting_shakes_a_flock),
        cmocka_unit_test(damped_flock_comes_to_rest_at_any_alignment_and_responsiveness),
        cmocka_unit_test(pair_rests_at_its_rest_distance_or_the_edge_of_its_sight),
        cmocka_unit_test(long_foresight_does_not_keep_a_member_running),
        cmocka_unit_test(defaults_are_not_limited),
        cmocka_unit_test(fast_cruisers_neither_zigzag_nor_stick_in_a_corner),
        cmocka_unit_test(cruiser_that_faces_into_a_corner_finds_its_way_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
