// What libFuzzer calls. A target states what must hold with assert(), which is never compiled out.

#pragma once

#include <assert.h>
#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);

// And what it offers.
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);
