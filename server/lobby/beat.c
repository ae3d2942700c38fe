// Ticks the rooms that are awake. A beat costs nothing for one that is asleep.
//
// A room that is still at work on the beat is passed over, and begins the tick that it has missed
// as soon as it is done. Its own clock says how far behind it is, and writes off what it cannot
// make up.

#include "lobby/state.h"

enum {
    // In these, its world hears that the last player has gone, and that is saved.
    EMPTY_TICKS_BEFORE_SLEEP = 2
};

uint64_t lobby_due_ns(const Lobby *lobby)
{
    const Room *only = lobby->scheduler ? NULL : lobby->rooms.items[0]->room;
    return tick_clock_due_ns(only ? &room_status(only)->clock : &lobby->beat);
}

bool lobby_expects_ticks(const Lobby *lobby)
{
    return lobby->scheduler && scheduler_count(lobby->scheduler, LANE_QUICK) > 0;
}

bool lobby_is_ending(const Lobby *lobby)
{
    return lobby->is_ending;
}

bool lobby_is_over(const Lobby *lobby)
{
    return lobby->is_ending && (!lobby->scheduler || scheduler_count_all(lobby->scheduler) == 0);
}

// Otherwise one who joined and hung up would keep a seat from others until the room closed.
static void age_sleeping_places(Lobby *lobby, uint64_t now_ns)
{
    for (uint32_t i = 1; i < lobby->rooms.count; i++) {
        HostedRoom *hosted = lobby->rooms.items[i];
        uint64_t since_ns =
            hosted->asleep_since_ns > lobby->swept_ns ? hosted->asleep_since_ns : lobby->swept_ns;
        if (!hosted->is_awake && hosted->job == JOB_NONE && hosted->summary.awaited > 0 &&
            !hosted->summary.is_paused && now_ns > since_ns) {
            gateway_room_pass_time(hosted->gate, (now_ns - since_ns) / ns_from_ticks(1));
        }
    }
}

// A pause stops the time for which a place is held, so it stops this too.
static void close_long_empty(Lobby *lobby, uint64_t now_ns)
{
    for (uint32_t i = lobby->rooms.count; i-- > 1;) {
        HostedRoom *hosted = lobby->rooms.items[i];
        if (!hosted->is_awake && now_ns >= hosted->asleep_since_ns + LOBBY_EMPTY_ROOM_NS &&
            !(hosted->summary.is_paused && hosted->summary.awaited > 0)) {
            lobby_close(lobby, hosted, "it has been empty for five minutes");
        }
    }
    lobby->swept_ns = now_ns;
}

static bool may_sleep(const HostedRoom *hosted)
{
    return hosted->index > 0 && hosted->empty_ticks >= EMPTY_TICKS_BEFORE_SLEEP &&
           !room_owes_a_save(hosted->room);
}

static void take_new_scene(Lobby *lobby, HostedRoom *hosted)
{
    if (hosted->is_stale && !room_status(hosted->room)->is_paused) {
        hosted->is_stale = false;
        room_edit_scene(hosted->room,
                        offers_share(lobby->options.room.offers, room_setup(hosted->room)->offer));
    }
}

static void schedule_tick(Lobby *lobby, HostedRoom *hosted)
{
    take_new_scene(lobby, hosted);
    hosted_room_schedule(hosted, JOB_TICK, lobby->scheduler);
}

static void schedule_all(Lobby *lobby, uint64_t now_ns)
{
    for (uint32_t i = 0; i < lobby->awake.count;) {
        HostedRoom *hosted = lobby->awake.items[i];
        if (hosted->job == JOB_NONE && may_sleep(hosted)) {
            hosted->is_awake = false;
            hosted->asleep_since_ns = now_ns;
            ARRAY_SWAP_REMOVE(&lobby->awake, i);
            continue;
        }
        if (hosted->job == JOB_NONE) {
            room_set_clock(hosted->room, lobby->beat);
            schedule_tick(lobby, hosted);
        }
        i++;
    }
}

void lobby_tick(Lobby *lobby, uint64_t began_ns)
{
    lobby->totals.beat_ns = began_ns;
    if (lobby->longest_ns > 0) {
        tick_times_add(&lobby->totals.longest, lobby->longest_ns, false);
        lobby->longest_ns = 0;
    }
    if (!lobby->scheduler) {
        HostedRoom *only = lobby->rooms.items[0];
        take_new_scene(lobby, only);
        only->job = JOB_TICK;
        room_tick(only->room, began_ns);
        ARRAY_PUSH(&lobby->returned, only);
        return;
    }
    scheduler_unblock(lobby->scheduler);
    if (!lobby->is_ending) {
        scheduler_hold(lobby->scheduler);
        schedule_all(lobby, began_ns);
        scheduler_release(lobby->scheduler);
    }
    if (began_ns >= lobby->swept_ns + NS_PER_SECOND) {
        age_sleeping_places(lobby, began_ns);
        close_long_empty(lobby, began_ns);
    }
    tick_clock_advance(&lobby->beat, clock_now_ns());
}

bool lobby_collect(Lobby *lobby)
{
    if (!lobby->scheduler) {
        return false;
    }
    scheduler_collect(lobby->scheduler, &lobby->collected);
    for (uint32_t i = 0; i < lobby->collected.count; i++) {
        HostedRoom *hosted = lobby->collected.items[i]->context;
        if (hosted->job == JOB_END) {
            hosted_room_destroy(hosted);
            continue;
        }
        gateway_room_take_back(hosted->gate);
        if (hosted->job == JOB_TICK) {
            room_send(hosted->room);
        }
        ARRAY_PUSH(&lobby->returned, hosted);
    }
    return lobby->collected.count > 0;
}

static void end_tick(Lobby *lobby, HostedRoom *hosted)
{
    LobbyTotals *totals = &lobby->totals;
    const TickTimes *times = &room_status(hosted->room)->tick_times;
    uint64_t earlier_ns = times->total_ns, earlier_late_ticks = times->late_ticks;
    room_end_tick(hosted->room);
    uint64_t took_ns = times->total_ns - earlier_ns;
    totals->ticks++;
    totals->late_ticks += times->late_ticks - earlier_late_ticks;
    totals->total_ns += took_ns;
    totals->quick_ns += hosted->task.lane == LANE_QUICK ? hosted->task.processor_ns : 0;
    lobby->longest_ns = took_ns > lobby->longest_ns ? took_ns : lobby->longest_ns;

    const StageTimes *stages = run_times(room_run(hosted->room));
    totals->stages.ticks += stages->ticks - hosted->counted.ticks;
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        totals->stages.stage_ns[stage] += stages->stage_ns[stage] - hosted->counted.stage_ns[stage];
    }
    hosted->counted = *stages;

    hosted->empty_ticks = gateway_room_is_empty(hosted->gate) ? hosted->empty_ticks + 1 : 0;
    if (hosted->empty_ticks == 1 && hosted->index > 0) {
        room_save_soon(hosted->room);
    }
}

bool lobby_end_ticks(Lobby *lobby)
{
    bool has_main = false;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < lobby->returned.count; i++) {
        HostedRoom *hosted = lobby->returned.items[i];
        bool has_ticked = hosted->job == JOB_TICK;
        if (has_ticked) {
            end_tick(lobby, hosted);
        } else if (!hosted->has_started && !hosted->is_closed) {
            lobby_close(lobby, hosted, "it could not start");
        }
        hosted->job = JOB_NONE;
        if (hosted->is_closed) {
            hosted_room_schedule(hosted, JOB_END, lobby->scheduler);
            continue;
        }
        gateway_room_deliver(hosted->gate);
        hosted_room_summarise(hosted);
        has_main |= hosted->index == 0;
        lobby->returned.items[kept] = hosted;
        kept += has_ticked;
    }
    lobby->returned.count = kept;
    if (has_main && lobby->has_new_bans) {
        lobby_save_bans(lobby);
    }
    return has_main;
}

void lobby_catch_up(Lobby *lobby)
{
    const HostedRoom *main_room = lobby->rooms.items[0];
    lobby->is_ending |= main_room->job == JOB_NONE && room_is_over(main_room->room);
    for (uint32_t i = 0; lobby->scheduler && !lobby->is_ending && i < lobby->returned.count; i++) {
        HostedRoom *hosted = lobby->returned.items[i];
        if (hosted->job == JOB_NONE && !may_sleep(hosted) &&
            tick_clock_due_ns(&room_status(hosted->room)->clock) + ns_from_ticks(1) / 2 <
                lobby_due_ns(lobby)) {
            schedule_tick(lobby, hosted);
        }
    }
    lobby->returned.count = 0;
}
