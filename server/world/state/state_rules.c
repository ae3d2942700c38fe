// Members are read as bytes here, since even loading a bool that is neither 0 nor 1 is undefined.

#include "world/state/state_rules.h"

#include "base/text.h"
#include "world/state/state.h"
#include "world/state/symbols.h"

typedef struct Inspection {
    World *world;
    bool *is_taken; // for each word of the heap
} Inspection;

static const char *find_fault(Inspection *inspection, const StateRule *rules, const char *item);

static bool is_within(const StateRule *rule, double value)
{
    return value >= rule->low && value <= rule->high;
}

static bool floats_are_within(const StateRule *rule, const char *member)
{
    for (size_t at = 0; at < rule->size; at += sizeof(float)) {
        float value;
        memcpy(&value, member + at, sizeof value);
        if (!is_within(rule, value)) {
            return false;
        }
    }
    return true;
}

static bool is_text(const char *text, size_t capacity)
{
    size_t size = strnlen(text, capacity);
    return size < capacity && text_is_utf8(text, size);
}

static bool is_in_use(const World *world, uint64_t slot)
{
    return slot < world->actors.count && actor_at(world, (Slot)slot)->stage != STAGE_FREE;
}

static bool is_past_or_present(const World *world, ActorId id)
{
    return id == NO_ACTOR ||
           (id_slot(id) < world->actors.count && id <= actor_id(world, id_slot(id)));
}

static bool block_is_sound(Inspection *inspection, const StateRule *rule, const char *member)
{
    const Heap *heap = &inspection->world->heap;
    Block block;
    memcpy(&block, member, sizeof block);
    size_t count = block.size / rule->item_size;
    if (block.size % rule->item_size != 0 || !is_within(rule, (double)count) ||
        !heap_mark_block(heap, block, inspection->is_taken)) {
        return false;
    }
    const char *items = heap_at(heap, block);
    if (rule->kind == RULE_KIND_TEXT_BLOCK) {
        return is_text(items, block.size);
    }
    for (size_t i = 0; i < count; i++) {
        if (find_fault(inspection, rule->items, items + i * rule->item_size)) {
            return false;
        }
    }
    return true;
}

static bool holds(Inspection *inspection, const StateRule *rule, const char *member)
{
    // Saves are little-endian, as is every machine that drover runs on.
    union {
        uint64_t whole;
        double number;
    } value = {0};
    memcpy(&value, member, rule->size < sizeof value ? rule->size : sizeof value);
    switch (rule->kind) {
    case RULE_KIND_WHOLE:
        return is_within(rule, (double)value.whole);
    case RULE_KIND_FLOATS:
        return floats_are_within(rule, member);
    case RULE_KIND_FINITE:
        return isfinite(value.number);
    case RULE_KIND_SYMBOL:
        return symbol_exists(inspection->world, (Symbol)value.whole);
    case RULE_KIND_SLOT:
        return is_in_use(inspection->world, value.whole);
    case RULE_KIND_ID:
        return is_past_or_present(inspection->world, value.whole);
    case RULE_KIND_TEXT:
        return is_text(member, rule->size);
    default:
        return block_is_sound(inspection, rule, member);
    }
}

// The name of the first member that breaks its rule, or null.
static const char *find_fault(Inspection *inspection, const StateRule *rules, const char *item)
{
    for (const StateRule *rule = rules; rule && rule->kind; rule++) {
        if ((!rule->applies || rule->applies(item)) &&
            !holds(inspection, rule, item + rule->offset)) {
            return rule->name;
        }
    }
    return NULL;
}

static bool may_have_row(const World *world, const StateField *field, const char *row)
{
    Slot slot;
    memcpy(&slot, row, sizeof slot);
    ComponentSet needed = field->for_each | field->only_for;
    return is_in_use(world, slot) && (!needed || actor_at(world, slot)->components & needed);
}

static uint32_t count_actors_with(const World *world, ComponentSet components)
{
    uint32_t count = 0;
    for (Slot slot = 0; slot < world->actors.count; slot++) {
        count += (actor_at(world, slot)->components & components) != 0;
    }
    return count;
}

static bool check_field(Inspection *inspection, const System *system, const StateField *field,
                        Error *error)
{
    const World *world = inspection->world;
    uint32_t count;
    const char *item = state_items(world, system, field, &count);
    for (uint32_t i = 0; i < count; i++, item += field->item_size) {
        const char *fault = field->shape == FIELD_TABLE && !may_have_row(world, field, item)
                                ? "slot"
                                : find_fault(inspection, field->rules, item);
        if (fault) {
            return error_set(error, "the saved world is damaged: item %u of %s has a bad \"%s\"", i,
                             field->name, fault);
        }
    }
    return !field->for_each || count == count_actors_with(world, field->for_each) ||
           error_set(error, "the saved world is damaged: %s lacks an actor", field->name);
}

bool state_admit(World *world, Error *error)
{
    Inspection inspection = {world, ARENA_NEW(&world->scratch, bool, world->heap.words.count)};
    if (!heap_mark_free_blocks(&world->heap, inspection.is_taken)) {
        return state_refuse(error, "free blocks");
    }
    for (const System *const *system = SYSTEMS; *system; system++) {
        for (const StateField *field = (*system)->fields; field && field->number; field++) {
            if (!check_field(&inspection, *system, field, error)) {
                return false;
            }
        }
        if ((*system)->restored && !(*system)->restored(world, error)) {
            return false;
        }
    }
    return true;
}
