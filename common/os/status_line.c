#include "os/status_line.h"

#include <unistd.h>

#define WIPE "\r\033[K"

StatusLine status_line_start(bool has_output_meanwhile)
{
    const char *terminal = getenv("TERM");
    bool is_dumb = terminal && strcmp(terminal, "dumb") == 0;
    bool is_shared = has_output_meanwhile && isatty(STDOUT_FILENO);
    return (StatusLine){.can_redraw = isatty(STDERR_FILENO) && !is_dumb && !is_shared};
}

void status_line_draw(StatusLine *line, const char *text)
{
    if (line->can_redraw) {
        // With wrapping off, a narrow terminal cuts the line short and it can still be redrawn.
        fprintf(stderr, WIPE "\033[?7l%s\033[?7h", text);
        line->is_drawn = true;
    }
}

void status_line_clear(StatusLine *line)
{
    if (line->is_drawn) {
        fputs(WIPE, stderr);
        line->is_drawn = false;
    }
}

static void print_over(void *context, const Bytes *text)
{
    (void)context;
    fprintf(stderr, WIPE "%.*s", (int)text->count, (const char *)text->items);
}

Log status_line_log(const StatusLine *line, const char *program)
{
    return (Log){.program = program, .take_line = line->can_redraw ? print_over : NULL};
}
