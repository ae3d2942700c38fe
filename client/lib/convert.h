// What the library's files share: the client behind the handle, and the crossing of structs and
// values between the public types and the client's own.

#pragma once

#include "carrier.h"
#include "client_net/client.h"
#include "drover.h"
#include "guard.h"

typedef struct WallPlace {
    uint32_t chunk, solid;
} WallPlace;

struct DroverClient {
    Guarded guarded;
    DroverOptions options; // without its texts
    Client *inner;         // null if it could not even start
    ClientEnding failure;  // why not
    double now_s;          // of the last update, so that all poses read after it are of one moment

    Carrier carrier; // only with on_send
    Steer steer;
    uint32_t earlier_art_serials; // those of the sessions before this one

    // The solids of every chunk, as one list.
    ARRAY(WallPlace) walls;
    uint32_t listed_chunks, listed_scene;
};

// Null until the server has answered.
static inline Session *session_of(const DroverClient *client)
{
    return client->inner ? client_session(client->inner) : NULL;
}

// The two ends may have been built with different versions of a struct. What only one of them has
// is zero.
static inline void convert_struct(void *to, size_t to_size, const void *from, size_t from_size)
{
    memset(to, 0, to_size);
    memcpy(to, from, to_size < from_size ? to_size : from_size);
}

static inline bool give_nothing(void *result, size_t size)
{
    memset(result, 0, size);
    return false;
}

static inline DroverValue convert_value(Value value)
{
    switch (value.type) {
    case VALUE_BOOLEAN:
        return (DroverValue){DROVER_BOOLEAN, .boolean = value.boolean};
    case VALUE_TEXT:
        return (DroverValue){DROVER_TEXT, .text = value.text};
    default:
        return (DroverValue){DROVER_NUMBER, .number = value.number};
    }
}
