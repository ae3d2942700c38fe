#include "client_net/credentials.h"

#include <string.h>

#include "secure/key_file.h"

typedef struct Span {
    const char *text; // null if it was not given
    size_t size;
} Span;

void credentials_flags(CredentialTexts *texts, Flag flags[CREDENTIAL_FLAGS])
{
    flags[0] = (Flag){"token", "JWT", "A join token, for a server with --token-secret.",
                      .text = &texts->token, .from_environment = true};
    flags[1] = (Flag){"server-key", "KEY", "Refuse any server but the one that printed this key.",
                      .text = &texts->server_key, .from_environment = true};
    flags[2] = (Flag){"room", "CODE", "Join the room with this code (main).", .text = &texts->room};
    flags[3] = (Flag){0};
}

// `prefix` is the parameter's name and its "=", and `mark` begins the part of a link that it is in.
static Span choose(const char *given, const char *address, char mark, const char *prefix)
{
    if (given) {
        return (Span){given, strlen(given)};
    }
    for (const char *at = strchr(address, mark); at; at = strchr(at + 1, '&')) {
        if (strncmp(at + 1, prefix, strlen(prefix)) == 0) {
            const char *value = at + 1 + strlen(prefix);
            return (Span){value, strcspn(value, "&#")};
        }
    }
    return (Span){0};
}

bool credentials_read(CredentialTexts texts, const char *address, Credentials *credentials,
                      Error *error)
{
    Span key = choose(texts.server_key, address, '#', "key=");
    Span token = choose(texts.token, address, '#', "token=");
    Span room = choose(texts.room, address, '?', "room=");
    *credentials = (Credentials){.has_server_key = key.text != NULL};
    if (key.text && !key_parse(key.text, key.size, credentials->server_key)) {
        return error_set(error, "a server's key is the 64 hexadecimal digits that it prints at "
                                "its start");
    }
    if (room.size > PROTOCOL_ROOM_CODE_BYTES) {
        return error_set(error, "a room's code is six letters and digits, or " MAIN_ROOM);
    }
    if (room.size > 0) {
        memcpy(credentials->room, room.text, room.size);
    }
    if (token.size > LIMIT_TOKEN_BYTES) {
        return error_set(error, "a join token has at most %d bytes, and this one has %zu",
                         LIMIT_TOKEN_BYTES, token.size);
    }
    if (token.size == 0) {
        return true;
    }
    memcpy(credentials->token, token.text, token.size);
    const char *dot = strchr(credentials->token, '.');
    return (dot && strchr(dot + 1, '.')) ||
           error_set(error, "a join token is a JSON Web Token: three parts, with dots between");
}
