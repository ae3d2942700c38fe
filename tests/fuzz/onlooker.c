#include "fuzz/onlooker.h"

#include <assert.h>

#include "base/text.h"

static bool is_text(const char *text)
{
    return text_is_utf8(text, strlen(text));
}

static void look_at_actor(const Replica *replica, const ReplicaActor *actor, double tick)
{
    const Sample samples[] = {replica_sample(replica, actor, tick + 9),
                              replica_sample_smooth(replica, actor, tick)};
    for (int i = 0; i < 2; i++) {
        assert(isfinite(samples[i].position.x + samples[i].position.y + samples[i].heading));
    }
    assert(replica_find(replica, actor->id) == actor && replica_parent(replica, actor) != actor);
    assert(actor->appearance.radius >= 0);
    assert(is_text(actor->appearance.kind));
    uint32_t count;
    const Property *properties = replica_properties(actor, &count);
    for (uint32_t i = 0; i < count; i++) {
        Value value = properties[i].value;
        assert(is_text(properties[i].name) && (value.type != VALUE_TEXT || is_text(value.text)));
        assert(value.type != VALUE_NUMBER || isfinite(value.number));
    }
}

void onlooker_look(const Session *session, double tick)
{
    const Replica *replica = session_replica(session);
    const ReplicaWorld *world = replica_world(replica);
    assert(is_text(world->scene_name) && world->standing.phase <= ROUND_OVER);
    assert(world->standing.team_count >= 1 && world->standing.team_count <= LIMIT_TEAMS);
    for (uint32_t i = 0; i < replica_actor_count(replica); i++) {
        look_at_actor(replica, replica_actor(replica, i), tick);
    }
    Edges edges = {0};
    replica_gather_edges(replica, (Box){{0, 0}, world->size}, tick, NO_ACTOR, &edges);
    ARRAY_FREE(&edges);
}
