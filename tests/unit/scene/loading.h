// Loads scenes from text, for the tests of the loader.

#pragma once

#include "base/memory.h"
#include "scene/scene.h"
#include "unit/testing.h"

#define WORLD "world: {size: [10000, 10000]}\n"

// A test's state. What is loaded through it lasts until the test ends.
typedef struct Loading {
    ARRAY(SceneFile) beside; // files for the scene to refer to
    ARRAY(Scene *) scenes;
    const char *report; // the problems of the last load
    uint32_t problem_count;
    Arena arena;
} Loading;

int loading_begin(void **state);
int loading_end(void **state);
#define LOADING_TEST(test) cmocka_unit_test_setup_teardown(test, loading_begin, loading_end)

// Adds a file, or replaces it.
void put_file(Loading *loading, const char *path, const char *text);
// As "yard.yaml". Null if it has an error.
const Scene *try_bytes(Loading *loading, const char *bytes, size_t size);
const Scene *try_load(Loading *loading, const char *text);
// Fails the test if it has an error.
const Scene *load(Loading *loading, const char *text);
// Fails the test unless it has exactly one problem, whose line in the report holds `expected`.
void expect_problem(Loading *loading, const char *text, const char *expected);

const ActorDef *find_actor(const Scene *scene, const char *name);
// `format`, with a %d for the index if it likes, `count` times over.
const char *repeated(Loading *loading, const char *format, int count);
