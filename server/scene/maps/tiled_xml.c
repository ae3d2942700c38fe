// Reads .tmx, .tsx and .tx files. A table says where each element goes in the JSON layout, and any
// element that is not in it is skipped with all that it holds.

#include <expat.h>
#include <string.h>

#include "base/limits.h"
#include "base/memory.h"
#include "media/xml_position.h"
#include "scene/files.h"
#include "scene/maps/tiled_formats.h"
#include "source/typography.h"

typedef enum Handling {
    AS_ITEM,   // a map, in its parent's list `key`
    AS_VALUE,  // a map, as its parent's `key`
    AS_PARENT, // its attributes and elements count as its parent's
    AS_POINTS, // its attribute "points", as its parent's `key`
    AS_IMAGE,  // its path, size and transparent colour, as its parent's
    AS_TILE,   // its gid, added to its parent's text
} Handling;

typedef struct Rule {
    const char *tag;
    const char *parents; // each with a space either side
    Handling handling;
    const char *key;
    const char *type;     // a value for "type"
    const char *text_key; // where its text goes
} Rule;

static const Rule RULES[] = {
    {"map", " ", AS_VALUE, "root", .type = "map"},
    {"tileset", " ", AS_VALUE, "root", .type = "tileset"},
    {"template", " ", AS_VALUE, "root", .type = "template"},
    {"tileset", " map ", AS_ITEM, .key = "tilesets"},
    {"tileset", " template ", AS_VALUE, .key = "tileset"},
    {"tileoffset", " tileset ", AS_VALUE, .key = "tileoffset"},
    {"tile", " tileset ", AS_ITEM, .key = "tiles"},
    {"image", " tile tileset imagelayer ", .handling = AS_IMAGE},
    {"animation", " tile ", .handling = AS_PARENT},
    {"frame", " animation ", AS_ITEM, .key = "animation"},
    {"objectgroup", " tile ", AS_VALUE, .key = "objectgroup"},
    {"layer", " map group ", AS_ITEM, "layers", .type = "tilelayer"},
    {"objectgroup", " map group ", AS_ITEM, "layers", .type = "objectgroup"},
    {"imagelayer", " map group ", AS_ITEM, "layers", .type = "imagelayer"},
    {"group", " map group ", AS_ITEM, "layers", .type = "group"},
    {"data", " layer ", AS_PARENT, .text_key = "data"},
    {"chunk", " data ", AS_ITEM, "chunks", .text_key = "data"},
    {"tile", " data chunk ", .handling = AS_TILE},
    {"object", " objectgroup ", AS_ITEM, .key = "objects"},
    {"object", " template ", AS_VALUE, .key = "object"},
    {"polygon", " object ", AS_POINTS, .key = "polygon"},
    {"polyline", " object ", AS_POINTS, .key = "polyline"},
    {"ellipse", " object ", AS_VALUE, .key = "ellipse"},
    {"capsule", " object ", AS_VALUE, .key = "capsule"},
    {"point", " object ", AS_VALUE, .key = "point"},
    {"text", " object ", AS_VALUE, .key = "text"},
    {"properties", " layer imagelayer objectgroup group object tile property item ",
     .handling = AS_PARENT},
    {"property", " properties ", AS_ITEM, "properties", .text_key = "value"},
    {"item", " property item ", AS_ITEM, "items", .text_key = "value"},
};

enum {
    MOST_ATTRIBUTES = 64 // Tiled has no element with half as many
};

typedef struct Entry {
    const char *key;
    const Node *value;
    bool is_item;
} Entry;

typedef struct Element {
    const Rule *rule; // null if it is skipped
    Place place;
    uint32_t first_entry;
} Element;

typedef struct Reader {
    XML_Parser parser;
    const SceneFile *file;
    Arena *arena;
    Problems *problems;
    Element open[LIMIT_NESTING];
    uint32_t depth;
    uint32_t blank_lines; // before what the parser is given
    ARRAY(Entry) entries; // a stack, shared by the open elements
    Bytes text;
    bool failed;
} Reader;

static Place here(const Reader *reader)
{
    XmlPosition at = xml_position(reader->parser);
    return (Place){reader->file->path, reader->blank_lines + at.line, at.column};
}

static void stop(Reader *reader)
{
    reader->failed = true;
    XML_StopParser(reader->parser, XML_FALSE);
}

static const Rule *find_rule(const Reader *reader, const char *tag)
{
    const Rule *parent = reader->depth > 0 ? reader->open[reader->depth - 1].rule : NULL;
    for (const Rule *rule = RULES; rule < RULES + COUNT_OF(RULES); rule++) {
        if (strcmp(rule->tag, tag) != 0) {
            continue;
        }
        const char *at = parent ? strstr(rule->parents, parent->tag) : NULL;
        for (; at; at = strstr(at + 1, parent->tag)) {
            if (at[-1] == ' ' && at[strlen(parent->tag)] == ' ') {
                return rule;
            }
        }
        if (reader->depth == 0 && rule->parents[1] == '\0') {
            return rule;
        }
    }
    return NULL;
}

static void add_text(Reader *reader, Place place, const char *key, const char *text)
{
    ARRAY_PUSH(&reader->entries,
               (Entry){key, node_scalar(reader->arena, place, text, false), false});
}

static const char *attribute(const char **attributes, const char *name, const char *fallback)
{
    for (; *attributes; attributes += 2) {
        if (strcmp(attributes[0], name) == 0) {
            return attributes[1];
        }
    }
    return fallback;
}

static void take_attributes(Reader *reader, const Element *element, const char **attributes)
{
    const Rule *rule = element->rule;
    if (rule->handling == AS_TILE) {
        const char *gid = attribute(attributes, "gid", "0");
        bytes_append(&reader->text, gid, strlen(gid));
        ARRAY_PUSH(&reader->text, ',');
    } else if (rule->handling == AS_POINTS) {
        add_text(reader, element->place, rule->key, attribute(attributes, "points", ""));
    } else if (rule->handling == AS_IMAGE) {
        add_text(reader, element->place, "image", attribute(attributes, "source", ""));
        add_text(reader, element->place, "transparentcolor", attribute(attributes, "trans", ""));
        add_text(reader, element->place, "imagewidth", attribute(attributes, "width", "0"));
        add_text(reader, element->place, "imageheight", attribute(attributes, "height", "0"));
    } else {
        reader->text.count = 0;
        if (rule->type) {
            add_text(reader, element->place, "type", rule->type);
        }
        for (size_t i = 0; attributes[2 * i] && i < MOST_ATTRIBUTES; i++) {
            add_text(reader, element->place, arena_copy_text(reader->arena, attributes[2 * i]),
                     attributes[2 * i + 1]);
        }
    }
}

static void XMLCALL begin_element(void *context, const char *tag, const char **attributes)
{
    Reader *reader = context;
    if (reader->depth == LIMIT_NESTING) {
        problems_error(reader->problems, here(reader), "this is nested past the limit of %d deep",
                       LIMIT_NESTING);
        stop(reader);
        return;
    }
    Element element = {find_rule(reader, tag), here(reader), reader->entries.count};
    reader->open[reader->depth++] = element;
    if (element.rule) {
        take_attributes(reader, &element, attributes);
    }
}

// Pops an element's entries. Items with one key become a list; of any others the first counts.
static const Node *make_map(Reader *reader, const Element *element)
{
    const Node *keys[2 * MOST_ATTRIBUTES], *values[2 * MOST_ATTRIBUTES];
    Node map = {.type = NODE_MAP, .keys = keys, .items = values};
    ARRAY(const Node *) items = {0};
    for (uint32_t i = element->first_entry; i < reader->entries.count; i++) {
        Entry entry = reader->entries.items[i];
        if (map.count == COUNT_OF(keys) || node_get(&map, entry.key)) {
            continue;
        }
        items.count = 0;
        for (uint32_t j = i; entry.is_item && j < reader->entries.count; j++) {
            if (reader->entries.items[j].is_item &&
                !strcmp(reader->entries.items[j].key, entry.key)) {
                ARRAY_PUSH(&items, reader->entries.items[j].value);
            }
        }
        keys[map.count] = node_scalar(reader->arena, element->place, entry.key, false);
        values[map.count++] =
            entry.is_item ? node_list(reader->arena, element->place, items.items, items.count)
                          : entry.value;
    }
    ARRAY_FREE(&items);
    reader->entries.count = element->first_entry;
    return node_map(reader->arena, element->place, keys, values, map.count);
}

static void XMLCALL end_element(void *context, const char *tag)
{
    (void)tag;
    Reader *reader = context;
    if (reader->failed) {
        return;
    }
    const Element *element = &reader->open[--reader->depth];
    const Rule *rule = element->rule;
    if (rule && rule->text_key) {
        ARRAY_PUSH(&reader->text, 0);
        add_text(reader, element->place, rule->text_key, (const char *)reader->text.items);
        reader->text.count = 0;
    }
    if (rule && (rule->handling == AS_ITEM || rule->handling == AS_VALUE)) {
        const Node *map = make_map(reader, element);
        ARRAY_PUSH(&reader->entries, (Entry){rule->key, map, rule->handling == AS_ITEM});
    }
}

static void XMLCALL take_text(void *context, const char *text, int size)
{
    Reader *reader = context;
    const Rule *rule = reader->depth > 0 ? reader->open[reader->depth - 1].rule : NULL;
    if (rule && rule->text_key) {
        bytes_append(&reader->text, text, (size_t)size);
    }
}

// Entities, and attributes' defaults, are how a small file unpacks to a huge one.
static void XMLCALL check_doctype(void *context, const char *name, const char *system_id,
                                  const char *public_id, int has_declarations)
{
    (void)name, (void)system_id, (void)public_id;
    Reader *reader = context;
    if (has_declarations) {
        problems_error(reader->problems, here(reader),
                       "a DOCTYPE that declares an entity, or anything else, is not allowed");
        stop(reader);
    }
}

const Node *tiled_xml_read(Arena *arena, const SceneFile *file, Problems *problems)
{
    // It is UTF-8 by now, whatever its first line still says.
    Reader reader = {XML_ParserCreate("UTF-8"), file, arena, .problems = problems};
    if (!reader.parser) {
        problems_error(problems, (Place){file->path, 1, 1}, "out of memory");
        return NULL;
    }
    XML_SetUserData(reader.parser, &reader);
    XML_SetElementHandler(reader.parser, begin_element, end_element);
    XML_SetCharacterDataHandler(reader.parser, take_text);
    XML_SetStartDoctypeDeclHandler(reader.parser, check_doctype);

    const Node *root = NULL;
    size_t blank = strspn(file->bytes, " \t\r\n"); // XML allows none before its first line
    reader.blank_lines = file_place_at(file, blank).line - 1;
    if (XML_Parse(reader.parser, file->bytes + blank, (int)(file->size - blank), XML_TRUE) ==
        XML_STATUS_OK) {
        root = reader.entries.count > 0 ? reader.entries.items[0].value
                                        : node_map(arena, (Place){file->path, 1, 1}, NULL, NULL, 0);
    } else if (!reader.failed) {
        enum XML_Error code = XML_GetErrorCode(reader.parser);
        bool is_cut = code == XML_ERROR_NO_ELEMENTS || code == XML_ERROR_UNCLOSED_TOKEN ||
                      code == XML_ERROR_PARTIAL_CHAR;
        problems_error(problems, here(&reader), "%s: %s%s",
                       is_cut ? "the file is cut off" : "this is not valid XML",
                       XML_ErrorString(code),
                       typography_advice(file_line(file, here(&reader).line)));
    }
    XML_ParserFree(reader.parser);
    ARRAY_FREE(&reader.entries);
    ARRAY_FREE(&reader.text);
    return root;
}
