// What the server's bots see, against a plain look at every actor.

#include "room/run/bot_sight.h"

#include "base/random.h"
#include "unit/testing.h"

static bool plainly_sees(const View *view, Slot slot, Vec2 from, float radius_cm)
{
    const ViewActor *actor = &view->actors.items[slot];
    float reach_cm = actor->cull_distance + radius_cm;
    return actor->always_relevant ||
           (!actor->hidden &&
            vec2_distance_squared(from, view->motions.items[slot].position) <= reach_cm * reach_cm);
}

static void check_one_world(uint64_t seed, BotSight *sightings)
{
    Random random = random_stream(seed, 0);
    View view = {.size = {random_between(&random, 100, 9e4f), random_between(&random, 100, 9e4f)}};
    float radius_cm = seed % 2 ? 0 : 700;
    for (Slot slot = 0; slot < 300; slot++) {
        ViewActor actor = {.cull_distance = random_between(&random, 0, 200.0f * (float)seed),
                           .hidden = random_below(&random, 10) == 0,
                           .always_relevant = random_below(&random, 1000) == 0};
        // The velocity carries the slot. Some stand outside the world.
        Motion motion = {{view.size.x * random_between(&random, -0.1f, 1.1f),
                          view.size.y * random_between(&random, -0.1f, 1.1f)},
                         {(float)slot, 0}};
        ARRAY_PUSH(&view.actors, actor);
        ARRAY_PUSH(&view.motions, motion);
        bot_sight_add(sightings, &view, slot, radius_cm);
    }
    bot_sight_sort(sightings, view.size);

    Motions seen = {0};
    for (Slot self = 0; self < 20; self++) {
        Vec2 from = view.motions.items[self].position;
        bot_sight_look(sightings, self, from, &seen, NULL);
        int times_seen[300] = {0};
        for (uint32_t i = 0; i < seen.count; i++) {
            times_seen[(int)seen.items[i].velocity.x]++;
        }
        for (Slot slot = 0; slot < view.actors.count; slot++) {
            assert_int_equal(times_seen[slot],
                             slot != self && plainly_sees(&view, slot, from, radius_cm));
        }
    }
    ARRAY_FREE(&seen);
    ARRAY_FREE(&view.actors);
    ARRAY_FREE(&view.motions);
}

static void a_bot_sees_exactly_what_a_client_would(void **state)
{
    (void)state;
    BotSight sightings = {0};
    for (uint64_t seed = 1; seed <= 100; seed++) {
        check_one_world(seed, &sightings);
    }
    bot_sight_free(&sightings);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_bot_sees_exactly_what_a_client_would)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
