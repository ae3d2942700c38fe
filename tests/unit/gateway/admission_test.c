// How long a place is held, and how long a wrong guess counts.

#include "base/memory.h"
#include "gateway/access.h"
#include "room/players.h"
#include "unit/testing.h"

typedef struct Joined {
    Admission admission;
    Connection *connection;
} Joined;

static void send_nowhere(void *context, Channel channel, const uint8_t *data, size_t size)
{
    (void)context, (void)channel, (void)data, (void)size;
}

static Players *create_players(uint32_t seats)
{
    return players_create(
        &(PlayersOptions){.replication.max_connections = seats, .first_player = 1});
}

// With the ticket of an earlier join, if there is one.
static Joined join(Players *players, Joined *earlier)
{
    WireHello hello = DROVER__V1__HELLO__INIT;
    if (earlier) {
        hello.ticket = (ProtobufCBinaryData){TICKET_BYTES, earlier->admission.ticket};
    }
    Admission admission = players_admit(players, &hello, NULL);
    ConnectionOptions options = replication_default_connection((Carrier){.send = send_nowhere});
    return (Joined){admission, players_connect(players, &hello, &admission, options)};
}

// The one player who leaves on this tick, or NO_PLAYER.
static PlayerId leaver(Players *players, Tick now)
{
    players->now = now;
    uint32_t count;
    const Input *inputs = players_take_inputs(players, &count);
    PlayerId player = NO_PLAYER;
    for (uint32_t i = 0; i < count; i++) {
        if (inputs[i].type == INPUT_LEAVE) {
            assert_int_equal(player, NO_PLAYER);
            player = inputs[i].player;
        }
    }
    return player;
}

static void cut_off(Players *players, Joined joined, Tick now)
{
    assert_int_equal(leaver(players, now), NO_PLAYER);
    players_disconnect(players, joined.connection, PLAYER_IS_HELD);
}

static void a_place_is_held_for_thirty_seconds(void **state)
{
    (void)state;
    Players *players = create_players(4);
    Joined ann = join(players, NULL);
    cut_off(players, ann, 100);
    assert_int_equal(leaver(players, 999), NO_PLAYER);
    Joined again = join(players, &ann);
    assert_int_equal(again.admission.player, 1);

    cut_off(players, again, 5000);
    assert_int_equal(leaver(players, 5900), 1);
    assert_false(join(players, &ann).admission.resumed);
    players_destroy(players);
}

static void a_newcomer_gets_the_seat_that_has_been_held_longest(void **state)
{
    (void)state;
    Players *players = create_players(3);
    join(players, NULL);
    Joined second = join(players, NULL);
    Joined third = join(players, NULL);
    cut_off(players, third, 10);
    cut_off(players, second, 20);
    join(players, NULL);
    assert_int_equal(leaver(players, 30), 3);
    players_destroy(players);
}

static void newcomers_join_in_the_order_that_they_came(void **state)
{
    (void)state;
    Players *players = create_players(4);
    Joined joined[4];
    for (size_t i = 0; i < COUNT_OF(joined); i++) {
        joined[i] = join(players, NULL);
    }
    players_disconnect(players, joined[0].connection, PLAYER_LEAVES);
    uint32_t count;
    const Input *inputs = players_take_inputs(players, &count);
    assert_int_equal(count, COUNT_OF(joined) - 1);
    for (uint32_t i = 0; i < count; i++) {
        assert_int_equal(inputs[i].type, INPUT_JOIN);
        assert_int_equal(inputs[i].player, joined[i + 1].admission.player);
    }
    players_destroy(players);
}

static void comings_and_goings_do_not_pile_up_while_no_step_takes_them(void **state)
{
    (void)state;
    Players *players = create_players(4);
    Joined ann = join(players, NULL);
    cut_off(players, ann, 0);
    for (int i = 0; i < 100; i++) {
        players_disconnect(players, join(players, NULL).connection,
                           i % 2 ? PLAYER_IS_HELD : PLAYER_LEAVES);
        players_disconnect(players, join(players, &ann).connection, PLAYER_IS_HELD);
        assert_int_equal(players->tickets.count, 1);
    }
    uint32_t count;
    const Input *inputs = players_take_inputs(players, &count);
    assert_int_equal(count, 1);
    assert_true(inputs[0].type == INPUT_STEER && inputs[0].player == ann.admission.player);
    players_destroy(players);
}

static Refusal guess_wrongly(Access *access, uint32_t ipv4, Tick now)
{
    return access_check_guess(access, address_from_ipv4(ipv4), NULL, now, false);
}

static void plain_clients_get_five_guesses_and_then_one_in_ten_seconds(void **state)
{
    (void)state;
    Access access;
    access_set_up(&access, "secret");
    memset(access.hash_key, 0, sizeof access.hash_key);
    int guesses = 0;
    for (Tick now = 0; now < 100 * TICKS_PER_SECOND; now++) {
        guesses += guess_wrongly(&access, 1, now) == REFUSAL_WRONG_PASSWORD;
    }
    assert_int_equal(guesses, 5 + 9);
    assert_int_equal(guess_wrongly(&access, 2, 100 * TICKS_PER_SECOND - 1), REFUSAL_WRONG_PASSWORD);
    access_free(&access);
}

static Refusal guess_with_key(Access *access, uint32_t number, Tick now, bool is_right)
{
    uint32_t key[8] = {number};
    return access_check_guess(access, address_from_ipv4(1), (const uint8_t *)key, now, is_right);
}

static void new_keys_get_thirty_guesses_and_then_one_in_five_seconds(void **state)
{
    (void)state;
    Access access;
    access_set_up(&access, "secret");
    memset(access.hash_key, 0, sizeof access.hash_key);
    int guesses = 0;
    for (uint32_t now = 0; now < 100 * TICKS_PER_SECOND; now++) {
        guesses += guess_with_key(&access, now, now, false) == REFUSAL_WRONG_PASSWORD;
    }
    assert_int_equal(guesses, 30 + 19);
    access_free(&access);
}

static void only_the_latest_keys_that_proved_the_password_are_remembered(void **state)
{
    (void)state;
    Access access;
    access_set_up(&access, "secret");
    const uint32_t count = 2 * ACCESS_PROVEN_KEYS + 1;
    for (uint32_t key = 0; key < count; key++) {
        assert_int_equal(guess_with_key(&access, key, 0, true), REFUSAL_NONE);
    }
    for (uint32_t key = count; key < count + 100; key++) {
        guess_with_key(&access, key, 0, false);
    }
    assert_int_equal(guess_with_key(&access, 0, 0, true), REFUSAL_TOO_MANY_GUESSES);
    assert_int_equal(guess_with_key(&access, count - ACCESS_PROVEN_KEYS, 0, true), REFUSAL_NONE);
    access_free(&access);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(new_keys_get_thirty_guesses_and_then_one_in_five_seconds),
        cmocka_unit_test(only_the_latest_keys_that_proved_the_password_are_remembered),
        cmocka_unit_test(a_place_is_held_for_thirty_seconds),
        cmocka_unit_test(a_newcomer_gets_the_seat_that_has_been_held_longest),
        cmocka_unit_test(newcomers_join_in_the_order_that_they_came),
        cmocka_unit_test(comings_and_goings_do_not_pile_up_while_no_step_takes_them),
        cmocka_unit_test(plain_clients_get_five_guesses_and_then_one_in_ten_seconds),
    };
    return sodium_init() < 0 || cmocka_run_group_tests(tests, NULL, NULL);
}
