// What both ends work out alike in a greeting, besides Noise and CPace.

#pragma once

#include "secure/noise.h"

enum {
    HMAC_BYTES = 32
};

// HMAC-SHA-256 (RFC 2104), keyed with a text.
void hmac_with_text(const char *key, const void *data, size_t size, uint8_t mac[HMAC_BYTES]);

// noise_begin() with drover's prologue.
Noise noise_begin_drover(bool is_initiator, const KeyPair *own,
                         const uint8_t ephemeral_secret[NOISE_KEY_BYTES]);
