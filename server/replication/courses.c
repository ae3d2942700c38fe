// Decides when an actor needs a new course, and what it should be.
//
// The test is the client's own arithmetic on the rounded numbers that it holds, so rounding adds
// nothing to the error. Velocities come from the change in position, which is right for a body
// pressed against a wall and for an obstacle that an action moves. This is dead reckoning with an
// error threshold, as in Distributed Interactive Simulation (IEEE 1278.1).

#include <assert.h>

#include "geometry/trig.h"
#include "replication/tracks.h"

// A resting actor is put right once it is this far out. An outline is held to its rounding, since
// clients predict their herders against it.
static const float BALL_REST_TOLERANCE_CM = 1;
static const float POSE_REST_TOLERANCE_CM = 1.0f / COURSE_UNITS_PER_CM;
// A hair under the promise, for the last bits of a float.
static const float TOLERANCE_CM = RECKONING_TOLERANCE_CM - 0.2f;

// Every search of the grid has to allow for the longest step, so longer ones are told to everyone.
static const float LONGEST_STEP_CM = 200;

// How one actor moved in this tick.
typedef struct Step {
    Tick tick;
    Vec2 position, velocity, acceleration;
    float heading, turn;
} Step;

// A ball that is speeding up or turning will go on doing so for a while. Aiming between where it
// goes now and where it will then makes the course last longer.
static Vec2 lean(const Step *step)
{
    const float longest_lean_s = 0.45f;
    const float sag_cm = 6;
    float acceleration = vec2_length(step->acceleration);
    if (acceleration == 0) {
        return step->velocity;
    }
    float lean_s = float_min(longest_lean_s, sqrtf(sag_cm / acceleration));
    return vec2_add_scaled(step->velocity, step->acceleration, lean_s);
}

static Course pose_course(const Step *step)
{
    return (Course){.tick = step->tick,
                    .type = COURSE_POSE,
                    .x = course_round_length(step->position.x, 1),
                    .y = course_round_length(step->position.y, 1),
                    .vx = course_round_speed(step->velocity.x, 1),
                    .vy = course_round_speed(step->velocity.y, 1),
                    .heading = course_round_angle(step->heading),
                    .turn = course_round_angle(step->turn)};
}

static Course ball_course(const Step *step)
{
    Vec2 velocity = lean(step);
    Course course = {.tick = step->tick,
                     .type = COURSE_MOVE,
                     .x = course_round_length(step->position.x, MOVE_POSITION_STEP),
                     .y = course_round_length(step->position.y, MOVE_POSITION_STEP),
                     .vx = course_round_speed(velocity.x, MOVE_VELOCITY_STEP),
                     .vy = course_round_speed(velocity.y, MOVE_VELOCITY_STEP)};
    // With no velocity to face along, it needs its heading spelled out.
    return course.vx == 0 && course.vy == 0 ? pose_course(step) : course;
}

static bool is_moving(const Course *course)
{
    return course->vx != 0 || course->vy != 0 || course->turn != 0;
}

static float error_squared(const Course *course, Tick tick, Vec2 position)
{
    return vec2_distance_squared(course_position(course, (float)(int64_t)(tick - course->tick)),
                                 position);
}

// Returns whether it has a new course.
static bool update_ball(Tracks *tracks, const View *view, Slot slot)
{
    Course *course = &tracks->items[slot].course;
    Vec2 position = view->motions.items[slot].position;
    Vec2 last = tracks->previous.items[slot];
    bool at_rest = vec2_equal(position, last);
    float tolerance_cm = at_rest ? BALL_REST_TOLERANCE_CM : TOLERANCE_CM;
    if (!(error_squared(course, view->tick, position) > tolerance_cm * tolerance_cm) &&
        !(at_rest && is_moving(course))) {
        return false;
    }
    Vec2 velocity = vec2_scale(vec2_subtract(position, last), TICKS_PER_SECOND);
    Vec2 before = vec2_scale(vec2_subtract(last, tracks->positions.items[slot]), TICKS_PER_SECOND);
    Step step = {.tick = view->tick,
                 .position = position,
                 .velocity = velocity,
                 .acceleration = vec2_scale(vec2_subtract(velocity, before), TICKS_PER_SECOND),
                 .heading = view->headings.items[slot]};
    *course = at_rest ? pose_course(&step) : ball_course(&step);
    return true;
}

// Returns whether it has a new course.
static bool update_pose(Tracks *tracks, const View *view, Slot slot)
{
    Track *track = &tracks->items[slot];
    TrackExtra *extra = &tracks->extras.items[slot];
    Vec2 last = tracks->previous.items[slot];
    Step step = {.tick = view->tick,
                 .position = view->motions.items[slot].position,
                 .heading = view->headings.items[slot]};
    bool at_rest = vec2_equal(step.position, last) && step.heading == extra->heading;
    const Course *course = &track->course;
    if (at_rest && track->is_settled) {
        return false;
    }
    track->is_settled = at_rest;
    step.velocity = vec2_scale(vec2_subtract(step.position, last), TICKS_PER_SECOND);
    // A ball's heading is not followed from tick to tick, so one that has just become a parent has
    // no last heading to turn from.
    step.turn = course->type == COURSE_POSE ? trig_wrap_degrees(step.heading - extra->heading) : 0;
    extra->heading = step.heading;

    double age = (double)(int64_t)(view->tick - course->tick);
    float error_cm = vec2_distance(course_position(course, (float)age), step.position);
    float error_degrees = fabsf(trig_wrap_degrees(course_heading(course, age) - step.heading));
    float swing_cm = extra->reach_cm * error_degrees * (float)(TRIG_PI / 180);
    bool strayed = at_rest ? is_moving(course) || error_cm > POSE_REST_TOLERANCE_CM ||
                                 course_round_angle(step.heading) != course->heading
                           : error_cm + swing_cm > TOLERANCE_CM;
    if (!strayed && course->type == COURSE_POSE) {
        return false;
    }
    track->course = pose_course(&step);
    return true;
}

static bool is_plain_ball(const Track *track)
{
    return track->is_ball && !track->has_children;
}

// After a spawn or a teleport there is no last position to measure from.
static void start_course(Tracks *tracks, const View *view, Slot slot)
{
    Track *track = &tracks->items[slot];
    Motion motion = view->motions.items[slot];
    Step step = {.tick = view->tick,
                 .position = motion.position,
                 .velocity = motion.velocity,
                 .heading = view->headings.items[slot]};
    track->course = is_plain_ball(track) ? ball_course(&step) : pose_course(&step);
    track->is_settled = false;
    tracks->extras.items[slot].heading = step.heading;
    tracks->previous.items[slot] = vec2_add_scaled(motion.position, motion.velocity, -TICK_SECONDS);
}

// Returns the actor's news.
static uint32_t update_course(Tracks *tracks, const View *view, Slot slot)
{
    Track *track = &tracks->items[slot];
    uint32_t news = track->gathered;
    track->gathered = 0;
    if (track->rule == RULE_ABSENT) {
        return news;
    }
    if (news & (NEWS_SPAWNED | NEWS_JUMP)) {
        start_course(tracks, view, slot);
        return news | NEWS_COURSE | (news & NEWS_JUMP ? NEWS_RELEVANCY : 0);
    }
    bool is_new =
        is_plain_ball(track) ? update_ball(tracks, view, slot) : update_pose(tracks, view, slot);
    return news | (is_new ? NEWS_COURSE : 0);
}

void courses_doubt(Tracks *tracks, Slot slot)
{
    tracks->guesses.items[slot / LANES].age[slot % LANES] = NAN;
}

static void note_guess(Tracks *tracks, Slot slot, Tick tick)
{
    const Track *track = &tracks->items[slot];
    Guesses *guesses = &tracks->guesses.items[slot / LANES];
    Vec2 start = course_position(&track->course, 0);
    guesses->x[slot % LANES] = start.x;
    guesses->y[slot % LANES] = start.y;
    guesses->vx[slot % LANES] = track->course.vx;
    guesses->vy[slot % LANES] = track->course.vy;
    guesses->age[slot % LANES] = is_plain_ball(track) && track->course.turn == 0
                                     ? (float)(int64_t)(tick - track->course.tick)
                                     : NAN;
}

static void look_closely(Tracks *tracks, const View *view, Slot slot, RunSummary *summary)
{
    uint32_t news = update_course(tracks, view, slot);
    note_guess(tracks, slot, view->tick);
    float step_squared = tracks->items[slot].rule == RULE_ABSENT
                             ? 0
                             : vec2_distance_squared(tracks->previous.items[slot],
                                                     view->motions.items[slot].position);
    if (step_squared > LONGEST_STEP_CM * LONGEST_STEP_CM) {
        news |= NEWS_RELEVANCY;
    } else {
        summary->longest_step_squared = float_max(step_squared, summary->longest_step_squared);
    }
    tracks->news.items[slot] = (uint16_t)news;
    summary->news |= news;
}

// The test of update_ball(), on four slots. Returns a bit for each that needs a closer look, and
// takes the others' steps into account.
static inline uint32_t sift(Guesses *guesses, const Motion *motions, const Vec2 *last,
                            Floats *longest_squared)
{
    Floats x = {motions[0].position.x, motions[1].position.x, motions[2].position.x,
                motions[3].position.x};
    Floats y = {motions[0].position.y, motions[1].position.y, motions[2].position.y,
                motions[3].position.y};
    Floats step_x = x - (Floats){last[0].x, last[1].x, last[2].x, last[3].x};
    Floats step_y = y - (Floats){last[0].y, last[1].y, last[2].y, last[3].y};
    Floats step_squared = step_x * step_x + step_y * step_y;

    guesses->age += 1;
    Floats seconds = guesses->age * TICK_SECONDS;
    Floats off_x = x - (guesses->x + guesses->vx * seconds);
    Floats off_y = y - (guesses->y + guesses->vy * seconds);
    Floats off_squared = off_x * off_x + off_y * off_y;

    Masks rests_there = (guesses->vx == 0) & (guesses->vy == 0) &
                        (off_squared <= BALL_REST_TOLERANCE_CM * BALL_REST_TOLERANCE_CM);
    Masks is_fine = (off_squared <= TOLERANCE_CM * TOLERANCE_CM) &
                    ((step_squared > 0) | rests_there) &
                    (step_squared <= LONGEST_STEP_CM * LONGEST_STEP_CM);
    *longest_squared =
        lanes_select(is_fine & (step_squared > *longest_squared), step_squared, *longest_squared);
    return lanes_bits(~is_fine);
}

// Returns a bit for each of the slots, of which there are at most 64.
static uint64_t sift_run(Tracks *tracks, const View *view, Slot first, uint32_t count,
                         RunSummary *summary)
{
    const Motion *motions = view->motions.items;
    Guesses *guesses = tracks->guesses.items + first / LANES;
    const Vec2 *last = tracks->previous.items + first;
    Floats longest_squared = {0};
    uint64_t doubted = 0;
    uint32_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        doubted |= (uint64_t)sift(guesses++, motions + first + i, last + i, &longest_squared) << i;
    }
    for (; i < count; i++) {
        doubted |= UINT64_C(1) << i;
    }
    for (int lane = 0; lane < LANES; lane++) {
        summary->longest_step_squared =
            float_max(longest_squared[lane], summary->longest_step_squared);
    }
    for (uint64_t bits = doubted; bits != 0; bits &= bits - 1) {
        Slot slot = first + __builtin_ctzll(bits);
        memory_prefetch(&tracks->items[slot]);
        memory_prefetch(&tracks->positions.items[slot]);
        memory_prefetch(&view->headings.items[slot]);
    }
    return doubted;
}

RunSummary courses_update(Tracks *tracks, const View *view, Slot first, Slot end)
{
    assert(first % LANES == 0 && end - first <= COURSES_AT_ONCE);
    const Motion *motions = view->motions.items;
    RunSummary summary = {0};
    uint64_t doubted[COURSES_AT_ONCE / 64];
    uint32_t runs = 0;
    for (Slot slot = first; slot < end; slot += 64) {
        doubted[runs++] = sift_run(tracks, view, slot, end - slot < 64 ? end - slot : 64, &summary);
    }
    memset(tracks->news.items + first, 0, (end - first) * sizeof *tracks->news.items);
    for (uint32_t run = 0; run < runs; run++) {
        for (uint64_t bits = doubted[run]; bits != 0; bits &= bits - 1) {
            look_closely(tracks, view, first + run * 64 + __builtin_ctzll(bits), &summary);
        }
    }
    Vec2 *positions = tracks->positions.items;
    for (Slot slot = first; slot < end; slot++) {
        positions[slot] = motions[slot].position;
    }
    return summary;
}
