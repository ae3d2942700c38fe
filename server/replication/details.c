#include "replication/details.h"

#include "replication/stream.h"

static void add_properties(const Turn *turn, const Known *known, Tick acknowledged,
                           WireDetails *details)
{
    Arena *arena = &turn->scratch->arena;
    const ViewDetail *detail = view_detail(turn->view, known->slot);
    Watch *watch = throttle_find(&turn->tracks->throttle, known->slot);
    details->complete = acknowledged == 0 && detail->property_count > 0;
    details->properties = ARENA_NEW(arena, WireProperty *, detail->property_count);
    for (uint32_t i = 0; i < detail->property_count; i++) {
        const ViewProperty *property = &detail->properties[i];
        if ((known->owned || !property->owner_only) &&
            (throttle_read(watch, i, property->value, acknowledged) || details->complete)) {
            WireProperty *wire = ARENA_NEW(arena, WireProperty, 1);
            drover__v1__property__init(wire);
            wire->name = view_symbol_serial(turn->view, property->name);
            wire->value = codec_write_value(property->value, arena);
            wire->shown = property->is_shown;
            details->properties[details->n_properties++] = wire;
        }
    }
}

static void send_parcel(const Turn *turn, Known *known, WireDetails *details)
{
    Connection *connection = turn->connection;
    Arena *arena = &turn->scratch->arena;
    WireParcel parcel = DROVER__V1__PARCEL__INIT;
    // Its number is the place of its first byte in the stream, which tells when it has arrived.
    parcel.number = connection->in_flight.stream_sent + 1;
    parcel.details = details;
    parcel.names = ARENA_NEW(arena, WireName *, details->n_properties);
    for (size_t i = 0; i < details->n_properties; i++) {
        Symbol symbol = details->properties[i]->name;
        if (frame_name_bytes(turn, symbol) > 0) {
            WireName *name = ARENA_NEW(arena, WireName, 1);
            drover__v1__name__init(name);
            name->number = symbol;
            name->text = (char *)view_serial_text(turn->view, symbol);
            parcel.names[parcel.n_names++] = name;
            ARRAY_PUSH(&connection->in_flight.parcel_names, (SentName){parcel.number, symbol});
        }
    }
    stream_send(connection, &SERVER_MESSAGE(PARCEL, .parcel = &parcel));
    KnownDetails *sent = knowledge_details(&connection->knowledge, details->handle);
    sent->parcel = parcel.number;
    sent->parcel_sent = turn->now;
    sent->parcel_has_properties = known->owed & OWED_PROPERTIES;
    known->owed = (known->owed & ~OWED_DETAILS) | OWED_PARCEL;
}

static WireDetails *new_details(const Turn *turn, Handle handle)
{
    WireDetails *details = ARENA_NEW(&turn->scratch->arena, WireDetails, 1);
    drover__v1__details__init(details);
    details->handle = handle;
    return details;
}

static size_t size_in_frame(const Turn *turn, const WireDetails *details)
{
    size_t bytes = FRAME_FIELD_BYTES + protobuf_c_message_get_packed_size(&details->base);
    for (size_t i = 0; i < details->n_properties; i++) {
        bytes += frame_name_bytes(turn, details->properties[i]->name);
    }
    return bytes;
}

// Later changes wait until the parcel has been opened.
static DetailsPlan plan_to_open(const Turn *turn, Handle handle, const Known *known,
                                uint64_t parcel)
{
    if (turn->connection->in_flight.stream_received < parcel) {
        return (DetailsPlan){.is_waiting = true};
    }
    if (!(known->owed & OWED_PARCEL) && (known->confirmed || !(known->owed & OWED_SPAWN))) {
        return (DetailsPlan){0};
    }
    WireDetails *details = new_details(turn, handle);
    details->parcel = parcel;
    return (DetailsPlan){details, size_in_frame(turn, details), OWED_PARCEL, false};
}

DetailsPlan details_plan(const FrameWriter *writer, Handle handle)
{
    const Turn *turn = writer->turn;
    Knowledge *knowledge = &turn->connection->knowledge;
    Known *known = &knowledge->actors.items[handle];
    uint64_t parcel = known->details ? knowledge_details(knowledge, handle)->parcel : 0;
    if (parcel != 0) {
        return plan_to_open(turn, handle, known, parcel);
    }
    known->owed &= ~OWED_PARCEL;
    const ViewDetail *detail = view_detail(turn->view, known->slot);
    if (!known->confirmed) {
        // The client may have nothing yet, so whatever it gets has to be whole.
        known->owed |= (detail->property_count > 0 ? OWED_PROPERTIES : 0) |
                       (detail->outline.count > 0 ? OWED_OUTLINE : 0);
    }
    if (!(known->owed & OWED_DETAILS)) {
        return (DetailsPlan){0};
    }

    WireDetails *details = new_details(turn, handle);
    if (known->owed & OWED_PROPERTIES) {
        add_properties(turn, known, knowledge_details(knowledge, handle)->properties_acknowledged,
                       details);
    }
    if (known->owed & OWED_OUTLINE) {
        details->outline = codec_write_outline(&detail->outline, &turn->scratch->arena);
    }
    if (details->n_properties == 0 && !details->complete && !details->outline) {
        known->owed &= ~OWED_DETAILS;
        return (DetailsPlan){0};
    }

    size_t bytes = size_in_frame(turn, details);
    const size_t beside_bytes =
        FRAME_SPAWN_BYTES + FRAME_NAME_BYTES + LIMIT_NAME_BYTES + FRAME_COURSE_BYTES;
    if (bytes + beside_bytes <= writer->room_bytes) {
        return (DetailsPlan){details, bytes, known->owed & OWED_DETAILS, false};
    }
    if (stream_has_room(turn->connection)) {
        send_parcel(turn, known, details);
    } else {
        turn->connection->was_short = true;
    }
    return (DetailsPlan){.is_waiting = true};
}
