#include "bench/plains.h"

#include "os/clock.h"
#include "world/state/core.h"

Plains plains_open(const Scene *scene, uint32_t herders)
{
    WorldOptions options = world_default_options(scene);
    Plains plains = {.world = world_create(scene, &options)};
    for (uint32_t i = 0; i < herders; i++) {
        ARRAY_PUSH(&plains.minds, herding_start(i));
        ARRAY_PUSH(&plains.inputs, (Input){.type = INPUT_JOIN, .player = i + 1});
    }
    if (herders > 0) {
        world_step(plains.world, plains.inputs.items, herders);
    }
    plains.view = world_publish(plains.world);
    return plains;
}

Plains plains_copy(Bench *bench, const Plains *plains, Simd simd, Workers *workers)
{
    const Scene *scene = plains->world->scene;
    WorldOptions options = {.seed = scene->seed, .simd = simd, .workers = workers};
    Bytes saved = {0};
    world_save(plains->world, &saved);
    Error error;
    Plains copy = {.world = world_restore(scene, &options, saved.items, saved.count, &error)};
    ARRAY_FREE(&saved);
    if (!copy.world) {
        bench_fail(bench, "%s", error.message);
        return copy;
    }
    for (uint32_t i = 0; i < plains->minds.count; i++) {
        ARRAY_PUSH(&copy.minds, plains->minds.items[i]);
    }
    copy.view = world_publish(copy.world);
    return copy;
}

void plains_close(Plains *plains)
{
    world_destroy(plains->world);
    ARRAY_FREE(&plains->minds);
    ARRAY_FREE(&plains->inputs);
    *plains = (Plains){0};
}

static void wander(Plains *plains)
{
    const View *view = plains->view;
    plains->inputs.count = 0;
    for (uint32_t i = 0; i < plains->minds.count; i++) {
        const ViewPlayer *player = &view->players.items[i];
        const HerdingSight sight = {.tick = view->tick,
                                    .world_size = view->size,
                                    .self = view->motions.items[id_slot(player->herder)]};
        Steer steer = herding_wander(&plains->minds.items[i], &sight);
        ARRAY_PUSH(&plains->inputs,
                   (Input){.type = INPUT_STEER, .player = player->id, .steer = steer});
    }
}

double plains_run(Plains *plains, uint32_t ticks, clockid_t clock)
{
    uint64_t spent_ns = 0;
    for (uint32_t i = 0; i < ticks; i++) {
        wander(plains);
        uint64_t start_ns = clock_read_ns(clock);
        world_step(plains->world, plains->inputs.items, plains->inputs.count);
        world_publish(plains->world);
        spent_ns += clock_read_ns(clock) - start_ns;
    }
    return ms_from_ns(spent_ns) / ticks;
}
