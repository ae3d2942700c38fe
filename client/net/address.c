// Where a server is, from what a person types.

#include "client_net/address.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool parse_port(const char *digits, size_t size, unsigned long *port)
{
    if (size == 0 || size > 5 || strspn(digits, "0123456789") != size) {
        return false;
    }
    *port = strtoul(digits, NULL, 10);
    return *port >= 1 && *port <= UINT16_MAX;
}

bool address_parse(const char *text, Address *address, Error *error)
{
    static const char LINK[] = "http://";
    bool is_link = strncasecmp(text, LINK, strlen(LINK)) == 0;
    const char *host = is_link ? text + strlen(LINK) : text;
    size_t size = strcspn(host, is_link ? "/?#" : "#");
    const char *colon = memchr(host, ':', size);
    size_t host_size = colon ? (size_t)(colon - host) : size;

    int shown = (int)strcspn(text, "#"); // a token may follow

    // A bare number is a port with its host forgotten, though the resolver would make a host of it.
    bool has_host = strspn(host, "0123456789") < host_size;
    if (colon && memchr(colon + 1, ':', size - host_size - 1) && !memchr(host, '/', size)) {
        return error_set(error, "\"%.*s\" is not HOST[:PORT]; ENet has no IPv6", shown, text);
    }
    if (!has_host || memchr(host, '/', size) || memchr(host, ' ', size)) {
        return error_set(error, "\"%.*s\" is not HOST[:PORT], such as %s", shown, text,
                         ADDRESS_DEFAULT);
    }
    if (host_size > ADDRESS_HOST_BYTES) {
        return error_set(error, "a host's name has at most %d bytes", ADDRESS_HOST_BYTES);
    }
    unsigned long port = is_link ? 80 : ADDRESS_DEFAULT_PORT;
    if (colon && !parse_port(colon + 1, size - host_size - 1, &port)) {
        return error_set(error, "the port in \"%.*s\" must be a number from 1 to 65535", shown,
                         text);
    }

    *address = (Address){.socket = {.sin_family = AF_INET, .sin_port = htons((uint16_t)port)}};
    memcpy(address->host, host, host_size);
    snprintf(address->text, sizeof address->text, "%.*s:%lu", (int)host_size, host, port);
    return true;
}

bool address_resolve(Address *address, Error *error)
{
    struct in_addr found;
    if (!platform_find_host(address->host, &found, error)) {
        return false;
    }
    // A server that listens on 0.0.0.0 answers from a real address, which ENet would ignore.
    bool is_any = found.s_addr == htonl(INADDR_ANY);
    address->socket.sin_addr.s_addr = is_any ? htonl(INADDR_LOOPBACK) : found.s_addr;
    return true;
}
