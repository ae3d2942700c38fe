#include "session/courses.h"

#include <assert.h>

#include "geometry/trig.h"

// Before its oldest course an actor is taken to have been on it already, but not for long.
static const double FARTHEST_BACK_TICKS = 2 * COURSES_KEPT;

// A sample in the frame of the actor's parent, if it has one.
typedef struct Local {
    Sample sample;
    float turn_per_s; // radians
    const Actor *parent;
} Local;

static bool is_ride(const Course *course)
{
    return course->type == COURSE_RIDE;
}

static Vec2 position_on(const Course *course, double tick)
{
    if (is_ride(course)) {
        return (Vec2){(float)course->x / COURSE_UNITS_PER_CM,
                      (float)course->y / COURSE_UNITS_PER_CM};
    }
    return course_position(course, (float)fmax(tick - (double)course->tick, -FARTHEST_BACK_TICKS));
}

static float heading_on(const Course *course, double tick)
{
    return course_heading(course, fmax(tick - (double)course->tick, -FARTHEST_BACK_TICKS));
}

static bool is_same_frame(const Course *a, const Course *b)
{
    return is_ride(a) ? is_ride(b) && a->parent == b->parent : !is_ride(b);
}

// Each course starts a little way off from where the one before had led.
static Local sample_locally(const ActorTable *table, const Actor *actor, double tick,
                            double ease_ticks)
{
    uint32_t at = 0;
    while (at + 1 < actor->course_count && (double)actor->courses[at].tick > tick) {
        at++;
    }
    const Course *course = &actor->courses[at];
    Local local = {.sample = {position_on(course, tick), .heading = heading_on(course, tick)}};
    if (is_ride(course)) {
        local.parent = actor_table_at(table, course->parent);
    } else {
        local.sample.velocity = (Vec2){course->vx, course->vy};
        local.turn_per_s =
            (float)(course->turn * (2 * TRIG_PI * TICKS_PER_SECOND / COURSE_UNITS_PER_TURN));
    }

    for (; at > 0; at--) {
        const Course *before = &actor->courses[at];
        const Course *next = &actor->courses[at - 1];
        double starts = (double)next->tick;
        float share = (float)(1 - (starts - tick) / ease_ticks);
        if (share <= 0 || next->jumped || !is_same_frame(before, next)) {
            break;
        }
        Vec2 gap = vec2_subtract(position_on(next, starts), position_on(before, starts));
        float turn = trig_wrap_degrees(heading_on(next, starts) - heading_on(before, starts));
        local.sample.position = vec2_add_scaled(local.sample.position, gap, share);
        local.sample.heading = trig_wrap_degrees(local.sample.heading + turn * share);
    }
    return local;
}

Sample courses_sample(const ActorTable *table, const Actor *actor, double tick, double ease_ticks)
{
    Local local = sample_locally(table, actor, tick, ease_ticks);
    Sample result = local.sample;
    // Courses from different ticks can form a ring, so the climb is bounded.
    for (uint32_t depth = 0; local.parent && depth < table->actors.count; depth++) {
        local = sample_locally(table, local.parent, tick, ease_ticks);
        Vec2 direction = trig_direction(local.sample.heading);
        Vec2 arm = vec2_rotate(result.position, direction);
        Vec2 carried = vec2_add_scaled(local.sample.velocity, vec2_perp(arm), local.turn_per_s);
        result = (Sample){vec2_add(local.sample.position, arm),
                          vec2_add(carried, vec2_rotate(result.velocity, direction)),
                          trig_wrap_degrees(local.sample.heading + result.heading)};
    }
    return result;
}

Actor *courses_parent(const ActorTable *table, const Actor *actor)
{
    return is_ride(&actor->courses[0]) ? actor_table_at(table, actor->courses[0].parent) : NULL;
}

// Replaces one of the actor's rides by the straight course that it took over its last few ticks.
static void detach(ActorTable *table, Actor *actor, uint32_t at, Tick newest)
{
    Course *course = &actor->courses[at];
    Tick ends = at > 0 ? actor->courses[at - 1].tick : newest;
    Tick first = ends > course->tick + COURSES_KEPT ? ends - COURSES_KEPT : course->tick;
    Tick last = ends > first ? ends - 1 : first;
    Sample from = courses_sample(table, actor, (double)first, 1);
    Sample to = courses_sample(table, actor, (double)last, 1);
    float per_tick = last > first ? 1 / (float)(last - first) : 0;
    Vec2 velocity =
        vec2_scale(vec2_subtract(to.position, from.position), per_tick * TICKS_PER_SECOND);

    if (first != course->tick) {
        actor->course_count = at + 1;
    }
    *course = (Course){
        .tick = first,
        .type = COURSE_POSE,
        .jumped = course->jumped,
        .x = course_round_length(from.position.x, 1),
        .y = course_round_length(from.position.y, 1),
        .vx = course_round_speed(velocity.x, 1),
        .vy = course_round_speed(velocity.y, 1),
        .heading = course_round_angle(from.heading),
        .turn = course_round_angle(trig_wrap_degrees(to.heading - from.heading) * per_tick)};
    if (at == 0) {
        actor_table_notice(table, actor)->changes |= REPLICA_CHANGED_PARENT;
    }
}

void courses_detach_riders(ActorTable *table, const Actor *parent, Tick newest)
{
    for (uint32_t i = 0; i < table->actors.count; i++) {
        Actor *actor = table->actors.items[i];
        for (uint32_t at = 0; at < actor->course_count; at++) {
            if (is_ride(&actor->courses[at]) && actor->courses[at].parent == parent->handle) {
                detach(table, actor, at, newest);
            }
        }
    }
}

// If the new parent seems to ride on the actor, then word that it got off is still on its way.
static void prevent_ring(ActorTable *table, const Actor *actor, Actor *new_parent, Tick newest)
{
    for (Actor *above = new_parent; above; above = courses_parent(table, above)) {
        if (courses_parent(table, above) == actor) {
            detach(table, above, 0, newest);
        }
    }
}

Course *courses_begin(ActorTable *table, Actor *actor, Tick tick, CourseType type, bool jumped,
                      uint32_t parent)
{
    if (type == COURSE_RIDE) {
        Actor *carrier = actor_table_at(table, parent);
        assert(carrier && carrier != actor);
        carrier->has_carried = true;
        if (actor->has_carried) {
            prevent_ring(table, actor, carrier, tick);
        }
    }
    Course *courses = actor->courses;
    uint32_t changes = is_same_frame(courses, &(Course){.type = type, .parent = parent})
                           ? 0
                           : REPLICA_CHANGED_PARENT;

    // A newer frame overrules whatever was said about the same ticks.
    uint32_t overruled = 0;
    bool had_jumped = false;
    while (overruled < actor->course_count && courses[overruled].tick >= tick) {
        had_jumped |= courses[overruled++].jumped;
    }
    changes |= jumped && !had_jumped ? REPLICA_TELEPORTED : 0;
    if (changes) {
        actor_table_notice(table, actor)->changes |= changes;
    }
    uint32_t kept = actor->course_count - overruled;
    kept = kept < COURSES_KEPT ? kept : COURSES_KEPT - 1;
    memmove(courses + 1, courses + overruled, kept * sizeof(Course));
    actor->course_count = kept + 1;
    courses[0] =
        (Course){.tick = tick, .type = type, .jumped = jumped || had_jumped, .parent = parent};
    return courses;
}
