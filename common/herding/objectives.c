// Bots share objectives out without a word between them: each leaves one to the herders that are
// nearer to it. A herder that stands idle is not counted, so a player who has gone for tea holds
// nobody up.

#include "herding/objectives.h"

#include <string.h>

#include "herding/herding_way.h"
#include "model/controls.h"

enum {
    PRESS_EVERY_TICKS = 5 * HERDING_PERIOD_TICKS,
    MOST_WAYS_TRIED = 8, // in one turn, since each is a search
};

static const float IDLE_SPEED = 20;
static const float ARRIVE_PER_S = 4;

static float number_of(const Value *value)
{
    return value && value->type == VALUE_NUMBER ? (float)value->number : 0;
}

static bool is_true(const Value *value)
{
    return value && value->type == VALUE_BOOLEAN && value->boolean;
}

void objectives_add(Objectives *objectives, PropertyFinder *find, const void *actor, Vec2 position)
{
    if (!is_true(find(actor, "objective.open"))) {
        return;
    }
    const Value *press = find(actor, "objective.press");
    Objective objective = {
        .position = position,
        .reach_cm = number_of(find(actor, "objective.reach")),
        .range_cm = number_of(find(actor, "objective.range")),
        .crew = (uint32_t)float_clamp(number_of(find(actor, "objective.crew")), 0, 1e6f),
        .is_for_drivers = is_true(find(actor, "objective.driving")),
        .press = press && press->type == VALUE_TEXT ? press->text : NULL,
    };
    ARRAY_PUSH(objectives, objective);
}

static bool needs_this_bot(const Objective *objective, const HerdingSight *sight, float distance)
{
    if (objective->is_for_drivers != sight->is_driving || distance > objective->range_cm) {
        return false;
    }
    uint32_t ahead = 0;
    for (uint32_t i = 0; i < sight->herder_count && !sight->is_driving; i++) {
        const Motion *other = &sight->herders[i];
        float others_distance = vec2_distance(other->position, objective->position);
        bool is_at_work =
            vec2_length(other->velocity) > IDLE_SPEED || others_distance <= objective->reach_cm;
        ahead += is_at_work && others_distance < distance;
    }
    return ahead < objective->crew;
}

// Null if none needs it. One that there is no way to is left alone, unless it is within reach.
static const Objective *choose(const HerdingSight *sight, const Objectives *objectives,
                               ChartCache *cache, HerdingWay *way)
{
    const Objective *best = NULL;
    Chart *chart = NULL;
    float least = INFINITY;
    for (uint32_t i = 0, tried = 0; i < objectives->count && tried < MOST_WAYS_TRIED; i++) {
        const Objective *objective = &objectives->items[i];
        float distance = vec2_distance(sight->self.position, objective->position);
        if (distance >= least || !needs_this_bot(objective, sight, distance)) {
            continue;
        }
        tried++;
        chart = chart ? chart : chart_draw(cache, sight);
        HerdingWay found =
            sight->is_driving
                ? herding_way_wide(chart, sight->self.position, objective->position)
                : herding_way_for_herder(chart, sight->self.position, objective->position);
        if (found.exists || distance <= objective->reach_cm) {
            best = objective;
            least = distance;
            *way = found;
        }
    }
    return best;
}

BotMove objectives_play(Herding *herding, const HerdingSight *sight, const Objectives *objectives,
                        ChartCache *cache)
{
    HerdingWay way = {0};
    const Objective *objective =
        sight->max_speed > 0 ? choose(sight, objectives, cache, &way) : NULL;
    if (!objective) {
        return (BotMove){.steer =
                             sight->is_driving ? (Steer){0} : herding_drive(herding, sight, cache)};
    }
    Vec2 at = sight->self.position;
    bool is_there = vec2_distance(at, objective->position) <= objective->reach_cm;
    bool may_press = sight->tick % PRESS_EVERY_TICKS < HERDING_PERIOD_TICKS;
    BotMove move = {.press = is_there && may_press ? objective->press : NULL};
    if (!is_there && !herding_gets_unstuck(herding, sight, &move.steer)) {
        Vec2 direction = vec2_direction_or(vec2_subtract(way.next, at), (Vec2){0});
        float share = float_min(1, way.length * ARRIVE_PER_S / sight->max_speed);
        move.steer = steer_from_vector(vec2_scale(direction, share));
    }
    return move;
}

Call objectives_call(ActorId herder, const char *press, Value *argument)
{
    if (strcmp(press, "bark") == 0 || strcmp(press, "use") == 0) {
        return (Call){.actor = herder, .name = press[0] == 'b' ? "bark" : "use", .reliable = true};
    }
    *argument = value_text(press);
    return (Call){herder, CALL_PRESS, argument, 1, true};
}
