// A Tiled map with its tilesets and templates. Each may be XML or JSON, whatever its name.

#include "fuzz/bundle.h"
#include "fuzz/exercise.h"
#include "fuzz/fuzz.h"

static const char SCENE[] = "world: {map: level.tmx}\n"
                            "kinds: {sheep: {flock: {}}}\n";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    exercise_scene(bundle_open(SCENE, "level.tmx", data, size));
    return 0;
}
