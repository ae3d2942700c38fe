// A key whose range starts at 0 takes numbers so small that dividing by them overflows.

#include <stdio.h>

#include "base/memory.h"
#include "unit/world/rig.h"

// Each is a kind's keys, with a place for the number.
static const char *const KINDS[][2] = {
    {"flock: {foresight: ", "}"},
    {"flock: {rest_distance: ", "}"},
    {"flock: {responsiveness: ", "}"},
    {"flock: {alignment: ", "}"},
    {"flock: {damping: ", "}"},
    {"flock: {cruise_speed: ", "}"},
    {"flock: {fear: ", "}"},
    {"flock: {fear_radius: ", "}"},
    {"flock: {cruise_speed: 99}, max_speed: ", ""},
    {"flock: {cruise_speed: 99}, velocity: [0, ", "]"},
    {"route: {points: goal}, radius: ", ""},
    {"route: {points: goal}, max_speed: ", ""},
    {"route: {points: goal}, vehicle: {}, max_speed: ", ""},
    {"route: {points: goal}, vehicle: {throttle: ", "}"},
    {"route: {points: goal}, vehicle: {brake_modifier: ", "}"},
    {"route: {points: goal}, vehicle: {steer_modifier: ", "}"},
};

static void tiny_settings_leave_every_motion_a_number(void **state)
{
    (void)state;
    const char *const numbers[] = {"1e-44", "1e-38", "1e-30", "1e-21", "1e-10"};
    for (size_t i = 0; i < COUNT_OF(KINDS) * COUNT_OF(numbers); i++) {
        const char *const *kind = KINDS[i / COUNT_OF(numbers)];
        char scene[512];
        snprintf(scene, sizeof scene,
                 "world: {size: [3000, 3000]}\n"
                 "kinds: {odd: {%s%s%s}}\n"
                 "actors: [{name: goal, at: [2500, 900], control_point: {}},\n"
                 "  {kind: odd, at: [900, 900]}, {kind: odd, at: [900, 900]},\n"
                 "  {kind: odd, at: [1100, 950]}, {at: [700, 900], player_start: {}}]",
                 kind[0], numbers[i % COUNT_OF(numbers)], kind[1]);
        Rig rig = rig_open(scene, NULL);
        rig_join(&rig, 1, NULL, false);
        rig_run(&rig, 10);
        for (Slot slot = 0; slot < rig.view->actors.count; slot++) {
            Motion motion = rig.view->motions.items[slot];
            if (!isfinite(vec2_length(vec2_add(motion.position, motion.velocity)))) {
                fail_msg("a motion is not a number in:\n%s", scene);
            }
        }
        rig_save_and_restore(&rig);
        rig_close(&rig);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tiny_settings_leave_every_motion_a_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
