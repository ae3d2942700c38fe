// A client in the channel keeps its token's signature to itself, so the server makes that again,
// checks the client's proof against it, and gives libjwt the whole token.

#include "gateway/token.h"

#include <jwt.h>
#include <math.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

enum {
    BASE64 = sodium_base64_VARIANT_URLSAFE_NO_PADDING,
    SIGNATURE_CAPACITY = sodium_base64_ENCODED_LEN(HMAC_BYTES, BASE64),
};

static const char MALFORMED[] = "the join token is not a JSON Web Token";

// `rest` is what follows the second dot.
static bool has_signature(ShownToken token, const char *rest, const char *signature)
{
    if (!token.handshake_hash) {
        return strlen(rest) == strlen(signature) &&
               sodium_memcmp(rest, signature, strlen(signature)) == 0;
    }
    uint8_t expected[HMAC_BYTES];
    hmac_with_text(signature, token.handshake_hash, NOISE_HASH_BYTES, expected);
    return token.proof_size == sizeof expected &&
           sodium_memcmp(expected, token.proof, sizeof expected) == 0;
}

// With no key, libjwt reads a token and checks nothing. So a stranger never picks what it runs.
static const char *check_algorithm(const char *text)
{
    jwt_t *jwt = NULL;
    if (jwt_decode(&jwt, text, NULL, 0) != 0) {
        return "the join token is not a JSON Web Token, or not one of HS256";
    }
    const char *algorithm = jwt_get_header(jwt, "alg");
    const char *problem =
        !algorithm || strcmp(algorithm, "none") == 0 ? "the join token is unsigned"
        : strcmp(algorithm, "HS256") != 0 ? "the join token is signed another way than by HS256"
                                          : NULL;
    jwt_free(jwt);
    return problem;
}

// As JSON; null if it is absent.
static const char *read_json(jwt_t *jwt, const char *name, Arena *arena)
{
    char *json = jwt_get_grants_json(jwt, name);
    const char *copy = json ? arena_copy_text(arena, json) : NULL;
    free(json);
    return copy;
}

// A time may have a fraction, which libjwt's own reader does not take. NaN if it is no number.
static double read_time(jwt_t *jwt, const char *name, double if_absent, Arena *arena)
{
    const char *json = read_json(jwt, name, arena);
    char *end = NULL;
    double seconds = json ? strtod(json, &end) : if_absent;
    return json && end == json ? NAN : seconds;
}

static const char *check_times(jwt_t *jwt, double now_s, Arena *arena)
{
    double expires_s = read_time(jwt, "exp", NAN, arena);
    double begins_s = read_time(jwt, "nbf", 0, arena);
    return isnan(expires_s)     ? "the join token needs \"exp\", a number of seconds since 1970"
           : isnan(begins_s)    ? "the join token's \"nbf\" is not a number of seconds since 1970"
           : now_s >= expires_s ? "the join token has expired"
           : now_s < begins_s   ? "the join token is not valid yet (its \"nbf\")"
                                : NULL;
}

static const char *read_claims(jwt_t *jwt, Claims *claims, Arena *arena)
{
    const struct {
        const char *name;
        const char **text;
    } rows[] = {{"sub", &claims->subject},
                {"name", &claims->name},
                {"team", &claims->team},
                {"room", &claims->room}};
    for (size_t i = 0; i < sizeof rows / sizeof rows[0]; i++) {
        const char *text = jwt_get_grant(jwt, rows[i].name);
        if (!text && read_json(jwt, rows[i].name, arena)) {
            return arena_format(arena, "the join token's \"%s\" is not a text", rows[i].name);
        }
        *rows[i].text = text ? arena_copy_text(arena, text) : NULL;
    }
    return claims->subject && claims->subject[0] ? NULL : "the join token needs \"sub\"";
}

const char *token_check(ShownToken token, const char *secret, double now_s, Claims *claims,
                        Arena *arena)
{
    if (!token.text[0]) {
        return "the server needs a join token";
    }
    const char *dot = strchr(token.text, '.');
    dot = dot ? strchr(dot + 1, '.') : NULL;
    if (!dot) {
        return MALFORMED;
    }
    int signed_size = (int)(dot - token.text);
    uint8_t mac[HMAC_BYTES];
    char signature[SIGNATURE_CAPACITY];
    hmac_with_text(secret, token.text, (size_t)signed_size, mac);
    sodium_bin2base64(signature, sizeof signature, mac, sizeof mac, BASE64);
    const char *whole = arena_format(arena, "%.*s.%s", signed_size, token.text, signature);

    const char *problem = check_algorithm(whole);
    if (problem) {
        return problem;
    }
    if (!has_signature(token, dot + 1, signature)) {
        return "the join token is not signed with this server's secret";
    }
    jwt_t *jwt = NULL;
    if (jwt_decode(&jwt, whole, (const uint8_t *)secret, (int)strlen(secret)) != 0) {
        return MALFORMED;
    }
    problem = check_times(jwt, now_s, arena);
    problem = problem ? problem : read_claims(jwt, claims, arena);
    jwt_free(jwt);
    return problem;
}
