// A bucket is numbered as a float is laid out: an exponent, then the bits after the leading one.

#include "base/histogram.h"

#include <math.h>

enum {
    PER_OCTAVE = 1 << HISTOGRAM_PRECISION_BITS
};

const Percentile PERCENTILES[PERCENTILE_COUNT] = {
    {"p50", 50}, {"p90", 90}, {"p99", 99}, {"max", 100}};

static uint32_t bucket_of(uint32_t value)
{
    if (value < PER_OCTAVE) {
        return value;
    }
    uint32_t shift = 31 - (uint32_t)__builtin_clz(value) - HISTOGRAM_PRECISION_BITS;
    return shift * PER_OCTAVE + (value >> shift);
}

static double top_of(uint32_t bucket)
{
    uint32_t shift = bucket < PER_OCTAVE ? 0 : bucket / PER_OCTAVE - 1;
    return (double)(((uint64_t)(bucket - shift * PER_OCTAVE + 1) << shift) - 1);
}

void histogram_add(Histogram *histogram, double value)
{
    uint32_t thousandths = (uint32_t)fmax(fmin(value * 1000 + 0.5, UINT32_MAX), 0);
    histogram->buckets[bucket_of(thousandths)]++;
    histogram->count++;
    if (thousandths > histogram->largest) {
        histogram->largest = thousandths;
    }
}

void histogram_merge(Histogram *into, const Histogram *from)
{
    for (uint32_t bucket = 0, last = bucket_of(from->largest); bucket <= last; bucket++) {
        into->buckets[bucket] += from->buckets[bucket];
    }
    into->count += from->count;
    if (from->largest > into->largest) {
        into->largest = from->largest;
    }
}

double histogram_percentile(const Histogram *histogram, double percent)
{
    if (histogram->count == 0) {
        return NAN;
    }
    double rank = fmax(ceil((double)histogram->count * percent / 100), 1);
    uint32_t bucket = 0;
    for (uint64_t seen = histogram->buckets[0]; (double)seen < rank;) {
        seen += histogram->buckets[++bucket];
    }
    return fmin(top_of(bucket), histogram->largest) / 1000;
}
