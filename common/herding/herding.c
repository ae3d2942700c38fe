// A bot herder's strategy.
//
// Sheep run from a herder, so the bot picks one group of them, works out which way that group
// should go next, and stands behind it. The way leads round the pen's corners to a spot in front
// of the gate, and only then in: sheep that are driven straight at a pen end up along its fence.
// It leads round walls and obstacles too.
//
// Bots share the work without a word between them. Each prefers a group that no other herder is
// at, those at one group fan out behind it, and one that no group needs strolls.

#include "herding/herding.h"

#include <assert.h>

#include "geometry/trig.h"
#include "herding/herding_groups.h"
#include "herding/herding_way.h"

enum {
    CHOOSE_EVERY_TICKS = 2 * TICKS_PER_SECOND,
    STROLL_TICKS = 10 * TICKS_PER_SECOND,
    STUCK_TICKS = 2 * TICKS_PER_SECOND,
    FULL_CREW = 3,
};

static const float DRIVE_SPEED = 250; // what a driven group makes good
static const float SETTING_UP_S = 5;
static const float PRESENT_GROUP_BONUS = 2;
static const float TAKEN_GROUP_SHARE = 0.1f;
static const float TAKEN_WITHIN_CM = 1500;
static const float SHUT_IN_GROUP_SHARE = 0.01f;
static const float CREW_HALF_STEP_DEGREES = 25;
static const float KEEP_APART_CM = 300;

static const float WANTED_GROUP_SPEED = 300;
static const float GROUP_VELOCITY_WEIGHT = 0.6f;
static const float STAND_BEHIND_CM = 400;
static const float WALK_ROUND_CM = 750;
static const float WORLD_MARGIN_CM = 30;
static const float ARRIVE_PER_S = 3;

static const float STROLL_RANGE_CM = 4000;
static const float STROLL_SPEED_SHARE = 0.5f;
static const float STROLL_ARRIVED_CM = 200;
static const float STUCK_WITHIN_CM = 50;

static_assert(sizeof(Herding) == 64, "checkpoints hold these bytes, and their size must match");

Herding herding_start(uint64_t seed)
{
    return (Herding){.random = random_stream(seed, 0)};
}

// Whether the bot has stayed on one spot for a while, as it does against an obstacle.
static bool is_stuck(Herding *herding, const HerdingSight *sight)
{
    bool moved = vec2_distance(herding->last_position, sight->self.position) > STUCK_WITHIN_CM;
    bool stuck = !moved && sight->tick - herding->last_moved > STUCK_TICKS;
    if (moved || stuck) {
        herding->last_position = sight->self.position;
        herding->last_moved = sight->tick;
    }
    return stuck;
}

bool herding_is_sound(const Herding *herding)
{
    Box range = box_around((Vec2){0, 0}, (Vec2){1e9f, 1e9f});
    return *(const unsigned char *)&herding->has_group <= 1 &&
           box_contains(range, herding->group_centre) &&
           box_contains(range, herding->stroll_goal) && box_contains(range, herding->last_position);
}

static void start_stroll(Herding *herding, const HerdingSight *sight, Tick ticks)
{
    Box world = {.max = sight->world_size};
    Box near = box_around(sight->self.position, (Vec2){STROLL_RANGE_CM, STROLL_RANGE_CM});
    Vec2 min = box_clamp(world, near.min);
    Vec2 max = box_clamp(world, near.max);
    herding->stroll_goal.x = random_between(&herding->random, min.x, max.x);
    herding->stroll_goal.y = random_between(&herding->random, min.y, max.y);
    herding->stroll_until = sight->tick + ticks;
}

static Steer steer_to_stroll_goal(const Herding *herding, const HerdingSight *sight, float share)
{
    Vec2 offset = vec2_subtract(herding->stroll_goal, sight->self.position);
    return steer_from_vector(vec2_scale(vec2_direction_or(offset, (Vec2){0}), share));
}

Steer herding_wander(Herding *herding, const HerdingSight *sight)
{
    if (is_stuck(herding, sight) || sight->tick >= herding->stroll_until ||
        vec2_distance(sight->self.position, herding->stroll_goal) < STROLL_ARRIVED_CM) {
        start_stroll(herding, sight, STROLL_TICKS);
    }
    return steer_to_stroll_goal(herding, sight, STROLL_SPEED_SHARE);
}

bool herding_gets_unstuck(Herding *herding, const HerdingSight *sight, Steer *steer)
{
    // A vehicle has to brake and reverse first. What is left of a longer stroll is no escape.
    Tick ticks = sight->is_driving ? 2 * TICKS_PER_SECOND : TICKS_PER_SECOND;
    if (is_stuck(herding, sight)) {
        start_stroll(herding, sight, ticks);
    } else if (herding->stroll_until > sight->tick + ticks) {
        herding->stroll_until = 0;
    }
    *steer = steer_to_stroll_goal(herding, sight, 1);
    return sight->tick < herding->stroll_until;
}

// All that one look gives.
typedef struct Field {
    const HerdingSight *sight;
    Chart *chart;
    SheepGroups groups;
} Field;

// How many other herders are at the group and nearer to it than this one, up to a full crew.
static uint32_t herders_ahead(const SheepGroup *group, const HerdingSight *sight)
{
    float within = float_min(group->radius + TAKEN_WITHIN_CM,
                             vec2_distance(sight->self.position, group->centre));
    uint32_t count = 0;
    for (uint32_t i = 0; i < sight->herder_count && count < FULL_CREW; i++) {
        count += vec2_distance_squared(sight->herders[i].position, group->centre) < within * within;
    }
    return count;
}

// Sheep penned for each second of work. It is 0 for a group that has all the herders it can use.
static float group_worth(Field *field, const SheepGroup *group)
{
    const HerdingSight *sight = field->sight;
    uint32_t ahead = herders_ahead(group, sight);
    if (ahead == FULL_CREW) {
        return 0;
    }
    HerdingWay way = herding_way_for_sheep(field->chart, sight->pen, group->footing);
    float walk_s = vec2_distance(sight->self.position, group->centre) / sight->max_speed;
    float worth = (float)group->size / (way.length / DRIVE_SPEED + walk_s + SETTING_UP_S);
    worth *= way.exists ? 1 : SHUT_IN_GROUP_SHARE;
    return ahead > 0 ? worth * TAKEN_GROUP_SHARE / (float)ahead : worth;
}

// HERDING_NO_GROUP if none needs this bot.
static uint32_t choose_group(Herding *herding, Field *field)
{
    const SheepGroups *groups = &field->groups;
    uint32_t present =
        herding->has_group ? herding_group_at(groups, herding->group_centre) : HERDING_NO_GROUP;
    if (present != HERDING_NO_GROUP && field->sight->tick < herding->choose_at) {
        return present;
    }
    uint32_t best = HERDING_NO_GROUP;
    float best_worth = 0;
    for (uint32_t i = 0; i < groups->group_count; i++) {
        float worth = group_worth(field, &groups->groups[i]);
        worth *= i == present ? PRESENT_GROUP_BONUS : 1;
        if (worth > best_worth) {
            best = i;
            best_worth = worth;
        }
    }
    herding->choose_at = field->sight->tick + CHOOSE_EVERY_TICKS;
    return best;
}

// The way to push the group so that it comes to move as it should.
static Vec2 push_direction(Field *field, const SheepGroup *group)
{
    Vec2 next = herding_way_for_sheep(field->chart, field->sight->pen, group->footing).next;
    Vec2 way = vec2_direction_or(vec2_subtract(next, group->footing), (Vec2){1, 0});
    Vec2 wanted = vec2_scale(way, WANTED_GROUP_SPEED);
    return vec2_direction_or(vec2_add_scaled(wanted, group->velocity, -GROUP_VELOCITY_WEIGHT), way);
}

// The herders behind one group fan out on an arc, in the order in which they stand. This is the
// direction from the group to this bot's place.
static Vec2 place_in_crew(const HerdingSight *sight, const SheepGroup *group, Vec2 back)
{
    float within = group->radius + TAKEN_WITHIN_CM, rank = 0;
    Vec2 own = vec2_subtract(sight->self.position, group->centre);
    for (uint32_t i = 0; i < sight->herder_count; i++) {
        Vec2 other = vec2_subtract(sight->herders[i].position, group->centre);
        if (vec2_dot(other, other) < within * within && vec2_dot(other, back) > 0) {
            rank += vec2_cross(back, other) < vec2_cross(back, own) ? 1 : -1;
        }
    }
    return vec2_rotate(back, trig_direction(float_clamp(rank, -2, 2) * CREW_HALF_STEP_DEGREES));
}

// Where to head for so as to get behind the group without scattering it or turning it back.
static Vec2 spot_behind(Field *field, uint32_t index)
{
    const HerdingSight *sight = field->sight;
    const SheepGroup *group = &field->groups.groups[index];
    Vec2 back = place_in_crew(sight, group, vec2_scale(push_direction(field, group), -1));
    Vec2 out = vec2_direction_or(vec2_subtract(sight->self.position, group->centre), back);
    float margin = STAND_BEHIND_CM;
    if (vec2_dot(out, back) < 0.7f) {
        Vec2 eighth_turn = {0.7071f, vec2_cross(out, back) < 0 ? -0.7071f : 0.7071f};
        back = vec2_rotate(out, eighth_turn);
        margin = WALK_ROUND_CM;
    }
    float reach = herding_group_extent(&field->groups, index, back) + margin;
    Vec2 spot = box_clamp(box_grow((Box){.max = sight->world_size}, -WORLD_MARGIN_CM),
                          vec2_add_scaled(group->centre, back, reach));
    return chart_stop_short(field->chart, group->footing, spot);
}

// Herders pass through each other, so only this keeps them apart.
static Vec2 separation(Herding *herding, const HerdingSight *sight)
{
    Vec2 sum = {0};
    for (uint32_t i = 0; i < sight->herder_count; i++) {
        Vec2 away = vec2_subtract(sight->self.position, sight->herders[i].position);
        if (vec2_dot(away, away) < KEEP_APART_CM * KEEP_APART_CM) {
            Vec2 any = trig_direction(random_between(&herding->random, -180, 180));
            float depth = 1 - vec2_length(away) / KEEP_APART_CM;
            sum = vec2_add_scaled(sum, vec2_direction_or(away, any), 2 * depth);
        }
    }
    return vec2_limit(sum, 1.5f);
}

static Steer steer_apart(Herding *herding, const HerdingSight *sight, Vec2 share_of_speed)
{
    return steer_from_vector(vec2_add(vec2_limit(share_of_speed, 1), separation(herding, sight)));
}

Steer herding_drive(Herding *herding, const HerdingSight *sight, ChartCache *cache)
{
    bool is_spare = !herding->has_group && sight->tick < herding->choose_at;
    uint32_t index = HERDING_NO_GROUP;
    Field field;
    if (sight->pen && sight->sheep_count > 0 && sight->max_speed > 0 && !is_spare) {
        field.sight = sight;
        field.chart = chart_draw(cache, sight);
        herding_find_groups(sight, field.chart, &field.groups);
        index = choose_group(herding, &field);
    }
    if (index == HERDING_NO_GROUP) {
        herding->has_group = false;
        return steer_apart(herding, sight, steer_to_vector(herding_wander(herding, sight)));
    }
    if (is_stuck(herding, sight)) {
        start_stroll(herding, sight, TICKS_PER_SECOND);
    }
    if (herding->has_group && sight->tick < herding->stroll_until) {
        return steer_to_stroll_goal(herding, sight, 1);
    }
    const SheepGroup *group = &field.groups.groups[index];
    herding->stroll_until = 0;
    herding->has_group = true;
    herding->group_centre = group->centre;

    Vec2 at = sight->self.position;
    HerdingWay way = herding_way_for_herder(field.chart, at, spot_behind(&field, index));
    Vec2 direction = vec2_direction_or(vec2_subtract(way.next, at), (Vec2){0});
    Vec2 velocity = vec2_add_scaled(group->velocity, direction, way.length * ARRIVE_PER_S);
    return steer_apart(herding, sight, vec2_scale(velocity, 1 / sight->max_speed));
}
