#include "model/protocol.h"

const RefusalSpelling REFUSAL_SPELLINGS[REFUSAL_COUNT] = {
    [REFUSAL_NONE] = {"none", "the connection was closed"},
    [REFUSAL_WRONG_VERSION] = {"wrong_version", "the server speaks another protocol version"},
    [REFUSAL_FULL] = {"full", "the server is full", " (the server's --max-players)"},
    [REFUSAL_ADDRESS_FULL] = {"address_full", "too many connections come from this address",
                              " (the server's --max-per-address)"},
    [REFUSAL_BAD_NAME] = {"bad_name", "a name is at most 64 bytes of printable UTF-8"},
    [REFUSAL_UNKNOWN_TEAM] = {"unknown_team", "this game has no such team"},
    [REFUSAL_PASSWORD_NEEDED] = {"password_needed", "the server needs a password"},
    [REFUSAL_WRONG_PASSWORD] = {"wrong_password", "the password is wrong"},
    [REFUSAL_TOO_MANY_GUESSES] = {"too_many_guesses", "too many wrong passwords; try again later"},
    [REFUSAL_AUDIT_OFF] = {"audit_off", "the server does not allow audits",
                           " (it was started without --audit)"},
    [REFUSAL_BANNED] = {"banned", "this address is banned"},
    [REFUSAL_KICKED] = {"kicked", "the host ended this connection"},
    [REFUSAL_REPLACED] = {"replaced", "this player came back on another connection"},
    [REFUSAL_BAD_MESSAGE] = {"bad_message", "a message broke the protocol"},
    [REFUSAL_FLOODING] = {"flooding", "the client sent more than the server takes"},
    [REFUSAL_NO_GREETING] = {"no_greeting", "the client did not greet the server in time"},
    [REFUSAL_STALLED] = {"stalled", "the client stopped acknowledging what it was sent"},
    [REFUSAL_SHUTTING_DOWN] = {"shutting_down", "the server is shutting down"},
    [REFUSAL_OTHER] = {"other", "the server ended the connection"},
    [REFUSAL_ENCRYPTION_NEEDED] = {"encryption_needed",
                                   "this server takes only encrypted connections; update your "
                                   "client, or ask the host to allow plain ones",
                                   " (the server's --allow-plain)"},
    [REFUSAL_BAD_HANDSHAKE] = {"bad_handshake", "the encrypted handshake was damaged or unsound"},
    [REFUSAL_BAD_TOKEN] = {"bad_token", "the server needs a valid join token"},
    [REFUSAL_NO_SUCH_ROOM] = {"no_such_room",
                              "there is no room with that code; it may have closed"},
    [REFUSAL_UNKNOWN_SCENE] = {"unknown_scene", "the server does not offer that scene"},
    [REFUSAL_ROOMS_FULL] = {"rooms_full", "the server has no space for another room"},
    [REFUSAL_TOO_MANY_ROOMS] =
        {"too_many_rooms", "too many rooms have been opened from this address; try again later"},
    [REFUSAL_ROOM_CLOSED] = {"room_closed", "the room was closed"},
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
