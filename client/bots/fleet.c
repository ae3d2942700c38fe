// Bots are dealt into squads, and squads to crews in turn, so that a ramp loads all threads evenly.

#include "bots/fleet.h"

#include <sys/resource.h>

#include "bots/crew.h"
#include "bots/hub_ws.h"
#include "common/cores.h"
#include "common/memory.h"

enum {
    BOTS_FOR_A_THREAD = 500,
    SPARE_FILES = 16,
    PLACES_FOR_A_RETURNER = 4,
};

struct Fleet {
    Board *board;
    ARRAY(Crew *) crews;
    Relay *relay;
    RelayHealth collected;
    bool has_small_buffer;
};

static uint32_t divide_up(uint32_t count, uint32_t size)
{
    return (count + size - 1) / size;
}

static uint32_t least(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static uint32_t places_for(const Plan *plan, uint32_t bots)
{
    return plan->behaviour == BEHAVIOUR_CHURN ? bots * PLACES_FOR_A_RETURNER : bots;
}

// Raises this process's limit on open files as far as it is allowed to.
static bool allow_files(const Plan *plan, uint32_t squads, Error *error)
{
    rlim_t sockets = conditions_are_perfect(&plan->conditions) ? squads : 2 * squads;
    if (plan->transport == TRANSPORT_WS) {
        sockets = places_for(plan, plan_most_bots(plan)) + squads * HUB_WS_OWN_FILES;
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

static bool add_squad(Fleet *fleet, uint32_t squad, Tracer *tracer, Error *error)
{
    const Plan *plan = fleet->board->plan;
    uint32_t first = squad * SQUAD_BOTS, count = least(SQUAD_BOTS, plan_most_bots(plan) - first);
    uint32_t places = places_for(plan, count);
    Hub *hub = plan->transport == TRANSPORT_WS ? hub_create_ws(places, error)
                                               : hub_create_enet(places, error);
    if (!hub) {
        return false;
    }
    fleet->has_small_buffer |= hub->has_small_buffer;
    crew_add_squad(fleet->crews.items[squad % fleet->crews.count], hub, first, count,
                   squad == 0 ? tracer : NULL);
    return true;
}

static bool assemble(Fleet *fleet, Tracer *tracer, Error *error)
{
    Board *board = fleet->board;
    const Plan *plan = board->plan;
    uint32_t squads = divide_up(plan_most_bots(plan), SQUAD_BOTS);
    if (!allow_files(plan, squads, error)) {
        return false;
    }
    board->address = plan->address;
    if (!conditions_are_perfect(&plan->conditions)) {
        fleet->relay = relay_start(&plan->conditions, &board->address, error);
        if (!fleet->relay) {
            return false;
        }
    }

    uint32_t needed = least(divide_up(plan_most_bots(plan), BOTS_FOR_A_THREAD), cores_available());
    while (fleet->crews.count < least(plan->threads ? plan->threads : needed, squads)) {
        Crew *crew = crew_create(board);
        ARRAY_PUSH(&fleet->crews, crew);
    }
    bool is_well = true;
    for (uint32_t squad = 0; is_well && squad < squads; squad++) {
        is_well = add_squad(fleet, squad, tracer, error);
    }
    for (uint32_t i = 0; is_well && i < fleet->crews.count; i++) {
        is_well = crew_start(fleet->crews.items[i], error);
    }
    return is_well;
}

Fleet *fleet_start(Board *board, Tracer *tracer, Error *error)
{
    Fleet *fleet = MEMORY_NEW(Fleet);
    fleet->board = board;
    if (!assemble(fleet, tracer, error)) {
        Tally *unwanted = MEMORY_NEW(Tally);
        fleet_stop(fleet, unwanted);
        free(unwanted);
        return NULL;
    }
    return fleet;
}

void fleet_collect(Fleet *fleet, Tally *tally)
{
    for (uint32_t i = 0; i < fleet->crews.count; i++) {
        crew_collect(fleet->crews.items[i], tally);
    }
    if (fleet->relay) {
        RelayHealth health = relay_health(fleet->relay);
        tally->sums[SUM_RELAYED] += (double)(health.datagrams - fleet->collected.datagrams);
        tally->sums[SUM_MISHANDLED] += (double)(health.mishandled - fleet->collected.mishandled);
        fleet->collected = health;
    }
}

void fleet_stop(Fleet *fleet, Tally *tally)
{
    fleet_collect(fleet, tally);
    fleet->board->is_over = true;
    for (uint32_t i = 0; i < fleet->crews.count; i++) {
        crew_finish(fleet->crews.items[i], tally);
    }
    relay_stop(fleet->relay);
    ARRAY_FREE(&fleet->crews);
    free(fleet);
}

uint32_t fleet_threads(const Fleet *fleet)
{
    return fleet->crews.count;
}

const char *fleet_advice(const Fleet *fleet)
{
    // A few bots do well enough with any buffer.
    return fleet->has_small_buffer && plan_most_bots(fleet->board->plan) >= SQUAD_BOTS
               ? "The system caps sockets' receive buffers below 4 MiB, so the bots may lose "
                 "datagrams. Raise the cap with: sudo sysctl -w net.core.rmem_max=4194304"
               : NULL;
}
