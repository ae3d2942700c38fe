// Opens each message from the server, and hands it to the part of the session that it is for.
//
// Frames may be lost or come late, so they are numbered. The stream is reliable, so it is
// acknowledged by a count of its bytes.

#include "base/text.h"
#include "session/internal.h"
#include "session/plain_frame.h"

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
        !codec_is_length(herder->vx) || !codec_is_length(herder->vy) ||
        !codec_is_length(herder->heading) || !codec_is_length(herder->speed) ||
        !codec_is_length(herder->max_speed) || herder->max_speed < 0) {
        return false;
    }
    // A replay of a player's own messages has made none of the steers that they speak of.
    uint64_t newest = session->prediction.newest;
    session->status.input_applied = herder->steer < newest ? herder->steer : newest;
    Chassis chassis = {
        {{herder->x, herder->y}, {herder->vx, herder->vy}}, herder->heading, herder->speed};
    HerderState truth = {herder->actor, herder->vehicle, chassis, herder->max_speed};
    session->status.prediction_error_cm = prediction_correct(
        &session->prediction, &session->replica, truth, session->status.input_applied, now_s);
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

static void request_files(Session *session)
{
    const Art *art = &session->art.art;
    ProtobufCBinaryData hashes[WIRE_HASHES_AT_MOST];
    WireFileRequest request = DROVER__V1__FILE_REQUEST__INIT;
    request.hashes = hashes;
    for (uint32_t i = 0; i < art->file_count; i++) {
        if (scene_art_lacks(&session->art, &art->files[i])) {
            hashes[request.n_hashes++] =
                (ProtobufCBinaryData){FILE_HASH_BYTES, (uint8_t *)art->files[i].hash.bytes};
        }
        bool is_last = i + 1 == art->file_count;
        if (request.n_hashes == WIRE_HASHES_AT_MOST || (is_last && request.n_hashes > 0)) {
            session_send(session, CHANNEL_RELIABLE,
                         &CLIENT_MESSAGE(FILE_REQUEST, .file_request = &request));
            request.n_hashes = 0;
        }
    }
}

static bool receive_scene(Session *session, const WireScene *scene)
{
    uint32_t serial = session->art.serial;
    bool valid = codec_read_controls(scene->controls, &session->screen.controls) &&
                 replica_apply_scene(&session->replica, scene) &&
                 scene_art_apply(&session->art, scene->art);
    if (session->art.serial != serial) {
        request_files(session);
    }
    return valid;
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
        return receive_scene(session, message->scene);
    case DROVER__V1__SERVER_MESSAGE__BODY_FILE_CHUNK:
        return scene_art_apply_chunk(&session->art, message->file_chunk);
    case DROVER__V1__SERVER_MESSAGE__BODY_SCREEN:
        return screen_apply(&session->screen, message->screen);
    case DROVER__V1__SERVER_MESSAGE__BODY_WALL_CHUNK:
        return replica_apply_wall_chunk(replica, message->wall_chunk);
    case DROVER__V1__SERVER_MESSAGE__BODY_STANDING:
        return replica_apply_standing(replica, message->standing);
    case DROVER__V1__SERVER_MESSAGE__BODY_PARCEL:
        return details_hold_parcel(&replica->details, message->parcel);
    case DROVER__V1__SERVER_MESSAGE__BODY_ROSTER:
        return company_apply_roster(&session->company, message->roster);
    case DROVER__V1__SERVER_MESSAGE__BODY_BALLOT:
        return company_apply_ballot(&session->company, message->ballot);
    case DROVER__V1__SERVER_MESSAGE__BODY_CHAT:
        return company_hear(message->chat, &session->options.chat);
    default:
        return replica_apply_call(replica, message->call, true, arena);
    }
}

static bool receive_handshake(Session *session, const WireServerMessage *message, double now_s)
{
    Greeting greeting;
    HandshakeStep step = handshake_receive(&session->handshake, &session->options, &session->status,
                                           message, &greeting);
    session_send_greeting(session, step, &greeting);
    if (step == HANDSHAKE_JOINED) {
        replica_restart(&session->replica, message->welcome);
        company_restart(&session->company, message->welcome);
        screen_clear(&session->screen);
        session->acknowledged = session->missed = session->stream_bytes = 0;
        session->next_input_s = session->next_ping_s = now_s;
    }
    return step != HANDSHAKE_BROKEN;
}

static bool receive_room(Session *session, const WireRoomInfo *info)
{
    if (!text_is_utf8_within(info->code, PROTOCOL_ROOM_CODE_BYTES) ||
        !text_is_utf8_within(info->scene, LIMIT_NAME_BYTES)) {
        return false;
    }
    SessionRoom *room = &session->room;
    *room = (SessionRoom){.leader = info->leader,
                          .bots = info->bots,
                          .is_listed = info->listed,
                          .is_warming_up = info->warm_up};
    text_copy(room->code, sizeof room->code, info->code);
    text_copy(room->scene, sizeof room->scene, info->scene);
    return true;
}

static bool dispatch(Session *session, const WireServerMessage *message, size_t size, Arena *arena,
                     double now_s)
{
    if (!session->is_sealed && handshake_is_in_noise(&session->handshake)) {
        return receive_handshake(session, message, now_s);
    }
    switch (message->body_case) {
    case DROVER__V1__SERVER_MESSAGE__BODY_FRAME:
        return !is_wanted(session, message->frame) ||
               receive_frame(session, message->frame, arena, now_s);
    case DROVER__V1__SERVER_MESSAGE__BODY_HANDSHAKE:
    case DROVER__V1__SERVER_MESSAGE__BODY_CHALLENGE:
    case DROVER__V1__SERVER_MESSAGE__BODY_WELCOME:
    case DROVER__V1__SERVER_MESSAGE__BODY_GOODBYE:
        return receive_handshake(session, message, now_s);
    case DROVER__V1__SERVER_MESSAGE__BODY_ROOM:
        return receive_room(session, message->room);
    case DROVER__V1__SERVER_MESSAGE__BODY_PONG:
        if (message->pong <= session_ping_for(session, now_s)) {
            session->status.round_trip_s =
                (double)(session_ping_for(session, now_s) - message->pong) / 1e6;
        }
        return true;
    case DROVER__V1__SERVER_MESSAGE__BODY_PROBE:
        if (session->options.probe) {
            session->options.probe(session->options.events.context, message->probe.data,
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
        session->status.probes_received++;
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

static void receive_plain(Session *session, const uint8_t *data, size_t size, Arena *arena,
                          double now_s)
{
    session->status.heard_s = now_s;
    PlainFrame plain;
    const WireServerMessage *message =
        plain_frame_unpack(data, size, &plain)
            ? &SERVER_MESSAGE(FRAME, .frame = &plain.frame)
            : codec_unpack(&drover__v1__server_message__descriptor, data, size, arena);
    if (message) {
        count_bytes(session, message, data, size);
    }
    if (!message || !dispatch(session, message, size, arena, now_s)) {
        handshake_end(&session->status, REFUSAL_BAD_MESSAGE,
                      "the server sent a message that breaks the protocol");
    }
}

static void receive_sealed(Session *session, const uint8_t *data, size_t size, Arena *arena,
                           double now_s)
{
    uint8_t usual[USUAL_UNPACKED_BYTES];
    uint8_t *plain = size <= sizeof usual ? usual : arena_allocate(arena, size, 1);
    OpenResult result = sealer_open(&session->sealer, data, size, plain);
    if (result == OPEN_OK) {
        receive_plain(session, plain, size - SEAL_OVERHEAD_BYTES, arena, now_s);
    } else if (result == OPEN_GAP) {
        handshake_end(&session->status, REFUSAL_STALLED,
                      "a message was removed on its way from the server");
    }
}

void session_receive(Session *session, const uint8_t *data, size_t size, double now_s)
{
    if (session->status.state == SESSION_ENDED) {
        return;
    }
    // In a process with many sessions only the stack is sure to be in the cache.
    _Alignas(max_align_t) uint8_t buffer[USUAL_UNPACKED_BYTES];
    Arena arena = arena_in_buffer(buffer, sizeof buffer);
    (session->is_sealed ? receive_sealed : receive_plain)(session, data, size, &arena, now_s);
    arena_free(&arena);
}
