// The strategy is the one that bots use over the network. This file shows it the world, and spreads
// the bots' turns to think evenly over the ticks.

#include "room/run/bots.h"

#include "base/memory.h"
#include "geometry/trig.h"
#include "herding/objectives.h"
#include "room/run/bot_sight.h"

static const uint32_t ANY_TEAM = UINT32_MAX;

typedef struct Pen {
    HerdingPen shape;
    uint32_t team;
} Pen;

struct Bots {
    uint64_t seed;
    ARRAY(Herding) minds;   // the first is player 1's
    ScriptedBots *scripted; // null unless a script plays them

    BotSight sheep, herders, obstacles, objectives;
    ARRAY(Pen) pens;
    Motions seen_sheep, seen_herders, obstacle_motions, objective_motions;
    SeenSlots obstacle_slots;
    ARRAY(float) outline_radii; // by slot, for the obstacles
    HerdingObstacles seen_obstacles;
    SeenSlots objective_slots;
    Objectives seen_objectives;
    ChartCache charts;
};

static PlayerId add_bot(Bots *bots)
{
    PlayerId player = bots->minds.count + 1;
    ARRAY_PUSH(&bots->minds, herding_start(hash_combine(bots->seed, player)));
    return player;
}

Bots *bots_create(uint64_t seed, const View *view, const Bytes *saved)
{
    Bots *bots = MEMORY_NEW(Bots);
    bots->seed = seed;
    while (bots->minds.count < MOST_BOTS && view_find_player(view, bots->minds.count + 1)) {
        add_bot(bots);
    }
    bool fits = saved->count == bots->minds.count * sizeof(Herding);
    for (uint32_t i = 0; fits && i < bots->minds.count; i++) {
        Herding mind;
        memcpy(&mind, saved->items + i * sizeof mind, sizeof mind);
        if (herding_is_sound(&mind)) {
            bots->minds.items[i] = mind;
        }
    }
    return bots;
}

void bots_start_script(Bots *bots, const BotScript *script, const Log *log)
{
    bots->scripted = scripted_bots_create(script, bots->seed, log);
}

void bots_finish_script(Bots *bots, const View *view, Scorecard *card)
{
    if (bots->scripted) {
        scripted_bots_destroy(bots->scripted, view, card);
        bots->scripted = NULL;
    }
}

void bots_save(const Bots *bots, Bytes *saved)
{
    if (bots->minds.count > 0) {
        bytes_append(saved, bots->minds.items, bots->minds.count * sizeof(Herding));
    }
}

void bots_destroy(Bots *bots)
{
    ARRAY_FREE(&bots->minds);
    bot_sight_free(&bots->sheep);
    bot_sight_free(&bots->herders);
    ARRAY_FREE(&bots->pens);
    ARRAY_FREE(&bots->seen_sheep);
    ARRAY_FREE(&bots->seen_herders);
    bot_sight_free(&bots->obstacles);
    ARRAY_FREE(&bots->obstacle_motions);
    ARRAY_FREE(&bots->obstacle_slots);
    ARRAY_FREE(&bots->outline_radii);
    ARRAY_FREE(&bots->seen_obstacles);
    bot_sight_free(&bots->objectives);
    ARRAY_FREE(&bots->objective_motions);
    ARRAY_FREE(&bots->objective_slots);
    ARRAY_FREE(&bots->seen_objectives);
    chart_cache_free(&bots->charts);
    free(bots);
}

static float shown_number(const View *view, Slot slot, const char *name)
{
    const Value *value = view_find_property(view, slot, name);
    return value && value->type == VALUE_NUMBER ? (float)value->number : 0;
}

static const char *shown_text(const View *view, Slot slot, const char *name)
{
    const Value *value = view_find_property(view, slot, name);
    return value && value->type == VALUE_TEXT ? value->text : "";
}

static Pen read_pen(const View *view, Slot slot)
{
    HerdingPen shape = {
        .floor.centre = view->motions.items[slot].position,
        .floor.half_size = {shown_number(view, slot, "pen.half_width"),
                            shown_number(view, slot, "pen.half_height")},
        .floor.facing = trig_direction(view->headings.items[slot]),
        .gate = gate_outward(gate_named(shown_text(view, slot, "pen.gate"))),
        .gate_width = shown_number(view, slot, "pen.gate_width"),
    };
    bool has_team = view_find_property(view, slot, "pen.team") != NULL;
    return (Pen){shape, has_team ? (uint32_t)shown_number(view, slot, "pen.team") : ANY_TEAM};
}

static void survey_outline(Bots *bots, const View *view, Slot slot)
{
    const Outline *outline = &view_detail(view, slot)->outline;
    if (outline->count > 0 && outline->solid) {
        ARRAY_RESIZE(&bots->outline_radii, slot + 1);
        bots->outline_radii.items[slot] = outline_bounding_radius(outline);
        bot_sight_add(&bots->obstacles, view, slot, bots->outline_radii.items[slot]);
    }
}

static void survey(Bots *bots, const View *view)
{
    bots->pens.count = 0;
    for (Slot slot = 0; slot < view->actors.count; slot++) {
        const ViewActor *actor = &view->actors.items[slot];
        ComponentSet components = actor->generation ? actor->components : 0;
        if (components & COMPONENT_BIT(COMPONENT_HERDER)) {
            bot_sight_add(&bots->herders, view, slot, 0);
        } else if (components & COMPONENT_BIT(COMPONENT_FLOCK)) {
            bot_sight_add(&bots->sheep, view, slot, 0);
        } else if (components & COMPONENT_BIT(COMPONENT_PEN)) {
            ARRAY_PUSH(&bots->pens, read_pen(view, slot));
        }
        if (components & (COMPONENT_BIT(COMPONENT_OBSTACLE) | COMPONENT_BIT(COMPONENT_PEN))) {
            survey_outline(bots, view, slot);
        }
        if (components & COMPONENT_BIT(COMPONENT_OBJECTIVE)) {
            bot_sight_add(&bots->objectives, view, slot, 0);
        }
    }
    bot_sight_sort(&bots->sheep, view->size);
    bot_sight_sort(&bots->herders, view->size);
    bot_sight_sort(&bots->obstacles, view->size);
    bot_sight_sort(&bots->objectives, view->size);
}

static const HerdingPen *nearest_pen(const Bots *bots, uint32_t team, Vec2 from)
{
    const HerdingPen *nearest = NULL;
    float least = INFINITY;
    for (uint32_t i = 0; i < bots->pens.count; i++) {
        const Pen *pen = &bots->pens.items[i];
        bool is_ours = pen->team == team || pen->team == ANY_TEAM;
        float distance_squared = vec2_distance_squared(from, pen->shape.floor.centre);
        if (is_ours && distance_squared < least) {
            nearest = &pen->shape;
            least = distance_squared;
        }
    }
    return nearest;
}

static void look_at_obstacles(Bots *bots, const View *view, Slot self, Vec2 from)
{
    bot_sight_look(&bots->obstacles, self, from, &bots->obstacle_motions, &bots->obstacle_slots);
    bots->seen_obstacles.count = 0;
    for (uint32_t i = 0; i < bots->obstacle_slots.count; i++) {
        Slot slot = bots->obstacle_slots.items[i];
        HerdingObstacle obstacle = {&view_detail(view, slot)->outline,
                                    bots->obstacle_motions.items[i].position,
                                    view->headings.items[slot], bots->outline_radii.items[slot]};
        ARRAY_PUSH(&bots->seen_obstacles, obstacle);
    }
}

typedef struct ViewedActor {
    const View *view;
    Slot slot;
} ViewedActor;

static const Value *find_property(const void *actor, const char *name)
{
    const ViewedActor *viewed = actor;
    return view_find_property(viewed->view, viewed->slot, name);
}

static void look_at_objectives(Bots *bots, const View *view, Slot self, Vec2 from)
{
    bot_sight_look(&bots->objectives, self, from, &bots->objective_motions, &bots->objective_slots);
    bots->seen_objectives.count = 0;
    for (uint32_t i = 0; i < bots->objective_slots.count; i++) {
        ViewedActor actor = {view, bots->objective_slots.items[i]};
        objectives_add(&bots->seen_objectives, find_property, &actor,
                       bots->objective_motions.items[i].position);
    }
}

static bool is_driving(const View *view, ActorId herder)
{
    ActorId parent = view_detail(view, id_slot(herder))->parent;
    const Value *driver =
        parent ? view_find_property(view, id_slot(parent), "vehicle.driver") : NULL;
    return driver && driver->type == VALUE_NUMBER && driver->number == (double)herder;
}

static BotMove think(Bots *bots, const View *view, const ViewPlayer *player)
{
    Slot self = id_slot(player->herder);
    Motion motion = view->motions.items[self];
    bot_sight_look(&bots->sheep, self, motion.position, &bots->seen_sheep, NULL);
    bot_sight_look(&bots->herders, self, motion.position, &bots->seen_herders, NULL);
    look_at_obstacles(bots, view, self, motion.position);
    look_at_objectives(bots, view, self, motion.position);
    HerdingSight sight = {
        .tick = view->tick,
        .world_size = view->size,
        .self = motion,
        .max_speed = view->actors.items[self].max_speed,
        .is_driving = is_driving(view, player->herder),
        .sheep = bots->seen_sheep.items,
        .sheep_count = bots->seen_sheep.count,
        .herders = bots->seen_herders.items,
        .herder_count = bots->seen_herders.count,
        .pen = nearest_pen(bots, player->team, motion.position),
        .walls = view->walls,
        .wall_count = view->wall_count,
        .obstacles = bots->seen_obstacles.items,
        .obstacle_count = bots->seen_obstacles.count,
    };
    return objectives_play(&bots->minds.items[player->id - 1], &sight, &bots->seen_objectives,
                           &bots->charts);
}

static void make_move(const ViewPlayer *player, BotMove move, Inputs *inputs)
{
    ARRAY_PUSH(&inputs->list,
               (Input){.type = INPUT_STEER, .player = player->id, .steer = move.steer});
    if (move.press) {
        Call call = objectives_call(player->herder, arena_copy_text(&inputs->arena, move.press),
                                    ARENA_NEW(&inputs->arena, Value, 1));
        ARRAY_PUSH(&inputs->list, (Input){.type = INPUT_CALL, .player = player->id, .call = call});
    }
}

void bots_play(Bots *bots, const View *view, uint32_t wanted, Inputs *inputs)
{
    for (; bots->minds.count > wanted; bots->minds.count--) {
        ARRAY_PUSH(&inputs->list, (Input){.type = INPUT_LEAVE, .player = bots->minds.count});
    }
    while (bots->minds.count < wanted) {
        Input input = {.type = INPUT_JOIN, .player = add_bot(bots), .join.is_bot = true};
        input.join.name = arena_format(&inputs->arena, "Bot %u", input.player);
        ARRAY_PUSH(&inputs->list, input);
    }
    if (bots->scripted) {
        scripted_bots_play(bots->scripted, view, wanted, inputs);
        return;
    }

    PlayerId first = (PlayerId)(view->tick % HERDING_PERIOD_TICKS) + 1;
    if (first <= wanted) {
        survey(bots, view);
    }
    for (PlayerId id = first; id <= wanted; id += HERDING_PERIOD_TICKS) {
        const ViewPlayer *player = view_find_player(view, id);
        if (player && view_has_actor(view, player->herder)) {
            make_move(player, think(bots, view, player), inputs);
        }
    }
}
