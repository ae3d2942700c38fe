// A mistake in a kind or under an anchor is met once for each use, so problems are told apart by
// place and wording. Messages quote users' text, and are made safe here rather than by each caller.

#include "scene/problems.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/character.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/text.h"
#include "scene/name_map.h"

// Of errors, and of warnings. A file of nothing but mistakes must not fill the memory with them.
enum {
    MOST_LISTED = 1000
};

static const char *escape(Arena *arena, const char *text)
{
    Bytes safe = {0};
    characters_append_shown(&safe, text);
    ARRAY_PUSH(&safe, 0);
    const char *copy = arena_copy(arena, safe.items, safe.count);
    ARRAY_FREE(&safe);
    return copy;
}

__attribute__((format(printf, 4, 0))) static void
add(Problems *problems, Place place, bool is_warning, const char *format, va_list arguments)
{
    if ((is_warning ? problems->warning_count : problems->error_count) >= MOST_LISTED) {
        problems->error_count += !is_warning;
        problems->has_more = true;
        return;
    }
    char message[1024];
    vsnprintf(message, sizeof message, format, arguments);

    uint64_t key = hash_combine(hash_text(message), (uint64_t)place.line << 32 | place.column);
    key = hash_combine(key, hash_text(place.file ? place.file : ""));
    if (int_map_get(&problems->seen, key) != INT_MAP_ABSENT) {
        return;
    }
    int_map_set(&problems->seen, key, 0);

    place.file = place.file ? escape(&problems->arena, place.file) : NULL;
    ARRAY_PUSH(&problems->list, (Problem){place, is_warning, escape(&problems->arena, message)});
    problems->error_count += !is_warning;
    problems->warning_count += is_warning;
}

void problems_error(Problems *problems, Place place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add(problems, place, false, format, arguments);
    va_end(arguments);
}

void problems_warn(Problems *problems, Place place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add(problems, place, true, format, arguments);
    va_end(arguments);
}

typedef struct Rank {
    uint32_t by[4]; // file, line, column, and last the index in the list
} Rank;

static int compare_ranks(const void *a, const void *b)
{
    const Rank *left = a, *right = b;
    for (size_t i = 0; i < COUNT_OF(left->by); i++) {
        if (left->by[i] != right->by[i]) {
            return left->by[i] < right->by[i] ? -1 : 1;
        }
    }
    return 0;
}

static const char *describe(Arena *arena, const Problem *problem)
{
    const char *level = problem->is_warning ? "warning" : "error";
    Place place = problem->place;
    if (!place.file) {
        return arena_format(arena, "%s: %s\n", level, problem->message);
    }
    return arena_format(arena, "%s:%u:%u: %s: %s\n", place.file, place.line, place.column, level,
                        problem->message);
}

const char *problems_describe(Problems *problems)
{
    uint32_t count = problems->list.count;
    Rank *ranks = ARENA_NEW(&problems->arena, Rank, count);
    NameMap files = {0};
    for (uint32_t i = 0; i < count; i++) {
        Place place = problems->list.items[i].place;
        uint32_t file = name_map_add(&files, place.file ? place.file : "", i);
        ranks[i] = (Rank){{file, place.line, place.column, i}};
    }
    name_map_free(&files);
    qsort(ranks, count, sizeof *ranks, compare_ranks);

    Bytes text = {0};
    for (uint32_t i = 0; i < count; i++) {
        const char *line = describe(&problems->arena, &problems->list.items[ranks[i].by[3]]);
        bytes_append(&text, line, strlen(line));
    }
    if (problems->has_more) {
        const char *line = arena_format(
            &problems->arena, "there are more problems, past the limit of %d that are listed\n",
            MOST_LISTED);
        bytes_append(&text, line, strlen(line));
    }
    ARRAY_PUSH(&text, 0);
    const char *result = arena_copy(&problems->arena, text.items, text.count);
    ARRAY_FREE(&text);
    return result;
}

void problems_free(Problems *problems)
{
    ARRAY_FREE(&problems->list);
    arena_free(&problems->arena);
    int_map_free(&problems->seen);
    *problems = (Problems){0};
}

bool problems_conclude(Problems *problems, Error *error)
{
    bool fine = true;
    for (uint32_t i = 0; fine && i < problems->list.count; i++) {
        if (!problems->list.items[i].is_warning) {
            text_copy(error->message, sizeof error->message, problems->list.items[i].message);
            fine = false;
        }
    }
    problems_free(problems);
    return fine;
}
