// Connections come and go here, and a tick is the work that they share and then each one's turn.
//
// They lie side by side in a few blocks. With a thousand, none stays in the cache from tick to
// tick, so each walk over them prefetches what it will read a few connections later.

#include <assert.h>

#include "replication/calls.h"
#include "replication/frames.h"
#include "replication/relevancy.h"
#include "replication/screens.h"
#include "replication/stream.h"

enum {
    FIRST_BLOCK_CONNECTIONS = 8,
    CONNECTIONS_PER_JOB = 32,
    // A first look around costs as much as fifty later ones. Those of a crowd that joins at once
    // are spread over ticks, so that no one tick pays for all. Meanwhile each has what it owns.
    FIRST_LOOKS_EACH_TICK = 32,
    TILE_ROWS = 12,
    TILE_COLUMNS = 32,
    TILES = TILE_ROWS * TILE_COLUMNS,
    PINGS_ANSWERED_EACH_TICK = 2,
    PREFETCH_AHEAD = 6, // connections
    PREFETCHED_ACTORS = 64,
};

struct Replication {
    ReplicationOptions options;
    Tick now; // as Turn.now
    ARRAY(Connection *) blocks;
    ARRAY(Connection *) connections, vacated;
    ARRAY(Connection *) queue; // in the order of this tick's turns
    IntMap by_player;          // indices into `connections`
    Traffic closed_traffic;
    InputQueue inputs;
    uint32_t steps_unpublished;
    bool is_paused;

    // From the last view.
    const View *view; // only during replication_publish()
    Tick tick;
    uint32_t actor_count;
    Tracks tracks;
    Broadcast broadcast;

    Arena arena; // for one message
    Bytes packed;
    Scratch *scratches; // one for each thread
    uint32_t scratch_count;
};

ReplicationOptions replication_default_options(void)
{
    return (ReplicationOptions){.max_connections = 64, .stall_ticks = 10 * TICKS_PER_SECOND};
}

ConnectionOptions replication_default_connection(Carrier carrier)
{
    return (ConnectionOptions){.carrier = carrier,
                               .mtu_bytes = 1372,
                               .budget_bytes_per_s = 256 * 1000,
                               .name = "",
                               .team = ""};
}

Replication *replication_create(const ReplicationOptions *options)
{
    Replication *replication = MEMORY_NEW(Replication);
    replication->options = *options;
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

static void free_connection(Connection *connection)
{
    knowledge_free(&connection->knowledge);
    in_flight_free(&connection->in_flight);
    call_queue_free(&connection->intent.calls);
    ARRAY_FREE(&connection->own_news);
    ARRAY_FREE(&connection->screen.digests);
    ARRAY_FREE(&connection->walls.sent);
    ARRAY_FREE(&connection->walls.waiting);
    call_queue_free(&connection->reliable_calls);
    call_queue_free(&connection->unreliable_calls);
    ARRAY_FREE(&connection->outgoing);
    ARRAY_FREE(&connection->outgoing_bytes);
}

void replication_destroy(Replication *replication)
{
    if (!replication) {
        return;
    }
    for (uint32_t i = 0; i < replication->connections.count; i++) {
        free_connection(replication->connections.items[i]);
    }
    for (uint32_t i = 0; i < replication->scratch_count; i++) {
        free_scratch(&replication->scratches[i]);
    }
    free(replication->scratches);
    for (uint32_t i = 0; i < replication->blocks.count; i++) {
        free(replication->blocks.items[i]);
    }
    ARRAY_FREE(&replication->blocks);
    ARRAY_FREE(&replication->connections);
    ARRAY_FREE(&replication->vacated);
    ARRAY_FREE(&replication->queue);
    int_map_free(&replication->by_player);
    inputs_free(&replication->inputs);
    tracks_free(&replication->tracks);
    for (uint32_t i = 0; i < replication->broadcast.early_lines.count; i++) {
        free(replication->broadcast.early_lines.items[i]);
    }
    ARRAY_FREE(&replication->broadcast.early_lines);
    ARRAY_FREE(&replication->broadcast.standing);
    ARRAY_FREE(&replication->broadcast.calls);
    ARRAY_FREE(&replication->broadcast.packed_calls);
    arena_free(&replication->arena);
    ARRAY_FREE(&replication->packed);
    free(replication);
}

static void send_now(Replication *replication, Connection *connection, Channel channel,
                     const WireServerMessage *message)
{
    replication->packed.count = 0;
    size_t size = codec_pack(&message->base, &replication->packed);
    connection->traffic.bytes_sent += size;
    const Carrier *carrier = &connection->options.carrier;
    carrier->send(carrier->context, channel, replication->packed.items, size);
}

// Each block is as large as all before it, so a world with few players holds little memory.
static Connection *take_vacancy(Replication *replication)
{
    if (replication->vacated.count == 0) {
        uint32_t count = replication->connections.count;
        count = count > FIRST_BLOCK_CONNECTIONS ? count : FIRST_BLOCK_CONNECTIONS;
        Connection *block = memory_aligned(count, sizeof(Connection));
        ARRAY_PUSH(&replication->blocks, block);
        while (count > 0) {
            ARRAY_PUSH(&replication->vacated, &block[count - 1]);
            count--;
        }
    }
    return replication->vacated.items[--replication->vacated.count];
}

Connection *replication_connect(Replication *replication, const ConnectionOptions *options)
{
    uint32_t index = replication->connections.count;
    assert(index < replication->options.max_connections);
    assert(options->mtu_bytes >= PROTOCOL_SMALLEST_MTU);
    assert(int_map_get(&replication->by_player, options->player) == INT_MAP_ABSENT);
    Connection *connection = take_vacancy(replication);
    *connection = (Connection){
        .options = *options,
        .index = index,
        .in_flight = in_flight_create(replication->now),
        .has_wish = options->viewpoint != NULL,
        .wish = options->viewpoint ? *options->viewpoint : (Vec2){0},
        .knowledge = knowledge_create(),
        .budget = budget_create(options->is_recording ? 0 : options->budget_bytes_per_s,
                                replication->now),
    };
    ARRAY_PUSH(&replication->connections, connection);
    if (options->player != NO_PLAYER) {
        int_map_set(&replication->by_player, options->player, index);
    }
    if (options->player != NO_PLAYER && !options->resumed) {
        inputs_add_join(&replication->inputs, options->player, options->name, options->team,
                        options->identity);
    }

    WireWelcome welcome = DROVER__V1__WELCOME__INIT;
    welcome.version = PROTOCOL_VERSION;
    welcome.ticks_per_second = TICKS_PER_SECOND;
    welcome.position_step = MOVE_POSITION_STEP;
    welcome.velocity_step = MOVE_VELOCITY_STEP;
    welcome.player = options->player;
    welcome.ticket = (ProtobufCBinaryData){options->ticket_size, (uint8_t *)options->ticket};
    welcome.proof =
        (ProtobufCBinaryData){options->proof ? PROTOCOL_PROOF_BYTES : 0, (uint8_t *)options->proof};
    welcome.resumed = options->resumed;
    char *features[FEATURE_COUNT];
    welcome.n_features = features_spell(options->features, features);
    welcome.features = features;
    welcome.person = options->features ? options->person : NO_PERSON;
    send_now(replication, connection, CHANNEL_RELIABLE,
             &SERVER_MESSAGE(WELCOME, .welcome = &welcome));
    return connection;
}

void traffic_add(Traffic *sum, const Traffic *traffic)
{
    sum->bytes_sent += traffic->bytes_sent;
    sum->bytes_received += traffic->bytes_received;
    sum->frames_sent += traffic->frames_sent;
    sum->frames_lost += traffic->frames_lost;
    sum->calls_refused += traffic->calls_refused;
}

bool replication_disconnect(Replication *replication, Connection *connection, PlayerFate fate)
{
    assert(replication->connections.items[connection->index] == connection);
    Connection *last = replication->connections.items[replication->connections.count - 1];
    last->index = connection->index;
    if (last->options.player != NO_PLAYER) {
        int_map_set(&replication->by_player, last->options.player, last->index);
    }
    ARRAY_SWAP_REMOVE(&replication->connections, connection->index);
    ARRAY_PUSH(&replication->vacated, connection);
    traffic_add(&replication->closed_traffic, &connection->traffic);
    free_connection(connection);
    PlayerId player = connection->options.player;
    int_map_remove(&replication->by_player, player);
    return player != NO_PLAYER &&
           (fate == PLAYER_RESUMES ||
            inputs_add_departure(&replication->inputs, player, fate == PLAYER_IS_HELD));
}

void replication_release(Replication *replication, PlayerId player)
{
    assert(int_map_get(&replication->by_player, player) == INT_MAP_ABSENT);
    ARRAY_PUSH(&replication->inputs.released, player);
}

void replication_add_text(Replication *replication, InputType type, PlayerId player,
                          const char *text)
{
    assert(type == INPUT_CHAT || type == INPUT_TEAM);
    InputQueue *queue = &replication->inputs;
    if (type != INPUT_CHAT || queue->texts.count < REPLICATION_WAITING_LINES) {
        text = arena_copy_text(&queue->gathering.arena, text);
        ARRAY_PUSH(&queue->texts, (Input){.type = type, .player = player, .text = text});
    }
}

static bool receive_input(Connection *connection, const WireInput *input, Tick now)
{
    if (!in_flight_acknowledge(&connection->in_flight, input, now) ||
        !intent_add_steers(&connection->intent, input)) {
        return false;
    }
    bool was_overtaken = input->acknowledged < connection->in_flight.acknowledged;
    if (input->viewpoint && !was_overtaken) {
        connection->has_wish = true;
        connection->wish = (Vec2){input->viewpoint->x, input->viewpoint->y};
    }
    return isfinite(connection->wish.x) && isfinite(connection->wish.y);
}

static bool owns(const Replication *replication, PlayerId player, ActorId actor)
{
    Slot slot = id_slot(actor);
    return player != NO_PLAYER && slot < replication->tracks.count &&
           actor == id_make(slot, replication->tracks.items[slot].generation) &&
           replication->tracks.items[slot].owner == player;
}

Refusal replication_receive(Replication *replication, Connection *connection, const uint8_t *data,
                            size_t size, const char **text)
{
    memory_prefetch_between(connection, &connection->own_news); // it comes during the unpacking
    arena_reset(&replication->arena);
    const WireClientMessage *message =
        codec_unpack(&drover__v1__client_message__descriptor, data, size, &replication->arena);
    if (!message || message->body_case != DROVER__V1__CLIENT_MESSAGE__BODY_PROBE) {
        connection->traffic.bytes_received += size;
    }
    if (!message) {
        return REFUSAL_BAD_MESSAGE;
    }
    switch (message->body_case) {
    case DROVER__V1__CLIENT_MESSAGE__BODY_INPUT:
        return receive_input(connection, message->input, replication->now) ? REFUSAL_NONE
                                                                           : REFUSAL_BAD_MESSAGE;
    case DROVER__V1__CLIENT_MESSAGE__BODY_CALL: {
        bool is_owner = owns(replication, connection->options.player, message->call->actor);
        Refusal refusal = intent_add_call(&connection->intent, message->call, is_owner,
                                          &replication->arena, &connection->traffic.calls_refused);
        *text = refusal == REFUSAL_BAD_MESSAGE ? REPLICATION_BAD_CALL_TEXT : NULL;
        return refusal;
    }
    case DROVER__V1__CLIENT_MESSAGE__BODY_PING:
        if (connection->intent.pings_answered < PINGS_ANSWERED_EACH_TICK) {
            connection->intent.pings_answered++;
            send_now(replication, connection, CHANNEL_FRAMES,
                     &SERVER_MESSAGE(PONG, .pong = message->ping));
        }
        return REFUSAL_NONE;
    case DROVER__V1__CLIENT_MESSAGE__BODY_PROBE:
        if (replication->options.probe) {
            replication->options.probe(replication->options.probe_context, connection,
                                       message->probe.data, message->probe.len);
        }
        return REFUSAL_NONE;
    case DROVER__V1__CLIENT_MESSAGE__BODY_CHAT:
    case DROVER__V1__CLIENT_MESSAGE__BODY_TEAM:
    case DROVER__V1__CLIENT_MESSAGE__BODY_VOTE: {
        const ReplicationOptions *options = &replication->options;
        return options->social ? options->social(options->social_context, connection, message, text)
                               : REFUSAL_NONE;
    }
    case DROVER__V1__CLIENT_MESSAGE__BODY_HELLO:
        return REFUSAL_BAD_MESSAGE;
    default:
        return REFUSAL_NONE; // from a later version
    }
}

// The connection at this index of a walk over all.
static Connection *walk_to(const Replication *replication, uint32_t index)
{
    if (index + PREFETCH_AHEAD < replication->connections.count) {
        const Connection *ahead = replication->connections.items[index + PREFETCH_AHEAD];
        memory_prefetch_between(ahead, &ahead->own_news);
    }
    return replication->connections.items[index];
}

const Input *replication_take_inputs(Replication *replication, uint32_t *count)
{
    inputs_take_joins(&replication->inputs);
    for (uint32_t i = 0; i < replication->connections.count; i++) {
        Connection *connection = walk_to(replication, i);
        if (connection->options.player != NO_PLAYER) {
            inputs_take_intent(&replication->inputs, &connection->intent,
                               connection->options.player, connection->herder);
        }
    }
    replication->steps_unpublished = replication->steps_unpublished > 0 ? 2 : 1;
    return inputs_finish(&replication->inputs, count);
}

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
    if (!connection->is_busy) {
        frames_send(turn);
    }
}

// The small arrays that a turn is sure to use.
static void prefetch_arrays(const Connection *connection)
{
    const InFlight *in_flight = &connection->in_flight;
    memory_prefetch(connection->knowledge.free_handles.items);
    memory_prefetch_span(connection->knowledge.palette.items, 2 * sizeof(PalettePlace));
    memory_prefetch_span(connection->knowledge.owing.items, 2 * CACHE_LINE_BYTES);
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
        Connection *connection = walk_to(replication, i);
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

    queue_connections(replication, !is_fresh);
    if (replication->queue.count > 0) {
        tracks_index(&replication->tracks, view, workers);
        tell_owners(replication);
        uint32_t count = replication->queue.count;
        workers_run(workers, (count + CONNECTIONS_PER_JOB - 1) / CONNECTIONS_PER_JOB, take_turns,
                    replication);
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
        Connection *connection = walk_to(replication, i);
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

bool replication_stream_has_room(const Connection *connection)
{
    return connection->has_scene && !connection->is_busy && stream_has_room(connection);
}

void replication_stream(Connection *connection, const uint8_t *message, size_t size)
{
    assert(connection->has_scene);
    bytes_append(&connection->outgoing_bytes, message, size);
    stream_queue(connection, size);
}

void replication_send_probe(Connection *connection, const uint8_t *data, size_t size)
{
    Bytes packed = {0};
    codec_pack(&SERVER_MESSAGE(PROBE, .probe = {size, (uint8_t *)data}).base, &packed);
    const Carrier *carrier = &connection->options.carrier;
    carrier->send(carrier->context, CHANNEL_PROBES, packed.items, packed.count);
    ARRAY_FREE(&packed);
}

ConnectionStatus replication_connection_status(const Connection *connection)
{
    return (ConnectionStatus){
        .audit = connection->options.audit,
        .is_onlooker = connection->options.is_onlooker,
        .player = connection->options.player,
        .person = connection->options.person,
        .has_viewpoint = connection->has_viewpoint,
        .viewpoint = connection->viewpoint,
        .visible_actors = connection->knowledge.by_slot.count,
        .round_trip_s = (float)connection->budget.delay * TICK_SECONDS,
        .budget_bytes_per_s = (uint32_t)llrint(connection->budget.rate * TICKS_PER_SECOND),
        .traffic = connection->traffic,
    };
}

ReplicationStatus replication_status(const Replication *replication)
{
    ReplicationStatus status = {.traffic = replication->closed_traffic};
    for (uint32_t i = 0; i < replication->connections.count; i++) {
        const Connection *connection = replication->connections.items[i];
        if (!connection->options.is_recording) {
            status.players += connection->options.player != NO_PLAYER;
            status.spectators +=
                connection->options.player == NO_PLAYER && !connection->options.is_onlooker;
            status.visible_actors += connection->knowledge.by_slot.count;
            traffic_add(&status.traffic, &connection->traffic);
        }
    }
    return status;
}
