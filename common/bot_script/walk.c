// Most turns only follow the path. Once a second the bot looks at the ground again, and it plans
// anew if that has changed or if it is getting nowhere.

#include "bot_script/walk.h"

#include "base/units.h"
#include "motion/herder.h"

enum {
    REVIEW_TURNS = TICKS_PER_SECOND,
    PURSUIT_TURNS = TICKS_PER_SECOND / 2, // between plans for a goal that drifts
    MOST_SEARCH_STEPS = 200000,
};

static const float ARRIVED_CM = 50;
static const float AT_REST_CM = 10;
static const float DRIFT_CM = 100; // a goal that is within this of the path's end needs no plan
static const float JUMP_CM = 500;  // a goal, or a bot, that has moved this far needs one at once
static const float LOOK_PAST_CORNER_CM = 150;
// Less than a herder can do, which leaves it some to turn with.
static const float BRAKING = HERDER_ACCELERATION / 2;
static const float SLOWEST_CORNER_SPEED = 150;
static const float FINAL_APPROACH_S = 0.2f;

static uint32_t plan(Walk *walk, const BotView *view, KnownGround *ground)
{
    Vec2 position = view->self.motion.position;
    float radius = ceilf(view->self.radius / NAV_RADIUS_STEP_CM) * NAV_RADIUS_STEP_CM;
    Vec2 goal = box_clamp((Box){{0, 0}, view->world_size}, walk->goal);
    NavPath found = nav_find_path(ground->nav, (NavQuery){position, goal, radius, NO_SLOT,
                                                          .approach = true, MOST_SEARCH_STEPS});
    walk->path.count = 0;
    for (uint32_t i = 0; i < found.count; i++) {
        ARRAY_PUSH(&walk->path, found.points[i]);
    }
    while (walk->path.count < 2) {
        ARRAY_PUSH(&walk->path, position);
    }
    walk->next = 1;
    walk->reaches_goal = found.result == NAV_FOUND;
    walk->planned_goal = walk->goal;
    walk->last_position = walk->reviewed_position = position;
    walk->turns_since_plan = walk->turns_since_review = 0;
    walk->ground_version = ground->version;
    return found.steps;
}

uint32_t walk_set_goal(Walk *walk, Vec2 goal, const BotView *view, KnownGround *ground)
{
    float drift = walk->has_goal ? vec2_distance(goal, walk->planned_goal) : INFINITY;
    // One that has stopped has no reason to wait.
    bool is_due = drift > 0 && walk->has_goal && walk_state(walk, view) == WALK_BLOCKED;
    is_due |= drift > DRIFT_CM;
    walk->has_goal = true;
    walk->goal = goal;
    if (drift > JUMP_CM || (is_due && walk->turns_since_plan >= PURSUIT_TURNS)) {
        known_ground_survey(ground, view);
        return plan(walk, view, ground);
    }
    if (walk->reaches_goal) {
        walk->path.items[walk->path.count - 1] = goal;
    }
    return 0;
}

void walk_stop(Walk *walk)
{
    walk->has_goal = false;
}

static bool is_at_end(const Walk *walk, Vec2 position)
{
    uint32_t last = walk->path.count - 1;
    return walk->next == last && vec2_distance(position, walk->path.items[last]) <= ARRIVED_CM / 2;
}

WalkState walk_state(const Walk *walk, const BotView *view)
{
    Vec2 position = view->self.motion.position;
    if (vec2_distance(position, walk->goal) <= ARRIVED_CM) {
        return WALK_ARRIVED;
    }
    bool is_blocked = !walk->reaches_goal && vec2_equal(walk->goal, walk->planned_goal);
    return is_blocked && is_at_end(walk, position) ? WALK_BLOCKED : WALK_UNDER_WAY;
}

static void review(Walk *walk, const BotView *view, KnownGround *ground)
{
    Vec2 position = view->self.motion.position;
    bool has_jumped = vec2_distance(position, walk->last_position) > JUMP_CM;
    walk->last_position = position;
    walk->turns_since_plan++;
    if ((++walk->turns_since_review < REVIEW_TURNS && !has_jumped) ||
        walk_state(walk, view) == WALK_ARRIVED) {
        return;
    }
    bool is_stuck = !is_at_end(walk, position) &&
                    vec2_distance(position, walk->reviewed_position) < view->self.max_speed / 4;
    walk->turns_since_review = 0;
    walk->reviewed_position = position;
    known_ground_survey(ground, view);
    if (has_jumped || is_stuck || walk->ground_version != ground->version ||
        !vec2_equal(walk->goal, walk->planned_goal)) {
        plan(walk, view, ground);
    }
}

static void pass_corners(Walk *walk, Vec2 position, float radius)
{
    for (; walk->next + 1 < walk->path.count; walk->next++) {
        Vec2 corner = walk->path.items[walk->next];
        Vec2 leg = vec2_subtract(corner, walk->path.items[walk->next - 1]);
        Vec2 ahead = vec2_subtract(corner, position);
        if (vec2_length(ahead) > radius / 2 && vec2_dot(ahead, leg) > 0) {
            return;
        }
    }
}

// The speed at which to pass the next point: the sharper the turn, the slower. A rounded corner is
// several points close together, so the turn is judged from a little way on.
static float corner_speed(const Walk *walk, Vec2 direction, float max_speed)
{
    Vec2 corner = walk->path.items[walk->next];
    uint32_t later = walk->next + 1;
    while (later + 1 < walk->path.count &&
           vec2_distance(corner, walk->path.items[later]) < LOOK_PAST_CORNER_CM) {
        later++;
    }
    Vec2 onward = vec2_direction_or(vec2_subtract(walk->path.items[later], corner), direction);
    float straightness = float_max(vec2_dot(direction, onward), 0);
    return float_max(max_speed * straightness * straightness, SLOWEST_CORNER_SPEED);
}

Steer walk_steer(Walk *walk, const BotView *view, KnownGround *ground)
{
    assert(walk->has_goal);
    const SeenActor *self = &view->self;
    review(walk, view, ground);
    pass_corners(walk, self->motion.position, self->radius);

    Vec2 ahead = vec2_subtract(walk->path.items[walk->next], self->motion.position);
    Vec2 direction = vec2_direction_or(ahead, (Vec2){0, 0});
    float distance = vec2_length(ahead);
    bool is_last = walk->next + 1 == walk->path.count;
    if ((is_last && distance <= AT_REST_CM) || self->max_speed <= 0) {
        return (Steer){0, 0};
    }
    float passing = is_last ? 0 : corner_speed(walk, direction, self->max_speed);
    float speed = sqrtf(passing * passing + 2 * BRAKING * distance);
    speed = is_last ? float_min(speed, distance / FINAL_APPROACH_S) : speed;
    return steer_from_vector(vec2_scale(direction, speed / self->max_speed));
}

void walk_free(Walk *walk)
{
    ARRAY_FREE(&walk->path);
}
