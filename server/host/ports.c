#include "host/ports.h"

#include "gateway/enet_listener.h"

static bool add(Ports *ports, Listener *listener)
{
    if (listener) {
        ports->listeners[ports->count++] = listener;
    }
    return listener != NULL;
}

bool ports_open(Ports *ports, uv_loop_t *loop, Gateway *gateway, const Log *log, Error *error)
{
    const PortsOptions *options = ports->options;
    ports->port = ports->web_port = (uint16_t)options->port;
    return address_resolve(options->bind, "--bind", &ports->bound, error) &&
           add(ports, enet_listener_open(ports->bound, &ports->port, gateway, log, error)) &&
           add(ports, web_listener_open(loop, ports->bound, &ports->web_port, &options->web,
                                        gateway, log, error));
}

void ports_close(Ports *ports)
{
    while (ports->count > 0) {
        Listener *listener = ports->listeners[--ports->count];
        listener->destroy(listener);
    }
}

void ports_receive(const Ports *ports)
{
    for (uint32_t i = 0; i < ports->count; i++) {
        ports->listeners[i]->receive(ports->listeners[i]);
    }
}

void ports_flush(const Ports *ports)
{
    for (uint32_t i = 0; i < ports->count; i++) {
        ports->listeners[i]->flush(ports->listeners[i]);
    }
}

bool ports_are_idle(const Ports *ports)
{
    bool are_idle = true;
    for (uint32_t i = 0; i < ports->count; i++) {
        are_idle = are_idle && ports->listeners[i]->is_idle(ports->listeners[i]);
    }
    return are_idle;
}

Listener *ports_find_flooded(const Ports *ports)
{
    for (uint32_t i = 0; i < ports->count; i++) {
        if (ports->listeners[i]->is_flooded) {
            return ports->listeners[i];
        }
    }
    return NULL;
}
