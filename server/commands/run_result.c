#include "commands/run_result.h"

#include <inttypes.h>

#include "base/character.h"
#include "bot_script/bot_script.h"
#include "os/clock.h"
#include "room/run/status.h"

// The trace and the recording are left out, like setting up: none is the simulation's cost.
static double mean_tick_ms(const RunResult *result)
{
    uint64_t total_ns = 0;
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        total_ns +=
            stage == STAGE_TRACE || stage == STAGE_RECORD ? 0 : result->times.stage_ns[stage];
    }
    return result->ticks ? ms_from_ns(total_ns) / (double)result->ticks : 0;
}

static void print_json(const RunResult *result, const RunOptions *options, FILE *file)
{
    char hash[HASH_TEXT_CAPACITY];
    Json json = {0};
    json_begin_object(&json, NULL);
    json_unsigned(&json, "ticks", result->ticks);
    json_unsigned(&json, "actors", result->actors);
    json_text(&json, "hash", status_spell_hash(result->hash, hash));
    json_unsigned(&json, "seed", result->seed);
    json_text(&json, "simd", SIMD_NAMES[result->simd]);
    json_unsigned(&json, "threads", result->threads);
    json_unsigned(&json, "contacts", result->totals.contacts);
    json_unsigned(&json, "crashes", result->totals.crashes);
    json_unsigned(&json, "penned", result->totals.penned);
    json_fixed(&json, "tick_ms", mean_tick_ms(result), 5);
    stage_times_write(&result->times, &(StageTimes){0}, &json);
    if (options->scorecard) {
        json_unsigned(&json, "checks_passed", options->scorecard->passed);
        json_unsigned(&json, "checks_failed", options->scorecard->failed);
        scorecard_write_lists(options->scorecard, options->bot_script->path, &json);
    }
    json_end_object(&json);
    json_print_line(&json, file);
    json_free(&json);
}

static void print_text(const RunResult *result, FILE *file)
{
    char time[32];
    fprintf(file, "ticks     %" PRIu64 " (%s)\n", result->ticks,
            status_spell_time(result->ticks, time, sizeof time));
    fprintf(file, "actors    %u\n", result->actors);
    fprintf(file, "penned    %" PRIu64 "\n", result->totals.penned);
    fprintf(file, "contacts  %" PRIu64 "\n", result->totals.contacts);
    fprintf(file, "crashes   %" PRIu64 "\n", result->totals.crashes);
    fprintf(file, "tick      %.3f ms (%s, %u thread%s)\n", mean_tick_ms(result),
            SIMD_NAMES[result->simd], result->threads, plural(result->threads));
    fprintf(file, "hash      %016" PRIx64 " (seed %" PRIu64 ")\n", result->hash, result->seed);
}

static void print_scorecard(const Scorecard *card, FILE *file)
{
    Arena texts = {0};
    fprintf(file, "checks    %" PRIu64 " passed, %" PRIu64 " failed\n", card->passed, card->failed);
    for (const CheckScore *check = card->checks; check < card->checks + card->check_count;
         check++) {
        fprintf(file, "  %-6s  %s: %" PRIu64 " passed, %" PRIu64 " failed\n",
                check->failed ? "FAILED" : "ok", characters_show(&texts, check->name),
                check->passed, check->failed);
    }
    for (const ErrorScore *error = card->errors; error < card->errors + card->error_count;
         error++) {
        fprintf(file, "  ERROR   line %u, %" PRIu64 " time%s: %s\n", error->line, error->count,
                error->count == 1 ? "" : "s", characters_show(&texts, error->cause));
    }
    for (const SpanScore *span = card->spans; span < card->spans + card->span_count; span++) {
        fprintf(file, "span      %s: %" PRIu64 " finished, %" PRIu64 " unfinished",
                characters_show(&texts, span->name), span->ms.count, span->unfinished);
        for (int i = 0; span->ms.count > 0 && i < PERCENTILE_COUNT; i++) {
            fprintf(file, ", %s %.0f ms", PERCENTILES[i].name,
                    histogram_percentile(&span->ms, PERCENTILES[i].percent));
        }
        fputc('\n', file);
    }
    arena_free(&texts);
}

void run_result_print(const RunResult *result, const RunOptions *options, bool as_json)
{
    if (as_json) {
        print_json(result, options, stdout);
        return;
    }
    FILE *file = run_traces_to_output(options) ? stderr : stdout;
    print_text(result, file);
    if (options->scorecard) {
        print_scorecard(options->scorecard, file);
    }
}
