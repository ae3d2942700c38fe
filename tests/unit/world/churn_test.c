// Spawns, attaches, loads and destroys at random, beside a twin that is restored now and then.

#include "unit/world/rig.h"

#include "base/int_map.h"
#include "base/memory.h"
#include "world/actor/actor.h"

static const char SCENE[] =
    "world: {size: [4000, 4000]}\n"
    "kinds:\n"
    "  sheep: {tags: [a], flock: {cruise_speed: 400}, lifespan: 2, properties: {word: hay}}\n"
    "  cart: {tags: [b], children: [{at: [90, 0], kind: sheep}, {at: [0, 90], kind: snare}]}\n"
    "  snare:\n"
    "    tags: [c]\n"
    "    trigger: {radius: 500, max_fires: 3, tasks: [{do: spawn, actors: [fold], delay: 0.1}, "
    "destroy]}\n"
    "actors:\n"
    "- {name: fold, at: [2000, 2000], spawner: {kind: sheep, count: 2, spread: 1500}}\n"
    "- {name: yard, at: [2000, 2000], spawner: {kind: cart, spread: 1500}}\n"
    "- {name: zone, at: [2000, 2000], trigger: {half_width: 900, half_height: 500}}\n"
    "sections:\n"
    "  east: [{name: van, at: [3000, 2000], kind: cart}, {at: [2900, 2000], kind: sheep}]\n"
    "  west:\n"
    "  - {at: [900, 2000], trigger: {radius: 700, tasks: [{do: unload, section: west}, {do: load, "
    "section: east}]}}\n";

static const char *const ACTIONS[] = {
    "do: spawn, actors: [fold]",
    "do: spawn, actors: [yard]",
    "do: load, section: east",
    "do: unload, section: east",
    "do: load, section: west",
    "do: unload, section: west",
    "do: stop, actors: [zone]",
    "do: start, actors: [zone]",
    "do: attach, tag: c, to: van",
    "do: detach, tag: a",
    "do: destroy, tag: c",
    "do: set, tag: a, properties: {word: a much longer word}",
    "do: move, tag: b, to: [1000, 1900], seconds: 1, heading: 120",
};

static const char *random_action(Rig *rig, Random *random)
{
    uint32_t cart = 1 + random_below(random, 12);
    uint32_t sheep = 1 + random_below(random, 60);
    double delay = random_below(random, 3) * 0.1;
    switch (random_below(random, 6)) {
    case 0:
        return arena_format(&rig->arena, "{do: attach, actors: [yard.%u], to: fold.%u}", cart,
                            sheep);
    case 1:
        return arena_format(&rig->arena, "{do: attach, actors: [fold.%u], to: yard.%u}", sheep,
                            cart);
    case 2:
        return arena_format(&rig->arena, "{do: destroy, actors: [yard.%u, fold.%u]}", cart, sheep);
    default:
        return arena_format(&rig->arena, "{%s, delay: %.1f}",
                            ACTIONS[random_below(random, COUNT_OF(ACTIONS))], delay);
    }
}

// What has begun and not yet ended: actors by id, and overlaps by the pair.
static void check_pairing(const Rig *rig, uint32_t from, IntMap *open)
{
    for (uint32_t i = from; i < rig->log.count; i++) {
        const Logged *event = &rig->log.items[i];
        uint64_t key = hash_combine(event->actor, event->other);
        if (event->type == EVENT_SPAWN || event->type == EVENT_OVERLAP_BEGIN) {
            assert_int_equal(int_map_get(open, key), INT_MAP_ABSENT);
            int_map_set(open, key, i);
        } else if (event->type == EVENT_DESPAWN || event->type == EVENT_OVERLAP_END) {
            assert_int_not_equal(int_map_get(open, key), INT_MAP_ABSENT);
            int_map_remove(open, key);
        }
    }
}

static void check_ids(const Rig *rig)
{
    for (uint32_t i = 0; i < rig->log.count; i++) {
        if (rig->log.items[i].type == EVENT_DESPAWN) {
            assert_int_equal(actor_resolve(rig->world, rig->log.items[i].actor), NO_SLOT);
            assert_false(view_has_actor(rig->view, rig->log.items[i].actor));
        }
    }
    for (Slot slot = 0; slot < rig->view->actors.count; slot++) {
        ActorId parent = view_detail(rig->view, slot)->parent;
        assert_true(parent == NO_ACTOR || view_has_actor(rig->view, parent));
    }
    assert_int_equal(rig->view->actor_count,
                     rig_count(rig, EVENT_SPAWN, NULL) - rig_count(rig, EVENT_DESPAWN, NULL));
}

static void churn(uint64_t seed)
{
    Random random = random_stream(seed, 0);
    Rig rig = rig_open(SCENE, NULL);
    Rig twin = rig_open(SCENE, NULL);
    IntMap open = {0};
    uint32_t checked = 0;
    for (int tick = 0; tick < 250; tick++) {
        const char *action = random_action(&rig, &random);
        rig_do(&rig, action);
        rig_do(&twin, action);
        if (tick % 10 == 0) {
            assert_int_equal(world_hash(rig.world), world_hash(twin.world));
            rig_save_and_restore(&twin);
            check_ids(&rig);
        }
        check_pairing(&rig, checked, &open);
        checked = rig.log.count;
    }
    rig_shut_down(&rig);
    check_pairing(&rig, checked, &open);
    assert_int_equal(open.count, 0);
    assert_true(rig_count(&rig, EVENT_OVERLAP_BEGIN, NULL) > 10);
    int_map_free(&open);
    rig_close(&rig);
    rig_close(&twin);
}

static void every_begin_has_its_end_and_no_stale_id_resolves(void **state)
{
    uint64_t *seed = *state;
    for (*seed = 1; *seed <= 60; ++*seed) {
        churn(*seed);
    }
    *seed = 0;
}

int main(void)
{
    uint64_t seed = 0;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(every_begin_has_its_end_and_no_stale_id_resolves, &seed),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    if (failures) {
        print_error("failed with seed %d\n", (int)seed);
    }
    return failures;
}
