// The same bytes three ways: as a picture, as a sound, and as a plan by which a server cuts a file
// into chunks, honestly or not. A client must never show a file that differs from its description.

#include <zlib.h>

#include "base/memory.h"
#include "fuzz/fuzz.h"
#include "media/media.h"
#include "session/scene_art.h"

static void check_picture(const uint8_t *data, size_t size)
{
    Error error = {0};
    ArtFile file = {.bytes = data, .size = (uint32_t)size};
    if (media_check_image(&file, &error)) {
        assert(file.width >= 1 && file.width <= LIMIT_IMAGE_SIDE);
        assert(file.height >= 1 && file.height <= LIMIT_IMAGE_SIDE);
    } else {
        assert(error.message[0]);
    }
}

// No mutation gets past a PNG file's checksums by chance.
static void mend_checksums(uint8_t *png, size_t size)
{
    for (size_t at = 8; at + 12 <= size;) {
        size_t length = (size_t)png[at] << 24 | png[at + 1] << 16 | png[at + 2] << 8 | png[at + 3];
        if (length > size - at - 12) {
            return;
        }
        uint32_t sum = (uint32_t)crc32(0, png + at + 4, (uInt)length + 4);
        for (size_t i = 0; i < 4; i++) {
            png[at + 8 + length + i] = (uint8_t)(sum >> (24 - 8 * i));
        }
        at += 12 + length;
    }
}

static void check_files(const SceneArt *held)
{
    for (uint32_t i = 0; i < held->art.file_count; i++) {
        const ArtFile *file = &held->art.files[i];
        FileHash hash = file->bytes ? file_hash(file->bytes, file->size) : file->hash;
        assert(file_hash_equals(&hash, &file->hash));
    }
    ArtProgress progress = scene_art_progress(held);
    assert(progress.bytes <= progress.total_bytes);
}

// Each two bytes of the plan are one message. The top bits of the first choose what is wrong with
// it.
static void assemble(SceneArt *held, const uint8_t *plan, size_t size, Arena *arena)
{
    static const uint8_t TEXT[512] = "one file is the start of the other";
    ArtFile files[] = {{.hash = file_hash(TEXT, 20), .type = FILE_WAV, .size = 20},
                       {.hash = file_hash(TEXT, 40), .type = FILE_OGG, .size = 40}};
    assert(scene_art_apply(held, codec_write_art(&(Art){.files = files, .file_count = 2}, arena)));
    for (size_t i = 0; i + 1 < size && i < 128; i += 2) {
        uint8_t how = plan[i];
        WireFileChunk chunk = DROVER__V1__FILE_CHUNK__INIT;
        chunk.file = how & 3;
        chunk.offset = how & 0x80 ? plan[i + 1] : held->partial.count;
        chunk.data = (ProtobufCBinaryData){plan[i + 1] % 48,
                                           (uint8_t *)TEXT + chunk.offset + (how >> 6 & 1)};
        if ((how & 0x3C) == 0x3C) {
            Art other = {.files = files + how % 2, .file_count = 2U - how % 2};
            assert(scene_art_apply(held, codec_write_art(&other, arena)));
        }
        scene_art_apply_chunk(held, &chunk);
        check_files(held);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    check_picture(data, size);
    if (size > 0 && data[0] == 0x89) {
        uint8_t *png = memcpy(memory_zeroed(size, 1), data, size);
        mend_checksums(png, size);
        check_picture(png, size);
        free(png);
    }
    Error error = {0};
    assert(media_check_sound(&(ArtFile){.bytes = data, .size = (uint32_t)size}, &error) ||
           error.message[0]);

    SceneArt held = {.cache = file_cache_create(NULL)};
    assemble(&held, data, size, &arena);
    scene_art_apply(&held, codec_unpack(&drover__v1__art__descriptor, data, size, &arena));
    check_files(&held);
    scene_art_clear(&held);
    file_cache_destroy(held.cache);
    arena_free(&arena);
    return 0;
}
