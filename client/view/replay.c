#include "view/replay.h"

#include "view/hud/panel.h"

static const double SKIP_SECONDS = 5;
static const double SLOWEST = 0.125;
static const double FASTEST = 16;

static double first_tick(const Replay *replay)
{
    return (double)playback_first_tick(replay->playback);
}

static double last_tick(const Replay *replay)
{
    return (double)playback_last_tick(replay->playback);
}

static void move_to(Replay *replay, double tick)
{
    replay->tick = fmin(fmax(tick, first_tick(replay)), last_tick(replay));
}

bool replay_open(Replay *replay, const char *path, double from_s, Viewer *viewer, Error *error)
{
    *replay = (Replay){.playback = playback_open(path, viewer_events(viewer), error), .speed = 1};
    if (!replay->playback) {
        return false;
    }
    replay->tick = first_tick(replay);
    double length_s = replay_seconds_left(replay);
    if (from_s > length_s) {
        replay_close(replay);
        return error_set(error, "--from is past the end of %s, which lasts %.1f s", path, length_s);
    }
    replay_skip(replay, from_s);
    return true;
}

void replay_close(Replay *replay)
{
    playback_close(replay->playback);
    replay->playback = NULL;
}

double replay_seconds_left(const Replay *replay)
{
    return (last_tick(replay) - replay->tick) / TICKS_PER_SECOND;
}

void replay_skip(Replay *replay, double seconds)
{
    move_to(replay, replay->tick + seconds * TICKS_PER_SECOND);
    replay->jumped |= seconds != 0;
}

// The part that slides, in points. It keeps clear of the minimap.
static Box timeline(const Easel *easel)
{
    float y = easel->size.y - PANEL_MARGIN - 18;
    return (Box){{PANEL_MARGIN + 100, y - 18}, {easel->size.x - 310, y + 18}};
}

static void scrub(Replay *replay, Viewer *viewer)
{
    Easel easel = viewer_easel(viewer);
    Box line = timeline(&easel);
    float x = brush_from_pixels(easel.screen, viewer->controls.pointer).x;
    double share = (x - line.min.x) / (line.max.x - line.min.x);
    double tick = first_tick(replay) + share * (last_tick(replay) - first_tick(replay));
    replay_skip(replay, (round(tick) - replay->tick) / TICKS_PER_SECOND);
}

bool replay_update(Replay *replay, Viewer *viewer, double now_s, Error *error)
{
    if (replay->scrubbing) {
        scrub(replay, viewer);
    } else if (!replay->paused && viewer->now_s > 0) {
        move_to(replay, replay->tick + (now_s - viewer->now_s) * replay->speed * TICKS_PER_SECOND);
    }
    const Session *session = playback_show(replay->playback, replay->tick, error);
    if (replay->jumped) {
        viewer_forget(viewer);
        replay->jumped = false;
    }
    viewer_update(viewer, (Feed){.session = session, .tick = replay->tick}, now_s);
    return session != NULL;
}

static bool grab_timeline(Replay *replay, Viewer *viewer)
{
    Easel easel = viewer_easel(viewer);
    Vec2 pointer = brush_from_pixels(easel.screen, viewer->controls.pointer);
    replay->scrubbing = box_contains(box_grow(timeline(&easel), 8), pointer);
    if (replay->scrubbing) {
        scrub(replay, viewer);
    }
    return replay->scrubbing;
}

bool replay_press(Replay *replay, Viewer *viewer, Press press)
{
    if (!press.down) {
        replay->scrubbing &= press.command != COMMAND_GRAB;
        return false;
    }
    switch (press.command) {
    case COMMAND_GRAB:
        return grab_timeline(replay, viewer);
    case COMMAND_BARK:
        replay->paused = !replay->paused && replay_seconds_left(replay) > 0;
        replay_skip(replay, replay_seconds_left(replay) > 0 ? 0 : -INFINITY);
        return true;
    case COMMAND_SKIP_BACK:
    case COMMAND_SKIP_ON:
        replay_skip(replay, press.command == COMMAND_SKIP_ON ? SKIP_SECONDS : -SKIP_SECONDS);
        return true;
    case COMMAND_SLOWER:
        replay->speed = fmax(replay->speed / 2, SLOWEST);
        return true;
    case COMMAND_FASTER:
        replay->speed = fmin(replay->speed * 2, FASTEST);
        return true;
    default:
        return false;
    }
}

void replay_draw(const Replay *replay, const Easel *easel)
{
    Box line = timeline(easel);
    float y = (line.min.y + line.max.y) / 2;
    panel_draw(easel, (Box){{PANEL_MARGIN, line.min.y}, {line.max.x + 122, line.max.y}});

    Brush icon = brush_within(easel->screen, (Vec2){PANEL_MARGIN + 20, y}, (Vec2){1, 0}, 1);
    if (replay->paused || replay_seconds_left(replay) == 0) {
        brush_box(icon, (Box){{-6, -7}, {-2, 7}}, 1, COLOUR_TEXT);
        brush_box(icon, (Box){{2, -7}, {6, 7}}, 1, COLOUR_TEXT);
    } else {
        brush_polygon(icon, (const Vec2[]){{-5, -7}, {7, 0}, {-5, 7}}, 3, COLOUR_TEXT);
    }
    TextStyle style = {.size = 13, .colour = COLOUR_TEXT, .align = ALIGN_CENTRE};
    panel_print(easel, (Vec2){PANEL_MARGIN + 61, y}, style, "%g×", replay->speed);

    double played = replay->tick - first_tick(replay);
    double length = last_tick(replay) - first_tick(replay);
    Vec2 from = {line.min.x, y};
    Vec2 to = {line.max.x, y};
    Vec2 knob = vec2_lerp(from, to, (float)(played / fmax(length, 1)));
    brush_line(easel->screen, from, to, 5, 0x38FFFFFF);
    brush_line(easel->screen, from, knob, 5, COLOUR_ACCENT);
    brush_disc(easel->screen, knob, 7, COLOUR_TEXT);
    panel_print(easel, (Vec2){line.max.x + 64, y}, style, "%s / %s",
                panel_clock_text(floor(played / TICKS_PER_SECOND)).text,
                panel_clock_text(floor(length / TICKS_PER_SECOND)).text);
}
