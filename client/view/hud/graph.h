// The last half minute of the connection: bytes, loss and prediction error.

#pragma once

#include "session/session.h"
#include "view/picture/field.h"

typedef enum Series {
    SERIES_KILOBYTES_S,
    SERIES_LOSS_PERCENT,
    SERIES_ERROR_CM, // the worst in each sample's time
    SERIES_COUNT,
} Series;

enum {
    GRAPH_SAMPLES = 60
};

// A zeroed one is empty. Zero it for each new session.
typedef struct Graph {
    float samples[SERIES_COUNT][GRAPH_SAMPLES]; // the newest last
    double sampled_s;                           // 0 before the first update
    uint64_t bytes, applied, missed;            // the totals then
    float worst_error_cm;
} Graph;

void graph_update(Graph *graph, const SessionStatus *status, double now_s);
void graph_draw(const Graph *graph, const Easel *easel);
// Where its panel ends, down the screen.
float graph_bottom(void);
