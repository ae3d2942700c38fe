// drover: finds the subcommand and hands it the rest of the command line.

#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "commands/commands.h"
#include "scene/scene.h"

typedef struct Command {
    const char *name, *arguments, *summary;
    int (*run)(int argc, char **argv);
} Command;

static const Command COMMANDS[] = {
    {"serve", "[SCENE]", "Host a world for players to join.", command_serve},
    {"simulate", "[SCENE] --duration D", "Run a world with no network, as fast as it can.",
     command_simulate},
    {"new", "DIR", "Start a game of your own.", command_new},
    {"schema", "", "Print the JSON Schema of a scene.", command_schema},
    {"check", "SCENE", "Report every problem in a scene.", command_check},
    {"path", "SCENE [--radius R]", "Find the shortest path for each line of input.", command_path},
    {"orders", "[SCENE]", "List the move orders on offer.", command_orders},
    {"replay", "FILE", "Run a recording again, and verify it.", command_replay},
};

static void print_usage(FILE *file)
{
    const int column = 34;
    fputs("Usage: drover COMMAND [FLAGS]\n\n"
          "An authoritative server for herding games.\n\nCommands:\n",
          file);
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        int used = fprintf(file, "  %s %s", COMMANDS[i].name, COMMANDS[i].arguments);
        fprintf(file, "%*s%s\n", column - used, "", COMMANDS[i].summary);
    }
    fputs("\nSCENE is a .yaml file, a map, or one of these built-in names:\n ", file);
    for (uint32_t i = 0; scene_builtin_name(i); i++) {
        fprintf(file, "%s %s", i ? "," : "", scene_builtin_name(i));
    }
    fputs("\nThe default is " DEFAULT_SCENE
          ". \"drover COMMAND --help\" lists a command's flags.\n",
          file);
}

static int run_command(int argc, char **argv)
{
    Suggestion suggestion = {.typed = argv[0]};
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        if (strcmp(argv[0], COMMANDS[i].name) == 0) {
            return COMMANDS[i].run(argc, argv);
        }
        suggestion_offer(&suggestion, COMMANDS[i].name);
    }
    if (argv[0][0] == '-') {
        return flags_complain("drover", "a command comes first, as in \"drover serve %s\"",
                              argv[0]);
    }
    if (suggestion.best) {
        return flags_complain("drover", "unknown command \"%s\"; did you mean \"%s\"?", argv[0],
                              suggestion.best);
    }
    return flags_complain("drover", "unknown command \"%s\"; to host it, use \"drover serve %s\"",
                          argv[0], argv[0]);
}

int main(int argc, char **argv)
{
    // A closed pipe or a file at its size limit is an error to handle where it is written.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    if (argc < 2) {
        print_usage(stderr);
        return EXIT_BAD_INPUT;
    }
    if (strcmp(argv[1], "help") == 0 && argc > 2) {
        return run_command(2, (char *[]){argv[2], "--help", NULL});
    }
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 ||
        strcmp(argv[1], "help") == 0) {
        print_usage(stdout);
        return flags_finish_output("drover", EXIT_DONE);
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("drover " DROVER_VERSION);
        return flags_finish_output("drover", EXIT_DONE);
    }
    return run_command(argc - 1, argv + 1);
}
