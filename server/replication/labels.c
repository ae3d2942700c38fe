// Tags go as hashes, so that an actor with the most that it can have still fits a datagram.

#include "replication/labels.h"

#include "drover/v1/probe.pb-c.h"
#include "model/protocol.h"

enum {
    PART_BYTES = PROTOCOL_SMALLEST_MTU - 8,
    HEADER_BYTES = 4, // at most, of the reply and of each of its actors
};

typedef struct Entry {
    Drover__V1__Label label;
    char name[ACTOR_NAME_CAPACITY];
    uint32_t tags[LIMIT_TAGS];
} Entry;

static void fill_entry(Entry *entry, const View *view, ActorId id)
{
    const ViewDetail *detail = view_detail(view, id_slot(id));
    view_spell_name(view, view->actors.items[id_slot(id)].name, entry->name);
    for (uint32_t i = 0; i < detail->tag_count; i++) {
        entry->tags[i] = protocol_tag_hash(view->symbols.items[detail->tags[i]]);
    }
    drover__v1__label__init(&entry->label);
    entry->label.actor = id;
    entry->label.name = entry->name;
    entry->label.tags = entry->tags;
    entry->label.n_tags = detail->tag_count;
}

static void send_part(Drover__V1__Labels *labels, TruthSink *sink, void *context)
{
    Drover__V1__ProbeReply reply = DROVER__V1__PROBE_REPLY__INIT;
    reply.body_case = DROVER__V1__PROBE_REPLY__BODY_LABELS;
    reply.labels = labels;
    uint8_t data[PART_BYTES];
    assert(drover__v1__probe_reply__get_packed_size(&reply) <= sizeof data);
    sink(context, data, drover__v1__probe_reply__pack(&reply, data));
    labels->n_actors = 0;
}

void labels_tell(const View *view, const uint64_t *ids, size_t count, TruthSink *sink,
                 void *context)
{
    assert(count <= PROTOCOL_LABELS_AT_ONCE);
    Entry entries[PROTOCOL_LABELS_AT_ONCE];
    Drover__V1__Label *listed[PROTOCOL_LABELS_AT_ONCE];
    Drover__V1__Labels labels = DROVER__V1__LABELS__INIT;
    labels.actors = listed;
    size_t bytes = HEADER_BYTES;
    for (size_t i = 0; i < count; i++) {
        if (!view_has_actor(view, ids[i])) {
            continue;
        }
        fill_entry(&entries[i], view, ids[i]);
        size_t size = HEADER_BYTES + drover__v1__label__get_packed_size(&entries[i].label);
        if (bytes + size > PART_BYTES) {
            send_part(&labels, sink, context);
            bytes = HEADER_BYTES;
        }
        listed[labels.n_actors++] = &entries[i].label;
        bytes += size;
    }
    if (labels.n_actors > 0) {
        send_part(&labels, sink, context);
    }
}
