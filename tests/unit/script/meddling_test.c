// Scripts and orders that do anything to anyone from every callback. Nothing may break, every
// overlap must end, and a world that is saved and restored must stay equal to one that is not.

#include "unit/world/rig.h"

static const char SCENE[] =
    "seed: %u\n"
    "world: {size: [4000, 4000]}\n"
    "kinds:\n"
    "  herder: {script: meddler.lua, tags: [all]}\n"
    "  base: {script: meddler.lua, tags: [all]}\n"
    "  walker: {kind: base, route: {points: [a, b, c], order: wild}}\n"
    "  sheep: {kind: base, flock: {}}\n"
    "  lamb: {kind: sheep, lifespan: 0.3}\n"
    "  rock: {kind: base, obstacle: {shape: square, half_width: 60},\n"
    "         children: [{kind: sheep, at: [200, 0]}]}\n"
    "  point: {kind: base, control_point: {max_actors: 2}}\n"
    "  den: {kind: base, trigger: {radius: 500, tasks: [go_next]}, spawner: {kind: lamb}}\n"
    "  car: {kind: base, vehicle: {}, route: {points: [a, b, c], order: wild}}\n"
    "actors:\n"
    "- {kind: car, at: [2500, 2500]}\n"
    "- {name: a, kind: point, at: [1000, 1000]}\n"
    "- {name: b, kind: point, at: [1200, 1000]}\n"
    "- {kind: walker, at: [900, 900]}\n"
    "- {kind: walker, at: [1300, 900], flock: {}}\n"
    "- {kind: sheep, at: [1900, 900]}\n"
    "- {kind: rock, at: [2900, 900]}\n"
    "- {kind: den, at: [1100, 1100]}\n"
    "sections:\n"
    "  more:\n"
    "  - {name: c, kind: point, at: [1000, 1300]}\n"
    "  - {kind: walker, at: [700, 700]}\n";

static const char DEEDS[] =
    "local KINDS = {'walker', 'sheep', 'rock', 'point', 'den', 'car'}\n"
    "local function keys() return {kind = KINDS[math.random(#KINDS)], lifespan = 1,\n"
    "  at = {math.random(2000), math.random(2000)}} end\n"
    "local DEEDS = {\n"
    "  {'act', 'go_next'}, {'act', 'teleport_next'}, {'act', 'start'}, {'act', 'start'},\n"
    "  {'act', 'stop'}, {'act', 'spawn'}, {'act', 'fire'}, {'act', 'detach'},\n"
    "  {'act', 'set', {flock = {cruise_speed = 100}, max_speed = 400}},\n"
    "  {'act', 'move', {to = {900, 900}}}, {'act', 'move', {to = {1900, 900}, seconds = 0.2}},\n"
    "  {'act', 'reshape', {shape = 'circle', radius = 80}},\n"
    "  {'act', 'load', {section = 'more'}}, {'act', 'unload', {section = 'more'}},\n"
    "  {'act', 'override', {order = 'steps', delay = 0.1}},\n"
    "  {'act', 'override', {order = 'wild', points = {'a', 'b'}}},\n"
    "  {'act', 'override', {order = {type = 'random', nearest = 1}, points = {'a', 'b', 'c'}}},\n"
    "  {'add', {flock = {}}}, {'add', {route = {points = {'a', 'b'}}}}, {'add', {radius = 90}},\n"
    "  {'add', {obstacle = {shape = 'square', half_width = 40}}}, {'add', {control_point = {}}},\n"
    "  {'finish'}, {'destroy'}, {'watch', 400}, {'watch', 'neighbours'}, {'watch'},\n"
    "  {'set_lifespan', 0.5}, {'after', 0.1, 'tick'}, {'add', {vehicle = {}}},\n"
    "}\n"
    "local function meddle(self)\n"
    "  if math.random() > 0.15 then return end\n"
    "  local all = math.random() < 0.5 and world.tagged('all') or self:near(900)\n"
    "  all[#all + 1] = self.deferred\n"
    "  local other = all[math.random(#all + 1)] or self\n"
    "  local deed = DEEDS[math.random(#DEEDS + 5)]\n"
    "  if deed then\n"
    "    local victim = math.random() < 0.5 and self or other\n"
    "    pcall(victim[deed[1]], victim, table.unpack(deed, 2))\n"
    "  elseif math.random() < 0.3 then pcall(self.attach, self, other)\n"
    "  elseif #world.tagged('all') < 25 then\n"
    "    self.deferred = (math.random() < 0.5 and world.defer or world.spawn)(keys())\n"
    "  end\n"
    "end\n";

static const char AS_SCRIPT[] =
    "local script = {}\n"
    "for name in ('post_load component_created pre_register register post_register post_created '\n"
    "  .. 'construct on_construction pre_initialize activate initialize post_initialize '\n"
    "  .. 'begin_play end_play tick overlap_begin overlap_end fire go wait blocked finish arrive "
    "'\n"
    "  .. 'join'):gmatch('%S+') do script[name] = meddle end\n"
    "return script\n";

static const char AS_ORDER[] =
    "return {initialize = function(_, route) meddle(route.actor) end,\n"
    "  next = function(_, route) meddle(route.actor) return math.random(#route.points) end}\n";

static Rig open_with_a_player(uint32_t seed, Arena *arena)
{
    Rig rig = rig_open(arena_format(arena, SCENE, seed), "meddler.lua",
                       arena_format(arena, "%s%s", DEEDS, AS_SCRIPT), "orders/wild.lua",
                       arena_format(arena, "%s%s", DEEDS, AS_ORDER), NULL);
    rig_join(&rig, 1, "", false);
    return rig;
}

static void meddling_from_every_callback_is_safe_and_survives_saves(void **state)
{
    (void)state;
    for (uint32_t seed = 1; seed <= 30; seed++) {
        Arena arena = {0};
        Rig steady = open_with_a_player(seed, &arena);
        Rig restored = open_with_a_player(seed, &arena);
        for (uint32_t round = 0; round < 15; round++) {
            rig_save_and_restore(&restored);
            rig_run(&steady, 5);
            rig_run(&restored, 5);
            if (world_hash(steady.world) != world_hash(restored.world)) {
                fail_msg("with seed %u the worlds differ in round %u", seed, round);
            }
        }
        rig_shut_down(&steady);
        assert_string_equal(rig_texts(&steady, EVENT_SCRIPT_ERROR, NULL), "");
        assert_int_equal(rig_count(&steady, EVENT_OVERLAP_BEGIN, NULL),
                         rig_count(&steady, EVENT_OVERLAP_END, NULL));
        rig_close(&steady);
        rig_close(&restored);
        arena_free(&arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(meddling_from_every_callback_is_safe_and_survives_saves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
