#include "view/survey.h"

#include "base/memory.h"

typedef struct Shown {
    const char *name;
    ValueType type;
    size_t offset; // of a float, a bool or a text in a Figure
} Shown;

static const Shown SHOWN[] = {
    {"herder.name", VALUE_TEXT, offsetof(Figure, name)},
    {LABEL_PROPERTY, VALUE_TEXT, offsetof(Figure, label)},
    {"herder.team", VALUE_NUMBER, offsetof(Figure, team)},
    {"herder.bot", VALUE_BOOLEAN, offsetof(Figure, bot)},
    {"herder.barks", VALUE_NUMBER, offsetof(Figure, barks)},
    {"pen.half_width", VALUE_NUMBER, offsetof(Figure, half_width)},
    {"pen.half_height", VALUE_NUMBER, offsetof(Figure, half_height)},
    {"pen.gate", VALUE_TEXT, offsetof(Figure, gate)},
    {"pen.gate_width", VALUE_NUMBER, offsetof(Figure, gate_width)},
    {"pen.team", VALUE_NUMBER, offsetof(Figure, team)},
    {"obstacle.team", VALUE_NUMBER, offsetof(Figure, team)},
    {"control_point.claims", VALUE_NUMBER, offsetof(Figure, claims)},
    {"control_point.max_actors", VALUE_NUMBER, offsetof(Figure, max_actors)},
    {"control_point.reach", VALUE_NUMBER, offsetof(Figure, reach)},
    {"trigger.radius", VALUE_NUMBER, offsetof(Figure, trigger_radius)},
    {"trigger.half_width", VALUE_NUMBER, offsetof(Figure, trigger_half_size.x)},
    {"trigger.half_height", VALUE_NUMBER, offsetof(Figure, trigger_half_size.y)},
    {"vehicle.braking", VALUE_BOOLEAN, offsetof(Figure, pose.braking)},
    {"vehicle.sensor_range", VALUE_NUMBER, offsetof(Figure, sensor_range)},
};

static void read_shown(Figure *figure, const char *name, Value value)
{
    const double largest_id = 0x1p53;
    const float largest_number = 1e7f;
    if (strcmp(name, "obstacle.player") == 0) {
        figure->placed = true;
    } else if (strcmp(name, "route.target") == 0 && value.type == VALUE_NUMBER) {
        figure->target = (ActorId)fmin(fmax(value.number, 0), largest_id);
    }
    for (size_t i = 0; i < COUNT_OF(SHOWN); i++) {
        if (SHOWN[i].type != value.type || strcmp(SHOWN[i].name, name) != 0) {
            continue;
        }
        void *field = (char *)figure + SHOWN[i].offset;
        if (value.type == VALUE_NUMBER) {
            *(float *)field = float_clamp((float)value.number, -1, largest_number);
        } else if (value.type == VALUE_BOOLEAN) {
            *(bool *)field = value.boolean;
        } else {
            *(const char **)field = value.text;
        }
    }
}

static Figure describe(const ReplicaActor *actor, Sample sample)
{
    const Appearance *appearance = &actor->appearance;
    const Outline *outline = replica_outline(actor);
    Figure figure = {
        .id = actor->id,
        .components = appearance->components,
        .pose = {.look = appearance->look,
                 .colour = appearance->colour,
                 .position = sample.position,
                 .radius = appearance->radius},
        .velocity = sample.velocity,
        .heading = sample.heading,
        .outline = outline ? *outline : (Outline){0},
        .owned = appearance->owned,
        .neighbour_radius = appearance->neighbour_radius,
        .cull_distance = appearance->cull_distance,
    };
    uint32_t count = 0;
    const Property *properties = replica_properties(actor, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (properties[i].is_shown) {
            read_shown(&figure, properties[i].name, properties[i].value);
        }
    }
    return figure;
}

static bool drives(const Replica *replica, const ReplicaActor *actor)
{
    const ReplicaActor *parent = replica_parent(replica, actor);
    const Value *driver = parent ? replica_property(parent, "vehicle.driver") : NULL;
    return driver && driver->type == VALUE_NUMBER && driver->number == (double)actor->id;
}

bool survey_has_world(const Session *session)
{
    const ReplicaWorld *world = session ? replica_world(session_replica(session)) : NULL;
    return world && world->scene_serial != 0;
}

void survey_session(Sight *sight, const Session *session, double tick, double now_s, float seconds)
{
    sight_begin(sight);
    if (!survey_has_world(session)) {
        return;
    }
    const Replica *replica = session_replica(session);
    const ReplicaWorld *world = replica_world(replica);
    sight->world_size = world->size;
    sight->standing = world->standing;
    sight->tick = tick;
    for (uint32_t i = 0; i < world->wall_count; i++) {
        ARRAY_PUSH(&sight->walls, &world->walls[i]);
    }

    const ReplicaActor *herder = session_herder(session);
    if (herder) {
        sight->herder = herder->id;
    }
    for (uint32_t i = 0; i < replica_actor_count(replica); i++) {
        const ReplicaActor *actor = replica_actor(replica, i);
        Sample sample = session_sample(session, actor, sight->tick, now_s);
        Figure figure = describe(actor, sample);
        figure.rides = replica_parent(replica, actor) != NULL;
        figure.drives = drives(replica, actor);
        sight_add(sight, figure, seconds);
    }
}
