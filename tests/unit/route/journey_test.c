#include "unit/route/yard.h"

#include "world/route/route.h"

static void claims_and_the_target_are_shown(void **state)
{
    (void)state;
    Rig rig =
        yard_open("- {name: a, at: [2000, 1000], control_point:\n"
                  "    {max_actors: 3, reach: 80, actions: [{do: wait, seconds: 2}, go_next]}}\n"
                  "- {name: b, at: [2000, 3000], control_point: {}}\n" ADA("points: [a, b]"));
    assert_near(rig_property(&rig, "a", "control_point.max_actors").number, 3, 0);
    assert_near(rig_property(&rig, "a", "control_point.reach").number, 80, 0);
    assert_string_equal(target_of(&rig, "ada"), "a");
    assert_int_equal(claims_on(&rig, "a"), 1);

    run_until(&rig, EVENT_ARRIVE, "ada", 1);
    assert_near(rig_position(&rig, "ada").x, 2000 - 75, 5);
    assert_string_equal(target_of(&rig, "ada"), "");
    rig_run(&rig, 59);
    assert_int_equal(claims_on(&rig, "a"), 1);
    rig_run(&rig, 1);
    assert_string_equal(target_of(&rig, "ada"), "b");
    assert_int_equal(claims_on(&rig, "a"), 0);
    assert_int_equal(claims_on(&rig, "b"), 1);
    rig_close(&rig);
}

static void oldest_actor_gets_the_last_seat_whichever_timer_was_set_first(void **state)
{
    (void)state;
    Rig rig = yard_open("- {name: seat, at: [5000, 1000], control_point: {max_actors: 1}}\n"
                        "- {name: old, at: [1000, 1000], route: {points: [seat],\n"
                        "    begin: [{do: wait, seconds: 1}, {do: go_next, delay: 1}]}}\n"
                        "- {name: young, at: [4000, 1000], route: {points: [seat],\n"
                        "    begin: [{do: go_next, delay: 2}]}}\n");
    rig_run(&rig, 60);
    assert_string_equal(target_of(&rig, "old"), "seat");
    assert_int_equal(rig_count(&rig, EVENT_WAIT, "young"), 1);
    rig_close(&rig);
}

static void own_go_next_ends_the_list_but_a_triggers_does_not(void **state)
{
    (void)state;
    Rig rig = yard_open(SIX_POINTS ADA(
        "points: " ALL_SIX ", begin: [go_next, destroy]") "- {trigger: {after: 0.2, tasks: [{do: "
                                                          "go_next, actors: [ada]},\n"
                                                          "                                 {do: "
                                                          "go_next, actors: [ada]}]}}\n");
    rig_run(&rig, 6);
    assert_string_equal(rig_texts(&rig, EVENT_GO, "ada"), "1 2 3");
    assert_int_equal(claims_on(&rig, "1") + claims_on(&rig, "2"), 0);
    assert_string_equal(target_of(&rig, "ada"), "3");
    rig_close(&rig);
}

static void go_next_from_outside_cuts_a_points_actions_short(void **state)
{
    (void)state;
    Rig rig =
        yard_open(SIX_POINTS
                  "- {name: trap, at: [1000, 1300], control_point:\n"
                  "    {actions: [{do: wait, seconds: 1}, destroy]}}\n" ADA("points: [trap, '6']"));
    run_until(&rig, EVENT_ARRIVE, "ada", 1);
    rig_do(&rig, "{do: go_next, actors: [ada]}");
    assert_string_equal(target_of(&rig, "ada"), "6");
    run_until(&rig, EVENT_ARRIVE, "ada", 2);
    rig_close(&rig);
}

static void teleport_arrives_in_the_same_tick(void **state)
{
    (void)state;
    Rig rig = yard_open(SIX_POINTS ADA("points: ['1', '6', '2']"));
    rig_do(&rig, "{do: teleport_next, actors: [ada]}");
    assert_near(rig_position(&rig, "ada").x, 2800, 0);
    assert_string_equal(rig_texts(&rig, EVENT_ARRIVE, "ada"), "6");
    assert_string_equal(target_of(&rig, "ada"), "2");
    rig_close(&rig);
}

static void teleport_waits_for_a_seat_and_then_jumps(void **state)
{
    (void)state;
    Rig rig = yard_open("- {name: far, at: [9000, 1000], control_point: {max_actors: 1}}\n"
                        "- {at: [9000, 9000], lifespan: 0.9, route: {points: [far]}}\n" ADA(
                            "points: [far], begin: [teleport_next]"));
    run_until(&rig, EVENT_ARRIVE, "ada", 1);
    assert_int_equal(rig.view->tick, 30);
    rig_close(&rig);
}

static void stopped_route_stands_and_keeps_its_claim(void **state)
{
    (void)state;
    Rig rig = yard_open(SIX_POINTS ADA("points: ['6', '1'], active: false"));
    rig_run(&rig, 10);
    assert_int_equal(rig_count(&rig, EVENT_GO, "ada"), 0);
    rig_do(&rig, "{do: start, actors: [ada]}");
    rig_run(&rig, 30);
    rig_do(&rig, "{do: stop, actors: [ada], component: route}");
    float x = rig_position(&rig, "ada").x;
    assert_true(x > 1100);
    rig_run(&rig, 300);
    assert_near(rig_position(&rig, "ada").x, x, 0);
    assert_int_equal(claims_on(&rig, "6"), 1);

    rig_do(&rig, "{do: start, actors: [ada]}");
    assert_string_equal(first_targets(&rig, "ada", 2), "6 1");
    rig_do(&rig, "{do: destroy, actors: [ada]}");
    assert_int_equal(claims_on(&rig, "1"), 0);
    rig_close(&rig);
}

static void spawners_order_replaces_the_kinds_whole(void **state)
{
    (void)state;
    Rig rig = yard_open(SIX_POINTS
                        "- {name: own, at: [1000, 1000], kind: once}\n"
                        "- {name: hut, at: [1000, 3000],\n"
                        "   spawner: {kind: once, route: {order: {bypass: none}}}}\n"
                        "kinds: {once: {route: {points: ['1', '2'], order: {looped: false}}}}\n");
    assert_string_equal(first_targets(&rig, "hut.1", 4), "1 2 1 2");
    assert_string_equal(rig_texts(&rig, EVENT_GO, "own"), "1 2");
    assert_int_equal(rig_count(&rig, EVENT_FINISH, "own"), 1);
    rig_close(&rig);
}

static void points_override_applies_before_its_actions_and_goes_on_from_there(void **state)
{
    (void)state;
    Rig rig = yard_open(SIX_POINTS "- {name: fork, at: [1300, 1300], control_point: {override:\n"
                                   "    {points: ['6', fork, '4', '3'], order: {looped: false},\n"
                                   "     max_speed: 100}}}\n" ADA("points: [fork, '1']"));
    run_until(&rig, EVENT_ARRIVE, "ada", 1);
    rig_run(&rig, 60);
    assert_near(vec2_length(rig.view->motions.items[rig_slot(&rig, "ada")].velocity), 100, 1);
    run_until(&rig, EVENT_FINISH, "ada", 1);
    assert_string_equal(rig_texts(&rig, EVENT_GO, "ada"), "fork 4 3");
    rig_close(&rig);
}

static void triggers_override_lets_the_leg_run_out_and_the_latest_wins(void **state)
{
    (void)state;
    Rig rig = yard_open(
        SIX_POINTS ADA("points: ['3', '1'], order: random") "- {at: [1200, 1000], trigger: "
                                                            "{radius: 50, max_fires: 1, tasks: [\n"
                                                            "    {do: override, order: sequential, "
                                                            "points: ['2']},\n"
                                                            "    {do: override, order: {looped: "
                                                            "false}, points: ['5', '6']}]}}\n");
    const char *bound_for = target_of(&rig, "ada");
    run_until(&rig, EVENT_FINISH, "ada", 1);
    assert_string_equal(rig_texts(&rig, EVENT_ARRIVE, "ada"),
                        arena_format(&rig.arena, "%s 5 6", bound_for));
    rig_close(&rig);
}

static void override_lets_a_wait_run_out_and_restarts_a_finished_route(void **state)
{
    (void)state;
    Rig rig = yard_open(SIX_POINTS ADA("points: ['1'], order: {retry_delay: 3}"));
    run_until(&rig, EVENT_WAIT, "ada", 1);
    Tick waited = rig.view->tick;
    rig_do(&rig, "{do: override, actors: [ada], points: ['1', '2'], order: {looped: false}}");
    run_until(&rig, EVENT_FINISH, "ada", 1);
    assert_int_equal(rig_event(&rig, EVENT_GO, "ada", 1).tick, waited + 90);

    rig_do(&rig, "{do: override, actors: [ada], order: sequential}");
    assert_string_equal(target_of(&rig, "ada"), "1");
    rig_close(&rig);
}

static void route_with_no_points_finishes_until_it_is_given_some(void **state)
{
    (void)state;
    Rig rig = yard_open(SIX_POINTS ADA(""));
    assert_int_equal(rig_count(&rig, EVENT_FINISH, "ada"), 1);
    rig_do(&rig, "{do: override, actors: [ada], points: ['2', '3']}");
    assert_string_equal(target_of(&rig, "ada"), "2");
    rig_close(&rig);
}

static void route_with_one_point_goes_there_and_waits(void **state)
{
    (void)state;
    static const char *const TYPES[] = {"sequential", "random"};
    for (size_t i = 0; i < COUNT_OF(TYPES); i++) {
        Rig rig = yard_open(SIX_POINTS ADA("points: ['2'], order: %s"), TYPES[i]);
        rig_do(&rig, "{do: go_next, actors: [ada]}");
        run_until(&rig, EVENT_WAIT, "ada", 3);
        assert_string_equal(rig_texts(&rig, EVENT_ARRIVE, "ada"), "2");
        assert_int_equal(claims_on(&rig, "2"), 1);
        rig_close(&rig);
    }
}

static void actor_bound_for_a_point_that_goes_chooses_again_at_once(void **state)
{
    (void)state;
    static const char *const LOSSES[] = {"{do: destroy, actors: [away]}",
                                         "{do: unload, section: annex}",
                                         "{do: stop, actors: [away]}"};
    for (size_t i = 0; i < COUNT_OF(LOSSES); i++) {
        Rig rig = yard_open(
            SIX_POINTS ADA("points: [away, '1', '2']") "sections: {annex: [{name: away, at: [9000, "
                                                       "900], control_point: {}}]}");
        assert_string_equal(target_of(&rig, "ada"), "1");
        rig_do(&rig, "{do: load, section: annex}");
        assert_string_equal(first_targets(&rig, "ada", 3), "1 2 away");
        rig_do(&rig, LOSSES[i]);
        assert_string_equal(target_of(&rig, "ada"), "1");
        assert_string_equal(first_targets(&rig, "ada", 6), "1 2 away 1 2 1");
        rig_close(&rig);
    }
}

static void actor_at_a_point_that_goes_runs_out_its_actions(void **state)
{
    (void)state;
    Rig rig = yard_open(SIX_POINTS "- {name: raft, at: [1000, 1300], control_point:\n"
                                   "    {actions: [{do: wait, seconds: 2}, go_next]}}\n" ADA(
                                       "points: ['1', raft, '2']"));
    run_until(&rig, EVENT_ARRIVE, "ada", 2);
    Tick arrived = rig.view->tick;
    rig_do(&rig, "{do: destroy, actors: [raft]}");
    assert_string_equal(first_targets(&rig, "ada", 3), "1 raft 2");
    assert_int_equal(rig.view->tick, arrived + 60);
    rig_close(&rig);
}

static void walker_follows_a_point_that_moves(void **state)
{
    (void)state;
    Rig rig = yard_open(SIX_POINTS ADA("points: ['6']"));
    rig_do(&rig, "{do: move, actors: ['6'], to: [2800, 3000], seconds: 3}");
    run_until(&rig, EVENT_ARRIVE, "ada", 1);
    assert_true(vec2_distance(rig_position(&rig, "ada"), (Vec2){2800, 3000}) <= 50);
    rig_close(&rig);
}

static void crowd_at_one_point_all_arrive(void **state)
{
    (void)state;
    Rig rig = yard_open("- {name: well, at: [5000, 5000], control_point: {actions: []}}\n"
                        "- {at: [2500, 5000], spawner: {kind: drinker, count: 40, spread: 1000}}\n"
                        "kinds: {drinker: {route: {points: [well]}}}\n");
    rig_run(&rig, 40 * TICKS_PER_SECOND);
    assert_int_equal(rig_count(&rig, EVENT_ARRIVE, NULL), 40);
    assert_int_equal(claims_on(&rig, "well"), 40);
    rig_close(&rig);
}

static void flock_with_a_route_migrates(void **state)
{
    (void)state;
    Rig rig = yard_open("- {name: east, at: [12000, 5000], control_point: {reach: 1000}}\n"
                        "- {name: west, at: [4000, 5000], control_point: {reach: 1000}}\n"
                        "- {name: geese, at: [4000, 5000],\n"
                        "   spawner: {kind: goose, count: 30, spread: 700}}\n"
                        "kinds: {goose: {flock: {}, route: {points: [east, west]}}}\n");
    for (int i = 1; i <= 30; i++) {
        const char *name = arena_format(&rig.arena, "geese.%d", i);
        assert_string_equal(first_targets(&rig, name, 3), "east west east");
    }
    assert_true(rig.view->tick < (Tick)90 * TICKS_PER_SECOND);
    rig_close(&rig);
}

// With no throttle it stays put, and the test says when it arrives.
#define PARKED_CAR(route)                                                                          \
    "- {name: car, at: [1000, 5000], vehicle: {throttle: 0}, route: {" route "}}\n"
#define ROAD                                                                                       \
    "- {name: a, at: [2500, 5000], control_point: {max_actors: 1}}\n"                              \
    "- {name: b, at: [4000, 5000], control_point: {max_actors: 1}}\n"                              \
    "- {name: c, at: [5500, 5000], control_point: {}}\n"                                           \
    "- {name: d, at: [7000, 5000], control_point: {}}\n"

static void pass_a_point(Rig *rig)
{
    route_note_arrival(rig->world, rig_slot(rig, "car"));
    rig_run(rig, 1);
}

static void vehicle_asks_early_as_far_as_its_horizon(void **state)
{
    (void)state;
    Rig rig = yard_open(ROAD PARKED_CAR("points: [a, b, c, d]"));
    RouteLeg legs[ROUTE_MOST_LEGS];
    assert_int_equal(route_legs(rig.world, rig_slot(&rig, "car"), legs), 3);
    assert_near(legs[2].end.x, 5500, 0);
    assert_int_equal(claims_on(&rig, "a") + claims_on(&rig, "b") + claims_on(&rig, "c"), 3);

    pass_a_point(&rig);
    assert_string_equal(rig_texts(&rig, EVENT_ARRIVE, "car"), "a");
    assert_int_equal(claims_on(&rig, "a"), 0);
    assert_string_equal(target_of(&rig, "car"), "b");

    rig_do(&rig, "{do: override, actors: [car], points: [b, d]}");
    assert_string_equal(rig_texts(&rig, EVENT_GO, "car"), "a b c d");
    assert_int_equal(claims_on(&rig, "c"), 0);
    rig_close(&rig);
}

static void vehicle_asks_no_further_than_a_point_with_other_actions(void **state)
{
    (void)state;
    Rig rig = yard_open(ROAD "- {name: halt, at: [3000, 5000], control_point:\n"
                             "    {actions: [{do: wait, seconds: 1}, go_next]}}\n" PARKED_CAR(
                                 "points: [a, halt, b], order: {looped: false}"));
    pass_a_point(&rig);
    pass_a_point(&rig);
    assert_string_equal(rig_texts(&rig, EVENT_GO, "car"), "a halt");
    rig_run(&rig, 30);
    assert_string_equal(target_of(&rig, "car"), "b");
    assert_int_equal(rig_count(&rig, EVENT_FINISH, "car"), 0);
    pass_a_point(&rig);
    assert_int_equal(rig_count(&rig, EVENT_FINISH, "car"), 1);
    rig_close(&rig);
}

static void vehicle_that_laps_its_own_claim_takes_one_seat(void **state)
{
    (void)state;
    Rig rig = yard_open(
        ROAD "- {name: e, at: [2500, 5600], control_point: {}}\n" PARKED_CAR("points: [a, e]"));
    assert_string_equal(rig_texts(&rig, EVENT_GO, "car"), "a e a e a e");
    assert_int_equal(claims_on(&rig, "a"), 1);
    pass_a_point(&rig);
    assert_int_equal(claims_on(&rig, "a"), 1);
    rig_close(&rig);
}

static void vehicle_that_asks_early_is_turned_by_the_points_override(void **state)
{
    (void)state;
    Rig rig = yard_open(ROAD "- {name: fork, at: [2000, 5000], control_point:\n"
                             "    {override: {points: [d, c]}}}\n" PARKED_CAR("points: [fork, a]"));
    assert_string_equal(rig_texts(&rig, EVENT_GO, "car"), "fork d");
    pass_a_point(&rig);
    pass_a_point(&rig);
    assert_string_equal(rig_texts(&rig, EVENT_GO, "car"), "fork d c");
    rig_close(&rig);
}

static void vehicle_that_was_told_of_the_end_can_still_be_sent_past_a_point(void **state)
{
    (void)state;
    Rig rig = yard_open("- {name: a, at: [3000, 1000], control_point: {}}\n"
                        "- {name: b, at: [4500, 1000], control_point: {}}\n"
                        "- {name: car, at: [1000, 1000], vehicle: {},\n"
                        "   route: {points: [a, b], order: {type: sequential, looped: false}}}\n");
    rig_run(&rig, 2);
    assert_string_equal(rig_texts(&rig, EVENT_GO, "car"), "a b");
    rig_do(&rig, "{do: go_next, actors: [car]}");
    run_until(&rig, EVENT_FINISH, "car", 1);
    assert_string_equal(rig_texts(&rig, EVENT_ARRIVE, "car"), "b");
    rig_close(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(claims_and_the_target_are_shown),
        cmocka_unit_test(oldest_actor_gets_the_last_seat_whichever_timer_was_set_first),
        cmocka_unit_test(own_go_next_ends_the_list_but_a_triggers_does_not),
        cmocka_unit_test(go_next_from_outside_cuts_a_points_actions_short),
        cmocka_unit_test(teleport_arrives_in_the_same_tick),
        cmocka_unit_test(teleport_waits_for_a_seat_and_then_jumps),
        cmocka_unit_test(stopped_route_stands_and_keeps_its_claim),
        cmocka_unit_test(spawners_order_replaces_the_kinds_whole),
        cmocka_unit_test(points_override_applies_before_its_actions_and_goes_on_from_there),
        cmocka_unit_test(triggers_override_lets_the_leg_run_out_and_the_latest_wins),
        cmocka_unit_test(override_lets_a_wait_run_out_and_restarts_a_finished_route),
        cmocka_unit_test(route_with_no_points_finishes_until_it_is_given_some),
        cmocka_unit_test(route_with_one_point_goes_there_and_waits),
        cmocka_unit_test(actor_bound_for_a_point_that_goes_chooses_again_at_once),
        cmocka_unit_test(actor_at_a_point_that_goes_runs_out_its_actions),
        cmocka_unit_test(walker_follows_a_point_that_moves),
        cmocka_unit_test(crowd_at_one_point_all_arrive),
        cmocka_unit_test(flock_with_a_route_migrates),
        cmocka_unit_test(vehicle_asks_early_as_far_as_its_horizon),
        cmocka_unit_test(vehicle_asks_no_further_than_a_point_with_other_actions),
        cmocka_unit_test(vehicle_that_laps_its_own_claim_takes_one_seat),
        cmocka_unit_test(vehicle_that_asks_early_is_turned_by_the_points_override),
        cmocka_unit_test(vehicle_that_was_told_of_the_end_can_still_be_sent_past_a_point),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
