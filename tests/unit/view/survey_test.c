// What the viewer makes of a session.

#include "unit/net/play.h"
#include "view/survey.h"

// In the next frame of a display that shows 60 a second.
static float drawn_x(Sight *sight, const Play *play, const Client *client)
{
    double now_s = play->network->now_s + 1.0 / 60;
    survey_session(sight, client->session, session_drawn_tick(client->session, now_s), now_s,
                   TICK_SECONDS);
    return sight_find(sight, sight->herder)->pose.position.x;
}

static void at_150_ms_the_drawn_herder_answers_a_steer_within_a_tick_and_a_frame(void **state)
{
    Play *play = *state;
    Client *client = play_connect(play, (JoinOptions){.conditions.latency_s = 0.15});
    play_run(play, 30);
    Sight sight = {0};
    assert_near(drawn_x(&sight, play, client), MIDDLE.x, 0);

    session_steer(client->session, (Steer){127, 0});
    play_run(play, 1);
    assert_true(drawn_x(&sight, play, client) > MIDDLE.x);
    assert_near(stage_motion(play->stage, sight.herder)->position.x, MIDDLE.x, 0);
    sight_free(&sight);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PLAY_TEST(at_150_ms_the_drawn_herder_answers_a_steer_within_a_tick_and_a_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
