// What happens when there is more to say than a link can take.

#include "unit/memory_cap.h"
#include "unit/net/play.h"

static void spawn_crowd(Play *play, uint32_t count, bool is_restless)
{
    Random random = random_stream(count, 0);
    for (uint32_t i = 0; i < count; i++) {
        float x = random_between(&random, -3000, 3000);
        ActorId id = stage_spawn(play->stage, from_middle(x, random_between(&random, -3000, 3000)));
        // On so tight a circle, a course is wrong by the next tick.
        stage_motion(play->stage, id)->velocity.x = is_restless ? 900 : 0;
        play->stage->actors.items[id_slot(id)].turn_per_s = is_restless ? 2000 : 0;
    }
}

static Client *watch_within(Play *play, uint32_t budget_bytes_per_s)
{
    return play_connect(
        play, (JoinOptions){.session.spectator = true, .budget_bytes_per_s = budget_bytes_per_s});
}

static uint64_t received(const Client *client)
{
    return session_status(client->session)->bytes_received;
}

static ConnectionStatus status_of(const Client *client)
{
    return replication_connection_status(client->link->connection);
}

static void more_than_fits_all_arrives_nearest_first_within_the_budget(void **state)
{
    Play *play = *state;
    spawn_crowd(play, 2000, false);
    Client *client = watch_within(play, 9000);
    for (uint32_t second = 1; second <= 6; second++) {
        play_run(play, TICKS_PER_SECOND);
        assert_true(received(client) <= second * 9000 + 200);
    }
    assert_int_equal(client->log.count, 2000);
    assert_true(client->log.items[1999].tick > 90);

    // Within a frame the order is of no account, but it is this too.
    float last_cm = 0;
    for (uint32_t i = 0; i < client->log.count; i++) {
        float cm =
            vec2_distance(MIDDLE, stage_motion(play->stage, client->log.items[i].actor)->position);
        assert_true(cm >= last_cm);
        last_cm = cm;
    }
}

static void what_has_arrived_keeps_moving_while_the_rest_streams_in(void **state)
{
    Play *play = *state;
    spawn_crowd(play, 2000, false);
    ActorId runner = stage_spawn(play->stage, MIDDLE);
    stage_motion(play->stage, runner)->velocity.x = 300;
    play->stage->actors.items[id_slot(runner)].turn_per_s = 180;
    Client *client = watch_within(play, 9000);
    play_run(play, 15);
    for (int tick = 0; tick < 60; tick++) {
        play_run(play, 1);
        Sample seen = client_sample(client, runner, (double)play->stage->view.tick);
        assert_near(vec2_distance(seen.position, stage_motion(play->stage, runner)->position), 0,
                    30);
    }
    assert_true(replica_actor_count(client->replica) < 2000);
}

static void a_crowd_that_takes_the_whole_budget_does_not_keep_a_newcomer_out(void **state)
{
    Play *play = *state;
    spawn_crowd(play, 200, true);
    Client *client = watch_within(play, 9000);
    play_run(play, 90);
    ActorId newcomer = stage_spawn(play->stage, MIDDLE);
    play_run(play, 15);
    assert_true(client_has(client, newcomer));
}

static void a_short_budget_is_shared_by_priority_and_nothing_starves(void **state)
{
    Play *play = *state;
    spawn_crowd(play, 200, false);
    for (Slot slot = 0; slot < 200; slot++) {
        stage_edit(play->stage, view_id(&play->stage->view, slot))->priority = slot == 0   ? 4
                                                                               : slot == 1 ? 0.1f
                                                                                           : 1;
    }
    Client *client = watch_within(play, 9000);
    for (int tick = 0; tick < 900; tick++) {
        for (Slot slot = 0; slot < 200; slot++) {
            stage_set(play->stage, view_id(&play->stage->view, slot), "count", value_number(tick));
        }
        play_run(play, 1);
    }
    double usual = client_count(client, TOLD_CHANGE, NO_ACTOR) / 200.0;
    assert_true(usual > 20 && usual < 200);
    assert_near(client_count(client, TOLD_CHANGE, view_id(&play->stage->view, 0)) / usual, 4, 1);
    assert_near(client_count(client, TOLD_CHANGE, view_id(&play->stage->view, 1)) / usual, 0.1,
                0.05);
    for (Slot slot = 2; slot < 200; slot++) {
        assert_near(client_count(client, TOLD_CHANGE, view_id(&play->stage->view, slot)) / usual, 1,
                    0.2);
    }
}

static void a_flood_of_calls_and_a_flood_of_motion_do_not_starve_each_other(void **state)
{
    Play *play = *state;
    spawn_crowd(play, 300, true);
    Client *client = watch_within(play, 12000);
    for (int tick = 0; tick < 300; tick++) {
        for (int i = 0; i < 20; i++) {
            stage_call(play->stage, NO_ACTOR, value_number(i), i % 2, false);
        }
        play_run(play, 1);
    }
    assert_int_equal(replica_actor_count(client->replica), 300);
    assert_true(client_bytes(client, CONTENT_MOTION) > received(client) / 5);
    assert_true(client_bytes(client, CONTENT_CALLS) > received(client) / 3);
}

static void a_late_join_changes_nothing_for_the_others(void **state)
{
    Play *play = *state;
    spawn_crowd(play, 3000, false);
    Client *early = play_add_spectator(play);
    play_run(play, 300);
    uint64_t before = received(early);
    play_run(play, 30);
    uint64_t quiet_bytes = received(early) - before;

    Client *late = play_add_spectator(play);
    play_run(play, 28);
    assert_int_equal(received(early) - before, 2 * quiet_bytes);
    assert_int_equal(replica_actor_count(late->replica), 3000);
}

static void a_narrow_link_is_found_and_its_queue_stays_short(void **state)
{
    Play *play = *state;
    spawn_crowd(play, 500, true);
    Client *client = play_add_spectator(play);
    play_run(play, 60);
    assert_true(received(client) > 2 * 100000);

    client->link->conditions.bytes_per_s = 40000;
    play_run(play, 10 * TICKS_PER_SECOND);
    uint64_t before = received(client);
    for (int i = 0; i < 40 * TICKS_PER_SECOND; i++) {
        play_run(play, 1);
        assert_true(play->stage->view.tick - replica_world(client->replica)->tick < 12);
    }
    assert_true(received(client) - before > 40 * 40000 * 3 / 4);

    client->link->conditions.bytes_per_s = 0;
    play_run(play, 5 * TICKS_PER_SECOND);
    assert_int_equal(status_of(client).budget_bytes_per_s, 256000);
}

static void loss_and_black_outs_alone_do_not_lower_the_budget(void **state)
{
    Play *play = *state;
    spawn_crowd(play, 50, true);
    Client *client = play_connect(
        play, (JoinOptions){.session.spectator = true,
                            .conditions = {.latency_s = 0.3, .jitter_s = 0.03, .loss = 0.25f}});
    play_run(play, 60);
    for (int i = 0; i < 900; i++) {
        client->link->conditions.is_blacked_out = i % 150 > 100;
        play_run(play, 1);
        assert_int_equal(status_of(client).budget_bytes_per_s, 256000);
    }
}

static void a_way_that_has_become_longer_is_not_taken_for_a_queue_for_long(void **state)
{
    Play *play = *state;
    spawn_crowd(play, 50, true);
    Client *client = play_add_spectator(play);
    play_run(play, 30);
    client->link->conditions.latency_s = 0.4;
    play_run(play, 20 * TICKS_PER_SECOND);
    assert_true(status_of(client).budget_bytes_per_s > 50000);
}

static void a_busy_carrier_gets_no_frames_and_then_only_the_newest(void **state)
{
    Play *play = *state;
    spawn_crowd(play, 20, true);
    Client *client = play_add_spectator(play);
    uint64_t frames = status_of(client).traffic.frames_sent;
    client->link->is_busy = true;
    play_run(play, 100);
    client->link->is_busy = false;
    play_run(play, 1);
    assert_int_equal(status_of(client).traffic.frames_sent, frames + 1);
    for (Slot slot = 0; slot < 20; slot++) {
        ActorId id = view_id(&play->stage->view, slot);
        Vec2 drawn = client_sample(client, id, (double)play->stage->view.tick).position;
        assert_near(vec2_distance(drawn, stage_motion(play->stage, id)->position), 0, 10);
    }
}

static void a_client_that_stalls_is_dropped_after_ten_seconds(void **state)
{
    Play *play = *state;
    Client *stalled = play_add_player(play);
    Client *other = play_add_player(play);
    stalled->link->is_frozen = true;
    play_run(play, 10 * TICKS_PER_SECOND - 5);
    assert_non_null(stalled->link->connection);
    play_run(play, 10);
    assert_null(stalled->link->connection);
    assert_int_equal(replica_actor_count(other->replica), 2); // its place is held for a while
    play_run(play, 2 * 60 * TICKS_PER_SECOND);
    assert_int_equal(replica_actor_count(other->replica), 1);

    stalled->link->is_frozen = false;
    play_run(play, 1);
    assert_int_equal(session_status(stalled->session)->refusal, REFUSAL_STALLED);
}

static void a_client_is_dropped_before_its_queue_passes_the_bound(void **state)
{
    Play *play = *state;
    Client *client = play_add_spectator(play);
    char text[LIMIT_TEXT_BYTES + 1] = {0};
    memset(text, 'a', LIMIT_TEXT_BYTES);
    uint32_t queued_bytes = 0;
    while (!client->link->is_closing && queued_bytes < 5 << 20) {
        for (int i = 0; i < 1000; i++) {
            stage_call(play->stage, NO_ACTOR, value_text(text), true, false);
            queued_bytes += LIMIT_TEXT_BYTES;
        }
        play_run(play, 1);
    }
    assert_in_range(queued_bytes, 3 << 20, (4 << 20) + 300000);
    assert_int_equal(session_status(client->session)->refusal, REFUSAL_STALLED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PLAY_TEST(more_than_fits_all_arrives_nearest_first_within_the_budget),
        PLAY_TEST(what_has_arrived_keeps_moving_while_the_rest_streams_in),
        PLAY_TEST(a_crowd_that_takes_the_whole_budget_does_not_keep_a_newcomer_out),
        PLAY_TEST(a_short_budget_is_shared_by_priority_and_nothing_starves),
        PLAY_TEST(a_flood_of_calls_and_a_flood_of_motion_do_not_starve_each_other),
        PLAY_TEST(a_late_join_changes_nothing_for_the_others),
        PLAY_TEST(a_narrow_link_is_found_and_its_queue_stays_short),
        PLAY_TEST(loss_and_black_outs_alone_do_not_lower_the_budget),
        PLAY_TEST(a_way_that_has_become_longer_is_not_taken_for_a_queue_for_long),
        PLAY_TEST(a_busy_carrier_gets_no_frames_and_then_only_the_newest),
        PLAY_TEST(a_client_that_stalls_is_dropped_after_ten_seconds),
        PLAY_TEST(a_client_is_dropped_before_its_queue_passes_the_bound),
    };
    cap_memory(256);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
