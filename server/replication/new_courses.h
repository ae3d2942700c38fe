// The actors whose only news in this tick is a new course. That is nearly all news, and among
// running players it concerns one actor in twelve.
//
// To look each up in what a connection knows would be two waits for memory. So a connection reads
// its actors' slots in order instead, and tests each against one table that all share.

#pragma once

#include "replication/knowledge.h"

typedef struct Tracks Tracks;

// A zeroed one is empty.
typedef struct NewCourses {
    ARRAY(Slot) slots;
    ARRAY(bool) marks; // by a slot + 1, as in Knowledge.slots
} NewCourses;

// Riders are left out, since theirs matter only to a client that lacks the parent.
void new_courses_gather(NewCourses *courses, const Tracks *tracks);
void new_courses_free(NewCourses *courses);

// Replaces `known` with the handles that the client has of them.
void new_courses_find(const NewCourses *courses, const Knowledge *knowledge, Handles *known);
