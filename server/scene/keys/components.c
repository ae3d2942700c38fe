// The keys of an actor and of its simpler components.

#include <string.h>

#include "base/memory.h"
#include "scene/keys/tables.h"

#define NET(field) offsetof(NetDef, field)
static const Key NET_KEYS[] = {
    {"cull_distance", read_float, NET(cull_distance), "15000", .range = {0, 1e9}},
    {"update_rate", read_float, NET(update_rate), "30", .range = {0.01, 1000}},
    {"min_update_rate", read_float, NET(min_update_rate), "2", .range = {0.01, 1000}},
    {"priority", read_float, NET(priority), "1", .range = {0.001, 1000}},
    {"always_relevant", read_bool, NET(always_relevant), .fallback = "false"},
    {"owner_only", read_bool, NET(owner_only), .fallback = "false"},
    {"dormant", read_bool, NET(dormant), .fallback = "false"},
    {"owner_properties", read_names, NET(owner_properties), .range = {0, LIMIT_PROPERTIES}},
    {0},
};

#define FLOCK(field) offsetof(FlockDef, field)
const Key FLOCK_KEYS[] = {
    {"neighbour_radius", read_float, FLOCK(neighbour_radius), "750", .range = {1, 100000}},
    {"rest_distance", read_float, FLOCK(rest_distance), "200", .range = {0, 100000}},
    {"responsiveness", read_float, FLOCK(responsiveness), "2", .range = {0, 1000}},
    {"alignment", read_float, FLOCK(alignment), "2", .range = {0, 1000}},
    {"damping", read_float, FLOCK(damping), "0.5", .range = {0, 1000}},
    {"cruise_speed", read_float, FLOCK(cruise_speed), "0", SPEED},
    {"foresight", read_float, FLOCK(foresight), "1.5", .range = {0, 60}},
    {"group", read_name, .offset = FLOCK(group)},
    {"fear", read_float, FLOCK(fear), "400", .range = {0, 100000}},
    {"fear_radius", read_float, FLOCK(fear_radius), "1500", .range = {0, 100000}},
    {"count_herders", read_bool, FLOCK(count_herders), .fallback = "false"},
    {"fears", read_names, FLOCK(fears), .range = {0, LIMIT_HEEDED_TAGS}, .referent = NEEDS_TAG},
    {"follows", read_names, FLOCK(follows), .range = {0, LIMIT_HEEDED_TAGS}, .referent = NEEDS_TAG},
    {0},
};

// What it makes is looked up once the actor's keys and its kind's are both known.
#define SPAWNER(field) offsetof(SpawnerDef, field)
static const Key SPAWNER_KEYS[] = {
    {"kind", .required = true, .form = FORM_NAME},
    {"count", read_int, SPAWNER(count), "1", .range = {0, LIMIT_ACTORS}},
    {"spread", read_spread, SPAWNER(spread), "0", DISTANCE},
    {"interval", read_float, SPAWNER(interval), "0", SECONDS},
    {"at_start", read_bool, SPAWNER(at_start), .fallback = "true"},
    {.name = "route", .form = FORM_ROUTE},
    {0},
};

#define PEN(field) offsetof(PenDef, field)
static const Key PEN_KEYS[] = {
    {"half_width", read_float, PEN(half_width), EXTENT, .required = true},
    {"half_height", read_float, PEN(half_height), EXTENT, .required = true},
    {"team", read_name, PEN(team), .referent = REFERS_TO_TEAM},
    {"gate", read_word, PEN(gate), "none", .words = GATE_NAMES},
    {"gate_width", read_float, PEN(gate_width), "1600", EXTENT},
    {0},
};

static const Key PLAYER_START_KEYS[] = {
    {"team", read_name, offsetof(PlayerStartDef, team), .referent = REFERS_TO_TEAM},
    {"spread", read_spread, offsetof(PlayerStartDef, spread), "0", DISTANCE},
    {0},
};

#define TRIGGER(field) offsetof(TriggerDef, field)
static const Key TRIGGER_KEYS[] = {
    {"radius", read_float, TRIGGER(radius), EXTENT},
    {"half_width", read_float, TRIGGER(half_width), EXTENT},
    {"half_height", read_float, TRIGGER(half_height), EXTENT},
    {"tag", read_name, TRIGGER(tag), .referent = REFERS_TO_TAG},
    {"after", read_float, TRIGGER(after), SECONDS},
    {"max_fires", read_int, TRIGGER(max_fires), "-1", .range = {-1, INT32_MAX}},
    {"tasks", read_actions, .offset = TRIGGER(tasks)},
    {0},
};

#define VEHICLE(field) offsetof(VehicleDef, field)
static const Key VEHICLE_KEYS[] = {
    {"follow", read_name, VEHICLE(follow), .referent = REFERS_TO_LEADER},
    {"passengers", read_int, VEHICLE(passengers), "1", .range = {0, 1000000}},
    {"throttle", read_float, VEHICLE(throttle), "1", .range = {0, 1}},
    {"sensor_range", read_float, VEHICLE(sensor_range), "2000", .range = {1, 100000}},
    {"brake_modifier", read_float, VEHICLE(brake_modifier), "2", .range = {0, 1000}},
    {"steer_modifier", read_float, VEHICLE(steer_modifier), "0.05", .range = {0, 1000}},
    {"give_way", read_bool, VEHICLE(give_way), .fallback = "true"},
    {0},
};

#define ATTACH(field) offsetof(AttachDef, field)
const Key ATTACH_KEYS[] = {
    {"to", read_name, ATTACH(to), .required = true, .referent = REFERS_TO_ACTOR},
    {"offset", read_vec2, ATTACH(offset), COORDINATE, GIVEN(AttachDef, has_offset)},
    {"heading", read_float, ATTACH(heading), ANGLE, GIVEN(AttachDef, has_heading)},
    {0},
};

static bool read_script_file(Binder *binder, const Key *key, const Node *node, void *field)
{
    (void)key;
    if (node->type != NODE_SCALAR || !node->text[0]) {
        return refuse_value(binder, "script", node, "the path of a Lua file");
    }
    const Scene *scene = binder->scene;
    const char *beside = binder->files ? node->place.file : scene->files[0]->path;
    const char *path = path_beside(binder->arena, beside, node->text);
    const SceneFile *file = NULL;
    if (binder->files) {
        file = files_open(binder->files, path, "script", node->place);
    } else {
        for (uint32_t i = 1; i < scene->text_file_count && !file; i++) {
            file = strcmp(scene->files[i]->path, path) == 0 ? scene->files[i] : NULL;
        }
        for (uint32_t i = 1; i < scene->text_file_count && !file; i++) {
            file = paths_are_alike(scene->files[i]->path, path) ? scene->files[i] : NULL;
        }
        if (!file) {
            problems_error(binder->problems, node->place,
                           "the scene has not loaded the script \"%.200s\"; give it to a kind",
                           node->text);
        }
    }
    *(const SceneFile **)field = file;
    return file != NULL;
}

static const Key SCRIPT_KEYS[] = {
    {"file", read_script_file, .required = true, .form = FORM_PATH},
    {0},
};

static bool read_press(Binder *binder, const Key *key, const Node *node, void *field)
{
    if (!read_name(binder, key, node, field)) {
        return false;
    }
    const char *press = *(const char **)field;
    return strcmp(press, "bark") == 0 || strcmp(press, "use") == 0 ||
           controls_find_button(&binder->scene->controls, press) ||
           refuse_value(binder, key->name, node, "bark, use, or one of the scene's buttons");
}

#define OBJECTIVE(field) offsetof(ObjectiveDef, field)
static const Key OBJECTIVE_KEYS[] = {
    {"press", read_press, OBJECTIVE(press), .form = FORM_NAME},
    {"reach", read_float, OBJECTIVE(reach), "100", EXTENT},
    {"range", read_float, OBJECTIVE(range), "15000", DISTANCE},
    {"crew", read_int, OBJECTIVE(crew), "1", .range = {1, 1000}},
    {"driving", read_bool, OBJECTIVE(driving), .fallback = "false"},
    {0},
};

const Key COMPONENT_KEYS[] = {
    {"active", read_bool, .fallback = "true"},
    {0},
};

static bool read_component(Binder *binder, const Key *key, const Node *node, void *field)
{
    ActorDef *def = (ActorDef *)((char *)field - key->offset);
    ComponentSet bit = COMPONENT_BIT(key->component);
    def->components |= bit;
    if (key->component == COMPONENT_SCRIPT && node->type == NODE_SCALAR) {
        return read_script_file(binder, key, node, field);
    }
    bool active = !(def->inactive & bit);
    Part parts[] = {{key->table, field}, {COMPONENT_KEYS, &active}};
    bool fine = bind_parts(binder, key->name, node, parts, COUNT_OF(parts));
    def->inactive = active ? def->inactive & ~bit : def->inactive | bit;
    return fine;
}

#define ACTOR(field) offsetof(ActorDef, field)
#define COMPONENT(field, ID)                                                                       \
    {                                                                                              \
#field, read_component, ACTOR(field), .table = ID##_KEYS, .component = COMPONENT_##ID,     \
                                              .form = FORM_COMPONENT                               \
    }

const Key ACTOR_KEYS[] = {
    {"name", read_name, .offset = ACTOR(name)},
    {.name = "kind", .form = FORM_NAME},
    {"at", read_vec2, ACTOR(at), COORDINATE},
    {"heading", read_float, ACTOR(heading), "0", ANGLE, GIVEN(ActorDef, has_heading)},
    {"velocity", read_vec2, ACTOR(velocity), .range = {-100000, 100000}},
    {"radius", read_float, ACTOR(radius), "50", .range = {0, 10000}},
    {"max_speed", read_float, ACTOR(max_speed), SPEED},
    {"look", read_look, ACTOR(look), .words = LOOK_NAMES, .form = FORM_LOOK},
    {"colour", read_colour, .offset = ACTOR(colour)},
    {"tags", read_names, ACTOR(tags), .range = {0, LIMIT_TAGS}, .referent = DEFINES_TAG},
    {"children", read_actors, .offset = ACTOR(children)},
    {"lifespan", read_float, ACTOR(lifespan), "0", SECONDS},
    {"hidden", read_bool, .offset = ACTOR(hidden)},
    {"properties", read_properties, .offset = ACTOR(properties)},
    {"overlaps_on_load", read_bool, ACTOR(overlaps_on_load), .fallback = "true"},
    {"attach", read_table, ACTOR(attach), .table = ATTACH_KEYS},
    {"net", read_table, ACTOR(net), .table = NET_KEYS},
    COMPONENT(flock, FLOCK),
    COMPONENT(spawner, SPAWNER),
    COMPONENT(pen, PEN),
    COMPONENT(player_start, PLAYER_START),
    COMPONENT(trigger, TRIGGER),
    COMPONENT(script, SCRIPT),
    COMPONENT(obstacle, OBSTACLE),
    COMPONENT(control_point, CONTROL_POINT),
    COMPONENT(route, ROUTE),
    COMPONENT(vehicle, VEHICLE),
    COMPONENT(objective, OBJECTIVE),
    {0},
};

// The first of these that an actor has decides how it looks and how fast it goes.
static const struct {
    ComponentId component;
    Look look;
    float max_speed;
} NATURES[] = {
    {COMPONENT_HERDER, LOOK_DOG, 900},    {COMPONENT_VEHICLE, LOOK_CAR, 1200},
    {COMPONENT_FLOCK, LOOK_SHEEP, 600},   {COMPONENT_ROUTE, LOOK_PERSON, 300},
    {COMPONENT_OBSTACLE, LOOK_ROCK, 600}, {COMPONENT_COUNT, LOOK_MARKER, 600},
};

static bool has(const ActorDef *def, ComponentId component)
{
    return def->components & COMPONENT_BIT(component);
}

static const Node *written(const ActorDef *def, const char *group, const char *key)
{
    return node_get(node_get(def->source, group), key);
}

static void derive_passengers(Binder *binder, ActorDef *def)
{
    if (written(def, "vehicle", "passengers") || !written(def, "properties", "passengers")) {
        PropertyDef property = {"passengers", value_number(def->vehicle.passengers), def->place};
        def->properties = properties_with(binder->arena, def->properties, property);
    }
    if (def->properties.count > LIMIT_PROPERTIES) {
        problems_error(binder->problems, node_get(def->source, "properties")->place,
                       "with a vehicle's \"passengers\", these are past the limit of %d properties",
                       LIMIT_PROPERTIES);
    }
}

void derive_defaults(Binder *binder, ActorDef *def)
{
    size_t nature = 0;
    while (nature + 1 < COUNT_OF(NATURES) && !has(def, NATURES[nature].component)) {
        nature++;
    }
    if (!node_get(def->source, "look")) {
        def->look = NATURES[nature].look;
    } else {
        def->tile_look = 0;
    }
    if (!node_get(def->source, "max_speed")) {
        def->max_speed = NATURES[nature].max_speed;
    }
    if (!node_get(def->source, "hidden")) {
        // A wolf that carries a trigger is still there to be seen.
        bool is_device = has(def, COMPONENT_TRIGGER) || has(def, COMPONENT_SPAWNER) ||
                         has(def, COMPONENT_PLAYER_START);
        bool is_plain = def->look <= LOOK_MARKER && !art_is_flat(&binder->scene->art, def->look);
        def->hidden = is_device && is_plain && NATURES[nature].look == LOOK_MARKER &&
                      !has(def, COMPONENT_PEN) && !has(def, COMPONENT_OBJECTIVE);
    }
    if (!written(def, "net", "always_relevant")) {
        // An area can be in sight when its middle is far away.
        def->net.always_relevant =
            has(def, COMPONENT_PEN) || art_is_flat(&binder->scene->art, def->look);
    }
    if (!written(def, "flock", "group")) {
        def->flock.group = def->kind ? def->kind : "";
    }
    if (!written(def, "trigger", "after")) {
        def->trigger.after = -1;
    }
    if (has(def, COMPONENT_VEHICLE)) {
        derive_passengers(binder, def);
    }
}

static bool check_trigger(Binder *binder, const ActorDef *def, bool report)
{
    const Node *keys = node_get(def->source, "trigger");
    bool is_round = node_get(keys, "radius");
    bool has_width = node_get(keys, "half_width"), has_height = node_get(keys, "half_height");
    if (has_width != has_height || (is_round && has_width)) {
        if (report) {
            problems_error(binder->problems, keys->place,
                           "a trigger's area is a \"radius\", or both \"half_width\" and "
                           "\"half_height\"");
        }
        return false;
    }
    // With neither an area nor a time, it takes its actor from the `fire` action that sets it off.
    bool is_timer = !is_round && !has_width && node_get(keys, "after");
    ActionList tasks = def->trigger.tasks;
    if (report && is_timer && binder_first_time(binder, (uintptr_t)tasks.items)) {
        for (uint32_t i = 0; i < tasks.count; i++) {
            check_has_target(binder, &tasks.items[i]);
        }
    }
    return true;
}

static void check_pen(Binder *binder, const ActorDef *def)
{
    const PenDef *pen = &def->pen;
    const Node *width = written(def, "pen", "gate_width");
    float side = 2 * (pen->gate == GATE_TOP || pen->gate == GATE_BOTTOM ? pen->half_width
                                                                        : pen->half_height);
    if (pen->gate != GATE_NONE && has(def, COMPONENT_OBSTACLE)) {
        problems_error(binder->problems, node_get(def->source, "obstacle")->place,
                       "an actor has one outline, and this one's is its pen's fence; make the "
                       "obstacle one of its \"children\"");
    }
    if (width && pen->gate != GATE_NONE && side > 0 && pen->gate_width > side) {
        problems_warn(binder->problems, width->place,
                      "the gate is wider than its side of the pen, which is %g", side);
    }
}

bool check_components(Binder *binder, const ActorDef *def, bool report)
{
    bool fine = true;
    const Node *source = def->source;
    for (uint32_t i = 0; source->type == NODE_MAP && i < source->count && i < LIMIT_PROPERTIES;
         i++) {
        const Key *key = find_key(ACTOR_KEYS, source->keys[i]->text);
        bool is_bare_script = key && key->table == SCRIPT_KEYS && def->script;
        if (key && key->table && !is_bare_script) {
            fine &= check_required(binder, report ? key->name : NULL, source->items[i], key->table);
        }
    }
    if (node_get(source, "obstacle")) {
        fine &= check_shape_keys(binder, report ? "obstacle" : NULL, node_get(source, "obstacle"),
                                 &def->obstacle);
    }
    if (node_get(source, "trigger")) {
        fine &= check_trigger(binder, def, report);
    }
    if (has(def, COMPONENT_PEN)) {
        check_pen(binder, def);
    }
    if (has(def, COMPONENT_FLOCK) && def->radius < 1 && node_get(source, "radius")) {
        problems_error(binder->problems, node_get(source, "radius")->place,
                       "a flock member's \"radius\" must be at least 1");
    }
    return fine;
}
