#include "lobby/hosted_room.h"

#include <sys/stat.h>

#include "base/memory.h"
#include "room/run/status.h"

// By the processor's time, so that a busy machine does not make every room a slow one.
#define SLOW_ABOVE_NS (8 * NS_PER_MS)

enum {
    PEAK_FADES_BY = 64 // so it halves in 44 ticks
};

static char *join(const char *first, int first_size, const char *mark, const char *second,
                  const char *third)
{
    Arena arena = {0};
    char *text = memory_copy_text(
        arena_format(&arena, "%.*s%s%s%s", first_size, first, mark, second, third));
    arena_free(&arena);
    return text;
}

char *hosted_rooms_folder(const char *state_path)
{
    return join(state_path, (int)strlen(state_path), "/", "rooms", "");
}

// "night.rec" becomes "night-CODE.rec". A pipe or a device has only the main room's recording.
static char *name_recording(const char *path, Code code)
{
    struct stat facts;
    if (!path || stat(path, &facts) != 0 || !S_ISREG(facts.st_mode)) {
        return NULL;
    }
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    const char *dot = strrchr(name, '.');
    const char *ending = dot && dot != name ? dot : name + strlen(name);
    return join(path, (int)(ending - path), "-", code.text, ending);
}

static void set_apart(HostedRoom *hosted, RoomOptions *options)
{
    if (options->state_path) {
        char *folder = hosted_rooms_folder(options->state_path);
        hosted->state_path = join(folder, (int)strlen(folder), "/", hosted->code.text, "");
        free(folder);
    }
    hosted->record_path = name_recording(options->run.record_path, hosted->code);
    hosted->log.room = options->code = hosted->code.text;
    options->state_path = hosted->state_path;
    options->run.record_path = hosted->record_path;
    options->run.trace_path = NULL;
    options->run.has_seconds = false;
}

HostedRoom *hosted_room_create(Code code, RoomOptions options, Gateway *gateway, Workers *workers,
                               const Log *log)
{
    HostedRoom *hosted = MEMORY_NEW(HostedRoom);
    *hosted = (HostedRoom){.code = code,
                           .log = *log,
                           .summary = {.offer = options.setup.offer,
                                       .game = options.setup.offer,
                                       .is_listed = options.setup.is_listed,
                                       .is_warming_up = options.setup.is_warming_up}};
    if (strcmp(code.text, MAIN_ROOM) != 0) {
        set_apart(hosted, &options);
    }
    hosted->room = room_create(&options, workers, &hosted->log);
    hosted->gate = gateway_add_room(gateway, room_players(hosted->room), hosted->room);
    return hosted;
}

bool hosted_room_destroy(HostedRoom *hosted)
{
    if (hosted->gate) {
        gateway_remove_room(hosted->gate);
    }
    bool is_saved = !hosted->room || room_destroy(hosted->room);
    free(hosted->state_path);
    free(hosted->record_path);
    free(hosted);
    return is_saved;
}

ExitStatus hosted_room_start(HostedRoom *hosted, Error *error)
{
    const RoomOptions *options = room_options(hosted->room);
    ExitStatus status =
        room_start(hosted->room, offers_share(options->offers, options->setup.offer), error);
    hosted->has_started = status == EXIT_DONE;
    return status;
}

static void start(void *context)
{
    HostedRoom *hosted = context;
    Error error;
    if (hosted_room_start(hosted, &error) != EXIT_DONE) {
        log_event(&hosted->log, LOG_ERROR, "room_failed", NULL, "%s", error.message);
    }
}

static void tick(void *context)
{
    room_work(((HostedRoom *)context)->room);
}

static void end(void *context)
{
    HostedRoom *hosted = context;
    Error error;
    room_discard_saves(hosted->room);
    if (hosted->has_started && !room_finish(hosted->room, &(RunResult){0}, &error)) {
        log_error(&hosted->log, "%s", error.message);
    }
    room_destroy(hosted->room);
    hosted->room = NULL;
}

bool hosted_room_is_slow(const HostedRoom *hosted)
{
    return hosted->peak_ns > SLOW_ABOVE_NS;
}

// One long tick, as at a new round, does not put a room among those that cannot keep up. Nothing
// is known of a room's first tick, so the quick rooms are kept safe from it.
static Lane choose_tick_lane(const HostedRoom *hosted)
{
    if (hosted->task.work != tick) {
        return LANE_SLOW;
    }
    const uint64_t *last_ns = hosted->last_ns;
    uint64_t usual_ns = last_ns[0] < last_ns[1] ? last_ns[0] : last_ns[1];
    return usual_ns > ns_from_ticks(16)  ? LANE_OVER_16
           : usual_ns > ns_from_ticks(4) ? LANE_OVER_4
           : usual_ns > ns_from_ticks(1) ? LANE_OVER_1
           : hosted_room_is_slow(hosted) ? LANE_SLOW
                                         : LANE_QUICK;
}

void hosted_room_schedule(HostedRoom *hosted, RoomJob job, Scheduler *scheduler)
{
    assert(hosted->job == JOB_NONE && job != JOB_NONE);
    if (hosted->task.work == tick) {
        uint64_t faded_ns = hosted->peak_ns - hosted->peak_ns / PEAK_FADES_BY;
        uint64_t took_ns = hosted->task.processor_ns;
        // One that steps ahead does so on another thread, and its job only waits for that.
        took_ns = room_status(hosted->room)->overlaps ? ns_from_ticks(1) : took_ns;
        hosted->peak_ns = took_ns > faded_ns ? took_ns : faded_ns;
        hosted->last_ns[1] = hosted->last_ns[0];
        hosted->last_ns[0] = took_ns;
    }
    if (job == JOB_END) {
        gateway_remove_room(hosted->gate);
        hosted->gate = NULL;
    } else {
        gateway_room_lend(hosted->gate);
    }
    static void (*const WORK[])(void *) = {[JOB_START] = start, [JOB_TICK] = tick, [JOB_END] = end};
    hosted->job = job;
    hosted->task =
        (Task){WORK[job], hosted, .lane = job == JOB_TICK ? choose_tick_lane(hosted) : LANE_CHORES};
    scheduler_add(scheduler, &hosted->task);
}

void hosted_room_summarise(HostedRoom *hosted)
{
    const RoomSetup *setup = room_setup(hosted->room);
    const RoomStatus *status = room_status(hosted->room);
    const View *view = run_view(room_run(hosted->room));
    hosted->summary = (RoomSummary){.offer = setup->offer,
                                    .game = setup_game(setup),
                                    .is_listed = setup->is_listed,
                                    .is_warming_up = setup->is_warming_up,
                                    .is_paused = status->is_paused,
                                    .is_in_round = view->standing.phase == ROUND_PLAYING,
                                    .tick = view->tick,
                                    .actors = view->actor_count,
                                    .bots = status_count_bots(view),
                                    .awaited = players_awaited(room_players(hosted->room)),
                                    .late_ticks = status->tick_times.late_ticks};
}
