// Objects' names, references, classes and lists, which must come to the same in XML and in JSON.

#include <string.h>

#include "base/random.h"
#include "unit/scene/loading.h"

typedef enum Format {
    XML,
    JSON,
} Format;

static const Scene *load_objects(Loading *loading, Format format, const char *objects,
                                 const char *scene_keys)
{
    Arena *arena = &loading->arena;
    const char *path = format == XML ? "a.tmx" : "a.tmj";
    put_file(loading, path,
             format == XML
                 ? arena_format(arena,
                                "<map width='99' height='99' tilewidth='100' tileheight='100'>"
                                "<objectgroup>%s</objectgroup></map>",
                                objects)
                 : arena_format(arena,
                                "{\"width\": 99, \"height\": 99, \"tilewidth\": 100, "
                                "\"tileheight\": 100, \"layers\": [{\"type\": \"objectgroup\", "
                                "\"objects\": [%s]}]}",
                                objects));
    return load(loading, arena_format(arena, "world: {map: %s}\n%s", path, scene_keys));
}

// A control point whose x is its id. Its name is its own, its template's, a property's or none.
static const char *write_point(Arena *arena, Format format, Random *random, uint32_t id)
{
    static const char *const NAMES[] = {"", "", "post", "well", "gate", "post#3"};
    const char *name = NAMES[random_below(random, COUNT_OF(NAMES))];
    const char *template = random_below(random, 2) ? "post.tx" : "barn.tx";
    const char *key = random_below(random, 5) == 0 ? "name" : "properties.note";
    return format == XML
               ? arena_format(arena,
                              "<object id='%u' x='%u' name='%s' template='%s'><properties>"
                              "<property name='%s' value='p%u'/></properties></object>",
                              id, id, name, template, key, id)
               : arena_format(arena,
                              "{\"id\": %u, \"x\": %u, \"name\": \"%s\", \"template\": \"%s\", "
                              "\"properties\": [{\"name\": \"%s\", \"value\": \"p%u\"}]}",
                              id, id, name, template, key, id);
}

static const char *write_walker(Arena *arena, Format format, const uint32_t ids[3])
{
    return format == XML
               ? arena_format(arena,
                              "<object name='walker' type='route'><properties>"
                              "<property name='attach.to' type='object' value='%u'/>"
                              "<property name='route.points' type='list'>"
                              "<item type='object' value='%u'/><item type='object' value='0'/>"
                              "<item type='object' value='%u'/></property></properties></object>",
                              ids[0], ids[1], ids[2])
               : arena_format(
                     arena,
                     "{\"name\": \"walker\", \"type\": \"route\", \"properties\": ["
                     "{\"name\": \"attach\", \"type\": \"class\", \"value\": {\"to\": %u}},"
                     "{\"name\": \"route\", \"type\": \"class\", \"value\": {\"points\": ["
                     "{\"type\": \"object\", \"value\": %u}, 0, %u]}}]}",
                     ids[0], ids[1], ids[2]);
}

static void a_reference_finds_the_object_with_that_id_whatever_its_name(void **state)
{
    enum {
        POINTS = 7
    };
    Loading *loading = *state;
    Arena *arena = &loading->arena;
    put_file(loading, "post.tx", "<template><object name='post' type='control_point'/></template>");
    put_file(loading, "barn.tx", "<template><object name='barn' type='control_point'/></template>");
    for (uint64_t seed = 0; seed < 200; seed++) {
        Format format = seed % 2 ? JSON : XML;
        Random random = random_stream(seed, 0);
        uint32_t ids[3], walker_at = random_below(&random, POINTS + 1);
        for (size_t i = 0; i < COUNT_OF(ids); i++) {
            ids[i] = 1 + random_below(&random, POINTS);
        }
        const char *objects = "";
        for (uint32_t i = 0, id = 1; i <= POINTS; i++) {
            objects = arena_format(arena, "%s%s%s", objects, format == JSON && i > 0 ? "," : "",
                                   i == walker_at ? write_walker(arena, format, ids)
                                                  : write_point(arena, format, &random, id++));
        }
        const Scene *scene =
            load_objects(loading, format, objects, "actors: [{name: barn}, {name: 'barn#2'}]");
        const ActorDef *walker = find_actor(scene, "walker");
        assert_int_equal(walker->route.points.count, 2);
        assert_near(find_actor(scene, walker->attach.to)->at.x, ids[0], 0);
        assert_near(find_actor(scene, walker->route.points.items[0])->at.x, ids[1], 0);
        assert_near(find_actor(scene, walker->route.points.items[1])->at.x, ids[2], 0);
    }
}

static void a_templates_name_goes_to_its_first_instance_unless_an_object_has_it(void **state)
{
    Loading *loading = *state;
    put_file(loading, "post.tx", "<template><object name='post' type='control_point'/></template>");
    const char *instances = "<object x='1' template='post.tx'/><object x='2' template='post.tx'/>";
    assert_near(find_actor(load_objects(loading, XML, instances, ""), "post")->at.x, 1, 0);
    assert_string_equal(loading->report, "");

    const char *with_own = arena_format(
        &loading->arena, "%s<object x='3' name='post' type='control_point'/>", instances);
    assert_near(find_actor(load_objects(loading, XML, with_own, ""), "post")->at.x, 3, 0);
}

static void classes_and_lists_give_the_same_keys_in_xml_and_json(void **state)
{
    static const char *const OBJECTS[] = {
        [XML] = "<object id='1' name='bell' type='trigger' width='9' height='9'><properties>"
                "<property name='tags' type='list'><item value='x'/><item>y</item></property>"
                "<property name='flock' type='class'/>"
                "<property name='properties' type='class'><properties>"
                " <property name='a' type='int' value='7'/><property name='b' value='7'/>"
                " <property name='c' type='bool' value='true'/></properties></property>"
                "<property name='properties.d' type='list'><item value='z'/></property>"
                "<property name='trigger.tasks' type='list'>"
                " <item type='class'><properties><property name='do' value='set'/>"
                "  <property name='colour' type='color' value='#ff102030'/>"
                "  <property name='actors' type='object' value='1'/></properties></item>"
                " <item type='class'><properties><property name='do' value='score'/>"
                "  <property name='points' type='int' value='1'/></properties></item>"
                " <item type='class'><properties><property name='do' value='say'/>"
                "  <property name='text' value='[ding'/></properties></item>"
                " <item value='{do: wait, seconds: 2}'/></property>"
                "<property name='obstacle.shape' value='fence'/>"
                "<property name='obstacle.points' type='list'>"
                " <item type='list'><item type='int' value='1'/><item value='2'/></item>"
                " <item value='[30, 40]'/></property></properties></object>",
        [JSON] = "{\"id\": 1, \"name\": \"bell\", \"type\": \"trigger\", \"width\": 9, "
                 "\"height\": 9, \"properties\": ["
                 "{\"name\": \"tags\", \"type\": \"list\", \"value\": ["
                 " {\"type\": \"string\", \"value\": \"x\"}, \"y\"]},"
                 "{\"name\": \"flock\", \"type\": \"class\", \"value\": {}},"
                 "{\"name\": \"properties\", \"type\": \"class\", \"value\": "
                 " {\"a\": 7, \"b\": \"7\", \"c\": true, \"d\": [\"z\"]}},"
                 "{\"name\": \"trigger.tasks\", \"type\": \"list\", \"value\": ["
                 " {\"type\": \"class\", \"value\": "
                 "  {\"actors\": 1, \"colour\": \"#ff102030\", \"do\": \"set\"}},"
                 " {\"type\": \"class\", \"value\": {\"do\": \"score\", \"points\": 1}},"
                 " {\"type\": \"class\", \"value\": {\"do\": \"say\", \"text\": \"[ding\"}},"
                 " {\"type\": \"string\", \"value\": \"{do: wait, seconds: 2}\"}]},"
                 "{\"name\": \"obstacle\", \"type\": \"class\", \"value\": "
                 " {\"shape\": \"fence\", \"points\": [[1, 2], [30, 40]]}}]}",
    };
    Loading *loading = *state;
    for (Format format = XML; format <= JSON; format++) {
        const ActorDef *bell =
            find_actor(load_objects(loading, format, OBJECTS[format], "game: {}"), "bell");
        assert_contains(loading->report, "unused: 1 property (\"properties.d\")");
        assert_int_equal(bell->tags.count, 2);
        assert_string_equal(bell->tags.items[1], "y");
        assert_true(bell->components & COMPONENT_BIT(COMPONENT_FLOCK));
        assert_true(value_equal(bell->properties.items[0].value, value_number(7)));
        assert_true(value_equal(bell->properties.items[1].value, value_text("7")));
        assert_true(value_equal(bell->properties.items[2].value, value_boolean(true)));

        const Action *tasks = bell->trigger.tasks.items;
        assert_int_equal(bell->trigger.tasks.count, 4);
        assert_string_equal(tasks[0].actors.items[0], "bell");
        assert_true(tasks[0].set.colour == 0xFF102030 && tasks[1].score.points == 1);
        assert_string_equal(tasks[2].text, "[ding");
        assert_near(tasks[3].seconds, 2, 0);
        assert_true(vec2_equal(bell->obstacle.outline.points[0], (Vec2){1, 2}));
        assert_true(vec2_equal(bell->obstacle.outline.points[1], (Vec2){30, 40}));
    }
}

static void the_warning_names_what_went_unused(void **state)
{
    Loading *loading = *state;
    load_objects(loading, XML,
                 "<object id='4'/><object name='sign'/><object name='fold' type='pne'/>"
                 "<object type='coin'/><object type='coin'/></objectgroup><imagelayer name='Sky'/>"
                 "<objectgroup name='walls'><object type='control_point'><properties>"
                 "<property name='friction' value='1'/><property name='mass' value='1'/>"
                 "</properties></object>",
                 "");
    assert_string_equal(
        loading->report,
        "a.tmx:1:1: warning: unused: 1 layer (\"Sky\"), 3 objects of no known class "
        "(\"fold\" of class \"pne\", class \"coin\"), 2 objects (id 4, \"sign\"), "
        "2 properties (\"friction\", \"mass\")\n");

    load_objects(loading, XML, repeated(loading, "<object name='tree %d'/>", 1000), "");
    assert_contains(loading->report, "1000 objects (\"tree 0\", \"tree 1\", ");
    assert_contains(loading->report, " and more); no layer is solid");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LOADING_TEST(a_reference_finds_the_object_with_that_id_whatever_its_name),
        LOADING_TEST(a_templates_name_goes_to_its_first_instance_unless_an_object_has_it),
        LOADING_TEST(classes_and_lists_give_the_same_keys_in_xml_and_json),
        LOADING_TEST(the_warning_names_what_went_unused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
