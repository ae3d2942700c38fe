// The world frees and reuses its symbols. Clients must neither mix up names nor pile them up.

#include "scene/scene.h"
#include "session/replica_writer.h"
#include "unit/net/network.h"
#include "unit/testing.h"

static const char SCENE[] = "world: {size: [900, 900]}\nactors: [{script: mint.lua}]";
// Each coin has properties whose names say what their values are. Some have so many that they need
// a parcel.
static const char MINT[] =
    "return {tick = function(self) self.n = self.n or 0\n"
    "  if world.time() < 16 then for i = 1, 6 do\n"
    "    local coin = world.spawn{at = {450, 450}, lifespan = 0.5}\n"
    "    for j = 1, math.random(40) == 1 and 32 or 4 do self.n = self.n + 1\n"
    "      coin:set(self.n .. (j > 4 and ('_'):rep(50) or ''), self.n) end end end end}";

static uint32_t check_names(const Replica *replica)
{
    uint32_t checked = 0;
    for (uint32_t i = 0; i < replica_actor_count(replica); i++) {
        uint32_t count;
        const Property *properties = replica_properties(replica_actor(replica, i), &count);
        for (uint32_t j = 0; j < count; j++, checked++) {
            assert_near(strtod(properties[j].name, NULL), properties[j].value.number, 0);
        }
    }
    return checked;
}

static void clients_forget_freed_names_and_never_mistake_one(void **state)
{
    (void)state;
    Problems problems = {0};
    const SceneFile files[] = {{"mint.yaml", SCENE, sizeof SCENE - 1},
                               {"mint.lua", MINT, sizeof MINT - 1}};
    Scene *scene = scene_load_files(files, 2, &problems);
    assert_non_null(scene);
    WorldOptions options = world_default_options(scene);
    World *world = world_create(scene, &options);
    const View *view = world_publish(world);
    Network *network = network_create(NULL, view, 1);
    const LinkConditions conditions[] = {{0}, {.latency_s = 0.1, .jitter_s = 0.08, .loss = 0.2f}};
    SimLink *links[2];
    for (int i = 0; i < 2; i++) {
        links[i] = network_join(
            network, (JoinOptions){.session.spectator = true, .conditions = conditions[i]});
    }

    uint32_t checked[2] = {0};
    for (int tick = 1; tick <= 19 * TICKS_PER_SECOND; tick++) {
        uint32_t count;
        const Input *inputs = network_begin_tick(network, &count);
        world_step(world, inputs, count);
        view = world_publish(world);
        network_publish(network, view);
        network_deliver(network);
        for (int i = 0; i < 2; i++) {
            checked[i] += check_names(sim_link_replica(links[i]));
        }
    }
    uint32_t in_world = 0;
    for (Symbol symbol = 0; symbol < view->symbols.count; symbol++) {
        in_world += view->symbols.items[symbol][0] != '\0';
    }
    assert_true(view->symbols_freed > 8000);
    for (int i = 0; i < 2; i++) {
        assert_non_null(links[i]->connection);
        assert_true(checked[i] > 50000);
        assert_in_range(sim_link_replica(links[i])->details.names.count, 1, in_world);
    }
    network_destroy(network);
    world_destroy(world);
    scene_free(scene);
    problems_free(&problems);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(clients_forget_freed_names_and_never_mistake_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
