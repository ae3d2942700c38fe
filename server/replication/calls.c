#include "replication/calls.h"

#include "replication/stream.h"

enum {
    UNRELIABLE_PATIENCE_TICKS = 2 * TICKS_PER_SECOND,
    UNRELIABLE_WAITING_AT_MOST_BYTES = 64 << 10,
};

typedef enum Audience {
    AUDIENCE_ABSENT,
    AUDIENCE_COMING,
    AUDIENCE_READY,
} Audience;

static void pack_call(Broadcast *broadcast, const ViewCall *call, Tick tick, Arena *arena)
{
    arena_reset(arena);
    WireCall *wire = codec_write_call(&call->call, arena);
    wire->tick = tick;
    PackedCall packed = {.actor = call->call.actor,
                         .to_owner = call->to_owner && call->call.actor != NO_ACTOR,
                         .reliable = call->call.reliable,
                         .offset = broadcast->packed_calls.count};
    packed.size = codec_pack(&wire->base, &broadcast->packed_calls);
    ARRAY_PUSH(&broadcast->calls, packed);
}

// Whether this is the world catching up with the oldest early line, which is then forgotten.
static bool settles_early_line(Broadcast *broadcast, const Call *call)
{
    if (broadcast->lines_sent == 0 || call->actor != NO_ACTOR || strcmp(call->name, "say") != 0 ||
        call->argument_count != 1 || call->arguments[0].type != VALUE_TEXT ||
        strcmp(call->arguments[0].text, broadcast->early_lines.items[0]) != 0) {
        return false;
    }
    free(broadcast->early_lines.items[0]);
    ARRAY_SHIFT(&broadcast->early_lines, 1);
    broadcast->lines_sent--;
    return true;
}

void calls_prepare(Broadcast *broadcast, const View *view, bool is_fresh, Arena *arena)
{
    broadcast->calls.count = broadcast->packed_calls.count = 0;
    while (broadcast->lines_sent < broadcast->early_lines.count) {
        Value text = value_text(broadcast->early_lines.items[broadcast->lines_sent++]);
        Call call = {.name = "say", .arguments = &text, .argument_count = 1, .reliable = true};
        pack_call(broadcast, &(ViewCall){call, false}, view->tick, arena);
    }
    for (uint32_t i = 0; is_fresh && i < view->calls.count; i++) {
        if (!settles_early_line(broadcast, &view->calls.items[i].call)) {
            pack_call(broadcast, &view->calls.items[i], view->tick, arena);
        }
    }
}

static const Known *find_actor(const Connection *connection, ActorId actor)
{
    Handle handle = knowledge_find(&connection->knowledge, id_slot(actor));
    const Known *known = handle == NO_HANDLE ? NULL : &connection->knowledge.actors.items[handle];
    return known && known->generation == id_generation(actor) ? known : NULL;
}

static Audience audience_of(const Connection *connection, ActorId actor)
{
    if (actor == NO_ACTOR) {
        return AUDIENCE_READY;
    }
    const Known *known = find_actor(connection, actor);
    // An actor's last words go to those who saw it end.
    if (!known || (!known->relevant && known->departure == DEPARTURE_OUT_OF_VIEW)) {
        return AUDIENCE_ABSENT;
    }
    return known->confirmed ? AUDIENCE_READY : AUDIENCE_COMING;
}

static void hold_new_calls(const Turn *turn)
{
    Connection *connection = turn->connection;
    const Broadcast *broadcast = turn->broadcast;
    // It may wait for a frame in which the player has begun to drive.
    size_t largest_in_frame = turn->connection->options.mtu_bytes - FRAME_HEADER_BYTES -
                              FRAME_WHEEL_BYTES - FRAME_FIELD_BYTES;
    for (uint32_t i = 0; i < broadcast->calls.count; i++) {
        const PackedCall *call = &broadcast->calls.items[i];
        if (audience_of(connection, call->actor) == AUDIENCE_ABSENT ||
            (call->to_owner && !find_actor(connection, call->actor)->owned)) {
            continue;
        }
        CallQueue *queue = call->reliable || call->size > largest_in_frame
                               ? &connection->reliable_calls
                               : &connection->unreliable_calls;
        if (call->reliable || queue->packed.count < UNRELIABLE_WAITING_AT_MOST_BYTES) {
            ARRAY_PUSH(&queue->calls, (HeldCall){call->actor, turn->now, call->size});
            bytes_append(&queue->packed, broadcast->packed_calls.items + call->offset, call->size);
        }
    }
}

void calls_route(const Turn *turn)
{
    hold_new_calls(turn);
    Connection *connection = turn->connection;
    CallQueue *queue = &connection->reliable_calls;
    uint32_t done = 0;
    uint32_t done_bytes = 0;
    for (; done < queue->calls.count; done++) {
        HeldCall call = queue->calls.items[done];
        Audience audience = audience_of(connection, call.actor);
        if (audience == AUDIENCE_COMING ||
            (audience == AUDIENCE_READY && connection->budget.stream_credit <= 0)) {
            break;
        }
        if (audience == AUDIENCE_READY) {
            stream_queue(connection,
                         wire_append_field(&connection->outgoing_bytes, MESSAGE_CALL,
                                           queue->packed.items + done_bytes, call.size));
        }
        done_bytes += call.size;
    }
    ARRAY_SHIFT(&queue->calls, done);
    ARRAY_SHIFT(&queue->packed, done_bytes);
}

void calls_write_unreliable(const Turn *turn, FrameWriter *writer)
{
    CallQueue *queue = &turn->connection->unreliable_calls;
    // Actors keep half of the budget, and while they run short, every other tick whole.
    double kept_credit = frame_writer_credit(writer) / 2;
    bool may_spend = kept_credit > 0 && (!turn->connection->was_short || turn->now % 2 == 0);
    uint32_t kept = 0;
    uint32_t kept_bytes = 0;
    const uint8_t *packed = queue->packed.items;
    for (uint32_t i = 0; i < queue->calls.count; i++) {
        HeldCall call = queue->calls.items[i];
        Audience audience = audience_of(turn->connection, call.actor);
        if (audience == AUDIENCE_READY && may_spend && frame_writer_credit(writer) > kept_credit &&
            frame_writer_make_room(writer, FRAME_FIELD_BYTES + call.size)) {
            frame_write_call(writer, packed, call.size);
        } else if (audience != AUDIENCE_ABSENT &&
                   turn->now - call.held_at < UNRELIABLE_PATIENCE_TICKS) {
            queue->calls.items[kept++] = call;
            memmove(queue->packed.items + kept_bytes, packed, call.size);
            kept_bytes += call.size;
        }
        packed += call.size;
    }
    queue->calls.count = kept;
    queue->packed.count = kept_bytes;
}
