#include "room/social/vote.h"

#include "base/memory.h"
#include "scene/scene.h"
#include "unit/testing.h"

enum {
    ENDS = 300
};

// Four players, at the end of a round of the derby.
typedef struct Poll {
    Offers *offers;
    Vote vote;
    View view;
} Poll;

static int set_up(void **state)
{
    static const Log LOG = {.program = "test"};
    static const char *const SOURCES[] = {"meadow", "derby", "patrol", "workshop"};
    Poll *poll = *state = MEMORY_NEW(Poll);
    poll->offers = offers_open(SOURCES, COUNT_OF(SOURCES), &LOG);
    Scene *derby = offers_share(poll->offers, offers_at(poll->offers, 1));
    vote_nominate(&poll->vote, poll->offers, derby);
    scene_free(derby);
    for (PlayerId id = 1; id <= 4; id++) {
        ARRAY_PUSH(&poll->view.players, (ViewPlayer){.id = id});
    }
    poll->view.standing = (Standing){.phase = ROUND_OVER, .ends = ENDS};
    vote_update(&poll->vote, &poll->view);
    return 0;
}

static int tear_down(void **state)
{
    Poll *poll = *state;
    vote_free(&poll->vote);
    ARRAY_FREE(&poll->view.players);
    offers_close(poll->offers);
    free(poll);
    return 0;
}

// The next scene, or "" if it stays. Another vote then opens.
static const char *finish(Poll *poll)
{
    poll->view.tick = ENDS;
    vote_update(&poll->vote, &poll->view);
    vote_update(&poll->vote, &poll->view); // as during a pause
    const Offer *winner = vote_take_winner(&poll->vote);
    assert_null(vote_take_winner(&poll->vote));
    poll->view.tick = 0;
    vote_update(&poll->vote, &poll->view);
    return winner ? winner->name : "";
}

static void the_most_votes_win_and_a_tie_goes_to_the_next_game_on_offer(void **state)
{
    static const struct {
        const char *votes[4], *winner;
    } CASES[] = {
        {{"meadow", "meadow", "workshop"}, "meadow"},
        {{NULL}, ""},
        {{"derby", "derby", "meadow"}, ""},
        {{"derby", "meadow"}, "meadow"},
        {{"meadow", "workshop", "derby"}, "workshop"},
        {{"patrol", "patrol", "nowhere"}, ""}, // one has no rounds, and one is not on offer
    };
    Poll *poll = *state;
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        for (PlayerId id = 1; CASES[i].votes[id - 1]; id++) {
            vote_cast(&poll->vote, id, CASES[i].votes[id - 1]);
        }
        assert_string_equal(finish(poll), CASES[i].winner);
    }
}

static void a_player_has_one_vote_and_takes_it_away_as_they_leave(void **state)
{
    Poll *poll = *state;
    vote_cast(&poll->vote, 1, "workshop");
    vote_cast(&poll->vote, 1, "workshop");
    vote_cast(&poll->vote, 1, "meadow");
    vote_cast(&poll->vote, 4, "workshop");
    poll->view.players.count = 3;
    assert_string_equal(finish(poll), "meadow");
}

static void a_vote_is_void_if_the_next_round_starts_early(void **state)
{
    Poll *poll = *state;
    vote_cast(&poll->vote, 1, "meadow");
    poll->view.standing.phase = ROUND_PLAYING;
    vote_update(&poll->vote, &poll->view);
    assert_null(vote_take_winner(&poll->vote));

    vote_cast(&poll->vote, 2, "meadow");
    poll->view.standing.phase = ROUND_OVER;
    vote_update(&poll->vote, &poll->view);
    assert_string_equal(finish(poll), "");
}

int main(void)
{
#define POLL_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)
    const struct CMUnitTest tests[] = {
        POLL_TEST(the_most_votes_win_and_a_tie_goes_to_the_next_game_on_offer),
        POLL_TEST(a_player_has_one_vote_and_takes_it_away_as_they_leave),
        POLL_TEST(a_vote_is_void_if_the_next_round_starts_early),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
