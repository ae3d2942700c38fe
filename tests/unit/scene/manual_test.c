// The manual lists exactly the keys that the tables have, with their defaults.

#include <stdio.h>
#include <string.h>

#include "scene/keys/tables.h"
#include "unit/scene/loading.h"

// What the manual has under a heading.
static const char *read_section(Arena *arena, const char *heading)
{
    enum {
        ROOM = 1 << 17
    };
    const char *source = getenv("DROVER_SOURCE");
    FILE *file = fopen(arena_format(arena, "%s/docs/scenes.md", source ? source : "."), "r");
    assert_non_null(file);
    char *text = arena_allocate(arena, ROOM, 1);
    assert_in_range(fread(text, 1, ROOM, file), 1, ROOM - 1);
    fclose(file);

    const char *line = arena_format(arena, "\n### %s\n", heading);
    assert_contains(text, line);
    const char *start = strstr(text, line) + 1, *end = strstr(start, "\n#");
    return arena_format(arena, "%.*s", (int)(end - start), start);
}

static size_t count_rows(const char *section)
{
    size_t count = 0;
    for (const char *at = section; (at = strstr(at, "\n| `")); at++) {
        count++;
    }
    return count;
}

static void check_table(Arena *arena, const char *name, const Key *table, const Key *more)
{
    const char *section = read_section(arena, arena_format(arena, "`%s`", name));
    size_t count = 0;
    for (; table; table = more, more = NULL) {
        for (const Key *key = table; key->name; key++, count++) {
            const char *fallback = key->fallback   ? arena_format(arena, " `%s` |", key->fallback)
                                   : key->required ? " required |"
                                                   : "";
            assert_contains(section, arena_format(arena, "\n| `%s` |%s", key->name, fallback));
            if (key->table) {
                check_table(arena, key->name, key->table, NULL);
            }
        }
    }
    assert_int_equal(count_rows(section), count);
}

static void the_manual_has_every_key(void **state)
{
    Arena *arena = &((Loading *)*state)->arena;
    check_table(arena, "scene", SCENE_KEYS, NULL);
    check_table(arena, "actor", ACTOR_KEYS, NULL);
    check_table(arena, "component", COMPONENT_KEYS, NULL);
    check_table(arena, "order", ORDER_KEYS, NULL);
    check_table(arena, "sequential", SEQUENTIAL_KEYS, NULL);
    check_table(arena, "random", RANDOM_KEYS, NULL);
    check_table(arena, "action", ACTION_KEYS, TARGET_KEYS);
}

static void the_manual_has_every_verb(void **state)
{
    Arena *arena = &((Loading *)*state)->arena;
    const char *section = read_section(arena, "Verbs");
    assert_int_equal(count_rows(section), VERB_COUNT);
    for (int verb = 0; verb < VERB_COUNT; verb++) {
        const char *row = arena_format(arena, "\n| `%s` |", VERB_NAMES[verb]);
        for (const Key *key = VERB_KEYS[verb].table; key->name; key++) {
            row = arena_format(arena, "%s `%s`%s", row, key->name, key[1].name ? "," : "");
        }
        assert_contains(section, arena_format(arena, "%s |", row));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LOADING_TEST(the_manual_has_every_key),
        LOADING_TEST(the_manual_has_every_verb),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
