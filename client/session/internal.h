// The inside of a session. session.c makes it and sends for it; requests.c and receive.c build on
// that.

#pragma once

#include "session/drawn_clock.h"
#include "session/handshake.h"
#include "session/prediction.h"
#include "session/replica_writer.h"
#include "session/session.h"

// sessions_prefetch() depends on the order of these.
struct Session {
    SessionOptions options; // with its own copies of the texts
    SessionStatus status;
    Replica replica;
    Prediction prediction;
    DrawnClock clock;

    Steer steer;
    PlayerId followed;
    uint64_t acknowledged, missed, stream_bytes;
    uint64_t unreliable_calls;
    double began_s, next_input_s, next_ping_s;
    bool is_sealed;
    Sealer sealer;

    Handshake handshake;
    SessionRoom room;
    Company company;
    Screen screen;
    SceneArt art;
};

// Every message leaves through here. False if it is too large, or the session plays a recording.
bool session_send(Session *session, Channel channel, const WireClientMessage *message);

// Sends what the step asks for, if anything.
void session_send_greeting(Session *session, HandshakeStep step, Greeting *greeting);

// A ping is the time that it was sent, in microseconds since the session began.
static inline uint64_t session_ping_for(const Session *session, double now_s)
{
    return (uint64_t)llrint((now_s - session->began_s) * 1e6);
}
