#include "view/output/screenshot.h"

#include <SDL_image.h>
#include <errno.h>

#include "os/output.h"

static bool cannot_write(const char *path, const char *cause, Error *error)
{
    return error_set(error, "cannot write %s: %s", path, cause);
}

bool screenshot_save(const Canvas *canvas, const char *path, Error *error)
{
    FILE *file = output_open_file(&(Output){OUTPUT_SCREENSHOT, .path = path}, error);
    if (!file) {
        return false;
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
    bool lost = fflush(file) != 0 || ferror(file) ||
                (saved && !output_sign(fileno(file), OUTPUT_SCREENSHOT));
    if (fclose(file) != 0 || lost) {
        return cannot_write(path, strerror(errno), error);
    }
    return saved;
}
