// Shapes turn with their actor's heading. The expected places are worked out here in doubles.

#include "unit/world/rig.h"

#include "base/random.h"
#include "world/actor/details.h"
#include "world/herding/pen.h"

#define FIELD "world: {size: [20000, 20000]}\n"
#define STILL "radius: 1, flock: {responsiveness: 0, fear: 0}"

static const char *const GATES[] = {"right", "bottom", "left", "top"};
static const Vec2 SIDES[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
static const Vec2 CENTRE = {10000, 10000};

typedef struct Layout {
    Vec2 half;
    float heading;
} Layout;

static Layout any_layout(Random *random)
{
    Layout layout;
    layout.half.x = (float)(400 + random_below(random, 2600));
    layout.half.y = (float)(400 + random_below(random, 2600));
    layout.heading = (float)random_below(random, 720) / 2 - 180;
    return layout;
}

static Vec2 turned(Vec2 v, float heading)
{
    double angle = heading * M_PI / 180;
    return (Vec2){(float)(v.x * cos(angle) - v.y * sin(angle)),
                  (float)(v.x * sin(angle) + v.y * cos(angle))};
}

// The point that is so many half widths and half heights from the centre.
static Vec2 spot(Layout layout, Vec2 halves)
{
    Vec2 offset = {halves.x * layout.half.x, halves.y * layout.half.y};
    return vec2_add(CENTRE, turned(offset, layout.heading));
}

static Vec2 halves_at(Layout layout, Vec2 point)
{
    Vec2 offset = turned(vec2_subtract(point, CENTRE), -layout.heading);
    return (Vec2){fabsf(offset.x) / layout.half.x, fabsf(offset.y) / layout.half.y};
}

// The pen gets its heading from the scene, a jump, a glide or a carrier, by turns.
static Rig open_pen(Layout layout, uint32_t way, const char *gate, const char *others)
{
    Arena arena = {0};
    Rig rig = rig_open(
        arena_format(&arena,
                     FIELD "actors:\n- {name: cart, at: [10000, 10000]}\n"
                           "- {name: fold, at: [10000, 10000], heading: %g, pen: {half_width: %g,"
                           " half_height: %g, gate: %s, gate_width: 500}}\n%s",
                     way == 0 ? layout.heading : 0, layout.half.x, layout.half.y, gate, others),
        NULL);
    if (way == 3) {
        rig_do(&rig, "{do: attach, actors: [fold], to: cart}");
    }
    if (way > 0) {
        rig_do(&rig, arena_format(&arena, "{do: move, actors: [%s], heading: %g, seconds: %g}",
                                  way == 3 ? "cart" : "fold", layout.heading, way == 1 ? 0 : 0.1));
    }
    rig_run(&rig, 5);
    arena_free(&arena);
    return rig;
}

static void members_score_just_where_the_turned_pen_lies(void **state)
{
    (void)state;
    enum {
        COUNT = 30
    };
    for (uint32_t seed = 0; seed < 40; seed++) {
        Random random = random_stream(seed, 1);
        Arena arena = {0};
        Layout layout = any_layout(&random);
        bool is_inside[COUNT];
        const char *members = "";
        for (int i = 0; i < COUNT; i++) {
            Vec2 halves = {random_between(&random, -1.5f, 1.5f), 0};
            halves.y = random_between(&random, -1.5f, 1.5f);
            is_inside[i] = fabsf(halves.x) < 1 && fabsf(halves.y) < 1;
            Vec2 at = spot(layout, halves);
            members = arena_format(&arena, "%s- {name: m%d, at: [%f, %f], " STILL "}\n", members, i,
                                   at.x, at.y);
        }
        Rig rig = open_pen(layout, seed % 4, "none", members);
        rig_run(&rig, 35);
        for (int i = 0; i < COUNT; i++) {
            assert_int_equal(rig_count(&rig, EVENT_PENNED, arena_format(&arena, "m%d", i)),
                             is_inside[i]);
        }
        rig_close(&rig);
        arena_free(&arena);
    }
}

// Walks a herder out from the middle toward one side, and checks what it meets there.
static void check_side(Rig *rig, Layout layout, uint32_t side, bool is_gate)
{
    Slot herder = id_slot(rig_join(rig, 1, NULL, false));
    Steer steer = steer_from_vector(turned(SIDES[side], layout.heading));
    rig_input(rig, (Input){INPUT_STEER, 1, .steer = steer});
    rig_run(rig, 130);
    Vec2 halves = halves_at(layout, rig->view->motions.items[herder].position);
    float half = side % 2 ? layout.half.y : layout.half.x;
    float gone = (side % 2 ? halves.y : halves.x) * half;
    if (is_gate) {
        assert_true(gone > half + 200);
    } else {
        assert_near(gone, half - 10 - 50, 1);
    }
    assert_int_equal(pens_have_gate_near(rig->world, spot(layout, SIDES[side]), 0), is_gate);
    rig_input(rig, (Input){.type = INPUT_LEAVE, .player = 1});
}

#define START "- {at: [10000, 10000], player_start: {}}\n"

static void fence_and_gate_turn_with_the_pen(void **state)
{
    (void)state;
    for (uint32_t seed = 0; seed < 32; seed++) {
        Random random = random_stream(seed, 2);
        Layout layout = any_layout(&random);
        uint32_t gate = seed / 4 % 4;
        Rig rig = open_pen(layout, seed % 4, GATES[gate], START);
        for (uint32_t side = 0; side < 4; side++) {
            check_side(&rig, layout, side, side == gate);
        }
        rig_close(&rig);
    }
}

static void fence_that_was_saved_upright_turns_once_it_is_resumed(void **state)
{
    (void)state;
    const Layout layout = {{2000, 500}, 60};
    Rig rig = open_pen(layout, 0, "right", START);
    Slot fold = rig_slot(&rig, "fold");
    Outline fence = actor_outline(rig.world, fold);
    Vec2 points[6];
    assert_int_equal(fence.count, 6);
    fence.points = memcpy(points, fence.points, sizeof points);
    fence.aligned = false;
    actor_set_outline(rig.world, fold, fence);
    rig_save_and_restore(&rig);
    for (uint32_t side = 0; side < 4; side++) {
        check_side(&rig, layout, side, side == 0);
    }
    rig_close(&rig);
}

static void spreads_of_spawners_and_starts_fill_their_turned_rectangles(void **state)
{
    (void)state;
    for (uint32_t seed = 0; seed < 20; seed++) {
        Random random = random_stream(seed, 3);
        Arena arena = {0};
        Layout layout = any_layout(&random);
        Rig rig = rig_open(
            arena_format(&arena,
                         FIELD "kinds: {post: {}, herder: {radius: 1}}\n"
                               "actors: [{at: [10000, 10000], heading: %g, %s spread: [%g, %g]}}]",
                         layout.heading,
                         seed % 2 ? "player_start: {" : "spawner: {kind: post, count: 60,",
                         2 * layout.half.x, 2 * layout.half.y),
            NULL);
        rig_run(&rig, 1);
        for (PlayerId player = 1; player <= seed % 2 * 60; player++) {
            rig_join(&rig, player, NULL, false);
        }
        assert_int_equal(rig.view->actor_count, 61);
        Box reached = {0};
        for (Slot slot = 0; slot < 61; slot++) {
            reached =
                box_include(reached, halves_at(layout, rig.view->motions.items[slot].position));
        }
        assert_near(reached.max.x, 0.9, 0.101);
        assert_near(reached.max.y, 0.9, 0.101);
        rig_close(&rig);
        arena_free(&arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(members_score_just_where_the_turned_pen_lies),
        cmocka_unit_test(fence_and_gate_turn_with_the_pen),
        cmocka_unit_test(fence_that_was_saved_upright_turns_once_it_is_resumed),
        cmocka_unit_test(spreads_of_spawners_and_starts_fill_their_turned_rectangles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
