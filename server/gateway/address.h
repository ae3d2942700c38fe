// Where a connection comes from, whatever carries it.

#pragma once

#include <netinet/in.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"
#include "base/int_map.h"

// An IPv4 address is held in its mapped form, ::ffff:a.b.c.d.
typedef struct Address {
    struct in6_addr ip;
} Address;

// In the network's byte order.
Address address_from_ipv4(uint32_t ipv4);
uint32_t address_to_ipv4(Address address);
// False unless the text is an IPv4 or IPv6 address in numbers.
bool address_from_text(const char *text, Address *address);
bool address_is_loopback(Address address);
// The same for all addresses that count as one: an IPv6 household has a whole /64.
uint64_t address_key(Address address);
const char *address_spell(Address address, char text[INET6_ADDRSTRLEN]);

// Changes the number that is kept for an address's key, and returns the new one.
uint32_t address_count(IntMap *counts, Address address, int change);

// Finds the IPv4 address to listen on that a flag gives, in numbers or by name.
bool address_resolve(const char *text, const char *flag, Address *address, Error *error);
// Says why a socket could not be bound, given the errno. Returns false.
bool address_explain_bind(Address address, const char *protocol, uint16_t port,
                          const char *port_flag, int failure, Error *error);
