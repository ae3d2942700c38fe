#include "view/art/gallery.h"

#include <assert.h>
#include <jansson.h>

#include "base/embedded.h"
#include "base/hash.h"
#include "base/memory.h"

extern const EmbeddedFile VIEW_ART[];

static const char *const PART_NAMES[PART_COUNT] = {
    [PART_MEADOW] = "meadow", [PART_GRASS] = "grass",   [PART_WOODS] = "woods",
    [PART_POST] = "post",     [PART_BRAKES] = "brakes", [PART_BEAM] = "beam",
    [PART_GLOW] = "glow",     [PART_ARROW] = "arrow",   [PART_BADGE] = "badge",
    [PART_FENCE] = "fence",   [PART_HURDLE] = "hurdle", [PART_WALL] = "wall",
};

static const EmbeddedFile *built_in_file(const char *path)
{
    const EmbeddedFile *file = VIEW_ART;
    while (file->path && strcmp(file->path, path) != 0) {
        file++;
    }
    assert(file->path);
    return file;
}

// The first of a built-in file's attributes of that name is its root's.
static uint32_t svg_side(const EmbeddedFile *file, const char *attribute)
{
    const char *found = strstr(file->bytes, attribute);
    assert(found);
    return (uint32_t)strtoul(found + strlen(attribute), NULL, 10);
}

static Picture built_in_picture(const char *path)
{
    const EmbeddedFile *file = built_in_file(path);
    return (Picture){.id = hash_text(path),
                     .bytes = (const uint8_t *)file->bytes,
                     .size = (uint32_t)file->size,
                     .width = svg_side(file, " width=\""),
                     .height = svg_side(file, " height=\""),
                     .is_svg = true,
                     .is_built_in = true};
}

static float number_in(const json_t *entry, const char *key, float fallback)
{
    const json_t *value = json_object_get(entry, key);
    return value ? (float)json_number_value(value) : fallback;
}

static Colour colour_in(const json_t *entry, const char *key)
{
    const char *text = json_string_value(json_object_get(entry, key));
    return text ? 0xFF000000 | (Colour)strtoul(text + 1, NULL, 16) : NO_COLOUR;
}

static Costume built_in_costume(Gallery *gallery, const json_t *entry)
{
    assert(entry);
    const char *image = json_string_value(json_object_get(entry, "image"));
    const json_t *turns = json_object_get(entry, "turns");
    bool is_flat = json_is_true(json_object_get(entry, "flat"));
    return (Costume){
        .album = &gallery->album,
        .image = image ? built_in_picture(image) : (Picture){0},
        .is_dyed = json_is_true(json_object_get(entry, "tint")),
        .frames = (uint32_t)number_in(entry, "frames", 1),
        .size = number_in(entry, "size", 0),
        .radii = number_in(entry, "radii", 2),
        .light = number_in(entry, "light", 0),
        .colour = colour_in(entry, "colour"),
        .edge = colour_in(entry, "edge"),
        .turns = turns ? json_is_true(turns) : !is_flat,
        .is_flat = is_flat,
    };
}

Gallery *gallery_open(void)
{
    Gallery *gallery = MEMORY_NEW(Gallery);
    json_t *table = json_loads(built_in_file("looks.json")->bytes, 0, NULL);
    for (int i = 0; i < LOOK_COUNT; i++) {
        const json_t *entry = json_object_get(json_object_get(table, "looks"), LOOK_NAMES[i]);
        gallery->built_in[i] = built_in_costume(gallery, entry);
    }
    for (int i = 0; i < PART_COUNT; i++) {
        const json_t *entry = json_object_get(json_object_get(table, "parts"), PART_NAMES[i]);
        gallery->parts[i] = built_in_costume(gallery, entry);
    }
    json_decref(table);
    gallery_update(gallery, &(Art){0});
    return gallery;
}

void gallery_close(Gallery *gallery)
{
    if (gallery) {
        tile_map_free(&gallery->map);
        album_free(&gallery->album);
        free(gallery);
    }
}

static Costume scene_costume(Gallery *gallery, const Art *art, const ArtLook *look)
{
    Costume costume = {
        .album = &gallery->album,
        .image = picture_of_file(art_file(art, look->image)),
        .tint = picture_of_file(look->tint != look->image ? art_file(art, look->tint) : NULL),
        .is_dyed = look->tint != NO_FILE && look->tint == look->image,
        .frames = look->frames > 0 ? look->frames : 1,
        .size = look->size,
        .radii = look->radii > 0 ? look->radii : 2,
        .edge = look->edge,
        .light = look->light,
        .colour = look->colour,
        .turns = look->turns,
        .is_flat = look->is_flat,
    };
    // A look that has a built-in one's name keeps that one's picture for want of its own.
    if (!costume.image.bytes && look->number < LOOK_COUNT) {
        Costume base = gallery->built_in[look->number];
        if (look->image == NO_FILE) {
            base.size = look->size > 0 ? look->size : base.size;
            base.radii = look->radii > 0 ? look->radii : base.radii;
        }
        base.edge = look->edge != NO_COLOUR ? look->edge : base.edge;
        base.light = look->light > 0 ? look->light : base.light;
        base.colour = look->colour != NO_COLOUR ? look->colour : base.colour;
        return base;
    }
    return costume;
}

void gallery_update(Gallery *gallery, const Art *art)
{
    // Such as a tile's, before the map has come.
    const Costume unknown = {.album = &gallery->album, .frames = 1, .radii = 2};
    for (unsigned number = 0; number < LOOK_NUMBERS; number++) {
        gallery->looks[number] = number < LOOK_COUNT ? gallery->built_in[number] : unknown;
    }
    for (uint32_t i = 0; i < art->look_count; i++) {
        assert(art->looks[i].number < LOOK_NUMBERS);
        gallery->looks[art->looks[i].number] = scene_costume(gallery, art, &art->looks[i]);
    }
    tile_map_update(&gallery->map, art, &gallery->album);
    gallery->ground = art->ground;
    gallery->night = art->night;
    gallery->wears_tracks = art->ground == NO_COLOUR && art->map == 0;
}
