#include "replication/knowledge.h"

#include <string.h>

enum {
    SMALLEST_TABLE = 16,
};

static void rebuild_table(Knowledge *knowledge, uint32_t size)
{
    ARRAY_RESIZE(&knowledge->by_slot, size);
    memset(knowledge->by_slot.items, 0xFF, size * sizeof(Handle));
    for (Handle handle = 0; handle < knowledge->actors.count; handle++) {
        const Known *known = &knowledge->actors.items[handle];
        if (known->generation != 0 && !known->retired) {
            knowledge->by_slot.items[knowledge_probe(knowledge, known->slot)] = handle;
        }
    }
}

// Later entries whose probe passed over the hole move back into it.
static void remove_from_table(Knowledge *knowledge, Slot slot)
{
    Handle *table = knowledge->by_slot.items;
    uint32_t mask = knowledge->by_slot.count - 1;
    uint32_t hole = knowledge_probe(knowledge, slot);
    for (uint32_t at = (hole + 1) & mask; table[at] != NO_HANDLE; at = (at + 1) & mask) {
        uint32_t home = knowledge_home(knowledge, knowledge->actors.items[table[at]].slot);
        if (((at - home) & mask) >= ((at - hole) & mask)) {
            table[hole] = table[at];
            hole = at;
        }
    }
    table[hole] = NO_HANDLE;
    knowledge->present_count--;
}

Knowledge knowledge_create(void)
{
    Knowledge knowledge = {0};
    ARRAY_RESERVE(&knowledge.actors, 1);
    rebuild_table(&knowledge, SMALLEST_TABLE);
    return knowledge;
}

void knowledge_free(Knowledge *knowledge)
{
    ARRAY_FREE(&knowledge->actors);
    ARRAY_FREE(&knowledge->details);
    ARRAY_FREE(&knowledge->free_details);
    ARRAY_FREE(&knowledge->free_handles);
    ARRAY_FREE(&knowledge->owing);
    ARRAY_FREE(&knowledge->by_slot);
}

void knowledge_prefetch(const Knowledge *knowledge, const Slot *slots, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        Handle handle = knowledge->by_slot.items[knowledge_home(knowledge, slots[i])];
        __builtin_prefetch(&knowledge->actors.items[handle == NO_HANDLE ? 0 : handle]);
    }
}

Handle knowledge_add(Knowledge *knowledge, Slot slot, uint32_t generation, Tick beat)
{
    if (++knowledge->present_count > knowledge->by_slot.count / 2) {
        rebuild_table(knowledge, 2 * knowledge->by_slot.count);
    }
    Handle handle = knowledge->actors.count;
    if (knowledge->free_handles.count > 0) {
        handle = knowledge->free_handles.items[--knowledge->free_handles.count];
    } else {
        ARRAY_RESIZE(&knowledge->actors, handle + 1);
        ARRAY_RESIZE(&knowledge->owing, handle / 64 + 1);
    }
    knowledge->by_slot.items[knowledge_probe(knowledge, slot)] = handle;
    knowledge->actors.items[handle] =
        (Known){.slot = slot, .generation = generation, .relevant = true};
    knowledge_owe(knowledge, handle, OWED_SPAWN, beat);
    return handle;
}

static void release(Knowledge *knowledge, Handle handle)
{
    if (knowledge->actors.items[handle].details != 0) {
        ARRAY_PUSH(&knowledge->free_details, knowledge->actors.items[handle].details);
    }
    knowledge->actors.items[handle] = (Known){0};
    ARRAY_PUSH(&knowledge->free_handles, handle);
}

void knowledge_retire(Knowledge *knowledge, Handle handle, Tick beat)
{
    Known *known = &knowledge->actors.items[handle];
    remove_from_table(knowledge, known->slot);
    if (!known->announced) {
        release(knowledge, handle);
        return;
    }
    known->relevant = false;
    known->retired = true;
    known->owed = 0;
    knowledge_owe(knowledge, handle, OWED_DESPAWN, beat);
}

KnownDetails *knowledge_details(Knowledge *knowledge, Handle handle)
{
    Known *known = &knowledge->actors.items[handle];
    if (known->details == 0) {
        if (knowledge->free_details.count == 0) {
            ARRAY_RESIZE(&knowledge->details, knowledge->details.count + 1);
            ARRAY_PUSH(&knowledge->free_details, knowledge->details.count);
        }
        known->details = knowledge->free_details.items[--knowledge->free_details.count];
        knowledge->details.items[known->details - 1] = (KnownDetails){0};
    }
    return &knowledge->details.items[known->details - 1];
}

static void confirm_properties(KnownDetails *details, Tick sent_beat)
{
    if (sent_beat >= details->properties_since && sent_beat > details->properties_acknowledged) {
        details->properties_acknowledged = sent_beat;
    }
}

void knowledge_confirm(Knowledge *knowledge, Handle handle, uint32_t sent, Tick sent_beat)
{
    if (sent & OWED_DESPAWN) {
        release(knowledge, handle);
        return;
    }
    Known *known = &knowledge->actors.items[handle];
    known->confirmed |= (sent & OWED_SPAWN) != 0;
    // A client passes over what it is told about an actor whose spawn it missed.
    if (!known->confirmed || !(sent & (OWED_PROPERTIES | OWED_PARCEL))) {
        return;
    }
    KnownDetails *details = knowledge_details(knowledge, handle);
    if (sent & OWED_PROPERTIES) {
        confirm_properties(details, sent_beat);
    }
    if (sent & OWED_PARCEL && details->parcel != 0 && sent_beat >= details->parcel_sent) {
        details->parcel = 0;
        if (details->parcel_has_properties) {
            confirm_properties(details, details->parcel_sent);
        }
    }
}

void knowledge_lose(Knowledge *knowledge, Handle handle, uint32_t sent, Tick beat)
{
    bool is_retired = knowledge->actors.items[handle].retired;
    knowledge_owe(knowledge, handle, is_retired ? sent & OWED_DESPAWN : sent, beat);
}
