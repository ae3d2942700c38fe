// Requests as libwebsockets hands them over, put to the admin port and to the web port's rules for
// an upgrade. Each is a line: method|path|authorization|body|host|origin|forwarded for.

#include "base/memory.h"
#include "fuzz/bundle.h"
#include "fuzz/fuzz.h"
#include "fuzz/house.h"
#include "gateway/web/web_listener.h"

// After common/base/json.h, since its macros have the names of some functions there.
#include <jansson.h>

enum {
    MOST_REQUESTS = 4
};

static HttpRequest read_request(char *line)
{
    HttpRequest request = {0};
    const char **const texts[] = {&request.method,       &request.path, &request.authorization,
                                  &request.body,         &request.host, &request.origin,
                                  &request.forwarded_for};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        *texts[i] = line ? strsep(&line, "|") : "";
    }
    return request;
}

static void ask_admin(Admin *admin, const HttpRequest *request)
{
    HttpReply reply = admin_answer(admin, request);
    if (strncmp(request->path, "/api/", strlen("/api/")) == 0) {
        const Bytes *body = &reply.body.bytes;
        json_t *json = json_loadb((const char *)body->items, body->count, 0, NULL);
        size_t error_size = json_string_length(json_object_get(json, "error"));
        assert(json_is_object(json) && (reply.status == 200) == (error_size == 0));
        assert(reply.status == 401 || strstr(request->authorization, admin->token));
        json_decref(json);
    }
    json_free(&reply.body);
}

static void ask_web(const HttpRequest *request)
{
    const WebOptions options = {.public_url = "https://farm.example:443/play", .trust_proxy = true};
    const char *origin = request->origin;
    assert(!web_is_welcome(&options, request) || !origin[0] || strcasestr(origin, request->host) ||
           strcasestr(origin, "https://farm.example") == origin);
    address_spell(web_find_address(&options, request), (char[INET6_ADDRSTRLEN]){0});
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    House *house = house_open(bundle_load("farm"), (RunOptions){0}, &(Error){0});
    char *text = strndup((const char *)data, size), *rest = text;
    house_tick(house);
    for (int i = 0; rest && i < MOST_REQUESTS; i++) {
        HttpRequest request = read_request(strsep(&rest, "\n"));
        ask_admin(&(Admin){house->lobby, house->gateway, &house->log, .token = "key"}, &request);
        ask_web(&request);
        house_tick(house);
    }
    const SessionStatus *player = session_status(house->player.session);
    house_attend(house, &house->player);
    assert(player->refusal != REFUSAL_BAD_MESSAGE);
    house_close(house);
    free(text);
    return 0;
}
