// The report for a terminal, and for programs.

#include "bots/report.h"

#include "base/character.h"
#include "base/json.h"
#include "bots/sheet.h"

enum {
    LABEL_WIDTH = 28,
    NUMBER_WIDTH = 9,
};

// Labels, remarks and the verdict may hold what a script or the server said.
void report_text(const Outcome *outcome, const Plan *plan, FILE *file)
{
    Sheet sheet = sheet_make(outcome, plan);
    fprintf(file, "%s\n", sheet.title);
    for (uint32_t i = 0; i < sheet.rows.count; i++) {
        const Row *row = &sheet.rows.items[i];
        const char *label = characters_show(&sheet.texts, row->cells[0]);
        const char *remark = characters_show(&sheet.texts, row->remark ? row->remark : "");
        if (row->style == ROW_HEADING) {
            fprintf(file, "\n%-*s", row->cells[1] ? LABEL_WIDTH + 2 : 0, label);
        } else {
            fprintf(file, "  %-*s", LABEL_WIDTH, label);
        }
        for (int column = 1; column < SHEET_COLUMNS && row->cells[column]; column++) {
            fprintf(file, "%*s", NUMBER_WIDTH, row->cells[column]);
        }
        fprintf(file, "%s%s\n", row->remark ? "  " : "", remark);
    }
    fprintf(file, "\n%s\n", characters_show(&sheet.texts, sheet.verdict));
    sheet_free(&sheet);
}

static void write_figure(Json *json, const char *key, const Figure *figure)
{
    if (figure->is_count && !isnan(figure->value)) {
        json_unsigned(json, key, (uint64_t)figure->value);
    } else {
        json_fixed(json, key, figure->value, 3);
    }
}

static void write_failures(Json *json, const Tally *tally)
{
    json_begin_array(json, "failures");
    for (uint32_t i = 0; i < tally->failure_count; i++) {
        const Failure *failure = &tally->failures[i];
        json_begin_object(json, NULL);
        json_text(json, "reason", failure->reason);
        json_unsigned(json, failure->was_in ? "dropped" : "failed", failure->count);
        json_text(json, "message", failure->first.message);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_requirements(Json *json, const Outcome *outcome, const Plan *plan)
{
    json_begin_array(json, "requirements");
    for (uint32_t i = 0; i < plan->requirements.count; i++) {
        const Requirement *requirement = &plan->requirements.items[i];
        json_begin_object(json, NULL);
        json_text(json, "require", requirement->text);
        Figure figure = requirement_figure(requirement, &outcome->figures);
        write_figure(json, "value", &figure);
        json_boolean(json, "met", requirement_holds(requirement, &outcome->figures));
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_capacity(Json *json, const Outcome *outcome, const Plan *plan)
{
    json_unsigned(json, "capacity", outcome->capacity);
    if (plan->match_size > 0) {
        json_unsigned(json, "capacity_rooms", outcome->capacity / plan->match_size);
    }
    json_text(json, "capacity_limit", outcome->capacity_limit);
    json_begin_array(json, "steps");
    for (uint32_t i = 0; i < outcome->steps.count; i++) {
        const Step *step = &outcome->steps.items[i];
        json_begin_object(json, NULL);
        json_unsigned(json, "bots", step->bots);
        if (plan->match_size > 0) {
            json_unsigned(json, "rooms", step->bots / plan->match_size);
        }
        json_fixed(json, "tick_p99_ms", step->tick_p99_ms, 3);
        json_text(json, "broken", step->broken);
        json_text(json, "bottleneck", step->blames_bots ? "bots" : NULL);
        json_end_object(json);
    }
    json_end_array(json);
}

void report_json(const Outcome *outcome, const Plan *plan, FILE *file)
{
    Json json = {0};
    json_begin_object(&json, NULL);
    for (uint32_t i = 0; i < outcome->figures.count; i++) {
        const Figure *figure = &outcome->figures.items[i];
        if ((plan->audit || !figure->needs_audit) && (plan->script.text || !figure->needs_script)) {
            write_figure(&json, figure->name, figure);
        }
    }
    json_fixed(&json, "memory_kb_per_bot", outcome->memory_kb_per_bot, 1);
    json_fixed(&json, "elapsed_s", outcome->elapsed_s, 3);
    json_text(&json, "ending", outcome->ending);
    json_text(&json, "bottleneck", figures_blame_bots(&outcome->figures) ? "bots" : NULL);
    write_failures(&json, &outcome->tally);
    if (plan->script.text) {
        scorecard_write_lists(&outcome->tally.scorecard, plan->script.path, &json);
    }
    write_requirements(&json, outcome, plan);
    if (plan->find_capacity) {
        write_capacity(&json, outcome, plan);
    }
    json_begin_array(&json, "advice");
    for (uint32_t i = 0; i < outcome->advice.count; i++) {
        json_text(&json, NULL, outcome->advice.items[i]);
    }
    json_end_array(&json);
    json_end_object(&json);
    json_print_line(&json, file);
    json_free(&json);
}
