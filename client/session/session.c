// A session's life, the input that it sends each tick, and where its actors are to be drawn.

#include "base/memory.h"
#include "base/text.h"
#include "geometry/trig.h"
#include "session/internal.h"

enum {
    CATCH_UP_TICKS = 4, // after a longer stall, the steers that it missed are not made up
};

static_assert((int)WIRE_STEERS_AT_MOST <= PREDICTION_TICKS,
              "steers are resent from the prediction");

static const double TICK_S = 1.0 / TICKS_PER_SECOND;
static const double PING_EVERY_S = 1;

bool session_send(Session *session, Channel channel, const WireClientMessage *message)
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

void session_send_greeting(Session *session, HandshakeStep step, Greeting *greeting)
{
    if (step == HANDSHAKE_SEND_NOISE || step == HANDSHAKE_SEND_NOISE_AND_HELLO) {
        session_send(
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
        session_send(session, CHANNEL_RELIABLE, &CLIENT_MESSAGE(HELLO, .hello = &hello));
    }
}

Session *session_create(const SessionOptions *options, double now_s)
{
    Session *session = MEMORY_NEW(Session);
    session->options = *options;
    session->art.cache = options->files;
    screen_clear(&session->screen);
    session->options.name = memory_copy_text(options->name ? options->name : "");
    session->options.team = memory_copy_text(options->team ? options->team : "");
    session->began_s = session->status.heard_s = now_s;
    session->replica = replica_create(options->events);
    Greeting greeting;
    session_send_greeting(
        session,
        handshake_begin(&session->handshake, &session->options, &session->status, &greeting),
        &greeting);
    session->options.keys = NULL;
    return session;
}

void session_leave(Session *session)
{
    if (session->is_sealed && session->status.state != SESSION_ENDED) {
        session_send(session, CHANNEL_RELIABLE, &CLIENT_MESSAGE(LEAVE, .leave = true));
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
    scene_art_clear(&session->art);
    screen_clear(&session->screen);
    prediction_free(&session->prediction);
    free(session);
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
    input.follows = session->followed;
    session_send(session, CHANNEL_FRAMES, &CLIENT_MESSAGE(INPUT, .input = &input));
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
        session_send(session, CHANNEL_FRAMES,
                     &CLIENT_MESSAGE(PING, .ping = session_ping_for(session, now_s)));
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

void session_follow(Session *session, PlayerId player)
{
    session->followed = player;
}

void session_look_at(Session *session, Vec2 viewpoint)
{
    if (isfinite(viewpoint.x) && isfinite(viewpoint.y)) {
        session->options.has_viewpoint = true;
        session->options.viewpoint = viewpoint;
    }
}

const Screen *session_screen(const Session *session)
{
    return &session->screen;
}

const Art *session_art(const Session *session)
{
    return &session->art.art;
}

ArtProgress session_art_progress(const Session *session)
{
    return scene_art_progress(&session->art);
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
    if (room->scene && !text_is_utf8_within(room->scene, LIMIT_NAME_BYTES)) {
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
