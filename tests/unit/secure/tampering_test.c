// What someone on the path can do to the handshake, the password and sealed messages: nothing.

#include <sodium.h>
#include <string.h>

#include "base/random.h"
#include "secure/cpace.h"
#include "secure/sealer.h"
#include "unit/testing.h"

enum {
    SEALED_BYTES = sizeof(uint32_t) + SEAL_OVERHEAD_BYTES
};

typedef struct Sealed {
    uint8_t bytes[SEALED_BYTES];
} Sealed;

static Noise begin(bool is_initiator)
{
    KeyPair own = key_pair_from_secret((uint8_t[NOISE_KEY_BYTES]){1, is_initiator});
    return noise_begin(is_initiator, &own, (uint8_t[NOISE_KEY_BYTES]){2, 7, is_initiator}, "", 0);
}

static void connect_sealers(Sealer sealers[2])
{
    Noise ends[2] = {begin(true), begin(false)};
    for (int i = 0; i < NOISE_MESSAGES; i++) {
        uint8_t message[NOISE_MOST_OVERHEAD_BYTES];
        size_t size = noise_overhead(&ends[i % 2]);
        assert_int_equal(noise_write(&ends[i % 2], NULL, 0, message), NOISE_OK);
        assert_int_equal(noise_read(&ends[!(i % 2)], message, size, message), NOISE_OK);
    }
    sealers[0] = sealer_from_handshake(&ends[0]);
    sealers[1] = sealer_from_handshake(&ends[1]);
}

static Sealed seal(Sealer *sealer, bool reliable, uint32_t number)
{
    Sealed sealed;
    sealer_seal(sealer, reliable, (const uint8_t *)&number, sizeof number, sealed.bytes);
    return sealed;
}

static OpenResult open_expecting(Sealer *sealer, Sealed sealed, uint32_t expected)
{
    uint32_t number;
    OpenResult result = sealer_open(sealer, sealed.bytes, SEALED_BYTES, (uint8_t *)&number);
    assert_true(result != OPEN_OK || number == expected);
    return result;
}

static void a_damaged_handshake_message_is_refused_and_the_true_one_still_works(void **state)
{
    (void)state;
    Noise ends[2] = {begin(true), begin(false)};
    for (int i = 0; i < NOISE_MESSAGES; i++) {
        Noise *reader = &ends[!(i % 2)];
        uint8_t message[NOISE_MOST_OVERHEAD_BYTES], payload[1];
        size_t size = noise_overhead(reader);
        assert_int_equal(noise_write(&ends[i % 2], NULL, 0, message), NOISE_OK);
        for (size_t at = 0; at < size; at++) {
            assert_int_equal(noise_read(reader, message, at, payload), NOISE_BAD_MESSAGE);
            message[at] ^= 4;
            // The first message is a bare key, and only the second shows that it was changed.
            assert_true(i == 0 || noise_read(reader, message, size, payload) != NOISE_OK);
            message[at] ^= 4;
        }
        assert_int_equal(noise_read(reader, message, size, payload), NOISE_OK);
    }
    assert_memory_equal(ends[0].hash, ends[1].hash, NOISE_HASH_BYTES);
}

static void a_key_of_low_order_is_a_bad_point(void **state)
{
    (void)state;
    for (uint8_t u = 0; u < 2; u++) {
        Noise responder = begin(false);
        uint8_t message[NOISE_MOST_OVERHEAD_BYTES] = {u};
        assert_int_equal(noise_read(&responder, message, NOISE_KEY_BYTES, message), NOISE_OK);
        assert_int_equal(noise_write(&responder, NULL, 0, message), NOISE_BAD_POINT);
    }
}

static void a_forged_cut_or_reflected_message_changes_nothing(void **state)
{
    (void)state;
    Sealer ends[2];
    connect_sealers(ends);
    for (int reliable = 0; reliable < 2; reliable++) {
        Sealed sealed = seal(&ends[0], reliable, 7);
        Sealer before = ends[1];
        for (size_t bit = 0; bit < 8 * SEALED_BYTES; bit++) {
            Sealed forged = sealed;
            forged.bytes[bit / 8] ^= 1 << bit % 8;
            assert_int_equal(open_expecting(&ends[1], forged, 7), OPEN_DROPPED);
            assert_int_equal(sealer_open(&ends[1], sealed.bytes, bit / 8, forged.bytes),
                             OPEN_DROPPED);
        }
        assert_memory_equal(&before, &ends[1], sizeof before);
        assert_int_equal(open_expecting(&ends[0], sealed, 7), OPEN_DROPPED);
        assert_int_equal(open_expecting(&ends[1], sealed, 7), OPEN_OK);
        assert_int_equal(open_expecting(&ends[1], sealed, 7), OPEN_DROPPED);
    }
}

static void reliable_messages_open_only_in_their_order(void **state)
{
    (void)state;
    Sealer ends[2];
    connect_sealers(ends);
    Sealed first = seal(&ends[0], true, 1), second = seal(&ends[0], true, 2);
    assert_int_equal(open_expecting(&ends[1], second, 2), OPEN_GAP);
    assert_int_equal(open_expecting(&ends[1], first, 1), OPEN_OK);
    assert_int_equal(open_expecting(&ends[1], second, 2), OPEN_OK);
}

// The twin keeps a flag for every message. The counters start just short of where the header wraps.
static void the_replay_window_agrees_with_a_list_of_all_that_came(void **state)
{
    (void)state;
    enum {
        COUNT = 6000
    };
    static Sealed sealed[COUNT];
    for (uint64_t seed = 0; seed < 8; seed++) {
        Random random = random_stream(seed, 0);
        Sealer ends[2];
        connect_sealers(ends);
        ends[0].sent[false] = ends[1].expected[false] = seed ? (seed << 23) - COUNT / 2 : 0;
        for (uint32_t i = 0; i < COUNT; i++) {
            sealed[i] = seal(&ends[0], false, i);
        }
        bool came[COUNT] = {0};
        uint32_t highest = 0;
        for (uint32_t front = 0; front < COUNT;
             front += random_below(&random, random_below(&random, 400) ? 2 : 700)) {
            uint32_t lag = random_below(&random, 2) * random_below(&random, 2 * REPLAY_WINDOW);
            uint32_t i = front > lag ? front - lag : 0;
            bool opens = !came[i] && i + REPLAY_WINDOW > highest;
            assert_int_equal(open_expecting(&ends[1], sealed[i], i),
                             opens ? OPEN_OK : OPEN_DROPPED);
            came[i] = true;
            highest = i > highest ? i : highest;
        }
    }
}

static bool agree(const char *password_a, const char *hash_a, const char *password_b,
                  const char *hash_b)
{
    CpaceSetting of_a = cpace_setting_for_handshake(password_a, (const uint8_t *)hash_a, 4);
    CpaceSetting of_b = cpace_setting_for_handshake(password_b, (const uint8_t *)hash_b, 4);
    Cpace a = cpace_begin(&of_a, true, (uint8_t[CPACE_SCALAR_BYTES]){1, 2, 3});
    Cpace b = cpace_begin(&of_b, false, (uint8_t[CPACE_SCALAR_BYTES]){4, 5, 6});
    assert_true(cpace_finish(&a, &of_a, b.share) && cpace_finish(&b, &of_b, a.share));
    assert_false(cpace_verify(&a, a.proof)); // sent back to its maker
    assert_int_equal(cpace_verify(&a, b.proof), cpace_verify(&b, a.proof));
    return cpace_verify(&a, b.proof);
}

static void proofs_hold_only_for_one_password_and_one_handshake(void **state)
{
    (void)state;
    char long_one[300] = {0}, other[300] = {0};
    memset(long_one, 'a', sizeof long_one - 1);
    memset(other, 'a', sizeof other - 2);
    assert_true(agree("sesame", "hash", "sesame", "hash"));
    assert_true(agree(long_one, "hash", long_one, "hash"));
    assert_false(agree(long_one, "hash", other, "hash"));
    assert_false(agree("sesame", "hash", "Sesame", "hash"));
    assert_false(agree("sesame", "hash", "sesame", "HASH"));
}

static void a_share_with_its_top_bit_set_is_refused(void **state)
{
    (void)state;
    CpaceSetting setting = cpace_setting_for_handshake("sesame", (const uint8_t *)"hash", 4);
    Cpace a = cpace_begin(&setting, true, (uint8_t[CPACE_SCALAR_BYTES]){1});
    Cpace b = cpace_begin(&setting, false, (uint8_t[CPACE_SCALAR_BYTES]){2});
    b.share[CPACE_POINT_BYTES - 1] |= 0x80;
    assert_false(cpace_finish(&a, &setting, b.share));
}

static void a_message_of_any_size_is_sealed_as_libsodium_seals_it(void **state)
{
    (void)state;
    uint8_t key[NOISE_KEY_BYTES], plain[2000], ours[sizeof plain + NOISE_TAG_BYTES];
    for (size_t size = 0; size <= sizeof plain; size++) {
        randombytes_buf_deterministic(key, sizeof key, (uint8_t[32]){size & 255, size >> 8, 1});
        randombytes_buf_deterministic(plain, size, key);
        const uint8_t nonce[12] = {[4] = size & 255, size >> 8, [11] = 128};
        uint8_t theirs[sizeof ours];
        crypto_aead_chacha20poly1305_ietf_encrypt(theirs, NULL, plain, size, NULL, 0, NULL, nonce,
                                                  key);
        noise_seal(key, size | (uint64_t)1 << 63, plain, size, ours);
        assert_memory_equal(ours, theirs, size + NOISE_TAG_BYTES);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_damaged_handshake_message_is_refused_and_the_true_one_still_works),
        cmocka_unit_test(a_key_of_low_order_is_a_bad_point),
        cmocka_unit_test(a_forged_cut_or_reflected_message_changes_nothing),
        cmocka_unit_test(reliable_messages_open_only_in_their_order),
        cmocka_unit_test(the_replay_window_agrees_with_a_list_of_all_that_came),
        cmocka_unit_test(proofs_hold_only_for_one_password_and_one_handshake),
        cmocka_unit_test(a_message_of_any_size_is_sealed_as_libsodium_seals_it),
        cmocka_unit_test(a_share_with_its_top_bit_set_is_refused),
    };
    return sodium_init() < 0 || cmocka_run_group_tests(tests, NULL, NULL);
}
