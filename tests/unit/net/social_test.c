// The roster and chat, from one session through the server to the others.

#include <stdio.h>

#include "base/memory.h"
#include "base/text.h"
#include "unit/memory_cap.h"
#include "unit/net/play.h"

typedef struct Ear {
    uint32_t lines, earlier, refusals;
    PersonId person;
    char last[LIMIT_NAME_BYTES + LIMIT_TEXT_BYTES + 3]; // "name: text"
    char refusal[LIMIT_TEXT_BYTES + 1];
} Ear;

static void hear(void *context, const ChatLine *line, bool is_earlier)
{
    Ear *ear = context;
    ear->lines += !is_earlier;
    ear->earlier += is_earlier;
    ear->person = line->person;
    snprintf(ear->last, sizeof ear->last, "%s: %s", line->name, line->text);
}

static void hear_refusal(void *context, const char *reason)
{
    Ear *ear = context;
    ear->refusals++;
    text_copy(ear->refusal, sizeof ear->refusal, reason);
}

static Client *connect_with(Play *play, JoinOptions options, Ear *ear)
{
    options.session.features = FEATURES_ALL;
    options.session.chat = ear ? (ChatEvents){ear, hear, hear_refusal} : (ChatEvents){0};
    return play_connect(play, options);
}

static Client *enter(Play *play, const char *name, uint8_t identity, Ear *ear)
{
    Client *client =
        connect_with(play, (JoinOptions){.session.name = name, .identity = identity}, ear);
    play_run(play, 5);
    return client;
}

static void cut_off(Play *play, Client *client, bool said_goodbye)
{
    gateway_disconnect(play->network->gateway, client->link->client, said_goodbye);
    client->link->client = NULL;
    client->link->connection = NULL;
    client->link->is_frozen = true;
}

static const Member *find_member(const Client *client, const char *name)
{
    const Company *company = session_company(client->session);
    for (uint32_t i = 0; i < company->members.count; i++) {
        if (strcmp(company->members.items[i].name, name) == 0) {
            return &company->members.items[i];
        }
    }
    return NULL;
}

static void a_client_that_asks_for_no_feature_is_sent_nothing_new_and_is_not_heard(void **state)
{
    Play *play = *state;
    Ear ear = {0};
    Client *old = play_add_player(play);
    Client *new = enter(play, "Bo", 1, &ear);
    uint64_t before = client_bytes(old, CONTENT_CONTROL);
    assert_true(session_chat(new->session, "hello"));
    assert_false(session_chat(old->session, "hello"));
    sim_link_forge_message(old->link, &CLIENT_MESSAGE(CHAT, .chat = "unasked").base);
    enter(play, "Cy", 2, NULL);

    assert_int_equal(client_bytes(old, CONTENT_CONTROL), before);
    assert_int_equal(session_company(old->session)->members.count, 0);
    assert_non_null(find_member(new, "Ann"));
    assert_int_equal(ear.lines, 1);
    assert_string_equal(ear.last, "Bo: hello");
}

static void one_who_is_cut_off_is_listed_as_away_and_comes_back_as_the_same_person(void **state)
{
    Play *play = *state;
    Client *ann = enter(play, "Ann", 1, NULL), *bo = enter(play, "Bo", 2, NULL);
    PersonId person = session_company(bo->session)->person;
    assert_int_not_equal(person, session_company(ann->session)->person);
    cut_off(play, bo, false);
    play_run(play, 2);
    assert_true(find_member(ann, "Bo")->is_away);
    assert_int_equal(find_member(ann, "Bo")->person, person);

    const SessionStatus *status = session_status(bo->session);
    SessionOptions again = {.ticket = status->ticket, .ticket_size = status->ticket_size};
    bo = connect_with(play, (JoinOptions){again, .identity = 2}, NULL);
    play_run(play, 5);
    assert_false(find_member(ann, "Bo")->is_away);
    assert_int_equal(session_company(bo->session)->person, person);
    assert_int_equal(session_company(bo->session)->members.count, 2);
}

// Some fall far behind, so that the journal is compacted under their cursors.
static void every_roster_ends_as_the_truth_however_people_come_and_go(void **state)
{
    Play *play = *state;
    Random random = random_stream(7, 0);
    struct {
        Client *client;
        char name[16];
    } seats[24] = {0};
    for (uint32_t step = 0; step < 600; step++) {
        uint32_t at = random_below(&random, COUNT_OF(seats));
        Client *client = seats[at].client;
        if (!client) {
            snprintf(seats[at].name, sizeof seats[at].name, "No. %u", step);
            JoinOptions options = {{.name = seats[at].name, .spectator = step % 3 == 0},
                                   .conditions = {.latency_s = 0.1, .loss = 0.1f}};
            seats[at].client = connect_with(play, options, NULL);
        } else if (at < 4) {
            client->link->is_busy = step % 200 < 150;
        } else {
            cut_off(play, client, true);
            seats[at].client = NULL;
        }
        play_run(play, step % 2);
    }
    uint32_t count = 0;
    for (size_t i = 0; i < COUNT_OF(seats); i++) {
        if (seats[i].client) {
            seats[i].client->link->is_busy = false;
            count++;
        }
    }
    play_run(play, 2 * TICKS_PER_SECOND);
    for (size_t i = 0; i < COUNT_OF(seats); i++) {
        for (size_t j = 0; seats[i].client && j < COUNT_OF(seats); j++) {
            assert_int_equal(session_company(seats[i].client->session)->members.count, count);
            const Member *member = find_member(seats[i].client, seats[j].name);
            assert_true(seats[j].client ? member && member->player == client_player(seats[j].client)
                                        : !member);
        }
    }
}

static void a_line_loses_what_would_break_or_turn_it_and_nothing_else(void **state)
{
    Play *play = *state;
    Ear ear = {0};
    Client *ann = enter(play, "Ann", 1, &ear);
    const char turn[] = {'\xe2', '\x80', '\xae', 0}; // U+202E
    char typed[80];
    snprintf(typed, sizeof typed, "  <b>%%s</b>\r\n\x1b[2J%s\xc2\x85 bää 🐑\t", turn);
    session_chat(ann->session, typed);
    session_chat(ann->session, " \n ");
    play_run(play, 3);
    assert_int_equal(ear.lines, 1);
    assert_string_equal(ear.last, "Ann: <b>%s</b> [2J bää 🐑");
    assert_int_equal(ear.person, session_company(ann->session)->person);
}

static void a_line_that_is_too_long_or_not_utf8_is_refused_at_both_ends(void **state)
{
    Play *play = *state;
    char longest[LIMIT_TEXT_BYTES + 2] = {0};
    memset(longest, 'a', LIMIT_TEXT_BYTES + 1);
    char *const texts[] = {longest, "\xff"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        Ear ear = {0};
        Client *client = enter(play, "", 0, &ear);
        assert_false(session_chat(client->session, texts[i]));
        assert_true(session_chat(client->session, longest + 1));
        play_run(play, 3);
        assert_int_equal(ear.lines, 1);
        sim_link_forge_message(client->link, &CLIENT_MESSAGE(CHAT, .chat = texts[i]).base);
        play_run(play, 2);
        assert_int_equal(session_status(client->session)->refusal, REFUSAL_BAD_MESSAGE);
        assert_contains(session_status(client->session)->refusal_text, "256 bytes");
    }
}

static void a_person_may_say_five_lines_and_then_one_in_two_seconds_on_any_connection(void **state)
{
    Play *play = *state;
    Ear own = {0}, other = {0};
    enter(play, "Bo", 2, &other);
    Client *tabs[] = {enter(play, "Ann", 1, &own), enter(play, "Ann", 1, NULL)};
    for (int tick = 0; tick < 21 * TICKS_PER_SECOND; tick++) {
        session_chat(tabs[tick % 2]->session, "baa");
        play_run(play, 1);
    }
    assert_int_equal(other.lines, 5 + 10);
    assert_int_equal(other.refusals, 0);
    assert_contains(own.refusal, "too fast");
}

static void the_talkative_cannot_keep_a_quiet_one_from_being_heard(void **state)
{
    Play *play = *state;
    Ear ear = {0};
    Client *quiet = enter(play, "Quiet", 0, &ear), *loud[40];
    for (size_t i = 0; i < COUNT_OF(loud); i++) {
        loud[i] = connect_with(play, (JoinOptions){.session.spectator = true}, NULL);
    }
    play_run(play, 3);
    for (int tick = 0; tick < 8 * TICKS_PER_SECOND; tick++) {
        for (size_t i = 0; i < COUNT_OF(loud); i++) {
            session_chat(loud[i]->session, "baa");
        }
        play_run(play, 1);
    }
    assert_in_range(ear.lines, 8 * 10, 8 * 10 + 40);
    sim_link_forge_message(quiet->link, &CLIENT_MESSAGE(CHAT, .chat = "hush").base);
    play_run(play, 2);
    assert_int_equal(ear.refusals, 0);
}

static void of_many_quiet_people_who_speak_at_once_forty_are_heard(void **state)
{
    Play *play = *state;
    Ear ears[41] = {0};
    Client *people[COUNT_OF(ears)];
    for (size_t i = 0; i < COUNT_OF(people); i++) {
        people[i] = connect_with(play, (JoinOptions){.session.spectator = true}, &ears[i]);
    }
    play_run(play, 5);
    for (size_t i = 0; i < COUNT_OF(people); i++) {
        session_chat(people[i]->session, "baa");
    }
    play_run(play, 5);
    uint32_t refusals = 0;
    for (size_t i = 0; i < COUNT_OF(ears); i++) {
        assert_int_equal(ears[i].lines, 40);
        refusals += ears[i].refusals;
    }
    assert_int_equal(refusals, 1);
}

static void a_newcomer_gets_the_last_twelve_lines_marked_as_earlier(void **state)
{
    Play *play = *state;
    Client *ann = enter(play, "Ann", 1, NULL);
    for (int i = 1; i <= 14; i++) {
        char text[8];
        snprintf(text, sizeof text, "%d", i);
        session_chat(ann->session, text);
        play_run(play, 2 * TICKS_PER_SECOND);
    }
    Ear ear = {0};
    enter(play, "Bo", 2, &ear);
    assert_int_equal(ear.earlier, 12);
    assert_string_equal(ear.last, "Ann: 14");
    session_chat(ann->session, "now");
    play_run(play, 2);
    assert_int_equal(ear.lines, 1);
}

static void a_thousand_who_join_and_speak_at_once_are_told_a_few_at_a_time(void **state)
{
    enum {
        CROWD = 1000
    };
    Play *play = *state;
    play_use_options(play, &(NetworkOptions){.max_players = CROWD});
    Ear *ears = memory_zeroed(CROWD, sizeof *ears);
    for (int i = 0; i < CROWD; i++) {
        connect_with(play, (JoinOptions){.session = {"A sheepdog", .spectator = true}}, &ears[i]);
    }
    play_run(play, 2);
    Client **crowd = play->clients.items;
    for (int i = 0; i < CROWD; i++) {
        assert_true(session_chat(crowd[i]->session, "That'll do."));
    }
    for (int tick = 0; tick < 3 * TICKS_PER_SECOND; tick++) {
        play_run(play, 1);
        uint32_t told = 0; // what is longer than an empty frame or a pong
        for (int i = 0; i < CROWD; i++) {
            const Lane *heard = &crowd[i]->link->heard;
            uint32_t bytes = 0;
            for (uint32_t j = 0; j < heard->packets.count; j++) {
                bytes += heard->packets.items[j].bytes.count;
            }
            told += bytes > 40;
            assert_in_range(bytes, 0, 8200);
        }
        assert_in_range(told, 0, 128);
    }
    uint32_t refused = 0;
    for (int i = 0; i < CROWD; i++) {
        assert_int_equal(session_company(crowd[i]->session)->members.count, CROWD);
        assert_int_equal(ears[i].lines, 40);
        refused += ears[i].refusals;
    }
    assert_int_equal(refused, CROWD - 40);
    free(ears);
}

// The server forgets lines in batches, so how many wait depends on when the client fell behind.
static void a_slow_client_is_sent_the_last_128_lines_at_least_and_never_256(void **state)
{
    Play *play = *state;
    Client *speakers[20];
    for (size_t i = 0; i < COUNT_OF(speakers); i++) {
        speakers[i] = enter(play, "Ann", 0, NULL);
    }
    play_run(play, 5);
    const struct {
        uint32_t said, heard;
    } cases[] = {{255, 255}, {1, 1}, {128, 128}, {127, 127}, {129, 128}, {256, 128}};
    Ear ear = {0};
    Client *slow = enter(play, "Slow", 0, &ear);
    uint32_t number = 0;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[16] = "";
        ear.lines = 0;
        slow->link->is_busy = true;
        for (uint32_t said = 0; said < cases[i].said; said++) {
            snprintf(text, sizeof text, "%u", ++number);
            session_chat(speakers[number % COUNT_OF(speakers)]->session, text);
            play_run(play, 3);
        }
        assert_int_equal(ear.lines, 0);
        slow->link->is_busy = false;
        play_run(play, 10);
        assert_int_equal(ear.lines, cases[i].heard);
        assert_string_equal(ear.last + strlen("Ann: "), text);
    }
}

// Counts the ticks before the world is next told of a change of team.
static uint32_t ticks_until_team_changes(Play *play)
{
    for (uint32_t ticks = 0; ticks < 10 * TICKS_PER_SECOND; ticks++) {
        uint32_t count;
        const Input *inputs = network_begin_tick(play->network, &count);
        bool has_changed = count > 0 && inputs[count - 1].type == INPUT_TEAM;
        stage_step(play->stage, inputs, count);
        network_publish(play->network, &play->stage->view);
        stage_clear(play->stage);
        network_deliver(play->network);
        if (has_changed) {
            return ticks;
        }
    }
    return UINT32_MAX;
}

static void a_change_of_team_waits_until_three_seconds_after_the_last(void **state)
{
    Play *play = *state;
    TeamStanding *team = &play->stage->view.standing.teams[0];
    text_copy(team->name, sizeof team->name, "Red");
    Client *ann = enter(play, "Ann", 0, NULL);
    const uint32_t pauses[] = {0, 0, 3 * TICKS_PER_SECOND - 2, 3 * TICKS_PER_SECOND - 1};
    const uint32_t waits[] = {0, 3 * TICKS_PER_SECOND - 1, 1, 0};
    for (size_t i = 0; i < COUNT_OF(pauses); i++) {
        play_run(play, pauses[i]);
        sim_link_forge_message(ann->link, &CLIENT_MESSAGE(TEAM, .team = "Red").base);
        assert_int_equal(ticks_until_team_changes(play), waits[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PLAY_TEST(a_client_that_asks_for_no_feature_is_sent_nothing_new_and_is_not_heard),
        PLAY_TEST(one_who_is_cut_off_is_listed_as_away_and_comes_back_as_the_same_person),
        PLAY_TEST(every_roster_ends_as_the_truth_however_people_come_and_go),
        PLAY_TEST(a_line_loses_what_would_break_or_turn_it_and_nothing_else),
        PLAY_TEST(a_line_that_is_too_long_or_not_utf8_is_refused_at_both_ends),
        PLAY_TEST(a_person_may_say_five_lines_and_then_one_in_two_seconds_on_any_connection),
        PLAY_TEST(the_talkative_cannot_keep_a_quiet_one_from_being_heard),
        PLAY_TEST(of_many_quiet_people_who_speak_at_once_forty_are_heard),
        PLAY_TEST(a_newcomer_gets_the_last_twelve_lines_marked_as_earlier),
        PLAY_TEST(a_thousand_who_join_and_speak_at_once_are_told_a_few_at_a_time),
        PLAY_TEST(a_slow_client_is_sent_the_last_128_lines_at_least_and_never_256),
        PLAY_TEST(a_change_of_team_waits_until_three_seconds_after_the_last),
    };
    cap_memory(512);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
