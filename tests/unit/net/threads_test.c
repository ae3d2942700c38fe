// Labels: threads

#include <pthread.h>

#include "replication/downloads.h"
#include "unit/net/play.h"
#include "unit/net/storm.h"
#include "unit/testing.h"

static StormTotals run_on(Workers *workers)
{
    StormTotals totals = {0};
    Error error;
    if (!storm_run((StormOptions){.seed = 1, .client_count = 48, .workers = workers}, &totals,
                   &error)) {
        fail_msg("%s", error.message);
    }
    return totals;
}

static void several_threads_send_the_same_as_one(void **state)
{
    (void)state;
    Workers *workers = workers_create(3);
    StormTotals with_three = run_on(workers);
    workers_destroy(workers);
    StormTotals with_one = run_on(NULL);
    assert_memory_equal(&with_three, &with_one, sizeof with_one);
}

enum {
    BEATS = 500000
};

// As the other rooms of a busy server do, only faster.
static void *spend_and_renew(void *context)
{
    FileAllowance *allowance = context;
    for (uint64_t beat = 1; beat <= BEATS; beat++) {
        allowance->spent_bytes += REPLICATION_FILE_BYTES_EACH_TICK;
        file_allowance_renew(allowance, beat);
    }
    return NULL;
}

// Whole ticks would seldom meet a renewal at the wrong moment, so this repeats only their last
// part.
static void a_download_goes_on_whenever_other_rooms_spend_and_renew_the_allowance(void **state)
{
    static const uint8_t SOUND[1000] = {0};
    Play *play = *state;
    ArtFile file = {file_hash(SOUND, sizeof SOUND), FILE_WAV, sizeof SOUND, .bytes = SOUND};
    play->stage->view.art = (Art){.files = &file, .file_count = 1};
    play->stage->view.art_digest++;
    FileAllowance allowance = {.spent_bytes = REPLICATION_FILE_BYTES_EACH_TICK};
    Replication *replication = play->network->players->replication;
    replication->options.files = &allowance;
    FileCache *cache = file_cache_create(NULL);
    SessionOptions who = {.spectator = true, .features = FEATURE_BIT(FEATURE_ART), .files = cache};
    SimLink *link = network_join(play->network, (JoinOptions){.session = who});
    play_run(play, 10);
    assert_int_equal(link->connection->download.waiting_count, 1);

    link->connection->is_busy = true; // so that the file is still waiting afterwards
    replication->view = &play->stage->view;
    pthread_t others;
    assert_int_equal(pthread_create(&others, NULL, spend_and_renew, &allowance), 0);
    while (allowance.beat < BEATS) {
        downloads_send(replication);
    }
    pthread_join(others, NULL);

    assert_int_equal(session_art_progress(link->session).bytes, 0);
    play_run(play, 10);
    assert_int_equal(session_art_progress(link->session).bytes, sizeof SOUND);
    play_use_options(play, NULL); // ends the session, which borrows the cache
    file_cache_destroy(cache);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(several_threads_send_the_same_as_one),
        PLAY_TEST(a_download_goes_on_whenever_other_rooms_spend_and_renew_the_allowance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
