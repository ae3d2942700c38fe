// Copies from the replica into the public structs. Actors are named by id, so that a program can
// keep one for as long as it likes.

#include <assert.h>

#include "convert.h"

static_assert((int)DROVER_NO_GAME == ROUND_NONE && (int)DROVER_WAITING == ROUND_WAITING &&
                  (int)DROVER_PLAYING == ROUND_PLAYING && (int)DROVER_ROUND_OVER == ROUND_OVER,
              "phases cross as they are");
static_assert(sizeof(Vec2) == 2 * sizeof(float), "points cross as they are");

// Null until the scene is known.
static const Replica *find_replica(const DroverClient *client)
{
    const Session *session = session_of(client);
    const Replica *replica = session ? session_replica(session) : NULL;
    return replica && replica_world(replica)->scene_serial != 0 ? replica : NULL;
}

static const ReplicaActor *find_actor(const DroverClient *client, DroverId id)
{
    const Replica *replica = find_replica(client);
    return replica ? replica_find(replica, id) : NULL;
}

static DroverPose pose_of(Sample sample)
{
    return (DroverPose){sample.position.x, sample.position.y, sample.velocity.x, sample.velocity.y,
                        sample.heading};
}

static DroverPose drawn_pose(const DroverClient *client, const ReplicaActor *actor)
{
    const Session *session = session_of(client);
    return pose_of(
        session_sample(session, actor, session_drawn_tick(session, client->now_s), client->now_s));
}

bool drover_get_world(const DroverClient *client, DroverWorld *world, size_t size)
{
    GUARD_OR_RETURN(client, give_nothing(world, size));
    const Replica *replica = find_replica(client);
    if (!replica) {
        return give_nothing(world, size);
    }
    const Session *session = session_of(client);
    const ReplicaWorld *known = replica_world(replica);
    const Standing *standing = &known->standing;
    Tick ticks_left = standing->ends > known->tick ? standing->ends - known->tick : 0;
    DroverWorld whole = {
        .scene = known->scene_name,
        .width = known->size.x,
        .height = known->size.y,
        .tick = known->tick,
        .drawn_tick = session_drawn_tick(session, client->now_s),
        .herder = session_herder(session) ? session_herder(session)->id : NO_ACTOR,
        .actor_count = replica_actor_count(replica),
        .wall_count = client->walls.count,
        .team_count = standing->team_count,
        .phase = (DroverPhase)standing->phase,
        .round = standing->round,
        .penned = standing->penned,
        .goal = standing->goal,
        .seconds_left = (double)ticks_left / TICKS_PER_SECOND,
        .round_trip_s = session_status(session)->round_trip_s,
        .paused = known->is_paused,
        .result = standing->result.text,
        .outcome = (DroverOutcome)standing->result.outcome,
        .winner = standing->result.winner,
    };
    convert_struct(world, size, &whole, sizeof whole);
    return true;
}

bool drover_get_team(const DroverClient *client, size_t index, const char **name, int32_t *score)
{
    *name = NULL;
    *score = 0;
    GUARD_OR_RETURN(client, false);
    const Replica *replica = find_replica(client);
    const Standing *standing = replica ? &replica_world(replica)->standing : NULL;
    if (!standing || index >= standing->team_count) {
        return false;
    }
    *name = standing->teams[index].name;
    *score = standing->teams[index].score;
    return true;
}

static bool give_outline(const Outline *found, DroverOutline *outline, size_t size)
{
    if (!found) {
        return give_nothing(outline, size);
    }
    DroverOutline whole = {(const float *)found->points, found->count, found->thickness,
                           found->aligned, found->solid};
    convert_struct(outline, size, &whole, sizeof whole);
    return true;
}

bool drover_get_wall(const DroverClient *client, size_t index, DroverOutline *outline, size_t size)
{
    GUARD_OR_RETURN(client, give_nothing(outline, size));
    if (index >= client->walls.count) {
        return give_nothing(outline, size);
    }
    WallPlace place = client->walls.items[index];
    const ReplicaWorld *world = replica_world(session_replica(session_of(client)));
    return give_outline(&world->walls[place.chunk].solids[place.solid], outline, size);
}

bool drover_get_outline(const DroverClient *client, DroverId id, DroverOutline *outline,
                        size_t size)
{
    GUARD_OR_RETURN(client, give_nothing(outline, size));
    const ReplicaActor *actor = find_actor(client, id);
    return give_outline(actor ? replica_outline(actor) : NULL, outline, size);
}

DroverId drover_actor_at(const DroverClient *client, size_t index)
{
    GUARD_OR_RETURN(client, NO_ACTOR);
    const Replica *replica = find_replica(client);
    return replica && index < replica_actor_count(replica)
               ? replica_actor(replica, (uint32_t)index)->id
               : NO_ACTOR;
}

bool drover_get_actor(const DroverClient *client, DroverId id, DroverActor *actor, size_t size)
{
    GUARD_OR_RETURN(client, give_nothing(actor, size));
    const ReplicaActor *found = find_actor(client, id);
    if (!found) {
        return give_nothing(actor, size);
    }
    const ReplicaActor *parent = replica_parent(find_replica(client), found);
    uint32_t property_count;
    replica_properties(found, &property_count);
    DroverActor whole = {
        .id = id,
        .parent = parent ? parent->id : NO_ACTOR,
        .kind = found->appearance.kind,
        .look = art_look_name(session_art(session_of(client)), found->appearance.look),
        .colour = found->appearance.colour,
        .radius = found->appearance.radius,
        .owned = found->appearance.owned,
        .pose = drawn_pose(client, found),
        .property_count = property_count,
    };
    convert_struct(actor, size, &whole, sizeof whole);
    return true;
}

size_t drover_get_poses(const DroverClient *client, DroverId *ids, DroverPose *poses,
                        size_t capacity)
{
    GUARD_OR_RETURN(client, 0);
    const Replica *replica = find_replica(client);
    uint32_t count = replica ? replica_actor_count(replica) : 0;
    for (uint32_t i = 0; i < count && i < capacity; i++) {
        const ReplicaActor *actor = replica_actor(replica, i);
        if (ids) {
            ids[i] = actor->id;
        }
        if (poses) {
            poses[i] = drawn_pose(client, actor);
        }
    }
    return count;
}

bool drover_get_pose(const DroverClient *client, DroverId id, double tick, DroverPose *pose)
{
    GUARD_OR_RETURN(client, give_nothing(pose, sizeof *pose));
    const ReplicaActor *actor = find_actor(client, id);
    if (!actor || !isfinite(tick)) {
        return give_nothing(pose, sizeof *pose);
    }
    *pose = pose_of(replica_sample(session_replica(session_of(client)), actor, tick));
    return true;
}

const char *drover_property_name(const DroverClient *client, DroverId id, size_t index)
{
    GUARD_OR_RETURN(client, NULL);
    const ReplicaActor *actor = find_actor(client, id);
    uint32_t count = 0;
    const Property *properties = actor ? replica_properties(actor, &count) : NULL;
    return index < count ? properties[index].name : NULL;
}

bool drover_get_property(const DroverClient *client, DroverId id, const char *name,
                         DroverValue *value)
{
    GUARD_OR_RETURN(client, give_nothing(value, sizeof *value));
    const ReplicaActor *actor = find_actor(client, id);
    const Value *found = actor && name ? replica_property(actor, name) : NULL;
    if (!found) {
        return give_nothing(value, sizeof *value);
    }
    *value = convert_value(*found);
    return true;
}
