#include "session/handshake.h"

#include <stdio.h>

#include "base/character.h"
#include "base/text.h"
#include "secure/key_file.h"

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

static HandshakeStep refuse_server(SessionStatus *status, const char *text)
{
    status->is_wrong_server = true;
    return handshake_end(status, REFUSAL_BAD_HANDSHAKE, text);
}

// In the channel the signature is only proved, so that a false server gets nothing that it can use.
static void write_token(const Handshake *handshake, const char *token, Greeting *greeting)
{
    text_copy(greeting->token, sizeof greeting->token, token);
    greeting->hello.token = greeting->token;
    char *dot = strchr(greeting->token, '.');
    dot = dot ? strchr(dot + 1, '.') : NULL;
    if (handshake->is_encrypted && dot) {
        hmac_with_text(dot + 1, handshake->noise.hash, NOISE_HASH_BYTES, greeting->token_proof);
        greeting->hello.token_proof = (ProtobufCBinaryData){HMAC_BYTES, greeting->token_proof};
        dot[1] = '\0';
    }
}

static void write_room(const SessionOptions *options, Greeting *greeting)
{
    if (options->room && options->room[0]) {
        greeting->hello.room = (char *)options->room;
    } else if (options->opens_room) {
        WireOpenRoom *open = greeting->hello.open = &greeting->open;
        drover__v1__open_room__init(open);
        open->scene = options->new_room.scene ? (char *)options->new_room.scene : open->scene;
        open->bots = options->new_room.bots;
        open->listed = options->new_room.is_listed;
        open->warm_up = options->new_room.warms_up;
    }
}

static void write_hello(const Handshake *handshake, const SessionOptions *options,
                        SessionStatus *status, Greeting *greeting)
{
    WireHello *wire = &greeting->hello;
    drover__v1__hello__init(wire);
    wire->version = PROTOCOL_VERSION;
    wire->name = (char *)options->name;
    wire->team = (char *)options->team;
    wire->spectator = options->spectator;
    wire->ticket = (ProtobufCBinaryData){status->ticket_size, status->ticket};
    wire->audit = options->audit;
    write_room(options, greeting);
    write_token(handshake, options->token ? options->token : "", greeting);
}

static bool write_noise(Handshake *handshake, Greeting *greeting)
{
    greeting->noise_size = noise_overhead(&handshake->noise);
    return noise_write(&handshake->noise, (const uint8_t *)"", 0, greeting->noise) == NOISE_OK;
}

static void keep_ticket(SessionStatus *status, const uint8_t *ticket, size_t size)
{
    status->ticket_size = size <= PROTOCOL_TICKET_BYTES ? size : 0;
    if (status->ticket_size > 0) {
        memcpy(status->ticket, ticket, size);
    }
}

HandshakeStep handshake_begin(Handshake *handshake, const SessionOptions *options,
                              SessionStatus *status, Greeting *greeting)
{
    const SessionKeys *keys = options->keys;
    *handshake = (Handshake){.is_encrypted = keys != NULL, .expects_key = keys && keys->server_key};
    keep_ticket(status, options->ticket, options->ticket_size);
    if (!text_is_utf8_within(options->name, LIMIT_NAME_BYTES) ||
        !text_is_utf8_within(options->team, LIMIT_NAME_BYTES)) {
        return handshake_end(status, REFUSAL_BAD_NAME, NULL);
    }
    if (options->room && !text_is_utf8_within(options->room, PROTOCOL_ROOM_CODE_BYTES)) {
        return handshake_end(status, REFUSAL_NO_SUCH_ROOM, NULL);
    }
    if (options->new_room.scene &&
        !text_is_utf8_within(options->new_room.scene, LIMIT_NAME_BYTES)) {
        return handshake_end(status, REFUSAL_UNKNOWN_SCENE, NULL);
    }
    if (!keys) {
        write_hello(handshake, options, status, greeting);
        return HANDSHAKE_SEND_HELLO;
    }
    if (keys->server_key) {
        memcpy(handshake->expected_key, keys->server_key, NOISE_KEY_BYTES);
    }
    memcpy(handshake->cpace_random, keys->random[1], CPACE_SCALAR_BYTES);
    handshake->noise = noise_begin_drover(true, &keys->identity, keys->random[0]);
    write_noise(handshake, greeting); // the first message cannot fail
    return HANDSHAKE_SEND_NOISE;
}

bool handshake_is_in_noise(const Handshake *handshake)
{
    return handshake->is_encrypted && handshake->noise.messages < NOISE_MESSAGES;
}

static HandshakeStep receive_noise(Handshake *handshake, const SessionOptions *options,
                                   SessionStatus *status, ProtobufCBinaryData message,
                                   Greeting *greeting)
{
    Noise *noise = &handshake->noise;
    if (message.len != noise_overhead(noise) ||
        noise_read(noise, message.data, message.len, (uint8_t[1]){0}) != NOISE_OK) {
        return handshake_end(status, REFUSAL_BAD_HANDSHAKE, NULL);
    }
    if (handshake->expects_key &&
        memcmp(noise->remote_static, handshake->expected_key, NOISE_KEY_BYTES) != 0) {
        char key[KEY_TEXT_CAPACITY], text[LIMIT_TEXT_BYTES];
        snprintf(text, sizeof text, "its key is %s, not the one that was given",
                 key_spell(noise->remote_static, key));
        return refuse_server(status, text);
    }
    if (!write_noise(handshake, greeting)) {
        return handshake_end(status, REFUSAL_BAD_HANDSHAKE, NULL);
    }
    write_hello(handshake, options, status, greeting);
    return HANDSHAKE_SEND_NOISE_AND_HELLO;
}

// A server gets one challenge, and in the channel never a plain one: either would let a false
// server try more than one guess at the password.
static HandshakeStep receive_challenge(Handshake *handshake, const SessionOptions *options,
                                       SessionStatus *status, const WireChallenge *challenge,
                                       Greeting *greeting)
{
    bool is_whole = handshake->is_encrypted ? challenge->share.len == CPACE_POINT_BYTES
                                            : challenge->nonce.len == PROTOCOL_NONCE_BYTES;
    if (status->state != SESSION_GREETING || handshake->was_challenged) {
        return HANDSHAKE_BROKEN;
    }
    if (!is_whole) {
        return handshake->is_encrypted
                   ? handshake_end(status, REFUSAL_BAD_HANDSHAKE,
                                   "the server's challenge is damaged or forged")
                   : HANDSHAKE_BROKEN;
    }
    if (!options->password) {
        return handshake_end(status, REFUSAL_PASSWORD_NEEDED, NULL);
    }
    handshake->was_challenged = true;
    write_hello(handshake, options, status, greeting);
    greeting->hello.proof = (ProtobufCBinaryData){PROTOCOL_PROOF_BYTES, greeting->proof};
    if (!handshake->is_encrypted) {
        hmac_with_text(options->password, challenge->nonce.data, PROTOCOL_NONCE_BYTES,
                       greeting->proof);
        return HANDSHAKE_SEND_HELLO;
    }
    CpaceSetting setting =
        cpace_setting_for_handshake(options->password, handshake->noise.hash, NOISE_HASH_BYTES);
    handshake->cpace = cpace_begin(&setting, false, handshake->cpace_random);
    if (!cpace_finish(&handshake->cpace, &setting, challenge->share.data)) {
        return handshake_end(status, REFUSAL_BAD_HANDSHAKE, "the password's share is no point");
    }
    memcpy(greeting->proof, handshake->cpace.proof, CPACE_PROOF_BYTES);
    greeting->hello.share = (ProtobufCBinaryData){CPACE_POINT_BYTES, handshake->cpace.share};
    return HANDSHAKE_SEND_HELLO;
}

// Only a recording may welcome twice: each of its keyframes starts over.
static HandshakeStep receive_welcome(const Handshake *handshake, const SessionOptions *options,
                                     SessionStatus *status, const WireWelcome *welcome)
{
    if (handshake->is_encrypted && handshake->was_challenged &&
        (welcome->proof.len != CPACE_PROOF_BYTES ||
         !cpace_verify(&handshake->cpace, welcome->proof.data))) {
        return refuse_server(status, "it asked for the password, but does not have it");
    }
    // A false server could otherwise escape that proof by not asking. A known key is proof enough.
    if (handshake->is_encrypted && !handshake->was_challenged && !handshake->expects_key &&
        options->password && options->password[0]) {
        return refuse_server(status, "it asked for no password; if it has none, join without one");
    }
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

static HandshakeStep receive_goodbye(const Handshake *handshake, SessionStatus *status,
                                     const WireGoodbye *goodbye)
{
    uint32_t reason = (uint32_t)goodbye->reason;
    // That is how a server that knows no channel answers Noise's first message.
    if (reason == REFUSAL_BAD_MESSAGE && handshake_is_in_noise(handshake)) {
        return handshake_end(
            status, REFUSAL_WRONG_VERSION,
            "the server is too old to encrypt the game (drover 0.1.0); ask its host to update it");
    }
    return handshake_end(
        status, reason > REFUSAL_NONE && reason < REFUSAL_COUNT ? reason : REFUSAL_OTHER,
        text_is_utf8_within(goodbye->text, LIMIT_TEXT_BYTES) ? goodbye->text : NULL);
}

HandshakeStep handshake_receive(Handshake *handshake, const SessionOptions *options,
                                SessionStatus *status, const WireServerMessage *message,
                                Greeting *greeting)
{
    bool is_in_noise = handshake_is_in_noise(handshake);
    switch (message->body_case) {
    case DROVER__V1__SERVER_MESSAGE__BODY_GOODBYE:
        return receive_goodbye(handshake, status, message->goodbye);
    case DROVER__V1__SERVER_MESSAGE__BODY_HANDSHAKE:
        return is_in_noise ? receive_noise(handshake, options, status, message->handshake, greeting)
                           : HANDSHAKE_BROKEN;
    case DROVER__V1__SERVER_MESSAGE__BODY_CHALLENGE:
        return is_in_noise
                   ? HANDSHAKE_BROKEN
                   : receive_challenge(handshake, options, status, message->challenge, greeting);
    case DROVER__V1__SERVER_MESSAGE__BODY_WELCOME:
        return is_in_noise ? HANDSHAKE_BROKEN
                           : receive_welcome(handshake, options, status, message->welcome);
    default:
        return HANDSHAKE_BROKEN;
    }
}
