// A client's life, from drover_connect() to drover_close(). A Client does the work.

#include "base/text.h"
#include "callbacks.h"
#include "secure/key_file.h"

// Of drover_feed()'s clock: 31 years, where a double still tells microseconds apart.
static const double LATEST_S = 1e9;

// What drover_connect() gives when it cannot get even this much memory.
static const DroverClient STARVED = {
    .guarded = {.fault = GUARD_NO_MEMORY, .error = {GUARD_NO_MEMORY_TEXT}},
};

static void list_walls(void *context, double now_s)
{
    (void)now_s;
    DroverClient *client = context;
    const ReplicaWorld *world = replica_world(session_replica(session_of(client)));
    if (world->scene_serial != client->listed_scene) {
        client->listed_scene = world->scene_serial;
        client->listed_chunks = client->walls.count = 0;
    }
    for (; client->listed_chunks < world->wall_count; client->listed_chunks++) {
        for (uint32_t solid = 0; solid < world->walls[client->listed_chunks].solid_count; solid++) {
            ARRAY_PUSH(&client->walls, (WallPlace){client->listed_chunks, solid});
        }
    }
}

const char *drover_version(void)
{
    return DROVER_VERSION;
}

// Returns null, or the reason for ending.
static const char *complete_options(const char *address, const DroverOptions *given,
                                    ClientOptions *inner, Error *error)
{
    if (!client_prepare(error)) {
        return "no_socket";
    }
    if (!address_parse(address, &inner->address, error)) {
        return "bad_address";
    }
    CredentialTexts texts = {given->token, given->server_key, given->room};
    if (!credentials_read(texts, address, &inner->credentials, error) ||
        (given->open_scene && !session_check_new_room(&inner->session.new_room, error))) {
        return "bad_options";
    }
    if (given->plain && (!given->on_send || inner->credentials.has_server_key)) {
        error_set(error, "\"plain\" needs \"on_send\", and cannot check a server's key");
        return "bad_options";
    }
    inner->has_identity = given->identity_file != NULL;
    if (inner->has_identity &&
        key_file_open(given->identity_file, &inner->identity, error) != KEY_FILE_OK) {
        return "bad_options";
    }
    return given->on_send || address_resolve(&inner->address, error) ? NULL : "bad_address";
}

static void read_clock(DroverClient *client)
{
    if (!client->options.on_send) {
        client->now_s = platform_now_seconds();
    }
}

static void start(DroverClient *client, const char *address)
{
    GUARD_OR_RETURN(client, );
    const DroverOptions *own = &client->options;
    client->carrier = carrier_create(callbacks_send, client);
    ClientOptions inner = {
        .hub = own->on_send ? &client->carrier.hub : NULL,
        .is_plain = own->plain,
        .password = own->password,
        .session = {.name = own->name,
                    .team = own->team,
                    .spectator = own->spectator,
                    .opens_room = own->open_scene != NULL,
                    .new_room = {own->open_scene, own->open_bots, own->open_listed,
                                 own->open_warm_up},
                    .features = FEATURES_ALL,
                    .files = own->files ? file_cache_create(NULL) : NULL},
        .context = client,
        .received = list_walls,
    };
    callbacks_subscribe(client, &inner.session);
    Error *error = &client->failure.error;
    client->failure.reason =
        complete_options(address ? address : ADDRESS_DEFAULT, own, &inner, error);
    if (own->on_send && !address) {
        text_copy(inner.address.text, sizeof inner.address.text, "the server");
    }
    if (!client->failure.reason) {
        client->failure.reason = "no_socket";
        read_clock(client);
        client->inner = client_create(&inner, client->now_s, error);
    }
}

// Frees all that is left in the heap, such as the cache of files. Only where the host can no longer
// hold pointers into the heap, and no callback is running.
static void clear_up(DroverClient *client)
{
    if (client->inner) {
        client_close_socket(client->inner);
        client->inner = NULL;
    }
    if (client->guarded.heap.first) {
        heap_clear(&client->guarded.heap);
    }
}

DroverClient *drover_connect(const char *address, const DroverOptions *options, size_t size)
{
    DroverClient *client = calloc(1, sizeof *client);
    if (!client) {
        return (DroverClient *)&STARVED;
    }
    hub_enet_on_no_memory(guard_note_no_memory);
    DroverOptions *own = &client->options;
    if (options) {
        convert_struct(own, sizeof *own, options, size);
    }
    start(client, address);
    own->name = own->team = own->password = own->server_key = own->token = own->identity_file =
        NULL;
    own->room = own->open_scene = NULL;
    return client;
}

void drover_reconnect(DroverClient *client)
{
    GUARD_OR_RETURN(client, );
    if (client->inner) {
        if (session_of(client)) {
            client->earlier_art_serials += session_art_progress(session_of(client)).serial + 1;
        }
        client->listed_chunks = client->walls.count = 0;
        read_clock(client);
        client_reconnect(client->inner, client->now_s);
    }
}

static void say_goodbye(DroverClient *client)
{
    GUARD_OR_RETURN(client, );
    client_destroy(client->inner);
    client->inner = NULL;
}

void drover_close(DroverClient *client)
{
    if (client && client != &STARVED) {
        say_goodbye(client);
        clear_up(client);
#undef free // the handle itself is in no heap
        free(client);
    }
}

static const ClientEnding *find_ending(const DroverClient *client)
{
    return client->inner ? client_ending(client->inner) : &client->failure;
}

const char *drover_end_reason(const DroverClient *client)
{
    GUARD_OR_RETURN(client, client->guarded.fault);
    return find_ending(client) ? find_ending(client)->reason : NULL;
}

const char *drover_end_message(const DroverClient *client)
{
    GUARD_OR_RETURN(client, client->guarded.error.message);
    return find_ending(client) ? find_ending(client)->error.message : NULL;
}

static void advance(DroverClient *client)
{
    if (session_of(client)) {
        session_steer(session_of(client), client->steer);
    }
    client_update(client->inner, client->now_s);
}

static DroverState conclude(DroverClient *client)
{
    if (client->guarded.fault) {
        clear_up(client);
    }
    DroverWorld world;
    return drover_end_reason(client)                        ? DROVER_ENDED
           : drover_get_world(client, &world, sizeof world) ? DROVER_JOINED
                                                            : DROVER_CONNECTING;
}

static void serve_socket(DroverClient *client, double wait_s)
{
    GUARD_OR_RETURN(client, );
    if (find_ending(client) || client->options.on_send) {
        return;
    }
    if (wait_s > 0) {
        client_wait(client->inner, platform_now_seconds(), wait_s);
    }
    read_clock(client);
    advance(client);
}

DroverState drover_update(DroverClient *client, double wait_s)
{
    serve_socket(client, wait_s);
    return conclude(client);
}

static void serve_carrier(DroverClient *client, double now_s, const void *message, size_t size)
{
    GUARD_OR_RETURN(client, );
    if (find_ending(client) || !client->options.on_send) {
        return;
    }
    if (now_s > client->now_s && now_s <= LATEST_S) {
        client->now_s = now_s;
    }
    carrier_deliver(&client->carrier, message, size, client->now_s);
    if (!message) {
        advance(client);
    }
}

DroverState drover_feed(DroverClient *client, double now_s, const void *message, size_t size)
{
    serve_carrier(client, now_s, message, size);
    return conclude(client);
}
