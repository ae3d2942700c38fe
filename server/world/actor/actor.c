#include "world/actor/actor.h"

#include "geometry/trig.h"
#include "world/state/symbols.h"

const char *actor_spell_name(const World *world, Slot slot, char text[ACTOR_NAME_CAPACITY])
{
    ActorName name = actor_at(world, slot)->name;
    return actor_name_spell(symbol_text(world, name.base), name.number, text);
}

void actor_note_change(World *world, Slot slot, uint32_t changes)
{
    Pending *pending = &world->pending;
    uint16_t for_view = (uint16_t)(changes & ~(uint32_t)CHANGE_MOVED);
    if (for_view && !pending->changes.items[slot]) {
        ARRAY_PUSH(&pending->changed, slot);
    }
    pending->changes.items[slot] |= for_view;
    if (actor_at(world, slot)->stage > STAGE_NEW) {
        SYSTEMS_CALL(changed, world, slot, changes)
    }
}

void actor_place(World *world, Slot slot, Motion motion, float heading)
{
    bool moved = !vec2_equal(motion.position, actor_position(world, slot)) ||
                 heading != world->headings.items[slot];
    world->systems[SYSTEM_STEPS]->moving(world, slot);
    world->motions.items[slot] = motion;
    world->headings.items[slot] = heading;
    if (moved) {
        actor_note_change(world, slot, CHANGE_MOVED);
    }
}

Vec2 actor_keep_in_world(const World *world, Slot slot, Vec2 position)
{
    float margin =
        actor_is_body(world, slot) ? -actor_at(world, slot)->radius : (float)LIMIT_WORLD_SIDE_CM;
    return box_clamp(box_grow(world_bounds(world), margin), position);
}

void actor_destroy(World *world, Slot slot, EndReason reason)
{
    Actor *actor = actor_at(world, slot);
    if (actor->stage != STAGE_FREE && !actor->doom && !actor_is_referee(world, slot)) {
        actor->doom = (uint8_t)(1 + reason);
        ARRAY_PUSH(&world->lifecycle.doomed, slot);
    }
}

static int compare_births(const void *a, const void *b, void *world)
{
    uint64_t first = actor_at(world, *(const Slot *)a)->birth;
    uint64_t second = actor_at(world, *(const Slot *)b)->birth;
    return (first > second) - (first < second);
}

void actors_sort_by_birth(World *world, Slot *slots, uint32_t count)
{
    if (count > 1) {
        qsort_r(slots, count, sizeof *slots, compare_births, world);
    }
}

void actors_sort_once_each(World *world, SlotList *list, uint32_t first)
{
    uint32_t end = list->count;
    if (end <= first + 1) {
        return;
    }
    actors_sort_by_birth(world, list->items + first, end - first);
    list->count = first + 1;
    for (uint32_t i = first + 1; i < end; i++) {
        if (list->items[i] != list->items[i - 1]) {
            list->items[list->count++] = list->items[i];
        }
    }
}
