// What a run's figures add up to.

#include "bots/outcome.h"

#include "os/cores.h"

static const char *const SERIES_FIGURES[SERIES_COUNT] = {
    [SERIES_TICK_P50] = "tick_p50_ms",     [SERIES_TICK_P99] = "tick_p99_ms",
    [SERIES_RTT_P50] = "rtt_p50_ms",       [SERIES_RTT_P99] = "rtt_p99_ms",
    [SERIES_INPUT_P50] = "input_p50_ms",   [SERIES_INPUT_P99] = "input_p99_ms",
    [SERIES_GAP_P50] = "gap_p50_ms",       [SERIES_GAP_P99] = "gap_p99_ms",
    [SERIES_BYTES] = "bytes_per_client_s", [SERIES_VISIBLE] = "visible_mean",
    [SERIES_BUSY] = "bots_busy_percent",   [SERIES_ERROR_P50] = "error_p50_cm",
    [SERIES_ERROR_P99] = "error_p99_cm",
};

Moment moment_make(double at_s, uint32_t present, const Figures *figures)
{
    Moment moment = {.at_s = (float)at_s, .values[SERIES_BOTS] = (float)present};
    for (int series = SERIES_BOTS + 1; series < SERIES_COUNT; series++) {
        moment.values[series] = (float)figures_value(figures, SERIES_FIGURES[series]);
    }
    return moment;
}

// Bots that keep up can still take the processors that a server on the same machine needs.
static void judge_sharing(Outcome *outcome, const Plan *plan, uint32_t threads)
{
    bool is_local = ntohl(plan->address.socket.sin_addr.s_addr) >> 24 == IN_LOOPBACKNET;
    double cores = figures_value(&outcome->figures, "bots_busy_percent") / 100 * threads;
    bool was_strained =
        plan->find_capacity || figures_value(&outcome->figures, "late_ticks_percent") > 1;
    if (is_local && was_strained && cores > 0.1 * cores_available()) {
        const char *advice = arena_format(
            &outcome->texts,
            "The bots used %.1f of the %u cores that they share with the server, which would do "
            "better on a machine of its own.",
            cores, cores_available());
        ARRAY_PUSH(&outcome->advice, advice);
    }
}

void outcome_judge_bots(Outcome *outcome, const Plan *plan, uint32_t threads)
{
    const Figures *figures = &outcome->figures;
    if (!figures_blame_bots(figures)) {
        judge_sharing(outcome, plan, threads);
        return;
    }
    double busy_percent = figures_value(figures, "bots_busy_percent");
    const char *cure = busy_percent > 80
                           ? "Give them more --threads, or share them among several machines."
                           : "They were waiting for a processor: run them on a quieter machine.";
    const char *finding = figures_value(figures, "late_ticks_percent") > 50
                              ? "The bots fell behind as well as the server"
                              : "The bots, not the server, were the bottleneck";
    const char *advice = arena_format(
        &outcome->texts,
        "%s, so the timings are partly theirs: %.0f%% of their work was over a tick late, they "
        "lost %.0f datagrams, and their threads were %.0f%% busy. %s",
        finding, figures_value(figures, "bots_late_percent"),
        figures_value(figures, "bots_lost_datagrams"), busy_percent, cure);
    ARRAY_PUSH(&outcome->advice, advice);
}

int outcome_exit_status(const Outcome *outcome, const Plan *plan)
{
    if (tally_has_failures(&outcome->tally)) {
        return EXIT_FAILED;
    }
    for (uint32_t i = 0; i < plan->requirements.count; i++) {
        if (!requirement_holds(&plan->requirements.items[i], &outcome->figures)) {
            return EXIT_UNMET;
        }
    }
    return EXIT_DONE;
}

void outcome_destroy(Outcome *outcome)
{
    ARRAY_FREE(&outcome->moments);
    ARRAY_FREE(&outcome->steps);
    ARRAY_FREE(&outcome->advice);
    arena_free(&outcome->texts);
    free(outcome);
}
