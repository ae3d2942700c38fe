#include "unit/net/network.h"

#include <assert.h>

#include "base/memory.h"
#include "os/log.h"

static void drop_line(void *context, const Bytes *line)
{
    (void)context, (void)line;
}

Network *network_create(const NetworkOptions *options, const View *first_view, uint64_t seed)
{
    static const Log LOG = {.take_line = drop_line};
    NetworkOptions given = options ? *options : (NetworkOptions){0};
    ReplicationOptions replication = replication_default_options();
    replication.max_connections =
        given.max_players ? given.max_players : replication.max_connections;
    replication.stall_ticks = given.patience_ticks ? given.patience_ticks : replication.stall_ticks;
    replication.workers = given.workers;
    GatewayRules rules = {replication.max_connections, UINT32_MAX, given.password,
                          given.patience_ticks};
    if (sodium_init() < 0) {
        abort();
    }
    Network *network = MEMORY_NEW(Network);
    network->players = players_create(&(PlayersOptions){replication, 1, given.audit});
    network->gateway = gateway_create(&rules, network->players, &LOG);
    network->random = random_stream(seed, 0);
    players_publish(network->players, first_view);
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
    gateway_close_all(network->gateway);
    for (uint32_t i = 0; i < network->peers.count; i++) {
        Peer *peer = network->peers.items[i];
        session_destroy(peer->session);
        free_lane(&peer->up);
        free_lane(&peer->down);
        free_lane(&peer->heard);
        free(peer);
    }
    ARRAY_FREE(&network->peers);
    gateway_destroy(network->gateway);
    players_destroy(network->players);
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

static void send_down(void *context, Channel channel, const void *data, size_t size)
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

static size_t queued_bytes(void *context)
{
    (void)context;
    return 0;
}

static void close_link(void *context, Refusal reason)
{
    (void)reason;
    Peer *peer = context;
    peer->is_closing = true;
    peer->client = NULL;
    peer->connection = NULL;
}

static bool is_busy(void *context)
{
    return ((const Peer *)context)->is_busy;
}

static bool prove(void *context, const uint8_t nonce[PROTOCOL_NONCE_BYTES],
                  uint8_t proof[PROTOCOL_PROOF_BYTES])
{
    const char *password = ((const Peer *)context)->password;
    crypto_auth_hmacsha256_state hmac;
    return password &&
           crypto_auth_hmacsha256_init(&hmac, (const uint8_t *)password, strlen(password)) == 0 &&
           crypto_auth_hmacsha256_update(&hmac, nonce, PROTOCOL_NONCE_BYTES) == 0 &&
           crypto_auth_hmacsha256_final(&hmac, proof) == 0;
}

Peer *network_join(Network *network, PeerOptions options)
{
    static const LinkType LINK = {"test", send_down, queued_bytes, close_link, is_busy};
    Peer *peer = MEMORY_NEW(Peer);
    uint32_t mtu_bytes = options.mtu_bytes ? options.mtu_bytes
                                           : replication_default_connection((Carrier){0}).mtu_bytes;
    *peer = (Peer){.network = network,
                   .weather = options.weather,
                   .mtu_bytes = mtu_bytes,
                   .password = options.password};
    peer->client = gateway_accept(network->gateway, &(Link){&LINK, peer, address_from_ipv4(1),
                                                            mtu_bytes, options.budget_bytes_per_s});
    options.session.context = peer;
    options.session.send = send_up;
    options.session.prove = prove;
    peer->session = session_create(&options.session, network->now_s);
    ARRAY_PUSH(&network->peers, peer);
    return peer;
}

static void hand_to_server(Peer *peer, const void *data, size_t size)
{
    if (peer->client) {
        gateway_receive(peer->network->gateway, peer->client, data, size);
        peer->connection = gateway_describe(peer->client).connection;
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
        if (peer->is_closing && peer->client) {
            gateway_disconnect(network->gateway, peer->client, true);
            close_link(peer, REFUSAL_NONE);
        }
    }
    return players_take_inputs(network->players, input_count);
}

void network_publish(Network *network, const View *view)
{
    players_publish(network->players, view);
    players_flush(network->players, view);
    gateway_tick(network->gateway);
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
