// libwebsockets parses, and this gathers a whole request, asks for the whole reply, and sends it.
// A connection carries one request: the page is four files, and then a WebSocket.
//
// A request has one deadline, however it trickles in. When places run out, the oldest gives its own
// to the newcomer, so connections that say nothing cannot keep a prompt one out.

#include "gateway/web/http.h"

#include <libwebsockets.h>
#include <netinet/tcp.h>
#include <sys/queue.h>
#include <sys/resource.h>

#include "base/arena.h"
#include "base/memory.h"
#include "gateway/web/acceptor.h"

enum {
    MOST_HEADER_BYTES = 16 << 10,
    PATIENCE_SECONDS = 10, // for a request to arrive, and for its reply to be taken
    USUAL_DESCRIPTORS = 16384,
    SPARED_DESCRIPTORS = 384, // for files, and for the other port
    WRITE_BYTES = 64 << 10,
    // A socket counts as full with this much unsent, so that stale frames do not pile up in it.
    MOST_UNSENT_BYTES = 16 << 10,
    CLOSING_TURNS = 4,
};

struct Http {
    HttpOptions options;
    uv_loop_t *loop;
    Acceptor acceptor;
    struct lws_context *context;
    struct lws_vhost *vhost;
    uint32_t connections;            // but for those that have given up their place
    TAILQ_HEAD(, Exchange) requests; // those that are no WebSocket, oldest first
    IntMap count_by_address;
};

typedef struct Exchange {
    Http *http;
    struct lws *wsi;
    TAILQ_ENTRY(Exchange) among_requests;
    bool has_place;
    bool awaits_answer;
    Arena arena; // for the request's texts
    HttpRequest request;
    Bytes body;
    Bytes reply;  // after LWS_PRE spare bytes; empty until it is known
    void *socket; // once it is a WebSocket
} Exchange;

// A site can point its own name at 127.0.0.1, and its page then counts as this port's own. That
// name is in the Host header, which a page cannot change.
static bool is_for_this_host(const HttpOptions *options, const HttpRequest *request)
{
    if (!address_is_loopback(options->bind) || !request->host[0]) {
        return true;
    }
    HostName name = http_host_name(request->host), machine = {0};
    gethostname(machine.text, sizeof machine.text - 1);
    const char *dot = strrchr(name.text, '.');
    Address number;
    return address_from_text(name.text, &number) ||
           strcasecmp(dot ? dot + 1 : name.text, "localhost") == 0 ||
           strcasecmp(name.text, machine.text) == 0 ||
           (options->is_known_as && options->is_known_as(options->context, request));
}

static const char *copy_header(Exchange *exchange, struct lws *wsi, enum lws_token_indexes token)
{
    int capacity = lws_hdr_total_length(wsi, token) + 2;
    char *text = arena_allocate(&exchange->arena, (size_t)capacity, 1);
    return lws_hdr_copy(wsi, text, capacity, token) > 0 ? text : "";
}

// For one that libwebsockets has no token for. The name is in lower case, with its colon.
static const char *copy_other_header(Exchange *exchange, struct lws *wsi, const char *name)
{
    int capacity = lws_hdr_custom_length(wsi, name, (int)strlen(name)) + 2;
    char *text = arena_allocate(&exchange->arena, (size_t)capacity, 1);
    return lws_hdr_custom_copy(wsi, text, capacity, name, (int)strlen(name)) > 0 ? text : "";
}

static const char *const *copy_query(Exchange *exchange, struct lws *wsi)
{
    // libwebsockets refuses a request that has more fragments than it has kinds of header.
    const char **pairs = ARENA_NEW(&exchange->arena, const char *, WSI_TOKEN_COUNT + 1);
    int count = 0;
    for (int i = 0; i < WSI_TOKEN_COUNT; i++) {
        int size = lws_hdr_fragment_length(wsi, WSI_TOKEN_HTTP_URI_ARGS, i);
        char *text = size > 0 ? arena_allocate(&exchange->arena, (size_t)size + 2, 1) : NULL;
        if (text && lws_hdr_copy_fragment(wsi, text, size + 2, WSI_TOKEN_HTTP_URI_ARGS, i) > 0) {
            pairs[count++] = text;
        }
    }
    pairs[count] = NULL;
    return pairs;
}

static void read_head(Exchange *exchange, struct lws *wsi)
{
    static const struct {
        const char *name;
        enum lws_token_indexes token;
    } METHODS[] = {
        {"GET", WSI_TOKEN_GET_URI}, {"HEAD", WSI_TOKEN_HEAD_URI}, {"POST", WSI_TOKEN_POST_URI}};
    HttpRequest *request = &exchange->request;
    request->method = request->path = request->body = "";
    for (size_t i = 0; i < COUNT_OF(METHODS); i++) {
        if (lws_hdr_total_length(wsi, METHODS[i].token) > 0) {
            request->method = METHODS[i].name;
            request->path = copy_header(exchange, wsi, METHODS[i].token);
        }
    }
    request->query = copy_query(exchange, wsi);
    request->authorization = copy_header(exchange, wsi, WSI_TOKEN_HTTP_AUTHORIZATION);
    request->host = copy_header(exchange, wsi, WSI_TOKEN_HOST);
    request->origin = copy_header(exchange, wsi, WSI_TOKEN_ORIGIN);
    request->forwarded_for = copy_header(exchange, wsi, WSI_TOKEN_X_FORWARDED_FOR);
    request->forwarded_proto = copy_other_header(exchange, wsi, "x-forwarded-proto:");
    request->is_proxied = request->forwarded_for[0] || request->forwarded_proto[0] ||
                          copy_header(exchange, wsi, WSI_TOKEN_HTTP_X_REAL_IP)[0] ||
                          copy_other_header(exchange, wsi, "forwarded:")[0];
}

static void send_reply(Exchange *exchange, struct lws *wsi, HttpReply reply)
{
    const char *head = arena_format(
        &exchange->arena,
        "HTTP/1.1 %d %s\r\nContent-Type: %s; charset=utf-8\r\nContent-Length: %u\r\n%s%s"
        "Cache-Control: %s\r\nX-Content-Type-Options: nosniff\r\n"
        "Content-Security-Policy: default-src 'self'; connect-src 'self' ws: wss:; img-src 'self' "
        "data:\r\n"
        "Connection: close\r\n\r\n",
        reply.status, reply.status == 200 ? "OK" : "Error", reply.content_type,
        reply.body.bytes.count, reply.status == 401 ? "WWW-Authenticate: Bearer\r\n" : "",
        reply.is_shared ? "Access-Control-Allow-Origin: *\r\n" : "",
        reply.is_public ? "no-cache" : "no-store");
    ARRAY_RESIZE(&exchange->reply, LWS_PRE);
    bytes_append(&exchange->reply, head, strlen(head));
    if (strcmp(exchange->request.method, "HEAD") != 0 && reply.body.bytes.count > 0) {
        bytes_append(&exchange->reply, reply.body.bytes.items, reply.body.bytes.count);
    }
    json_free(&reply.body);
    lws_callback_on_writable(wsi);
}

static void ask(Exchange *exchange)
{
    const HttpOptions *options = &exchange->http->options;
    HttpReply reply = options->answer(options->context, &exchange->request);
    exchange->awaits_answer = reply.status == 0;
    if (!exchange->awaits_answer) {
        send_reply(exchange, exchange->wsi, reply);
    }
}

void http_ask_again(Http *http)
{
    for (Exchange *next = TAILQ_FIRST(&http->requests); next;
         next = TAILQ_NEXT(next, among_requests)) {
        if (next->awaits_answer) {
            ask(next);
        }
    }
}

// Returns -1 to hang up.
static int run_out_of_time(Exchange *exchange)
{
    if (!exchange->awaits_answer) {
        return -1;
    }
    exchange->awaits_answer = false;
    send_reply(exchange, exchange->wsi,
               http_reply(503, "text/plain", "The server is too busy to answer that.\n"));
    lws_set_timer_usecs(exchange->wsi, PATIENCE_SECONDS * LWS_USEC_PER_SEC);
    return 0;
}

static void answer(Exchange *exchange, struct lws *wsi)
{
    if (exchange->reply.count > 0 || exchange->awaits_answer) {
        return;
    }
    if (exchange->body.count > HTTP_MOST_BODY_BYTES) {
        send_reply(exchange, wsi, http_reply(413, "text/plain", "A body is at most 64 KiB.\n"));
        return;
    }
    bytes_append(&exchange->body, "", 1);
    exchange->request.body = (const char *)exchange->body.items;
    ask(exchange);
}

static void begin_request(Exchange *exchange, struct lws *wsi)
{
    read_head(exchange, wsi);
    if (!is_for_this_host(&exchange->http->options, &exchange->request)) {
        send_reply(exchange, wsi,
                   http_reply(403, "text/plain",
                              "This server listens on loopback, and does not go by that name. Open "
                              "it as localhost, or have your proxy send \"Host: localhost\". The "
                              "game's page also goes by the name in its public URL.\n"));
    } else if (lws_hdr_total_length(wsi, WSI_TOKEN_HTTP_TRANSFER_ENCODING) > 0) {
        send_reply(exchange, wsi, http_reply(411, "text/plain", "Send a Content-Length.\n"));
    } else if (strtoll(copy_header(exchange, wsi, WSI_TOKEN_HTTP_CONTENT_LENGTH), NULL, 10) <= 0) {
        answer(exchange, wsi);
    }
}

// Returns as LWS_CALLBACK_HTTP_CONFIRM_UPGRADE does: 0 to go ahead, and -1 to hang up.
static int confirm_upgrade(Exchange *exchange, struct lws *wsi, char *protocol)
{
    if (strcasecmp(protocol, "websocket") != 0) {
        // Such as h2c. libwebsockets reads this text again, and with none serves plain HTTP.
        protocol[0] = '\0';
        return 0;
    }
    const HttpOptions *options = &exchange->http->options;
    read_head(exchange, wsi);
    if (options->upgrade && is_for_this_host(options, &exchange->request)) {
        exchange->socket = options->upgrade(options->context, &exchange->request);
    }
    if (!exchange->socket) {
        lws_return_http_status(wsi, HTTP_STATUS_FORBIDDEN, NULL);
    } else {
        TAILQ_REMOVE(&exchange->http->requests, exchange, among_requests);
        lws_set_timer_usecs(wsi, LWS_SET_TIMER_USEC_CANCEL);
    }
    arena_free(&exchange->arena);
    return exchange->socket ? 0 : -1;
}

static void give_up_place(Exchange *exchange)
{
    Http *http = exchange->http;
    if (exchange->has_place && !exchange->socket) {
        TAILQ_REMOVE(&http->requests, exchange, among_requests);
    }
    if (exchange->has_place) {
        http->connections--;
        address_count(&http->count_by_address, exchange->request.address, -1);
    }
    exchange->has_place = false;
}

static void forget(Exchange *exchange)
{
    give_up_place(exchange);
    arena_free(&exchange->arena);
    ARRAY_FREE(&exchange->body);
    ARRAY_FREE(&exchange->reply);
    free(exchange);
}

static int serve_request(Exchange *exchange, struct lws *wsi, int reason, void *data, size_t size)
{
    switch (reason) {
    case LWS_CALLBACK_HTTP_CONFIRM_UPGRADE:
        return confirm_upgrade(exchange, wsi, data);
    case LWS_CALLBACK_HTTP:
        begin_request(exchange, wsi);
        return 0;
    case LWS_CALLBACK_HTTP_BODY:
        if (exchange->body.count <= HTTP_MOST_BODY_BYTES && !exchange->awaits_answer) {
            bytes_append(&exchange->body, data, size);
        }
        return 0;
    case LWS_CALLBACK_HTTP_BODY_COMPLETION:
        answer(exchange, wsi);
        return 0;
    case LWS_CALLBACK_HTTP_WRITEABLE:
        if (exchange->reply.count == 0) {
            return 0;
        }
        // What the socket does not take is kept by libwebsockets, and sent before it closes.
        lws_write(wsi, exchange->reply.items + LWS_PRE, exchange->reply.count - LWS_PRE,
                  LWS_WRITE_HTTP_FINAL);
        return -1;
    case LWS_CALLBACK_TIMER:
        return run_out_of_time(exchange);
    default:
        return 0;
    }
}

static int serve(struct lws *wsi, enum lws_callback_reasons reason, void *user, void *data,
                 size_t size)
{
    (void)user;
    Exchange *exchange = wsi ? lws_get_opaque_user_data(wsi) : NULL;
    if (!exchange) {
        return 0;
    }
    int result = exchange->socket ? exchange->http->options.serve_socket(exchange->socket, wsi,
                                                                         (int)reason, data, size)
                                  : serve_request(exchange, wsi, (int)reason, data, size);
    if (reason == LWS_CALLBACK_WSI_DESTROY) {
        lws_set_opaque_user_data(wsi, NULL);
        forget(exchange);
    }
    return result;
}

static bool make_room(Http *http, Address address)
{
    if (address_count(&http->count_by_address, address, 0) >= http->options.max_per_address &&
        !address_is_loopback(address)) {
        return false;
    }
    Exchange *oldest = TAILQ_FIRST(&http->requests);
    if (http->connections >= http->options.max_connections && oldest) {
        give_up_place(oldest);
        lws_set_timeout(oldest->wsi, PENDING_TIMEOUT_USER_OK, LWS_TO_KILL_SYNC);
    }
    return http->connections < http->options.max_connections;
}

static void adopt(void *context, int socket, Address address)
{
    Http *http = context;
    if (!make_room(http, address)) {
        close(socket);
        return;
    }
    setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    setsockopt(socket, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &(int){MOST_UNSENT_BYTES}, sizeof(int));
    struct lws *wsi = lws_adopt_socket_vhost(http->vhost, socket);
    if (!wsi) {
        return;
    }
    Exchange *exchange = MEMORY_NEW(Exchange);
    *exchange = (Exchange){.http = http, .wsi = wsi, .has_place = true, .request.address = address};
    TAILQ_INSERT_TAIL(&http->requests, exchange, among_requests);
    http->connections++;
    address_count(&http->count_by_address, address, 1);
    lws_set_opaque_user_data(wsi, exchange);
    lws_set_timer_usecs(wsi, PATIENCE_SECONDS * LWS_USEC_PER_SEC);
}

// The usual limit of 1,024 is too few for a full server. libwebsockets sizes its tables by the
// limit, so the millions that some containers allow are too many.
void http_reserve_descriptors(uint32_t count)
{
    rlim_t wanted = count + SPARED_DESCRIPTORS;
    wanted = wanted > USUAL_DESCRIPTORS ? wanted : USUAL_DESCRIPTORS;
    struct rlimit limit = {wanted, wanted};
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max < wanted ? limit.rlim_max : wanted;
    setrlimit(RLIMIT_NOFILE, &limit);
}

// Connections must not take the descriptors that a checkpoint needs.
static void fit_descriptors(HttpOptions *options)
{
    struct rlimit limit = {USUAL_DESCRIPTORS, USUAL_DESCRIPTORS};
    getrlimit(RLIMIT_NOFILE, &limit);
    rlim_t spared = SPARED_DESCRIPTORS + options->other_files;
    uint32_t room =
        (uint32_t)(limit.rlim_cur > 2 * spared ? limit.rlim_cur - spared : limit.rlim_cur / 2);
    options->max_connections = options->max_connections < room ? options->max_connections : room;
}

static bool start_library(Http *http)
{
    static const struct lws_protocols PROTOCOLS[] = {
        {.name = "http", .callback = serve, .tx_packet_size = WRITE_BYTES}, {0}};
    // By default it pings a WebSocket after five minutes, and would never read the answer.
    static const lws_retry_bo_t NO_PINGS = {.secs_since_valid_hangup = 0};
    lws_set_log_level(0, NULL);
    struct lws_context_creation_info settings = {
        .options = LWS_SERVER_OPTION_LIBUV | LWS_SERVER_OPTION_EXPLICIT_VHOSTS,
        .foreign_loops = (void *[]){http->loop},
        .port = CONTEXT_PORT_NO_LISTEN_SERVER,
        .protocols = PROTOCOLS,
        .max_http_header_data = MOST_HEADER_BYTES,
        .timeout_secs = PATIENCE_SECONDS,
        .timeout_secs_ah_idle = PATIENCE_SECONDS,
        .retry_and_idle_policy = &NO_PINGS,
        .pcontext = &http->context,
        .gid = -1,
        .uid = -1,
    };
    http->context = lws_create_context(&settings);
    http->vhost = http->context ? lws_create_vhost(http->context, &settings) : NULL;
    return http->vhost != NULL;
}

Http *http_open(uv_loop_t *loop, const HttpOptions *options, Error *error)
{
    Http *http = MEMORY_NEW(Http);
    *http =
        (Http){.options = *options, .loop = loop, .acceptor = {.context = http, .accepted = adopt}};
    TAILQ_INIT(&http->requests);
    fit_descriptors(&http->options);
    if (!acceptor_open(&http->acceptor, loop, options->bind, options->port, options->port_flag,
                       error)) {
        free(http);
        return NULL;
    }
    if (!start_library(http)) {
        error_set(error,
                  "cannot start libwebsockets on libuv; is libwebsockets-evlib-uv installed?");
        http_close(http);
        return NULL;
    }
    return http;
}

// On a loop that is not its own, libwebsockets closes its handles in one call, and frees its memory
// in a second, after the loop has let go of them.
void http_close(Http *http)
{
    if (!http) {
        return;
    }
    acceptor_close(&http->acceptor);
    if (http->context) {
        lws_context_destroy(http->context);
    }
    for (int turn = 0; turn < CLOSING_TURNS; turn++) {
        uv_run(http->loop, UV_RUN_NOWAIT);
    }
    if (http->context) {
        lws_context_destroy(http->context);
    }
    int_map_free(&http->count_by_address);
    free(http);
}

uint16_t http_port(const Http *http)
{
    return http->acceptor.port;
}
