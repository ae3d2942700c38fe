// drover check: opens a scene exactly as the other commands do, and goes no further.

#include "commands/commands.h"
#include "room/run/scene_open.h"
#include "room/run/status.h"

int command_check(int argc, char **argv)
{
    const char *scene_name = NULL;
    CommandLine line = {
        .program = "drover check",
        .usage = "SCENE",
        .description =
            "Reports every problem in a scene, as FILE:LINE:COLUMN: error: cause.\n"
            "The exit status is 2 if there is an error, and 0 if there are only warnings.\n",
        .argument = &scene_name,
    };
    int status;
    if (!flags_parse(&line, argc, argv, &status)) {
        return status;
    }
    if (!scene_name) {
        return flags_complain(line.program, "name the scene to check");
    }

    Problems problems = {0};
    Scene *scene = scene_open_quietly(scene_name, &problems);
    scene_log_problems(&problems, &(Log){0});
    uint32_t warnings = problems.warning_count;
    problems_free(&problems);
    if (!scene) {
        return EXIT_BAD_INPUT;
    }
    scene_free(scene);
    if (warnings > 0) {
        printf("%s: ok, with %u warning%s\n", scene_name, warnings, plural(warnings));
    } else {
        printf("%s: ok\n", scene_name);
    }
    return flags_finish_output(line.program, EXIT_DONE);
}
