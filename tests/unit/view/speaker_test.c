// SDL's disk driver writes what a sound card would be given, so these read the real mixer's output.

#include "unit/testing.h"

#include <SDL.h>
#include <SDL_mixer.h>
#include <unistd.h>

#include "base/memory.h"
#include "view/sound/speaker.h"

static const char OUTPUT[] = "output.raw";
static const Art NO_ART = {0};

// Shares of full scale.
typedef struct Peaks {
    double left, right;
} Peaks;

// Plays all out, and closes it.
static Peaks listen_to(Speaker *speaker)
{
    while (Mix_QuerySpec(NULL, NULL, NULL) && Mix_Playing(-1) > 0) {
        SDL_Delay(1);
    }
    speaker_close(speaker);
    SDL_Quit();
    Peaks peaks = {0};
    FILE *file = fopen(OUTPUT, "rb");
    for (int16_t frame[2]; file && fread(frame, sizeof frame, 1, file) == 1;) {
        peaks.left = fmax(peaks.left, abs(frame[0]) / 32768.0);
        peaks.right = fmax(peaks.right, abs(frame[1]) / 32768.0);
    }
    if (file) {
        fclose(file);
        unlink(OUTPUT);
    }
    return peaks;
}

static Peaks play(const Art *art, const char *name, float gain, float pan)
{
    Speaker *speaker = speaker_open(false);
    speaker_play(speaker, art, name, gain, pan);
    return listen_to(speaker);
}

static void every_built_in_sound_is_heard_and_soft(void **state)
{
    (void)state;
    for (const char *const *name = BUILT_IN_SOUNDS; *name; name++) {
        Peaks peaks = play(&NO_ART, *name, 1, 0);
        assert_true(peaks.left > 0.05 && peaks.left < 0.3);
        assert_near(peaks.left, peaks.right, 0.01);
    }
    assert_near(play(&NO_ART, "no such sound", 1, 0).left, 0, 0);
}

// Two seconds of the highest sample that there is, at the mixer's own rate.
typedef struct Loud {
    char header[44];
    int16_t samples[2 * 44100];
} Loud;

static ArtFile make_loud(Loud *loud, uint8_t number)
{
    memcpy(loud->header,
           "RIFF\x34\xB1\2\0WAVEfmt \x10\0\0\0\1\0\1\0\x44\xAC\0\0\x88\x58\1\0\2\0\x10\0"
           "data\x10\xB1\2\0",
           sizeof loud->header);
    for (size_t i = 0; i < COUNT_OF(loud->samples); i++) {
        loud->samples[i] = INT16_MAX;
    }
    return (ArtFile){
        .hash = {{number}}, .type = FILE_WAV, .size = sizeof *loud, .bytes = (uint8_t *)loud};
}

static void scenes_sound_replaces_a_built_in_once_it_has_come(void **state)
{
    (void)state;
    Loud loud;
    ArtFile file = make_loud(&loud, 1);
    Art art = {
        .files = &file, .file_count = 1, .sounds = &(ArtSound){"click", 1}, .sound_count = 1};
    Peaks peaks = play(&art, "click", 0.5f, -1);
    assert_near(peaks.left, 0.5 * 0.6, 0.01);
    assert_near(peaks.right, 0, 0);

    file.bytes = NULL;
    assert_near(play(&art, "click", 1, 1).right, play(&NO_ART, "click", 1, 1).right, 0);
    file.bytes = (uint8_t *)&loud;
    memset(loud.header + 8, 0, 20);
    assert_near(play(&art, "click", 1, 0).left, 0, 0);
}

// The lower a sound's rate, the more memory the mixer would make of it.
static void sound_that_no_honest_server_would_send_is_not_decoded(void **state)
{
    (void)state;
    Loud loud;
    ArtFile file = make_loud(&loud, 1);
    memcpy(loud.header + 24, (uint8_t[]){0xA0, 0x0F, 0, 0}, 4); // 4,000 Hz
    Art art = {
        .files = &file, .file_count = 1, .sounds = &(ArtSound){"click", 1}, .sound_count = 1};
    assert_near(play(&art, "click", 1, 0).left, 0, 0);
}

static void crowd_of_loud_sounds_never_clips(void **state)
{
    (void)state;
    Loud loud;
    ArtFile files[20];
    ArtSound sounds[20];
    char names[20][2] = {0};
    for (uint8_t i = 0; i < 20; i++) {
        files[i] = make_loud(&loud, i);
        names[i][0] = (char)('a' + i);
        sounds[i] = (ArtSound){names[i], i + 1};
    }
    Art art = {.files = files, .file_count = 20, .sounds = sounds, .sound_count = 20};
    Speaker *speaker = speaker_open(false);
    for (int i = 0; i < 100; i++) {
        speaker_play(speaker, &art, "a", 1, -1);
    }
    assert_true(Mix_Playing(-1) <= 3);
    for (int i = 0; i < 100; i++) {
        speaker_play(speaker, &art, names[i % 20], 1, -1);
    }
    double peak = listen_to(speaker).left;
    assert_true(peak > 0.55 && peak <= 0.9);
}

static void muting_opens_no_device_and_is_remembered(void **state)
{
    (void)state;
    Speaker *speaker = speaker_open(true);
    assert_int_equal(SDL_WasInit(SDL_INIT_AUDIO), 0);
    speaker_toggle(speaker);
    speaker_toggle(speaker);
    speaker_play(speaker, &NO_ART, "bark", 1, 0);
    assert_near(listen_to(speaker).left, 0, 0);

    speaker = speaker_open(false);
    assert_true(speaker_is_muted(speaker));
    speaker_toggle(speaker);
    speaker_play(speaker, &NO_ART, "bark", 1, 0);
    assert_true(listen_to(speaker).left > 0.05);
    assert_true(play(&NO_ART, "bark", 1, 0).left > 0.05);
}

static void with_no_device_it_goes_on_in_silence(void **state)
{
    (void)state;
    setenv("SDL_DISKAUDIOFILE", "no such folder/output.raw", true);
    assert_near(play(&NO_ART, "bark", 1, 0).left, 0, 0);
    setenv("SDL_AUDIODRIVER", "none", true);
    assert_near(play(&NO_ART, "bark", 1, 0).left, 0, 0);
}

int main(void)
{
    char folder[] = "/tmp/drover-speaker-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0) {
        return 1;
    }
    setenv("XDG_STATE_HOME", folder, true);
    setenv("SDL_AUDIODRIVER", "disk", true);
    setenv("SDL_DISKAUDIOFILE", OUTPUT, true);
    setenv("SDL_DISKAUDIODELAY", "1", true);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_built_in_sound_is_heard_and_soft),
        cmocka_unit_test(scenes_sound_replaces_a_built_in_once_it_has_come),
        cmocka_unit_test(sound_that_no_honest_server_would_send_is_not_decoded),
        cmocka_unit_test(crowd_of_loud_sounds_never_clips),
        cmocka_unit_test(muting_opens_no_device_and_is_remembered),
        cmocka_unit_test(with_no_device_it_goes_on_in_silence),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    rmdir("drover");
    rmdir(folder);
    return failures;
}
