#include "unit/vehicle/layouts.h"

#include "base/random.h"
#include "geometry/trig.h"

static const float SIDE_CM = 30000;
static const Vec2 MIDDLE = {15000, 15000};

enum {
    MOST_CARS = 32
};

// Everything is laid out about the origin, and then turned by any angle.
typedef struct Draft {
    Roads roads;
    Random random;
    Vec2 turn;
    Vec2 starts[MOST_CARS];
} Draft;

static float between(Draft *draft, float low, float high)
{
    return random_between(&draft->random, low, high);
}

static uint32_t one_of(Draft *draft, uint32_t least, uint32_t most)
{
    return least + random_below(&draft->random, most - least + 1);
}

static Vec2 place(const Draft *draft, Vec2 local)
{
    return vec2_add(MIDDLE, vec2_rotate(local, draft->turn));
}

static Vec2 on_arm(float degrees, float out_cm, float right_cm)
{
    return vec2_rotate((Vec2){out_cm, right_cm}, trig_direction(degrees));
}

static void add_fence(Draft *draft, const Vec2 *corners, uint32_t count)
{
    roads_write(&draft->roads, "- {obstacle: {shape: fence, points: [");
    for (uint32_t i = 0; i < count; i++) {
        Vec2 at = place(draft, corners[i]);
        roads_write(&draft->roads, "%s[%.0f, %.0f]", i > 0 ? ", " : "", at.x, at.y);
    }
    roads_write(&draft->roads, "]}}\n");
}

static void add_block(Draft *draft, Vec2 centre, float half_cm)
{
    Vec2 at = place(draft, centre);
    roads_write(
        &draft->roads,
        "- {at: [%.0f, %.0f], heading: %.2f, obstacle: {shape: square, half_width: %.0f}}\n", at.x,
        at.y, trig_heading(draft->turn), half_cm);
}

static bool take_start(Draft *draft, Vec2 at)
{
    for (uint32_t i = 0; i < draft->roads.car_count; i++) {
        if (vec2_distance(draft->starts[i], at) < 650) {
            return false;
        }
    }
    draft->starts[draft->roads.car_count] = at;
    return true;
}

// It starts somewhere on the side that closes the loop, if there is room.
static void add_looping_car(Draft *draft, const Vec2 *corners, uint32_t count)
{
    Vec2 points[64];
    for (uint32_t i = 0; i < count; i++) {
        points[i] = place(draft, corners[i]);
    }
    Vec2 at = vec2_lerp(points[count - 1], points[0], between(draft, 0.15f, 0.85f));
    if (take_start(draft, at)) {
        roads_add_car(&draft->roads, at, points, count, true);
    }
}

// A third of the points are ones to stop at.
static void add_shared_points(Draft *draft, const Vec2 *points, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        Vec2 at = place(draft, points[i]);
        roads_write(&draft->roads, "- {name: s%u, at: [%.0f, %.0f], control_point: {%s}}\n", i,
                    at.x, at.y,
                    one_of(draft, 0, 2) ? "" : "actions: [{do: wait, seconds: 2}, go_next]");
    }
}

static void add_roaming_car(Draft *draft, Vec2 local, float degrees, uint32_t point_count)
{
    Vec2 at = place(draft, local);
    if (!take_start(draft, at)) {
        return;
    }
    roads_write(&draft->roads,
                "- {name: car%u, kind: car, at: [%.0f, %.0f], heading: %.1f, "
                "route: {order: random, points: [s0",
                draft->roads.car_count++, at.x, at.y, degrees + trig_heading(draft->turn));
    for (uint32_t i = 1; i < point_count; i++) {
        roads_write(&draft->roads, ", s%u", i);
    }
    roads_write(&draft->roads, "]}}\n");
}

// A roundabout with an island. Each car takes the last exit, turns about, and comes again.
static void ring_fixed(Draft *draft)
{
    const uint32_t arms = one_of(draft, 3, 4), cars = one_of(draft, 14, 22), sides = 12;
    const float radius = between(draft, 900, 1700), arm_cm = between(draft, 8500, 10000);
    add_block(draft, (Vec2){0, 0}, radius * 0.4f);
    for (int tries = 0; draft->roads.car_count < cars && tries < 1000; tries++) {
        uint32_t arm = one_of(draft, 0, arms - 1), count = 0;
        Vec2 corners[64];
        for (uint32_t i = 0; i < arms; i++) {
            const uint32_t next = (arm + arms - 1) % arms;
            float in = 360.0f * (float)arm / (float)arms, out = 360.0f * (float)next / (float)arms;
            corners[count++] = on_arm(in, radius + 800, 250);
            for (uint32_t side = arm * sides / arms + 1; side % sides != next * sides / arms;
                 side++) {
                corners[count++] = on_arm(360.0f * (float)side / (float)sides, radius, 0);
            }
            corners[count++] = on_arm(out, radius + 800, -250);
            corners[count++] = on_arm(out, arm_cm, -250);
            corners[count++] = on_arm(out, arm_cm, 250);
            arm = next;
        }
        add_looping_car(draft, corners, count);
    }
}

// Points on a ring, some with an island within it, so that the lines cross everywhere.
static void ring_random(Draft *draft)
{
    const uint32_t count = one_of(draft, 5, 9), cars = one_of(draft, 4, 10);
    const float radius = between(draft, 3000, 7000);
    Vec2 points[9];
    for (uint32_t i = 0; i < count; i++) {
        points[i] = on_arm(360.0f * (float)i / (float)count, radius, 0);
    }
    add_shared_points(draft, points, count);
    if (one_of(draft, 0, 1)) {
        add_block(draft, (Vec2){0, 0}, between(draft, 300, 900));
    }
    while (draft->roads.car_count < cars) {
        Vec2 at = on_arm(between(draft, 0, 360), between(draft, 1700, radius), 0);
        add_roaming_car(draft, at, between(draft, 0, 360), count);
    }
}

static void add_four_blocks(Draft *draft, float block_cm, float half_street_cm)
{
    for (int i = 0; i < 4; i++) {
        add_block(draft, on_arm(90.0f * (float)i, block_cm / 2, block_cm / 2),
                  block_cm / 2 - half_street_cm);
    }
}

// Two-way streets round four blocks, too short for all who want them. Half have houses.
static void grid_fixed(Draft *draft)
{
    const float block_cm = between(draft, 2000, 3000);
    const uint32_t cars = one_of(draft, 14, 26);
    if (one_of(draft, 0, 1)) {
        add_four_blocks(draft, block_cm, between(draft, 600, 750));
    }
    for (int tries = 0; draft->roads.car_count < cars && tries < 1000; tries++) {
        // The sides of its rectangle, in blocks from the middle.
        float left = -(float)one_of(draft, 0, 1), right = left < 0 ? (float)one_of(draft, 0, 1) : 1;
        float top = -(float)one_of(draft, 0, 1), bottom = top < 0 ? (float)one_of(draft, 0, 1) : 1;
        bool is_clockwise = one_of(draft, 0, 1);
        float inset_cm = is_clockwise ? ROADS_LANE_CM : -ROADS_LANE_CM;
        Box box = box_grow(
            (Box){{left * block_cm, top * block_cm}, {right * block_cm, bottom * block_cm}},
            -inset_cm);
        const Vec2 clockwise[] = {box.min, {box.max.x, box.min.y}, box.max, {box.min.x, box.max.y}};
        Vec2 corners[4];
        for (uint32_t i = 0, first = one_of(draft, 0, 3); i < 4; i++) {
            corners[i] = clockwise[(first + (is_clockwise ? i : 4 - i)) % 4];
        }
        add_looping_car(draft, corners, 4);
    }
}

// Nine junctions with no lanes. Half have houses, across which the straight lines lead.
static void grid_random(Draft *draft)
{
    const float block_cm = between(draft, 3500, 7000);
    const uint32_t cars = one_of(draft, 4, 10);
    Vec2 points[9];
    for (int i = 0; i < 9; i++) {
        int column = i % 3 - 1, row = i / 3 - 1;
        points[i] = (Vec2){(float)column * block_cm, (float)row * block_cm};
    }
    add_shared_points(draft, points, 9);
    if (one_of(draft, 0, 1)) {
        add_four_blocks(draft, block_cm, between(draft, 600, 900));
    }
    while (draft->roads.car_count < cars) {
        float degrees = 90.0f * (float)one_of(draft, 0, 3);
        Vec2 at = on_arm(degrees, between(draft, -block_cm, block_cm),
                         block_cm * (float)one_of(draft, 0, 1));
        add_roaming_car(draft, at, degrees, 9);
    }
}

// Three arms, fenced all round, at 0, 90 and 180 degrees.
static void add_tee_fence(Draft *draft, float arm_cm, float half_cm)
{
    const float end_cm = arm_cm + 700;
    const Vec2 corners[] = {{end_cm, -half_cm}, {end_cm, half_cm},   {half_cm, half_cm},
                            {half_cm, end_cm},  {-half_cm, end_cm},  {-half_cm, half_cm},
                            {-end_cm, half_cm}, {-end_cm, -half_cm}, {end_cm, -half_cm}};
    add_fence(draft, corners, 9);
}

// Each car goes to and fro between two arms in its own lane, and has to turn about at their ends.
static void tee_fixed(Draft *draft)
{
    const float arm_cm = between(draft, 5000, 8000), lane = ROADS_LANE_CM;
    const uint32_t cars = one_of(draft, 4, 9);
    add_tee_fence(draft, arm_cm, between(draft, 480, 750));
    while (draft->roads.car_count < cars) {
        uint32_t arm = one_of(draft, 0, 2), count = 0;
        const uint32_t visits[] = {(arm + one_of(draft, 1, 2)) % 3, arm};
        Vec2 corners[6];
        for (int i = 0; i < 2; arm = visits[i++]) {
            float in = 90.0f * (float)arm, out = 90.0f * (float)visits[i];
            Vec2 corner = on_arm(in, 0, -lane);
            corners[count++] =
                arm + visits[i] == 2 ? corner : vec2_add(corner, on_arm(out, 0, lane));
            corners[count++] = on_arm(out, arm_cm, lane);
            corners[count++] = on_arm(out, arm_cm, -lane);
        }
        add_looping_car(draft, corners, count);
    }
}

static void tee_random(Draft *draft)
{
    const float arm_cm = between(draft, 4000, 8000);
    const uint32_t cars = one_of(draft, 3, 7);
    const Vec2 points[] = {{0, 0}, {arm_cm, 0}, {0, arm_cm}, {-arm_cm, 0}};
    add_tee_fence(draft, arm_cm, between(draft, 500, 800));
    add_shared_points(draft, points, 4);
    while (draft->roads.car_count < cars) {
        float degrees = 90.0f * (float)one_of(draft, 0, 2);
        add_roaming_car(draft, on_arm(degrees, between(draft, 1000, arm_cm), 0), degrees, 4);
    }
}

// A blind alley that opens on the yard. The narrowest are too narrow to pass or turn in. Returns
// the point near its end.
static Vec2 add_alley(Draft *draft, float degrees)
{
    const float mouth_cm = 2500, end_cm = mouth_cm + between(draft, 1500, 4000);
    const float half_cm = between(draft, 170, 500);
    const Vec2 corners[] = {on_arm(degrees, mouth_cm, -half_cm), on_arm(degrees, end_cm, -half_cm),
                            on_arm(degrees, end_cm, half_cm), on_arm(degrees, mouth_cm, half_cm)};
    add_fence(draft, corners, 4);
    return on_arm(degrees, end_cm - 500, 0);
}

// All drive to the end of one alley and out again, and then round the yard.
static void dead_end_fixed(Draft *draft)
{
    const uint32_t cars = one_of(draft, 2, 5);
    const Vec2 corners[] = {{0, 0}, add_alley(draft, 0), {0, 0}, {-3000, 4000}, {-7000, 0}};
    while (draft->roads.car_count < cars) {
        add_looping_car(draft, corners, 5);
    }
}

static void dead_end_random(Draft *draft)
{
    const uint32_t cars = one_of(draft, 2, 4);
    Vec2 points[5] = {{0, 0}, {-4000, 0}};
    for (int i = 0; i < 3; i++) {
        points[2 + i] = add_alley(draft, 90.0f * (float)(i - 1));
    }
    add_shared_points(draft, points, 5);
    while (draft->roads.car_count < cars) {
        Vec2 at = {between(draft, -3000, 1500), between(draft, -1500, 1500)};
        add_roaming_car(draft, at, between(draft, 0, 360), 5);
    }
}

Layout layout_generate(Arena *arena, uint64_t seed)
{
    static const struct {
        const char *name;
        void (*draw)(Draft *draft);
    } SORTS[LAYOUT_SORTS] = {
        {"ring, fixed", ring_fixed},        {"grid, fixed", grid_fixed},
        {"T-junction, fixed", tee_fixed},   {"dead end, fixed", dead_end_fixed},
        {"ring, random", ring_random},      {"grid, random", grid_random},
        {"T-junction, random", tee_random}, {"dead ends, random", dead_end_random},
    };
    Draft draft = {.roads = roads_begin(arena, SIDE_CM, ""), .random = random_stream(seed, 0)};
    draft.turn = trig_direction(between(&draft, 0, 360));
    SORTS[seed % LAYOUT_SORTS].draw(&draft);
    roads_write(&draft.roads, "seed: %u\n", (unsigned)seed);
    return (Layout){SORTS[seed % LAYOUT_SORTS].name, draft.roads.text};
}
