// Walks the slots in order, and cuts what it finds into parts that each fit a datagram.

#include "replication/truth.h"

#include <assert.h>

#include "drover/v1/probe.pb-c.h"
#include "model/protocol.h"

// Sizes are upper bounds.
enum {
    PART_BYTES = PROTOCOL_SMALLEST_MTU - 8,
    HEADER_BYTES = 40,
    ACTOR_BYTES = 17,
    PROPERTY_BYTES = 32, // besides its name and text
    MOST_ACTORS = (PART_BYTES - HEADER_BYTES) / ACTOR_BYTES,
    MOST_PROPERTIES = (PART_BYTES - HEADER_BYTES) / PROPERTY_BYTES,
};

typedef enum Relevance {
    IRRELEVANT,
    MARGINAL,
    RELEVANT,
} Relevance;

typedef struct Part {
    TruthSink *sink;
    void *context;
    size_t bytes;
    Drover__V1__Truth truth;
    uint64_t ids[MOST_ACTORS];
    float x[MOST_ACTORS], y[MOST_ACTORS];
    protobuf_c_boolean marginal[MOST_ACTORS];
    Drover__V1__TrueProperty properties[MOST_PROPERTIES], *property_list[MOST_PROPERTIES];
} Part;

static bool is_owner(const View *view, Slot slot, Observer observer)
{
    return observer.player != NO_PLAYER && view_detail(view, slot)->owner == observer.player;
}

float truth_bounding_radius(const View *view, Slot slot)
{
    const Outline *outline = &view_detail(view, slot)->outline;
    float farthest = 0;
    for (uint32_t i = 0; i < outline->count; i++) {
        farthest = float_max(farthest, vec2_length(outline->points[i]) + outline->thickness / 2);
    }
    if (view->actors.items[slot].components & COMPONENT_BIT(COMPONENT_PEN)) {
        const Value *width = view_find_property(view, slot, "pen.half_width");
        const Value *height = view_find_property(view, slot, "pen.half_height");
        if (width && height) {
            farthest = float_max(farthest, (float)hypot(width->number, height->number));
        }
    }
    return farthest;
}

static Relevance relevance_by_distance(const View *view, Slot slot, Vec2 viewpoint)
{
    const float margin = 1.05f, rounding_cm = 0.5f;
    const ViewActor *actor = &view->actors.items[slot];
    float distance = vec2_distance(viewpoint, view->motions.items[slot].position);
    if (actor->detail != 0) {
        distance -= truth_bounding_radius(view, slot);
    }
    return distance <= actor->cull_distance - rounding_cm            ? RELEVANT
           : distance <= actor->cull_distance * margin + rounding_cm ? MARGINAL
                                                                     : IRRELEVANT;
}

// By the first rule that applies.
static Relevance relevance_of(const View *view, Slot slot, Observer observer)
{
    for (;; slot = id_slot(view_detail(view, slot)->parent)) {
        const ViewActor *actor = &view->actors.items[slot];
        if (actor->always_relevant || is_owner(view, slot, observer)) {
            return RELEVANT;
        }
        if (actor->owner_only) {
            return IRRELEVANT;
        }
        if (view_detail(view, slot)->parent == NO_ACTOR) {
            return actor->hidden || !observer.has_viewpoint
                       ? IRRELEVANT
                       : relevance_by_distance(view, slot, observer.viewpoint);
        }
    }
}

bool truth_includes(const View *view, Slot slot, Observer observer)
{
    return relevance_of(view, slot, observer) != IRRELEVANT;
}

// Sends the part, as covering the slots up to `end_slot`, and starts the next there.
static void send_part(Part *part, Slot end_slot)
{
    part->truth.end_slot = end_slot;
    Drover__V1__ProbeReply reply = DROVER__V1__PROBE_REPLY__INIT;
    reply.body_case = DROVER__V1__PROBE_REPLY__BODY_TRUTH;
    reply.truth = &part->truth;
    uint8_t data[PART_BYTES];
    assert(drover__v1__probe_reply__get_packed_size(&reply) <= sizeof data);
    part->sink(part->context, data, drover__v1__probe_reply__pack(&reply, data));

    Drover__V1__Truth *truth = &part->truth;
    truth->first_slot = end_slot;
    truth->n_ids = truth->n_x = truth->n_y = truth->n_marginal = truth->n_properties = 0;
    part->bytes = HEADER_BYTES;
}

// `next_slot` is the first whose actor has not been listed.
static void make_room(Part *part, size_t bytes, Slot next_slot)
{
    if (part->bytes + bytes > PART_BYTES) {
        send_part(part, next_slot);
    }
    part->bytes += bytes;
}

static void add_actor(Part *part, const View *view, Slot slot, Relevance relevance)
{
    make_room(part, ACTOR_BYTES, slot);
    Drover__V1__Truth *truth = &part->truth;
    part->ids[truth->n_ids++] = view_id(view, slot);
    part->x[truth->n_x++] = view->motions.items[slot].position.x;
    part->y[truth->n_y++] = view->motions.items[slot].position.y;
    part->marginal[truth->n_marginal++] = relevance == MARGINAL;
}

static void add_property(Part *part, const View *view, Slot slot, const ViewProperty *property)
{
    const char *name = view->symbols.items[property->name];
    Value value = property->value;
    size_t text_bytes = strlen(name) + (value.type == VALUE_TEXT ? strlen(value.text) : 0);
    make_room(part, PROPERTY_BYTES + text_bytes, slot + 1);

    Drover__V1__TrueProperty *told = &part->properties[part->truth.n_properties];
    part->property_list[part->truth.n_properties++] = told;
    drover__v1__true_property__init(told);
    told->actor = view_id(view, slot);
    told->name = (char *)name;
    const ViewActor *actor = &view->actors.items[slot];
    float slowest_rate = float_min(actor->update_rate, actor->min_update_rate);
    told->throttle_ticks = (uint32_t)fminf(ceilf(TICKS_PER_SECOND / slowest_rate), 1e9f);
    if (value.type == VALUE_NUMBER) {
        told->value_case = DROVER__V1__TRUE_PROPERTY__VALUE_NUMBER;
        told->number = value.number;
    } else if (value.type == VALUE_BOOLEAN) {
        told->value_case = DROVER__V1__TRUE_PROPERTY__VALUE_BOOLEAN;
        told->boolean = value.boolean;
    } else {
        told->value_case = DROVER__V1__TRUE_PROPERTY__VALUE_TEXT;
        told->text = (char *)value.text;
    }
}

void truth_tell(const View *view, Observer observer, TruthSink *sink, void *context)
{
    Part part = {sink, context, HEADER_BYTES, .truth = DROVER__V1__TRUTH__INIT};
    part.truth.tick = view->tick;
    part.truth.ids = part.ids;
    part.truth.x = part.x;
    part.truth.y = part.y;
    part.truth.marginal = part.marginal;
    part.truth.properties = part.property_list;

    for (Slot slot = 0; slot < view->actors.count; slot++) {
        const ViewActor *actor = &view->actors.items[slot];
        Relevance relevance = actor->generation ? relevance_of(view, slot, observer) : IRRELEVANT;
        if (relevance == IRRELEVANT) {
            continue;
        }
        add_actor(&part, view, slot, relevance);
        const ViewDetail *detail = view_detail(view, slot);
        for (uint32_t i = 0; i < detail->property_count && !actor->dormant; i++) {
            if (!detail->properties[i].owner_only || is_owner(view, slot, observer)) {
                add_property(&part, view, slot, &detail->properties[i]);
            }
        }
    }
    send_part(&part, 1U << SLOT_BITS);
}
