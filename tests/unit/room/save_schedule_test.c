#include "room/save_schedule.h"

#include "unit/testing.h"

enum {
    INTERVAL = 300,
    TICKS = 100 * INTERVAL,
};

typedef struct Outcome {
    Tick most_lost; // by a crash on the worst tick
    uint32_t saves;
} Outcome;

// Each save takes the next of the two times in turn.
static Outcome run_with_disk(Tick interval, Tick first_write_ticks, Tick second_write_ticks)
{
    SaveSchedule schedule = {.interval = interval};
    Outcome outcome = {0};
    Tick whole = 0;
    Tick writing = 0;
    Tick written_at = first_write_ticks;
    for (Tick now = 1; now <= TICKS; now++) {
        bool is_writing = now <= written_at;
        whole = is_writing ? whole : writing;
        outcome.most_lost = now - whole > outcome.most_lost ? now - whole : outcome.most_lost;
        if (save_schedule_is_due(&schedule, now, is_writing)) {
            save_schedule_begin(&schedule, now);
            writing = now;
            written_at = now + (outcome.saves++ % 2 ? first_write_ticks : second_write_ticks);
        }
    }
    return outcome;
}

static void a_crash_costs_one_interval_at_most_though_writing_takes_time(void **state)
{
    (void)state;
    for (Tick ticks = 0; ticks < INTERVAL / 4; ticks++) {
        assert_in_range(run_with_disk(INTERVAL, ticks, ticks).most_lost, 1, INTERVAL);
        assert_in_range(run_with_disk(INTERVAL, ticks, 2 * ticks).most_lost, 1, INTERVAL);
    }
}

static void a_short_interval_holds_though_the_disk_slows_without_warning(void **state)
{
    (void)state;
    assert_in_range(run_with_disk(30, 0, 14).most_lost, 1, 30);
}

static void a_quick_disk_is_hardly_written_to_more_often_than_was_asked(void **state)
{
    (void)state;
    assert_in_range(run_with_disk(INTERVAL, 1, 1).saves, 100, 110);
}

static void a_paused_world_is_saved_only_when_that_is_urgent(void **state)
{
    (void)state;
    SaveSchedule schedule = {.interval = 0};
    save_schedule_begin(&schedule, 7);
    assert_false(save_schedule_is_due(&schedule, 7, false));
    schedule.is_urgent = true;
    assert_true(save_schedule_is_due(&schedule, 7, false));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crash_costs_one_interval_at_most_though_writing_takes_time),
        cmocka_unit_test(a_short_interval_holds_though_the_disk_slows_without_warning),
        cmocka_unit_test(a_quick_disk_is_hardly_written_to_more_often_than_was_asked),
        cmocka_unit_test(a_paused_world_is_saved_only_when_that_is_urgent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
