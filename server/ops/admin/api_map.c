// A picture of part of the world, whose size has a bound however many actors there are.
//
// What has an outline, and what is no mere member of a crowd, is a figure, and is described one by
// one. The crowd is a list of dots or, once that would be long, a grid of counts. Figures that find
// no room join the crowd, so nothing is left out. It all takes one pass over the view, and the
// answer says how long that was, so that a caller who polls can keep to a share of the time.

#include "ops/admin/api_world.h"
#include "os/clock.h"

enum {
    MOST_OUTLINES = 500,
    MOST_HERDERS = 200,
    MOST_MARKERS = 200,
    MOST_POINTS = 8000, // of outlines, in one answer
    MOST_DOTS = 2000,
    GRID_SIDE = 160,
};

static const double FARTHEST_CM = 1e9;

typedef struct Survey {
    Box box;
    Vec2 cells_per_cm;
    uint32_t outlines, herders, markers, points, crowd;
    Slot dots[MOST_DOTS];
    uint32_t counts[GRID_SIDE][GRID_SIDE];
} Survey;

static void write_outline(Json *json, const char *key, const Outline *outline)
{
    json_begin_object(json, key);
    json_begin_array(json, "points");
    for (uint32_t i = 0; i < outline->count; i++) {
        json_fixed(json, NULL, outline->points[i].x, 1);
        json_fixed(json, NULL, outline->points[i].y, 1);
    }
    json_end_array(json);
    json_fixed(json, "thickness", outline->thickness, 1);
    json_boolean(json, "aligned", outline->aligned);
    json_boolean(json, "solid", outline->solid);
    json_end_object(json);
}

static void write_floor(Json *json, const View *view, Slot slot)
{
    const Value *half_width = view_find_property(view, slot, "pen.half_width");
    const Value *half_height = view_find_property(view, slot, "pen.half_height");
    if (half_width && half_height) {
        json_begin_array(json, "floor");
        json_value(json, NULL, *half_width);
        json_value(json, NULL, *half_height);
        json_end_array(json);
    }
}

void api_write_figure(Json *json, const View *view, Slot slot)
{
    const ViewActor *actor = &view->actors.items[slot];
    const Value *player = view_find_property(view, slot, "herder.name");
    char name[ACTOR_NAME_CAPACITY];
    json_unsigned(json, "id", view_id(view, slot));
    json_text(json, "name", view_spell_name(view, actor->name, name));
    json_text(json, "kind", view->symbols.items[actor->kind]);
    if (player) {
        json_value(json, "player", *player);
    }
    json_fixed(json, "x", view->motions.items[slot].position.x, 1);
    json_fixed(json, "y", view->motions.items[slot].position.y, 1);
    json_fixed(json, "heading", view->headings.items[slot], 1);
    json_fixed(json, "radius", actor->radius, 1);
    json_begin_array(json, "components");
    for (ComponentId id = 0; id < COMPONENT_COUNT; id++) {
        if (actor->components & COMPONENT_BIT(id)) {
            json_text(json, NULL, COMPONENT_NAMES[id]);
        }
    }
    json_end_array(json);
    write_floor(json, view, slot);
    if (view_detail(view, slot)->outline.count > 0) {
        write_outline(json, "outline", &view_detail(view, slot)->outline);
    }
}

static bool reaches(Box box, Vec2 position, const Outline *outline)
{
    if (box_contains(box, position)) {
        return true;
    }
    float reach_cm = 0;
    for (uint32_t i = 0; i < outline->count; i++) {
        reach_cm = float_max(reach_cm, vec2_length(outline->points[i]));
    }
    return box_contains(box_grow(box, reach_cm + outline->thickness), position);
}

static bool claim_figure(Survey *survey, const View *view, Slot slot)
{
    const ViewActor *actor = &view->actors.items[slot];
    const Outline *outline = &view_detail(view, slot)->outline;
    Vec2 position = view->motions.items[slot].position;
    if (outline->count > 0) {
        bool fits = survey->outlines < MOST_OUTLINES && survey->points < MOST_POINTS &&
                    reaches(survey->box, position, outline);
        survey->outlines += fits;
        survey->points += fits ? outline->count : 0;
        return fits;
    }
    if (!box_contains(survey->box, position)) {
        return false;
    }
    if (actor->components & COMPONENT_BIT(COMPONENT_HERDER)) {
        return ++survey->herders <= MOST_HERDERS;
    }
    return !(actor->components & BODY_COMPONENTS) && ++survey->markers <= MOST_MARKERS;
}

static void count_in_crowd(Survey *survey, Slot slot, Vec2 position)
{
    if (survey->crowd < MOST_DOTS) {
        survey->dots[survey->crowd] = slot;
    }
    survey->crowd++;
    Vec2 offset = vec2_subtract(position, survey->box.min);
    int column = (int)float_min(offset.x * survey->cells_per_cm.x, GRID_SIDE - 1);
    int row = (int)float_min(offset.y * survey->cells_per_cm.y, GRID_SIDE - 1);
    survey->counts[row][column]++;
}

static void write_figures(Json *json, const View *view, Survey *survey)
{
    json_begin_array(json, "figures");
    for (Slot slot = 0; slot < view->actors.count; slot++) {
        const ViewActor *actor = &view->actors.items[slot];
        Vec2 position = view->motions.items[slot].position;
        bool is_plain_body = actor->detail == 0 && (actor->components & BODY_COMPONENTS);
        if (actor->generation == 0) {
            continue;
        }
        if (!is_plain_body && claim_figure(survey, view, slot)) {
            json_begin_object(json, NULL);
            api_write_figure(json, view, slot);
            json_end_object(json);
        } else if (box_contains(survey->box, position)) {
            count_in_crowd(survey, slot, position);
        }
    }
    json_end_array(json);
}

// Fives: id, x, y, radius, and whether it flocks.
static void write_dots(Json *json, const View *view, const Survey *survey)
{
    json_begin_array(json, "dots");
    for (uint32_t i = 0; i < survey->crowd; i++) {
        Slot slot = survey->dots[i];
        const ViewActor *actor = &view->actors.items[slot];
        json_unsigned(json, NULL, view_id(view, slot));
        json_fixed(json, NULL, view->motions.items[slot].position.x, 1);
        json_fixed(json, NULL, view->motions.items[slot].position.y, 1);
        json_unsigned(json, NULL, (uint64_t)actor->radius);
        json_unsigned(json, NULL, (actor->components & COMPONENT_BIT(COMPONENT_FLOCK)) != 0);
    }
    json_end_array(json);
}

// A text for each row, with a digit of base 36 for each cell: how many bits its count has.
static void write_density(Json *json, const Survey *survey)
{
    json_begin_array(json, "density");
    for (int row = 0; row < GRID_SIDE; row++) {
        char digits[GRID_SIDE + 1] = {0};
        for (int column = 0; column < GRID_SIDE; column++) {
            uint32_t count = survey->counts[row][column];
            int bits = count == 0 ? 0 : 32 - __builtin_clz(count);
            digits[column] = (char)(bits < 10 ? '0' + bits : 'a' + bits - 10);
        }
        json_text(json, NULL, digits);
    }
    json_end_array(json);
}

// The whole world, unless the link gives a part.
static bool read_box(ApiCall *call, const View *view, Box *box)
{
    double left = 0, top = 0, width = view->size.x, height = view->size.y;
    if (http_query(call->request, "left") &&
        !(api_query_number(call, "left", -FARTHEST_CM, FARTHEST_CM, &left) &&
          api_query_number(call, "top", -FARTHEST_CM, FARTHEST_CM, &top) &&
          api_query_number(call, "width", 1, FARTHEST_CM, &width) &&
          api_query_number(call, "height", 1, FARTHEST_CM, &height))) {
        return false;
    }
    *box = (Box){{(float)left, (float)top}, {(float)(left + width), (float)(top + height)}};
    return true;
}

bool api_get_map(ApiCall *call)
{
    uint64_t began_ns = clock_now_ns();
    const View *view = run_view(room_run(call->room));
    Box box;
    if (!read_box(call, view, &box)) {
        return false;
    }
    Survey *survey = ARENA_NEW(call->arena, Survey, 1);
    memset(survey, 0, sizeof *survey);
    survey->box = box;
    survey->cells_per_cm = (Vec2){GRID_SIDE / float_max(box.max.x - box.min.x, 1),
                                  GRID_SIDE / float_max(box.max.y - box.min.y, 1)};
    Json *json = call->result;
    json_unsigned(json, "instance", room_status(call->room)->instance);
    json_unsigned(json, "scene_serial", view->scene_serial);
    json_fixed(json, "width", view->size.x, 1);
    json_fixed(json, "height", view->size.y, 1);
    write_figures(json, view, survey);
    json_unsigned(json, "crowd", survey->crowd);
    if (survey->crowd <= MOST_DOTS) {
        write_dots(json, view, survey);
    } else {
        write_density(json, survey);
    }
    json_fixed(json, "cost_ms", ms_from_ns(clock_now_ns() - began_ns), 3);
    return true;
}

// Walls never change within a scene, so they are fetched once, a few chunks at a time.
bool api_get_walls(ApiCall *call)
{
    const View *view = run_view(room_run(call->room));
    double from = 0;
    if (http_query(call->request, "from") &&
        !api_query_number(call, "from", 0, UINT32_MAX, &from)) {
        return false;
    }
    Json *json = call->result;
    uint32_t next = (uint32_t)from;
    json_begin_array(json, "walls");
    for (uint32_t points = 0; next < view->wall_count && points < MOST_POINTS; next++) {
        const WallChunk *chunk = &view->walls[next];
        for (uint32_t i = 0; i < chunk->solid_count; i++) {
            write_outline(json, NULL, &chunk->solids[i]);
            points += chunk->solids[i].count;
        }
    }
    json_end_array(json);
    if (next < view->wall_count) {
        json_unsigned(json, "next", next);
    }
    return true;
}
