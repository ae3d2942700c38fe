#include "unit/vehicle/watch.h"

typedef struct Point {
    double x, y;
} Point;

typedef struct Watched {
    Slot slot;
    double distance_cm;
    uint32_t standing_ticks, leg_ticks;
    bool has_finished;
    uint32_t points_reached;
    Vec2 from, to[64]; // the last point that it reached, and those that it has been sent to
    uint32_t points_given;
} Watched;

static void find_corners(const View *view, Slot slot, Point corners[4])
{
    Vec2 at = view->motions.items[slot].position;
    double angle = view->headings.items[slot] * M_PI / 180, c = cos(angle), s = sin(angle);
    for (int i = 0; i < 4; i++) {
        double x = i == 0 || i == 3 ? 225 : -225, y = i < 2 ? 90 : -90;
        corners[i] = (Point){at.x + x * c - y * s, at.y + x * s + y * c};
    }
}

static double side_of(Point a, Point b, Point p)
{
    return (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x);
}

// Cuts one rectangle down by each side of the other, and sees if anything is left.
static bool overlap(const View *view, Slot first, Slot second)
{
    Point knife[4], left[16], kept[16];
    find_corners(view, first, knife);
    find_corners(view, second, left);
    int count = 4;
    for (int side = 0; side < 4; side++) {
        int kept_count = 0;
        for (int i = 0; i < count; i++) {
            Point p = left[i], q = left[(i + 1) % count];
            double dp = side_of(knife[side], knife[(side + 1) % 4], p);
            double dq = side_of(knife[side], knife[(side + 1) % 4], q);
            if (dp >= 0) {
                kept[kept_count++] = p;
            }
            if ((dp >= 0) != (dq >= 0)) {
                double share = dp / (dp - dq);
                kept[kept_count++] = (Point){p.x + (q.x - p.x) * share, p.y + (q.y - p.y) * share};
            }
        }
        memcpy(left, kept, (size_t)kept_count * sizeof *left);
        count = kept_count;
    }
    return count > 0;
}

static void hear(const Rig *rig, Watched *cars, uint32_t count, Logged event)
{
    for (Watched *car = cars; car < &cars[count]; car++) {
        if (id_slot(event.actor) != car->slot) {
            continue;
        }
        car->has_finished |= event.type == EVENT_FINISH;
        if (event.type == EVENT_GO) {
            car->to[car->points_given++ % 64] =
                rig->view->motions.items[id_slot(event.other)].position;
        } else if (event.type == EVENT_ARRIVE) {
            car->leg_ticks = 0;
            car->from = car->to[car->points_reached++ % 64];
        }
    }
}

static void observe(const View *view, Watched *car, Watch *watch)
{
    Motion motion = view->motions.items[car->slot];
    double speed = vec2_length(motion.velocity);
    car->distance_cm += speed / TICKS_PER_SECOND;
    car->standing_ticks = speed < 10 && !car->has_finished ? car->standing_ticks + 1 : 0;
    watch->longest_stand_s =
        fmax(watch->longest_stand_s, (double)car->standing_ticks / TICKS_PER_SECOND);
    car->leg_ticks += !car->has_finished;
    watch->longest_leg_s = fmax(watch->longest_leg_s, (double)car->leg_ticks / TICKS_PER_SECOND);

    Vec2 to = car->to[car->points_reached % 64], at = motion.position;
    if (car->points_reached > 0 && car->points_given > car->points_reached &&
        (car->from.x == to.x || car->from.y == to.y) && vec2_distance(at, car->from) > 1500 &&
        vec2_distance(at, to) > 1500) {
        double off_cm = fabsf(car->from.x == to.x ? at.x - to.x : at.y - to.y);
        watch->most_off_line_cm = fmax(watch->most_off_line_cm, off_cm);
        watch->straight_samples++;
    }
}

static uint32_t count_new_overlaps(const View *view, const Watched *cars, uint32_t count,
                                   bool *overlapped)
{
    uint32_t found = 0;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = 0; j < i; j++) {
            Slot a = cars[i].slot, b = cars[j].slot;
            bool overlaps = vec2_distance_squared(view->motions.items[a].position,
                                                  view->motions.items[b].position) < 500 * 500 &&
                            view_id(view, a) && view_id(view, b) && overlap(view, a, b);
            found += overlaps && !overlapped[i * count + j];
            overlapped[i * count + j] = overlaps;
        }
    }
    return found;
}

static Watched *list_vehicles(Arena *arena, const View *view, uint32_t *count)
{
    Watched *cars = ARENA_NEW(arena, Watched, view->actors.count);
    *count = 0;
    for (Slot slot = 0; slot < view->actors.count; slot++) {
        if (view_id(view, slot) &&
            view->actors.items[slot].components & COMPONENT_BIT(COMPONENT_VEHICLE)) {
            cars[(*count)++].slot = slot;
        }
    }
    assert_true(*count > 0);
    return cars;
}

uint32_t watch_overlaps(const Rig *rig)
{
    Arena arena = {0};
    uint32_t count;
    const Watched *cars = list_vehicles(&arena, rig->view, &count);
    uint32_t found =
        count_new_overlaps(rig->view, cars, count, ARENA_NEW(&arena, bool, (size_t)count *count));
    arena_free(&arena);
    return found;
}

Watch watch_run(Rig *rig, uint32_t ticks)
{
    Arena arena = {0};
    uint32_t count, heard = 0;
    Watched *cars = list_vehicles(&arena, rig->view, &count);
    bool *overlapped = ARENA_NEW(&arena, bool, (size_t)count *count);
    const uint64_t crashes_before = rig->view->totals.crashes;
    Watch watch = {.slowest_mean_speed = INFINITY};
    for (uint32_t tick = 0; tick < ticks; tick++) {
        rig_run(rig, 1);
        for (; heard < rig->log.count; heard++) {
            hear(rig, cars, count, rig->log.items[heard]);
        }
        for (uint32_t i = 0; i < count; i++) {
            observe(rig->view, &cars[i], &watch);
        }
        watch.overlaps += count_new_overlaps(rig->view, cars, count, overlapped);
    }
    watch.crashes = watch.overlaps + (uint32_t)(rig->view->totals.crashes - crashes_before);
    for (uint32_t i = 0; i < count; i++) {
        double speed = cars[i].distance_cm * TICKS_PER_SECOND / ticks;
        watch.mean_speed += speed / count;
        watch.slowest_mean_speed = fmin(watch.slowest_mean_speed, speed);
    }
    arena_free(&arena);
    return watch;
}

Watch watch_scene(const char *scene, uint32_t ticks)
{
    Rig rig = rig_open(scene, NULL);
    Watch watch = watch_run(&rig, ticks);
    assert_int_equal(watch.overlaps, 0);
    rig_close(&rig);
    return watch;
}

double watch_speed(const Rig *rig, const char *name)
{
    return vec2_length(rig->view->motions.items[rig_slot(rig, name)].velocity);
}

double watch_reading(const Rig *rig, const char *name, const char *reading)
{
    for (uint32_t i = 0; i < rig->view->readings.count; i++) {
        ViewReading found = rig->view->readings.items[i];
        if (found.slot == rig_slot(rig, name) && strcmp(found.name, reading) == 0) {
            return found.value;
        }
    }
    fail_msg("%s has no %s", name, reading);
    return 0;
}

double watch_distance(const Rig *rig, const char *name, Vec2 point)
{
    Vec2 at = rig_position(rig, name);
    double angle = rig->view->headings.items[rig_slot(rig, name)] * M_PI / 180;
    double x = point.x - at.x, y = point.y - at.y;
    return hypot(fmax(0, fabs(x * cos(angle) + y * sin(angle)) - 225),
                 fmax(0, fabs(y * cos(angle) - x * sin(angle)) - 90));
}
