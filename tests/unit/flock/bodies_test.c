// Bodies as other components use them: changed, stopped, carried, pulled and searched for.
//
// Labels: threads

#include "unit/world/rig.h"

#include "world/actor/actor.h"
#include "world/attachment/attachments.h"
#include "world/flock/bodies.h"
#include "world/flock/flock.h"
#include "world/trigger/overlaps.h"

#define FIELD "world: {size: [20000, 20000]}\n"

static const char PAIR[] = FIELD "kinds: {ball: {flock: {}}}\n"
                                 "actors:\n"
                                 "- {name: a, kind: ball, at: [9000, 9000]}\n"
                                 "- {name: b, kind: ball, at: [9500, 9000]}\n";

// Enough to be shared between threads, of several sorts, about a fence, and coming and going.
static const char MIXED[] =
    "world: {size: [12000, 12000]}\n"
    "kinds:\n"
    "  sheep: {tags: [sheep], flock: {cruise_speed: 200}}\n"
    "  hare: {radius: 20, max_speed: 6000, lifespan: 1,\n"
    "         flock: {cruise_speed: 6000, neighbour_radius: 300, count_herders: true}}\n"
    "  ox: {radius: 200, flock: {neighbour_radius: 2000}, children: [{at: [150, 0], flock: {}}]}\n"
    "actors:\n"
    "- {name: s, at: [6000, 6000], spawner: {kind: sheep, count: 1100, spread: [11000, 11000]}}\n"
    "- {at: [6000, 6000], spawner: {kind: hare, count: 100, interval: 0.03, spread: 5000}}\n"
    "- {at: [6000, 6000], spawner: {kind: ox, count: 10, spread: 5000}}\n"
    "- {at: [3000, 3000], pen: {half_width: 600, half_height: 600, gate: top, gate_width: 500}}\n";

static void one_members_settings_change_and_the_others_stay(void **state)
{
    (void)state;
    Rig rig = rig_open(PAIR, NULL);
    rig_do(&rig, "{do: set, actors: [a], flock: {neighbour_radius: 100}}");
    rig_do(&rig, "{do: set, actors: [b], flock: {rest_distance: 300}}");
    rig_save_and_restore(&rig);
    rig_run(&rig, 30 * TICKS_PER_SECOND);
    assert_true(rig_position(&rig, "a").x == 9000);
    assert_near(rig_position(&rig, "b").x, 9300, 0.5);
    assert_true(rig.view->actors.items[rig_slot(&rig, "a")].neighbour_radius == 100);
    assert_true(rig.view->actors.items[rig_slot(&rig, "b")].neighbour_radius == 750);
    rig_close(&rig);
}

static void settings_changed_every_tick_take_no_more_room(void **state)
{
    (void)state;
    Rig rig = rig_open(PAIR, NULL);
    Bytes early = {0}, late = {0};
    for (uint32_t tick = 1; tick <= 200; tick++) {
        actor_at(rig.world, 0)->max_speed = (float)tick;
        actor_note_change(rig.world, 0, CHANGE_APPEARANCE);
        rig_run(&rig, 1);
        if (tick == 10 || tick == 200) {
            world_save(rig.world, tick == 10 ? &early : &late);
        }
    }
    assert_int_equal(late.count, early.count);
    ARRAY_FREE(&early);
    ARRAY_FREE(&late);
    rig_close(&rig);
}

static void stopped_member_stands_until_it_is_started(void **state)
{
    (void)state;
    Rig rig = rig_open(PAIR, NULL);
    rig_run(&rig, 5);
    rig_do(&rig, "{do: stop, actors: [a], component: flock}");
    const Motion stopped = {.position = rig_position(&rig, "a")};
    rig_run(&rig, 60);
    assert_memory_equal(&rig.view->motions.items[rig_slot(&rig, "a")], &stopped, sizeof stopped);
    rig_do(&rig, "{do: start, actors: [a], component: flock}");
    rig_run(&rig, 30 * TICKS_PER_SECOND);
    assert_near(vec2_distance(rig_position(&rig, "a"), rig_position(&rig, "b")), 200, 0.5);
    rig_close(&rig);
}

static void teleport_after_steering(void *context, Phase phase)
{
    if (phase == PHASE_STEER) {
        actor_teleport(context, 0, (Vec2){9100, 9400}, 0);
    }
}

static void member_that_jumps_after_steering_sits_out_that_motion(void **state)
{
    (void)state;
    Rig rig = rig_open(PAIR, NULL);
    rig.world->options.phase_ended = teleport_after_steering;
    rig.world->options.context = rig.world;
    rig_run(&rig, 1);
    assert_true(vec2_equal(rig_position(&rig, "a"), (Vec2){9100, 9400}));
    assert_true(rig_position(&rig, "b").x < 9500);
    rig.world->options.phase_ended = NULL;
    rig_run(&rig, 1);
    assert_true(rig_position(&rig, "a").x > 9100);
    rig_close(&rig);
}

static void pulls_add_up_and_last_one_tick(void **state)
{
    (void)state;
    Rig rig = rig_open(FIELD "actors: [{at: [9000, 9000], flock: {damping: 0}}]\n", NULL);
    bodies_want_velocity(rig.world, 0, (Vec2){300, 0}, 1);
    bodies_want_velocity(rig.world, 0, (Vec2){0, 300}, 2);
    rig_run(&rig, 10);
    assert_near(rig.view->motions.items[0].velocity.x, 10, 1e-4);
    assert_near(rig.view->motions.items[0].velocity.y, 20, 1e-4);
    rig_close(&rig);
}

static void rider_does_not_push_its_carrier(void **state)
{
    (void)state;
    Rig rig = rig_open(FIELD "actors:\n"
                             "- {name: a, at: [9000, 9000], flock: {group: a}, "
                             "children: [{at: [30, 0], flock: {group: b}}]}\n",
                       NULL);
    rig_run(&rig, 30);
    assert_true(vec2_equal(rig_position(&rig, "a"), (Vec2){9000, 9000}));
    rig_close(&rig);
}

static void hull_is_solid_along_its_length(void **state)
{
    (void)state;
    Rig rig =
        rig_open(FIELD "actors:\n"
                       "- {name: car, at: [9000, 9000], heading: 90, flock: {active: false}}\n"
                       "- {name: a, at: [9100, 9280], flock: {}}\n",
                 NULL);
    bodies_set_hull(rig.world, rig_slot(&rig, "car"), 100, 280);
    rig_run(&rig, 30);
    assert_true(rig_position(&rig, "a").x > 9150);
    assert_true(vec2_equal(rig_position(&rig, "car"), (Vec2){9000, 9000}));
    rig_close(&rig);
}

static void neighbours_are_the_same_group_within_the_radius(void **state)
{
    (void)state;
    Rig rig = rig_open(FIELD "kinds: {ball: {max_speed: 0, flock: {}}, cube: {flock: {}}}\n"
                             "actors:\n"
                             "- {name: a, kind: ball, at: [9000, 9000]}\n"
                             "- {name: edge, kind: ball, at: [9750, 9000]}\n"
                             "- {kind: ball, at: [9600, 9600]}\n"
                             "- {kind: cube, at: [9000, 9200]}\n",
                       NULL);
    SlotList found = {0};
    overlaps_watch(rig.world, rig_slot(&rig, "a"), (Area){.is_flock = true});
    rig_run(&rig, 1);
    overlaps_list(rig.world, rig_slot(&rig, "a"), &found);
    assert_true(found.count == 1 && found.items[0] == rig_slot(&rig, "edge"));
    ARRAY_FREE(&found);
    rig_close(&rig);
}

static Vec2 random_point(Random *random)
{
    float x = random_between(random, -500, 12500);
    return (Vec2){x, random_between(random, -500, 12500)};
}

static uint32_t check_search(World *world, Random *random)
{
    Vec2 centre = random_point(random);
    float radius = random_between(random, 0, 4000);
    SlotList found = {0};
    bodies_in_circle(world, centre, radius, &found);
    uint32_t count = 0;
    for (Slot slot = 0; slot < world->actors.count; slot++) {
        if (actor_is_body(world, slot) &&
            vec2_distance_squared(centre, actor_position(world, slot)) <= radius * radius) {
            assert_true(count < found.count && found.items[count++] == slot);
        }
    }
    assert_int_equal(found.count, count);
    ARRAY_FREE(&found);
    return count;
}

static void search_equals_a_look_at_every_body(void **state)
{
    (void)state;
    Rig rig = rig_open(MIXED, NULL);
    rig_join(&rig, 1, NULL, false);
    rig_input(&rig, (Input){INPUT_STEER, 1, .steer = {90, 90}});
    Random random = random_stream(3, 0);
    uint32_t hits = 0;
    for (uint32_t tick = 0; tick < 40; tick++) {
        rig_run(&rig, 1);
        if (tick % 16 == 9) {
            rig_save_and_restore(&rig);
        }
        // From no teleports at all to more than there are bodies, with searches among them.
        for (uint32_t i = 0; i <= (tick % 8 == 7 ? 4000 : tick % 4 * 100); i++) {
            Slot slot = random_below(&random, rig.world->actors.count);
            if (i > 0 && actor_is_body(rig.world, slot)) {
                actor_teleport(rig.world, slot, random_point(&random), 0);
            }
            for (uint32_t n = i == 0 ? 10 : i % 70 == 0; n > 0; n--) {
                hits += check_search(rig.world, &random);
            }
        }
    }
    assert_true(hits > 10000);
    rig_close(&rig);
}

static uint64_t hash_of_mixed_run(Simd simd, Workers *workers, bool is_broken)
{
    Rig rig = rig_open(MIXED, NULL);
    rig.options.simd = simd;
    rig.options.workers = workers;
    world_destroy(rig.world);
    rig.world = world_create(rig.scene, &rig.options);
    rig_join(&rig, 1, NULL, false);
    rig_run(&rig, 15);
    rig_do(&rig, "{do: set, actors: [s.7], flock: {group: own, cruise_speed: 0}}");
    if (is_broken) {
        rig_save_and_restore(&rig);
    }
    rig_do(&rig, "{do: set, tag: sheep, max_speed: 100}");
    rig_run(&rig, 25);
    assert_true(rig.view->totals.contacts > 0);
    uint64_t hash = world_hash(rig.world);
    rig_close(&rig);
    return hash;
}

static void world_is_the_same_at_any_width_on_any_threads_and_across_a_save(void **state)
{
    (void)state;
    uint64_t expected = hash_of_mixed_run(SIMD_SCALAR, NULL, false);
    Workers *workers = workers_create(2);
    for (Simd simd = SIMD_SCALAR + 1; simd < SIMD_COUNT; simd++) {
        if (simd_is_available(simd)) {
            assert_int_equal(hash_of_mixed_run(simd, workers, true), expected);
        }
    }
    workers_destroy(workers);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_members_settings_change_and_the_others_stay),
        cmocka_unit_test(settings_changed_every_tick_take_no_more_room),
        cmocka_unit_test(stopped_member_stands_until_it_is_started),
        cmocka_unit_test(member_that_jumps_after_steering_sits_out_that_motion),
        cmocka_unit_test(pulls_add_up_and_last_one_tick),
        cmocka_unit_test(rider_does_not_push_its_carrier),
        cmocka_unit_test(hull_is_solid_along_its_length),
        cmocka_unit_test(neighbours_are_the_same_group_within_the_radius),
        cmocka_unit_test(search_equals_a_look_at_every_body),
        cmocka_unit_test(world_is_the_same_at_any_width_on_any_threads_and_across_a_save),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
