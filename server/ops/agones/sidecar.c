// HTTP/1.0 gets each reply in one piece, ended by a close, so there is next to nothing to parse.

#include "ops/agones/sidecar.h"

#include <netinet/in.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    DEFAULT_PORT = 9358,
    PATIENCE_SECONDS = 1,
    MOST_REPLY_BYTES = 1 << 20,
};

Sidecar sidecar_find(void)
{
    const char *text = getenv("AGONES_SDK_HTTP_PORT");
    unsigned long port = text ? strtoul(text, NULL, 10) : 0;
    return (Sidecar){.port = port > 0 && port <= UINT16_MAX ? (uint16_t)port : DEFAULT_PORT};
}

void sidecar_free(Sidecar *sidecar)
{
    ARRAY_FREE(&sidecar->reply);
}

static bool read_reply(int socket, Bytes *reply)
{
    char piece[4096];
    ssize_t size = 0;
    reply->count = 0;
    while (reply->count < MOST_REPLY_BYTES && (size = recv(socket, piece, sizeof piece, 0)) > 0) {
        bytes_append(reply, piece, (size_t)size);
    }
    bytes_append(reply, "", 1);
    return size == 0;
}

const char *sidecar_call(Sidecar *sidecar, const char *method_and_path, const char *body)
{
    char request[512];
    int size = snprintf(request, sizeof request,
                        "%s HTTP/1.0\r\nHost: localhost:%u\r\nContent-Type: application/json\r\n"
                        "Content-Length: %zu\r\n\r\n%s",
                        method_and_path, sidecar->port, strlen(body), body);
    int link = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (link < 0) {
        return NULL;
    }
    struct timeval patience = {.tv_sec = PATIENCE_SECONDS};
    setsockopt(link, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    setsockopt(link, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons(sidecar->port),
                                  .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    bool answered = connect(link, (struct sockaddr *)&address, sizeof address) == 0 &&
                    send(link, request, (size_t)size, MSG_NOSIGNAL) == size &&
                    read_reply(link, &sidecar->reply);
    close(link);
    const char *status = answered ? strchr((const char *)sidecar->reply.items, ' ') : NULL;
    return status && strncmp(status, " 200", 4) == 0 ? strstr(status, "\r\n\r\n") : NULL;
}
