#include "scene/keys/art.h"

#include <string.h>

#include "scene/keys/values.h"

static const float FLAT_REPEAT_CM = 400;

static bool is_path(const Node *node)
{
    return node->type == NODE_SCALAR && node->text[0];
}

static const char *path_of(Binder *binder, const Node *node)
{
    return path_beside(binder->arena, node->place.file, node->text);
}

static bool read_image(Binder *binder, const Key *key, const Node *node, void *field)
{
    if (!is_path(node)) {
        return refuse_value(binder, key->name, node, "the path of a PNG or SVG file");
    }
    *(uint32_t *)field = art_add_image(binder, path_of(binder, node), node->place, ART_REQUIRED);
    return *(uint32_t *)field != NO_FILE;
}

#define LOOK(field) offsetof(ArtLook, field)
const Key LOOK_KEYS[] = {
    {"image", read_image, LOOK(image), .form = FORM_PATH},
    {"size", read_float, LOOK(size), .range = {1, 100000}},
    {"radii", read_float, LOOK(radii), .range = {0.1, 100}},
    {"frames", read_int, LOOK(frames), "1", .range = {1, LIMIT_LOOK_FRAMES}},
    {.name = "tint", .form = FORM_PATH_OR_BOOLEAN},
    {"turns", read_bool, .offset = LOOK(turns)},
    {"flat", read_bool, .offset = LOOK(is_flat)},
    {"colour", read_colour, .offset = LOOK(colour)},
    {"edge", read_colour, .offset = LOOK(edge)},
    {"light", read_float, LOOK(light), "0", .range = {0, 100000}},
    {0},
};

static bool bind_tint(Binder *binder, const Node *node, ArtLook *look)
{
    int word = find_word(BOOLEANS, node);
    if (word >= 0) {
        look->tint = word % 2 ? look->image : NO_FILE;
        return true;
    }
    return read_image(binder, find_key(LOOK_KEYS, "tint"), node, &look->tint);
}

static void check_pictures(Binder *binder, const Node *keys, const ArtLook *look)
{
    const ArtFile *image = art_file_of(binder, look->image);
    const ArtFile *tint = art_file_of(binder, look->tint);
    if (!image && (node_get(keys, "frames") || node_get(keys, "tint"))) {
        problems_error(binder->problems, keys->place,
                       "a look with \"frames\" or a \"tint\" needs an \"image\"");
    } else if (!node_get(keys, "image") && look->number < LOOK_COUNT &&
               (node_get(keys, "turns") || look->is_flat != art_is_flat(&(Art){0}, look->number))) {
        problems_error(binder->problems, keys->place,
                       "a built-in look needs an \"image\" to change \"turns\" or \"flat\"");
    } else if (image && image->type == FILE_PNG && image->width % look->frames != 0) {
        problems_error(binder->problems, node_get(keys, "frames")->place,
                       "the image is %u pixels wide, which is not %u frames of one width",
                       image->width, look->frames);
    } else if (image && tint && tint->width * image->height != image->width * tint->height) {
        problems_warn(binder->problems, node_get(keys, "tint")->place,
                      "the tint is %u by %u, and will be stretched over an image of %u by %u",
                      tint->width, tint->height, image->width, image->height);
    }
}

static void bind_look(Binder *binder, const Node *node, ArtLook *look)
{
    const Node *keys = is_path(node) ? node_with(binder->arena, NULL, "image", node) : node;
    look->is_flat = art_is_flat(&(Art){0}, look->number);
    look->turns = true;
    bind_defaults(binder, LOOK_KEYS, look);
    if (!bind_table(binder, "look", keys, LOOK_KEYS, look)) {
        return;
    }
    if (!node_get(keys, "tint") || bind_tint(binder, node_get(keys, "tint"), look)) {
        check_pictures(binder, keys, look);
    }
    if (look->is_flat) {
        look->size = node_get(keys, "size") || !look->image ? look->size : FLAT_REPEAT_CM;
        look->turns &= node_get(keys, "turns") != NULL;
    }
}

static bool check_map(Binder *binder, const Key *key, const Node *node, const char *expected)
{
    if (node->type != NODE_MAP && node->type != NODE_EMPTY) {
        return refuse_value(binder, key->name, node, expected);
    }
    if (node->count > key->range.high) {
        problems_error(binder->problems, node->place, "there are %u %s, past the limit of %g",
                       node->count, key->name, key->range.high);
        return false;
    }
    return true;
}

bool read_looks(Binder *binder, const Key *key, const Node *node, void *field)
{
    if (!check_map(binder, key, node, "a map of looks, as in {fox: {image: fox.png, size: 140}}")) {
        return false;
    }
    Art *art = field;
    ArtLook *looks = ARENA_NEW(binder->arena, ArtLook, node->count);
    art->looks = looks;
    for (uint32_t i = 0; i < node->count; i++) {
        if (!check_name(binder, key->name, node->keys[i])) {
            continue;
        }
        int built_in = find_word(LOOK_NAMES, node->keys[i]);
        Look number = built_in >= 0 ? (Look)built_in : (Look)(FIRST_SCENE_LOOK + i);
        if (art_look(art, number)) {
            problems_error(binder->problems, node->keys[i]->place,
                           "the look \"%s\" is replaced twice", LOOK_NAMES[number]);
        }
        ArtLook *look = &looks[art->look_count++];
        look->name = built_in >= 0 ? LOOK_NAMES[built_in] : node->keys[i]->text;
        look->number = number;
        bind_look(binder, node->items[i], look);
    }
    return true;
}

bool read_sounds(Binder *binder, const Key *key, const Node *node, void *field)
{
    if (!check_map(binder, key, node, "a map of sounds, as in {howl: howl.ogg}")) {
        return false;
    }
    Art *art = field;
    ArtSound *sounds = ARENA_NEW(binder->arena, ArtSound, node->count);
    art->sounds = sounds;
    for (uint32_t i = 0; i < node->count; i++) {
        const Node *name = node->keys[i], *path = node->items[i];
        if (!check_name(binder, key->name, name)) {
            continue;
        }
        int built_in = find_word(BUILT_IN_SOUNDS, name);
        ArtSound *sound = &sounds[art->sound_count++];
        sound->name = built_in >= 0 ? BUILT_IN_SOUNDS[built_in] : name->text;
        if (is_path(path)) {
            sound->file = art_add_sound(binder, path_of(binder, path), path->place);
        } else {
            refuse_value(binder, sound->name, path, "the path of an Ogg Vorbis or WAV file");
        }
    }
    return true;
}

// Reads one of the built-in words or one of the scene's own names, and gives its index among both.
// The scene's own match exactly, as other names do, so they are tried first.
static bool read_choice(Binder *binder, const Key *key, const Node *node, const char **words,
                        unsigned *index)
{
    for (*index = 0; node->type == NODE_SCALAR && words[*index]; ++*index) {
        if (strcmp(words[*index], node->text) == 0) {
            return true;
        }
    }
    return read_word(binder, &(Key){.name = key->name, .words = words}, node, index);
}

bool read_look(Binder *binder, const Key *key, const Node *node, void *field)
{
    const Art *art = &binder->scene->art;
    const char *names[LOOK_NUMBERS + 1];
    Look numbers[LOOK_NUMBERS];
    unsigned count = 0, index;
    for (Look look = 0; look < LOOK_COUNT; look++) {
        numbers[count] = look;
        names[count++] = LOOK_NAMES[look];
    }
    for (const ArtLook *look = art->looks; look && look < art->looks + art->look_count; look++) {
        numbers[count] = look->number;
        names[count] = look->name;
        count += look->number >= FIRST_SCENE_LOOK;
    }
    names[count] = NULL;
    if (!read_choice(binder, key, node, names, &index)) {
        return false;
    }
    *(Look *)field = numbers[index];
    return true;
}

bool read_sound(Binder *binder, const Key *key, const Node *node, void *field)
{
    const Art *art = &binder->scene->art;
    const char *names[2 * LIMIT_SOUNDS];
    unsigned count = 0, index;
    for (; count < art->sound_count; count++) {
        names[count] = art->sounds[count].name;
    }
    for (const char *const *name = BUILT_IN_SOUNDS; *name; name++) {
        names[count] = *name;
        count += art_sound(art, *name) == NO_FILE;
    }
    names[count] = NULL;
    if (!read_choice(binder, key, node, names, &index)) {
        return false;
    }
    *(const char **)field = names[index];
    return true;
}
