// A bot knows sheep, herders and pens by their components, and a pen's shape by what it shows.

#include "bots/sight.h"

#include "geometry/trig.h"

static float number_or(const ReplicaActor *actor, const char *name, float fallback)
{
    const Value *value = replica_property(actor, name);
    return value && value->type == VALUE_NUMBER ? (float)value->number : fallback;
}

static HerdingPen read_pen(const ReplicaActor *actor, Sample sample)
{
    const Value *gate = replica_property(actor, "pen.gate");
    return (HerdingPen){
        .floor.centre = sample.position,
        .floor.half_size = {number_or(actor, "pen.half_width", 0),
                            number_or(actor, "pen.half_height", 0)},
        .floor.facing = trig_direction(sample.heading),
        .gate = gate_outward(gate_named(gate && gate->type == VALUE_TEXT ? gate->text : NULL)),
        .gate_width = number_or(actor, "pen.gate_width", 0),
    };
}

static const Value *find_property(const void *actor, const char *name)
{
    return replica_property(actor, name);
}

static bool is_driven_by(const ReplicaActor *vehicle, const ReplicaActor *herder)
{
    const Value *driver = replica_property(vehicle, "vehicle.driver");
    return driver && driver->type == VALUE_NUMBER && driver->number == (double)herder->id;
}

HerdingSight sight_of_self(const Session *session, double now_s)
{
    const ReplicaWorld *world = replica_world(session_replica(session));
    Sample self = session_predicted_herder(session, now_s);
    return (HerdingSight){
        .tick = world->tick,
        .world_size = world->size,
        .self = {self.position, self.velocity},
        .max_speed = session_herder(session)->appearance.max_speed,
        .walls = world->walls,
        .wall_count = world->wall_count,
    };
}

HerdingSight sight_of_all(const Session *session, double now_s, SightRoom *room)
{
    HerdingSight sight = sight_of_self(session, now_s);
    const Replica *replica = session_replica(session);
    const ReplicaActor *self = session_herder(session);
    float team = number_or(self, "herder.team", 0), nearest_pen = INFINITY;
    room->sheep.count = room->herders.count = room->obstacles.count = room->objectives.count = 0;

    for (uint32_t i = 0, count = replica_actor_count(replica); i < count; i++) {
        const ReplicaActor *actor = replica_actor(replica, i);
        ComponentSet components = actor == self ? 0 : actor->appearance.components;
        Sample sample = replica_sample(replica, actor, (double)sight.tick);
        const Outline *outline = replica_outline(actor);
        if (outline && outline->solid && actor != self) {
            HerdingObstacle obstacle = {outline, sample.position, sample.heading,
                                        outline_bounding_radius(outline)};
            ARRAY_PUSH(&room->obstacles, obstacle);
        }
        if (components & COMPONENT_BIT(COMPONENT_OBJECTIVE)) {
            objectives_add(&room->objectives, find_property, actor, sample.position);
        }
        if (components & COMPONENT_BIT(COMPONENT_VEHICLE)) {
            sight.is_driving |= is_driven_by(actor, self);
        }
        if (components & COMPONENT_BIT(COMPONENT_HERDER)) {
            ARRAY_PUSH(&room->herders, (Motion){sample.position, sample.velocity});
        } else if (components & COMPONENT_BIT(COMPONENT_FLOCK)) {
            ARRAY_PUSH(&room->sheep, (Motion){sample.position, sample.velocity});
        } else if (components & COMPONENT_BIT(COMPONENT_PEN) &&
                   number_or(actor, "pen.team", team) == team &&
                   vec2_distance(sample.position, sight.self.position) < nearest_pen) {
            nearest_pen = vec2_distance(sample.position, sight.self.position);
            room->pen = read_pen(actor, sample);
            sight.pen = &room->pen;
        }
    }
    sight.sheep = room->sheep.items;
    sight.sheep_count = room->sheep.count;
    sight.herders = room->herders.items;
    sight.herder_count = room->herders.count;
    sight.obstacles = room->obstacles.items;
    sight.obstacle_count = room->obstacles.count;
    return sight;
}

void sight_room_free(SightRoom *room)
{
    ARRAY_FREE(&room->sheep);
    ARRAY_FREE(&room->herders);
    ARRAY_FREE(&room->obstacles);
    ARRAY_FREE(&room->objectives);
    chart_cache_free(&room->charts);
}
