// The token travels in a header and never in a cookie, so another site's page cannot make a
// browser send it.

#include "ops/admin/admin.h"

#include <jansson.h>
#include <strings.h>

#include "base/embedded.h"
#include "ops/admin/api.h"
#include "ops/admin/metrics.h"

extern const EmbeddedFile ADMIN_PAGE_FILES[];

#define STALLED_AFTER_NS NS_PER_SECOND

enum {
    MOST_CONNECTIONS = 256
};

static HttpReply refuse(int status, const char *why)
{
    HttpReply reply = {.status = status, .content_type = "application/json"};
    json_begin_object(&reply.body, NULL);
    json_text(&reply.body, "error", why);
    json_end_object(&reply.body);
    json_end_line(&reply.body);
    return reply;
}

// Digests are compared, so that the time taken says nothing of the token, not even its length.
static bool has_token(const Admin *admin, const char *authorization)
{
    const char scheme[] = "Bearer ";
    if (strncasecmp(authorization, scheme, strlen(scheme)) != 0) {
        return false;
    }
    const char *tokens[] = {authorization + strlen(scheme), admin->token};
    uint8_t digests[2][crypto_generichash_BYTES];
    for (size_t i = 0; i < 2; i++) {
        crypto_generichash(digests[i], sizeof digests[i], (const uint8_t *)tokens[i],
                           strlen(tokens[i]), NULL, 0);
    }
    return sodium_memcmp(digests[0], digests[1], sizeof digests[0]) == 0;
}

// The scenes' parser reads JSON, but for the pairs of escapes that many encoders write an emoji as.
static const Node *parse_body(Arena *arena, const char *body, Error *error)
{
    json_t *json = json_loads(body, JSON_REJECT_DUPLICATES, NULL);
    char *unescaped = json ? json_dumps(json, 0) : NULL;
    const Node *node =
        node_parse(arena, unescaped ? arena_copy_text(arena, unescaped) : body, error);
    free(unescaped);
    json_decref(json);
    return node;
}

static HttpReply make_call(Admin *admin, const ApiRoute *route, const HttpRequest *request,
                           HostedRoom *hosted)
{
    const char *body = request->body;
    Arena arena = {0};
    HttpReply reply = {.status = 200, .content_type = "application/json"};
    ApiCall call = {.room = route->scope == API_ROOM ? hosted->room : NULL,
                    .hosted = hosted,
                    .lobby = admin->lobby,
                    .gateway = admin->gateway,
                    .request = request,
                    .arena = &arena,
                    .result = &reply.body};
    bool has_body = body[strspn(body, " \t\r\n")] != '\0';
    call.body = has_body ? parse_body(&arena, body, &call.error) : NULL;
    json_begin_object(&reply.body, NULL);
    bool is_done = (call.body || !has_body) && route->answer(&call);
    json_end_object(&reply.body);
    json_end_line(&reply.body);

    if (!is_done) {
        json_free(&reply.body);
        reply = refuse(400, call.error.message);
    } else if (strcmp(route->method, "POST") == 0) {
        Json fields = {0};
        json_text(&fields, "path", route->path);
        log_event(call.room ? &hosted->log : admin->log, LOG_INFO, "admin", &fields,
                  "Admin: %s%s%s", route->path, call.body ? " " : "",
                  call.body ? node_print(&arena, call.body) : "");
    }
    arena_free(&arena);
    return reply;
}

static HttpReply call_in_turn(Admin *admin, const ApiRoute *route, const HttpRequest *request)
{
    const char *code = http_query(request, "room");
    HostedRoom *hosted = lobby_find(admin->lobby, code && code[0] ? code : MAIN_ROOM);
    if (!hosted) {
        return refuse(404, "there is no such room; /api/rooms lists them");
    }
    if ((route->scope == API_ROOM && hosted->job != JOB_NONE) ||
        (route->scope == API_NEW_ROOM && lobby_is_backed_up(admin->lobby))) {
        return (HttpReply){0};
    }
    if (route->scope == API_ROOM && strcmp(route->method, "POST") == 0) {
        lobby_wake(admin->lobby, hosted);
    }
    return make_call(admin, route, request, hosted);
}

static HttpReply answer_api(Admin *admin, const HttpRequest *request)
{
    if (!has_token(admin, request->authorization)) {
        return refuse(
            401, "send the header \"Authorization: Bearer TOKEN\", with the server's admin token");
    }
    const ApiRoute *namesake = NULL;
    for (const ApiRoute *route = API_ROUTES; route->path; route++) {
        if (strcmp(request->path, route->path) != 0) {
            continue;
        }
        if (strcmp(request->method, route->method) == 0) {
            return call_in_turn(admin, route, request);
        }
        namesake = route;
    }
    return namesake ? refuse(405, namesake->method[0] == 'G' ? "this takes GET" : "this takes POST")
                    : refuse(404, "there is no such call");
}

// With one room, requests are answered between its ticks, so one that never ends leaves this
// unanswered too. With more, no one room makes the server unwell.
static HttpReply answer_health(const Admin *admin)
{
    bool is_stalled = clock_now_ns() - lobby_totals(admin->lobby)->beat_ns > STALLED_AFTER_NS;
    return http_reply(is_stalled ? 503 : 200, "text/plain",
                      is_stalled ? "ticks have stalled\n" : "ok\n");
}

HttpReply admin_answer(void *context, const HttpRequest *request)
{
    Admin *admin = context;
    if (strncmp(request->path, "/api/", strlen("/api/")) == 0) {
        return answer_api(admin, request);
    }
    if (strcmp(request->path, "/healthz") == 0) {
        return answer_health(admin);
    }
    if (strcmp(request->path, "/metrics") == 0) {
        HttpReply reply = {.status = 200, .content_type = "text/plain; version=0.0.4"};
        metrics_write(admin->lobby, admin->gateway, &reply.body.bytes);
        return reply;
    }
    return http_reply_with_file(ADMIN_PAGE_FILES, request);
}

bool admin_open(Admin *admin, uv_loop_t *loop, const AdminOptions *options, Error *error)
{
    uint8_t secret[(sizeof admin->random_token - 1) / 2];
    randombytes_buf(secret, sizeof secret);
    sodium_bin2hex(admin->random_token, sizeof admin->random_token, secret, sizeof secret);
    admin->token = options->token ? options->token : admin->random_token;
    if (!address_resolve(options->bind, "--admin-bind", &admin->bound, error)) {
        return false;
    }
    HttpOptions http = {.bind = admin->bound,
                        .port = (uint16_t)options->port,
                        .port_flag = "--admin-port",
                        .max_connections = MOST_CONNECTIONS,
                        .max_per_address = MOST_CONNECTIONS / 4,
                        .context = admin,
                        .answer = admin_answer};
    admin->http = http_open(loop, &http, error);
    return admin->http != NULL;
}

void admin_resume(Admin *admin)
{
    http_ask_again(admin->http);
}

void admin_close(Admin *admin)
{
    http_close(admin->http);
    admin->http = NULL;
}
