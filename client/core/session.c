// A session's life, and what it sends: steers, acknowledgements, pings and calls.

#include "common/memory.h"
#include "common/text.h"
#include "core/session_state.h"

// After a longer stall, the steers that it missed are not made up.
enum {
    CATCH_UP_TICKS = 4
};

static const double TICK_S = 1.0 / TICKS_PER_SECOND;
static const double PING_EVERY_S = 1;

void session_end(Session *session, Refusal reason, const char *text)
{
    session->status.state = SESSION_ENDED;
    session->status.refusal = reason;
    text_copy(session->status.refusal_text, sizeof session->status.refusal_text,
              text && text[0] ? text : REFUSAL_SPELLINGS[reason].text);
}

bool session_send(Session *session, Channel channel, const WireClientMessage *message)
{
    uint8_t packed[LIMIT_CLIENT_MESSAGE_BYTES];
    size_t size = protobuf_c_message_get_packed_size(&message->base);
    if (!session->options.send || size > sizeof packed) {
        return false;
    }
    protobuf_c_message_pack(&message->base, packed);
    session->status.bytes_sent += channel == CHANNEL_PROBES ? 0 : size;
    session->options.send(session->options.context, channel, packed, size);
    return true;
}

WirePoint *session_write_viewpoint(const Session *session, WirePoint *point)
{
    drover__v1__point__init(point);
    point->x = session->options.viewpoint.x;
    point->y = session->options.viewpoint.y;
    return session->options.spectator && session->options.has_viewpoint ? point : NULL;
}

Session *session_create(const SessionOptions *options, double now_s)
{
    Session *session = MEMORY_NEW(Session);
    session->options = *options;
    session->options.name = memory_copy_text(options->name ? options->name : "");
    session->options.team = memory_copy_text(options->team ? options->team : "");
    session->began_s = session->status.heard_s = now_s;
    session_greet(session);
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
    free(session);
}

uint64_t session_ping_for(const Session *session, double now_s)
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
    input.viewpoint = session_write_viewpoint(session, &viewpoint);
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

void session_prefetch(const Session *session, int depth)
{
    const Replica *replica = &session->replica;
    uint32_t herder = session->prediction.herder_handle;
    if (depth == 0) {
        memory_prefetch(&session->options.send);
        memory_prefetch(&session->status.state);
        memory_prefetch_between(&session->status.player, replica->palette);
        memory_prefetch_between(&session->prediction, session + 1);
    } else if (depth == 1 && herder < replica->by_handle.count) {
        memory_prefetch(&replica->by_handle.items[herder]);
    } else {
        const Actor *actor = replica_at(replica, herder);
        if (actor) {
            memory_prefetch_between(actor, &actor->courses[1]);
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
                session_send(session, call->reliable ? CHANNEL_RELIABLE : CHANNEL_FRAMES,
                             &CLIENT_MESSAGE(CALL, .call = wire));
    arena_free(&arena);
    return sent;
}

void session_send_probe(Session *session, const uint8_t *data, size_t size)
{
    if (session->status.state == SESSION_JOINED) {
        session_send(session, CHANNEL_PROBES,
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
