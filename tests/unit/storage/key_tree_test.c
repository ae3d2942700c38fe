#include "unit/testing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "storage/key_tree.h"

enum {
    KEYS = 300,
    MOST = 12,
};

typedef struct Twin {
    char key[8];
    bool exists, is_number;
    int halves;
} Twin;

static int by_rank(const void *first, const void *second)
{
    const Twin *a = first, *b = second;
    return a->halves != b->halves ? b->halves - a->halves : strcmp(a->key, b->key);
}

static void assert_top(const KeyTree *tree, const Twin *twins, const char *prefix, uint32_t most)
{
    Twin sorted[KEYS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < KEYS; i++) {
        if (twins[i].exists && twins[i].is_number &&
            strncmp(twins[i].key, prefix, strlen(prefix)) == 0) {
            sorted[count++] = twins[i];
        }
    }
    qsort(sorted, count, sizeof *sorted, by_rank);
    count = count < most ? count : most;
    StorageRow rows[MOST];
    assert_int_equal(key_tree_top(tree, prefix, most, rows), count);
    for (uint32_t i = 0; i < count; i++) {
        assert_string_equal(rows[i].key, sorted[i].key);
    }
}

static void change(KeyTree *tree, Twin *twin, Random *random)
{
    uint32_t choice = random_below(random, 6);
    twin->exists = choice > 0;
    twin->is_number = choice > 1;
    twin->halves = (int)random_below(random, 40) - 20;
    if (!twin->exists) {
        key_tree_remove(tree, twin->key);
    } else if (!twin->is_number) {
        key_tree_put(tree, twin->key, (Datum){DATUM_TEXT, 8, .bytes = "99999999"});
    } else if (choice % 2 == 0 && twin->halves % 2 == 0) {
        key_tree_put(tree, twin->key, (Datum){DATUM_INTEGER, .integer = twin->halves / 2});
    } else {
        key_tree_put(tree, twin->key, (Datum){DATUM_FLOAT, .real = twin->halves / 2.0});
    }
}

static void it_agrees_with_a_list_that_is_sorted_afresh(void **state)
{
    (void)state;
    static const char *const PREFIXES[] = {"", "1", "2", "21", "299", "3", "2999", "\xff"};
    Twin twins[KEYS] = {0};
    for (uint32_t i = 0; i < KEYS; i++) {
        snprintf(twins[i].key, sizeof twins[i].key, "%u", i);
    }
    Random random = {1};
    KeyTree tree = {0};
    for (int round = 0; round < 4000; round++) {
        change(&tree, &twins[random_below(&random, KEYS)], &random);
        assert_top(&tree, twins, PREFIXES[random_below(&random, COUNT_OF(PREFIXES))],
                   random_below(&random, MOST + 1));
    }
    size_t count = 0, bytes = 0;
    for (uint32_t i = 0; i < KEYS; i++) {
        assert_int_equal(key_tree_find(&tree, twins[i].key) != NULL, twins[i].exists);
        count += twins[i].exists;
        bytes += twins[i].exists ? strlen(twins[i].key) + 8 : 0;
    }
    assert_int_equal(tree.count, count);
    assert_int_equal(tree.bytes, bytes);
    key_tree_clear(&tree);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_agrees_with_a_list_that_is_sorted_afresh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
