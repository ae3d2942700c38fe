// CPace over ristretto255 with SHA-512, in its initiator-responder setting, as in "CPace, a
// balanced composable PAKE" by Abdalla, Haase and Hesse (draft-irtf-cfrg-cpace).
//
// Both ends turn the password into a generator, and exchange Diffie-Hellman shares of it. They get
// the same key only if they had the same password, and what they send is no help in testing others.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    CPACE_POINT_BYTES = 32,
    CPACE_SCALAR_BYTES = 32,
    CPACE_KEY_BYTES = 64,
    CPACE_PROOF_BYTES = 32,
};

typedef struct CpaceString {
    const void *bytes;
    size_t size;
} CpaceString;

// What both ends must agree on, under the draft's names. It is borrowed for each call.
typedef struct CpaceSetting {
    CpaceString password;                       // PRS
    CpaceString channel;                        // CI
    CpaceString session;                        // sid
    CpaceString initiator_data, responder_data; // ADa and ADb
} CpaceSetting;

typedef struct Cpace {
    bool is_initiator;
    uint8_t scalar[CPACE_SCALAR_BYTES];
    uint8_t share[CPACE_POINT_BYTES]; // for the other end

    // From cpace_finish(). A proof is the first half of HMAC-SHA-512, with the key, of the word
    // "initiator" or "responder".
    uint8_t key[CPACE_KEY_BYTES];     // ISK
    uint8_t proof[CPACE_PROOF_BYTES]; // for the other end
} Cpace;

// The bytes must be random, and used once.
Cpace cpace_begin(const CpaceSetting *setting, bool is_initiator,
                  const uint8_t random[CPACE_SCALAR_BYTES]);
// False if the other end's share is no point of the group, or is its neutral element.
bool cpace_finish(Cpace *cpace, const CpaceSetting *setting,
                  const uint8_t remote_share[CPACE_POINT_BYTES]);
// After cpace_finish(): whether the other end has the password.
bool cpace_verify(const Cpace *cpace, const uint8_t remote_proof[CPACE_PROOF_BYTES]);

// drover's setting, which binds the password to one handshake by that handshake's hash.
CpaceSetting cpace_setting_for_handshake(const char *password, const uint8_t *hash, size_t size);
