// Getting in, being turned away, and messages that break the protocol.

#include <strings.h>

#include "unit/memory_cap.h"
#include "unit/net/play.h"

static const SessionStatus *outcome_of(Play *play, JoinOptions options)
{
    Client *client = play_connect(play, options);
    play_run(play, 4);
    return session_status(client->session);
}

// The server hears this in place of the client's own greeting.
static Client *greet_with(Play *play, const WireClientMessage *message)
{
    Client *client = play_connect(play, (JoinOptions){0});
    sim_link_forge_message(client->link, &message->base);
    play_run(play, 2);
    return client;
}

static void assert_refused(const Client *client, Refusal reason)
{
    assert_int_equal(session_status(client->session)->state, SESSION_ENDED);
    assert_string_equal(REFUSAL_SPELLINGS[session_status(client->session)->refusal].name,
                        REFUSAL_SPELLINGS[reason].name);
    assert_null(client->link->client);
}

static void a_player_joins_under_their_name_and_leaves(void **state)
{
    Play *play = *state;
    Client *ann = play_add_player(play);
    Client *watcher = play_add_spectator(play);
    ActorId herder = session_herder(ann->session)->id;
    assert_string_equal(client_property(watcher, herder, "herder.name").text, "Ann");
    assert_null(session_herder(watcher->session));

    gateway_refuse(play->network->gateway, ann->link->client, REFUSAL_KICKED,
                   "be\x1B[2Jgone\xC2\x9B");
    play_run(play, 1);
    assert_refused(ann, REFUSAL_KICKED);
    assert_string_equal(session_status(ann->session)->refusal_text, "be [2Jgone  ");
    assert_false(client_has(watcher, herder));
}

static void a_full_server_says_so_and_tells_nothing_else(void **state)
{
    Play *play = *state;
    play_use_options(play, &(NetworkOptions){.max_players = 2});
    play_add_player(play);
    play_add_spectator(play);
    Client *third = play_add_player(play);
    assert_refused(third, REFUSAL_FULL);
    assert_string_equal(session_status(third->session)->refusal_text, "the server is full");
    assert_int_equal(replica_world(third->replica)->scene_serial, 0);
    assert_int_equal(gateway_status(play->network->gateway).refusals[REFUSAL_FULL], 1);
}

static void no_refusal_shows_a_player_a_flag(void **state)
{
    (void)state;
    for (int refusal = 0; refusal < REFUSAL_COUNT; refusal++) {
        assert_null(strstr(REFUSAL_SPELLINGS[refusal].text, "--"));
    }
}

static void another_version_is_refused_by_number(void **state)
{
    WireHello hello = DROVER__V1__HELLO__INIT;
    hello.version = 7;
    Client *client = greet_with(*state, &CLIENT_MESSAGE(HELLO, .hello = &hello));
    assert_refused(client, REFUSAL_WRONG_VERSION);
    assert_contains(session_status(client->session)->refusal_text, "version 1, and this client 7");
}

static void a_name_is_at_most_64_bytes_of_printable_utf8(void **state)
{
    char name[LIMIT_NAME_BYTES + 2] = {0};
    memset(name, 'a', LIMIT_NAME_BYTES + 1);
    char *bad_names[] = {name, "\xFF", "\xED\xA0\x80", "a\nb", "\x1B[0m", "\xC2\x9B"};
    for (size_t i = 0; i < sizeof bad_names / sizeof bad_names[0]; i++) {
        WireHello hello = DROVER__V1__HELLO__INIT;
        hello.version = PROTOCOL_VERSION;
        hello.name = bad_names[i];
        assert_refused(greet_with(*state, &CLIENT_MESSAGE(HELLO, .hello = &hello)),
                       REFUSAL_BAD_NAME);
    }
    assert_int_equal(outcome_of(*state, (JoinOptions){.session.name = name + 1})->state,
                     SESSION_JOINED);
    assert_int_equal(outcome_of(*state, (JoinOptions){.session.name = "<b>Zoë £🐑"})->state,
                     SESSION_JOINED);
}

static void an_unknown_team_is_refused_with_the_list_and_an_audit_unless_allowed(void **state)
{
    Play *play = *state;
    play->stage->view.standing = (Standing){.team_count = 2, .teams = {{"red", 0}, {"blue", 0}}};
    play_run(play, 1);
    const SessionStatus *status = outcome_of(play, (JoinOptions){.session.team = "green"});
    assert_int_equal(status->refusal, REFUSAL_UNKNOWN_TEAM);
    assert_string_equal(status->refusal_text,
                        "there is no team \"green\"; this game has red, blue");
    assert_int_equal(outcome_of(play, (JoinOptions){.session.team = "blue"})->state,
                     SESSION_JOINED);
    assert_int_equal(outcome_of(play, (JoinOptions){.session.audit = true})->refusal,
                     REFUSAL_AUDIT_OFF);
}

static void use_password(Play *play)
{
    play_use_options(play, &(NetworkOptions){.password = "p"});
}

static void a_host_can_ask_for_a_password(void **state)
{
    Play *play = *state;
    use_password(play);
    assert_int_equal(outcome_of(play, (JoinOptions){0})->refusal, REFUSAL_PASSWORD_NEEDED);
    assert_int_equal(outcome_of(play, (JoinOptions){.password = "q"})->refusal,
                     REFUSAL_WRONG_PASSWORD);
    assert_int_equal(play->stage->view.players.count, 0);
    assert_int_equal(outcome_of(play, (JoinOptions){.password = "p"})->state, SESSION_JOINED);
}

static void a_ticket_takes_the_herder_over_from_the_old_connection(void **state)
{
    Play *play = *state;
    use_password(play);
    const SessionStatus *first = outcome_of(play, (JoinOptions){.password = "p"});
    ActorId herder = play->stage->view.players.items[0].herder;
    const SessionStatus *second = outcome_of(
        play,
        (JoinOptions){.password = "p",
                      .session = {.ticket = first->ticket, .ticket_size = first->ticket_size}});
    assert_int_equal(first->refusal, REFUSAL_REPLACED);
    assert_true(second->resumed && second->player == first->player);
    assert_int_equal(session_herder(play->clients.items[1]->session)->id, herder);
}

static void a_connection_that_says_nothing_is_closed(void **state)
{
    Play *play = *state;
    Client *client = play_connect(play, (JoinOptions){.conditions.is_blacked_out = true});
    play_run(play, 10 * TICKS_PER_SECOND);
    assert_false(client->link->is_closing);
    play_run(play, 1);
    assert_int_equal(gateway_status(play->network->gateway).refusals[REFUSAL_NO_GREETING], 1);
}

static void assert_bad(Play *play, const WireClientMessage *message)
{
    Client *client = play_add_player(play);
    sim_link_forge_message(client->link, &message->base);
    play_run(play, 1);
    assert_refused(client, REFUSAL_BAD_MESSAGE);
}

static void a_message_that_breaks_the_protocol_ends_that_connection_alone(void **state)
{
    Play *play = *state;
    Client *bystander = play_add_player(play);
    WirePoint nowhere = DROVER__V1__POINT__INIT;
    nowhere.x = NAN;
    int32_t steers[2 * WIRE_STEERS_AT_MOST + 2] = {0};
    WireInput inputs[6];
    for (int i = 0; i < 6; i++) {
        drover__v1__input__init(&inputs[i]);
        inputs[i].acknowledged = 2;
        inputs[i].newest_steer = 100;
        inputs[i].steers = steers;
    }
    inputs[0].acknowledged = 1000;
    inputs[1].stream_bytes = 1000000;
    inputs[2].n_steers = 3;
    inputs[3].n_steers = 2 * WIRE_STEERS_AT_MOST + 2;
    inputs[4].viewpoint = &nowhere;
    inputs[5].n_steers = 2;
    inputs[5].newest_steer = 0;
    for (int i = 0; i < 6; i++) {
        assert_bad(play, &CLIENT_MESSAGE(INPUT, .input = &inputs[i]));
    }

    Arena arena = {0};
    const Value bad_values[] = {value_number(INFINITY), value_text("\xC0\x80")};
    for (int i = 0; i < 2; i++) {
        WireCall *call = codec_write_call(
            &(Call){.name = "use", .arguments = &bad_values[i], .argument_count = 1}, &arena);
        assert_bad(play, &CLIENT_MESSAGE(CALL, .call = call));
    }
    uint8_t *large = arena_allocate(&arena, LIMIT_CLIENT_MESSAGE_BYTES, 1);
    assert_bad(play, &CLIENT_MESSAGE(PROBE, .probe = {LIMIT_CLIENT_MESSAGE_BYTES - 2, large}));
    assert_bad(play, &CLIENT_MESSAGE(HELLO, .hello = &(WireHello)DROVER__V1__HELLO__INIT));
    assert_refused(greet_with(play, &CLIENT_MESSAGE(PING, .ping = 1)), REFUSAL_BAD_MESSAGE);
    arena_free(&arena);
    assert_int_equal(session_status(bystander->session)->state, SESSION_JOINED);
}

static void assert_same_spelling(const ProtobufCEnumDescriptor *wire, int value, const char *name)
{
    const char *wire_name = protobuf_c_enum_descriptor_get_value(wire, value)->name;
    assert_int_equal(strcasecmp(strchr(wire_name, '_') + 1, name), 0);
}

static void the_schemas_number_refusals_and_looks_as_the_code_does(void **state)
{
    (void)state;
    assert_int_equal(drover__v1__refusal__descriptor.n_values, REFUSAL_COUNT);
    for (int i = 1; i < REFUSAL_COUNT; i++) {
        assert_same_spelling(&drover__v1__refusal__descriptor, i, REFUSAL_SPELLINGS[i].name);
    }
    assert_int_equal(drover__v1__look__descriptor.n_values, LOOK_COUNT);
    for (int i = 1; i < LOOK_COUNT; i++) {
        assert_same_spelling(&drover__v1__look__descriptor, i, LOOK_NAMES[i]);
    }
}

static void a_second_greeting_with_no_proof_is_not_challenged_again(void **state)
{
    use_password(*state);
    Client *client = play_connect(*state, (JoinOptions){0});
    WireHello hello = DROVER__V1__HELLO__INIT;
    hello.version = PROTOCOL_VERSION;
    sim_link_forge_message(client->link, &CLIENT_MESSAGE(HELLO, .hello = &hello).base);
    sim_link_forge_message(client->link, &CLIENT_MESSAGE(HELLO, .hello = &hello).base);
    Gateway *gateway = client->link->network->gateway;
    gateway_refuse(gateway, client->link->client, REFUSAL_KICKED, NULL);
    assert_int_equal(gateway_status(gateway).refusals[REFUSAL_PASSWORD_NEEDED], 1);
    assert_int_equal(gateway_status(gateway).refusals[REFUSAL_KICKED], 0);
}

static void a_first_viewpoint_that_is_nowhere_is_refused(void **state)
{
    WirePoint nowhere = DROVER__V1__POINT__INIT;
    nowhere.x = NAN;
    WireHello hello = DROVER__V1__HELLO__INIT;
    hello.version = PROTOCOL_VERSION;
    hello.spectator = true;
    hello.viewpoint = &nowhere;
    assert_refused(greet_with(*state, &CLIENT_MESSAGE(HELLO, .hello = &hello)),
                   REFUSAL_BAD_MESSAGE);
}

static void a_new_player_does_not_get_the_number_of_one_who_is_in_the_world(void **state)
{
    Play *play = *state;
    PlayerId next = client_player(play_add_player(play)) + 1;
    stage_step(play->stage, &(Input){INPUT_JOIN, next, .join.name = "Bot"}, 1);
    play_run(play, 1);
    assert_int_equal(client_player(play_add_player(play)), next + 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PLAY_TEST(a_player_joins_under_their_name_and_leaves),
        PLAY_TEST(a_full_server_says_so_and_tells_nothing_else),
        cmocka_unit_test(no_refusal_shows_a_player_a_flag),
        PLAY_TEST(another_version_is_refused_by_number),
        PLAY_TEST(a_name_is_at_most_64_bytes_of_printable_utf8),
        PLAY_TEST(an_unknown_team_is_refused_with_the_list_and_an_audit_unless_allowed),
        PLAY_TEST(a_host_can_ask_for_a_password),
        PLAY_TEST(a_ticket_takes_the_herder_over_from_the_old_connection),
        PLAY_TEST(a_connection_that_says_nothing_is_closed),
        PLAY_TEST(a_message_that_breaks_the_protocol_ends_that_connection_alone),
        PLAY_TEST(the_schemas_number_refusals_and_looks_as_the_code_does),
        PLAY_TEST(a_second_greeting_with_no_proof_is_not_challenged_again),
        PLAY_TEST(a_first_viewpoint_that_is_nowhere_is_refused),
        PLAY_TEST(a_new_player_does_not_get_the_number_of_one_who_is_in_the_world),
    };
    cap_memory(256);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
