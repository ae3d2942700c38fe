#include "view/picture/sight.h"

#include "base/hash.h"
#include "geometry/trig.h"
#include "view/art/palette.h"
#include "view/picture/camera.h"

static const float STANDING_CM_S = 15;

void sight_begin(Sight *sight)
{
    *sight = (Sight){
        .figures = {sight->previous.items, 0, sight->previous.capacity},
        .walls = {sight->walls.items, 0, sight->walls.capacity},
        .hurdles = {sight->hurdles.items, 0, sight->hurdles.capacity},
        .places = sight->previous_places,
        .previous = sight->figures,
        .previous_places = sight->places,
    };
    int_map_clear(&sight->places);
}

static void animate(Figure *figure, const Pose *before, float seconds)
{
    Pose *pose = &figure->pose;
    if (figure->drives) {
        return;
    }
    float speed = vec2_length(figure->velocity);
    float step = float_min(vec2_distance(pose->position, before->position), 2 * speed * seconds);
    pose->walked = fmodf(before->walked + step, 1e5f);
    pose->is_walking = speed > STANDING_CM_S;

    // A body has no heading of its own on the wire: it looks where it is going.
    if (figure->components & BODY_COMPONENTS && !figure_has(figure, COMPONENT_VEHICLE)) {
        float facing = trig_heading(before->facing);
        float turn = trig_wrap_degrees(trig_heading(figure->velocity) - facing);
        float share = speed > STANDING_CM_S ? ease_share(seconds, 0.05f) : 0;
        pose->facing = trig_direction(facing + turn * share);
    }
}

void sight_add(Sight *sight, Figure figure, float seconds)
{
    Pose *pose = &figure.pose;
    pose->id = figure.id;
    pose->facing = trig_direction(figure.heading);
    if ((figure_has(&figure, COMPONENT_HERDER) && pose->colour == NO_COLOUR) || figure.placed) {
        pose->colour = palette_team(&sight->standing, figure_team(&figure));
    }
    figure.extent = float_max(outline_bounding_radius(&figure.outline), pose->radius);
    figure.extent = float_max(figure.extent, figure.trigger_radius);
    figure.extent = float_max(figure.extent, vec2_length(figure.trigger_half_size));

    if (figure.placed) {
        Vec2 half = vec2_scale(pose->facing, figure.extent);
        ARRAY_PUSH(&sight->hurdles, (Edge){.a = vec2_subtract(pose->position, half),
                                           .b = vec2_add(pose->position, half)});
    }

    uint32_t place = int_map_get(&sight->previous_places, figure.id);
    if (place != INT_MAP_ABSENT) {
        animate(&figure, &sight->previous.items[place].pose, seconds);
    } else {
        Pose first = *pose;
        first.walked = (float)(hash_mix(figure.id) % 1000); // so that a flock is out of step
        animate(&figure, &first, 1);
    }
    int_map_set(&sight->places, figure.id, sight->figures.count);
    ARRAY_PUSH(&sight->figures, figure);
}

void sight_free(Sight *sight)
{
    ARRAY_FREE(&sight->figures);
    ARRAY_FREE(&sight->previous);
    ARRAY_FREE(&sight->walls);
    ARRAY_FREE(&sight->hurdles);
    int_map_free(&sight->places);
    int_map_free(&sight->previous_places);
}

const Figure *sight_find(const Sight *sight, ActorId id)
{
    uint32_t place = int_map_get(&sight->places, id);
    return place == INT_MAP_ABSENT ? NULL : &sight->figures.items[place];
}

bool sight_has(const Sight *sight, ComponentId component)
{
    for (uint32_t i = 0; i < sight->figures.count; i++) {
        if (figure_has(&sight->figures.items[i], component)) {
            return true;
        }
    }
    return false;
}

static bool hides_a_hurdle(const Sight *sight, Box tag)
{
    for (uint32_t i = 0; i < sight->hurdles.count; i++) {
        if (box_overlaps(edge_bounds(sight->hurdles.items[i]), tag)) {
            return true;
        }
    }
    return false;
}

bool sight_puts_name_below(const Sight *sight, Vec2 herder, float lift_cm, Vec2 half_size_cm)
{
    return hides_a_hurdle(sight, box_around((Vec2){herder.x, herder.y - lift_cm}, half_size_cm)) &&
           !hides_a_hurdle(sight, box_around((Vec2){herder.x, herder.y + lift_cm}, half_size_cm));
}

OrientedBox figure_floor(const Figure *figure)
{
    return (OrientedBox){figure->pose.position,
                         {figure->half_width, figure->half_height},
                         trig_direction(figure->heading)};
}

Brush figure_outline_brush(const Figure *figure, Brush world)
{
    Vec2 direction = trig_direction(figure->outline.aligned ? figure->heading : 0);
    return brush_within(world, figure->pose.position, direction, 1);
}
