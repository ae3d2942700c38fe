#include "carrier.h"

static bool open_link(Hub *hub, Link *link, const char *name, const struct sockaddr_in *address)
{
    (void)name;
    (void)address;
    Carrier *carrier = link->handle = hub;
    carrier->link = link;
    carrier->is_new = true;
    return true;
}

static void send_message(Hub *hub, Link *link, Channel channel, const uint8_t *data, size_t size)
{
    (void)link;
    Carrier *carrier = (Carrier *)hub;
    carrier->send(carrier->context, channel, data, size);
}

static void close_link(Hub *hub, Link *link, bool says_goodbye)
{
    (void)says_goodbye;
    ((Carrier *)hub)->link = link->handle = NULL;
}

// A client asks no more than this of a hub that is not its own.
static const HubType CARRIER = {.open = open_link, .send = send_message, .close = close_link};

Carrier carrier_create(void (*send)(void *, Channel, const uint8_t *, size_t), void *context)
{
    return (Carrier){{.type = &CARRIER, .socket = -1}, .send = send, .context = context};
}

void carrier_deliver(Carrier *carrier, const uint8_t *data, size_t size, double now_s)
{
    if (carrier->link && carrier->is_new) {
        carrier->is_new = false;
        carrier->link->opened(carrier->link->owner, now_s);
    }
    if (carrier->link && data) {
        carrier->link->heard_s = now_s;
        carrier->link->received(carrier->link->owner, data, size, now_s);
    }
}
