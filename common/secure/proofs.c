#include "secure/proofs.h"

#include <sodium.h>
#include <string.h>

void hmac_with_text(const char *key, const void *data, size_t size, uint8_t mac[HMAC_BYTES])
{
    crypto_auth_hmacsha256_state hmac;
    crypto_auth_hmacsha256_init(&hmac, (const uint8_t *)key, strlen(key));
    crypto_auth_hmacsha256_update(&hmac, data, size);
    crypto_auth_hmacsha256_final(&hmac, mac);
}

Noise noise_begin_drover(bool is_initiator, const KeyPair *own,
                         const uint8_t ephemeral_secret[NOISE_KEY_BYTES])
{
    static const char PROLOGUE[] = "drover 1";
    return noise_begin(is_initiator, own, ephemeral_secret, PROLOGUE, strlen(PROLOGUE));
}
