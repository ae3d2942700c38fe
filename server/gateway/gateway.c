// A stranger's few bytes can ask for a tenth of a millisecond of arithmetic. So each tick does only
// so much of it, and the messages of further handshakes wait their turn, address by address.

#include "gateway/gateway.h"

#include <time.h>

#include "base/memory.h"
#include "base/text.h"
#include "gateway/seating.h"
#include "os/clock.h"
#include "os/log.h"
#include "secure/key_file.h"

enum {
    MOST_QUEUE_BYTES = 8 << 20,
    MOST_BUSY_TICKS = 30 * TICKS_PER_SECOND,
    // A client sends about a hundred a second at most. What a hold-up has kept back comes at once.
    PIECES_PER_SECOND = 1000,
    PIECES_AT_ONCE = 4000,
    CROWDED_BEYOND_SEATS = 64,
    // So many players, all from one address, are unlikely to be one household.
    SHARED_ADDRESS_PLAYERS = 4,
    HANDSHAKE_TICKS = 10 * TICKS_PER_SECOND,
    // While the server is crowded, one who has spoken has this long to answer from far away.
    CROWDED_ANSWER_TICKS = 3 * TICKS_PER_SECOND / 2,
    // About 4 ms. A join takes 4, and 9 with both a password and a token.
    HANDSHAKE_WORK_PER_TICK = 64,
    MOST_WAITING_BYTES = 2 * LIMIT_CLIENT_MESSAGE_BYTES,
};

static const char PLAYER_IS_BANNED[] = "this player is banned";

// Known by its bytes, so that no other message need be unpacked twice.
static const uint8_t LEAVE[] = {DROVER__V1__CLIENT_MESSAGE__BODY_LEAVE << 3, true};

static_assert(PROTOCOL_SMALLEST_MTU + SEAL_OVERHEAD_BYTES == 576 - 28, "sealed, it must still fit");

// Log lines are rationed, so that a crowd or a flood cannot bury the rest.
static const struct {
    float burst, per_tick;
} RATIONS[] = {[LOG_TEXT] = {20, 0.05f}, [LOG_JSON] = {2 * LIMIT_CONNECTIONS, 4}};

Gateway *gateway_create(const GatewayRules *rules, Players *players, const Log *log)
{
    Gateway *gateway = MEMORY_NEW(Gateway);
    *gateway = (Gateway){.rules = *rules,
                         .key = key_pair_random(),
                         // So that an id from before a restart finds nobody.
                         .last_id = randombytes_uniform(1U << 30),
                         .log = log,
                         .log_lines_left = RATIONS[log->format].burst};
    gateway->rules.handshake_ticks =
        rules->handshake_ticks ? rules->handshake_ticks : HANDSHAKE_TICKS;
    access_set_up(&gateway->access, rules->password);
    gateway->own_room = players ? gateway_add_room(gateway, players, NULL) : NULL;
    return gateway;
}

void gateway_destroy(Gateway *gateway)
{
    if (gateway->own_room) {
        gateway_remove_room(gateway->own_room);
    }
    assert(gateway->clients.count == 0 && gateway->rooms.count == 0);
    ARRAY_FREE(&gateway->rooms);
    ARRAY_FREE(&gateway->turns);
    access_free(&gateway->access);
    ARRAY_FREE(&gateway->clients);
    int_map_free(&gateway->count_by_address);
    arena_free(&gateway->arena);
    ARRAY_FREE(&gateway->packed);
    ARRAY_FREE(&gateway->sealed);
    ARRAY_FREE(&gateway->opened);
    fair_queue_free(&gateway->handshakes);
    free(gateway);
}

void gateway_set_key(Gateway *gateway, const KeyPair *key)
{
    gateway->key = *key;
}

const uint8_t *gateway_public_key(const Gateway *gateway)
{
    return gateway->key.public_key;
}

const GatewayRules *gateway_rules(const Gateway *gateway)
{
    return &gateway->rules;
}

GatewayStatus gateway_status(const Gateway *gateway)
{
    GatewayStatus status = {.replication.traffic = gateway->other_traffic};
    for (uint32_t i = 0; i < gateway->rooms.count; i++) {
        ReplicationStatus room = gateway_room_status(gateway->rooms.items[i]);
        status.replication.players += room.players;
        status.replication.spectators += room.spectators;
        status.replication.visible_actors += room.visible_actors;
        traffic_add(&status.replication.traffic, &room.traffic);
    }
    memcpy(status.refusals, gateway->refusals, sizeof status.refusals);
    return status;
}

Access *gateway_access(Gateway *gateway)
{
    return &gateway->access;
}

GatewayClient *gateway_client(const Gateway *gateway, uint32_t index)
{
    return index < gateway->clients.count ? gateway->clients.items[index] : NULL;
}

ClientStatus gateway_describe(GatewayClient *client)
{
    ClientStatus described = {client->id,       &client->link,
                              client->name,     client->handshake.is_sealed,
                              client->identity, .room = client->room_code};
    if (!client->connection || client_is_ending(client)) {
        return described;
    }
    if (!client->gate->is_lent) {
        seating_note_status(client);
    }
    described.connection = client->connection;
    described.team = client->has_team ? client->team : NULL;
    described.status = client->status;
    described.status.traffic.bytes_sent += client->bytes_sent;
    described.status.traffic.bytes_received += client->bytes_received;
    return described;
}

bool gateway_kick(Gateway *gateway, uint64_t id)
{
    for (uint32_t i = 0; i < gateway->clients.count; i++) {
        if (gateway->clients.items[i]->id == id) {
            gateway_refuse(gateway, gateway->clients.items[i], REFUSAL_KICKED, NULL);
            return true;
        }
    }
    return false;
}

void gateway_set_banned(Gateway *gateway, Address address, bool banned)
{
    access_set_banned(&gateway->access, address, banned);
    for (uint32_t i = 0; banned && i < gateway->clients.count; i++) {
        GatewayClient *client = gateway->clients.items[i];
        if (address_key(client->link.address) == address_key(address)) {
            gateway_refuse(gateway, client, REFUSAL_BANNED, NULL);
        }
    }
}

void gateway_set_identity_banned(Gateway *gateway, const char *identity, bool banned)
{
    access_set_identity_banned(&gateway->access, identity, banned);
    for (uint32_t i = 0; banned && i < gateway->clients.count; i++) {
        if (strcmp(gateway->clients.items[i]->identity, identity) == 0) {
            gateway_refuse(gateway, gateway->clients.items[i], REFUSAL_BANNED, PLAYER_IS_BANNED);
        }
    }
}

// Loopback has no limit to raise, and the web listener notices a proxy there by its header.
static void notice_shared_address(Gateway *gateway, Address address)
{
    if (gateway->count_by_address.count > 1 || address_is_loopback(address) ||
        gateway->has_warned_of_sharing) {
        return;
    }
    gateway->has_warned_of_sharing = true;
    char text[INET6_ADDRSTRLEN];
    log_event(gateway->log, LOG_WARNING, "shared_address", NULL,
              "all players come from %s, as under Docker Desktop or behind a proxy, and only %u "
              "may come from one address. Set --max-per-address %u, or --trust-proxy for a proxy "
              "that sends X-Forwarded-For; and ban by identity, not by address",
              address_spell(address, text), gateway->rules.max_per_address,
              gateway->rules.max_players);
}

// False if nobody at that address is only looking on.
static bool displace_onlooker(Gateway *gateway, Address address)
{
    for (uint32_t i = 0; i < gateway->clients.count; i++) {
        GatewayClient *client = gateway->clients.items[i];
        if (address_key(client->link.address) == address_key(address) &&
            gateway_describe(client).status.is_onlooker) {
            gateway_refuse(gateway, client, REFUSAL_ADDRESS_FULL, NULL);
            return true;
        }
    }
    return false;
}

GatewayClient *gateway_accept(Gateway *gateway, const Link *link)
{
    GatewayClient *client = MEMORY_NEW(GatewayClient);
    *client = (GatewayClient){.gateway = gateway,
                              .id = ++gateway->last_id,
                              .link = *link,
                              .index = gateway->clients.count,
                              .accepted = gateway->now,
                              .answered = gateway->now};
    ARRAY_PUSH(&gateway->clients, client);
    uint32_t from_there = address_count(&gateway->count_by_address, link->address, 1);
    if (access_is_banned(&gateway->access, link->address)) {
        gateway_refuse(gateway, client, REFUSAL_BANNED, NULL);
    } else if (from_there > gateway->rules.max_per_address && !address_is_loopback(link->address) &&
               !displace_onlooker(gateway, link->address)) {
        gateway_refuse(gateway, client, REFUSAL_ADDRESS_FULL, NULL);
        notice_shared_address(gateway, link->address);
    }
    return client;
}

bool gateway_charge(Gateway *gateway, GatewayClient *client, uint32_t pieces)
{
    const uint64_t piece_ns = NS_PER_SECOND / PIECES_PER_SECOND;
    uint64_t now_ns = clock_now_ns();
    client->paid_off_ns =
        (client->paid_off_ns > now_ns ? client->paid_off_ns : now_ns) + pieces * piece_ns;
    if (client->paid_off_ns > now_ns + PIECES_AT_ONCE * piece_ns) {
        gateway_refuse(gateway, client, REFUSAL_FLOODING, NULL);
    }
    return client->refusal == REFUSAL_NONE;
}

// Whom a ticket is tied to: the client's key and its token's subject. Null if it has neither.
static const uint8_t *find_holder(const Handshake *handshake, const char *subject,
                                  uint8_t holder[TICKET_DIGEST_BYTES])
{
    const char *text = subject ? subject : "";
    crypto_generichash(holder, TICKET_DIGEST_BYTES, (const uint8_t *)text, strlen(text),
                       handshake->noise.remote_static, NOISE_KEY_BYTES);
    return handshake->is_sealed || subject ? holder : NULL;
}

// The password comes first: other refusals would tell a stranger the teams, and who is on.
static bool has_access(Gateway *gateway, GatewayClient *client, const Verdict *verdict)
{
    Access *access = &gateway->access;
    const uint8_t *key = client->handshake.is_sealed ? client->handshake.noise.remote_static : NULL;
    if (verdict->subject) {
        text_copy(client->identity, sizeof client->identity, verdict->subject);
    } else if (key) {
        key_spell(key, client->identity);
    }
    Refusal refusal = access->password ? access_check_guess(access, client->link.address, key,
                                                            gateway->now, verdict->has_password)
                                       : REFUSAL_NONE;
    if (refusal != REFUSAL_NONE) {
        gateway_refuse(gateway, client, refusal, NULL);
    } else if (access_is_identity_banned(access, client->identity)) {
        gateway_refuse(gateway, client, REFUSAL_BANNED, PLAYER_IS_BANNED);
    }
    return !client_is_ending(client);
}

static void admit(Gateway *gateway, GatewayClient *client, const Verdict *verdict)
{
    if (!has_access(gateway, client, verdict)) {
        return;
    }
    client->has_holder = find_holder(&client->handshake, verdict->subject, client->holder) != NULL;
    client->has_fixed_team = verdict->fixes_team;
    const RoomDirectory *directory = &gateway->directory;
    RoomRequest request = {verdict->hello, verdict->room, client->link.address,
                           .now = gateway->now};
    request.has_ticket =
        ticket_digest(verdict->hello->ticket, client_holder(client), request.ticket_digest);
    GatewayRoom *gate =
        directory->choose ? directory->choose(directory->context, &request) : gateway->own_room;
    if (gate) {
        seating_enter(client, gate, verdict->hello);
    } else {
        gateway_refuse(gateway, client, request.refusal, request.text);
    }
}

static void greet(Gateway *gateway, GatewayClient *client, const uint8_t *message, size_t size)
{
    const GatewayRules *rules = &gateway->rules;
    client->bytes_received += size;
    gateway->other_traffic.bytes_received += size;
    client->answered = gateway->now;
    HandshakeSetting setting = {&gateway->key, gateway->access.password, rules->token_secret,
                                rules->allow_plain || client->link.has_tls ||
                                    address_is_loopback(client->link.address),
                                .unix_time_s = (double)time(NULL)};
    randombytes_buf(setting.random, sizeof setting.random);
    arena_reset(&gateway->arena);
    gateway->packed.count = 0;
    Verdict verdict = handshake_answer(&client->handshake, &setting, message, size,
                                       &gateway->packed, &gateway->arena);
    gateway->work += verdict.work;
    client_send_own(client, &gateway->packed);
    if (verdict.refusal != REFUSAL_NONE) {
        gateway_refuse(gateway, client, verdict.refusal, verdict.text);
    } else if (verdict.hello) {
        admit(gateway, client, &verdict);
    }
}

// Takes a message that needs no opening, or has been opened.
static void take_plain(Gateway *gateway, GatewayClient *client, const uint8_t *message, size_t size)
{
    if (size > LIMIT_CLIENT_MESSAGE_BYTES) {
        gateway_refuse(gateway, client, REFUSAL_BAD_MESSAGE,
                       "a message from a client is at most 1,200 bytes");
    } else if (size == sizeof LEAVE && memcmp(message, LEAVE, size) == 0) {
        client->has_left = true;
        client_leave_room(client, PLAYER_LEAVES);
    } else if (client->gate) {
        seating_receive(client, message, size);
    } else {
        greet(gateway, client, message, size);
    }
}

static void take(Gateway *gateway, GatewayClient *client, const uint8_t *message, size_t size)
{
    if (!client->handshake.is_sealed) {
        take_plain(gateway, client, message, size);
        return;
    }
    // Even one that is too long is opened, since a forgery must not end the connection.
    ARRAY_RESERVE(&gateway->opened, (uint32_t)size);
    uint8_t *plain = gateway->opened.items;
    OpenResult result = sealer_open(&client->handshake.sealer, message, size, plain);
    if (result == OPEN_OK) {
        take_plain(gateway, client, plain, size - SEAL_OVERHEAD_BYTES);
    } else if (result == OPEN_GAP) {
        gateway_refuse(gateway, client, REFUSAL_STALLED,
                       "a message was removed on its way to the server");
    }
}

static void put_off(Gateway *gateway, GatewayClient *client, const uint8_t *message, size_t size)
{
    if (client->waiting.count + size > MOST_WAITING_BYTES) {
        gateway_refuse(gateway, client, REFUSAL_BAD_MESSAGE,
                       "the client said more than a greeting before it was let in");
        return;
    }
    if (client->waiting.count == 0) {
        fair_queue_add(&gateway->handshakes, client, client->link.address);
    }
    inbox_add(&client->waiting, message, size);
}

static void take_waiting(Gateway *gateway, GatewayClient *client)
{
    size_t size;
    const uint8_t *message;
    for (uint32_t at = 0;
         !client_is_ending(client) && (message = inbox_next(&client->waiting, &at, &size));) {
        take(gateway, client, message, size);
    }
    ARRAY_FREE(&client->waiting);
}

void gateway_receive(Gateway *gateway, GatewayClient *client, const uint8_t *message, size_t size)
{
    if (client_is_ending(client)) {
        return;
    }
    if (!client->gate && gateway->work >= HANDSHAKE_WORK_PER_TICK) {
        put_off(gateway, client, message, size);
    } else {
        take(gateway, client, message, size);
    }
}

void gateway_disconnect(Gateway *gateway, GatewayClient *client, bool said_goodbye)
{
    said_goodbye = client->has_left || (said_goodbye && !client->handshake.is_sealed);
    if (client->refusal == REFUSAL_NONE && client->was_admitted) {
        client_log(client, "leave", said_goodbye ? "left" : "was cut off");
    } else if (client->refusal != REFUSAL_NONE && client->refusal != REFUSAL_SHUTTING_DOWN) {
        client_log(client, client->was_admitted ? "leave" : "refusal",
                   client->was_admitted ? "was dropped" : "was refused");
    }
    bool was_ending = client_is_ending(client);
    client->is_gone = true;
    if (!was_ending) {
        client_leave_room(client, said_goodbye ? PLAYER_LEAVES : PLAYER_IS_HELD);
    }
    if (client->waiting.count > 0) {
        fair_queue_remove(&gateway->handshakes, client);
    }
    address_count(&gateway->count_by_address, client->link.address, -1);
    gateway->clients.items[gateway->clients.count - 1]->index = client->index;
    ARRAY_SWAP_REMOVE(&gateway->clients, client->index);
    if (!client->gate) {
        client_free(client);
    }
}

static void sweep(Gateway *gateway)
{
    for (uint32_t i = gateway->clients.count; i-- > 0;) {
        GatewayClient *client = gateway->clients.items[i];
        if (client_is_ending(client)) {
            client->link.type->close(client->link.state, client->refusal);
            gateway_disconnect(gateway, client, false);
        }
    }
}

static void police(Gateway *gateway, GatewayClient *client)
{
    client->busy_ticks = client_is_busy(client) ? client->busy_ticks + 1 : 0;
    if (client->busy_ticks > MOST_BUSY_TICKS || client_queued_bytes(client) > MOST_QUEUE_BYTES) {
        gateway_refuse(gateway, client, REFUSAL_STALLED, NULL);
    }
    bool is_crowded = gateway->clients.count > gateway->rules.max_players + CROWDED_BEYOND_SEATS;
    if (client->gate) { // in it, or waiting for it
        return;
    }
    Tick patience = client->handshake.stage == AWAITS_FIRST_MESSAGE ? CROWDED_PATIENCE_TICKS
                                                                    : CROWDED_ANSWER_TICKS;
    // The time that a client waits for its turn is not its fault.
    bool dawdles =
        is_crowded && client->waiting.count == 0 && gateway->now - client->answered > patience;
    if (dawdles || gateway->now - client->accepted > gateway->rules.handshake_ticks) {
        bool is_halfway = client->handshake.stage == AWAITS_STATIC_KEY;
        gateway_refuse(gateway, client, REFUSAL_NO_GREETING,
                       is_halfway ? "the handshake stopped halfway" : NULL);
    }
}

void gateway_tick(Gateway *gateway)
{
    gateway->now++;
    // This empties the queue or uses up the tick's work, so no newcomer can pass those who wait.
    gateway->work = 0;
    while (gateway->work < HANDSHAKE_WORK_PER_TICK && gateway->handshakes.waiters.count > 0) {
        take_waiting(gateway, fair_queue_take(&gateway->handshakes));
    }
    for (uint32_t i = 0; i < gateway->clients.count; i++) {
        police(gateway, gateway->clients.items[i]);
    }
    sweep(gateway);
    if (gateway->connected > gateway->last_connected && gateway->clients.count > 0 &&
        gateway->connected >= SHARED_ADDRESS_PLAYERS &&
        gateway->rules.max_per_address < gateway->rules.max_players) {
        notice_shared_address(gateway, gateway->clients.items[0]->link.address);
    }
    gateway->last_connected = gateway->connected;
    LogFormat format = gateway->log->format;
    gateway->log_lines_left =
        float_min(gateway->log_lines_left + RATIONS[format].per_tick, RATIONS[format].burst);
}

void gateway_close_all(Gateway *gateway)
{
    for (uint32_t i = 0; i < gateway->clients.count; i++) {
        gateway_refuse(gateway, gateway->clients.items[i], REFUSAL_SHUTTING_DOWN, NULL);
    }
    sweep(gateway);
}
