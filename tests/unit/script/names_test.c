// Names that nothing uses are freed, and those that something does are not.

#include "unit/memory_cap.h"
#include "unit/script/scripted.h"

#include "world/state/symbols.h"

// Each coin has a name, a tag and a property of its own, and checks them as it goes.
static const char MINT[] =
    "return {begin_play = function(self)\n"
    "  if self:name() == 'hero' then self.n = 0 end end,\n"
    "tick = function(self) if self:name() ~= 'hero' then return end\n"
    "  for i = 1, math.random(60) do self.n = self.n + 1\n"
    "    local n = self.n\n"
    "    local coin = world.spawn{name = 'coin' .. n, tags = {'tag' .. n}, script = 'hero.lua',\n"
    "      properties = {['worth' .. n] = n}}\n"
    "    coin:after(math.random() < 0.03 and 4 or 0.1, 'go', n)\n"
    "    if n % 50 == 0 then world.spawn{name = 'press' .. n, lifespan = 0.2,\n"
    "      spawner = {count = 1, kind = 'chip'}} self:after(0.1, 'see', n) end\n"
    "  end end,\n"
    "see = function(self, n) assert(world.find('press' .. n .. '.1')) end,\n"
    "go = function(self, n)\n"
    "  assert(self:name() == 'coin' .. n and world.find('coin' .. n) == self)\n"
    "  local tagged = world.tagged('tag' .. n)\n"
    "  assert(#tagged == 1 and tagged[1] == self and self:get('worth' .. n) == n)\n"
    "  self:destroy() end}";

static void names_stay_few_and_true_and_saves_change_nothing(void **state)
{
    (void)state;
    for (uint32_t seed = 1; seed <= 2; seed++) {
        const char *more = seed == 1 ? "kinds: {chip: {lifespan: 0.2}}"
                                     : "kinds: {chip: {lifespan: 0.3}}\nseed: 7";
        Rig steady = scripted_open(MINT, more);
        Rig restored = scripted_open(MINT, more);
        for (int round = 0; round < 8; round++) {
            rig_save_and_restore(&restored);
            rig_run(&steady, 29);
            rig_run(&restored, 29);
            assert_int_equal(world_hash(steady.world), world_hash(restored.world));
        }
        scripted_assert_clean(&steady);
        assert_true(steady.view->symbols_freed > 12000);
        assert_true(steady.view->symbols.count < 7000);
        rig_close(&steady);
        rig_close(&restored);
    }
}

static void churn(Rig *rig)
{
    for (int i = 0; i < 5000; i++) {
        symbol_intern(rig->world, arena_format(&rig->arena, "litter%d", i));
    }
    rig_run(rig, 1);
    assert_int_equal(symbol_find(rig->world, "litter0"), NO_SYMBOL);
}

static void name_is_kept_by_anything_that_holds_it(void **state)
{
    (void)state;
    static const char *const HELD[] = {"hero", "watched", "wing", "herd", "absent", "tag", "key"};
    Rig rig =
        scripted_open("return {begin_play = function(self) self:watch(9, 'watched')\n"
                      "  world.act('load', {section = 'wing'})\n"
                      "  world.spawn{flock = {group = 'herd'}, tags = {'tag'}}:set('key', 1)\n"
                      "  world.spawn{route = {points = {'absent'}}} end}",
                      "sections: {wing: []}");
    scripted_assert_clean(&rig);
    churn(&rig);
    for (size_t i = 0; i < sizeof HELD / sizeof *HELD; i++) {
        assert_string_equal(symbol_text(rig.world, symbol_find(rig.world, HELD[i])), HELD[i]);
    }
    rig_close(&rig);
}

static void world_saved_with_too_many_dead_names_recovers(void **state)
{
    (void)state;
    Rig rig = scripted_open("return {tick = function(self) self:set('new', 1) end}", "");
    for (int i = 0; i < MOST_SYMBOLS + 100; i++) {
        symbol_intern(rig.world, arena_format(&rig.arena, "coin%d", i));
    }
    rig_save_and_restore(&rig);
    rig_run(&rig, 1);
    scripted_assert_clean(&rig);
    assert_int_equal(symbol_count(rig.world), 2);
    rig_close(&rig);
}

static void a_world_has_250000_names_in_use(void **state)
{
    (void)state;
    static const int ACTORS[] = {4999, 5001}; // with 50 names each
    for (int i = 0; i < 2; i++) {
        Rig rig = scripted_open("return {fill = function(self) self.n = (self.n or 0) + 1\n"
                                "  local a = world.spawn{}\n"
                                "  for j = 1, 50 do a:set(self.n .. '_' .. j, 1) end end,\n"
                                "add = function(self) self:set('new', 1) end}",
                                "");
        Input fills[5001];
        for (int j = 0; j < ACTORS[i]; j++) {
            fills[j] = (Input){INPUT_ACTION, .action = "{do: call, actors: hero, function: fill}"};
        }
        rig_step(&rig, fills, ACTORS[i]);
        rig_run(&rig, TICKS_PER_SECOND);
        rig_do(&rig, "{do: call, actors: hero, function: add}");
        assert_string_equal(rig_texts(&rig, EVENT_SCRIPT_ERROR, NULL),
                            i == 0 ? ""
                                   : "hero.lua:4: a world can have at most 250000 different names "
                                     "and tags in use at once");
        rig_close(&rig);
    }
}

static void too_many_names_in_use_are_refused_until_some_go(void **state)
{
    (void)state;
    Rig rig =
        scripted_open("return {tick = function(self) self.all = self.all or {} for i = 1, 250 do\n"
                      "  local a = world.spawn{} table.insert(self.all, a)\n"
                      "  for j = 1, 32 do a:set(a:id() .. '_' .. j, 1) end end print('made') end,\n"
                      "clear = function(self) for _, a in ipairs(self.all) do a:destroy() end end}",
                      "");
    rig_run(&rig, 62);
    assert_contains(rig_texts(&rig, EVENT_SCRIPT_ERROR, NULL),
                    "hero.lua:3: a world can have at most");
    uint32_t made = rig_count(&rig, EVENT_PRINT, NULL);
    assert_in_range(made, MOST_SYMBOLS / (250 * 32), 60);
    rig_do(&rig, "{do: call, actors: [hero], function: clear}");
    rig_run(&rig, TICKS_PER_SECOND);
    assert_true(rig_count(&rig, EVENT_PRINT, NULL) > made);
    rig_close(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_stay_few_and_true_and_saves_change_nothing),
        cmocka_unit_test(name_is_kept_by_anything_that_holds_it),
        cmocka_unit_test(world_saved_with_too_many_dead_names_recovers),
        cmocka_unit_test(a_world_has_250000_names_in_use),
        cmocka_unit_test(too_many_names_in_use_are_refused_until_some_go),
    };
    cap_memory(256);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
