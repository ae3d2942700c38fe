// A browser lets any site's page open a WebSocket to any address, this machine's own included. It
// does say which site that is, so only this server's own page, and those allowed, get in.

#include "gateway/web/web_listener.h"

#include <strings.h>

#include "base/memory.h"
#include "gateway/rooms.h"
#include "gateway/web/websocket.h"
#include "os/log.h"

extern const EmbeddedFile PAGE_FILES[];

// Those who are loading the page, or are about to be told that the server is full.
enum {
    SPARE_CONNECTIONS = 1024,
    SPARE_CONNECTIONS_PER_ADDRESS = 48,
};

typedef struct WebListener {
    Listener base;
    const WebOptions *options;
    const Log *log;
    Http *http;
    WebSockets sockets;
    bool owes_answers; // to requests for a preview that is being made
    bool has_warned_of_proxy, has_warned_of_origin;
} WebListener;

bool web_has_page(void)
{
    return PAGE_FILES[0].path != NULL;
}

// Where the host starts, or null.
static const char *skip_scheme(const char *url)
{
    bool is_web = strncasecmp(url, "http://", 7) == 0 || strncasecmp(url, "https://", 8) == 0;
    return is_web ? strchr(url, '/') + 2 : NULL;
}

bool web_is_url(const char *text)
{
    return skip_scheme(text) && strcspn(skip_scheme(text), "/?#") > 0;
}

// A browser leaves a scheme's usual port out of an origin, and a person may put it in.
static bool is_origin_of(const char *origin, const char *url)
{
    const char *host = skip_scheme(url);
    size_t size = strlen(origin);
    if (!host || size <= (size_t)(host - url) || strncasecmp(origin, url, size) != 0) {
        return false;
    }
    const char *usual_port = host - url == sizeof "https://" - 1 ? ":443" : ":80";
    const char *rest = url + size;
    rest += strncmp(rest, usual_port, strlen(usual_port)) == 0 ? strlen(usual_port) : 0;
    return strcspn(rest, "/?#") == 0;
}

bool web_is_welcome(const WebOptions *options, const HttpRequest *request)
{
    const char *site = skip_scheme(request->origin);
    if (!request->origin[0] || (site && strcasecmp(site, request->host) == 0)) {
        return true;
    }
    for (uint32_t i = 0; i < options->allowed_origins.count; i++) {
        const char *allowed = options->allowed_origins.items[i];
        if (strcmp(allowed, "*") == 0 || is_origin_of(request->origin, allowed)) {
            return true;
        }
    }
    return options->public_url && is_origin_of(request->origin, options->public_url);
}

// The proxy adds the last entry. Those before it are whatever the client chose to send.
static Address read_forwarded_address(const HttpRequest *request)
{
    const char *comma = strrchr(request->forwarded_for, ',');
    const char *last = comma ? comma + 1 : request->forwarded_for;
    HostName name = http_host_name(last + strspn(last, " \t"));
    Address address;
    return address_from_text(name.text, &address) ? address : request->address;
}

Address web_find_address(const WebOptions *options, const HttpRequest *request)
{
    return options->trust_proxy ? read_forwarded_address(request) : request->address;
}

// Loopback has no limits, so a false header from there gains nothing. One share for all of a
// proxy's visitors would let any of them keep the rest out.
static Address find_visitor(const WebOptions *options, const HttpRequest *request)
{
    return address_is_loopback(request->address) ? read_forwarded_address(request)
                                                 : web_find_address(options, request);
}

static bool is_host_of(const HttpRequest *request, const char *url)
{
    return url && web_is_url(url) &&
           strcasecmp(http_host_name(skip_scheme(url)).text, http_host_name(request->host).text) ==
               0;
}

// A page cannot add a header to a WebSocket, so one with X-Forwarded-For did come through a proxy.
static bool is_known_as(void *context, const HttpRequest *request)
{
    const WebOptions *options = ((const WebListener *)context)->options;
    bool is_known = is_host_of(request, options->public_url) ||
                    (options->trust_proxy && request->forwarded_for[0]);
    for (uint32_t i = 0; i < options->allowed_origins.count; i++) {
        is_known |= is_host_of(request, options->allowed_origins.items[i]);
    }
    return is_known;
}

static void notice_proxy(WebListener *web, const HttpRequest *request)
{
    if (request->forwarded_for[0] && !web->options->trust_proxy && !web->has_warned_of_proxy) {
        web->has_warned_of_proxy = true;
        char address[INET6_ADDRSTRLEN];
        log_event(
            web->log, LOG_WARNING, "shared_address", NULL,
            "players seem to come through a proxy at %s, so they share its bans and some limits. "
            "If it is yours, and this port cannot be reached around it, set --trust-proxy",
            address_spell(request->address, address));
    }
}

static void *upgrade(void *context, const HttpRequest *request)
{
    WebListener *web = context;
    if (web_is_welcome(web->options, request)) {
        notice_proxy(web, request);
        bool has_tls =
            web->options->trust_proxy && strcasecmp(request->forwarded_proto, "https") == 0;
        return websocket_create(&web->sockets,
                                (Link){.address = web_find_address(web->options, request),
                                       .has_tls = has_tls,
                                       .is_proxied = request->is_proxied,
                                       .visitor = find_visitor(web->options, request)});
    }
    if (!web->has_warned_of_origin) {
        web->has_warned_of_origin = true;
        log_warning(
            web->log,
            "a page of %.200s tried to connect; if it is yours, name it with --allow-origin",
            request->origin);
    }
    return NULL;
}

static HttpReply list_rooms(const WebListener *web)
{
    HttpReply reply = {.status = 200, .content_type = "application/json"};
    json_begin_object(&reply.body, NULL);
    gateway_list_rooms(web->sockets.gateway, &reply.body);
    json_end_object(&reply.body);
    json_end_line(&reply.body);
    return reply;
}

static HttpReply show_preview(WebListener *web, const HttpRequest *request)
{
    const Gateway *gateway = web->sockets.gateway;
    const char *scene = http_query(request, "scene");
    const Bytes *messages;
    if (!gateway_shows_scenes_to(gateway, find_visitor(web->options, request))) {
        return http_reply(403, "text/plain", "This server shows its scenes once you are in.\n");
    }
    if (!scene || !gateway_find_preview(gateway, scene, &messages)) {
        return http_reply(404, "text/plain", "No room can be opened with that ?scene=.\n");
    }
    if (!messages) {
        web->owes_answers = true;
        return (HttpReply){0};
    }
    HttpReply reply = {.status = 200, .content_type = "application/octet-stream"};
    bytes_append(&reply.body.bytes, messages->items, messages->count);
    return reply;
}

static HttpReply answer(void *context, const HttpRequest *request)
{
    bool wants_rooms = strcmp(request->path, "/rooms") == 0;
    if (wants_rooms || strcmp(request->path, "/preview") == 0) {
        if (!http_is_get(request)) {
            return http_reply(405, "text/plain", "This takes GET.\n");
        }
        WebListener *web = context;
        HttpReply reply = wants_rooms ? list_rooms(web) : show_preview(web, request);
        reply.is_shared = request->origin[0] && web_is_welcome(web->options, request);
        return reply;
    }
    if (!web_has_page()) {
        return http_reply(404, "text/plain",
                          "This drover server was built without its page, which needs npm. "
                          "drover-view can join it.\n");
    }
    HttpReply reply = http_reply_with_file(PAGE_FILES, request);
    reply.is_public = true;
    return reply;
}

static void receive(Listener *base)
{
    WebListener *web = (WebListener *)base;
    websockets_receive(&web->sockets);
    if (web->owes_answers) {
        web->owes_answers = false;
        http_ask_again(web->http);
    }
}

static void flush(Listener *base)
{
    websockets_flush(&((WebListener *)base)->sockets);
}

static bool is_idle(const Listener *base)
{
    return ((const WebListener *)base)->sockets.list.count == 0;
}

static void destroy(Listener *base)
{
    WebListener *web = (WebListener *)base;
    http_close(web->http);
    websockets_free(&web->sockets);
    free(web);
}

Listener *web_listener_open(uv_loop_t *loop, Address bind, uint16_t *port,
                            const WebOptions *options, Gateway *gateway, const Log *log,
                            Error *error)
{
    WebListener *web = MEMORY_NEW(WebListener);
    *web = (WebListener){
        {receive, flush, is_idle, destroy, NULL, false}, options, log, .sockets.gateway = gateway};
    const GatewayRules *rules = gateway_rules(gateway);
    HttpOptions http = {
        .bind = bind,
        .port = *port,
        .port_flag = "--port",
        .max_connections = rules->max_players + SPARE_CONNECTIONS,
        .max_per_address = options->trust_proxy
                               ? UINT32_MAX
                               : rules->max_per_address + SPARE_CONNECTIONS_PER_ADDRESS,
        .other_files = options->room_files,
        .context = web,
        .is_known_as = is_known_as,
        .answer = answer,
        .upgrade = upgrade,
        .serve_socket = websocket_serve,
    };
    http_reserve_descriptors(http.max_connections + http.other_files);
    web->http = http_open(loop, &http, error);
    if (!web->http) {
        free(web);
        return NULL;
    }
    *port = http_port(web->http);
    return &web->base;
}
