// A recording has no clock to keep up with. In a window it plays by the wall's; into files it is
// stepped as fast as it can be painted, so that no frame is missed and every run gives the same.

#include "os/clock.h"
#include "view/output/screenshot.h"
#include "view/output/video.h"
#include "view/output/window.h"
#include "view/replay.h"
#include "view/run.h"

// A screenshot is led up to by so much, for vehicles to wear their tracks and lines to be said.
static const double LEAD_IN_S = 30;
// The viewer takes a time of 0 for "not yet".
static const double EPOCH_S = 1;

// Returns false to quit.
static bool read_events(Replay *replay, Viewer *viewer, Window *window)
{
    bool going = true;
    SDL_Event event;
    while (SDL_PollEvent(&event)) {
        Press press = controls_read(&viewer->controls, &event);
        going &= !(press.down && press.command == COMMAND_QUIT);
        if (press.down && press.command == COMMAND_FULL_SCREEN) {
            window_toggle_full_screen(window);
        } else if (!replay_press(replay, viewer, press)) {
            viewer_press(viewer, press);
        }
    }
    return going;
}

static bool play_in_window(const RunOptions *options, Replay *replay, Viewer *viewer, Error *error)
{
    Window *window = window_open(options->width, options->height, error);
    bool good = window != NULL;
    double end_s = options->duration_s > 0 ? clock_now_seconds() + options->duration_s : INFINITY;
    while (good && clock_now_seconds() < end_s) {
        double now_s = clock_now_seconds();
        good = replay_update(replay, viewer, now_s, error);
        if (!read_events(replay, viewer, window)) {
            break;
        }
        if (window_is_seen(window)) {
            window_fit_canvas(window, &viewer->canvas);
            viewer_paint(viewer);
            Easel easel = viewer_easel(viewer);
            replay_draw(replay, &easel);
            window_show(window, &viewer->canvas);
        }
        double spare_s = now_s + window_frame_seconds(window) - clock_now_seconds();
        SDL_Delay((uint32_t)(fmax(spare_s, 0) * 1000));
    }
    window_close(window);
    return good;
}

static bool play_into_files(const RunOptions *options, Replay *replay, Viewer *viewer, Error *error)
{
    double length_s = replay_seconds_left(replay);
    length_s = options->duration_s > 0 ? fmin(options->duration_s, length_s) : length_s;
    Video *video = NULL;
    if (options->video) {
        video = video_open(options->video, options->width, options->height, error);
        if (!video) {
            return false;
        }
    } else if (length_s > LEAD_IN_S) {
        replay_skip(replay, length_s - LEAD_IN_S);
        length_s = LEAD_IN_S;
    }

    bool good = true;
    bool going = true;
    for (double time_s = 0; good && going;) {
        good = replay_update(replay, viewer, EPOCH_S + time_s, error);
        going = time_s < length_s && read_events(replay, viewer, NULL);
        if (good && video && (going || time_s == 0)) {
            viewer_paint(viewer);
            going &= video_add(video, &viewer->canvas, time_s);
        }
        time_s =
            fmin(video ? video_next_frame_s(video) : time_s + 1.0 / TICKS_PER_SECOND, length_s);
    }
    if (good && options->screenshot) {
        viewer_paint(viewer);
        good = screenshot_save(&viewer->canvas, options->screenshot, error);
    }
    return video_close(video, error) && good;
}

ExitStatus run_recording(const RunOptions *options, Viewer *viewer, const Log *log)
{
    Replay replay;
    Error error;
    if (!replay_open(&replay, options->recording, options->from_s, viewer, &error)) {
        log_error(log, "%s", error.message);
        return EXIT_BAD_INPUT;
    }
    bool done =
        (options->windowed ? play_in_window : play_into_files)(options, &replay, viewer, &error);
    if (!done) {
        log_error(log, "%s", error.message);
    }
    replay_close(&replay);
    return done ? EXIT_DONE : EXIT_FAILED;
}
