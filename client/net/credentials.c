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
    flags[2] = (Flag){0};
}

// `prefix` is the parameter's name and its "=".
static Span choose(const char *given, const char *address, const char *prefix)
{
    if (given) {
        return (Span){given, strlen(given)};
    }
    for (const char *at = strchr(address, '#'); at; at = strchr(at + 1, '&')) {
        if (strncmp(at + 1, prefix, strlen(prefix)) == 0) {
            const char *value = at + 1 + strlen(prefix);
            return (Span){value, strcspn(value, "&")};
        }
    }
    return (Span){0};
}

bool credentials_read(CredentialTexts texts, const char *address, Credentials *credentials,
                      Error *error)
{
    Span key = choose(texts.server_key, address, "key=");
    Span token = choose(texts.token, address, "token=");
    *credentials = (Credentials){.has_server_key = key.text != NULL};
    if (key.text && !key_parse(key.text, key.size, credentials->server_key)) {
        return error_set(error, "a server's key is the 64 hexadecimal digits that it prints at "
                                "its start");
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
