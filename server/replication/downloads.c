#include "replication/downloads.h"

#include <assert.h>

#include "replication/stream.h"

enum {
    CHUNK_WRAPPING_BYTES = 16,
    LEAST_WINDOW_BYTES = 3 << 10,
    // Less than the stream's own window, so that walls and parcels never wait for a file.
    MOST_WINDOW_BYTES = 48 << 10,
    LEAST_PERIOD_TICKS = 4,
    // The least window makes no queue this long on a link that is fit to play on.
    SLOW_CLIENT_TICKS = TICKS_PER_SECOND / 2,
};

static const double WIDEN = 1.4, NARROW = 0.7;
// Of a connection's budget, so that files do not starve however much the frames have to say.
static const double LEAST_SHARE = 0.5;

void file_allowance_renew(FileAllowance *allowance, uint64_t beat)
{
    uint64_t last = allowance->beat;
    if (beat > last && atomic_compare_exchange_strong(&allowance->beat, &last, beat)) {
        allowance->spent_bytes = 0;
    }
}

void downloads_prepare(Broadcast *broadcast, const View *view)
{
    if (broadcast->art_digest != view->art_digest) {
        broadcast->art_digest = view->art_digest;
        broadcast->file_hashes.count = 0;
        for (uint32_t i = 0; i < view->art.file_count; i++) {
            ARRAY_PUSH(&broadcast->file_hashes, view->art.files[i].hash);
        }
    }
}

static bool has_bit(const uint64_t *bits, uint32_t index)
{
    return bits[index / 64] >> index % 64 & 1;
}

static void set_bit(uint64_t *bits, uint32_t index)
{
    bits[index / 64] |= UINT64_C(1) << index % 64;
}

bool downloads_request(Replication *replication, Connection *connection,
                       const WireFileRequest *request)
{
    const Broadcast *broadcast = &replication->broadcast;
    Download *download = &connection->download;
    for (size_t i = 0; i < request->n_hashes; i++) {
        if (request->hashes[i].len != FILE_HASH_BYTES) {
            return false;
        }
        for (uint32_t file = 0; download->knows_art && file < broadcast->file_hashes.count;
             file++) {
            const uint8_t *hash = broadcast->file_hashes.items[file].bytes;
            if (!has_bit(download->asked, file) &&
                memcmp(hash, request->hashes[i].data, FILE_HASH_BYTES) == 0) {
                set_bit(download->asked, file);
                download->waiting_count++;
                replication->has_downloads = true;
            }
        }
    }
    return true;
}

// Pictures come before sounds, and small before large, so that the most is there the soonest.
static uint64_t lateness(const ArtFile *file)
{
    return (uint64_t)(file->type == FILE_OGG || file->type == FILE_WAV) << 32 | file->size;
}

static uint32_t choose_file(const Download *download, const Art *art)
{
    const ArtFile *best = NULL;
    for (uint32_t i = 0; i < art->file_count; i++) {
        if (has_bit(download->asked, i) && !has_bit(download->sent, i) &&
            (!best || lateness(&art->files[i]) < lateness(best))) {
            best = &art->files[i];
        }
    }
    assert(best);
    return (uint32_t)(best - art->files) + 1;
}

// Returns the bytes of the message.
static size_t send_chunk(Connection *connection, const Art *art, size_t most_bytes)
{
    Download *download = &connection->download;
    if (download->file == NO_FILE) {
        download->file = choose_file(download, art);
    }
    const ArtFile *file = art_file(art, download->file);
    size_t left = file->size - download->offset;
    WireFileChunk chunk = DROVER__V1__FILE_CHUNK__INIT;
    chunk.file = download->file;
    chunk.offset = download->offset;
    chunk.data = (ProtobufCBinaryData){left < most_bytes ? left : most_bytes,
                                       (uint8_t *)file->bytes + download->offset};
    download->offset += chunk.data.len;
    if (download->offset == file->size) {
        set_bit(download->sent, download->file - 1);
        download->waiting_count--;
        download->file = download->offset = 0;
    }
    return stream_send_behind_frames(connection, &SERVER_MESSAGE(FILE_CHUNK, .file_chunk = &chunk));
}

static bool has_slow_client(const Download *download)
{
    return download->own_delay > SLOW_CLIENT_TICKS;
}

// The budget backs off only once a queue is long enough for a player to feel. Files must not build
// one, so they have a window of their own, as in LEDBAT (RFC 6817). It is judged once a round trip,
// by the quickest frame of that time: jitter makes some frames late, but a queue makes all late.
static void adjust_window(Download *download, const Budget *budget, Tick now)
{
    if (budget->delay < download->least_delay) {
        download->least_delay = budget->delay;
    }
    if (now < download->period_ends) {
        return;
    }
    bool is_slow =
        download->window_bytes <= LEAST_WINDOW_BYTES && download->least_delay > SLOW_CLIENT_TICKS;
    if (is_slow || download->least_delay < download->own_delay) {
        download->own_delay = download->least_delay;
    }
    Tick usual = has_slow_client(download) ? download->own_delay * 9 / 8 : 0;
    if (download->least_delay > fmax(budget->base_delay + 1, usual)) {
        download->window_bytes *= NARROW;
    } else if (download->has_filled_window) {
        download->window_bytes *= WIDEN;
    }
    download->window_bytes =
        fmin(fmax(download->window_bytes, LEAST_WINDOW_BYTES), MOST_WINDOW_BYTES);
    download->period_ends =
        now + (budget->delay > LEAST_PERIOD_TICKS ? budget->delay : LEAST_PERIOD_TICKS);
    download->least_delay = UINT32_MAX;
    download->has_filled_window = false;
}

// Where frames fill a link, the queue is theirs, and yielding to it would starve the files. So
// files may always have as much in flight as frames do.
static double window_bytes(const Connection *connection)
{
    double frame_bytes = 0;
    for (uint32_t i = 0; i < connection->in_flight.frames.count; i++) {
        frame_bytes += connection->in_flight.frames.items[i].bytes;
    }
    return fmax(connection->download.window_bytes, fmin(frame_bytes, MOST_WINDOW_BYTES));
}

static double spare_bytes(Connection *connection)
{
    const Budget *budget = &connection->budget;
    uint64_t in_flight = connection->in_flight.stream_sent - connection->in_flight.stream_received;
    // A slow client's rate has been cut for a queue that is not there.
    double rate = has_slow_client(&connection->download) ? budget->limit : budget->rate;
    double credit = fmax(budget->frame_credit, rate * LEAST_SHARE);
    double room = window_bytes(connection) - (double)in_flight;
    connection->download.has_filled_window |= room < credit;
    return connection->is_busy ? 0 : fmin(credit, room);
}

static bool is_spent(const FileAllowance *allowance)
{
    return allowance->spent_bytes >= REPLICATION_FILE_BYTES_EACH_TICK;
}

static void serve(Connection *connection, const Art *art, FileAllowance *allowance)
{
    Budget *budget = &connection->budget;
    double least_credit = fmin(budget->frame_credit, 0) - budget->rate * LEAST_SHARE;
    double spare = spare_bytes(connection);
    while (connection->download.waiting_count > 0 && spare >= 2 * CHUNK_WRAPPING_BYTES &&
           !is_spent(allowance)) {
        size_t most = (size_t)fmin(spare, connection->options.mtu_bytes) - CHUNK_WRAPPING_BYTES;
        size_t size = send_chunk(connection, art, most);
        allowance->spent_bytes += size;
        spare -= (double)size;
    }
    budget->frame_credit = fmax(budget->frame_credit, least_credit);
}

// When the allowance runs out, the next tick goes on from the next connection.
void downloads_send(Replication *replication)
{
    if (!replication->has_downloads) {
        return;
    }
    FileAllowance own = {0};
    FileAllowance *allowance = replication->options.files ? replication->options.files : &own;
    uint32_t count = replication->connections.count;
    bool has_more = false;
    uint32_t visited = 0;
    for (; visited < count && !is_spent(allowance); visited++) {
        replication->last_served = (replication->last_served + 1) % count;
        Connection *connection = replication->connections.items[replication->last_served];
        if (connection->download.waiting_count > 0) {
            adjust_window(&connection->download, &connection->budget, replication->now);
            serve(connection, &replication->view->art, allowance);
            has_more |= connection->download.waiting_count > 0;
        }
    }
    // The allowance cannot say whether some were left out: another room may just have renewed it.
    replication->has_downloads = has_more || visited < count;
}
