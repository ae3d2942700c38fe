// The arithmetic of a load test: percentiles, rates, requirements and the search for capacity.

#include "base/memory.h"
#include "base/random.h"
#include "bots/capacity.h"
#include "bots/requirement.h"
#include "unit/testing.h"

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void percentiles_are_within_a_percent_above_those_of_a_sort(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 50; seed++) {
        Random random = random_stream(seed, 0);
        Histogram *halves = memory_zeroed(2, sizeof(Histogram));
        double values[1000];
        uint32_t count = 1 + random_below(&random, COUNT_OF(values));
        for (uint32_t i = 0; i < count; i++) {
            values[i] = round(pow(10, random_between(&random, -1, 9.6f))) / 1000;
            histogram_add(&halves[i % 2], values[i]);
        }
        histogram_merge(&halves[0], &halves[1]);
        qsort(values, count, sizeof *values, compare_doubles);

        for (uint32_t percent = 1; percent <= 100; percent++) {
            double exact = values[(count * percent + 99) / 100 - 1];
            double found = histogram_percentile(halves, percent);
            assert_true(found >= exact && found <= exact * 1.01);
        }
        assert_true(histogram_percentile(halves, 100) == values[count - 1]);
        free(halves);
    }
}

static void a_sample_that_is_no_number_counts_as_the_worst(void **state)
{
    (void)state;
    Histogram *histogram = MEMORY_NEW(Histogram);
    assert_true(isnan(histogram_percentile(histogram, 50)));
    histogram_add(histogram, -1);
    histogram_add(histogram, NAN);
    assert_true(histogram_percentile(histogram, 50) == 0);
    assert_in_range(histogram_percentile(histogram, 100), 71 * 60000, 72 * 60000);
    free(histogram);
}

static void rates_leave_the_ramp_out_and_arrivals_do_not(void **state)
{
    (void)state;
    Tally *tally = MEMORY_NEW(Tally);
    tally->sums[SUM_CONNECTED] = 2;
    tally->sums[SUM_GAME_BYTES] = 1e9;
    histogram_add(&tally->measures[MEASURE_JOIN_MS], 70);
    histogram_add(&tally->measures[MEASURE_RTT_MS], 900);
    tally_start_steady_state(tally);
    tally->sums[SUM_GAME_BYTES] += 6000;
    tally->sums[SUM_BOT_SECONDS] += 4;
    tally->sums[SUM_ACTOR_SECONDS] += 400;

    Figures figures;
    figures_compute(tally, &figures);
    assert_near(figures_value(&figures, "connected"), 2, 0);
    assert_near(figures_value(&figures, "join_max_ms"), 70, 0);
    assert_near(figures_value(&figures, "bytes_per_client_s"), 1500, 0);
    assert_near(figures_value(&figures, "bytes_per_actor_s"), 15, 0);
    assert_near(figures_value(&figures, "visible_mean"), 100, 0);
    assert_true(isnan(figures_value(&figures, "rtt_max_ms")));
    free(tally);
}

static bool holds_with_five_connected(const char *text)
{
    Requirement requirement;
    Error error;
    assert_true(requirement_parse(text, (Extras){.has_audit = true}, &requirement, &error));
    Tally *tally = MEMORY_NEW(Tally);
    tally->sums[SUM_CONNECTED] = 5;
    Figures figures;
    figures_compute(tally, &figures);
    free(tally);
    return requirement_holds(&requirement, &figures);
}

static void each_comparison_means_what_it_says(void **state)
{
    (void)state;
    const char *const met[] = {"connected<6",  "connected<=5",  "connected==5",
                               "connected>=5", "connected>4.5", " connected >= 1e0 "};
    const char *const unmet[] = {"connected<5",  "connected<=4", "connected==4",
                                 "connected==6", "connected>=6", "connected>5"};
    for (size_t i = 0; i < COUNT_OF(met); i++) {
        assert_true(holds_with_five_connected(met[i]));
        assert_false(holds_with_five_connected(unmet[i]));
    }
}

static void what_was_not_measured_meets_no_requirement(void **state)
{
    (void)state;
    assert_false(holds_with_five_connected("tick_p99_ms<1000"));
    assert_false(holds_with_five_connected("tick_p99_ms>=0"));
    assert_false(holds_with_five_connected("ghosts==0"));
}

static void a_bad_requirement_is_told_its_cause(void **state)
{
    (void)state;
    const char *const cases[][2] = {
        {"tick_p99<5", "did you mean \"tick_p99_ms\""},
        {"happiness>1", "unknown figure \"happiness\""},
        {"ghosts==0", "only with --audit"},
        {"failed=0", "one of < <= > >= =="},
        {"failed", "one of < <= > >= =="},
        {"<5", "expected a figure"},
        {"", "expected a figure"},
        {"rtt_p99_ms<5ms", "\"5ms\" is not a plain number"},
        {"rtt_p99_ms<1,5", "not a plain number"},
        {"rtt_p99_ms<nan", "not a plain number"},
        {"rtt_p99_ms<", "not a plain number"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Requirement requirement;
        Error error;
        assert_false(requirement_parse(cases[i][0], (Extras){0}, &requirement, &error));
        assert_contains(error.message, cases[i][1]);
    }
}

// Against a server that slows down past `fast` bots, and turns away those past `seats`.
static uint32_t search_capacity(uint32_t start, uint32_t fast, uint32_t seats)
{
    CapacitySearch search = {0};
    int steps = 0;
    for (uint32_t bots = start; bots > 0; steps++) {
        assert_in_range(bots, 1, 4000);
        assert_in_range(steps, 0, 20);
        bots = capacity_next(&search, bots, bots < seats ? bots : seats,
                             bots <= fast && bots <= seats, 4000);
    }
    return search.held;
}

static void the_search_finds_any_capacity_in_few_steps(void **state)
{
    (void)state;
    const uint32_t starts[] = {1, 7, 500, 4000};
    for (uint32_t truth = 0; truth <= 4000; truth++) {
        for (size_t i = 0; i < COUNT_OF(starts); i++) {
            assert_in_range(search_capacity(starts[i], truth, 4000), truth - truth / 20, truth);
            assert_int_equal(search_capacity(starts[i], 4000, truth), truth);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(percentiles_are_within_a_percent_above_those_of_a_sort),
        cmocka_unit_test(a_sample_that_is_no_number_counts_as_the_worst),
        cmocka_unit_test(rates_leave_the_ramp_out_and_arrivals_do_not),
        cmocka_unit_test(each_comparison_means_what_it_says),
        cmocka_unit_test(what_was_not_measured_meets_no_requirement),
        cmocka_unit_test(a_bad_requirement_is_told_its_cause),
        cmocka_unit_test(the_search_finds_any_capacity_in_few_steps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
