// A tick is the work that connections share, then each one's turn, and then the flush of what those
// turns wrote.

#include <assert.h>

#include "replication/calls.h"
#include "replication/downloads.h"
#include "replication/frames.h"
#include "replication/internal.h"
#include "replication/relevancy.h"
#include "replication/screens.h"
#include "replication/stream.h"

enum {
    CONNECTIONS_PER_JOB = 32,
    // A first look around costs as much as fifty later ones. Those of a crowd that joins at once
    // are spread over ticks, so that no one tick pays for all. Meanwhile each has what it owns.
    FIRST_LOOKS_EACH_TICK = 32,
    TILE_ROWS = 12,
    TILE_COLUMNS = 32,
    TILES = TILE_ROWS * TILE_COLUMNS,
    PREFETCHED_ACTORS = 64,
};

// The survey comes between prefetching the actors in flight and resolving them, and that between
// the survey's own prefetching and the review.
static void take_turn(const Turn *turn)
{
    Connection *connection = turn->connection;
    InFlight *in_flight = &connection->in_flight;
    arena_reset(&turn->scratch->arena);
    for (uint32_t i = 0; i < in_flight->said.count && i < PREFETCHED_ACTORS; i++) {
        if (said_is_about_actor(in_flight->said.items[i])) {
            memory_prefetch(&connection->knowledge.actors.items[in_flight->said.items[i].subject]);
        }
    }
    relevancy_survey(turn);
    if (connection->options.is_recording) {
        in_flight->acknowledged = in_flight->sequence;
        in_flight->stream_reported = in_flight->stream_sent;
    }
    connection->traffic.frames_lost +=
        in_flight_resolve(in_flight, &connection->knowledge, &connection->budget, turn->now);
    budget_refill(&connection->budget, turn->now);
    relevancy_review(turn);
    stream_update(turn);
    calls_route(turn);
    screen_update(turn);
    relevancy_settle(turn);
    frames_send(turn);
}

// The small arrays that a turn is sure to use.
static void prefetch_arrays(const Connection *connection)
{
    const InFlight *in_flight = &connection->in_flight;
    memory_prefetch(connection->knowledge.free_handles.items);
    memory_prefetch_span(connection->knowledge.palette.items, 2 * sizeof(PalettePlace));
    memory_prefetch_span(connection->knowledge.owing.items, 2 * CACHE_LINE_BYTES);
    memory_prefetch_span(connection->knowledge.slots.items, 8 * CACHE_LINE_BYTES);
    memory_prefetch(in_flight->frames.items);
    memory_prefetch_span(in_flight->said.items, 3 * CACHE_LINE_BYTES);
    memory_prefetch_span(in_flight->moved.items, 3 * CACHE_LINE_BYTES);
    memory_prefetch(connection->outgoing.items);
    memory_prefetch_span(connection->outgoing_bytes.items, 4 * CACHE_LINE_BYTES);
}

static void take_turns(void *context, uint32_t job, uint32_t thread)
{
    const Replication *replication = context;
    Connection *const *next = replication->queue.items + (size_t)job * CONNECTIONS_PER_JOB;
    Connection *const *end = replication->queue.items + replication->queue.count;
    end = end - next > CONNECTIONS_PER_JOB ? next + CONNECTIONS_PER_JOB : end;
    assert(thread < replication->scratch_count);
    for (; next < end; next++) {
        if (end - next > 2) {
            memory_prefetch_span(next[2], sizeof(Connection));
        }
        if (end - next > 1) {
            prefetch_arrays(next[1]);
        }
        take_turn(&(Turn){replication->view, &replication->tracks, &replication->broadcast,
                          replication->now, *next, &replication->scratches[thread]});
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
        if (owner != INT_MAP_ABSENT) {
            ARRAY_PUSH(&replication->connections.items[owner]->own_news, tracks->owned.items[i]);
        }
    }
}

static void ready_connection(const Replication *replication, Connection *connection, bool is_paused)
{
    const Carrier *carrier = &connection->options.carrier;
    connection->is_busy = carrier->is_busy && carrier->is_busy(carrier->context);
    Intent *intent = &connection->intent;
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
    if (connection->has_viewpoint || connection->options.is_recording) {
        return false;
    }
    connection->waits_to_look = taken >= FIRST_LOOKS_EACH_TICK;
    const ViewPlayer *player = view_find_player(replication->view, connection->options.player);
    return connection->options.player == NO_PLAYER ||
           (player ? player->herder != NO_ACTOR : replication->is_paused);
}

static uint32_t tile_of(const Connection *connection, const View *view)
{
    float row = float_clamp(connection->viewpoint.y / view->size.y * TILE_ROWS, 0, TILE_ROWS - 1);
    float column =
        float_clamp(connection->viewpoint.x / view->size.x * TILE_COLUMNS, 0, TILE_COLUMNS - 1);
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
        Connection *connection = replication_walk_to(replication, i);
        ready_connection(replication, connection, is_paused);
        first_looks += ration_look(replication, connection, first_looks);
        starts[tile_of(connection, replication->view) + 1]++;
    }
    for (int tile = 0; tile < TILES; tile++) {
        starts[tile + 1] += starts[tile];
    }
    ARRAY_RESIZE(&replication->queue, starts[TILES]);
    for (uint32_t i = 0; i < replication->connections.count; i++) {
        replication->queue.items[starts[tile_of(connections[i], replication->view)]++] =
            connections[i];
    }
}

void replication_set_paused(Replication *replication, bool is_paused)
{
    replication->is_paused = is_paused;
}

void replication_say_early(Replication *replication, const char *line)
{
    ARRAY_PUSH(&replication->broadcast.early_lines, memory_copy_text(line));
}

void replication_publish(Replication *replication, const View *view)
{
    // Shutting down ends every actor without a tick.
    bool is_fresh = replication->now == 0 || view->tick != replication->tick ||
                    view->actor_count != replication->actor_count;
    replication->actor_count = view->actor_count;
    assert(view->tick >= replication->tick);
    replication->now++;
    replication->tick = view->tick;
    replication->view = view;
    replication->steps_unpublished = is_fresh && replication->steps_unpublished == 2;
    Workers *workers = replication->options.workers;

    tracks_update(&replication->tracks, view, replication->now, is_fresh, workers);
    stream_prepare(&replication->broadcast, &view->standing, replication->is_paused,
                   &replication->packed);
    calls_prepare(&replication->broadcast, view, is_fresh, &replication->arena);
    downloads_prepare(&replication->broadcast, view);

    queue_connections(replication, !is_fresh);
    if (replication->queue.count > 0) {
        tracks_index(&replication->tracks, view, workers);
        tell_owners(replication);
        uint32_t count = replication->queue.count;
        workers_run(workers, (count + CONNECTIONS_PER_JOB - 1) / CONNECTIONS_PER_JOB, take_turns,
                    replication);
        downloads_send(replication);
    }
    replication->view = NULL;
}

static void flush_connection(Connection *connection)
{
    const Carrier *carrier = &connection->options.carrier;
    const uint8_t *data = connection->outgoing_bytes.items;
    for (uint32_t i = 0; i < connection->outgoing.count; i++) {
        Outgoing message = connection->outgoing.items[i];
        carrier->send(carrier->context, message.channel, data, message.size);
        data += message.size;
    }
    connection->traffic.bytes_sent += connection->outgoing_bytes.count;
    connection->outgoing.count = connection->outgoing_bytes.count = 0;
}

// The end of a connection that is far ahead, and what a near one points to.
static void prefetch_outgoing(const Replication *replication, uint32_t index)
{
    enum {
        NEAR = 2,
        USUAL_FRAME_BYTES = 6 * CACHE_LINE_BYTES,
    };
    Connection *const *next = replication->connections.items + index;
    uint32_t left = replication->connections.count - index;
    if (left > PREFETCH_AHEAD) {
        memory_prefetch_between(&next[PREFETCH_AHEAD]->reliable_calls, next[PREFETCH_AHEAD] + 1);
    }
    if (left > NEAR) {
        memory_prefetch(next[NEAR]->options.carrier.context);
        memory_prefetch(next[NEAR]->in_flight.frames.items);
        memory_prefetch(next[NEAR]->outgoing.items);
        memory_prefetch_span(next[NEAR]->outgoing_bytes.items, USUAL_FRAME_BYTES);
    }
}

void replication_flush(Replication *replication)
{
    for (uint32_t i = 0; i < replication->connections.count;) {
        prefetch_outgoing(replication, i);
        Connection *connection = replication_walk_to(replication, i);
        const Carrier *carrier = &connection->options.carrier;
        if (carrier->stalled &&
            in_flight_is_stalled(&connection->in_flight, connection->reliable_calls.packed.count,
                                 replication->now, replication->options.stall_ticks)) {
            carrier->stalled(carrier->context);
            assert(i == replication->connections.count ||
                   replication->connections.items[i] != connection);
        } else {
            flush_connection(connection);
            i++;
        }
    }
}
