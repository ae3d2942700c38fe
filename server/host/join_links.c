// The first link that friends can use also comes as a QR code, for their phones.

#include "host/join_links.h"

#include <errno.h>
#include <qrencode.h>

#include "base/arena.h"
#include "secure/key_file.h"

enum {
    QR_MARGIN = 2
};

static bool is_light(const QRcode *code, int x, int y)
{
    return x < 0 || y < 0 || x >= code->width || y >= code->width ||
           !(code->data[y * code->width + x] & 1);
}

// A character is two modules high. The light ones are drawn, which suits a dark terminal.
static void print_qr_code(const Log *log, const char *link)
{
    static const char *const BLOCKS[] = {" ", "\u2580", "\u2584", "\u2588"};
    QRcode *code = QRcode_encodeString8bit(link, 0, QR_ECLEVEL_L);
    if (!code) {
        return;
    }
    Bytes line = {0};
    for (int y = -QR_MARGIN; y < code->width + QR_MARGIN; y += 2) {
        line.count = 0;
        for (int x = -QR_MARGIN; x < code->width + QR_MARGIN; x++) {
            const char *block = BLOCKS[is_light(code, x, y) + 2 * is_light(code, x, y + 1)];
            bytes_append(&line, block, strlen(block));
        }
        log_info(log, "  %.*s", (int)line.count, (const char *)line.items);
    }
    ARRAY_FREE(&line);
    QRcode_free(code);
}

// Returns the link, or null if there is no page.
static const char *print_address(const Ports *ports, const Log *log, const char *label,
                                 const char *address, const char *viewer, Arena *arena)
{
    const char *link =
        web_has_page() ? arena_format(arena, "http://%s:%u/", address, ports->web_port) : NULL;
    log_info(log, "  %-19s%s%s%s %s:%u", label, link ? link : "", link ? "  or  " : "", viewer,
             address, ports->port);
    return link;
}

// Returns the first link, or null.
static const char *print_network_addresses(const Ports *ports, const Log *log, Arena *arena)
{
    uv_interface_address_t *interfaces;
    int count;
    if (uv_interface_addresses(&interfaces, &count) != 0) {
        return NULL;
    }
    const char *first = NULL;
    for (int i = 0; i < count; i++) {
        const struct sockaddr_in *ipv4 = &interfaces[i].address.address4;
        char text[INET6_ADDRSTRLEN];
        if (!interfaces[i].is_internal && ipv4->sin_family == AF_INET) {
            address_spell(address_from_ipv4(ipv4->sin_addr.s_addr), text);
            const char *link =
                print_address(ports, log, "From the network:", text, "drover-view", arena);
            first = first ? first : link;
        }
    }
    uv_free_interface_addresses(interfaces, count);
    return first;
}

static const char *spell_locally(Address bound, char text[INET6_ADDRSTRLEN])
{
    return address_to_ipv4(bound) == INADDR_ANY ? "127.0.0.1" : address_spell(bound, text);
}

void join_links_print(const Ports *ports, const Admin *admin, const Log *log)
{
    Arena arena = {0};
    char text[INET6_ADDRSTRLEN];
    // The viewer is installed beside the server, so the path that found the one finds the other.
    int folder_size = (int)(program_invocation_short_name - program_invocation_name);
    const char *viewer =
        arena_format(&arena, "%.*sdrover-view", folder_size, program_invocation_name);
    const char *link =
        print_address(ports, log, "To join:", spell_locally(ports->bound, text), viewer, &arena);

    if (ports->options->web.public_url) {
        link = ports->options->web.public_url;
        log_info(log, "  For friends:       %s", link);
    } else if (address_to_ipv4(ports->bound) == INADDR_ANY) {
        link = print_network_addresses(ports, log, &arena);
    } else if (address_is_loopback(ports->bound)) {
        link = NULL;
        log_info(log, "  To let friends in: start with --bind 0.0.0.0");
    }
    log_info(log, "  Server key:        %s",
             key_spell(gateway_public_key(admin->gateway), (char[KEY_TEXT_CAPACITY]){0}));
    bool shows_token = admin->token == admin->random_token;
    log_info(log, "  Admin:             http://%s:%u/%s%s", spell_locally(admin->bound, text),
             http_port(admin->http), shows_token ? "#" : "", shows_token ? admin->token : "");
    if (!web_has_page()) {
        log_info(log, "  This build has no page for browsers, since it was made without npm.");
    } else if (link) {
        print_qr_code(log, link);
    }
    arena_free(&arena);
}
