#include "unit/net/storm.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/int_map.h"
#include "base/memory.h"
#include "secure/sealer.h"
#include "unit/net/mischief.h"
#include "unit/net/network.h"
#include "unit/net/twin.h"

enum {
    STORM_TICKS = 10 * TICKS_PER_SECOND,
    CALM_TICKS = 12 * TICKS_PER_SECOND,
    LAST_NEWS_TICKS = 5,
    USUAL_CLIENTS = 4,
};

// The promise: 10 cm, and 2 cm for rounding.
static const float TOLERANCE_CM = 12;

// A reliable call that a client should get.
typedef struct Expected {
    double serial;
    ActorId actor;
    bool is_excused; // its actor has left view since
} Expected;

typedef struct Storm Storm;

typedef struct Client {
    Storm *storm;
    SimLink *link;
    Tick joins;
    Twin twin;
    Vec2 wish;
    ARRAY(ActorId) could_see[STORM_TICKS + CALM_TICKS + 1]; // by tick, and then by slot
    IntMap has_owned;                                       // by id
    IntMap counts;                                          // by id: the last "count" that it saw
    ARRAY(Expected) expected;
    uint32_t expected_done;
    IntMap may_hear; // by serial: an unreliable call that has not come yet
    uint32_t calls_made, calls_heard;
    uint64_t frames_applied;
} Client;

struct Storm {
    StormOptions options;
    Random random;
    Stage *stage;
    Network *network;
    Mischief mischief;
    ARRAY(Client) clients;
    StormTotals *totals;
    bool has_failed;
    Error error;
};

static void fail(const Client *client, const char *what)
{
    Storm *storm = client->storm;
    if (!storm->has_failed) {
        storm->has_failed = true;
        error_set(&storm->error, "seed %" PRIu64 ", tick %" PRIu64 ", client %td: %s",
                  storm->options.seed, storm->stage->view.tick, client - storm->clients.items,
                  what);
    }
}

static void check_properties(Client *client, const ReplicaActor *actor)
{
    if (replica_property(actor, "secret") &&
        int_map_get(&client->has_owned, actor->id) == INT_MAP_ABSENT) {
        fail(client, "it learned a secret of an actor that it never owned");
    }
    const Value *count = replica_property(actor, "count");
    const Value *copy = replica_property(actor, "copy");
    if (!count != !copy || (count && count->number != copy->number)) {
        fail(client, "values that changed together did not arrive together");
    }
    uint32_t last = int_map_get(&client->counts, actor->id);
    if (last != INT_MAP_ABSENT && (!count || count->number < last)) {
        fail(client, "a value went back");
    }
    if (count) {
        int_map_set(&client->counts, actor->id, (uint32_t)count->number);
    }
}

static void on_spawn(void *context, const ReplicaActor *actor, Tick tick)
{
    Client *client = context;
    client->storm->totals->spawns++;
    Slot slot = id_slot(actor->id);
    if (slot >= client->could_see[tick].count || client->could_see[tick].items[slot] != actor->id) {
        fail(client, "it learned of an actor that was not relevant");
    }
    check_properties(client, actor);
}

static void on_despawn(void *context, const ReplicaActor *actor, Departure reason, Tick tick)
{
    (void)tick;
    Client *client = context;
    client->storm->totals->despawns++;
    if (reason != DEPARTURE_OUT_OF_VIEW && view_has_actor(&client->storm->stage->view, actor->id)) {
        fail(client, "it was told that a living actor had ended");
    }
}

static void on_change(void *context, const ReplicaActor *actor, uint32_t changes, Tick tick)
{
    (void)changes;
    (void)tick;
    Client *client = context;
    client->storm->totals->changes++;
    check_properties(client, actor);
}

// Passes the expected calls before this one, all of which must have an excuse.
static bool pass_expected(Client *client, double serial)
{
    for (; client->expected_done < client->expected.count; client->expected_done++) {
        const Expected *expected = &client->expected.items[client->expected_done];
        if (expected->serial >= serial) {
            return expected->serial == serial;
        }
        if (!expected->is_excused) {
            fail(client, "a reliable call never came");
        }
    }
    return false;
}

static void on_call(void *context, const Call *call, Tick tick)
{
    (void)tick;
    Client *client = context;
    client->storm->totals->calls++;
    double serial = call->arguments[0].number;
    if (!call->reliable) {
        if (int_map_get(&client->may_hear, (uint64_t)serial) == INT_MAP_ABSENT) {
            fail(client, "an unreliable call came twice, or to the wrong client");
        }
        int_map_remove(&client->may_hear, (uint64_t)serial);
    } else if (pass_expected(client, serial)) {
        client->expected_done++;
    } else {
        fail(client, "a reliable call came twice, out of order, or to the wrong client");
    }
}

static LinkConditions pick_conditions(Storm *storm)
{
    Random *random = &storm->random;
    if (storm->options.perfect_links) {
        return (LinkConditions){0};
    }
    // Half of the time each is as bad as it gets.
    return (LinkConditions){.latency_s = float_min(1, random_between(random, 0, 2)),
                            .jitter_s = random_below(random, 2) * random_between(random, 0, 0.15f),
                            .loss = float_min(0.25f, random_between(random, 0, 0.5f)),
                            .duplicates = float_min(0.25f, random_between(random, 0, 0.5f)),
                            .tampering =
                                storm->options.no_resend ? 0 : random_between(random, 0, 0.3f)};
}

static void join(Storm *storm, Client *client)
{
    Random *random = &storm->random;
    bool is_perfect = storm->options.perfect_links;
    client->wish = mischief_somewhere(&storm->mischief);
    JoinOptions options = {
        .session = {.spectator = random_below(random, 3) == 0,
                    .has_viewpoint = true,
                    .viewpoint = client->wish,
                    .events = {client, on_spawn, on_despawn, on_change, on_call}},
        .conditions = pick_conditions(storm),
        .identity = !storm->options.no_resend, // to hide losses, the network has to read the inputs
        .mtu_bytes = is_perfect                ? 60000
                     : random_below(random, 4) ? PROTOCOL_SMALLEST_MTU + SEAL_OVERHEAD_BYTES
                                               : 0,
        .budget_bytes_per_s = is_perfect                ? 10000000
                              : random_below(random, 3) ? 0
                                                        : 16000};
    client->link = network_join(storm->network, options);
    client->link->hides_its_losses = storm->options.no_resend;
}

static void play(Storm *storm, Client *client)
{
    Random *random = &storm->random;
    SimLink *link = client->link;
    if (random_below(random, 20) == 0) {
        Vec2 way = {random_between(random, -1, 1), random_between(random, -1, 1)};
        session_steer(link->session, steer_from_vector(way));
    }
    Vec2 glance = {random_between(random, -150, 150), random_between(random, -150, 150)};
    client->wish = random_below(random, 60) ? vec2_add(client->wish, glance)
                                            : mischief_somewhere(&storm->mischief);
    session_look_at(link->session, client->wish);

    const ReplicaActor *herder = session_herder(link->session);
    if (herder && random_below(random, 4) == 0) {
        Value number = value_number(client->calls_made);
        client->calls_made +=
            session_call(link->session, &(Call){herder->id, "count", &number, 1, true});
    }
    if (!storm->options.perfect_links) {
        // Black-outs last half a second or so, and busy spells a few ticks.
        link->conditions.is_blacked_out ^=
            !random_below(random, link->conditions.is_blacked_out ? 15 : 150);
        link->is_busy ^= !random_below(random, link->is_busy ? 3 : 100);
    }
}

static void calm(Storm *storm, Client *client)
{
    LinkConditions *conditions = &client->link->conditions;
    *conditions = (LinkConditions){.latency_s = conditions->latency_s};
    client->link->is_busy = false;
    session_steer(client->link->session, (Steer){0, 0});
    if (storm->stage->view.tick > STORM_TICKS + CALM_TICKS / 2) {
        conditions->latency_s = 0;
    }
}

static void expect_calls(Client *client, const View *view, bool after_update)
{
    for (uint32_t i = 0; i < view->calls.count; i++) {
        const ViewCall *call = &view->calls.items[i];
        ActorId actor = call->call.actor;
        bool has_ended = actor != NO_ACTOR && !view_has_actor(view, actor);
        bool is_for_it = actor == NO_ACTOR || twin_sees(&client->twin, actor);
        if (is_for_it && !has_ended && call->to_owner && actor != NO_ACTOR) {
            is_for_it = client->twin.player != NO_PLAYER &&
                        view_detail(view, id_slot(actor))->owner == client->twin.player;
        }
        if (!is_for_it || has_ended == after_update) {
            continue;
        }
        Expected expected = {call->call.arguments[0].number, actor, has_ended};
        if (!call->call.reliable) {
            int_map_set(&client->may_hear, (uint64_t)expected.serial, 1);
            continue;
        }
        ARRAY_PUSH(&client->expected, expected);
        Expected *list = client->expected.items;
        for (uint32_t at = client->expected.count - 1;
             at > 0 && list[at - 1].serial > expected.serial; at--) {
            list[at] = list[at - 1];
            list[at - 1] = expected;
        }
    }
}

// A spectator's wish takes time to reach the server, so the twin looks from where the server does.
// That this is the right place is checked at the end.
static void update_twin(Client *client, const View *view)
{
    if (!client->link->connection) {
        return;
    }
    ConnectionStatus status = replication_connection_status(client->link->connection);
    client->twin.player = status.player;
    const ViewPlayer *player = view_find_player(view, status.player);
    Vec2 viewpoint =
        player ? view->motions.items[id_slot(player->herder)].position : status.viewpoint;
    expect_calls(client, view, false);
    twin_update(&client->twin, view, &viewpoint);
    expect_calls(client, view, true);

    ARRAY_RESIZE(&client->could_see[view->tick], view->actors.count);
    for (Slot slot = 0; slot < view->actors.count; slot++) {
        ActorId id = client->could_see[view->tick].items[slot] = client->twin.relevant.items[slot];
        if (id != NO_ACTOR && player && view_detail(view, slot)->owner == player->id) {
            int_map_set(&client->has_owned, id, 1);
        }
    }
    for (uint32_t i = client->expected_done; i < client->expected.count; i++) {
        Expected *expected = &client->expected.items[i];
        expected->is_excused |=
            expected->actor != NO_ACTOR && !twin_sees(&client->twin, expected->actor);
    }
}

static void check_tick(Client *client, const View *view)
{
    const Replica *replica = sim_link_replica(client->link);
    if (sim_link_status(client->link)->state == SESSION_ENDED) {
        fail(client, sim_link_status(client->link)->refusal_text);
    }
    for (uint32_t i = 0; i < replica_actor_count(replica); i++) {
        uint32_t depth = 0;
        for (const ReplicaActor *above = replica_actor(replica, i); above;
             above = replica_parent(replica, above)) {
            if (replica_find(replica, above->id) != above ||
                depth++ > replica_actor_count(replica)) {
                fail(client, "it has an orphan, or a ring of parents");
                return;
            }
        }
    }
    Error error;
    // A child waits a round trip for a parent whose spawn went in an earlier frame of the same
    // tick.
    uint64_t frames = sim_link_status(client->link)->frames_applied;
    bool had_one_frame = frames == client->frames_applied + 1;
    client->frames_applied = frames;
    if (client->storm->options.perfect_links && had_one_frame &&
        !twin_check_actors(&client->twin, view, replica, TOLERANCE_CM, &error)) {
        fail(client, error.message);
    }
}

static void check_end(Client *client, const Stage *stage)
{
    const View *view = &stage->view;
    const Replica *replica = sim_link_replica(client->link);
    ConnectionStatus status = replication_connection_status(client->link->connection);
    client->storm->totals->frames_lost += status.traffic.frames_lost;
    client->storm->totals->bytes += status.traffic.bytes_sent;
    Error error;
    if (!twin_check_actors(&client->twin, view, replica, TOLERANCE_CM, &error) ||
        !twin_check_details(&client->twin, view, replica, &error)) {
        fail(client, error.message);
    }
    if (status.player == NO_PLAYER &&
        !vec2_equal(status.viewpoint, box_clamp((Box){.max = view->size}, client->wish))) {
        fail(client, "the server looks from the wrong place");
    }
    if (replica_world(replica)->standing.teams[0].score != view->standing.teams[0].score) {
        fail(client, "it has the wrong score");
    }
    pass_expected(client, INFINITY);

    const ViewPlayer *player = view_find_player(view, status.player);
    for (uint32_t i = 0; player && i < stage->heard.count; i++) {
        const Call *call = &stage->heard.items[i];
        if (call->actor == player->herder && call->arguments[0].number != client->calls_heard++) {
            fail(client, "its reliable calls came twice or out of order");
        }
    }
    if (client->calls_heard != client->calls_made) {
        fail(client, "one of its reliable calls never came");
    }
}

static void run_tick(Storm *storm)
{
    Stage *stage = storm->stage;
    bool is_stormy = stage->view.tick < STORM_TICKS;
    for (uint32_t i = 0; i < storm->clients.count; i++) {
        Client *client = &storm->clients.items[i];
        if (stage->view.tick == client->joins) {
            join(storm, client);
        }
        if (client->link) {
            (is_stormy ? play : calm)(storm, client);
        }
    }
    // The actors calm down before the links do, so that their last news can be lost.
    if (stage->view.tick < STORM_TICKS - LAST_NEWS_TICKS) {
        mischief_make(&storm->mischief);
    } else if (stage->view.tick == STORM_TICKS - LAST_NEWS_TICKS) {
        mischief_end(&storm->mischief);
    }

    uint32_t count;
    const Input *inputs = network_begin_tick(storm->network, &count);
    stage_step(stage, inputs, count);
    network_publish(storm->network, &stage->view);
    for (uint32_t i = 0; i < storm->clients.count; i++) {
        if (storm->clients.items[i].link && storm->clients.items[i].link->connection) {
            update_twin(&storm->clients.items[i], &stage->view);
        }
    }
    network_deliver(storm->network);
    for (uint32_t i = 0; i < storm->clients.count; i++) {
        Client *client = &storm->clients.items[i];
        if (client->link) {
            check_tick(client, &stage->view);
        }
        if (client->link && client->link->is_closing) {
            fail(client, "the server dropped it");
        }
    }
    stage_clear(stage);
}

bool storm_run(StormOptions options, StormTotals *totals, Error *error)
{
    Storm storm = {.options = options, .random = random_stream(options.seed, 1), .totals = totals};
    storm.stage = stage_create((Vec2){12000, 12000});
    storm.mischief = mischief_begin(storm.stage, options.seed);
    // The reliable channel can take many seconds over one message on the worst link.
    NetworkOptions server = {.patience_ticks = STORM_TICKS + CALM_TICKS,
                             .workers = options.workers};
    storm.network = network_create(&server, &storm.stage->view, options.seed);
    stage_clear(storm.stage);

    ARRAY_RESIZE(&storm.clients, options.client_count ? options.client_count : USUAL_CLIENTS);
    for (uint32_t i = 0; i < storm.clients.count; i++) {
        storm.clients.items[i].storm = &storm;
        storm.clients.items[i].joins =
            storm.stage->view.tick + (i % 4 == 3 ? random_below(&storm.random, STORM_TICKS) : 0);
    }
    while (!storm.has_failed && storm.stage->view.tick < STORM_TICKS + CALM_TICKS) {
        run_tick(&storm);
    }

    for (uint32_t i = 0; i < storm.clients.count; i++) {
        Client *client = &storm.clients.items[i];
        if (!storm.has_failed) {
            check_end(client, storm.stage);
        }
        twin_free(&client->twin);
        for (Tick tick = 0; tick <= STORM_TICKS + CALM_TICKS; tick++) {
            ARRAY_FREE(&client->could_see[tick]);
        }
        int_map_free(&client->has_owned);
        int_map_free(&client->counts);
        int_map_free(&client->may_hear);
        ARRAY_FREE(&client->expected);
    }
    ARRAY_FREE(&storm.clients);
    totals->tampered += storm.network->tampered;
    network_destroy(storm.network);
    stage_destroy(storm.stage);
    *error = storm.error;
    return !storm.has_failed;
}
