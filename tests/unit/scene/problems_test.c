// Each mistake gets one message, which names its place and its cause.

#include <string.h>

#include "base/limits.h"
#include "base/random.h"
#include "unit/memory_cap.h"
#include "unit/scene/loading.h"

typedef struct Case {
    const char *text, *expected;
} Case;

#define ACTORS WORLD "actors:\n"
#define TASKS ACTORS "- name: me\n  trigger:\n    radius: 1\n    tasks:\n    - "
#define POINTS                                                                                     \
    ACTORS "- {name: a, at: [0, 0], control_point: {max_actors: 1}}\n"                             \
           "- {name: b, at: [100, 0], control_point: {max_actors: 1}}\n"

static void expect_all(Loading *loading, const Case *cases, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        expect_problem(loading, cases[i].text, cases[i].expected);
    }
}

static void faulty_yaml_is_explained(void **state)
{
    static const Case CASES[] = {
        {"", "yard.yaml:1:1: error: the file is empty"},
        {"- a\n", "a scene is a map of keys"},
        {"world:\n\tsize: [1, 1]\ngame:\n  goal: 1\n",
         "2:1: error: found character that cannot start any token; indent with spaces or"},
        {"world: {size: [1, 1]\nseed: 1\n", "that starts on line 1"},
        {WORLD "seed: 1\nseed: 2\n", "3:1: error: the key \"seed\" is already on line 2"},
        {WORLD "---\nseed: 1\n", "a second YAML document"},
        {WORLD "actors: &a [{children: *a}]\n",
         "2:24: error: the alias *a is inside its own anchor"},
        {WORLD "actors: *a\n", "no anchor &a"},
        {WORLD "<<: {}\n<<: {}\n", "a map takes one <<"},
        {WORLD "<<: 5\n", "merges only a map"},
        {WORLD "[a]: 5\n", "a key must be a word"},
        {WORLD "name: \"a\\0b\"\n", "zero byte"},
        {ACTORS "- colour: #ff0000\n", "# starts a comment"},
        {ACTORS "- {color: #ff0000}\n- {}\n", "3:11: error: # starts a comment"},
        {ACTORS "- radius: 1,5\n", "3:11: error: the number 1,5 has a comma"},
        {ACTORS "- {radius: 1,5}\n", "3:12: error: the number 1,5 has a comma"},
        {WORLD "game: {goal: 0,9}\n", "the number 0,9 has a comma"},
        {ACTORS "- {at: [1,5, 2,5]}\n", "write decimals with a point"},
        {ACTORS "- properties:\n    price: 1,5\n", "has a comma"},
        {ACTORS "- {properties: {open: no}}\n", "warning: no is taken as text"},
    };
    expect_all(*state, CASES, COUNT_OF(CASES));
}

static void wrong_keys_and_values_are_explained(void **state)
{
    static const Case CASES[] = {
        {"seed: 1\n", "needs the key \"world\""},
        {"wrold: {size: [1, 1]}\n", "did you mean \"world\"?"},
        {"world:\n", "needs a \"size\" or a \"map\""},
        {WORLD "format: 2\n", "the only format"},
        {WORLD "seed: 18446744073709551616\n", "whole number from 0"},
        {ACTORS "- control_point: {max_actor: 1}\n",
         "yard.yaml:3:19: error: unknown key \"max_actor\"; did you mean \"max_actors\"?\n"},
        {ACTORS "- {cruise_speed: 1}\n", "it belongs under \"flock\""},
        {ACTORS "- {colour: red, color: red}\n", "are one key"},
        {ACTORS "- {look: shep}\n", "did you mean \"sheep\"?"},
        {ACTORS "- {look: xylophone}\n", "one of ball, sheep"},
        {ACTORS "- {radius: nan}\n", "must be a number"},
        {ACTORS "- {radius: .inf}\n", "must be a number"},
        {ACTORS "- {radius: 1e999}\n", "from 0 to"},
        {ACTORS "- {radius: 5cm}\n", "must be a number"},
        {ACTORS "- {radius: 0, flock: }\n", "at least 1"},
        {ACTORS "- {hidden: maybe}\n", "true or false"},
        {ACTORS "- {flock: true}\n", "a map of keys"},
        {ACTORS "- {properties: {a: 1e999}}\n", "finite"},
        {ACTORS "- {properties: {pen.gate: 1}}\n", "belong to that component"},
        {ACTORS "- {pen: {half_width: 5}}\n", "needs the key \"half_height\""},
        {ACTORS "- {pen: {half_width: 5, half_hieght: 5}}\n", "did you mean"},
        {ACTORS "- {trigger: {half_width: 5}}\n", "a trigger's area"},
        {ACTORS "- {script: gone.lua}\n", "3:12: error: cannot read the script \"gone.lua\""},
        {ACTORS "- {at: [10001, 5], flock: }\n", "warning: this is outside the world"},
        {ACTORS "- {obstacle: {shape: square, half_width: 0}}\n", "must be positive"},
        {ACTORS "- {obstacle: {shape: circle, radius: 1, sides: 2}}\n", "\"sides\" must be from 3"},
        {ACTORS "- {obstacle: {shape: circle}}\n", "needs the key \"radius\""},
        {ACTORS "- {obstacle: {shape: polygon, points: [[0,0], [9,9], [9,0], [0,9]]}}\n",
         "crosses itself"},
        {ACTORS "- {obstacle: {shape: polygon, points: [[0,0], [4,4], [9,9], [9,0], [0,8]]}}\n",
         "crosses itself"},
        {ACTORS "- {obstacle: {shape: polygon, points: [[0,0], [1,1], [2,2]]}}\n", "no area"},
        {ACTORS "- {obstacle: {shape: fence, points: [[1,1], [1,1]]}}\n", "2 different points"},
        {"world: {map: a.txt}\n", "the path of a .tmx, .tmj or .map file"},
        {WORLD "kinds: [a]\n", "a map from each kind's name"},
        {WORLD "sections: [a]\n", "a map from each section's name"},
        {WORLD "actors: {name: a}\n", "each after a dash"},
        {ACTORS "-\n", "\"actor\" has no value"},
        {ACTORS "- &a {zzz: 1}\n- *a\n", "unknown key \"zzz\""},
        {ACTORS "- {name: \"a\\tb\"}\n", "no control characters"},
        {ACTORS "- {name: a}\n- {children: [{attach: {to: a}}]}\n", "it takes no \"attach\""},
        {ACTORS "- {tags: {a: b}}\n", "a list of names"},
        {ACTORS "- tags: a, b\n", "a list in brackets"},
        {ACTORS "- {colour: \"#12\"}\n", "a plain colour's name"},
        {ACTORS "- {script: {file: [a]}}\n", "the path of a Lua file"},
        {ACTORS "- {properties: [a]}\n", "a map of names and values"},
        {ACTORS "- {properties: {a: -.inf}}\n", "a finite number"},
        {ACTORS "- {route: {order: [random]}}\n", "an order's type"},
        {ACTORS "- {control_point: {priority: 1.5}}\n", "a whole number"},
        {ACTORS "- {control_point: {max_actors: 0}}\n", "warning: with \"max_actors\" 0"},
        {ACTORS "- {player_start: {team: red}}\n", "warning: the team \"red\" means nothing"},
        {ACTORS "- {pen: {half_width: 5, half_height: 5, gate: top, gate_width: 11}}\n",
         "warning: the gate is wider"},
        {TASKS "[fire]\n", "a verb, or {do: VERB"},
        {TASKS "{do: stop, component: [flock, flok]}\n", "did you mean \"flock\"?"},
        {TASKS "{do: say, text: [a]}\n", "must be text"},
        {TASKS "destory\n", "unknown action \"destory\"; did you mean \"destroy\"?"},
        {TASKS "{wait: 2}\n", "needs the key \"do\""},
        {TASKS "wait\n", "needs the key \"seconds\""},
        {TASKS "{do: attach}\n", "needs the key \"to\""},
        {TASKS "move\n", "needs \"to\" or \"heading\""},
        {TASKS "{do: back_to, step: 2}\n", "there is no step 2"},
        {TASKS "{do: back_to, step: 1}\n", "warning: this loop has no wait"},
        {TASKS "{do: reshape, shape: square}\n", "needs the key \"half_width\""},
        {ACTORS "- {trigger: {after: 1, tasks: [end_round, destroy]}}\n",
         "3:43: error: no actor sets this off"},
        {ACTORS "- {\"\\e[2J\\n\": 1}\n", "unknown key \"\\x1b[2J\\x0a\""},
    };
    expect_all(*state, CASES, COUNT_OF(CASES));
}

static void wrong_names_and_cycles_are_explained(void **state)
{
    static const Case CASES[] = {
        {WORLD "kinds: {sheep: }\nactors: [{kind: Sheep}]\n", "did you mean \"sheep\"?"},
        {WORLD "kinds: {sheep: {name: a}}\n", "a kind takes no \"name\""},
        {WORLD "kinds: {a: {children: [{kind: b}]}, b: {kind: a}}\n", "contains itself"},
        {WORLD "kinds: {a: {spawner: {kind: a}}}\n", "spawns itself without end"},
        {WORLD "kinds: {a: {pen: {half_width: 1}}}\nactors: [{spawner: {kind: a}}]\n",
         "half_height"},
        {WORLD "game: {teams: [red, red]}\n", "listed twice"},
        {WORLD "game: {teams: [red]}\nactors: [{player_start: {team: rad}}]\n", "unknown team"},
        {ACTORS "- {kind: herder}\n", "the players' own"},
        {ACTORS "- {name: a}\n- {name: a}\n",
         "4:10: error: the name \"a\" is already taken, on line 3"},
        {ACTORS "- {name: a, attach: {to: a}}\n", "attached to itself"},
        {ACTORS "- {name: a, attach: {to: b}}\n- {name: b, attach: {to: a}}\n",
         "cycle of attachments: a -> b -> a"},
        {ACTORS "- {name: a, attach: {to: b}, children: [{name: b}]}\n", "cycle of attachments"},
        {ACTORS "- {name: a, vehicle: {follow: a}}\n", "cannot follow itself"},
        {ACTORS "- {name: a, vehicle: {follow: b}}\n- {name: b, vehicle: {follow: a}}\n",
         "cycle of leaders"},
        {ACTORS "- {vehicle: {follow: van}}\n", "3:22: error: unknown leader \"van\""},
        {TASKS "{do: fire, actors: [mee]}\n", "unknown actor \"mee\"; did you mean \"me\"?"},
        {TASKS "{do: fire, actors: [me.1]}\n", "unknown actor"},
        {TASKS "{do: destroy, spawned_by: me}\n", "\"me\" is no spawner"},
        {TASKS "{do: destroy, tag: foe}\n", "warning: no actor has the tag"},
        {ACTORS "- {trigger: {radius: 1, tag: '*'}}\n", "warning: no actor has the tag \"*\""},
        {TASKS "{do: spawn, actors: [me]}\n",
         "7:7: warning: \"spawn\" does nothing to \"me\": it has no \"spawner\""},
        {TASKS "{do: go_next, actors: [me]}\n", "it has no \"route\""},
        {TASKS "{do: fire, actors: [me, you]}\n- {name: you}\n",
         "nothing to \"you\": it has no \"trigger\""},
        {TASKS "{do: fire, spawned_by: barn}\n- {name: barn, spawner: {kind: a}}\nkinds: {a: }\n",
         "nothing to what \"barn\" makes"},
        {WORLD "kinds: {a: {spawner: {kind: a, at_start: false}, route: {begin: spawn}}}\n",
         "spawns itself without end; give its \"spawn\" a delay"},
        {WORLD "kinds: {a: {tags: t, spawner: {kind: a, at_start: false},\n"
               "            trigger: {after: 0, tasks: {do: spawn, tag: t}}}}\n",
         "spawns itself without end"},
        {TASKS "{do: load, section: cave}\n", "unknown section"},
        {POINTS "- {route: {points: [a, gate]}}\n", "5:24: error: unknown control point \"gate\""},
        {POINTS "- {route: {order: randon}}\n", "did you mean \"random\"?"},
        {POINTS "- {route: {order: {nearest: 3}}}\n", "unknown key \"nearest\" in \"sequential\""},
        {POINTS "- {route: {order: {type: random, nearest: 2}}}\n",
         "warning: with \"nearest\" below 3"},
        {POINTS "- {route: {points: [a, b]}}\n- {route: {points: [b, a]}}\n",
         "6:20: warning: these points have 2 seats"},
        {POINTS "- {name: c, control_point: {priority: -1}}\n"
                "- {route: {points: [a, b, c], order: {type: random, priority: always}}}\n",
         "warning: under this order the point \"c\" can never be reached"},
        {POINTS "- {name: c, at: [0, 100], control_point: }\n- {name: d, at: [100, 100], "
                "control_point: }\n"
                "- {name: far, at: [9000, 0], control_point: }\n"
                "- {route: {points: [a, b, c, d, far], order: {type: random, nearest: 3}}}\n",
         "the point \"far\" can never be reached"},
        {POINTS "- {name: c, control_point: {priority: -1}}\n"
                "- {trigger: {radius: 9, tasks: [{do: override, points: [a, b, c],\n"
                "   order: {type: random, priority: always}}]}}\n",
         "7:11: warning: under this order the point \"c\" can never be reached"},
    };
    expect_all(*state, CASES, COUNT_OF(CASES));
}

static void names_of_actors_yet_to_come_are_accepted(void **state)
{
    Loading *loading = *state;
    load(loading,
         WORLD "kinds: {cell: {spawner: {kind: cell, at_start: false}}}\n"
               "sections: {day: [{name: sun}], night: [{name: sun}]}\n"
               "actors:\n"
               "- {name: dish, spawner: {kind: cell}}\n"
               "- {trigger: {after: 1, tasks: {do: destroy, actors: [dish.3, dish.1.12, sun]}}}\n");
    assert_string_equal(loading->report, "");

    put_file(loading, "den.lua", "world.spawn{name = 'wolf'}");
    load(loading, ACTORS "- {script: den.lua, attach: {to: wolf}}\n");
    assert_string_equal(loading->report, "");
    expect_problem(loading, ACTORS "- {script: den.lua, attach: {to: fox}}\n",
                   "warning: unknown actor");
}

static void every_problem_is_reported_once_and_in_order(void **state)
{
    Loading *loading = *state;
    try_load(loading, ACTORS
             "- {kind: fold, attach: {to: nobody}}\n- {kind: fold}\n- {kind: fold, heading: x}\n"
             "kinds:\n  fold: {radius: x, pen: {half_width: 1}}\n");
    assert_string_equal(loading->report,
                        "yard.yaml:3:29: error: unknown actor \"nobody\"\n"
                        "yard.yaml:5:25: error: \"heading\" must be a number, not \"x\"\n"
                        "yard.yaml:7:18: error: \"radius\" must be a number, not \"x\"\n"
                        "yard.yaml:7:26: error: \"pen\" needs the key \"half_height\"\n");
}

static void an_alias_counts_at_the_depth_that_it_is_used(void **state)
{
    Loading *loading = *state;
    Arena *arena = &loading->arena;
    Error error;
    const char *inner = arena_format(arena, "%s%s", repeated(loading, "[", LIMIT_NESTING - 1),
                                     repeated(loading, "]", LIMIT_NESTING - 1));
    assert_non_null(node_parse(arena, arena_format(arena, "[&a %s, *a]", inner), &error));
    assert_null(node_parse(arena, arena_format(arena, "[&a %s, [*a]]", inner), &error));
    assert_contains(error.message, "32 deep");
}

static void damaged_scenes_load_or_say_why_not(void **state)
{
    static const char *const PIECES[] = {"[", "]",  "{}", "[]",   ": ", ",",
                                         "a", "-1", "~",  "kind", "0",  ""};
    static const char WHOLE[] =
        "{world: {size: [900, 900]}, game: {teams: [a]}, sections: {a: [{name: c, vehicle: "
        "{follow: b.1}}]},"
        " kinds: {a: {vehicle: {}, route: {points: [a, d], order: {type: random, nearest: 3}}, "
        "children: [{}]}},"
        " actors: [{name: a, control_point: {max_actors: 1, override: {max_speed: 1}}, attach: "
        "{to: d}},"
        " {name: d, control_point: {}, obstacle: {shape: polygon, points: [[0,0], [0,5], [5,0]]}},"
        " {name: b, spawner: {kind: a, route: {begin: [{do: back_to, step: 1}]}}, properties: {a: "
        "1},"
        " trigger: {radius: 1, tasks: [{do: load, section: a}, {do: reshape, shape: circle, "
        "radius: 1}]}}]}";
    Loading *loading = *state;
    load(loading, WHOLE);
    Random random = random_stream(1, 0);
    int loaded = 0;
    for (int i = 0; i < 3000; i++) {
        size_t from = random_below(&random, sizeof WHOLE - 1);
        size_t to = from + strcspn(WHOLE + from, i % 2 ? ",:}]" : "}");
        const char *text =
            arena_format(&loading->arena, "%.*s%s%s", (int)from, WHOLE,
                         PIECES[random_below(&random, COUNT_OF(PIECES))], WHOLE + to);
        if (try_load(loading, text)) {
            loaded++;
        } else {
            assert_memory_equal(loading->report, "yard.yaml:1:", strlen("yard.yaml:1:"));
        }
    }
    assert_in_range(loaded, 30, 1500);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LOADING_TEST(faulty_yaml_is_explained),
        LOADING_TEST(wrong_keys_and_values_are_explained),
        LOADING_TEST(wrong_names_and_cycles_are_explained),
        LOADING_TEST(names_of_actors_yet_to_come_are_accepted),
        LOADING_TEST(every_problem_is_reported_once_and_in_order),
        LOADING_TEST(an_alias_counts_at_the_depth_that_it_is_used),
        LOADING_TEST(damaged_scenes_load_or_say_why_not),
    };
    cap_memory(128);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
