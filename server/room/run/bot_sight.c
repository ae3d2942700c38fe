// A counting sort into a grid with a fixed number of cells, whatever the size of the world. A look
// then reads one run of neighbouring cells in each row.

#include "room/run/bot_sight.h"

static uint32_t cell_along(float cm, float cells_per_cm)
{
    return (uint32_t)float_clamp(cm * cells_per_cm, 0, SIGHTING_GRID_SIDE - 1);
}

static uint32_t cell_of(const BotSight *sightings, Vec2 point)
{
    return cell_along(point.y, sightings->cells_per_cm.y) * SIGHTING_GRID_SIDE +
           cell_along(point.x, sightings->cells_per_cm.x);
}

void bot_sight_add(BotSight *sightings, const View *view, Slot slot, float radius_cm)
{
    const ViewActor *actor = &view->actors.items[slot];
    if (actor->always_relevant || !(actor->hidden || actor->owner_only)) {
        float reach_cm = actor->always_relevant ? INFINITY : actor->cull_distance + radius_cm;
        ARRAY_PUSH(&sightings->added, (Sighting){view->motions.items[slot], reach_cm, slot});
    }
}

void bot_sight_sort(BotSight *sightings, Vec2 world_size)
{
    sightings->cells_per_cm =
        (Vec2){SIGHTING_GRID_SIDE / world_size.x, SIGHTING_GRID_SIDE / world_size.y};
    sightings->longest_reach_cm = 0;
    uint32_t *cursors = sightings->cell_ends;
    memset(cursors, 0, sizeof sightings->cell_ends);

    const Sighting *added = sightings->added.items;
    uint32_t count = sightings->added.count;
    for (uint32_t i = 0; i < count; i++) {
        cursors[cell_of(sightings, added[i].motion.position)]++;
        sightings->longest_reach_cm = float_max(sightings->longest_reach_cm, added[i].reach_cm);
    }
    for (uint32_t cell = 0, start = 0; cell < SIGHTING_GRID_SIDE * SIGHTING_GRID_SIDE; cell++) {
        uint32_t size = cursors[cell];
        cursors[cell] = start;
        start += size;
    }
    ARRAY_RESIZE(&sightings->by_cell, count);
    for (uint32_t i = 0; i < count; i++) {
        sightings->by_cell.items[cursors[cell_of(sightings, added[i].motion.position)]++] =
            added[i];
    }
    sightings->added.count = 0;
}

void bot_sight_look(const BotSight *sightings, Slot self, Vec2 from, Motions *seen,
                    SeenSlots *slots)
{
    Box reach = box_grow((Box){from, from}, sightings->longest_reach_cm);
    uint32_t top_left = cell_of(sightings, reach.min);
    uint32_t bottom_right = cell_of(sightings, reach.max);
    uint32_t width = (bottom_right - top_left) % SIGHTING_GRID_SIDE;

    seen->count = 0;
    if (slots) {
        slots->count = 0;
    }
    for (uint32_t left = top_left; left <= bottom_right; left += SIGHTING_GRID_SIDE) {
        uint32_t end = sightings->cell_ends[left + width];
        for (uint32_t i = left ? sightings->cell_ends[left - 1] : 0; i < end; i++) {
            const Sighting *other = &sightings->by_cell.items[i];
            float distance_squared = vec2_distance_squared(from, other->motion.position);
            if (distance_squared <= other->reach_cm * other->reach_cm && other->slot != self) {
                ARRAY_PUSH(seen, other->motion);
                if (slots) {
                    ARRAY_PUSH(slots, other->slot);
                }
            }
        }
    }
}

void bot_sight_free(BotSight *sightings)
{
    ARRAY_FREE(&sightings->added);
    ARRAY_FREE(&sightings->by_cell);
}
