#include "core/session.h"

#include "common/memory.h"
#include "common/text.h"
#include "core/content.h"
#include "core/drawn_clock.h"
#include "core/prediction.h"
#include "core/replica_state.h"

enum {
    // After a longer stall, the steers that it missed are not made up.
    CATCH_UP_TICKS = 4,
    // A larger arena was for a rare message, and is not kept for the usual ones.
    KEPT_ARENA_BYTES = 8 << 10,
    LARGEST_STEP = 1 << 10,
};

static const double TICK_S = 1.0 / TICKS_PER_SECOND;
static const double PING_EVERY_S = 1;

struct Session {
    SessionOptions options; // with its own copies of the texts
    SessionStatus status;
    Replica replica;
    Prediction prediction;
    DrawnClock clock;

    Steer steer;
    uint64_t acknowledged, missed, stream_bytes;
    uint64_t unreliable_calls;
    double began_s, next_input_s, next_ping_s;
    Arena arena; // for the message being received
    Bytes packed;
};

static void end_session(Session *session, Refusal reason, const char *text)
{
    session->status.state = SESSION_ENDED;
    session->status.refusal = reason;
    text_copy(session->status.refusal_text, sizeof session->status.refusal_text,
              text && text[0] ? text : REFUSAL_SPELLINGS[reason].text);
}

static bool send_message(Session *session, Channel channel, const WireClientMessage *message)
{
    session->packed.count = 0;
    size_t size = codec_pack(&message->base, &session->packed);
    if (!session->options.send || size > LIMIT_CLIENT_MESSAGE_BYTES) {
        return false;
    }
    session->status.bytes_sent += channel == CHANNEL_PROBES ? 0 : size;
    session->options.send(session->options.context, channel, session->packed.items, size);
    return true;
}

// Null unless a spectator has chosen one.
static WirePoint *write_viewpoint(const Session *session, WirePoint *point)
{
    drover__v1__point__init(point);
    point->x = session->options.viewpoint.x;
    point->y = session->options.viewpoint.y;
    return session->options.spectator && session->options.has_viewpoint ? point : NULL;
}

static void send_hello(Session *session, const uint8_t *proof)
{
    const SessionOptions *options = &session->options;
    WirePoint viewpoint;
    WireHello hello = DROVER__V1__HELLO__INIT;
    hello.version = PROTOCOL_VERSION;
    hello.name = (char *)options->name;
    hello.team = (char *)options->team;
    hello.spectator = options->spectator;
    hello.viewpoint = write_viewpoint(session, &viewpoint);
    hello.proof = (ProtobufCBinaryData){proof ? PROTOCOL_PROOF_BYTES : 0, (uint8_t *)proof};
    hello.ticket = (ProtobufCBinaryData){session->status.ticket_size, session->status.ticket};
    hello.audit = options->audit;
    send_message(session, CHANNEL_RELIABLE, &CLIENT_MESSAGE(HELLO, .hello = &hello));
}

static void keep_ticket(Session *session, const uint8_t *ticket, size_t size)
{
    session->status.ticket_size = size <= PROTOCOL_TICKET_BYTES ? size : 0;
    if (session->status.ticket_size > 0) {
        memcpy(session->status.ticket, ticket, size);
    }
}

static Replica empty_replica(const Session *session)
{
    return (Replica){.events = session->options.events,
                     .world = {.scene_name = "", .standing.team_count = 1}};
}

Session *session_create(const SessionOptions *options, double now_s)
{
    Session *session = MEMORY_NEW(Session);
    session->options = *options;
    session->options.name = memory_copy_text(options->name ? options->name : "");
    session->options.team = memory_copy_text(options->team ? options->team : "");
    session->replica = empty_replica(session);
    session->began_s = session->status.heard_s = now_s;
    keep_ticket(session, options->ticket, options->ticket_size);
    if (codec_is_text(session->options.name, LIMIT_NAME_BYTES) &&
        codec_is_text(session->options.team, LIMIT_NAME_BYTES)) {
        send_hello(session, NULL);
    } else {
        end_session(session, REFUSAL_BAD_NAME, NULL);
    }
    return session;
}

void session_destroy(Session *session)
{
    if (!session) {
        return;
    }
    free((char *)session->options.name);
    free((char *)session->options.team);
    replica_free(&session->replica);
    prediction_free(&session->prediction);
    arena_free(&session->arena);
    ARRAY_FREE(&session->packed);
    free(session);
}

static bool receive_challenge(Session *session, const WireChallenge *challenge)
{
    if (session->status.state != SESSION_GREETING || challenge->nonce.len != PROTOCOL_NONCE_BYTES) {
        return false;
    }
    const SessionOptions *options = &session->options;
    uint8_t proof[PROTOCOL_PROOF_BYTES];
    if (options->prove && options->prove(options->context, challenge->nonce.data, proof)) {
        send_hello(session, proof);
    } else {
        end_session(session, REFUSAL_PASSWORD_NEEDED, NULL);
    }
    return true;
}

// A recording's keyframe starts the replica over.
static void start_over(Session *session)
{
    Replica *replica = &session->replica;
    while (replica->actors.count > 0) {
        Actor *actor = replica->actors.items[replica->actors.count - 1];
        replica_remove(replica, actor, DEPARTURE_OUT_OF_VIEW);
    }
    uint32_t scene_serial = replica->world.scene_serial;
    replica_free(replica);
    *replica = empty_replica(session);
    replica->world.scene_serial = scene_serial;
    session->acknowledged = session->missed = session->stream_bytes = 0;
}

static bool receive_welcome(Session *session, const WireWelcome *welcome, double now_s)
{
    if (welcome->version != PROTOCOL_VERSION || welcome->ticks_per_second != TICKS_PER_SECOND) {
        end_session(session, REFUSAL_WRONG_VERSION, NULL);
        return true;
    }
    if ((session->status.state == SESSION_JOINED && session->options.send) ||
        welcome->position_step - 1 >= LARGEST_STEP || welcome->velocity_step - 1 >= LARGEST_STEP) {
        return false;
    }
    start_over(session);
    session->replica.position_step = (int32_t)welcome->position_step;
    session->replica.velocity_step = (int32_t)welcome->velocity_step;
    session->status.state = SESSION_JOINED;
    session->status.player = welcome->player;
    session->status.resumed = welcome->resumed;
    keep_ticket(session, welcome->ticket.data, welcome->ticket.len);
    session->next_input_s = session->next_ping_s = now_s;
    return true;
}

static void receive_goodbye(Session *session, const WireGoodbye *goodbye)
{
    uint32_t reason = (uint32_t)goodbye->reason;
    end_session(session, reason > REFUSAL_NONE && reason < REFUSAL_COUNT ? reason : REFUSAL_OTHER,
                codec_is_text(goodbye->text, LIMIT_TEXT_BYTES) ? goodbye->text : NULL);
    // It will be printed, and must not be able to move a terminal's cursor.
    for (char *at = session->status.refusal_text; *at; at++) {
        if ((uint8_t)*at < ' ' || *at == 0x7F) {
            *at = ' ';
        }
    }
}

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

static bool receive_frame(Session *session, const WireFrame *frame, double now_s)
{
    uint64_t skipped = frame->sequence - session->acknowledged - 1;
    uint64_t skipped_bits = skipped < WIRE_MISSED_BITS ? (UINT64_C(1) << skipped) - 1 : UINT64_MAX;
    session->missed =
        skipped_bits | (skipped + 1 < WIRE_MISSED_BITS ? session->missed << (skipped + 1) : 0);
    session->acknowledged = frame->sequence;
    session->status.frames_applied++;
    session->status.frames_missed += skipped;
    if (!replica_apply_frame(&session->replica, frame, &session->arena)) {
        return false;
    }
    drawn_clock_note_frame(&session->clock, frame->tick, now_s);
    return receive_herder(session, frame->herder, now_s);
}

static bool receive_streamed(Session *session, const WireServerMessage *message, size_t size)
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
        return replica_apply_call(replica, message->call, true, &session->arena);
    }
}

// A ping is the time that it was sent, in microseconds since the session began.
static uint64_t ping_for(const Session *session, double now_s)
{
    return (uint64_t)llrint((now_s - session->began_s) * 1e6);
}

static bool dispatch(Session *session, const WireServerMessage *message, size_t size, double now_s)
{
    switch (message->body_case) {
    case DROVER__V1__SERVER_MESSAGE__BODY_FRAME:
        return !is_wanted(session, message->frame) || receive_frame(session, message->frame, now_s);
    case DROVER__V1__SERVER_MESSAGE__BODY_CHALLENGE:
        return receive_challenge(session, message->challenge);
    case DROVER__V1__SERVER_MESSAGE__BODY_WELCOME:
        return receive_welcome(session, message->welcome, now_s);
    case DROVER__V1__SERVER_MESSAGE__BODY_GOODBYE:
        receive_goodbye(session, message->goodbye);
        return true;
    case DROVER__V1__SERVER_MESSAGE__BODY_PONG:
        if (message->pong <= ping_for(session, now_s)) {
            session->status.round_trip_s = (double)(ping_for(session, now_s) - message->pong) / 1e6;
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
        return receive_streamed(session, message, size);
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
    session->status.heard_s = now_s;
    const WireServerMessage *message =
        codec_unpack(&drover__v1__server_message__descriptor, data, size, &session->arena);
    if (message) {
        count_bytes(session, message, data, size);
    }
    if (!message || !dispatch(session, message, size, now_s)) {
        end_session(session, REFUSAL_BAD_MESSAGE,
                    "the server sent a message that breaks the protocol");
    }
    if (session->arena.used_bytes > KEPT_ARENA_BYTES) {
        arena_free(&session->arena);
    }
    arena_reset(&session->arena);
}

// Steers that the server has not taken yet are sent again, so that a lost message loses none.
static void send_input(Session *session)
{
    const Prediction *prediction = &session->prediction;
    uint64_t count = prediction->newest - session->status.input_applied;
    count = count < WIRE_STEERS_AT_MOST ? count : WIRE_STEERS_AT_MOST;
    int32_t steers[2 * WIRE_STEERS_AT_MOST];
    for (uint64_t i = 0; i < count; i++) {
        Steer steer = prediction->steers[(prediction->newest - count + 1 + i) % PREDICTION_TICKS];
        steers[2 * i] = (int32_t)steer.x;
        steers[2 * i + 1] = (int32_t)steer.y;
    }
    WirePoint viewpoint;
    WireInput input = DROVER__V1__INPUT__INIT;
    input.acknowledged = session->acknowledged;
    input.missed = session->missed;
    input.stream_bytes = session->stream_bytes;
    input.newest_steer = prediction->newest;
    input.n_steers = 2 * count;
    input.steers = steers;
    input.viewpoint = write_viewpoint(session, &viewpoint);
    send_message(session, CHANNEL_FRAMES, &CLIENT_MESSAGE(INPUT, .input = &input));
}

void session_update(Session *session, double now_s)
{
    // A caller that wakes every tick should not miss one for the last bits of a double.
    double soon_s = now_s + 1e-6;
    if (session->status.state != SESSION_JOINED || soon_s < session->next_input_s) {
        return;
    }
    session->next_input_s = fmax(session->next_input_s, now_s - CATCH_UP_TICKS * TICK_S);
    while (session->next_input_s <= soon_s) {
        if (session->status.player != NO_PLAYER) {
            prediction_advance(&session->prediction, &session->replica, session->steer,
                               session->next_input_s);
        }
        session->next_input_s += TICK_S;
    }
    session->status.input_sent = session->prediction.newest;
    send_input(session);
    if (soon_s >= session->next_ping_s) {
        session->next_ping_s = now_s + PING_EVERY_S;
        send_message(session, CHANNEL_FRAMES,
                     &CLIENT_MESSAGE(PING, .ping = ping_for(session, now_s)));
    }
}

double session_next_update_s(const Session *session)
{
    return session->status.state == SESSION_JOINED ? session->next_input_s : INFINITY;
}

void session_steer(Session *session, Steer steer)
{
    // The server would clamp it too, and the prediction has to start from the same numbers.
    session->steer = (Steer){steer.x < -STEER_FULL ? -STEER_FULL : steer.x,
                             steer.y < -STEER_FULL ? -STEER_FULL : steer.y};
}

void session_look_at(Session *session, Vec2 viewpoint)
{
    if (isfinite(viewpoint.x) && isfinite(viewpoint.y)) {
        session->options.has_viewpoint = true;
        session->options.viewpoint = viewpoint;
    }
}

bool session_call(Session *session, const Call *call)
{
    const ReplicaActor *actor = replica_find(&session->replica, call->actor);
    if (session->status.state != SESSION_JOINED || !actor || !actor->appearance.owned ||
        call->argument_count > LIMIT_CALL_ARGUMENTS) {
        return false;
    }
    Arena arena = {0};
    WireCall *wire = codec_write_call(call, &arena);
    wire->number = call->reliable ? 0 : ++session->unreliable_calls;
    Call checked;
    bool sent = codec_read_call(wire, &arena, &checked) &&
                send_message(session, call->reliable ? CHANNEL_RELIABLE : CHANNEL_FRAMES,
                             &CLIENT_MESSAGE(CALL, .call = wire));
    arena_free(&arena);
    return sent;
}

void session_send_probe(Session *session, const uint8_t *data, size_t size)
{
    if (session->status.state == SESSION_JOINED) {
        send_message(session, CHANNEL_PROBES,
                     &CLIENT_MESSAGE(PROBE, .probe = {size, (uint8_t *)data}));
    }
}

const SessionStatus *session_status(const Session *session)
{
    return &session->status;
}

const Replica *session_replica(const Session *session)
{
    return &session->replica;
}

double session_drawn_tick(const Session *session, double now_s)
{
    return drawn_clock_read(&session->clock, now_s);
}

const ReplicaActor *session_herder(const Session *session)
{
    return prediction_herder(&session->prediction, &session->replica);
}

Sample session_predicted_herder(const Session *session, double now_s)
{
    // A herder that is being carried does not go where it is steered.
    const ReplicaActor *herder = session_herder(session);
    if (herder && replica_parent(&session->replica, herder)) {
        return replica_sample_smooth(&session->replica, herder, session_drawn_tick(session, now_s));
    }
    return prediction_sample(&session->prediction, now_s);
}
