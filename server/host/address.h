// Where a connection comes from, whatever carries it.

#pragma once

#include <netinet/in.h>
#include <stdbool.h>
#include <stdint.h>

// An IPv4 address is held in its mapped form, ::ffff:a.b.c.d.
typedef struct Address {
    struct in6_addr ip;
} Address;

// From the network's byte order.
Address address_from_ipv4(uint32_t ipv4);
bool address_is_loopback(Address address);
// The same for all addresses that count as one: an IPv6 household has a whole /64.
uint64_t address_key(Address address);
const char *address_spell(Address address, char text[INET6_ADDRSTRLEN]);
