// Walkers that meet inside passages, in dead ends and in mazes.

#include "base/random.h"
#include "unit/walker/layout.h"

enum {
    MAZE_CELLS = 5 // to a side
};

// The mouth of every passage here. They run east from it.
static const Vec2 MOUTH = {3000, 2000};

static Layout open_corridor(float width, float length)
{
    Layout layout = layout_begin(9000, 4000);
    layout_add_block(&layout, (Box){{MOUTH.x, 0}, {MOUTH.x + length, MOUTH.y - width / 2}});
    layout_add_block(&layout, (Box){{MOUTH.x, MOUTH.y + width / 2}, {MOUTH.x + length, 4000}});
    return layout;
}

static Layout open_dead_end(float width, float length)
{
    Layout layout = open_corridor(width, length);
    layout_add_block(&layout, (Box){{MOUTH.x + length, 0}, {9000, 4000}});
    return layout;
}

// A walker with a point of its own, at which it stays.
static void add_walker(Layout *layout, uint32_t number, Vec2 from, Vec2 to)
{
    layout_add(layout, "name: p%u, at: [%g, %g], control_point: {actions: []}", number, to.x, to.y);
    layout_add(layout, "name: w%u, at: [%g, %g], route: {points: [p%u]}", number, from.x, from.y,
               number);
}

static float distance_from_point(Rig *rig, uint32_t number)
{
    return vec2_distance(rig_position(rig, arena_format(&rig->arena, "w%u", number)),
                         rig_position(rig, arena_format(&rig->arena, "p%u", number)));
}

static void one_side_waits_clear_of_the_passage_and_nobody_touches(void **state)
{
    (void)state;
    Layout layout = open_corridor(130, 2000);
    add_walker(&layout, 0, (Vec2){2000, 2000}, (Vec2){7000, 2000});
    add_walker(&layout, 1, (Vec2){6500, 2000}, (Vec2){1000, 2000});
    Rig rig = layout_open(&layout);
    while (rig_position(&rig, "w0").x < 5000) {
        assert_true(rig_position(&rig, "w1").x > 5100 && rig.view->tick < 330);
        rig_run(&rig, 1);
    }
    while (rig_count(&rig, EVENT_ARRIVE, NULL) < 2) {
        assert_true(vec2_distance(rig_position(&rig, "w0"), rig_position(&rig, "w1")) > 100);
        assert_true(rig.view->tick < 28 * TICKS_PER_SECOND);
        rig_run(&rig, 1);
    }
    rig_close(&rig);
}

static void nobody_waits_where_there_is_room_to_pass(void **state)
{
    (void)state;
    Layout layout = open_corridor(260, 3000);
    add_walker(&layout, 0, (Vec2){2000, 2000}, (Vec2){7000, 2000});
    add_walker(&layout, 1, (Vec2){7000, 2000}, (Vec2){2000, 2000});
    Rig rig = layout_open(&layout);
    run_until_arrivals(&rig, 2, 5000.0 / 300 + 1);
    rig_close(&rig);
}

static void walkers_that_start_inside_back_out(void **state)
{
    (void)state;
    Seeds seeds = layout_seeds(6);
    for (uint64_t seed = seeds.first; seed < seeds.end; seed++) {
        Random random = random_stream(seed, 1);
        Layout layout = open_corridor(random_between(&random, 110, 200), 2400);
        uint32_t count = 2 + random_below(&random, 11);
        for (uint32_t i = 0; i < count; i++) {
            Vec2 goal = {random_below(&random, 2) ? 7000 : 1400, 800 + 200 * (float)i};
            add_walker(&layout, i, (Vec2){3100 + 2200 * (float)i / (float)count, 2000}, goal);
        }
        Rig rig = layout_open(&layout);
        run_until_arrivals(&rig, count, 3 * 2 * 4500 / 300.0);
        assert_int_equal(rig_count(&rig, EVENT_BLOCKED, NULL), 0);
        rig_close(&rig);
    }
}

static void stream_that_never_ends_lets_the_other_side_through(void **state)
{
    (void)state;
    Layout layout = open_corridor(120, 1500);
    layout_add(&layout, "name: east, at: [7000, 2000], control_point: {actions: [teleport_next]}");
    layout_add(&layout, "name: west, at: [500, 2000], control_point: {}");
    for (int i = 0; i < 16; i++) {
        layout_add(&layout, "at: [%d, %d], route: {points: [east, west]}", 500 + 130 * i,
                   100 + 240 * i);
    }
    layout_add(&layout, "name: home, at: [1500, 3000], control_point: {actions: []}");
    layout_add(&layout, "name: lone, at: [8900, 3900], max_speed: 200, route: {points: [home]}");
    Rig rig = layout_open(&layout);
    rig_run(&rig, 65 * TICKS_PER_SECOND); // 40 s of that is the walk
    assert_int_equal(rig_count(&rig, EVENT_ARRIVE, "lone"), 1);
    assert_true(rig_count(&rig, EVENT_ARRIVE, NULL) > 48);
    rig_close(&rig);
}

static void one_that_stands_in_a_corridor_lets_another_by_and_goes_back(void **state)
{
    (void)state;
    Layout layout = open_corridor(120, 2000);
    add_walker(&layout, 0, (Vec2){4300, 2000}, (Vec2){4300, 2000});
    add_walker(&layout, 1, (Vec2){1000, 2000}, (Vec2){8000, 2000});
    Rig rig = layout_open(&layout);
    run_until_arrivals(&rig, 2, 7000.0 / 300 + 5);
    rig_run(&rig, 60);
    assert_true(distance_from_point(&rig, 0) < 15);
    assert_still_for(&rig, 2);
    assert_int_equal(rig_count(&rig, EVENT_ARRIVE, "w0"), 1);
    rig_close(&rig);
}

// All but the last spot are taken, and walker 0 is bound for that.
static Rig open_packed_dead_end(uint64_t seed, uint32_t *count)
{
    Random random = random_stream(seed, 2);
    uint32_t abreast = 1 + seed % 3, deep = 2 + random_below(&random, 6);
    float pitch = random_between(&random, 105, 125);
    float width = (float)abreast * pitch + random_between(&random, 5, 40);
    Layout layout = open_dead_end(width, (float)(deep + 1) * pitch + 20);
    add_walker(&layout, 0, (Vec2){1500, random_between(&random, 1000, 3000)},
               (Vec2){MOUTH.x + ((float)deep + 0.5f) * pitch, MOUTH.y});
    *count = 1 + abreast * deep;
    for (uint32_t i = 0; i < abreast * deep; i++) {
        uint32_t rank = i / abreast;
        Vec2 spot = {MOUTH.x + ((float)rank + 0.5f) * pitch,
                     MOUTH.y + ((float)(i % abreast) - (float)(abreast - 1) / 2) * pitch};
        add_walker(&layout, 1 + i, spot, spot);
    }
    return layout_open(&layout);
}

static void check_packed_dead_end(uint64_t seed)
{
    uint32_t count;
    Rig rig = open_packed_dead_end(seed, &count);
    run_until_arrivals(&rig, count, 60);
    rig_run(&rig, 60 * TICKS_PER_SECOND);
    assert_still_for(&rig, 2);
    // Walkers abreast jostle as they come back, but a single file keeps its order.
    for (uint32_t i = 0; i < count; i++) {
        assert_true(rig_position(&rig, arena_format(&rig.arena, "w%u", i)).x > MOUTH.x - 150);
        assert_true(seed % 3 != 0 || distance_from_point(&rig, i) < 60);
    }
    assert_int_equal(rig_count(&rig, EVENT_BLOCKED, NULL), 0);
    rig_close(&rig);
}

static void one_bound_for_the_back_of_a_packed_dead_end_gets_there(void **state)
{
    (void)state;
    Seeds seeds = layout_seeds(9);
    for (uint64_t seed = seeds.first; seed < seeds.end; seed++) {
        check_packed_dead_end(seed);
    }
}

// In this one, a walker in the corner of the mouth is on nobody's lane.
static void one_that_is_swept_out_of_a_dead_end_comes_back(void **state)
{
    (void)state;
    check_packed_dead_end(149);
}

static void walkers_that_come_in_any_order_fill_a_dead_end(void **state)
{
    (void)state;
    Seeds seeds = layout_seeds(4);
    for (uint64_t seed = seeds.first; seed < seeds.end; seed++) {
        Random random = random_stream(seed, 3);
        Layout layout = open_dead_end(random_between(&random, 110, 200), 1300);
        for (uint32_t i = 0; i < 8; i++) {
            Vec2 from = {random_between(&random, 200, 2600), 300 + 450 * (float)i};
            add_walker(&layout, i, from, (Vec2){3150 + 150 * (float)i, 2000});
        }
        Rig rig = layout_open(&layout);
        run_until_arrivals(&rig, 8, 90);
        rig_close(&rig);
    }
}

static void crowd_in_a_dead_end_settles_and_moves_up_when_there_is_room(void **state)
{
    (void)state;
    Seeds seeds = layout_seeds(4);
    for (uint64_t seed = seeds.first; seed < seeds.end; seed++) {
        Layout layout = open_dead_end(115 + (float)(seed * 59 % 200), 2500);
        layout_add(&layout, "name: back, at: [5430, 2000], control_point: {actions: []}");
        for (int i = 0; i < 30; i++) {
            layout_add(&layout, "name: w%d, at: [%d, %d], route: {points: [back]}", i,
                       1500 + 150 * (i / 6), 1600 + 150 * (i % 6));
        }
        Rig rig = layout_open(&layout);
        rig_run(&rig, 50 * TICKS_PER_SECOND);
        uint32_t there = rig_count(&rig, EVENT_ARRIVE, NULL);
        assert_still_for(&rig, 5);
        for (int i = 0; i < 30; i++) {
            const char *name = arena_format(&rig.arena, "w%d", i);
            if (rig_count(&rig, EVENT_ARRIVE, name) > 0) {
                rig_do(&rig, arena_format(&rig.arena, "{do: destroy, actors: [%s]}", name));
            } else {
                assert_true(rig_count(&rig, EVENT_BLOCKED, name) > 0);
            }
        }
        run_until_arrivals(&rig, there + 3 < 30 ? there + 3 : 30, 70);
        rig_close(&rig);
    }
}

static void walkers_fetch_from_the_end_of_a_dead_end_and_come_out_again(void **state)
{
    (void)state;
    Seeds seeds = layout_seeds(3);
    for (uint64_t seed = seeds.first; seed < seeds.end; seed++) {
        Random random = random_stream(seed, 4);
        Layout layout = open_dead_end(random_between(&random, 110, 200), 900);
        layout_add(&layout,
                   "name: well, at: [3830, 2000], control_point: {actions: [{do: wait, "
                   "seconds: %u}, go_next]}",
                   (unsigned)(seed % 3));
        layout_add(&layout, "name: home, at: [500, 2000], control_point: {actions: [destroy]}");
        uint32_t count = 2 + random_below(&random, 9);
        for (uint32_t i = 0; i < count; i++) {
            layout_add(&layout, "at: [%g, %u], route: {points: [well, home]}",
                       random_between(&random, 500, 2500), 500 + 300 * i);
        }
        Rig rig = layout_open(&layout);
        run_until_arrivals(&rig, 2 * count, 25 + 15 * count);
        rig_close(&rig);
    }
}

static void two_with_no_room_to_pass_anywhere_say_blocked_until_there_is(void **state)
{
    (void)state;
    Layout layout = open_dead_end(120, 1500);
    layout_add(&layout, "name: lid, at: [2950, 2000], obstacle: {shape: square, half_width: 100}");
    add_walker(&layout, 0, (Vec2){3120, 2000}, (Vec2){4430, 2000});
    add_walker(&layout, 1, (Vec2){4430, 2000}, (Vec2){3120, 2000});
    Rig rig = layout_open(&layout);
    rig_run(&rig, 40 * TICKS_PER_SECOND);
    assert_int_equal(rig_count(&rig, EVENT_ARRIVE, NULL), 0);
    assert_int_equal(rig_count(&rig, EVENT_BLOCKED, "w0"), 1);
    assert_int_equal(rig_count(&rig, EVENT_BLOCKED, "w1"), 1);
    rig_do(&rig, "{do: destroy, actors: [lid]}");
    run_until_arrivals(&rig, 2, 120);
    rig_close(&rig);
}

// Blocks with alleys between them, none wide enough to pass in. Walkers go from alley to alley.
static Rig open_alleys(uint64_t seed, uint32_t *count)
{
    Random random = random_stream(seed, 5);
    float alley = random_between(&random, 110, 200), pitch = 700;
    Layout layout = layout_begin(4 * pitch + alley, 4 * pitch + alley);
    for (int i = 0; i < 16; i++) {
        int row = i / 4;
        Vec2 corner = {alley + pitch * (float)(i % 4), alley + pitch * (float)row};
        layout_add_block(&layout,
                         (Box){corner, {corner.x + pitch - alley, corner.y + pitch - alley}});
    }
    *count = 2 + random_below(&random, 11);
    for (uint32_t i = 0; i < *count; i++) {
        uint32_t start = i * 7 % 20, row = start / 4;
        layout_add(&layout, "name: p%u, at: [%g, %g], control_point: {actions: [%s]}", i,
                   alley / 2 + pitch * (float)random_below(&random, 5),
                   alley + pitch * (float)random_below(&random, 4) + 40 * (float)i,
                   seed % 2 ? "" : "destroy");
        layout_add(&layout, "name: w%u, at: [%g, %g], route: {points: [p%u]}", i,
                   400 + pitch * (float)(start % 4), alley / 2 + pitch * (float)row, i);
    }
    return layout_open(&layout);
}

static void walkers_in_a_town_of_alleys_give_way_in_the_side_ones(void **state)
{
    (void)state;
    Seeds seeds = layout_seeds(10);
    for (uint64_t seed = seeds.first; seed < seeds.end; seed++) {
        uint32_t count;
        Rig rig = open_alleys(seed, &count);
        run_until_arrivals(&rig, count, 120);
        rig_close(&rig);
    }
}

// A binary-tree maze: each cell opens to the north or to the west, so one way joins any two.
static void add_maze(Layout *layout, Random *random, float alley, float pitch)
{
    for (int i = 0; i < MAZE_CELLS * MAZE_CELLS; i++) {
        int column = i % MAZE_CELLS, row = i / MAZE_CELLS;
        Vec2 corner = {pitch * (float)column, pitch * (float)row};
        Vec2 outer = {corner.x - (pitch - alley), corner.y - (pitch - alley)};
        if (column > 0 && row > 0) {
            bool opens_north = random_below(random, 2);
            layout_add_block(layout, (Box){outer,
                                           {corner.x + (opens_north ? 0 : alley),
                                            corner.y + (opens_north ? alley : 0)}});
        }
    }
}

static void walkers_that_roam_a_maze_all_keep_arriving(void **state)
{
    (void)state;
    Seeds seeds = layout_seeds(4);
    for (uint64_t seed = seeds.first; seed < seeds.end; seed++) {
        Random random = random_stream(seed, 7);
        float alley = random_between(&random, 110, 200), pitch = seed % 2 ? 500 : alley + 100;
        float side = (MAZE_CELLS - 1) * pitch + alley;
        Layout layout = layout_begin(side, side);
        add_maze(&layout, &random, alley, pitch);
        for (uint32_t i = 0; i < 6; i++) {
            uint32_t cell = (i * 4 + (uint32_t)seed) % (MAZE_CELLS * MAZE_CELLS),
                     row = cell / MAZE_CELLS;
            Vec2 at = {alley / 2 + pitch * (float)(cell % MAZE_CELLS),
                       alley / 2 + pitch * (float)row};
            layout_add(&layout, "name: p%u, at: [%g, %g], control_point: {}", i, at.x, at.y);
            layout_add(&layout,
                       "name: w%u, at: [%g, %g], route: {order: random, points: [p0, p1, "
                       "p2, p3, p4, p5]}",
                       i, at.x, at.y);
        }
        Rig rig = layout_open(&layout);
        for (int period = 0; period < 3; period++) {
            rig.log.count = 0;
            rig_run(&rig, 180 * TICKS_PER_SECOND);
            for (uint32_t i = 0; i < 6; i++) {
                assert_true(rig_count(&rig, EVENT_ARRIVE, arena_format(&rig.arena, "w%u", i)) > 0);
            }
        }
        rig_close(&rig);
    }
}

static void crowds_pass_in_passages_of_any_width_whatever_their_sizes(void **state)
{
    (void)state;
    Seeds seeds = layout_seeds(6);
    for (uint64_t seed = seeds.first; seed < seeds.end; seed++) {
        Random random = random_stream(seed, 6);
        float width = random_between(&random, 150, 400);
        Layout layout = open_corridor(width, random_between(&random, 100, 2000));
        layout_add(&layout, "name: p0, at: [8000, 2000], control_point: {actions: [destroy]}");
        layout_add(&layout, "name: p1, at: [500, 2000], control_point: {actions: [destroy]}");
        for (uint32_t i = 0; i < 30; i++) {
            layout_add(&layout, "at: [%u, %u], radius: %u, %sroute: {points: [p%u]}",
                       (i % 2 ? 5600 : 1500) + 200 * (i / 10), 1600 + 200 * (i / 2 % 5),
                       seed % 3 == 1 ? 20 + random_below(&random, 50) : 50,
                       seed % 3 == 2 ? "flock: {}, " : "", i % 2);
        }
        Rig rig = layout_open(&layout);
        run_until_arrivals(&rig, 30, 100);
        rig_close(&rig);
    }
}

static void walkers_that_come_at_a_small_point_from_all_round_do_not_circle_it(void **state)
{
    (void)state;
    for (uint32_t count = 3; count <= 6; count++) {
        Layout layout = layout_begin(4000, 4000);
        layout_add(&layout, "name: p, at: [2000, 2000], control_point: {actions: [destroy]}");
        for (uint32_t i = 0; i < count; i++) {
            double angle = 2 * M_PI * i / count;
            layout_add(&layout, "at: [%f, %f], route: {points: [p]}", 2000 + 900 * cos(angle),
                       2000 + 900 * sin(angle));
        }
        Rig rig = layout_open(&layout);
        run_until_arrivals(&rig, count, 900 / 300.0 + count);
        rig_close(&rig);
    }
}

static void restored_world_keeps_step_while_walkers_give_way(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 6; seed++) {
        uint32_t count;
        Rig (*open)(uint64_t, uint32_t *) = seed < 3 ? open_packed_dead_end : open_alleys;
        Rig unbroken = open(seed, &count), restored = open(seed, &count);
        for (int round = 0; round < 70; round++) {
            rig_save_and_restore(&restored);
            rig_run(&restored, 13);
            rig_run(&unbroken, 13);
            assert_int_equal(world_hash(restored.world), world_hash(unbroken.world));
        }
        rig_close(&unbroken);
        rig_close(&restored);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_side_waits_clear_of_the_passage_and_nobody_touches),
        cmocka_unit_test(nobody_waits_where_there_is_room_to_pass),
        cmocka_unit_test(walkers_that_start_inside_back_out),
        cmocka_unit_test(stream_that_never_ends_lets_the_other_side_through),
        cmocka_unit_test(one_that_stands_in_a_corridor_lets_another_by_and_goes_back),
        cmocka_unit_test(one_bound_for_the_back_of_a_packed_dead_end_gets_there),
        cmocka_unit_test(one_that_is_swept_out_of_a_dead_end_comes_back),
        cmocka_unit_test(walkers_that_come_in_any_order_fill_a_dead_end),
        cmocka_unit_test(crowd_in_a_dead_end_settles_and_moves_up_when_there_is_room),
        cmocka_unit_test(walkers_fetch_from_the_end_of_a_dead_end_and_come_out_again),
        cmocka_unit_test(two_with_no_room_to_pass_anywhere_say_blocked_until_there_is),
        cmocka_unit_test(walkers_in_a_town_of_alleys_give_way_in_the_side_ones),
        cmocka_unit_test(walkers_that_roam_a_maze_all_keep_arriving),
        cmocka_unit_test(crowds_pass_in_passages_of_any_width_whatever_their_sizes),
        cmocka_unit_test(walkers_that_come_at_a_small_point_from_all_round_do_not_circle_it),
        cmocka_unit_test(restored_world_keeps_step_while_walkers_give_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
