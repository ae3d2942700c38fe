// drover path: answers each query on standard input with the shortest path in a scene at tick 0.

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/limits.h"
#include "commands/commands.h"
#include "commands/path_picture.h"
#include "commands/path_queries.h"
#include "os/output.h"
#include "room/run/scene_open.h"
#include "world/world.h"

static const Log LOG = {.program = "drover path"};

static void print_path(Json *json, NavPath path)
{
    json_begin_object(json, NULL);
    if (path.result == NAV_FOUND) {
        json_fixed(json, "length", path.length, 3);
        json_begin_array(json, "points");
        for (uint32_t i = 0; i < path.count; i++) {
            json_begin_array(json, NULL);
            json_fixed(json, NULL, path.points[i].x, 4);
            json_fixed(json, NULL, path.points[i].y, 4);
            json_end_array(json);
        }
        json_end_array(json);
    } else {
        json_text(json, "length", NULL);
        json_text(json, "reason", nav_result_text(path.result));
    }
    json_end_object(json);
    json_print_line(json, stdout);
}

static int answer_queries(Nav *nav, MapGrid grid, float radius, PathPicture *picture)
{
    if (isatty(STDIN_FILENO)) {
        log_info(&LOG, "Type x1 y1 x2 y2 for each path, and Ctrl-D to end.");
    }
    // Whoever is at the other end of a pipe may wait for each answer before asking again.
    struct stat input;
    bool is_file = fstat(STDIN_FILENO, &input) == 0 && S_ISREG(input.st_mode);
    QueryReader reader;
    query_reader_start(&reader, stdin, grid);
    NavQuery query = {.radius = radius, .walker = NO_SLOT};
    Json json = {0};
    Error error;
    QueryRead read = QUERY_END;
    while (!ferror(stdout) &&
           (read = query_reader_next(&reader, &query.from, &query.to, &error)) == QUERY_READ) {
        NavPath path = nav_find_path(nav, query);
        print_path(&json, path);
        if (!is_file) {
            fflush(stdout);
        }
        if (picture) {
            path_picture_add(picture, query, path);
        }
    }
    json_free(&json);
    if (read == QUERY_BAD) {
        log_error(&LOG, "standard input, line %" PRIu64 ": %s", reader.lines.number, error.message);
        return EXIT_BAD_INPUT;
    }
    return EXIT_DONE;
}

static int answer_and_draw(Nav *nav, MapGrid grid, float radius, const char *svg_path)
{
    Error error;
    FILE *file = output_open_file(&(Output){OUTPUT_PATH_PICTURE, .path = svg_path}, &error);
    if (!file) {
        log_error(&LOG, "%s", error.message);
        return EXIT_BAD_INPUT;
    }
    PathPicture picture = path_picture_begin(file, nav, grid.size, radius);
    int status = answer_queries(nav, grid, radius, &picture);
    path_picture_end(&picture);
    bool failed = ferror(file);
    if (fclose(file) != 0 || failed) {
        log_error(&LOG, "cannot write \"%s\": %s", svg_path, strerror(errno));
        return EXIT_FAILED;
    }
    return status;
}

int command_path(int argc, char **argv)
{
    const char *scene_name = NULL, *svg_path = NULL;
    double radius = 0;
    const Flag flags[] = {
        {"radius", "R", "The radius of the body that must fit, in centimetres.", .number = &radius,
         .max = LIMIT_WORLD_SIDE_CM},
        {"svg", "FILE", "Also draw the mesh and the paths.", .text = &svg_path},
        {0},
    };
    CommandLine line = {
        .program = LOG.program,
        .usage = "SCENE [FLAGS] < QUERIES",
        .description =
            "Reads lines of x1 y1 x2 y2, and prints the shortest path for each as\n"
            "{\"length\":...,\"points\":[[x,y],...]} or {\"length\":null,\"reason\":...}.\n"
            "A header and further columns are skipped. A Moving AI scenario is read too.\n",
        .examples = "  echo 1000 7500 14000 7500 | drover path meadow --radius 50 --svg way.svg\n"
                    "  drover path arena.map < arena.map.scen\n",
        .tables = {flags},
        .argument = &scene_name,
    };
    int status;
    if (!flags_parse(&line, argc, argv, &status)) {
        return status;
    }
    if (!scene_name) {
        return flags_complain(line.program, "name the scene to find paths in");
    }
    Scene *scene = scene_open(scene_name, &LOG);
    if (!scene) {
        return EXIT_BAD_INPUT;
    }
    Error error;
    if (!scene_check_outputs(
            scene, (OutputPlan){.outputs = {{OUTPUT_PATH_PICTURE, .path = svg_path}}}, &error)) {
        log_error(&LOG, "%s", error.message);
        scene_free(scene);
        return EXIT_BAD_INPUT;
    }
    WorldOptions options = world_default_options(scene);
    World *world = world_create(scene, &options);
    MapGrid grid = {scene->size, scene->cell};
    status = svg_path ? answer_and_draw(world_nav(world), grid, (float)radius, svg_path)
                      : answer_queries(world_nav(world), grid, (float)radius, NULL);
    world_destroy(world);
    scene_free(scene);
    return flags_finish_output(line.program, status);
}
