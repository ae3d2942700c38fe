#include "view/hud/graph.h"

#include "view/hud/panel.h"

static const double SAMPLE_SECONDS = 0.5;

static const struct {
    const char *name, *unit;
    float least_top; // so that noise near zero stays flat
    Colour colour;
} SERIES[SERIES_COUNT] = {
    {"received", "kB/s", 2, 0xFF8FD3FF},
    {"frames lost", "%", 10, COLOUR_ALARM},
    {"prediction error", "cm", 10, COLOUR_ACCENT},
};

void graph_update(Graph *graph, const SessionStatus *status, double now_s)
{
    graph->worst_error_cm = float_max(graph->worst_error_cm, status->prediction_error_cm);
    double seconds = now_s - graph->sampled_s;
    if (graph->sampled_s > 0 && seconds < SAMPLE_SECONDS) {
        return;
    }
    float missed = (float)(status->frames_missed - graph->missed);
    float frames = (float)(status->frames_applied - graph->applied) + missed;
    const float newest[SERIES_COUNT] = {
        (float)((double)(status->bytes_received - graph->bytes) / seconds / 1000),
        frames > 0 ? 100 * missed / frames : 100,
        graph->worst_error_cm,
    };
    for (int i = 0; i < SERIES_COUNT && graph->sampled_s > 0; i++) {
        memmove(graph->samples[i], graph->samples[i] + 1, (GRAPH_SAMPLES - 1) * sizeof(float));
        graph->samples[i][GRAPH_SAMPLES - 1] = newest[i];
    }
    graph->sampled_s = now_s;
    graph->bytes = status->bytes_received;
    graph->applied = status->frames_applied;
    graph->missed = status->frames_missed;
    graph->worst_error_cm = 0;
}

static void draw_series(const Graph *graph, const Easel *easel, Series series, Box box)
{
    const float *samples = graph->samples[series];
    float peak = 0;
    for (int i = 0; i < GRAPH_SAMPLES; i++) {
        peak = float_max(peak, samples[i]);
    }
    float top = float_max(peak, SERIES[series].least_top);
    Colour colour = SERIES[series].colour;

    Vec2 points[GRAPH_SAMPLES + 2] = {box.max, {box.min.x, box.max.y}};
    for (int i = 0; i < GRAPH_SAMPLES; i++) {
        points[i + 2] = (Vec2){box.min.x + (box.max.x - box.min.x) * (float)i / (GRAPH_SAMPLES - 1),
                               box.max.y - (box.max.y - box.min.y) * samples[i] / top};
    }
    brush_box(easel->screen, box, 0, 0x14FFFFFF);
    brush_polygon(easel->screen, points, GRAPH_SAMPLES + 2, colour_faded(colour, 0.3f));
    brush_polyline(easel->screen, points + 2, GRAPH_SAMPLES, false, 1.5f, colour);

    TextStyle style = {.size = 12, .colour = COLOUR_QUIET_TEXT};
    panel_print(easel, (Vec2){box.min.x, box.min.y - 11}, style, "%s", SERIES[series].name);
    style = (TextStyle){.size = 12, .colour = colour, .align = ALIGN_RIGHT};
    panel_print(easel, (Vec2){box.max.x, box.min.y - 11}, style, "%.1f %s, peak %.1f",
                samples[GRAPH_SAMPLES - 1], SERIES[series].unit, peak);
}

static const float TOP = 72, ROW_HEIGHT = 62;

float graph_bottom(void)
{
    return TOP + ROW_HEIGHT * SERIES_COUNT + 14;
}

void graph_draw(const Graph *graph, const Easel *easel)
{
    Box panel = {{easel->size.x - PANEL_MARGIN - 280, TOP},
                 {easel->size.x - PANEL_MARGIN, graph_bottom()}};
    panel_draw(easel, panel);
    for (int i = 0; i < SERIES_COUNT; i++) {
        float top = panel.min.y + 28 + ROW_HEIGHT * (float)i;
        draw_series(graph, easel, i, (Box){{panel.min.x + 12, top}, {panel.max.x - 12, top + 36}});
    }
}
