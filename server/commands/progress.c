#include "commands/progress.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "os/clock.h"
#include "room/run/notices.h"
#include "room/run/status.h"

static const double REDRAW_SECONDS = 0.1;
static const char FULL_BAR[] = "##############################";

Progress progress_start(const RunOptions *options)
{
    bool wanted = !(run_traces_to_output(options) && isatty(STDOUT_FILENO));
    const char *terminal = getenv("TERM");
    bool can_redraw = isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
    double now_seconds = clock_now_seconds();
    return (Progress){.is_wanted = wanted && can_redraw,
                      .began_seconds = now_seconds,
                      .next_seconds = now_seconds + REDRAW_SECONDS};
}

static void show(Progress *progress, double share)
{
    double now_seconds = progress->is_wanted ? clock_now_seconds() : 0;
    if (now_seconds < progress->next_seconds || share <= 0) {
        return;
    }
    progress->next_seconds = now_seconds + REDRAW_SECONDS;
    progress->is_drawn = true;

    double left_seconds = (now_seconds - progress->began_seconds) * (1 - share) / share;
    char left[32];
    int width = (int)sizeof FULL_BAR - 1;
    fprintf(stderr, "\r[%-*.*s] %3d%%, %s left\033[K", width, (int)(share * width), FULL_BAR,
            (int)(share * 100),
            status_spell_time(ticks_from_seconds(left_seconds + 1), left, sizeof left));
}

void progress_tick(Progress *progress, Run *run, double share)
{
    run_step(run);
    if (notices_are_in(run_publish(run))) {
        progress_clear(progress);
    }
    run_report(run);
    show(progress, share);
}

void progress_clear(Progress *progress)
{
    if (progress->is_drawn) {
        fputs("\r\033[K", stderr);
        progress->is_drawn = false;
    }
}
