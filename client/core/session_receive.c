// Hands each of the server's messages to its part of the session. Frames may be lost or come late,
// so they are numbered; the stream is reliable, so it is acknowledged by a count of its bytes.

#include "core/content.h"
#include "core/plain_frame.h"
#include "core/session_state.h"

enum {
    USUAL_UNPACKED_BYTES = 8 << 10
};

static bool receive_herder(Session *session, const WireHerder *herder, double now_s)
{
    if (!herder) {
        session->prediction.herder = NO_ACTOR;
        return true;
    }
    if (!codec_is_length(herder->x) || !codec_is_length(herder->y) ||
        !codec_is_length(herder->vx) || !codec_is_length(herder->vy)) {
        return false;
    }
    // A replay of a player's own messages has made none of the steers that they speak of.
    uint64_t newest = session->prediction.newest;
    session->status.input_applied = herder->steer < newest ? herder->steer : newest;
    session->status.prediction_error_cm =
        prediction_correct(&session->prediction, &session->replica, herder->actor,
                           (Motion){{herder->x, herder->y}, {herder->vx, herder->vy}},
                           session->status.input_applied, now_s);
    return true;
}

// A frame is of use only once the scene is known, and only if none newer has been applied.
static bool is_wanted(const Session *session, const WireFrame *frame)
{
    return session->stream_bytes > 0 && frame->sequence > session->acknowledged;
}

static bool receive_frame(Session *session, const WireFrame *frame, Arena *arena, double now_s)
{
    uint64_t skipped = frame->sequence - session->acknowledged - 1;
    uint64_t skipped_bits = skipped < WIRE_MISSED_BITS ? (UINT64_C(1) << skipped) - 1 : UINT64_MAX;
    session->missed =
        skipped_bits | (skipped + 1 < WIRE_MISSED_BITS ? session->missed << (skipped + 1) : 0);
    session->acknowledged = frame->sequence;
    session->status.frames_applied++;
    session->status.frames_missed += skipped;
    if (!replica_apply_frame(&session->replica, frame, arena)) {
        return false;
    }
    drawn_clock_note_frame(&session->clock, frame->tick, now_s);
    return receive_herder(session, frame->herder, now_s);
}

static bool receive_streamed(Session *session, const WireServerMessage *message, size_t size,
                             Arena *arena)
{
    Replica *replica = &session->replica;
    bool is_first = session->stream_bytes == 0;
    if (session->status.state != SESSION_JOINED ||
        (is_first && message->body_case != DROVER__V1__SERVER_MESSAGE__BODY_SCENE)) {
        return false;
    }
    session->stream_bytes += size;
    switch (message->body_case) {
    case DROVER__V1__SERVER_MESSAGE__BODY_SCENE:
        return replica_apply_scene(replica, message->scene);
    case DROVER__V1__SERVER_MESSAGE__BODY_WALL_CHUNK:
        return replica_apply_wall_chunk(replica, message->wall_chunk);
    case DROVER__V1__SERVER_MESSAGE__BODY_STANDING:
        return replica_apply_standing(replica, message->standing);
    case DROVER__V1__SERVER_MESSAGE__BODY_PARCEL:
        return replica_hold_parcel(replica, message->parcel);
    default:
        return replica_apply_call(replica, message->call, true, arena);
    }
}

static bool dispatch(Session *session, const WireServerMessage *message, size_t size, Arena *arena,
                     double now_s)
{
    switch (message->body_case) {
    case DROVER__V1__SERVER_MESSAGE__BODY_FRAME:
        return !is_wanted(session, message->frame) ||
               receive_frame(session, message->frame, arena, now_s);
    case DROVER__V1__SERVER_MESSAGE__BODY_CHALLENGE:
        return session_receive_challenge(session, message->challenge);
    case DROVER__V1__SERVER_MESSAGE__BODY_WELCOME:
        return session_receive_welcome(session, message->welcome, now_s);
    case DROVER__V1__SERVER_MESSAGE__BODY_GOODBYE:
        session_receive_goodbye(session, message->goodbye);
        return true;
    case DROVER__V1__SERVER_MESSAGE__BODY_PONG:
        if (message->pong <= session_ping_for(session, now_s)) {
            session->status.round_trip_s =
                (double)(session_ping_for(session, now_s) - message->pong) / 1e6;
        }
        return true;
    case DROVER__V1__SERVER_MESSAGE__BODY_PROBE:
        if (session->options.probe) {
            session->options.probe(session->options.context, message->probe.data,
                                   message->probe.len);
        }
        return true;
    case DROVER__V1__SERVER_MESSAGE__BODY__NOT_SET:
        return true; // from a later version
    default:
        return receive_streamed(session, message, size, arena);
    }
}

static void count_bytes(Session *session, const WireServerMessage *message, const uint8_t *data,
                        size_t size)
{
    uint64_t *bytes = session->status.content_bytes;
    switch (message->body_case) {
    case DROVER__V1__SERVER_MESSAGE__BODY_PROBE:
        return;
    case DROVER__V1__SERVER_MESSAGE__BODY_FRAME:
        if (is_wanted(session, message->frame)) {
            content_count_frame(data, size, bytes);
        } else {
            bytes[CONTENT_FRAMING] += size;
        }
        break;
    case DROVER__V1__SERVER_MESSAGE__BODY_PARCEL:
        bytes[CONTENT_PROPERTIES] += size;
        break;
    case DROVER__V1__SERVER_MESSAGE__BODY_CALL:
        bytes[CONTENT_CALLS] += size;
        break;
    default:
        bytes[CONTENT_CONTROL] += size;
    }
    session->status.bytes_received += size;
}

void session_receive(Session *session, const uint8_t *data, size_t size, double now_s)
{
    if (session->status.state == SESSION_ENDED) {
        return;
    }
    // In a process with many sessions only the stack is sure to be in the cache.
    _Alignas(max_align_t) uint8_t buffer[USUAL_UNPACKED_BYTES];
    Arena arena = arena_in_buffer(buffer, sizeof buffer);
    session->status.heard_s = now_s;
    PlainFrame plain;
    const WireServerMessage *message =
        plain_frame_unpack(data, size, &plain)
            ? &SERVER_MESSAGE(FRAME, .frame = &plain.frame)
            : codec_unpack(&drover__v1__server_message__descriptor, data, size, &arena);
    if (message) {
        count_bytes(session, message, data, size);
    }
    if (!message || !dispatch(session, message, size, &arena, now_s)) {
        session_end(session, REFUSAL_BAD_MESSAGE,
                    "the server sent a message that breaks the protocol");
    }
    arena_free(&arena);
}
