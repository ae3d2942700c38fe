// What a client sees of a vehicle.

#include "geometry/trig.h"
#include "unit/net/network.h"
#include "unit/vehicle/roads.h"
#include "unit/vehicle/watch.h"

enum {
    TICKS = 40 * TICKS_PER_SECOND,
    // The client draws this many ticks behind, and this many frames to a tick.
    DELAY = 3,
    FRAMES = 4,
};

static void a_client_draws_turns_smoothly_and_sees_the_brake_lights(void **state)
{
    (void)state;
    Arena arena = {0};
    Roads roads = roads_begin(&arena, 8000, "sensor_range: 1500");
    // Turns both ways, and through the heading at which degrees wrap round.
    const Vec2 points[] = {{6000, 2000}, {6000, 6000}, {4000, 6000}, {4000, 4000}, {2000, 4200}};
    roads_add_car(&roads, (Vec2){2000, 2000}, points, 5, true);
    Rig rig = rig_open(roads.text, NULL);
    Network *network = network_create(NULL, rig.view, 1);
    const SimLink *link = network_join(network, (JoinOptions){.session.spectator = true});
    Slot slot = rig_slot(&rig, "car0");

    Sample *truth = ARENA_NEW(&arena, Sample, TICKS + 1);
    float worst_degrees = 0, worst_cm = 0, fastest_turn = 0, last_heading = 0;
    uint32_t lit = 0, wrongly_lit = 0;
    for (uint32_t tick = 1; tick <= TICKS; tick++) {
        uint32_t input_count;
        network_begin_tick(network, &input_count);
        rig_run(&rig, 1);
        network_publish(network, rig.view);
        network_deliver(network);
        truth[tick] = (Sample){.position = rig_position(&rig, "car0"),
                               .heading = rig.view->headings.items[slot]};
        if (tick < TICKS_PER_SECOND) {
            continue;
        }
        const Replica *replica = sim_link_replica(link);
        const ReplicaActor *car = replica_find(replica, view_id(rig.view, slot));
        assert_non_null(car);
        Sample seen = replica_sample(replica, car, tick - DELAY), real = truth[tick - DELAY];
        worst_cm = fmaxf(worst_cm, vec2_distance(seen.position, real.position));
        worst_degrees = fmaxf(worst_degrees, fabsf(trig_wrap_degrees(seen.heading - real.heading)));
        for (int frame = 0; frame < FRAMES; frame++) {
            float heading =
                replica_sample_smooth(replica, car, tick - DELAY + (double)frame / FRAMES).heading;
            fastest_turn = fmaxf(fastest_turn, fabsf(trig_wrap_degrees(heading - last_heading)));
            last_heading = heading;
        }
        bool is_lit = replica_property(car, "vehicle.braking")->boolean;
        lit += is_lit;
        wrongly_lit += is_lit != (watch_reading(&rig, "car0", "brake") > 0.02);
        assert_near(replica_property(car, "vehicle.sensor_range")->number, 1500, 0);
    }
    print_message("off by %.1f cm and %.2f degrees; %.2f degrees a frame; lit %u, wrongly %u\n",
                  worst_cm, worst_degrees, fastest_turn, lit, wrongly_lit);
    // The truth turns by up to 0.55 degrees a frame, and 12 cm at a corner of the car is 2.8.
    assert_true(worst_cm <= 12 && worst_degrees < 2.8f);
    assert_true(fastest_turn > 0.3f && fastest_turn < 0.9f);
    assert_true(lit > 30 && wrongly_lit < lit / 4);
    network_destroy(network);
    rig_close(&rig);
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_client_draws_turns_smoothly_and_sees_the_brake_lights),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
