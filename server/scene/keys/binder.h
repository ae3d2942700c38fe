// Turns nodes into descriptions, by tables of keys. A row gives a key's name, how its value is
// read, where it goes, its default and its range; the messages follow from those.
//
// Binding writes only the keys that are there. So an actor is a copy of its kind with its own keys
// bound on top, and a kind is read, and faulted, only once.

#pragma once

#include <stddef.h>

#include "base/limits.h"
#include "base/text.h"
#include "scene/files.h"

typedef struct Binder Binder;
typedef struct Key Key;

// Reads a value into its field, or reports why not and leaves the field alone.
typedef bool KeyReader(Binder *binder, const Key *key, const Node *node, void *field);

typedef struct Range {
    double low, high;
} Range;

// What a name stands for, so that it can be looked up once the whole scene is known.
typedef enum Referent {
    REFERS_TO_NOTHING,
    REFERS_TO_ACTOR,
    REFERS_TO_SPAWNER,
    REFERS_TO_POINT,
    REFERS_TO_LEADER,
    REFERS_TO_TAG, // an unknown one is a warning
    NEEDS_TAG,     // or is an error, unless a script might give it
    REFERS_TO_TEAM,
    REFERS_TO_SECTION,
    DEFINES_TAG,
} Referent;

// How a value is written, for editors to offer. The readers of values.h imply theirs, so only a key
// with a reader of its own, or with none, has to say.
typedef enum Form {
    FORM_OF_READER,
    FORM_NUMBER,
    FORM_WHOLE,
    FORM_WHOLE_OR_BOOLEAN,
    FORM_SEED,
    FORM_BOOLEAN,
    FORM_WORD,
    FORM_WORDS, // one, a list, or "all"
    FORM_NAME,
    FORM_NAMES,
    FORM_TEXT,
    FORM_PATH,
    FORM_PATH_OR_BOOLEAN,
    FORM_LOOK,
    FORM_PATHS, // one, or a list
    FORM_COLOUR,
    FORM_KEYBOARD_KEY,
    FORM_PAIR,
    FORM_PAIRS,
    FORM_SPREAD,
    FORM_ACTOR,       // a name or, from a script, the actor itself
    FORM_DESTINATION, // the same, or a pair
    FORM_WINNER,
    FORM_PROPERTIES,
    FORM_TABLE,
    FORM_TABLES,
    FORM_COMPONENT, // a table that takes COMPONENT_KEYS too
    FORM_ROUTE,     // that component's keys, where they are not an actor's own
    FORM_FLOCK,
    FORM_ORDER,
    FORM_ACTIONS,
    FORM_ACTORS,
    FORM_KINDS,
    FORM_LOOKS,
    FORM_SOUNDS,
    FORM_SECTIONS,
    FORM_COUNT,
} Form;

// A table is an array of these that ends with one that has no name.
struct Key {
    const char *name;
    KeyReader *read; // null for a key that the table's owner reads itself
    size_t offset;
    const char *fallback; // as a scene would write it
    Range range;          // of a number, or of a list's length
    size_t given;         // one past the offset of a flag to set when the key is there, or 0
    bool required;
    Referent referent;
    const char *const *words;
    const Key *table; // of a key that holds keys
    ComponentId component;
    Form form;
};

#define GIVEN(Type, flag) .given = (offsetof(Type, flag) + 1)

// The ranges that several tables share. Things may lie off the map, but not by more than a map.
#define COORDINATE .range = {-2.0 * LIMIT_WORLD_SIDE_CM, 2.0 * LIMIT_WORLD_SIDE_CM}
#define DISTANCE .range = {0, 2.0 * LIMIT_WORLD_SIDE_CM}
#define EXTENT .range = {0.1, LIMIT_WORLD_SIDE_CM}
#define SPEED .range = {0, 100000}
#define ANGLE .range = {-36000, 36000}
#define SECONDS .range = {0, 1e9}

// A table, and the struct that its offsets are into.
typedef struct Part {
    const Key *table;
    void *target;
} Part;

typedef struct Reference {
    Referent referent;
    const Node *name;
} Reference;

typedef enum Role {
    ROLE_KIND,
    ROLE_PLACED,  // in `actors` or a section, or the child of such an actor
    ROLE_TEMPLATE // a kind's child, or what a spawner with a `route` makes
} Role;

// What the checks of the whole scene need to know about a definition.
typedef struct Draft {
    ActorDef *def;
    Role role;
    const ActorDef *parent;
    const char *section;
    const Node *keys; // a kind's, until it is bound
    bool is_binding;
} Draft;

// A spawner's kind with the spawner's route on top, to be filled in once all kinds are bound.
typedef struct Variant {
    ActorDef *def;
    const ActorDef *kind;
    const Node *route;
} Variant;

struct Binder {
    const Scene *scene; // as far as it is known
    Files *files;       // null once the world runs
    Art *art;           // the scene's; likewise
    IntMap art_numbers; // of the files in it, by their source
    Arena *arena;
    Problems *problems;

    uint32_t first_id;
    ARRAY(Draft) drafts; // by id, less first_id
    ARRAY(Variant) variants;
    ARRAY(Reference) references;
    ARRAY(const OrderDef *) orders;
    IntMap checked;        // the addresses of shared things that have been checked, or faulted
    const ActorDef *blank; // every default
    Draft context;         // what the actors being bound are part of
    uint32_t depth;
    uint32_t suggestion_work;
};

void binder_free(Binder *binder);
// True the first time that it is asked about this address.
bool binder_first_time(Binder *binder, uintptr_t address);

// Binds a map, or an empty value, whose keys may come from any of the parts.
bool bind_parts(Binder *binder, const char *what, const Node *node, const Part *parts,
                size_t count);
bool bind_table(Binder *binder, const char *what, const Node *node, const Key *table, void *target);
void bind_defaults(Binder *binder, const Key *table, void *target);
// Reports the required keys that the node lacks, unless `what` is null.
bool check_required(Binder *binder, const char *what, const Node *node, const Key *table);
const Key *find_key(const Key *table, const char *name);
// The other name that a key answers to, or null.
const char *american_spelling(const char *name);

// `over` on top of `base`, key by key. Either may be null.
const Node *merge_keys(Arena *arena, const Node *base, const Node *over);

// Offers a candidate, unless this scene has had its share: a file of nothing but wrong names must
// not cost their number squared.
bool binder_offer(Binder *binder, Suggestion *suggestion, const char *candidate);
// "; did you mean ...?", or nothing.
const char *did_you_mean(Binder *binder, const Suggestion *suggestion);
const char *suggest_name(Binder *binder, const NameMap *known, const char *typed);
// Reports that a key's value is not `expected`, and returns false.
bool refuse_value(Binder *binder, const char *key, const Node *node, const char *expected);
