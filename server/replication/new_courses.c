#include "replication/new_courses.h"

#include "replication/tracks.h"

enum {
    // One look-up costs about as much as testing so many handles.
    TESTS_IN_A_LOOK_UP = 16
};

static void list_run(NewCourses *courses, const uint16_t *news, Slot first, Slot end)
{
    ARRAY_RESERVE(&courses->slots, courses->slots.count + (end - first));
    Slot *next = courses->slots.items + courses->slots.count;
    for (Slot slot = first; slot < end; slot++) {
        *next = slot;
        next += news[slot] == NEWS_COURSE;
    }
    courses->slots.count = next - courses->slots.items;
}

static void mark_all(NewCourses *courses, const Slot *slots, uint32_t count, bool mark)
{
    for (uint32_t i = 0; i < count; i++) {
        courses->marks.items[slots[i] + 1] = mark;
    }
}

static void drop_unmarked(NewCourses *courses)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < courses->slots.count; i++) {
        Slot slot = courses->slots.items[kept] = courses->slots.items[i];
        kept += courses->marks.items[slot + 1];
    }
    courses->slots.count = kept;
}

void new_courses_gather(NewCourses *courses, const Tracks *tracks)
{
    mark_all(courses, courses->slots.items, courses->slots.count, false);
    courses->slots.count = 0;
    ARRAY_RESIZE(&courses->marks, tracks->count + 1);
    for (uint32_t run = 0; run < tracks->summaries.count; run++) {
        Slot first = run * COURSES_AT_ONCE, end = first + COURSES_AT_ONCE;
        if (tracks->summaries.items[run].news & NEWS_COURSE) {
            list_run(courses, tracks->news.items, first, end < tracks->count ? end : tracks->count);
        }
    }
    mark_all(courses, courses->slots.items, courses->slots.count, true);
    if (tracks->attached.count > 0) {
        mark_all(courses, tracks->attached.items, tracks->attached.count, false);
        drop_unmarked(courses);
    }
}

void new_courses_free(NewCourses *courses)
{
    ARRAY_FREE(&courses->slots);
    ARRAY_FREE(&courses->marks);
}

// Each of these two writes its result in any case, and counts it only if it is wanted.
static Handle *look_up_each(const NewCourses *courses, const Knowledge *knowledge, Handle *next)
{
    for (uint32_t i = 0; i < courses->slots.count; i++) {
        *next = knowledge_find(knowledge, courses->slots.items[i]);
        next += *next != NO_HANDLE;
    }
    return next;
}

static Handle *test_each(const NewCourses *courses, const Knowledge *knowledge, Handle *next)
{
    const uint32_t *slots = knowledge->slots.items;
    const bool *marks = courses->marks.items;
    const Handle count = knowledge->slots.count;
#pragma GCC unroll 4
    for (Handle handle = 0; handle < count; handle++) {
        *next = handle;
        next += marks[slots[handle]];
    }
    return next;
}

void new_courses_find(const NewCourses *courses, const Knowledge *knowledge, Handles *known)
{
    ARRAY_RESERVE(known, knowledge->slots.count + 1);
    bool are_few = (size_t)courses->slots.count * TESTS_IN_A_LOOK_UP < knowledge->slots.count;
    const Handle *end = are_few ? look_up_each(courses, knowledge, known->items)
                                : test_each(courses, knowledge, known->items);
    known->count = end - known->items;
}
