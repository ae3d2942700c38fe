// libwebsockets could listen by itself, but would not say why a port cannot be had, nor let a
// connection be turned away before it costs anything.

#include "gateway/web/acceptor.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum {
    ACCEPTS_PER_TURN = 64,
    PAUSE_MS = 200,
};

static void accept_waiting(uv_poll_t *poll, int status, int events);

static void listen_again(uv_timer_t *timer)
{
    Acceptor *acceptor = timer->data;
    uv_poll_start(&acceptor->poll, UV_READABLE, accept_waiting);
}

static void accept_waiting(uv_poll_t *poll, int status, int events)
{
    (void)status, (void)events;
    Acceptor *acceptor = poll->data;
    for (int i = 0; i < ACCEPTS_PER_TURN; i++) {
        struct sockaddr_in from = {0};
        int socket = accept4(acceptor->socket, (struct sockaddr *)&from, &(socklen_t){sizeof from},
                             SOCK_NONBLOCK | SOCK_CLOEXEC);
        if (socket >= 0) {
            acceptor->accepted(acceptor->context, socket, address_from_ipv4(from.sin_addr.s_addr));
            continue;
        }
        // Out of descriptors, the socket would stay readable, and the loop would spin.
        if (errno != EAGAIN && errno != ECONNABORTED) {
            uv_poll_stop(poll);
            uv_timer_start(&acceptor->pause, listen_again, PAUSE_MS, 0);
        }
        return;
    }
}

bool acceptor_open(Acceptor *acceptor, uv_loop_t *loop, Address bind_to, uint16_t port,
                   const char *port_flag, Error *error)
{
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons(port),
                                  .sin_addr.s_addr = address_to_ipv4(bind_to)};
    int listening = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    // A restarted server would otherwise find the port held by its own closed connections.
    bool is_open =
        listening >= 0 &&
        setsockopt(listening, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        bind(listening, (struct sockaddr *)&address, sizeof address) == 0 &&
        listen(listening, SOMAXCONN) == 0 &&
        getsockname(listening, (struct sockaddr *)&address, &(socklen_t){sizeof address}) == 0;
    if (!is_open) {
        address_explain_bind(bind_to, "TCP", port, port_flag, errno, error);
        if (listening >= 0) {
            close(listening);
        }
        return false;
    }
    acceptor->socket = listening;
    acceptor->port = ntohs(address.sin_port);
    uv_poll_init(loop, &acceptor->poll, listening);
    uv_timer_init(loop, &acceptor->pause);
    acceptor->poll.data = acceptor->pause.data = acceptor;
    listen_again(&acceptor->pause);
    return true;
}

void acceptor_close(Acceptor *acceptor)
{
    uv_close((uv_handle_t *)&acceptor->poll, NULL);
    uv_close((uv_handle_t *)&acceptor->pause, NULL);
    close(acceptor->socket);
}
