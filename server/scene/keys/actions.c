// The one vocabulary of actions: a row for each verb, with the keys that it takes.

#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "base/units.h"
#include "scene/bind.h"
#include "scene/keys/tables.h"
#include "scene/scene.h"

const char *const VERB_NAMES[VERB_COUNT + 1] = {
    [VERB_WAIT] = "wait",
    [VERB_BACK_TO] = "back_to",
    [VERB_START] = "start",
    [VERB_STOP] = "stop",
    [VERB_SPAWN] = "spawn",
    [VERB_FIRE] = "fire",
    [VERB_SET] = "set",
    [VERB_MOVE] = "move",
    [VERB_ATTACH] = "attach",
    [VERB_DETACH] = "detach",
    [VERB_DESTROY] = "destroy",
    [VERB_LOAD] = "load",
    [VERB_UNLOAD] = "unload",
    [VERB_CALL] = "call",
    [VERB_SAY] = "say",
    [VERB_SCORE] = "score",
    [VERB_END_ROUND] = "end_round",
    [VERB_RESHAPE] = "reshape",
    [VERB_GO_NEXT] = "go_next",
    [VERB_TELEPORT_NEXT] = "teleport_next",
    [VERB_OVERRIDE] = "override",
    [VERB_PUSH] = "push",
    [VERB_GO_TO] = "go_to",
    [VERB_CHANGE_SCENE] = "change_scene",
    [VERB_DRIVE] = "drive",
    [VERB_ALIGHT] = "alight",
    [VERB_PLAY] = "play",
};

const Key ACTION_KEYS[] = {
    {"do", read_word, offsetof(Action, verb), .words = VERB_NAMES, .required = true},
    {"delay", read_float, offsetof(Action, delay), "0", SECONDS},
    {0},
};

// A star is every actor, and no tag to look up.
static bool read_target_tag(Binder *binder, const Key *key, const Node *node, void *field)
{
    bool is_star = node->type == NODE_SCALAR && strcmp(node->text, "*") == 0;
    return read_name(binder, is_star ? &(Key){.name = key->name} : key, node, field);
}

const Key TARGET_KEYS[] = {
    {"actors", read_names, offsetof(Action, actors), .range = {0, LIMIT_ACTORS},
     GIVEN(Action, has_actors), .referent = REFERS_TO_ACTOR},
    {"tag", read_target_tag, offsetof(Action, tag), .referent = REFERS_TO_TAG, .form = FORM_NAME},
    {"spawned_by", read_name, offsetof(Action, spawned_by), .referent = REFERS_TO_SPAWNER},
    {0},
};

static bool read_components(Binder *binder, const Key *key, const Node *node, void *field)
{
    bool is_list = node->type == NODE_LIST;
    ComponentSet set = 0;
    for (uint32_t i = 0; i < (is_list ? node->count : 1); i++) {
        const Node *word = is_list ? node->items[i] : node;
        unsigned component = 0;
        if (word->type == NODE_SCALAR && strcasecmp(word->text, "all") == 0) {
            set = COMPONENT_BIT(COMPONENT_COUNT) - 1;
        } else if (read_word(binder, key, word, &component)) {
            set |= COMPONENT_BIT(component);
        } else {
            return false;
        }
    }
    *(ComponentSet *)field = set;
    return true;
}

static bool read_flock_change(Binder *binder, const Key *key, const Node *node, void *field)
{
    *(const Node **)field = node;
    return bind_table(binder, key->name, node, FLOCK_KEYS, &(FlockDef){0});
}

// A script's actor arrives as its id, which no scene's file can know.
static bool take_actor_id(const Binder *binder, const Node *scalar, ActorId *actor)
{
    double id;
    bool is_id = !binder->files && !scalar->quoted && parse_number(scalar->text, &id) &&
                 id >= (double)id_make(0, 1) && id < 0x1p53;
    if (is_id) {
        *actor = (ActorId)id;
    }
    return is_id;
}

// A script gives an actor as its id, which is a large number. A scene can only name one.
static bool read_destination(Binder *binder, const Key *key, const Node *node, void *field)
{
    Destination *to = field;
    if (node->type == NODE_LIST) {
        return read_vec2(binder, key, node, &to->spot);
    }
    if (node->type != NODE_SCALAR) {
        return refuse_value(binder, key->name, node, "[x, y], or an actor's name");
    }
    return take_actor_id(binder, node, &to->actor) || read_name(binder, key, node, &to->name);
}

static bool read_vehicle(Binder *binder, const Key *key, const Node *node, void *field)
{
    return node->type == NODE_SCALAR ? read_destination(binder, key, node, field)
                                     : refuse_value(binder, key->name, node, "a vehicle's name");
}

// A team may be called "yes", so a team of the scene's is looked for first.
static bool read_winner(Binder *binder, const Key *key, const Node *node, void *field)
{
    Winner *winner = field;
    *winner = (Winner){.is_given = true, .is_won = true};
    if (node->type != NODE_SCALAR) {
        return refuse_value(binder, key->name, node, "true, false or a team's name");
    }
    NameList teams = binder->scene->game.teams;
    bool is_team = false;
    for (uint32_t i = 0; i < teams.count; i++) {
        is_team |= strcmp(teams.items[i], node->text) == 0;
    }
    if (!is_team && take_actor_id(binder, node, &winner->herder)) {
        return true;
    }
    return !is_team && find_word(BOOLEANS, node) >= 0
               ? read_bool(binder, key, node, &winner->is_won)
               : read_name(binder, key, node, &winner->team);
}

static bool read_scene_link(Binder *binder, const Key *key, const Node *node, void *field)
{
    SceneLink *link = field;
    link->place = node->place;
    if (node->type != NODE_SCALAR || !node->text[0]) {
        return refuse_value(binder, key->name, node, "a scene's path, or a built-in name");
    }
    return read_text(binder, key, node, &link->text);
}

// Offsets from here on are into the verb's own member of the action's union.

static const Key NO_KEYS[] = {{0}};
static const Key WAIT_KEYS[] = {{"seconds", read_float, SECONDS, .required = true}, {0}};
static const Key BACK_TO_KEYS[] = {{"step", read_int, .range = {1, INT32_MAX}, .required = true},
                                   {0}};
static const Key CALL_KEYS[] = {{"function", read_name, .required = true}, {0}};
static const Key SAY_KEYS[] = {{"text", read_text, .required = true}, {0}};

static const Key SWITCH_KEYS[] = {
    {"component", read_components, .fallback = "all", .words = COMPONENT_NAMES, .form = FORM_WORDS},
    {0},
};

static const Key SECTION_KEYS[] = {
    {"section", read_name, .required = true, .referent = REFERS_TO_SECTION},
    {0},
};

#define SET(field) offsetof(SetAction, field), GIVEN(SetAction, has_##field)
static const Key SET_KEYS[] = {
    {"properties", read_properties, .offset = offsetof(SetAction, properties)},
    {"hidden", read_bool, SET(hidden)},
    {"tags", read_names, SET(tags), .range = {0, LIMIT_TAGS}, .referent = DEFINES_TAG},
    {"look", read_look, SET(look), .words = LOOK_NAMES, .form = FORM_LOOK},
    {"colour", read_colour, SET(colour)},
    {"max_speed", read_float, SET(max_speed), SPEED},
    {"flock", read_flock_change, .offset = offsetof(SetAction, flock), .form = FORM_FLOCK},
    {0},
};

static const Key MOVE_KEYS[] = {
    {"to", read_vec2, offsetof(MoveAction, to), COORDINATE, GIVEN(MoveAction, has_to)},
    {"heading", read_float, offsetof(MoveAction, heading), ANGLE, GIVEN(MoveAction, has_heading)},
    {"seconds", read_float, offsetof(MoveAction, seconds), "0", SECONDS},
    {0},
};

static const Key SCORE_KEYS[] = {
    {"team", read_name, offsetof(ScoreAction, team), .referent = REFERS_TO_TEAM},
    {"points", read_int, offsetof(ScoreAction, points), "1", .range = {-1000000, 1000000}},
    {0},
};

static const Key PUSH_KEYS[] = {
    {"velocity", read_vec2, .range = {-100000, 100000}, .required = true},
    {0},
};

static const Key GO_TO_KEYS[] = {
    {"to", read_destination, COORDINATE, .required = true, .referent = REFERS_TO_ACTOR,
     .form = FORM_DESTINATION},
    {0},
};

static const Key DRIVE_KEYS[] = {
    {"vehicle", read_vehicle, .required = true, .referent = REFERS_TO_ACTOR, .form = FORM_ACTOR},
    {0},
};

static const Key END_ROUND_KEYS[] = {
    {"text", read_text, .offset = offsetof(EndRoundAction, text)},
    {"won", read_winner, offsetof(EndRoundAction, won), .referent = REFERS_TO_TEAM,
     .form = FORM_WINNER},
    {0},
};

static const Key CHANGE_SCENE_KEYS[] = {
    {"scene", read_scene_link, .required = true, .form = FORM_PATH}, {0}};

static const Key PLAY_KEYS[] = {{"sound", read_sound, .required = true, .form = FORM_NAME}, {0}};

const VerbKeys VERB_KEYS[VERB_COUNT] = {
    [VERB_WAIT] = {WAIT_KEYS, false},
    [VERB_BACK_TO] = {BACK_TO_KEYS, false},
    [VERB_START] = {SWITCH_KEYS, true},
    [VERB_STOP] = {SWITCH_KEYS, true},
    [VERB_SPAWN] = {NO_KEYS, true},
    [VERB_FIRE] = {NO_KEYS, true},
    [VERB_SET] = {SET_KEYS, true},
    [VERB_MOVE] = {MOVE_KEYS, true},
    [VERB_ATTACH] = {ATTACH_KEYS, true},
    [VERB_DETACH] = {NO_KEYS, true},
    [VERB_DESTROY] = {NO_KEYS, true},
    [VERB_LOAD] = {SECTION_KEYS, false},
    [VERB_UNLOAD] = {SECTION_KEYS, false},
    [VERB_CALL] = {CALL_KEYS, true},
    [VERB_SAY] = {SAY_KEYS, false},
    [VERB_SCORE] = {SCORE_KEYS, false},
    [VERB_END_ROUND] = {END_ROUND_KEYS, false},
    [VERB_RESHAPE] = {OBSTACLE_KEYS, true},
    [VERB_GO_NEXT] = {NO_KEYS, true},
    [VERB_TELEPORT_NEXT] = {NO_KEYS, true},
    [VERB_OVERRIDE] = {OVERRIDE_KEYS, true},
    [VERB_PUSH] = {PUSH_KEYS, true},
    [VERB_GO_TO] = {GO_TO_KEYS, true},
    [VERB_CHANGE_SCENE] = {CHANGE_SCENE_KEYS, false},
    [VERB_DRIVE] = {DRIVE_KEYS, true},
    [VERB_ALIGHT] = {NO_KEYS, true},
    [VERB_PLAY] = {PLAY_KEYS, true},
};

static bool check_verb(Binder *binder, const Node *keys, Action *action)
{
    if (action->verb == VERB_RESHAPE) {
        return check_shape_keys(binder, "reshape", keys, &action->reshape) &&
               resolve_outline(binder, keys, keys, &action->reshape);
    }
    if (action->verb == VERB_MOVE && !action->move.has_to && !action->move.has_heading) {
        problems_error(binder->problems, keys->place, "\"move\" needs \"to\" or \"heading\"");
        return false;
    }
    return true;
}

bool bind_action(Binder *binder, const Node *node, Action *action)
{
    memset(action, 0, sizeof *action);
    action->place = node->place;
    if (node->type != NODE_SCALAR && node->type != NODE_MAP) {
        return refuse_value(binder, "action", node, "a verb, or {do: VERB, ...}");
    }
    const Node *verb = node->type == NODE_SCALAR ? node : node_get(node, "do");
    if (!verb) {
        problems_error(binder->problems, node->place,
                       "an action needs the key \"do\", as in {do: wait, seconds: 2}");
        return false;
    }
    if (!read_word(binder, find_key(ACTION_KEYS, "do"), verb, &action->verb)) {
        return false;
    }

    const Node *keys = node->type == NODE_MAP ? node : &(Node){.place = node->place};
    const char *name = VERB_NAMES[action->verb];
    const Key *table = VERB_KEYS[action->verb].table;
    void *own = &action->set;
    Part parts[] = {{ACTION_KEYS, action}, {table, own}, {TARGET_KEYS, action}};
    bind_defaults(binder, table, own);
    bool fine = bind_parts(binder, name, keys, parts, COUNT_OF(parts));
    return check_required(binder, name, keys, table) && fine && check_verb(binder, keys, action);
}

void check_has_target(Binder *binder, const Action *action)
{
    // A sound that comes from nobody is heard everywhere.
    if (VERB_KEYS[action->verb].applies_to_actors && action->verb != VERB_PLAY &&
        !action->has_actors && !action->tag && !action->spawned_by) {
        problems_error(binder->problems, action->place,
                       "no actor sets this off, so \"%s\" has nobody to apply to; give it "
                       "\"actors\", \"tag\" or \"spawned_by\"",
                       VERB_NAMES[action->verb]);
    }
}

ComponentId verb_component(Verb verb)
{
    switch (verb) {
    case VERB_SPAWN:
        return COMPONENT_SPAWNER;
    case VERB_FIRE:
        return COMPONENT_TRIGGER;
    case VERB_CALL:
        return COMPONENT_SCRIPT;
    case VERB_RESHAPE:
        return COMPONENT_OBSTACLE;
    case VERB_GO_NEXT:
    case VERB_TELEPORT_NEXT:
    case VERB_OVERRIDE:
    case VERB_GO_TO:
        return COMPONENT_ROUTE;
    case VERB_DRIVE:
    case VERB_ALIGHT:
        return COMPONENT_HERDER;
    default:
        return COMPONENT_COUNT;
    }
}

bool action_pauses(const Action *action)
{
    return ticks_from_seconds(action->delay) > 0 ||
           (action->verb == VERB_WAIT && ticks_from_seconds(action->seconds) > 0);
}

bool read_actions(Binder *binder, const Key *key, const Node *node, void *field)
{
    (void)key;
    bool is_single = node->type == NODE_SCALAR || (node->type == NODE_MAP && node->count > 0);
    uint32_t count = is_single ? 1 : node->count;
    Action *actions = ARENA_NEW(binder->arena, Action, count);
    uint32_t last_pause = 0;
    bool fine = true;
    for (uint32_t step = 1; step <= count; step++) {
        Action *action = &actions[step - 1];
        const Node *item = is_single ? node : node->items[step - 1];
        if (!bind_action(binder, item, action)) {
            action->verb = VERB_WAIT; // which no later check can fault again
            last_pause = step;
            fine = false;
        }
        last_pause = action_pauses(action) ? step : last_pause;
        if (action->verb == VERB_BACK_TO && action->step > count) {
            problems_error(binder->problems, node_get(item, "step")->place,
                           "there is no step %u: this list has %u", action->step, count);
            fine = false;
        } else if (action->verb == VERB_BACK_TO && action->step <= step &&
                   action->step > last_pause) {
            problems_warn(binder->problems, action->place,
                          "this loop has no wait or delay, so it runs on every tick");
        }
    }
    *(ActionList *)field = (ActionList){actions, count};
    return fine;
}

void scene_visit_actions(const Scene *scene, void (*visit)(void *context, ActionList actions),
                         void *context)
{
    IntMap seen = {0};
    for (uint32_t i = 0; i < scene->definitions.count; i++) {
        const ActorDef *def = scene->definitions.items[i];
        const ActionList lists[] = {def->trigger.tasks, def->control_point.actions,
                                    def->route.begin};
        for (const ActionList *list = lists; list < lists + COUNT_OF(lists); list++) {
            if (list->count > 0 && int_map_get(&seen, (uintptr_t)list->items) == INT_MAP_ABSENT) {
                int_map_set(&seen, (uintptr_t)list->items, 0);
                visit(context, *list);
            }
        }
    }
    int_map_free(&seen);
}
