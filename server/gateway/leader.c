// Players are numbered in the order in which they first came, and a ticket keeps its number. So the
// leader is simply the lowest who is connected: the opener, who has it back after a reload or a
// restart, and meanwhile whoever has been in the room longest.

#include "gateway/leader.h"

static const char KICKED_BY_LEADER[] = "the room's leader ended this connection";

static bool is_playing(const GatewayClient *client)
{
    return client->connection && client->player != NO_PLAYER;
}

static PlayerId find_leader(const GatewayRoom *gate)
{
    PlayerId leader = NO_PLAYER;
    for (uint32_t i = 0; room_setup(gate->room)->has_leader && i < gate->clients.count; i++) {
        const GatewayClient *client = gate->clients.items[i];
        if (is_playing(client) && (leader == NO_PLAYER || client->player < leader)) {
            leader = client->player;
        }
    }
    return leader;
}

void leader_announce(GatewayRoom *gate, GatewayClient *newcomer)
{
    if (!gate->room || !room_options(gate->room)->has_neighbours) {
        return;
    }
    const RoomSetup *setup = room_setup(gate->room);
    WireRoomInfo info = DROVER__V1__ROOM_INFO__INIT;
    info.code = (char *)room_code(gate->room);
    info.listed = setup->is_listed;
    info.leader = gate->leader = find_leader(gate);
    info.scene = (char *)setup_game(setup)->name;
    info.bots = setup->bots;
    info.warm_up = setup->is_warming_up;
    Bytes *packed = &gate->gateway->packed;
    packed->count = 0;
    codec_pack(&SERVER_MESSAGE(ROOM, .room = &info).base, packed);
    if (packed->count != gate->info.count ||
        memcmp(packed->items, gate->info.items, packed->count) != 0) {
        gate->info.count = 0;
        bytes_append(&gate->info, packed->items, packed->count);
        for (uint32_t i = 0; i < gate->clients.count; i++) {
            if (gate->clients.items[i]->connection) {
                client_send_own(gate->clients.items[i], &gate->info);
            }
        }
    } else if (newcomer) {
        client_send_own(newcomer, &gate->info);
    }
}

bool leader_is_command(const uint8_t *message, size_t size)
{
    return size > 0 && message[0] == (DROVER__V1__CLIENT_MESSAGE__BODY_ROOM_COMMAND << 3 |
                                      PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED);
}

// The leader's own identity is spared, since a second tab of their browser has it too.
static void bar(const GatewayClient *leader, uint64_t identity)
{
    if (identity != setup_hash_identity(leader->identity)) {
        room_bar(leader->gate->room, identity);
    }
}

// One who stands in cannot kick those who would lead again on their return.
static void kick(const GatewayClient *leader, PlayerId player)
{
    GatewayRoom *gate = leader->gate;
    if (player <= leader->player) {
        return;
    }
    const Ticket *held = players_find_held(gate->players, player);
    if (held) {
        bar(leader, held->identity);
        players_release(gate->players, held);
        return;
    }
    for (uint32_t i = 0; i < gate->clients.count; i++) {
        GatewayClient *client = gate->clients.items[i];
        if (is_playing(client) && client->player == player) {
            bar(leader, setup_hash_identity(client->identity));
            gateway_refuse(gate->gateway, client, REFUSAL_KICKED, KICKED_BY_LEADER);
            return;
        }
    }
}

static void carry_out(const GatewayClient *leader, const WireRoomCommand *command)
{
    GatewayRoom *gate = leader->gate;
    const Offer *offer;
    switch (command->body_case) {
    case DROVER__V1__ROOM_COMMAND__BODY_START:
        room_restart(gate->room);
        break;
    case DROVER__V1__ROOM_COMMAND__BODY_KICK:
        kick(leader, command->kick);
        break;
    case DROVER__V1__ROOM_COMMAND__BODY_SCENE:
        if ((offer = offers_find(room_options(gate->room)->offers, command->scene))) {
            room_move_on(gate->room, offer);
        }
        break;
    case DROVER__V1__ROOM_COMMAND__BODY_BOTS:
        room_set_bots(gate->room,
                      command->bots < PROTOCOL_ROOM_BOTS ? command->bots : PROTOCOL_ROOM_BOTS);
        break;
    default:
        break; // from a later version
    }
}

void leader_obey(GatewayClient *client, const uint8_t *message, size_t size)
{
    Gateway *gateway = client->gateway;
    client->bytes_received += size;
    gateway->other_traffic.bytes_received += size;
    arena_reset(&gateway->arena);
    const WireClientMessage *wire =
        codec_unpack(&drover__v1__client_message__descriptor, message, size, &gateway->arena);
    if (!wire || wire->body_case != DROVER__V1__CLIENT_MESSAGE__BODY_ROOM_COMMAND) {
        gateway_refuse(gateway, client, REFUSAL_BAD_MESSAGE, NULL);
    } else if (is_playing(client) && client->player == client->gate->leader) {
        carry_out(client, wire->room_command);
    }
}
