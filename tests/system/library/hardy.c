// A host that outlives its clients' failures: hardy MODE ARGUMENT. It is linked statically, with
// --wrap for each function that has a __wrap_ here.

#include <enet/enet.h>
#include <string.h>

#include "transcript.h"

#define CHECK(condition)                                                                           \
    ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), exit(1)))

enum {
    AT_ONCE = 32
};

// How many allocations a client gets before one is refused.
typedef struct Ration {
    long left;
    bool was_refused, has_spoken, has_heard;
} Ration;

static Ration *ration; // of the client whose turn it is
static long blocks, open_callbacks, failures_in_callbacks;
static bool sodium_fails;

void *__real_malloc(size_t size);
void *__real_realloc(void *memory, size_t size);
void __real_free(void *memory);
int __real_crypto_scalarmult_ristretto255(void *result, const void *scalar, const void *point);

static bool is_refused(void)
{
    return ration && ration->left-- == 0 && (ration->was_refused = true);
}

void *__wrap_malloc(size_t size)
{
    return is_refused() ? NULL : (blocks += ration != NULL, __real_malloc(size));
}

void *__wrap_calloc(size_t count, size_t size)
{
    void *memory = is_refused() ? NULL : __real_realloc(NULL, count * size);
    blocks += memory && ration;
    return memory ? memset(memory, 0, count * size) : NULL;
}

void *__wrap_realloc(void *memory, size_t size)
{
    return is_refused() ? NULL : (blocks += !memory && ration, __real_realloc(memory, size));
}

void __wrap_free(void *memory)
{
    blocks -= memory && ration;
    __real_free(memory);
}

// The secure channel asserts that this succeeds.
int __wrap_crypto_scalarmult_ristretto255(void *result, const void *scalar, const void *point)
{
    return sodium_fails ? -1 : __real_crypto_scalarmult_ristretto255(result, scalar, point);
}

static bool ended_as(const DroverClient *client, const char *reason)
{
    return drover_end_reason(client) && strcmp(drover_end_reason(client), reason) == 0;
}

static void on_send(DroverClient *client, const void *message, size_t size, bool reliable,
                    void *user)
{
    (void)client, (void)message, (void)size, (void)reliable, (void)user;
}

// It calls back into the library, and then reads a text that it was given before.
static void on_spawn(DroverClient *client, DroverId id, void *user)
{
    (void)user;
    open_callbacks++;
    DroverActor actor;
    CHECK(drover_get_actor(client, id, &actor, sizeof actor));
    drover_call(client, id, "bark", &(DroverValue){.type = DROVER_TEXT, .text = "woof"}, 1, true);
    failures_in_callbacks += ended_as(client, "out_of_memory");
    CHECK(strlen(actor.kind) <= 64);
    open_callbacks--;
}

static void on_chat(DroverClient *client, const DroverChat *chat, void *user)
{
    (void)client;
    ((Ration *)user)->has_heard |= !chat->earlier;
}

static void read_everything(const DroverClient *client)
{
    static DroverId ids[256];
    static DroverPose poses[256];
    DroverOutline outline;
    DroverActor actor;
    DroverWorld world;
    drover_get_world(client, &world, sizeof world);
    size_t count = drover_get_poses(client, ids, poses, 256);
    for (size_t i = 0; i < count && i < 256; i++) {
        CHECK(drover_get_actor(client, ids[i], &actor, sizeof actor) && strlen(actor.look) > 0);
        drover_get_pose(client, ids[i], (double)world.tick, &poses[i]);
    }
    for (size_t i = 0; i < world.wall_count; i++) {
        CHECK(drover_get_wall(client, i, &outline, sizeof outline));
    }
}

// Whatever was refused, the client says so, and every function is still safe to call.
static void close_starved(DroverClient *client)
{
    CHECK(ended_as(client, "out_of_memory") == ration->was_refused && open_callbacks == 0);
    if (ration->was_refused) {
        drover_steer(client, 1, 0);
        drover_look_at(client, 1, 0);
        drover_reconnect(client);
        CHECK(drover_update(client, 1) == DROVER_ENDED && !drover_chat(client, "hello"));
        CHECK(strstr(drover_end_message(client), "memory") && drover_actor_at(client, 0) == 0);
    }
    read_everything(client);
    drover_close(client);
}

// Each allocation of a whole session fails in turn.
static void starve_on_vectors(const char *path)
{
    Step *steps;
    size_t count = read_steps(path, &steps);
    Ration own = {.was_refused = true};
    long allowed = 0;
    for (ration = &own; own.was_refused; allowed++) {
        own = (Ration){.left = allowed};
        DroverClient *client =
            connect_for_vectors((DroverOptions){.on_send = on_send, .on_spawn = on_spawn});
        for (size_t i = 0; i < count && !own.was_refused; i++) {
            feed_step(client, &steps[i]);
        }
        close_starved(client);
        CHECK(blocks == 0);
    }
    ration = NULL;
    CHECK(failures_in_callbacks > 0);
    printf("%ld\n", allowed);
}

// Whether it is done: it has failed, or has joined, got the files and heard a line.
static bool play_a_little(DroverClient *client)
{
    DroverState state = drover_update(client, 0.001);
    DroverArt art;
    if (drover_get_art(client, &art, sizeof art) && art.bytes > 0 && art.bytes == art.total_bytes &&
        !ration->has_spoken) {
        ration->has_spoken = drover_chat(client, "hello");
    }
    CHECK(state != DROVER_ENDED || ration->was_refused);
    return state == DROVER_ENDED || (ration->has_spoken && ration->has_heard);
}

static ENetSocket lowest_free_socket(void)
{
    ENetSocket socket = enet_socket_create(ENET_SOCKET_TYPE_DATAGRAM);
    enet_socket_destroy(socket);
    return socket;
}

// The same against a server, where ENet allocates too. Its own answer to a refusal is to abort.
// They are spectators, since the herders that players left behind would make each join dearer.
static void starve_on_a_socket(const char *address)
{
    enet_initialize_with_callbacks(ENET_VERSION,
                                   &(ENetCallbacks){__wrap_malloc, __wrap_free, NULL});
    ENetSocket first_socket = lowest_free_socket();
    long allowed = 0;
    for (bool has_survivor = false; !has_survivor;) {
        Ration rations[AT_ONCE];
        DroverClient *clients[AT_ONCE];
        for (int i = 0; i < AT_ONCE; i++) {
            *(ration = &rations[i]) = (Ration){.left = allowed++};
            DroverOptions options = {.user = ration,
                                     .on_spawn = on_spawn,
                                     .on_chat = on_chat,
                                     .files = true,
                                     .spectator = true};
            clients[i] = drover_connect(address, &options, sizeof options);
        }
        for (int i = 0, playing = AT_ONCE; playing > 0; i = (i + 1) % AT_ONCE) {
            ration = &rations[i];
            if (clients[i] && play_a_little(clients[i])) {
                has_survivor |= !ration->was_refused;
                close_starved(clients[i]);
                clients[i] = NULL;
                playing--;
            }
        }
        ration = NULL;
        CHECK(blocks == 0);
    }
#ifndef _WIN32 // whose numbers follow no rule
    CHECK(lowest_free_socket() == first_socket);
#endif
    (void)first_socket;
    printf("%ld\n", allowed);
}

// A server that sends nonsense is found out, or borne.
static void damage_vectors(const char *path)
{
    Step *steps;
    size_t count = read_steps(path, &steps);
    uint64_t random = 1;
    int ended = 0;
    for (int run = 0; run < 300; run++) {
        DroverClient *client =
            connect_for_vectors((DroverOptions){.on_send = on_send, .on_spawn = on_spawn});
        for (Step *step = steps; step < steps + count && !drover_end_reason(client); step++) {
            random = random * 6364136223846793005U + 1442695040888963407U;
            unsigned char spare = 0, flip = random >> 59 == 0 ? 1 << (random >> 20) % 8 : 0;
            unsigned char *byte = step->size ? &step->message[(random >> 30) % step->size] : &spare;
            *byte ^= flip;
            feed_step(client, step);
            *byte ^= flip;
            if (flip) {
                read_everything(client);
            }
        }
        CHECK(!ended_as(client, "internal_error") && !ended_as(client, "out_of_memory"));
        ended += ended_as(client, "bad_message");
        drover_close(client);
    }
    printf("%d\n", ended);
}

static void print_ending(const char *address, DroverOptions options)
{
    DroverClient *client = drover_connect(address, &options, sizeof options);
    DroverState state;
    while ((state = drover_update(client, 0.1)) == DROVER_CONNECTING) {
    }
    puts(state == DROVER_JOINED ? "joined" : drover_end_reason(client));
    puts(state == DROVER_JOINED ? "" : drover_end_message(client));
    drover_close(client);
}

int main(int argc, char **argv)
{
    CHECK(argc >= 3);
    if (strcmp(argv[1], "starve-vectors") == 0) {
        starve_on_vectors(argv[2]);
    } else if (strcmp(argv[1], "starve-socket") == 0) {
        starve_on_a_socket(argv[2]);
    } else if (strcmp(argv[1], "damage") == 0) {
        damage_vectors(argv[2]);
    } else if (strcmp(argv[1], "assert") == 0) {
        for (int i = 0; i < 2; i++) {
            sodium_fails = i == 0;
            print_ending(argv[2], (DroverOptions){.password = "sesame"});
        }
    } else {
        print_ending(argv[2], (DroverOptions){.identity_file = "keys/Zo\xC3\xAB/player.key"});
    }
    return 0;
}
