// Steering, and the player's own herder.

#include "replication/inputs.h"
#include "unit/net/play.h"

static Client *join_at_150_ms(Play *play)
{
    Client *client = play_connect(play, (JoinOptions){.conditions.latency_s = 0.15});
    play_run(play, 30);
    return client;
}

static Motion *truth_of(Play *play, const Client *client)
{
    return stage_motion(play->stage, session_herder(client->session)->id);
}

static Vec2 drawn(const Play *play, const Client *client)
{
    return session_predicted_herder(client->session, play->network->now_s).position;
}

// Returns the largest correction.
static float run_steering(Play *play, Client *client, Steer steer, uint32_t ticks)
{
    session_steer(client->session, steer);
    float largest_cm = 0;
    for (uint32_t i = 0; i < ticks; i++) {
        play_run(play, 1);
        largest_cm = float_max(largest_cm, session_status(client->session)->prediction_error_cm);
    }
    return largest_cm;
}

static void the_herder_moves_at_once_and_the_server_agrees_to_the_bit(void **state)
{
    Play *play = *state;
    Client *client = join_at_150_ms(play);
    float corrections_cm = run_steering(play, client, (Steer){127, 0}, 2);
    assert_true(drawn(play, client).x > MIDDLE.x + 2);
    assert_true(vec2_equal(truth_of(play, client)->position, MIDDLE));

    corrections_cm += run_steering(play, client, (Steer){-40, 90}, 20);
    corrections_cm += run_steering(play, client, (Steer){-128, -128}, 20);
    corrections_cm += run_steering(play, client, (Steer){0, 0}, 40);
    assert_near(corrections_cm, 0, 0);
    assert_true(vec2_equal(drawn(play, client), truth_of(play, client)->position));
}

static void prediction_collides_with_walls_and_outlines(void **state)
{
    Play *play = *state;
    Stage *stage = play->stage;
    static const Edge WALL = {{50500, 40000}, {50500, 60000}, 0};
    static const WallChunk CHUNK = {{{50500, 40000}, {50600, 60000}}, NULL, 0, &WALL, 1};
    stage->view.walls = &CHUNK;
    stage->view.wall_count = 1;
    ActorId rock = stage_spawn(stage, from_middle(-1000, 0));
    stage_set_outline(stage, rock, 4, 400);
    stage->view.headings.items[id_slot(rock)] = 45;
    ARRAY_PUSH(&stage->solid, WALL);
    outline_append_edges(&view_detail(&stage->view, id_slot(rock))->outline, from_middle(-1000, 0),
                         45, &stage->solid);

    Client *client = join_at_150_ms(play);
    assert_near(run_steering(play, client, (Steer){127, 0}, 60), 0, 0);
    assert_near(drawn(play, client).x, 50500 - 50, 1);
    assert_near(run_steering(play, client, (Steer){-127, 0}, 90), 0, 0);
    assert_near(drawn(play, client).x, MIDDLE.x - 1000 + 400 / sqrt(2) + 50, 1);
}

static void a_correction_is_eased_in_and_a_teleport_is_not(void **state)
{
    Play *play = *state;
    Client *client = join_at_150_ms(play);
    truth_of(play, client)->position.x += 90;
    float longest_step_cm = 0;
    for (int i = 0; i < 40; i++) {
        float before = drawn(play, client).x;
        play_run(play, 1);
        longest_step_cm = float_max(longest_step_cm, fabsf(drawn(play, client).x - before));
    }
    assert_true(longest_step_cm > 10 && longest_step_cm < 30);
    assert_near(drawn(play, client).x, MIDDLE.x + 90, 0.1);

    stage_teleport(play->stage, session_herder(client->session)->id, MIDDLE);
    play_run(play, 4);
    assert_near(drawn(play, client).x, MIDDLE.x, 0);
}

static void lost_inputs_are_made_up_by_the_next(void **state)
{
    Play *play = *state;
    Client *client = join_at_150_ms(play);
    client->link->conditions.loss = 0.1f;
    uint32_t corrected = 0;
    for (int i = 0; i < 900; i++) {
        corrected += run_steering(play, client, (Steer){(int8_t)(i * 37), (int8_t)(i * 11)}, 1) > 0;
    }
    // A steer is lost only if the queue runs dry, which takes several losses in a row.
    assert_true(corrected < 45);
}

static void a_queue_of_steers_left_by_a_stall_drains(void **state)
{
    Play *play = *state;
    Client *client = play_add_player(play);
    client->link->conditions.is_blacked_out = true;
    play_run(play, 20);
    client->link->conditions.is_blacked_out = false;
    play_run(play, 3);
    const SessionStatus *status = session_status(client->session);
    assert_true(status->input_sent - status->input_applied > 5);
    play_run(play, 2 * TICKS_PER_SECOND);
    assert_int_equal(status->input_sent - status->input_applied, 2); // one is spare
    play_run(play, 3 * TICKS_PER_SECOND);
    assert_int_equal(status->input_sent - status->input_applied, 1);
}

static void absurd_steers_sent_too_fast_gain_no_speed(void **state)
{
    Play *play = *state;
    Client *honest = play_add_player(play);
    Client *cheat = play_add_player(play);
    cheat->link->is_frozen = true;
    session_steer(honest->session, (Steer){127, 127});
    play_run(play, 1);
    WireInput input = DROVER__V1__INPUT__INIT;
    input.n_steers = 2;
    input.steers = (int32_t[]){INT32_MAX, INT32_MAX};
    input.newest_steer = UINT64_MAX - 3000;
    for (int tick = 0; tick < 60; tick++) {
        for (int i = 0; i < 50; i++) {
            input.newest_steer++;
            sim_link_forge_message(cheat->link, &CLIENT_MESSAGE(INPUT, .input = &input).base);
        }
        play_run(play, 1);
    }
    assert_true(truth_of(play, honest)->position.x > MIDDLE.x + 1000);
    assert_true(vec2_equal(truth_of(play, cheat)->position, truth_of(play, honest)->position));
}

static void prediction_holds_when_the_next_step_overlaps_publishing(void **state)
{
    Play *play = *state;
    Client *client = join_at_150_ms(play);
    float corrections_cm = 0;
    for (int i = 0; i < 90; i++) {
        session_steer(client->session, (Steer){(int8_t)(i < 30 ? 0 : i), 0});
        uint32_t count;
        const Input *inputs = network_begin_tick(play->network, &count);
        if (i > 0) {
            network_publish(play->network, &play->stage->view);
        }
        network_deliver(play->network);
        stage_clear(play->stage);
        stage_step(play->stage, inputs, count);
        corrections_cm += session_status(client->session)->prediction_error_cm;
    }
    assert_true(drawn(play, client).x > MIDDLE.x + 100);
    assert_near(corrections_cm, 0, 0);
}

static void a_ping_measures_the_round_trip(void **state)
{
    Client *client = join_at_150_ms(*state);
    // Each way is rounded up to a whole tick here.
    assert_near(session_status(client->session)->round_trip_s, 0.2, 1e-4);
}

static void a_herder_that_is_carried_is_drawn_on_its_carrier_however_it_is_steered(void **state)
{
    Play *play = *state;
    Client *client = play_add_player(play);
    ActorId cart = stage_spawn(play->stage, from_middle(500, 0));
    stage_attach(play->stage, session_herder(client->session)->id, cart, (Vec2){0, 100}, 0);
    session_steer(client->session, (Steer){-127, 0});
    play_run(play, 20);
    Vec2 drawn = session_predicted_herder(client->session, play->network->now_s).position;
    assert_near(vec2_distance(drawn, from_middle(500, 100)), 0, 1);
}

static void the_herder_of_a_silent_client_stops_after_a_second(void **state)
{
    (void)state;
    InputQueue queue = {0};
    Intent intent = {0};
    WireInput input = DROVER__V1__INPUT__INIT;
    input.newest_steer = 1;
    input.n_steers = 2;
    input.steers = (int32_t[]){STEER_FULL, 0};
    for (int outage = 0; outage < 2; outage++) {
        assert_true(intent_add_steers(&intent, &input));
        for (int tick = 0; tick < 2 * TICKS_PER_SECOND; tick++) {
            inputs_take_intent(&queue, &intent, 1, 1);
            assert_int_equal(intent.given.x, tick < TICKS_PER_SECOND ? STEER_FULL : 0);
        }
    }
    inputs_free(&queue);
}

static void a_paused_herder_stands_still_however_it_is_steered(void **state)
{
    Play *play = *state;
    Client *client = join_at_150_ms(play);
    run_steering(play, client, (Steer){127, 0}, 30);
    replication_set_paused(play->network->players->replication, true);
    for (int i = 0; i < 90; i++) {
        network_begin_tick(play->network, &(uint32_t){0});
        network_publish(play->network, &play->stage->view);
        network_deliver(play->network);
    }
    assert_true(replica_world(client->replica)->is_paused);
    assert_near(vec2_distance(drawn(play, client), truth_of(play, client)->position), 0, 0.01);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_herder_of_a_silent_client_stops_after_a_second),
        PLAY_TEST(the_herder_moves_at_once_and_the_server_agrees_to_the_bit),
        PLAY_TEST(prediction_collides_with_walls_and_outlines),
        PLAY_TEST(a_correction_is_eased_in_and_a_teleport_is_not),
        PLAY_TEST(lost_inputs_are_made_up_by_the_next),
        PLAY_TEST(a_queue_of_steers_left_by_a_stall_drains),
        PLAY_TEST(absurd_steers_sent_too_fast_gain_no_speed),
        PLAY_TEST(prediction_holds_when_the_next_step_overlaps_publishing),
        PLAY_TEST(a_paused_herder_stands_still_however_it_is_steered),
        PLAY_TEST(a_ping_measures_the_round_trip),
        PLAY_TEST(a_herder_that_is_carried_is_drawn_on_its_carrier_however_it_is_steered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
