// Chains of riders.

#include "unit/world/rig.h"

#include "world/actor/actor.h"
#include "world/attachment/attachments.h"
#include "world/lifecycle/lifecycle.h"

#define FIELD "world: {size: [20000, 20000]}\n"

static bool climbs_to(const World *world, Slot from, Slot to)
{
    while (from != NO_SLOT && from != to) {
        from = attachment_parent(world, from);
    }
    return from == to;
}

static void roots_and_refused_cycles_equal_a_plain_climb(void **state)
{
    (void)state;
    Rig rig = rig_open(FIELD "kinds: {link: {}}\n"
                             "actors: [{name: forge, at: [9000, 9000],\n"
                             "          spawner: {kind: link, count: 24, spread: 900}}]",
                       NULL);
    Random random = random_stream(1, 0);
    uint32_t cycles = 0;
    for (int round = 1; round <= 3000; round++) {
        Slot slot = 1 + random_below(&random, 24);
        Slot other = 1 + random_below(&random, 24);
        char name[ACTOR_NAME_CAPACITY];
        Error error;
        if (round % 5 == 0) {
            rig_do(&rig, arena_format(&rig.arena, "{do: detach, actors: [%s]}",
                                      actor_spell_name(rig.world, slot, name)));
        } else if (round % 101 == 0) {
            Spawn spawn = spawn_from_def(rig.world, actor_def(rig.world, slot));
            spawn.name = actor_at(rig.world, slot)->name;
            actor_destroy(rig.world, slot, END_DESTROYED);
            rig_run(&rig, 1);
            assert_int_equal(actor_spawn(rig.world, &spawn, &error), slot);
        } else if (round % 37 == 0) {
            rig_save_and_restore(&rig);
        } else {
            bool is_cycle = climbs_to(rig.world, other, slot);
            cycles += is_cycle;
            assert_int_equal(attachment_attach(rig.world, slot, other, &(AttachDef){0}, &error),
                             !is_cycle);
        }
        for (Slot each = 1; each <= 24; each++) {
            Slot root = attachment_root(rig.world, each);
            assert_true(climbs_to(rig.world, each, root));
            assert_int_equal(attachment_parent(rig.world, root), NO_SLOT);
        }
    }
    assert_true(cycles > 200);
    rig_close(&rig);
}

static void riders_keep_up_with_a_parent_that_a_trigger_moves_in_the_same_tick(void **state)
{
    (void)state;
    Rig rig = rig_open(
        FIELD "actors:\n"
              "- {name: cart, at: [1000, 1000],\n"
              "   children: [{at: [100, 0], children: [{name: lamp, at: [10, 0]}]}]}\n"
              "- {name: ewe, at: [3000, 3000], flock: {}}\n"
              "- at: [5000, 5000]\n"
              "  trigger: {radius: 200,\n"
              "            tasks: [{do: move, actors: [cart], to: [2000, 2000], heading: 90}]}\n",
        NULL);
    rig_run(&rig, 2);
    rig_do(&rig, "{do: move, actors: [ewe], to: [5000, 5000]}");
    assert_true(vec2_equal(rig_position(&rig, "lamp"), (Vec2){2000, 2110}));
    rig_close(&rig);
}

static void moved_rider_keeps_its_new_place_and_a_detached_child_outlives_its_parent(void **state)
{
    (void)state;
    Rig rig = rig_open(
        FIELD "actors: [{name: cart, at: [1000, 1000], children: [{name: lamp, at: [100, 0]}]}]",
        NULL);
    rig_do(&rig, "{do: move, actors: [lamp], to: [1000, 1300]}");
    rig_do(&rig, "{do: move, actors: [cart], to: [2000, 2000], heading: 90}");
    assert_true(vec2_equal(rig_position(&rig, "lamp"), (Vec2){1700, 2000}));
    rig_do(&rig, "{do: detach, actors: [lamp]}");
    rig_do(&rig, "{do: destroy, actors: [cart]}");
    assert_true(vec2_equal(rig_position(&rig, "lamp"), (Vec2){1700, 2000}));
    rig_close(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(roots_and_refused_cycles_equal_a_plain_climb),
        cmocka_unit_test(riders_keep_up_with_a_parent_that_a_trigger_moves_in_the_same_tick),
        cmocka_unit_test(moved_rider_keeps_its_new_place_and_a_detached_child_outlives_its_parent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
