// A Moving AI map, with an actor that finds its way across it.

#include "fuzz/bundle.h"
#include "fuzz/exercise.h"
#include "fuzz/fuzz.h"

static const char SCENE[] = "world: {map: grid.map}\n"
                            "actors:\n"
                            "- {name: goal, at: [750, 550], control_point: {}}\n"
                            "- {at: [50, 50], radius: 30, route: {points: goal}}\n";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    exercise_scene(bundle_open(SCENE, "grid.map", data, size));
    return 0;
}
