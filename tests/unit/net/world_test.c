// Replication of the real world, held against the twin in every tick.

#include "scene/scene.h"
#include "unit/net/network.h"
#include "unit/net/twin.h"
#include "unit/testing.h"

static const char YARD[] =
    "world: {size: [9000, 9000]}\n"
    "kinds:\n"
    "  sheep:\n"
    "    flock: {cruise_speed: 300}\n"
    "    net: {cull_distance: 2500}\n"
    "  bellwether:\n"
    "    flock: {cruise_speed: 300}\n"
    "    lifespan: 4\n"
    "    net: {cull_distance: 3000}\n"
    "    properties: {age: 3, name: Dolly}\n"
    "    children: [{at: [0, 150], look: marker, children: [{at: [80, 0]}]}]\n"
    "actors:\n"
    "  - {at: [4500, 4500], spawner: {kind: sheep, count: 150, spread: 4000}}\n"
    "  - {at: [4500, 4500], spawner: {kind: bellwether, count: 30, spread: 3000, interval: 0.3}}\n"
    "  - {at: [2000, 2000], pen: {half_width: 800, half_height: 800, gate: right}}\n"
    "  - {at: [4500, 4500], player_start: {spread: 1000}}\n"
    "  - {name: cart, at: [6000, 3000], look: van, children: [{at: [300, 0]}]}\n"
    "  - trigger:\n"
    "      after: 1\n"
    "      tasks:\n"
    "        - {do: move, actors: [cart], to: [3000, 6000], heading: 170, seconds: 3}\n"
    "        - {do: move, actors: [cart], to: [5000, 5000], delay: 4}\n"
    "game: {round_seconds: 8}\n";

static void check(Twin *twin, const SimLink *link, const View *view)
{
    ConnectionStatus status = replication_connection_status(link->connection);
    twin->player = status.player;
    twin_update(twin, view, status.has_viewpoint ? &status.viewpoint : NULL);
    Error error;
    if (!twin_check_actors(twin, view, sim_link_replica(link), 12, &error) ||
        !twin_check_details(twin, view, sim_link_replica(link), &error)) {
        fail_msg("tick %d: %s", (int)view->tick, error.message);
    }
}

static void replicas_follow_a_game_through_a_new_round_a_new_scene_and_the_end(void **state)
{
    (void)state;
    Problems problems = {0};
    Scene *scene = scene_load_files(&(SceneFile){"yard.yaml", YARD, sizeof YARD - 1}, 1, &problems);
    if (!scene) {
        fail_msg("%s", problems_describe(&problems));
    }
    Scene *meadow = scene_load("meadow", &problems);
    WorldOptions options = world_default_options(scene);
    World *world = world_create(scene, &options);
    Network *network = network_create(NULL, world_publish(world), 1);
    const JoinOptions roomy = {.mtu_bytes = 60000};
    SimLink *player = network_join(network, roomy);
    SimLink *spectator =
        network_join(network, (JoinOptions){.session.spectator = true, .mtu_bytes = 60000});
    Twin twins[2] = {0};

    const int last_tick = 25 * TICKS_PER_SECOND;
    uint32_t last_round = 0;
    for (int tick = 1; tick <= last_tick; tick++) {
        session_steer(player->session, (Steer){(int8_t)(tick / 40 * 97), (int8_t)(tick / 25 * 59)});
        uint32_t count;
        const Input *inputs = network_begin_tick(network, &count);
        if (tick == last_tick - 60) {
            last_round = replica_world(sim_link_replica(player))->standing.round;
            world_replace_scene(world, meadow);
        }
        if (tick == last_tick) {
            assert_true(replica_actor_count(sim_link_replica(spectator)) > 10);
            world_shut_down(world);
        } else {
            world_step(world, inputs, count);
        }
        const View *view = world_publish(world);
        network_publish(network, view);
        network_deliver(network);
        check(&twins[0], player, view);
        check(&twins[1], spectator, view);
    }
    assert_int_equal(last_round, 2);
    assert_near(replica_world(sim_link_replica(player))->size.x, 15000, 0);
    assert_int_equal(replica_actor_count(sim_link_replica(spectator)), 0);

    twin_free(&twins[0]);
    twin_free(&twins[1]);
    network_destroy(network);
    world_destroy(world);
    scene_free(scene);
    scene_free(meadow);
    problems_free(&problems);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(replicas_follow_a_game_through_a_new_round_a_new_scene_and_the_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
