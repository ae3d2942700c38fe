// Joins ENet's links to the gateway.

#include "gateway/enet_listener.h"

#include <errno.h>

#include "net/enet_server.h"

static void *on_opened(void *gateway, const LinkType *type, void *state, uint32_t address,
                       size_t unreliable_bytes)
{
    return gateway_accept(
        gateway, &(Link){type, state, address_from_ipv4(address), unreliable_bytes, 0, false});
}

static void on_received(void *gateway, void *client, const uint8_t *data, size_t size)
{
    gateway_receive(gateway, client, data, size);
}

static void on_closed(void *gateway, void *client, bool said_goodbye)
{
    gateway_disconnect(gateway, client, said_goodbye);
}

static bool inspect(void *gateway, void *client, uint32_t commands, Refusal broken)
{
    if (broken != REFUSAL_NONE) {
        gateway_refuse(gateway, client, broken, NULL);
    }
    return gateway_charge(gateway, client, commands);
}

Listener *enet_listener_open(Address bind, uint16_t *port, Gateway *gateway, const Log *log,
                             Error *error)
{
    const GatewayRules *rules = gateway_rules(gateway);
    EnetServerOptions options = {rules->max_players,
                                 rules->max_per_address,
                                 CROWDED_PATIENCE_TICKS,
                                 gateway,
                                 on_opened,
                                 on_received,
                                 on_closed,
                                 .inspect = inspect};
    Listener *listener = enet_server_open(&options, address_to_ipv4(bind), port, log, error);
    if (!listener && errno != 0) {
        address_explain_bind(bind, "UDP", *port, "--port", errno, error);
    }
    return listener;
}
