// Join tokens. The input is a header on one line and claims after it. Signed properly, they are
// taken only with a subject; with another secret, never. As it stands, it is no token at all.

#include <sodium.h>
#include <string.h>

#include "fuzz/fuzz.h"
#include "gateway/token.h"

static const char *encode(const void *bytes, size_t size, Arena *arena)
{
    const int variant = sodium_base64_VARIANT_URLSAFE_NO_PADDING;
    size_t capacity = sodium_base64_encoded_len(size, variant);
    return sodium_bin2base64(arena_allocate(arena, capacity, 1), capacity, bytes, size, variant);
}

static bool is_taken(const char *text, const char *secret, Claims *claims, Arena *arena)
{
    return !token_check((ShownToken){.text = text}, secret, 1000, claims, arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    const char *text = arena_format(&arena, "%.*s", (int)size, size ? (const char *)data : "");
    size_t header_size = strcspn(text, "\n");
    const char *body = arena_format(&arena, "%s.%s", encode(text, header_size, &arena),
                                    encode(text + header_size, strlen(text + header_size), &arena));
    uint8_t mac[HMAC_BYTES];
    hmac_with_text("secret", body, strlen(body), mac);
    const char *token = arena_format(&arena, "%s.%s", body, encode(mac, sizeof mac, &arena));

    Claims claims = {0};
    assert(!is_taken(text, "secret", &claims, &arena));
    assert(!is_taken(token, "another", &claims, &arena));
    assert(!is_taken(token, "secret", &claims, &arena) || claims.subject[0]);
    arena_free(&arena);
    return 0;
}
