// The very tick on which each allowance of chat has grown back.

#include "room/social/chat.h"

#include "unit/memory_cap.h"
#include "unit/testing.h"

enum {
    ANN = 1,
    FIRST_STRANGER,
};

static bool is_heard(Chat *chat, PersonId person, Tick now)
{
    return !chat_say(chat, &(ChatLine){.person = person, .name = "Ann", .text = "baa"}, now);
}

static void a_person_gets_five_lines_and_then_one_in_two_seconds(void **state)
{
    (void)state;
    Chat chat = {0};
    for (Tick now = 0; now <= (Tick)10 * TICKS_PER_SECOND; now++) {
        int heard = 0;
        for (int i = 0; i < 6; i++) {
            heard += is_heard(&chat, ANN, now);
        }
        assert_int_equal(heard, now == 0 ? 5 : now % ((Tick)2 * TICKS_PER_SECOND) == 0);
    }
    chat_free(&chat);
}

static void a_room_gets_forty_lines_and_then_ten_a_second(void **state)
{
    (void)state;
    Chat chat = {0};
    PersonId next = FIRST_STRANGER;
    for (Tick now = 0; now <= TICKS_PER_SECOND; now++) {
        int heard = 0;
        for (int i = 0; i < 41; i++) {
            heard += is_heard(&chat, next++, now);
        }
        assert_int_equal(heard, now == 0 ? 40 : now % (TICKS_PER_SECOND / 10) == 0);
    }
    chat_free(&chat);
}

// Ann says so many lines at the start. Later she speaks again, just after so many strangers.
static bool is_heard_again(int lines, Tick later, PersonId strangers)
{
    Chat chat = {0};
    for (int i = 0; i < lines; i++) {
        assert_true(is_heard(&chat, ANN, 0));
    }
    for (PersonId i = 0; i < strangers; i++) {
        assert_true(is_heard(&chat, FIRST_STRANGER + i, later));
    }
    bool was_heard = is_heard(&chat, ANN, later);
    chat_free(&chat);
    return was_heard;
}

static void
half_the_lines_are_kept_for_those_whose_allowance_has_been_full_for_ten_seconds(void **state)
{
    (void)state;
    for (int lines = 1; lines <= 5; lines++) {
        Tick quiet = (Tick)(2 * lines + 10) * TICKS_PER_SECOND;
        assert_true(is_heard_again(lines, quiet - 1, 19));
        assert_false(is_heard_again(lines, quiet - 1, 20));
        assert_true(is_heard_again(lines, quiet, 39));
        assert_false(is_heard_again(lines, quiet, 40));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_person_gets_five_lines_and_then_one_in_two_seconds),
        cmocka_unit_test(a_room_gets_forty_lines_and_then_ten_a_second),
        cmocka_unit_test(
            half_the_lines_are_kept_for_those_whose_allowance_has_been_full_for_ten_seconds),
    };
    cap_memory(256);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
