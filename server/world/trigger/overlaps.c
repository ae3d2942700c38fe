#include "world/trigger/overlaps.h"

#include "geometry/trig.h"
#include "world/actor/actor.h"
#include "world/actor/details.h"
#include "world/actor/events.h"
#include "world/attachment/attachments.h"
#include "world/attachment/glides.h"
#include "world/flock/bodies.h"
#include "world/flock/flock.h"
#include "world/trigger/steps.h"

STATE_TYPES_BEGIN
typedef struct Watch {
    Slot slot;
    Area area;
    Block inside; // slots, in order
} Watch;
STATE_TYPES_END

// An event that is yet to be emitted.
typedef struct Crossing {
    float when;   // in shares of the tick
    uint32_t row; // of the watch
    EventType type;
    Slot watcher, body;
} Crossing;

typedef struct Overlaps {
    TABLE(Watch) rows;

    SlotSet late; // begun in this tick, after the bodies' steps
    SlotList found;
    StepList steps;
    ARRAY(Crossing) crossings;
} Overlaps;

// Half the size of the upright box round a circle, or round a rectangle that faces that way.
static Vec2 half_extent(Area area, Vec2 facing)
{
    Vec2 lean = {fabsf(facing.x), fabsf(facing.y)};
    return area.radius > 0 ? (Vec2){area.radius, area.radius}
                           : (Vec2){vec2_dot(area.half_size, lean),
                                    area.half_size.x * lean.y + area.half_size.y * lean.x};
}

// A member's neighbourhood is a circle whose radius an action can change.
static Area area_of(const World *world, const Watch *watch)
{
    Area area = watch->area;
    area.radius = area.is_flock ? flock_neighbour_radius(world, watch->slot) : area.radius;
    return area;
}

static bool is_watched_for(const World *world, const Watch *watch, Slot slot)
{
    return slot != watch->slot && actor_is_live(world, slot) &&
           (!watch->area.is_flock || flock_heeds(world, watch->slot, slot)) &&
           (watch->area.tag == NO_SYMBOL || actor_has_tag(world, slot, watch->area.tag));
}

static Vec2 facing_of(const World *world, const Watch *watch)
{
    return area_of(world, watch).radius > 0 ? (Vec2){1, 0}
                                            : trig_direction(world->headings.items[watch->slot]);
}

// Keeps those of the list that the watch holds now.
static void keep_inside(const World *world, const Watch *watch, Vec2 facing, SlotList *found)
{
    Area area = area_of(world, watch);
    Vec2 centre = actor_position(world, watch->slot);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < found->count; i++) {
        Slot slot = found->items[i];
        Vec2 offset = vec2_subtract(actor_position(world, slot), centre);
        bool is_within = area.radius > 0 ? vec2_dot(offset, offset) <= area.radius * area.radius
                                         : box_contains(box_around((Vec2){0, 0}, area.half_size),
                                                        vec2_unrotate(offset, facing));
        if (is_within && is_watched_for(world, watch, slot)) {
            found->items[kept++] = slot;
        }
    }
    found->count = kept;
}

static void find_inside(World *world, const Watch *watch, SlotList *found)
{
    Vec2 facing = facing_of(world, watch);
    found->count = 0;
    Vec2 half = half_extent(area_of(world, watch), facing);
    bodies_in_box(world, box_grow(box_around(actor_position(world, watch->slot), half), 1), found);
    keep_inside(world, watch, facing, found);
}

static void add_crossing(Overlaps *overlaps, float when, EventType type, const Watch *watch,
                         Slot body)
{
    Crossing crossing = {when, (uint32_t)(watch - overlaps->rows.items), type, watch->slot, body};
    ARRAY_PUSH(&overlaps->crossings, crossing);
}

// A total order, so that it does not matter in which the searches found them.
static int compare_crossings(const void *a, const void *b)
{
    const Crossing *first = a, *second = b;
    if (first->when != second->when) {
        return first->when < second->when ? -1 : 1;
    }
    if (first->row != second->row) {
        return first->row < second->row ? -1 : 1;
    }
    if (first->body != second->body) {
        return first->body < second->body ? -1 : 1;
    }
    return (first->type == EVENT_OVERLAP_END) - (second->type == EVENT_OVERLAP_END);
}

static void emit_crossings(World *world)
{
    Overlaps *overlaps = world->states[SYSTEM_OVERLAPS];
    Crossing *crossings = overlaps->crossings.items;
    if (overlaps->crossings.count > 1) {
        qsort(crossings, overlaps->crossings.count, sizeof *crossings, compare_crossings);
    }
    for (uint32_t i = 0; i < overlaps->crossings.count; i++) {
        event_emit_naming(world, crossings[i].type, crossings[i].watcher, crossings[i].body);
    }
    overlaps->crossings.count = 0;
}

static bool step_meets_area(const Step *step, const Step *watcher, Area area, Interval *interval)
{
    return area.radius > 0 ? step_meets_circle(step, watcher, area.radius, interval)
                           : step_meets_rectangle(step, watcher, area.half_size, interval);
}

// One that did not step across the border has jumped: out as the tick began, or in as it ended.
static void add_change(World *world, const Watch *watch, const Step *watcher, EventType type,
                       Slot body)
{
    Step step = watcher ? step_of(world, body) : (Step){0};
    Interval interval;
    if (!watcher || !step_meets_area(&step, watcher, area_of(world, watch), &interval)) {
        interval = (Interval){.enters = 1, .leaves = 0};
    }
    add_crossing(world->states[SYSTEM_OVERLAPS],
                 type == EVENT_OVERLAP_BEGIN ? interval.enters : interval.leaves, type, watch,
                 body);
}

// Adds the difference between what was inside and what now is. The watcher's step may be null.
static void add_changes(World *world, Watch *watch, const Step *watcher, const SlotList *now)
{
    const Slot *before = heap_at(&world->heap, watch->inside);
    uint32_t before_count = BLOCK_COUNT(watch->inside, Slot);
    for (uint32_t i = 0, j = 0; i < before_count || j < now->count;) {
        Slot was = i < before_count ? before[i] : NO_SLOT;
        Slot is = j < now->count ? now->items[j] : NO_SLOT;
        if (was < is) {
            add_change(world, watch, watcher, EVENT_OVERLAP_END, was);
        } else if (is < was) {
            add_change(world, watch, watcher, EVENT_OVERLAP_BEGIN, is);
        }
        i += was <= is;
        j += is <= was;
    }
    heap_store(&world->heap, &watch->inside, now->items, now->count * sizeof(Slot));
}

static void replace_inside(World *world, Watch *watch, const SlotList *now)
{
    add_changes(world, watch, NULL, now);
    emit_crossings(world);
}

static bool is_among(Slot slot, const Slot *sorted, uint32_t count)
{
    return count > 0 && bsearch(&slot, sorted, count, sizeof slot, slots_compare);
}

// Does the work of find_inside(), and in the same search lists the steps that the area may have
// met.
static void find_steps(World *world, const Watch *watch, const Step *watcher, SlotList *inside)
{
    StepList *steps = &((Overlaps *)world->states[SYSTEM_OVERLAPS])->steps;
    Area area = area_of(world, watch);
    Vec2 facing = facing_of(world, watch), half = half_extent(area, facing);
    float heading = world->headings.items[watch->slot];
    if (area.radius == 0 && (watcher->from_heading != heading || watcher->to_heading != heading)) {
        half.x = half.y = vec2_length(area.half_size);
    }
    Box way = box_include(box_include((Box){watcher->from, watcher->from}, watcher->to),
                          actor_position(world, watch->slot));
    steps->count = inside->count = 0;
    steps_in_box(world, box_grow((Box){vec2_subtract(way.min, half), vec2_add(way.max, half)}, 1),
                 steps);
    for (uint32_t i = 0; i < steps->count; i++) {
        ARRAY_PUSH(inside, steps->items[i].slot);
    }
    keep_inside(world, watch, facing, inside);
    body_search_tidy(inside, 0);
}

// Such a pair keeps its distance, though the chords of its turn would not.
static bool move_as_one(const World *world, Slot a, Slot b)
{
    return attachment_root(world, a) == attachment_root(world, b) &&
           !glide_is_under_way(world, a) && !glide_is_under_way(world, b);
}

// Adds a begin and an end for each body that has been inside, but neither was nor is.
static void add_passes(World *world, const Watch *watch, const Step *watcher, const SlotList *now)
{
    Overlaps *overlaps = world->states[SYSTEM_OVERLAPS];
    const StepList *steps = &overlaps->steps;
    const Area area = area_of(world, watch);
    const Slot *before = heap_at(&world->heap, watch->inside);
    for (uint32_t i = 0; steps->count > now->count && i < steps->count; i++) {
        Slot slot = steps->items[i].slot;
        Interval interval;
        if (!is_among(slot, now->items, now->count) &&
            step_meets_area(&steps->items[i], watcher, area, &interval) &&
            !is_among(slot, before, BLOCK_COUNT(watch->inside, Slot)) &&
            is_watched_for(world, watch, slot) && !move_as_one(world, watch->slot, slot)) {
            add_crossing(overlaps, interval.enters, EVENT_OVERLAP_BEGIN, watch, slot);
            add_crossing(overlaps, interval.leaves, EVENT_OVERLAP_END, watch, slot);
        }
    }
}

static void overlaps_update(World *world)
{
    Overlaps *overlaps = world->states[SYSTEM_OVERLAPS];
    for (uint32_t i = 0; i < overlaps->rows.count; i++) {
        Watch *watch = &overlaps->rows.items[i];
        if (!actor_is_live(world, watch->slot)) {
            continue;
        }
        if (steps_are_taken(world) && !TABLE_FIND(&overlaps->late, watch->slot)) {
            Step step = step_of(world, watch->slot);
            find_steps(world, watch, &step, &overlaps->found);
            add_passes(world, watch, &step, &overlaps->found);
            add_changes(world, watch, &step, &overlaps->found);
        } else {
            find_inside(world, watch, &overlaps->found);
            add_changes(world, watch, NULL, &overlaps->found);
        }
    }
    emit_crossings(world);
}

static void forget_late_watches(World *world)
{
    Overlaps *overlaps = world->states[SYSTEM_OVERLAPS];
    TABLE_CLEAR(&overlaps->late)
}

static bool is_same_area(Area a, Area b)
{
    return a.radius == b.radius && vec2_equal(a.half_size, b.half_size) && a.tag == b.tag;
}

bool overlaps_watch(World *world, Slot slot, Area area)
{
    Overlaps *overlaps = world->states[SYSTEM_OVERLAPS];
    Watch *watch = TABLE_FIND(&overlaps->rows, slot);
    if (watch && watch->area.is_trigger && !area.is_trigger) {
        return false;
    }
    if (steps_are_taken(world) && !(watch && is_same_area(watch->area, area))) {
        (void)TABLE_ENSURE(&overlaps->late, slot);
    }
    TABLE_ENSURE(&overlaps->rows, slot)->area = area;
    return true;
}

void overlaps_unwatch(World *world, Slot slot, bool is_trigger)
{
    Overlaps *overlaps = world->states[SYSTEM_OVERLAPS];
    Watch *watch = TABLE_FIND(&overlaps->rows, slot);
    if (watch && watch->area.is_trigger == is_trigger) {
        replace_inside(world, watch, &(SlotList){0});
        TABLE_REMOVE(&overlaps->rows, slot);
    }
}

void overlaps_list(const World *world, Slot slot, SlotList *found)
{
    const Overlaps *overlaps = world->states[SYSTEM_OVERLAPS];
    const Watch *watch = TABLE_FIND(&overlaps->rows, slot);
    for (uint32_t i = 0; watch && i < BLOCK_COUNT(watch->inside, Slot); i++) {
        ARRAY_PUSH(found, ((const Slot *)heap_at(&world->heap, watch->inside))[i]);
    }
}

static bool loads_quietly(const World *world, Slot slot, uint64_t first_birth)
{
    return actor_at(world, slot)->birth >= first_birth && !actor_def(world, slot)->overlaps_on_load;
}

// Counts as inside, with no event, the pairs in which one was just loaded and asked for none.
static void absorb_quiet_overlaps(World *world, const Slot *slots, uint32_t count)
{
    Overlaps *overlaps = world->states[SYSTEM_OVERLAPS];
    uint64_t first_birth = count ? actor_at(world, slots[0])->birth : 0;
    bool any = false;
    for (uint32_t i = 0; i < count; i++) {
        any |= loads_quietly(world, slots[i], first_birth);
    }
    for (uint32_t row = 0; any && row < overlaps->rows.count; row++) {
        Watch *watch = &overlaps->rows.items[row];
        if (!actor_is_live(world, watch->slot)) {
            continue;
        }
        find_inside(world, watch, &overlaps->found);
        for (uint32_t i = 0; i < overlaps->found.count; i++) {
            Slot slot = overlaps->found.items[i];
            if (!loads_quietly(world, watch->slot, first_birth) &&
                !loads_quietly(world, slot, first_birth)) {
                continue;
            }
            uint32_t known = BLOCK_COUNT(watch->inside, Slot);
            uint32_t at = known;
            const Slot *before = heap_at(&world->heap, watch->inside);
            while (at > 0 && before[at - 1] >= slot) {
                at--;
            }
            if (at == known || before[at] != slot) {
                heap_resize(&world->heap, &watch->inside, (known + 1) * sizeof(Slot));
                Slot *inside = heap_at(&world->heap, watch->inside);
                memmove(inside + at + 1, inside + at, (known - at) * sizeof(Slot));
                inside[at] = slot;
            }
        }
    }
}

static void end_overlaps_of_doomed(World *world)
{
    Overlaps *overlaps = world->states[SYSTEM_OVERLAPS];
    SlotList *staying = &overlaps->found;
    for (uint32_t row = 0; row < overlaps->rows.count; row++) {
        Watch *watch = &overlaps->rows.items[row];
        const Slot *inside = heap_at(&world->heap, watch->inside);
        uint32_t count = BLOCK_COUNT(watch->inside, Slot);
        staying->count = 0;
        for (uint32_t i = 0; i < count; i++) {
            if (!actor_at(world, watch->slot)->doom && !actor_at(world, inside[i])->doom) {
                ARRAY_PUSH(staying, inside[i]);
            }
        }
        if (staying->count < count) {
            replace_inside(world, watch, staying);
        }
    }
}

static void overlaps_forget(World *world, Slot slot)
{
    Overlaps *overlaps = world->states[SYSTEM_OVERLAPS];
    Watch *watch = TABLE_FIND(&overlaps->rows, slot);
    if (watch) {
        heap_free(&world->heap, &watch->inside);
    }
}

static void overlaps_close(World *world)
{
    Overlaps *overlaps = world->states[SYSTEM_OVERLAPS];
    TABLE_FREE(&overlaps->late);
    ARRAY_FREE(&overlaps->found);
    ARRAY_FREE(&overlaps->steps);
    ARRAY_FREE(&overlaps->crossings);
}

static const StateRule WATCH_RULES[] = {
    {RULE_FLOATS(Watch, area.radius, 0, FARTHEST_CM)},
    {RULE_FLOATS(Watch, area.half_size, 0, FARTHEST_CM)},
    {RULE_SYMBOL(Watch, area.tag)},
    {RULE_BLOCK(Watch, inside, Slot, LIMIT_ACTORS, SLOT_RULES)},
    {0},
};

static const StateField FIELDS[] = {
    {STATE_TABLE(1, Overlaps, rows), .rules = WATCH_RULES},
    {0},
};

const System OVERLAPS_SYSTEM = {
    .id = SYSTEM_OVERLAPS,
    .size = sizeof(Overlaps),
    .fields = FIELDS,
    .close = overlaps_close,
    .loaded = absorb_quiet_overlaps,
    .doomed = end_overlaps_of_doomed,
    .forget = overlaps_forget,
    .phases = {[PHASE_INPUTS] = forget_late_watches, [PHASE_OVERLAP] = overlaps_update},
};
