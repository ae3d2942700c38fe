// Holds scripts to the memory that they share, by switching off those that keep the most of it.

#pragma once

#include "world/state/core.h"

// Once a second. It judges by contents alone, so it picks the same tick in every run.
void hoards_review(World *world);
// After each call, for what grows too fast to wait for that.
void hoards_check(World *world);
