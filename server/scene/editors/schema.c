// Writes the JSON Schema of a scene.
//
// Where a value has several forms, the schema lists their types or asks "if", and avoids "anyOf".
// An editor can then say what is wrong with the form that was meant, and not that none of them
// fits.

#include <assert.h>

#include "scene/editors.h"
#include "scene/editors/fields.h"
#include "scene/editors/json_tree.h"

#define REF(name) "{\"allOf\": [{\"$ref\": \"#/definitions/" name "\"}]}"
// A key decides what its text means, so `12` and `no` are fine names.
#define SCALAR "\"type\": [\"string\", \"number\", \"boolean\"]"

// The forms that are the same for every key. Draft 7 ignores what stands beside a "$ref", such as a
// description, so each is wrapped.
static const char *const FIXED_FORMS[FORM_COUNT] = {
    [FORM_SEED] = "{\"type\": \"integer\", \"minimum\": 0}",
    [FORM_BOOLEAN] = "{\"type\": [\"boolean\", \"string\"], \"pattern\": \"^(yes|no|on|off)$\"}",
    [FORM_NAME] = REF("name"),
    [FORM_ACTOR] = REF("name"),
    [FORM_WINNER] = REF("name"),
    [FORM_PATHS] = "{\"type\": [\"string\", \"array\"], \"items\": {\"type\": \"string\"}}",
    [FORM_PATH] = "{\"type\": \"string\", \"minLength\": 1}",
    [FORM_PATH_OR_BOOLEAN] = "{\"type\": [\"string\", \"boolean\"], \"minLength\": 1}",
    [FORM_SOUNDS] = "{\"type\": [\"object\", \"null\"],"
                    " \"additionalProperties\": {\"type\": \"string\", \"minLength\": 1}}",
    [FORM_COLOUR] = REF("colour"),
    [FORM_KEYBOARD_KEY] = "{\"type\": [\"string\", \"integer\"], \"minimum\": 0, \"maximum\": 9,"
                          " \"pattern\": \"^([BCE-RT-VX-Zbce-rt-vx-z0-9]|[Ss]pace)$\"}",
    [FORM_PROPERTIES] =
        "{\"type\": [\"object\", \"null\"], \"additionalProperties\": {" SCALAR "}}",
    [FORM_ORDER] = REF("order"),
    [FORM_ACTIONS] = REF("actions"),
    [FORM_ACTORS] = REF("actors"),
    [FORM_KINDS] = "{\"type\": [\"object\", \"null\"], \"additionalProperties\": " REF("kind") "}",
    [FORM_SECTIONS] =
        "{\"type\": [\"object\", \"null\"], \"additionalProperties\": " REF("actors") "}",
};

static json_t *parse(const char *text)
{
    json_t *schema = json_loads(text, 0, NULL);
    assert(schema);
    return schema;
}

static json_t *with(json_t *schema, const char *keyword, json_t *value)
{
    assert(schema && value);
    json_object_set_new(schema, keyword, value);
    return schema;
}

static json_t *or_type(json_t *schema, const char *other)
{
    json_t *type = json_object_get(schema, "type");
    json_t *types = json_is_array(type) ? json_copy(type) : json_pack("[O]", type);
    json_array_append_new(types, json_string(other));
    return with(schema, "type", types);
}

static json_t *if_type(const char *type, json_t *then, json_t *otherwise)
{
    return json_pack("{s{ss} so so}", "if", "type", type, "then", then, "else", otherwise);
}

// `then` holds for a map that has this word under this key.
static json_t *if_word(const char *key, const char *word, json_t *then)
{
    return json_pack("{s{ss s[s] s{s{ss}}} so}", "if", "type", "object", "required", key,
                     "properties", key, "const", word, "then", then);
}

static json_t *number_schema(const char *type, const Key *key)
{
    return json_pack("{ss so so}", "type", type, "minimum", tree_number(key->range.low), "maximum",
                     tree_number(key->range.high));
}

static json_t *list_schema(json_t *item, double most)
{
    return json_pack("{ss so so}", "type", "array", "items", item, "maxItems", tree_number(most));
}

static json_t *pair_schema(const Key *key)
{
    return with(list_schema(number_schema("number", key), 2), "minItems", json_integer(2));
}

static json_t *words_schema(const Key *key)
{
    json_t *words = tree_words(key->words);
    json_array_append_new(words, json_string("all"));
    json_t *one = json_pack("{so}", "enum", words);
    return if_type("array", json_pack("{sO}", "items", one), one);
}

// One name needs no brackets, but "a, b" is a list that has lost them.
static json_t *names_schema(const Key *key)
{
    json_t *schema = list_schema(parse(REF("name")), key->range.high);
    with(schema, "type", json_pack("[sssss]", "array", "string", "number", "boolean", "null"));
    return with(schema, "pattern", json_string("^[^,]+$"));
}

// Asks for the keys that a table cannot do without.
static json_t *require(json_t *schema, const Key *table)
{
    json_t *names = json_array();
    for (const Key *key = table; key->name; key++) {
        if (key->required) {
            json_array_append_new(names, json_string(key->name));
        }
    }
    if (json_array_size(names) > 0) {
        with(schema, "required", json_incref(names));
        with(schema, "not", json_pack("{ss}", "type", "null"));
    }
    json_decref(names);
    return schema;
}

static json_t *require_measures(json_t *schema)
{
    const char *const *shapes = find_key(OBSTACLE_KEYS, "shape")->words;
    json_t *rules = json_array();
    for (Shape shape = 0; shapes[shape]; shape++) {
        json_t *names = json_array();
        for (size_t i = 0; shape_needs(shape, i); i++) {
            json_array_append_new(names, json_string(shape_needs(shape, i)));
        }
        json_array_append_new(
            rules, if_word("shape", shapes[shape], json_pack("{so}", "required", names)));
    }
    return with(schema, "allOf", rules);
}

static json_t *require_all(json_t *schema, const Key *table)
{
    return require(table == OBSTACLE_KEYS ? require_measures(schema) : schema, table);
}

static json_t *table_schema(Arena *arena, Fields fields);

// A table with a "file" can be written as that path alone.
static json_t *inner_schema(Arena *arena, const Field *field)
{
    json_t *schema = table_schema(arena, fields_within(arena, field));
    const Key *table = field->key->table;
    return table && find_key(table, "file") ? or_type(schema, "string") : schema;
}

static json_t *form_schema(Arena *arena, const Field *field)
{
    const Key *key = field->key;
    switch (field->form) {
    case FORM_NUMBER:
        return number_schema("number", key);
    case FORM_WHOLE:
        return number_schema("integer", key);
    case FORM_WHOLE_OR_BOOLEAN:
        return if_type("number", number_schema("integer", key), parse(FIXED_FORMS[FORM_BOOLEAN]));
    case FORM_WORD:
        return json_pack("{so}", "enum", tree_words(key->words));
    case FORM_LOOK:
        return with(parse(REF("name")), "examples", tree_words(key->words));
    case FORM_LOOKS:
        return json_pack("{s[ss] so}", "type", "object", "null", "additionalProperties",
                         or_type(inner_schema(arena, field), "string"));
    case FORM_WORDS:
        return words_schema(key);
    case FORM_NAMES:
        return names_schema(key);
    case FORM_TEXT:
        return with(parse("{" SCALAR "}"), "maxLength", json_integer(LIMIT_TEXT_BYTES));
    case FORM_PAIR:
        return pair_schema(key);
    case FORM_PAIRS:
        return list_schema(pair_schema(key), LIMIT_OBSTACLE_CORNERS);
    case FORM_SPREAD:
        return if_type("array", pair_schema(key), number_schema("number", key));
    case FORM_DESTINATION:
        return if_type("array", pair_schema(key), parse(REF("name")));
    case FORM_TABLES:
        return or_type(
            list_schema(require(inner_schema(arena, field), key->table), key->range.high), "null");
    case FORM_TABLE:
    case FORM_COMPONENT:
    case FORM_ROUTE:
    case FORM_FLOCK:
        return inner_schema(arena, field);
    default:
        return parse(FIXED_FORMS[field->form]);
    }
}

static json_t *table_schema(Arena *arena, Fields fields)
{
    json_t *properties = json_object(), *aliases = json_object();
    for (const Field *field = fields.items; field < fields.items + fields.count; field++) {
        json_t *schema = json_pack("{ss}", "description", field->meaning);
        if (field->key->fallback) {
            with(schema, "default", tree_value(key_default(field->key)));
        }
        json_object_update_new(schema, form_schema(arena, field));
        with(properties, field->key->name, schema);
        // As a pattern, it is accepted but not suggested.
        const char *alias = american_spelling(field->key->name);
        if (alias) {
            with(aliases, arena_format(arena, "^%s$", alias), json_incref(schema));
        }
    }
    json_t *table = json_pack("{s[ss] so sb}", "type", "object", "null", "properties", properties,
                              "additionalProperties", false);
    if (json_object_size(aliases) > 0) {
        with(table, "patternProperties", json_incref(aliases));
    }
    json_decref(aliases);
    return table;
}

static json_t *property(json_t *table, const char *name)
{
    return json_object_get(json_object_get(table, "properties"), name);
}

// A kind may leave required keys to its actors, and an actor to its kind. So only an actor that has
// no kind must have them all.
static json_t *actor_schema(void)
{
    json_t *needs = json_object();
    for (const Key *key = ACTOR_KEYS; key->name; key++) {
        if (key->table) {
            with(needs, key->name, require_all(json_object(), key->table));
        }
    }
    json_t *schema = with(parse(REF("actor_keys")), "type", json_string("object"));
    with(schema, "if", json_pack("{s[s]}", "required", "kind"));
    return with(schema, "else", json_pack("{so}", "properties", needs));
}

static json_t *verb_schema(Arena *arena, Verb verb)
{
    json_t *schema = table_schema(arena, fields_of_verb(arena, verb));
    with(json_object_get(schema, "properties"), "do",
         json_pack("{ss}", "description", verb_meaning(arena, verb)));
    if (verb == VERB_MOVE) {
        with(schema, "anyOf", json_pack("[{s[s]}{s[s]}]", "required", "to", "required", "heading"));
    }
    return require_all(schema, VERB_KEYS[verb].table);
}

static json_t *action_schema(Arena *arena)
{
    json_t *bare = json_array(), *rules = json_array();
    for (Verb verb = 0; verb < VERB_COUNT; verb++) {
        if (!verb_needs_keys(verb)) {
            json_array_append_new(bare, json_string(VERB_NAMES[verb]));
        }
        json_array_append_new(rules, if_word("do", VERB_NAMES[verb], verb_schema(arena, verb)));
    }
    json_t *keys =
        require(table_schema(arena, fields_of(arena, "action", ACTION_KEYS)), ACTION_KEYS);
    json_object_del(keys, "additionalProperties");
    return if_type("object", with(keys, "allOf", rules), json_pack("{so}", "enum", bare));
}

static json_t *order_keys_schema(Arena *arena, const OrderEntry *order)
{
    json_t *schema =
        table_schema(arena, fields_join(arena, fields_of(arena, "order", ORDER_KEYS),
                                        fields_of_order(arena, order_type_named(order->type))));
    for (uint32_t i = 0; i < order->parameters.count; i++) {
        const PropertyDef *parameter = &order->parameters.items[i];
        ValueType type = parameter->value.type;
        if (!property(schema, parameter->name)) {
            with(json_object_get(schema, "properties"), parameter->name,
                 json_pack("{ss so ss}", "description", order->description, "default",
                           tree_value(parameter->value), "type",
                           type == VALUE_NUMBER    ? "number"
                           : type == VALUE_BOOLEAN ? "boolean"
                                                   : "string"));
        }
    }
    return schema;
}

// Any other type may be a script beside the scene, with parameters of its own.
static json_t *order_schema(Arena *arena, OrderCatalogue orders)
{
    json_t *types = json_array(), *rules = json_array();
    for (const OrderEntry *order = orders.items; order < orders.items + orders.count; order++) {
        json_t *rule = if_word("type", order->type, order_keys_schema(arena, order));
        if (order_type_named(order->type) == ORDER_SEQUENTIAL) { // which no type means too
            json_object_del(json_object_get(rule, "if"), "required");
        }
        json_array_append_new(rules, rule);
        json_array_append_new(types, json_string(order->type));
    }
    json_t *schema = or_type(table_schema(arena, fields_of(arena, "order", ORDER_KEYS)), "string");
    with(schema, "additionalProperties", parse("{" SCALAR "}"));
    with(property(schema, "type"), "examples", json_incref(types));
    return with(with(schema, "examples", types), "allOf", rules);
}

static json_t *definitions(Arena *arena, OrderCatalogue orders)
{
    json_t *all = json_object();
    with(all, "name", parse("{" SCALAR ", \"minLength\": 1}"));
    with(all, "colour",
         json_pack("{s[{so}{ss ss}]}", "anyOf", "enum", tree_words(COLOUR_NAMES), "type", "string",
                   "pattern", "^(#?[0-9a-fA-F]{6}|#[0-9a-fA-F]{3})$"));
    with(all, "actor_keys", table_schema(arena, fields_of(arena, "actor", ACTOR_KEYS)));
    with(all, "kind",
         with(parse(REF("actor_keys")), "properties", json_pack("{sb}", "name", false)));
    with(all, "actor", actor_schema());
    with(all, "actors", or_type(list_schema(parse(REF("actor")), LIMIT_ACTORS), "null"));
    with(all, "action", action_schema(arena));
    with(all, "actions",
         if_type("array", json_pack("{so}", "items", parse(REF("action"))),
                 if_type("null", json_true(), parse(REF("action")))));
    return with(all, "order", order_schema(arena, orders));
}

// A scene that has no looks of its own, and includes none, can name only those that are built in.
static void limit_looks(json_t *schema)
{
    json_t *actor = json_pack("{s{s{so}}}", "properties", "look", "enum", tree_words(LOOK_NAMES));
    with(schema, "if",
         json_pack("{s[{s[s]}{s[s]}]}", "anyOf", "required", "looks", "required", "include"));
    with(schema, "else",
         json_pack("{s{s{sO} s{so}}}", "properties", "actors", "items", actor, "kinds",
                   "additionalProperties", actor));
}

void editors_write_schema(OrderCatalogue orders, FILE *file)
{
    Arena arena = {0};
    json_t *schema = json_pack("{ss ss ss}", "$schema", "http://json-schema.org/draft-07/schema#",
                               "title", "A drover scene", "description",
                               "Lengths are centimetres, times seconds and angles degrees.");
    json_object_update_new(schema, table_schema(&arena, fields_of(&arena, "scene", SCENE_KEYS)));
    limit_looks(schema);
    with(property(schema, "world"), "type", json_string("object"));

    // What is required may come from an included file.
    json_t *map = json_object();
    require(map, find_key(find_key(SCENE_KEYS, "world")->table, "map")->table);
    json_t *whole = json_pack("{s{s{s[{s[s]}{s[s]}] s{so}}}}", "properties", "world", "oneOf",
                              "required", "size", "required", "map", "properties", "map", map);
    require(whole, SCENE_KEYS);
    with(schema, "anyOf",
         json_pack("[o{ss s[s]}]", whole, "type", "object", "required", "include"));

    tree_print(with(schema, "definitions", definitions(&arena, orders)), file);
    arena_free(&arena);
}
