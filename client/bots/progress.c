// The line that shows how a run is going.

#include "bots/progress.h"

#include <stdio.h>

static const double LOGGED_EVERY_S = 5;

Progress progress_start(const Plan *plan)
{
    bool traces_to_output = plan->trace_path && strcmp(plan->trace_path, "-") == 0;
    return (Progress){status_line_start(traces_to_output), LOGGED_EVERY_S};
}

void progress_show(Progress *progress, const Moment *moment, uint32_t wanted, const Tally *so_far)
{
    if (!progress->line.can_redraw && moment->at_s < progress->next_s) {
        return;
    }
    progress->next_s += LOGGED_EVERY_S;
    const double *sums = so_far->sums;
    double lost = sums[SUM_FAILED] + sums[SUM_DROPPED];
    double faults = sums[SUM_MISSING] + sums[SUM_GHOSTS] + sums[SUM_STALE];
    const struct {
        double value;
        int decimals;
        const char *before, *after;
    } parts[] = {
        {lost > 0 ? lost : NAN, 0, "", " lost"},
        {faults > 0 ? faults : NAN, 0, "", " faults"},
        {so_far->scorecard.failed > 0 ? (double)so_far->scorecard.failed : NAN, 0, "",
         " failed checks"},
        {moment->values[SERIES_VISIBLE], 0, "", " in view"},
        {moment->values[SERIES_BYTES] / 1000, 1, "", " KB/s each"},
        {moment->values[SERIES_RTT_P99], 0, "rtt ", " ms"},
        {moment->values[SERIES_TICK_P99], 1, "tick ", " ms"},
        {moment->values[SERIES_ERROR_P99], 1, "error ", " cm"},
    };

    char line[512];
    size_t size = (size_t)snprintf(line, sizeof line, "%4.0f s  %.0f/%u bots", moment->at_s,
                                   moment->values[SERIES_BOTS], wanted);
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        if (!isnan(parts[i].value)) {
            size += (size_t)snprintf(line + size, sizeof line - size, "  %s%.*f%s", parts[i].before,
                                     parts[i].decimals, parts[i].value, parts[i].after);
        }
    }
    status_line_draw(&progress->line, line);
    if (!progress->line.can_redraw) {
        fprintf(stderr, "%s\n", line);
    }
}
