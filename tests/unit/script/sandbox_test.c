#include "unit/memory_cap.h"
#include "unit/script/scripted.h"

#include "base/memory.h"

static void nothing_reaches_outside(void **state)
{
    (void)state;
    assert_prints("print(io, os, require, load, debug, package, coroutine, setmetatable, xpcall,"
                  " collectgarbage, string.dump, math.randomseed)",
                  "nil nil nil nil nil nil nil nil nil nil nil nil");
}

static void tables_are_walked_in_order_of_their_keys(void **state)
{
    (void)state;
    const char *expected = "false true -1 1 2.5 3 a ab b";
    assert_prints("for k in pairs{b=1, ab=1, a=1, [3]=1, [2.5]=1, [-1]=1, 1, [true]=1, [false]=1} "
                  "do print(k) end",
                  expected);
    assert_prints("for k in next, {b=1, ab=1, a=1, [3]=1, [2.5]=1, [-1]=1, 1, [true]=1, [false]=1} "
                  "do print(k) end",
                  expected);
    assert_prints("local t = {a=1, b=2, c=3} for k in pairs(t) do print(k) t.b = nil end", "a c");
    assert_prints("self.y, self.x = 1, 2 for k, v in pairs(self) do print(k, v) end", "x 2 y 1");
}

static void sort_is_stable(void **state)
{
    (void)state;
    assert_prints("local t = {} for i = 1, 1001 do t[i] = {key = math.random(7), i = i} end\n"
                  "table.sort(t, function(a, b) return a.key < b.key end)\n"
                  "local ok = #t == 1001\n"
                  "for i = 2, #t do local a, b = t[i - 1], t[i]\n"
                  "  ok = ok and (a.key < b.key or a.key == b.key and a.i < b.i) end\n"
                  "local words = {'pear', 'fig', 'apple'} table.sort(words)\n"
                  "print(ok, table.concat(words, ','))",
                  "true apple,fig,pear");
}

static void text_holds_no_address(void **state)
{
    (void)state;
    assert_prints("print(tostring({}), ('%s %s'):format({}, print), 0/0, (pcall(string.format, "
                  "'%5p', {})), '\\xFFa')",
                  "table table function nan false ?a");
}

static void ordinary_patterns_work(void **state)
{
    (void)state;
    assert_prints(
        "print(('speed = 12'):match('(%w+)%s*=%s*(%d+)')) for w in ('a b'):gmatch('%a') do "
        "print(w) end\n"
        "print(('x.y'):find('.', 1, true), (('hay'):gsub('[a]', 'e')), ('ab'):rep(2, '-'))",
        "speed 12 a b 2 hey ab-ab");
}

static void wrapped_functions_give_what_luas_own_do(void **state)
{
    (void)state;
    assert_prints("local t = {1, 2} table.insert(t, 1, 3)\n"
                  "print(tonumber('ff', 16), ('Ab'):upper(), table.remove(t, 2), "
                  "utf8.len('\\u{e9}'), ('ab'):byte(1, 2))",
                  "255 AB 1 1 97 98");
    assert_prints("print(math.exp(-900), math.exp(900), math.log(0), math.log(-1))",
                  "0.0 inf -inf nan");
}

static void own_mathematics_agrees_with_the_c_library(void **state)
{
    (void)state;
    const struct {
        const char *name;
        double (*twin)(double);
    } functions[] = {{"sin", sin},   {"cos", cos},   {"tan", tan}, {"asin", asin},
                     {"acos", acos}, {"atan", atan}, {"exp", exp}, {"log", log}};
    const double arguments[] = {1e-9, 0.3, 0.69, 0.999, 7.5, 600};
    Arena arena = {0};
    for (size_t f = 0; f < COUNT_OF(functions); f++) {
        for (size_t a = 0; a < COUNT_OF(arguments); a++) {
            double expected = functions[f].twin(arguments[a]);
            if (!isnan(expected)) {
                assert_prints(arena_format(&arena,
                                           "print(math.abs(math.%s(%.17g) / %.17g - 1) < 1e-11)",
                                           functions[f].name, arguments[a], expected),
                              "true");
            }
        }
    }
    arena_free(&arena);
}

static const char *random_draws(Arena *arena, const char *seed)
{
    Rig rig = scripted_open(
        "return {begin_play = function() print(math.random(), math.random(1000, 9999)) end}", seed);
    const char *draws = arena_copy_text(arena, rig_texts(&rig, EVENT_PRINT, NULL));
    rig_close(&rig);
    return draws;
}

static void random_numbers_follow_the_seed(void **state)
{
    (void)state;
    Arena arena = {0};
    assert_string_equal(random_draws(&arena, "seed: 5"), random_draws(&arena, "seed: 5"));
    assert_string_not_equal(random_draws(&arena, "seed: 5"), random_draws(&arena, "seed: 6"));
    arena_free(&arena);
}

static void each_fault_is_reported_once_with_its_line_and_the_world_goes_on(void **state)
{
    (void)state;
    static const char *const FAULTS[][2] = {
        {"error('boom')", "boom"},
        {"error({})", "no message"},
        {"local x = nil + 1", "arithmetic"},
        {"while true do end", "instructions"},
        {"while true do pcall(function() while true do end end) end", "instructions"},
        {"local function f() return f() + 1 end f()", "hero.lua"},
        {"local function f() return pcall(f) and pcall(f) end while true do f() end",
         "instructions"},
        {"local s = 'x' while true do s = s .. s end", "memory"},
        {"local s, t = ('x'):rep(60000), {} for i = 1, 9999 do t[i] = s .. i end", "memory"},
        {"local s = ('x'):rep(60000) while true do pcall(function() return s .. s end) end",
         "memory"},
        {"string.rep('', 1 << 50)", "instructions"},
        {"string.rep('x', 1 << 30)", "at most"},
        {"table.move({}, 1, 1 << 50, 2)", "instructions"},
        {"table.concat({}, '', 1, 1 << 50)", "instructions"},
        {"local r = ('a'):rep(40):find(('a?'):rep(40) .. ('a'):rep(40))", "too long"},
        {"local r = ('a'):rep(999):match('.-.-.-.-b')", "too long"},
        {"while true do world.spawn{at = {1, 1}} end", "instructions"},
        {"while true do self:after(9999, 'tick') end", "instructions"},
        {"counter = 1", "globals are read-only"},
        {"math.pi = 3", "read-only"},
        {"SETTINGS.list[1] = 2", "read-only"},
        {"table.insert(SETTINGS.list, 2)", "read-only"},
        {"count = count + 1", "changed \"count\""},
        {"self.f = function() end", "plain data"},
        {"self:after(1, function() end)", "name, as text"},
        {"self:after(1, 'nothing')", "no function \"nothing\""},
        {"self.get('x')", "write : and not ."},
        {"self:set('x', 1) self:set('x', 'one')", "is a number"},
        {"self:set('x', 0/0)", "finite"},
        {"self:act('mvoe')", "move"},
        {"world.spawn{at = {1, 1}, raduis = 3}", "radius"},
        {"local t = {} t.children = {t} world.spawn(t)", "nest"},
        {"next{[{}] = 1}", "no repeatable order"},
        {"world.spawn{tags = {'a', b = 1}}", "either a list or all named keys"},
        {"self:act('back_to', {step = 1})", "only in a list"},
        {"self:act('call', {['function'] = 'nothing'})", "no function \"nothing\""},
        {"local t = {} while true do table.insert(t, 1, 0) end", "instructions"},
        {"for k in pairs{[{}] = 1} do end", "no repeatable order"},
    };
    Arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(FAULTS); i++) {
        const char *script =
            arena_format(&arena,
                         "local count, SETTINGS = 0, {list = {1}}\n"
                         "return {tick = function(self) if self:name() == 'hero' then %s\n"
                         "else self:set('count', count) print(world.time()) end end}",
                         FAULTS[i][0]);
        Rig rig = scripted_open(script, "- {name: twin, at: [9, 9], script: hero.lua}");
        rig_run(&rig, 3);
        if (rig_count(&rig, EVENT_SCRIPT_ERROR, NULL) != 1) {
            fail_msg("%s gave: %s", FAULTS[i][0], rig_texts(&rig, EVENT_SCRIPT_ERROR, NULL));
        }
        assert_contains(rig_texts(&rig, EVENT_SCRIPT_ERROR, "hero"), "hero.lua:2: ");
        assert_contains(rig_texts(&rig, EVENT_SCRIPT_ERROR, "hero"), FAULTS[i][1]);
        assert_int_equal(rig_count(&rig, EVENT_PRINT, NULL), 3);
        assert_near(rig_property(&rig, "twin", "count").number, 0, 0);
        rig_close(&rig);
    }
    arena_free(&arena);
}

static void call_may_use_nearly_all_its_instructions_every_tick(void **state)
{
    (void)state;
    Rig rig =
        scripted_open("return {tick = function() for i = 1, 990000 do end print('done') end}", "");
    rig_run(&rig, 2);
    scripted_assert_clean(&rig);
    assert_int_equal(rig_count(&rig, EVENT_PRINT, NULL), 2);
    rig_close(&rig);
}

// Each loop would be well within its instructions if they were all alike.
static void slow_instructions_count_for_more(void **state)
{
    (void)state;
    static const char *const LOOPS[] = {
        "local t = {LONG .. 'y', LONG .. 'y'} for i = 1, 30000 do t[3] = t[1] == t[2] end",
        "for i = 1, 90000 do local _ = LONG < LONG end",
        "local s = ('\\0'):rep(4096) for i = 1, 5000 do local _ = s < s end",
        "local s = ('0'):rep(4096) for i = 1, 5000 do local _ = s + 0 end",
        "local t = {} for i = 1, 30000 do next(t) end",
    };
    Arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(LOOPS); i++) {
        Rig rig = scripted_open(arena_format(&arena,
                                             "local LONG = ('x'):rep(65535)\n"
                                             "return {begin_play = function() %s end}",
                                             LOOPS[i]),
                                "");
        assert_contains(rig_texts(&rig, EVENT_SCRIPT_ERROR, "hero"), "instructions");
        rig_close(&rig);
    }
    arena_free(&arena);
    assert_prints(
        "local s, n = ('some words '):rep(700), 0 for i = 1, 400000 do n = n + 1 end print(n)",
        "400000");
}

static void function_hidden_in_a_kept_table_is_found_even_across_a_restore(void **state)
{
    (void)state;
    for (int restores = 0; restores < 2; restores++) {
        Rig rig = scripted_open("return {begin_play = function(self) self.t = {{print}} end}", "");
        if (restores) {
            rig_save_and_restore(&rig);
        }
        rig_run(&rig, 40);
        assert_int_equal(rig_event(&rig, EVENT_SCRIPT_ERROR, "hero", 0).tick, 30);
        rig_close(&rig);
    }
}

static void scripts_that_set_each_other_off_without_end_are_stopped(void **state)
{
    (void)state;
    static const char *const SCRIPTS[] = {
        "return {tick = function(self) self:call('tick') self:call('tick') end}",
        "return {tick = function(self) for i = 1, 2 do pcall(self.act, self, 'call', {['function'] "
        "= 'tick'}) end end}",
        "return {begin_play = function() for i = 1, 2 do world.spawn{at = {1, 1}, script = "
        "'hero.lua'} end end}",
        "return {tick = function(self) self:destroy() end,\n"
        "  end_play = function() world.spawn{at = {1, 1}, script = 'hero.lua'}:destroy() end}",
    };
    for (size_t i = 0; i < COUNT_OF(SCRIPTS); i++) {
        Rig rig = scripted_open(SCRIPTS[i], "");
        rig_run(&rig, 2);
        assert_true(rig_count(&rig, EVENT_SCRIPT_ERROR, NULL) > 0);
        rig_close(&rig);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_reaches_outside),
        cmocka_unit_test(tables_are_walked_in_order_of_their_keys),
        cmocka_unit_test(sort_is_stable),
        cmocka_unit_test(text_holds_no_address),
        cmocka_unit_test(ordinary_patterns_work),
        cmocka_unit_test(wrapped_functions_give_what_luas_own_do),
        cmocka_unit_test(own_mathematics_agrees_with_the_c_library),
        cmocka_unit_test(random_numbers_follow_the_seed),
        cmocka_unit_test(each_fault_is_reported_once_with_its_line_and_the_world_goes_on),
        cmocka_unit_test(call_may_use_nearly_all_its_instructions_every_tick),
        cmocka_unit_test(slow_instructions_count_for_more),
        cmocka_unit_test(function_hidden_in_a_kept_table_is_found_even_across_a_restore),
        cmocka_unit_test(scripts_that_set_each_other_off_without_end_are_stopped),
    };
    cap_memory(512);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
