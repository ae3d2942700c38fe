// Percentiles of any number of samples, in a fixed space. A zeroed histogram is empty.
//
// Buckets widen with the value, so a percentile is high by less than 1%, and never low.

#pragma once

#include <stdint.h>

enum {
    HISTOGRAM_PRECISION_BITS = 7,
    HISTOGRAM_BUCKETS = (32 - HISTOGRAM_PRECISION_BITS + 1) << HISTOGRAM_PRECISION_BITS,
};

typedef struct Histogram {
    uint64_t count;
    uint32_t largest; // in thousandths
    uint64_t buckets[HISTOGRAM_BUCKETS];
} Histogram;

// Keeps values from 0 to four million, to a thousandth. What is not a number counts as the largest.
void histogram_add(Histogram *histogram, double value);
void histogram_merge(Histogram *into, const Histogram *from);

// The least value that so many percent of the samples do not exceed; NAN if there are none.
double histogram_percentile(const Histogram *histogram, double percent);

typedef struct Percentile {
    const char *name;
    double percent;
} Percentile;

enum {
    PERCENTILE_COUNT = 4
};

// Those that reports give.
extern const Percentile PERCENTILES[PERCENTILE_COUNT];
