// The report as a page. Its plots are inline SVG, so that it needs no script, and still opens from
// a CI server that forbids them.

#include "base/memory.h"
#include "bots/report.h"
#include "bots/sheet.h"
#include "os/output.h"

enum {
    // The plotting area, within a picture of 440 by 190.
    LEFT = 48,
    TOP = 10,
    WIDTH = 380,
    HEIGHT = 152,
    MOST_POINTS = 190,
};

typedef struct Plot {
    const char *title;
    Series series;
    bool has_p99; // the series is a median, and the next is its 99th percentile
} Plot;

static const Plot PLOTS[] = {
    {"Bots in the world", SERIES_BOTS, false},
    {"Server's tick, ms", SERIES_TICK_P50, true},
    {"Round trip, ms", SERIES_RTT_P50, true},
    {"Input to effect, ms", SERIES_INPUT_P50, true},
    {"Frame gap, ms", SERIES_GAP_P50, true},
    {"Position error, cm", SERIES_ERROR_P50, true},
    {"Bytes a second to each bot", SERIES_BYTES, false},
    {"Actors in view", SERIES_VISIBLE, false},
    {"Bots' threads busy, %", SERIES_BUSY, false},
};

static const char HEAD[] =
    "<!DOCTYPE html>\n<html lang=en><meta charset=utf-8>\n"
    "<meta name=viewport content='width=device-width,initial-scale=1'>\n" OUTPUT_REPORT_TITLE
    "\n<style>\n"
    ":root{color-scheme:light dark;--page:#f4f5f2;--card:#fff;--ink:#1d2521;--dim:#66706a;"
    "--rule:#e1e4df;--p50:#0072b2;--p99:#d55e00;--good:#00794f;--bad:#b3261e}\n"
    "@media(prefers-color-scheme:dark){:root{--page:#141816;--card:#1e2421;--ink:#e6eae7;"
    "--dim:#9aa59e;--rule:#323a36;--p50:#56b4e9;--p99:#e69f00;--good:#4cc99b;--bad:#ff8a80}}\n"
    "body{font:15px/1.45 system-ui,sans-serif;background:var(--page);color:var(--ink);"
    "max-width:1320px;margin:auto;padding:24px}\n"
    "h1{font-size:24px;margin:0}header p{color:var(--dim);margin:4px 0 20px}\n"
    ".plots{display:grid;gap:0 16px;grid-template-columns:repeat(auto-fill,minmax(340px,1fr))}\n"
    ".tables{columns:380px;gap:16px;margin-bottom:16px}\n"
    "figure,section,aside{background:var(--card);border-radius:8px;margin:0 0 16px;"
    "padding:12px 16px;break-inside:avoid}aside{border-left:4px solid var(--p99)}\n"
    "figcaption,th{font-weight:600}figcaption span{float:right;margin-left:12px;font-size:13px}\n"
    "table{width:100%;border-collapse:collapse;font-variant-numeric:tabular-nums}\n"
    "td,th{text-align:right;padding:3px 0 3px 8px}td{border-top:1px solid var(--rule)}\n"
    "td:first-child,th:first-child{text-align:left;padding-left:0}td:first-child,th{white-space:"
    "nowrap}\n"
    "svg{width:100%;display:block}text{font-size:12px;fill:var(--dim)}line{stroke:var(--rule)}\n"
    "rect{fill:var(--rule);opacity:.5}path{fill:none;stroke:currentColor;stroke-width:2;"
    "stroke-linejoin:round;stroke-linecap:round}\n"
    ".p50{color:var(--p50)}.p99{color:var(--p99)}.good{color:var(--good)}.bad{color:var(--bad)}\n"
    "</style>\n";

static void write_element(FILE *file, const char *before, const char *text, const char *after)
{
    fputs(before, file);
    for (; *text; text++) {
        if (strchr("<>&\"'", *text)) {
            fprintf(file, "&#%d;", *text);
        } else {
            fputc(*text, file);
        }
    }
    fputs(after, file);
}

// 1, 2 or 5 times a power of ten, such that at most `count` of them cover `span`.
static double round_step(double span, int count)
{
    double rough = span / count, power = pow(10, floor(log10(rough)));
    return power * (rough <= power ? 1 : rough <= 2 * power ? 2 : rough <= 5 * power ? 5 : 10);
}

// NAN if none of the moments has a value.
static float highest(const Outcome *outcome, Series series, uint32_t first, uint32_t count)
{
    float found = NAN;
    for (uint32_t i = first; i < first + count && i < outcome->moments.count; i++) {
        found = fmaxf(found, outcome->moments.items[i].values[series]);
    }
    return found;
}

// A long run is thinned by keeping the highest of each few moments, so that no spike is hidden.
static void write_line(FILE *file, const Outcome *outcome, Series series, const char *style,
                       double top_value)
{
    uint32_t stride = outcome->moments.count / MOST_POINTS + 1;
    bool is_drawing = false;
    fprintf(file, "<path class=%s d='", style);
    for (uint32_t i = 0; i < outcome->moments.count; i += stride) {
        float value = highest(outcome, series, i, stride);
        if (!isnan(value)) {
            // A step of no length makes a lone point show.
            fprintf(file, "%c%.1f %.1f%s", is_drawing ? 'L' : 'M',
                    LEFT + WIDTH * outcome->moments.items[i].at_s / outcome->elapsed_s,
                    TOP + HEIGHT * (1 - value / top_value), is_drawing ? "" : "h0");
        }
        is_drawing = !isnan(value);
    }
    fputs("'/>", file);
}

// Returns the value at the top.
static double write_axes(FILE *file, double largest, double elapsed_s)
{
    double step = round_step(largest > 0 ? largest : 1, 5);
    int steps = (int)floor(largest / step) + 1;
    for (int i = 0; i <= steps; i++) {
        double y = TOP + HEIGHT * (1 - (double)i / steps);
        fprintf(file,
                "<line x1='%d' x2='%d' y1='%.1f' y2='%.1f'/>"
                "<text x='%d' y='%.1f' text-anchor='end'>%g</text>",
                LEFT, LEFT + WIDTH, y, y, LEFT - 6, y + 4, i * step);
    }
    double step_s = round_step(elapsed_s, 7);
    for (int i = 0; i * step_s <= elapsed_s; i++) {
        fprintf(file, "<text x='%.1f' y='%d' text-anchor='middle'>%g s</text>",
                LEFT + WIDTH * i * step_s / elapsed_s, TOP + HEIGHT + 20, i * step_s);
    }
    return steps * step;
}

static void write_plot(FILE *file, const Outcome *outcome, const Plot *plot, double ramp_s)
{
    float largest = highest(outcome, plot->series + plot->has_p99, 0, outcome->moments.count);
    if (isnan(largest)) {
        return;
    }
    write_element(file, "<figure><figcaption>", plot->title,
                  plot->has_p99 ? "<span class=p99>p99</span><span class=p50>median</span>" : "");
    write_element(file, "</figcaption><svg viewBox='0 0 440 190' role=img aria-label='",
                  plot->title, "'>");
    if (ramp_s > 0) {
        fprintf(file, "<rect x='%d' y='%d' width='%.1f' height='%d'><title>ramp</title></rect>",
                LEFT, TOP, WIDTH * fmin(ramp_s / outcome->elapsed_s, 1), HEIGHT);
    }
    double top_value = write_axes(file, largest, outcome->elapsed_s);
    if (plot->has_p99) {
        write_line(file, outcome, plot->series + 1, "p99", top_value);
    }
    write_line(file, outcome, plot->series, "p50", top_value);
    fputs("</svg></figure>\n", file);
}

static void write_tables(FILE *file, const Sheet *sheet)
{
    static const char *const OPENINGS[] = {
        [ROW_PLAIN] = "<tr>",
        [ROW_HEADING] = "<section><table><tr>",
        [ROW_GOOD] = "<tr class=good>",
        [ROW_BAD] = "<tr class=bad>",
    };
    for (uint32_t i = 0; i < sheet->rows.count; i++) {
        const Row *row = &sheet->rows.items[i];
        fputs(OPENINGS[row->style], file);
        for (int column = 0; column < SHEET_COLUMNS && row->cells[column]; column++) {
            write_element(file, row->style == ROW_HEADING ? "<th>" : "<td>", row->cells[column],
                          "");
        }
        if (row->remark) {
            write_element(file, "<td>", row->remark, "");
        }
        bool is_last = i + 1 == sheet->rows.count || row[1].style == ROW_HEADING;
        fputs(is_last ? "</table></section>\n" : "\n", file);
    }
}

void report_html(const Outcome *outcome, const Plan *plan, FILE *file)
{
    Sheet sheet = sheet_make(outcome, plan);
    fputs(HEAD, file);
    bool is_good = outcome_exit_status(outcome, plan) == EXIT_DONE;
    write_element(file, is_good ? "<header><h1>" : "<header><h1 class=bad>", sheet.verdict,
                  "</h1>");
    write_element(file, "<p>", sheet.title, "</p></header>\n");
    for (uint32_t i = 0; i < outcome->advice.count; i++) {
        write_element(file, "<aside>", outcome->advice.items[i], "</aside>\n");
    }
    fputs("<div class=tables>\n", file);
    write_tables(file, &sheet);
    fputs("</div>\n<div class=plots>\n", file);
    for (size_t i = 0; i < COUNT_OF(PLOTS); i++) {
        write_plot(file, outcome, &PLOTS[i], plan->find_capacity ? 0 : plan->ramp_s);
    }
    fputs("</div>\n</html>\n", file);
    sheet_free(&sheet);
}
