#include "bench/nav_race.h"

#include <stdio.h>

typedef struct Lengths {
    double mean_excess, worst_excess; // Detour's, as a share of the true shortest
    uint32_t missed;
} Lengths;

Race race_of(double *ours, double *theirs)
{
    double ratios[RACE_TURNS];
    for (int turn = 0; turn < RACE_TURNS; turn++) {
        ratios[turn] = theirs[turn] / ours[turn];
    }
    return (Race){bench_median(ours, RACE_TURNS), bench_median(theirs, RACE_TURNS),
                  bench_median(ratios, RACE_TURNS)};
}

static double detour_length(DetourNav *detour, NavQuery query)
{
    return detour_nav_path(detour, query.from.x, query.from.y, query.to.x, query.to.y);
}

// Leaves only the queries that both can answer.
static Lengths compare_lengths(Nav *nav, DetourNav *detour, Queries *queries)
{
    Lengths lengths = {0};
    uint32_t kept = 0;
    for (uint32_t i = 0; i < queries->count; i++) {
        NavQuery query = queries->items[i];
        NavPath path = nav_find_path(nav, query);
        double theirs = detour_length(detour, query);
        lengths.missed += path.result == NAV_FOUND && theirs < 0;
        if (path.length > 0 && theirs >= 0) {
            lengths.mean_excess += theirs / path.length - 1;
            lengths.worst_excess = fmax(lengths.worst_excess, theirs / path.length - 1);
            queries->items[kept++] = query;
        }
    }
    queries->count = kept;
    lengths.mean_excess /= kept;
    return lengths;
}

static Race time_paths(Nav *nav, DetourNav *detour, const Queries *queries)
{
    double ours[RACE_TURNS], theirs[RACE_TURNS];
    for (int turn = 0; turn < RACE_TURNS; turn++) {
        double began = bench_cpu_seconds();
        for (uint32_t i = 0; i < queries->count; i++) {
            nav_find_path(nav, queries->items[i]);
        }
        double between = bench_cpu_seconds();
        for (uint32_t i = 0; i < queries->count; i++) {
            detour_length(detour, queries->items[i]);
        }
        theirs[turn] = (bench_cpu_seconds() - between) / queries->count;
        ours[turn] = (between - began) / queries->count;
    }
    return race_of(ours, theirs);
}

void race_report(Bench *bench, const char *place, const char *figure, double value,
                 const char *meaning)
{
    char name[128];
    snprintf(name, sizeof name, "%s_%s", place, figure);
    bench_figure(bench, name, value, NO_GOAL, meaning);
}

double race_paths(Bench *bench, const char *place, Nav *nav, DetourNav *detour, Queries queries)
{
    Lengths lengths = compare_lengths(nav, detour, &queries);
    Race race = time_paths(nav, detour, &queries);
    race_report(bench, place, "path_us", race.our_s * 1e6, "one shortest path");
    race_report(bench, place, "detour_path_us", race.detour_s * 1e6,
                "Detour's path, made straight");
    race_report(bench, place, "detour_mean_excess_percent", lengths.mean_excess * 100,
                "its length over the shortest; cut corners count for it");
    race_report(bench, place, "detour_worst_excess_percent", lengths.worst_excess * 100,
                "at worst");
    if (lengths.missed > 0) {
        race_report(bench, place, "detour_missed_paths", lengths.missed, "left out of both times");
    }
    ARRAY_FREE(&queries);
    return race.ratio;
}
