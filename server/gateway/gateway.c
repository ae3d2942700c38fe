// The list of clients: who comes and goes, and the limits and bans that decide who may stay.

#include "gateway/gateway.h"

#include "base/memory.h"
#include "gateway/greeting.h"
#include "gateway/seating.h"
#include "os/log.h"
#include "secure/key_file.h"

enum {
    MOST_QUEUE_BYTES = 8 << 20,
    MOST_BUSY_TICKS = 30 * TICKS_PER_SECOND,
    // So many players, all from one address, are unlikely to be one household.
    SHARED_ADDRESS_PLAYERS = 4,
    HANDSHAKE_TICKS = 10 * TICKS_PER_SECOND,
};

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
    fair_queue_free(&gateway->handshakes);
    free(gateway);
}

void gateway_set_workers(Gateway *gateway, Workers *workers)
{
    gateway->workers = workers;
}

Workers *gateway_workers(const Gateway *gateway)
{
    return gateway->workers;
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
        if (address_key(client->link.visitor) == address_key(address) &&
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
    Address visitor = link->is_proxied ? link->visitor : link->address;
    client->link.visitor = visitor;
    uint32_t from_there = address_count(&gateway->count_by_address, visitor, 1);
    if (access_is_banned(&gateway->access, link->address)) {
        gateway_refuse(gateway, client, REFUSAL_BANNED, NULL);
    } else if (from_there > gateway->rules.max_per_address && !address_is_loopback(visitor) &&
               !displace_onlooker(gateway, visitor)) {
        gateway_refuse(gateway, client, REFUSAL_ADDRESS_FULL, NULL);
        notice_shared_address(gateway, visitor);
    }
    return client;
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
    if (client->is_in_line) {
        fair_queue_remove(&gateway->handshakes, client);
    }
    address_count(&gateway->count_by_address, client->link.visitor, -1);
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
            gateway_flush(client);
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
    if (!client->gate) {
        greeting_police(client);
    }
}

void gateway_tick(Gateway *gateway)
{
    gateway->now++;
    // This empties the queue or uses up the tick's work, so no newcomer can pass those who wait.
    gateway->work = 0;
    gateway_greet(gateway);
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
