// How long a place is held, and how long a wrong guess counts.

#include "host/guests/roster.h"

#include "host/guests/door.h"
#include "unit/testing.h"

static Admission admit(Roster *roster, PlayerId new_id, const Admission *earlier)
{
    Greeting greeting = {.ticket = earlier ? earlier->ticket : NULL,
                         .ticket_size = earlier ? earlier->ticket_size : 0};
    Admission admission = {.player = new_id};
    roster_admit(roster, &greeting, &admission);
    return admission;
}

// The one player who leaves on this tick, or NO_PLAYER.
static PlayerId leaver(Roster *roster, Tick now)
{
    Inputs inputs = {0};
    roster_add_inputs(roster, now, &inputs);
    assert_true(inputs.list.count <= 1);
    PlayerId player = inputs.list.count ? inputs.list.items[0].player : NO_PLAYER;
    ARRAY_FREE(&inputs.list);
    return player;
}

static void a_place_is_held_for_thirty_seconds(void **state)
{
    (void)state;
    Roster roster = {.seats = 4};
    Admission ann = admit(&roster, 1, NULL);
    roster_depart(&roster, 1, true, 100);
    assert_int_equal(leaver(&roster, 999), NO_PLAYER);
    assert_int_equal(admit(&roster, 2, &ann).player, 1);
    assert_int_equal(leaver(&roster, 5000), NO_PLAYER);

    roster_depart(&roster, 1, true, 5000);
    assert_int_equal(leaver(&roster, 5900), 1);
    assert_false(admit(&roster, 2, &ann).resumed);
    roster_free(&roster);
}

static void a_newcomer_gets_the_seat_that_has_been_held_longest(void **state)
{
    (void)state;
    Roster roster = {.seats = 3};
    for (PlayerId player = 1; player <= 3; player++) {
        admit(&roster, player, NULL);
    }
    roster_depart(&roster, 3, true, 10);
    roster_depart(&roster, 2, true, 20);
    admit(&roster, 4, NULL);
    assert_int_equal(leaver(&roster, 30), 3);
    roster_free(&roster);
}

static Refusal guess_wrongly(Door *door, uint32_t ipv4, Tick now)
{
    const uint8_t zeros[PROTOCOL_NONCE_BYTES] = {0};
    Admission admission = {0};
    assert_false(door_check(door, address_from_ipv4(ipv4), now,
                            &(Greeting){.nonce = zeros, .proof = zeros}, &admission));
    return admission.refusal;
}

static void an_address_gets_five_guesses_and_then_one_in_ten_seconds(void **state)
{
    (void)state;
    Door door;
    door_set_up(&door, "secret");
    memset(door.bucket_key, 0, sizeof door.bucket_key);
    int guesses = 0;
    for (Tick now = 0; now < 100 * TICKS_PER_SECOND; now++) {
        guesses += guess_wrongly(&door, 1, now) == REFUSAL_WRONG_PASSWORD;
    }
    assert_int_equal(guesses, 5 + 9);
    assert_int_equal(guess_wrongly(&door, 2, 100 * TICKS_PER_SECOND - 1), REFUSAL_WRONG_PASSWORD);
    door_free(&door);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_place_is_held_for_thirty_seconds),
        cmocka_unit_test(a_newcomer_gets_the_seat_that_has_been_held_longest),
        cmocka_unit_test(an_address_gets_five_guesses_and_then_one_in_ten_seconds),
    };
    return sodium_init() < 0 || cmocka_run_group_tests(tests, NULL, NULL);
}
