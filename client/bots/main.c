// drover-bots: load tests that also check what the clients see.

#include <errno.h>
#include <signal.h>

#include "bots/load_test.h"
#include "bots/report.h"
#include "net/enet_batch.h"
#include "net/enet_pool.h"
#include "os/log.h"

static const Log LOG = {.program = PROGRAM};

// Opened before the run, so that a wrong path does not waste one.
typedef struct Outputs {
    Tracer *tracer;
    FILE *html;
} Outputs;

static bool open_outputs(const Plan *plan, Outputs *outputs, Error *error)
{
    Output html = {OUTPUT_REPORT, .path = plan->html_path};
    Output trace = {OUTPUT_TRACE, plan->trace_path, .is_live = true, .log = &LOG};
    if (!outputs_check(&(OutputPlan){.outputs = {html, trace}}, error) ||
        (html.path && !(outputs->html = output_open_file(&html, error)))) {
        return false;
    }
    if (trace.path) {
        outputs->tracer = tracer_open(&trace, plan->trace_every, error);
    }
    return outputs->tracer || !plan->trace_path;
}

static bool close_outputs(const Plan *plan, Outputs *outputs)
{
    Error error;
    bool is_whole = tracer_close(outputs->tracer, &error);
    if (!is_whole) {
        log_error(&LOG, "%s", error.message);
    }
    if (outputs->html && (ferror(outputs->html) | fclose(outputs->html))) {
        log_error(&LOG, "cannot write %s: %s", plan->html_path, strerror(errno));
        is_whole = false;
    }
    return is_whole;
}

static void log_problems(const Outcome *outcome, const Plan *plan)
{
    for (uint32_t i = 0; i < outcome->advice.count; i++) {
        log_warning(&LOG, "%s", outcome->advice.items[i]);
    }
    for (uint32_t i = 0; i < outcome->tally.failure_count; i++) {
        const Failure *failure = &outcome->tally.failures[i];
        log_error(&LOG, "%u %s %s (%s): %s", failure->count, failure->count == 1 ? "bot" : "bots",
                  failure->was_in ? "dropped" : "failed", failure->reason, failure->first.message);
    }
    for (uint32_t i = 0; i < plan->requirements.count; i++) {
        const Requirement *requirement = &plan->requirements.items[i];
        Figure figure = requirement_figure(requirement, &outcome->figures);
        if (isnan(figure.value)) {
            log_error(&LOG, "%s was not met: nothing was measured", requirement->text);
        } else if (!requirement_holds(requirement, &outcome->figures)) {
            log_error(&LOG, "%s was not met: it is %g", requirement->text, figure.value);
        }
    }
}

static int run(Plan *plan, const Outputs *outputs)
{
    Error error;
    bool is_found = address_resolve(&plan->address, &error);
    if (plan->transport != TRANSPORT_WS) {
        enet_batch_check(&LOG);
    }
    Interrupt *interrupt = interrupt_create();
    Outcome *outcome = is_found ? load_test_run(plan, outputs->tracer, interrupt, &error)
                                : load_test_without_host(plan, &error);
    interrupt_destroy(interrupt);
    if (!outcome) {
        log_error(&LOG, "%s", error.message);
        return EXIT_FAILED;
    }

    if (plan->json) {
        report_json(outcome, plan, stdout);
    } else {
        bool is_output_taken = plan->trace_path && strcmp(plan->trace_path, "-") == 0;
        report_text(outcome, plan, is_output_taken ? stderr : stdout);
    }
    if (outputs->html) {
        report_html(outcome, plan, outputs->html);
    }
    int status = flags_finish_output(PROGRAM, outcome_exit_status(outcome, plan));
    log_problems(outcome, plan);
    outcome_destroy(outcome);
    return status;
}

int main(int argc, char **argv)
{
    signal(SIGPIPE, SIG_IGN);
    enet_pool_install();
    Plan plan;
    int status;
    if (plan_read(&plan, argc, argv, &status)) {
        Outputs outputs = {0};
        Error error;
        if (open_outputs(&plan, &outputs, &error)) {
            status = run(&plan, &outputs);
        } else {
            log_error(&LOG, "%s", error.message);
            status = EXIT_BAD_INPUT;
        }
        status = close_outputs(&plan, &outputs) ? status : EXIT_FAILED;
    }
    plan_free(&plan);
    return status;
}
