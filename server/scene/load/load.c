// A scene's top-level keys, and the order in which its parts are bound: kinds and orders first,
// since actors are made from them, and the checks of the whole last.

#include <assert.h>
#include <stdatomic.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/memory.h"
#include "scene/checks/checks.h"
#include "scene/keys/letter_case.h"
#include "scene/keys/tables.h"
#include "scene/load/includes.h"
#include "scene/maps/map.h"
#include "scene/scene.h"
#include "scene/yaml_tree.h"

typedef struct LoadedScene {
    Scene scene; // first, so that a scene's address is its holder's
    Arena arena;
    atomic_uint shares; // besides the first
} LoadedScene;

static bool read_format(Binder *binder, const Key *key, const Node *node, void *field)
{
    (void)field;
    double format;
    if (node->type == NODE_SCALAR && parse_number(node->text, &format) && format == 1) {
        return true;
    }
    return refuse_value(binder, key->name, node, "1, the only format that this drover reads");
}

static const Key WORLD_KEYS[] = {
    {"size", read_vec2, offsetof(Scene, size), .range = {1, LIMIT_WORLD_SIDE_CM}},
    {"map", .table = MAP_KEYS, .form = FORM_TABLE},
    {"colour", read_colour, .offset = offsetof(Scene, art.ground)},
    {"night", read_float, offsetof(Scene, art.night), "0", .range = {0, 1}},
    {0},
};

static const Key GAME_KEYS[] = {
    {"round_seconds", read_float, offsetof(GameDef, round_seconds), "300", .range = {0.1, 1e9}},
    {"goal", read_float, offsetof(GameDef, goal), "0.9", .range = {0.001, 1}},
    {"teams", read_names, offsetof(GameDef, teams), .range = {0, LIMIT_TEAMS}},
    {"seats", read_int, offsetof(GameDef, seats), .range = {1, LIMIT_ACTORS}},
    {"vote", read_bool, offsetof(GameDef, has_vote), .fallback = "true"},
    {.name = "script", .form = FORM_PATH},
    {0},
};

const Key SCENE_KEYS[] = {
    {"format", read_format, .fallback = "1", .range = {1, 1}, .form = FORM_WHOLE},
    {"name", read_name, .offset = offsetof(Scene, name)},
    {"seed", read_seed, offsetof(Scene, seed), .fallback = "1"},
    {.name = "include", .form = FORM_PATHS},
    {"world", read_table, .table = WORLD_KEYS, .required = true},
    {"controls", read_controls, offsetof(Scene, controls), GIVEN(Scene, controls.is_declared),
     .table = CONTROLS_KEYS, .form = FORM_TABLE},
    {"looks", read_looks, offsetof(Scene, art), .range = {0, LIMIT_LOOKS}, .table = LOOK_KEYS,
     .form = FORM_LOOKS},
    {"sounds", read_sounds, offsetof(Scene, art), .range = {0, LIMIT_SOUNDS}, .form = FORM_SOUNDS},
    {.name = "kinds", .form = FORM_KINDS},
    {.name = "actors", .form = FORM_ACTORS},
    {.name = "sections", .form = FORM_SECTIONS},
    {"game", read_table, offsetof(Scene, game), GIVEN(Scene, game.present), .table = GAME_KEYS},
    {0},
};

static int compare_order_scripts(const void *a, const void *b)
{
    return strcmp(((const OrderScript *)a)->type, ((const OrderScript *)b)->type);
}

// One beside the scene takes the place of a built-in script of the same name.
static void load_order_scripts(Binder *binder, Scene *scene, const SceneFile *own)
{
    Paths paths = {0};
    files_list(binder->files, path_beside(binder->arena, own->path, "orders/"), ".lua", &paths);
    files_list(binder->files, BUILTIN_FOLDER "orders/", ".lua", &paths);
    OrderScript *scripts = ARENA_NEW(binder->arena, OrderScript, paths.count);
    uint32_t count = 0;
    NameMap types = {0};
    for (uint32_t i = 0; i < paths.count; i++) {
        Place place = {paths.items[i], 1, 1};
        const char *type = path_stem(binder->arena, paths.items[i]);
        if (order_type_named(type) != ORDER_CUSTOM) {
            problems_error(binder->problems, place, "\"%s\" is a built-in order; rename the file",
                           type);
        } else if (check_name(binder, "order",
                              &(Node){NODE_SCALAR, .place = place, .text = type}) &&
                   name_map_add(&types, type, i) == i) {
            const SceneFile *file = files_open(binder->files, paths.items[i], "order", place);
            scripts[count] = (OrderScript){type, file};
            count += file != NULL;
        }
    }
    qsort(scripts, count, sizeof *scripts, compare_order_scripts);
    scene->order_scripts = scripts;
    scene->order_script_count = count;
    name_map_free(&types);
    ARRAY_FREE(&paths);
}

typedef struct WrittenSection {
    const char *name;
    const Node *actors;
} WrittenSection;

static int compare_sections(const void *a, const void *b)
{
    return strcmp(((const WrittenSection *)a)->name, ((const WrittenSection *)b)->name);
}

static void bind_sections(Binder *binder, Scene *scene, const Node *node)
{
    if (node->type != NODE_MAP && node->type != NODE_EMPTY) {
        refuse_value(binder, "sections", node, "a map from each section's name to its actors");
        return;
    }
    WrittenSection *written = ARENA_NEW(binder->arena, WrittenSection, node->count);
    for (uint32_t i = 0; i < node->count; i++) {
        check_name(binder, "sections", node->keys[i]);
        written[i] = (WrittenSection){node->keys[i]->text, node->items[i]};
    }
    qsort(written, node->count, sizeof *written, compare_sections);

    SectionDef *sections = ARENA_NEW(binder->arena, SectionDef, node->count);
    for (uint32_t i = 0; i < node->count; i++) {
        sections[i].name = binder->context.section = written[i].name;
        read_actors(binder, &(Key){.name = written[i].name}, written[i].actors,
                    &sections[i].actors);
    }
    binder->context.section = NULL;
    scene->sections = sections;
    scene->section_count = node->count;
}

static void check_teams(Binder *binder, NameList teams, const Node *game)
{
    for (uint32_t i = 0; i < teams.count; i++) {
        for (uint32_t j = 0; j < i; j++) {
            if (strcmp(teams.items[i], teams.items[j]) == 0) {
                problems_error(binder->problems, node_get(game, "teams")->place,
                               "the team \"%s\" is listed twice", teams.items[i]);
            }
        }
    }
}

static void check_world(Binder *binder, const Node *world)
{
    if (world && node_get(world, "size") && node_get(world, "map")) {
        problems_error(binder->problems, node_get(world, "size")->place,
                       "a map gives the world its size; keep \"size\" or \"map\", not both");
    } else if (world && world->type != NODE_SCALAR && world->count == 0) {
        problems_error(binder->problems, world->place, "\"world\" needs a \"size\" or a \"map\"");
    }
}

// Adds a list of actors, if there is one, to those that the scene has.
static void bind_placed(Binder *binder, Scene *scene, const Node *list)
{
    ActorList more = {0};
    if (list) {
        read_actors(binder, find_key(SCENE_KEYS, "actors"), list, &more);
    }
    uint32_t count = scene->actors.count;
    const ActorDef **all = ARENA_NEW(binder->arena, const ActorDef *, count + more.count);
    for (uint32_t i = 0; i < count + more.count; i++) {
        all[i] = i < count ? scene->actors.items[i] : more.items[i - count];
    }
    scene->actors = (ActorList){all, count + more.count};
}

// The referee is a hidden actor that has nothing but its script.
static void bind_referee(Binder *binder, Scene *scene, const Node *script)
{
    const Node *keys = node_with(binder->arena, NULL, "script", script);
    keys = node_with(binder->arena, keys, "hidden",
                     node_scalar(binder->arena, script->place, "true", false));
    assert(scene->actors.count == 0);
    bind_placed(binder, scene, node_list(binder->arena, script->place, &keys, 1));
    scene->game.referee = scene->actors.items[0];
}

// A map on its own stands for the scene that says only `world: {map: FILE}`.
static const Node *read_root(Arena *arena, const SceneFile *file, Problems *problems)
{
    bool may_be_scene =
        path_has_extension(file->path, ".json") && !strstr(file->bytes, "\"tilewidth\"");
    if (!map_is_path(file->path) || may_be_scene) {
        const Node *root = yaml_tree_read(arena, file, problems);
        return root ? keys_in_lower_case(arena, root) : NULL;
    }
    const Node *name = node_scalar(arena, (Place){file->path, 1, 1}, path_name(file->path), true);
    return node_with(arena, NULL, "world", node_with(arena, NULL, "map", name));
}

// Reads the map that a scene's `map` key gives, once its kinds are bound. Sets the scene's size
// and walls, and returns a list of the keys of the map's actors; or null if there is an error.
// `tile_looks` gets one for each of those actors.
static const Node *map_load(Binder *binder, const Node *scene_keys, const Node *keys, Scene *scene,
                            Bytes *tile_looks)
{
    Map map = {.binder = binder, .scene_keys = scene_keys};
    uint32_t earlier_errors = binder->problems->error_count;
    keys = keys->type == NODE_SCALAR ? node_with(binder->arena, NULL, "file", keys) : keys;
    bind_defaults(binder, MAP_KEYS, &map);
    bool fine = bind_table(binder, "map", keys, MAP_KEYS, &map);
    if (!check_required(binder, "map", keys, MAP_KEYS) || !fine) {
        return NULL;
    }

    map.walls = (Walls){.arena = binder->arena, .cell = map.cell};
    (path_has_extension(map.file->path, ".map") ? moving_ai_read : tiled_read)(&map);
    if (binder->problems->error_count == earlier_errors &&
        !walls_make_chunks(&map.walls, &scene->walls, &scene->wall_count)) {
        problems_error(binder->problems, (Place){map.file->path, 1, 1},
                       "the map's walls are past the limit of %d corners", LIMIT_WALL_CORNERS);
    }
    scene->size = map.walls.size;
    scene->cell = map.cell;
    const Node *actors = node_list(binder->arena, keys->place, map.actors.items, map.actors.count);
    *tile_looks = map.actor_looks;
    map_keep_backdrop(&map);
    walls_free(&map.walls);
    ARRAY_FREE(&map.actors);
    return binder->problems->error_count == earlier_errors ? actors : NULL;
}

static bool is_all_built_in(const Scene *scene)
{
    bool all = true;
    for (uint32_t i = 0; i < scene->file_count; i++) {
        all &= file_is_built_in(scene->files[i]);
    }
    return all;
}

// The map's actors are the last. A tile is no key of theirs, so the world is the same without it.
static void give_tile_looks(Binder *binder, Scene *scene, Bytes looks)
{
    scene->art_digest = hash_bytes(0, looks.items, looks.count);
    assert(looks.count <= scene->actors.count);
    for (uint32_t i = 0; i < looks.count; i++) {
        const ActorDef *def = scene->actors.items[scene->actors.count - looks.count + i];
        binder->drafts.items[def->id].def->tile_look = looks.items[i];
    }
}

static void bind_scene(Binder *binder, Scene *scene, const SceneFile *file, const Node *root)
{
    if (root->type != NODE_MAP) {
        problems_error(binder->problems, root->place,
                       "%s; the smallest scene is \"world: {size: [5000, 5000]}\"",
                       root->type == NODE_EMPTY ? "the file is empty" : "a scene is a map of keys");
        return;
    }
    char name[LIMIT_NAME_BYTES + 1];
    text_copy(name, sizeof name, path_stem(binder->arena, file->path));
    scene->name = text_is_utf8(name, strlen(name)) ? arena_copy_text(binder->arena, name) : "scene";

    bind_defaults(binder, SCENE_KEYS, scene);
    bind_table(binder, "scene", root, SCENE_KEYS, scene);
    check_required(binder, "scene", root, SCENE_KEYS);
    check_world(binder, node_get(root, "world"));
    check_teams(binder, scene->game.teams, node_get(root, "game"));

    load_order_scripts(binder, scene, file);
    scene->kinds = declare_kinds(binder, node_get(root, "kinds"));
    scene->herder = find_kind(scene, "herder");
    bind_kinds(binder);
    const Node *map = node_get(node_get(root, "world"), "map");
    Bytes tile_looks = {0};
    const Node *map_actors = map ? map_load(binder, root, map, scene, &tile_looks) : NULL;
    const Node *referee = node_get(node_get(root, "game"), "script");
    if (referee) {
        bind_referee(binder, scene, referee);
    }
    bind_placed(binder, scene, node_get(root, "actors"));
    bind_placed(binder, scene, map_actors);
    if (scene->art.map != NO_FILE && binder->problems->error_count == 0) {
        give_tile_looks(binder, scene, tile_looks);
    }
    ARRAY_FREE(&tile_looks);
    if (node_get(root, "sections")) {
        bind_sections(binder, scene, node_get(root, "sections"));
    }
    bind_variants(binder);
    scene->definitions = list_definitions(binder);
    // Without its map, every name that the map gives would be faulted too.
    if (!map || map_actors) {
        check_scene(binder);
    }
}

static Scene *load(Files files, const char *path)
{
    LoadedScene *loaded = MEMORY_NEW(LoadedScene);
    Scene *scene = &loaded->scene;
    Arena *arena = files.arena = &loaded->arena;
    Problems *problems = files.problems;
    uint32_t earlier_errors = problems->error_count;
    Binder binder = {
        .scene = scene, .files = &files, .art = &scene->art, .arena = arena, .problems = problems};

    const SceneFile *file = files_open(&files, path, "scene", (Place){path, 1, 1});
    const Node *root = file ? read_root(arena, file, problems) : NULL;
    root = root ? includes_merge(&binder, root) : NULL;
    if (root) {
        scene->include_count = files.opened.count - 1;
        bind_scene(&binder, scene, file, root);
    }
    scene->order_count = binder.orders.count;
    scene->art_digest = hash_combine(scene->art_digest, art_digest(&scene->art));
    scene->orders = arena_copy(arena, binder.orders.items, scene->order_count * sizeof(OrderDef *));
    files_hand_over(&files, scene);
    scene->art.is_public = is_all_built_in(scene);
    binder_free(&binder);
    files_free(&files);

    if (!root || problems->error_count > earlier_errors) {
        scene_free(scene);
        return NULL;
    }
    return scene;
}

static const char *builtin_named(const char *name)
{
    uint32_t index = 0;
    while (scene_builtin_name(index) && strcasecmp(scene_builtin_name(index), name) != 0) {
        index++;
    }
    return scene_builtin_name(index);
}

bool scene_is_builtin(const char *name_or_path)
{
    return builtin_named(name_or_path) || files_have_built_in(name_or_path);
}

Scene *scene_load(const char *name_or_path, Problems *problems)
{
    Files files = {.problems = problems};
    const char *builtin = builtin_named(name_or_path);
    if (builtin) {
        return load(files, arena_format(&problems->arena, BUILTIN_FOLDER "%s.yaml", builtin));
    }
    if (strpbrk(name_or_path, "./") || access(name_or_path, F_OK) == 0) {
        return load(files, name_or_path);
    }
    Suggestion suggestion = {.typed = name_or_path};
    const char *names = "";
    for (uint32_t i = 0; scene_builtin_name(i); i++) {
        const char *name = scene_builtin_name(i);
        suggestion_offer(&suggestion, name);
        names = arena_format(&problems->arena, "%s%s%s", names, i > 0 ? ", " : "", name);
    }
    problems_error(problems, (Place){0}, "\"%.200s\" is neither a file nor a built-in scene (%s)%s",
                   name_or_path, names, did_you_mean(&(Binder){.problems = problems}, &suggestion));
    return NULL;
}

Scene *scene_load_files(const SceneFile *files, uint32_t file_count, Problems *problems)
{
    if (file_count == 0) {
        problems_error(problems, (Place){0}, "there is no scene file");
        return NULL;
    }
    return load((Files){.problems = problems, .given = files, .given_count = file_count},
                files[0].path);
}

Scene *scene_share(const Scene *scene)
{
    LoadedScene *loaded = (LoadedScene *)scene;
    loaded->shares++;
    return &loaded->scene;
}

void scene_free(Scene *scene)
{
    if (scene && ((LoadedScene *)scene)->shares-- == 0) {
        arena_free(&((LoadedScene *)scene)->arena);
        free(scene);
    }
}
