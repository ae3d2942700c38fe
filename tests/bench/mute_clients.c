#include "bench/mute_clients.h"

#include "base/memory.h"
#include "geometry/trig.h"
#include "proto/codec.h"

static void receive(void *context, Channel channel, const uint8_t *data, size_t size)
{
    (void)data;
    MuteClient *client = context;
    client->bytes += size;
    client->frames += channel == CHANNEL_FRAMES;
    client->stream_bytes += channel == CHANNEL_RELIABLE && client->is_welcome ? size : 0;
    client->is_welcome = true;
}

MuteClients mute_clients_join(Replication *replication, uint32_t count, const Vec2 *viewpoints)
{
    MuteClients clients = {replication, memory_zeroed(count, sizeof(MuteClient)), count,
                           .random = random_stream(1, 0)};
    for (uint32_t i = 0; i < count; i++) {
        MuteClient *client = &clients.items[i];
        ConnectionOptions options =
            replication_default_connection((Carrier){.context = client, .send = receive});
        options.name = "mute";
        options.player = viewpoints ? NO_PLAYER : i + 1;
        options.viewpoint = viewpoints ? &viewpoints[i] : NULL;
        client->connection = replication_connect(replication, &options);
    }
    return clients;
}

MuteClients mute_clients_scatter(Replication *replication, uint32_t count, const View *view)
{
    Random random = random_stream(1, 1);
    Vec2 *viewpoints = memory_zeroed(count, sizeof *viewpoints);
    for (uint32_t i = 0; i < count; i++) {
        viewpoints[i].x = random_between(&random, 0, view->size.x);
        viewpoints[i].y = random_between(&random, 0, view->size.y);
    }
    MuteClients clients = mute_clients_join(replication, count, viewpoints);
    free(viewpoints);
    return clients;
}

void mute_clients_free(MuteClients *clients)
{
    for (uint32_t i = 0; i < clients->count; i++) {
        replication_disconnect(clients->replication, clients->items[i].connection, PLAYER_LEAVES);
        ARRAY_FREE(&clients->items[i].input);
    }
    free(clients->items);
}

void mute_clients_think(MuteClients *clients)
{
    uint32_t ticks_between_turns = clients->mill_about ? 3 : 3 * TICKS_PER_SECOND;
    for (uint32_t i = 0; i < clients->count; i++) {
        MuteClient *client = &clients->items[i];
        if (client->steers++ == 0 || random_below(&clients->random, ticks_between_turns) == 0) {
            client->steer =
                steer_from_vector(trig_direction(random_between(&clients->random, 0, 360)));
        }
        int32_t steers[] = {client->steer.x, client->steer.y};
        WireInput input = DROVER__V1__INPUT__INIT;
        input.acknowledged = client->frames;
        input.stream_bytes = client->stream_bytes;
        input.newest_steer = client->steers;
        input.n_steers = COUNT_OF(steers);
        input.steers = steers;
        client->input.count = 0;
        codec_pack(&CLIENT_MESSAGE(INPUT, .input = &input).base, &client->input);
    }
}

void mute_clients_deliver(MuteClients *clients)
{
    for (uint32_t i = 0; i < clients->count; i++) {
        MuteClient *client = &clients->items[i];
        Refusal refusal =
            replication_receive(clients->replication, client->connection, client->input.items,
                                client->input.count, &(const char *){NULL});
        assert(refusal == REFUSAL_NONE);
    }
}

TickCost mute_clients_tick(MuteClients *clients, World *world, double (*read_clock_s)(void))
{
    mute_clients_think(clients);
    double started_s = read_clock_s();
    mute_clients_deliver(clients);
    uint32_t count;
    const Input *inputs = replication_take_inputs(clients->replication, &count);

    double stepping_s = read_clock_s();
    world_step(world, inputs, count);
    const View *view = world_publish(world);
    double world_s = read_clock_s() - stepping_s;

    replication_publish(clients->replication, view);
    replication_flush(clients->replication);
    return (TickCost){1000 * world_s, 1000 * (read_clock_s() - started_s - world_s)};
}

uint64_t mute_clients_bytes(const MuteClients *clients)
{
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < clients->count; i++) {
        bytes += clients->items[i].bytes;
    }
    return bytes;
}
