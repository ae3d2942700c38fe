// The truth for a tick is checked when a client would draw that tick, so latency cancels out. Each
// difference is a suspect, until a later check clears it or it has lasted long enough to count.

#include "bots/audit.h"

#include "base/hash.h"
#include "base/int_map.h"
#include "base/memory.h"

enum {
    MOST_HELD_PARTS = 1 << 16
};

typedef struct Suspect {
    uint64_t key;
    ActorId actor;
    Sum fault;
    Tick since, seen;
    bool is_counted;
} Suspect;

typedef struct SlotRange {
    Slot first, end;
} SlotRange;

struct Audit {
    ARRAY(Drover__V1__ProbeReply *) held;
    ARRAY(Suspect) suspects;
    IntMap suspect_by_key;

    // Of the tick being checked.
    Tick tick, grace_ticks;
    IntMap listed; // the ids in the truth
    ARRAY(SlotRange) covered;
};

Audit *audit_create(void)
{
    return MEMORY_NEW(Audit);
}

void audit_destroy(Audit *audit)
{
    if (!audit) {
        return;
    }
    for (uint32_t i = 0; i < audit->held.count; i++) {
        drover__v1__probe_reply__free_unpacked(audit->held.items[i], NULL);
    }
    ARRAY_FREE(&audit->held);
    ARRAY_FREE(&audit->suspects);
    ARRAY_FREE(&audit->covered);
    int_map_free(&audit->suspect_by_key);
    int_map_free(&audit->listed);
    free(audit);
}

void audit_take(Audit *audit, Drover__V1__ProbeReply *reply)
{
    const Drover__V1__Truth *truth = reply->truth;
    bool is_whole = truth->n_x == truth->n_ids && truth->n_y == truth->n_ids &&
                    truth->n_marginal == truth->n_ids;
    if (is_whole && truth->tick > audit->tick && audit->held.count < MOST_HELD_PARTS) {
        ARRAY_PUSH(&audit->held, reply);
    } else {
        drover__v1__probe_reply__free_unpacked(reply, NULL);
    }
}

static uint64_t actor_key(ActorId id, Sum fault)
{
    return hash_combine(id, fault);
}

static uint64_t property_key(ActorId id, const char *name)
{
    return hash_combine(id, hash_text(name));
}

static void clear(Audit *audit, uint64_t key)
{
    uint32_t index = int_map_get(&audit->suspect_by_key, key);
    if (index != INT_MAP_ABSENT) {
        int_map_set(&audit->suspect_by_key, audit->suspects.items[audit->suspects.count - 1].key,
                    index);
        int_map_remove(&audit->suspect_by_key, key);
        ARRAY_SWAP_REMOVE(&audit->suspects, index);
    }
}

// Returns whether the difference has now become a fault.
static bool suspect(Audit *audit, Suspect difference, Tick grace_ticks)
{
    uint64_t key = difference.key;
    uint32_t index = int_map_get(&audit->suspect_by_key, key);
    if (index == INT_MAP_ABSENT) {
        index = audit->suspects.count;
        int_map_set(&audit->suspect_by_key, key, index);
        difference.since = audit->tick;
        ARRAY_PUSH(&audit->suspects, difference);
    }
    Suspect *found = &audit->suspects.items[index];
    found->seen = audit->tick;
    bool counts = !found->is_counted && audit->tick - found->since > grace_ticks;
    found->is_counted |= counts;
    return counts;
}

static void suspect_actor(Audit *audit, ActorId id, Sum fault, Tally *tally)
{
    Suspect difference = {.key = actor_key(id, fault), .actor = id, .fault = fault};
    tally->sums[fault] += suspect(audit, difference, audit->grace_ticks);
}

void audit_note_changes(Audit *audit, const ReplicaActor *actor)
{
    uint32_t count;
    const Property *all = replica_properties(actor, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (all[i].is_new) {
            clear(audit, property_key(actor->id, all[i].name));
        }
    }
}

static void check_actors(Audit *audit, const Drover__V1__Truth *truth, const Replica *replica,
                         Tally *tally)
{
    for (size_t i = 0; i < truth->n_ids; i++) {
        ActorId id = truth->ids[i];
        if (int_map_get(&audit->listed, id) != INT_MAP_ABSENT) {
            continue; // the network sent this part twice
        }
        int_map_set(&audit->listed, id, 0);
        clear(audit, actor_key(id, SUM_GHOSTS));

        const ReplicaActor *actor = replica_find(replica, id);
        if (actor || truth->marginal[i]) {
            clear(audit, actor_key(id, SUM_MISSING));
        } else {
            suspect_actor(audit, id, SUM_MISSING, tally);
        }
        if (actor && actor->appeared <= truth->tick) {
            Vec2 drawn = replica_sample(replica, actor, (double)truth->tick).position;
            histogram_add(&tally->measures[MEASURE_ERROR_CM],
                          vec2_distance(drawn, (Vec2){truth->x[i], truth->y[i]}));
        }
    }
}

static Value value_of(const Drover__V1__TrueProperty *property)
{
    switch (property->value_case) {
    case DROVER__V1__TRUE_PROPERTY__VALUE_TEXT:
        return value_text(property->text);
    case DROVER__V1__TRUE_PROPERTY__VALUE_BOOLEAN:
        return value_boolean(property->boolean);
    default:
        return value_number(property->number);
    }
}

static void check_properties(Audit *audit, const Drover__V1__Truth *truth, const Replica *replica,
                             Tally *tally)
{
    for (size_t i = 0; i < truth->n_properties; i++) {
        const Drover__V1__TrueProperty *property = truth->properties[i];
        const ReplicaActor *actor = replica_find(replica, property->actor);
        const Value *value = actor ? replica_property(actor, property->name) : NULL;
        uint64_t key = property_key(property->actor, property->name);
        if (!actor || (value && value_equal(*value, value_of(property)))) {
            clear(audit, key);
        } else {
            Tick grace_ticks = audit->grace_ticks + property->throttle_ticks;
            tally->sums[SUM_STALE] += suspect(audit, (Suspect){.key = key}, grace_ticks);
        }
    }
}

static int compare_ranges(const void *a, const void *b)
{
    Slot first = ((const SlotRange *)a)->first, other = ((const SlotRange *)b)->first;
    return (first > other) - (first < other);
}

static int compare_slot_to_range(const void *key, const void *item)
{
    Slot slot = *(const Slot *)key;
    const SlotRange *range = item;
    return slot < range->first ? -1 : slot >= range->end;
}

// Only where a part has come is an actor's absence from the truth known.
static bool is_absent_from_truth(const Audit *audit, ActorId id)
{
    Slot slot = id_slot(id);
    return int_map_get(&audit->listed, id) == INT_MAP_ABSENT &&
           bsearch(&slot, audit->covered.items, audit->covered.count, sizeof(SlotRange),
                   compare_slot_to_range);
}

static void check_ghosts(Audit *audit, const Replica *replica, Tally *tally)
{
    for (uint32_t i = 0; i < replica_actor_count(replica); i++) {
        const ReplicaActor *actor = replica_actor(replica, i);
        if (actor->appeared <= audit->tick && is_absent_from_truth(audit, actor->id)) {
            suspect_actor(audit, actor->id, SUM_GHOSTS, tally);
        }
    }
}

// An actor that passes in and out of view is briefly wrong each time, which is not one long fault.
static void clear_those_put_right(Audit *audit, const Replica *replica)
{
    for (uint32_t i = audit->suspects.count; i-- > 0;) {
        Suspect one = audit->suspects.items[i];
        if (one.actor == NO_ACTOR) {
            continue;
        }
        bool is_there = replica_find(replica, one.actor) != NULL;
        if (one.fault == SUM_GHOSTS ? !is_there
                                    : is_there || is_absent_from_truth(audit, one.actor)) {
            clear(audit, one.key);
        }
    }
}

// Uses up the parts that are of this tick.
static void check_tick(Audit *audit, Tick tick, const Replica *replica, Tally *tally)
{
    audit->tick = tick;
    audit->covered.count = 0;
    int_map_clear(&audit->listed);
    for (uint32_t i = audit->suspects.count; i-- > 0;) {
        // One that has not been seen for long may have been put right meanwhile.
        if (tick - audit->suspects.items[i].seen > audit->grace_ticks) {
            clear(audit, audit->suspects.items[i].key);
        }
    }

    for (uint32_t i = audit->held.count; i-- > 0;) {
        const Drover__V1__Truth *truth = audit->held.items[i]->truth;
        if (truth->tick == tick) {
            check_actors(audit, truth, replica, tally);
            check_properties(audit, truth, replica, tally);
            if (truth->first_slot < truth->end_slot) {
                ARRAY_PUSH(&audit->covered, (SlotRange){truth->first_slot, truth->end_slot});
            }
            drover__v1__probe_reply__free_unpacked(audit->held.items[i], NULL);
            ARRAY_SWAP_REMOVE(&audit->held, i);
        }
    }
    if (audit->covered.count > 0) {
        qsort(audit->covered.items, audit->covered.count, sizeof(SlotRange), compare_ranges);
        check_ghosts(audit, replica, tally);
        clear_those_put_right(audit, replica);
    }
}

double audit_grace_s(double loss, double round_trip_s)
{
    // What is lost is sent again once that is known, and may be lost again: allow for as many tries
    // as leave this chance of blaming a sound server.
    const double chance = 1e-6, most_loss = 0.5;
    double resends = loss > 0 ? floor(log(chance) / log(fmin(loss, most_loss))) : 0;
    return 1 + resends * (round_trip_s + TICK_SECONDS);
}

bool audit_check(Audit *audit, const Replica *replica, double grace_s, Tally *tally)
{
    audit->grace_ticks = ticks_from_seconds(grace_s);
    Tick newest = replica_world(replica)->tick;
    for (bool has_checked = false;; has_checked = true) {
        Tick oldest = newest;
        for (uint32_t i = 0; i < audit->held.count; i++) {
            Tick tick = audit->held.items[i]->truth->tick;
            oldest = tick < oldest ? tick : oldest;
        }
        if (newest - oldest < REPLICA_DELAY_TICKS) {
            return has_checked;
        }
        check_tick(audit, oldest, replica, tally);
    }
}
