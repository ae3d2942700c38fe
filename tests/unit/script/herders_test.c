// What scripts hear of herders, across rounds, reloads and saves.

#include "unit/memory_cap.h"
#include "unit/script/scripted.h"

#include "base/random.h"

// It holds every join and leave against the herders that the world has.
static const char REFEREE[] =
    "return {begin_play = function(self) self.here, self.count = {}, 0 end,\n"
    "join = function(self, h) assert(not self.here[h]) self.here[h] = true\n"
    "  self.count = self.count + 1 print('join') end,\n"
    "leave = function(self, h) assert(self.here[h] and h:get('herder.name')) self.here[h] = nil\n"
    "  self.count = self.count - 1 print('leave') end,\n"
    "tick = function(self) for _, h in ipairs(world.herders()) do assert(self.here[h]) end end,\n"
    "smite = function() local h = world.herders()[1] if h then h:destroy() end end,\n"
    "end_play = function(self) assert(self.count == 0) end}";

static uint32_t count_prints(const Rig *rig, const char *text)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < rig->log.count; i++) {
        count += rig->log.items[i].type == EVENT_PRINT && strcmp(rig->log.items[i].text, text) == 0;
    }
    return count;
}

static void every_herder_has_one_join_and_then_one_leave(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= 20; seed++) {
        Random random = random_stream(seed, 0);
        Rig rig = scripted_open(REFEREE, "game: {round_seconds: 1}");
        rig_join(&rig, 9, "", false);
        for (int i = 0; i < 40; i++) {
            PlayerId player = 1 + random_next(&random) % 4;
            uint64_t deed = random_next(&random) % 7;
            if (deed < 3) {
                rig_input(&rig, (Input){.type = deed ? INPUT_JOIN : INPUT_LEAVE, .player = player});
            } else if (deed == 3) {
                rig_do(&rig, "{do: call, actors: [hero], function: smite}");
            } else if (deed == 4) {
                world_replace_scene(rig.world, rig.scene);
                rig_run(&rig, 1);
            } else if (deed == 5) {
                rig_save_and_restore(&rig);
            } else {
                rig_run(&rig, 120 * player);
            }
        }
        rig_shut_down(&rig);
        scripted_assert_clean(&rig);
        assert_true(count_prints(&rig, "join") > rig_count(&rig, EVENT_JOIN, NULL));
        assert_int_equal(count_prints(&rig, "join"), count_prints(&rig, "leave"));
        rig_close(&rig);
    }
}

static void script_hears_only_barks_that_happen_and_each_round_counts_from_zero(void **state)
{
    (void)state;
    Rig rig =
        scripted_open("local function tell(self) print(self:get('herder.barks')) end\n"
                      "return {begin_play = function(self)\n"
                      "  if self:has('herder') then tell(self) end end, calls = {bark = tell}}",
                      "kinds: {herder: {script: hero.lua}}\ngame: {round_seconds: 5}");
    rig_join(&rig, 1, "", false);
    for (int round = 0; round < 2; round++) {
        ActorId herder = view_find_player(rig.view, 1)->herder;
        // A bark needs three seconds of breath.
        for (int tick = 0; tick < 4 * TICKS_PER_SECOND; tick++) {
            rig_input(&rig, (Input){INPUT_CALL, 1, .call = {.actor = herder, .name = "bark"}});
        }
        rig_run(&rig, 12 * TICKS_PER_SECOND);
    }
    assert_string_equal(rig_texts(&rig, EVENT_PRINT, NULL), "0 1 2 0 1 2 0");
    rig_close(&rig);
}

static void script_hears_only_of_hurdles_that_are_placed(void **state)
{
    (void)state;
    Rig rig = scripted_open("return {calls = {place = function(self, x) print(x) end}}",
                            "- {at: [500, 500], player_start: {}}\n"
                            "kinds: {herder: {script: hero.lua}}");
    ActorId herder = rig_join(&rig, 1, "", false);
    // Outside the field, out of reach, three that fit, one too many, and the scene's own call.
    const Value xs[] = {value_number(-100), value_number(3000), value_number(700),
                        value_number(800),  value_number(900),  value_number(1000),
                        value_text("tower")};
    for (size_t i = 0; i < sizeof xs / sizeof *xs; i++) {
        Value arguments[] = {xs[i], value_number(500), value_number(90)};
        rig_input(&rig, (Input){INPUT_CALL, 1, .call = {herder, "place", arguments, 3, true}});
    }
    assert_string_equal(rig_texts(&rig, EVENT_PRINT, NULL), "700 800 900 tower");
    rig_close(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_herder_has_one_join_and_then_one_leave),
        cmocka_unit_test(script_hears_only_barks_that_happen_and_each_round_counts_from_zero),
        cmocka_unit_test(script_hears_only_of_hurdles_that_are_placed),
    };
    cap_memory(128);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
