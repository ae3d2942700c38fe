// Bots are dealt into groups, and groups to threads in turn, so that a ramp loads all threads
// evenly.
//
// A thread makes its round several times a tick: often enough to time arrivals to a few
// milliseconds, and seldom enough that each system call brings a batch. Being on a schedule also
// lets it tell when it is the one that is late.

#include "bots/bot_pool.h"

#include <poll.h>
#include <pthread.h>
#include <sys/resource.h>

#include "base/integers.h"
#include "base/memory.h"
#include "bots/bot.h"
#include "bots/hub_ws.h"
#include "net/enet_batch.h"
#include "net/enet_pool.h"
#include "net/udp.h"
#include "os/clock.h"
#include "os/cores.h"

enum {
    TURNS_IN_A_TICK = 8,
    TURNS_PER_SECOND = TURNS_IN_A_TICK * TICKS_PER_SECOND,
    TURNS_BETWEEN_REPORTS = 3 * TURNS_IN_A_TICK,
    BOTS_FOR_A_THREAD = 500,
    SPARE_FILES = 16,
    LINKS_PER_CHURNING_BOT = 4,
};

// The bots that share a hub.
typedef struct BotGroup {
    Hub *hub;
    Bot *bots;
    uint32_t count;
    double tended_s; // when its hub last had a turn
    uint32_t overflows;
} BotGroup;

typedef struct BotThread {
    BotContext shared;
    ARRAY(BotGroup) groups;
    ARRAY(struct pollfd) sockets; // of each group
    uint32_t awake;               // the first so many groups have had a bot take part
    EnetBatch *batch;
    double reported_s, reported_cpu_s;

    pthread_t id;
    bool is_started;
    pthread_mutex_t lock;
    Tally reported; // under the lock
} BotThread;

struct BotPool {
    Board *board;
    ARRAY(BotThread) threads;
    Emulator *emulator;
    EmulatorHealth collected;
    bool has_small_buffer;
};

static void receive(const BotThread *thread, BotGroup *group, double now_s)
{
    group->tended_s = now_s;
    do {
        group->hub->type->receive(group->hub, now_s);
    } while (enet_batch_has_unread(thread->batch));
}

// A hub walks all of its links each time that it is called, so it is left alone while it has
// nothing to do. Once a tick is enough for its timers.
static void take_turn(BotThread *thread, BotGroup *group, bool is_readable)
{
    double now_s = clock_now_seconds();
    bool is_busy = is_readable || now_s - group->tended_s > TICK_SECONDS;
    if (is_busy) {
        receive(thread, group, now_s);
    }
    if (bots_act(group->bots, group->count, now_s) || is_busy) {
        group->hub->type->flush(group->hub);
        enet_batch_send(thread->batch);
    }
}

static void make_round(BotThread *thread)
{
    while (thread->awake < thread->groups.count &&
           thread->groups.items[thread->awake].bots[0].index < thread->shared.board->wanted) {
        thread->awake++;
    }
    poll(thread->sockets.items, thread->awake, 0);
    for (uint32_t i = 0; i < thread->awake; i++) {
        const struct pollfd *socket = &thread->sockets.items[i];
        take_turn(thread, &thread->groups.items[i], socket->fd < 0 || socket->revents != 0);
    }
}

static double thread_cpu_seconds(void)
{
    return (double)clock_read_ns(CLOCK_THREAD_CPUTIME_ID) / NS_PER_SECOND;
}

static void report(BotThread *thread)
{
    Tally *tally = &thread->shared.tally;
    double now_s = clock_now_seconds(), cpu_s = thread_cpu_seconds();
    for (BotGroup *group = thread->groups.items; group < thread->groups.items + thread->awake;
         group++) {
        for (uint32_t i = 0; i < group->count; i++) {
            bot_settle(&group->bots[i], now_s);
        }
        if (group->hub->socket >= 0) {
            uint32_t overflows = udp_overflows(group->hub->socket);
            tally->sums[SUM_OVERFLOWS] += overflows - group->overflows;
            group->overflows = overflows;
        }
    }
    tally->sums[SUM_THREAD_SECONDS] += now_s - thread->reported_s;
    tally->sums[SUM_CPU_SECONDS] += cpu_s - thread->reported_cpu_s;
    thread->reported_s = now_s;
    thread->reported_cpu_s = cpu_s;

    pthread_mutex_lock(&thread->lock);
    tally_merge(&thread->reported, tally);
    pthread_mutex_unlock(&thread->lock);
    tally_clear(tally);
}

// Sleeps until the turn after this one, and returns it. If that has passed, it skips to the
// present.
static uint64_t await_turn(BotThread *thread, uint64_t start_ns, uint64_t turn)
{
    uint64_t due_ns = start_ns + (turn + 1) * NS_PER_SECOND / TURNS_PER_SECOND;
    struct timespec due = {(time_t)(due_ns / NS_PER_SECOND), (long)(due_ns % NS_PER_SECOND)};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL);

    uint64_t now = (clock_now_ns() - start_ns) * TURNS_PER_SECOND / NS_PER_SECOND;
    double passed = now > turn ? (double)(now - turn) : 1;
    thread->shared.tally.sums[SUM_TURNS] += passed;
    thread->shared.tally.sums[SUM_LATE_TURNS] += fmax(passed - TURNS_IN_A_TICK, 0);
    return turn + (uint64_t)passed;
}

static void *run(void *context)
{
    BotThread *thread = context;
    const Board *board = thread->shared.board;
    EnetPool *blocks = enet_pool_create();
    enet_pool_use(blocks);
    thread->batch = enet_batch_create(true);
    enet_batch_use(thread->batch);
    thread->reported_s = clock_now_seconds();
    uint64_t start_ns = clock_now_ns(), reported_turn = 0;
    for (uint64_t turn = 0; !board->is_over; turn = await_turn(thread, start_ns, turn)) {
        make_round(thread);
        if (turn - reported_turn >= TURNS_BETWEEN_REPORTS) {
            report(thread);
            reported_turn = turn;
        }
    }

    for (BotGroup *group = thread->groups.items;
         group < thread->groups.items + thread->groups.count; group++) {
        double now_s = clock_now_seconds();
        receive(thread, group, now_s);
        for (uint32_t i = 0; i < group->count; i++) {
            bot_finish(&group->bots[i], now_s);
        }
        group->hub->type->flush(group->hub);
    }
    enet_batch_destroy(thread->batch);
    enet_pool_destroy(blocks);
    report(thread);
    return NULL;
}

static void collect(BotThread *thread, Tally *tally)
{
    pthread_mutex_lock(&thread->lock);
    tally_merge(tally, &thread->reported);
    tally_clear(&thread->reported);
    pthread_mutex_unlock(&thread->lock);
}

// Waits for its bots to leave, collects the rest, and frees what it holds.
static void finish(BotThread *thread, Tally *tally)
{
    if (thread->is_started) {
        pthread_join(thread->id, NULL);
    }
    collect(thread, tally);

    ARRAY(Hub *) hubs = {0};
    for (uint32_t i = 0; i < thread->groups.count; i++) {
        ARRAY_PUSH(&hubs, thread->groups.items[i].hub);
        free(thread->groups.items[i].bots);
    }
    hubs_finish(hubs.items, hubs.count);
    ARRAY_FREE(&hubs);
    ARRAY_FREE(&thread->groups);
    ARRAY_FREE(&thread->sockets);
    bot_context_end(&thread->shared);
    pthread_mutex_destroy(&thread->lock);
}

static uint32_t divide_up(uint32_t count, uint32_t size)
{
    return (count + size - 1) / size;
}

static uint32_t places_for(const Plan *plan, uint32_t bots)
{
    return plan->behaviour == BEHAVIOUR_CHURN ? bots * LINKS_PER_CHURNING_BOT : bots;
}

// Raises this process's limit on open files as far as it is allowed to.
static bool allow_files(const Plan *plan, uint32_t groups, Error *error)
{
    rlim_t sockets = conditions_are_perfect(&plan->conditions) ? groups : 2 * groups;
    if (plan->transport == TRANSPORT_WS) {
        sockets = places_for(plan, plan_most_bots(plan)) + groups * HUB_WS_OWN_FILES;
    }
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) != 0) {
        return true;
    }
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
    return files.rlim_max >= sockets + SPARE_FILES ||
           error_set(error,
                     "these bots need %llu open files, and the limit is %llu; raise it with "
                     "\"ulimit -n\", or share the bots among several processes",
                     (unsigned long long)sockets + SPARE_FILES, (unsigned long long)files.rlim_max);
}

static bool add_group(BotPool *pool, uint32_t group, Tracer *tracer, Error *error)
{
    const Plan *plan = pool->board->plan;
    uint32_t first = group * BOTS_PER_HUB,
             count = uint32_min(BOTS_PER_HUB, plan_most_bots(plan) - first);
    uint32_t places = places_for(plan, count);
    Hub *hub = plan->transport == TRANSPORT_WS ? hub_create_ws(places, error)
                                               : hub_create_enet(places, error);
    if (!hub) {
        return false;
    }
    pool->has_small_buffer |= hub->has_small_buffer;
    assert(pool->threads.count > 0);
    BotThread *thread = &pool->threads.items[group % pool->threads.count];
    Bot *bots = memory_zeroed(count, sizeof(Bot));
    for (uint32_t i = 0; i < count; i++) {
        bots[i] = bot_make(first + i, &thread->shared, hub, first + i == 0 ? tracer : NULL);
    }
    ARRAY_PUSH(&thread->groups, (BotGroup){hub, bots, .count = count});
    ARRAY_PUSH(&thread->sockets, (struct pollfd){.fd = hub->socket, .events = POLLIN});
    return true;
}

static bool assemble(BotPool *pool, Tracer *tracer, Error *error)
{
    Board *board = pool->board;
    const Plan *plan = board->plan;
    uint32_t groups = divide_up(plan_most_bots(plan), BOTS_PER_HUB);
    if (!allow_files(plan, groups, error)) {
        return false;
    }
    board->address = plan->address;
    if (!conditions_are_perfect(&plan->conditions)) {
        pool->emulator = emulator_start(&plan->conditions, &board->address, error);
        if (!pool->emulator) {
            return false;
        }
    }

    uint32_t needed =
        uint32_min(divide_up(plan_most_bots(plan), BOTS_FOR_A_THREAD), cores_available());
    ARRAY_RESIZE(&pool->threads, uint32_min(plan->threads ? plan->threads : needed, groups));
    for (uint32_t i = 0; i < pool->threads.count; i++) {
        bot_context_begin(&pool->threads.items[i].shared, board);
        pthread_mutex_init(&pool->threads.items[i].lock, NULL);
    }
    bool is_well = true;
    for (uint32_t group = 0; is_well && group < groups; group++) {
        is_well = add_group(pool, group, tracer, error);
    }
    for (uint32_t i = 0; is_well && i < pool->threads.count; i++) {
        BotThread *thread = &pool->threads.items[i];
        int problem = pthread_create(&thread->id, NULL, run, thread);
        is_well = thread->is_started =
            problem == 0 || error_set(error, "cannot start a thread: %s", strerror(problem));
    }
    return is_well;
}

BotPool *bot_pool_start(Board *board, Tracer *tracer, Error *error)
{
    BotPool *pool = MEMORY_NEW(BotPool);
    pool->board = board;
    if (!assemble(pool, tracer, error)) {
        Tally *unwanted = MEMORY_NEW(Tally);
        bot_pool_stop(pool, unwanted);
        free(unwanted);
        return NULL;
    }
    return pool;
}

void bot_pool_collect(BotPool *pool, Tally *tally)
{
    for (uint32_t i = 0; i < pool->threads.count; i++) {
        collect(&pool->threads.items[i], tally);
    }
    if (pool->emulator) {
        EmulatorHealth health = emulator_health(pool->emulator);
        tally->sums[SUM_EMULATED] += (double)(health.datagrams - pool->collected.datagrams);
        tally->sums[SUM_MISHANDLED] += (double)(health.mishandled - pool->collected.mishandled);
        pool->collected = health;
    }
}

void bot_pool_stop(BotPool *pool, Tally *tally)
{
    bot_pool_collect(pool, tally);
    pool->board->is_over = true;
    for (uint32_t i = 0; i < pool->threads.count; i++) {
        finish(&pool->threads.items[i], tally);
    }
    emulator_stop(pool->emulator);
    ARRAY_FREE(&pool->threads);
    free(pool);
}

uint32_t bot_pool_threads(const BotPool *pool)
{
    return pool->threads.count;
}

const char *bot_pool_advice(const BotPool *pool)
{
    // A few bots do well enough with any buffer.
    return pool->has_small_buffer && plan_most_bots(pool->board->plan) >= BOTS_PER_HUB
               ? "The system caps sockets' receive buffers below 4 MiB, so the bots may lose "
                 "datagrams. Raise the cap with: sudo sysctl -w net.core.rmem_max=4194304"
               : NULL;
}
