// When properties go out, and to whom.

#include <stdio.h>

#include "unit/memory_cap.h"
#include "unit/net/play.h"

static ActorId spawn_counter(Play *play, float update_rate, float min_update_rate)
{
    ActorId id = stage_spawn(play->stage, MIDDLE);
    stage_edit(play->stage, id)->update_rate = update_rate;
    stage_edit(play->stage, id)->min_update_rate = min_update_rate;
    stage_set(play->stage, id, "count", value_number(0));
    return id;
}

// Changes the count, and returns in which tick from now the client has it: 1 at the soonest.
static uint32_t ticks_to_arrive(Play *play, Client *client, ActorId id, uint32_t how)
{
    double count = (double)play->stage->view.tick;
    stage_set(play->stage, id, "count", value_number(count));
    stage_mark(play->stage, id, how);
    uint32_t ticks = 0;
    for (; ticks < 300 && client_property(client, id, "count").number != count; ticks++) {
        play_run(play, 1);
    }
    return ticks;
}

static void changes_go_out_at_the_update_rate_with_the_newest_value(void **state)
{
    Play *play = *state;
    const float rates[] = {1, 5, 20, 30, 100};
    ActorId ids[5];
    for (int i = 0; i < 5; i++) {
        ids[i] = spawn_counter(play, rates[i], 0.5f);
    }
    Client *client = play_add_spectator(play);
    for (int tick = 1; tick <= 300; tick++) {
        for (int i = 0; i < 5; i++) {
            stage_set(play->stage, ids[i], "count", value_number(tick));
        }
        uint32_t told = client->log.count;
        play_run(play, 1);
        for (; told < client->log.count; told++) {
            assert_near(client_property(client, client->log.items[told].actor, "count").number,
                        tick, 0);
        }
    }
    for (int i = 0; i < 5; i++) {
        assert_int_equal(client_count(client, TOLD_CHANGE, ids[i]),
                         10 * (int)float_min(rates[i], 30));
    }
}

// The longest that a change waits, over changes made at each tick of one second that begins so long
// after the last.
static uint32_t longest_wait_after(Play *play, Client *client, ActorId id, uint32_t quiet_ticks)
{
    uint32_t longest = 0;
    for (uint32_t i = 0; i < TICKS_PER_SECOND; i++) {
        ticks_to_arrive(play, client, id, 0);
        play_run(play, quiet_ticks + i - 1);
        uint32_t ticks = ticks_to_arrive(play, client, id, 0);
        longest = ticks > longest ? ticks : longest;
    }
    return longest;
}

static void looks_slow_down_evenly_after_two_quiet_seconds_and_a_change_ends_that(void **state)
{
    Play *play = *state;
    ActorId id = spawn_counter(play, 30, 1);
    Client *client = play_add_spectator(play);
    assert_int_equal(longest_wait_after(play, client, id, 30), 1);
    // From 4 s to 5 s the interval grows from 2/5 to 3/5 of the way from 1 tick to 30.
    assert_in_range(longest_wait_after(play, client, id, 120), 12, 19);
    assert_in_range(longest_wait_after(play, client, id, 300), 28, 30);
    assert_int_equal(ticks_to_arrive(play, client, id, 0), 1);
}

static void a_forced_look_is_taken_at_once(void **state)
{
    Play *play = *state;
    ActorId id = spawn_counter(play, 0.5f, 0.5f);
    Client *client = play_add_spectator(play);
    assert_int_equal(ticks_to_arrive(play, client, id, CHANGE_FORCED), 1);
    assert_int_equal(ticks_to_arrive(play, client, id, 0), 60);
}

static void a_dormant_actor_is_looked_at_only_after_an_action_or_waking(void **state)
{
    Play *play = *state;
    ActorId id = spawn_counter(play, 30, 2);
    stage_edit(play->stage, id)->dormant = true;
    Client *client = play_add_spectator(play);
    assert_int_equal(ticks_to_arrive(play, client, id, 0), 300);
    assert_int_equal(ticks_to_arrive(play, client, id, CHANGE_BY_ACTION), 1);
    assert_int_equal(ticks_to_arrive(play, client, id, 0), 300);
    assert_int_equal(client_count(client, TOLD_CHANGE, id), 1);

    stage_edit(play->stage, id)->dormant = false;
    play_run(play, 15);
    assert_int_equal(client_count(client, TOLD_CHANGE, id), 2);
}

static void an_unchanged_value_is_never_sent_again_nor_a_name(void **state)
{
    Play *play = *state;
    ActorId id = spawn_counter(play, 2, 2);
    stage_set(play->stage, id, "story", value_text("a long tale that never changes"));
    Client *client = play_add_spectator(play);
    uint64_t details = client_bytes(client, CONTENT_PROPERTIES);
    uint64_t names = client_bytes(client, CONTENT_SPAWNS);

    stage_set(play->stage, id, "count", value_number(1));
    play_run(play, 1);
    stage_set(play->stage, id, "count", value_number(0));
    play_run(play, 100);
    assert_int_equal(client_bytes(client, CONTENT_PROPERTIES), details);

    ticks_to_arrive(play, client, id, 0);
    play_run(play, 100);
    // Three tags and lengths, the name's number, and a tagged double.
    assert_int_equal(client_bytes(client, CONTENT_PROPERTIES) - details, 6 + 2 + 9);
    assert_int_equal(client_bytes(client, CONTENT_SPAWNS), names);
}

static void an_actor_arrives_with_its_present_values_and_follows_one_that_changes_back(void **state)
{
    Play *play = *state;
    ActorId id = spawn_counter(play, 0.5f, 0.5f);
    Client *early = play_add_spectator(play);
    stage_set(play->stage, id, "count", value_number(7));
    Client *late = play_add_spectator(play);
    assert_near(client_property(early, id, "count").number, 0, 0);
    assert_near(client_property(late, id, "count").number, 7, 0);

    stage_set(play->stage, id, "count", value_number(0));
    play_run(play, 60);
    assert_near(client_property(late, id, "count").number, 0, 0);
}

static void values_of_one_tick_arrive_together_even_if_that_frame_is_lost(void **state)
{
    Play *play = *state;
    ActorId id = spawn_counter(play, 30, 2);
    stage_set(play->stage, id, "alive", value_boolean(true));
    Client *client = play_add_spectator(play);
    stage_set(play->stage, id, "count", value_number(1));
    stage_set(play->stage, id, "alive", value_boolean(false));
    play_run_losing(play, client);
    stage_set(play->stage, id, "count", value_number(2));
    play_run(play, 1);
    assert_near(client_property(client, id, "count").number, 2, 0);
    assert_false(client_property(client, id, "alive").boolean);
}

static void owner_properties_go_to_the_owner_alone_and_follow_the_ownership(void **state)
{
    Play *play = *state;
    Client *first = play_add_player(play);
    Client *second = play_add_player(play);
    ActorId id = spawn_counter(play, 30, 2);
    stage_set_owner(play->stage, id, client_player(first));
    stage_set(play->stage, id, "secret", value_number(1));
    play_run(play, 2);
    uint64_t before = client_bytes(second, CONTENT_PROPERTIES);
    stage_set(play->stage, id, "secret", value_number(2));
    play_run(play, 2);
    assert_near(client_property(first, id, "secret").number, 2, 0);
    assert_null(replica_property(client_actor(second, id), "secret"));
    assert_int_equal(client_bytes(second, CONTENT_PROPERTIES), before);

    stage_set_owner(play->stage, id, client_player(second));
    play_run(play, 1);
    assert_null(replica_property(client_actor(first, id), "secret"));
    assert_near(client_property(second, id, "secret").number, 2, 0);
}

static void the_largest_actor_is_announced_only_once_all_of_it_is_there(void **state)
{
    Play *play = *state;
    ActorId id = stage_spawn(play->stage, MIDDLE);
    stage_set_outline(play->stage, id, LIMIT_OBSTACLE_CORNERS, 500);
    char name[LIMIT_NAME_BYTES + 1];
    char text[LIMIT_TEXT_BYTES + 1];
    for (int i = 0; i < LIMIT_PROPERTIES; i++) {
        snprintf(name, sizeof name, "%0*d", LIMIT_NAME_BYTES, i);
        snprintf(text, sizeof text, "%0*d", LIMIT_TEXT_BYTES, i);
        stage_set(play->stage, id, name, value_text(text));
    }
    stage_set(play->stage, id, "pen.team", value_number(1));
    Client *client =
        play_connect(play, (JoinOptions){.session.spectator = true,
                                         .mtu_bytes = PROTOCOL_SMALLEST_MTU,
                                         .conditions = {.latency_s = 0.2, .loss = 0.25f}});
    for (int i = 0; i < 200 && !client_has(client, id); i++) {
        play_run(play, 1);
    }
    uint32_t count;
    const Property *properties = replica_properties(client_actor(client, id), &count);
    assert_int_equal(count, LIMIT_PROPERTIES + 1);
    assert_true(properties[LIMIT_PROPERTIES].is_shown && !properties[0].is_shown);
    assert_string_equal(client_property(client, id, name).text, text);
    assert_int_equal(replica_outline(client_actor(client, id))->count, LIMIT_OBSTACLE_CORNERS);

    stage_set(play->stage, id, "pen.team", value_number(2));
    play_run(play, 100);
    assert_near(client_property(client, id, "pen.team").number, 2, 0);
}

static void an_outline_and_an_appearance_change_at_once_whatever_the_rate(void **state)
{
    Play *play = *state;
    ActorId id = spawn_counter(play, 0.1f, 0.1f);
    stage_set_outline(play->stage, id, 4, 100);
    Client *client = play_add_spectator(play);
    stage_set_outline(play->stage, id, 6, 100);
    stage_edit(play->stage, id)->look = LOOK_ROCK;
    play_run(play, 1);
    assert_int_equal(client_last(client, TOLD_CHANGE, id).detail,
                     REPLICA_CHANGED_OUTLINE | REPLICA_CHANGED_APPEARANCE);
    assert_int_equal(replica_outline(client_actor(client, id))->count, 6);
    assert_int_equal(client_actor(client, id)->appearance.look, LOOK_ROCK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PLAY_TEST(changes_go_out_at_the_update_rate_with_the_newest_value),
        PLAY_TEST(looks_slow_down_evenly_after_two_quiet_seconds_and_a_change_ends_that),
        PLAY_TEST(a_forced_look_is_taken_at_once),
        PLAY_TEST(a_dormant_actor_is_looked_at_only_after_an_action_or_waking),
        PLAY_TEST(an_unchanged_value_is_never_sent_again_nor_a_name),
        PLAY_TEST(an_actor_arrives_with_its_present_values_and_follows_one_that_changes_back),
        PLAY_TEST(values_of_one_tick_arrive_together_even_if_that_frame_is_lost),
        PLAY_TEST(owner_properties_go_to_the_owner_alone_and_follow_the_ownership),
        PLAY_TEST(the_largest_actor_is_announced_only_once_all_of_it_is_there),
        PLAY_TEST(an_outline_and_an_appearance_change_at_once_whatever_the_rate),
    };
    cap_memory(256);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
