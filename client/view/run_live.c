// Each pass receives, takes in the controls, and paints if a frame is due; between frames it sleeps
// on the socket. So inputs leave on time whatever the frame rate, and with no window nothing is
// painted but what goes into a file.

#include "client_net/disk_cache.h"
#include "os/clock.h"
#include "view/output/screenshot.h"
#include "view/output/video.h"
#include "view/output/window.h"
#include "view/run.h"

typedef struct Run {
    const RunOptions *options;
    Viewer *viewer;
    Connection connection;
    Window *window;
    Video *video;
    double started_s;    // when the world was first seen; 0 until then
    double next_frame_s; // of the window
    bool quit;
} Run;

static void paint_connection(Run *run, double now_s)
{
    const Connection *connection = &run->connection;
    Easel easel = viewer_easel(run->viewer);
    if (!connection->has_failed) {
        notices_draw_card(&easel, "Connecting", connection->options.address.text, "Esc quits");
        return;
    }
    char advice[96] = "Trying again · Esc quits";
    if (!connection->client && isinf(connection->retry_s)) {
        snprintf(advice, sizeof advice, "Enter tries again · Esc quits");
    } else if (!connection->client) {
        snprintf(advice, sizeof advice, "Trying again in %.0f s · Esc quits",
                 fmax(ceil(connection->retry_s - now_s), 1));
    }
    bool refused = connection->ending.refusal != REFUSAL_NONE && !connection->ending.was_in;
    const char *title = refused ? "Refused" : connection->joins > 0 ? "Disconnected" : "No answer";
    notices_draw_card(&easel, title, connection->ending.error.message, advice);
}

static void paint(Run *run)
{
    viewer_paint(run->viewer);
    if (!sight_has_world(&run->viewer->sight)) {
        paint_connection(run, run->viewer->now_s);
    }
}

static void look(Run *run, double now_s)
{
    Session *session = connection_session(&run->connection);
    Feed feed = {session, session, session ? session_drawn_tick(session, now_s) : 0};
    viewer_update(run->viewer, feed, now_s);
}

static void read_events(Run *run)
{
    SDL_Event event;
    while (SDL_PollEvent(&event)) {
        if (viewer_type(run->viewer, &event) || viewer_press_on_screen(run->viewer, &event)) {
            continue;
        }
        Press press = controls_read(&run->viewer->controls, &event);
        if (press.down && press.command == COMMAND_QUIT) {
            run->quit = true;
        } else if (press.down && press.command == COMMAND_ENTER && !run->viewer->feed.live) {
            connection_retry_now(&run->connection);
        } else if (press.down && press.command == COMMAND_FULL_SCREEN) {
            window_toggle_full_screen(run->window);
        } else {
            viewer_press(run->viewer, press);
        }
    }
    if (run->window && !run->viewer->chat.is_open) {
        window_stop_text();
    }
    viewer_steer(run->viewer);
}

// Someone at a window can wait for a server. A script that asked for a picture cannot.
static bool gives_up(const Run *run)
{
    const Connection *connection = &run->connection;
    if (!connection->has_failed || (run->window && run->options->duration_s == 0)) {
        return false;
    }
    return run->started_s == 0 || run->options->duration_s == 0 || isinf(connection->retry_s);
}

static double next_frame_s(const Run *run)
{
    double video_s = run->video ? run->started_s + video_next_frame_s(run->video) : INFINITY;
    return run->window ? run->next_frame_s : fmin(run->next_frame_s, video_s);
}

// Returns false if the video has failed.
static bool show_frame(Run *run, double now_s)
{
    const RunOptions *options = run->options;
    Canvas *canvas = &run->viewer->canvas;
    double video_s = now_s - run->started_s;
    if (options->duration_s > 0) {
        video_s = fmin(video_s, nextafter(options->duration_s, 0));
    }
    bool for_video = run->video && video_next_frame_s(run->video) <= video_s;
    bool for_window = run->window && window_is_seen(run->window);
    if (for_window && !options->screenshot && !options->video) {
        window_fit_canvas(run->window, canvas);
    }
    if (for_video || for_window) {
        paint(run);
    }
    if (for_window) {
        window_show(run->window, canvas);
    }
    run->next_frame_s = now_s + (for_window ? window_frame_seconds(run->window) : TICK_SECONDS);
    return !for_video || video_add(run->video, canvas, video_s);
}

// A screenshot or a video waits for the scene's pictures.
static bool can_start(const Run *run)
{
    if (!sight_has_world(&run->viewer->sight)) {
        return false;
    }
    ArtProgress art = session_art_progress(run->viewer->feed.session);
    return art.bytes == art.total_bytes || !(run->options->screenshot || run->options->video);
}

static bool loop(Run *run, Error *error)
{
    const RunOptions *options = run->options;
    while (!run->quit && !gives_up(run)) {
        double now_s = clock_now_seconds();
        connection_update(&run->connection, now_s);
        if (connection_session(&run->connection) == run->viewer->feed.live &&
            now_s < next_frame_s(run)) {
            connection_wait(&run->connection, now_s, next_frame_s(run) - now_s);
            continue;
        }
        look(run, now_s);
        read_events(run);
        if (run->started_s == 0 && can_start(run)) {
            run->started_s = now_s;
            if (options->video && !(run->video = video_open(options->video, options->width,
                                                            options->height, error))) {
                return false;
            }
        }
        bool timed = options->duration_s > 0 && run->started_s > 0;
        run->quit |= !show_frame(run, now_s);
        run->quit |= timed && now_s - run->started_s >= options->duration_s;
    }
    return true;
}

static bool finish_files(Run *run, Error *error)
{
    bool finished = video_close(run->video, error);
    if (run->options->screenshot && run->started_s > 0) {
        look(run, clock_now_seconds());
        paint(run);
        finished &= screenshot_save(&run->viewer->canvas, run->options->screenshot, error);
    }
    return finished;
}

ExitStatus run_live(const RunOptions *options, Viewer *viewer, const Log *log)
{
    Run run = {.options = options, .viewer = viewer};
    Error error;
    ClientOptions client = options->client;
    client.session.events = viewer_events(viewer);
    client.session.features = FEATURES_ALL;
    DiskCache disk = disk_cache_of_user();
    FileStore store = disk_cache_store(&disk);
    client.session.files = file_cache_create(&store);
    client.session.chat = viewer_chat_events(viewer);
    run.connection = connection_make(&client, log);

    bool done = (!options->windowed ||
                 (run.window = window_open(options->width, options->height, &error))) &&
                loop(&run, &error) && finish_files(&run, &error);
    if (!done) {
        log_error(log, "%s", error.message);
    }
    // The connection has logged why it failed. A server that was stopped on purpose is no failure.
    bool wanted_files = options->screenshot || options->video;
    bool stopped = run.started_s > 0 && run.connection.ending.refusal == REFUSAL_SHUTTING_DOWN;
    bool cut_off = run.connection.has_failed && (run.started_s == 0 || gives_up(&run)) && !stopped;
    if (done && !cut_off && wanted_files && run.started_s == 0) {
        log_error(log, "stopped before there was anything to see, so nothing was saved");
        done = false;
    }
    window_close(run.window);
    connection_close(&run.connection);
    file_cache_destroy(client.session.files);
    return done && !cut_off ? EXIT_DONE : EXIT_FAILED;
}
