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
    GatewayRules rules = {replication.max_connections, UINT32_MAX,         given.password,
                          given.patience_ticks,        given.token_secret, !given.refuses_plain};
    if (sodium_init() < 0) {
        abort();
    }
    Network *network = MEMORY_NEW(Network);
    network->players = players_create(&(PlayersOptions){replication, 1, given.audit, .log = &LOG});
    network->gateway = gateway_create(&rules, network->players, &LOG);
    gateway_set_workers(network->gateway, given.workers);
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
    for (uint32_t i = 0; i < network->links.count; i++) {
        SimLink *link = network->links.items[i];
        session_destroy(link->session);
        free_lane(&link->up);
        free_lane(&link->down);
        free_lane(&link->heard);
        free(link);
    }
    ARRAY_FREE(&network->links);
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

// Adds a false message, made from a true one: changed, cut, lengthened, sent back, or sent again up
// to 20 s later. It is for sealed messages: until then, a forgery can end the connection.
static void tamper(SimLink *link, Lane *lane, const uint8_t *data, size_t size, double due_s)
{
    Random *random = &link->network->random;
    Bytes copy = {0};
    bytes_append(&copy, data, size);
    switch (random_below(random, 5)) {
    case 0:
        copy.items[random_below(random, copy.count)] ^= (uint8_t)(1 << random_below(random, 8));
        break;
    case 1:
        copy.count = random_below(random, copy.count);
        break;
    case 2:
        ARRAY_PUSH(&copy, 0);
        break;
    case 3:
        lane = lane == &link->up ? &link->down : &link->up;
        due_s += TICK_SECONDS;
        break;
    default:
        due_s = fmax(due_s, lane->last_reliable_s) + random_between(random, 0, 20);
    }
    enqueue(lane, (Packet){.due_s = due_s}, copy.items, copy.count);
    ARRAY_FREE(&copy);
    link->network->tampered++;
}

static void carry(SimLink *link, Lane *lane, Channel channel, const uint8_t *data, size_t size)
{
    const LinkConditions *conditions = &link->conditions;
    Random *random = &link->network->random;
    double leaves_s = link->network->now_s;
    if (conditions->bytes_per_s > 0 && lane == &link->down) {
        leaves_s = fmax(leaves_s, lane->busy_until_s) + (double)size / conditions->bytes_per_s;
        lane->busy_until_s = leaves_s;
    }
    double due_s = leaves_s + conditions->latency_s / 2;
    if (channel == CHANNEL_RELIABLE) {
        due_s += conditions->jitter_s * random_unit(random);
        while (random_unit(random) < conditions->loss) {
            due_s += conditions->latency_s + TICK_SECONDS;
        }
        lane->last_reliable_s = fmax(lane->last_reliable_s, due_s);
        enqueue(lane, (Packet){.due_s = lane->last_reliable_s}, data, size);
    }
    int copies =
        channel == CHANNEL_RELIABLE ? 0 : 1 + (random_unit(random) < conditions->duplicates);
    for (int i = 0; i < copies; i++) {
        if (!conditions->is_blacked_out && random_unit(random) >= conditions->loss) {
            enqueue(lane, (Packet){.due_s = due_s + conditions->jitter_s * random_unit(random)},
                    data, size);
        }
    }
    if (conditions->tampering > 0 && link->connection &&
        random_unit(random) < conditions->tampering) {
        tamper(link, lane, data, size, due_s);
    }
}

static void send_down(void *context, Channel channel, const void *data, size_t size)
{
    SimLink *link = context;
    assert(channel == CHANNEL_RELIABLE || size <= link->mtu_bytes);
    carry(link, &link->down, channel, data, size);
}

static void send_up(void *context, Channel channel, const uint8_t *data, size_t size)
{
    SimLink *link = context;
    Bytes rewritten = {0};
    if (link->hides_its_losses) {
        arena_reset(&link->network->arena);
        WireClientMessage *message = codec_unpack(&drover__v1__client_message__descriptor, data,
                                                  size, &link->network->arena);
        if (message->body_case == DROVER__V1__CLIENT_MESSAGE__BODY_INPUT) {
            message->input->missed = 0;
        }
        size = codec_pack(&message->base, &rewritten);
        data = rewritten.items;
    }
    carry(link, &link->up, channel, data, size);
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
    SimLink *link = context;
    link->is_closing = true;
    link->client = NULL;
    link->connection = NULL;
}

static bool is_busy(void *context)
{
    return ((const SimLink *)context)->is_busy;
}

SimLink *network_join(Network *network, JoinOptions options)
{
    static const LinkType LINK = {"test", send_down, queued_bytes, close_link, is_busy, NULL};
    SimLink *link = MEMORY_NEW(SimLink);
    uint32_t mtu_bytes = options.mtu_bytes ? options.mtu_bytes
                                           : replication_default_connection((Carrier){0}).mtu_bytes;
    *link = (SimLink){.network = network, .conditions = options.conditions, .mtu_bytes = mtu_bytes};
    link->client = gateway_accept(
        network->gateway, &(Link){&LINK, link, address_from_ipv4(htonl(options.address)), mtu_bytes,
                                  options.budget_bytes_per_s, .has_tls = options.has_tls});
    options.session.context = link;
    options.session.send = send_up;
    options.session.password = options.password;
    SessionKeys keys = {.server_key = options.server_key};
    if (options.identity) {
        keys.identity = key_pair_from_secret((uint8_t[NOISE_KEY_BYTES]){[1] = options.identity});
        randombytes_buf(keys.random, sizeof keys.random);
        options.session.keys = &keys;
    }
    link->session = session_create(&options.session, network->now_s);
    ARRAY_PUSH(&network->links, link);
    return link;
}

static void hand_to_server(SimLink *link, const void *data, size_t size)
{
    if (link->client) {
        gateway_receive(link->network->gateway, link->client, data, size);
        link->connection = gateway_describe(link->client).connection;
    }
}

void sim_link_forge_message(SimLink *link, const ProtobufCMessage *message)
{
    Bytes packed = {0};
    codec_pack(message, &packed);
    hand_to_server(link, packed.items, packed.count);
    ARRAY_FREE(&packed);
}

// In a black-out, the reliable messages that are due wait for it to end.
static void deliver(SimLink *link, Lane *lane)
{
    double now_s = link->network->now_s;
    uint32_t done = 0;
    for (; !link->conditions.is_blacked_out && done < lane->packets.count &&
           lane->packets.items[done].due_s <= now_s + 1e-9;
         done++) {
        Bytes bytes = lane->packets.items[done].bytes; // an answer may be reflected into this lane
        if (lane == &link->up) {
            hand_to_server(link, bytes.items, bytes.count);
            ARRAY_FREE(&bytes);
        } else {
            session_receive(link->session, bytes.items, bytes.count, now_s);
            ARRAY_PUSH(&link->heard.packets, lane->packets.items[done]);
        }
    }
    ARRAY_SHIFT(&lane->packets, done);
}

const Input *network_begin_tick(Network *network, uint32_t *input_count)
{
    network->now_s = (double)++network->ticks / TICKS_PER_SECOND;
    for (uint32_t i = 0; i < network->links.count; i++) {
        SimLink *link = network->links.items[i];
        deliver(link, &link->up);
        if (link->is_closing && link->client) {
            gateway_disconnect(network->gateway, link->client, true);
            close_link(link, REFUSAL_NONE);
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
    for (uint32_t i = 0; i < network->links.count; i++) {
        SimLink *link = network->links.items[i];
        free_lane(&link->heard);
        if (!link->is_frozen) {
            deliver(link, &link->down);
            session_update(link->session, network->now_s);
        }
    }
}
