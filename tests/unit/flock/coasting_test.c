// Labels: long
//
// A large crowd coasts. Its twin is the same world in which everyone looks in every tick.

#include "unit/world/rig.h"

#include "base/random.h"
#include "world/flock/body_state.h"

enum {
    SHEEP = 2000,
    HERDERS = 20,
    SEEDS = 5,
};

// At the density of the plains.
#define ROAMING                                                                                    \
    "world: {size: [10900, 10900]}\n"                                                              \
    "kinds: {sheep: {flock: {cruise_speed: 200}}}\n"                                               \
    "actors:\n"                                                                                    \
    "  - {at: [5450, 5450], spawner: {kind: sheep, count: 2000, spread: [10800, 10800]}}\n"

#define DRIVE                                                                                      \
    "world: {size: [24000, 8000]}\n"                                                               \
    "kinds: {sheep: {flock: {}}}\n"                                                                \
    "actors:\n"                                                                                    \
    "  - {at: [7000, 4000], spawner: {kind: sheep, count: 2000, spread: [9000, 7800]}}\n"          \
    "  - {at: [600, 4000], player_start: {spread: [200, 7800]}}\n"                                 \
    "  - at: [18000, 4000]\n"                                                                      \
    "    pen: {half_width: 5900, half_height: 3900, gate: left, gate_width: 5000}\n"

typedef struct Measures {
    double spacing_cm, speed, contacts, penning_s;
} Measures;

static Rig open_with(const char *scene, WorldOptions options)
{
    Rig rig = rig_open(scene, NULL);
    world_destroy(rig.world);
    rig.world = world_create(rig.scene, &options);
    rig.options = options;
    for (PlayerId player = 1; player <= HERDERS; player++) {
        rig_join(&rig, player, "", false);
    }
    return rig;
}

static void step_herders(Rig *rig, const Steer *steers)
{
    Input inputs[HERDERS];
    for (uint32_t i = 0; i < HERDERS; i++) {
        inputs[i] = (Input){.type = INPUT_STEER, .player = i + 1, .steer = steers[i]};
    }
    rig_step(rig, inputs, HERDERS);
}

static void wander(Rig *rig, Random *random, uint32_t seconds)
{
    Steer steers[HERDERS];
    for (uint32_t tick = 0; tick < seconds * TICKS_PER_SECOND; tick++) {
        for (uint32_t i = 0; tick % TICKS_PER_SECOND == 0 && i < HERDERS; i++) {
            steers[i] = (Steer){(int8_t)((int)random_below(random, 255) - 127),
                                (int8_t)((int)random_below(random, 255) - 127)};
        }
        step_herders(rig, steers);
    }
}

// Over every fourth body: the distance to the nearest other, and the speed.
static Measures measure(const Rig *rig)
{
    const Grid *grid = &bodies_of(rig->world)->crowd.grid;
    Measures means = {.contacts = (double)rig->view->totals.contacts};
    for (uint32_t i = 0; i < grid->count; i += 4) {
        Motion own = grid_entry(grid, i).motion;
        float nearest = INFINITY;
        for (uint32_t j = 0; j < grid->count; j++) {
            float square = vec2_distance_squared(own.position, (Vec2){grid->x[j], grid->y[j]});
            nearest = j == i ? nearest : float_min(nearest, square);
        }
        means.spacing_cm += sqrtf(nearest) * 4.0 / grid->count;
        means.speed += vec2_length(own.velocity) * 4.0 / grid->count;
    }
    return means;
}

static Measures roam(WorldOptions options)
{
    Rig rig = open_with(ROAMING, options);
    Random random = random_stream(options.seed, 0);
    wander(&rig, &random, 15);
    Measures measures = measure(&rig);
    rig_close(&rig);
    return measures;
}

// The herders walk east in a line, until a quarter of the flock is penned.
static Measures drive(WorldOptions options)
{
    Rig rig = open_with(DRIVE, options);
    Steer steers[HERDERS];
    for (uint32_t i = 0; i < HERDERS; i++) {
        steers[i] = (Steer){40, 0};
    }
    while (rig.view->totals.penned < SHEEP / 4) {
        assert_true(rig.view->tick < 90 * TICKS_PER_SECOND);
        step_herders(&rig, steers);
    }
    Measures measures = measure(&rig);
    measures.penning_s = (double)rig.view->tick * TICK_SECONDS;
    rig_close(&rig);
    return measures;
}

// The two means differ by no more than the twin's own results do from seed to seed.
static void assert_within_spread(const char *what, const Measures *coasting, const Measures *twin,
                                 size_t member)
{
    double sums[2] = {0}, least = INFINITY, most = -INFINITY;
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        double exact = *(const double *)((const char *)&twin[seed] + member);
        sums[0] += *(const double *)((const char *)&coasting[seed] + member);
        sums[1] += exact;
        least = fmin(least, exact);
        most = fmax(most, exact);
    }
    print_message("%s: %.1f coasting, and %.1f (%.1f to %.1f) without\n", what, sums[0] / SEEDS,
                  sums[1] / SEEDS, least, most);
    assert_true(fabs(sums[0] - sums[1]) / SEEDS <= most - least);
}

static void compare(Measures (*run)(WorldOptions), bool pens)
{
    Measures coasting[SEEDS], twin[SEEDS];
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        WorldOptions options = {.seed = seed + 1, .simd = simd_choose()};
        coasting[seed] = run(options);
        options.never_coasts = true;
        twin[seed] = run(options);
        assert_true(coasting[seed].spacing_cm != twin[seed].spacing_cm);
    }
    assert_within_spread("spacing", coasting, twin, offsetof(Measures, spacing_cm));
    assert_within_spread("speed", coasting, twin, offsetof(Measures, speed));
    assert_within_spread("contacts", coasting, twin, offsetof(Measures, contacts));
    if (pens) {
        assert_within_spread("penning", coasting, twin, offsetof(Measures, penning_s));
    }
}

static void roaming_flock_keeps_its_spacing_speed_and_contacts(void **state)
{
    (void)state;
    compare(roam, false);
}

static void driven_flock_is_penned_as_soon(void **state)
{
    (void)state;
    compare(drive, true);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(roaming_flock_keeps_its_spacing_speed_and_contacts),
        cmocka_unit_test(driven_flock_is_penned_as_soon),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
