// The test vectors that other clients are checked against: two sessions, and what this client makes
// of them. docs/protocol.md describes the files. With DROVER_WRITE_VECTORS=PATH this records the
// first anew, and with DROVER_WRITE_DRIVE_VECTORS=PATH the second.

#include <jansson.h>
#include <sodium.h>
#include <stdio.h>

#include "unit/net/mischief.h"
#include "unit/net/play.h"
#include "unit/world/rig.h"

enum {
    RECORDED_TICKS = 210,
    REPLICA_EVERY_TICKS = 35,
    BASE64 = sodium_base64_VARIANT_ORIGINAL,
};

static const char PASSWORD[] = "open sesame";
static const double TOLERANCE = 0.1;

// A session, and what it has sent and announced since the last line.
typedef struct Player {
    Session *session;
    json_t *sent, *events;
} Player;

static json_t *encode(const uint8_t *data, size_t size)
{
    size_t capacity = sodium_base64_ENCODED_LEN(size, BASE64);
    char *text = test_malloc(capacity);
    json_t *json = json_string(sodium_bin2base64(text, capacity, data, size, BASE64));
    test_free(text);
    return json;
}

static void keep_sent(void *player, Channel channel, const uint8_t *data, size_t size)
{
    (void)channel;
    json_array_append_new(((Player *)player)->sent, encode(data, size));
}

static void keep_event(void *player, const char *what, ActorId actor, Tick tick)
{
    json_array_append_new(((Player *)player)->events,
                          json_pack("[sII]", what, (json_int_t)actor, (json_int_t)tick));
}

static void on_spawn(void *player, const ReplicaActor *actor, Tick tick)
{
    keep_event(player, "spawn", actor->id, tick);
}

static void on_despawn(void *player, const ReplicaActor *actor, Departure reason, Tick tick)
{
    (void)reason;
    keep_event(player, "despawn", actor->id, tick);
}

static void on_change(void *player, const ReplicaActor *actor, uint32_t changes, Tick tick)
{
    (void)changes;
    keep_event(player, "change", actor->id, tick);
}

static void on_call(void *player, const Call *call, Tick tick)
{
    keep_event(player, "call", call->actor, tick);
}

static void start(Player *player)
{
    *player = (Player){.sent = json_array(), .events = json_array()};
    player->session = session_create(
        &(SessionOptions){.name = "Zoë",
                          .context = player,
                          .send = keep_sent,
                          .password = PASSWORD,
                          .events = {player, on_spawn, on_despawn, on_change, on_call}},
        0);
}

static void stop(Player *player)
{
    session_destroy(player->session);
    json_decref(player->sent);
    json_decref(player->events);
}

static double rounded(double value)
{
    return round(value * 100) / 100;
}

static json_t *describe_sample(Sample sample)
{
    return json_pack("[fff]", rounded(sample.position.x), rounded(sample.position.y),
                     rounded(sample.heading));
}

static json_t *describe_actor(const Replica *replica, const ReplicaActor *actor, double drawn_tick)
{
    json_t *values = json_object();
    uint32_t count;
    const Property *properties = replica_properties(actor, &count);
    for (uint32_t i = 0; i < count; i++) {
        Value value = properties[i].value;
        json_object_set_new(values, properties[i].name,
                            value.type == VALUE_NUMBER ? json_real(value.number)
                            : value.type == VALUE_TEXT ? json_string(value.text)
                                                       : json_boolean(value.boolean));
    }
    const Appearance *appearance = &actor->appearance;
    const ReplicaActor *parent = replica_parent(replica, actor);
    const Outline *outline = replica_outline(actor);
    double behind = (double)replica_world(replica)->tick - REPLICA_DELAY_TICKS;
    return json_pack("{ss ss sI sf si sb sI si so so so}", "kind", appearance->kind, "look",
                     LOOK_NAMES[appearance->look], "colour", (json_int_t)appearance->colour,
                     "cull_distance", (double)appearance->cull_distance, "components",
                     (int)appearance->components, "owned", appearance->owned, "parent",
                     (json_int_t)(parent ? parent->id : NO_ACTOR), "corners",
                     outline ? (int)outline->count : 0, "properties", values, "sample",
                     describe_sample(replica_sample(replica, actor, behind)), "smooth",
                     describe_sample(replica_sample_smooth(replica, actor, drawn_tick)));
}

static json_t *describe_replica(const Replica *replica, double drawn_tick)
{
    json_t *actors = json_object();
    for (uint32_t i = 0; i < replica_actor_count(replica); i++) {
        const ReplicaActor *actor = replica_actor(replica, i);
        char id[24];
        snprintf(id, sizeof id, "%llu", (unsigned long long)actor->id);
        json_object_set_new(actors, id, describe_actor(replica, actor, drawn_tick));
    }
    const ReplicaWorld *world = replica_world(replica);
    return json_pack("{sI ss sf si si so}", "tick", (json_int_t)world->tick, "scene",
                     world->scene_name, "width", (double)world->size.x, "wall_chunks",
                     (int)world->wall_count, "score", (int)world->standing.teams[0].score, "actors",
                     actors);
}

// Takes a line's time, steer and received messages, and returns the whole line.
static json_t *play_line(Player *player, json_t *line, bool with_replica)
{
    double now_s = 0;
    int x = 0;
    int y = 0;
    json_t *received = NULL;
    assert_int_equal(
        json_unpack(line, "{sF s[ii] so}", "time", &now_s, "steer", &x, &y, "received", &received),
        0);
    session_steer(player->session, (Steer){(int8_t)x, (int8_t)y});
    for (size_t i = 0; i < json_array_size(received); i++) {
        const char *text = json_string_value(json_array_get(received, i));
        size_t size = strlen(text);
        uint8_t *bytes = test_malloc(size);
        assert_int_equal(sodium_base642bin(bytes, size, text, size, NULL, &size, NULL, BASE64), 0);
        session_receive(player->session, bytes, size, now_s);
        test_free(bytes);
    }
    session_update(player->session, now_s);

    double drawn_s = now_s + 0.01;
    double drawn_tick = session_drawn_tick(player->session, drawn_s);
    json_t *result = json_pack("{sf s[ii] sO so so sf}", "time", now_s, "steer", x, y, "received",
                               received, "sent", player->sent, "events", player->events,
                               "drawn_tick", rounded(drawn_tick));
    player->sent = json_array();
    player->events = json_array();
    if (session_herder(player->session)) {
        Vec2 at = session_predicted_herder(player->session, drawn_s).position;
        json_object_set_new(result, "herder", json_pack("[ff]", rounded(at.x), rounded(at.y)));
    }
    if (session_vehicle(player->session) != NO_ACTOR) {
        json_object_set_new(
            result, "heading",
            json_real(rounded(session_predicted_herder(player->session, drawn_s).heading)));
    }
    if (with_replica) {
        json_object_set_new(result, "replica",
                            describe_replica(session_replica(player->session), drawn_tick));
    }
    return result;
}

static void record_line(FILE *file, Player *player, const SimLink *link, Steer steer, int tick)
{
    json_t *received = json_array();
    for (uint32_t i = 0; i < link->heard.packets.count; i++) {
        Bytes bytes = link->heard.packets.items[i].bytes;
        json_array_append_new(received, encode(bytes.items, bytes.count));
    }
    json_t *line = json_pack("{sf s[ii] so}", "time", link->network->now_s, "steer", steer.x,
                             steer.y, "received", received);
    json_t *result = play_line(player, line, tick % REPLICA_EVERY_TICKS == 0);
    json_dumpf(result, file, JSON_COMPACT | JSON_REAL_PRECISION(15));
    fputc('\n', file);
    json_decref(line);
    json_decref(result);
}

// The herder starts in a corner of walls and runs about in it, among all that mischief can do.
static void record(Play *play, const char *path)
{
    static const Edge WALLS[] = {{{4400, 3000}, {4900, 5000}, 0}, {{4900, 5000}, {3000, 4500}, 10}};
    static const WallChunk CHUNK = {{{2900, 2900}, {5100, 5100}}, NULL, 0, WALLS, 2};
    Stage *stage = play->stage;
    stage->view.size = (Vec2){12000, 12000};
    stage->view.walls = &CHUNK;
    stage->view.wall_count = 1;
    stage->start = (Vec2){4300, 4300};
    ARRAY_PUSH(&stage->solid, WALLS[0]);
    ARRAY_PUSH(&stage->solid, WALLS[1]);
    Mischief mischief = mischief_begin(stage, 3);
    play_use_options(play, &(NetworkOptions){.password = PASSWORD});
    Client *client = play_connect(
        play,
        (JoinOptions){
            .password = PASSWORD,
            .mtu_bytes = 576 - 28,
            .conditions = {.latency_s = 0.1, .jitter_s = 0.04, .loss = 0.1f, .duplicates = 0.05f}});

    // The client on the network keeps the server going; the player hears all that it hears.
    Player player;
    start(&player);
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    for (int tick = 1; tick <= RECORDED_TICKS; tick++) {
        static const Steer STEERS[] = {{127, 0},   {89, 89}, {20, 125},
                                       {-120, 40}, {0, 0},   {-30, -100}};
        Steer steer = STEERS[(tick - 1) / REPLICA_EVERY_TICKS];
        session_steer(client->session, steer);
        mischief_make(&mischief);
        play_run(play, 1);
        record_line(file, &player, client->link, steer, tick);
    }
    assert_int_equal(fclose(file), 0);
    stop(&player);
}

// The herder takes the wheel, scrapes along a fence into a parked car, backs off and turns, runs
// into the world's edge, and gets out.
static void record_drive(const char *path)
{
    Rig rig =
        rig_open("world: {size: [4000, 2400]}\n"
                 "actors:\n"
                 "  - {at: [600, 1400], player_start: {spread: 0}}\n"
                 "  - {name: van, at: [600, 900], vehicle: {}}\n"
                 "  - {name: parked, at: [2600, 1250], heading: 70, vehicle: {}}\n"
                 "  - {at: [0, 0], obstacle: {shape: fence, points: [[900, 1250], [3000, 1500]]}}\n"
                 "  - at: [600, 1400]\n"
                 "    trigger:\n"
                 "      radius: 100\n"
                 "      tasks: [{do: drive, vehicle: van}, {do: alight, delay: 13}]\n",
                 NULL);
    Network *network = network_create(&(NetworkOptions){.password = PASSWORD}, rig.view, 1);
    const SimLink *link = network_join(
        network, (JoinOptions){.password = PASSWORD,
                               .conditions = {.latency_s = 0.15, .jitter_s = 0.04, .loss = 0.1f}});
    Player player;
    start(&player);
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    for (int tick = 1; tick <= 2 * RECORDED_TICKS; tick++) {
        static const Steer STEERS[] = {{127, 0},  {110, 60}, {110, 60},  {127, 0},
                                       {127, 0},  {-127, 0}, {-100, 70}, {0, -127},
                                       {0, -127}, {40, -60}, {-127, 0},  {0, 0}};
        Steer steer = STEERS[(tick - 1) / REPLICA_EVERY_TICKS];
        session_steer(link->session, steer);
        uint32_t count;
        const Input *inputs = network_begin_tick(network, &count);
        rig_step(&rig, inputs, count);
        network_publish(network, rig.view);
        network_deliver(network);
        record_line(file, &player, link, steer, tick);
    }
    assert_int_equal(fclose(file), 0);
    stop(&player);
    network_destroy(network);
    rig_close(&rig);
}

static bool agrees(json_t *actual, json_t *expected)
{
    if (json_is_number(actual) && json_is_number(expected)) {
        return fabs(json_number_value(actual) - json_number_value(expected)) <= TOLERANCE;
    }
    if (json_is_array(actual) && json_is_array(expected)) {
        bool same = json_array_size(actual) == json_array_size(expected);
        for (size_t i = 0; same && i < json_array_size(actual); i++) {
            same = agrees(json_array_get(actual, i), json_array_get(expected, i));
        }
        return same;
    }
    if (json_is_object(actual) && json_is_object(expected)) {
        bool same = json_object_size(actual) == json_object_size(expected);
        for (void *at = json_object_iter(actual); same && at;
             at = json_object_iter_next(actual, at)) {
            same = agrees(json_object_iter_value(at),
                          json_object_get(expected, json_object_iter_key(at)));
        }
        return same;
    }
    return json_equal(actual, expected);
}

// Checks the file at that path or, with none, the fixture of that name.
static void check_vectors(const char *written, const char *name, int lines)
{
    char path[4096];
    if (written) {
        snprintf(path, sizeof path, "%s", written);
    } else {
        const char *source = getenv("DROVER_SOURCE");
        snprintf(path, sizeof path, "%s/tests/fixtures/%s", source ? source : ".", name);
    }
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    Player player;
    start(&player);
    for (int number = 1; number <= lines; number++) {
        json_t *line = json_loadf(file, JSON_DISABLE_EOF_CHECK, NULL);
        json_t *result = play_line(&player, line, json_object_get(line, "replica") != NULL);
        if (!agrees(result, line)) {
            fail_msg("%s:%d: this client has %s", path, number, json_dumps(result, JSON_COMPACT));
        }
        json_decref(line);
        json_decref(result);
    }
    assert_int_equal(session_status(player.session)->state, SESSION_JOINED);
    stop(&player);
    fclose(file);
}

static void this_client_makes_of_the_vectors_what_they_say(void **state)
{
    const char *path = getenv("DROVER_WRITE_VECTORS");
    if (path) {
        record(*state, path);
    }
    check_vectors(path, "session-1.jsonl", RECORDED_TICKS);
}

static void and_of_those_in_which_it_drives(void **state)
{
    (void)state;
    const char *path = getenv("DROVER_WRITE_DRIVE_VECTORS");
    if (path) {
        record_drive(path);
    }
    check_vectors(path, "session-2.jsonl", 2 * RECORDED_TICKS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {PLAY_TEST(this_client_makes_of_the_vectors_what_they_say),
                                       cmocka_unit_test(and_of_those_in_which_it_drives)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
