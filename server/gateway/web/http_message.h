// An HTTP request and its reply, as those who answer see them: whole, and with no socket.

#pragma once

#include "base/embedded.h"
#include "base/json.h"
#include "gateway/address.h"

// A header that is missing is empty.
typedef struct HttpRequest {
    const char *method, *path;
    const char *authorization, *host, *origin, *forwarded_for, *forwarded_proto;
    const char *const *query; // each "NAME=VALUE", decoded, and then null; or null for none
    const char *body;
    Address address;
    bool is_proxied; // it has a header that proxies add
} HttpRequest;

typedef struct HttpReply {
    int status; // 0 if there is no answer yet; see http_ask_again()
    const char *content_type;
    Json body;      // its bytes need not be JSON; the server frees them
    bool is_public; // a browser may keep it, and so keep the page in its back/forward cache
    bool is_shared; // the page that asked may read it, though it is from another site
} HttpReply;

// The name or number in "HOST", "HOST:PORT", "[IPV6]:PORT" or a bare IPv6 address, which a space or
// a path may follow.
typedef struct HostName {
    char text[256];
} HostName;
HostName http_host_name(const char *authority);

// The value of one of the link's parameters, or null.
const char *http_query(const HttpRequest *request, const char *name);
// True for a HEAD too.
bool http_is_get(const HttpRequest *request);

HttpReply http_reply(int status, const char *content_type, const char *text);
// For a GET or a HEAD, one of the files, with index.html for "/".
HttpReply http_reply_with_file(const EmbeddedFile *files, const HttpRequest *request);
