// Where a client draws actors, and what that costs.

#include "geometry/trig.h"
#include "unit/net/play.h"

static Vec2 truth_of(const Play *play, ActorId id)
{
    return stage_motion(play->stage, id)->position;
}

static double now(const Play *play)
{
    return (double)play->stage->view.tick;
}

static ActorId spawn_circling(Play *play, float speed, float turn_per_s)
{
    ActorId id = stage_spawn(play->stage, MIDDLE);
    stage_motion(play->stage, id)->velocity.x = speed;
    play->stage->actors.items[id_slot(id)].turn_per_s = turn_per_s;
    return id;
}

static void the_sample_100_ms_back_is_within_10_cm_however_wildly_an_actor_moves(void **state)
{
    Play *play = *state;
    ActorId id = stage_spawn(play->stage, MIDDLE);
    stage_edit(play->stage, id)->update_rate = 0.1f;
    stage_edit(play->stage, id)->cull_distance = 50000;
    Client *client = play_add_spectator(play);
    Random random = random_stream(5, 0);
    Vec2 past[600];
    for (int i = 0; i < 600; i++) {
        if (i < 100 || random_below(&random, 15) == 0) {
            stage_motion(play->stage, id)->velocity = vec2_scale(
                trig_direction(random_between(&random, 0, 360)), random_between(&random, 0, 2000));
        }
        play_run(play, 1);
        past[i] = truth_of(play, id);
        for (int back = 0; back <= REPLICA_DELAY_TICKS && back <= i; back++) {
            Vec2 drawn = client_sample(client, id, now(play) - back).position;
            assert_near(vec2_distance(drawn, past[i - back]), 0, 10);
        }
    }
}

static void a_body_at_rest_is_exactly_still_and_costs_no_bytes(void **state)
{
    Play *play = *state;
    ActorId id = spawn_circling(play, 37, 0);
    Client *client = play_add_spectator(play);
    play_run(play, 20);
    stage_motion(play->stage, id)->velocity.x = 0;
    play->stage->view.headings.items[id_slot(id)] = 45;
    play_run(play, 2);
    uint64_t before = client_bytes(client, CONTENT_MOTION);
    play_run(play, 3000);

    assert_int_equal(client_bytes(client, CONTENT_MOTION), before);
    Sample sample = client_sample(client, id, now(play));
    assert_near(vec2_distance(sample.position, truth_of(play, id)), 0, 0.1);
    assert_near(vec2_length(sample.velocity), 0, 0);
    assert_near(sample.heading, 45, 0.01);
}

static void lost_last_update_is_sent_again(void **state)
{
    Play *play = *state;
    ActorId id = spawn_circling(play, 300, 0);
    Client *client = play_add_spectator(play);
    stage_motion(play->stage, id)->velocity.x = 0;
    play_run_losing(play, client);
    play_run(play, 1);
    assert_true(client_sample(client, id, now(play)).position.x > truth_of(play, id).x + 10);
    play_run(play, 30);
    assert_near(client_sample(client, id, now(play)).position.x, truth_of(play, id).x, 0.1);
}

static void frames_that_come_late_or_twice_move_nothing_backward(void **state)
{
    Play *play = *state;
    ActorId id = stage_spawn(play->stage, MIDDLE);
    Client *client = play_add_spectator(play);
    client->link->conditions = (LinkConditions){.jitter_s = 0.2, .duplicates = 0.5f};
    Tick last_tick = 0;
    float last_x = 0;
    for (int i = 0; i < 200; i++) {
        stage_motion(play->stage, id)->velocity.x = i % 8 < 4 ? 900 : 600;
        play_run(play, 1);
        Tick tick = replica_world(client->replica)->tick;
        if (!client_has(client, id)) {
            break;
        }
        float x = client_sample(client, id, (double)tick).position.x;
        assert_true(tick >= last_tick && (tick > last_tick || x == last_x));
        last_tick = tick;
        last_x = x;
    }
    assert_true(session_status(client->session)->frames_missed > 20);
}

static void a_teleport_is_drawn_as_a_jump_even_if_its_frame_is_lost(void **state)
{
    Play *play = *state;
    ActorId id = spawn_circling(play, 60, 0);
    Client *client = play_add_spectator(play);
    for (int is_lost = 0; is_lost < 2; is_lost++) {
        float from_x = truth_of(play, id).x;
        stage_teleport(play->stage, id, (Vec2){from_x + 150, MIDDLE.y});
        double jumped = now(play) + 1;
        play_run_losing(play, is_lost ? client : NULL);
        play_run(play, 2);

        const ReplicaActor *actor = client_actor(client, id);
        assert_near(replica_sample_smooth(client->replica, actor, jumped - 0.1).position.x, from_x,
                    12);
        assert_near(replica_sample(client->replica, actor, jumped).position.x, from_x + 150, 12);
        assert_int_equal(client_count(client, TOLD_CHANGE, id), 1 + is_lost);
        assert_int_equal(client_last(client, TOLD_CHANGE, id).detail, REPLICA_TELEPORTED);
    }
}

static void a_turning_obstacle_is_within_10_cm_at_its_farthest_corner(void **state)
{
    Play *play = *state;
    ActorId id = spawn_circling(play, 0, 0);
    stage_set_outline(play->stage, id, 4, 3000);
    Client *client = play_add_spectator(play);
    for (int i = 0; i < 300; i++) {
        play->stage->actors.items[id_slot(id)].turn_per_s = (float)i;
        play_run(play, 1);
        Vec2 corner = trig_direction(play->stage->view.headings.items[id_slot(id)]);
        Vec2 drawn = trig_direction(client_sample(client, id, now(play)).heading);
        assert_near(3000 * vec2_distance(corner, drawn), 0, 10);
    }
}

// In 1/8 tick the car goes 5 cm and turns half a degree; a correction of 10 cm drawn over 3 ticks
// adds under half a centimetre.
static void a_vehicle_on_a_curve_is_drawn_without_a_twitch(void **state)
{
    Play *play = *state;
    ActorId id = spawn_circling(play, 1200, 120);
    stage_edit(play->stage, id)->components = COMPONENT_BIT(COMPONENT_VEHICLE);
    Client *client = play_add_spectator(play);
    play_run(play, 10);
    const ReplicaActor *car = client_actor(client, id);
    Sample last = replica_sample_smooth(client->replica, car, now(play) - 2);
    for (int i = 0; i < 120; i++) {
        play_run(play, 1);
        for (int eighth = 1; eighth <= 8; eighth++) {
            Sample next = replica_sample_smooth(client->replica, car, now(play) - 3 + eighth / 8.0);
            assert_near(vec2_distance(last.position, next.position), 5, eighth == 1 ? 1 : 0.6);
            assert_near(trig_wrap_degrees(next.heading - last.heading), 0.5, 0.1);
            last = next;
        }
    }
}

static uint64_t bytes_for_circling(Play *play, Client *client, uint32_t children)
{
    ActorId parent = spawn_circling(play, 500, 60);
    ActorId child = NO_ACTOR;
    for (uint32_t i = 0; i < children; i++) {
        child = stage_spawn(play->stage, MIDDLE);
        stage_attach(play->stage, child, parent, (Vec2){0, 800}, 90);
    }
    play_run(play, 2);
    uint64_t before = client_bytes(client, CONTENT_MOTION);
    for (int i = 0; i < 100; i++) {
        play_run(play, 1);
        assert_near(
            vec2_distance(client_sample(client, child, now(play)).position, truth_of(play, child)),
            0, 10.1);
    }
    stage_edit(play->stage, parent)->hidden = true;
    return client_bytes(client, CONTENT_MOTION) - before;
}

static void a_child_that_rides_along_costs_nothing(void **state)
{
    Play *play = *state;
    Client *client = play_add_spectator(play);
    uint64_t with_one = bytes_for_circling(play, client, 1);
    assert_true(with_one > 0);
    assert_int_equal(bytes_for_circling(play, client, 20), with_one);
}

static void a_child_in_an_earlier_slot_than_its_parent_arrives_with_it(void **state)
{
    Play *play = *state;
    Client *client = play_add_spectator(play);
    ActorId ids[3];
    for (int i = 0; i < 3; i++) {
        ids[i] = stage_spawn(play->stage, MIDDLE);
        stage_edit(play->stage, ids[i])->always_relevant = true;
    }
    stage_attach(play->stage, ids[0], ids[1], (Vec2){100, 0}, 0);
    stage_attach(play->stage, ids[1], ids[2], (Vec2){100, 0}, 90);
    play_run(play, 1);
    assert_int_equal(replica_parent(client->replica, client_actor(client, ids[0]))->id, ids[1]);
    assert_near(
        vec2_distance(client_sample(client, ids[0], now(play)).position, from_middle(100, 100)), 0,
        0.1);
}

static void assert_past_is_right(const Play *play, const Client *client, ActorId id,
                                 const Vec2 *past, int newest)
{
    for (int back = 0; back <= REPLICA_DELAY_TICKS && back <= newest; back++) {
        Vec2 drawn = client_sample(client, id, now(play) - back).position;
        assert_near(vec2_distance(drawn, past[newest - back]), 0, 12);
    }
}

static void a_child_does_not_jump_when_its_parent_changes_or_goes(void **state)
{
    Play *play = *state;
    Stage *stage = play->stage;
    ActorId first = spawn_circling(play, 300, 0);
    ActorId second = stage_spawn(stage, from_middle(0, 1000));
    stage_motion(stage, second)->velocity.y = 300;
    ActorId child = stage_spawn(stage, MIDDLE);
    stage_attach(stage, child, first, (Vec2){200, 0}, 0);
    Client *client = play_add_spectator(play);

    Vec2 past[30];
    for (int i = 0; i < 30; i++) {
        if (i == 10) {
            stage_attach(stage, child, second,
                         vec2_subtract(truth_of(play, child), truth_of(play, second)), 0);
        } else if (i == 11 || i == 20) {
            stage_despawn(stage, i == 11 ? first : second, END_DESTROYED);
        }
        play_run(play, 1);
        past[i] = truth_of(play, child);
        assert_past_is_right(play, client, child, past, i);
    }
    assert_null(replica_parent(client->replica, client_actor(client, child)));
    assert_int_equal(client_count(client, TOLD_SPAWN, child), 1);
}

static void a_child_whose_parent_is_not_relevant_is_sent_unattached(void **state)
{
    Play *play = *state;
    ActorId parent = spawn_circling(play, 300, 45);
    ActorId child = stage_spawn(play->stage, MIDDLE);
    stage_edit(play->stage, child)->always_relevant = true;
    stage_attach(play->stage, child, parent, (Vec2){200, 0}, 0);
    Client *client = play_add_spectator(play);
    for (int i = 0; i < 60; i++) {
        bool is_hidden = i / 20 != 1;
        stage_edit(play->stage, parent)->hidden = is_hidden;
        play_run(play, 1);
        assert_int_equal(replica_parent(client->replica, client_actor(client, child)) == NULL,
                         is_hidden);
        assert_near(
            vec2_distance(client_sample(client, child, now(play)).position, truth_of(play, child)),
            0, 10.1);
    }
}

static void the_drawn_tick_runs_evenly_however_unevenly_frames_come(void **state)
{
    Play *play = *state;
    Client *client = play_add_spectator(play);
    client->link->conditions = (LinkConditions){.latency_s = 0.1, .jitter_s = 0.06, .loss = 0.1f};
    play_run(play, 100);
    double last = session_drawn_tick(client->session, play->network->now_s);
    double behind = 0;
    for (int i = 0; i < 300; i++) {
        play_run(play, 1);
        double drawn = session_drawn_tick(client->session, play->network->now_s);
        assert_near(drawn - last, 1, 0.1);
        behind += ((double)replica_world(client->replica)->tick - drawn) / 300;
        last = drawn;
    }
    assert_near(behind, REPLICA_DELAY_TICKS, 0.7);
}

static void while_the_world_is_paused_the_picture_stands_and_nothing_is_repeated(void **state)
{
    Play *play = *state;
    ActorId id = spawn_circling(play, 300, 0);
    Client *client = play_add_player(play);
    stage_call(play->stage, id, value_number(1), true, false);
    stage_step(play->stage, NULL, 0);
    for (int i = 0; i < 400; i++) {
        uint32_t count;
        network_begin_tick(play->network, &count);
        network_publish(play->network, &play->stage->view);
        network_deliver(play->network);
    }
    assert_int_equal(session_status(client->session)->state, SESSION_JOINED);
    assert_near(session_drawn_tick(client->session, play->network->now_s), now(play), 0);
    assert_int_equal(client_count(client, TOLD_CALL, id), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PLAY_TEST(the_sample_100_ms_back_is_within_10_cm_however_wildly_an_actor_moves),
        PLAY_TEST(a_body_at_rest_is_exactly_still_and_costs_no_bytes),
        PLAY_TEST(lost_last_update_is_sent_again),
        PLAY_TEST(frames_that_come_late_or_twice_move_nothing_backward),
        PLAY_TEST(a_teleport_is_drawn_as_a_jump_even_if_its_frame_is_lost),
        PLAY_TEST(a_turning_obstacle_is_within_10_cm_at_its_farthest_corner),
        PLAY_TEST(a_vehicle_on_a_curve_is_drawn_without_a_twitch),
        PLAY_TEST(a_child_that_rides_along_costs_nothing),
        PLAY_TEST(a_child_in_an_earlier_slot_than_its_parent_arrives_with_it),
        PLAY_TEST(a_child_does_not_jump_when_its_parent_changes_or_goes),
        PLAY_TEST(a_child_whose_parent_is_not_relevant_is_sent_unattached),
        PLAY_TEST(the_drawn_tick_runs_evenly_however_unevenly_frames_come),
        PLAY_TEST(while_the_world_is_paused_the_picture_stands_and_nothing_is_repeated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
