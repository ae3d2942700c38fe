#include "gateway/handshake.h"

#include <math.h>
#include <sodium.h>
#include <stdio.h>

#include "replication/replication.h"

// Control characters would let a name forge lines in a log, or move a terminal's cursor.
static bool is_name(const char *text)
{
    if (!codec_is_text(text, LIMIT_NAME_BYTES)) {
        return false;
    }
    for (const uint8_t *at = (const uint8_t *)text; *at; at++) {
        bool is_c1_control = at[0] == 0xC2 && at[1] < 0xA0;
        if (*at < ' ' || *at == 0x7F || is_c1_control) {
            return false;
        }
    }
    return true;
}

Verdict handshake_answer(Handshake *handshake, bool needs_proof, const uint8_t *data, size_t size,
                         Bytes *reply, Arena *arena)
{
    const WireClientMessage *message =
        codec_unpack(&drover__v1__client_message__descriptor, data, size, arena);
    if (!message || message->body_case != DROVER__V1__CLIENT_MESSAGE__BODY_HELLO) {
        bool is_call = message && message->body_case == DROVER__V1__CLIENT_MESSAGE__BODY_CALL;
        return (Verdict){REFUSAL_BAD_MESSAGE, .text = is_call ? REPLICATION_BAD_CALL_TEXT : NULL};
    }
    const WireHello *hello = message->hello;
    if (hello->version != PROTOCOL_VERSION) {
        char *text = ARENA_NEW(arena, char, LIMIT_TEXT_BYTES);
        snprintf(text, LIMIT_TEXT_BYTES,
                 "the server speaks protocol version %d, and this client %u", PROTOCOL_VERSION,
                 hello->version);
        return (Verdict){REFUSAL_WRONG_VERSION, .text = text};
    }
    if (!is_name(hello->name) || !is_name(hello->team)) {
        return (Verdict){.refusal = REFUSAL_BAD_NAME};
    }
    if (hello->viewpoint && !(isfinite(hello->viewpoint->x) && isfinite(hello->viewpoint->y))) {
        return (Verdict){.refusal = REFUSAL_BAD_MESSAGE};
    }
    if (needs_proof && !handshake->has_challenged) {
        handshake->has_challenged = true;
        randombytes_buf(handshake->nonce, sizeof handshake->nonce);
        WireChallenge challenge = DROVER__V1__CHALLENGE__INIT;
        challenge.nonce = (ProtobufCBinaryData){sizeof handshake->nonce, handshake->nonce};
        codec_pack(&SERVER_MESSAGE(CHALLENGE, .challenge = &challenge).base, reply);
        return (Verdict){0};
    }
    if (handshake->has_challenged && hello->proof.len != PROTOCOL_PROOF_BYTES) {
        return (Verdict){.refusal = REFUSAL_PASSWORD_NEEDED};
    }
    return (Verdict){.hello = hello};
}
