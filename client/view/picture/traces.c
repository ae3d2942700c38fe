#include "view/picture/traces.h"

#include "geometry/trig.h"
#include "view/art/palette.h"

enum {
    MOST_FLOURISHES = 256,
    MOST_TRACKS = 6000,
};

static const float FLOURISH_SECONDS = 0.8f;
static const float TRACK_CELL_CM = 160;

static void add_flourish(Traces *traces, Flourish flourish)
{
    if (traces->flourishes.count < MOST_FLOURISHES) {
        ARRAY_PUSH(&traces->flourishes, flourish);
    }
}

void traces_add_bark(Traces *traces, ActorId herder)
{
    add_flourish(traces, (Flourish){.type = FLOURISH_BARK, .actor = herder});
}

// A member that vanishes inside a pen has scored, unless it only passed out of sight.
static void notice_penned(Traces *traces, const Sight *sight, const Figure *pen)
{
    OrientedBox floor = figure_floor(pen);
    for (uint32_t i = 0; i < sight->previous.count; i++) {
        const Figure *member = &sight->previous.items[i];
        Vec2 at = member->pose.position;
        if (figure_has(member, COMPONENT_FLOCK) && oriented_box_contains(floor, at) &&
            !sight_find(sight, member->id) &&
            vec2_distance(at, sight->viewpoint) < member->cull_distance) {
            Colour colour = palette_team(&sight->standing, figure_team(pen));
            add_flourish(traces, (Flourish){FLOURISH_PENNED, member->id, at, colour, 0});
        }
    }
}

// A client is told of no roads. They appear where vehicles drive, one piece to a cell.
static void wear_track(Traces *traces, const Figure *vehicle)
{
    Vec2 at = vehicle->pose.position;
    uint64_t cell = (uint64_t)lrintf(at.x / TRACK_CELL_CM) << 32 ^ lrintf(at.y / TRACK_CELL_CM);
    if (traces->tracks.count < MOST_TRACKS &&
        int_map_get(&traces->worn_cells, cell) == INT_MAP_ABSENT) {
        int_map_set(&traces->worn_cells, cell, traces->tracks.count);
        ARRAY_PUSH(&traces->tracks, (Track){at, vehicle->pose.facing, 0});
    }
}

void traces_update(Traces *traces, const Sight *sight, float seconds)
{
    for (uint32_t i = traces->flourishes.count; i-- > 0;) {
        Flourish *flourish = &traces->flourishes.items[i];
        const Figure *source = sight_find(sight, flourish->actor);
        if (source) {
            flourish->position = source->pose.position;
            flourish->colour = source->pose.colour != NO_COLOUR ? source->pose.colour : COLOUR_WOOL;
        }
        flourish->age_s += seconds;
        if (flourish->age_s >= FLOURISH_SECONDS || flourish->colour == NO_COLOUR) {
            ARRAY_SWAP_REMOVE(&traces->flourishes, i);
        }
    }
    for (uint32_t i = 0; i < traces->tracks.count; i++) {
        traces->tracks.items[i].age_s += seconds;
    }
    for (uint32_t i = 0; i < sight->figures.count; i++) {
        const Figure *figure = &sight->figures.items[i];
        if (figure_has(figure, COMPONENT_PEN)) {
            notice_penned(traces, sight, figure);
        }
        if (figure_has(figure, COMPONENT_VEHICLE)) {
            wear_track(traces, figure);
        }
    }
}

void traces_free(Traces *traces)
{
    ARRAY_FREE(&traces->flourishes);
    ARRAY_FREE(&traces->tracks);
    int_map_free(&traces->worn_cells);
    *traces = (Traces){0};
}

void traces_draw_tracks(const Traces *traces, Brush world)
{
    const Colour colours[] = {PALETTE_VERGE, PALETTE_TRACK};
    const float widths_cm[] = {400, 300};
    for (int layer = 0; layer < 2; layer++) {
        for (uint32_t i = 0; i < traces->tracks.count; i++) {
            const Track *track = &traces->tracks.items[i];
            float growth = float_min(0.4f + track->age_s, 1);
            Vec2 behind = vec2_add_scaled(track->position, track->direction, -TRACK_CELL_CM);
            if (brush_reaches(world, track->position, 400)) {
                brush_line(world, behind, track->position, widths_cm[layer] * growth,
                           colours[layer]);
            }
        }
    }
}

static void draw_bark(Brush brush, const Flourish *bark, float progress)
{
    for (int wave = 0; wave < 3; wave++) {
        float spread = progress * 1.4f - (float)wave * 0.2f;
        if (spread > 0 && spread < 1) {
            Colour colour = wave == 1 ? colour_lit(bark->colour, 0.4f) : COLOUR_WHITE;
            brush_ring(brush, (Vec2){0, 0}, 100 + 1400 * spread * (2 - spread), 22,
                       colour_faded(colour, (1 - spread) * 0.8f));
        }
    }
}

static void draw_penned(Brush brush, const Flourish *puff, float progress)
{
    float burst = 1 - (1 - progress) * (1 - progress) * (1 - progress);
    for (int i = 0; i < 10; i++) {
        Vec2 direction = trig_direction((float)i * 36 + (float)(puff->actor % 36));
        bool wool = i % 2 == 0;
        brush_disc(brush, vec2_scale(direction, 25 + burst * (wool ? 70.0f : 140.0f)),
                   (wool ? 36.0f : 20.0f) * (1 - progress), wool ? COLOUR_WOOL : puff->colour);
    }
}

void traces_draw_flourishes(const Traces *traces, Brush world)
{
    for (uint32_t i = 0; i < traces->flourishes.count; i++) {
        const Flourish *flourish = &traces->flourishes.items[i];
        Brush brush = brush_within(world, flourish->position, (Vec2){1, 0}, 1);
        (flourish->type == FLOURISH_BARK ? draw_bark : draw_penned)(
            brush, flourish, flourish->age_s / FLOURISH_SECONDS);
    }
}
