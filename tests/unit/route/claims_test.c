// Stirs a crowded scene at random, and keeps a second account of the claims from the events alone.

#include "unit/route/yard.h"

#include "base/random.h"

enum {
    POINTS = 8,
    MOST_SLOTS = 256,
};

static const char *const ORDERS[] = {
    "{bypass: none, retry_delay: 0.1}",
    "{bypass: targeted, looped: false}",
    "{type: random, bypass: occupied}",
    "{type: random, nearest: 3, priority: in_range, retry_delay: 0}",
    "{type: steps, bypass: occupied}",
};

static const char *any_order(Random *random)
{
    return ORDERS[random_below(random, COUNT_OF(ORDERS))];
}

static uint32_t seats_of(uint32_t point)
{
    return 1 + point % 3;
}

static const char *make_scene(Arena *arena, Random *random)
{
    static const char *const ACTIONS[] = {"go_next", "{do: wait, seconds: 0.5}, go_next",
                                          "teleport_next", "{do: go_next, tag: jumpy}, go_next"};
    const char *text = "world: {size: [3000, 3000]}\nsections:\n";
    for (uint32_t i = 0; i < POINTS; i++) {
        uint32_t actions = random_below(random, COUNT_OF(ACTIONS));
        text =
            arena_format(arena,
                         "%s  s%u: [{name: p%u, at: [%u, %u], control_point: {max_actors: %u, "
                         "priority: %u, actions: [%s]%s}}]\n",
                         text, i, i, 600 + 600 * (i % 4), 1000 + 800 * (i / 4), seats_of(i), i % 2,
                         ACTIONS[actions], i == 3 ? ", override: {points: [p0, p3, p5, p6]}" : "");
    }
    return arena_format(
        arena,
        "%skinds:\n"
        "  walker: {max_speed: 600, lifespan: 9, route: {points: [p0, p1, p2, p3, p4, p5, p6, "
        "p7]}}\n"
        "  jumpy: {kind: walker, tags: [jumpy], route: {order: %s}}\n"
        "actors:\n"
        "- {name: w, at: [1500, 400], spawner: {kind: walker, count: 500, interval: 0.7}}\n"
        "- {name: j, at: [1500, 2600], spawner: {kind: jumpy, count: 500, interval: 4}}\n",
        text, any_order(random));
}

static const char *make_mischief(Arena *arena, Random *random, Tick tick)
{
    static const char *const TO_WALKERS[] = {"go_next", "teleport_next", "stop", "start",
                                             "destroy"};
    uint32_t point = random_below(random, POINTS), other = random_below(random, POINTS);
    uint32_t newest = (uint32_t)(tick / 21) + 1;
    uint32_t walker = newest - random_below(random, newest < 12 ? newest : 12);
    uint32_t what = random_below(random, 14);
    if (what < COUNT_OF(TO_WALKERS)) {
        return arena_format(arena, "{do: %s, actors: [w.%u]}", TO_WALKERS[what], walker);
    }
    if (what == 5) {
        return arena_format(arena, "{do: override, spawned_by: w, order: %s}", any_order(random));
    }
    if (what == 6) {
        return arena_format(arena, "{do: override, actors: [w.%u], points: [p%u, p%u]}", walker,
                            point, other);
    }
    if (what == 7) {
        return arena_format(arena, "{do: move, actors: [p%u], to: [%u, 1400]}", point,
                            400 + 300 * other);
    }
    if (what < 10) {
        return arena_format(arena, "{do: %s, actors: [p%u]}", other < 2 ? "stop" : "start", point);
    }
    return arena_format(arena, "{do: %s, section: s%u}", what == 10 ? "unload" : "load", point);
}

// Where each actor last arrived, unless it has set out since.
typedef struct Ledger {
    ActorId who[MOST_SLOTS], at[MOST_SLOTS];
    uint32_t events_read, times_full;
} Ledger;

static void check_claims(Rig *rig, Ledger *ledger)
{
    for (; ledger->events_read < rig->log.count; ledger->events_read++) {
        Logged event = rig->log.items[ledger->events_read];
        if (event.type == EVENT_GO || event.type == EVENT_ARRIVE) {
            assert_true(id_slot(event.actor) < MOST_SLOTS);
            ledger->who[id_slot(event.actor)] = event.actor;
            ledger->at[id_slot(event.actor)] = event.type == EVENT_GO ? NO_ACTOR : event.other;
        }
    }
    uint32_t claims[MOST_SLOTS] = {0};
    for (Slot slot = 0; slot < rig->view->actors.count; slot++) {
        ActorId id = view_id(rig->view, slot);
        if (id == NO_ACTOR || ledger->who[slot] != id) {
            continue;
        }
        ActorId target = (ActorId)view_find_property(rig->view, slot, "route.target")->number;
        assert_true(target == NO_ACTOR || view_id(rig->view, id_slot(target)) == target);
        ActorId point = target != NO_ACTOR ? target : ledger->at[slot];
        claims[id_slot(point)] += point != NO_ACTOR && view_id(rig->view, id_slot(point)) == point;
    }
    for (uint32_t i = 0; i < POINTS; i++) {
        const char name[] = {'p', (char)('0' + i), '\0'};
        Slot slot = rig_find(rig, name);
        if (slot != NO_SLOT) {
            assert_int_equal(claims_on(rig, name), claims[slot]);
            assert_true(claims[slot] <= seats_of(i));
            ledger->times_full += claims[slot] == seats_of(i);
        }
    }
}

// A twin that is saved and restored all the while must stay the same to the bit.
static void stir(uint64_t seed)
{
    Arena arena = {0};
    Random random = random_stream(seed, 0);
    const char *scene = make_scene(&arena, &random);
    Rig rig = rig_open(scene, NULL), twin = rig_open(scene, NULL);
    Ledger ledger = {0};
    for (Tick tick = 0; tick < 1500; tick++) {
        const char *action = make_mischief(&arena, &random, tick);
        if (tick < 30 || random_below(&random, 4) == 0) {
            rig_do(&rig, action);
            rig_do(&twin, action);
        } else {
            rig_run(&rig, 1);
            rig_run(&twin, 1);
        }
        check_claims(&rig, &ledger);
        if (tick % 37 == 0) {
            if (world_hash(rig.world) != world_hash(twin.world)) {
                fail_msg("seed %d: the restored twin differs by tick %d", (int)seed, (int)tick);
            }
            rig_save_and_restore(&twin);
        }
    }
    assert_true(ledger.times_full > 1000 && rig_count(&rig, EVENT_ARRIVE, NULL) > 50);
    assert_int_equal(rig_count(&rig, EVENT_REFUSED, NULL), 0);
    assert_int_equal(rig_count(&rig, EVENT_SCRIPT_ERROR, NULL), 0);
    rig_close(&rig);
    rig_close(&twin);
    arena_free(&arena);
}

static void claims_never_pass_capacity_nor_outlive_their_actors(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= 12; seed++) {
        stir(seed);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(claims_never_pass_capacity_nor_outlive_their_actors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
