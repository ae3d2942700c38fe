#include "scene/editors/fields.h"

#include <assert.h>
#include <string.h>

#include "base/embedded.h"
#include "base/memory.h"

extern const EmbeddedFile SCENE_MANUAL[];

static const struct {
    KeyReader *read;
    Form form;
} USUAL_FORMS[] = {
    {read_float, FORM_NUMBER},  {read_int, FORM_WHOLE},       {read_seed, FORM_SEED},
    {read_bool, FORM_BOOLEAN},  {read_word, FORM_WORD},       {read_name, FORM_NAME},
    {read_text, FORM_TEXT},     {read_names, FORM_NAMES},     {read_vec2, FORM_PAIR},
    {read_spread, FORM_SPREAD}, {read_colour, FORM_COLOUR},   {read_properties, FORM_PROPERTIES},
    {read_table, FORM_TABLE},   {read_actions, FORM_ACTIONS}, {read_actors, FORM_ACTORS},
};

static Form form_of(const Key *key)
{
    Form form = key->form;
    for (size_t i = 0; i < COUNT_OF(USUAL_FORMS) && form == FORM_OF_READER; i++) {
        form = key->read == USUAL_FORMS[i].read ? USUAL_FORMS[i].form : form;
    }
    assert(form != FORM_OF_READER && "a key with a reader of its own must give its form");
    return form;
}

// Turns each "[words](page.md)" into its words.
static const char *without_links(Arena *arena, const char *text)
{
    for (const char *middle; (middle = strstr(text, "]("));) {
        const char *start = middle, *end = strchr(middle, ')');
        while (start > text && *start != '[') {
            start--;
        }
        assert(*start == '[' && end);
        text = arena_format(arena, "%.*s%.*s%s", (int)(start - text), text,
                            (int)(middle - start - 1), start + 1, end + 1);
    }
    return text;
}

// Reads the cell that starts at `*at`, without its padding, and moves on to the next.
static const char *take_cell(Arena *arena, const char **at)
{
    const char *start = *at + strspn(*at, " ");
    size_t size = strcspn(start, "|\n");
    *at = start + size + (start[size] == '|');
    return without_links(arena, arena_format(arena, "%.*s", size ? (int)size - 1 : 0, start));
}

// The cells that follow the name in "| `name` | middle | last |".
typedef struct Row {
    const char *middle, *last;
} Row;

static Row find_row(Arena *arena, const char *heading, const char *name)
{
    const char *first_cell = arena_format(arena, "\n| `%s` |", name);
    const char *section = strstr(SCENE_MANUAL->bytes, arena_format(arena, "\n### %s\n", heading));
    const char *at = section ? strstr(section, first_cell) : NULL;
    const char *end = section ? strstr(section + 1, "\n#") : NULL;
    if (!at || (end && at > end)) {
        return (Row){"", ""};
    }
    at += strlen(first_cell);
    const char *middle = take_cell(arena, &at);
    return (Row){middle, take_cell(arena, &at)};
}

static const char *key_meaning(Arena *arena, const char *heading, const Key *key)
{
    Row row = find_row(arena, arena_format(arena, "`%s`", heading), key->name);
    return row.middle[0] && !key->required
               ? arena_format(arena, "%s Default: %s.", row.last, row.middle)
               : row.last;
}

const char *verb_meaning(Arena *arena, Verb verb)
{
    return find_row(arena, "Verbs", VERB_NAMES[verb]).last;
}

// A key that has no row under the heading gets the meaning `otherwise`.
static Fields describe(Arena *arena, const char *heading, const Key *table, const char *otherwise)
{
    uint32_t count = 0;
    while (table[count].name) {
        count++;
    }
    Field *items = ARENA_NEW(arena, Field, count);
    for (uint32_t i = 0; i < count; i++) {
        const char *meaning = key_meaning(arena, heading, &table[i]);
        items[i] = (Field){&table[i], form_of(&table[i]), meaning[0] ? meaning : otherwise};
    }
    return (Fields){items, count};
}

Fields fields_of(Arena *arena, const char *heading, const Key *table)
{
    return describe(arena, heading, table, "");
}

Fields fields_join(Arena *arena, Fields first, Fields second)
{
    uint32_t count = first.count + second.count;
    Field *items = ARENA_NEW(arena, Field, count);
    for (uint32_t i = 0; i < count; i++) {
        items[i] = i < first.count ? first.items[i] : second.items[i - first.count];
    }
    return (Fields){items, count};
}

Fields fields_within(Arena *arena, const Field *field)
{
    const Key *table = field->form == FORM_ROUTE   ? ROUTE_KEYS
                       : field->form == FORM_FLOCK ? FLOCK_KEYS
                                                   : field->key->table;
    Fields own = table ? fields_of(arena, field->key->name, table) : (Fields){0};
    return field->form == FORM_COMPONENT || field->form == FORM_ROUTE
               ? fields_join(arena, own, fields_of(arena, "component", COMPONENT_KEYS))
               : own;
}

Fields fields_of_verb(Arena *arena, Verb verb)
{
    const char *heading = verb == VERB_RESHAPE ? "obstacle" : VERB_NAMES[verb];
    Fields own = describe(arena, heading, VERB_KEYS[verb].table, verb_meaning(arena, verb));
    assert(strcmp(ACTION_KEYS[0].name, "do") == 0);
    own = fields_join(arena, own, fields_of(arena, "action", ACTION_KEYS + 1));
    return fields_join(arena, own, fields_of(arena, "action", TARGET_KEYS));
}

Fields fields_of_order(Arena *arena, OrderType type)
{
    return type == ORDER_SEQUENTIAL ? fields_of(arena, "sequential", SEQUENTIAL_KEYS)
           : type == ORDER_RANDOM   ? fields_of(arena, "random", RANDOM_KEYS)
                                    : (Fields){0};
}

bool verb_needs_keys(Verb verb)
{
    bool needs = verb == VERB_MOVE; // one of two, so neither is marked
    for (const Key *key = VERB_KEYS[verb].table; key->name; key++) {
        needs |= key->required;
    }
    return needs;
}

Value key_default(const Key *key)
{
    assert(key->fallback);
    double number;
    if (parse_number(key->fallback, &number)) {
        return value_number(number);
    }
    return key->read == read_bool ? value_boolean(strcmp(key->fallback, "true") == 0)
                                  : value_text(key->fallback);
}
