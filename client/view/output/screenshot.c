#include "view/output/screenshot.h"

#include <SDL_image.h>
#include <errno.h>
#include <libgen.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/memory.h"

static bool cannot_write(const char *path, const char *cause, Error *error)
{
    return error_set(error, "cannot write %s: %s", path, cause);
}

bool output_is_writable(const char *path, Error *error)
{
    struct stat status;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
        return cannot_write(path, strerror(EISDIR), error);
    }
    if (access(path, W_OK) == 0) {
        return true;
    }
    if (errno != ENOENT || path[0] == '\0') {
        return cannot_write(path, strerror(errno), error);
    }
    char *copy = memory_copy_text(path);
    bool writable = access(dirname(copy), W_OK) == 0 || cannot_write(path, strerror(errno), error);
    free(copy);
    return writable;
}

bool screenshot_save(const Canvas *canvas, const char *path, Error *error)
{
    FILE *file = fopen(path, "wbe");
    if (!file) {
        return cannot_write(path, strerror(errno), error);
    }
    SDL_Surface *painted = SDL_CreateRGBSurfaceWithFormatFrom(
        canvas->pixels, canvas->width, canvas->height, 32, canvas->width * (int)sizeof(Colour),
        SDL_PIXELFORMAT_RGB888);
    SDL_Surface *packed = SDL_ConvertSurfaceFormat(painted, SDL_PIXELFORMAT_RGB24, 0);
    bool saved = (packed && IMG_SavePNG_RW(packed, SDL_RWFromFP(file, SDL_FALSE), 1) == 0) ||
                 cannot_write(path, SDL_GetError(), error);
    SDL_FreeSurface(packed);
    SDL_FreeSurface(painted);

    // SDL_image does not notice a full disk.
    bool lost = ferror(file);
    if (fclose(file) != 0 || lost) {
        return cannot_write(path, strerror(errno), error);
    }
    return saved;
}
