// Requests and answers may be lost, so each actor is asked about again after a while: soon if it is
// still unknown, and otherwise to learn of any new tags.

#include "bots/labels.h"

#include "bots/queries.h"

static const double RETRY_S = 0.3;
static const double REFRESH_S = 1;

static Label *find_slot(const Labels *labels, ActorId id)
{
    uint32_t index = int_map_get(&labels->by_slot, id_slot(id));
    return index == INT_MAP_ABSENT ? NULL : &labels->all.items[index];
}

// Null if a newer actor has taken its slot.
static Label *find_or_add(Labels *labels, ActorId id)
{
    Label *label = find_slot(labels, id);
    if (!label) {
        int_map_set(&labels->by_slot, id_slot(id), labels->all.count);
        ARRAY_PUSH(&labels->all, (Label){.id = id});
        return &labels->all.items[labels->all.count - 1];
    }
    if (label->id < id) {
        free(label->name);
        *label = (Label){.id = id, .tags = label->tags};
    }
    return label->id == id ? label : NULL;
}

bool labels_query(Labels *labels, Session *session, double now_s)
{
    const Replica *replica = session_replica(session);
    uint64_t ids[PROTOCOL_LABELS_AT_ONCE];
    size_t wanted = 0;
    bool knows_all = true;
    for (int pass = 0; pass < 2; pass++) { // the unknown first
        for (uint32_t i = 0, count = replica_actor_count(replica); i < count; i++) {
            Label *label = find_or_add(labels, replica_actor(replica, i)->id);
            knows_all &= !label || label->name;
            if (label && (pass == 1 || !label->name) && label->next_query_s <= now_s &&
                wanted < PROTOCOL_LABELS_AT_ONCE) {
                label->next_query_s = now_s + RETRY_S;
                ids[wanted++] = label->id;
            }
        }
    }
    if (wanted > 0) {
        query_labels(session, ids, wanted);
    }
    return knows_all;
}

void labels_take(Labels *labels, const Drover__V1__Labels *answer, double now_s)
{
    for (size_t i = 0; i < answer->n_actors; i++) {
        const Drover__V1__Label *told = answer->actors[i];
        Label *label = find_slot(labels, told->actor);
        if (!label || label->id != told->actor) {
            continue;
        }
        free(label->name);
        label->name = memory_copy_text(told->name);
        label->next_query_s = now_s + REFRESH_S;
        label->tags.count = 0;
        for (size_t tag = 0; tag < told->n_tags; tag++) {
            ARRAY_PUSH(&label->tags, told->tags[tag]);
        }
    }
}

const Label *labels_find(const Labels *labels, ActorId id)
{
    const Label *label = find_slot(labels, id);
    return label && label->id == id && label->name ? label : NULL;
}

bool label_has_tag(const Label *label, const char *tag)
{
    uint32_t wanted = protocol_tag_hash(tag);
    for (uint32_t i = 0; i < label->tags.count; i++) {
        if (label->tags.items[i] == wanted) {
            return true;
        }
    }
    return false;
}

void labels_free(Labels *labels)
{
    for (uint32_t i = 0; i < labels->all.count; i++) {
        free(labels->all.items[i].name);
        ARRAY_FREE(&labels->all.items[i].tags);
    }
    ARRAY_FREE(&labels->all);
    int_map_free(&labels->by_slot);
    *labels = (Labels){0};
}
