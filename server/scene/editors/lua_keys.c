// Writes the keys that scripts give to world.spawn() and act() as LuaCATS annotations
// (https://luals.github.io/wiki/annotations/).

#include <assert.h>

#include "scene/editors.h"
#include "scene/editors/fields.h"

static const char *const FIXED_TYPES[FORM_COUNT] = {
    [FORM_NUMBER] = "number",
    [FORM_WHOLE] = "integer",
    [FORM_BOOLEAN] = "boolean",
    [FORM_WORDS] = "drover.Component|drover.Component[]|\"all\"",
    [FORM_NAME] = "string",
    [FORM_NAMES] = "string|string[]",
    [FORM_TEXT] = "string|number",
    [FORM_PATHS] = "string|string[]",
    [FORM_PATH] = "string",
    [FORM_COLOUR] = "drover.Colour",
    [FORM_PAIR] = "number[]",
    [FORM_PAIRS] = "number[][]",
    [FORM_SPREAD] = "number|number[]",
    [FORM_ACTOR] = "string|drover.Actor",
    [FORM_DESTINATION] = "number[]|string|drover.Actor",
    [FORM_WINNER] = "boolean|string|drover.Actor",
    [FORM_PROPERTIES] = "table<string, drover.Value>",
    [FORM_ROUTE] = "drover.keys.route",
    [FORM_FLOCK] = "drover.keys.flock",
    [FORM_ORDER] = "string|drover.keys.order",
    [FORM_ACTIONS] = "drover.Action|drover.Action[]",
    [FORM_ACTORS] = "drover.keys.actor[]",
};

static const char *one_of(Arena *arena, const char *const *words)
{
    const char *type = "";
    for (; *words; words++) {
        type = arena_format(arena, "%s%s\"%s\"", type, type[0] ? "|" : "", *words);
    }
    return type;
}

static const char *type_of(Arena *arena, const Field *field)
{
    const Key *key = field->key;
    if (key->table) {
        return arena_format(arena, "%sdrover.keys.%s",
                            find_key(key->table, "file") ? "string|" : "", key->name);
    }
    if (field->form == FORM_LOOK) {
        return arena_format(arena, "string|%s", one_of(arena, key->words));
    }
    const char *type =
        field->form == FORM_WORD ? one_of(arena, key->words) : FIXED_TYPES[field->form];
    assert(type);
    return type;
}

// An actor's kind may give any key, so only a verb's are ever required.
static void write_class(Arena *arena, const char *name, Fields fields, bool is_verb, FILE *file)
{
    fprintf(file, "\n---@class drover.%s.%s\n", is_verb ? "verbs" : "keys", name);
    for (const Field *field = fields.items; field < fields.items + fields.count; field++) {
        fprintf(file, "---@field %s%s %s # %s\n", field->key->name,
                is_verb && field->key->required ? "" : "?", type_of(arena, field), field->meaning);
    }
}

static void write_tables(Arena *arena, const char *name, Fields fields, FILE *file)
{
    write_class(arena, name, fields, false, file);
    for (const Field *field = fields.items; field < fields.items + fields.count; field++) {
        if (field->key->table) {
            write_tables(arena, field->key->name, fields_within(arena, field), file);
        }
    }
}

static void write_act(const char *function, const char *self, FILE *file)
{
    for (Verb verb = 0; verb < VERB_COUNT; verb++) {
        fprintf(file, "---@overload fun(%sverb: \"%s\", keys%s: drover.verbs.%s)\n", self,
                VERB_NAMES[verb], verb_needs_keys(verb) ? "" : "?", VERB_NAMES[verb]);
    }
    fprintf(file, "---@param verb drover.Verb\nfunction %s(verb) end\n", function);
}

void editors_write_lua_keys(FILE *file)
{
    Arena arena = {0};
    fprintf(file, "\n---@alias drover.Component %s\n", one_of(&arena, COMPONENT_NAMES));
    fprintf(file, "---@alias drover.Colour string|%s\n", one_of(&arena, COLOUR_NAMES));
    fputs("---@alias drover.Action drover.Verb|table\n\n---@alias drover.Verb\n", file);
    for (Verb verb = 0; verb < VERB_COUNT; verb++) {
        fprintf(file, "---| \"%s\" # %s\n", VERB_NAMES[verb], verb_meaning(&arena, verb));
    }

    write_tables(&arena, "actor", fields_of(&arena, "actor", ACTOR_KEYS), file);
    Fields order = fields_of(&arena, "order", ORDER_KEYS);
    for (OrderType type = 0; type < ORDER_CUSTOM; type++) {
        order = fields_join(&arena, order, fields_of_order(&arena, type));
    }
    write_class(&arena, "order", order, false, file);
    for (Verb verb = 0; verb < VERB_COUNT; verb++) {
        write_class(&arena, VERB_NAMES[verb], fields_of_verb(&arena, verb), true, file);
    }

    fputs("\n---Does an action that names its own targets, or needs none.\n", file);
    write_act("world.act", "", file);
    fputs("\n---Does an action, on this actor unless the keys name others.\n", file);
    write_act("Actor:act", "self: drover.Actor, ", file);
    arena_free(&arena);
}
