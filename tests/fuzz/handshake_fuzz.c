// Both ends of the handshake. A fuzzer cannot get past the cryptography, so the first byte chooses
// how far an honest pair has come, and the rest is the next message, already opened. The server
// must never let it in by a password or a token, and the client must never join unsealed.

#include <sodium.h>

#include "fuzz/fuzz.h"
#include "gateway/handshake.h"
#include "session/session.h"

typedef struct Pair {
    Handshake handshake;
    HandshakeSetting setting;
    Session *session;
    int honest_messages; // that the server has yet to take
    Bytes reply;
    Arena arena;
} Pair;

static void pass_to_server(void *context, Channel channel, const uint8_t *data, size_t size)
{
    (void)channel;
    Pair *pair = context;
    uint8_t plain[LIMIT_TEXT_BYTES];
    if (pair->honest_messages-- <= 0) {
        return;
    }
    if (pair->handshake.is_sealed) {
        OpenResult result = sealer_open(&pair->handshake.sealer, data, size, plain);
        assert(result == OPEN_OK);
        data = plain;
        size -= SEAL_OVERHEAD_BYTES;
    }
    Verdict verdict =
        handshake_answer(&pair->handshake, &pair->setting, data, size, &pair->reply, &pair->arena);
    assert(verdict.refusal == REFUSAL_NONE);
}

static void pass_to_client(Pair *pair, const uint8_t *data, size_t size)
{
    bool is_sealed = pair->handshake.is_sealed;
    uint8_t *sealed = arena_allocate(&pair->arena, size + SEAL_OVERHEAD_BYTES, 1);
    if (is_sealed) {
        sealer_seal(&pair->handshake.sealer, true, data, size, sealed);
    }
    session_receive(pair->session, is_sealed ? sealed : data,
                    size + (is_sealed ? SEAL_OVERHEAD_BYTES : 0), 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0 || sodium_init() < 0) {
        return 0;
    }
    int stage = data[0] % 4;
    SessionKeys keys = {key_pair_from_secret((uint8_t[NOISE_KEY_BYTES]){1, 1}),
                        .random = {{2, 2}, {3, 3}}};
    Pair pair = {.setting = {&keys.identity, "open sesame", .random = {4, 4}},
                 .honest_messages = stage};
    pair.session = session_create(
        &(SessionOptions){.context = &pair, .send = pass_to_server, .keys = &keys, .password = "p"},
        0);
    if (stage >= AWAITS_HELLO) {
        const uint8_t *second = arena_copy(&pair.arena, pair.reply.items, pair.reply.count);
        pass_to_client(&pair, second, pair.reply.count);
    }
    assert((int)pair.handshake.stage == stage);

    pass_to_client(&pair, data + 1, size - 1);
    assert(stage >= AWAITS_HELLO || session_status(pair.session)->state != SESSION_JOINED);

    pair.setting.token_secret = data[0] & 4 ? "secret" : NULL;
    pair.setting.allows_plain = data[0] & 8;
    Verdict verdict = handshake_answer(&pair.handshake, &pair.setting, data + 1, size - 1,
                                       &pair.reply, &pair.arena);
    assert(!verdict.has_password && !verdict.subject);
    assert(!verdict.hello || stage == AWAITS_PROOF);

    session_destroy(pair.session);
    ARRAY_FREE(&pair.reply);
    arena_free(&pair.arena);
    return 0;
}
