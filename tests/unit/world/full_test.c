// A world at its limits.
// Labels: long

#include "unit/memory_cap.h"
#include "unit/world/rig.h"

#include "world/state/core.h"

// The rig would log a dozen events for each actor.
static Rig open_quietly(const char *scene)
{
    Rig rig = rig_open(scene, NULL);
    rig.world->options.report_spawns = rig.world->options.report_lifecycle = false;
    return rig;
}

static void full_world_refuses_every_kind_of_newcomer_until_one_has_gone(void **state)
{
    (void)state;
    Rig rig = open_quietly(
        "world: {size: [20000, 20000]}\nkinds: {mote: {}}\n"
        "sections: {wood: [{name: oak, at: [1, 1]}]}\nactors:\n"
        "- {name: barn, at: [1, 1], spawner: {kind: mote, count: 2000000, at_start: false}}\n"
        "- {at: [5000, 5000], player_start: {spread: 0}}");
    ActorId herder = rig_join(&rig, 1, NULL, false);
    rig_do(&rig, "{do: spawn, actors: [barn]}");
    assert_int_equal(rig.view->actor_count, LIMIT_ACTORS);
    assert_contains(rig_texts(&rig, EVENT_REFUSED, "barn"), "at most 2000000 actors");

    const Value pose[] = {value_number(5500), value_number(5000), value_number(0)};
    rig_input(&rig, (Input){INPUT_CALL, 1, .call = {herder, "place", pose, 3, true}});
    assert_int_equal(rig.view->calls.count, 1);
    assert_string_equal(rig.view->calls.items[0].call.arguments[0].text, "The world is full.");
    rig_do(&rig, "{do: load, section: wood}");
    assert_int_equal(rig_count(&rig, EVENT_REFUSED, NULL), 2);

    rig_do(&rig, "{do: destroy, actors: [barn.1]}");
    rig_do(&rig, "{do: load, section: wood}");
    assert_int_equal(rig_count(&rig, EVENT_REFUSED, NULL), 2);
    assert_int_equal(rig.view->actor_count, LIMIT_ACTORS);
    rig_slot(&rig, "oak");
    rig_close(&rig);
}

static void only_so_many_lists_of_actions_can_wait(void **state)
{
    (void)state;
    Rig rig =
        open_quietly("world: {size: [20000, 20000]}\n"
                     "kinds: {bell: {trigger: {tasks: [{do: say, text: Dong, delay: 999}]}}}\n"
                     "actors: [{name: tower, at: [1, 1], spawner: {kind: bell, count: 1024}},\n"
                     "         {name: last, at: [1, 1], kind: bell}]");
    for (int tick = 0; tick < 1024; tick++) {
        const Input fire = {INPUT_ACTION, .action = "{do: fire, spawned_by: tower}"};
        world_step(rig.world, &fire, 1);
        assert_int_equal(world_publish(rig.world)->events.count, 1024);
    }
    rig_do(&rig, "{do: fire, actors: [last]}");
    assert_contains(rig_texts(&rig, EVENT_REFUSED, "last"), "more than 1048576 lists");
    rig_close(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(full_world_refuses_every_kind_of_newcomer_until_one_has_gone),
        cmocka_unit_test(only_so_many_lists_of_actions_can_wait),
    };
    cap_memory(1024);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
