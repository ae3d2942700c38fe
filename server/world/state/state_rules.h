// What restored state must be like. A checksum shows that a file is as it was written, and not that
// drover wrote it, so nothing in a save is used before it has been held to these rules.
//
// A field lists a rule for each member that could do harm. What takes more than one member to judge
// is left to the system's `restored` hook.

#pragma once

#include <stddef.h>

#include "world/world.h"

// No sound world has a length or a speed past the first, and no server lives to see the second.
#define FARTHEST_CM 1e9
#define LAST_TICK 0x1p48

typedef enum RuleKind {
    RULE_KIND_WHOLE = 1,
    RULE_KIND_FLOATS,
    RULE_KIND_FINITE,
    RULE_KIND_SYMBOL,
    RULE_KIND_SLOT,
    RULE_KIND_ID,
    RULE_KIND_TEXT,
    RULE_KIND_BLOCK,
    RULE_KIND_TEXT_BLOCK,
} RuleKind;

// A list of them ends with {0}.
typedef struct StateRule StateRule;
struct StateRule {
    RuleKind kind;
    const char *name;
    size_t offset, size;
    double low, high;
    size_t item_size;                  // of a block
    const StateRule *items;            // for each of a block's items; may be null
    bool (*applies)(const void *item); // for a member of a union; otherwise null
};

// NOLINTBEGIN(bugprone-macro-parentheses)
#define RULE(KIND, Type, member)                                                                   \
    .kind = RULE_KIND_##KIND, .name = #member, .offset = offsetof(Type, member),                   \
    .size = sizeof(((Type *)0)->member)
// NOLINTEND(bugprone-macro-parentheses)

#define RULE_WHOLE(Type, member, least, most)                                                      \
    RULE(WHOLE, Type, member), .low = (least), .high = (most)
#define RULE_FLAG(Type, member) RULE_WHOLE(Type, member, 0, 1)
// The member is a float, or is made of them.
#define RULE_FLOATS(Type, member, least, most)                                                     \
    RULE(FLOATS, Type, member), .low = (least), .high = (most)
#define RULE_LENGTHS(Type, member) RULE_FLOATS(Type, member, -FARTHEST_CM, FARTHEST_CM)
#define RULE_ANGLE(Type, member) RULE_FLOATS(Type, member, -360, 360)
#define RULE_FINITE(Type, member) RULE(FINITE, Type, member) // a double
// Every Symbol needs this, which also keeps it from being freed.
#define RULE_SYMBOL(Type, member) RULE(SYMBOL, Type, member)
// One that has an actor in it.
#define RULE_SLOT(Type, member) RULE(SLOT, Type, member)
// An actor that is or was, and so not one that may yet come; or NO_ACTOR.
#define RULE_ID(Type, member) RULE(ID, Type, member)
// An array of char, with UTF-8 and a terminator in it.
#define RULE_TEXT(Type, member) RULE(TEXT, Type, member)
// Every Block needs one of these two, which also see that no two share any of the heap.
#define RULE_BLOCK(Type, member, Item, most, rules)                                                \
    RULE(BLOCK, Type, member), .item_size = sizeof(Item), .high = (most), .items = (rules)
#define RULE_TEXT_BLOCK(Type, member, most_bytes)                                                  \
    RULE(TEXT_BLOCK, Type, member), .item_size = 1, .high = (most_bytes) + 1.0

// For items that are not structs: a Vec2, a float, a Symbol, a Slot, a bool.
extern const StateRule POINT_RULES[], ANGLE_RULES[], SYMBOL_RULES[], SLOT_RULES[], FLAG_RULES[];

// Holds each system's fields to their rules and then calls its `restored`, in the order of the
// rows.
bool state_admit(World *world, Error *error);

// For `restored` hooks. This one sets the error for "routes" or the like, and returns false.
bool state_refuse(Error *error, const char *what);
// Whether a list, such as that of an array's free entries, has exactly the indices below `total`
// that belong in it.
bool state_lists_exactly(World *world, const uint32_t *list, uint32_t count, uint32_t total,
                         bool (*belongs)(const World *world, uint32_t index));
