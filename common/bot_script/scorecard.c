#include "bot_script/scorecard.h"

#include <assert.h>
#include <math.h>

#include "base/text.h"

ScoreKey score_key(const char *name)
{
    ScoreKey key;
    size_t size = 0;
    for (; name[size]; size++) {
        assert(size < LIMIT_NAME_BYTES);
        uint8_t byte = (uint8_t)name[size], letter = byte | 0x20;
        bool stays =
            byte >= 0x80 || (letter >= 'a' && letter <= 'z') || (byte >= '0' && byte <= '9');
        key.text[size] = (char)(stays ? byte : '_');
    }
    key.text[size] = '\0';
    return key;
}

// These three give null if the entry is new, and there is no room for it.

static CheckScore *find_check(Scorecard *card, const char *name)
{
    for (uint32_t i = 0; i < card->check_count; i++) {
        if (strcmp(card->checks[i].name, name) == 0) {
            return &card->checks[i];
        }
    }
    ScoreKey key = score_key(name);
    for (uint32_t i = 0; i < card->check_count; i++) {
        if (strcmp(card->checks[i].key.text, key.text) == 0) {
            return &card->checks[i];
        }
    }
    if (card->check_count == LIMIT_BOT_CHECKS) {
        return NULL;
    }
    CheckScore *check = &card->checks[card->check_count++];
    *check = (CheckScore){.key = key};
    text_copy(check->name, sizeof check->name, name);
    return check;
}

static ErrorScore *find_error(Scorecard *card, const char *cause, uint32_t line, uint32_t bot)
{
    for (uint32_t i = 0; i < card->error_count; i++) {
        if (card->errors[i].line == line) {
            return &card->errors[i];
        }
    }
    if (card->error_count == MOST_ERROR_LINES) {
        return NULL;
    }
    ErrorScore *error = &card->errors[card->error_count++];
    *error = (ErrorScore){.line = line, .bot = bot};
    text_copy(error->cause, sizeof error->cause, cause);
    return error;
}

static SpanScore *find_span(Scorecard *card, const char *name)
{
    ScoreKey key = score_key(name);
    for (uint32_t i = 0; i < card->span_count; i++) {
        if (strcmp(card->spans[i].key.text, key.text) == 0) {
            return &card->spans[i];
        }
    }
    if (card->span_count == LIMIT_BOT_SPANS) {
        return NULL;
    }
    SpanScore *span = &card->spans[card->span_count++];
    memset(span, 0, sizeof *span);
    span->key = key;
    text_copy(span->name, sizeof span->name, name);
    return span;
}

static void add_to_check(CheckScore *check, uint64_t passed, uint64_t failed, uint32_t line,
                         uint32_t bot)
{
    if (!check) {
        return;
    }
    if (check->failed == 0) {
        check->line = line;
        check->bot = bot;
    }
    check->passed += passed;
    check->failed += failed;
}

void scorecard_add_check(Scorecard *card, const char *name, bool holds, uint32_t line, uint32_t bot)
{
    card->passed += holds;
    card->failed += !holds;
    add_to_check(find_check(card, name), holds, !holds, line, bot);
}

void scorecard_add_error(Scorecard *card, const char *cause, uint32_t line, uint32_t bot)
{
    card->failed++;
    ErrorScore *error = find_error(card, cause, line, bot);
    if (error) {
        error->count++;
    }
}

void scorecard_add_span(Scorecard *card, const char *name, double seconds)
{
    SpanScore *span = find_span(card, name);
    if (span && isnan(seconds)) {
        span->unfinished++;
    } else if (span) {
        histogram_add(&span->ms, seconds * 1000);
    }
}

void scorecard_merge(Scorecard *into, const Scorecard *from)
{
    into->passed += from->passed;
    into->failed += from->failed;
    for (const CheckScore *check = from->checks; check < from->checks + from->check_count;
         check++) {
        add_to_check(find_check(into, check->name), check->passed, check->failed, check->line,
                     check->bot);
    }
    for (const ErrorScore *error = from->errors; error < from->errors + from->error_count;
         error++) {
        ErrorScore *sum = find_error(into, error->cause, error->line, error->bot);
        if (sum) {
            sum->count += error->count;
        }
    }
    for (const SpanScore *span = from->spans; span < from->spans + from->span_count; span++) {
        SpanScore *sum = find_span(into, span->name);
        if (sum) {
            sum->unfinished += span->unfinished;
            histogram_merge(&sum->ms, &span->ms);
        }
    }
}

void scorecard_clear(Scorecard *card)
{
    card->passed = card->failed = 0;
    card->check_count = card->error_count = card->span_count = 0;
}

static void log_failure(const Log *log, const char *path, uint32_t line, uint32_t bot,
                        const char *text)
{
    Json fields = {0};
    json_text(&fields, "file", path);
    json_unsigned(&fields, "line", line);
    json_unsigned(&fields, "bot", bot);
    log_event(log, LOG_WARNING, "check_failed", &fields, "%s:%u: %s (bot %u was the first)", path,
              line, text, bot);
}

void scorecard_log_news(Scorecard *card, const char *path, const Log *log)
{
    for (CheckScore *check = card->checks; check < card->checks + card->check_count; check++) {
        if (check->failed > 0 && !check->is_logged) {
            char text[sizeof check->name + sizeof "the check \"\" failed"];
            snprintf(text, sizeof text, "the check \"%s\" failed", check->name);
            log_failure(log, path, check->line, check->bot, text);
            check->is_logged = true;
        }
    }
    for (ErrorScore *error = card->errors; error < card->errors + card->error_count; error++) {
        if (!error->is_logged) {
            log_failure(log, path, error->line, error->bot, error->cause);
            error->is_logged = true;
        }
    }
}

static void write_spans(const Scorecard *card, Json *json)
{
    json_begin_array(json, "spans");
    for (const SpanScore *span = card->spans; span < card->spans + card->span_count; span++) {
        json_begin_object(json, NULL);
        json_text(json, "name", span->name);
        json_unsigned(json, "count", span->ms.count);
        json_unsigned(json, "unfinished", span->unfinished);
        for (int i = 0; i < PERCENTILE_COUNT; i++) {
            char key[16];
            snprintf(key, sizeof key, "%s_ms", PERCENTILES[i].name);
            json_fixed(json, key, histogram_percentile(&span->ms, PERCENTILES[i].percent), 3);
        }
        json_end_object(json);
    }
    json_end_array(json);
}

void scorecard_write_lists(const Scorecard *card, const char *path, Json *json)
{
    json_begin_array(json, "checks");
    for (const CheckScore *check = card->checks; check < card->checks + card->check_count;
         check++) {
        json_begin_object(json, NULL);
        json_text(json, "name", check->name);
        json_unsigned(json, "passed", check->passed);
        json_unsigned(json, "failed", check->failed);
        json_end_object(json);
    }
    json_end_array(json);
    json_begin_array(json, "script_errors");
    for (const ErrorScore *error = card->errors; error < card->errors + card->error_count;
         error++) {
        json_begin_object(json, NULL);
        json_text(json, "file", path);
        json_unsigned(json, "line", error->line);
        json_text(json, "message", error->cause);
        json_unsigned(json, "count", error->count);
        json_end_object(json);
    }
    json_end_array(json);
    write_spans(card, json);
}
