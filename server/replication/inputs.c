// Turns what clients ask for into the world's inputs.
//
// A herder takes exactly one steer a tick, and calls are let through at a fixed rate, so a client
// gains nothing by sending more.

#include "replication/connection.h"

#include "common/text.h"

enum {
    CALLS_EACH_TICK = 2,
    CALLS_AT_ONCE = 60,
    CALLS_WAITING_AT_MOST = 256,
    // Steers that wait are lag. If some have been spare for this long, they were not needed.
    STEER_WATCH_TICKS = TICKS_PER_SECOND,
    SPARE_STEERS = 1,
};

bool inputs_set_viewpoint(Seat *seat, const WirePoint *viewpoint)
{
    if (!viewpoint) {
        return true;
    }
    if (!isfinite(viewpoint->x) || !isfinite(viewpoint->y)) {
        return false;
    }
    seat->has_wish = true;
    seat->wish = (Vec2){viewpoint->x, viewpoint->y};
    return true;
}

static int8_t clamp_steer(int32_t value)
{
    return (int8_t)(value < -STEER_FULL ? -STEER_FULL : value > STEER_FULL ? STEER_FULL : value);
}

static void receive_steers(Intent *intent, const WireInput *input)
{
    uint64_t count = input->n_steers / 2;
    if (count == 0 || input->newest_steer <= intent->received) {
        return;
    }
    uint64_t before_first = input->newest_steer - count;
    for (uint64_t i = 0; i < count; i++) {
        if (before_first + i >= intent->received) {
            intent->steers[(before_first + i + 1) % WIRE_STEERS_AT_MOST] =
                (Steer){clamp_steer(input->steers[2 * i]), clamp_steer(input->steers[2 * i + 1])};
        }
    }
    // Steers that never came, and those that the queue has no room for, are passed over.
    if (before_first > intent->received) {
        intent->applied = before_first;
    }
    intent->received = input->newest_steer;
    if (intent->received - intent->applied > WIRE_STEERS_AT_MOST) {
        intent->applied = intent->received - WIRE_STEERS_AT_MOST;
    }
}

Refusal inputs_receive(Connection *connection, const WireInput *input)
{
    Seat *seat = connection->seat;
    Flight *flight = &seat->flight;
    if (input->acknowledged > flight->sequence || input->stream_bytes > flight->stream_sent ||
        input->n_steers % 2 != 0 || input->n_steers / 2 > WIRE_STEERS_AT_MOST ||
        input->n_steers / 2 > input->newest_steer) {
        return REFUSAL_BAD_MESSAGE;
    }
    if (input->stream_bytes > flight->stream_reported) {
        flight->stream_reported = input->stream_bytes;
    }
    receive_steers(&seat->intent, input);
    if (input->acknowledged < flight->acknowledged) {
        return REFUSAL_NONE; // it was overtaken
    }
    flight->acknowledged = input->acknowledged;
    flight->missed = input->missed;
    return inputs_set_viewpoint(seat, input->viewpoint) ? REFUSAL_NONE : REFUSAL_BAD_MESSAGE;
}

static bool owns(const Replication *replication, PlayerId player, ActorId actor)
{
    Slot slot = id_slot(actor);
    return player != NO_PLAYER && slot < replication->tracks.count &&
           actor == id_make(slot, replication->tracks.items[slot].generation) &&
           replication->tracks.items[slot].owner == player;
}

Refusal inputs_receive_call(Replication *replication, Connection *connection, const WireCall *call)
{
    Intent *intent = &connection->seat->intent;
    Call checked;
    if (!codec_read_call(call, &replication->arena, &checked)) {
        return REFUSAL_BAD_MESSAGE;
    }
    bool reliable = call->number == 0;
    if (!reliable) {
        if (call->number <= intent->unreliable_number) {
            return REFUSAL_NONE;
        }
        intent->unreliable_number = call->number;
    }
    // A reliable call that comes too soon waits its turn. An unreliable one would be stale by then.
    bool must_wait = intent->calls.calls.count + intent->calls_spent >= CALLS_AT_ONCE;
    if (!owns(replication, connection->player, call->actor) || (must_wait && !reliable)) {
        connection->traffic.calls_refused++;
        return REFUSAL_NONE;
    }
    if (intent->calls.calls.count >= CALLS_WAITING_AT_MOST) {
        return REFUSAL_FLOODING;
    }
    WireCall known_fields = *codec_write_call(&checked, &replication->arena);
    known_fields.number = call->number;
    size_t size = codec_pack(&known_fields.base, &intent->calls.packed);
    ARRAY_PUSH(&intent->calls.calls, (HeldCall){.actor = call->actor, .size = size});
    return REFUSAL_NONE;
}

void inputs_add_arrival(Replication *replication, PlayerId player, const WireHello *hello)
{
    Newcomer newcomer = {.player = player};
    text_copy(newcomer.name, sizeof newcomer.name, hello->name);
    text_copy(newcomer.team, sizeof newcomer.team, hello->team);
    ARRAY_PUSH(&replication->newcomers, newcomer);
}

static bool forget_newcomer(Replication *replication, PlayerId player)
{
    for (uint32_t i = replication->newcomers.count; i-- > 0;) {
        if (replication->newcomers.items[i].player == player) {
            ARRAY_REMOVE(&replication->newcomers, i);
            return true;
        }
    }
    return false;
}

bool inputs_add_departure(Replication *replication, PlayerId player, bool keep)
{
    if (forget_newcomer(replication, player)) {
        return false;
    }
    if (!keep) {
        ARRAY_PUSH(&replication->gathering.list, (Input){.type = INPUT_LEAVE, .player = player});
    } else if (int_map_get(&replication->stopped, player) == INT_MAP_ABSENT) {
        int_map_set(&replication->stopped, player, 0);
        ARRAY_PUSH(&replication->gathering.list, (Input){.type = INPUT_STEER, .player = player});
    }
    return keep;
}

static void take_joins(Replication *replication)
{
    Arena *arena = &replication->gathering.arena;
    for (uint32_t i = 0; i < replication->newcomers.count; i++) {
        const Newcomer *newcomer = &replication->newcomers.items[i];
        Input input = {.type = INPUT_JOIN, .player = newcomer->player};
        input.join.name = newcomer->name[0] ? arena_copy_text(arena, newcomer->name) : NULL;
        input.join.team = newcomer->team[0] ? arena_copy_text(arena, newcomer->team) : NULL;
        ARRAY_PUSH(&replication->gathering.list, input);
    }
    replication->newcomers.count = 0;
}

static void take_steer(Replication *replication, Connection *connection)
{
    Seat *seat = connection->seat;
    Intent *intent = &seat->intent;
    uint32_t waiting = intent->received - intent->applied;
    if (intent->ticks_watched == 0 || waiting < intent->least_waiting) {
        intent->least_waiting = waiting;
    }
    if (++intent->ticks_watched == STEER_WATCH_TICKS) {
        intent->ticks_watched = 0;
        if (intent->least_waiting > 1 + SPARE_STEERS) {
            intent->applied += intent->least_waiting - 1 - SPARE_STEERS;
        }
    }

    Steer steer = intent->given;
    intent->stepped_before = intent->stepped;
    if (waiting > 0) {
        steer = intent->steers[++intent->applied % WIRE_STEERS_AT_MOST];
        intent->stepped = intent->applied;
    }
    if (steer.x != intent->given.x || steer.y != intent->given.y ||
        seat->herder != intent->given_to) {
        intent->given = steer;
        intent->given_to = seat->herder;
        ARRAY_PUSH(&replication->gathering.list,
                   (Input){.type = INPUT_STEER, .player = connection->player, .steer = steer});
    }
}

static void take_calls(Replication *replication, Connection *connection)
{
    Intent *intent = &connection->seat->intent;
    Arena *arena = &replication->gathering.arena;
    uint32_t taken = 0;
    uint32_t taken_bytes = 0;
    for (; taken < intent->calls.calls.count && intent->calls_spent < CALLS_AT_ONCE; taken++) {
        uint32_t size = intent->calls.calls.items[taken].size;
        const WireCall *wire = codec_unpack(&drover__v1__call__descriptor,
                                            intent->calls.packed.items + taken_bytes, size, arena);
        Input input = {.type = INPUT_CALL, .player = connection->player};
        if (wire && codec_read_call(wire, arena, &input.call)) {
            input.call.reliable = wire->number == 0;
            ARRAY_PUSH(&replication->gathering.list, input);
        }
        taken_bytes += size;
        intent->calls_spent++;
    }
    ARRAY_SHIFT(&intent->calls.calls, taken);
    ARRAY_SHIFT(&intent->calls.packed, taken_bytes);
    intent->calls_spent -=
        intent->calls_spent < CALLS_EACH_TICK ? intent->calls_spent : CALLS_EACH_TICK;
}

const Input *replication_take_inputs(Replication *replication, uint32_t *count)
{
    take_joins(replication);
    for (uint32_t i = 0; i < replication->connections.count; i++) {
        connections_prefetch_beyond(replication, i);
        Connection *connection = replication->connections.items[i];
        if (connection->seat && connection->player != NO_PLAYER) {
            take_steer(replication, connection);
            take_calls(replication, connection);
        }
    }
    replication->steps_unpublished = replication->steps_unpublished > 0 ? 2 : 1;
    InputSet spent = replication->taken;
    replication->taken = replication->gathering;
    replication->gathering = spent;
    replication->gathering.list.count = 0;
    arena_reset(&replication->gathering.arena);
    int_map_clear(&replication->stopped);
    *count = replication->taken.list.count;
    return replication->taken.list.items;
}
