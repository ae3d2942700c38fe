// A tick of replication: the work that is shared, and then each connection's own.

#include <assert.h>

#include "common/memory.h"
#include "replication/connection.h"

enum {
    CONNECTIONS_PER_JOB = 32,
    // A first look around costs as much as fifty later ones. Those of a crowd that joins at once
    // are spread over ticks, so that no one tick pays for all. Meanwhile each has what it owns.
    FIRST_LOOKS_EACH_TICK = 32,
    TILE_ROWS = 12,
    TILE_COLUMNS = 32,
    TILES = TILE_ROWS * TILE_COLUMNS,
};

ReplicationOptions replication_default_options(void)
{
    return (ReplicationOptions){.max_players = 64,
                                .first_player = 1,
                                .greeting_ticks = 10 * TICKS_PER_SECOND,
                                .stall_ticks = 10 * TICKS_PER_SECOND};
}

Replication *replication_create(const ReplicationOptions *options)
{
    Replication *replication = MEMORY_NEW(Replication);
    replication->options = *options;
    replication->next_player = options->first_player;
    replication->scratch_count = workers_count(options->workers);
    replication->scratches = memory_zeroed(replication->scratch_count, sizeof(Scratch));
    return replication;
}

static void free_scratch(Scratch *scratch)
{
    arena_free(&scratch->arena);
    findings_free(&scratch->findings);
    ARRAY_FREE(&scratch->turned);
    ARRAY_FREE(&scratch->leaving);
    ARRAY_FREE(&scratch->due);
    ARRAY_FREE(&scratch->put_off);
    ARRAY_FREE(&scratch->ranked);
    for (int i = 0; i < SECTION_COUNT; i++) {
        ARRAY_FREE(&scratch->sections[i]);
    }
}

void replication_destroy(Replication *replication)
{
    if (!replication) {
        return;
    }
    for (uint32_t i = 0; i < replication->connections.count; i++) {
        connection_unseat(replication, replication->connections.items[i]);
        free(replication->connections.items[i]);
    }
    for (uint32_t i = 0; i < replication->scratch_count; i++) {
        free_scratch(&replication->scratches[i]);
    }
    free(replication->scratches);
    ARRAY_FREE(&replication->connections);
    ARRAY_FREE(&replication->queue);
    int_map_free(&replication->by_player);
    tracks_free(&replication->tracks);
    ARRAY_FREE(&replication->world_players);
    ARRAY_FREE(&replication->packed_standing);
    ARRAY_FREE(&replication->calls);
    ARRAY_FREE(&replication->packed_calls);
    ARRAY_FREE(&replication->gathering.list);
    arena_free(&replication->gathering.arena);
    ARRAY_FREE(&replication->newcomers);
    int_map_free(&replication->stopped);
    ARRAY_FREE(&replication->taken.list);
    arena_free(&replication->taken.arena);
    arena_free(&replication->arena);
    ARRAY_FREE(&replication->packed);
    free(replication);
}

// The survey comes between asking for the flight's memory and using it, and the flight between the
// survey's asking and the review's using.
static void take_turn(const Turn *turn)
{
    arena_reset(&turn->scratch->arena);
    flight_prefetch(turn->seat);
    relevancy_survey(turn);
    flight_resolve(turn);
    budget_refill(&turn->seat->budget, turn->beat);
    relevancy_review(turn);
    stream_update(turn);
    calls_route(turn);
    relevancy_settle(turn);
    if (!turn->connection->is_busy) {
        frames_send(turn);
    }
}

// The small arrays that a turn is sure to use.
static void prefetch_arrays(const Seat *seat)
{
    const Flight *flight = &seat->flight;
    memory_prefetch(seat->knowledge.free_handles.items);
    memory_prefetch_span(seat->knowledge.owing.items, 2 * CACHE_LINE_BYTES);
    memory_prefetch(flight->frames.items);
    memory_prefetch_span(flight->said.items, 3 * CACHE_LINE_BYTES);
    memory_prefetch_span(flight->moved.items, 3 * CACHE_LINE_BYTES);
    memory_prefetch(seat->outgoing.items);
    memory_prefetch_span(seat->outgoing_bytes.items, 4 * CACHE_LINE_BYTES);
}

static void take_turns(void *context, uint32_t job, uint32_t thread)
{
    const Replication *replication = context;
    const Queued *next = replication->queue.items + (size_t)job * CONNECTIONS_PER_JOB;
    const Queued *end = replication->queue.items + replication->queue.count;
    end = end - next > CONNECTIONS_PER_JOB ? next + CONNECTIONS_PER_JOB : end;
    for (; next < end; next++) {
        if (end - next > 2) {
            replication_prefetch(next[2].connection, 0);
            memory_prefetch_span(next[2].seat, offsetof(Seat, palette.places[2]));
        }
        if (end - next > 1) {
            prefetch_arrays(next[1].seat);
        }
        take_turn(&(Turn){.replication = replication,
                          .view = replication->view,
                          .tracks = &replication->tracks,
                          .beat = replication->beat,
                          .connection = next->connection,
                          .seat = next->seat,
                          .scratch = &replication->scratches[thread]});
    }
}

// A player's own actors matter to them however far away they are.
static void tell_owners(Replication *replication)
{
    const Tracks *tracks = &replication->tracks;
    for (uint32_t i = 0; i < tracks->owned.count; i++) {
        const Track *track = &tracks->items[tracks->owned.items[i]];
        uint32_t owner = tracks->news.items[tracks->owned.items[i]]
                             ? int_map_get(&replication->by_player, track->owner)
                             : INT_MAP_ABSENT;
        Seat *seat = owner == INT_MAP_ABSENT ? NULL : replication->connections.items[owner]->seat;
        if (seat) {
            ARRAY_PUSH(&seat->own_news, tracks->owned.items[i]);
        }
    }
}

static void ready_connection(const Replication *replication, Connection *connection, bool is_paused)
{
    const Carrier *carrier = &connection->options.carrier;
    connection->is_busy = carrier->is_busy && carrier->is_busy(carrier->context);
    Intent *intent = &connection->seat->intent;
    intent->pings_answered = 0;
    if (is_paused) {
        // Otherwise the client would go on predicting from steers that will never be taken.
        intent->stepped = intent->applied = intent->received;
    }
    intent->published =
        replication->steps_unpublished > 0 ? intent->stepped_before : intent->stepped;
}

// Returns whether it takes one of the tick's first looks.
static bool ration_look(const Replication *replication, Connection *connection, uint32_t taken)
{
    Seat *seat = connection->seat;
    if (seat->has_viewpoint || connection->options.is_recording) {
        return false;
    }
    seat->waits_to_look = taken >= FIRST_LOOKS_EACH_TICK;
    const ViewPlayer *player = view_find_player(replication->view, connection->player);
    return connection->player == NO_PLAYER || (player && player->herder != NO_ACTOR);
}

static uint32_t tile_of(const Seat *seat, const View *view)
{
    float row = float_clamp(seat->viewpoint.y / view->size.y * TILE_ROWS, 0, TILE_ROWS - 1);
    float column =
        float_clamp(seat->viewpoint.x / view->size.x * TILE_COLUMNS, 0, TILE_COLUMNS - 1);
    return (uint32_t)row * TILE_COLUMNS + (uint32_t)column;
}

// They take their turns tile by tile across the world, so that each finds in the cache much of
// what the last one looked at.
static void queue_connections(Replication *replication, bool is_paused)
{
    Connection **connections = replication->connections.items;
    uint32_t starts[TILES + 1] = {0};
    uint32_t first_looks = 0;
    for (uint32_t i = 0; i < replication->connections.count; i++) {
        connections_prefetch_beyond(replication, i);
        if (connections[i]->seat) {
            ready_connection(replication, connections[i], is_paused);
            first_looks += ration_look(replication, connections[i], first_looks);
            starts[tile_of(connections[i]->seat, replication->view) + 1]++;
        }
    }
    for (int tile = 0; tile < TILES; tile++) {
        starts[tile + 1] += starts[tile];
    }
    ARRAY_RESIZE(&replication->queue, starts[TILES]);
    for (uint32_t i = 0; i < replication->connections.count; i++) {
        if (connections[i]->seat) {
            uint32_t tile = tile_of(connections[i]->seat, replication->view);
            replication->queue.items[starts[tile]++] =
                (Queued){connections[i], connections[i]->seat};
        }
    }
}

void replication_publish(Replication *replication, const View *view)
{
    // Shutting down ends every actor without a tick.
    bool is_fresh = replication->beat == 0 || view->tick != replication->tick ||
                    view->actor_count != replication->actor_count;
    replication->actor_count = view->actor_count;
    assert(view->tick >= replication->tick);
    replication->beat++;
    replication->tick = view->tick;
    replication->view = view;
    replication->steps_unpublished = is_fresh && replication->steps_unpublished == 2;
    Workers *workers = replication->options.workers;

    ARRAY_RESIZE(&replication->world_players, view->players.count);
    for (uint32_t i = 0; i < view->players.count; i++) {
        replication->world_players.items[i] = view->players.items[i].id;
    }
    tracks_update(&replication->tracks, view, replication->beat, is_fresh, workers);
    stream_prepare(replication);

    queue_connections(replication, !is_fresh);
    if (replication->queue.count > 0) {
        tracks_index(&replication->tracks, view, workers);
        tell_owners(replication);
        replication->calls.count = replication->packed_calls.count = 0;
        if (is_fresh) {
            calls_prepare(replication);
        }
        uint32_t count = replication->queue.count;
        workers_run(workers, (count + CONNECTIONS_PER_JOB - 1) / CONNECTIONS_PER_JOB, take_turns,
                    replication);
    }
    replication->view = NULL;
}

static void flush_connection(Connection *connection)
{
    Seat *seat = connection->seat;
    const Carrier *carrier = &connection->options.carrier;
    const uint8_t *data = seat->outgoing_bytes.items;
    for (uint32_t i = 0; i < seat->outgoing.count; i++) {
        Outgoing message = seat->outgoing.items[i];
        carrier->send(carrier->context, message.channel, data, message.size);
        data += message.size;
    }
    connection->traffic.bytes_sent += seat->outgoing_bytes.count;
    seat->outgoing.count = seat->outgoing_bytes.count = 0;
}

// The seat of a connection that is FAR ahead, and what the seat of a NEAR one points to.
static void prefetch_outgoing(const Replication *replication, uint32_t index)
{
    enum {
        FAR = 6,
        NEAR = 2,
        USUAL_FRAME_BYTES = 6 * CACHE_LINE_BYTES,
    };
    connections_prefetch_beyond(replication, index);
    Connection *const *next = replication->connections.items + index;
    uint32_t left = replication->connections.count - index;
    if (left > FAR && next[FAR]->seat) {
        memory_prefetch_between(&next[FAR]->seat->reliable_calls, &next[FAR]->seat->names);
        memory_prefetch(next[FAR]->options.carrier.context);
    }
    const Seat *seat = left > NEAR ? next[NEAR]->seat : NULL;
    if (seat) {
        memory_prefetch(seat->flight.frames.items);
        memory_prefetch(seat->outgoing.items);
        memory_prefetch_span(seat->outgoing_bytes.items, USUAL_FRAME_BYTES);
    }
}

void replication_flush(Replication *replication)
{
    const ReplicationOptions *options = &replication->options;
    for (uint32_t i = 0; i < replication->connections.count; i++) {
        prefetch_outgoing(replication, i);
        Connection *connection = replication->connections.items[i];
        if (!connection->seat) {
            if (replication->beat - connection->opened > options->greeting_ticks) {
                replication_refuse(replication, connection, REFUSAL_NO_GREETING, NULL);
            }
        } else if (!connection->options.is_recording &&
                   flight_is_stalled(connection->seat, replication->beat, options->stall_ticks)) {
            replication_refuse(replication, connection, REFUSAL_STALLED, NULL);
        } else {
            flush_connection(connection);
        }
    }
}
