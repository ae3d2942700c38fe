// A Tiled map with its tilesets and templates. Each may be XML or JSON, whatever its name.

#include <assert.h>

#include "fuzz/bundle.h"
#include "fuzz/exercise.h"
#include "fuzz/fuzz.h"
#include "proto/backdrop_codec.h"

static const char SCENE[] = "world: {map: level.tmx}\n"
                            "kinds: {sheep: {flock: {}}}\n";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Scene *scene = bundle_open(SCENE, "level.tmx", data, size);
    const ArtFile *backdrop = scene ? art_file(&scene->art, scene->art.map) : NULL;
    if (backdrop) { // whatever the server makes of a map, clients must take
        Arena arena = {0};
        assert(backdrop_read(backdrop->bytes, backdrop->size, &arena));
        arena_free(&arena);
    }
    exercise_scene(scene);
    return 0;
}
