// A signed token is a JSON Web Token (RFC 7519) by HS256, made as the bot connects.

#include "bots/tokens.h"

#include <sodium.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "base/hash.h"
#include "os/clock.h"
#include "secure/proofs.h"
#include "source/source_file.h"
#include "source/typography.h"

enum {
    LIFETIME_S = 3600, // which allows for a server whose clock is off
};

static const char SPACES[] = " \t";
static const char TOKEN_CHARACTERS[] =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_.";

// Null if nothing is wrong.
static const char *check_token(const char *token, size_t size)
{
    size_t dots = 0;
    for (size_t i = 0; i < size; i++) {
        dots += token[i] == '.';
    }
    const char *rest = token + size + strspn(token + size, SPACES);
    if (dots != 2 || (*rest != '\n' && *rest != '\0')) {
        return "this is not a JSON Web Token; put one on each line, and nothing else";
    }
    return size > LIMIT_TOKEN_BYTES ? "this token is past the limit of 900 bytes" : NULL;
}

bool tokens_read(Tokens *tokens, const char *path, Error *error)
{
    const char *at = source_read_text(&tokens->arena, path, "tokens", error);
    if (!at) {
        return false;
    }
    at = typography_tidy(&tokens->arena, NULL, at);
    for (uint32_t line = 1; *at; line++) {
        at += strspn(at, SPACES);
        size_t size = strspn(at, TOKEN_CHARACTERS);
        if (*at && *at != '\n' && *at != '#') {
            if (check_token(at, size)) {
                return error_set(error, "%.300s:%u: %s", path, line, check_token(at, size));
            }
            const char *token = arena_format(&tokens->arena, "%.*s", (int)size, at);
            ARRAY_PUSH(&tokens->listed, token);
        }
        at += strcspn(at, "\n");
        at += *at == '\n';
    }
    return tokens->listed.count > 0 || error_set(error, "%.300s has no tokens", path);
}

void tokens_use_secret(Tokens *tokens, const char *secret)
{
    tokens->secret = secret;
    tokens->run = (uint32_t)hash_combine(clock_now_ns(), (uint64_t)getpid());
}

void tokens_free(Tokens *tokens)
{
    ARRAY_FREE(&tokens->listed);
    arena_free(&tokens->arena);
}

static void append_part(char *token, const void *bytes, size_t size)
{
    size_t used = strlen(token);
    if (used > 0) {
        token[used++] = '.';
    }
    sodium_bin2base64(token + used, LIMIT_TOKEN_BYTES + 1 - used, bytes, size,
                      sodium_base64_VARIANT_URLSAFE_NO_PADDING);
}

static void sign(const Tokens *tokens, uint32_t index, char *token)
{
    static const char HEADER[] = "{\"alg\":\"HS256\",\"typ\":\"JWT\"}";
    char claims[96];
    snprintf(claims, sizeof claims, "{\"sub\":\"bot-%08x-%u\",\"exp\":%lld}", tokens->run,
             index + 1, (long long)time(NULL) + LIFETIME_S);
    token[0] = '\0';
    append_part(token, HEADER, strlen(HEADER));
    append_part(token, claims, strlen(claims));
    uint8_t signature[HMAC_BYTES];
    hmac_with_text(tokens->secret, token, strlen(token), signature);
    append_part(token, signature, sizeof signature);
}

void tokens_give(const Tokens *tokens, uint32_t index, Credentials *credentials)
{
    if (tokens->secret) {
        sign(tokens, index, credentials->token);
    } else if (index < tokens->listed.count) {
        snprintf(credentials->token, sizeof credentials->token, "%s", tokens->listed.items[index]);
    }
}
