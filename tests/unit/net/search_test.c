// The grid's short cuts, held against the twin in every tick. Nothing spawns or changes its rules
// here, so actors stay in their cells while they drift, and only crossings make them come and go.

#include "geometry/trig.h"
#include "unit/net/play.h"
#include "unit/net/twin.h"

enum {
    ACTORS = 1500,
    WATCHERS = 6,
};

static const float SIDE_CM = 20000;

static Vec2 any_way(Random *random, float longest)
{
    Vec2 direction = trig_direction(random_between(random, 0, 360));
    return vec2_scale(direction, random_between(random, 0, longest));
}

static void set_speeds(Stage *stage, Random *random, float fastest)
{
    for (Slot slot = 0; slot < ACTORS; slot++) {
        stage->view.motions.items[slot].velocity = any_way(random, fastest);
    }
}

static void a_client_has_exactly_the_relevant_actors_at_any_speed_and_cull_distance(void **state)
{
    Play *play = *state;
    Stage *stage = play->stage;
    Random random = random_stream(4, 0);
    stage->view.size = (Vec2){SIDE_CM, SIDE_CM};
    stage->view.scene_serial++;
    for (int i = 0; i < ACTORS; i++) {
        // Some start outside the world.
        float x = random_between(&random, -1000, SIDE_CM + 1000);
        ActorId id = stage_spawn(stage, (Vec2){x, random_between(&random, -1000, SIDE_CM + 1000)});
        const float cull_distances[] = {4500, 4500, 4500, 6000, 900, 1000};
        stage_edit(stage, id)->cull_distance = cull_distances[i % 6];
    }
    Twin twins[WATCHERS] = {0};
    Vec2 wishes[WATCHERS];
    Vec2 glances[WATCHERS] = {0};
    for (int i = 0; i < WATCHERS; i++) {
        wishes[i] = vec2_scale(stage->view.size, (float)i / (WATCHERS - 1));
        play_connect(
            play, (JoinOptions){
                      .session = {.spectator = true, .has_viewpoint = true, .viewpoint = wishes[i]},
                      .mtu_bytes = 60000,
                      .budget_bytes_per_s = 10000000});
    }

    const float speeds[] = {300, 0, 5900, 900, 0, 30};
    for (int tick = 0; tick < 360; tick++) {
        if (tick % 60 == 0) {
            set_speeds(stage, &random, speeds[tick / 60]);
        }
        play_run(play, 1);
        for (int i = 0; i < WATCHERS; i++) {
            const Client *client = play->clients.items[i];
            Vec2 viewpoint = replication_connection_status(client->link->connection).viewpoint;
            twin_update(&twins[i], &stage->view, &viewpoint);
            Error error;
            if (!twin_check_actors(&twins[i], &stage->view, client->replica, 10, &error)) {
                fail_msg("tick %d, client %d: %s", tick, i, error.message);
            }
            const float longest_glances[] = {0, 30, 1200};
            glances[i] = tick % 10 ? glances[i]
                                   : any_way(&random, longest_glances[random_below(&random, 3)]);
            wishes[i] = box_clamp((Box){.max = stage->view.size}, vec2_add(wishes[i], glances[i]));
            session_look_at(client->session, wishes[i]);
        }
    }
    for (int i = 0; i < WATCHERS; i++) {
        assert_true(client_count(play->clients.items[i], TOLD_DESPAWN, NO_ACTOR) > 200);
        twin_free(&twins[i]);
    }
}

static void one_who_comes_to_a_paused_world_and_pans_has_exactly_the_relevant_actors(void **state)
{
    Play *play = *state;
    Random random = random_stream(5, 0);
    for (int i = 0; i < ACTORS; i++) {
        stage_spawn(play->stage, vec2_add(MIDDLE, any_way(&random, 7000)));
    }
    set_speeds(play->stage, &random, 3000);
    play_run(play, 3);

    Client *client = play_connect(play, (JoinOptions){.session.spectator = true,
                                                      .mtu_bytes = 60000,
                                                      .budget_bytes_per_s = 10000000});
    Twin twin = {0};
    for (int tick = 0; tick < 30; tick++) {
        network_begin_tick(play->network, &(uint32_t){0});
        network_publish(play->network, &play->stage->view);
        network_deliver(play->network);
        Vec2 viewpoint = replication_connection_status(client->link->connection).viewpoint;
        twin_update(&twin, &play->stage->view, &viewpoint);
        Error error;
        if (!twin_check_actors(&twin, &play->stage->view, client->replica, 10, &error)) {
            fail_msg("tick %d: %s", tick, error.message);
        }
        session_look_at(client->session, from_middle(40 * (float)tick, 0));
    }
    assert_true(client_count(client, TOLD_DESPAWN, NO_ACTOR) > 20);
    twin_free(&twin);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PLAY_TEST(a_client_has_exactly_the_relevant_actors_at_any_speed_and_cull_distance),
        PLAY_TEST(one_who_comes_to_a_paused_world_and_pans_has_exactly_the_relevant_actors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
