#include "replication/knowledge.h"

Handle knowledge_add(Knowledge *knowledge, Slot slot, uint32_t generation, Tick beat)
{
    Handle handle = knowledge->actors.count;
    if (knowledge->free_handles.count > 0) {
        handle = knowledge->free_handles.items[--knowledge->free_handles.count];
    } else {
        ARRAY_RESIZE(&knowledge->actors, handle + 1);
        ARRAY_RESIZE(&knowledge->owing, handle / 64 + 1);
    }
    knowledge->actors.items[handle] =
        (Known){.slot = slot, .generation = generation, .relevant = true, .since = beat};
    int_map_set(&knowledge->by_slot, slot, handle);
    knowledge_owe(knowledge, handle, OWED_SPAWN, beat);
    return handle;
}

static void release(Knowledge *knowledge, Handle handle)
{
    knowledge->actors.items[handle] = (Known){0};
    ARRAY_PUSH(&knowledge->free_handles, handle);
}

void knowledge_retire(Knowledge *knowledge, Handle handle, Tick beat)
{
    Known *known = &knowledge->actors.items[handle];
    int_map_remove(&knowledge->by_slot, known->slot);
    if (!known->announced) {
        release(knowledge, handle);
        return;
    }
    known->relevant = false;
    known->retired = true;
    known->owed = 0;
    knowledge_owe(knowledge, handle, OWED_DESPAWN, beat);
}

static void confirm_properties(Known *known, Tick sent_beat)
{
    if (sent_beat >= known->properties_since && sent_beat > known->properties_acknowledged) {
        known->properties_acknowledged = sent_beat;
    }
}

void knowledge_confirm(Knowledge *knowledge, Handle handle, uint32_t sent, Tick sent_beat)
{
    Known *known = &knowledge->actors.items[handle];
    if (known->generation == 0 || sent_beat < known->since) {
        return;
    }
    if (sent & OWED_DESPAWN) {
        release(knowledge, handle);
        return;
    }
    known->confirmed |= (sent & OWED_SPAWN) != 0;
    // A client passes over what it is told about an actor whose spawn it missed.
    if (!known->confirmed) {
        return;
    }
    if (sent & OWED_PROPERTIES) {
        confirm_properties(known, sent_beat);
    }
    if (sent & OWED_PARCEL && known->parcel != 0 && sent_beat >= known->parcel_sent) {
        known->parcel = 0;
        if (known->parcel_has_properties) {
            confirm_properties(known, known->parcel_sent);
        }
    }
}

void knowledge_lose(Knowledge *knowledge, Handle handle, uint32_t sent, Tick sent_beat, Tick beat)
{
    const Known *known = &knowledge->actors.items[handle];
    if (known->generation != 0 && sent_beat >= known->since) {
        knowledge_owe(knowledge, handle, known->retired ? sent & OWED_DESPAWN : sent, beat);
    }
}

void knowledge_free(Knowledge *knowledge)
{
    ARRAY_FREE(&knowledge->actors);
    ARRAY_FREE(&knowledge->free_handles);
    int_map_free(&knowledge->by_slot);
    ARRAY_FREE(&knowledge->owing);
}
