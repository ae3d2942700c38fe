#include "host/address.h"

#include <arpa/inet.h>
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
