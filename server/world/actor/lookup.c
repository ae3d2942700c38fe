// Each name, tag and spawner has a list of actors. Nothing is taken out when an actor goes or
// loses a tag: a list is compacted when it is read, or when it has doubled.

#include "world/actor/lookup.h"

#include <ctype.h>

#include "base/int_map.h"
#include "world/actor/actor.h"
#include "world/actor/details.h"
#include "world/state/symbols.h"

typedef enum Relation {
    BY_NAME,
    BY_TAG,
    BY_SPAWNER,
} Relation;

typedef struct Group {
    Relation relation;
    Symbol symbol;
    SlotList slots;
    uint32_t compacted_count;
} Group;

typedef struct Lookup {
    ARRAY(Group) groups;
    IntMap by_key;
    SlotList first;
} Lookup;

static bool belongs(const World *world, const Group *group, Slot slot)
{
    const Actor *actor = actor_at(world, slot);
    if (actor->stage == STAGE_FREE) {
        return false;
    }
    if (group->relation == BY_TAG) {
        return actor_has_tag(world, slot, group->symbol);
    }
    return actor->name.base == group->symbol &&
           (actor->name.number > 0) == (group->relation == BY_SPAWNER);
}

static void compact(World *world, Group *group)
{
    Slot *slots = group->slots.items;
    uint32_t kept = 0;
    bool is_sorted = true;
    for (uint32_t i = 0; i < group->slots.count; i++) {
        if (belongs(world, group, slots[i])) {
            is_sorted &= kept == 0 ||
                         actor_at(world, slots[kept - 1])->birth < actor_at(world, slots[i])->birth;
            slots[kept++] = slots[i];
        }
    }
    group->slots.count = kept;
    if (!is_sorted) {
        // A slot that was reused within the group is now listed twice.
        actors_sort_once_each(world, &group->slots, 0);
    }
    group->compacted_count = group->slots.count;
}

static uint64_t group_key(Relation relation, Symbol symbol)
{
    return (uint64_t)relation << 32 | symbol;
}

static void join(World *world, Relation relation, Symbol symbol, Slot slot)
{
    Lookup *lookup = world->states[SYSTEM_LOOKUP];
    uint32_t index = int_map_get(&lookup->by_key, group_key(relation, symbol));
    if (index == INT_MAP_ABSENT) {
        index = lookup->groups.count;
        ARRAY_PUSH(&lookup->groups, (Group){.relation = relation, .symbol = symbol});
        int_map_set(&lookup->by_key, group_key(relation, symbol), index);
    }
    Group *group = &lookup->groups.items[index];
    ARRAY_PUSH(&group->slots, slot);
    if (group->slots.count > 2 * group->compacted_count + 4) {
        compact(world, group);
    }
}

void lookup_note_name(World *world, Slot slot)
{
    ActorName name = actor_at(world, slot)->name;
    if (name.base != NO_SYMBOL) {
        join(world, name.number ? BY_SPAWNER : BY_NAME, name.base, slot);
    }
}

static void note_tags(World *world, Slot slot)
{
    uint32_t count;
    const Symbol *tags = actor_tags(world, slot, &count);
    for (uint32_t i = 0; i < count; i++) {
        join(world, BY_TAG, tags[i], slot);
    }
}

void actor_set_tags(World *world, Slot slot, NameList tags)
{
    details_store_tags(world, slot, tags);
    note_tags(world, slot);
}

static Group *find_group(World *world, Relation relation, const char *text)
{
    Lookup *lookup = world->states[SYSTEM_LOOKUP];
    uint32_t index = int_map_get(&lookup->by_key, group_key(relation, symbol_find(world, text)));
    return index == INT_MAP_ABSENT ? NULL : &lookup->groups.items[index];
}

static bool is_findable(const World *world, Slot slot)
{
    return actor_at(world, slot)->stage >= STAGE_PREPARING && !actor_at(world, slot)->doom;
}

static void append_group(World *world, Relation relation, const char *text, SlotList *found)
{
    Group *group = find_group(world, relation, text);
    if (!group) {
        return;
    }
    compact(world, group);
    for (uint32_t i = 0; i < group->slots.count; i++) {
        if (is_findable(world, group->slots.items[i])) {
            ARRAY_PUSH(found, group->slots.items[i]);
        }
    }
}

// Splits "barn.7" into "barn" and 7. Returns 0 for any other form.
static uint32_t split_number(const char *name, char base[ACTOR_NAME_CAPACITY])
{
    const char *dot = strrchr(name, '.');
    if (!dot || dot - name >= ACTOR_NAME_CAPACITY || !isdigit((uint8_t)dot[1]) || dot[1] == '0') {
        return 0;
    }
    char *end;
    unsigned long long number = strtoull(dot + 1, &end, 10);
    memcpy(base, name, (size_t)(dot - name));
    base[dot - name] = '\0';
    return *end == '\0' && number <= UINT32_MAX ? (uint32_t)number : 0;
}

// A spawner's actors are numbered in order of birth, so a compact list can be bisected. It is
// compacted again only if it has grown, or if the search meets an entry that has gone stale.
static Slot find_numbered(World *world, Group *group, uint32_t number)
{
    if (group->slots.count != group->compacted_count) {
        compact(world, group);
    }
    uint32_t low = 0;
    uint32_t high = group->slots.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        Slot slot = group->slots.items[middle];
        if (!belongs(world, group, slot)) {
            compact(world, group);
            low = 0;
            high = group->slots.count;
        } else if (actor_at(world, slot)->name.number == number) {
            return slot;
        } else if (actor_at(world, slot)->name.number < number) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return NO_SLOT;
}

void lookup_named(World *world, const char *name, SlotList *found)
{
    append_group(world, BY_NAME, name, found);

    char base[ACTOR_NAME_CAPACITY];
    uint32_t number = split_number(name, base);
    Group *group = number ? find_group(world, BY_SPAWNER, base) : NULL;
    Slot slot = group ? find_numbered(world, group, number) : NO_SLOT;
    if (slot != NO_SLOT && is_findable(world, slot)) {
        ARRAY_PUSH(found, slot);
    }
}

void lookup_tagged(World *world, const char *tag, SlotList *found)
{
    if (strcmp(tag, "*") != 0) {
        append_group(world, BY_TAG, tag, found);
        return;
    }
    uint32_t first = found->count;
    for (Slot slot = 0; slot < world->actors.count; slot++) {
        if (is_findable(world, slot) && !actor_is_referee(world, slot)) {
            ARRAY_PUSH(found, slot);
        }
    }
    actors_sort_once_each(world, found, first);
}

void lookup_spawned_by(World *world, const char *spawner, SlotList *found)
{
    append_group(world, BY_SPAWNER, spawner, found);
}

Slot lookup_one(World *world, const char *name)
{
    Lookup *lookup = world->states[SYSTEM_LOOKUP];
    lookup->first.count = 0;
    lookup_named(world, name, &lookup->first);
    return lookup->first.count ? lookup->first.items[0] : NO_SLOT;
}

static void lookup_close(World *world)
{
    Lookup *lookup = world->states[SYSTEM_LOOKUP];
    for (uint32_t i = 0; i < lookup->groups.count; i++) {
        ARRAY_FREE(&lookup->groups.items[i].slots);
    }
    ARRAY_FREE(&lookup->groups);
    ARRAY_FREE(&lookup->first);
    int_map_free(&lookup->by_key);
}

static bool lookup_restored(World *world, Error *error)
{
    (void)error;
    for (Slot slot = 0; slot < world->actors.count; slot++) {
        lookup_note_name(world, slot);
        note_tags(world, slot);
    }
    return true;
}

const System LOOKUP_SYSTEM = {
    .id = SYSTEM_LOOKUP,
    .size = sizeof(Lookup),
    .close = lookup_close,
    .restored = lookup_restored,
};
