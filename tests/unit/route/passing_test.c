// Triggers and watches notice what passes through them between two ticks.

#include "base/random.h"
#include "unit/route/yard.h"

enum {
    SEEDS = 40,
    AREAS = 12,
    BODIES = 10,
    SAMPLES = 256,
};

#define LINE(name, x)                                                                              \
    "- {name: " name ", at: [" #x ", 1000], trigger: {half_width: 0.5, half_height: 900}}\n"
#define END "- {name: end, at: [9000, 1000], control_point: {actions: []}}\n"

// The overlaps so far, as "+a -a" for a body that has entered and left the area of `a`.
static const char *story(Rig *rig)
{
    const char *text = "";
    for (uint32_t i = 0; i < rig->log.count; i++) {
        Logged event = rig->log.items[i];
        if (event.type == EVENT_OVERLAP_BEGIN || event.type == EVENT_OVERLAP_END) {
            text = arena_format(&rig->arena, "%s%s%c%s", text, *text ? " " : "",
                                event.type == EVENT_OVERLAP_BEGIN ? '+' : '-', event.name);
        }
    }
    return text;
}

static void every_sort_of_body_fires_a_thin_trigger_once_at_any_speed(void **state)
{
    (void)state;
    const char *const sorts[] = {"", "vehicle: {}, ", "flock: {}, "};
    for (uint32_t speed = 310; speed < 100000; speed *= 3) {
        for (size_t i = 0; i < COUNT_OF(sorts); i++) {
            Rig rig =
                yard_open(END LINE("line", 4524) "- {name: ada, at: [500, 1000], %smax_speed: "
                                                 "%u, route: {points: [end]}}",
                          sorts[i], speed);
            while (rig_position(&rig, "ada").x < 5000 && rig.view->tick < 2000) {
                rig_run(&rig, 1);
            }
            assert_string_equal(story(&rig), "+line -line");
            assert_int_equal(rig_count(&rig, EVENT_FIRE, "line"), 1);
            rig_close(&rig);
        }
    }
}

static void areas_that_one_step_crosses_hear_of_it_in_the_order_of_crossing(void **state)
{
    (void)state;
    Rig rig =
        yard_open("- {name: last, at: [5000, 1000], trigger: {radius: 1500}}\n" LINE("b", 4000)
                      LINE("a", 2000) "- {name: first, at: [500, 1000], trigger: {radius: 9}}\n"
                                      "- {name: ada, at: [500, 1000], route: {}}");
    rig_do(&rig, "{do: move, actors: [ada], to: [5000, 1000], seconds: 0.03}");
    rig_run(&rig, 3);
    assert_string_equal(story(&rig), "+first -first +a -a +last +b -b");
    rig_close(&rig);
}

#define CART                                                                                       \
    "- {name: cart, at: [500, 1000], route: {}}\n"                                                 \
    "- {name: box, at: [500, 1200], attach: {to: cart}}\n"                                         \
    "- {name: ada, at: [500, 1400], route: {}, attach: {to: box}}\n"

static void teleport_crosses_nothing_and_neither_do_its_riders(void **state)
{
    (void)state;
    const char *const jumps[] = {
        "{do: move, actors: [cart], to: [5000, 1000]}",
        "{do: move, actors: [line], to: [100, 1000]}",
        "{do: attach, actors: [cart], to: end, offset: [0, 0]}",
        // This one is put out of the rock as the tick ends, so its riders follow in the next.
        "{do: move, actors: [switch], to: [500, 1000]}",
    };
    for (size_t i = 0; i < COUNT_OF(jumps); i++) {
        Rig rig = yard_open(END LINE("line", 2000) CART
                            "- {at: [1000, 5000], obstacle: {shape: rectangle, half_width: 1200, "
                            "half_height: 3000}}\n"
                            "- {name: switch, at: [9, 9], trigger: {radius: 5, max_fires: 1, "
                            "tasks: [{do: move, to: [1900, 5000]}]}}\n"
                            "- {name: rim, at: [2100, 5000], trigger: {half_width: 0.5, "
                            "half_height: 900}}\n");
        rig_do(&rig, jumps[i]);
        rig_save_and_restore(&rig);
        rig_run(&rig, 3);
        assert_true(rig_position(&rig, "ada").x > rig_position(&rig, "line").x);
        assert_string_equal(story(&rig), i == 3 ? "+switch -switch" : "");
        rig_close(&rig);
    }
}

static void step_before_a_teleport_counts(void **state)
{
    (void)state;
    Rig rig = yard_open(LINE("before", 1400) LINE("across", 4000) END
                        "- {name: hatch, at: [1500, 1000], control_point: {actions: "
                        "[teleport_next]}}\n"
                        "- {at: [500, 1000], max_speed: 60000, route: {points: [hatch, end]}}");
    run_until(&rig, EVENT_ARRIVE, NULL, 2);
    assert_string_equal(story(&rig), "+before -before");
    rig_close(&rig);
}

static void trigger_that_starts_after_a_body_has_passed_does_not_fire(void **state)
{
    (void)state;
    Rig rig = yard_open(LINE("line", 1000) "- {name: end, at: [1500, 1000], control_point: "
                                           "{actions: [{do: start, actors: [line]}]}}\n"
                                           "- {name: ada, at: [500, 1000], max_speed: 60000, "
                                           "route: {points: [end], begin: []}}");
    rig_do(&rig, "{do: stop, actors: [line]}");
    rig_do(&rig, "{do: go_next, actors: [ada]}");
    run_until(&rig, EVENT_ARRIVE, NULL, 1);
    assert_string_equal(story(&rig), "");
    rig_do(&rig, "{do: move, actors: [ada], to: [500, 1000], seconds: 0.03}");
    rig_run(&rig, 2);
    assert_string_equal(story(&rig), "+line -line");
    rig_close(&rig);
}

static void script_hears_of_a_body_that_passes_its_watch(void **state)
{
    (void)state;
    Rig rig = rig_open(
        YARD END "- {name: eye, at: [4524, 1000], script: eye.lua, properties: {heard: ''}}\n"
                 "- {at: [500, 1000], max_speed: 30000, route: {points: [end]}}",
        "eye.lua",
        "return {begin_play = function(self) self:watch(5) end,\n"
        "  overlap_begin = function(self) self:set('heard', self:get('heard') .. 'in ') end,\n"
        "  overlap_end = function(self) self:set('heard', self:get('heard') .. 'out') end}",
        NULL);
    run_until(&rig, EVENT_ARRIVE, NULL, 1);
    assert_string_equal(rig_property(&rig, "eye", "heard").text, "in out");
    rig_close(&rig);
}

static void rider_does_not_pass_through_the_area_of_what_it_spins_with(void **state)
{
    (void)state;
    Rig rig = yard_open("- {name: wheel, at: [3000, 3000], trigger: {radius: 400}}\n"
                        "- {at: [3500, 3000], route: {}, attach: {to: wheel}}");
    rig_do(&rig, "{do: move, actors: [wheel], heading: 170, seconds: 0.03}");
    rig_run(&rig, 3);
    assert_string_equal(story(&rig), "");
    rig_close(&rig);
}

// The twin: it samples each tick at many instants, from two views alone.

typedef struct Zone {
    double radius, half_width, half_height;
} Zone;

typedef struct Pose {
    double x, y, degrees;
} Pose;

typedef struct Poses {
    Pose areas[AREAS], bodies[BODIES];
} Poses;

typedef struct Field {
    Rig rig;
    Zone shapes[AREAS];
    Slot areas[AREAS], bodies[BODIES];
    uint32_t passes;
} Field;

static Pose pose_of(const View *view, Slot slot)
{
    Vec2 position = view->motions.items[slot].position;
    return (Pose){position.x, position.y, view->headings.items[slot]};
}

static Poses poses_of(const Field *field)
{
    Poses poses;
    for (int i = 0; i < AREAS; i++) {
        poses.areas[i] = pose_of(field->rig.view, field->areas[i]);
    }
    for (int i = 0; i < BODIES; i++) {
        poses.bodies[i] = pose_of(field->rig.view, field->bodies[i]);
    }
    return poses;
}

static Pose between(Pose a, Pose b, double share)
{
    return (Pose){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share,
                  a.degrees + remainder(b.degrees - a.degrees, 360) * share};
}

// Negative inside.
static double gap(Zone shape, Pose area, Pose body)
{
    double x = body.x - area.x, y = body.y - area.y, angle = area.degrees * M_PI / 180;
    return shape.radius > 0 ? hypot(x, y) - shape.radius
                            : fmax(fabs(x * cos(angle) + y * sin(angle)) - shape.half_width,
                                   fabs(y * cos(angle) - x * sin(angle)) - shape.half_height);
}

// The pair's events since an entry of the log, as "+-".
static void assert_events(const Field *field, uint32_t since, int area, int body,
                          const char *wanted)
{
    const Rig *rig = &field->rig;
    char heard[8] = "";
    for (uint32_t i = since, count = 0; i < rig->log.count && count < 7; i++) {
        Logged event = rig->log.items[i];
        if ((event.type == EVENT_OVERLAP_BEGIN || event.type == EVENT_OVERLAP_END) &&
            id_slot(event.actor) == field->areas[area] &&
            id_slot(event.other) == field->bodies[body]) {
            heard[count++] = event.type == EVENT_OVERLAP_BEGIN ? '+' : '-';
        }
    }
    assert_string_equal(heard, wanted);
}

static void check_pair(Field *field, const Poses poses[2], uint32_t since, int area, int body)
{
    Zone shape = field->shapes[area];
    Pose a0 = poses[0].areas[area], a1 = poses[1].areas[area];
    Pose b0 = poses[0].bodies[body], b1 = poses[1].bodies[body];
    double before = gap(shape, a0, b0), after = gap(shape, a1, b1), least = fmin(before, after);
    double travel = hypot(a1.x - a0.x, a1.y - a0.y) + hypot(b1.x - b0.x, b1.y - b0.y);
    double lever = hypot(a0.x - b0.x, a0.y - b0.y) + travel;
    double turn = shape.radius > 0 ? 0 : fabs(remainder(a1.degrees - a0.degrees, 360)) * M_PI / 180;
    double most_change = travel + lever * turn;
    if (fmin(fabs(before), fabs(after)) < 0.01) {
        return;
    }
    if (least < 0) {
        assert_events(field, since, area, body, before > 0 ? "+" : after > 0 ? "-" : "");
        return;
    }
    for (int i = 1; i < SAMPLES && least < most_change; i++) {
        double share = (double)i / SAMPLES;
        least = fmin(least, gap(shape, between(a0, a1, share), between(b0, b1, share)));
    }
    double chord_error = turn > 0 ? 0.001 * lever + 0.025 * travel : 0;
    if (least < -0.01 - chord_error) {
        assert_events(field, since, area, body, "+-");
        field->passes++;
    } else if (least > 0.01 + chord_error + most_change / SAMPLES) {
        assert_events(field, since, area, body, "");
    }
}

static const char *any_spot(Arena *arena, Random *random)
{
    uint32_t x = 1000 + random_below(random, 4000), y = 1000 + random_below(random, 4000);
    return arena_format(arena, "[%u, %u]", x, y);
}

// Walkers, flock members, a vehicle and riders, among areas of which two ride too.
static const char *lay_out(Field *field, Arena *arena, Random *random)
{
    static const char *const SORTS[] = {"", "flock: {}, ", "", "flock: {}, ", "vehicle: {}, "};
    const char *text = YARD;
    for (int i = 0; i < 4; i++) {
        text = arena_format(arena, "%s- {name: p%d, at: %s, control_point: {reach: 300}}\n", text,
                            i, any_spot(arena, random));
    }
    for (int i = 0; i < BODIES; i++) {
        uint32_t speed = 600 << random_below(random, 6);
        text = arena_format(arena,
                            "%s- {name: b%d, at: %s, %smax_speed: %u, route: {points: [p0, p1, p2, "
                            "p3], order: random}%s}\n",
                            text, i, any_spot(arena, random), i < 5 ? SORTS[i] : "", speed,
                            i == BODIES - 1 ? ", attach: {to: b0}" : "");
    }
    for (int i = 0; i < AREAS; i++) {
        uint32_t size = 10 + random_below(random, 150), heading = random_below(random, 360);
        field->shapes[i] = i % 2 ? (Zone){.radius = size} : (Zone){0, 2 + size / 10.0, 700};
        const char *keys = i % 2 ? arena_format(arena, "radius: %u", size)
                                 : arena_format(arena, "half_width: %g, half_height: 700",
                                                field->shapes[i].half_width);
        text =
            arena_format(arena, "%s- {name: a%d, at: %s, heading: %u, trigger: {%s}%s}\n", text, i,
                         any_spot(arena, random), heading, keys, i < 2 ? ", attach: {to: b2}" : "");
    }
    return text;
}

static const char *any_glide(Arena *arena, Random *random)
{
    bool is_area = random_below(random, 3);
    uint32_t index = is_area ? 2 + random_below(random, AREAS - 2) : 5 + random_below(random, 4);
    uint32_t heading = random_below(random, 360), ticks = 1 + random_below(random, 8);
    return arena_format(arena, "{do: move, actors: [%c%u], to: %s, heading: %u, seconds: %g}",
                        is_area ? 'a' : 'b', index, any_spot(arena, random), heading,
                        (double)ticks / TICKS_PER_SECOND);
}

static bool rides_with(int area, int body)
{
    return area < 2 && body == 2;
}

static void overlaps_are_those_of_a_finely_sampled_tick_and_survive_a_restore(void **state)
{
    (void)state;
    uint32_t passes = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        Random random = random_stream(seed, 3);
        Arena arena = {0};
        Field field = {0};
        const char *scene = lay_out(&field, &arena, &random);
        field.rig = rig_open(scene, NULL);
        Rig restored = rig_open(scene, NULL);
        for (int i = 0; i < AREAS; i++) {
            field.areas[i] = rig_slot(&field.rig, arena_format(&arena, "a%d", i));
        }
        for (int i = 0; i < BODIES; i++) {
            field.bodies[i] = rig_slot(&field.rig, arena_format(&arena, "b%d", i));
        }
        for (int tick = 0; tick < 40; tick++) {
            Poses poses[2] = {poses_of(&field)};
            uint32_t since = field.rig.log.count;
            const char *glide = any_glide(&arena, &random);
            rig_do(&field.rig, glide);
            poses[1] = poses_of(&field);
            for (int pair = 0; pair < AREAS * BODIES; pair++) {
                if (!rides_with(pair / BODIES, pair % BODIES)) {
                    check_pair(&field, poses, since, pair / BODIES, pair % BODIES);
                }
            }
            rig_save_and_restore(&restored);
            rig_do(&restored, glide);
        }
        assert_int_equal(world_hash(restored.world), world_hash(field.rig.world));
        assert_string_equal(story(&restored), story(&field.rig));
        passes += field.passes;
        rig_close(&field.rig);
        rig_close(&restored);
        arena_free(&arena);
    }
    assert_true(passes > 20 * SEEDS);
}

static void member_hears_of_a_neighbour_that_passes_at_any_speed(void **state)
{
    (void)state;
    for (int ticks = 1; ticks < 200; ticks *= 3) {
        Rig rig = rig_open(YARD "- {name: eye, at: [4524, 1000], script: eye.lua, max_speed: 0, "
                                "flock: {group: a, neighbour_radius: 300}}\n"
                                "- {name: kin, at: [500, 1200], flock: {group: a}}\n"
                                "- {name: far, at: [500, 2400], flock: {group: a}}\n"
                                "- {name: other, at: [500, 800], flock: {group: b}}",
                           "eye.lua",
                           "return {begin_play = function(self) self:watch('neighbours') end,\n"
                           "overlap_begin = function(self, other) print(other:name()) end}",
                           NULL);
        const char *const names[] = {"other", "kin", "far"};
        for (int i = 0; i < 3; i++) {
            rig_do(&rig,
                   arena_format(&rig.arena, "{do: move, actors: [%s], to: [9000, %f], seconds: %f}",
                                names[i], rig_position(&rig, names[i]).y, ticks * TICK_SECONDS));
        }
        rig_run(&rig, ticks + 1);
        assert_string_equal(story(&rig), "+eye -eye");
        assert_string_equal(rig_texts(&rig, EVENT_PRINT, NULL), "kin");
        rig_close(&rig);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_sort_of_body_fires_a_thin_trigger_once_at_any_speed),
        cmocka_unit_test(areas_that_one_step_crosses_hear_of_it_in_the_order_of_crossing),
        cmocka_unit_test(teleport_crosses_nothing_and_neither_do_its_riders),
        cmocka_unit_test(step_before_a_teleport_counts),
        cmocka_unit_test(trigger_that_starts_after_a_body_has_passed_does_not_fire),
        cmocka_unit_test(script_hears_of_a_body_that_passes_its_watch),
        cmocka_unit_test(rider_does_not_pass_through_the_area_of_what_it_spins_with),
        cmocka_unit_test(overlaps_are_those_of_a_finely_sampled_tick_and_survive_a_restore),
        cmocka_unit_test(member_hears_of_a_neighbour_that_passes_at_any_speed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
