// Reads .tmj, .tsj and .tj files. jansson keeps no positions, but it does keep the order of keys:
// so the n-th object that a walk meets is the n-th opening brace in the text.

#include <assert.h>
#include <jansson.h>
#include <stdio.h>
#include <string.h>

#include "base/limits.h"
#include "scene/files.h"
#include "scene/maps/tiled_formats.h"
#include "source/typography.h"

typedef struct Reader {
    Arena *arena;
    ARRAY(Place) braces;
    uint32_t next_brace;
} Reader;

static bool find_braces(Reader *reader, const SceneFile *file, Problems *problems)
{
    Place place = {file->path, 1, 1};
    int depth = 0;
    bool in_text = false, escaped = false;
    for (size_t i = 0; i < file->size; i++) {
        char letter = file->bytes[i];
        if (in_text) {
            in_text = escaped || letter != '"';
            escaped = !escaped && letter == '\\';
        } else {
            in_text = letter == '"';
            depth += (letter == '{' || letter == '[') - (letter == '}' || letter == ']');
            if (depth > LIMIT_NESTING) {
                problems_error(problems, place, "this is nested past the limit of %d deep",
                               LIMIT_NESTING);
                return false;
            }
            if (letter == '{') {
                ARRAY_PUSH(&reader->braces, place);
            }
        }
        place.line += letter == '\n';
        place.column = letter == '\n' ? 1 : place.column + 1;
    }
    return true;
}

// Null unless the list holds numbers and nothing else.
static const Node *convert_tiles(Reader *reader, const json_t *list, Place place)
{
    Bytes csv = {0};
    size_t index = 0;
    for (; json_is_number(json_array_get(list, index)); index++) {
        const json_t *tile = json_array_get(list, index);
        char text[32];
        int size =
            json_is_integer(tile)
                ? snprintf(text, sizeof text, "%" JSON_INTEGER_FORMAT ",", json_integer_value(tile))
                : snprintf(text, sizeof text, "%.17g,", json_real_value(tile));
        bytes_append(&csv, text, (size_t)size);
    }
    ARRAY_PUSH(&csv, 0);
    const Node *node = index == json_array_size(list)
                           ? node_scalar(reader->arena, place, (const char *)csv.items, false)
                           : NULL;
    ARRAY_FREE(&csv);
    return node;
}

static const Node *convert(Reader *reader, json_t *json, Place place);

static const Node *convert_object(Reader *reader, json_t *json)
{
    assert(reader->next_brace < reader->braces.count);
    Place place = reader->braces.items[reader->next_brace++];
    const Node **keys = ARENA_NEW(reader->arena, const Node *, json_object_size(json));
    const Node **values = ARENA_NEW(reader->arena, const Node *, json_object_size(json));
    uint32_t count = 0;
    for (void *at = json_object_iter(json); at; at = json_object_iter_next(json, at), count++) {
        json_t *value = json_object_iter_value(at);
        keys[count] = node_scalar(reader->arena, place, json_object_iter_key(at), false);
        if (json_is_array(value) && strcmp(keys[count]->text, "data") == 0) {
            values[count] = convert_tiles(reader, value, place);
        }
        values[count] = values[count] ? values[count] : convert(reader, value, place);
    }
    return node_map(reader->arena, place, keys, values, count);
}

static const Node *convert(Reader *reader, json_t *json, Place place)
{
    if (json_is_object(json)) {
        return convert_object(reader, json);
    }
    if (json_is_array(json)) {
        uint32_t count = (uint32_t)json_array_size(json);
        const Node **items = ARENA_NEW(reader->arena, const Node *, count);
        for (uint32_t i = 0; i < count; i++) {
            items[i] = convert(reader, json_array_get(json, i), place);
        }
        return node_list(reader->arena, place, items, count);
    }
    char number[32];
    snprintf(number, sizeof number, "%.17g", json_number_value(json));
    const char *text = json_is_string(json)   ? json_string_value(json)
                       : json_is_number(json) ? number
                       : json_is_true(json)   ? "true"
                       : json_is_false(json)  ? "false"
                                              : "";
    return node_scalar(reader->arena, place, text, json_is_string(json));
}

const Node *tiled_json_read(Arena *arena, const SceneFile *file, Problems *problems)
{
    Reader reader = {.arena = arena};
    const Node *root = NULL;
    if (find_braces(&reader, file, problems)) {
        json_error_t error;
        json_t *json = json_loadb(file->bytes, file->size, JSON_REJECT_DUPLICATES, &error);
        if (json) {
            root = convert(&reader, json, (Place){file->path, 1, 1});
            json_decref(json);
        } else {
            bool is_cut = json_error_code(&error) == json_error_premature_end_of_input;
            Place place = file_place_at(file, error.position > 0 ? (size_t)error.position - 1 : 0);
            problems_error(problems, place, "%s: %s%s",
                           is_cut ? "the file is cut off" : "this is not valid JSON", error.text,
                           typography_advice(file_line(file, place.line)));
        }
    }
    ARRAY_FREE(&reader.braces);
    return root;
}
