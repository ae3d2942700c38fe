#include "unit/net/play.h"

#include "base/memory.h"

int play_set_up(void **state)
{
    Play *play = MEMORY_NEW(Play);
    play->stage = stage_create(vec2_scale(MIDDLE, 2));
    play->network = network_create(NULL, &play->stage->view, 1);
    *state = play;
    return 0;
}

int play_tear_down(void **state)
{
    Play *play = *state;
    network_destroy(play->network);
    for (uint32_t i = 0; i < play->clients.count; i++) {
        ARRAY_FREE(&play->clients.items[i]->log);
        free(play->clients.items[i]);
    }
    ARRAY_FREE(&play->clients);
    stage_destroy(play->stage);
    free(play);
    return 0;
}

void play_use_options(Play *play, const NetworkOptions *options)
{
    network_destroy(play->network);
    play->network = network_create(options, &play->stage->view, 1);
    stage_clear(play->stage);
}

static void on_spawn(void *client, const ReplicaActor *actor, Tick tick)
{
    ARRAY_PUSH(&((Client *)client)->log, (Told){TOLD_SPAWN, actor->id, tick, 0});
}

static void on_despawn(void *client, const ReplicaActor *actor, Departure reason, Tick tick)
{
    ARRAY_PUSH(&((Client *)client)->log, (Told){TOLD_DESPAWN, actor->id, tick, reason});
}

static void on_change(void *client, const ReplicaActor *actor, uint32_t changes, Tick tick)
{
    ARRAY_PUSH(&((Client *)client)->log, (Told){TOLD_CHANGE, actor->id, tick, changes});
}

static void on_call(void *client, const Call *call, Tick tick)
{
    Value argument = call->arguments[0];
    uint32_t number =
        argument.type == VALUE_NUMBER ? (uint32_t)float_clamp((float)argument.number, 0, 1e9f) : 0;
    ARRAY_PUSH(&((Client *)client)->log, (Told){TOLD_CALL, call->actor, tick, number});
}

Client *play_connect(Play *play, JoinOptions options)
{
    Client *client = MEMORY_NEW(Client);
    options.session.events = (ReplicaEvents){client, on_spawn, on_despawn, on_change, on_call};
    client->link = network_join(play->network, options);
    client->session = client->link->session;
    client->replica = session_replica(client->session);
    ARRAY_PUSH(&play->clients, client);
    return client;
}

Client *play_add_spectator(Play *play)
{
    Client *client = play_connect(play, (JoinOptions){.session.spectator = true});
    play_run(play, 2);
    return client;
}

Client *play_add_player(Play *play)
{
    Client *client = play_connect(play, (JoinOptions){.session.name = "Ann"});
    play_run(play, 2);
    return client;
}

static void run_tick(Play *play, Client *losing)
{
    uint32_t count;
    const Input *inputs = network_begin_tick(play->network, &count);
    stage_step(play->stage, inputs, count);
    if (losing) {
        losing->link->conditions.is_blacked_out = true;
    }
    network_publish(play->network, &play->stage->view);
    if (losing) {
        losing->link->conditions.is_blacked_out = false;
    }
    network_deliver(play->network);
    stage_clear(play->stage);
}

void play_run(Play *play, uint32_t ticks)
{
    for (uint32_t i = 0; i < ticks; i++) {
        run_tick(play, NULL);
    }
}

void play_run_losing(Play *play, Client *client)
{
    run_tick(play, client);
}

static bool matches(Told told, ToldType type, ActorId actor)
{
    return told.type == type && (actor == NO_ACTOR || told.actor == actor);
}

uint32_t client_count(const Client *client, ToldType type, ActorId actor)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < client->log.count; i++) {
        count += matches(client->log.items[i], type, actor);
    }
    return count;
}

Told client_last(const Client *client, ToldType type, ActorId actor)
{
    for (uint32_t i = client->log.count; i > 0; i--) {
        if (matches(client->log.items[i - 1], type, actor)) {
            return client->log.items[i - 1];
        }
    }
    fail();
    return (Told){0};
}

const ReplicaActor *client_actor(const Client *client, ActorId actor)
{
    const ReplicaActor *found = replica_find(client->replica, actor);
    assert_non_null(found);
    return found;
}

Sample client_sample(const Client *client, ActorId actor, double tick)
{
    return replica_sample(client->replica, client_actor(client, actor), tick);
}

Value client_property(const Client *client, ActorId actor, const char *name)
{
    const Value *value = replica_property(client_actor(client, actor), name);
    assert_non_null(value);
    return *value;
}
