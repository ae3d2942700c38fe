// Finds bodies by place without sorting them a second time.
//
// Since the crowd was sorted for steering, most bodies have taken one short step, so a search of
// that grid, widened by the longest step, finds them. Driven bodies and strays, which may have gone
// anywhere, get a small grid of their own when someone asks, and the latest strays are just listed.
// These only suggest. Each suggestion is checked against where the body is now, so the answer is
// the same whatever state they are in, as it must be after a restore.

#include "world/flock/bodies.h"

#include "world/actor/actor.h"
#include "world/flock/body_state.h"

enum {
    // More strays than this are worth sorting.
    MOST_LISTED_STRAYS = 128
};

// Covers a driver that moves its bodies while they are being searched for, and rounding.
static const float SLACK_CM = 100;
// Those that the crowd moves need only the latter.
static const float ROUNDING_CM = 4;

void body_search_restart(BodySearch *search)
{
    search->trusts_crowd = true;
    search->longest_step_cm = 0;
    search->strays.count = 0;
    search->loose_is_sorted = false;
}

void body_search_note(Bodies *bodies, Slot slot)
{
    BodySearch *search = &bodies->search;
    if (search->strays.count > bodies->free.count + bodies->driven.count + MOST_LISTED_STRAYS) {
        // It is now less work to sort everyone.
        search->trusts_crowd = search->loose_is_sorted = false;
        search->strays.count = 0;
    }
    ARRAY_PUSH(&search->strays, slot);
}

void body_search_free(BodySearch *search)
{
    ARRAY_FREE(&search->strays);
    ARRAY_FREE(&search->loose_links);
    grid_free(&search->loose);
}

static void add_loose_rows(BodySearch *search, const BodyTable *table)
{
    for (uint32_t i = 0; i < table->count; i++) {
        ARRAY_PUSH(&search->loose_links, table->items[i]);
    }
}

static void sort_loose(const World *world, Bodies *bodies)
{
    BodySearch *search = &bodies->search;
    search->loose_links.count = 0;
    add_loose_rows(search, &bodies->driven);
    if (!search->trusts_crowd) {
        add_loose_rows(search, &bodies->free);
        search->strays.count = 0;
    }
    for (uint32_t i = 0; i < search->strays.count; i++) {
        ARRAY_PUSH(&search->loose_links, (GridLink){.id = search->strays.items[i]});
    }
    const GridInput input = {.row_height_cm = 2 * MEETING_RANGE_CM,
                             .height_cm = world->scene->size.y,
                             .motions = world->motions.items,
                             .links = search->loose_links.items,
                             .link_count = search->loose_links.count};
    grid_sort(&search->loose, &input, NULL);
    search->loose_is_sorted = true;
    search->strays_in_loose = search->strays.count;
}

static void consider(const World *world, Slot slot, Box box, SlotList *found)
{
    if (box_contains(box, actor_position(world, slot)) && actor_is_body(world, slot) &&
        actor_at(world, slot)->stage == STAGE_PLAYING) {
        ARRAY_PUSH(found, slot);
    }
}

static void search_grid(const World *world, const Grid *grid, Box box, float slack_cm,
                        SlotList *found)
{
    Box outer = box_grow(box, slack_cm);
    Span rows = grid_rows_between(grid, outer.min.y, outer.max.y);
    for (uint32_t row = rows.first; row < rows.end; row++) {
        Span span = grid_span_between(grid, row, outer.min.x, outer.max.x);
        for (uint32_t i = span.first; i < span.end; i++) {
            if (box_contains(outer, (Vec2){grid->x[i], grid->y[i]})) {
                consider(world, grid->id[i], box, found);
            }
        }
    }
}

static void insertion_sort(Slot *slots, uint32_t count)
{
    for (uint32_t i = 1; i < count; i++) {
        Slot slot = slots[i];
        uint32_t at = i;
        for (; at > 0 && slots[at - 1] > slot; at--) {
            slots[at] = slots[at - 1];
        }
        slots[at] = slot;
    }
}

// By one byte at a time, into `spare` and back. The C library's sort would allocate.
static void radix_sort(Slot *slots, Slot *spare, uint32_t count)
{
    for (uint32_t shift = 0; shift < 32; shift += 8) {
        const Slot *from = shift % 16 ? spare : slots;
        Slot *to = shift % 16 ? slots : spare;
        uint32_t starts[257] = {0};
        for (uint32_t i = 0; i < count; i++) {
            starts[(from[i] >> shift & 255) + 1]++;
        }
        for (uint32_t digit = 1; digit < 256; digit++) {
            starts[digit] += starts[digit - 1];
        }
        for (uint32_t i = 0; i < count; i++) {
            to[starts[from[i] >> shift & 255]++] = from[i];
        }
    }
}

void body_search_tidy(SlotList *found, uint32_t first)
{
    uint32_t count = found->count - first;
    if (count > 64) {
        ARRAY_RESERVE(found, (size_t)found->count + count);
        radix_sort(&found->items[first], &found->items[found->count], count);
    } else if (count > 1) {
        insertion_sort(&found->items[first], count);
    }
    uint32_t kept = first;
    for (uint32_t i = first; i < found->count; i++) {
        if (kept == first || found->items[i] != found->items[kept - 1]) {
            found->items[kept++] = found->items[i];
        }
    }
    found->count = kept;
}

void bodies_in_box(World *world, Box box, SlotList *found)
{
    Bodies *bodies = bodies_of(world);
    BodySearch *search = &bodies->search;
    if (!search->loose_is_sorted ||
        search->strays.count > search->strays_in_loose + MOST_LISTED_STRAYS) {
        sort_loose(world, bodies);
    }
    uint32_t first = found->count;
    if (search->trusts_crowd) {
        search_grid(world, &bodies->crowd.grid, box, search->longest_step_cm + ROUNDING_CM, found);
    }
    search_grid(world, &search->loose, box, SLACK_CM, found);
    for (uint32_t i = search->strays_in_loose; i < search->strays.count; i++) {
        consider(world, search->strays.items[i], box, found);
    }
    body_search_tidy(found, first);
}

void bodies_in_circle(World *world, Vec2 centre, float radius, SlotList *found)
{
    uint32_t kept = found->count;
    bodies_in_box(world, box_around(centre, (Vec2){radius + 1, radius + 1}), found);
    for (uint32_t i = kept; i < found->count; i++) {
        Slot slot = found->items[i];
        if (vec2_distance_squared(centre, actor_position(world, slot)) <= radius * radius) {
            found->items[kept++] = slot;
        }
    }
    found->count = kept;
}

void body_search_starts(const World *world, Box box, StartVisitor *visit, void *context)
{
    const Bodies *bodies = bodies_of(world);
    const Grid *grid = &bodies->crowd.grid;
    Box outer = box_grow(box, bodies->search.longest_step_cm + ROUNDING_CM);
    Span rows = grid_rows_between(grid, outer.min.y, outer.max.y);
    for (uint32_t row = rows.first; row < rows.end; row++) {
        Span span = grid_span_between(grid, row, outer.min.x, outer.max.x);
        for (uint32_t i = span.first; i < span.end; i++) {
            Vec2 start = {grid->x[i], grid->y[i]};
            if (box_contains(outer, start)) {
                visit(context, grid->id[i], start);
            }
        }
    }
}

static void take_own_start(void *context, Slot slot, Vec2 start)
{
    GridEntry *wanted = context;
    if (slot == wanted->id) {
        wanted->motion.position = start;
    }
}

Vec2 body_search_start(const World *world, Slot slot)
{
    Vec2 position = actor_position(world, slot);
    GridEntry wanted = {.motion.position = position, .id = slot};
    body_search_starts(world, (Box){position, position}, take_own_start, &wanted);
    return wanted.motion.position;
}
