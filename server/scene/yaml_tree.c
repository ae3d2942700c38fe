// Builds nodes from libyaml's events, and checks what libyaml leaves to its callers: duplicate
// keys, depth, and aliases. An alias shares its anchor's branch, so it costs nothing here, but
// whoever walks the tree meets it in full; so each branch is weighed as if it were written out.

#include "scene/yaml_tree.h"

#include <string.h>
#include <strings.h>

#include "base/character.h"
#include "base/hash.h"
#include "base/limits.h"
#include "scene/name_map.h"
#include "scene/yaml_syntax.h"
#include "source/typography.h"

enum {
    FEW_KEYS = 12,
    RECENT_KEYS = 61,
    TEXT_BYTES_PER_VALUE = 64,
};

typedef ARRAY(const Node *) Nodes;

typedef struct Branch {
    const Node *node; // null on failure, and for an anchor that is still being read
    uint64_t weight;
    uint32_t height;
} Branch;

typedef struct Reader {
    yaml_parser_t parser;
    yaml_event_t event;
    const SceneFile *file;
    Arena *arena;
    Problems *problems;
    Nodes keys, values; // stacks, shared by all the collections that are open
    const char *recent_keys[RECENT_KEYS];
    NameMap anchor_names;
    ARRAY(Branch) anchors;
    uint64_t written, weight;
    size_t last_opened; // about where the latest collection starts, and no later
} Reader;

static void report_syntax(Reader *reader)
{
    yaml_report_syntax(&reader->parser, reader->file, reader->last_opened, reader->problems);
}

static bool advance(Reader *reader)
{
    yaml_event_delete(&reader->event);
    if (!yaml_parser_parse(&reader->parser, &reader->event)) {
        report_syntax(reader);
        return false;
    }
    return true;
}

// What is between typographic quotes, if the text starts and ends with them.
static const char *inside_quotes(Arena *arena, const char *text)
{
    Character opening = character_read(text);
    if (!typography_is_quote(opening.code)) {
        return NULL;
    }
    const char *start = text + opening.size, *last = start;
    while (*last && last[character_read(last).size]) {
        last += character_read(last).size;
    }
    return typography_is_quote(character_read(last).code)
               ? arena_format(arena, "%.*s", (int)(last - start), start)
               : NULL;
}

// A long scene has the same few keys over and over.
static const char *keep_text(Reader *reader, const char *text, bool is_key)
{
    if (!is_key) {
        return arena_copy_text(reader->arena, text);
    }
    const char **kept = &reader->recent_keys[hash_text(text) % RECENT_KEYS];
    if (!*kept || strcmp(*kept, text) != 0) {
        *kept = arena_copy_text(reader->arena, text);
    }
    return *kept;
}

static Branch read_scalar(Reader *reader, Place place, bool is_key)
{
    const char *text = (const char *)reader->event.data.scalar.value;
    const char *tag = (const char *)reader->event.data.scalar.tag;
    size_t size = reader->event.data.scalar.length;
    bool quoted = reader->event.data.scalar.style != YAML_PLAIN_SCALAR_STYLE ||
                  (tag && strcmp(tag, YAML_STR_TAG) == 0);
    if (strlen(text) != size) {
        problems_error(reader->problems, place, "text cannot hold a zero byte");
    }
    const char *inside = quoted ? NULL : inside_quotes(reader->arena, text);
    if (inside) {
        problems_warn(reader->problems, place,
                      "these typographic quotes are taken for plain ones; to keep them, put plain "
                      "ones round them");
        text = inside;
        quoted = true;
    }

    Branch branch = {.weight = 1 + size / TEXT_BYTES_PER_VALUE};
    if (!quoted && !is_key && (size == 0 || strcmp(text, "~") == 0 || !strcasecmp(text, "null"))) {
        branch.node = arena_copy(reader->arena, &(Node){.place = place}, sizeof(Node));
    } else {
        Node node = {NODE_SCALAR, quoted, .place = place, .text = keep_text(reader, text, is_key)};
        branch.node = arena_copy(reader->arena, &node, sizeof node);
    }
    reader->written += branch.weight;
    reader->weight += branch.weight;
    return branch;
}

static Branch read_alias(Reader *reader, Place place)
{
    const char *name = (const char *)reader->event.data.alias.anchor;
    uint32_t index = name_map_get(&reader->anchor_names, name);
    if (index == NAME_ABSENT) {
        problems_error(reader->problems, place, "there is no anchor &%.80s before this alias",
                       name);
        return (Branch){0};
    }
    Branch branch = reader->anchors.items[index];
    if (!branch.node) {
        problems_error(reader->problems, place, "the alias *%.80s is inside its own anchor", name);
        return branch;
    }
    reader->weight += branch.weight;
    if (reader->weight > ALIAS_ALLOWANCE + ++reader->written * ALIAS_FACTOR) {
        problems_error(reader->problems, place,
                       "aliases expand past the limit of %d values and %d for each one written; "
                       "share keys through a kind instead",
                       ALIAS_ALLOWANCE, ALIAS_FACTOR);
        return (Branch){0};
    }
    return branch;
}

static bool is_digits(const Node *node, const char *also)
{
    if (node->type != NODE_SCALAR || node->quoted) {
        return false;
    }
    const char *digits = node->text + strspn(node->text, also);
    return digits[0] && digits[strspn(digits, "0123456789")] == '\0';
}

// In braces, YAML reads {a: 1,5} as {a: 1, 5: null}. Putting the 1,5 together again lets whoever
// reads the value say what is wrong with it.
static bool rejoin_number(Reader *reader, const Node *key)
{
    const Node **last = &reader->values.items[reader->values.count - 1], *before = *last;
    if (!is_digits(before, "+-") || !is_digits(key, "") || before->place.line != key->place.line ||
        before->place.column + strlen(before->text) + 1 != key->place.column) {
        return false;
    }
    const char *text = arena_format(reader->arena, "%s,%s", before->text, key->text);
    *last = node_scalar(reader->arena, before->place, text, false);
    return true;
}

// The pairs of one map, which lie on top of the reader's stacks.
typedef struct Pairs {
    uint32_t first_key, first_value;
    NameMap index; // once there are more than a few
    const Node *merged;
} Pairs;

// Returns the key that was there already, if any.
static const Node *add_pair(Reader *reader, Pairs *pairs, const Node *key, const Node *value)
{
    uint32_t count = reader->keys.count - pairs->first_key;
    uint32_t found = NAME_ABSENT;
    for (uint32_t i = count > FEW_KEYS ? pairs->index.entries.count : 0; i < count; i++) {
        const char *text = reader->keys.items[pairs->first_key + i]->text;
        if (count > FEW_KEYS) {
            name_map_set(&pairs->index, text, i);
        } else if (strcmp(text, key->text) == 0) {
            found = i;
        }
    }
    found = count > FEW_KEYS ? name_map_get(&pairs->index, key->text) : found;
    if (found != NAME_ABSENT) {
        return reader->keys.items[pairs->first_key + found];
    }
    ARRAY_PUSH(&reader->keys, key);
    ARRAY_PUSH(&reader->values, value);
    return NULL;
}

static void take_pair(Reader *reader, Pairs *pairs, const Node *key, const Node *value)
{
    if (key->type != NODE_SCALAR) {
        problems_error(reader->problems, key->place, "a key must be a word, not a list or a map");
        return;
    }
    if (value->type == NODE_EMPTY && reader->values.count > pairs->first_value &&
        rejoin_number(reader, key)) {
        return;
    }
    if (!key->quoted && strcmp(key->text, "<<") == 0) {
        if (pairs->merged) {
            problems_error(reader->problems, key->place, "a map takes one <<; write <<: [*a, *b]");
        }
        pairs->merged = value;
        return;
    }
    const Node *earlier = add_pair(reader, pairs, key, value);
    if (earlier) {
        problems_error(reader->problems, key->place, "the key \"%.80s\" is already on line %u",
                       key->text, earlier->place.line);
    }
}

// A map's own keys win over those that it merges, and earlier sources over later ones.
static void merge_into(Reader *reader, Pairs *pairs, const Node *source, bool may_be_list)
{
    if (source->type != NODE_MAP && !(source->type == NODE_LIST && may_be_list)) {
        problems_error(reader->problems, source->place, "<< merges only a map or a list of maps");
        return;
    }
    for (uint32_t i = 0; i < source->count; i++) {
        if (source->type == NODE_LIST) {
            merge_into(reader, pairs, source->items[i], false);
        } else {
            add_pair(reader, pairs, source->keys[i], source->items[i]);
        }
    }
}

static const Node *finish_map(Reader *reader, Pairs *pairs, Place place)
{
    uint32_t own_end = reader->keys.count;
    if (pairs->merged) {
        merge_into(reader, pairs, pairs->merged, true);
    }
    uint32_t merged_count = reader->keys.count - own_end;
    // Nothing else has seen the map yet.
    Node *map = (Node *)node_map(reader->arena, place, reader->keys.items + pairs->first_key,
                                 reader->values.items + pairs->first_value,
                                 reader->keys.count - pairs->first_key);
    map->merged_count = merged_count < UINT16_MAX ? (uint16_t)merged_count : UINT16_MAX;
    return map;
}

static Branch read_branch(Reader *reader, uint32_t depth, bool is_key);

static Branch read_collection(Reader *reader, Place place, uint32_t depth)
{
    bool is_map = reader->event.type == YAML_MAPPING_START_EVENT;
    Pairs pairs = {.first_key = reader->keys.count, .first_value = reader->values.count};
    Branch whole = {.weight = 1, .height = 1};
    reader->last_opened = reader->event.start_mark.index;
    reader->written++;
    reader->weight++;

    for (const Node *key = NULL; advance(reader);) {
        if (reader->event.type == (is_map ? YAML_MAPPING_END_EVENT : YAML_SEQUENCE_END_EVENT)) {
            whole.node =
                is_map ? finish_map(reader, &pairs, place)
                       : node_list(reader->arena, place, reader->values.items + pairs.first_value,
                                   reader->values.count - pairs.first_value);
            break;
        }
        // Nothing takes a longer list than one of actors, so reading on would only use up memory.
        if (!is_map && reader->values.count - pairs.first_value == LIMIT_ACTORS) {
            problems_error(reader->problems, place,
                           "this list is too long: it has more entries than the limit of %d actors",
                           LIMIT_ACTORS);
            break;
        }
        Branch part = read_branch(reader, depth + 1, is_map && !key);
        if (!part.node) {
            break;
        }
        whole.weight += part.weight;
        whole.height = part.height < whole.height ? whole.height : part.height + 1;
        if (!is_map) {
            ARRAY_PUSH(&reader->values, part.node);
        } else if (key) {
            take_pair(reader, &pairs, key, part.node);
            key = NULL;
        } else {
            key = part.node;
        }
    }
    reader->keys.count = pairs.first_key;
    reader->values.count = pairs.first_value;
    name_map_free(&pairs.index);
    return whole;
}

static const char *anchor_of(const yaml_event_t *event)
{
    return (
        const char *)(event->type == YAML_SCALAR_EVENT           ? event->data.scalar.anchor
                      : event->type == YAML_MAPPING_START_EVENT  ? event->data.mapping_start.anchor
                      : event->type == YAML_SEQUENCE_START_EVENT ? event->data.sequence_start.anchor
                                                                 : NULL);
}

// Reads the value that the present event begins, inside `depth` collections.
static Branch read_branch(Reader *reader, uint32_t depth, bool is_key)
{
    Place place = yaml_place(reader->file, reader->event.start_mark);
    const char *anchor = anchor_of(&reader->event);
    uint32_t anchor_index = reader->anchors.count;
    if (anchor) {
        name_map_set(&reader->anchor_names, arena_copy_text(reader->arena, anchor), anchor_index);
        ARRAY_PUSH(&reader->anchors, (Branch){0});
    }

    Branch branch = {.height = 1};
    if (reader->event.type == YAML_SCALAR_EVENT) {
        branch = read_scalar(reader, place, is_key);
    } else if (reader->event.type == YAML_ALIAS_EVENT) {
        branch = read_alias(reader, place);
    } else if (depth < LIMIT_NESTING) {
        branch = read_collection(reader, place, depth);
        branch.height *= branch.node != NULL;
    }
    if (depth + branch.height > LIMIT_NESTING) {
        problems_error(reader->problems, place, "this is nested past the limit of %d deep",
                       LIMIT_NESTING);
        return (Branch){0};
    }
    if (anchor) {
        reader->anchors.items[anchor_index] = branch;
    }
    return branch;
}

// The one document that is not empty: a stray "---" at either end does no harm.
static const Node *read_stream(Reader *reader)
{
    Node nothing = {.place = {reader->file->path, 1, 1}};
    const Node *root = arena_copy(reader->arena, &nothing, sizeof nothing);
    while (advance(reader)) {
        if (reader->event.type == YAML_STREAM_END_EVENT) {
            return root;
        }
        if (reader->event.type != YAML_DOCUMENT_START_EVENT) {
            continue;
        }
        const Node *document = advance(reader) ? read_branch(reader, 0, false).node : NULL;
        if (!document) {
            return NULL;
        }
        if (root->type == NODE_EMPTY) {
            root = document;
        } else if (document->type != NODE_EMPTY) {
            problems_error(reader->problems, document->place,
                           "a second YAML document starts here; remove the --- before it");
        }
    }
    return NULL;
}

const Node *yaml_tree_read(Arena *arena, const SceneFile *file, Problems *problems)
{
    SceneFile spaced = yaml_without_tabs(arena, file);
    Reader reader = {.file = &spaced, .arena = arena, .problems = problems};
    ARRAY_RESERVE(&reader.keys, 1);
    ARRAY_RESERVE(&reader.values, 1);
    const Node *root = NULL;
    if (yaml_parser_initialize(&reader.parser)) {
        yaml_parser_set_input_string(&reader.parser, (const uint8_t *)spaced.bytes, spaced.size);
        root = read_stream(&reader);
    } else {
        report_syntax(&reader);
    }
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    ARRAY_FREE(&reader.keys);
    ARRAY_FREE(&reader.values);
    ARRAY_FREE(&reader.anchors);
    name_map_free(&reader.anchor_names);
    return root;
}

const Node *node_parse(Arena *arena, const char *text, Error *error)
{
    Problems problems = {0};
    SceneFile file = {.bytes = text, .size = strlen(text)};
    const Node *root = yaml_tree_read(arena, &file, &problems);
    return problems_conclude(&problems, error) ? root : NULL;
}
