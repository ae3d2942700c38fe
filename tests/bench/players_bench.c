// A thousand players, each with a script of their own and each making a call a second: a call to
// that script, "use", or a button that a game's script answers with a widget.

#include "bench/worlds.h"

enum {
    PLAYERS = 1000,
    WARM_TICKS = 2 * TICKS_PER_SECOND,
    TICKS = 10 * TICKS_PER_SECOND,
};

static const char SCENE[] = "world: {size: [60000, 60000]}\n"
                            "controls: {buttons: [{name: earn}]}\n"
                            "kinds: {herder: {script: herder.lua}}\n"
                            "actors: [{script: game.lua}]\n";

static const char HERDER[] =
    "return {begin_play = function(self) self.coins = 0 end,\n"
    "  calls = {earn = function(self) self.coins = self.coins + 1\n"
    "    self:show('coins', {counter = self.coins, label = 'Coins'}) end}}";

static const char GAME[] = "local function pay(self, herder) herder.coins = herder.coins + 1\n"
                           "  herder:show('coins', {counter = herder.coins, label = 'Coins'}) end\n"
                           "return {use = pay, on = {press = pay}}";

static const View *join_all(World *world)
{
    Input inputs[2 * PLAYERS];
    for (PlayerId i = 0; i < PLAYERS; i++) {
        inputs[i] = (Input){.type = INPUT_JOIN, .player = i + 1};
        inputs[PLAYERS + i] = (Input){INPUT_STEER, i + 1, .steer = {(int8_t)i, (int8_t)(i / 4)}};
    }
    world_step(world, inputs, 2 * PLAYERS);
    return world_publish(world);
}

static bool all_were_paid(const View *view, int calls)
{
    bool were_paid = view->screen_count == PLAYERS;
    for (uint32_t i = 0; were_paid && i < PLAYERS; i++) {
        were_paid = view->screens[i].widgets[0].widget->value == calls;
    }
    return were_paid;
}

static double mean_tick_ms(Bench *bench, const Scene *scene, const char *call)
{
    World *world = bench_create_world(scene, 0);
    const View *view = join_all(world);
    Value button = value_text("earn");
    double start = 0;
    for (int tick = 0; tick < WARM_TICKS + TICKS; tick++) {
        start = tick == WARM_TICKS ? bench_cpu_seconds() : start;
        Input inputs[PLAYERS / TICKS_PER_SECOND + 1];
        uint32_t count = 0;
        for (int i = tick % TICKS_PER_SECOND; i < PLAYERS; i += TICKS_PER_SECOND) {
            const ViewPlayer *player = &view->players.items[i];
            inputs[count++] =
                (Input){INPUT_CALL, player->id, .call = {player->herder, call, &button, 1, true}};
        }
        world_step(world, inputs, count);
        view = world_publish(world);
    }
    double ms = (bench_cpu_seconds() - start) * 1000 / TICKS;
    if (!all_were_paid(view, (WARM_TICKS + TICKS) / TICKS_PER_SECOND)) {
        bench_fail(bench, "not every \"%s\" was answered", call);
    }
    world_destroy(world);
    return ms;
}

static void run(Bench *bench)
{
    SceneFile files[] = {{"bench.yaml", SCENE, sizeof SCENE - 1},
                         {"herder.lua", HERDER, sizeof HERDER - 1},
                         {"game.lua", GAME, sizeof GAME - 1}};
    Scene *scene = bench_load_files(bench, files, 3);
    if (!scene) {
        return;
    }
    bench_figure(bench, "call_tick_ms", mean_tick_ms(bench, scene, "earn"), AT_MOST(2),
                 "1,000 scripted players, each calling their own script once a second");
    bench_figure(bench, "use_tick_ms", mean_tick_ms(bench, scene, "use"), AT_MOST(2),
                 "the same with \"use\", which any script may hear");
    bench_figure(bench, "press_tick_ms", mean_tick_ms(bench, scene, CALL_PRESS), AT_MOST(2),
                 "the same with a button");
    scene_free(scene);
}

const Benchmark players_benchmark = {"Scripted players who make calls and get widgets", run};
