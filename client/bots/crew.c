// A crew makes its round several times a tick: often enough to time arrivals to a few milliseconds,
// and seldom enough that each system call brings a batch. Being on a schedule also lets it tell
// when it is the one that is late.

#include "bots/crew.h"

#include <poll.h>
#include <pthread.h>

#include "bots/bot.h"
#include "common/clock.h"
#include "common/enet_batch.h"
#include "common/enet_pool.h"
#include "common/memory.h"
#include "core/udp.h"

enum {
    TURNS_IN_A_TICK = 8,
    TURNS_PER_SECOND = TURNS_IN_A_TICK * TICKS_PER_SECOND,
    TURNS_BETWEEN_REPORTS = 3 * TURNS_IN_A_TICK,
};

typedef struct Squad {
    Hub *hub;
    Bot *bots;
    uint32_t count;
    bool is_awake;   // one of its bots has taken part
    double tended_s; // when its hub last had a turn
    uint32_t overflows;
} Squad;

struct Crew {
    Workshop workshop;
    ARRAY(Squad) squads;
    ARRAY(struct pollfd) sockets; // of each squad
    ARRAY(Bot *) due;             // of one squad
    EnetBatch *batch;
    double reported_s, reported_cpu_s;

    pthread_t thread;
    bool has_thread;
    pthread_mutex_t lock;
    Tally reported; // under the lock
};

Crew *crew_create(Board *board)
{
    Crew *crew = MEMORY_NEW(Crew);
    crew->workshop.board = board;
    pthread_mutex_init(&crew->lock, NULL);
    return crew;
}

void crew_add_squad(Crew *crew, Hub *hub, uint32_t first, uint32_t count, Tracer *tracer)
{
    Bot *bots = memory_zeroed(count, sizeof(Bot));
    for (uint32_t i = 0; i < count; i++) {
        bots[i] = bot_make(first + i, &crew->workshop, hub, i == 0 ? tracer : NULL);
    }
    ARRAY_PUSH(&crew->squads, (Squad){hub, bots, .count = count});
    ARRAY_PUSH(&crew->sockets, (struct pollfd){.fd = hub->socket, .events = POLLIN});
}

static void receive(const Crew *crew, Squad *squad, double now_s)
{
    squad->tended_s = now_s;
    do {
        squad->hub->type->receive(squad->hub, now_s);
    } while (enet_batch_has_unread(crew->batch));
}

// Returns whether there were any.
static bool let_due_bots_act(Crew *crew, const Squad *squad, double now_s)
{
    crew->due.count = 0;
    for (uint32_t i = 0; i < squad->count; i++) {
        if (squad->bots[i].due_s <= now_s) {
            ARRAY_PUSH(&crew->due, &squad->bots[i]);
        }
    }
    for (int depth = 0; depth < BOT_DEPTHS; depth++) {
        for (uint32_t i = 0; i < crew->due.count; i++) {
            bot_prefetch(crew->due.items[i], depth);
        }
    }
    for (uint32_t i = 0; i < crew->due.count; i++) {
        bot_act(crew->due.items[i], now_s);
    }
    return crew->due.count > 0;
}

// A hub walks all of its links each time that it is called, so it is left alone while it has
// nothing to do. Once a tick is enough for its timers.
static void take_turn(Crew *crew, Squad *squad, bool has_mail)
{
    squad->is_awake |= squad->bots[0].index < crew->workshop.board->wanted;
    if (!squad->is_awake) {
        return;
    }
    double now_s = clock_now_seconds();
    bool is_busy = has_mail || now_s - squad->tended_s > TICK_SECONDS;
    if (is_busy) {
        receive(crew, squad, now_s);
    }
    if (let_due_bots_act(crew, squad, now_s) || is_busy) {
        squad->hub->type->flush(squad->hub);
        enet_batch_send(crew->batch);
    }
}

static void make_round(Crew *crew)
{
    poll(crew->sockets.items, crew->sockets.count, 0);
    for (uint32_t i = 0; i < crew->squads.count; i++) {
        const struct pollfd *socket = &crew->sockets.items[i];
        take_turn(crew, &crew->squads.items[i], socket->fd < 0 || socket->revents != 0);
    }
}

static double thread_cpu_seconds(void)
{
    return (double)clock_read_ns(CLOCK_THREAD_CPUTIME_ID) / NS_PER_SECOND;
}

static void report(Crew *crew)
{
    Tally *tally = &crew->workshop.tally;
    double now_s = clock_now_seconds(), cpu_s = thread_cpu_seconds();
    for (Squad *squad = crew->squads.items; squad < crew->squads.items + crew->squads.count;
         squad++) {
        for (uint32_t i = 0; i < squad->count; i++) {
            bot_settle(&squad->bots[i], now_s);
        }
        if (squad->is_awake && squad->hub->socket >= 0) {
            uint32_t overflows = udp_overflows(squad->hub->socket);
            tally->sums[SUM_OVERFLOWS] += overflows - squad->overflows;
            squad->overflows = overflows;
        }
    }
    tally->sums[SUM_THREAD_SECONDS] += now_s - crew->reported_s;
    tally->sums[SUM_CPU_SECONDS] += cpu_s - crew->reported_cpu_s;
    crew->reported_s = now_s;
    crew->reported_cpu_s = cpu_s;

    pthread_mutex_lock(&crew->lock);
    tally_merge(&crew->reported, tally);
    pthread_mutex_unlock(&crew->lock);
    tally_clear(tally);
}

// Sleeps until the turn after this one, and returns it. If that has passed, it skips to the
// present.
static uint64_t await_turn(Crew *crew, uint64_t start_ns, uint64_t turn)
{
    uint64_t due_ns = start_ns + (turn + 1) * NS_PER_SECOND / TURNS_PER_SECOND;
    struct timespec due = {(time_t)(due_ns / NS_PER_SECOND), (long)(due_ns % NS_PER_SECOND)};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL);

    uint64_t now = (clock_now_ns() - start_ns) * TURNS_PER_SECOND / NS_PER_SECOND;
    double passed = now > turn ? (double)(now - turn) : 1;
    crew->workshop.tally.sums[SUM_TURNS] += passed;
    crew->workshop.tally.sums[SUM_LATE_TURNS] += fmax(passed - TURNS_IN_A_TICK, 0);
    return turn + (uint64_t)passed;
}

static void *run(void *context)
{
    Crew *crew = context;
    const Board *board = crew->workshop.board;
    EnetPool *pool = enet_pool_create();
    crew->batch = enet_batch_create(true);
    crew->reported_s = clock_now_seconds();
    uint64_t start_ns = clock_now_ns(), reported_turn = 0;
    for (uint64_t turn = 0; !board->is_over; turn = await_turn(crew, start_ns, turn)) {
        make_round(crew);
        if (turn - reported_turn >= TURNS_BETWEEN_REPORTS) {
            report(crew);
            reported_turn = turn;
        }
    }

    for (Squad *squad = crew->squads.items; squad < crew->squads.items + crew->squads.count;
         squad++) {
        double now_s = clock_now_seconds();
        receive(crew, squad, now_s);
        for (uint32_t i = 0; i < squad->count; i++) {
            bot_finish(&squad->bots[i], now_s);
        }
        squad->hub->type->flush(squad->hub);
    }
    enet_batch_destroy(crew->batch);
    enet_pool_destroy(pool);
    report(crew);
    return NULL;
}

bool crew_start(Crew *crew, Error *error)
{
    int problem = pthread_create(&crew->thread, NULL, run, crew);
    crew->has_thread = problem == 0;
    return crew->has_thread || error_set(error, "cannot start a thread: %s", strerror(problem));
}

void crew_collect(Crew *crew, Tally *tally)
{
    pthread_mutex_lock(&crew->lock);
    tally_merge(tally, &crew->reported);
    tally_clear(&crew->reported);
    pthread_mutex_unlock(&crew->lock);
}

void crew_finish(Crew *crew, Tally *tally)
{
    if (crew->has_thread) {
        pthread_join(crew->thread, NULL);
    }
    crew_collect(crew, tally);

    ARRAY(Hub *) hubs = {0};
    for (uint32_t i = 0; i < crew->squads.count; i++) {
        ARRAY_PUSH(&hubs, crew->squads.items[i].hub);
        free(crew->squads.items[i].bots);
    }
    hubs_finish(hubs.items, hubs.count);
    ARRAY_FREE(&hubs);
    ARRAY_FREE(&crew->squads);
    ARRAY_FREE(&crew->sockets);
    ARRAY_FREE(&crew->due);
    sight_room_free(&crew->workshop.room);
    pthread_mutex_destroy(&crew->lock);
    free(crew);
}
