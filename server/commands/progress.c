#include "commands/progress.h"

#include <stdio.h>

#include "os/clock.h"
#include "room/run/notices.h"
#include "room/run/status.h"

static const double REDRAW_SECONDS = 0.1;
static const char FULL_BAR[] = "##############################";

Progress progress_start(const RunOptions *options)
{
    double now_seconds = clock_now_seconds();
    return (Progress){.line = status_line_start(run_traces_to_output(options)),
                      .began_seconds = now_seconds,
                      .next_seconds = now_seconds + REDRAW_SECONDS};
}

static void show(Progress *progress, double share)
{
    double now_seconds = progress->line.can_redraw ? clock_now_seconds() : 0;
    if (now_seconds < progress->next_seconds || share <= 0) {
        return;
    }
    progress->next_seconds = now_seconds + REDRAW_SECONDS;

    double left_seconds = (now_seconds - progress->began_seconds) * (1 - share) / share;
    char left[32], text[128];
    int width = (int)sizeof FULL_BAR - 1;
    snprintf(text, sizeof text, "[%-*.*s] %3d%%, %s left", width, (int)(share * width), FULL_BAR,
             (int)(share * 100),
             status_spell_time(ticks_from_seconds(left_seconds + 1), left, sizeof left));
    status_line_draw(&progress->line, text);
}

void progress_tick(Progress *progress, Run *run, double share)
{
    run_step(run);
    if (notices_are_in(run_publish(run))) {
        status_line_clear(&progress->line);
    }
    run_report(run);
    show(progress, share);
}
