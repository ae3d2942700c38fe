// Noise and CPace against the vectors that their authors publish, in DROVER_TEST_VECTORS.

#include <jansson.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "secure/cpace.h"
#include "secure/noise.h"
#include "unit/testing.h"

typedef struct Blob {
    uint8_t bytes[256];
    size_t size;
} Blob;

static json_t *load(const char *name)
{
    char path[4096];
    const char *folder = getenv("DROVER_TEST_VECTORS");
    snprintf(path, sizeof path, "%s/%s", folder ? folder : "", name);
    return json_load_file(path, 0, NULL);
}

static Blob blob(const json_t *object, const char *key)
{
    const char *hex = json_string_value(json_object_get(object, key));
    assert_non_null(hex);
    Blob result;
    assert_int_equal(sodium_hex2bin(result.bytes, sizeof result.bytes, hex, strlen(hex), NULL,
                                    &result.size, NULL),
                     0);
    return result;
}

static void assert_blob(const uint8_t *bytes, size_t size, Blob expected)
{
    assert_int_equal(size, expected.size);
    assert_memory_equal(bytes, expected.bytes, size);
}

static Noise begin(const json_t *vector, bool is_initiator)
{
    KeyPair own =
        key_pair_from_secret(blob(vector, is_initiator ? "init_static" : "resp_static").bytes);
    Blob ephemeral = blob(vector, is_initiator ? "init_ephemeral" : "resp_ephemeral");
    Blob prologue = blob(vector, is_initiator ? "init_prologue" : "resp_prologue");
    return noise_begin(is_initiator, &own, ephemeral.bytes, prologue.bytes, prologue.size);
}

static void check_noise(const json_t *vector)
{
    Noise ends[2] = {begin(vector, true), begin(vector, false)};
    const json_t *messages = json_object_get(vector, "messages");
    uint8_t sealed[512], plain[512], sending[2][NOISE_KEY_BYTES], receiving[2][NOISE_KEY_BYTES];
    for (size_t i = 0; i < NOISE_MESSAGES; i++) {
        Blob payload = blob(json_array_get(messages, i), "payload");
        size_t size = payload.size + noise_overhead(&ends[i % 2]);
        assert_int_equal(noise_write(&ends[i % 2], payload.bytes, payload.size, sealed), NOISE_OK);
        assert_blob(sealed, size, blob(json_array_get(messages, i), "ciphertext"));
        assert_int_equal(noise_read(&ends[!(i % 2)], sealed, size, plain), NOISE_OK);
        assert_blob(plain, payload.size, payload);
    }
    for (int end = 0; end < 2; end++) {
        assert_blob(ends[end].hash, NOISE_HASH_BYTES, blob(vector, "handshake_hash"));
        assert_memory_equal(ends[end].remote_static, ends[!end].own.public_key, NOISE_KEY_BYTES);
        noise_split(&ends[end], sending[end], receiving[end]);
    }
    assert_true(json_array_size(messages) > NOISE_MESSAGES);
    for (size_t i = NOISE_MESSAGES; i < json_array_size(messages); i++) {
        Blob payload = blob(json_array_get(messages, i), "payload");
        size_t size = payload.size + NOISE_TAG_BYTES, nonce = (i - NOISE_MESSAGES) / 2;
        noise_seal(sending[i % 2], nonce, payload.bytes, payload.size, sealed);
        assert_blob(sealed, size, blob(json_array_get(messages, i), "ciphertext"));
        assert_true(noise_open(receiving[!(i % 2)], nonce, sealed, size, plain));
        assert_blob(plain, payload.size, payload);
    }
}

static void noise_gives_the_published_messages(void **state)
{
    (void)state;
    json_t *file = load("noise.json"), *vector;
    size_t index, checked = 0;
    json_array_foreach(json_object_get(file, "vectors"), index, vector)
    {
        const char *name = json_string_value(json_object_get(vector, "protocol_name"));
        if (strcmp(name, "Noise_XX_25519_ChaChaPoly_SHA256") == 0) {
            check_noise(vector);
            checked++;
        }
    }
    assert_int_equal(checked, 1);
    json_decref(file);
}

static void cpace_gives_the_published_key_and_refuses_the_bad_points(void **state)
{
    (void)state;
    json_t *file = load("cpace.json");
    const json_t *vector = json_object_get(file, "G_Coffee25519");
    Blob prs = blob(vector, "PRS"), ci = blob(vector, "CI"), sid = blob(vector, "sid");
    Blob ada = blob(vector, "ADa"), adb = blob(vector, "ADb");
    CpaceSetting setting = {{prs.bytes, prs.size},
                            {ci.bytes, ci.size},
                            {sid.bytes, sid.size},
                            {ada.bytes, ada.size},
                            {adb.bytes, adb.size}};
    Cpace a = cpace_begin(&setting, true, blob(vector, "ya").bytes);
    Cpace b = cpace_begin(&setting, false, blob(vector, "yb").bytes);
    assert_blob(a.share, sizeof a.share, blob(vector, "Ya"));
    assert_blob(b.share, sizeof b.share, blob(vector, "Yb"));

    const json_t *points = json_object_get(file, "G_Coffee25519_points");
    assert_false(cpace_finish(&a, &setting, blob(points, "Invalid Y1").bytes));
    assert_false(cpace_finish(&a, &setting, blob(points, "Invalid Y2").bytes));

    assert_true(cpace_finish(&a, &setting, b.share));
    assert_true(cpace_finish(&b, &setting, a.share));
    assert_blob(a.key, sizeof a.key, blob(vector, "ISK_IR"));
    assert_blob(b.key, sizeof b.key, blob(vector, "ISK_IR"));
    json_decref(file);
}

int main(void)
{
    json_t *file = load("noise.json");
    if (!file) {
        puts("skipped: DROVER_TEST_VECTORS names no folder with noise.json and cpace.json");
        return TEST_SKIPPED;
    }
    json_decref(file);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(noise_gives_the_published_messages),
        cmocka_unit_test(cpace_gives_the_published_key_and_refuses_the_bad_points),
    };
    return sodium_init() < 0 || cmocka_run_group_tests(tests, NULL, NULL);
}
