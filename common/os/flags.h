// Command lines, from one table that gives parsing, help, environment names and messages.
//
// A row points at the variable that it sets. Whatever that holds beforehand is the default.

#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/array.h"
#include "geometry/vec2.h"

typedef enum ExitStatus {
    EXIT_DONE = 0,
    EXIT_FAILED = 1,    // while running
    EXIT_BAD_INPUT = 2, // or bad usage
    EXIT_UNMET = 99,    // a --require
} ExitStatus;

// The texts point into argv; the caller frees the array.
typedef ARRAY(const char *) FlagTexts;

typedef struct Flag {
    const char *name;       // without its dashes; null ends a table
    const char *value_name; // "FILE"; null for a switch or a choice
    const char *help;

    // Exactly one of these is set, and says what kind of flag it is.
    bool *on; // a switch
    const char **text;
    FlagTexts *texts; // may be repeated
    uint32_t *count;
    uint64_t *wide_count;
    double *number;
    double *seconds; // "2", "150ms", "30s", "5m", "1h"
    Vec2 *point;     // "X,Y"
    int *choice;     // an index into `choices`

    const char *const *choices; // with a null at the end
    double min, max;            // for count, number and seconds; a max of 0 is no limit
    bool *given;                // if set, becomes true when the user gave this flag
    bool from_environment;      // also read as DROVER_NAME, even if the command's others are not
} Flag;

enum {
    FLAG_TABLES = 4
};

typedef struct CommandLine {
    const char *program;     // "drover serve"
    const char *usage;       // what follows the program: "[SCENE] [FLAGS]"
    const char *description; // whole lines, printed above the flags
    const char *examples;    // whole lines, printed below them; may be null
    const Flag *tables[FLAG_TABLES];
    const char **argument; // takes the one word that is not a flag; null if there may be none
    FlagTexts *arguments;  // in its place, takes any number
    bool from_environment; // --max-players may be given as DROVER_MAX_PLAYERS, and so on
} CommandLine;

// Reads argv[1] onward. Returns true to carry on. Otherwise it has answered --help or --version, or
// said what is wrong, and the program ends with `status`.
bool flags_parse(const CommandLine *line, int argc, char **argv, int *status);

// Reports bad usage that only the program can see. Returns EXIT_BAD_INPUT.
__attribute__((format(printf, 2, 3))) int flags_complain(const char *program, const char *format,
                                                         ...);

// Flushes standard output. Returns `status`, or EXIT_FAILED with a message if output was lost.
int flags_finish_output(const char *program, int status);
