// Labels: threads

#include "lobby/previews.h"

#include <sched.h>
#include <time.h>

#include "scene/scene.h"
#include "session/session.h"
#include "unit/memory_cap.h"
#include "unit/testing.h"

enum {
    MOST_BYTES = 256 << 10,
    WORDY_ACTORS = 840, // which take most of that
    TOO_MANY_ACTORS = WORDY_ACTORS + 2048,
};

typedef struct Seen {
    uint32_t bytes, actors;
} Seen;

// A clock that stands still, so that a scene runs for as many ticks on any machine.
int clock_gettime(clockid_t clock_id, struct timespec *tp)
{
    (void)clock_id;
    *tp = (struct timespec){0};
    return 0;
}

static Scene *load_yard(uint32_t actors, int name_bytes)
{
    Bytes text = {0};
    char line[400];
    snprintf(line, sizeof line, "name: \"%0*d\"\nworld: {size: [900, 900]}\nactors:\n", name_bytes,
             0);
    bytes_append(&text, line, strlen(line));
    for (uint32_t i = 0; i < actors; i++) {
        snprintf(line, sizeof line,
                 i < WORDY_ACTORS ? "- {look: ball, properties: {note: \"%0256u\"}}\n"
                                  : "- {look: ball}\n",
                 i);
        bytes_append(&text, line, strlen(line));
    }
    Problems problems = {0};
    Scene *scene =
        scene_load_files(&(SceneFile){"yard.yaml", (char *)text.items, text.count}, 1, &problems);
    assert_non_null(scene);
    problems_free(&problems);
    ARRAY_FREE(&text);
    return scene;
}

static void count_actor(void *seen, const ReplicaActor *actor, Tick tick)
{
    (void)actor, (void)tick;
    ((Seen *)seen)->actors++;
}

static Seen watch(const Bytes *messages)
{
    Seen seen = {.bytes = messages->count};
    Session *session =
        session_create(&(SessionOptions){.events = {.context = &seen, .spawned = count_actor}}, 0);
    for (size_t at = 0; at < messages->count;) {
        size_t size = 0;
        for (int shift = 0, has_more = true; has_more; shift += 7) {
            size |= (size_t)(messages->items[at] & 0x7F) << shift;
            has_more = messages->items[at++] & 0x80;
        }
        assert_true(at + size <= messages->count);
        session_receive(session, messages->items + at, size, 0);
        at += size;
    }
    assert_int_equal(session_status(session)->state, SESSION_JOINED);
    session_destroy(session);
    return seen;
}

static Seen preview_yard(uint32_t actors, int name_bytes)
{
    Offers *offers = offers_create();
    offers_add(offers, "yard.yaml", load_yard(actors, name_bytes));
    Previews *previews = previews_create(offers);
    const Bytes *messages;
    while (!(messages = previews_get(previews, offers_at(offers, 0)))) {
        sched_yield();
    }
    Seen seen = watch(messages);
    previews_destroy(previews);
    offers_close(offers);
    return seen;
}

// It finds the most actors that fit, and then fills the last few bytes with the scene's name.
static void a_preview_of_256_kib_is_whole_and_one_byte_more_leaves_actors_out(void **state)
{
    (void)state;
    uint32_t most = WORDY_ACTORS;
    for (uint32_t too_many = TOO_MANY_ACTORS; most + 1 < too_many;) {
        uint32_t middle = (most + too_many) / 2;
        *(preview_yard(middle, 1).actors == middle ? &most : &too_many) = middle;
    }
    uint32_t bytes = preview_yard(most, 1).bytes;
    assert_in_range(bytes, MOST_BYTES - 60, MOST_BYTES);
    int name_bytes = 1 + MOST_BYTES - (int)bytes;

    Seen full = preview_yard(most, name_bytes), cut = preview_yard(most, name_bytes + 1);
    assert_int_equal(full.bytes, MOST_BYTES);
    assert_int_equal(full.actors, most);
    assert_in_range(cut.bytes, MOST_BYTES - 1500, MOST_BYTES);
    assert_in_range(cut.actors, WORDY_ACTORS / 2, most - 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_preview_of_256_kib_is_whole_and_one_byte_more_leaves_actors_out)};
    cap_memory(256);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
