// What maps come to. Walls are checked by asking which spots they cover.

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/random.h"
#include "scene/maps/walls.h"
#include "unit/memory_cap.h"
#include "unit/scene/loading.h"

#define TMX(width, height, inside)                                                                 \
    "<map orientation='orthogonal' width='" #width "' height='" #height "'"                        \
    " tilewidth='10' tileheight='10'>\n" inside "</map>"
#define PLAIN_TILES "<tileset firstgid='1' tilewidth='10' tileheight='10'/>\n"
#define WALL_TILES(width, height, csv)                                                             \
    "<layer name='Walls' width='" #width "' height='" #height "'><data encoding='csv'>" csv        \
    "</data></layer>"
#define WALL_OBJECTS(objects) "<objectgroup name='collision'>" objects "</objectgroup>"
// Its one tile is solid only in the left part of its top row.
#define CORNER_TILES                                                                               \
    "<tileset firstgid='1' tilewidth='10' tileheight='10'><tile id='0'><objectgroup>"              \
    "<object x='0' y='0' width='4' height='2'/></objectgroup></tile></tileset>"

static const Scene *load_map(Loading *loading, const char *path, const char *text)
{
    put_file(loading, path, text);
    return load(loading, arena_format(&loading->arena, "world: {map: %s}", path));
}

static bool outline_covers(const Outline *outline, Vec2 spot)
{
    bool inside = false;
    for (uint32_t i = 0; outline->thickness == 0 && i < outline->count; i++) {
        Vec2 a = outline->points[i], b = outline->points[(i + 1) % outline->count];
        inside ^= (a.y > spot.y) != (b.y > spot.y) &&
                  spot.x < a.x + (spot.y - a.y) / (b.y - a.y) * (b.x - a.x);
    }
    return inside;
}

// How many solids cover the spot.
static int cover(const Scene *scene, float x, float y)
{
    int count = 0;
    for (const WallChunk *chunk = scene->walls; chunk < scene->walls + scene->wall_count; chunk++) {
        for (uint32_t i = 0; box_contains(chunk->bounds, (Vec2){x, y}) && i < chunk->solid_count;
             i++) {
            count += outline_covers(&chunk->solids[i], (Vec2){x, y});
        }
    }
    return count;
}

// How many edges along an axis pass through the spot.
static int edges_through(const Scene *scene, float x, float y)
{
    int count = 0;
    for (const WallChunk *chunk = scene->walls; chunk < scene->walls + scene->wall_count; chunk++) {
        for (uint32_t i = 0; box_contains(chunk->bounds, (Vec2){x, y}) && i < chunk->edge_count;
             i++) {
            Edge edge = chunk->edges[i];
            count += box_contains(box_include((Box){edge.a, edge.a}, edge.b), (Vec2){x, y});
        }
    }
    return count;
}

static void merged_walls_equal_the_grid_tile_for_tile(void **state)
{
    enum {
        WIDTH = 67,
        HEIGHT = 35
    };
    Loading *loading = *state;
    for (uint32_t density = 1; density < 10; density += 4) {
        Random random = random_stream(density, 0);
        char grid[HEIGHT][WIDTH + 1];
        for (int i = 0; i < HEIGHT * (WIDTH + 1); i++) {
            const char *tiles = random_below(&random, 10) < density ? "@TW" : ".GS";
            grid[i / (WIDTH + 1)][i % (WIDTH + 1)] = i % (WIDTH + 1) == WIDTH ? '\n' : tiles[i % 3];
        }
        const Scene *scene = load_map(
            loading, "a.map",
            arena_format(&loading->arena, "type octile\r\nheight %d\nWidth %d \nmap\n%.*s\n",
                         HEIGHT, WIDTH, (int)sizeof grid, (const char *)grid));
        assert_true(vec2_equal(scene->size, (Vec2){100 * WIDTH, 100 * HEIGHT}));
        for (int i = 0; i < WIDTH * HEIGHT; i++) {
            int x = i % WIDTH, y = i / WIDTH;
            bool solid = strchr("@TW", grid[y][x]);
            bool left = x > 0 ? strchr("@TW", grid[y][x - 1]) != NULL : solid;
            bool above = y > 0 ? strchr("@TW", grid[y - 1][x]) != NULL : solid;
            assert_int_equal(cover(scene, 100 * x + 50, 100 * y + 50), solid);
            assert_int_equal(edges_through(scene, 100 * x, 100 * y + 50), solid != left);
            assert_int_equal(edges_through(scene, 100 * x + 50, 100 * y), solid != above);
        }
    }
}

static void a_block_of_tiles_is_one_rectangle_and_corners_touch_exactly(void **state)
{
    const Scene *scene = load_map(
        *state, "a.tmx",
        TMX(5, 5,
            PLAIN_TILES WALL_TILES(5, 5, "0,0,0,0,0, 0,1,1,0,0, 0,1,1,0,0, 0,0,0,1,0, 0,0,0,0,0")));
    assert_true(scene->wall_count == 1 && scene->walls->solid_count == 2 &&
                scene->walls->edge_count == 8);
    assert_int_equal(edges_through(scene, 300, 300), 4);
}

static void the_worst_large_map_has_chunks_that_can_be_sent(void **state)
{
    Loading *loading = *state;
    const char *rows = arena_format(&loading->arena, "%s\n%s\n", repeated(loading, "@.", 512),
                                    repeated(loading, ".@", 512));
    const Scene *scene = load_map(loading, "a.map",
                                  arena_format(&loading->arena, "height 1024\nwidth 1024\nmap\n%s",
                                               repeated(loading, rows, 512)));
    assert_int_equal(scene->wall_count, 32 * 32);
    for (uint32_t i = 0; i < scene->wall_count; i++) {
        assert_int_equal(scene->walls[i].solid_count, 512);
        assert_in_range(scene->walls[i].edge_count, 1, WALL_CHUNK_CORNERS);
    }
}

static void every_encoding_gives_the_same_walls(void **state)
{
    // The tiles 1, 0, 0 and 1, the last one flipped.
    static const char *const DATA[] = {
        "><tile gid='1'/><tile/><tile gid='0'/><tile gid='2147483649'/>",
        "encoding='csv'>\r\n1,0,\r\n0,2147483649\r\n",
        "encoding='base64'>\n AQAAAAAAAAAAAAAAAQAAgA==\n",
        "encoding='base64' compression='zlib'>eJxjZEAARgaGBgAApACD",
        "encoding='base64' compression='gzip'>H4sIAAAAAAACA2NkQABGBoYGAIE+1xcQAAAA",
        "encoding='base64' compression='zstd'>KLUv/SAQZQAAMAEAAQAAgAEAG8AC",
    };
    Loading *loading = *state;
    for (size_t i = 0; i < COUNT_OF(DATA); i++) {
        const Scene *scene = load_map(
            loading, "a.TMX",
            arena_format(
                &loading->arena,
                TMX(2, 2,
                    PLAIN_TILES
                    "<layer name='SOLID' visible='0' width='2' height='2'><data %s</data></layer>"),
                DATA[i]));
        assert_string_equal(loading->report, "");
        for (int tile = 0; tile < 4; tile++) {
            assert_int_equal(cover(scene, tile % 2 ? 150 : 50, tile >= 2 ? 150 : 50),
                             tile % 3 == 0);
        }
    }
}

static void collision_shapes_flip_with_their_tile(void **state)
{
    // By the flags x, y and diagonal: where the spot (35, 10) of the unflipped tile ends up.
    static const Vec2 SPOTS[] = {{35, 10}, {10, 35}, {35, 90}, {10, 65},
                                 {65, 10}, {90, 35}, {65, 90}, {90, 65}};
    Loading *loading = *state;
    for (uint32_t flags = 0; flags < 8; flags++) {
        const Scene *scene =
            load_map(loading, "a.tmx",
                     arena_format(&loading->arena, TMX(2, 1, CORNER_TILES WALL_TILES(2, 1, "0,%u")),
                                  flags << 29 | 1));
        for (uint32_t i = 0; i < 8; i++) {
            assert_int_equal(cover(scene, 100 + SPOTS[i].x, SPOTS[i].y), i == flags);
        }
    }
}

static void objects_stand_and_turn_as_tiled_draws_them(void **state)
{
    static const struct {
        const char *object;
        Vec2 covered, free;
    } CASES[] = {
        {"<object x='50' y='50' width='20' height='10' rotation='90'/>", {450, 690}, {600, 550}},
        {"<object x='50' y='50' width='20' height='10'><ellipse/></object>",
         {690, 550},
         {530, 505}},
        {"<object x='50' y='50' width='40' height='10'><capsule/></object>",
         {560, 505},
         {505, 505}},
        {"<object x='50' y='50'><polygon points='0,0 20,0 2,2 0,20'/></object>",
         {510, 510},
         {560, 560}},
        {"<object gid='2' x='50' y='50' width='20' height='10'/>", {690, 410}, {510, 510}},
        {"<object gid='2' x='50' y='50' rotation='90'/>", {590, 590}, {510, 490}},
        {"<object gid='3' x='50' y='50'/>", {460, 540}, {560, 440}},
        {"<object gid='2147483649' x='50' y='50' width='20' height='20'/>", {630, 330}, {510, 310}},
        {"<object template='parts/slab.tx' x='50' y='50' height='30'/>", {510, 210}, {510, 190}},
    };
    Loading *loading = *state;
    put_file(loading, "parts/slab.tx",
             "<template><tileset firstgid='7' source='set.tsj'/><object gid='7' width='5' "
             "height='5'/></template>");
    put_file(loading, "parts/set.tsj",
             "{\"type\": \"tileset\", \"tilewidth\": 10, \"tileheight\": 10}");
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const Scene *scene = load_map(
            loading, "a.tmx",
            arena_format(
                &loading->arena,
                TMX(10, 10,
                    "<tileset firstgid='3' objectalignment='center'/>" CORNER_TILES WALL_OBJECTS(
                        "%s")),
                CASES[i].object));
        assert_int_equal(cover(scene, CASES[i].covered.x, CASES[i].covered.y), 1);
        assert_int_equal(cover(scene, CASES[i].free.x, CASES[i].free.y), 0);
    }
}

static void a_polyline_is_a_fence_and_text_is_nothing(void **state)
{
    Loading *loading = *state;
    const Scene *scene = load_map(
        loading, "a.tmx",
        TMX(9, 9,
            WALL_OBJECTS(
                "<object x='1' y='1'><polyline points='0,0 9,0 9,9'/></object>"
                "<object width='9' height='9'><text>Hi</text></object><object><point/></object>")));
    assert_true(scene->wall_count == 1 && scene->walls->solid_count == 1);
    assert_true(scene->walls->edge_count == 2 && scene->walls->edges[1].radius == 10);
    assert_string_equal(loading->report, "a.tmx:1:1: warning: unused: 2 objects (on line 2)\n");
}

static void groups_pass_on_their_offsets_and_solidity(void **state)
{
    put_file(
        *state, "a.tmx",
        TMX(4, 4,
            PLAIN_TILES WALL_TILES(1, 1, "1") "<group name='Hedges' offsetx='10' "
                                              "offsety='-3'><group offsetx='5' offsety='13'>"
                                              "<layer width='1' height='1'><data "
                                              "encoding='csv'>1</data></layer></group></group>"));
    const Scene *scene = load(*state, "world: {map: {file: a.tmx, cell: 10, solid: Hedges}}");
    assert_true(cover(scene, 16, 11) && cover(scene, 24, 19));
    assert_false(cover(scene, 14, 11) || cover(scene, 5, 5));
    expect_problem(*state, "world: {map: {file: a.tmx, solid: [Hedge]}}",
                   "1:36: error: a.tmx has no layer \"Hedge\"; did you mean");
}

static void an_infinite_map_starts_at_the_origin(void **state)
{
    const Scene *scene = load_map(
        *state, "a.tmj",
        "{\"infinite\": true, \"width\": 1, \"height\": 1, \"tilewidth\": 10, \"tileheight\": 20,"
        " \"tilesets\": [{\"firstgid\": 1}], \"layers\": ["
        " {\"type\": \"tilelayer\", \"properties\": [{\"name\": \"collidable\", \"value\": true}], "
        "\"chunks\": ["
        "  {\"x\": -4, \"y\": -2, \"width\": 2, \"height\": 1, \"data\": [0, 1]},"
        "  {\"x\": 2, \"y\": 0, \"width\": 2, \"height\": 1, \"data\": [1, 0]}]},"
        " {\"type\": \"objectgroup\", \"objects\": [{\"class\": \"control_point\", \"x\": 0, "
        "\"y\": 0}]}]}");
    assert_true(vec2_equal(scene->size, (Vec2){800, 300}));
    assert_true(cover(scene, 150, 50) && cover(scene, 650, 250) && !cover(scene, 50, 50));
    assert_true(vec2_equal(scene->actors.items[0]->at, (Vec2){400, 200}));
}

static void objects_with_a_class_become_actors(void **state)
{
    Loading *loading = *state;
    put_file(loading, "barn.tx",
             "<template><object type='Spawner' width='20' height='10'><properties>"
             "<property name='spawner.kind' value='sheep'/><property name='spawner.count' "
             "value='1'/></properties></object></template>");
    put_file(loading, "a.tmx",
             TMX(20, 20,
                 WALL_OBJECTS(
                     "<object id='1' name='barn' template='barn.tx' x='10' y='10'><properties>"
                     " <property name='spawner.count' type='int' value='30'/><property "
                     "name='friction' value='1'/></properties></object>"
                     "<object id='2' name='door' type='obstacle' x='50' y='50' width='20' "
                     "height='4' rotation='90'/>"
                     "<object id='3' name='dolly' class='sheep' x='5' y='6'><point/><properties>"
                     " <property name='tags' value='[a, b]'/><property name='color' type='color' "
                     "value='#ff102030'/>"
                     " <property name='attach.to' type='object' value='2'/><property "
                     "name='properties.code' value='12'/>"
                     " <property name='flock' type='class'><properties><property name='fear' "
                     "value='3'/></properties></property>"
                     "</properties></object>")));
    const Scene *scene = load(loading, "world: {map: a.tmx}\nkinds: {sheep: {flock: }}");
    assert_contains(loading->report, "unused: 1 property (\"friction\")");
    assert_int_equal(scene->wall_count, 0);

    const ActorDef *barn = find_actor(scene, "barn"), *door = find_actor(scene, "door"),
                   *dolly = find_actor(scene, "dolly");
    assert_true(barn->spawner.count == 30 && vec2_equal(barn->at, (Vec2){200, 150}));
    assert_true(vec2_equal(barn->spawner.spread.size, (Vec2){200, 100}));
    assert_true(door->heading == 90 && vec2_equal(door->at, (Vec2){480, 600}));
    assert_true(vec2_equal(door->obstacle.outline.points[0], (Vec2){-100, -20}));
    assert_true(dolly->tags.count == 2 && dolly->colour == 0xFF102030 && dolly->flock.fear == 3);
    assert_string_equal(dolly->attach.to, "door");
    assert_true(value_equal(dolly->properties.items[0].value, value_text("12")));
}

#define PACKED(compression, text)                                                                  \
    TMX(2, 2,                                                                                      \
        PLAIN_TILES                                                                                \
        "<layer name='x' width='2' height='2'><data encoding='base64' compression='" compression   \
        "'>" text "</data></layer>")

#define ROUTE_WITH(property)                                                                       \
    TMX(1, 1,                                                                                      \
        WALL_OBJECTS("<object type='route'><properties><property " property                        \
                     "/></properties></object>"))
#define JSON_MAP(keys)                                                                             \
    "{\"width\": 9, \"height\": 9, \"tilewidth\": 10, \"tileheight\": 10, " keys "}"

static void shapes_give_areas_and_classes_give_keys_in_json(void **state)
{
    const Scene *scene = load_map(
        *state, "a.tmj",
        JSON_MAP("\"layers\": [{\"type\": \"objectgroup\", \"objects\": ["
                 "{\"type\": \"trigger\", \"width\": 20, \"height\": 10},"
                 "{\"type\": \"trigger\", \"width\": 20, \"height\": 20, \"ellipse\": true},"
                 "{\"type\": \"player_start\", \"width\": 30, \"height\": 10, \"properties\": ["
                 " {\"name\": \"net\", \"type\": \"class\", \"value\": {\"priority\": 3}}]}]}]"));
    const ActorDef *const *actors = scene->actors.items;
    assert_true(actors[0]->trigger.half_width == 100 && actors[0]->trigger.half_height == 50);
    assert_true(actors[1]->trigger.radius == 100);
    assert_true(vec2_equal(actors[2]->player_start.spread.size, (Vec2){300, 100}));
    assert_true(actors[2]->net.priority == 3);
}

static void a_tile_that_is_drawn_at_the_grids_size_shrinks_its_shapes(void **state)
{
    const Scene *scene = load_map(
        *state, "a.tmx",
        TMX(1, 1,
            "<tileset firstgid='1' tilewidth='20' tileheight='20' tilerendersize='grid'>"
            "<tile id='0'><objectgroup><object width='10' height='10'/></objectgroup></tile>"
            "</tileset>" WALL_TILES(1, 1, "1")));
    assert_true(cover(scene, 45, 45) && !cover(scene, 55, 45) && !cover(scene, 45, 55));
}

static void bad_maps_name_the_file_and_the_cause(void **state)
{
    static const struct {
        const char *path, *text, *expected;
    } CASES[] = {
        {"a.map", "", "a.map:1:1: error: a Moving AI map starts with"},
        {"a.map", "height 2\nwidth 2\nmap\n..\n", "a.map:4:1: error: the file is cut off"},
        {"a.map", "height 2\nwidth 2\nmap\n...\n..\n", "a.map:4:1: error: this row has 3 tiles"},
        {"a.map", "height 1\nwidth 2\nmap\n..\n..\n", "more rows"},
        {"a.map", "height -1\nwidth 2\nmap\n", "whole number"},
        {"a.map", "height 10000\nwidth 10000\nmap\n.\n", "this row has 1 tiles"},
        {"a.map", "height 10001\nwidth 1\nmap\n", "past the limit of 10 km"},
        {"a.tmx", "", "a.tmx:1:1: error: this is an empty file"},
        {"a.tmx", "<tileset/>", "not a Tiled map"},
        {"a.tmx", "<map width='1'>\n<layer", "a.tmx:2:1: error: the file is cut off"},
        {"a.tmx", "<!DOCTYPE map [<!ENTITY a 'b'>]><map/>", "declares an entity"},
        {"a.tmx",
         "<map orientation='isometric' width='1' height='1' tilewidth='1' tileheight='1'/>",
         "this map is isometric"},
        {"a.tmx", "<map width='1' height='1' tilewidth='0' tileheight='1'/>",
         "\"tilewidth\" must be"},
        {"a.tmx", TMX(1, 1, "<tileset firstgid='1' source='gone.tsx'/>"),
         "a.tmx:2:1: error: cannot read the tileset \"gone.tsx\""},
        {"a.tmx", TMX(1, 1, WALL_OBJECTS("<object template='gone.tx'/>")),
         "cannot read the template"},
        {"a.tmx", TMX(1, 1, WALL_OBJECTS("<object x='1,5'/>")), "no comma"},
        {"a.tmx", TMX(1, 1, WALL_OBJECTS("<object><polygon points='0,0 9,9 9,0 0,9'/></object>")),
         "crosses itself"},
        {"a.tmx", TMX(1, 1, WALL_OBJECTS("<object width='1e9' height='1'/>")),
         "past the limit of 20 km"},
        {"a.tmx",
         TMX(1, 1,
             WALL_OBJECTS("<object type='route'><properties>\n<property name='raduis' "
                          "value='1'/></properties></object>")),
         "a.tmx:3:1: error: unknown key \"raduis\""},
        {"a.tmx", TMX(2, 2, PLAIN_TILES WALL_TILES(2, 2, "1,0,1")),
         "\"Walls\", it has 3 tiles, but its size calls for 4"},
        {"a.tmx", TMX(1, 1, PLAIN_TILES WALL_TILES(1, 1, "1,0")), "more than the 1 tiles"},
        {"a.tmx", TMX(1, 1, PLAIN_TILES WALL_TILES(1, 1, "4294967296")), "no tile's number"},
        {"a.tmx", TMX(1, 1, WALL_TILES(1, 1, "5")), "warning: no tileset has the tile 5"},
        {"a.tmx", TMX(1, 1, WALL_TILES(8192, 8192, "0")), "it has 1 tiles"},
        {"a.tmx", TMX(1, 1, WALL_TILES(8192, 8193, "0")), "past the limit of 67108864"},
        {"a.map", "height 0\nwidth 2\nmap\n", "the map is empty"},
        {"a.tmx", "\n\n<map height='1' tilewidth='1' tileheight='1'/>",
         "a.tmx:3:1: error: \"width\" is missing"},
        {"a.tmx", TMX(1, 1, WALL_TILES(-1, 1, "")), "a whole number from 0"},
        {"a.tmx", TMX(1, 1, "<layer width='1' height='1'><data encoding='hex'/></layer>"),
         "neither csv nor base64"},
        {"a.tmx", TMX(1, 1, WALL_OBJECTS("<object><polygon points='0,0 9'/></object>")),
         "pairs of numbers"},
        {"a.tmx", TMX(1, 1, WALL_OBJECTS("<object><polygon points='0,5,0,5'/></object>")),
         "pairs of numbers"},
        {"a.tmx",
         TMX(1, 1, WALL_OBJECTS("<object name='a' type='route'/><object name='a' type='route'/>")),
         "warning: an earlier object is named \"a\" too"},
        {"a.tmx", ROUTE_WITH("name='attach.to' type='object' value='7'"),
         "refers to object 7, which is not in the map"},
        {"a.tmx", ROUTE_WITH("name='tags' value='[a'"), "the value of \"tags\" is not valid"},
        {"a.tmj", JSON_MAP("\"layers\": {}"), "a list, as Tiled has written"},
        {"a.tmj", JSON_MAP("\"tilesets\": [{\"firstgid\": 1, \"source\": []}]"), "must be a path"},
        {"a.tmx", PACKED("", "AAA*"), "no place in base64"},
        {"a.tmx", PACKED("lzma", "AAAA"), "none of gzip, zlib and zstd"},
        {"a.tmx", PACKED("zlib", "eJxjZEAARgaGBg=="), "zlib data is damaged: it is cut off"},
        {"a.tmx", PACKED("zstd", "KLUv/SAQZQAAMAEAAQAAgA=="),
         "zstd data is damaged: it is cut off"},
        {"a.tmx", PACKED("zstd", "KLUv/aAgoQcAVAAAEAAAAQD7/znAAgIAEAACABAAAwkNAA=="),
         "more than the 4 tiles"},
        {"a.tmj", "{\"width\": 1,\n\"layers\": [", "a.tmj:2:11: error: the file is cut off"},
        {"a.tmj",
         "{\"width\": 1, \"height\": 1, \"tilewidth\": 1, \"tileheight\": 1, \"x\": \"{\\\"\", "
         "\"layers\": [\n"
         " {\"type\": \"tilelayer\", \"width\": 1, \"height\": 1, \"data\": [-1]}]}",
         "a.tmj:2:2: error: in the layer"},
    };
    Loading *loading = *state;
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        put_file(loading, CASES[i].path, CASES[i].text);
        expect_problem(loading, arena_format(&loading->arena, "world: {map: %s}", CASES[i].path),
                       CASES[i].expected);
    }
}

static void a_template_cannot_make_a_small_map_huge(void **state)
{
    Loading *loading = *state;
    put_file(loading, "a.tx",
             arena_format(&loading->arena,
                          "<template><object type='route'><properties><property name='name' "
                          "value='%s'/></properties></object></template>",
                          repeated(loading, "long", 100000)));
    put_file(loading, "a.tmx",
             arena_format(&loading->arena, TMX(1, 1, WALL_OBJECTS("%s")),
                          repeated(loading, "<object template='a.tx'/>", 10000)));
    expect_problem(loading, "world: {map: a.tmx}", "templates and tiles expand past the limit");
}

static Scene *load_outside_map(Loading *loading, const char *path)
{
    Problems problems = {0};
    Scene *scene = scene_load(path, &problems);
    if (!scene) {
        fail_msg("%s", problems_describe(&problems));
    }
    problems_free(&problems);
    ARRAY_PUSH(&loading->scenes, scene);
    return scene;
}

// The same map again, with all of some layers solid.
static const Scene *with_solid_layers(Loading *loading, const Scene *bare, const char *layers)
{
    for (uint32_t i = 0; i < bare->file_count; i++) {
        put_file(loading, bare->files[i]->path, bare->files[i]->bytes);
    }
    return load(loading, arena_format(&loading->arena, "world: {map: {file: '%s', solid: [%s]}}",
                                      bare->files[0]->path, layers));
}

static void outside_maps_are_the_same_as_xml_and_as_json(void **state)
{
    static const char *const MAPS[][2] = {
        {"sti/tmx/objects", "Object Layer 1"},
        {"sti/tmx/ortho-inf", "Tile Layer 1, Object Layer 1"},
        {"sticker-knight/sandbox", "ground, game, castle, bounds"},
        {"tmxlite/maps/platform", "TestGroup, Objects"},
    };
    Loading *loading = *state;
    const char *folder = getenv("DROVER_TEST_MAPS");
    if (!folder || access(arena_format(&loading->arena, "%s/tiled", folder), F_OK) != 0) {
        puts("skipped: DROVER_TEST_MAPS names no folder with tiled/");
        skip();
    }
    for (size_t i = 0; i < COUNT_OF(MAPS); i++) {
        const Scene *forms[2];
        for (int form = 0; form < 2; form++) {
            const char *path =
                arena_format(&loading->arena, "%s/tiled/%s.tm%c", folder, MAPS[i][0], "xj"[form]);
            forms[form] = with_solid_layers(loading, load_outside_map(loading, path), MAPS[i][1]);
        }
        assert_true(vec2_equal(forms[0]->size, forms[1]->size) && forms[0]->wall_count > 0);
        assert_int_equal(forms[0]->wall_count, forms[1]->wall_count);
        for (uint32_t j = 0; j < forms[0]->wall_count; j++) {
            const WallChunk *xml = &forms[0]->walls[j], *json = &forms[1]->walls[j];
            assert_int_equal(xml->edge_count, json->edge_count);
            assert_memory_equal(xml->edges, json->edges, xml->edge_count * sizeof(Edge));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LOADING_TEST(merged_walls_equal_the_grid_tile_for_tile),
        LOADING_TEST(a_block_of_tiles_is_one_rectangle_and_corners_touch_exactly),
        LOADING_TEST(the_worst_large_map_has_chunks_that_can_be_sent),
        LOADING_TEST(every_encoding_gives_the_same_walls),
        LOADING_TEST(collision_shapes_flip_with_their_tile),
        LOADING_TEST(objects_stand_and_turn_as_tiled_draws_them),
        LOADING_TEST(a_polyline_is_a_fence_and_text_is_nothing),
        LOADING_TEST(groups_pass_on_their_offsets_and_solidity),
        LOADING_TEST(an_infinite_map_starts_at_the_origin),
        LOADING_TEST(objects_with_a_class_become_actors),
        LOADING_TEST(shapes_give_areas_and_classes_give_keys_in_json),
        LOADING_TEST(a_tile_that_is_drawn_at_the_grids_size_shrinks_its_shapes),
        LOADING_TEST(bad_maps_name_the_file_and_the_cause),
        LOADING_TEST(a_template_cannot_make_a_small_map_huge),
        LOADING_TEST(outside_maps_are_the_same_as_xml_and_as_json),
    };
    cap_memory(256);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
