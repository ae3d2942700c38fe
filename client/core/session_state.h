// What is behind session.h.

#pragma once

#include "core/drawn_clock.h"
#include "core/prediction.h"
#include "core/replica_state.h"
#include "core/session.h"

// session_prefetch() depends on the order of these.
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
};

// session.c
// With no text, it has the usual one for the reason.
void session_end(Session *session, Refusal reason, const char *text);
// False if the message is too large, or the session only plays a recording.
bool session_send(Session *session, Channel channel, const WireClientMessage *message);
// Null unless a spectator has chosen one.
WirePoint *session_write_viewpoint(const Session *session, WirePoint *point);
// A ping is the time that it was sent, in microseconds since the session began.
uint64_t session_ping_for(const Session *session, double now_s);

// session_greeting.c
void session_greet(Session *session);
// These two return false if the message breaks the protocol.
bool session_receive_challenge(Session *session, const WireChallenge *challenge);
bool session_receive_welcome(Session *session, const WireWelcome *welcome, double now_s);
void session_receive_goodbye(Session *session, const WireGoodbye *goodbye);
