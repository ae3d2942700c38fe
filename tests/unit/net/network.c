#include "unit/net/network.h"

#include <assert.h>

#include "common/memory.h"

Network *network_create(const ReplicationOptions *options, const View *first_view, uint64_t seed)
{
    Network *network = MEMORY_NEW(Network);
    ReplicationOptions defaults = replication_default_options();
    network->replication = replication_create(options ? options : &defaults);
    network->random = random_stream(seed, 0);
    replication_publish(network->replication, first_view);
    return network;
}

static void free_lane(Lane *lane)
{
    for (uint32_t i = 0; i < lane->packets.count; i++) {
        ARRAY_FREE(&lane->packets.items[i].bytes);
    }
    ARRAY_FREE(&lane->packets);
}

void network_destroy(Network *network)
{
    for (uint32_t i = 0; i < network->peers.count; i++) {
        Peer *peer = network->peers.items[i];
        session_destroy(peer->session);
        free_lane(&peer->up);
        free_lane(&peer->down);
        free_lane(&peer->heard);
        free(peer);
    }
    ARRAY_FREE(&network->peers);
    replication_destroy(network->replication);
    arena_free(&network->arena);
    free(network);
}

static void enqueue(Lane *lane, Packet packet, const uint8_t *data, size_t size)
{
    bytes_append(&packet.bytes, data, size);
    ARRAY_PUSH(&lane->packets, packet);
    Packet *packets = lane->packets.items;
    uint32_t at = lane->packets.count - 1;
    for (; at > 0 && packets[at - 1].due_s > packet.due_s; at--) {
        packets[at] = packets[at - 1];
    }
    packets[at] = packet;
}

static void carry(Peer *peer, Lane *lane, Channel channel, const uint8_t *data, size_t size)
{
    const Weather *weather = &peer->weather;
    Random *random = &peer->network->random;
    double leaves_s = peer->network->now_s;
    if (weather->bytes_per_s > 0 && lane == &peer->down) {
        leaves_s = fmax(leaves_s, lane->busy_until_s) + (double)size / weather->bytes_per_s;
        lane->busy_until_s = leaves_s;
    }
    double due_s = leaves_s + weather->latency_s / 2;
    if (channel == CHANNEL_RELIABLE) {
        due_s += weather->jitter_s * random_unit(random);
        while (random_unit(random) < weather->loss) {
            due_s += weather->latency_s + TICK_SECONDS;
        }
        lane->last_reliable_s = fmax(lane->last_reliable_s, due_s);
        enqueue(lane, (Packet){.due_s = lane->last_reliable_s}, data, size);
        return;
    }
    int copies = 1 + (random_unit(random) < weather->duplicates);
    for (int i = 0; i < copies; i++) {
        if (!weather->is_blacked_out && random_unit(random) >= weather->loss) {
            enqueue(lane, (Packet){.due_s = due_s + weather->jitter_s * random_unit(random)}, data,
                    size);
        }
    }
}

static void send_down(void *context, Channel channel, const uint8_t *data, size_t size)
{
    Peer *peer = context;
    assert(channel == CHANNEL_RELIABLE || size <= peer->mtu_bytes);
    carry(peer, &peer->down, channel, data, size);
}

static void send_up(void *context, Channel channel, const uint8_t *data, size_t size)
{
    Peer *peer = context;
    Bytes rewritten = {0};
    if (peer->hides_its_losses) {
        arena_reset(&peer->network->arena);
        WireClientMessage *message = codec_unpack(&drover__v1__client_message__descriptor, data,
                                                  size, &peer->network->arena);
        if (message->body_case == DROVER__V1__CLIENT_MESSAGE__BODY_INPUT) {
            message->input->missed = 0;
        }
        size = codec_pack(&message->base, &rewritten);
        data = rewritten.items;
    }
    carry(peer, &peer->up, channel, data, size);
    ARRAY_FREE(&rewritten);
}

static void close_peer(void *context, Refusal reason)
{
    (void)reason;
    ((Peer *)context)->is_closing = true;
}

static bool is_busy(void *context)
{
    return ((const Peer *)context)->is_busy;
}

static bool prove(void *context, const uint8_t nonce[PROTOCOL_NONCE_BYTES],
                  uint8_t proof[PROTOCOL_PROOF_BYTES])
{
    const Peer *peer = context;
    for (int i = 0; peer->password && i < PROTOCOL_PROOF_BYTES; i++) {
        proof[i] = nonce[i] + peer->password[0];
    }
    return peer->password != NULL;
}

Peer *network_join(Network *network, PeerOptions options)
{
    Peer *peer = MEMORY_NEW(Peer);
    ConnectionOptions connection =
        replication_default_connection((Carrier){peer, send_down, close_peer, is_busy});
    connection.mtu_bytes = options.mtu_bytes ? options.mtu_bytes : connection.mtu_bytes;
    if (options.budget_bytes_per_s) {
        connection.budget_bytes_per_s = options.budget_bytes_per_s;
    }
    *peer = (Peer){.network = network,
                   .connection = replication_connect(network->replication, &connection),
                   .weather = options.weather,
                   .mtu_bytes = connection.mtu_bytes,
                   .password = options.password};
    options.session.context = peer;
    options.session.send = send_up;
    options.session.prove = prove;
    peer->session = session_create(&options.session, network->now_s);
    ARRAY_PUSH(&network->peers, peer);
    return peer;
}

static void hand_to_server(Peer *peer, const void *data, size_t size)
{
    if (peer->connection) {
        replication_receive(peer->network->replication, peer->connection, data, size);
    }
}

void peer_forge_message(Peer *peer, const ProtobufCMessage *message)
{
    Bytes packed = {0};
    codec_pack(message, &packed);
    hand_to_server(peer, packed.items, packed.count);
    ARRAY_FREE(&packed);
}

// In a black-out, the reliable messages that are due wait for it to end.
static void deliver(Peer *peer, Lane *lane)
{
    double now_s = peer->network->now_s;
    uint32_t done = 0;
    for (; !peer->weather.is_blacked_out && done < lane->packets.count &&
           lane->packets.items[done].due_s <= now_s + 1e-9;
         done++) {
        Bytes *bytes = &lane->packets.items[done].bytes;
        if (lane == &peer->up) {
            hand_to_server(peer, bytes->items, bytes->count);
            ARRAY_FREE(bytes);
        } else {
            session_receive(peer->session, bytes->items, bytes->count, now_s);
            ARRAY_PUSH(&peer->heard.packets, lane->packets.items[done]);
        }
    }
    ARRAY_SHIFT(&lane->packets, done);
}

const Input *network_begin_tick(Network *network, uint32_t *input_count)
{
    network->now_s = (double)++network->ticks / TICKS_PER_SECOND;
    for (uint32_t i = 0; i < network->peers.count; i++) {
        Peer *peer = network->peers.items[i];
        deliver(peer, &peer->up);
        if (peer->is_closing && peer->connection) {
            replication_disconnect(network->replication, peer->connection, false);
            peer->connection = NULL;
        }
    }
    return replication_take_inputs(network->replication, input_count);
}

void network_publish(Network *network, const View *view)
{
    replication_publish(network->replication, view);
    replication_flush(network->replication);
}

void network_deliver(Network *network)
{
    for (uint32_t i = 0; i < network->peers.count; i++) {
        Peer *peer = network->peers.items[i];
        free_lane(&peer->heard);
        if (!peer->is_frozen) {
            deliver(peer, &peer->down);
            session_update(peer->session, network->now_s);
        }
    }
}
