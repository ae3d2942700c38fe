// A spot is narrow if the nearest edge has another across from it, with too little room between for
// two to pass. Nothing here depends on the order of the edges, which a restore may change.

#include "world/walker/survey.h"

#include "world/ground/world_ground.h"
#include "world/walker/parked.h"

enum {
    // One query of the ground serves so many samples.
    BATCH_SAMPLES = 12,
    // So many samples beyond each end of a passage count as part of it.
    MOUTH_SAMPLES = 2,
    // A lane goes on for so many after a passage. If another begins by then, the two are one, since
    // there is no room to wait between them.
    EXIT_SAMPLES = 16,
    FORCED_SAMPLES = 64,
};

// Two edges are across from each other if the cosine between the ways to them is below this.
static const float ACROSS_COSINE = -0.35f;
// A walker allows for others of up to this many times its own size.
static const float MOST_SIZE_RATIO = 3;

// Steps along a path.
typedef struct Stepper {
    const Walker *walker;
    WalkerPath path;
    uint32_t next;
    Vec2 at, bearing;
    float spacing_cm, reach_cm;
    bool has_ended;
} Stepper;

static Stepper stepper_start(const World *world, const Walker *walker)
{
    return (Stepper){
        .walker = walker,
        .path = walker_path(world, walker),
        .next = walker->next,
        .at = actor_position(world, walker->slot),
        .bearing = walker_bearing(world, walker),
        .spacing_cm = lane_spacing_cm(actor_at(world, walker->slot)->radius),
        .reach_cm = walker_diversion(world, walker) ? -1 : walker->reach,
    };
}

// Gives the sample where it is, and moves on. It ends with the path, or where the walker arrives.
static LaneSample stepper_take(Stepper *stepper)
{
    LaneSample sample = {stepper->at, stepper->bearing, LANE_OPEN_CM};
    stepper->has_ended = stepper->next == stepper->path.count ||
                         (stepper->next + 1 == stepper->path.count &&
                          vec2_distance(stepper->at, stepper->walker->goal) <= stepper->reach_cm);
    for (float left_cm = stepper->spacing_cm; stepper->next < stepper->path.count;
         stepper->next++) {
        Vec2 leg = vec2_subtract(stepper->path.points[stepper->next], stepper->at);
        float length = vec2_length(leg);
        if (length > left_cm) {
            stepper->bearing = vec2_scale(leg, 1 / length);
            stepper->at = vec2_add_scaled(stepper->at, stepper->bearing, left_cm);
            break;
        }
        left_cm -= length;
        stepper->at = stepper->path.points[stepper->next];
    }
    return sample;
}

// The nearest point of an edge's surface, as seen from a sample.
typedef struct Side {
    Vec2 offset;
    float distance_cm;
} Side;

static Side side_of(Edge edge, Vec2 at)
{
    Vec2 offset = vec2_subtract(edge_nearest_point(edge, at), at);
    float to_middle = float_max(vec2_length(offset), 1e-3f);
    float distance_cm = float_max(to_middle - edge.radius, 1e-3f);
    return (Side){vec2_scale(offset, distance_cm / to_middle), distance_cm};
}

static bool side_is_before(Side a, Side b)
{
    if (a.distance_cm != b.distance_cm) {
        return a.distance_cm < b.distance_cm;
    }
    return a.offset.x != b.offset.x ? a.offset.x < b.offset.x : a.offset.y < b.offset.y;
}

static void measure_width(const Edges *edges, float passing_cm, LaneSample *sample)
{
    Side near = {.distance_cm = passing_cm}, far = near;
    for (uint32_t i = 0; i < edges->count; i++) {
        Side side = side_of(edges->items[i], sample->at);
        near = side_is_before(side, near) ? side : near;
    }
    for (uint32_t i = 0; i < edges->count && near.distance_cm < passing_cm / 2; i++) {
        Side side = side_of(edges->items[i], sample->at);
        float across = ACROSS_COSINE * side.distance_cm * near.distance_cm;
        far = vec2_dot(side.offset, near.offset) < across && side_is_before(side, far) ? side : far;
    }
    Vec2 span = vec2_subtract(far.offset, near.offset);
    if (far.distance_cm < passing_cm && vec2_length(span) < passing_cm) {
        Vec2 axis = vec2_direction_or(vec2_perp(span), sample->axis);
        sample->axis = vec2_dot(axis, sample->axis) < 0 ? vec2_scale(axis, -1) : axis;
        sample->width_cm = vec2_length(span);
    }
}

// The world's walls count too.
static void gather_edges(const World *world, Box box, Slot walker, Edges *edges)
{
    Vec2 size = parked_barriers(world, box, walker, edges).world_size;
    const Vec2 corners[] = {{0, 0}, {size.x, 0}, size, {0, size.y}, {0, 0}};
    const bool is_near[] = {box.min.y<0, box.max.x> size.x, box.max.y > size.y, box.min.x < 0};
    for (int i = 0; i < 4; i++) {
        if (is_near[i]) {
            ARRAY_PUSH(edges, (Edge){corners[i], corners[i + 1], 0});
        }
    }
}

// Appends up to `count` samples, and measures them.
static void add_batch(World *world, Stepper *stepper, uint32_t count)
{
    Walkers *walkers = walkers_of(world);
    LaneSamples *samples = &walkers->samples;
    uint32_t first = samples->count;
    Box box = {stepper->at, stepper->at};
    while (samples->count < first + count && !stepper->has_ended) {
        box = box_include(box, stepper->at);
        ARRAY_PUSH(samples, stepper_take(stepper));
    }
    Slot slot = stepper->walker->slot;
    float radius = actor_at(world, slot)->radius;
    float passing_cm =
        lane_passing_width_cm(radius, float_min(walkers->largest_radius, MOST_SIZE_RATIO * radius));
    gather_edges(world, box_grow(box, passing_cm), slot, &walkers->edges);
    for (uint32_t i = first; i < samples->count && walkers->edges.count > 1; i++) {
        measure_width(&walkers->edges, passing_cm, &samples->items[i]);
    }
}

// Carries each passage a little way on, in one direction along the lane.
static void extend_mouths(LaneSamples *samples, bool is_forward)
{
    LaneSample last = {0};
    for (uint32_t i = 0, left = 0; i < samples->count; i++) {
        LaneSample *sample = &samples->items[is_forward ? i : samples->count - 1 - i];
        if (sample_is_narrow(*sample)) {
            last = *sample;
            left = MOUTH_SAMPLES;
        } else if (left > 0) {
            *sample = (LaneSample){sample->at, last.axis, last.width_cm};
            left--;
        }
    }
}

bool survey_passage(World *world, const Walker *walker, float sight_cm)
{
    LaneSamples *samples = &walkers_of(world)->samples;
    Stepper stepper = stepper_start(world, walker);
    uint32_t end = (uint32_t)float_min(sight_cm / stepper.spacing_cm + 1, LANE_MOST_SAMPLES);
    bool is_found = false;
    samples->count = 0;
    while (samples->count < end && !stepper.has_ended) {
        uint32_t first = samples->count;
        add_batch(world, &stepper, end - first < BATCH_SAMPLES ? end - first : BATCH_SAMPLES);
        for (uint32_t i = first; i < samples->count && i < end; i++) {
            if (sample_is_narrow(samples->items[i])) {
                is_found = true;
                end =
                    i + EXIT_SAMPLES < LANE_MOST_SAMPLES ? i + 1 + EXIT_SAMPLES : LANE_MOST_SAMPLES;
            }
        }
    }
    if (is_found) {
        extend_mouths(samples, true);
        extend_mouths(samples, false);
    }
    return is_found;
}

void survey_as_narrow(World *world, const Walker *walker)
{
    LaneSamples *samples = &walkers_of(world)->samples;
    Stepper stepper = stepper_start(world, walker);
    for (samples->count = 0; samples->count < FORCED_SAMPLES && !stepper.has_ended;) {
        LaneSample sample = stepper_take(&stepper);
        sample.width_cm = 0;
        ARRAY_PUSH(samples, sample);
    }
}
