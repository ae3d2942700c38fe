#include "gateway/address.h"

#include <arpa/inet.h>
#include <errno.h>
#include <netdb.h>
#include <string.h>

enum {
    IPV4_OFFSET = 12
};

Address address_from_ipv4(uint32_t ipv4)
{
    Address address = {.ip.s6_addr = {[10] = 0xFF, [11] = 0xFF}};
    memcpy(&address.ip.s6_addr[IPV4_OFFSET], &ipv4, sizeof ipv4);
    return address;
}

uint32_t address_to_ipv4(Address address)
{
    uint32_t ipv4;
    memcpy(&ipv4, &address.ip.s6_addr[IPV4_OFFSET], sizeof ipv4);
    return ipv4;
}

bool address_from_text(const char *text, Address *address)
{
    uint32_t ipv4;
    if (inet_pton(AF_INET, text, &ipv4) == 1) {
        *address = address_from_ipv4(ipv4);
        return true;
    }
    return inet_pton(AF_INET6, text, &address->ip) == 1;
}

bool address_is_loopback(Address address)
{
    return IN6_IS_ADDR_V4MAPPED(&address.ip) ? address.ip.s6_addr[IPV4_OFFSET] == IN_LOOPBACKNET
                                             : IN6_IS_ADDR_LOOPBACK(&address.ip);
}

uint64_t address_key(Address address)
{
    uint64_t key;
    memcpy(&key, &address.ip.s6_addr[IN6_IS_ADDR_V4MAPPED(&address.ip) ? sizeof key : 0],
           sizeof key);
    return key;
}

const char *address_spell(Address address, char text[INET6_ADDRSTRLEN])
{
    if (IN6_IS_ADDR_V4MAPPED(&address.ip)) {
        return inet_ntop(AF_INET, &address.ip.s6_addr[IPV4_OFFSET], text, INET6_ADDRSTRLEN);
    }
    return inet_ntop(AF_INET6, &address.ip, text, INET6_ADDRSTRLEN);
}

uint32_t address_count(IntMap *counts, Address address, int change)
{
    uint64_t key = address_key(address);
    uint32_t count = int_map_get(counts, key);
    count = (count == INT_MAP_ABSENT ? 0 : count) + (uint32_t)change;
    if (count == 0) {
        int_map_remove(counts, key);
    } else {
        int_map_set(counts, key, count);
    }
    return count;
}

bool address_resolve(const char *text, const char *flag, Address *address, Error *error)
{
    struct addrinfo *found;
    if (strchr(text, ':') ||
        getaddrinfo(text, NULL, &(struct addrinfo){.ai_family = AF_INET}, &found) != 0) {
        return error_set(
            error, "%s takes an IPv4 address with no port, not \"%s\"; 0.0.0.0 is every interface",
            flag, text);
    }
    struct sockaddr_in ipv4;
    memcpy(&ipv4, found->ai_addr, sizeof ipv4);
    *address = address_from_ipv4(ipv4.sin_addr.s_addr);
    freeaddrinfo(found);
    return true;
}

bool address_explain_bind(Address address, const char *protocol, uint16_t port,
                          const char *port_flag, int failure, Error *error)
{
    char text[INET6_ADDRSTRLEN];
    address_spell(address, text);
    if (failure == EADDRINUSE) {
        return error_set(
            error,
            "%s port %u is already in use on %s; stop the other server, or choose another with %s",
            protocol, port, text, port_flag);
    }
    if (failure == EADDRNOTAVAIL) {
        return error_set(error, "%s is not an address of this machine; 0.0.0.0 is every interface",
                         text);
    }
    return error_set(error, "cannot listen on %s port %u of %s: %s", protocol, port, text,
                     strerror(failure));
}
