// Generated passages between two rooms, with walkers both ways. The time that they are allowed
// comes from the passage's own middle line, and owes nothing to the world's paths.

#include "base/random.h"
#include "unit/walker/layout.h"

enum {
    USUAL_LAYOUTS = 42,
    MOST_CORNERS = 6,
};

static const float WORLD_CM = 12000;

typedef enum Form {
    FORM_GATE, // a gap in a fence
    FORM_DOOR,
    FORM_CORRIDOR,
    FORM_SLANTED,
    FORM_DOG_LEG,
    FORM_WINDING,
    FORM_LOBBY, // two doors, with a small room between
    FORMS,
} Form;

typedef struct Passage {
    Vec2 middle[MOST_CORNERS]; // from west to east
    float half_width[MOST_CORNERS];
    uint32_t count;
    float length_cm;
} Passage;

static void go_on(Passage *passage, float cm, float degrees, float half_width)
{
    Vec2 step = {cm * (float)cos(degrees * M_PI / 180), cm * (float)sin(degrees * M_PI / 180)};
    passage->middle[passage->count] = vec2_add(passage->middle[passage->count - 1], step);
    passage->half_width[passage->count++] = half_width;
    passage->length_cm += cm;
}

static Passage draw_passage(Random *random, Form form, float half)
{
    Passage passage = {{{4500, WORLD_CM / 2}}, {half}, .count = 1};
    float sign = random_below(random, 2) ? 1 : -1;
    if (form == FORM_GATE || form == FORM_DOOR) {
        go_on(&passage, form == FORM_GATE ? 0 : random_between(random, 10, 200), 0, half);
    } else if (form == FORM_CORRIDOR || form == FORM_SLANTED) {
        float degrees = form == FORM_SLANTED ? sign * random_between(random, 5, 50) : 0;
        go_on(&passage, random_between(random, 300, 3000), degrees, half);
    } else if (form == FORM_LOBBY) {
        float room = half * random_between(random, 2, 6);
        go_on(&passage, 100, 0, half);
        go_on(&passage, 1, 0, room);
        go_on(&passage, random_between(random, 300, 1500), 0, room);
        go_on(&passage, 1, 0, half);
        go_on(&passage, 100, 0, half);
    } else {
        for (int i = 0; i < (form == FORM_DOG_LEG ? 3 : 4); i++) {
            float degrees =
                form == FORM_DOG_LEG ? sign * 90 * (float)(i % 2) : random_between(random, -50, 50);
            go_on(&passage, random_between(random, 400, 800), degrees, half);
        }
    }
    return passage;
}

static Vec2 leg_normal(const Passage *passage, uint32_t leg)
{
    Vec2 along = vec2_subtract(passage->middle[leg + 1], passage->middle[leg]);
    return vec2_perp(vec2_direction_or(along, (Vec2){1, 0}));
}

// All the ground to one side of the passage, out to the world's edge. Its corners are mitred.
static void add_wall(Layout *layout, const Passage *passage, float side)
{
    const char *points = "";
    Vec2 first = {0}, last = {0};
    for (uint32_t i = 0; i < passage->count; i++) {
        Vec2 before = leg_normal(passage, i > 0 ? i - 1 : 0);
        Vec2 after = leg_normal(passage, i + 1 < passage->count ? i : i - 1);
        last = vec2_add_scaled(passage->middle[i], vec2_add(before, after),
                               side * passage->half_width[i] / (1 + vec2_dot(before, after)));
        first = i == 0 ? last : first;
        points = arena_format(&layout->arena, "%s[%g, %g], ", points, last.x, last.y);
    }
    float edge = side > 0 ? WORLD_CM : 0;
    if (passage->length_cm == 0) {
        layout_add(layout, "obstacle: {shape: fence, thickness: 10, points: [[%g, %g], [%g, %g]]}",
                   first.x, first.y + 5 * side, first.x, edge);
    } else {
        layout_add(layout, "obstacle: {shape: polygon, points: [%s[%g, %g], [%g, %g]]}", points,
                   last.x, edge, first.x, edge);
    }
}

typedef struct Party {
    uint32_t count;
    float radius, speed;
    bool leaves; // at its goal, or else it stays there
} Party;

// Puts a party before one mouth, bound for a point beyond the other. Returns the seconds that it
// would take alone: the longest way, and a body's length for each that follows.
static double add_party(Layout *layout, Random *random, const Passage *passage, Party party,
                        bool is_eastward)
{
    float way = is_eastward ? 1 : -1, pitch = 2.6f * party.radius;
    Vec2 entry = passage->middle[is_eastward ? 0 : passage->count - 1];
    Vec2 exit = passage->middle[is_eastward ? passage->count - 1 : 0];
    Vec2 goal = {exit.x + way * random_between(random, 900, 1500),
                 exit.y + random_between(random, -900, 900)};
    layout_add(layout, "name: goal%d, at: [%g, %g], control_point: {reach: 100, actions: [%s]}",
               is_eastward, goal.x, goal.y, party.leaves ? "destroy" : "");
    Vec2 front = {entry.x - way * random_between(random, 250, 900),
                  entry.y + random_between(random, -900, 400)};
    uint32_t abreast = 1 + random_below(random, 5);
    float farthest_cm = 0;
    for (uint32_t i = 0; i < party.count; i++) {
        uint32_t rank = i / abreast;
        Vec2 at = {front.x - way * pitch * (float)rank, front.y + pitch * (float)(i % abreast)};
        farthest_cm = float_max(farthest_cm, vec2_distance(at, entry));
        layout_add(layout, "at: [%g, %g], radius: %g, max_speed: %g, route: {points: [goal%d]}",
                   at.x, at.y, party.radius, party.speed, is_eastward);
    }
    float file_cm = 2 * party.radius * (float)(party.count - 1);
    return (farthest_cm + passage->length_cm + vec2_distance(exit, goal) + file_cm) / party.speed;
}

typedef struct Trial {
    Rig rig;
    uint32_t walkers;
    double one_after_the_other_s;
} Trial;

static Trial open_trial(uint64_t seed)
{
    Random random = random_stream(seed, 19);
    float radius = seed % 3 ? 50 : (float)(25 + 5 * random_below(&random, 8));
    float bodies = seed % 5 == 0 ? 1.1f : seed % 5 == 1 ? 2 : random_between(&random, 1.1f, 2);
    Passage passage = draw_passage(&random, (Form)(seed % FORMS), bodies * radius);
    Layout layout = layout_begin(WORLD_CM, WORLD_CM);
    add_wall(&layout, &passage, 1);
    add_wall(&layout, &passage, -1);

    Trial trial = {.walkers = seed % 4 == 0 ? 30 : 2 + random_below(&random, 29)};
    uint32_t fewest = trial.walkers > 20 ? trial.walkers - 20 : 1;
    uint32_t eastward = fewest + random_below(&random, trial.walkers - 2 * fewest + 1);
    for (int is_eastward = 0; is_eastward < 2; is_eastward++) {
        Party party = {is_eastward ? eastward : trial.walkers - eastward, radius,
                       seed % 2 ? 300 : random_between(&random, 150, 500),
                       random_below(&random, 2)};
        trial.one_after_the_other_s += add_party(&layout, &random, &passage, party, is_eastward);
    }
    trial.rig = layout_open(&layout);
    return trial;
}

static void all_get_through_within_three_times_one_side_after_the_other(void **state)
{
    (void)state;
    Seeds seeds = layout_seeds(USUAL_LAYOUTS);
    double worst = 0, sum = 0;
    for (uint64_t seed = seeds.first; seed < seeds.end; seed++) {
        Trial trial = open_trial(seed);
        print_message("seed %u: %u walkers\n", (unsigned)seed, trial.walkers);
        double seconds =
            run_until_arrivals(&trial.rig, trial.walkers, 3 * trial.one_after_the_other_s);
        double times = seconds / trial.one_after_the_other_s;
        assert_int_equal(rig_count(&trial.rig, EVENT_BLOCKED, NULL), 0);
        worst = times > worst ? times : worst;
        sum += times;
        rig_close(&trial.rig);
    }
    print_message("%.2f times on average, and %.2f at worst\n",
                  sum / (double)(seeds.end - seeds.first), worst);
}

static void restored_world_keeps_step_while_walkers_take_turns(void **state)
{
    (void)state;
    Seeds seeds = layout_seeds(FORMS);
    for (uint64_t seed = seeds.first; seed < seeds.end; seed++) {
        Trial unbroken = open_trial(seed), restored = open_trial(seed);
        for (int round = 0; round < 40; round++) {
            rig_save_and_restore(&restored.rig);
            rig_run(&restored.rig, 17);
            rig_run(&unbroken.rig, 17);
            assert_int_equal(world_hash(restored.rig.world), world_hash(unbroken.rig.world));
        }
        rig_close(&unbroken.rig);
        rig_close(&restored.rig);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_get_through_within_three_times_one_side_after_the_other),
        cmocka_unit_test(restored_world_keeps_step_while_walkers_take_turns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
