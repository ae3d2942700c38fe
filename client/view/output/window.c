#include "view/output/window.h"

#include <SDL.h>

#include "base/memory.h"

// A larger window is painted at half its size and stretched, to keep up with the display.
enum {
    MOST_PAINTED_PIXELS = 2560 * 1600
};

struct Window {
    SDL_Window *handle;
    SDL_Renderer *renderer;
    SDL_Texture *texture;
    int width, height; // of the texture
};

// With no display SDL falls back on a driver that shows nothing.
bool window_has_display(void)
{
    bool named = getenv("DISPLAY") || getenv("WAYLAND_DISPLAY") || getenv("SDL_VIDEODRIVER");
    if (!named || SDL_InitSubSystem(SDL_INIT_VIDEO) != 0) {
        return false;
    }
    const char *driver = SDL_GetCurrentVideoDriver();
    return strcmp(driver, "offscreen") != 0 && strcmp(driver, "dummy") != 0;
}

// This runs as the event is queued. By the time that it is read, the keys behind it in the queue
// would have come without their text.
static int take_text_after_enter(void *unused, SDL_Event *event)
{
    (void)unused;
    if (event->type == SDL_KEYDOWN && !SDL_IsTextInputActive() &&
        (event->key.keysym.sym == SDLK_RETURN || event->key.keysym.sym == SDLK_KP_ENTER)) {
        SDL_StartTextInput();
    }
    return 0;
}

void window_stop_text(void)
{
    if (SDL_IsTextInputActive()) {
        SDL_StopTextInput();
    }
}

Window *window_open(int width, int height, Error *error)
{
    SDL_SetHint(SDL_HINT_RENDER_SCALE_QUALITY, "linear");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");

    Window *window = MEMORY_NEW(Window);
    window->handle =
        SDL_CreateWindow("drover", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width, height,
                         SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (window->handle) {
        window->renderer = SDL_CreateRenderer(window->handle, -1, SDL_RENDERER_PRESENTVSYNC);
    }
    if (!window->renderer) {
        error_set(error, "cannot open a window: %s", SDL_GetError());
        window_close(window);
        return NULL;
    }
    SDL_SetWindowMinimumSize(window->handle, 320, 180);
    // Otherwise an input method may take the steering keys for typing.
    SDL_StopTextInput();
    SDL_AddEventWatch(take_text_after_enter, NULL);
    return window;
}

void window_close(Window *window)
{
    if (!window) {
        return;
    }
    if (window->renderer) {
        SDL_DestroyRenderer(window->renderer);
    }
    SDL_DestroyWindow(window->handle);
    free(window);
}

bool window_is_seen(const Window *window)
{
    return !(SDL_GetWindowFlags(window->handle) & SDL_WINDOW_MINIMIZED);
}

void window_fit_canvas(const Window *window, Canvas *canvas)
{
    int width = 0;
    int height = 0;
    SDL_GetRendererOutputSize(window->renderer, &width, &height);
    while (width * height > MOST_PAINTED_PIXELS) {
        width /= 2;
        height /= 2;
    }
    if (width > 0 && height > 0) {
        canvas_resize(canvas, width, height);
    }
}

void window_show(Window *window, const Canvas *canvas)
{
    if (canvas->width != window->width || canvas->height != window->height) {
        window->width = canvas->width;
        window->height = canvas->height;
        SDL_DestroyTexture(window->texture);
        window->texture =
            SDL_CreateTexture(window->renderer, SDL_PIXELFORMAT_RGB888, SDL_TEXTUREACCESS_STREAMING,
                              canvas->width, canvas->height);
        SDL_RenderSetLogicalSize(window->renderer, canvas->width, canvas->height);
    }
    SDL_RenderClear(window->renderer);
    SDL_UpdateTexture(window->texture, NULL, canvas->pixels, canvas->width * (int)sizeof(Colour));
    SDL_RenderCopy(window->renderer, window->texture, NULL, NULL);
    SDL_RenderPresent(window->renderer);
}

double window_frame_seconds(const Window *window)
{
    SDL_DisplayMode mode = {0};
    SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(window->handle), &mode);
    return 0.9 / (mode.refresh_rate > 0 ? mode.refresh_rate : 60);
}

void window_toggle_full_screen(Window *window)
{
    bool full = SDL_GetWindowFlags(window->handle) & SDL_WINDOW_FULLSCREEN;
    SDL_SetWindowFullscreen(window->handle, full ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
}
