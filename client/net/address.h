// Where a server is, from what a person types.

#pragma once

#include "base/error.h"
#include "platform/platform.h"

#define ADDRESS_DEFAULT "127.0.0.1:7777"

enum {
    ADDRESS_DEFAULT_PORT = 7777,
    ADDRESS_HOST_BYTES = 253, // the longest name that DNS has
};

typedef struct Address {
    char host[ADDRESS_HOST_BYTES + 1];
    char text[ADDRESS_HOST_BYTES + sizeof ":65535"]; // HOST:PORT, for messages
    struct sockaddr_in socket;                       // where datagrams go, once resolved
} Address;

// Reads HOST[:PORT], or the http:// link that a server prints. A failure is bad input.
bool address_parse(const char *text, Address *address, Error *error);
// Looks the host up, which may block.
bool address_resolve(Address *address, Error *error);
