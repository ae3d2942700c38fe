// Hash, save and restore all come from the same lists of fields, so they cannot disagree about
// what the state is. A save is each field that is not empty: a header, then its items. A header
// of zeros ends it.

#include "world/state/state.h"

#include <string.h>

#include "base/memory.h"
#include "world/state/core.h"

enum {
    MOST_FIELD_BYTES = 1 << 30 // no stored file can hold more
};

const StateRule POINT_RULES[] = {{RULE_LENGTHS(Vec2, x)}, {RULE_LENGTHS(Vec2, y)}, {0}};
const StateRule ANGLE_RULES[] = {
    {RULE_KIND_FLOATS, "angle", .size = sizeof(float), .low = -360, .high = 360}, {0}};
const StateRule SYMBOL_RULES[] = {{RULE_KIND_SYMBOL, "name", .size = sizeof(Symbol)}, {0}};
const StateRule SLOT_RULES[] = {{RULE_KIND_SLOT, "slot", .size = sizeof(Slot)}, {0}};
const StateRule FLAG_RULES[] = {{RULE_KIND_WHOLE, "flag", .size = sizeof(bool), .high = 1}, {0}};

// Every ARRAY and TABLE is laid out like these, whatever its items. They are copied in and out,
// since C does not let one struct be read as another.
typedef ARRAY(char) AnyArray;
typedef TABLE(char) AnyTable;

_Static_assert(offsetof(AnyTable, capacity) == offsetof(AnyArray, capacity), "a table is an array");

static char *member(const World *world, const System *system, const StateField *field)
{
    return (char *)world->states[system->id] + field->offset;
}

static AnyArray contents(const World *world, const System *system, const StateField *field)
{
    AnyArray array = {member(world, system, field), 1, 1};
    if (field->shape != FIELD_VALUE) {
        memcpy(&array, member(world, system, field), sizeof array);
    }
    return array;
}

const char *state_items(const World *world, const System *system, const StateField *field,
                        uint32_t *count)
{
    AnyArray array = contents(world, system, field);
    *count = array.count;
    return array.items;
}

static SlotIndex *table_index(const World *world, const System *system, const StateField *field)
{
    return (SlotIndex *)(member(world, system, field) + offsetof(AnyTable, index));
}

typedef void FieldVisitor(void *context, const StateField *field, FieldHeader header,
                          const char *items);

static bool is_blank(const StateField *field, AnyArray array)
{
    if (field->shape != FIELD_VALUE) {
        return array.count == 0;
    }
    return array.items[0] == 0 && memcmp(array.items, array.items + 1, field->item_size - 1) == 0;
}

// Blank fields are left out, so a new system changes no hash of a world that does not use it.
static void visit_fields(World *world, bool is_quick, FieldVisitor *visit, void *context)
{
    SYSTEMS_CALL(flush, world)
    for (int id = 0; id < SYSTEM_ID_COUNT; id++) {
        const System *system = world->systems[id];
        for (const StateField *field = system ? system->fields : NULL; field && field->number;
             field++) {
            if (field->slow_flush && is_quick) {
                continue;
            }
            if (field->slow_flush) {
                field->slow_flush(world);
            }
            AnyArray array = contents(world, system, field);
            if (!is_blank(field, array)) {
                FieldHeader header = {(uint16_t)id, field->number, (uint32_t)field->item_size,
                                      array.count};
                visit(context, field, header, array.items);
            }
        }
    }
}

static void hash_field(void *context, const StateField *field, FieldHeader header,
                       const char *items)
{
    uint64_t *hash = context;
    if (!field->unhashed) {
        *hash = hash_bytes(*hash, &header, sizeof header);
        *hash = hash_bytes(*hash, items, header.count * field->item_size);
    }
}

uint64_t world_hash(World *world)
{
    uint64_t hash = 0;
    visit_fields(world, false, hash_field, &hash);
    return hash;
}

uint64_t world_quick_hash(World *world)
{
    uint64_t hash = 0;
    visit_fields(world, true, hash_field, &hash);
    return hash;
}

static void save_field(void *saved, const StateField *field, FieldHeader header, const char *items)
{
    bytes_append(saved, &header, sizeof header);
    bytes_append(saved, items, header.count * field->item_size);
}

void world_save(World *world, Bytes *saved)
{
    visit_fields(world, false, save_field, saved);
    bytes_append(saved, &(FieldHeader){0}, sizeof(FieldHeader));
}

static const StateField *find_field(const World *world, FieldHeader header)
{
    const System *system = header.system < SYSTEM_ID_COUNT ? world->systems[header.system] : NULL;
    for (const StateField *field = system ? system->fields : NULL; field && field->number;
         field++) {
        if (field->number == header.number && field->item_size >= header.item_size) {
            return field;
        }
    }
    return NULL;
}

static bool index_rows(SlotIndex *index, AnyArray rows, size_t row_size)
{
    for (uint32_t row = 0; row < rows.count; row++) {
        Slot slot;
        memcpy(&slot, rows.items + row * row_size, sizeof slot);
        if (slot >= LIMIT_ACTORS || slot_index_get(index, slot) != NO_ROW) {
            return false;
        }
        slot_index_set(index, slot, row);
    }
    return true;
}

static bool read_field(World *world, const StateField *field, FieldHeader header,
                       const uint8_t *items)
{
    const System *system = world->systems[header.system];
    AnyArray array = contents(world, system, field);
    size_t most = field->shape == FIELD_VALUE ? 1 : MOST_FIELD_BYTES / field->item_size;
    if (header.item_size == 0 || header.count > most || !is_blank(field, array)) {
        return false;
    }
    if (field->shape != FIELD_VALUE) {
        free(array.items);
        array =
            (AnyArray){memory_zeroed(header.count, field->item_size), header.count, header.count};
        memcpy(member(world, system, field), &array, sizeof array);
    }
    for (size_t i = 0; i < header.count; i++) {
        memcpy(array.items + i * field->item_size, items + i * header.item_size, header.item_size);
    }
    return field->shape != FIELD_TABLE ||
           index_rows(table_index(world, system, field), array, field->item_size);
}

bool state_read(World *world, const uint8_t *saved, size_t size, Error *error)
{
    for (size_t at = 0;;) {
        FieldHeader header;
        if (size - at < sizeof header) {
            return error_set(error, "the saved world is cut short at byte %zu", at);
        }
        memcpy(&header, saved + at, sizeof header);
        at += sizeof header;
        if (header.number == 0) {
            return at == size || error_set(error, "the saved world is damaged at byte %zu", at);
        }

        const StateField *field = find_field(world, header);
        if (!field) {
            return error_set(error, "the saved world has a field, %u.%u, that this version lacks",
                             header.system, header.number);
        }
        size_t field_size = (size_t)header.count * header.item_size;
        if (field_size > size - at || !read_field(world, field, header, saved + at)) {
            return error_set(error, "%s of the saved world is cut short or damaged", field->name);
        }
        at += field_size;
    }
}

void state_open(World *world, const System *system)
{
    assert(!world->systems[system->id]);
    world->systems[system->id] = system;
    world->states[system->id] = system->size ? memory_zeroed(1, system->size) : world;
    for (const StateField *field = system->fields; field && field->number; field++) {
        if (field->shape == FIELD_TABLE) {
            char *start = member(world, system, field);
            ListedTable table = {start, (uint32_t *)(start + offsetof(AnyTable, count)),
                                 table_index(world, system, field), field->item_size};
            ARRAY_PUSH(&world->tables, table);
        }
    }
}

void state_remove_rows(World *world, Slot slot)
{
    const ListedTable *end = world->tables.items + world->tables.count;
    for (const ListedTable *table = world->tables.items; table < end; table++) {
        if (*table->count > 0) {
            char *rows;
            memcpy(&rows, table->start, sizeof rows);
            table_remove(rows, table->row_size, table->count, table->index, slot);
        }
    }
}

void state_free(World *world, const System *system)
{
    for (const StateField *field = system->fields; field && field->number; field++) {
        if (field->shape != FIELD_VALUE) {
            free(contents(world, system, field).items);
        }
        if (field->shape == FIELD_TABLE) {
            slot_index_free(table_index(world, system, field));
        }
    }
    if (system->size) {
        free(world->states[system->id]);
    }
}

bool state_refuse(Error *error, const char *what)
{
    return error_set(error, "the saved world is damaged: its %s do not fit the rest of it", what);
}

bool state_lists_exactly(World *world, const uint32_t *list, uint32_t count, uint32_t total,
                         bool (*belongs)(const World *world, uint32_t index))
{
    bool *is_listed = ARENA_NEW(&world->scratch, bool, total);
    for (uint32_t i = 0; i < count; i++) {
        if (list[i] >= total || is_listed[list[i]]) {
            return false;
        }
        is_listed[list[i]] = true;
    }
    for (uint32_t index = 0; index < total; index++) {
        if (is_listed[index] != belongs(world, index)) {
            return false;
        }
    }
    return true;
}
