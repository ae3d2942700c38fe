// Connections come and go here, and their messages become the world's inputs.

#include <assert.h>

#include "replication/calls.h"
#include "replication/downloads.h"
#include "replication/internal.h"
#include "replication/stream.h"

enum {
    FIRST_BLOCK_CONNECTIONS = 8,
    PINGS_ANSWERED_EACH_TICK = 2,
    USUAL_INPUT_BYTES = 1024, // unpacked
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
    ARRAY_FREE(&replication->broadcast.file_hashes);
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
    connection->followed = was_overtaken ? connection->followed : input->follows;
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

bool replication_receive_input(const Replication *replication, Connection *connection,
                               const uint8_t *data, size_t size, Refusal *refusal)
{
    if (size == 0 || data[0] >> 3 != DROVER__V1__CLIENT_MESSAGE__BODY_INPUT) {
        return false;
    }
    memory_prefetch_between(connection, &connection->own_news); // it comes during the unpacking
    _Alignas(max_align_t) uint8_t buffer[USUAL_INPUT_BYTES];
    Arena arena = arena_in_buffer(buffer, sizeof buffer);
    const WireClientMessage *message =
        codec_unpack(&drover__v1__client_message__descriptor, data, size, &arena);
    bool is_input = message && message->body_case == DROVER__V1__CLIENT_MESSAGE__BODY_INPUT;
    if (is_input) {
        connection->traffic.bytes_received += size;
        bool is_sound = receive_input(connection, message->input, replication->now);
        *refusal = is_sound ? REFUSAL_NONE : REFUSAL_BAD_MESSAGE;
    }
    arena_free(&arena);
    return is_input;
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
    case DROVER__V1__CLIENT_MESSAGE__BODY_FILE_REQUEST:
        return downloads_request(replication, connection, message->file_request)
                   ? REFUSAL_NONE
                   : REFUSAL_BAD_MESSAGE;
    case DROVER__V1__CLIENT_MESSAGE__BODY_HELLO:
        return REFUSAL_BAD_MESSAGE;
    default:
        return REFUSAL_NONE; // from a later version
    }
}

const Input *replication_take_inputs(Replication *replication, uint32_t *count)
{
    inputs_take_joins(&replication->inputs);
    for (uint32_t i = 0; i < replication->connections.count; i++) {
        Connection *connection = replication_walk_to(replication, i);
        if (connection->options.player != NO_PLAYER) {
            inputs_take_intent(&replication->inputs, &connection->intent,
                               connection->options.player, connection->herder);
        }
    }
    replication->steps_unpublished = replication->steps_unpublished > 0 ? 2 : 1;
    return inputs_finish(&replication->inputs, count);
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
