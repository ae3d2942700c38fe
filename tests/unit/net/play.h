// A stage and a network together, with a log of what each client was told.

#pragma once

#include "unit/testing.h"

#include "unit/net/network.h"
#include "unit/net/stage.h"

typedef enum ToldType {
    TOLD_SPAWN,
    TOLD_DESPAWN,
    TOLD_CHANGE,
    TOLD_CALL,
} ToldType;

typedef struct Told {
    ToldType type;
    ActorId actor;
    Tick tick;
    uint32_t detail; // a despawn's reason, a change's bits, or a call's number
} Told;

typedef struct Client {
    SimLink *link;
    Session *session;
    const Replica *replica;
    ARRAY(Told) log;
} Client;

typedef struct Play {
    Stage *stage;
    Network *network;
    ARRAY(Client *) clients;
} Play;

// The middle of its world, where herders appear and spectators look.
#define MIDDLE ((Vec2){50000, 50000})

static inline Vec2 from_middle(float x, float y)
{
    return vec2_add(MIDDLE, (Vec2){x, y});
}

// For cmocka: the state is a Play.
int play_set_up(void **state);
int play_tear_down(void **state);
#define PLAY_TEST(test) cmocka_unit_test_setup_teardown(test, play_set_up, play_tear_down)

// Starts the server over with these options. Only before anyone has joined.
void play_use_options(Play *play, const NetworkOptions *options);

// Connects, but runs no tick.
Client *play_connect(Play *play, JoinOptions options);
// These run until the client has its first frame acknowledged, on a perfect link.
Client *play_add_spectator(Play *play);
Client *play_add_player(Play *play);

void play_run(Play *play, uint32_t ticks);
// One tick in which the client's link loses the server's frames.
void play_run_losing(Play *play, Client *client);

// With NO_ACTOR, about any.
uint32_t client_count(const Client *client, ToldType type, ActorId actor);
// The newest, which must exist.
Told client_last(const Client *client, ToldType type, ActorId actor);

// These fail the test if the client does not have the actor, or the property.
const ReplicaActor *client_actor(const Client *client, ActorId actor);
Sample client_sample(const Client *client, ActorId actor, double tick);
Value client_property(const Client *client, ActorId actor, const char *name);

static inline bool client_has(const Client *client, ActorId actor)
{
    return replica_find(client->replica, actor) != NULL;
}

static inline uint64_t client_bytes(const Client *client, Content content)
{
    return session_status(client->session)->content_bytes[content];
}

static inline PlayerId client_player(const Client *client)
{
    return session_status(client->session)->player;
}
