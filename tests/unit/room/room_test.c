// Labels: threads

#include "room/room.h"

#include <pthread.h>
#include <sodium.h>

#include "room/run/scene_open.h"
#include "unit/testing.h"

enum {
    TICKS = 60
};

// Ticks a room from start to finish, with a pause in the middle. Its result is left empty on
// failure.
static void *play(void *result)
{
    const Log log = {.program = "test"};
    Room *room = room_create(&(RoomOptions){.run.bots = 2, .seats = 8}, NULL, &log);
    if (room_start(room, scene_open("meadow", &log), &(Error){0}) == EXIT_DONE) {
        for (int tick = 0; tick < TICKS; tick++) {
            room_set_paused(room, tick >= 20 && tick < 30);
            room_tick(room, clock_now_ns());
            room_end_tick(room);
        }
        room_finish(room, result, &(Error){0});
    }
    room_destroy(room);
    return NULL;
}

static void rooms_on_threads_of_their_own_play_as_one_does_alone(void **state)
{
    (void)state;
    assert_true(sodium_init() >= 0);
    RunResult alone = {0}, together[3] = {0};
    play(&alone);
    assert_int_equal(alone.ticks, TICKS - 10);

    pthread_t threads[3];
    for (int i = 0; i < 3; i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, play, &together[i]), 0);
    }
    for (int i = 0; i < 3; i++) {
        pthread_join(threads[i], NULL);
    }
    for (int i = 0; i < 3; i++) {
        assert_int_equal(together[i].hash, alone.hash);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rooms_on_threads_of_their_own_play_as_one_does_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
