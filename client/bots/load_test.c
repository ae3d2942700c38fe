// A run is a row of waits, each of which keeps the tallies, the timeline and the progress line up
// to date, and gives up as soon as the run has a reason to end.

#include "bots/load_test.h"

#include <poll.h>
#include <unistd.h>

#include "base/memory.h"
#include "bots/bot_pool.h"
#include "bots/capacity.h"
#include "bots/progress.h"
#include "os/clock.h"
#include "os/log.h"
#include "os/peak_memory.h"

enum {
    NAP_MS = 10,
    STEP_ARRIVALS_PER_SECOND = 250, // where no ramp is given
};

static const double SETTLE_S = 0.5;

typedef struct LoadTest {
    const Plan *plan;
    const Interrupt *interrupt;
    Board board;
    BotPool *pool;
    Progress progress;
    Outcome *outcome;
    uint32_t most_present;
    double next_moment_s;

    Tally fresh;  // on its way into the next two
    Tally moment; // since the last one on the timeline
    Tally stage;  // since the start, or since this step's
} LoadTest;

static double elapsed_s(const LoadTest *test)
{
    return clock_now_seconds() - test->board.started_s;
}

static void file_fresh(LoadTest *test)
{
    tally_merge(&test->moment, &test->fresh);
    tally_merge(&test->stage, &test->fresh);
    tally_clear(&test->fresh);
    scorecard_log_news(&test->stage.scorecard, test->plan->script.path, &test->board.log);
}

static void collect(LoadTest *test)
{
    bot_pool_collect(test->pool, &test->fresh);
    file_fresh(test);
}

static void record_moment(LoadTest *test)
{
    collect(test);
    Figures figures;
    figures_compute(&test->moment, &figures);
    tally_clear(&test->moment);
    Moment moment = moment_make(elapsed_s(test), test->board.present, &figures);
    ARRAY_PUSH(&test->outcome->moments, moment);
    progress_show(&test->progress, &moment, test->board.wanted, &test->stage);
}

// Null while the run goes on.
static const char *find_ending(const LoadTest *test)
{
    const Board *board = &test->board;
    if (interrupt_signal(test->interrupt)) {
        return "interrupted";
    }
    if (board->has_lost_trace) {
        return "the trace was closed";
    }
    if (board->wanted >= test->plan->bots && board->beaten >= board->wanted &&
        board->admitted == 0) {
        return "no bots left";
    }
    return test->plan->duration_s > 0 && elapsed_s(test) >= test->plan->duration_s ? "finished"
                                                                                   : NULL;
}

// Lets a little time pass. False once the run is over.
static bool carry_on(LoadTest *test)
{
    if (!test->outcome->ending) {
        poll(NULL, 0, NAP_MS);
        uint32_t present = test->board.present;
        test->most_present = present > test->most_present ? present : test->most_present;
        if (elapsed_s(test) >= test->next_moment_s) {
            record_moment(test);
            test->next_moment_s = floor(elapsed_s(test)) + 1;
        }
        test->outcome->ending = find_ending(test);
    }
    return !test->outcome->ending;
}

static bool wait_for(LoadTest *test, double seconds)
{
    for (double until_s = elapsed_s(test) + seconds; elapsed_s(test) < until_s && carry_on(test);) {
    }
    return !test->outcome->ending;
}

static bool ramp_up(LoadTest *test, uint32_t bots, double ramp_s)
{
    uint32_t from = test->board.wanted;
    for (double start_s = elapsed_s(test), gone_s; (gone_s = elapsed_s(test) - start_s) < ramp_s;) {
        test->board.wanted = from + (uint32_t)ceil((bots - from) * gone_s / ramp_s);
        if (!carry_on(test)) {
            return false;
        }
    }
    test->board.wanted = bots;
    return true;
}

static void start_steady_state(LoadTest *test)
{
    collect(test);
    tally_start_steady_state(&test->stage);
}

static void hold_load(LoadTest *test)
{
    if (ramp_up(test, test->plan->bots, test->plan->ramp_s) && test->plan->ramp_s > 0) {
        start_steady_state(test);
    }
    wait_for(test, INFINITY);
}

// Brings the number of bots to `bots`, and measures them. It always comes up from the most that
// have held, so that every step has arrivals to time. False if the run ended first.
static bool take_step(LoadTest *test, uint32_t held, uint32_t bots)
{
    Board *board = &test->board;
    const Plan *plan = test->plan;
    if (held < board->wanted) {
        board->wanted = held;
        wait_for(test, SETTLE_S + plan->conditions.latency_s * 2); // for their seats to be free
    }
    collect(test);
    if (test->outcome->ending) {
        return false;
    }
    tally_clear(&test->stage);
    board->round++;
    double brisk_s = (double)(bots - board->wanted) / STEP_ARRIVALS_PER_SECOND;
    ramp_up(test, bots, plan->ramp_s > 0 ? plan->ramp_s : brisk_s);
    wait_for(test, 2 * TICK_SECONDS); // for those that failed before to set out again
    while (board->admitted + board->beaten < bots && carry_on(test)) {
    }
    wait_for(test, SETTLE_S);

    start_steady_state(test);
    if (!tally_has_failures(&test->stage)) {
        wait_for(test, plan->step_s);
        collect(test);
    }
    test->stage.sums[SUM_CONNECTED] = board->admitted;
    return !test->outcome->ending;
}

static Step judge_step(LoadTest *test, uint32_t bots)
{
    Figures figures;
    figures_compute(&test->stage, &figures);
    Step step = {bots, figures_value(&figures, "tick_p99_ms"), NULL, figures_blame_bots(&figures)};
    for (uint32_t i = 0; i < test->plan->requirements.count && !step.broken; i++) {
        const Requirement *requirement = &test->plan->requirements.items[i];
        step.broken = requirement_holds(requirement, &figures) ? NULL : requirement->text;
    }
    if (tally_has_failures(&test->stage)) {
        step.broken = arena_copy_text(&test->outcome->texts, test->stage.failures[0].first.message);
    }
    return step;
}

static void find_capacity(LoadTest *test)
{
    Outcome *outcome = test->outcome;
    CapacitySearch search = {0};
    uint32_t bots = test->plan->bots;
    uint32_t size = test->plan->match_size ? test->plan->match_size : 1; // it counts in these
    outcome->capacity_limit = test->plan->tokens.listed.count ? "there are tokens for no more bots"
                              : test->plan->match_size ? "the tool runs no more bots than this"
                                                       : "a room holds no more than this";
    while (bots > 0 && take_step(test, search.held * size, bots)) {
        Step step = judge_step(test, bots);
        ARRAY_PUSH(&outcome->steps, step);
        status_line_clear(&test->progress.line);
        log_info(&(Log){.program = PROGRAM}, "%s: %s%s",
                 plan_spell_load(test->plan, bots, &outcome->texts),
                 step.broken ? "broke: " : "held", step.broken ? step.broken : "");
        if (!step.broken) {
            outcome->capacity = bots;
            outcome->tally = test->stage;
        } else {
            outcome->capacity_limit = step.blames_bots && !tally_has_failures(&test->stage)
                                          ? "the bots fell behind, so the server may hold more"
                                          : step.broken;
        }
        bots = size * capacity_next(&search, bots / size, test->board.admitted / size, !step.broken,
                                    plan_most_bots(test->plan) / size);
    }
    if (bots > 0) {
        outcome->capacity_limit = "the search was cut short";
    } else {
        outcome->ending = "finished";
    }
}

static void conclude(LoadTest *test)
{
    Outcome *outcome = test->outcome;
    outcome->elapsed_s = elapsed_s(test);
    uint32_t threads = bot_pool_threads(test->pool);
    bot_pool_stop(test->pool, &test->fresh);
    // A search breaks things on purpose. But if the server is gone, that is the news.
    bool is_server_gone = test->board.admitted == 0;
    file_fresh(test);
    if (outcome->capacity == 0 || is_server_gone) {
        outcome->tally = test->stage;
    }
    status_line_clear(&test->progress.line);
    figures_compute(&outcome->tally, &outcome->figures);
    outcome_judge_bots(outcome, test->plan, threads);
}

static void destroy(LoadTest *test)
{
    for (uint32_t i = 0; i < test->board.rooms.count; i++) {
        shared_room_end(&test->board.rooms.items[i]);
    }
    ARRAY_FREE(&test->board.rooms);
    free(test);
}

Outcome *load_test_run(const Plan *plan, Tracer *tracer, const Interrupt *interrupt, Error *error)
{
    LoadTest *test = MEMORY_NEW(LoadTest);
    test->plan = test->board.plan = plan;
    test->interrupt = interrupt;
    test->progress = progress_start(plan);
    test->next_moment_s = 1;
    test->board.started_s = clock_now_seconds();
    test->board.log = status_line_log(&test->progress.line, PROGRAM);
    ARRAY_RESIZE(&test->board.rooms, plan_most_rooms(plan));
    for (uint32_t i = 0; i < test->board.rooms.count; i++) {
        shared_room_begin(&test->board.rooms.items[i]);
    }
    double bare_kb = peak_memory_kb(getpid());
    test->pool = bot_pool_start(&test->board, tracer, error);
    if (!test->pool) {
        destroy(test);
        return NULL;
    }

    double ready_kb =
        peak_memory_kb(getpid()); // with sockets for all the bots that it may come to have
    Outcome *outcome = test->outcome = MEMORY_NEW(Outcome);
    if (bot_pool_advice(test->pool)) {
        ARRAY_PUSH(&outcome->advice, bot_pool_advice(test->pool));
    }
    if (plan->find_capacity) {
        find_capacity(test);
    } else {
        hold_load(test);
    }
    conclude(test);
    double playing_kb =
        test->most_present ? (peak_memory_kb(getpid()) - ready_kb) / test->most_present : NAN;
    outcome->memory_kb_per_bot = (ready_kb - bare_kb) / plan_most_bots(plan) + playing_kb;
    destroy(test);
    return outcome;
}

Outcome *load_test_without_host(const Plan *plan, const Error *cause)
{
    Outcome *outcome = MEMORY_NEW(Outcome);
    outcome->ending = outcome->capacity_limit = "no bots left";
    outcome->memory_kb_per_bot = NAN;
    for (uint32_t i = 0; i < plan->bots; i++) {
        tally_add_failure(&outcome->tally, "no_such_host", false, cause->message);
    }
    figures_compute(&outcome->tally, &outcome->figures);
    return outcome;
}
