#include "replication/inputs.h"

#include <assert.h>

#include "base/text.h"

enum {
    CALLS_EACH_TICK = 2,
    CALLS_AT_ONCE = 60,
    CALLS_WAITING_AT_MOST = 256,
    // Steers that wait are lag. If some have been spare for this long, they were not needed.
    STEER_WATCH_TICKS = TICKS_PER_SECOND,
    // One is kept for longer, since a link that was late once is likely to be so again.
    SPARE_STEER_WATCHES = 3,
    // A client that is frozen or cut off cannot say that its player has let go.
    SILENCE_STOPS_TICKS = TICKS_PER_SECOND,
};

void call_queue_free(CallQueue *queue)
{
    ARRAY_FREE(&queue->calls);
    ARRAY_FREE(&queue->packed);
}

void inputs_free(InputQueue *queue)
{
    ARRAY_FREE(&queue->gathering.list);
    arena_free(&queue->gathering.arena);
    ARRAY_FREE(&queue->taken.list);
    arena_free(&queue->taken.arena);
    ARRAY_FREE(&queue->joins);
    ARRAY_FREE(&queue->released);
    ARRAY_FREE(&queue->texts);
    int_map_free(&queue->stopped);
}

static int8_t clamp_steer(int32_t value)
{
    return (int8_t)(value < -STEER_FULL ? -STEER_FULL : value > STEER_FULL ? STEER_FULL : value);
}

bool intent_add_steers(Intent *intent, const WireInput *input)
{
    intent->silent_ticks = 0;
    uint64_t count = input->n_steers / 2;
    if (input->n_steers % 2 != 0 || count > WIRE_STEERS_AT_MOST || count > input->newest_steer) {
        return false;
    }
    if (count == 0 || input->newest_steer <= intent->received) {
        return true;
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
    return true;
}

Refusal intent_add_call(Intent *intent, const WireCall *call, bool is_owner, Arena *arena,
                        uint64_t *refused_calls)
{
    Call checked;
    if (!codec_read_call(call, arena, &checked)) {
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
    if (!is_owner || (must_wait && !reliable)) {
        ++*refused_calls;
        return REFUSAL_NONE;
    }
    if (intent->calls.calls.count >= CALLS_WAITING_AT_MOST) {
        return REFUSAL_FLOODING;
    }
    WireCall known_fields = *codec_write_call(&checked, arena);
    known_fields.number = call->number;
    size_t size = codec_pack(&known_fields.base, &intent->calls.packed);
    ARRAY_PUSH(&intent->calls.calls, (HeldCall){.actor = call->actor, .size = size});
    return REFUSAL_NONE;
}

void inputs_add_join(InputQueue *queue, PlayerId player, const char *name, const char *team,
                     const char *identity)
{
    PendingJoin join = {.player = player};
    text_copy(join.name, sizeof join.name, name);
    text_copy(join.team, sizeof join.team, team);
    text_copy(join.identity, sizeof join.identity, identity ? identity : "");
    ARRAY_PUSH(&queue->joins, join);
}

static bool forget_join(InputQueue *queue, PlayerId player)
{
    for (uint32_t i = queue->joins.count; i-- > 0;) {
        if (queue->joins.items[i].player == player) {
            ARRAY_REMOVE(&queue->joins, i);
            return true;
        }
    }
    return false;
}

bool inputs_add_departure(InputQueue *queue, PlayerId player, bool hold)
{
    if (forget_join(queue, player)) {
        return false;
    }
    if (!hold) {
        ARRAY_PUSH(&queue->gathering.list, (Input){.type = INPUT_LEAVE, .player = player});
    } else if (int_map_get(&queue->stopped, player) == INT_MAP_ABSENT) {
        int_map_set(&queue->stopped, player, 0);
        ARRAY_PUSH(&queue->gathering.list, (Input){.type = INPUT_STEER, .player = player});
    }
    return hold;
}

void inputs_take_joins(InputQueue *queue)
{
    Arena *arena = &queue->gathering.arena;
    for (uint32_t i = 0; i < queue->joins.count; i++) {
        const PendingJoin *join = &queue->joins.items[i];
        Input input = {.type = INPUT_JOIN, .player = join->player};
        input.join.name = join->name[0] ? arena_copy_text(arena, join->name) : NULL;
        input.join.team = join->team[0] ? arena_copy_text(arena, join->team) : NULL;
        input.join.identity = join->identity[0] ? arena_copy_text(arena, join->identity) : NULL;
        ARRAY_PUSH(&queue->gathering.list, input);
    }
    queue->joins.count = 0;
}

static void take_steer(InputQueue *queue, Intent *intent, PlayerId player, ActorId herder)
{
    assert(intent->received - intent->applied <= WIRE_STEERS_AT_MOST);
    uint32_t waiting = intent->received - intent->applied;
    if (intent->ticks_watched == 0 || waiting < intent->least_waiting) {
        intent->least_waiting = waiting;
    }
    if (++intent->ticks_watched == STEER_WATCH_TICKS) {
        intent->ticks_watched = 0;
        intent->steady_watches = intent->least_waiting > 1 ? intent->steady_watches + 1 : 0;
        uint32_t kept = intent->steady_watches < SPARE_STEER_WATCHES ? 2 : 1;
        if (intent->least_waiting > kept) {
            intent->applied += intent->least_waiting - kept;
            intent->steady_watches = kept > 1 ? intent->steady_watches : 0;
        }
    }

    intent->stepped_before = intent->stepped;
    if (waiting > 0) {
        intent->latest = intent->steers[++intent->applied % WIRE_STEERS_AT_MOST];
        intent->stepped = intent->applied;
    }
    bool is_silent = intent->silent_ticks >= SILENCE_STOPS_TICKS;
    intent->silent_ticks += !is_silent;
    Steer steer = is_silent ? (Steer){0} : intent->latest;
    if (steer.x != intent->given.x || steer.y != intent->given.y || herder != intent->given_to) {
        intent->given = steer;
        intent->given_to = herder;
        ARRAY_PUSH(&queue->gathering.list,
                   (Input){.type = INPUT_STEER, .player = player, .steer = steer});
    }
}

void inputs_take_intent(InputQueue *queue, Intent *intent, PlayerId player, ActorId herder)
{
    take_steer(queue, intent, player, herder);
    Arena *arena = &queue->gathering.arena;
    uint32_t taken = 0;
    uint32_t taken_bytes = 0;
    for (; taken < intent->calls.calls.count && intent->calls_spent < CALLS_AT_ONCE; taken++) {
        uint32_t size = intent->calls.calls.items[taken].size;
        const WireCall *wire = codec_unpack(&drover__v1__call__descriptor,
                                            intent->calls.packed.items + taken_bytes, size, arena);
        Input input = {.type = INPUT_CALL, .player = player};
        if (wire && codec_read_call(wire, arena, &input.call)) {
            input.call.reliable = wire->number == 0;
            ARRAY_PUSH(&queue->gathering.list, input);
        }
        taken_bytes += size;
        intent->calls_spent++;
    }
    ARRAY_SHIFT(&intent->calls.calls, taken);
    ARRAY_SHIFT(&intent->calls.packed, taken_bytes);
    intent->calls_spent -=
        intent->calls_spent < CALLS_EACH_TICK ? intent->calls_spent : CALLS_EACH_TICK;
}

const Input *inputs_finish(InputQueue *queue, uint32_t *count)
{
    for (uint32_t i = 0; i < queue->texts.count; i++) {
        ARRAY_PUSH(&queue->gathering.list, queue->texts.items[i]);
    }
    queue->texts.count = 0;
    for (uint32_t i = 0; i < queue->released.count; i++) {
        ARRAY_PUSH(&queue->gathering.list,
                   (Input){.type = INPUT_LEAVE, .player = queue->released.items[i]});
    }
    queue->released.count = 0;
    InputSet spent = queue->taken;
    queue->taken = queue->gathering;
    queue->gathering = spent;
    queue->gathering.list.count = 0;
    arena_reset(&queue->gathering.arena);
    int_map_clear(&queue->stopped);
    *count = queue->taken.list.count;
    return queue->taken.list.items;
}
