// A player drives in a real world, over a link of 150 ms.

#include <stdio.h>

#include "base/random.h"
#include "geometry/trig.h"
#include "motion/reckoning.h"
#include "unit/net/network.h"
#include "unit/world/rig.h"

// The herder takes the wheel as it appears. The van carries a solid crate.
static const char YARD[] =
    "world: {size: [6000, 4000]}\n"
    "actors:\n"
    "  - {at: [500, 500], player_start: {spread: 0}}\n"
    "  - {at: [500, 500], trigger: {radius: 50, tasks: [{do: drive, vehicle: van}]}}\n"
    "  - {name: van, at: [1500, 2000], vehicle: {}}\n"
    "  - {name: crate, at: [0, 0], attach: {to: van, offset: [-150, 0]},\n"
    "     obstacle: {shape: fence, points: [[0, -60], [0, 60]]}}\n"
    "  - {at: [0, 0], obstacle: {shape: fence, points: [[2000, 3000], [4000, 3500], [4500, "
    "800]]}}\n";

typedef struct Drive {
    Rig rig;
    Network *network;
    SimLink *link;
    float worst_cm; // of the corrections
    uint32_t ticks, corrected;
} Drive;

static void run(Drive *drive, Steer steer, uint32_t ticks)
{
    session_steer(drive->link->session, steer);
    for (uint32_t i = 0; i < ticks; i++) {
        uint32_t count;
        const Input *inputs = network_begin_tick(drive->network, &count);
        rig_step(&drive->rig, inputs, count);
        network_publish(drive->network, drive->rig.view);
        network_deliver(drive->network);
        float error_cm = sim_link_status(drive->link)->prediction_error_cm;
        drive->worst_cm = fmaxf(drive->worst_cm, error_cm);
        drive->corrected += error_cm > 1;
        drive->ticks++;
    }
}

static Drive begin(const char *scene, LinkConditions conditions)
{
    Drive drive = {.rig = rig_open(scene, NULL)};
    drive.network = network_create(NULL, drive.rig.view, 1);
    drive.link = network_join(drive.network, (JoinOptions){.conditions = conditions});
    run(&drive, (Steer){0, 0}, 2 * TICKS_PER_SECOND);
    assert_int_equal(session_vehicle(drive.link->session),
                     view_id(drive.rig.view, rig_slot(&drive.rig, "van")));
    drive.worst_cm = 0;
    drive.ticks = drive.corrected = 0;
    return drive;
}

static void end(Drive *drive)
{
    network_destroy(drive->network);
    rig_close(&drive->rig);
}

static const ReplicaActor *seen(const Drive *drive, const char *name)
{
    return replica_find(sim_link_replica(drive->link),
                        view_id(drive->rig.view, rig_slot(&drive->rig, name)));
}

static Sample drawn(const Drive *drive, const char *name)
{
    const Session *session = drive->link->session;
    double now_s = drive->network->now_s;
    return session_sample(session, seen(drive, name), session_drawn_tick(session, now_s), now_s);
}

static void drive_about(Drive *drive, int turns)
{
    Random random = random_stream(7, 0);
    for (int turn = 0; turn < turns; turn++) {
        run(drive, steer_from_vector(trig_direction(random_between(&random, -180, 180))),
            1 + random_below(&random, 4 * TICKS_PER_SECOND));
        Sample van = drawn(drive, "van");
        Vec2 back = vec2_add_scaled(van.position, trig_direction(van.heading), -150);
        assert_near(vec2_distance(drawn(drive, "crate").position, back), 0, 1);
    }
    run(drive, (Steer){0, 0}, 3 * TICKS_PER_SECOND);
}

static void the_van_moves_at_once_and_the_server_agrees_to_the_bit(void **state)
{
    (void)state;
    Drive drive = begin(YARD, (LinkConditions){.latency_s = 0.15});
    run(&drive, (Steer){90, 90}, 2);
    assert_true(drawn(&drive, "van").position.x > 1500 && drawn(&drive, "van").heading > 0);
    assert_near(rig_position(&drive.rig, "van").x, 1500, 0);

    drive_about(&drive, 60);
    assert_near(drive.worst_cm, 0, 0);
    assert_true(vec2_equal(drawn(&drive, "van").position, rig_position(&drive.rig, "van")));
    end(&drive);
}

static void loss_and_jitter_cost_few_corrections(void **state)
{
    (void)state;
    Drive drive = begin(YARD, (LinkConditions){.latency_s = 0.15, .jitter_s = 0.03, .loss = 0.05f});
    drive_about(&drive, 60);
    print_message("%u of %u ticks corrected, by at most %.1f cm\n", drive.corrected, drive.ticks,
                  drive.worst_cm);
    // A steer that comes late costs a step, which is 40 cm at top speed.
    assert_true(drive.corrected < drive.ticks / 20 && drive.worst_cm < 3 * 40);
    assert_near(vec2_distance(drawn(&drive, "van").position, rig_position(&drive.rig, "van")), 0,
                0.01);
    end(&drive);
}

static void a_crash_with_a_parked_car_is_predicted(void **state)
{
    (void)state;
    char scene[sizeof YARD + 100];
    snprintf(scene, sizeof scene, "%s  - {at: [3800, 2000], heading: 90, vehicle: {}}\n", YARD);
    Drive drive = begin(scene, (LinkConditions){.latency_s = 0.15});
    run(&drive, (Steer){127, 0}, 5 * TICKS_PER_SECOND);
    assert_int_equal(rig_count(&drive.rig, EVENT_CRASH, NULL), 1);
    assert_near(drive.worst_cm, 0, 1);
    end(&drive);
}

// All that a client of 0.1.0 reads: the herder rides on the van, whose courses say where it is.
static void a_client_that_does_not_predict_sees_the_herder_ride(void **state)
{
    (void)state;
    Drive drive = begin(YARD, (LinkConditions){0});
    run(&drive, (Steer){90, -40}, 2 * TICKS_PER_SECOND);
    const Replica *replica = sim_link_replica(drive.link);
    const ReplicaActor *herder = session_herder(drive.link->session);
    assert_ptr_equal(replica_parent(replica, herder), seen(&drive, "van"));
    Vec2 at = replica_sample(replica, herder, (double)drive.rig.view->tick).position;
    assert_near(vec2_distance(at, rig_position(&drive.rig, "van")), 0, RECKONING_TOLERANCE_CM);
    end(&drive);
}

static void a_driver_whose_link_dies_comes_to_a_stand_at_the_wheel(void **state)
{
    (void)state;
    Drive drive = begin(YARD, (LinkConditions){.latency_s = 0.15});
    run(&drive, (Steer){127, 0}, TICKS_PER_SECOND);
    drive.link->conditions.is_blacked_out = true;
    run(&drive, (Steer){127, 0}, 3 * TICKS_PER_SECOND);
    Motion van = drive.rig.view->motions.items[rig_slot(&drive.rig, "van")];
    assert_true(van.position.x < 3500 && van.velocity.x == 0);
    assert_true(rig_property(&drive.rig, "van", "vehicle.driver").number != 0);
    end(&drive);
}

static void a_stopped_vehicle_is_not_predicted_to_move(void **state)
{
    (void)state;
    Drive drive = begin(YARD, (LinkConditions){.latency_s = 0.15});
    rig_do(&drive.rig, "{do: stop, actors: [van]}");
    network_publish(drive.network, drive.rig.view);
    run(&drive, (Steer){127, 0}, TICKS_PER_SECOND);
    assert_near(drawn(&drive, "van").position.x, 1500, 0);
    assert_near(session_predicted_herder(drive.link->session, drive.network->now_s).position.x,
                1500, 0);
    end(&drive);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_van_moves_at_once_and_the_server_agrees_to_the_bit),
        cmocka_unit_test(loss_and_jitter_cost_few_corrections),
        cmocka_unit_test(a_crash_with_a_parked_car_is_predicted),
        cmocka_unit_test(a_client_that_does_not_predict_sees_the_herder_ride),
        cmocka_unit_test(a_driver_whose_link_dies_comes_to_a_stand_at_the_wheel),
        cmocka_unit_test(a_stopped_vehicle_is_not_predicted_to_move),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
