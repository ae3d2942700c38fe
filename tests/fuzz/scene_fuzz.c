// A scene with its scripts and orders, and the first ticks of its world.

#include "fuzz/bundle.h"
#include "fuzz/exercise.h"
#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    exercise_scene(bundle_open(NULL, "scene.yaml", data, size));
    return 0;
}
