#include "gateway/seating.h"

#include "base/text.h"
#include "gateway/leader.h"

enum {
    MOST_INBOX_BYTES = 256 << 10 // some minutes of a player's inputs
};

static void send_message(void *context, Channel channel, const uint8_t *data, size_t size)
{
    GatewayClient *client = context;
    assert(!client->gate->is_lent);
    client_send(client, channel, data, size);
}

static bool is_busy(void *context)
{
    const GatewayClient *client = context;
    return client->gate->is_lent ? client->was_busy : client_is_busy(client);
}

static void refuse_stalled(void *context)
{
    GatewayClient *client = context;
    gateway_refuse(client->gateway, client, REFUSAL_STALLED, NULL);
}

static ConnectionOptions choose_options(GatewayClient *client)
{
    const Handshake *handshake = &client->handshake;
    ConnectionOptions options =
        replication_default_connection((Carrier){client, send_message, refuse_stalled, is_busy});
    options.mtu_bytes =
        client->link.largest_unreliable_bytes - (handshake->is_sealed ? SEAL_OVERHEAD_BYTES : 0);
    options.identity = client->identity;
    options.proof =
        handshake->is_sealed && client->gateway->access.password ? handshake->cpace.proof : NULL;
    if (client->link.budget_bytes_per_s > 0) {
        options.budget_bytes_per_s = client->link.budget_bytes_per_s;
    }
    return options;
}

static uint32_t count_seated_elsewhere(const GatewayRoom *gate)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < gate->gateway->clients.count; i++) {
        GatewayClient *other = gate->gateway->clients.items[i];
        ClientStatus described = gateway_describe(other);
        count += other->gate != gate && described.connection && !described.status.is_onlooker;
    }
    return count;
}

static Admission ask_for_seat(const GatewayClient *client, const WireHello *hello,
                              uint32_t taken_elsewhere)
{
    uint32_t most = client->gateway->rules.max_players;
    return players_admit_within(client->gate->players, hello, client_holder(client),
                                most > taken_elsewhere ? most - taken_elsewhere : 0);
}

static Admission ask_players(const GatewayClient *client, const WireHello *hello)
{
    const GatewayRoom *gate = client->gate;
    if (gate->room &&
        setup_is_barred(room_setup(gate->room), setup_hash_identity(client->identity))) {
        return (Admission){.refusal = REFUSAL_KICKED,
                           .text = "this player was kicked from this room"};
    }
    Admission admission =
        ask_for_seat(client, hello, client->gateway->seats_taken - gate->seats_taken);
    // More seats may be promised than there are, as when a spectator has borrowed one.
    if (admission.refusal == REFUSAL_FULL &&
        players_keep_seat_for(gate->players, hello, client_holder(client))) {
        return ask_for_seat(client, hello, count_seated_elsewhere(gate));
    }
    return admission;
}

static void make_way(GatewayRoom *gate, const Admission *admission)
{
    for (uint32_t i = gate->clients.count; i-- > 0;) {
        GatewayClient *other = gate->clients.items[i];
        if (admission->resumed && other->connection && other->player == admission->player) {
            gateway_refuse(gate->gateway, other, REFUSAL_REPLACED, NULL);
        } else if (admission->displaced && other->connection == admission->displaced) {
            gateway_refuse(gate->gateway, other, REFUSAL_FULL, NULL);
        }
    }
}

static void admit(GatewayClient *client, const WireHello *hello)
{
    Gateway *gateway = client->gateway;
    GatewayRoom *gate = client->gate;
    Admission admission = ask_players(client, hello);
    if (admission.refusal != REFUSAL_NONE) {
        gateway_refuse(gateway, client, admission.refusal,
                       admission.text[0] ? admission.text : NULL);
        return;
    }
    if (admission.resumed || admission.displaced) {
        make_way(gate, &admission);
    }
    client->connection = players_connect(gate->players, hello, &admission, choose_options(client));
    players_vouch(gate->players, &admission, setup_hash_identity(client->identity),
                  client->has_fixed_team ? hello->team : "");
    client->was_admitted = true;
    client->player = admission.player;
    text_copy(client->name, sizeof client->name, hello->name);
    gateway->connected++;
    gate_count_seats(gate);
    leader_announce(gate, client);
    client_log(client, "join", "joined");
}

void seating_enter(GatewayClient *client, GatewayRoom *gate, const WireHello *hello)
{
    client->gate = gate;
    client->index_in_room = gate->clients.count;
    ARRAY_PUSH(&gate->clients, client);
    text_copy(client->room_code, sizeof client->room_code,
              gate->room ? room_code(gate->room) : MAIN_ROOM);
    if (gate->is_lent) {
        codec_pack(&hello->base, &client->hello);
    } else {
        admit(client, hello);
    }
}

void seating_receive(GatewayClient *client, const uint8_t *message, size_t size)
{
    const char *text = NULL;
    Refusal refusal = REFUSAL_NONE;
    if (client->gate->is_lent && client->inbox.count + size > MOST_INBOX_BYTES) {
        refusal = REFUSAL_STALLED;
        text = "the room has stood still for so long that 256 KiB of messages wait for it";
    } else if (client->gate->is_lent) {
        inbox_add(&client->inbox, message, size);
    } else if (leader_is_command(message, size)) {
        leader_obey(client, message, size);
    } else {
        refusal = replication_receive(client->gate->players->replication, client->connection,
                                      message, size, &text);
    }
    if (refusal != REFUSAL_NONE) {
        gateway_refuse(client->gateway, client, refusal, text);
    }
}

void seating_note_status(GatewayClient *client)
{
    client->status = replication_connection_status(client->connection);
    const View *view = client->gate->room ? run_view(room_run(client->gate->room)) : NULL;
    const ViewPlayer *player = view ? view_find_player(view, client->player) : NULL;
    client->has_team = player != NULL;
    if (player) {
        text_copy(client->team, sizeof client->team, view->standing.teams[player->team].name);
    }
}

static void deliver_to(GatewayClient *client)
{
    if (client->hello.count > 0) {
        Arena arena = {0};
        const WireHello *hello = codec_unpack(&drover__v1__hello__descriptor, client->hello.items,
                                              client->hello.count, &arena);
        ARRAY_FREE(&client->hello);
        if (hello) {
            admit(client, hello);
        } else {
            gateway_refuse(client->gateway, client, REFUSAL_BAD_MESSAGE, NULL);
        }
        arena_free(&arena);
    }
    size_t size;
    const uint8_t *message;
    for (uint32_t at = 0; client->gate && (message = inbox_next(&client->inbox, &at, &size));) {
        seating_receive(client, message, size);
    }
    client->inbox.count = 0;
}

void gateway_room_deliver(GatewayRoom *gate)
{
    assert(!gate->is_lent);
    if (gate->has_mail) {
        gate->has_mail = false;
        GatewayClients *turns = &gate->gateway->turns;
        turns->count = 0;
        for (uint32_t i = 0; i < gate->clients.count; i++) {
            ARRAY_PUSH(turns, gate->clients.items[i]);
        }
        for (uint32_t i = 0; i < turns->count; i++) {
            if (turns->items[i]->gate) {
                deliver_to(turns->items[i]);
            }
        }
    }
    gate_count_seats(gate);
    leader_announce(gate, NULL);
}
