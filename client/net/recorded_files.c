#include "client_net/recorded_files.h"

#include "base/memory.h"

typedef struct Entry {
    FileHash hash;
    uint32_t block, index;
} Entry;

struct RecordedFiles {
    StoredFile file;
    ARRAY(Entry) entries;
    uint32_t searched_blocks;
    uint32_t block; // the last that was read, and the files in it
    ARRAY(ProtobufCBinaryData) contents;
};

RecordedFiles *recorded_files_open(const char *path)
{
    RecordedFiles *recorded = MEMORY_NEW(RecordedFiles);
    Error unused;
    if (stored_open(&recorded->file, path, STORED_RECORDING, &unused) != STORED_GOOD) {
        recorded->searched_blocks = recorded->file.blocks.count;
    }
    return recorded;
}

void recorded_files_close(RecordedFiles *recorded)
{
    if (recorded) {
        stored_close(&recorded->file);
        ARRAY_FREE(&recorded->entries);
        ARRAY_FREE(&recorded->contents);
        free(recorded);
    }
}

static void list_scene(RecordedFiles *recorded, Drover__V1__SourceFile *const *files, size_t count,
                       ProtobufCBinaryData map)
{
    for (size_t i = 0; i <= count; i++) {
        ProtobufCBinaryData content = i < count ? files[i]->content : map;
        if (content.len > 0 && content.len <= LIMIT_ART_FILE_BYTES) {
            ARRAY_PUSH(&recorded->contents, content);
        }
    }
}

// A damaged block has no files.
static void read_block(RecordedFiles *recorded, uint32_t block)
{
    Error unused;
    recorded->block = block;
    recorded->contents.count = 0;
    if (block == 0) {
        const Drover__V1__RecordingStart *start =
            stored_read(&recorded->file, block, &drover__v1__recording_start__descriptor, &unused);
        if (start) {
            list_scene(recorded, start->files, start->n_files, start->map);
        }
        return;
    }
    const Drover__V1__RecordedTicks *ticks =
        stored_read(&recorded->file, block, &drover__v1__recorded_ticks__descriptor, &unused);
    for (size_t i = 0; ticks && i < ticks->n_steps; i++) {
        const Drover__V1__RecordedStep *step = ticks->steps[i];
        list_scene(recorded, step->files, step->n_files, step->map);
    }
}

static void search_next_block(RecordedFiles *recorded)
{
    read_block(recorded, recorded->searched_blocks++);
    for (uint32_t i = 0; i < recorded->contents.count; i++) {
        ProtobufCBinaryData content = recorded->contents.items[i];
        ARRAY_PUSH(&recorded->entries,
                   (Entry){file_hash(content.data, content.len), recorded->block, i});
    }
}

static const Entry *find(RecordedFiles *recorded, const FileHash *hash)
{
    for (uint32_t i = 0;; i++) {
        while (i == recorded->entries.count) {
            if (recorded->searched_blocks == recorded->file.blocks.count) {
                return NULL;
            }
            search_next_block(recorded);
        }
        if (file_hash_equals(&recorded->entries.items[i].hash, hash)) {
            return &recorded->entries.items[i];
        }
    }
}

static void load(void *context, const FileHash *hash, Bytes *bytes)
{
    RecordedFiles *recorded = context;
    const Entry *entry = find(recorded, hash);
    if (entry && entry->block != recorded->block) {
        read_block(recorded, entry->block);
    }
    if (entry && entry->index < recorded->contents.count) {
        ProtobufCBinaryData content = recorded->contents.items[entry->index];
        bytes_append(bytes, content.data, content.len);
    }
}

FileStore recorded_files_store(RecordedFiles *recorded)
{
    return (FileStore){.context = recorded, .load = load};
}
