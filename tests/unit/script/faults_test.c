// What becomes of a script that fails, and who is blamed when time or memory runs out.

#include "unit/memory_cap.h"
#include "unit/script/scripted.h"

#include "base/memory.h"
#include "base/random.h"

static const char SHOP[] = "world: {size: [4000, 4000]}\n"
                           "kinds: {herder: {script: buyer.lua}}\n"
                           "actors: [{name: shop, at: [100, 100], script: shop.lua}]";
static const char BUYER[] =
    "return {calls = {buy = function(self, n) world.find('shop'):call('sell', n) end}}";

static Rig open_shop(const char *statement, ActorId *herder)
{
    Arena arena = {0};
    const char *shop = arena_format(&arena,
                                    "return {sell = function(self, n) local t = {1, 2}\n"
                                    "  %s\n"
                                    "  print('sold') end}",
                                    statement);
    Rig rig = rig_open(SHOP, "buyer.lua", BUYER, "shop.lua", shop, NULL);
    *herder = rig_join(&rig, 1, "", false);
    arena_free(&arena);
    return rig;
}

static void buy(Rig *rig, ActorId herder, Value argument)
{
    rig_input(rig, (Input){INPUT_CALL, 1, .call = {herder, "buy", &argument, 1, true}});
}

static void no_bad_argument_shuts_the_shop(void **state)
{
    (void)state;
    static const char *const USES[] = {
        "local _ = 5 - n",
        "assert(n == 1, n)",
        "table.remove(t, n)",
        "table.insert(t, n, 0)",
        "table.unpack(t, 1, n)",
        "table.concat(t, '', 1, n)",
        "table.move(t, 1, n, 2)",
        "string.rep('', n)",
        "string.rep('x', n)",
        "self:set('stock', n) self:set('stock', 1)",
        "local _ = n == 1 or ('x'):rep(60000) .. ('y'):rep(60000)",
    };
    const Value bad[] = {value_text("x"),
                         value_text("not enough memory"),
                         value_text("script:999: x"),
                         value_number(1e15),
                         value_number(-1e15),
                         value_number(0.5)};
    for (size_t i = 0; i < COUNT_OF(USES); i++) {
        ActorId herder;
        Rig rig = open_shop(USES[i], &herder);
        buy(&rig, herder, value_number(1));
        for (size_t j = 0; j < COUNT_OF(bad); j++) {
            buy(&rig, herder, bad[j]);
            uint32_t sold = rig_count(&rig, EVENT_PRINT, NULL);
            buy(&rig, herder, value_number(1));
            assert_int_equal(rig_count(&rig, EVENT_PRINT, NULL), sold + 1);
        }
        assert_contains(rig_event(&rig, EVENT_SCRIPT_ERROR, "shop", 0).text, "shop.lua:2: ");
        assert_null(strstr(rig_texts(&rig, EVENT_SCRIPT_ERROR, NULL), "switched off"));
        assert_null(strstr(rig_texts(&rig, EVENT_SCRIPT_ERROR, NULL), "shop.lua:999"));
        rig_close(&rig);
    }
}

static void every_failure_is_reported_or_counted_whatever_the_saves(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= 12; seed++) {
        Random random = random_stream(seed, 0);
        uint32_t kinds = seed <= 8 ? (uint32_t)seed : 1000, calls = 250;
        ActorId herder;
        Rig rig = open_shop("error('no ' .. n)", &herder);
        for (uint32_t i = 0; i < calls; i++) {
            buy(&rig, herder, value_number(i % kinds));
            if (random_next(&random) % 40 == 0) {
                rig_save_and_restore(&rig);
            }
        }
        rig_shut_down(&rig);
        assert_int_equal(rig_count(&rig, EVENT_SCRIPT_ERROR, "shop"), kinds <= 8 ? kinds : 9);
        assert_contains(rig_texts(&rig, EVENT_SCRIPT_REPEATS, NULL),
                        kinds <= 8 ? arena_format(&rig.arena, "%u times so far: shop.lua:2: no 0",
                                                  (calls + kinds - 1) / kinds)
                                   : "242 times so far: shop.lua:2: further errors");
        assert_in_range(rig_count(&rig, EVENT_SCRIPT_REPEATS, NULL), 1, 3 * 8);
        rig_close(&rig);
    }
}

static void only_the_runaway_is_switched_off_and_not_its_caller(void **state)
{
    (void)state;
    static const char *const RUNAWAYS[] = {
        "while true do end",
        "local s = ('x'):rep(60000) for i = 1, 9999 do t[i] = s .. i end",
    };
    for (size_t i = 0; i < COUNT_OF(RUNAWAYS); i++) {
        ActorId herder;
        Rig rig = open_shop(RUNAWAYS[i], &herder);
        buy(&rig, herder, value_number(1));
        buy(&rig, herder, value_number(1));
        rig_shut_down(&rig);
        assert_int_equal(rig_count(&rig, EVENT_SCRIPT_ERROR, NULL), 1);
        assert_int_equal(rig_count(&rig, EVENT_SCRIPT_REPEATS, NULL), 0);
        assert_contains(rig_texts(&rig, EVENT_SCRIPT_ERROR, "shop"), "script is now switched off");
        rig_close(&rig);
    }
}

static void call_that_makes_runaways_without_end_is_ended(void **state)
{
    (void)state;
    Rig rig = scripted_open("return {begin_play = function(self) while true do\n"
                            "  if self:name() then pcall(world.spawn, {script = 'hero.lua'}) end\n"
                            "end end, tick = function() print('on') end}",
                            "");
    rig_run(&rig, 1);
    assert_contains(rig_texts(&rig, EVENT_SCRIPT_ERROR, "hero"), "that this call set off ran away");
    assert_string_equal(rig_texts(&rig, EVENT_PRINT, NULL), "on");
    rig_close(&rig);
}

// The referee keeps 12 MB for good, which is more than any one of a herd of hogs ever does.
static Rig open_hogs(uint32_t hogs, uint32_t strings_a_tick)
{
    Arena arena = {0};
    const char *scene = arena_format(&arena,
                                     "world: {size: [4000, 4000]}\n"
                                     "kinds: {hog: {script: hog.lua}}\n"
                                     "actors:\n- {name: referee, script: referee.lua}\n"
                                     "- {spawner: {count: %u, kind: hog}}",
                                     hogs);
    const char *hog = arena_format(&arena,
                                   "local S = ('x'):rep(60000)\n"
                                   "return {tick = function(self) self.t = self.t or {}\n"
                                   "  for i = 1, %u do table.insert(self.t, self:id() .. ' ' .. "
                                   "#self.t .. S) end end}",
                                   strings_a_tick);
    Rig rig = rig_open(scene, "hog.lua", hog, "referee.lua",
                       "return {begin_play = function(self) self.t = {}\n"
                       "  for i = 1, 200 do self.t[i] = i .. ('r'):rep(60000) end end,\n"
                       "tick = function(self) local t = {} for i = 1, 200 do t[i] = {i} end\n"
                       "  print(#self.t) end}",
                       NULL);
    arena_free(&arena);
    return rig;
}

static void those_that_fill_memory_are_switched_off_and_no_other(void **state)
{
    (void)state;
    static const uint32_t CASES[][3] = {{1, 35, 31}, {1, 700, 5}, {35, 1, 31}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Rig rig = open_hogs(CASES[i][0], CASES[i][1]);
        rig_run(&rig, CASES[i][2]);
        assert_int_equal(rig_count(&rig, EVENT_SCRIPT_ERROR, "referee"), 0);
        assert_int_equal(rig_count(&rig, EVENT_PRINT, NULL), CASES[i][2]);
        Logged first = rig_event(&rig, EVENT_SCRIPT_ERROR, NULL, 0);
        assert_contains(first.text, "hog.lua:1: it keeps too much memory");
        assert_contains(first.text, "switched off");
        assert_int_equal(first.tick, CASES[i][1] == 700 ? 3 : TICKS_PER_SECOND);
        rig_close(&rig);
    }
}

static Rig open_order(const char *order)
{
    return rig_open("world: {size: [4000, 4000]}\n"
                    "actors:\n"
                    "- {name: well, at: [900, 900], control_point: {}}\n"
                    "- {name: ada, at: [100, 100], route: {points: [well], order: mine}}",
                    "orders/mine.lua", order, NULL);
}

static void order_is_asked_again_after_an_error_but_not_after_running_away(void **state)
{
    (void)state;
    Rig rig = open_order("return {initialize = function() error('early') end,\n"
                         "next = function(self) self.n = (self.n or 0) + 1\n"
                         "  assert(self.n ~= 1) return self.n == 2 and 'nonsense' or 1 end}");
    rig_run(&rig, 4 * TICKS_PER_SECOND);
    assert_int_equal(rig_count(&rig, EVENT_SCRIPT_ERROR, "ada"), 3);
    assert_string_equal(rig_event(&rig, EVENT_GO, "ada", 0).text, "well");
    rig_close(&rig);

    rig = open_order("return {next = function() print('asked') while true do end end}");
    rig_run(&rig, 4 * TICKS_PER_SECOND);
    assert_string_equal(rig_texts(&rig, EVENT_PRINT, NULL), "asked");
    assert_contains(rig_texts(&rig, EVENT_SCRIPT_ERROR, "ada"), "order is now switched off");
    rig_close(&rig);

    rig = open_order("local S = ('x'):rep(60000)\n"
                     "return {next = function(self) print('asked')\n"
                     "  for i = 1, 1200 do self[i] = i .. S end return 'wait' end,\n"
                     "parameters = {retry_delay = 2}}");
    rig_run(&rig, 3 * TICKS_PER_SECOND);
    assert_string_equal(rig_texts(&rig, EVENT_PRINT, NULL), "asked");
    assert_contains(rig_texts(&rig, EVENT_SCRIPT_ERROR, "ada"), "mine.lua:1: it keeps too much");
    rig_close(&rig);
}

static void function_in_a_kept_table_is_taken_out_and_the_script_goes_on(void **state)
{
    (void)state;
    Rig rig =
        scripted_open("return {begin_play = function(self) self:after(2, 'look')\n"
                      "  self.t = {f = print, n = 7, [{}] = 1} end,\n"
                      "look = function(self) for k, v in pairs(self.t) do print(k, v) end end}",
                      "");
    rig_run(&rig, 4 * TICKS_PER_SECOND);
    assert_int_equal(rig_count(&rig, EVENT_SCRIPT_ERROR, NULL), 1);
    assert_string_equal(rig_texts(&rig, EVENT_PRINT, NULL), "n 7");
    rig_close(&rig);
}

// The two differ in nothing but what is on `self`.
static void quick_hash_follows_kept_data_within_a_second(void **state)
{
    (void)state;
    Rig a = scripted_open("return {begin_play = function(self) self.t = {{'a'}} end}", "");
    Rig b = scripted_open("return {begin_play = function(self) self.t = {{'b'}} end}", "");
    assert_int_not_equal(world_hash(a.world), world_hash(b.world));
    assert_int_equal(world_quick_hash(a.world), world_quick_hash(b.world));
    rig_run(&a, TICKS_PER_SECOND);
    rig_run(&b, TICKS_PER_SECOND);
    assert_int_not_equal(world_quick_hash(a.world), world_quick_hash(b.world));
    rig_close(&a);
    rig_close(&b);
}

// One text that is kept many times over takes little room, until a restore makes copies of it.
static void hog_of_repeated_text_is_switched_off_at_one_tick_whatever_the_saves(void **state)
{
    (void)state;
    static const char *const TEXTS[] = {"S", "('x'):rep(60000)"};
    for (size_t i = 0; i < 2 * COUNT_OF(TEXTS); i++) {
        Arena arena = {0};
        Rig rig = scripted_open(arena_format(&arena,
                                             "local S = ('x'):rep(60000)\n"
                                             "return {tick = function(self)\n"
                                             "  self.t = self.t or {}\n"
                                             "  for i = 1, 20 do table.insert(self.t, %s) end end}",
                                             TEXTS[i / 2]),
                                "");
        rig_run(&rig, 20);
        if (i % 2) {
            rig_save_and_restore(&rig);
        }
        rig_run(&rig, 45);
        // 1.2 MB a tick passes 64 MiB in the second second.
        assert_int_equal(rig_event(&rig, EVENT_SCRIPT_ERROR, "hero", 0).tick, 60);
        rig_close(&rig);
        arena_free(&arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_bad_argument_shuts_the_shop),
        cmocka_unit_test(every_failure_is_reported_or_counted_whatever_the_saves),
        cmocka_unit_test(only_the_runaway_is_switched_off_and_not_its_caller),
        cmocka_unit_test(call_that_makes_runaways_without_end_is_ended),
        cmocka_unit_test(those_that_fill_memory_are_switched_off_and_no_other),
        cmocka_unit_test(order_is_asked_again_after_an_error_but_not_after_running_away),
        cmocka_unit_test(function_in_a_kept_table_is_taken_out_and_the_script_goes_on),
        cmocka_unit_test(quick_hash_follows_kept_data_within_a_second),
        cmocka_unit_test(hog_of_repeated_text_is_switched_off_at_one_tick_whatever_the_saves),
    };
    cap_memory(512);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
