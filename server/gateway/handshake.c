#include "gateway/handshake.h"

#include <math.h>
#include <sodium.h>

#include "base/text.h"
#include "replication/replication.h"

// Control characters would let a name forge lines in a log, or move a terminal's cursor.
static bool is_printable(const char *text, size_t most_bytes)
{
    if (!text_is_utf8_within(text, most_bytes)) {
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

static bool refuse(Verdict *verdict, Refusal reason, const char *text)
{
    verdict->refusal = reason;
    verdict->text = text;
    return false;
}

static bool check_noise(NoiseResult result, Verdict *verdict)
{
    return result == NOISE_OK ||
           refuse(verdict, REFUSAL_BAD_HANDSHAKE,
                  result == NOISE_BAD_POINT ? "a key in the handshake is a point of low order"
                                            : "a message of the handshake does not open");
}

static void answer_noise(Handshake *handshake, const HandshakeSetting *setting,
                         ProtobufCBinaryData message, Bytes *reply, Verdict *verdict)
{
    Noise *noise = &handshake->noise;
    bool is_first = handshake->stage == AWAITS_FIRST_MESSAGE;
    if (is_first) {
        *noise = noise_begin_drover(false, setting->key, setting->random);
    }
    if (message.len != noise_overhead(noise)) {
        refuse(verdict, REFUSAL_BAD_HANDSHAKE, "a message of the handshake has the wrong size");
        return;
    }
    verdict->work += is_first ? 3 : 1;
    uint8_t payload[1];
    uint8_t answer[NOISE_MOST_OVERHEAD_BYTES];
    if (!check_noise(noise_read(noise, message.data, message.len, payload), verdict)) {
        return;
    }
    if (!is_first) {
        handshake->sealer = sealer_from_handshake(noise);
        handshake->is_sealed = true;
        handshake->stage = AWAITS_HELLO;
    } else if (check_noise(noise_write(noise, payload, 0, answer), verdict)) {
        codec_pack(&SERVER_MESSAGE(HANDSHAKE, .handshake = {sizeof answer, answer}).base, reply);
        handshake->stage = AWAITS_STATIC_KEY;
    }
}

static void withhold_feature(WireHello *hello, Feature feature)
{
    for (size_t i = 0; i < hello->n_features; i++) {
        if (strcmp(hello->features[i], FEATURE_NAMES[feature]) == 0) {
            hello->features[i] = (char *)"";
        }
    }
}

static bool check_token(const Handshake *handshake, const HandshakeSetting *setting,
                        WireHello *hello, Arena *arena, Verdict *verdict)
{
    verdict->work++;
    ShownToken token = {hello->token, handshake->is_sealed ? handshake->noise.hash : NULL,
                        hello->token_proof.data, hello->token_proof.len};
    Claims claims = {0};
    const char *problem =
        token_check(token, setting->token_secret, setting->unix_time_s, &claims, arena);
    if (problem) {
        return refuse(verdict, REFUSAL_BAD_TOKEN, problem);
    }
    if (!is_printable(claims.subject, LIMIT_IDENTITY_BYTES)) {
        return refuse(verdict, REFUSAL_BAD_TOKEN,
                      "the join token's \"sub\" is at most 255 bytes of printable UTF-8");
    }
    if ((claims.name && !is_printable(claims.name, LIMIT_NAME_BYTES)) ||
        (claims.team && !is_printable(claims.team, LIMIT_NAME_BYTES))) {
        return refuse(verdict, REFUSAL_BAD_TOKEN,
                      "the join token's \"name\" and \"team\" are at most 64 bytes of printable "
                      "UTF-8");
    }
    hello->name = claims.name ? (char *)claims.name : hello->name;
    hello->team = claims.team ? (char *)claims.team : hello->team;
    if (claims.team) {
        withhold_feature(hello, FEATURE_TEAM);
    }
    verdict->subject = claims.subject;
    verdict->room = claims.room;
    verdict->fixes_team = claims.team != NULL;
    return true;
}

static bool check_hello(const Handshake *handshake, const HandshakeSetting *setting,
                        WireHello *hello, Arena *arena, Verdict *verdict)
{
    if (hello->version != PROTOCOL_VERSION) {
        return refuse(verdict, REFUSAL_WRONG_VERSION,
                      arena_format(arena,
                                   "the server speaks protocol version %d, and this client %u",
                                   PROTOCOL_VERSION, hello->version));
    }
    if (!handshake->is_sealed && !setting->allows_plain) {
        return refuse(verdict, REFUSAL_ENCRYPTION_NEEDED, NULL);
    }
    if (setting->token_secret && !check_token(handshake, setting, hello, arena, verdict)) {
        return false;
    }
    if (!is_printable(hello->name, LIMIT_NAME_BYTES) ||
        !is_printable(hello->team, LIMIT_NAME_BYTES)) {
        return refuse(verdict, REFUSAL_BAD_NAME, NULL);
    }
    const WirePoint *point = hello->viewpoint;
    return !point || (isfinite(point->x) && isfinite(point->y)) ||
           refuse(verdict, REFUSAL_BAD_MESSAGE, NULL);
}

static CpaceSetting cpace_setting(const Handshake *handshake, const HandshakeSetting *setting)
{
    return cpace_setting_for_handshake(setting->password, handshake->noise.hash, NOISE_HASH_BYTES);
}

static void challenge(Handshake *handshake, const HandshakeSetting *setting, Bytes *reply,
                      Verdict *verdict)
{
    WireChallenge wire = DROVER__V1__CHALLENGE__INIT;
    if (handshake->is_sealed) {
        verdict->work += 2;
        CpaceSetting cpace = cpace_setting(handshake, setting);
        handshake->cpace = cpace_begin(&cpace, true, setting->random);
        wire.share = (ProtobufCBinaryData){CPACE_POINT_BYTES, handshake->cpace.share};
    } else {
        memcpy(handshake->nonce, setting->random, sizeof handshake->nonce);
        wire.nonce = (ProtobufCBinaryData){sizeof handshake->nonce, handshake->nonce};
    }
    codec_pack(&SERVER_MESSAGE(CHALLENGE, .challenge = &wire).base, reply);
    handshake->stage = AWAITS_PROOF;
}

// A wrong password is no refusal here, since admission counts the guesses.
static bool read_proof(Handshake *handshake, const HandshakeSetting *setting,
                       const WireHello *hello, Verdict *verdict)
{
    if (hello->proof.len != PROTOCOL_PROOF_BYTES) {
        return refuse(verdict, REFUSAL_PASSWORD_NEEDED, NULL);
    }
    if (!handshake->is_sealed) {
        uint8_t expected[HMAC_BYTES];
        hmac_with_text(setting->password, handshake->nonce, sizeof handshake->nonce, expected);
        verdict->has_password = sodium_memcmp(expected, hello->proof.data, sizeof expected) == 0;
        return true;
    }
    verdict->work++;
    CpaceSetting cpace = cpace_setting(handshake, setting);
    if (hello->share.len != CPACE_POINT_BYTES ||
        !cpace_finish(&handshake->cpace, &cpace, hello->share.data)) {
        return refuse(verdict, REFUSAL_BAD_HANDSHAKE, "the password's share is no point");
    }
    verdict->has_password = cpace_verify(&handshake->cpace, hello->proof.data);
    return true;
}

Verdict handshake_answer(Handshake *handshake, const HandshakeSetting *setting, const uint8_t *data,
                         size_t size, Bytes *reply, Arena *arena)
{
    const WireClientMessage *message =
        codec_unpack(&drover__v1__client_message__descriptor, data, size, arena);
    int body = message ? (int)message->body_case : DROVER__V1__CLIENT_MESSAGE__BODY__NOT_SET;
    Verdict verdict = {0};
    if (body == DROVER__V1__CLIENT_MESSAGE__BODY_HANDSHAKE && handshake->stage < AWAITS_HELLO) {
        answer_noise(handshake, setting, message->handshake, reply, &verdict);
    } else if (handshake->stage == AWAITS_STATIC_KEY) {
        refuse(&verdict, REFUSAL_BAD_HANDSHAKE, "the handshake's last message was left out");
    } else if (body != DROVER__V1__CLIENT_MESSAGE__BODY_HELLO) {
        refuse(&verdict, REFUSAL_BAD_MESSAGE,
               body == DROVER__V1__CLIENT_MESSAGE__BODY_CALL ? REPLICATION_BAD_CALL_TEXT : NULL);
    } else if (!check_hello(handshake, setting, message->hello, arena, &verdict)) {
        return verdict;
    } else if (setting->password && handshake->stage != AWAITS_PROOF) {
        challenge(handshake, setting, reply, &verdict);
    } else if (!setting->password || read_proof(handshake, setting, message->hello, &verdict)) {
        verdict.hello = message->hello;
    }
    return verdict;
}
