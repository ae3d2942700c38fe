// Who gets a seat, how long a place is held, and how long a wrong guess counts.

#include "base/memory.h"
#include "base/random.h"
#include "gateway/access.h"
#include "room/players.h"
#include "unit/memory_cap.h"
#include "unit/testing.h"

enum {
    MINUTE = 60 * TICKS_PER_SECOND
};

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

// Does as the gateway does. The connection is null after a refusal.
static Joined greet(Players *players, WireHello hello)
{
    Admission admission = players_admit(players, &hello, NULL);
    if (admission.refusal != REFUSAL_NONE) {
        return (Joined){admission, NULL};
    }
    if (admission.displaced) {
        players_disconnect(players, admission.displaced, PLAYER_LEAVES);
    }
    ConnectionOptions options = replication_default_connection((Carrier){.send = send_nowhere});
    return (Joined){admission, players_connect(players, &hello, &admission, options)};
}

// With the ticket of an earlier join, if there is one.
static WireHello hello_after(Joined *earlier)
{
    WireHello hello = DROVER__V1__HELLO__INIT;
    if (earlier) {
        hello.ticket = (ProtobufCBinaryData){TICKET_BYTES, earlier->admission.ticket};
    }
    return hello;
}

static Joined join(Players *players, Joined *earlier)
{
    return greet(players, hello_after(earlier));
}

static Joined watch(Players *players, bool is_onlooker)
{
    WireHello hello = hello_after(NULL);
    hello.spectator = true;
    hello.onlooker = is_onlooker;
    return greet(players, hello);
}

// The one player who leaves in so many steps, or NO_PLAYER.
static PlayerId leaver(Players *players, Tick steps)
{
    PlayerId player = NO_PLAYER;
    for (; steps > 0; steps--) {
        uint32_t count;
        const Input *inputs = players_take_inputs(players, &count);
        for (uint32_t i = 0; i < count; i++) {
            if (inputs[i].type == INPUT_LEAVE) {
                assert_int_equal(player, NO_PLAYER);
                player = inputs[i].player;
            }
        }
    }
    return player;
}

static void cut_off(Players *players, Joined joined, Tick after_steps)
{
    assert_int_equal(leaver(players, after_steps), NO_PLAYER);
    players_disconnect(players, joined.connection, PLAYER_IS_HELD);
}

// A tick without its step, as in a pause.
static void show(Players *players, Standing standing)
{
    View view = {.size = {1000, 1000}, .standing = standing};
    players_publish(players, &view);
    players_flush(players, &view);
}

static void a_place_is_held_for_two_minutes_not_counting_a_pause(void **state)
{
    (void)state;
    Players *players = create_players(4);
    Joined ann = join(players, NULL);
    cut_off(players, ann, 1);
    assert_int_equal(leaver(players, 2 * MINUTE), NO_PLAYER);
    Joined again = join(players, &ann);
    assert_int_equal(again.admission.player, 1);

    cut_off(players, again, 1);
    for (int tick = 0; tick < 5 * MINUTE; tick++) {
        show(players, (Standing){0});
    }
    assert_int_equal(players_awaited(players), 1);
    assert_int_equal(leaver(players, 2 * MINUTE), NO_PLAYER);
    assert_int_equal(leaver(players, 1), 1);
    assert_false(join(players, &ann).admission.resumed);
    players_destroy(players);
}

static void a_place_is_held_for_the_rest_of_the_round_or_two_minutes_if_that_is_longer(void **state)
{
    (void)state;
    Players *players = create_players(4);
    Joined ann = join(players, NULL), bob = join(players, NULL);
    cut_off(players, ann, 1);
    show(players, (Standing){ROUND_PLAYING, .round = 1, .ends = 90 * MINUTE});
    assert_int_equal(leaver(players, 89 * MINUTE), NO_PLAYER);
    assert_int_equal(players_awaited(players), 0);
    cut_off(players, bob, 1);
    show(players, (Standing){ROUND_OVER, .round = 1, .ends = 91 * MINUTE});
    assert_int_equal(leaver(players, MINUTE), NO_PLAYER);
    show(players, (Standing){ROUND_PLAYING, .round = 2, .ends = 180 * MINUTE});
    assert_int_equal(leaver(players, 1), 1);
    assert_int_equal(leaver(players, MINUTE - 1), NO_PLAYER);
    assert_int_equal(leaver(players, 1), 2);
    players_destroy(players);
}

static void a_round_with_no_clock_holds_a_restored_place_for_an_hour(void **state)
{
    (void)state;
    Players *players = create_players(4);
    players_hold(players, 7, NULL, 0);
    show(players, (Standing){ROUND_PLAYING, .round = 5});
    assert_int_equal(leaver(players, 60 * MINUTE), NO_PLAYER);
    assert_int_equal(leaver(players, 1), 7);
    players_destroy(players);
}

static void
a_place_is_safe_from_newcomers_for_as_long_as_it_was_used_up_to_two_minutes(void **state)
{
    (void)state;
    const Tick used[] = {10, 5 * MINUTE}, safe[] = {10, 2 * MINUTE};
    for (size_t i = 0; i < COUNT_OF(used); i++) {
        Players *players = create_players(2);
        show(players, (Standing){ROUND_PLAYING, .round = 1});
        join(players, NULL);
        cut_off(players, join(players, NULL), used[i]);
        leaver(players, safe[i] - 1);
        assert_int_equal(join(players, NULL).admission.refusal, REFUSAL_FULL);
        leaver(players, 1);
        assert_non_null(join(players, NULL).connection);
        assert_int_equal(leaver(players, 1), 2);
        players_destroy(players);
    }
}

static void while_nobody_plays_the_seat_held_longest_goes_after_the_time_for_a_reload(void **state)
{
    (void)state;
    Players *players = create_players(2);
    Joined first = join(players, NULL), second = join(players, NULL);
    cut_off(players, second, 2 * MINUTE);
    cut_off(players, first, 10);
    leaver(players, MINUTE / 4 - 11);
    assert_int_equal(join(players, NULL).admission.refusal, REFUSAL_FULL);
    assert_int_equal(players_seats_taken(players), 2);
    leaver(players, 11);
    assert_int_equal(players_seats_taken(players), 0);
    assert_non_null(join(players, NULL).connection);
    assert_int_equal(leaver(players, 1), 2);
    players_destroy(players);
}

static void a_place_in_one_room_of_many_is_safe_though_nobody_else_plays_there(void **state)
{
    (void)state;
    Players *players = players_create(&(PlayersOptions){
        .replication.max_connections = 1, .first_player = 1, .has_neighbours = true});
    cut_off(players, join(players, NULL), MINUTE);
    leaver(players, MINUTE - 1);
    assert_int_equal(players_seats_taken(players), 1);
    leaver(players, 1);
    assert_int_equal(players_seats_taken(players), 0);
    players_destroy(players);
}

static void a_ticket_gets_its_place_back_though_its_team_has_gone(void **state)
{
    (void)state;
    Players *players = create_players(2);
    Joined ann = join(players, NULL);
    cut_off(players, ann, 1);
    WireHello hello = hello_after(&ann);
    hello.team = "Mauve";
    assert_true(greet(players, hello).admission.resumed);
    players_destroy(players);
}

// Three seats, and any mix of comings and goings.
static void a_place_that_is_held_can_always_be_taken_and_onlookers_fill_nothing(void **state)
{
    (void)state;
    Players *players = create_players(3);
    Joined people[6] = {0};
    bool is_spectator[COUNT_OF(people)] = {false};
    int safe_ticks[COUNT_OF(people)] = {0};
    Random random = {1};
    for (int turn = 0; turn < 20000; turn++) {
        assert_non_null(watch(players, true).connection);
        leaver(players, 1);
        uint32_t who = random_below(&random, COUNT_OF(people)), seated = 0, awaited = 0;
        for (size_t i = 0; i < COUNT_OF(people); i++) {
            bool plays = people[i].connection && !is_spectator[i];
            safe_ticks[i] += plays ? 1 : -(safe_ticks[i] > 0);
            awaited += !plays && safe_ticks[i] > 0;
        }
        Joined *one = &people[who];
        if (one->connection) {
            players_disconnect(players, one->connection, PLAYER_IS_HELD);
            one->connection = NULL;
            continue;
        }
        bool is_held = false;
        for (uint32_t i = 0; i < players->tickets.count; i++) {
            is_held |= players->tickets.items[i].player == one->admission.player;
        }
        is_spectator[who] = !is_held && random_below(&random, 2);
        Joined now = is_spectator[who] ? watch(players, false) : join(players, one);
        assert_int_equal(now.admission.resumed, is_held);
        bool anyone_plays = false;
        for (size_t i = 0; i < COUNT_OF(people); i++) {
            if (people[i].connection && people[i].connection == now.admission.displaced) {
                assert_true(is_spectator[i]);
                people[i].connection = NULL;
            }
            seated += people[i].connection != NULL;
            anyone_plays |= people[i].connection && !is_spectator[i];
        }
        assert_true(now.connection ? seated < 3 : anyone_plays || seated == 3 || awaited == 3);
        *one = now;
    }
    assert_int_equal(players->onlookers.count, LIMIT_ONLOOKERS);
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
    cut_off(players, ann, 1);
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

static void only_256_lines_of_chat_wait_for_a_step(void **state)
{
    (void)state;
    Players *players = create_players(4);
    PlayerId ann = join(players, NULL).admission.player;
    for (uint32_t said = 256; said <= 257; said++) {
        for (uint32_t i = 0; i < said; i++) {
            replication_add_text(players->replication, INPUT_CHAT, ann, "baa");
        }
        uint32_t count, lines = 0;
        const Input *inputs = players_take_inputs(players, &count);
        for (uint32_t i = 0; i < count; i++) {
            lines += inputs[i].type == INPUT_CHAT;
        }
        assert_int_equal(lines, 256);
    }
    players_destroy(players);
}

static Refusal guess_with_key(Access *access, uint32_t number, Tick now, bool is_right)
{
    uint32_t key[8] = {number};
    return access_check_guess(access, address_from_ipv4(1), (const uint8_t *)key, now, is_right);
}

// Whether it is allowed. Each attempt of a test has another number.
typedef bool Attempt(Access *access, uint32_t number, Tick now);

// Takes all that is allowed in each tick of a minute, and again once all has grown back.
static void assert_rate(Attempt *attempt, uint32_t burst, Tick seconds)
{
    Access access;
    access_set_up(&access, "secret");
    memset(access.hash_key, 0, sizeof access.hash_key);
    uint32_t number = 0;
    for (Tick start = 0; start <= (Tick)60 * MINUTE; start += (Tick)60 * MINUTE) {
        for (Tick tick = 0; tick <= MINUTE; tick++) {
            uint32_t allowed = 0;
            while (allowed <= burst && attempt(&access, number++, start + tick)) {
                allowed++;
            }
            assert_int_equal(allowed, tick == 0 ? burst : tick % (seconds * TICKS_PER_SECOND) == 0);
        }
    }
    access_free(&access);
}

static bool guess_plainly(Access *access, uint32_t number, Tick now)
{
    (void)number;
    return access_check_guess(access, address_from_ipv4(1), NULL, now, false) ==
           REFUSAL_WRONG_PASSWORD;
}

static bool guess_with_new_key(Access *access, uint32_t number, Tick now)
{
    return guess_with_key(access, number, now, false) == REFUSAL_WRONG_PASSWORD;
}

static bool guess_with_same_key(Access *access, uint32_t number, Tick now)
{
    (void)number;
    return guess_with_new_key(access, 0, now);
}

static bool guess_code(Access *access, uint32_t number, Tick now)
{
    (void)number;
    return access_allows_code(access, address_from_ipv4(1), now, false);
}

static bool open_room(Access *access, uint32_t number, Tick now)
{
    (void)number;
    return access_allows_opening(access, address_from_ipv4(1), now);
}

static void a_player_gets_five_guesses_and_then_one_in_ten_seconds(void **state)
{
    (void)state;
    assert_rate(guess_plainly, 5, 10);
    assert_rate(guess_with_same_key, 5, 10);
}

static void new_keys_get_thirty_guesses_and_then_one_in_five_seconds(void **state)
{
    (void)state;
    assert_rate(guess_with_new_key, 30, 5);
}

static void an_address_gets_twenty_wrong_codes_and_then_one_in_five_seconds(void **state)
{
    (void)state;
    assert_rate(guess_code, 20, 5);
}

static void an_address_gets_ten_new_rooms_and_then_one_in_ten_seconds(void **state)
{
    (void)state;
    assert_rate(open_room, 10, 10);
}

static void wrong_guesses_cost_another_address_nothing(void **state)
{
    (void)state;
    Access access;
    access_set_up(&access, "secret");
    memset(access.hash_key, 0, sizeof access.hash_key);
    for (uint32_t i = 0; i < 30; i++) {
        guess_plainly(&access, i, 0);
        guess_with_new_key(&access, i, 0);
    }
    assert_int_equal(access_check_guess(&access, address_from_ipv4(2), NULL, 0, false),
                     REFUSAL_WRONG_PASSWORD);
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
        cmocka_unit_test(a_place_is_held_for_two_minutes_not_counting_a_pause),
        cmocka_unit_test(
            a_place_is_held_for_the_rest_of_the_round_or_two_minutes_if_that_is_longer),
        cmocka_unit_test(a_round_with_no_clock_holds_a_restored_place_for_an_hour),
        cmocka_unit_test(
            a_place_is_safe_from_newcomers_for_as_long_as_it_was_used_up_to_two_minutes),
        cmocka_unit_test(while_nobody_plays_the_seat_held_longest_goes_after_the_time_for_a_reload),
        cmocka_unit_test(a_place_in_one_room_of_many_is_safe_though_nobody_else_plays_there),
        cmocka_unit_test(a_ticket_gets_its_place_back_though_its_team_has_gone),
        cmocka_unit_test(a_place_that_is_held_can_always_be_taken_and_onlookers_fill_nothing),
        cmocka_unit_test(newcomers_join_in_the_order_that_they_came),
        cmocka_unit_test(comings_and_goings_do_not_pile_up_while_no_step_takes_them),
        cmocka_unit_test(only_256_lines_of_chat_wait_for_a_step),
        cmocka_unit_test(a_player_gets_five_guesses_and_then_one_in_ten_seconds),
        cmocka_unit_test(an_address_gets_twenty_wrong_codes_and_then_one_in_five_seconds),
        cmocka_unit_test(an_address_gets_ten_new_rooms_and_then_one_in_ten_seconds),
        cmocka_unit_test(wrong_guesses_cost_another_address_nothing),
    };
    cap_memory(256);
    return sodium_init() < 0 || cmocka_run_group_tests(tests, NULL, NULL);
}
