// Frames may be lost or come late, so they are numbered. The stream is reliable, so it is
// acknowledged by a count of its bytes.

#include "session/session.h"
#include "geometry/trig.h"

#include "base/memory.h"
#include "base/text.h"
#include "session/drawn_clock.h"
#include "session/handshake.h"
#include "session/plain_frame.h"
#include "session/prediction.h"
#include "session/replica_writer.h"
#include "session/varint.h"

enum {
    CATCH_UP_TICKS = 4, // after a longer stall, the steers that it missed are not made up
    USUAL_UNPACKED_BYTES = 8 << 10,
};

static_assert((int)WIRE_STEERS_AT_MOST <= PREDICTION_TICKS,
              "steers are resent from the prediction");

// sessions_prefetch() depends on the order of these.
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
    bool is_sealed;
    Sealer sealer;

    Handshake handshake;
    SessionRoom room;
    Company company;
    Screen screen;
};

static const double TICK_S = 1.0 / TICKS_PER_SECOND;
static const double PING_EVERY_S = 1;

// Every message leaves through here. False if it is too large, or the session plays a recording.
static bool send_message(Session *session, Channel channel, const WireClientMessage *message)
{
    uint8_t packed[LIMIT_CLIENT_MESSAGE_BYTES];
    size_t size = protobuf_c_message_get_packed_size(&message->base);
    if (!session->options.send || size > sizeof packed) {
        return false;
    }
    protobuf_c_message_pack(&message->base, packed);
    session->status.bytes_sent += channel == CHANNEL_PROBES ? 0 : size;
    uint8_t sealed[sizeof packed + SEAL_OVERHEAD_BYTES];
    if (session->is_sealed) {
        sealer_seal(&session->sealer, channel == CHANNEL_RELIABLE, packed, size, sealed);
        size += SEAL_OVERHEAD_BYTES;
    }
    session->options.send(session->options.context, channel, session->is_sealed ? sealed : packed,
                          size);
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

// Sends what the step asks for, if anything.
static void send_greeting(Session *session, HandshakeStep step, Greeting *greeting)
{
    if (step == HANDSHAKE_SEND_NOISE || step == HANDSHAKE_SEND_NOISE_AND_HELLO) {
        send_message(
            session, CHANNEL_RELIABLE,
            &CLIENT_MESSAGE(HANDSHAKE, .handshake = {greeting->noise_size, greeting->noise}));
    }
    if (step == HANDSHAKE_SEND_NOISE_AND_HELLO) {
        session->sealer = sealer_from_handshake(&session->handshake.noise);
        session->is_sealed = true;
    }
    if (step == HANDSHAKE_SEND_HELLO || step == HANDSHAKE_SEND_NOISE_AND_HELLO) {
        WirePoint viewpoint;
        WireHello hello = greeting->hello;
        hello.viewpoint = write_viewpoint(session, &viewpoint);
        char *features[FEATURE_COUNT];
        hello.n_features = features_spell(session->options.features, features);
        hello.features = features;
        send_message(session, CHANNEL_RELIABLE, &CLIENT_MESSAGE(HELLO, .hello = &hello));
    }
}

Session *session_create(const SessionOptions *options, double now_s)
{
    Session *session = MEMORY_NEW(Session);
    session->options = *options;
    screen_clear(&session->screen);
    session->options.name = memory_copy_text(options->name ? options->name : "");
    session->options.team = memory_copy_text(options->team ? options->team : "");
    session->began_s = session->status.heard_s = now_s;
    session->replica = replica_create(options->events);
    Greeting greeting;
    send_greeting(
        session,
        handshake_begin(&session->handshake, &session->options, &session->status, &greeting),
        &greeting);
    session->options.keys = NULL;
    return session;
}

void session_leave(Session *session)
{
    if (session->is_sealed && session->status.state != SESSION_ENDED) {
        send_message(session, CHANNEL_RELIABLE, &CLIENT_MESSAGE(LEAVE, .leave = true));
    }
}

void session_destroy(Session *session)
{
    if (!session) {
        return;
    }
    free((char *)session->options.name);
    free((char *)session->options.team);
    replica_free(&session->replica);
    company_free(&session->company);
    screen_clear(&session->screen);
    prediction_free(&session->prediction);
    free(session);
}

// A ping is the time that it was sent, in microseconds since the session began.
static uint64_t ping_for(const Session *session, double now_s)
{
    return (uint64_t)llrint((now_s - session->began_s) * 1e6);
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

void sessions_prefetch(const Session *const *sessions, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const Session *session = sessions[i];
        memory_prefetch(&session->options.send);
        memory_prefetch(&session->status.state);
        memory_prefetch_between(&session->status.player, &session->replica.details.name_indices);
        memory_prefetch_between(&session->prediction, &session->handshake);
    }
    for (uint32_t i = 0; i < count; i++) {
        const Actors *by_handle = &sessions[i]->replica.table.by_handle;
        if (sessions[i]->prediction.herder_handle < by_handle->count) {
            memory_prefetch(&by_handle->items[sessions[i]->prediction.herder_handle]);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        const Actor *herder =
            actor_table_at(&sessions[i]->replica.table, sessions[i]->prediction.herder_handle);
        if (herder) {
            memory_prefetch_between(herder, &herder->courses[1]);
        }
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

#define ROOM_COMMAND(CASE, ...)                                                                    \
    ((WireRoomCommand){PROTOBUF_C_MESSAGE_INIT(&drover__v1__room_command__descriptor),             \
                       .body_case = DROVER__V1__ROOM_COMMAND__BODY_##CASE, __VA_ARGS__})

static void send_command(Session *session, WireRoomCommand command)
{
    if (session->status.state == SESSION_JOINED) {
        send_message(session, CHANNEL_RELIABLE,
                     &CLIENT_MESSAGE(ROOM_COMMAND, .room_command = &command));
    }
}

void session_start_room(Session *session)
{
    send_command(session, ROOM_COMMAND(START, .start = true));
}

void session_kick(Session *session, PlayerId player)
{
    send_command(session, ROOM_COMMAND(KICK, .kick = player));
}

void session_set_room_scene(Session *session, const char *scene)
{
    send_command(session, ROOM_COMMAND(SCENE, .scene = (char *)scene));
}

void session_set_room_bots(Session *session, uint32_t count)
{
    send_command(session, ROOM_COMMAND(BOTS, .bots = count));
}

void session_send_probe(Session *session, const uint8_t *data, size_t size)
{
    if (session->status.state == SESSION_JOINED) {
        send_message(session, CHANNEL_PROBES,
                     &CLIENT_MESSAGE(PROBE, .probe = {size, (uint8_t *)data}));
    }
}

static bool can_send(const Session *session, Feature feature, const char *text)
{
    return session->status.state == SESSION_JOINED && company_has(&session->company, feature) &&
           (feature == FEATURE_CHAT || session->status.player != NO_PLAYER) &&
           codec_is_text(text, LIMIT_TEXT_BYTES);
}

bool session_chat(Session *session, const char *text)
{
    return can_send(session, FEATURE_CHAT, text) &&
           send_message(session, CHANNEL_RELIABLE, &CLIENT_MESSAGE(CHAT, .chat = (char *)text));
}

bool session_choose_team(Session *session, const char *team)
{
    return can_send(session, FEATURE_TEAM, team) &&
           send_message(session, CHANNEL_RELIABLE, &CLIENT_MESSAGE(TEAM, .team = (char *)team));
}

bool session_vote(Session *session, const char *scene)
{
    bool is_candidate = false;
    for (uint32_t i = 0; i < session->company.candidates.count; i++) {
        is_candidate |= strcmp(session->company.candidates.items[i].scene, scene) == 0;
    }
    return is_candidate && can_send(session, FEATURE_VOTE, scene) &&
           send_message(session, CHANNEL_RELIABLE, &CLIENT_MESSAGE(VOTE, .vote = (char *)scene));
}

static bool call_on_herder(Session *session, const char *name, const Value *texts, uint32_t count)
{
    const ReplicaActor *herder = session_herder(session);
    return herder && session_call(session, &(Call){herder->id, name, texts, count, true});
}

bool session_press(Session *session, const char *button)
{
    return controls_find_button(&session->screen.controls, button) &&
           call_on_herder(session, CALL_PRESS, (Value[]){value_text(button)}, 1);
}

bool session_choose(Session *session, const char *menu, const char *option)
{
    const Widget *widget = screen_find(&session->screen, menu);
    return widget && widget_offers(widget, option) &&
           call_on_herder(session, CALL_CHOOSE, (Value[]){value_text(menu), value_text(option)}, 2);
}

const Screen *session_screen(const Session *session)
{
    return &session->screen;
}

const Company *session_company(const Session *session)
{
    return &session->company;
}

const SessionStatus *session_status(const Session *session)
{
    return &session->status;
}

const SessionRoom *session_room(const Session *session)
{
    return &session->room;
}

bool session_check_new_room(const NewRoom *room, Error *error)
{
    if (room->scene && !codec_is_text(room->scene, LIMIT_NAME_BYTES)) {
        return error_set(error, "a scene's name is at most %d bytes of UTF-8", LIMIT_NAME_BYTES);
    }
    return room->bots <= PROTOCOL_ROOM_BOTS ||
           error_set(error, "a room has at most %d bots", PROTOCOL_ROOM_BOTS);
}

bool session_leads(const Session *session)
{
    return session->room.leader != NO_PLAYER && session->room.leader == session->status.player;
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
    if (herder && session->prediction.vehicle == NO_ACTOR &&
        replica_parent(&session->replica, herder)) {
        return replica_sample_smooth(&session->replica, herder, session_drawn_tick(session, now_s));
    }
    return prediction_sample(&session->prediction, now_s);
}

ActorId session_vehicle(const Session *session)
{
    return session_herder(session) ? session->prediction.vehicle : NO_ACTOR;
}

Sample session_sample(const Session *session, const ReplicaActor *actor, double tick, double now_s)
{
    const Replica *replica = &session->replica;
    const ReplicaActor *herder = session_herder(session);
    const ReplicaActor *vehicle = session_vehicle(session) == NO_ACTOR
                                      ? NULL
                                      : replica_find(replica, session_vehicle(session));
    if (actor == herder || actor == vehicle) {
        return session_predicted_herder(session, now_s);
    }
    Sample sample = replica_sample_smooth(replica, actor, tick);
    const ReplicaActor *carrier = vehicle ? vehicle : herder;
    if (carrier && replica_moves_with(replica, actor, carrier->id)) {
        Sample past = replica_sample_smooth(replica, carrier, tick);
        Sample ahead = session_predicted_herder(session, now_s);
        float turn = vehicle ? ahead.heading - past.heading : 0;
        Vec2 arm = vec2_rotate(vec2_subtract(sample.position, past.position), trig_direction(turn));
        sample.position = vec2_add(ahead.position, arm);
        sample.heading = trig_wrap_degrees(sample.heading + turn);
    }
    return sample;
}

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
        return codec_read_controls(message->scene->controls, &session->screen.controls) &&
               replica_apply_scene(replica, message->scene);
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
    send_greeting(session, step, &greeting);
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
    if (!codec_is_text(info->code, PROTOCOL_ROOM_CODE_BYTES) ||
        !codec_is_text(info->scene, LIMIT_NAME_BYTES)) {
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
        if (message->pong <= ping_for(session, now_s)) {
            session->status.round_trip_s = (double)(ping_for(session, now_s) - message->pong) / 1e6;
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

const char *const CONTENT_NAMES[CONTENT_COUNT] = {
    [CONTENT_MOTION] = "motion",     [CONTENT_SPAWNS] = "spawns",
    [CONTENT_DESPAWNS] = "despawns", [CONTENT_PROPERTIES] = "properties",
    [CONTENT_CALLS] = "calls",       [CONTENT_FRAMING] = "framing",
    [CONTENT_CONTROL] = "control",
};

static Content content_of(uint64_t field)
{
    switch (field) {
    case FRAME_DESPAWNS:
        return CONTENT_DESPAWNS;
    case FRAME_NAMES:
    case FRAME_APPEARANCES:
    case FRAME_SPAWNS:
        return CONTENT_SPAWNS;
    case FRAME_MOVES:
    case FRAME_POSES:
    case FRAME_RIDES:
        return CONTENT_MOTION;
    case FRAME_DETAILS:
        return CONTENT_PROPERTIES;
    case FRAME_CALLS:
        return CONTENT_CALLS;
    default:
        return CONTENT_FRAMING;
    }
}

// Shares a valid frame's bytes out by the tags of its fields.
static void count_frame_bytes(const uint8_t *data, size_t size, uint64_t bytes[CONTENT_COUNT])
{
    const uint8_t *end = data + size;
    const uint8_t *at = data;
    uint64_t tag, value;
    varint_read(&at, end, &tag); // of the envelope
    varint_read(&at, end, &value);
    bytes[CONTENT_FRAMING] += at - data;
    while (at < end) {
        const uint8_t *start = at;
        varint_read(&at, end, &tag);
        varint_read(&at, end, &value);
        if ((tag & 7) == PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED) {
            at += value < (uint64_t)(end - at) ? value : (uint64_t)(end - at);
        }
        bytes[content_of(tag >> 3)] += at - start;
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
            count_frame_bytes(data, size, bytes);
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
