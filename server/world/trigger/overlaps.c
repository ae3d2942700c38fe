#include "world/trigger/overlaps.h"

#include "common/trig.h"
#include "world/actor.h"
#include "world/details.h"
#include "world/events.h"
#include "world/flock/bodies.h"
#include "world/flock/flock.h"

STATE_TYPES_BEGIN
typedef struct Watch {
    Slot slot;
    Area area;
    Block inside; // slots, in order
} Watch;
STATE_TYPES_END

typedef struct Overlaps {
    TABLE(Watch) rows;
    SlotList found;
} Overlaps;

static void find_inside(World *world, const Watch *watch, SlotList *found)
{
    Area area = watch->area;
    Vec2 centre = actor_position(world, watch->slot);
    Vec2 facing = {1, 0};
    bool is_rectangle = !area.is_flock && area.radius == 0;
    found->count = 0;
    if (area.is_flock) {
        flock_neighbours(world, watch->slot, found);
    } else if (!is_rectangle) {
        bodies_in_circle(world, centre, area.radius, found);
    } else {
        facing = trig_direction(world->headings.items[watch->slot]);
        Vec2 lean = {fabsf(facing.x), fabsf(facing.y)};
        Vec2 reach = {vec2_dot(area.half_size, lean),
                      area.half_size.x * lean.y + area.half_size.y * lean.x};
        bodies_in_box(world, box_grow(box_around(centre, reach), 1), found);
    }

    uint32_t kept = 0;
    for (uint32_t i = 0; i < found->count; i++) {
        Slot slot = found->items[i];
        Vec2 offset = vec2_unrotate(vec2_subtract(actor_position(world, slot), centre), facing);
        if (slot != watch->slot && actor_is_live(world, slot) &&
            (!is_rectangle || box_contains(box_around((Vec2){0, 0}, area.half_size), offset)) &&
            (area.tag == NO_SYMBOL || actor_has_tag(world, slot, area.tag))) {
            found->items[kept++] = slot;
        }
    }
    found->count = kept;
}

// Emits the difference between what was inside and what now is.
static void replace_inside(World *world, Watch *watch, const SlotList *now)
{
    const Slot *before = heap_at(&world->heap, watch->inside);
    uint32_t before_count = BLOCK_COUNT(watch->inside, Slot);
    for (uint32_t i = 0, j = 0; i < before_count || j < now->count;) {
        Slot was = i < before_count ? before[i] : NO_SLOT;
        Slot is = j < now->count ? now->items[j] : NO_SLOT;
        if (was < is) {
            event_emit_naming(world, EVENT_OVERLAP_END, watch->slot, was);
        } else if (is < was) {
            event_emit_naming(world, EVENT_OVERLAP_BEGIN, watch->slot, is);
        }
        i += was <= is;
        j += is <= was;
    }
    heap_store(&world->heap, &watch->inside, now->items, now->count * sizeof(Slot));
}

static void overlaps_update(World *world)
{
    Overlaps *overlaps = world->states[SYSTEM_OVERLAPS];
    for (uint32_t i = 0; i < overlaps->rows.count; i++) {
        Watch *watch = &overlaps->rows.items[i];
        if (actor_is_live(world, watch->slot)) {
            find_inside(world, watch, &overlaps->found);
            replace_inside(world, watch, &overlaps->found);
        }
    }
}

bool overlaps_watch(World *world, Slot slot, Area area)
{
    Overlaps *overlaps = world->states[SYSTEM_OVERLAPS];
    Watch *watch = TABLE_FIND(&overlaps->rows, slot);
    if (watch && watch->area.is_trigger && !area.is_trigger) {
        return false;
    }
    watch = watch ? watch : TABLE_ADD(&overlaps->rows, slot);
    watch->area = area;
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
        TABLE_REMOVE(&overlaps->rows, slot);
    }
}

static void overlaps_close(World *world)
{
    Overlaps *overlaps = world->states[SYSTEM_OVERLAPS];
    ARRAY_FREE(&overlaps->found);
}

static const StateRule WATCH_RULES[] = {
    {RULE_FLOATS(Watch, area.radius, 0, FARTHEST_CM)},
    {RULE_FLOATS(Watch, area.half_size, 0, FARTHEST_CM)},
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
    .phases[PHASE_OVERLAP] = overlaps_update,
};
