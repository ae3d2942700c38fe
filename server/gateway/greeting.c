// A stranger's few bytes can ask for a tenth of a millisecond of arithmetic. So each tick does only
// so much of it on each thread, and further handshakes wait their turn, address by address.
//
// They are served in rounds. The workers work out the answers, each of which depends on one client
// alone, and the loop's thread then sends those and lets the clients in.

#include "gateway/greeting.h"

#include <time.h>

#include "base/integers.h"
#include "base/memory.h"
#include "base/text.h"
#include "gateway/reading.h"
#include "gateway/seating.h"
#include "secure/key_file.h"

enum {
    CROWDED_BEYOND_SEATS = 64,
    // While the server is crowded, one who has spoken has this long to answer from far away.
    CROWDED_ANSWER_TICKS = 3 * TICKS_PER_SECOND / 2,
    // About 4 ms. A join takes 4, and 9 with both a password and a token.
    HANDSHAKE_WORK_PER_TICK = 64,
    DEAREST_MESSAGE_WORK = 3,
    TURNS_FOR_A_THREAD = 4, // in a round
    MOST_THREADS = 8,       // more would let in more at once than one thread can seat
    MOST_WAITING_BYTES = 2 * LIMIT_CLIENT_MESSAGE_BYTES,
};

// One client's part in a round: its messages, up to the first that needs the loop's thread.
typedef struct GreetingTurn {
    GatewayClient *client;
    uint32_t thread, work;
    size_t bytes_received;
    bool has_left;
    Verdict verdict;
    Bytes reply;
    Arena arena;
} GreetingTurn;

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
                           client->link.visitor, .now = gateway->now};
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

static Verdict answer(GreetingTurn *turn, const uint8_t *message, size_t size)
{
    GatewayClient *client = turn->client;
    const Gateway *gateway = client->gateway;
    const GatewayRules *rules = &gateway->rules;
    bool is_local = address_is_loopback(client->link.address) && !client->link.is_proxied;
    HandshakeSetting setting = {&gateway->key, gateway->access.password, rules->token_secret,
                                rules->allow_plain || client->link.has_tls || is_local,
                                .unix_time_s = (double)time(NULL)};
    randombytes_buf(setting.random, sizeof setting.random);
    return handshake_answer(&client->handshake, &setting, message, size, &turn->reply,
                            &turn->arena);
}

static bool needs_the_loop(const GreetingTurn *turn)
{
    return turn->has_left || turn->reply.count > 0 || turn->verdict.hello ||
           turn->verdict.refusal != REFUSAL_NONE || turn->client->fault.refusal != REFUSAL_NONE;
}

static void take_turn(void *turns, uint32_t job, uint32_t thread)
{
    GreetingTurn *turn = (GreetingTurn *)turns + job;
    Inbox *greetings = &turn->client->greetings;
    turn->thread = thread;
    uint32_t at = 0;
    size_t size;
    const uint8_t *message;
    while (!needs_the_loop(turn) && (message = inbox_next(greetings, &at, &size))) {
        arena_reset(&turn->arena);
        if (!reading_open(turn->client, &message, &size, &turn->arena)) {
            continue;
        }
        turn->has_left = reading_is_leave(message, size);
        if (!turn->has_left) {
            turn->verdict = answer(turn, message, size);
            turn->work += turn->verdict.work;
            turn->bytes_received += size;
        }
    }
    ARRAY_SHIFT(greetings, at);
}

// What a client has said since the greeting that got it a room is for that room.
static void read_the_rest(GatewayClient *client)
{
    size_t size;
    const uint8_t *message;
    for (uint32_t at = 0; (message = inbox_next(&client->greetings, &at, &size));) {
        gateway_read(client, message, size);
    }
    ARRAY_FREE(&client->greetings);
}

static void conclude(Gateway *gateway, GreetingTurn *turn)
{
    GatewayClient *client = turn->client;
    client->bytes_received += turn->bytes_received;
    gateway->other_traffic.bytes_received += turn->bytes_received;
    client->answered = turn->bytes_received > 0 ? gateway->now : client->answered;
    client_send_own(client, &turn->reply);
    if (turn->has_left) {
        client_note_leave(client);
    } else if (turn->verdict.refusal != REFUSAL_NONE) {
        gateway_refuse(gateway, client, turn->verdict.refusal, turn->verdict.text);
    } else if (turn->verdict.hello) {
        admit(gateway, client, &turn->verdict);
    }
    if (client->gate) {
        read_the_rest(client);
    }
    gateway_attend(gateway, client);
    ARRAY_FREE(&turn->reply);
    arena_free(&turn->arena);
}

// That of the thread which did most, since the others took no longer.
static uint32_t weigh_round(const GreetingTurn *turns, uint32_t count)
{
    uint32_t most = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t sum = 0;
        for (uint32_t j = 0; j < count; j++) {
            sum += turns[j].thread == turns[i].thread ? turns[j].work : 0;
        }
        most = sum > most ? sum : most;
    }
    return most;
}

static void serve_round(Gateway *gateway)
{
    uint32_t affordable = 1 + (HANDSHAKE_WORK_PER_TICK - 1 - gateway->work) / DEAREST_MESSAGE_WORK;
    uint32_t wanted = uint32_min(affordable, TURNS_FOR_A_THREAD) *
                      uint32_min(workers_count(gateway->workers), MOST_THREADS);
    GreetingTurn turns[TURNS_FOR_A_THREAD * MOST_THREADS];
    uint32_t count = 0;
    for (GatewayClient *next; count < wanted && (next = fair_queue_take(&gateway->handshakes));) {
        next->is_in_line = false;
        if (!client_is_ending(next)) {
            turns[count++] = (GreetingTurn){.client = next};
        }
    }
    workers_run(gateway->workers, count, take_turn, turns);
    gateway->work += weigh_round(turns, count);
    for (uint32_t i = 0; i < count; i++) {
        conclude(gateway, &turns[i]);
    }
}

void gateway_greet(Gateway *gateway)
{
    while (gateway->work < HANDSHAKE_WORK_PER_TICK && gateway->handshakes.waiters.count > 0) {
        serve_round(gateway);
    }
}

void greeting_line_up(GatewayClient *client)
{
    if (client->greetings.count > 0 && !client->is_in_line && !client_is_ending(client)) {
        client->is_in_line = true;
        fair_queue_add(&client->gateway->handshakes, client, client->link.address);
    }
}

void greeting_police(GatewayClient *client)
{
    Gateway *gateway = client->gateway;
    if (client->greetings.count > MOST_WAITING_BYTES) {
        gateway_refuse(gateway, client, REFUSAL_BAD_MESSAGE,
                       "the client said more than a greeting before it was let in");
    }
    bool is_crowded = gateway->clients.count > gateway->rules.max_players + CROWDED_BEYOND_SEATS;
    Tick patience = client->handshake.stage == AWAITS_FIRST_MESSAGE ? CROWDED_PATIENCE_TICKS
                                                                    : CROWDED_ANSWER_TICKS;
    // The time that a client waits for its turn is not its fault.
    bool dawdles = is_crowded && !client->is_in_line && gateway->now - client->answered > patience;
    if (dawdles || gateway->now - client->accepted > gateway->rules.handshake_ticks) {
        bool is_halfway = client->handshake.stage == AWAITS_STATIC_KEY;
        gateway_refuse(gateway, client, REFUSAL_NO_GREETING,
                       is_halfway ? "the handshake stopped halfway" : NULL);
    }
}
