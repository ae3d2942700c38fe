// The kernel against a plain reading of its rules: every pair, in doubles, with no grid.

#include "unit/testing.h"

#include "crowd/sample.h"
#include "crowd/traits.h"
#include "unit/flock/any_traits.h"
#include "unit/flock/builds.h"

static const double DT = 1.0 / 30;

typedef struct Point {
    double x, y;
} Point;

typedef struct Expected {
    Point velocity;
    double gap;
    double largest_term; // what rounding errors are in proportion to
} Expected;

typedef struct Meetings {
    Expected contact, swerve;
    double contacts, urgency, gap;
} Meetings;

static Point widen(Vec2 v)
{
    return (Point){v.x, v.y};
}

static Point difference(Vec2 a, Vec2 b)
{
    return (Point){(double)a.x - b.x, (double)a.y - b.y};
}

static double dot(Point a, Point b)
{
    return a.x * b.x + a.y * b.y;
}

static void change(Expected *expected, Point direction, double factor)
{
    expected->velocity.x += direction.x * factor;
    expected->velocity.y += direction.y * factor;
    expected->largest_term =
        fmax(expected->largest_term, sqrt(dot(direction, direction)) * fabs(factor));
}

static GridEntry circle(const CrowdInput *input, uint32_t index)
{
    if (index >= input->link_count) {
        return input->entries[index - input->link_count];
    }
    GridLink link = input->links[index];
    return (GridEntry){input->motions[link.id], link.id, link.traits};
}

static void add_share(Expected *expected, const Expected *part, double share)
{
    change(expected, part->velocity, share);
    expected->largest_term = fmax(expected->largest_term, part->largest_term * share);
}

static void add_flocking(Expected *expected, const CrowdInput *input, GridEntry self,
                         double contact_share)
{
    const Traits *own = &input->traits[self.traits];
    Point position = {0, 0}, velocity = {0, 0};
    Expected spacing = {0};
    double count = 0, stiffness = 1;
    double shift = fmax(
        0, pow(own->rest_distance / (double)float_max(own->neighbour_radius, own->radius), 3) - 1);
    for (uint32_t i = 0; i < input->link_count + input->entry_count; i++) {
        GridEntry other = circle(input, i);
        uint32_t group = input->traits[other.traits].group;
        Point o = difference(other.motion.position, self.motion.position);
        double d = sqrt(dot(o, o));
        if (d <= own->neighbour_radius &&
            (group == own->group || (group == GROUP_HERDERS && own->count_herders))) {
            count++;
            position =
                (Point){position.x + other.motion.position.x, position.y + other.motion.position.y};
            velocity =
                (Point){velocity.x + other.motion.velocity.x, velocity.y + other.motion.velocity.y};
            double nearness = pow(own->rest_distance / fmax(d, own->radius), 3);
            change(&spacing, o, -own->responsiveness * nearness / 2 * DT);
            change(&spacing, o, own->responsiveness * shift / 2 * DT);
            stiffness += d > 0 ? 2 * nearness : 0;
        }
    }
    Point p = widen(self.motion.position), v = widen(self.motion.velocity);
    if (count > 0) {
        double load = traits_are_stiff(own) ? own->responsiveness * stiffness * DT * DT / 0.5 : 0;
        double calming = pow(fmin(load, 1), 2) * (15 - own->damping / 2);
        change(&spacing, (Point){position.x / count - p.x, position.y / count - p.y},
               own->responsiveness * DT);
        add_share(expected, &spacing, contact_share / fmax(load, 1));
        change(expected, (Point){velocity.x / count - v.x, velocity.y / count - v.y},
               fmax(own->alignment, calming) * DT);
    }
    double speed = sqrt(dot(v, v));
    if (own->cruise_speed == 0) {
        change(expected, v, -own->damping * DT);
    } else if (speed > 0) {
        change(expected, v, (own->cruise_speed - speed) / speed * DT);
    }
}

static void add_meeting(Meetings *sums, const CrowdInput *input, GridEntry self, GridEntry other)
{
    const Traits *own = &input->traits[self.traits];
    double r = (double)own->radius + input->traits[other.traits].radius;
    Point o = difference(other.motion.position, self.motion.position);
    if (o.x == 0 && o.y == 0) {
        o = difference(crowd_parting_spot(other.id), crowd_parting_spot(self.id));
    }
    Point w = difference(self.motion.velocity, other.motion.velocity);
    double d = sqrt(dot(o, o));
    if (d > fmax(750, r + 650)) {
        return;
    }
    sums->gap = fmin(sums->gap, d - r);
    Point n = {o.x / d, o.y / d};
    double excess = fmax(0, dot(w, n) - (d - r) / DT);
    change(&sums->contact, n, -0.25 * excess);
    sums->contacts += excess > 0;

    double s = r + 30, a = dot(w, w), b = dot(o, w), c = o.x * w.y - o.y * w.x;
    double q = a * s * s - c * c;
    if (own->foresight > 0 && dot(o, widen(self.motion.velocity)) > 0 && b > 0 && q > 0 && a > 1) {
        double t = fmax(0, (b - sqrt(q)) / a);
        double turn = 6 * fmax(0, 1 - t / own->foresight) * q / (a * s * s);
        change(&sums->swerve, (Point){-w.y, w.x}, (c > 0 ? turn : -turn) * DT);
        sums->urgency += turn / 6;
    }
}

static Band band_or_none(const CrowdInput *input, GridEntry self, bool followed)
{
    Heeded heeded = input->heeded ? input->heeded[self.traits] : (Heeded){NO_BAND, NO_BAND};
    uint32_t index = followed ? heeded.followed : heeded.feared;
    return index == NO_BAND ? (Band){0} : input->bands[index];
}

static bool lists(const Band *band, uint32_t id)
{
    bool found = false;
    for (uint32_t i = 0; i < band->members.count; i++) {
        found |= band->members.items[i].id == id;
    }
    return found;
}

static void add_following(Expected *expected, const Traits *own, const Band *band, GridEntry self,
                          double most)
{
    double nearest = own->fear_radius;
    Point pull = {0, 0};
    for (uint32_t i = 0; i < band->members.count; i++) {
        const BandMember *leader = &band->members.items[i];
        Point o = difference(leader->motion.position, self.motion.position);
        double d = sqrt(dot(o, o));
        if (d > 0 && d < nearest) {
            double closing = dot(difference(self.motion.velocity, leader->motion.velocity), o) / d;
            double a = 2 * (d - leader->radius - own->rest_distance - closing);
            a = fmin(fmax(a, -most), most);
            pull = (Point){a * o.x / d, a * o.y / d};
            nearest = d;
        }
    }
    change(expected, pull, DT);
}

static void add_fear(Expected *expected, const CrowdInput *input, GridEntry self)
{
    const Traits *own = &input->traits[self.traits];
    const Band feared = band_or_none(input, self, false),
               followed = band_or_none(input, self, true);
    Point push = {0, 0};
    double cap = 0;
    for (uint32_t i = 0; i < input->threat_count + feared.members.count; i++) {
        const Threat *threat =
            i < input->threat_count
                ? &input->threats[i]
                : &(Threat){feared.members.items[i - input->threat_count].motion.position, 1, 1,
                            IN_NO_BAND};
        Point away = difference(self.motion.position, threat->position);
        double d = sqrt(dot(away, away)), range = (double)own->fear_radius * threat->reach;
        if (d > 0 && d < range && !lists(&feared, threat->id) && !lists(&followed, threat->id)) {
            double fear = (double)own->fear * threat->strength;
            push.x += fear * (1 - d / range) * away.x / d;
            push.y += fear * (1 - d / range) * away.y / d;
            cap = fmax(cap, fear);
        }
    }
    double length = sqrt(dot(push, push));
    change(expected, push, (length > cap ? cap / length : 1) * DT);
    add_following(expected, own, &followed, self, fmax(own->fear - length, 0));
}

static Expected brute_force(const CrowdInput *input, GridEntry self)
{
    const Traits *own = &input->traits[self.traits];
    Meetings meetings = {.gap = CLEAR_GAP_CM};
    for (uint32_t i = 0; i < input->link_count + input->entry_count; i++) {
        if (circle(input, i).id != self.id) {
            add_meeting(&meetings, input, self, circle(input, i));
        }
    }
    bool is_stiff = traits_are_stiff(own);
    double contact_share = is_stiff ? 1 / fmax(1, meetings.contacts / 1.25) : 1;
    Expected expected = {.gap = meetings.gap};
    change(&expected, widen(self.motion.velocity), 1);
    add_share(&expected, &meetings.contact, contact_share);
    add_share(&expected, &meetings.swerve, is_stiff ? 1 / fmax(1, meetings.urgency) : 1);
    if (own->group < GROUP_HERDERS) {
        add_flocking(&expected, input, self, contact_share);
        add_fear(&expected, input, self);
    }
    return expected;
}

// Every build gives the scalar one's bits, and those are the formulas' within rounding. In a
// clump they are held to the sample that the crowd took.
static void check_against_brute_force(const CrowdInput *input)
{
    Crowd crowd = {0}, wide = {0};
    crowd_steer(&crowd, input, kernel_scalar, NULL);
    const Grid *grid = &crowd.grid;
    assert_int_equal(grid->count, input->link_count + input->entry_count);
    CrowdInput seen = *input;
    if (crowd.seen != grid) {
        seen.link_count = 0;
        seen.entries = crowd.thinning.sample.items;
        seen.entry_count = crowd.thinning.sample.count;
    }
    for (uint32_t i = 0; i < grid->count; i++) {
        Expected expected = brute_force(&seen, grid_entry(grid, i));
        double tolerance = 1e-3 + 1e-4 * expected.largest_term;
        assert_near(crowd.vx[i], expected.velocity.x, tolerance);
        assert_near(crowd.vy[i], expected.velocity.y, tolerance);
        double heading = atan2(crowd.vy[i], (double)crowd.vx[i]) * 180 / M_PI;
        assert_near(remainder(crowd.heading[i] - heading, 360), 0, 1e-4);
        assert_near(crowd.gap_cm[i], expected.gap, 1e-3);
    }
    for (uint32_t build = 1; kernel_build(build); build++) {
        crowd_steer(&wide, input, kernel_build(build), NULL);
        assert_memory_equal(wide.vx, crowd.vx, grid->count * sizeof(float));
        assert_memory_equal(wide.vy, crowd.vy, grid->count * sizeof(float));
        assert_memory_equal(wide.gap_cm, crowd.gap_cm, grid->count * sizeof(float));
        crowd_free(&wide);
        wide = (Crowd){0};
    }
    crowd_free(&crowd);
}

static void kernel_equals_the_formulas_from_a_crush_to_a_scatter(void **state)
{
    (void)state;
    static const float SPACINGS_CM[] = {30, 120, 250, 600, 5000};
    for (uint64_t seed = 0; seed < 15; seed++) {
        Sample *sample = sample_create(seed, 20 + 61 * (uint32_t)seed, SPACINGS_CM[seed % 5]);
        check_against_brute_force(&sample->input);
        sample_destroy(sample);
    }
}

// Four sorts at a time, so that mild and stiff ones share blocks.
static void kernel_equals_the_formulas_at_any_settings(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 60; seed++) {
        Random random = random_stream(seed, 1);
        Sample *sample = sample_create(seed, 80, random_between(&random, 60, 600));
        Traits traits[4] = {sample->input.traits[0]};
        for (int i = 1; i < 4; i++) {
            traits[i] = traits_stabilize(any_flock_traits(&random));
        }
        for (uint32_t i = 0; i < 80; i++) {
            sample->links[i].traits = random_below(&random, 4);
        }
        sample->input.traits = traits;
        sample->input.entry_count = 0;
        check_against_brute_force(&sample->input);
        sample_destroy(sample);
    }
}

static void fear_of_many_herders_equals_the_formula(void **state)
{
    (void)state;
    Sample *sample = sample_create(20, 900, 500);
    Threat threats[150];
    for (uint32_t i = 0; i < 150; i++) {
        bool barks = i % 16 == 0;
        threats[i] = (Threat){sample->motions[i].position, barks ? 2.5f : 1, barks ? 3 : 1, i};
    }
    sample->input.threats = threats;
    sample->input.threat_count = 150;
    check_against_brute_force(&sample->input);
    sample_destroy(sample);
}

static void fear_and_following_of_bands_equal_the_formula(void **state)
{
    (void)state;
    // For each of the sample's traits: sheep, lambs, geese, oxen, walkers and herders.
    static const Heeded HEEDED[] = {{0, 1},       {NO_BAND, NO_BAND}, {0, 2},
                                    {NO_BAND, 2}, {NO_BAND, NO_BAND}, {NO_BAND, NO_BAND}};
    for (uint64_t seed = 1; seed <= 3; seed++) {
        Sample *sample = sample_create(seed, 700, 500);
        Band bands[3] = {0};
        for (uint32_t band = 0; band < 3; band++) {
            // No two of these share a spot, so each member's nearest is plain.
            for (uint32_t id = band; id < 700; id += 10 + 10 * band) {
                BandMember member = {sample->motions[id], (float)(id % 7 * 20), id};
                ARRAY_PUSH(&bands[band].members, member);
            }
            band_sort(&bands[band], sample->input.height_cm);
        }
        sample->input.heeded = HEEDED;
        sample->input.bands = bands;
        check_against_brute_force(&sample->input);
        for (uint32_t band = 0; band < 3; band++) {
            band_free(&bands[band]);
        }
        sample_destroy(sample);
    }
}

static void a_clump_in_a_band_is_sampled_and_the_rest_of_it_is_not(void **state)
{
    (void)state;
    Band band = {0};
    for (uint32_t id = 0; id < 5010; id++) {
        Vec2 spot = {id < 5000 ? 100 + (float)(id % 70) : 2000 * (float)(id - 4999), 100};
        ARRAY_PUSH(&band.members, (BandMember){.motion.position = spot, .id = id});
    }
    band_sort(&band, 10000);
    assert_int_equal(band.grid.count, MOST_SEEN_IN_SQUARE + 10);
    band_free(&band);
}

static void bodies_beyond_the_world_still_meet(void **state)
{
    (void)state;
    Sample *sample = sample_create(21, 400, 250);
    for (uint32_t i = 0; i < 400; i++) {
        sample->motions[i].position =
            vec2_subtract(sample->motions[i].position, (Vec2){2000, 2000});
    }
    sample->input.height_cm = 1000;
    check_against_brute_force(&sample->input);
    sample_destroy(sample);
}

static void one_giant_is_met_from_many_rows_away(void **state)
{
    (void)state;
    const Traits traits[] = {{.radius = 50, .foresight = 1.5f, .group = GROUP_NONE},
                             {.radius = 3000, .foresight = 1.5f, .group = GROUP_NONE}};
    Sample *sample = sample_create(22, 600, 400);
    for (uint32_t i = 0; i < 600; i++) {
        sample->links[i].traits = i == 100;
    }
    sample->input.traits = traits;
    sample->input.entry_count = 0;
    check_against_brute_force(&sample->input);
    sample_destroy(sample);
}

static void parting_spots_are_distinct_and_count_as_one_spot(void **state)
{
    (void)state;
    for (uint32_t id = 0; id < 1000; id++) {
        for (uint32_t other = 0; other < id; other++) {
            float distance = vec2_distance(crowd_parting_spot(id), crowd_parting_spot(other));
            assert_true(distance > 0 && distance < SAME_SPOT_CM);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kernel_equals_the_formulas_from_a_crush_to_a_scatter),
        cmocka_unit_test(kernel_equals_the_formulas_at_any_settings),
        cmocka_unit_test(fear_of_many_herders_equals_the_formula),
        cmocka_unit_test(fear_and_following_of_bands_equal_the_formula),
        cmocka_unit_test(a_clump_in_a_band_is_sampled_and_the_rest_of_it_is_not),
        cmocka_unit_test(bodies_beyond_the_world_still_meet),
        cmocka_unit_test(one_giant_is_met_from_many_rows_away),
        cmocka_unit_test(parting_spots_are_distinct_and_count_as_one_spot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
