#include "view/sound/speaker.h"

#include <SDL.h>
#include <SDL_mixer.h>
#include <limits.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "base/array.h"
#include "base/embedded.h"
#include "base/memory.h"
#include "media/media.h"
#include "platform/platform.h"
#include "secure/key_file.h"

extern const EmbeddedFile SOUND_FILES[];

enum {
    VOICES = 8,
    VOICES_OF_ONE_SOUND = 3,
    REPEAT_MS = 80, // a sound that starts again sooner would only be louder
    RATE_HZ = 44100,
    BUFFER_FRAMES = 1024,
    DECODED_BYTES = 64 << 20, // past this, those that are not playing are dropped
};

// Of full scale: one voice's, and that of all together.
static const float VOICE_LEVEL = 0.6f, TOTAL_LEVEL = 0.9f;
static const char MUTED_FILE[] = "muted";

typedef struct Decoded {
    FileHash hash;
    Mix_Chunk *chunk; // null if it cannot be decoded
} Decoded;

typedef struct Voice {
    const Mix_Chunk *chunk;
    float gain;
    uint64_t started_ms;
} Voice;

struct Speaker {
    bool is_muted, has_device;
    ARRAY(Decoded) decoded;
    Voice voices[VOICES]; // by SDL_mixer's channel
};

static void open_device(Speaker *speaker)
{
    if (speaker->is_muted || speaker->has_device || SDL_InitSubSystem(SDL_INIT_AUDIO) != 0) {
        return;
    }
    speaker->has_device =
        Mix_OpenAudioDevice(RATE_HZ, AUDIO_S16SYS, 2, BUFFER_FRAMES, NULL, 0) == 0;
    if (speaker->has_device) {
        Mix_AllocateChannels(VOICES);
    }
}

Speaker *speaker_open(bool is_muted)
{
    char path[PATH_MAX];
    Speaker *speaker = MEMORY_NEW(Speaker);
    speaker->is_muted =
        is_muted || (users_state_path(MUTED_FILE, path, sizeof path) && access(path, F_OK) == 0);
    open_device(speaker);
    return speaker;
}

static int count_voices(const Speaker *speaker, const Mix_Chunk *chunk)
{
    int count = 0;
    for (int i = 0; i < VOICES; i++) {
        count += Mix_Playing(i) && speaker->voices[i].chunk == chunk;
    }
    return count;
}

static void drop_idle_sounds(Speaker *speaker)
{
    for (uint32_t i = speaker->decoded.count; i-- > 0;) {
        Mix_Chunk *chunk = speaker->decoded.items[i].chunk;
        if (!chunk || count_voices(speaker, chunk) == 0) {
            Mix_FreeChunk(chunk);
            ARRAY_SWAP_REMOVE(&speaker->decoded, i);
        }
    }
}

void speaker_close(Speaker *speaker)
{
    if (!speaker) {
        return;
    }
    if (speaker->has_device) {
        Mix_HaltChannel(-1);
        drop_idle_sounds(speaker);
        Mix_CloseAudio();
        Mix_Quit();
    }
    ARRAY_FREE(&speaker->decoded);
    free(speaker);
}

bool speaker_is_muted(const Speaker *speaker)
{
    return speaker->is_muted;
}

// Where nothing can be written, it is only forgotten.
static void remember(bool is_muted)
{
    char path[PATH_MAX];
    if (!users_state_path(MUTED_FILE, path, sizeof path)) {
        return;
    }
    if (is_muted) {
        platform_make_private_file(path, "yes\n", &(Error){0});
    } else {
        unlink(path);
    }
}

void speaker_stop(Speaker *speaker)
{
    if (speaker->has_device) {
        Mix_HaltChannel(-1);
    }
}

void speaker_toggle(Speaker *speaker)
{
    speaker->is_muted = !speaker->is_muted;
    remember(speaker->is_muted);
    open_device(speaker);
    speaker_stop(speaker);
}

// Its bytes are null if there is no such sound.
static ArtFile find_file(const Art *art, const char *name)
{
    const ArtFile *own = art_file(art, art_sound(art, name));
    if (own && own->bytes && (own->type == FILE_OGG || own->type == FILE_WAV)) {
        return *own;
    }
    for (const EmbeddedFile *file = SOUND_FILES; file->path; file++) {
        if (strcmp(file->stem, name) == 0) {
            return (ArtFile){.hash = file_hash(file->bytes, file->size),
                             .size = (uint32_t)file->size,
                             .bytes = (const uint8_t *)file->bytes};
        }
    }
    return (ArtFile){0};
}

// A server may send anything. SDL_mixer would also take MIDI and modules, and a sound of any
// length.
static Mix_Chunk *decode(const ArtFile *file)
{
    ArtFile checked = *file;
    bool is_sound = media_check_sound(&checked, &(Error){0});
    return is_sound ? Mix_LoadWAV_RW(SDL_RWFromConstMem(file->bytes, (int)file->size), true) : NULL;
}

static Mix_Chunk *find_chunk(Speaker *speaker, const ArtFile *file)
{
    size_t bytes = 0;
    for (uint32_t i = 0; i < speaker->decoded.count; i++) {
        const Decoded *decoded = &speaker->decoded.items[i];
        if (file_hash_equals(&decoded->hash, &file->hash)) {
            return decoded->chunk;
        }
        bytes += decoded->chunk ? decoded->chunk->alen : 0;
    }
    if (bytes > DECODED_BYTES || speaker->decoded.count >= LIMIT_ART_FILES) {
        drop_idle_sounds(speaker);
    }
    Mix_Chunk *chunk = decode(file);
    ARRAY_PUSH(&speaker->decoded, (Decoded){file->hash, chunk});
    return chunk;
}

// A free channel, or -1 if there is none for this sound just now.
static int find_voice(const Speaker *speaker, const Mix_Chunk *chunk)
{
    int channel = -1;
    for (int i = 0; i < VOICES; i++) {
        const Voice *voice = &speaker->voices[i];
        if (voice->chunk == chunk && SDL_GetTicks64() - voice->started_ms < REPEAT_MS) {
            return -1;
        }
        channel = Mix_Playing(i) ? channel : i;
    }
    return count_voices(speaker, chunk) < VOICES_OF_ONE_SOUND ? channel : -1;
}

// `starting` is a channel that is about to play, or -1.
static void set_volumes(const Speaker *speaker, int starting)
{
    float total = 0;
    for (int i = 0; i < VOICES; i++) {
        total += Mix_Playing(i) || i == starting ? speaker->voices[i].gain : 0;
    }
    float level = total * VOICE_LEVEL > TOTAL_LEVEL ? TOTAL_LEVEL / total : VOICE_LEVEL;
    for (int i = 0; i < VOICES; i++) {
        Mix_Volume(i, (int)(MIX_MAX_VOLUME * level * speaker->voices[i].gain));
    }
}

void speaker_play(Speaker *speaker, const Art *art, const char *name, float gain, float pan)
{
    if (speaker->is_muted || !speaker->has_device) {
        return;
    }
    ArtFile file = find_file(art, name);
    Mix_Chunk *chunk = file.bytes ? find_chunk(speaker, &file) : NULL;
    int channel = chunk ? find_voice(speaker, chunk) : -1;
    if (channel < 0) {
        return;
    }
    speaker->voices[channel] = (Voice){chunk, gain, SDL_GetTicks64()};
    set_volumes(speaker, channel);
    // The same power at any pan, as a browser's StereoPannerNode gives.
    float angle = (pan + 1) * (float)M_PI / 4;
    Mix_SetPanning(channel, (uint8_t)(UINT8_MAX * cosf(angle)), (uint8_t)(UINT8_MAX * sinf(angle)));
    Mix_PlayChannel(channel, chunk, 0);
}

void speaker_update(Speaker *speaker)
{
    if (speaker->has_device) {
        set_volumes(speaker, -1);
    }
}
