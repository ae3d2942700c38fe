// The subcommands of drover. Each takes the words from its own name onward, and returns the
// program's exit status.

#pragma once

#include "os/flags.h"

#define DEFAULT_SCENE "meadow"

int command_serve(int argc, char **argv);
int command_simulate(int argc, char **argv);
int command_new(int argc, char **argv);
int command_schema(int argc, char **argv);
int command_check(int argc, char **argv);
int command_path(int argc, char **argv);
int command_orders(int argc, char **argv);
int command_replay(int argc, char **argv);
