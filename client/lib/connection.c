// The library's life cycle, callbacks and actions. A Client does the work.

#include "base/memory.h"
#include "convert.h"
#include "os/clock.h"
#include "secure/key_file.h"

static void on_spawned(void *context, const ReplicaActor *actor, Tick tick)
{
    (void)tick;
    DroverClient *client = context;
    client->options.on_spawn(client, actor->id, client->options.user);
}

static void on_despawned(void *context, const ReplicaActor *actor, Departure reason, Tick tick)
{
    (void)tick;
    DroverClient *client = context;
    client->options.on_despawn(client, actor->id, DEPARTURE_NAMES[reason], client->options.user);
}

static void on_changed(void *context, const ReplicaActor *actor, uint32_t changes, Tick tick)
{
    static const struct {
        ReplicaChange bit;
        DroverChange change;
    } CHANGES[] = {
        {REPLICA_CHANGED_APPEARANCE, DROVER_CHANGED_APPEARANCE},
        {REPLICA_CHANGED_OUTLINE, DROVER_CHANGED_OUTLINE},
        {REPLICA_CHANGED_PARENT, DROVER_CHANGED_PARENT},
        {REPLICA_TELEPORTED, DROVER_TELEPORTED},
    };
    (void)tick;
    DroverClient *client = context;
    const DroverOptions *options = &client->options;
    for (size_t i = 0; i < COUNT_OF(CHANGES); i++) {
        if (changes & CHANGES[i].bit) {
            options->on_change(client, actor->id, CHANGES[i].change, NULL, options->user);
        }
    }
    uint32_t count;
    const Property *all = replica_properties(actor, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (all[i].is_new) {
            options->on_change(client, actor->id, DROVER_CHANGED_PROPERTY, all[i].name,
                               options->user);
        }
    }
}

static void on_called(void *context, const Call *call, Tick tick)
{
    (void)tick;
    DroverClient *client = context;
    DroverValue arguments[LIMIT_CALL_ARGUMENTS];
    size_t count = 0;
    for (; count < call->argument_count && count < COUNT_OF(arguments); count++) {
        arguments[count] = convert_value(call->arguments[count]);
    }
    client->options.on_call(client, call->actor, call->name, arguments, count,
                            client->options.user);
}

static void on_heard(void *context, const ChatLine *line, bool is_earlier)
{
    DroverClient *client = context;
    DroverChat chat = {line->name, line->text, line->person, line->player, .earlier = is_earlier};
    client->options.on_chat(client, &chat, client->options.user);
}

static void on_chat_refused(void *context, const char *reason)
{
    DroverClient *client = context;
    client->options.on_chat(client, &(DroverChat){"", reason, .refused = true},
                            client->options.user);
}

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
    if (!address_parse(address, &inner->address, error)) {
        return "bad_address";
    }
    CredentialTexts texts = {given->token, given->server_key, given->room};
    if (!credentials_read(texts, address, &inner->credentials, error) ||
        (given->open_scene && !session_check_new_room(&inner->session.new_room, error))) {
        return "bad_options";
    }
    inner->has_identity = given->identity_file != NULL;
    if (inner->has_identity &&
        (!client_prepare(error) ||
         key_file_open(given->identity_file, &inner->identity, error) != KEY_FILE_OK)) {
        return "bad_options";
    }
    return address_resolve(&inner->address, error) ? NULL : "bad_address";
}

DroverClient *drover_connect(const char *address, const DroverOptions *options, size_t size)
{
    DroverClient *client = MEMORY_NEW(DroverClient);
    DroverOptions *own = &client->options;
    if (options) {
        convert_struct(own, sizeof *own, options, size);
    }
    ClientOptions inner = {
        .password = own->password,
        .session = {.name = own->name,
                    .team = own->team,
                    .spectator = own->spectator,
                    .events = {client, own->on_spawn ? on_spawned : NULL,
                               own->on_despawn ? on_despawned : NULL,
                               own->on_change ? on_changed : NULL, own->on_call ? on_called : NULL},
                    .opens_room = own->open_scene != NULL,
                    .new_room = {own->open_scene, own->open_bots, own->open_listed,
                                 own->open_warm_up},
                    .features = FEATURES_ALL,
                    .chat = {client, own->on_chat ? on_heard : NULL,
                             own->on_chat ? on_chat_refused : NULL}},
        .context = client,
        .received = list_walls,
    };
    Error *error = &client->failure.error;
    client->failure.reason =
        complete_options(address ? address : ADDRESS_DEFAULT, own, &inner, error);
    own->name = own->team = own->password = own->server_key = own->token = own->identity_file =
        NULL;
    own->room = own->open_scene = NULL;
    if (!client->failure.reason) {
        client->failure.reason = "no_socket";
        client->now_s = clock_now_seconds();
        client->inner = client_create(&inner, client->now_s, error);
    }
    return client;
}

void drover_reconnect(DroverClient *client)
{
    if (client->inner) {
        client->listed_chunks = client->walls.count = 0;
        client->now_s = clock_now_seconds();
        client_reconnect(client->inner, client->now_s);
    }
}

void drover_close(DroverClient *client)
{
    if (client) {
        client_destroy(client->inner);
        ARRAY_FREE(&client->walls);
        free(client);
    }
}

static const ClientEnding *find_ending(const DroverClient *client)
{
    return client->inner ? client_ending(client->inner) : &client->failure;
}

DroverState drover_update(DroverClient *client, double wait_s)
{
    if (find_ending(client)) {
        return DROVER_ENDED;
    }
    if (wait_s > 0) {
        client_wait(client->inner, clock_now_seconds(), wait_s);
    }
    if (session_of(client)) {
        session_steer(session_of(client), client->steer);
    }
    client->now_s = clock_now_seconds();
    client_update(client->inner, client->now_s);

    DroverWorld world;
    return find_ending(client)                              ? DROVER_ENDED
           : drover_get_world(client, &world, sizeof world) ? DROVER_JOINED
                                                            : DROVER_CONNECTING;
}

const char *drover_end_reason(const DroverClient *client)
{
    return find_ending(client) ? find_ending(client)->reason : NULL;
}

const char *drover_end_message(const DroverClient *client)
{
    return find_ending(client) ? find_ending(client)->error.message : NULL;
}

void drover_steer(DroverClient *client, float x, float y)
{
    if (isfinite(x) && isfinite(y)) {
        float longest = fmaxf(1, fmaxf(fabsf(x), fabsf(y))); // so that the length cannot overflow
        client->steer = steer_from_vector((Vec2){x / longest, y / longest});
    }
}

void drover_look_at(DroverClient *client, float x, float y)
{
    if (client->inner && isfinite(x) && isfinite(y)) {
        client_look_at(client->inner, (Vec2){x, y});
    }
}

static bool take_value(DroverValue given, Value *value)
{
    *value = given.type == DROVER_TEXT      ? value_text(given.text)
             : given.type == DROVER_BOOLEAN ? value_boolean(given.boolean)
                                            : value_number(given.number);
    return given.type == DROVER_NUMBER || given.type == DROVER_BOOLEAN ||
           (given.type == DROVER_TEXT && given.text);
}

bool drover_call(DroverClient *client, DroverId id, const char *name, const DroverValue *arguments,
                 size_t argument_count, bool reliable)
{
    Value values[LIMIT_CALL_ARGUMENTS];
    if (find_ending(client) || !session_of(client) || !name || argument_count > COUNT_OF(values)) {
        return false;
    }
    for (size_t i = 0; i < argument_count; i++) {
        if (!take_value(arguments[i], &values[i])) {
            return false;
        }
    }
    return session_call(session_of(client),
                        &(Call){id, name, values, (uint32_t)argument_count, reliable});
}
