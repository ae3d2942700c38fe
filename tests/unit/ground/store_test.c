// The ground's grids, against looking at every outline.

#include "base/memory.h"
#include "base/random.h"
#include "unit/testing.h"
#include "world/ground/ground.h"

enum {
    OWNERS = 40
};

typedef struct Placed {
    Outline outline;
    Vec2 points[4], position;
    float heading;
} Placed;

static const Vec2 SQUARE[] = {{-500, -500}, {500, -500}, {500, 500}, {-500, 500}};
static const Outline BLOCK = {.points = SQUARE, .count = 4, .solid = true};

static Vec2 random_spot(Random *random, Vec2 size)
{
    float x = random_between(random, -0.1f, 1.1f);
    return (Vec2){x * size.x, random_between(random, -0.1f, 1.1f) * size.y};
}

static void change_at_random(Ground *ground, Random *random, Placed *all)
{
    Slot owner = random_below(random, OWNERS);
    Placed *placed = &all[owner];
    float half = ground_size(ground).x / (float)(4 << random_below(random, 9));
    for (int i = 0; i < 4; i++) {
        placed->points[i] = vec2_scale(SQUARE[i], half / 500 * random_between(random, 0.1f, 1));
    }
    placed->outline = (Outline){placed->points, 4, random_below(random, 3) ? 0 : 20, true,
                                random_below(random, 5) > 0};
    placed->position = random_spot(random, ground_size(ground));
    placed->heading = random_between(random, 0, 360);
    ground_place(ground, owner, &placed->outline, placed->position, placed->heading, NO_SLOT);
}

static void check_against_every_outline(const Ground *ground, const Placed *all, Ball ball)
{
    Edges every = {0}, scratch = {0};
    Vec2 at = ball.motion.position;
    bool inside = false;
    for (int i = 0; i < OWNERS; i++) {
        if (all[i].outline.solid) {
            outline_append_edges(&all[i].outline, all[i].position, all[i].heading, &every);
            inside |= outline_contains(&all[i].outline, all[i].position, all[i].heading, at);
        }
    }
    Barriers barriers = {ground_size(ground), every.items, every.count};
    float clearance = edge_clearance(at, ball.radius, &barriers);
    assert_int_equal(ground_is_free(ground, at, ball.radius, NO_SLOT), !inside && clearance >= 0);
    assert_near(ground_clearance(ground, ball, 300, &scratch), float_min(clearance, 300), 0);

    Box box = edge_foresight_bounds(ball.motion, ball.radius, 1.5f);
    uint32_t overlapping = 0;
    for (uint32_t i = 0; i < every.count; i++) {
        overlapping += box_overlaps(box, edge_bounds(every.items[i]));
    }
    assert_int_equal(ground_barriers(ground, box, NO_SLOT, &scratch).edge_count, overlapping);
    Box world = {.max = barriers.world_size};
    bool within_world = box_contains(world, box.min) && box_contains(world, box.max);
    assert_int_equal(ground_is_near(ground, box), overlapping > 0 || !within_world);
    assert_true(vec2_equal(ground_foresight(ground, ball, 1.5f, NULL, &scratch),
                           edge_foresight(ball.motion, ball.radius, 1.5f, &barriers, NULL)));
    assert_true(vec2_equal(ground_slide(ground, ball, &scratch).position,
                           edge_slide(ball.motion, ball.radius, &barriers).position));
    ARRAY_FREE(&every);
    ARRAY_FREE(&scratch);
}

static void answers_hold_through_random_changes_in_worlds_of_any_size(void **state)
{
    (void)state;
    const Vec2 sizes[] = {{3000, 2000}, {16384, 16384}, {1e6f, 1e6f}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        Random random = random_stream(i, 1);
        Ground *ground = ground_create(sizes[i], NULL, 0);
        Placed all[OWNERS] = {0};
        for (int round = 0; round < 4000; round++) {
            change_at_random(ground, &random, all);
            const Placed *near = &all[random_below(&random, OWNERS)];
            Vec2 at = vec2_add(near->position, near->points[0]);
            Vec2 velocity = vec2_subtract(random_spot(&random, (Vec2){2000, 2000}), SQUARE[2]);
            Ball ball = {{at, velocity}, random_between(&random, 1, 100), NO_SLOT};
            check_against_every_outline(ground, all, ball);
        }
        ground_destroy(ground);
    }
}

static void outline_blocks_neither_its_owner_nor_the_body_it_spares(void **state)
{
    (void)state;
    Ground *ground = ground_create((Vec2){4000, 4000}, NULL, 0);
    ground_place(ground, 7, &BLOCK, (Vec2){2000, 2000}, 0, 3);
    Edges scratch = {0};
    for (Slot body = 0; body < 9; body++) {
        bool spared = body == 3 || body == 7;
        assert_int_equal(ground_is_free(ground, (Vec2){2000, 2000}, 50, body), spared);
        Motion moved = ground_slide(ground, (Ball){{{1440, 2000}, {900, 0}}, 50, body}, &scratch);
        assert_near(moved.position.x, spared ? 1470 : 1450, 0.01);
    }
    ground_remove(ground, 7);
    assert_true(ground_is_free(ground, (Vec2){2000, 2000}, 50, NO_SLOT));
    ARRAY_FREE(&scratch);
    ground_destroy(ground);
}

static void map_walls_are_solid_beside_actors_outlines(void **state)
{
    (void)state;
    const Edge border = {{500, -500}, {500, 500}, 0};
    const WallChunk chunk = {{{0, 0}, {500, 500}}, &BLOCK, 1, &border, 1};
    Ground *ground = ground_create((Vec2){4000, 4000}, &chunk, 1);
    ground_place(ground, 0, &BLOCK, (Vec2){2000, 2000}, 0, NO_SLOT);
    assert_false(ground_is_free(ground, (Vec2){250, 250}, 50, 0));
    assert_false(ground_is_free(ground, (Vec2){540, 250}, 50, 0));
    assert_true(ground_is_free(ground, (Vec2){560, 250}, 50, 0));
    assert_false(ground_is_free(ground, (Vec2){2000, 2000}, 50, NO_SLOT));
    ground_destroy(ground);
}

static void assert_nearest_free(const Ground *ground, Vec2 from, Vec2 expected)
{
    Vec2 spot;
    assert_true(ground_nearest_free(ground, from, 50, NO_SLOT, &spot));
    assert_true(ground_is_free(ground, spot, 50, NO_SLOT));
    assert_near(vec2_distance(spot, expected), 0, 0.1);
}

static void nearest_free_spot_is_across_an_edge_or_in_a_corner(void **state)
{
    (void)state;
    Ground *ground = ground_create((Vec2){4000, 4000}, NULL, 0);
    ground_place(ground, 0, &BLOCK, (Vec2){2000, 2000}, 0, NO_SLOT);
    assert_nearest_free(ground, (Vec2){100, 100}, (Vec2){100, 100});
    assert_nearest_free(ground, (Vec2){-900, 100}, (Vec2){50, 100});
    assert_nearest_free(ground, (Vec2){2100, 1950}, (Vec2){2550, 1950});
    ground_place(ground, 1, &BLOCK, (Vec2){2500, 2500}, 0, NO_SLOT);
    assert_nearest_free(ground, (Vec2){2400, 2100}, (Vec2){2550, 1950});
    ground_destroy(ground);
}

static void full_world_has_no_free_spot(void **state)
{
    (void)state;
    Ground *ground = ground_create((Vec2){1050, 1050}, NULL, 0);
    ground_place(ground, 0, &BLOCK, (Vec2){500, 500}, 0, NO_SLOT);
    Vec2 spot;
    assert_false(ground_nearest_free(ground, (Vec2){300, 300}, 50, NO_SLOT, &spot));
    assert_true(ground_nearest_free(ground, (Vec2){300, 300}, 20, NO_SLOT, &spot));
    ground_destroy(ground);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(answers_hold_through_random_changes_in_worlds_of_any_size),
        cmocka_unit_test(outline_blocks_neither_its_owner_nor_the_body_it_spares),
        cmocka_unit_test(map_walls_are_solid_beside_actors_outlines),
        cmocka_unit_test(nearest_free_spot_is_across_an_edge_or_in_a_corner),
        cmocka_unit_test(full_world_has_no_free_spot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
