#include "model/protocol.h"

const RefusalSpelling REFUSAL_SPELLINGS[REFUSAL_COUNT] = {
    [REFUSAL_NONE] = {"none", .text = "the connection was closed"},
    [REFUSAL_WRONG_VERSION] = {"wrong_version",
                               .text = "the server speaks another protocol version"},
    [REFUSAL_FULL] = {"full", "the server is full", " (the server's --max-players)"},
    [REFUSAL_ADDRESS_FULL] = {"address_full", "too many connections come from this address",
                              " (the server's --max-per-address)"},
    [REFUSAL_BAD_NAME] = {"bad_name", .text = "a name is at most 64 bytes of printable UTF-8"},
    [REFUSAL_UNKNOWN_TEAM] = {"unknown_team", .text = "this game has no such team"},
    [REFUSAL_PASSWORD_NEEDED] = {"password_needed", .text = "the server needs a password"},
    [REFUSAL_WRONG_PASSWORD] = {"wrong_password", .text = "the password is wrong"},
    [REFUSAL_TOO_MANY_GUESSES] = {"too_many_guesses",
                                  .text = "too many wrong passwords; try again later"},
    [REFUSAL_AUDIT_OFF] = {"audit_off", "the server does not allow audits",
                           " (it was started without --audit)"},
    [REFUSAL_BANNED] = {"banned", .text = "this address is banned"},
    [REFUSAL_KICKED] = {"kicked", .text = "the host ended this connection"},
    [REFUSAL_REPLACED] = {"replaced", .text = "this player came back on another connection"},
    [REFUSAL_BAD_MESSAGE] = {"bad_message", .text = "a message broke the protocol"},
    [REFUSAL_FLOODING] = {"flooding", .text = "the client sent more than the server takes"},
    [REFUSAL_NO_GREETING] = {"no_greeting", .text = "the client did not greet the server in time"},
    [REFUSAL_STALLED] = {"stalled", .text = "the client stopped acknowledging what it was sent"},
    [REFUSAL_SHUTTING_DOWN] = {"shutting_down", .text = "the server is shutting down"},
    [REFUSAL_OTHER] = {"other", .text = "the server ended the connection"},
    [REFUSAL_ENCRYPTION_NEEDED] = {"encryption_needed",
                                   "this server takes only encrypted connections; update your "
                                   "client, or ask the host to allow plain ones",
                                   " (the server's --allow-plain)"},
    [REFUSAL_BAD_HANDSHAKE] = {"bad_handshake",
                               .text = "the encrypted handshake was damaged or unsound"},
    [REFUSAL_BAD_TOKEN] = {"bad_token", .text = "the server needs a valid join token"},
    [REFUSAL_NO_SUCH_ROOM] = {"no_such_room",
                              .text = "there is no room with that code; it may have closed"},
    [REFUSAL_UNKNOWN_SCENE] = {"unknown_scene", .text = "the server does not offer that scene"},
    [REFUSAL_ROOMS_FULL] = {"rooms_full", "the server has no space for another room",
                            " (the server's --max-rooms)"},
    [REFUSAL_TOO_MANY_ROOMS] =
        {"too_many_rooms",
         .text = "too many rooms have been opened from this address; try again later"},
    [REFUSAL_ROOM_CLOSED] = {"room_closed", .text = "the room was closed"},
};

const char *refusal_hint(Refusal refusal)
{
    return REFUSAL_SPELLINGS[refusal].hint ? REFUSAL_SPELLINGS[refusal].hint : "";
}

const char *const DEPARTURE_NAMES[DEPARTURE_COUNT] = {
    [DEPARTURE_OUT_OF_VIEW] = "out_of_view", [DEPARTURE_DESTROYED] = "destroyed",
    [DEPARTURE_LIFESPAN] = "lifespan",       [DEPARTURE_UNLOADED] = "unloaded",
    [DEPARTURE_SHUTDOWN] = "shutdown",
};

uint32_t protocol_tag_hash(const char *tag)
{
    uint32_t hash = 2166136261U;
    for (; *tag; tag++) {
        hash = (hash ^ (uint8_t)*tag) * 16777619U;
    }
    return hash;
}
