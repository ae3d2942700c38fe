// How a session begins and ends: a hello, perhaps a challenge and a second hello, and a welcome. A
// goodbye may come at any point.

#include "common/character.h"
#include "core/session_state.h"

// Of the rounding that a welcome asks for.
enum {
    LARGEST_STEP = 1 << 10
};

static void send_hello(Session *session, const uint8_t *proof)
{
    const SessionOptions *options = &session->options;
    WirePoint viewpoint;
    WireHello hello = DROVER__V1__HELLO__INIT;
    hello.version = PROTOCOL_VERSION;
    hello.name = (char *)options->name;
    hello.team = (char *)options->team;
    hello.spectator = options->spectator;
    hello.viewpoint = session_write_viewpoint(session, &viewpoint);
    hello.proof = (ProtobufCBinaryData){proof ? PROTOCOL_PROOF_BYTES : 0, (uint8_t *)proof};
    hello.ticket = (ProtobufCBinaryData){session->status.ticket_size, session->status.ticket};
    hello.audit = options->audit;
    session_send(session, CHANNEL_RELIABLE, &CLIENT_MESSAGE(HELLO, .hello = &hello));
}

static void keep_ticket(Session *session, const uint8_t *ticket, size_t size)
{
    session->status.ticket_size = size <= PROTOCOL_TICKET_BYTES ? size : 0;
    if (session->status.ticket_size > 0) {
        memcpy(session->status.ticket, ticket, size);
    }
}

void session_greet(Session *session)
{
    session->replica = replica_create(session->options.events);
    keep_ticket(session, session->options.ticket, session->options.ticket_size);
    if (codec_is_text(session->options.name, LIMIT_NAME_BYTES) &&
        codec_is_text(session->options.team, LIMIT_NAME_BYTES)) {
        send_hello(session, NULL);
    } else {
        session_end(session, REFUSAL_BAD_NAME, NULL);
    }
}

bool session_receive_challenge(Session *session, const WireChallenge *challenge)
{
    if (session->status.state != SESSION_GREETING || challenge->nonce.len != PROTOCOL_NONCE_BYTES) {
        return false;
    }
    const SessionOptions *options = &session->options;
    uint8_t proof[PROTOCOL_PROOF_BYTES];
    if (options->prove && options->prove(options->context, challenge->nonce.data, proof)) {
        send_hello(session, proof);
    } else {
        session_end(session, REFUSAL_PASSWORD_NEEDED, NULL);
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
    *replica = replica_create(session->options.events);
    replica->world.scene_serial = scene_serial;
    session->acknowledged = session->missed = session->stream_bytes = 0;
}

bool session_receive_welcome(Session *session, const WireWelcome *welcome, double now_s)
{
    if (welcome->version != PROTOCOL_VERSION || welcome->ticks_per_second != TICKS_PER_SECOND) {
        session_end(session, REFUSAL_WRONG_VERSION, NULL);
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

void session_receive_goodbye(Session *session, const WireGoodbye *goodbye)
{
    uint32_t reason = (uint32_t)goodbye->reason;
    session_end(session, reason > REFUSAL_NONE && reason < REFUSAL_COUNT ? reason : REFUSAL_OTHER,
                codec_is_text(goodbye->text, LIMIT_TEXT_BYTES) ? goodbye->text : NULL);
    // It will be printed, and must not be able to move a terminal's cursor.
    for (char *at = session->status.refusal_text; *at;) {
        Character character = character_read(at);
        if (!character.is_printable) {
            memset(at, ' ', character.size);
        }
        at += character.size;
    }
}
