// Calls, in all three directions.

#include "unit/memory_cap.h"
#include "unit/net/play.h"

static bool call_number(Client *client, ActorId actor, double number, bool reliable)
{
    Value argument = value_number(number);
    return session_call(client->session, &(Call){actor, "count", &argument, 1, reliable});
}

static void a_call_goes_to_the_owner_or_to_all_who_see_the_actor(void **state)
{
    Play *play = *state;
    Client *owner = play_add_player(play);
    Client *near = play_add_spectator(play);
    Client *far = play_add_spectator(play);
    session_look_at(far->session, (Vec2){0, 0});
    play_run(play, 2);
    ActorId herder = session_herder(owner->session)->id;
    for (int reliable = 0; reliable < 2; reliable++) {
        stage_call(play->stage, herder, value_number(1), reliable, true);
        stage_call(play->stage, herder, value_number(2), reliable, false);
        stage_call(play->stage, NO_ACTOR, value_number(3), reliable, false);
    }
    play_run(play, 1);
    assert_int_equal(client_count(owner, TOLD_CALL, NO_ACTOR), 6);
    assert_int_equal(client_count(near, TOLD_CALL, NO_ACTOR), 4);
    assert_int_equal(client_count(far, TOLD_CALL, NO_ACTOR), 2);
    assert_int_equal(client_last(far, TOLD_CALL, NO_ACTOR).tick, play->stage->view.tick);
}

static void a_call_is_held_until_its_actors_spawn_and_keeps_its_place(void **state)
{
    Play *play = *state;
    ActorId old = stage_spawn(play->stage, MIDDLE);
    Client *client = play_add_spectator(play);
    ActorId new = stage_spawn(play->stage, MIDDLE);
    stage_call(play->stage, new, value_number(1), true, false);
    stage_call(play->stage, old, value_number(2), true, false);
    stage_call(play->stage, new, value_number(3), false, false);
    play_run_losing(play, client);
    play_run(play, 5);

    assert_int_equal(client->log.count, 5);
    assert_true(client->log.items[1].type == TOLD_SPAWN && client->log.items[1].actor == new);
    for (uint32_t i = 1; i <= 3; i++) {
        assert_int_equal(client->log.items[1 + i].detail, i);
    }
}

static void a_call_that_arrives_after_its_actors_despawn_is_dropped(void **state)
{
    Play *play = *state;
    ActorId id = stage_spawn(play->stage, MIDDLE);
    Client *client = play_add_spectator(play);
    client->link->down.last_reliable_s = play->network->now_s + 0.5;
    stage_call(play->stage, id, value_number(1), true, false);
    stage_call(play->stage, NO_ACTOR, value_number(2), true, false);
    play_run(play, 1);
    stage_despawn(play->stage, id, END_DESTROYED);
    play_run(play, 30);
    assert_int_equal(client_count(client, TOLD_CALL, NO_ACTOR), 1);
    assert_int_equal(client_last(client, TOLD_CALL, NO_ACTOR).detail, 2);
}

static void an_actors_last_words_are_heard(void **state)
{
    Play *play = *state;
    ActorId id = stage_spawn(play->stage, MIDDLE);
    Client *client = play_add_spectator(play);
    stage_call(play->stage, id, value_number(1), true, false);
    stage_despawn(play->stage, id, END_DESTROYED);
    play_run(play, 1);
    assert_int_equal(client_count(client, TOLD_CALL, id), 1);
    assert_false(client_has(client, id));
}

static void a_clients_call_reaches_the_world_once_with_its_arguments(void **state)
{
    Play *play = *state;
    Client *client = play_add_player(play);
    client->link->conditions.duplicates = 1;
    ActorId herder = session_herder(client->session)->id;
    const Value arguments[] = {value_number(-2.5), value_boolean(true), value_text("süß")};
    for (int reliable = 0; reliable < 2; reliable++) {
        assert_true(session_call(client->session, &(Call){herder, "use", arguments, 3, reliable}));
    }
    play_run(play, 3);

    assert_int_equal(play->stage->heard.count, 2);
    for (int reliable = 0; reliable < 2; reliable++) {
        const Call *heard = &play->stage->heard.items[reliable];
        assert_true(heard->actor == herder && heard->reliable == reliable &&
                    heard->argument_count == 3);
        assert_string_equal(heard->name, "use");
        for (int i = 0; i < 3; i++) {
            assert_true(value_equal(heard->arguments[i], arguments[i]));
        }
    }
}

static void a_call_on_anothers_actor_gets_nowhere(void **state)
{
    Play *play = *state;
    Client *victim = play_add_player(play);
    Client *cheats[] = {play_add_player(play), play_add_spectator(play)};
    ActorId sheep = stage_spawn(play->stage, MIDDLE);
    play_run(play, 1);
    const ActorId targets[] = {session_herder(victim->session)->id, sheep, NO_ACTOR, UINT64_MAX};
    for (int i = 0; i < 8; i++) {
        assert_false(call_number(cheats[i % 2], targets[i / 2], 1, true));
        WireCall call = DROVER__V1__CALL__INIT;
        call.actor = targets[i / 2];
        call.name = "bark";
        sim_link_forge_message(cheats[i % 2]->link, &CLIENT_MESSAGE(CALL, .call = &call).base);
    }
    play_run(play, 2);
    assert_int_equal(play->stage->heard.count, 0);
    assert_int_equal(replication_status(play->network->players->replication).traffic.calls_refused,
                     8);
}

static void calls_past_a_limit_are_not_sent(void **state)
{
    Play *play = *state;
    Client *client = play_add_player(play);
    ActorId herder = session_herder(client->session)->id;
    char text[LIMIT_TEXT_BYTES + 2] = {0};
    memset(text, 'a', LIMIT_TEXT_BYTES + 1);
    Value values[LIMIT_CALL_ARGUMENTS + 1];
    for (int i = 0; i <= LIMIT_CALL_ARGUMENTS; i++) {
        values[i] = value_text(text + 1);
    }
    const Call calls[] = {
        {herder, "", NULL, 0, true},
        {herder, text, NULL, 0, true},
        {herder, "say", (Value[]){value_text(text)}, 1, true},
        {herder, "say", (Value[]){value_text("\xC3")}, 1, true},
        {herder, "say", (Value[]){value_number(NAN)}, 1, true},
        {herder, "say", values, LIMIT_CALL_ARGUMENTS + 1, true},
        {herder, "say", values, 5, true}, // over 1,200 bytes
    };
    for (size_t i = 0; i < sizeof calls / sizeof calls[0]; i++) {
        assert_false(session_call(client->session, &calls[i]));
    }
    assert_true(session_call(client->session, &(Call){herder, "say", values, 4, true}));
    play_run(play, 1);
    assert_int_equal(play->stage->heard.count, 1);
}

static void calls_that_come_too_fast_wait_if_reliable_and_are_dropped_if_not(void **state)
{
    Play *play = *state;
    Client *client = play_add_player(play);
    ActorId herder = session_herder(client->session)->id;
    for (int i = 0; i < 200; i++) {
        call_number(client, herder, i, true);
    }
    call_number(client, herder, -1, false);
    play_run(play, 31);
    assert_int_equal(play->stage->heard.count, 60 + 60);
    play_run(play, 100);
    assert_int_equal(play->stage->heard.count, 200);
    for (uint32_t i = 0; i < 200; i++) {
        assert_near(play->stage->heard.items[i].arguments[0].number, i, 0);
    }
}

static void a_client_that_floods_reliable_calls_is_dropped(void **state)
{
    Play *play = *state;
    Client *client = play_add_player(play);
    for (int i = 0; i < 300; i++) {
        call_number(client, session_herder(client->session)->id, i, true);
    }
    play_run(play, 2);
    assert_int_equal(session_status(client->session)->refusal, REFUSAL_FLOODING);
    assert_int_equal(play->stage->view.players.count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PLAY_TEST(a_call_goes_to_the_owner_or_to_all_who_see_the_actor),
        PLAY_TEST(a_call_is_held_until_its_actors_spawn_and_keeps_its_place),
        PLAY_TEST(a_call_that_arrives_after_its_actors_despawn_is_dropped),
        PLAY_TEST(an_actors_last_words_are_heard),
        PLAY_TEST(a_clients_call_reaches_the_world_once_with_its_arguments),
        PLAY_TEST(a_call_on_anothers_actor_gets_nowhere),
        PLAY_TEST(calls_past_a_limit_are_not_sent),
        PLAY_TEST(calls_that_come_too_fast_wait_if_reliable_and_are_dropped_if_not),
        PLAY_TEST(a_client_that_floods_reliable_calls_is_dropped),
    };
    cap_memory(256);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
