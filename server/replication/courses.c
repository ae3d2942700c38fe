// Decides when an actor needs a new course, and what it should be.
//
// The test is the client's own arithmetic on the rounded numbers that it holds, so rounding adds
// nothing to the error. Velocities come from the change in position, which is right for a body
// pressed against a wall and for an obstacle that an action moves.

#include "common/trig.h"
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
    const float longest_lean_s = 0.2f;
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

static inline bool has_ball_strayed(const Track *track, Tick tick, Vec2 position, bool at_rest)
{
    float tolerance_cm = at_rest ? BALL_REST_TOLERANCE_CM : TOLERANCE_CM;
    return error_squared(&track->course, tick, position) > tolerance_cm * tolerance_cm ||
           (at_rest && is_moving(&track->course));
}

static void replace_ball_course(Track *track, const View *view, Slot slot, bool at_rest)
{
    Vec2 position = view->motions.items[slot].position;
    Vec2 velocity = vec2_scale(vec2_subtract(position, track->position), TICKS_PER_SECOND);
    Vec2 last = vec2_scale(vec2_subtract(track->position, track->previous), TICKS_PER_SECOND);
    Step step = {.tick = view->tick,
                 .position = position,
                 .velocity = velocity,
                 .acceleration = vec2_scale(vec2_subtract(velocity, last), TICKS_PER_SECOND),
                 .heading = view->headings.items[slot]};
    track->course = at_rest ? pose_course(&step) : ball_course(&step);
}

// Returns whether it has a new course.
static bool update_pose(Track *track, TrackExtra *extra, const View *view, Slot slot)
{
    Step step = {.tick = view->tick,
                 .position = view->motions.items[slot].position,
                 .heading = view->headings.items[slot]};
    bool at_rest = vec2_equal(step.position, track->position) && step.heading == extra->heading;
    const Course *course = &track->course;
    if (at_rest && track->is_settled) {
        return false;
    }
    track->is_settled = at_rest;
    step.velocity = vec2_scale(vec2_subtract(step.position, track->position), TICKS_PER_SECOND);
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

// After a spawn or a teleport there is no last position to measure from.
static void start_course(Track *track, TrackExtra *extra, const View *view, Slot slot)
{
    Motion motion = view->motions.items[slot];
    Step step = {.tick = view->tick,
                 .position = motion.position,
                 .velocity = motion.velocity,
                 .heading = view->headings.items[slot]};
    track->course =
        track->is_ball && !track->has_children ? ball_course(&step) : pose_course(&step);
    track->is_settled = false;
    extra->heading = step.heading;
    track->position = vec2_add_scaled(motion.position, motion.velocity, -TICK_SECONDS);
}

// For all but a ball that is going on as before. Returns the actor's news.
__attribute__((noinline)) static uint32_t update_any(Tracks *tracks, const View *view, Slot slot)
{
    Track *track = &tracks->items[slot];
    TrackExtra *extra = &tracks->extras.items[slot];
    uint32_t news = track->gathered;
    track->gathered = 0;
    if (track->rule == RULE_ABSENT) {
        return news;
    }
    if (news & (NEWS_SPAWNED | NEWS_JUMP)) {
        start_course(track, extra, view, slot);
        return news | NEWS_COURSE | (news & NEWS_JUMP ? NEWS_UPHEAVAL : 0);
    }
    if (!track->is_ball || track->has_children) {
        return news | (update_pose(track, extra, view, slot) ? NEWS_COURSE : 0);
    }
    Vec2 position = view->motions.items[slot].position;
    bool at_rest = vec2_equal(position, track->position);
    if (!has_ball_strayed(track, view->tick, position, at_rest)) {
        return news;
    }
    replace_ball_course(track, view, slot, at_rest);
    return news | NEWS_COURSE;
}

Stirring courses_update(Tracks *tracks, const View *view, Slot first, Slot end)
{
    const Motion *motions = view->motions.items;
    Track *items = tracks->items;
    uint16_t *all_news = tracks->news.items;
    Tick tick = view->tick;
    Stirring stirring = {0};
    for (Slot slot = first; slot < end; slot++) {
        Track *track = &items[slot];
        Vec2 position = motions[slot].position;
        float step_squared = vec2_distance_squared(track->position, position);
        uint32_t news = 0;
        if (track->gathered || !track->is_ball || track->has_children ||
            has_ball_strayed(track, tick, position, step_squared == 0)) {
            news = update_any(tracks, view, slot);
            step_squared =
                track->rule == RULE_ABSENT ? 0 : vec2_distance_squared(track->position, position);
        }
        track->previous = track->position;
        track->position = position;
        if (step_squared > LONGEST_STEP_CM * LONGEST_STEP_CM) {
            news |= NEWS_UPHEAVAL;
        } else {
            stirring.longest_step_squared = float_max(step_squared, stirring.longest_step_squared);
        }
        all_news[slot] = (uint16_t)news;
        stirring.news |= news;
    }
    return stirring;
}
