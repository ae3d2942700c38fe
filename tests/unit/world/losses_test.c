// Losing members of the flock never brings a round's goal nearer.

#include "unit/world/rig.h"

#include "base/random.h"

// Members stand where they are put. Those tagged `spare` are never penned.
static const char SCENE[] =
    "world: {size: [20000, 20000]}\n"
    "game: {goal: %g, teams: %s}\n"
    "kinds:\n"
    "  sheep: {radius: 5, flock: {responsiveness: 0, fear: 0}}\n"
    "  spare: {radius: 5, flock: {responsiveness: 0, fear: 0}, tags: [spare]}\n"
    "  mayfly: {radius: 5, flock: {responsiveness: 0, fear: 0}, lifespan: 0.2}\n"
    "sections: {annex: [{kind: sheep, at: [900, 900]}, {kind: sheep, at: [900, 1900]}]}\n"
    "actors:\n"
    "- {at: [5000, 5000], pen: {half_width: 1000, half_height: 1000%s}}\n"
    "- {name: home, at: [5000, 5000], spawner: {kind: sheep, spread: 900, at_start: false}}\n"
    "- {name: barn, at: [15000, 5000], spawner: {kind: spare, count: %u, spread: 2000}}\n"
    "- {name: pond, at: [15000, 15000], spawner: {kind: mayfly, spread: 900, at_start: false}}\n";

static Rig open_game(uint32_t tenths, bool has_teams, uint32_t batch)
{
    Arena arena = {0};
    Rig rig = rig_open(arena_format(&arena, SCENE, tenths / 10.0, has_teams ? "[red, blue]" : "[]",
                                    has_teams ? ", team: red" : "", batch),
                       NULL);
    arena_free(&arena);
    rig_run(&rig, 1);
    return rig;
}

// Does one thing at random, and returns how many members it added.
static uint32_t meddle(Rig *rig, Random *random, uint32_t batch)
{
    switch (random_below(random, 12)) {
    case 0:
        rig_do(rig, "{do: spawn, actors: [barn]}");
        return batch;
    case 1:
        rig_do(rig, "{do: spawn, actors: [pond]}");
        return 1;
    case 2:
        rig_do(rig, "{do: load, section: annex}");
        rig_do(rig, "{do: unload, section: annex}");
        return 2;
    case 3:
        rig_do(rig, "{do: destroy, tag: spare}");
        return 0;
    case 4:
        rig_do(rig, "{do: stop, tag: spare, component: flock}");
        return 0;
    case 5: // in the pen, before their second is up
        rig_do(rig, "{do: destroy, spawned_by: home}");
        return 0;
    case 6:
        rig_save_and_restore(rig);
        return 0;
    default:
        rig_do(rig, "{do: spawn, actors: [home]}");
        return 1;
    }
}

static void goal_is_a_share_of_every_member_that_the_round_has_had(void **state)
{
    (void)state;
    uint32_t wins = 0;
    for (uint32_t seed = 0; seed < 40; seed++) {
        Random random = random_stream(seed, 0);
        uint32_t tenths = 1 + random_below(&random, 10), batch = 1 + random_below(&random, 9);
        Rig rig = open_game(tenths, seed % 2, batch);
        rig_join(&rig, 1, NULL, false);
        uint32_t born = batch;
        for (int step = 0; step < 40 && rig.view->standing.phase == ROUND_PLAYING; step++) {
            born += meddle(&rig, &random, batch);
            rig_run(&rig, 1 + random_below(&random, 20));
            uint32_t goal = (born * tenths + 9) / 10;
            assert_int_equal(rig.view->standing.flock, born);
            assert_int_equal(rig.view->standing.goal, goal);
            assert_int_equal(rig.view->standing.phase, rig_count(&rig, EVENT_PENNED, NULL) >= goal
                                                           ? ROUND_OVER
                                                           : ROUND_PLAYING);
        }
        wins += rig.view->standing.phase == ROUND_OVER;
        rig_close(&rig);
    }
    assert_in_range(wins, 5, 35);
}

static void losses_before_a_round_are_made_good_for_it(void **state)
{
    (void)state;
    Rig rig = open_game(9, false, 10);
    rig_do(&rig, "{do: destroy, tag: spare}");
    rig_join(&rig, 1, NULL, false);
    for (uint32_t round = 1; round <= 2; round++) {
        rig_run(&rig, 3);
        assert_int_equal(rig.view->standing.round, round);
        assert_int_equal(rig.view->standing.flock, 10);
        assert_int_equal(rig.view->actor_count, 4 + 10 + 1);
        rig_do(&rig, "{do: destroy, tag: spare}");
        rig_do(&rig, "end_round");
        rig_run(&rig, 301);
    }
    rig_close(&rig);
}

static void with_no_game_the_lost_are_not_counted(void **state)
{
    (void)state;
    Rig rig = rig_open("world: {size: [900, 900]}\n"
                       "actors: [{at: [99, 99], flock: {}, lifespan: 0.1}]",
                       NULL);
    rig_run(&rig, 9);
    assert_int_equal(rig.view->standing.flock, 0);
    rig_close(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(goal_is_a_share_of_every_member_that_the_round_has_had),
        cmocka_unit_test(losses_before_a_round_are_made_good_for_it),
        cmocka_unit_test(with_no_game_the_lost_are_not_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
