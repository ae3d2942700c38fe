// No shell is involved, and the path goes to ffmpeg behind "file:", so that whatever a file is
// called, its name is never read as a command, an option or a URL.

#include "view/output/video.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"

typedef struct Format {
    const char *extension;
    OutputKind kind;
    int frames_per_second;
    const char *options[12];
} Format;

static const Format FORMATS[] = {
    // x264 refuses an odd size.
    {".mp4",
     OUTPUT_MP4,
     30,
     {"-vf", "crop=trunc(iw/2)*2:trunc(ih/2)*2", "-pix_fmt", "yuv420p", "-preset", "veryfast",
      "-movflags", "+faststart", "-f", "mp4"}},
    // A GIF counts in hundredths of a second. A palette for each frame, where one for all of them
    // would have ffmpeg hold the whole video in memory.
    {".gif",
     OUTPUT_GIF,
     20,
     {"-vf", "split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1:dither=none",
      "-f", "gif"}},
};

struct Video {
    const char *path;
    const Format *format;
    pid_t encoder;
    int descriptor; // holds the file for ffmpeg, which opens it by name
    FILE *pipe;
    uint64_t frames;
};

static const Format *format_of(const char *path)
{
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < COUNT_OF(FORMATS); i++) {
        if (strcasecmp(extension, FORMATS[i].extension) == 0) {
            return &FORMATS[i];
        }
    }
    return NULL;
}

bool video_choose_kind(Output *output, Error *error)
{
    const Format *format = format_of(output->path);
    if (!format) {
        return error_set(error, "a video's name must end in .mp4 or .gif, and \"%s\" does not",
                         output->path);
    }
    output->kind = format->kind;
    return true;
}

// Returns 0 or an errno.
static int start_encoder(Video *video, int input, int width, int height)
{
    char size[32];
    char rate[16];
    char output[PATH_MAX + sizeof "file:"];
    snprintf(size, sizeof size, "%dx%d", width, height);
    snprintf(rate, sizeof rate, "%d", video->format->frames_per_second);
    snprintf(output, sizeof output, "file:%s", video->path);

    const char *words[32] = {"ffmpeg",     "-loglevel", "error", "-y",          "-f",
                             "rawvideo",   "-pix_fmt",  "bgr0",  "-video_size", size,
                             "-framerate", rate,        "-i",    "pipe:0"};
    size_t count = 0;
    while (words[count]) {
        count++;
    }
    for (const char *const *option = video->format->options; *option; option++) {
        words[count++] = *option;
    }
    words[count] = output;

    // In a process group of its own, Ctrl+C does not reach it: it ends when its input does.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    int failure =
        posix_spawnp(&video->encoder, words[0], &actions, &attributes, (char **)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return failure;
}

static int await_encoder(const Video *video)
{
    int status = 0;
    while (waitpid(video->encoder, &status, 0) < 0 && errno == EINTR) {
    }
    return status;
}

Video *video_open(const char *path, int width, int height, Error *error)
{
    const Format *format = format_of(path);
    assert(format);
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        error_set(error, "cannot make a pipe for ffmpeg: %s", strerror(errno));
        return NULL;
    }
    Video *video = MEMORY_NEW(Video);
    *video = (Video){.path = path, .format = format, .descriptor = -1};
    int failure = start_encoder(video, ends[0], width, height);
    close(ends[0]);
    if (failure != 0) {
        error_set(error, "--video needs the program ffmpeg: %s",
                  failure == ENOENT ? "it is not installed" : strerror(failure));
    } else if ((video->descriptor = output_open(&(Output){format->kind, .path = path}, error)) <
               0) {
        // It opens its output only once it has had a frame, or its input has ended.
        kill(video->encoder, SIGKILL);
        await_encoder(video);
    }
    if (video->descriptor < 0) {
        close(ends[1]);
        free(video);
        return NULL;
    }
    // Fewer, larger hand-overs; the default size works too.
    fcntl(ends[1], F_SETPIPE_SZ, 1 << 20);
    video->pipe = fdopen(ends[1], "wb");
    return video;
}

double video_next_frame_s(const Video *video)
{
    return (double)video->frames / video->format->frames_per_second;
}

bool video_add(Video *video, const Canvas *canvas, double time_s)
{
    size_t count = (size_t)canvas->width * canvas->height;
    for (; video_next_frame_s(video) <= time_s; video->frames++) {
        if (fwrite(canvas->pixels, sizeof(Colour), count, video->pipe) != count) {
            return false;
        }
    }
    return true;
}

bool video_close(Video *video, Error *error)
{
    if (!video) {
        return true;
    }
    bool sent = !ferror(video->pipe);
    sent = fclose(video->pipe) == 0 && sent;
    bool finished = (await_encoder(video) == 0 && sent) ||
                    error_set(error, "ffmpeg could not make %s", video->path);
    if (!output_sign(video->descriptor, video->format->kind) && finished) {
        finished = error_set(error, "cannot write %s: %s", video->path, strerror(errno));
    }
    close(video->descriptor);
    free(video);
    return finished;
}
