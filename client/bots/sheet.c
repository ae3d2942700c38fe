// Chooses what people are shown of a run, and in which words.

#include "bots/sheet.h"

#include <inttypes.h>

static const char *spell(Sheet *sheet, double value, bool is_count)
{
    int decimals = is_count || value >= 1000 ? 0 : value >= 10 ? 1 : 2;
    return isnan(value) ? "-" : arena_format(&sheet->texts, "%.*f", decimals, value);
}

static void add_row(Sheet *sheet, Row row)
{
    ARRAY_PUSH(&sheet->rows, row);
}

static void add_figure(Sheet *sheet, const Outcome *outcome, const char *label, const char *name)
{
    const Figure *figure = figures_find(&outcome->figures, name);
    add_row(sheet, (Row){.cells = {label, spell(sheet, figure->value, figure->is_count)}});
}

// A count that should be zero.
static void add_faults(Sheet *sheet, const Outcome *outcome, const char *label, const char *name)
{
    add_figure(sheet, outcome, label, name);
    if (figures_value(&outcome->figures, name) > 0) {
        sheet->rows.items[sheet->rows.count - 1].style = ROW_BAD;
    }
}

static void add_heading(Sheet *sheet, const char *label)
{
    add_row(sheet, (Row){ROW_HEADING, .cells = {label}});
}

static void add_bots(Sheet *sheet, const Outcome *outcome, const Plan *plan)
{
    add_heading(sheet, "Bots");
    add_figure(sheet, outcome, "connected", "connected");
    if (plan->behaviour == BEHAVIOUR_CHURN) {
        add_figure(sheet, outcome, "joins", "joins");
    }
    add_faults(sheet, outcome, "failed", "failed");
    add_faults(sheet, outcome, "dropped", "dropped");
    for (uint32_t i = 0; i < outcome->tally.failure_count; i++) {
        const Failure *failure = &outcome->tally.failures[i];
        const char *label = arena_format(&sheet->texts, "%s: %s",
                                         failure->was_in ? "dropped" : "failed", failure->reason);
        add_row(
            sheet,
            (Row){ROW_BAD, {label, spell(sheet, failure->count, true)}, failure->first.message});
    }
    add_figure(sheet, outcome, "actors in view, mean", "visible_mean");
}

static Row percentile_row(Sheet *sheet, const char *label, const Histogram *histogram)
{
    Row row = {.cells = {label}};
    for (int i = 0; i < PERCENTILE_COUNT; i++) {
        row.cells[1 + i] =
            spell(sheet, histogram_percentile(histogram, PERCENTILES[i].percent), false);
    }
    return row;
}

static void add_measure(Sheet *sheet, const Outcome *outcome, Measure measure)
{
    const MeasureSpelling *spelling = &MEASURE_SPELLINGS[measure];
    const char *label = arena_format(&sheet->texts, "%s, %s", spelling->label, spelling->unit);
    add_row(sheet, percentile_row(sheet, label, &outcome->tally.measures[measure]));
}

static void add_percentile_heading(Sheet *sheet, const char *label)
{
    Row row = {ROW_HEADING, .cells = {label}};
    for (int i = 0; i < PERCENTILE_COUNT; i++) {
        row.cells[1 + i] = PERCENTILES[i].name;
    }
    add_row(sheet, row);
}

static void add_timings(Sheet *sheet, const Outcome *outcome)
{
    add_percentile_heading(sheet, "Timings");
    for (int measure = 0; measure < MEASURE_COUNT; measure++) {
        if (measure != MEASURE_ERROR_CM) {
            add_measure(sheet, outcome, measure);
        }
    }
    add_heading(sheet, "Load");
    add_figure(sheet, outcome, "server's late ticks, %", "late_ticks_percent");
    add_figure(sheet, outcome, "bots' late work, %", "bots_late_percent");
    add_figure(sheet, outcome, "bots' threads busy, %", "bots_busy_percent");
    add_row(sheet, (Row){.cells = {"memory for each bot, KB",
                                   spell(sheet, outcome->memory_kb_per_bot, true)}});
}

static void add_traffic(Sheet *sheet, const Outcome *outcome)
{
    add_heading(sheet, "Bytes a second");
    add_figure(sheet, outcome, "for each actor in view", "bytes_per_actor_s");
    add_figure(sheet, outcome, "to each bot", "bytes_per_client_s");
    for (int content = 0; content <= CONTENT_COUNT; content++) {
        const char *name = content < CONTENT_COUNT ? CONTENT_NAMES[content] : "transport";
        add_figure(sheet, outcome, arena_format(&sheet->texts, "of which %s", name),
                   arena_format(&sheet->texts, "%s_bytes_per_client_s", name));
    }
}

static void add_audit(Sheet *sheet, const Outcome *outcome)
{
    add_heading(sheet, "Audit");
    add_figure(sheet, outcome, "bots checked", "audited");
    add_faults(sheet, outcome, "missing actors", "missing");
    add_faults(sheet, outcome, "ghosts", "ghosts");
    add_faults(sheet, outcome, "stale properties", "stale");
    add_percentile_heading(sheet, "Accuracy");
    add_measure(sheet, outcome, MEASURE_ERROR_CM);
}

static void add_check(Sheet *sheet, const char *label, uint64_t passed, uint64_t failed,
                      const char *remark)
{
    add_row(sheet,
            (Row){failed > 0 ? ROW_BAD : ROW_PLAIN,
                  {label, spell(sheet, (double)passed, true), spell(sheet, (double)failed, true)},
                  remark});
}

static void add_scorecard(Sheet *sheet, const Scorecard *card)
{
    add_row(sheet, (Row){ROW_HEADING, .cells = {"Checks", "passed", "failed"}});
    for (const CheckScore *check = card->checks; check < card->checks + card->check_count;
         check++) {
        add_check(sheet, check->name, check->passed, check->failed,
                  check->failed ? arena_format(&sheet->texts, "first at line %u", check->line)
                                : NULL);
    }
    for (const ErrorScore *error = card->errors; error < card->errors + card->error_count;
         error++) {
        add_check(sheet, arena_format(&sheet->texts, "error at line %u", error->line), 0,
                  error->count, error->cause);
    }
    add_check(sheet, "in all", card->passed, card->failed, NULL);

    if (card->span_count > 0) {
        add_percentile_heading(sheet, "Spans");
    }
    for (const SpanScore *span = card->spans; span < card->spans + card->span_count; span++) {
        Row row =
            percentile_row(sheet, arena_format(&sheet->texts, "%s, ms", span->name), &span->ms);
        row.remark = arena_format(&sheet->texts, "%" PRIu64 " finished, %" PRIu64 " unfinished",
                                  span->ms.count, span->unfinished);
        add_row(sheet, row);
    }
}

static void add_steps(Sheet *sheet, const Outcome *outcome, const Plan *plan)
{
    add_row(sheet, (Row){ROW_HEADING, .cells = {"Steps", "tick p99"}});
    for (uint32_t i = 0; i < outcome->steps.count; i++) {
        const Step *step = &outcome->steps.items[i];
        const char *label = plan_spell_load(plan, step->bots, &sheet->texts);
        const char *remark = arena_format(
            &sheet->texts, "%s%s%s", step->broken ? "broke: " : "held",
            step->broken ? step->broken : "", step->blames_bots ? " (the bots fell behind)" : "");
        add_row(sheet, (Row){step->broken ? ROW_BAD : ROW_GOOD,
                             {label, spell(sheet, step->tick_p99_ms, false)},
                             remark});
    }
}

static void add_requirements(Sheet *sheet, const Outcome *outcome, const Plan *plan)
{
    add_heading(sheet, "Requirements");
    for (uint32_t i = 0; i < plan->requirements.count; i++) {
        const Requirement *requirement = &plan->requirements.items[i];
        Figure figure = requirement_figure(requirement, &outcome->figures);
        bool holds = requirement_holds(requirement, &outcome->figures);
        add_row(sheet, (Row){holds ? ROW_GOOD : ROW_BAD,
                             {requirement->text, spell(sheet, figure.value, figure.is_count)},
                             holds ? "met" : "NOT MET"});
    }
}

static const char *find_verdict(Sheet *sheet, const Outcome *outcome, const Plan *plan)
{
    int status = outcome_exit_status(outcome, plan);
    const double *sums = outcome->tally.sums;
    if (status == EXIT_FAILED) {
        return "Some bots failed or were dropped.";
    }
    if (plan->match_size > 0) {
        return arena_format(
            &sheet->texts, "The most rooms that held: %u, with %u in each. What stopped more: %s.",
            outcome->capacity / plan->match_size, plan->match_size, outcome->capacity_limit);
    }
    if (plan->find_capacity) {
        return arena_format(&sheet->texts, "The most bots that held: %u. What stopped more: %s.",
                            outcome->capacity, outcome->capacity_limit);
    }
    if (status == EXIT_UNMET) {
        return "A requirement was not met.";
    }
    if (outcome->tally.scorecard.failed > 0) {
        return "No bot failed or was dropped, but some of the script's checks failed.";
    }
    if (sums[SUM_MISSING] + sums[SUM_GHOSTS] + sums[SUM_STALE] > 0) {
        return "No bot failed or was dropped, but the audit found faults.";
    }
    return plan->requirements.count > 0
               ? "No bot failed or was dropped, and every requirement was met."
               : "No bot failed or was dropped.";
}

static const char *find_title(Sheet *sheet, const Outcome *outcome, const Plan *plan)
{
    const Conditions *network = &plan->conditions;
    const char *emulated =
        conditions_are_perfect(network)
            ? ""
            : arena_format(&sheet->texts,
                           " with %g%% loss, %g%% duplicates, %g ms latency and %g ms jitter",
                           network->loss_percent, network->duplicate_percent,
                           network->latency_s * 1000, network->jitter_s * 1000);
    return arena_format(&sheet->texts, "%s: %s over %s%s, %.1f s (%s)", plan->address.text,
                        plan->script.text ? plan->script.path : BEHAVIOUR_NAMES[plan->behaviour],
                        TRANSPORT_NAMES[plan->transport], emulated, outcome->elapsed_s,
                        outcome->ending);
}

Sheet sheet_make(const Outcome *outcome, const Plan *plan)
{
    Sheet sheet = {0};
    sheet.title = find_title(&sheet, outcome, plan);
    sheet.verdict = find_verdict(&sheet, outcome, plan);
    if (plan->find_capacity) {
        add_steps(&sheet, outcome, plan);
    }
    add_bots(&sheet, outcome, plan);
    if (outcome->tally.sums[SUM_CONNECTED] > 0) {
        if (plan->script.text) {
            add_scorecard(&sheet, &outcome->tally.scorecard);
        }
        add_timings(&sheet, outcome);
        add_traffic(&sheet, outcome);
        if (plan->audit) {
            add_audit(&sheet, outcome);
        }
    }
    if (plan->requirements.count > 0) {
        add_requirements(&sheet, outcome, plan);
    }
    return sheet;
}

void sheet_free(Sheet *sheet)
{
    ARRAY_FREE(&sheet->rows);
    arena_free(&sheet->texts);
}
