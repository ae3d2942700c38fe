// No body changes sides of a fence or a wall, whatever places, drags, glides or crushes.
//
// The judge reads only the view, and has its own geometry. Seen from an outline, a body takes a
// step each tick, and that step may not cross the outline's middle line.

#include <stdarg.h>
#include <stdio.h>

#include "base/memory.h"
#include "base/random.h"
#include "unit/ground/watch.h"

enum {
    MOST_SLOTS = 128,
    SIDE_CM = 2400
};

typedef struct Point {
    double x, y;
} Point;

typedef struct Sighting {
    ActorId id;
    Point at;
    double heading;
    bool is_solid;
} Sighting;

typedef struct Judge {
    Rig rig;
    Random random;
    uint64_t seed;
    Sighting before[MOST_SLOTS];
    uint32_t crush_denials, jumps;
} Judge;

static double area(Point a, Point b, Point c)
{
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static bool crosses(Point from, Point to, Vec2 end_a, Vec2 end_b)
{
    Point a = {end_a.x, end_a.y}, b = {end_b.x, end_b.y};
    return area(a, b, from) * area(a, b, to) < 0 && area(from, to, a) * area(from, to, b) <= 0;
}

static Point seen_from(Sighting owner, bool is_aligned, Point point)
{
    double angle = is_aligned ? owner.heading * M_PI / 180 : 0;
    double x = point.x - owner.at.x, y = point.y - owner.at.y;
    return (Point){x * cos(angle) + y * sin(angle), y * cos(angle) - x * sin(angle)};
}

static Sighting sight(const View *view, Slot slot)
{
    Vec2 at = view->motions.items[slot].position;
    ActorId id = view_id(view, slot);
    return (Sighting){id,
                      {at.x, at.y},
                      view->headings.items[slot],
                      id != NO_ACTOR && view_detail(view, slot)->outline.solid};
}

// `jumper` is an actor that was told to jump or to change its shape, and so went nowhere between.
static void judge_outline(Judge *judge, Slot body, Slot owner, Slot jumper)
{
    const View *view = judge->rig.view;
    const ViewDetail *detail = view_detail(view, owner);
    const Outline *outline = &detail->outline;
    Sighting now = sight(view, owner), then = judge->before[owner];
    if (!now.is_solid || owner == body || detail->parent == view_id(view, body)) {
        return;
    }
    if (then.id != now.id || !then.is_solid || owner == jumper) {
        return; // there was no side to keep
    }
    if (fabs(remainder(now.heading - then.heading, 360)) > 20) {
        return; // a body has spun round with it, and others' ways were arcs, not steps
    }
    Point from = seen_from(then, outline->aligned, judge->before[body].at);
    Point to = seen_from(now, outline->aligned, sight(view, body).at);
    bool is_fence = outline->thickness > 0, was_inside = false;
    uint32_t crossings = 0;
    for (uint32_t i = 0; i + is_fence < outline->count; i++) {
        Vec2 a = outline->points[i], b = outline->points[(i + 1) % outline->count];
        // A push and a step in one tick can take a body round the very end of a fence.
        a = is_fence && i == 0 ? vec2_add(a, vec2_limit(vec2_subtract(b, a), 20)) : a;
        b = is_fence && i + 2 == outline->count ? vec2_add(b, vec2_limit(vec2_subtract(a, b), 20))
                                                : b;
        crossings += crosses(from, to, a, b);
        was_inside ^= !is_fence && crosses(from, (Point){1e6, 1234.5}, a, b);
    }
    if (crossings > was_inside) {
        fail_msg("seed %d, tick %d: body %u crosses outline %u, from (%.1f, %.1f) to (%.1f, %.1f)",
                 (int)judge->seed, (int)view->tick, body, owner, from.x, from.y, to.x, to.y);
    }
}

static void judge_body(Judge *judge, Slot body, Slot jumper)
{
    const View *view = judge->rig.view;
    Point from = judge->before[body].at, to = sight(view, body).at;
    assert_true(to.x > 0 && to.y > 0 && to.x < view->size.x && to.y < view->size.y);
    for (Slot owner = 0; owner < view->actors.count; owner++) {
        judge_outline(judge, body, owner, jumper);
    }
    for (const WallChunk *walls = view->walls; walls < view->walls + view->wall_count; walls++) {
        for (uint32_t i = 0; i < walls->edge_count; i++) {
            if (crosses(from, to, walls->edges[i].a, walls->edges[i].b)) {
                fail_msg("seed %d, tick %d: body %u crosses a wall", (int)judge->seed,
                         (int)view->tick, body);
            }
        }
    }
    judge->jumps += hypot(to.x - from.x, to.y - from.y) > 100;
}

static const char *denial(const Rig *rig)
{
    for (uint32_t i = 0; i < rig->view->calls.count; i++) {
        ViewCall call = rig->view->calls.items[i];
        if (strcmp(call.call.name, "denied") == 0) {
            assert_true(call.to_owner);
            assert_int_equal(call.call.actor, view_find_player(rig->view, 1)->herder);
            return call.call.arguments[0].text;
        }
    }
    return "";
}

static void judge_tick(Judge *judge, Slot jumper)
{
    const View *view = judge->rig.view;
    assert_true(view->actors.count <= MOST_SLOTS);
    for (Slot slot = 0; slot < view->actors.count; slot++) {
        if (view_id(view, slot) != NO_ACTOR && view_id(view, slot) == judge->before[slot].id &&
            view->actors.items[slot].components & BODY_COMPONENTS) {
            judge_body(judge, slot, jumper);
        }
    }
    for (Slot slot = 0; slot < view->actors.count; slot++) {
        judge->before[slot] = sight(view, slot);
    }
    judge->crush_denials += strstr(denial(&judge->rig), "crush") != NULL;
}

typedef struct Text {
    char bytes[8192];
    size_t length;
} Text;

__attribute__((format(printf, 2, 3))) static void add(Text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text->length +=
        vsnprintf(text->bytes + text->length, sizeof text->bytes - text->length, format, arguments);
    va_end(arguments);
    assert_true(text->length < sizeof text->bytes);
}

static int pick(Judge *judge, int low, int high)
{
    return low + (int)random_below(&judge->random, high - low + 1);
}

static void add_point(Judge *judge, Text *text, const char *key)
{
    add(text, "%s: [%d, ", key, pick(judge, 100, SIDE_CM - 100));
    add(text, "%d], ", pick(judge, 100, SIDE_CM - 100));
}

static void add_shape(Judge *judge, Text *text)
{
    int size = pick(judge, 100, 500), other = pick(judge, 20, 300), kind = pick(judge, 0, 3);
    if (kind == 0) {
        add(text, "shape: rectangle, half_width: %d, half_height: %d", size, other);
    } else {
        add(text, "shape: fence, thickness: %d, points: [[%d, 0], [0, 0], [%d, %d]]",
            kind == 1 ? 1 : 20, -size, size, kind == 3 ? other : 0);
    }
}

enum {
    PROP_COUNT = 5,
    BODY_COUNT = 21,
};

// A small, crowded field: walls, a pen, obstacles named p0 and so on, and every kind of body.
static void open_field(Judge *judge, bool has_bearers)
{
    Text map = {0}, scene = {0};
    add(&map, "type octile\nheight 8\nwidth 8\nmap\n");
    for (int i = 0; i < 64; i++) {
        add(&map, "%c%s", pick(judge, 0, 11) ? '.' : '@', i % 8 == 7 ? "\n" : "");
    }
    add(&scene, "world: {map: {file: field.map, cell: %d}}\nactors:\n", SIDE_CM / 8);
    add(&scene, "- {at: [1200, 1200], player_start: {spread: 600}}\n- {");
    add_point(judge, &scene, "at");
    add(&scene, "pen: {half_width: 300, half_height: 300, gate: left, gate_width: 60, "
                "active: false}}\n- {");
    add_point(judge, &scene, "at");
    add(&scene, "name: well, control_point: {}}\n");
    for (int i = 0; i < PROP_COUNT; i++) {
        add(&scene, "- {name: p%d, heading: %d, ", i, pick(judge, -180, 180));
        add_point(judge, &scene, "at");
        add(&scene, i == 0 ? "children: [{at: [150, 0], obstacle: {" : "obstacle: {");
        add_shape(judge, &scene);
        add(&scene, i == 0 ? "}}]}\n" : "}}\n");
    }
    const char *const bodies[] = {
        "flock: {}",
        "flock: {cruise_speed: 300, foresight: 0}",
        "radius: 20, flock: {}",
        "route: {points: [well]}",
        "vehicle: {}, route: {points: [well]}",
        "flock: {cruise_speed: 300}, obstacle: {shape: square, half_width: 70}",
        ("flock: {cruise_speed: 300, foresight: 0}, children: [{at: [90, 0], obstacle: "
         "{shape: fence, thickness: 2, points: [[0, -120], [0, 120]]}}]"),
    };
    for (size_t i = 0; i < BODY_COUNT; i++) {
        add(&scene, "- {name: b%zu, ", i);
        add_point(judge, &scene, "at");
        add(&scene, "%s}\n", bodies[i % (COUNT_OF(bodies) - (has_bearers ? 0 : 2))]);
    }
    judge->rig = rig_open(scene.bytes, "field.map", map.bytes, NULL);
    rig_join(&judge->rig, 1, NULL, false);
    rig_run(&judge->rig, 2);
    judge_tick(judge, NO_SLOT);
}

// The new hurdle, or NO_ACTOR.
static ActorId place(Rig *rig, Vec2 at, double heading)
{
    rig_call_with_pose(rig, 1, view_find_player(rig->view, 1)->herder, "place", at, heading);
    uint32_t spawns = rig_count(rig, EVENT_SPAWN, NULL);
    return *denial(rig) ? NO_ACTOR : rig_event(rig, EVENT_SPAWN, NULL, spawns - 1).actor;
}

static Vec2 near_a_body(Judge *judge)
{
    const View *view = judge->rig.view;
    Slot slot;
    do {
        slot = random_below(&judge->random, view->actors.count);
    } while (view_id(view, slot) == NO_ACTOR ||
             !(view->actors.items[slot].components & BODY_COMPONENTS));
    Vec2 at = view->motions.items[slot].position;
    at.x += (float)pick(judge, -70, 70);
    at.y += (float)pick(judge, -70, 70);
    return at;
}

static void play_a_tick(Judge *judge, ActorId *hurdle)
{
    Rig *rig = &judge->rig;
    Vec2 at = near_a_body(judge);
    int choice = pick(judge, 0, 15), heading = pick(judge, -180, 180);
    if (*hurdle == NO_ACTOR) {
        *hurdle = place(rig, at, heading);
    } else if (choice == 0) {
        rig_input(rig, (Input){INPUT_CALL, 1, .call = {.actor = *hurdle, .name = "remove"}});
        *hurdle = NO_ACTOR;
    } else if (choice < 3) {
        rig_call_with_pose(rig, 1, *hurdle, "drag", at, heading);
    } else if (choice == 3) {
        Steer steer = {heading > 0 ? STEER_FULL : -STEER_FULL, heading % 2 * STEER_FULL};
        rig_input(rig, (Input){INPUT_STEER, 1, .steer = steer});
    } else {
        rig_run(rig, 1);
    }
    judge_tick(judge, NO_SLOT);
}

static void hurdles_take_no_body_across_anything(void **state)
{
    (void)state;
    uint32_t crush_denials = 0;
    for (uint64_t seed = 0; seed < 12; seed++) {
        Judge judge = {.seed = seed, .random = random_stream(seed, 1)};
        open_field(&judge, false);
        ActorId hurdles[3] = {NO_ACTOR, NO_ACTOR, NO_ACTOR};
        for (int tick = 0; tick < 200; tick++) {
            play_a_tick(&judge, &hurdles[tick % 3]);
            assert_true(watch_clearance(&judge.rig) > -1);
        }
        crush_denials += judge.crush_denials;
        rig_close(&judge.rig);
    }
    assert_true(crush_denials > 30);
}

static void glide_a_prop(Judge *judge)
{
    Text action = {0};
    add(&action, "{do: move, actors: [p%d], ", pick(judge, 0, PROP_COUNT - 1));
    add(&action, "to: [%d, ", pick(judge, -200, SIDE_CM + 200));
    add(&action, "%d], ", pick(judge, -200, SIDE_CM + 200));
    add(&action, "heading: %d, ", pick(judge, -180, 180));
    add(&action, "seconds: %d}", pick(judge, 1, 3));
    rig_do(&judge->rig, action.bytes);
}

static void moving_outlines_pass_no_body_and_overlap_none(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 12; seed++) {
        Judge judge = {.seed = seed, .random = random_stream(seed, 2)};
        open_field(&judge, seed % 2);
        for (int tick = 0; tick < 200; tick++) {
            if (tick % 8 == 0) {
                glide_a_prop(&judge);
            } else {
                rig_run(&judge.rig, 1);
            }
            judge_tick(&judge, NO_SLOT);
            assert_true(watch_clearance(&judge.rig) > -1);
        }
        rig_close(&judge.rig);
    }
}

static void bodies_that_glide_pass_no_outline_and_overlap_none(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 12; seed++) {
        Judge judge = {.seed = seed, .random = random_stream(seed, 4)};
        open_field(&judge, seed % 2);
        for (int tick = 0; tick < 200; tick++) {
            if (tick % 8 == 0) {
                glide_a_prop(&judge);
            } else {
                Text action = {0};
                add(&action, "{do: move, actors: [b%d], ", pick(&judge, 0, BODY_COUNT - 1));
                add_point(&judge, &action, "to");
                add(&action, "seconds: %f}", pick(&judge, 45, 90) * TICK_SECONDS);
                rig_do(&judge.rig, action.bytes);
            }
            judge_tick(&judge, NO_SLOT);
            assert_true(watch_clearance(&judge.rig) > -1);
        }
        rig_close(&judge.rig);
    }
}

static void outlines_that_land_send_no_body_across_another(void **state)
{
    (void)state;
    uint32_t jumps = 0;
    for (uint64_t seed = 0; seed < 12; seed++) {
        Judge judge = {.seed = seed, .random = random_stream(seed, 3)};
        open_field(&judge, false);
        for (int tick = 0; tick < 100; tick++) {
            Text name = {0}, action = {0};
            add(&name, "p%d", pick(&judge, 1, PROP_COUNT - 1));
            add(&action, "{actors: [%s], do: ", name.bytes);
            int choice = pick(&judge, 0, 5);
            Vec2 at = near_a_body(&judge);
            if (choice < 2) {
                add(&action, "move, to: [%.0f, %.0f]", at.x, at.y);
            } else if (choice == 2) {
                add(&action, "reshape, ");
                add_shape(&judge, &action);
            } else {
                add(&action, choice == 3 ? "stop" : "start");
            }
            add(&action, "}");
            rig_do(&judge.rig, action.bytes);
            judge_tick(&judge, choice <= 2 ? rig_slot(&judge.rig, name.bytes) : NO_SLOT);
        }
        jumps += judge.jumps;
        rig_close(&judge.rig);
    }
    assert_true(jumps > 50);
}

#define FIELD "world: {size: [6000, 4000]}\nactors:\n"
#define LONG_FENCE                                                                                 \
    "- {name: fence, at: [3000, 0], obstacle: {shape: fence, points: [[0, 0], [0, 4000]]}}\n"
#define START "- {at: [2500, 2000], player_start: {spread: 0}}\n"

static void hurdle_on_a_herder_at_a_fence_is_refused_with_a_reason(void **state)
{
    (void)state;
    Rig rig = rig_open(FIELD LONG_FENCE START, NULL);
    Slot herder = id_slot(rig_join(&rig, 1, NULL, false));
    rig_input(&rig, (Input){INPUT_STEER, 1, .steer = {STEER_FULL, 0}});
    rig_run(&rig, 60);
    assert_int_equal(place(&rig, (Vec2){2880, 2000}, 90), NO_ACTOR);
    assert_string_equal(denial(&rig), "That would crush someone.");
    // From the first of these it has room to step back, and from the second to step aside.
    assert_int_not_equal(place(&rig, (Vec2){2960, 2000}, 90), NO_ACTOR);
    assert_near(rig.view->motions.items[herder].position.x, 2960 - 15 - 50, 0.1);
    assert_int_not_equal(place(&rig, (Vec2){2900, 1990}, 0), NO_ACTOR);
    assert_near(rig.view->motions.items[herder].position.y, 1990 + 15 + 50, 0.1);
    rig_close(&rig);
}

// Drags for 3 s as a client does, and counts the times that the player hears the reason.
static int drag(Rig *rig, ActorId hurdle, Vec2 to, const char *reason)
{
    int told = 0;
    for (int tick = 0; tick < 90; tick++) {
        rig_call_with_pose(rig, 1, hurdle, "drag", to, 90);
        told += strstr(denial(rig), reason) != NULL;
        if (tick == 45) {
            rig_save_and_restore(rig);
        }
    }
    return told;
}

static void stopped_drag_tells_its_player_why_once(void **state)
{
    (void)state;
    Rig rig = rig_open(FIELD LONG_FENCE "- {at: [1400, 500], player_start: {spread: 0}}\n"
                                        "- {name: ewe, at: [2800, 500], flock: {fear_radius: 0}}",
                       NULL);
    rig_join(&rig, 1, NULL, false);
    ActorId hurdle = place(&rig, (Vec2){2500, 500}, 90);
    assert_int_equal(drag(&rig, hurdle, (Vec2){2800, 500}, "."), 0);
    assert_int_equal(drag(&rig, hurdle, (Vec2){2900, 500}, "crush"), 1);
    assert_in_range(rig_position(&rig, "ewe").x, 2865, 2940);
    assert_in_range(rig.view->motions.items[id_slot(hurdle)].position.x, 2825, 2875);
    assert_int_equal(drag(&rig, hurdle, (Vec2){2000, -300}, "outside"), 1);
    assert_int_equal(drag(&rig, hurdle, (Vec2){1400, 3000}, "too far"), 1);
    assert_int_equal(drag(&rig, hurdle, (Vec2){2000, -300}, "outside"), 1);
    rig_close(&rig);
}

static void shut_in_body_stays_under_what_lands_on_it_until_a_way_opens(void **state)
{
    (void)state;
    Rig rig = rig_open(FIELD "- {name: ewe, at: [1020, 1000], flock: {}}\n"
                             "- {name: cage, at: [1000, 1000], obstacle: {shape: fence, points: "
                             "[[150, 40], [150, 150], [-150, 150], [-150, -150], [150, -150], "
                             "[150, -40]]}}\n"
                             "- {name: rock, obstacle: {shape: square, half_width: 120}}",
                       NULL);
    rig_do(&rig, "{do: move, actors: [rock], to: [1000, 1000]}");
    rig_run(&rig, 40);
    rig_save_and_restore(&rig);
    assert_near(rig_position(&rig, "ewe").x, 1020, 0);
    rig_do(&rig, "{do: stop, actors: [cage]}");
    rig_run(&rig, 30);
    assert_near(rig_position(&rig, "ewe").x, 1170, 0.1);
    rig_close(&rig);
}

static void body_put_between_a_fence_and_a_rock_stays_on_its_side(void **state)
{
    (void)state;
    Rig rig = rig_open(FIELD LONG_FENCE "- {name: ewe, at: [2980, 2000], flock: {}}\n"
                                        "- {at: [2700, 2000], obstacle: {shape: square, "
                                        "half_width: 260}}",
                       NULL);
    assert_true(rig_position(&rig, "ewe").x < 3000);
    watch_run(&rig, 1, -0.1f);
    rig_close(&rig);
}

static void fast_vehicle_does_not_leap_a_fence_that_lands_before_it(void **state)
{
    (void)state;
    Rig rig = rig_open("world: {size: [200000, 4000]}\nactors:\n"
                       "- {name: end, at: [199000, 2000], control_point: {}}\n"
                       "- {name: car, at: [1000, 2000], radius: 15, max_speed: 5000, vehicle: {}, "
                       "route: {points: [end]}}\n"
                       "- {name: bar, obstacle: {shape: fence, points: [[0, -900], [0, 900]]}}",
                       NULL);
    rig_run(&rig, 600);
    assert_true(rig.view->motions.items[rig_slot(&rig, "car")].velocity.x > 2100);
    float bar_x = roundf(rig_position(&rig, "car").x) + 28;
    Text action = {0};
    add(&action, "{do: move, actors: [bar], to: [%.0f, 2000]}", bar_x);
    rig_do(&rig, action.bytes);
    rig_run(&rig, 5);
    assert_true(rig_position(&rig, "car").x < bar_x);
    rig_close(&rig);
}

static void half_turn_in_one_tick_sweeps_a_body_round(void **state)
{
    (void)state;
    Rig rig = rig_open(FIELD "- {name: ewe, at: [2000, 2300], flock: {}}\n"
                             "- {name: hub, at: [2000, 2000], children: [{at: [900, 0], obstacle: "
                             "{shape: fence, points: [[-900, 0], [900, 0]]}}]}",
                       NULL);
    rig_do(&rig, "{do: move, actors: [hub], heading: 179, seconds: 0.03}");
    rig_run(&rig, 2);
    assert_true(rig_position(&rig, "ewe").x < 2000 && rig_position(&rig, "ewe").y < 2000);
    rig_close(&rig);
}

static void rider_of_a_parent_that_jumps_sweeps_nothing(void **state)
{
    (void)state;
    Rig rig = rig_open(FIELD LONG_FENCE "- {name: ewe, at: [2000, 2000], flock: {}}\n"
                                        "- {name: cart, at: [1000, 2000], children: [{name: load, "
                                        "at: [0, 0], obstacle: {shape: square, half_width: 200}}]}",
                       NULL);
    rig_do(&rig, "{do: move, actors: [cart], to: [5000, 2000]}");
    assert_near(rig_position(&rig, "load").x, 5000, 0);
    assert_near(rig_position(&rig, "ewe").x, 2000, 0);
    rig_close(&rig);
}

static void glide_at_a_fence_ends_on_time_on_its_own_side(void **state)
{
    (void)state;
    for (int ticks = 1; ticks < 100; ticks *= 3) {
        Rig rig = rig_open(FIELD LONG_FENCE "- {name: ewe, at: [2000, 2000], flock: {}}", NULL);
        rig_do(&rig,
               arena_format(&rig.arena, "{do: move, actors: [ewe], to: [5000, 2000], seconds: %f}",
                            ticks * TICK_SECONDS));
        rig_run(&rig, ticks + 1);
        assert_near(rig_position(&rig, "ewe").x, 3000 - 10 - 50, 0.1);
        rig_do(&rig, "{do: stop, actors: [fence]}");
        rig_run(&rig, 5);
        assert_near(rig_position(&rig, "ewe").x, 3000 - 10 - 50, 0.1);
        rig_close(&rig);
    }
}

static void body_put_in_too_small_a_cage_stays_in_it(void **state)
{
    (void)state;
    Rig rig = rig_open(FIELD "- {name: cage, at: [1000, 1000], obstacle: {shape: fence, points: "
                             "[[50, 50], [-50, 50], [-50, -50], [50, -50], [50, 50]]}}\n"
                             "- {name: placed, at: [1005, 1000], route: {}}\n"
                             "- {name: sent, at: [3000, 3000], route: {}}\n"
                             "- {name: s, at: [1000, 1000], spawner: {kind: ewe, count: 1}}\n"
                             "kinds: {ewe: {flock: {}}}",
                       NULL);
    rig_do(&rig, "{do: move, actors: [sent], to: [995, 1000]}");
    rig_run(&rig, 40);
    assert_near(vec2_distance(rig_position(&rig, "placed"), (Vec2){1000, 1000}), 0, 40);
    assert_near(vec2_distance(rig_position(&rig, "sent"), (Vec2){1000, 1000}), 0, 40);
    assert_int_equal(rig_find(&rig, "s.1"), NO_SLOT);
    rig_do(&rig, "{do: stop, actors: [cage]}");
    rig_run(&rig, 20);
    assert_int_not_equal(rig_find(&rig, "s.1"), NO_SLOT);
    rig_close(&rig);
}

static void body_put_deep_in_rocks_comes_out_on_its_side_of_a_fence(void **state)
{
    (void)state;
    Rig rig = rig_open(FIELD LONG_FENCE
                       "- {at: [2800, 2000], obstacle: {shape: square, half_width: 100}}\n"
                       "- {at: [2400, 2000], obstacle: {shape: square, half_width: 590}}\n"
                       "- {at: [2000, 2000], obstacle: {shape: polygon, points: [[-900, -900], "
                       "[990, -900], [990, -600], [-200, -600], [-200, 600], [990, 600], "
                       "[990, 900], [-900, 900]]}}\n"
                       "- {name: ewe, at: [2850, 2000], flock: {}}",
                       NULL);
    assert_true(rig_position(&rig, "ewe").x < 3000);
    watch_run(&rig, 1, -0.1f);
    rig_close(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hurdles_take_no_body_across_anything),
        cmocka_unit_test(moving_outlines_pass_no_body_and_overlap_none),
        cmocka_unit_test(bodies_that_glide_pass_no_outline_and_overlap_none),
        cmocka_unit_test(outlines_that_land_send_no_body_across_another),
        cmocka_unit_test(hurdle_on_a_herder_at_a_fence_is_refused_with_a_reason),
        cmocka_unit_test(stopped_drag_tells_its_player_why_once),
        cmocka_unit_test(shut_in_body_stays_under_what_lands_on_it_until_a_way_opens),
        cmocka_unit_test(body_put_between_a_fence_and_a_rock_stays_on_its_side),
        cmocka_unit_test(fast_vehicle_does_not_leap_a_fence_that_lands_before_it),
        cmocka_unit_test(half_turn_in_one_tick_sweeps_a_body_round),
        cmocka_unit_test(rider_of_a_parent_that_jumps_sweeps_nothing),
        cmocka_unit_test(glide_at_a_fence_ends_on_time_on_its_own_side),
        cmocka_unit_test(body_put_in_too_small_a_cage_stays_in_it),
        cmocka_unit_test(body_put_deep_in_rocks_comes_out_on_its_side_of_a_fence),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
