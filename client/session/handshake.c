#include "session/handshake.h"

#include <assert.h>

#include "base/character.h"
#include "base/text.h"

// Of the rounding that a welcome asks for.
enum {
    LARGEST_STEP = 1 << 10
};

HandshakeStep handshake_end(SessionStatus *status, Refusal reason, const char *text)
{
    status->state = SESSION_ENDED;
    status->refusal = reason;
    text_copy(status->refusal_text, sizeof status->refusal_text,
              text && text[0] ? text : REFUSAL_SPELLINGS[reason].text);
    // It will be printed, and must not be able to move a terminal's cursor.
    for (char *at = status->refusal_text; *at;) {
        Character character = character_read(at);
        if (!character.is_printable) {
            memset(at, ' ', character.size);
        }
        at += character.size;
    }
    return HANDSHAKE_ENDED;
}

static HandshakeStep write_hello(const SessionOptions *options, SessionStatus *status,
                                 size_t proof_size, Hello *hello)
{
    WireHello *wire = &hello->wire;
    drover__v1__hello__init(wire);
    wire->version = PROTOCOL_VERSION;
    wire->name = (char *)options->name;
    wire->team = (char *)options->team;
    wire->spectator = options->spectator;
    wire->proof = (ProtobufCBinaryData){proof_size, hello->proof};
    wire->ticket = (ProtobufCBinaryData){status->ticket_size, status->ticket};
    wire->audit = options->audit;
    return HANDSHAKE_SEND_HELLO;
}

static void keep_ticket(SessionStatus *status, const uint8_t *ticket, size_t size)
{
    status->ticket_size = size <= PROTOCOL_TICKET_BYTES ? size : 0;
    if (status->ticket_size > 0) {
        memcpy(status->ticket, ticket, size);
    }
}

HandshakeStep handshake_begin(const SessionOptions *options, SessionStatus *status, Hello *hello)
{
    keep_ticket(status, options->ticket, options->ticket_size);
    return codec_is_text(options->name, LIMIT_NAME_BYTES) &&
                   codec_is_text(options->team, LIMIT_NAME_BYTES)
               ? write_hello(options, status, 0, hello)
               : handshake_end(status, REFUSAL_BAD_NAME, NULL);
}

static HandshakeStep receive_challenge(const SessionOptions *options, SessionStatus *status,
                                       const WireChallenge *challenge, Hello *hello)
{
    if (status->state != SESSION_GREETING || challenge->nonce.len != PROTOCOL_NONCE_BYTES) {
        return HANDSHAKE_BROKEN;
    }
    return options->prove && options->prove(options->context, challenge->nonce.data, hello->proof)
               ? write_hello(options, status, PROTOCOL_PROOF_BYTES, hello)
               : handshake_end(status, REFUSAL_PASSWORD_NEEDED, NULL);
}

// Only a recording may welcome twice: each of its keyframes starts over.
static HandshakeStep receive_welcome(const SessionOptions *options, SessionStatus *status,
                                     const WireWelcome *welcome)
{
    if (welcome->version != PROTOCOL_VERSION || welcome->ticks_per_second != TICKS_PER_SECOND) {
        return handshake_end(status, REFUSAL_WRONG_VERSION, NULL);
    }
    if ((status->state == SESSION_JOINED && options->send) ||
        welcome->position_step - 1 >= LARGEST_STEP || welcome->velocity_step - 1 >= LARGEST_STEP) {
        return HANDSHAKE_BROKEN;
    }
    status->state = SESSION_JOINED;
    status->player = welcome->player;
    status->resumed = welcome->resumed;
    keep_ticket(status, welcome->ticket.data, welcome->ticket.len);
    return HANDSHAKE_JOINED;
}

HandshakeStep handshake_receive(const SessionOptions *options, SessionStatus *status,
                                const WireServerMessage *message, Hello *hello)
{
    if (message->body_case == DROVER__V1__SERVER_MESSAGE__BODY_CHALLENGE) {
        return receive_challenge(options, status, message->challenge, hello);
    }
    if (message->body_case == DROVER__V1__SERVER_MESSAGE__BODY_WELCOME) {
        return receive_welcome(options, status, message->welcome);
    }
    assert(message->body_case == DROVER__V1__SERVER_MESSAGE__BODY_GOODBYE);
    uint32_t reason = (uint32_t)message->goodbye->reason;
    const char *text = message->goodbye->text;
    return handshake_end(status,
                         reason > REFUSAL_NONE && reason < REFUSAL_COUNT ? reason : REFUSAL_OTHER,
                         codec_is_text(text, LIMIT_TEXT_BYTES) ? text : NULL);
}
