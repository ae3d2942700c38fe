// A checkpoint of the farm: read, resumed, and played on with bots and a client.

#include <unistd.h>

#include "fuzz/bundle.h"
#include "fuzz/fuzz.h"
#include "fuzz/house.h"
#include "fuzz/parts.h"
#include "fuzz/sealed.h"

enum {
    TICKS = 6
};

// A part that is raw, or a block, takes the place of all the others.
static void write_file(const Sealed *file, const uint8_t *data, size_t size)
{
    Checkpoint checkpoint = {0};
    Bytes *const others[] = {&checkpoint.bots, &checkpoint.access, &checkpoint.built_in_files};
    Part part;
    for (Parts rest = {data, data + size}; parts_next(&rest, &part);) {
        if (part.kind >= PART_BOTS && part.kind <= PART_BUILT_IN_FILES) {
            bytes_append(others[part.kind - PART_BOTS], part.bytes, part.size);
        }
    }
    sealed_join_world(data, size, &checkpoint.world);
    sealed_write(file, data, size);
    if (lseek(file->descriptor, 0, SEEK_CUR) == 0) {
        checkpoint_write(file->descriptor, &checkpoint);
    }
    checkpoint_free(&checkpoint);
}

static bool resume(const Checkpoint *checkpoint, Error *error)
{
    Scene *scene = bundle_load("farm");
    Arena arena = {0};
    checkpoint_recall_scripts(checkpoint, scene, &arena);
    checkpoint_recall_files(checkpoint, scene, &arena, &(uint32_t){0});
    arena_free(&arena);
    House *house = house_open(scene, (RunOptions){.bots = 1, .resume = checkpoint}, error);
    if (!house) {
        return false;
    }
    for (int tick = 0; tick < TICKS; tick++) {
        house_tick(house);
    }
    run_hash(room_run(house->room));
    house_close(house);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Sealed file = sealed_open();
    write_file(&file, data, size);
    Checkpoint checkpoint = {0};
    Error error = {0};
    bool is_taken = checkpoint_read(file.path, &checkpoint, &error) == STORED_GOOD &&
                    (sealed_world_is_large(&checkpoint.world) || resume(&checkpoint, &error));
    assert(is_taken || error.message[0]);
    checkpoint_free(&checkpoint);
    close(file.descriptor);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    return parts_mutate(data, size, most, seed);
}
