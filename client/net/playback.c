// A keyframe starts a stretch that one session can be fed from its first message. Neighbouring
// stretches share a tick, so any moment lies between two pictures of the same stretch.

#include "client_net/playback.h"

#include "base/memory.h"
#include "client_net/recorded_files.h"
#include "stored/stored_file.h"

struct Playback {
    char *path;
    StoredFile file;
    ReplicaEvents events;
    Tick first_tick, last_tick;
    RecordedFiles *recorded_files;
    FileCache *files;

    Session *session;  // null until something is shown, and after a failure
    uint32_t keyframe; // the block that it began with
    uint32_t next_block;
    const Drover__V1__RecordedTicks *ticks; // of the block before that
    size_t next_picture;
    Tick fed_until; // the tick after the newest that the session has
};

static bool has_pictures(const Block *block)
{
    return block->kind == BLOCK_KEYFRAME || block->kind == BLOCK_TICKS;
}

static bool find_span(Playback *playback, Error *error)
{
    const StoredFile *file = &playback->file;
    if (file->blocks.count < 2 || file->blocks.items[1].kind != BLOCK_KEYFRAME) {
        return error_set(error, "%s is cut short before its first tick", playback->path);
    }
    uint32_t last = file->blocks.count - 1;
    while (!has_pictures(&file->blocks.items[last])) {
        last--;
    }
    // The ticks in a block's header can be trusted once it has been read.
    Error unused;
    while (last > 1 &&
           !stored_read(&playback->file, last, &drover__v1__recorded_ticks__descriptor, &unused)) {
        last--;
    }
    playback->first_tick = file->blocks.items[1].first_tick;
    playback->last_tick = file->blocks.items[last].last_tick;
    if (!stored_read(&playback->file, 1, &drover__v1__recorded_ticks__descriptor, error)) {
        return false;
    }
    // Ticks are used as doubles.
    return (playback->first_tick <= playback->last_tick && playback->last_tick < UINT64_C(1)
                                                                                     << 53) ||
           error_set(error, "%s is damaged: it claims to run from tick %llu to tick %llu",
                     playback->path, (unsigned long long)playback->first_tick,
                     (unsigned long long)playback->last_tick);
}

Playback *playback_open(const char *path, ReplicaEvents events, Error *error)
{
    Playback *playback = MEMORY_NEW(Playback);
    *playback = (Playback){.path = memory_copy_text(path), .events = events};
    if (stored_open(&playback->file, playback->path, STORED_RECORDING, error) != STORED_GOOD ||
        !find_span(playback, error)) {
        playback_close(playback);
        return NULL;
    }
    playback->recorded_files = recorded_files_open(playback->path);
    FileStore store = recorded_files_store(playback->recorded_files);
    playback->files = file_cache_create(&store);
    return playback;
}

static void drop_session(Playback *playback)
{
    session_destroy(playback->session);
    playback->session = NULL;
}

void playback_close(Playback *playback)
{
    if (playback) {
        drop_session(playback);
        file_cache_destroy(playback->files);
        recorded_files_close(playback->recorded_files);
        stored_close(&playback->file);
        free(playback->path);
        free(playback);
    }
}

Tick playback_first_tick(const Playback *playback)
{
    return playback->first_tick;
}

Tick playback_last_tick(const Playback *playback)
{
    return playback->last_tick;
}

static uint32_t find_keyframe(const Playback *playback, Tick tick)
{
    const Block *blocks = playback->file.blocks.items;
    uint32_t found =
        playback->session && blocks[playback->keyframe].first_tick <= tick ? playback->keyframe : 1;
    for (uint32_t i = found; i < playback->file.blocks.count && blocks[i].first_tick <= tick; i++) {
        found = blocks[i].kind == BLOCK_KEYFRAME ? i : found;
    }
    return found;
}

static void start_stretch(Playback *playback, uint32_t keyframe)
{
    drop_session(playback);
    playback->session = session_create(
        &(SessionOptions){.spectator = true, .events = playback->events, .files = playback->files},
        0);
    playback->keyframe = playback->next_block = keyframe;
    playback->ticks = NULL;
    playback->fed_until = 0;
}

static bool feed_picture(Playback *playback, Error *error)
{
    while (!playback->ticks || playback->next_picture == playback->ticks->n_pictures) {
        playback->ticks = stored_read(&playback->file, playback->next_block++,
                                      &drover__v1__recorded_ticks__descriptor, error);
        playback->next_picture = 0;
        if (!playback->ticks) {
            return false;
        }
    }
    const Drover__V1__RecordedPicture *picture =
        playback->ticks->pictures[playback->next_picture++];
    for (size_t i = 0; i < picture->n_messages; i++) {
        session_receive(playback->session, picture->messages[i].data, picture->messages[i].len,
                        (double)picture->tick / TICKS_PER_SECOND);
    }
    playback->fed_until = picture->tick + 1;
    const SessionStatus *status = session_status(playback->session);
    return status->state == SESSION_JOINED ||
           error_set(error, "%s cannot be shown at tick %llu: %s", playback->path,
                     (unsigned long long)picture->tick, status->refusal_text);
}

const Session *playback_show(Playback *playback, double tick, Error *error)
{
    tick = fmin(fmax(tick, (double)playback->first_tick), (double)playback->last_tick);
    uint32_t keyframe = find_keyframe(playback, (Tick)tick);
    Tick wanted = (Tick)ceil(tick);
    if (!playback->session || keyframe != playback->keyframe || wanted + 1 < playback->fed_until) {
        start_stretch(playback, keyframe);
    }
    while (playback->fed_until <= wanted) {
        if (!feed_picture(playback, error)) {
            drop_session(playback);
            return NULL;
        }
    }
    return playback->session;
}
