// The secure channel between a gateway and its sessions: keys, passwords, tickets and leaving, and
// handshakes that are unsound, false or many.

#include "base/memory.h"
#include "secure/cpace.h"
#include "secure/key_file.h"
#include "secure/proofs.h"
#include "secure/sealer.h"
#include "unit/memory_cap.h"
#include "unit/net/play.h"

enum {
    JOIN_TICKS = 5
};

static Client *join(Play *play, JoinOptions options)
{
    Client *client = play_connect(play, options);
    play_run(play, JOIN_TICKS);
    return client;
}

static const SessionStatus *outcome_of(Play *play, JoinOptions options)
{
    return session_status(join(play, options)->session);
}

static uint64_t count_refusals(const Play *play, Refusal reason)
{
    return gateway_status(play->network->gateway).refusals[reason];
}

static void a_player_is_known_by_their_key(void **state)
{
    KeyPair key = key_pair_from_secret((uint8_t[NOISE_KEY_BYTES]){[1] = 7});
    Client *first = join(*state, (JoinOptions){.identity = 7});
    Client *second = join(*state, (JoinOptions){.identity = 7});
    ClientStatus described = gateway_describe(first->link->client);
    assert_true(described.encrypted);
    assert_string_equal(described.identity,
                        key_spell(key.public_key, (char[KEY_TEXT_CAPACITY]){0}));
    assert_int_not_equal(session_herder(first->session)->id, session_herder(second->session)->id);

    described = gateway_describe(join(*state, (JoinOptions){0})->link->client);
    assert_false(described.encrypted);
    assert_string_equal(described.identity, "");
}

static void a_client_with_a_key_takes_only_that_server(void **state)
{
    Play *play = *state;
    JoinOptions options = {.identity = 1, .server_key = gateway_public_key(play->network->gateway)};
    assert_int_equal(outcome_of(play, options)->state, SESSION_JOINED);
    KeyPair other = key_pair_random();
    options.server_key = other.public_key;
    const SessionStatus *status = outcome_of(play, options);
    assert_true(status->state == SESSION_ENDED && status->is_wrong_server);
    assert_int_equal(status->bytes_sent, 2 + NOISE_KEY_BYTES); // and so not who it is
}

static void plain_clients_come_only_from_loopback_or_through_tls(void **state)
{
    Play *play = *state;
    play_use_options(play, &(NetworkOptions){.refuses_plain = true});
    assert_int_equal(outcome_of(play, (JoinOptions){0})->refusal, REFUSAL_ENCRYPTION_NEEDED);
    const JoinOptions welcome[] = {
        {.address = INADDR_LOOPBACK}, {.has_tls = true}, {.identity = 1}};
    for (int i = 0; i < 3; i++) {
        assert_int_equal(outcome_of(play, welcome[i])->state, SESSION_JOINED);
    }
}

static void a_password_is_proved_in_the_channel_and_guesses_are_counted(void **state)
{
    Play *play = *state;
    play_use_options(play, &(NetworkOptions){.password = "p"});
    JoinOptions right = {.identity = 1, .password = "p"}, wrong = {.identity = 2, .password = "q"};
    assert_int_equal(outcome_of(play, right)->state, SESSION_JOINED);
    assert_int_equal(outcome_of(play, (JoinOptions){.identity = 1})->refusal,
                     REFUSAL_PASSWORD_NEEDED);
    for (int i = 0; i < 5; i++) {
        assert_int_equal(outcome_of(play, wrong)->refusal, REFUSAL_WRONG_PASSWORD);
    }
    right.identity = wrong.identity;
    assert_int_equal(outcome_of(play, right)->refusal, REFUSAL_TOO_MANY_GUESSES);
    right.identity = 3;
    right.address = wrong.address;
    assert_int_equal(outcome_of(play, right)->state, SESSION_JOINED);
}

static void a_ticket_works_only_with_its_key(void **state)
{
    const SessionStatus *first = outcome_of(*state, (JoinOptions){.identity = 1});
    JoinOptions options = {.session = {.ticket = first->ticket, .ticket_size = first->ticket_size}};
    for (options.identity = 0; options.identity <= 2; options.identity += 2) {
        const SessionStatus *thief = outcome_of(*state, options);
        assert_true(thief->state == SESSION_JOINED && !thief->resumed);
        assert_int_equal(first->state, SESSION_JOINED);
    }
    options.identity = 1;
    assert_true(outcome_of(*state, options)->resumed);
    assert_int_equal(first->refusal, REFUSAL_REPLACED);
}

static void only_a_sealed_leave_gives_up_the_herder(void **state)
{
    Play *play = *state;
    Client *client = join(play, (JoinOptions){.identity = 1});
    sim_link_forge_message(client->link, &CLIENT_MESSAGE(LEAVE, .leave = true).base);
    play_run(play, 2);
    assert_non_null(client->link->connection);
    client->link->is_closing = true; // the carrier's goodbye, which anyone could forge
    play_run(play, 2);
    assert_int_equal(play->stage->view.players.count, 1);

    client = join(play, (JoinOptions){.identity = 2});
    assert_int_equal(play->stage->view.players.count, 2);
    session_leave(client->session);
    play_run(play, 2);
    assert_int_equal(play->stage->view.players.count, 1);
    assert_null(client->link->client);
}

static void a_reliable_message_that_is_removed_ends_the_connection(void **state)
{
    Play *play = *state;
    Client *client = join(play, (JoinOptions){.identity = 1});
    Call bark = {session_herder(client->session)->id, "bark", .reliable = true};
    assert_true(session_call(client->session, &bark));
    Lane *up = &client->link->up;
    up->packets.items[up->packets.count - 1].bytes.count = 0;
    assert_true(session_call(client->session, &bark));
    play_run(play, 2);
    assert_int_equal(session_status(client->session)->refusal, REFUSAL_STALLED);
    assert_int_equal(play->stage->heard.count, 0);
    assert_int_equal(play->stage->view.players.count, 1);
}

// A plain session reads the goodbye, and its own hello never arrives.
static const char *refusal_of_noise(Play *play, const size_t *sizes, uint8_t fill)
{
    Client *client = play_connect(play, (JoinOptions){0});
    uint8_t bytes[2 * NOISE_MOST_OVERHEAD_BYTES];
    memset(bytes, fill, sizeof bytes);
    for (; *sizes; sizes++) {
        sim_link_forge_message(client->link,
                               &CLIENT_MESSAGE(HANDSHAKE, .handshake = {*sizes, bytes}).base);
    }
    const Lane *down = &client->link->down;
    Bytes last = down->packets.items[down->packets.count - 1].bytes;
    session_receive(client->session, last.items, last.count, 0);
    assert_int_equal(session_status(client->session)->refusal, REFUSAL_BAD_HANDSHAKE);
    return session_status(client->session)->refusal_text;
}

static void an_unsound_handshake_is_refused_by_name(void **state)
{
    assert_contains(refusal_of_noise(*state, (size_t[]){31, 0}, 9), "wrong size");
    assert_contains(refusal_of_noise(*state, (size_t[]){33, 0}, 9), "wrong size");
    assert_contains(refusal_of_noise(*state, (size_t[]){32, 0}, 0), "low order");
    assert_contains(refusal_of_noise(*state, (size_t[]){32, 32, 0}, 9), "wrong size");
    assert_contains(refusal_of_noise(*state, (size_t[]){32, 64, 0}, 9), "does not open");
}

static void a_handshake_that_stops_halfway_is_closed(void **state)
{
    Play *play = *state;
    play_connect(play, (JoinOptions){.identity = 1})->link->is_frozen = true;
    play_run(play, 10 * TICKS_PER_SECOND);
    assert_int_equal(count_refusals(play, REFUSAL_NO_GREETING), 0);
    play_run(play, 1);
    assert_int_equal(count_refusals(play, REFUSAL_NO_GREETING), 1);
}

static uint32_t count_answered(const Play *play)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < play->clients.count; i++) {
        count += play->clients.items[i]->link->down.packets.count > 0;
    }
    return count;
}

static void a_flood_of_handshakes_is_rationed_and_holds_up_no_other_address(void **state)
{
    Play *play = *state;
    for (int i = 0; i < 600; i++) {
        play_connect(play, (JoinOptions){.identity = 1, .address = 1})->link->is_frozen = true;
    }
    play_run(play, 1);
    uint32_t answered = count_answered(play);
    play_run(play, 1);
    assert_in_range(count_answered(play) - answered, 1, 32);
    assert_int_equal(outcome_of(play, (JoinOptions){.identity = 2, .address = 2})->state,
                     SESSION_JOINED);
    assert_true(count_answered(play) < 300);
}

static void in_a_crowd_a_handshake_gets_a_second_and_a_half_for_each_later_answer(void **state)
{
    Play *play = *state;
    play_use_options(play, &(NetworkOptions){.max_players = 1});
    for (uint32_t address = 1; address <= 1 + 64 + 1; address++) {
        play_connect(play, (JoinOptions){.identity = 1, .address = address})->link->is_frozen =
            true;
    }
    const SimLink *first = play->clients.items[0]->link; // it is answered before the first tick
    play_run(play, 3 * TICKS_PER_SECOND / 2);
    assert_true(first->client && first->down.packets.count > 0);
    play_run(play, 1);
    assert_null(first->client);
}

// The rates are approximate, so they are held to within a tenth.
static void a_thread_lets_in_480_a_second_or_270_with_a_password(void **state)
{
    Play *play = *state;
    const struct {
        const char *password;
        uint32_t crowd;
    } cases[] = {{NULL, 480}, {"p", 270}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        play_use_options(play,
                         &(NetworkOptions){.max_players = 480, .password = cases[i].password});
        for (uint32_t j = 0; j < cases[i].crowd; j++) {
            play_connect(play, (JoinOptions){.identity = 1,
                                             .password = cases[i].password,
                                             .session.spectator = true});
        }
        play_run(play, TICKS_PER_SECOND * 9 / 10);
        assert_true(play->network->players->connected < cases[i].crowd);
        play_run(play, TICKS_PER_SECOND * 2 / 10);
        assert_int_equal(play->network->players->connected, cases[i].crowd);
    }
}

static void a_crowd_from_one_address_all_gets_in(void **state)
{
    Play *play = *state;
    enum {
        CROWD = 1000
    };
    play_use_options(play, &(NetworkOptions){.max_players = CROWD, .password = "p"});
    for (int i = 0; i < CROWD; i++) {
        play_connect(play,
                     (JoinOptions){.identity = 1, .password = "p", .session.spectator = true});
    }
    for (int i = 0; i < 5 * TICKS_PER_SECOND && play->network->players->connected < CROWD; i++) {
        play_run(play, 1);
    }
    assert_int_equal(play->network->players->connected, CROWD);
}

// A server that does the handshake properly, and then says what a test likes.
typedef struct FalseServer {
    Session *session;
    Bytes heard; // the last two messages
    Bytes before;
    Sealer sealer;
    Arena arena;
} FalseServer;

static void keep_heard(void *context, Channel channel, const uint8_t *data, size_t size)
{
    (void)channel;
    FalseServer *server = context;
    server->before = server->heard;
    server->heard = (Bytes){.items = arena_copy(&server->arena, data, size), .count = size};
}

static void say(FalseServer *server, const WireServerMessage *message, bool is_sealed)
{
    uint8_t plain[256], sealed[sizeof plain + SEAL_OVERHEAD_BYTES];
    size_t size = protobuf_c_message_pack(&message->base, plain);
    if (is_sealed) {
        sealer_seal(&server->sealer, true, plain, size, sealed);
    }
    session_receive(server->session, is_sealed ? sealed : plain,
                    size + (is_sealed ? SEAL_OVERHEAD_BYTES : 0), 0);
}

static void accept_client(FalseServer *server)
{
    SessionKeys keys = {.identity = key_pair_random(), .random = {{1, 1}, {2, 2}}};
    *server = (FalseServer){0};
    server->session = session_create(
        &(SessionOptions){.context = server, .send = keep_heard, .keys = &keys, .password = "p"},
        0);
}

static void shake_hands(FalseServer *server)
{
    accept_client(server);
    KeyPair key = key_pair_random();
    Noise noise = noise_begin_drover(false, &key, key_pair_random().secret);
    uint8_t answer[NOISE_MOST_OVERHEAD_BYTES], none[1];
    assert_int_equal(noise_read(&noise, server->heard.items + 2, 32, none), NOISE_OK);
    assert_int_equal(noise_write(&noise, none, 0, answer), NOISE_OK);
    say(server, &SERVER_MESSAGE(HANDSHAKE, .handshake = {sizeof answer, answer}), false);
    assert_int_equal(noise_read(&noise, server->before.items + 2, 64, none), NOISE_OK);
    server->sealer = sealer_from_handshake(&noise);
}

// Says the message, at which the client must end without another word.
static SessionStatus end_with(FalseServer *server, const WireServerMessage *message, bool is_sealed)
{
    uint64_t sent = session_status(server->session)->bytes_sent;
    say(server, message, is_sealed);
    SessionStatus status = *session_status(server->session);
    assert_int_equal(status.state, SESSION_ENDED);
    assert_int_equal(status.bytes_sent, sent);
    session_destroy(server->session);
    arena_free(&server->arena);
    return status;
}

static WireWelcome make_welcome(void)
{
    WireWelcome welcome = DROVER__V1__WELCOME__INIT;
    welcome.version = PROTOCOL_VERSION;
    welcome.ticks_per_second = TICKS_PER_SECOND;
    welcome.position_step = welcome.velocity_step = 1;
    return welcome;
}

static void a_client_never_goes_on_without_encryption(void **state)
{
    (void)state;
    FalseServer server;
    WireGoodbye goodbye = DROVER__V1__GOODBYE__INIT;
    goodbye.reason = (Drover__V1__Refusal)REFUSAL_BAD_MESSAGE;
    accept_client(&server);
    SessionStatus status = end_with(&server, &SERVER_MESSAGE(GOODBYE, .goodbye = &goodbye), false);
    assert_contains(status.refusal_text, "too old");

    WireWelcome welcome = make_welcome();
    accept_client(&server);
    end_with(&server, &SERVER_MESSAGE(WELCOME, .welcome = &welcome), false);

    WireChallenge challenge = DROVER__V1__CHALLENGE__INIT;
    challenge.nonce = (ProtobufCBinaryData){PROTOCOL_NONCE_BYTES, (uint8_t[32]){0}};
    accept_client(&server);
    end_with(&server, &SERVER_MESSAGE(CHALLENGE, .challenge = &challenge), false);
    shake_hands(&server);
    end_with(&server, &SERVER_MESSAGE(CHALLENGE, .challenge = &challenge), true);
}

static void a_false_server_gets_one_guess_and_is_found_out(void **state)
{
    (void)state;
    FalseServer server;
    uint8_t share[CPACE_POINT_BYTES] = {0};
    WireChallenge challenge = DROVER__V1__CHALLENGE__INIT;
    challenge.share = (ProtobufCBinaryData){sizeof share, share};
    const WireServerMessage *asks = &SERVER_MESSAGE(CHALLENGE, .challenge = &challenge);
    shake_hands(&server);
    assert_int_equal(end_with(&server, asks, true).refusal, REFUSAL_BAD_HANDSHAKE);

    crypto_core_ristretto255_random(share);
    shake_hands(&server);
    say(&server, asks, true);
    end_with(&server, asks, true);

    WireWelcome welcome = make_welcome();
    for (size_t size = 0; size <= sizeof share; size += sizeof share) {
        welcome.proof = (ProtobufCBinaryData){size, share};
        shake_hands(&server);
        say(&server, asks, true);
        assert_true(
            end_with(&server, &SERVER_MESSAGE(WELCOME, .welcome = &welcome), true).is_wrong_server);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PLAY_TEST(a_player_is_known_by_their_key),
        PLAY_TEST(a_client_with_a_key_takes_only_that_server),
        PLAY_TEST(plain_clients_come_only_from_loopback_or_through_tls),
        PLAY_TEST(a_password_is_proved_in_the_channel_and_guesses_are_counted),
        PLAY_TEST(a_ticket_works_only_with_its_key),
        PLAY_TEST(only_a_sealed_leave_gives_up_the_herder),
        PLAY_TEST(a_reliable_message_that_is_removed_ends_the_connection),
        PLAY_TEST(an_unsound_handshake_is_refused_by_name),
        PLAY_TEST(a_handshake_that_stops_halfway_is_closed),
        PLAY_TEST(a_flood_of_handshakes_is_rationed_and_holds_up_no_other_address),
        PLAY_TEST(in_a_crowd_a_handshake_gets_a_second_and_a_half_for_each_later_answer),
        PLAY_TEST(a_thread_lets_in_480_a_second_or_270_with_a_password),
        PLAY_TEST(a_crowd_from_one_address_all_gets_in),
        cmocka_unit_test(a_client_never_goes_on_without_encryption),
        cmocka_unit_test(a_false_server_gets_one_guess_and_is_found_out),
    };
    cap_memory(256);
    return sodium_init() < 0 || cmocka_run_group_tests(tests, NULL, NULL);
}
