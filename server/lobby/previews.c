#include "lobby/previews.h"

#include <stdatomic.h>

#include "base/memory.h"
#include "os/clock.h"
#include "os/job_pool.h"
#include "proto/art_codec.h"
#include "replication/replication.h"
#include "scene/scene.h"

enum {
    POSING_TICKS = 2 * TICKS_PER_SECOND, // for spawners to begin, and flocks to gather
    MOST_BYTES = 256 << 10,              // the messages of a huge world are cut short
};

#define MOST_POSING_NS (NS_PER_SECOND / 4) // of processor time

typedef struct Preview {
    const Offer *offer;
    bool is_current; // it is, or is being, made from the scene as that now is
    Job job;

    atomic_bool is_busy; // meanwhile the rest is the job's
    Scene *scene;
    Bytes messages;
    bool is_cut_short;
} Preview;

struct Previews {
    Offers *offers;
    JobPool *thread;
    ARRAY(Preview) items; // never moved
};

static void append_message(Bytes *messages, const uint8_t *data, size_t size)
{
    size_t rest = size;
    for (; rest >= 0x80; rest >>= 7) {
        ARRAY_PUSH(messages, (uint8_t)(rest | 0x80));
    }
    ARRAY_PUSH(messages, (uint8_t)rest);
    bytes_append(messages, data, size);
}

static void keep_message(void *context, Channel channel, const uint8_t *data, size_t size)
{
    (void)channel;
    Preview *preview = context;
    if (preview->is_cut_short) {
        return;
    }
    uint32_t before = preview->messages.count;
    append_message(&preview->messages, data, size);
    if (preview->messages.count > MOST_BYTES) {
        preview->messages.count = before;
        preview->is_cut_short = true;
    }
}

// Each file but the sounds, as one chunk.
static void append_pictures(Bytes *messages, const Art *art)
{
    Bytes packed = {0};
    for (uint32_t number = 1; number <= art->file_count; number++) {
        const ArtFile *file = art_file(art, number);
        if (file->type == FILE_OGG || file->type == FILE_WAV) {
            continue;
        }
        WireFileChunk chunk = DROVER__V1__FILE_CHUNK__INIT;
        chunk.file = number;
        chunk.data = (ProtobufCBinaryData){file->size, (uint8_t *)file->bytes};
        packed.count = 0;
        codec_pack(&SERVER_MESSAGE(FILE_CHUNK, .file_chunk = &chunk).base, &packed);
        append_message(messages, packed.items, packed.count);
    }
    ARRAY_FREE(&packed);
}

static void make(void *context)
{
    Preview *preview = context;
    WorldOptions world_options = world_default_options(preview->scene);
    World *world = world_create(preview->scene, &world_options);
    ReplicationOptions replication_options = replication_default_options();
    Replication *replication = replication_create(&replication_options);

    uint64_t deadline_ns = clock_read_ns(CLOCK_THREAD_CPUTIME_ID) + MOST_POSING_NS;
    for (int i = 0; i < POSING_TICKS && clock_read_ns(CLOCK_THREAD_CPUTIME_ID) < deadline_ns; i++) {
        replication_publish(replication, world_publish(world));
        replication_flush(replication);
        world_step(world, NULL, 0);
    }
    ConnectionOptions spectator =
        replication_default_connection((Carrier){.context = preview, .send = keep_message});
    spectator.is_recording = true;
    spectator.features = FEATURE_BIT(FEATURE_ART);
    replication_connect(replication, &spectator);
    replication_publish(replication, world_publish(world));
    replication_flush(replication);
    if (preview->scene->art.is_public) {
        append_pictures(&preview->messages, &preview->scene->art);
    }

    replication_destroy(replication);
    world_destroy(world);
    scene_free(preview->scene);
    preview->is_busy = false;
}

Previews *previews_create(Offers *offers)
{
    Previews *previews = MEMORY_NEW(Previews);
    *previews = (Previews){offers, .thread = job_pool_create(1)};
    for (uint32_t i = 0; offers_at(offers, i); i++) {
        ARRAY_PUSH(&previews->items, (Preview){.offer = offers_at(offers, i)});
    }
    return previews;
}

void previews_destroy(Previews *previews)
{
    if (!previews) {
        return;
    }
    job_pool_destroy(previews->thread);
    for (uint32_t i = 0; i < previews->items.count; i++) {
        ARRAY_FREE(&previews->items.items[i].messages);
    }
    ARRAY_FREE(&previews->items);
    free(previews);
}

// Null for a scene that a script has led to, which is in no list.
static Preview *find(Previews *previews, const Offer *offer)
{
    for (uint32_t i = 0; i < previews->items.count; i++) {
        if (previews->items.items[i].offer == offer) {
            return &previews->items.items[i];
        }
    }
    return NULL;
}

const Bytes *previews_get(Previews *previews, const Offer *offer)
{
    Preview *preview = find(previews, offer);
    assert(preview);
    if (preview->is_busy) {
        return NULL;
    }
    if (preview->is_current) {
        return &preview->messages;
    }
    preview->is_current = true;
    preview->is_busy = true;
    preview->scene = offers_share(previews->offers, offer);
    preview->messages.count = 0;
    preview->is_cut_short = false;
    preview->job = (Job){.work = make, .context = preview};
    job_pool_add(previews->thread, &preview->job);
    return NULL;
}

void previews_forget(Previews *previews, const Offer *offer)
{
    Preview *preview = previews ? find(previews, offer) : NULL;
    if (preview) {
        preview->is_current = false;
    }
}
