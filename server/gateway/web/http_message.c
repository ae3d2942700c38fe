#include "gateway/web/http_message.h"

#include <stdio.h>
#include <string.h>

HostName http_host_name(const char *authority)
{
    size_t size = strcspn(authority, " \t/?#");
    const char *colon = memchr(authority, ':', size);
    if (authority[0] == '[') {
        size = strcspn(++authority, "]");
    } else if (colon && colon == memrchr(authority, ':', size)) {
        size = (size_t)(colon - authority);
    }
    HostName name;
    snprintf(name.text, sizeof name.text, "%.*s", (int)size, authority);
    return name;
}

const char *http_query(const HttpRequest *request, const char *name)
{
    size_t size = strlen(name);
    for (const char *const *pair = request->query; pair && *pair; pair++) {
        if (strncmp(*pair, name, size) == 0 && (*pair)[size] == '=') {
            return *pair + size + 1;
        }
    }
    return NULL;
}

HttpReply http_reply(int status, const char *content_type, const char *text)
{
    HttpReply reply = {.status = status, .content_type = content_type};
    bytes_append(&reply.body.bytes, text, strlen(text));
    return reply;
}

bool http_is_get(const HttpRequest *request)
{
    return strcmp(request->method, "GET") == 0 || strcmp(request->method, "HEAD") == 0;
}

HttpReply http_reply_with_file(const EmbeddedFile *files, const HttpRequest *request)
{
    static const char *const TYPES[][2] = {{".html", "text/html"},
                                           {".js", "text/javascript"},
                                           {".css", "text/css"},
                                           {".svg", "image/svg+xml"}};
    if (!http_is_get(request)) {
        return http_reply(405, "text/plain", "This takes GET.\n");
    }
    const char *path = request->path + (request->path[0] == '/');
    for (const EmbeddedFile *file = files; file->path; file++) {
        if (strcmp(path[0] ? path : "index.html", file->path) != 0) {
            continue;
        }
        HttpReply reply = {.status = 200, .content_type = "application/octet-stream"};
        for (size_t i = 0; i < COUNT_OF(TYPES); i++) {
            if (strcmp(file->path + strlen(file->stem), TYPES[i][0]) == 0) {
                reply.content_type = TYPES[i][1];
            }
        }
        bytes_append(&reply.body.bytes, file->bytes, file->size);
        return reply;
    }
    return http_reply(404, "text/plain", "There is no such page.\n");
}
