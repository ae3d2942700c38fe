#include "replication/throttle.h"

#include "base/memory.h"

// After so long with no change the interval starts to grow, and takes so long to reach its longest.
static const double QUIET_TICKS = 2 * TICKS_PER_SECOND;
static const double SLOWING_TICKS = 5 * TICKS_PER_SECOND;

// A property as the last look found it.
typedef struct Seen {
    Value value; // owns its text
    Tick changed;
    // Some client was sent another value between looks, so the next look counts it as changed even
    // if it has changed back.
    bool has_strayed;
} Seen;

// Times are as Turn.now, with fractions so that a rate need not divide the tick rate.
struct Watch {
    Slot slot;
    bool is_dirty, is_waiting;
    double last_look, last_change, next_look;
    ARRAY(Seen) seen;
};

Watch *throttle_find(const Throttle *throttle, Slot slot)
{
    uint32_t index = int_map_get(&throttle->by_slot, slot);
    return index == INT_MAP_ABSENT ? NULL : &throttle->watches.items[index];
}

// Returns whether anything had changed.
static bool look(Watch *watch, const ViewDetail *detail, Tick now)
{
    uint32_t seen_count = watch->seen.count;
    ARRAY_RESIZE(&watch->seen, detail->property_count);
    bool any_changed = false;
    for (uint32_t i = 0; i < detail->property_count; i++) {
        Seen *seen = &watch->seen.items[i];
        Value value = detail->properties[i].value;
        if (i >= seen_count || seen->has_strayed || !value_equal(seen->value, value)) {
            value_free(seen->value);
            *seen = (Seen){.value = value_copy(value), .changed = now};
            any_changed = true;
        }
    }
    watch->is_dirty = false;
    return any_changed;
}

static double interval_ticks(float rate)
{
    const double slowest_rate = 1e-6;
    return fmax(1, TICKS_PER_SECOND / fmax(rate, slowest_rate));
}

// The first look, of those that the schedule has after the last one taken, that is not yet past.
static double next_look(const Watch *watch, const ViewActor *actor, Tick now)
{
    double shortest = interval_ticks(actor->update_rate);
    double longest =
        actor->dormant ? shortest : fmax(shortest, interval_ticks(actor->min_update_rate));
    double previous = (double)now - 1;
    double at = watch->last_look;
    do {
        double slowed = (at - watch->last_change - QUIET_TICKS) / SLOWING_TICKS;
        if (slowed >= 1) {
            return at + longest * fmax(1, floor((previous - at) / longest) + 1);
        }
        at += shortest + (longest - shortest) * fmax(0, slowed);
    } while (at <= previous);
    return at;
}

void throttle_note(Throttle *throttle, const View *view, ViewChange change, Tick now)
{
    const ViewDetail *detail = view_detail(view, change.slot);
    if (detail->property_count == 0) {
        return;
    }
    Watch *watch = throttle_find(throttle, change.slot);
    bool is_new = watch == NULL;
    if (is_new) {
        int_map_set(&throttle->by_slot, change.slot, throttle->watches.count);
        ARRAY_PUSH(
            &throttle->watches,
            (Watch){.slot = change.slot, .last_look = (double)now, .last_change = (double)now});
        watch = &throttle->watches.items[throttle->watches.count - 1];
    }
    if (change.changes & CHANGE_SPAWNED) {
        look(watch, detail, now);
        return;
    }

    const ViewActor *actor = &view->actors.items[change.slot];
    bool is_forced = change.changes & CHANGE_FORCED;
    bool is_awake = !actor->dormant || change.changes & CHANGE_BY_ACTION;
    watch->is_dirty |= (change.changes & CHANGE_PROPERTIES) != 0;
    if (is_forced || (watch->is_dirty && is_awake && !watch->is_waiting)) {
        watch->next_look = is_forced || is_new ? (double)now : next_look(watch, actor, now);
        if (!watch->is_waiting) {
            watch->is_waiting = true;
            ARRAY_PUSH(&throttle->waiting, view_id(view, change.slot));
        }
    }
}

static void free_watch(Watch *watch)
{
    for (uint32_t i = 0; i < watch->seen.count; i++) {
        value_free(watch->seen.items[i].value);
    }
    ARRAY_FREE(&watch->seen);
}

void throttle_forget(Throttle *throttle, Slot slot)
{
    uint32_t index = int_map_get(&throttle->by_slot, slot);
    if (index == INT_MAP_ABSENT) {
        return;
    }
    free_watch(&throttle->watches.items[index]);
    ARRAY_SWAP_REMOVE(&throttle->watches, index);
    int_map_remove(&throttle->by_slot, slot);
    if (index < throttle->watches.count) {
        int_map_set(&throttle->by_slot, throttle->watches.items[index].slot, index);
    }
}

void throttle_look(Throttle *throttle, const View *view, Tick now)
{
    throttle->changed.count = 0;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < throttle->waiting.count; i++) {
        ActorId id = throttle->waiting.items[i];
        if (!view_has_actor(view, id)) {
            continue;
        }
        Watch *watch = throttle_find(throttle, id_slot(id));
        if (watch->next_look > (double)now) {
            throttle->waiting.items[kept++] = id;
            continue;
        }
        watch->is_waiting = false;
        watch->last_look = watch->next_look;
        if (look(watch, view_detail(view, watch->slot), now)) {
            watch->last_change = watch->last_look;
            ARRAY_PUSH(&throttle->changed, watch->slot);
        }
    }
    throttle->waiting.count = kept;
}

bool throttle_read(Watch *watch, uint32_t index, Value value, Tick since)
{
    if (index >= watch->seen.count) {
        return true;
    }
    Seen *seen = &watch->seen.items[index];
    if (watch->is_dirty && !value_equal(seen->value, value)) {
        __atomic_store_n(&seen->has_strayed, true, __ATOMIC_RELAXED);
        return true;
    }
    return seen->changed > since ||
           (watch->is_dirty && __atomic_load_n(&seen->has_strayed, __ATOMIC_RELAXED));
}

void throttle_free(Throttle *throttle)
{
    for (uint32_t i = 0; i < throttle->watches.count; i++) {
        free_watch(&throttle->watches.items[i]);
    }
    int_map_free(&throttle->by_slot);
    ARRAY_FREE(&throttle->watches);
    ARRAY_FREE(&throttle->waiting);
    ARRAY_FREE(&throttle->changed);
}
