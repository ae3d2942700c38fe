// One warning for all that a map has and drover has no use for. It names each thing, so that a slip
// in a layer's name or an object's class stands out among the scenery.

#include <string.h>

#include "scene/maps/tiled.h"

enum {
    MOST_LISTED_BYTES = 200 // of each sort, which keeps the warning within a problem's size
};

static void note(Tiled *tiled, Unused *unused, const char *label)
{
    unused->count++;
    if (unused->has_more || name_map_get(&unused->labels, label) != NAME_ABSENT) {
        return;
    }
    unused->has_more = unused->list && strlen(unused->list) + strlen(label) > MOST_LISTED_BYTES;
    if (!unused->has_more) {
        label = arena_copy_text(&tiled->arena, label);
        name_map_set(&unused->labels, label, 0);
        unused->list =
            unused->list ? arena_format(&tiled->arena, "%s, %s", unused->list, label) : label;
    }
}

void tiled_note_unused_name(Tiled *tiled, Unused *unused, const char *name)
{
    note(tiled, unused, arena_format(&tiled->scratch, "\"%.80s\"", name));
}

void tiled_note_unused_object(Tiled *tiled, const Object *object)
{
    Arena *arena = &tiled->scratch;
    const char *name = tiled_text(object->node, "name"), *class = object_class(object);
    const char *id = tiled_text(object->node, "id");
    name = name[0] ? name : tiled_text(object->template, "name");
    const char *label = name[0] && class[0]
                            ? arena_format(arena, "\"%.80s\" of class \"%.80s\"", name, class)
                        : name[0]  ? arena_format(arena, "\"%.80s\"", name)
                        : class[0] ? arena_format(arena, "class \"%.80s\"", class)
                        : id[0]    ? arena_format(arena, "id %.20s", id)
                                   : arena_format(arena, "on line %u", object->node->place.line);
    // Those with a class are the likeliest to have been meant as actors, so they are listed first.
    note(tiled, class[0] ? &tiled->unused_classed : &tiled->unused_objects, label);
}

static const char *add_sort(Arena *arena, const char *text, const Unused *unused, const char *one,
                            const char *many)
{
    return unused->count == 0 ? text
                              : arena_format(arena, "%s%s%u %s (%s%s)", text, text[0] ? ", " : "",
                                             unused->count, unused->count == 1 ? one : many,
                                             unused->list, unused->has_more ? " and more" : "");
}

void tiled_report_unused(Tiled *tiled, Place place, bool lacks_walls)
{
    Arena *arena = &tiled->arena;
    const char *text = add_sort(arena, "", &tiled->unused_layers, "layer", "layers");
    text = add_sort(arena, text, &tiled->unused_classed, "object of no known class",
                    "objects of no known class");
    text = add_sort(arena, text, &tiled->unused_objects, "object", "objects");
    text = add_sort(arena, text, &tiled->unused_properties, "property", "properties");
    const char *advice = "no layer is solid, so name one \"walls\" or list some under \"solid\"";
    if (text[0]) {
        problems_warn(tiled->problems, place, "unused: %s%s%s", text, lacks_walls ? "; " : "",
                      lacks_walls ? advice : "");
    } else if (lacks_walls && tiled->paint.has_painted_layer) {
        problems_warn(tiled->problems, place, "%s", advice);
    }
}
