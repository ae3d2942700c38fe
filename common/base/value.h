// The values of properties and of calls' arguments, and calls themselves.

#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/ids.h"
#include "base/memory.h"

typedef enum ValueType {
    VALUE_NUMBER,
    VALUE_BOOLEAN,
    VALUE_TEXT,
} ValueType;

// For messages: "must be ...".
static inline const char *value_type_name(ValueType type)
{
    return type == VALUE_NUMBER ? "a number" : type == VALUE_BOOLEAN ? "true or false" : "text";
}

typedef struct Value {
    ValueType type;
    union {
        double number; // finite
        bool boolean;
        const char *text; // valid UTF-8; belongs to whatever holds the value
    };
} Value;

// A named message about an actor, or with NO_ACTOR about the game as a whole.
typedef struct Call {
    ActorId actor;
    const char *name;
    const Value *arguments;
    uint32_t argument_count;
    bool reliable;
} Call;

static inline Value value_number(double number)
{
    return (Value){.type = VALUE_NUMBER, .number = number};
}

static inline Value value_boolean(bool boolean)
{
    return (Value){.type = VALUE_BOOLEAN, .boolean = boolean};
}

static inline Value value_text(const char *text)
{
    return (Value){.type = VALUE_TEXT, .text = text};
}

// The same value with a text of its own, if it is text, for value_free().
static inline Value value_copy(Value value)
{
    return value.type == VALUE_TEXT ? value_text(memory_copy_text(value.text)) : value;
}

static inline void value_free(Value value)
{
    if (value.type == VALUE_TEXT) {
        free((char *)value.text);
    }
}

static inline bool value_equal(Value a, Value b)
{
    if (a.type != b.type) {
        return false;
    }
    return a.type == VALUE_NUMBER    ? a.number == b.number
           : a.type == VALUE_BOOLEAN ? a.boolean == b.boolean
                                     : strcmp(a.text, b.text) == 0;
}
