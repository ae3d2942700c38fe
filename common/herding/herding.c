// A bot herder's strategy.
//
// Sheep run from a herder, so the bot picks one group of them, works out which way that group
// should go next, and stands behind it. The way leads round the pen's corners to a spot in front
// of the gate, and only then in: sheep that are driven straight at a pen end up along its fence.
// It leads round a map's walls too, but takes no account of obstacles.

#include "herding/herding.h"

#include "herding/herding_groups.h"
#include "herding/herding_way.h"

enum {
    CHOOSE_EVERY_TICKS = 2 * TICKS_PER_SECOND,
    STROLL_TICKS = 10 * TICKS_PER_SECOND,
    STUCK_TICKS = 2 * TICKS_PER_SECOND,
};

static const float DRIVE_SPEED = 250; // what a driven group makes good
static const float SETTING_UP_S = 5;
static const float PRESENT_GROUP_BONUS = 2;
static const float TAKEN_GROUP_SHARE = 0.1f;
static const float TAKEN_WITHIN_CM = 1500;

static const float WANTED_GROUP_SPEED = 300;
static const float GROUP_VELOCITY_WEIGHT = 0.6f;
static const float STAND_BEHIND_CM = 600;
static const float WALK_ROUND_CM = 900;
static const float ARRIVE_PER_S = 3;

static const float STROLL_RANGE_CM = 4000;
static const float STROLL_SPEED_SHARE = 0.5f;
static const float STROLL_ARRIVED_CM = 200;
static const float STUCK_WITHIN_CM = 50;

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

// Whether another herder is at the group, and nearer to it than this one.
static bool is_taken(const SheepGroup *group, const HerdingSight *sight)
{
    float within = float_min(group->radius + TAKEN_WITHIN_CM,
                             vec2_distance(sight->self.position, group->centre));
    for (uint32_t i = 0; i < sight->herder_count; i++) {
        if (vec2_distance_squared(sight->herders[i].position, group->centre) < within * within) {
            return true;
        }
    }
    return false;
}

// Sheep penned for each second of work.
static float group_worth(const SheepGroup *group, const HerdingSight *sight, ChartWays *to_pen)
{
    float drive_s = herding_way_for_sheep(sight, to_pen, group->centre).length / DRIVE_SPEED;
    float walk_s = vec2_distance(sight->self.position, group->centre) / sight->max_speed;
    float worth = (float)group->size / (drive_s + walk_s + SETTING_UP_S);
    return is_taken(group, sight) ? worth * TAKEN_GROUP_SHARE : worth;
}

static uint32_t choose_group(Herding *herding, const HerdingSight *sight, const SheepGroups *groups,
                             ChartWays *to_pen)
{
    uint32_t present =
        herding->has_group ? herding_group_at(groups, herding->group_centre) : HERDING_NO_GROUP;
    if (present != HERDING_NO_GROUP && sight->tick < herding->choose_at) {
        return present;
    }
    uint32_t best = 0;
    float best_worth = 0;
    for (uint32_t i = 0; i < groups->group_count; i++) {
        float worth = group_worth(&groups->groups[i], sight, to_pen);
        worth *= i == present ? PRESENT_GROUP_BONUS : 1;
        if (worth > best_worth) {
            best = i;
            best_worth = worth;
        }
    }
    herding->choose_at = sight->tick + CHOOSE_EVERY_TICKS;
    return best;
}

// The way to push the group so that it comes to move as it should.
static Vec2 push_direction(const SheepGroup *group, const HerdingSight *sight, ChartWays *to_pen)
{
    Vec2 next = herding_way_for_sheep(sight, to_pen, group->centre).next;
    Vec2 way = vec2_direction_or(vec2_subtract(next, group->centre), (Vec2){1, 0});
    Vec2 wanted = vec2_scale(way, WANTED_GROUP_SPEED);
    return vec2_direction_or(vec2_add_scaled(wanted, group->velocity, -GROUP_VELOCITY_WEIGHT), way);
}

// Where to head for so as to get behind the group without scattering it or turning it back.
static Vec2 spot_behind(const SheepGroups *groups, uint32_t index, const HerdingSight *sight,
                        ChartWays *to_pen)
{
    const SheepGroup *group = &groups->groups[index];
    Vec2 back = vec2_scale(push_direction(group, sight, to_pen), -1);
    Vec2 out = vec2_direction_or(vec2_subtract(sight->self.position, group->centre), back);
    float margin = STAND_BEHIND_CM;
    if (vec2_dot(out, back) < 0.7f) {
        Vec2 eighth_turn = {0.7071f, vec2_cross(out, back) < 0 ? -0.7071f : 0.7071f};
        back = vec2_rotate(out, eighth_turn);
        margin = WALK_ROUND_CM;
    }
    return vec2_add_scaled(group->centre, back, herding_group_extent(groups, index, back) + margin);
}

Steer herding_drive(Herding *herding, const HerdingSight *sight)
{
    SheepGroups groups;
    herding_find_groups(sight, &groups);
    if (groups.group_count == 0 || !(sight->max_speed > 0)) {
        herding->has_group = false;
        return herding_wander(herding, sight);
    }
    if (is_stuck(herding, sight)) {
        start_stroll(herding, sight, TICKS_PER_SECOND);
    }
    if (herding->has_group && sight->tick < herding->stroll_until) {
        return steer_to_stroll_goal(herding, sight, 1);
    }
    herding->stroll_until = 0;

    Chart chart;
    chart_draw(&chart, sight);
    ChartWays to_pen = herding_ways_to_pen(sight, &chart);
    uint32_t index = choose_group(herding, sight, &groups, &to_pen);
    const SheepGroup *group = &groups.groups[index];
    herding->has_group = true;
    herding->group_centre = group->centre;

    Vec2 spot = spot_behind(&groups, index, sight, &to_pen);
    spot =
        chart_stop_short(&chart, group->centre, box_clamp((Box){.max = sight->world_size}, spot));
    HerdingWay way = herding_way_for_herder(sight, &chart, spot);
    Vec2 direction = vec2_direction_or(vec2_subtract(way.next, sight->self.position), (Vec2){0});
    Vec2 velocity = vec2_add_scaled(group->velocity, direction, way.length * ARRIVE_PER_S);
    return steer_from_vector(vec2_scale(velocity, 1 / sight->max_speed));
}
