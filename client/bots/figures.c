// The named numbers of a run.

#include "bots/figures.h"

#include <assert.h>
#include <fnmatch.h>
#include <stdarg.h>
#include <stdio.h>

// The share of the tool's own work that may be over a tick late.
static const double MOST_LATE_PERCENT = 5;

const MeasureSpelling MEASURE_SPELLINGS[MEASURE_COUNT] = {
    [MEASURE_JOIN_MS] = {"join", "ms", "join"},
    [MEASURE_ERROR_CM] = {"error", "cm", "position error"},
    [MEASURE_RTT_MS] = {"rtt", "ms", "round trip"},
    [MEASURE_INPUT_MS] = {"input", "ms", "input to effect"},
    [MEASURE_GAP_MS] = {"gap", "ms", "frame gap"},
    [MEASURE_TICK_MS] = {"tick", "ms", "server's tick"},
};

static const struct {
    const char *name;
    Sum sum;
    bool needs_audit;
} COUNTS[] = {
    {"connected", SUM_CONNECTED, false}, {"failed", SUM_FAILED, false},
    {"dropped", SUM_DROPPED, false},     {"joins", SUM_JOINS, false},
    {"bytes", SUM_GAME_BYTES, false},    {"probe_bytes", SUM_PROBE_BYTES, false},
    {"audited", SUM_AUDITED, true},      {"missing", SUM_MISSING, true},
    {"ghosts", SUM_GHOSTS, true},        {"stale", SUM_STALE, true},
};

__attribute__((format(printf, 3, 4))) static Figure *add(Figures *figures, double value,
                                                         const char *format, ...)
{
    assert(figures->count < MOST_FIGURES);
    Figure *figure = &figures->items[figures->count++];
    *figure = (Figure){.value = value};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(figure->name, sizeof figure->name, format, arguments);
    va_end(arguments);
    return figure;
}

static double ratio(double above, double below)
{
    return below > 0 ? above / below : NAN;
}

static void add_traffic(const double *sums, Figures *figures)
{
    double bot_s = sums[SUM_BOT_SECONDS], headers = sums[SUM_GAME_BYTES];
    add(figures, ratio(sums[SUM_ACTOR_SECONDS], bot_s), "visible_mean");
    add(figures, ratio(sums[SUM_GAME_BYTES], bot_s), "bytes_per_client_s");
    add(figures, ratio(sums[SUM_GAME_BYTES], sums[SUM_ACTOR_SECONDS]), "bytes_per_actor_s");
    for (int content = 0; content < CONTENT_COUNT; content++) {
        double bytes = sums[SUM_CONTENT_BYTES + content];
        add(figures, ratio(bytes, bot_s), "%s_bytes_per_client_s", CONTENT_NAMES[content]);
        headers -= bytes;
    }
    add(figures, ratio(fmax(headers, 0), bot_s), "transport_bytes_per_client_s");
}

static void add_scorecard(const Scorecard *card, Figures *figures)
{
    uint32_t first = figures->count;
    add(figures, (double)card->passed, "checks_passed")->is_count = true;
    add(figures, (double)card->failed, "checks_failed")->is_count = true;
    for (const CheckScore *check = card->checks; check < card->checks + card->check_count;
         check++) {
        add(figures, (double)check->passed, "check_%s_passed", check->key.text)->is_count = true;
        add(figures, (double)check->failed, "check_%s_failed", check->key.text)->is_count = true;
    }
    for (const SpanScore *span = card->spans; span < card->spans + card->span_count; span++) {
        const char *key = span->key.text;
        add(figures, (double)span->ms.count, "span_%s_count", key)->is_count = true;
        add(figures, (double)span->unfinished, "span_%s_unfinished", key)->is_count = true;
        for (int i = 0; i < PERCENTILE_COUNT; i++) {
            add(figures, histogram_percentile(&span->ms, PERCENTILES[i].percent), "span_%s_%s_ms",
                key, PERCENTILES[i].name);
        }
    }
    for (uint32_t i = first; i < figures->count; i++) {
        figures->items[i].needs_script = true;
    }
}

bool figures_may_come_from_script(const char *name)
{
    static const char *const PATTERNS[] = {
        "check_?*_passed",   "check_?*_failed", "span_?*_count", "span_?*_unfinished",
        "span_?*_p[59]0_ms", "span_?*_p99_ms",  "span_?*_max_ms"};
    for (size_t i = 0; i < COUNT_OF(PATTERNS); i++) {
        if (fnmatch(PATTERNS[i], name, 0) == 0) {
            return true;
        }
    }
    return false;
}

void figures_compute(const Tally *tally, Figures *figures)
{
    const double *sums = tally->sums;
    figures->count = 0;
    for (size_t i = 0; i < sizeof COUNTS / sizeof *COUNTS; i++) {
        Figure *figure = add(figures, sums[COUNTS[i].sum], "%s", COUNTS[i].name);
        figure->is_count = true;
        figure->needs_audit = COUNTS[i].needs_audit;
        // No fault found is no news if nothing was checked.
        if (figure->needs_audit && COUNTS[i].sum != SUM_AUDITED && sums[SUM_AUDITED] == 0) {
            figure->value = NAN;
        }
    }
    add_traffic(sums, figures);

    for (int measure = 0; measure < MEASURE_COUNT; measure++) {
        const MeasureSpelling *spelling = &MEASURE_SPELLINGS[measure];
        for (int i = 0; i < PERCENTILE_COUNT; i++) {
            double value = histogram_percentile(&tally->measures[measure], PERCENTILES[i].percent);
            add(figures, value, "%s_%s_%s", spelling->name, PERCENTILES[i].name, spelling->unit)
                ->needs_audit = measure == MEASURE_ERROR_CM;
        }
    }
    double ticks = (double)tally->measures[MEASURE_TICK_MS].count;
    add(figures, 100 * ratio(sums[SUM_LATE_TICKS], ticks), "late_ticks_percent");

    double late = fmax(ratio(sums[SUM_LATE_TURNS], sums[SUM_TURNS]),
                       ratio(sums[SUM_MISHANDLED], sums[SUM_EMULATED]));
    add(figures, 100 * late, "bots_late_percent");
    add(figures, 100 * ratio(sums[SUM_CPU_SECONDS], sums[SUM_THREAD_SECONDS]), "bots_busy_percent");
    add(figures, sums[SUM_OVERFLOWS], "bots_lost_datagrams")->is_count = true;
    add_scorecard(&tally->scorecard, figures);
}

const Figure *figures_find(const Figures *figures, const char *name)
{
    for (uint32_t i = 0; i < figures->count; i++) {
        if (strcmp(figures->items[i].name, name) == 0) {
            return &figures->items[i];
        }
    }
    return NULL;
}

double figures_value(const Figures *figures, const char *name)
{
    const Figure *figure = figures_find(figures, name);
    assert(figure);
    return figure->value;
}

bool figures_blame_bots(const Figures *figures)
{
    return figures_value(figures, "bots_late_percent") > MOST_LATE_PERCENT ||
           figures_value(figures, "bots_lost_datagrams") > 0;
}
