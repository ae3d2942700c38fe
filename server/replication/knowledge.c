#include "replication/knowledge.h"

#include <assert.h>

Knowledge knowledge_create(void)
{
    return (Knowledge){.by_slot = slot_map_create()};
}

void knowledge_free(Knowledge *knowledge)
{
    ARRAY_FREE(&knowledge->actors);
    ARRAY_FREE(&knowledge->slots);
    ARRAY_FREE(&knowledge->details);
    ARRAY_FREE(&knowledge->free_details);
    ARRAY_FREE(&knowledge->free_handles);
    ARRAY_FREE(&knowledge->owing);
    slot_map_free(&knowledge->by_slot);
    names_free(&knowledge->names);
    ARRAY_FREE(&knowledge->palette);
}

void knowledge_reserve(Knowledge *knowledge, uint32_t count)
{
    ARRAY_RESERVE(&knowledge->actors, count);
    ARRAY_RESERVE(&knowledge->slots, count);
    slot_map_reserve(&knowledge->by_slot, count);
}

Handle knowledge_add(Knowledge *knowledge, Slot slot, uint32_t generation, Tick now)
{
    assert(generation != 0 && knowledge_find(knowledge, slot) == NO_HANDLE);
    Handle handle = knowledge->actors.count;
    if (knowledge->free_handles.count > 0) {
        handle = knowledge->free_handles.items[--knowledge->free_handles.count];
    } else {
        ARRAY_RESIZE(&knowledge->actors, handle + 1);
        ARRAY_RESIZE(&knowledge->slots, handle + 1);
        ARRAY_RESIZE(&knowledge->owing, handle / 64 + 1);
    }
    slot_map_set(&knowledge->by_slot, slot, handle);
    knowledge->slots.items[handle] = slot + 1;
    knowledge->actors.items[handle] =
        (Known){.slot = slot, .generation = generation, .relevant = true};
    knowledge_owe(knowledge, handle, OWED_SPAWN, now);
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

void knowledge_retire(Knowledge *knowledge, Handle handle, Tick now)
{
    Known *known = &knowledge->actors.items[handle];
    assert(known->generation != 0 && !known->retired);
    slot_map_remove(&knowledge->by_slot, known->slot);
    knowledge->slots.items[handle] = 0;
    if (!known->announced) {
        release(knowledge, handle);
        return;
    }
    known->relevant = false;
    known->retired = true;
    known->owed = 0;
    knowledge_owe(knowledge, handle, OWED_DESPAWN, now);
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

static void confirm_properties(KnownDetails *details, Tick sent_at)
{
    if (sent_at >= details->properties_since && sent_at > details->properties_acknowledged) {
        details->properties_acknowledged = sent_at;
    }
}

void knowledge_confirm(Knowledge *knowledge, Handle handle, uint32_t sent, Tick sent_at)
{
    if (sent & OWED_DESPAWN) {
        assert(knowledge->actors.items[handle].retired);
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
        confirm_properties(details, sent_at);
    }
    if (sent & OWED_PARCEL && details->parcel != 0 && sent_at >= details->parcel_sent) {
        details->parcel = 0;
        if (details->parcel_has_properties) {
            confirm_properties(details, details->parcel_sent);
        }
    }
}

void knowledge_lose(Knowledge *knowledge, Handle handle, uint32_t sent, Tick now)
{
    bool is_retired = knowledge->actors.items[handle].retired;
    knowledge_owe(knowledge, handle, is_retired ? sent & OWED_DESPAWN : sent, now);
}
