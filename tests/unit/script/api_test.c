#include "unit/script/scripted.h"

#include "world/check.h"

static void script_hears_each_step_and_starred_ones_for_each_component(void **state)
{
    (void)state;
    Rig rig = scripted_open(
        "local M = {}\n"
        "for step in ('post_load component_created pre_register register "
        "post_register'):gmatch('%S+') do M[step] = 1 end\n"
        "for step in ('post_created construct on_construction pre_initialize "
        "activate'):gmatch('%S+') do M[step] = 1 end\n"
        "for step in ('initialize post_initialize begin_play end_play'):gmatch('%S+') do M[step] = "
        "1 end\n"
        "for step in pairs(M) do M[step] = function(self, about)\n"
        "  if self:name() ~= 'hero' then print(about and step .. ':' .. about or step) end\n"
        "  if step == 'construct' then self:add{flock = {cruise_speed = 200}} self:set('built', "
        "true) end\n"
        "end end\n"
        "return M",
        "- {name: barn, at: [900, 900], spawner: {kind: robot}}\n"
        "kinds: {robot: {script: hero.lua, lifespan: 2}}");
    rig_run(&rig, 30);
    rig_save_and_restore(&rig);
    assert_true(rig_property(&rig, "barn.1", "built").boolean);
    assert_true(rig_position(&rig, "barn.1").x > 950);
    rig_run(&rig, 30);
    scripted_assert_clean(&rig);
    assert_string_equal(
        rig_texts(&rig, EVENT_PRINT, NULL),
        "component_created:script pre_register register:script post_register post_created "
        "construct component_created:flock register:flock on_construction pre_initialize "
        "activate:flock activate:script initialize:flock initialize:script post_initialize "
        "begin_play end_play:lifespan");
    rig_close(&rig);
}

static void whole_numbers_arrive_as_integers(void **state)
{
    (void)state;
    assert_prints("self:set('a', 3.0) self:set('b', 0.5) self:set('c', 'é')\n"
                  "print(math.type(self:get('a')), self:get('b'), self:get('c'), self:get('none'))",
                  "integer 0.5 é nil");
}

static void actors_are_found_by_name_tag_and_distance(void **state)
{
    (void)state;
    assert_prints(
        "local far = world.spawn{name = 'far', at = {5900, 5000}, tags = {'x'}}\n"
        "local near = world.spawn{name = 'near', at = {5000, 5300}, flock = {}, tags = {'x', "
        "'y'}}\n"
        "print(world.find('far') == far, world.find('hero') == self, world.find('nobody'))\n"
        "for _, list in ipairs{world.tagged('x'), self:near(1000), self:near(899),\n"
        "                      world.near(5900, 5000, 2000, 'y')} do\n"
        "  for _, actor in ipairs(list) do print(actor:name()) end print('|') end\n"
        "print(self:distance(far), near:has('flock'), far:has_tag('y'))",
        "true true nil far near | near far | near | near | 900.0 true false");
}

static void deferred_spawn_is_set_up_before_it_is_constructed(void **state)
{
    (void)state;
    Rig rig = scripted_open(
        "return {\n"
        "  begin_play = function(self) if self:name() == 'hero' then\n"
        "    self.egg = world.defer{kind = 'egg', name = 'egg', at = {7, 8}}\n"
        "    self.egg:set('size', 3) self.egg.mother = self self:after(1, 'hatch') end end,\n"
        "  hatch = function(self) print(world.find('egg')) self.egg:finish() end,\n"
        "  construct = function(self) print(self:get('size'), self.mother:name(), self:position()) "
        "end}",
        "kinds: {egg: {script: hero.lua}}");
    rig_run(&rig, 29);
    rig_save_and_restore(&rig);
    assert_int_equal(rig.view->actor_count, 1);
    rig_run(&rig, 1);
    scripted_assert_clean(&rig);
    assert_string_equal(rig_texts(&rig, EVENT_PRINT, NULL), "nil 3 hero 7.0 8.0");
    assert_int_equal(rig.view->actor_count, 2);
    rig_close(&rig);
}

static void timers_repeat_carry_arguments_and_can_be_cancelled(void **state)
{
    (void)state;
    Rig rig =
        scripted_open("return {\n"
                      "  begin_play = function(self) self:every(1, 'beat') self:after(2.5, 'stop', "
                      "nil, {n = 7}) end,\n"
                      "  beat = function() print(world.time()) end,\n"
                      "  stop = function(self, none, t) print(none, t.n) self:cancel('beat') end}",
                      "");
    rig_run(&rig, 45);
    rig_save_and_restore(&rig);
    rig_run(&rig, 100);
    scripted_assert_clean(&rig);
    assert_string_equal(rig_texts(&rig, EVENT_PRINT, NULL), "1.0 2.0 nil 7");
    rig_close(&rig);
}

static void kept_data_comes_back_with_its_sharing_and_its_constants(void **state)
{
    (void)state;
    Rig rig = scripted_open(
        "local MODES = {calm = {speed = 1}}\n"
        "return {begin_play = function(self)\n"
        "  self.a = {1, 2.0, 'x\\0y', false, [self] = math.mininteger} self.a.me = self.a\n"
        "  self.b, self.mode = self.a, MODES.calm end,\n"
        "tick = function(self) local a = self.a\n"
        "  print(a[1], a[2], #a[3], a[4], a[self], a.me == self.b, self.mode == MODES.calm) end}",
        "");
    uint64_t hash = world_hash(rig.world);
    rig_save_and_restore(&rig);
    assert_int_equal(world_hash(rig.world), hash);
    rig_run(&rig, 1);
    scripted_assert_clean(&rig);
    assert_string_equal(rig_texts(&rig, EVENT_PRINT, NULL),
                        "1 2.0 3 false -9223372036854775808 true true");
    rig_close(&rig);
}

static void handle_of_a_gone_actor_does_nothing_even_once_its_slot_is_reused(void **state)
{
    (void)state;
    Rig rig = scripted_open(
        "return {begin_play = function(self)\n"
        "  self.old = world.spawn{at = {1, 1}} self.old:destroy() print(self.old:alive()) end,\n"
        "tick = function(self) local new = world.spawn{at = {2, 2}}\n"
        "  self.old:destroy() self.old:set('x', 1)\n"
        "  print(new:alive(), new:get('x'), new == self.old, (self.old:position())) end}",
        "");
    rig_run(&rig, 1);
    scripted_assert_clean(&rig);
    assert_string_equal(rig_texts(&rig, EVENT_PRINT, NULL), "false true nil false nil");
    rig_close(&rig);
}

static void member_hears_its_neighbours_come_and_go(void **state)
{
    (void)state;
    Rig rig =
        scripted_open("return {begin_play = function(self) if self:has('flock') then "
                      "self:watch('neighbours') end end,\n"
                      "overlap_begin = function(self, other) print('+' .. other:name(), "
                      "#self:overlapping()) end,\n"
                      "overlap_end = function(self, other) print('-' .. other:name()) end}",
                      "- {name: ewe, at: [900, 900], script: hero.lua, flock: {group: sheep}}\n"
                      "- {name: ram, at: [1400, 900], flock: {group: sheep}}\n"
                      "- {name: lamb, at: [9000, 900], flock: {group: sheep}}\n"
                      "- {name: goat, at: [900, 1400], flock: {group: goats}}\n");
    rig_do(&rig, "{do: move, actors: [lamb], to: [400, 900]}");
    rig_do(&rig, "{do: move, actors: [ram], to: [9000, 900]}");
    rig_do(&rig, "{do: destroy, actors: [lamb]}");
    scripted_assert_clean(&rig);
    assert_string_equal(rig_texts(&rig, EVENT_PRINT, NULL), "+ram 1 +lamb 2 -ram -lamb");
    rig_close(&rig);
}

static void player_reaches_only_the_listed_calls_of_what_they_own(void **state)
{
    (void)state;
    Rig rig =
        scripted_open("return {join = function(self, herder) if not self:owner() then "
                      "self:set_owner(herder) end end,\n"
                      "secret = function() print('secret') end,\n"
                      "use = function(self, herder) print('use', herder:get('herder.name')) end,\n"
                      "calls = {ping = function(self, n) self:send('pong', {n + 1}, {to = 'owner', "
                      "reliable = false}) end}}",
                      "");
    rig_join(&rig, 1, NULL, false);
    ActorId second = rig_join(&rig, 2, NULL, false);
    Value number = value_number(41);
    Call call = {view_id(rig.view, rig_slot(&rig, "hero")), "ping", &number, 1, true};
    rig_input(&rig, (Input){INPUT_CALL, 2, .call = call});
    assert_int_equal(rig.view->calls.count, 0);
    rig_input(&rig, (Input){INPUT_CALL, 1, .call = call});
    assert_int_equal(rig.view->calls.count, 1);
    const ViewCall *answer = &rig.view->calls.items[0];
    assert_string_equal(answer->call.name, "pong");
    assert_true(answer->to_owner && !answer->call.reliable &&
                answer->call.arguments[0].number == 42);

    call.name = "secret";
    rig_input(&rig, (Input){INPUT_CALL, 1, .call = call});
    rig_input(&rig, (Input){INPUT_CALL, 2, .call = {.actor = second, .name = "use"}});
    scripted_assert_clean(&rig);
    assert_string_equal(rig_texts(&rig, EVENT_PRINT, NULL), "use Player 2");
    rig_close(&rig);
}

static void destroying_and_spawning_is_safe_in_every_callback(void **state)
{
    (void)state;
    static const char SCRIPT[] =
        "local function meddle(self)\n"
        "  local all, roll = world.tagged('imp'), math.random(90)\n"
        "  local other = all[math.random(#all + 1)] or self\n"
        "  if roll <= 2 and #all < 25 then\n"
        "    local imp = world.defer{kind = 'imp', at = {math.random(900), 500}, radius = "
        "math.random(40, 42)}\n"
        "    if math.random(9) > 1 then pcall(imp.finish, imp) end\n"
        "  elseif roll == 3 and other:name() ~= 'hero' then other:destroy()\n"
        "  elseif roll == 4 then pcall(self.attach, self, other)\n"
        "  elseif roll == 5 and other:name() ~= 'hero' then other:act(math.random(2) == 1 and "
        "'stop' or 'start')\n"
        "  elseif roll == 6 then pcall(world.act, math.random(2) == 1 and 'load' or 'unload', "
        "{section = 'den'})\n"
        "  elseif roll == 7 then self:after(0.1, 'tick') self.friend = other other:act('fire', "
        "{delay = 0.1})\n"
        "  elseif roll == 8 then pcall(self.add, self, {spawner = {kind = 'mote'}}) end\n"
        "end\n"
        "local M = {}\n"
        "for _, name in ipairs{'post_load', 'component_created', 'pre_register', 'register', "
        "'post_created', 'construct',\n"
        "  'activate', 'initialize', 'begin_play', 'end_play', 'tick', 'fire', 'overlap_begin', "
        "'overlap_end'} do\n"
        "  M[name] = meddle end\n"
        "return M";
    Arena arena = {0};
    uint32_t spawns = 0;
    for (int seed = 1; seed <= 12; seed++) {
        const char *more = arena_format(
            &arena,
            "seed: %d\nkinds:\n  mote: {lifespan: 0.2}\n"
            "  imp: {script: hero.lua, tags: [imp], lifespan: 1, flock: {}, trigger: {radius: "
            "150}, children: [{kind: mote, at: [1, 1]}]}\n"
            "sections: {den: [{kind: imp, at: [400, 500]}, {kind: imp, at: [500, 500]}]}",
            seed);
        Rig rig = scripted_open(SCRIPT, more);
        Rig twin = scripted_open(SCRIPT, more);
        for (int leg = 0; leg < 10; leg++) {
            rig_save_and_restore(&twin);
            rig_run(&rig, 20);
            rig_run(&twin, 20);
            if (world_hash(rig.world) != world_hash(twin.world)) {
                fail_msg("seed %d differs once restored", seed);
            }
        }
        assert_string_equal(rig_texts(&rig, EVENT_SCRIPT_ERROR, NULL), "");
        rig_shut_down(&rig);
        spawns += rig_count(&rig, EVENT_SPAWN, NULL);
        assert_int_equal(rig_count(&rig, EVENT_SPAWN, NULL), rig_count(&rig, EVENT_DESPAWN, NULL));
        assert_int_equal(rig_count(&rig, EVENT_OVERLAP_BEGIN, NULL),
                         rig_count(&rig, EVENT_OVERLAP_END, NULL));
        rig_close(&rig);
        rig_close(&twin);
    }
    assert_true(spawns > 1000);
    arena_free(&arena);
}

static void check_names_the_line_of_each_mistake(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {"return {\r\n  open = function(self) if then end\r\n}",
         "hero.lua:2:1: error: unexpected symbol near 'then'"},
        {"\xEF\xBB\xBF\nfunction open() end", "hero.lua:2:1: error: globals are read-only"},
        {"local x = 1", "error: a script must end by returning a table"},
        {"while true do end", "hero.lua:1:1: error: it ran more than 1000000"},
        {"return {open = world.time()}", "not as its file loads"},
        {"return {open = print, tick = 3}", "\"tick\" must be a function"},
        {"return {open = print,\n begin_paly = function() end}",
         "hero.lua:2:1: warning: the world calls no function \"begin_paly\"; did you mean "
         "\"begin_play\"?"},
        {"return {opne = function() end}", "test.yaml:4:"},
    };
    const char *yaml =
        "world: {size: [900, 900]}\nactors:\n- {name: hero, at: [5, 5], script: hero.lua}\n"
        "- {at: [1, 1], trigger: {after: 1, tasks: [{do: call, actors: [hero], function: open}]}}";
    for (size_t i = 0; i < sizeof CASES / sizeof CASES[0]; i++) {
        SceneFile files[] = {{"test.yaml", yaml, strlen(yaml)},
                             {"hero.lua", CASES[i][0], strlen(CASES[i][0])}};
        Problems problems = {0};
        Scene *scene = scene_load_files(files, 2, &problems);
        assert_non_null(scene);
        scripts_check(scene, &problems);
        assert_contains(problems_describe(&problems), CASES[i][1]);
        assert_int_equal(problems.list.count, 1);
        problems_free(&problems);
        scene_free(scene);
    }
}

static void leaving_something_behind_is_no_fault_when_the_whole_scene_ends(void **state)
{
    (void)state;
    Rig rig = scripted_open("return {end_play = function(self)\n"
                            "  local loot = world.spawn {name = 'loot'}\n"
                            "  loot:set('worth', 3)\n"
                            "  world.act('load', {section = 'grave'})\n"
                            "  print(loot:alive(), loot:get('worth'))\n"
                            "end}",
                            "- {name: other}\nsections: {grave: [{name: stone}]}\n");
    rig_shut_down(&rig);
    scripted_assert_clean(&rig);
    assert_string_equal(rig_texts(&rig, EVENT_PRINT, NULL), "false");
    rig_close(&rig);
}

static void add_takes_each_key_or_refuses_it_and_works_on_a_herder(void **state)
{
    (void)state;
    Rig rig = rig_open(
        "world: {size: [5000, 5000]}\n"
        "kinds: {herder: {script: dog.lua, properties: {bones: 1, fleas: 1}}, cat: {}}\n",
        "dog.lua",
        "return {construct = function(self)\n"
        "  self:set('fleas', 7)\n"
        "  self:add {trigger = {radius = 90}, tags = {'good'}, lifespan = 1, properties = {bones = "
        "2}}\n"
        "  print(self:has('trigger'), self:has('herder'), self:has_tag('good'), "
        "self:get('bones'),\n"
        "    self:get('fleas'), (pcall(self.add, self, {kind = 'cat'})),\n"
        "    (pcall(self.add, self, {at = {1, 1}})), (pcall(world.spawn, {kind = 'herder'})))\n"
        "end, end_play = function(self, reason) print(reason) end}",
        NULL);
    rig_join(&rig, 1, "", false);
    rig_save_and_restore(&rig);
    rig_run(&rig, TICKS_PER_SECOND);
    scripted_assert_clean(&rig);
    assert_contains(rig_texts(&rig, EVENT_PRINT, NULL),
                    "true true true 2 7 false false false lifespan");
    rig_close(&rig);
}

static void function_kept_inside_a_table_is_reported_at_its_line_even_after_a_save(void **state)
{
    (void)state;
    for (int saves = 0; saves <= 2; saves++) {
        Rig rig = scripted_open("return {begin_play = function(self)\n"
                                "  self.plans = {{\n"
                                "    go = function() end}}\n"
                                "end}",
                                "");
        for (int i = 0; i < saves; i++) {
            rig_save_and_restore(&rig);
        }
        rig_run(&rig, TICKS_PER_SECOND);
        assert_contains(rig_texts(&rig, EVENT_SCRIPT_ERROR, NULL), "hero.lua:3: ");
        rig_close(&rig);
    }
}

static void walker_cannot_be_made_a_vehicle_as_well(void **state)
{
    (void)state;
    assert_prints("local walker, plain = world.defer {route = {}}, world.defer {}\n"
                  "print((pcall(walker.add, walker, {vehicle = {}})),\n"
                  "  (pcall(plain.add, plain, {vehicle = {}, route = {}})))",
                  "false true");
}

static void obstacle_that_is_made_a_body_takes_its_outline_along(void **state)
{
    (void)state;
    Rig rig = scripted_open(
        "return {begin_play = function(self)\n"
        "  local cart = world.defer {at = {1000, 1000}, obstacle = {shape = 'square', half_width = "
        "200}}\n"
        "  cart:add {flock = {cruise_speed = 500}}\n"
        "  cart:finish()\n"
        "  self:after(4, 'fill')\n"
        "end, fill = function() world.spawn {name = 'ewe', at = {1000, 1000}, flock = {}} end}",
        "");
    rig_run(&rig, 4 * TICKS_PER_SECOND + 1);
    scripted_assert_clean(&rig);
    assert_near(vec2_distance(rig_position(&rig, "ewe"), (Vec2){1000, 1000}), 0, 1);
    rig_close(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(script_hears_each_step_and_starred_ones_for_each_component),
        cmocka_unit_test(whole_numbers_arrive_as_integers),
        cmocka_unit_test(actors_are_found_by_name_tag_and_distance),
        cmocka_unit_test(deferred_spawn_is_set_up_before_it_is_constructed),
        cmocka_unit_test(timers_repeat_carry_arguments_and_can_be_cancelled),
        cmocka_unit_test(kept_data_comes_back_with_its_sharing_and_its_constants),
        cmocka_unit_test(handle_of_a_gone_actor_does_nothing_even_once_its_slot_is_reused),
        cmocka_unit_test(member_hears_its_neighbours_come_and_go),
        cmocka_unit_test(player_reaches_only_the_listed_calls_of_what_they_own),
        cmocka_unit_test(destroying_and_spawning_is_safe_in_every_callback),
        cmocka_unit_test(check_names_the_line_of_each_mistake),
        cmocka_unit_test(leaving_something_behind_is_no_fault_when_the_whole_scene_ends),
        cmocka_unit_test(add_takes_each_key_or_refuses_it_and_works_on_a_herder),
        cmocka_unit_test(function_kept_inside_a_table_is_reported_at_its_line_even_after_a_save),
        cmocka_unit_test(walker_cannot_be_made_a_vehicle_as_well),
        cmocka_unit_test(obstacle_that_is_made_a_body_takes_its_outline_along),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
