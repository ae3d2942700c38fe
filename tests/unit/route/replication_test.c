#include "unit/route/yard.h"

#include "unit/net/network.h"

static double shown(const SimLink *link, const Rig *rig, const char *name, const char *property)
{
    const ReplicaActor *actor =
        replica_find(sim_link_replica(link), view_id(rig->view, rig_slot(rig, name)));
    const Value *value = actor ? replica_property(actor, property) : NULL;
    return value ? value->number : -1;
}

static void run_with_network(Rig *rig, Network *network)
{
    uint32_t input_count;
    network_begin_tick(network, &input_count);
    rig_run(rig, 1);
    network_publish(network, rig->view);
    network_deliver(network);
}

// Ada jumps to another point on every tick, until she is sent to a far one that she never reaches.
static void client_sees_claims_and_targets_no_faster_than_the_update_rate(void **state)
{
    (void)state;
    Rig rig = yard_open(
        "- {name: a, kind: pad, at: [10000, 10000]}\n"
        "- {name: b, kind: pad, at: [10500, 10000]}\n"
        "- {name: c, kind: pad, at: [11000, 10000]}\n"
        "- {name: far, at: [15000, 10000], control_point: {}}\n"
        "- {name: ada, at: [9000, 10000], route: {points: [a, b, c], begin: [teleport_next]}}\n"
        "- {trigger: {after: 10, tasks: [{do: override, actors: [ada], points: [far], max_speed: "
        "1},\n"
        "                                {do: go_next, actors: [ada]}]}}\n"
        "kinds: {pad: {net: {update_rate: 3}, control_point: {actions: [teleport_next]}}}\n");
    Network *network = network_create(NULL, rig.view, 1);
    const SimLink *link = network_join(network, (JoinOptions){.session.spectator = true});

    uint32_t changes = 0;
    for (int tick = 0; tick < 9 * TICKS_PER_SECOND; tick++) {
        double before = shown(link, &rig, "a", "control_point.claims");
        run_with_network(&rig, network);
        changes += shown(link, &rig, "a", "control_point.claims") != before;
    }
    assert_in_range(changes, 9, 9 * 3 + 1);

    for (int tick = 0; tick < 2 * TICKS_PER_SECOND; tick++) {
        run_with_network(&rig, network);
    }
    assert_near(shown(link, &rig, "a", "control_point.claims"), 0, 0);
    assert_near(shown(link, &rig, "far", "control_point.claims"), 1, 0);
    assert_near(shown(link, &rig, "ada", "route.target"),
                (double)view_id(rig.view, rig_slot(&rig, "far")), 0);
    network_destroy(network);
    rig_close(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(client_sees_claims_and_targets_no_faster_than_the_update_rate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
