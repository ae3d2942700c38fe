// Joins ENet's links to the gateway.

#include "gateway/enet_listener.h"

#include <errno.h>

#include "net/enet_server.h"

static void *on_opened(void *gateway, const LinkType *type, void *state, uint32_t address,
                       size_t unreliable_bytes)
{
    return gateway_accept(gateway, &(Link){type, state, address_from_ipv4(address),
                                           .largest_unreliable_bytes = unreliable_bytes});
}

static void attend(void *gateway, void *client)
{
    gateway_attend(gateway, client);
}

static void on_closed(void *gateway, void *client, bool said_goodbye)
{
    gateway_disconnect(gateway, client, said_goodbye);
}

static bool on_received(void *client, const uint8_t *data, size_t size)
{
    return gateway_read(client, data, size);
}

static bool inspect(void *client, uint32_t commands, Refusal broken)
{
    if (broken != REFUSAL_NONE) {
        gateway_blame(client, broken);
    }
    return gateway_charge(client, commands);
}

static void flush(void *client)
{
    gateway_flush(client);
}

Listener *enet_listener_open(Address bind, uint16_t *port, Gateway *gateway, const Log *log,
                             Error *error)
{
    const GatewayRules *rules = gateway_rules(gateway);
    EnetServerOptions options = {.max_links = rules->max_players,
                                 .max_per_address = rules->max_per_address,
                                 .crowded_patience_ticks = CROWDED_PATIENCE_TICKS,
                                 .workers = gateway_workers(gateway),
                                 .context = gateway,
                                 .opened = on_opened,
                                 .attend = attend,
                                 .closed = on_closed,
                                 .received = on_received,
                                 .inspect = inspect,
                                 .flush = flush};
    Listener *listener = enet_server_open(&options, address_to_ipv4(bind), port, log, error);
    if (!listener && errno != 0) {
        address_explain_bind(bind, "UDP", *port, "--port", errno, error);
    }
    return listener;
}
