// Huge pages for the heap. A thousand connections touch many megabytes at random in each tick, and
// with small pages much of that time goes to walking page tables.

#pragma once

// Some systems give huge pages only to a program that asks. glibc's malloc can ask, but learns that
// it should only from the environment that it starts in. So this runs the process's own command
// again with that setting, and must come before any thread or output.
//
// It returns, with nothing done, in the second run, and wherever the user has set GLIBC_TUNABLES.
// The arguments are those after the program's name.
void huge_pages_restart(int argc, char **argv);
