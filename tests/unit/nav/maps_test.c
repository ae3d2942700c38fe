// The Moving AI maps in the folder DROVER_TEST_MAPS, against their known shortest lengths.

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "nav/nav.h"
#include "scene/scene.h"
#include "unit/testing.h"

static int check_lengths(Nav *nav, const char *path)
{
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    char line[256];
    assert_non_null(fgets(line, sizeof line, file));
    int count = 0;
    for (; fgets(line, sizeof line, file); count++) {
        char *at = line;
        double numbers[5];
        for (int i = 0; i < 5; i++) {
            numbers[i] = strtod(at, &at);
        }
        Vec2 a = {(float)numbers[0], (float)numbers[1]}, b = {(float)numbers[2], (float)numbers[3]};
        NavPath there = nav_find_path(nav, (NavQuery){.from = a, .to = b, .walker = NO_SLOT});
        assert_int_equal(there.result, NAV_FOUND);
        assert_near(there.length, numbers[4], 0.5);
        NavPath back = nav_find_path(nav, (NavQuery){.from = b, .to = a, .walker = NO_SLOT});
        assert_near(back.length, numbers[4], 0.5);
    }
    fclose(file);
    return count;
}

static void every_length_matches_within_half_a_centimetre(void **state)
{
    const glob_t *tables = *state;
    for (size_t i = 0; i < tables->gl_pathc; i++) {
        const char *table = tables->gl_pathv[i];
        char map[4096];
        snprintf(map, sizeof map, "%.*s.map", (int)(strlen(table) - strlen(".lengths.tsv")), table);
        Problems problems = {0};
        Scene *scene = scene_load(map, &problems);
        assert_non_null(scene);
        Nav *nav = nav_create(scene->size, scene->walls, scene->wall_count);
        assert_true(check_lengths(nav, table) > 0);
        nav_destroy(nav);
        scene_free(scene);
        problems_free(&problems);
    }
}

int main(void)
{
    const char *folder = getenv("DROVER_TEST_MAPS");
    char pattern[4096];
    snprintf(pattern, sizeof pattern, "%s/movingai/*.lengths.tsv", folder ? folder : "");
    glob_t tables;
    if (!folder || glob(pattern, 0, NULL, &tables) != 0) {
        puts("skipped: DROVER_TEST_MAPS names no folder with movingai/*.lengths.tsv");
        return TEST_SKIPPED;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(every_length_matches_within_half_a_centimetre, &tables),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    globfree(&tables);
    return failed;
}
