#include "world/route/points.h"

#include "base/int_map.h"
#include "world/actor/actor.h"
#include "world/actor/details.h"

STATE_TYPES_BEGIN
typedef struct Point {
    Slot slot;
    int32_t seats; // negative for no limit
    int32_t targeting, occupying;
    PointKey key;
} Point;
STATE_TYPES_END

typedef struct Points {
    TABLE(Point) rows;
    IntMap by_key;
    bool is_indexed;
    uint64_t changes;
} Points;

static Points *points_of(const World *world)
{
    return world->states[COMPONENT_CONTROL_POINT];
}

static void index_point(const World *world, const Point *point)
{
    IntMap *by_key = &points_of(world)->by_key;
    Slot twin = int_map_get(by_key, point->key);
    if (twin == INT_MAP_ABSENT ||
        actor_at(world, point->slot)->birth < actor_at(world, twin)->birth) {
        int_map_set(by_key, point->key, point->slot);
    }
}

Slot point_find(World *world, PointKey key)
{
    Points *points = points_of(world);
    if (!points->is_indexed) {
        int_map_clear(&points->by_key);
        for (uint32_t i = 0; i < points->rows.count; i++) {
            index_point(world, &points->rows.items[i]);
        }
        points->is_indexed = true;
    }
    Slot slot = int_map_get(&points->by_key, key);
    return slot == INT_MAP_ABSENT ? NO_SLOT : slot;
}

bool point_is_open(const World *world, Slot slot)
{
    return slot != NO_SLOT && actor_is_active(world, slot, COMPONENT_CONTROL_POINT) &&
           !actor_at(world, slot)->doom;
}

PointState point_state(const World *world, Slot slot)
{
    if (!point_is_open(world, slot)) {
        return POINT_ABSENT;
    }
    const Point *point = TABLE_GET(&points_of(world)->rows, slot);
    if (point->seats < 0 || point->targeting + point->occupying < point->seats) {
        return POINT_FREE;
    }
    if (point->targeting == 0) {
        return POINT_OCCUPIED;
    }
    return point->occupying == 0 ? POINT_TARGETED : POINT_MIXED;
}

void point_count_claims(World *world, Slot slot, int targeting, int occupying)
{
    Point *point = TABLE_FIND(&points_of(world)->rows, slot);
    if (!point) {
        return;
    }
    point->targeting += targeting;
    point->occupying += occupying;
    int32_t claims = point->targeting + point->occupying;
    assert(point->targeting >= 0 && point->occupying >= 0);
    assert(point->seats < 0 || claims <= point->seats);
    property_show(world, slot, "control_point.claims", value_number(claims));
}

uint64_t points_version(const World *world)
{
    return points_of(world)->changes + 1;
}

static void note_change(World *world, Slot slot)
{
    (void)slot;
    points_of(world)->changes++;
}

static void point_add(World *world, Slot slot, const ActorDef *def)
{
    Points *points = points_of(world);
    char name[ACTOR_NAME_CAPACITY];
    Point *point = TABLE_ADD(&points->rows, slot);
    point->seats = def->control_point.max_actors;
    point->key = point_key(actor_spell_name(world, slot, name));
    if (points->is_indexed) {
        index_point(world, point);
    }
    note_change(world, slot);
    property_show(world, slot, "control_point.claims", value_number(0));
    property_show(world, slot, "control_point.max_actors",
                  value_number(def->control_point.max_actors));
    property_show(world, slot, "control_point.reach", value_number(def->control_point.reach));
}

void point_note_name(World *world, Slot slot)
{
    Points *points = points_of(world);
    Point *point = TABLE_FIND(&points->rows, slot);
    if (point) {
        char name[ACTOR_NAME_CAPACITY];
        point->key = point_key(actor_spell_name(world, slot, name));
        points->is_indexed = false;
        note_change(world, slot);
    }
}

static void point_remove(World *world, Slot slot)
{
    Points *points = points_of(world);
    TABLE_REMOVE(&points->rows, slot);
    points->is_indexed = false; // another point may have the same name
    note_change(world, slot);
}

static void points_close(World *world)
{
    int_map_free(&points_of(world)->by_key);
}

static bool points_restored(World *world, Error *error)
{
    (void)error;
    Points *points = points_of(world);
    for (uint32_t i = 0; i < points->rows.count; i++) {
        points->rows.items[i].targeting = points->rows.items[i].occupying = 0;
    }
    return true;
}

bool point_restore_claim(World *world, Slot slot, bool is_there)
{
    Point *point = TABLE_FIND(&points_of(world)->rows, slot);
    if (!point) {
        return slot == NO_SLOT;
    }
    ++*(is_there ? &point->occupying : &point->targeting);
    return point->seats < 0 || point->targeting + point->occupying <= point->seats;
}

static const StateField FIELDS[] = {
    {STATE_TABLE(1, Points, rows), .for_each = COMPONENT_BIT(COMPONENT_CONTROL_POINT)},
    {0},
};

const System CONTROL_POINT_SYSTEM = {
    .id = COMPONENT_CONTROL_POINT,
    .size = sizeof(Points),
    .fields = FIELDS,
    .restored = points_restored,
    .close = points_close,
    .serves = COMPONENT_BIT(COMPONENT_CONTROL_POINT),
    .add = point_add,
    .start = note_change,
    .stop = note_change,
    .remove = point_remove,
};
