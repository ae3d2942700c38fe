#include "view/viewer.h"

#include "view/hud/help.h"
#include "view/hud/loading.h"
#include "view/hud/minimap.h"
#include "view/hud/panel.h"
#include "view/hud/scores.h"
#include "view/hud/sound_button.h"
#include "view/hud/widgets.h"
#include "view/survey.h"

static const Vec2 SCREEN_POINTS = {1280, 720};
// In a small window the panels shrink only so far, to stay legible.
static const Vec2 FEWEST_POINTS = {860, 560};

static const float PLAYING_SPAN_CM = 4600; // along the window's shorter side
// A spectator starts with all of a world up to this high in the picture.
static const float WIDEST_FIRST_SPAN_CM = 36000;
static const float ENOUGH_PRACTICE_S = 8;

bool viewer_open(Viewer *viewer, const ViewerOptions *options, int width, int height, Error *error)
{
    *viewer = (Viewer){.options = *options, .font = font_open(error)};
    if (!viewer->font) {
        return false;
    }
    float playing_span_cm = PLAYING_SPAN_CM * float_max(1, (float)height / (float)width);
    viewer->camera.span_cm = options->span_cm > 0 ? options->span_cm : playing_span_cm;
    viewer->camera.wanted_span_cm = viewer->camera.span_cm;
    viewer->gallery = gallery_open();
    viewer->chat.mutes = options->remembers_mutes ? mutes_recall() : (Mutes){0};
    canvas_resize(&viewer->canvas, width, height);
    viewer->speaker = options->has_sound ? speaker_open(options->starts_muted) : NULL;
    return true;
}

void viewer_close(Viewer *viewer)
{
    speaker_close(viewer->speaker);
    chat_destroy(&viewer->chat);
    ARRAY_FREE(&viewer->targets);
    controls_close(&viewer->controls);
    traces_free(&viewer->traces);
    sight_free(&viewer->sight);
    field_cache_free(&viewer->field_cache);
    gallery_close(viewer->gallery);
    font_close(viewer->font);
    canvas_free(&viewer->canvas);
}

static void hear_call(void *context, const Call *call, Tick tick)
{
    (void)tick;
    Viewer *viewer = context;
    cues_hear_call(&viewer->cues, &viewer->sight, call);
    bool has_text = call->argument_count > 0 && call->arguments[0].type == VALUE_TEXT;
    bool denied = strcmp(call->name, "denied") == 0;
    if (strcmp(call->name, "bark") == 0) {
        traces_add_bark(&viewer->traces, call->actor);
    } else if (has_text && (denied || strcmp(call->name, "say") == 0)) {
        notices_add(&viewer->notices, call->arguments[0].text, denied, viewer->now_s);
    }
}

ReplicaEvents viewer_events(Viewer *viewer)
{
    return (ReplicaEvents){.context = viewer, .called = hear_call};
}

Easel viewer_easel(Viewer *viewer)
{
    Canvas *canvas = &viewer->canvas;
    Vec2 size = {(float)canvas->width, (float)canvas->height};
    float scale = float_max(float_min(size.x / SCREEN_POINTS.x, size.y / SCREEN_POINTS.y), 1);
    scale = float_min(scale, float_min(size.x / FEWEST_POINTS.x, size.y / FEWEST_POINTS.y));
    return (Easel){
        .world = camera_brush(&viewer->camera, canvas),
        .screen = {canvas, {0, 0}, {1, 0}, scale},
        .size = vec2_scale(size, 1 / scale),
        .font = viewer->font,
        .gallery = viewer->gallery,
        .now_s = viewer->now_s,
    };
}

Vec2 viewer_pointer(Viewer *viewer)
{
    return brush_from_pixels(viewer_easel(viewer).world, viewer->controls.pointer);
}

Reach viewer_reach(Viewer *viewer)
{
    float slack_cm = float_max(60, viewer->camera.span_cm / 60);
    return (Reach){viewer->feed.live, &viewer->sight, viewer_pointer(viewer), slack_cm,
                   viewer->now_s};
}

// Shows no more than the server tells of the flocks. A recording holds them all, and whoever asks
// for a span or for the cull overlay wants to see further.
static void keep_flocks_in_reach(Viewer *viewer)
{
    const ViewerOptions *options = &viewer->options;
    if (!viewer->feed.live || options->span_cm > 0 || options->overlays & 1U << OVERLAY_CULL) {
        return;
    }
    float reach_cm = 0;
    for (uint32_t i = 0; i < viewer->sight.figures.count; i++) {
        const Figure *figure = &viewer->sight.figures.items[i];
        if (figure_has(figure, COMPONENT_FLOCK)) {
            reach_cm = float_max(reach_cm, figure->cull_distance);
        }
    }
    camera_keep_within(&viewer->camera, reach_cm, viewer->sight.world_size,
                       (float)viewer->canvas.width / (float)viewer->canvas.height);
}

static void place_spectator(Viewer *viewer)
{
    const ViewerOptions *options = &viewer->options;
    Camera *camera = &viewer->camera;
    Vec2 size = viewer->sight.world_size;
    float aspect = (float)viewer->canvas.width / (float)viewer->canvas.height;
    float whole_cm = float_max(size.y * 1.23f, size.x * 1.04f / aspect);
    if (options->span_cm == 0 && !options->has_viewpoint && whole_cm <= WIDEST_FIRST_SPAN_CM) {
        camera->span_cm = camera->wanted_span_cm = float_max(whole_cm, CAMERA_CLOSEST_SPAN_CM);
    }
    camera_follow(camera, options->has_viewpoint ? options->viewpoint : vec2_scale(size, 0.5f), 0);
}

static void move_spectator(Viewer *viewer, float seconds)
{
    Camera *camera = &viewer->camera;
    if (!camera->placed) {
        place_spectator(viewer);
    }
    Vec2 direction = controls_direction(&viewer->controls);
    const Figure *followed =
        following_update(&viewer->following, viewer->board.company, &viewer->sight);
    if (viewer->panning) {
        Vec2 slip = vec2_subtract(viewer->grabbed, viewer_pointer(viewer));
        camera->centre = vec2_add(camera->centre, slip);
    } else if (!vec2_equal(direction, (Vec2){0, 0})) {
        camera->centre = vec2_add_scaled(camera->centre, direction, camera->span_cm * seconds);
        viewer->following = (Following){0};
    } else if (followed) {
        camera_follow(camera, followed->pose.position, seconds);
    }
    camera->centre = box_clamp((Box){{0, 0}, viewer->sight.world_size}, camera->centre);
    viewer->sight.viewpoint = camera->centre;
}

// The camera aims a little ahead, which makes up for its lag and shows what is coming.
static void follow_herder(Viewer *viewer, float seconds)
{
    const Figure *herder = sight_find(&viewer->sight, viewer->sight.herder);
    if (!herder) {
        viewer->hand = (Hand){0};
        viewer->sight.viewpoint = viewer->camera.centre;
        return;
    }
    viewer->sight.viewpoint = herder->pose.position;
    Vec2 aim = vec2_add_scaled(herder->pose.position, herder->velocity, 0.3f);
    camera_follow(&viewer->camera, box_clamp((Box){{0, 0}, viewer->sight.world_size}, aim),
                  seconds);
    Reach reach = viewer_reach(viewer);
    hand_update(&viewer->hand, &reach);
}

void viewer_forget(Viewer *viewer)
{
    viewer->traces.flourishes.count = 0;
    viewer->notices = (Notices){0};
    viewer->cues = (Cues){0};
    sight_begin(&viewer->sight);
}

static const SessionRoom *find_room(const Session *session)
{
    const SessionRoom *room = session ? session_room(session) : NULL;
    return room && room->code[0] && strcmp(room->code, MAIN_ROOM) != 0 ? room : NULL;
}

static void play_sounds(Viewer *viewer)
{
    if (!viewer->speaker) {
        return;
    }
    Cues *cues = &viewer->cues;
    Vec2 listener = viewer->sight.viewpoint;
    cues_watch(cues, &viewer->sight, viewer->board.own, viewer->now_s);
    for (const Cue *cue = cues->items; cue < cues->items + cues->count; cue++) {
        speaker_play(viewer->speaker, session_art(viewer->feed.session), cue->sound,
                     cue_gain(cue, listener), cue_pan(cue, listener));
    }
    cues->count = 0;
    speaker_update(viewer->speaker);
}

void viewer_update(Viewer *viewer, Feed feed, double now_s)
{
    const Session *session = feed.session;
    float seconds = viewer->now_s > 0 ? (float)fmin(now_s - viewer->now_s, 0.5) : 0;
    uint32_t scene_serial = session ? replica_world(session_replica(session))->scene_serial : 0;
    if (scene_serial != viewer->scene_serial) {
        traces_free(&viewer->traces);
        sight_begin(&viewer->sight);
    }
    if (scene_serial != viewer->scene_serial && viewer->speaker) {
        speaker_stop(viewer->speaker);
    }
    if (viewer->feed.live && !feed.live) {
        viewer->chat.count = 0; // the next session brings the last lines again
    }
    viewer->board = (Board){session ? session_company(session) : NULL,
                            session ? session_status(session)->player : NO_PLAYER,
                            &viewer->chat,
                            viewer->board.first_row,
                            find_room(feed.live),
                            session && !session_screen(session)->controls.can_bark,
                            session ? replica_world(session_replica(session))->scene_name : ""};
    viewer->feed = feed;
    viewer->scene_serial = scene_serial;
    viewer->now_s = now_s;
    survey_session(&viewer->sight, session, feed.tick, now_s, seconds);
    if (!sight_has_world(&viewer->sight)) {
        viewer->graph = (Graph){0};
        return;
    }

    const Controls *controls = &viewer->controls;
    int zooming =
        controls_held(controls, COMMAND_ZOOM_IN) - controls_held(controls, COMMAND_ZOOM_OUT);
    if (zooming != 0) {
        camera_zoom(&viewer->camera, exp2f((float)zooming * seconds * 1.5f),
                    viewer->sight.world_size);
    }
    keep_flocks_in_reach(viewer);
    camera_ease_zoom(&viewer->camera, seconds);
    (viewer->options.spectator ? move_spectator : follow_herder)(viewer, seconds);

    bool steering = viewer->running_to_pointer || vec2_length(controls_direction(controls)) > 0;
    viewer->practice_s += steering || viewer->options.spectator ? seconds : 0;
    traces_update(&viewer->traces, &viewer->sight, seconds);
    play_sounds(viewer);
    graph_update(&viewer->graph, session_status(session), now_s);
}

// Returns how far down the left edge is free.
static float paint_status(Viewer *viewer, const Easel *easel)
{
    const Figure *followed = sight_find(&viewer->sight, viewer->following.herder);
    const char *scene = replica_world(session_replica(viewer->feed.session))->scene_name;
    char role[LIMIT_TEXT_BYTES];
    snprintf(role, sizeof role, "%s%s", viewer->options.spectator ? "Watching " : "",
             followed && followed->name ? followed->name : scene);
    const SessionRoom *room = viewer->board.room;
    if (room) {
        snprintf(role, sizeof role, "%s %s", room->is_warming_up ? "Warm-up in" : "Room",
                 room->code);
    }
    if (role[0] != '\0') {
        notices_draw_role(easel, role);
    }
    if (viewer->feed.live) {
        const SessionStatus *status = session_status(viewer->feed.live);
        notices_draw_ping(easel, status->round_trip_s, viewer->now_s - status->heard_s > 1);
    }
    if (viewer->speaker) {
        sound_button_draw(easel, speaker_is_muted(viewer->speaker));
    }
    if (replica_world(session_replica(viewer->feed.session))->is_paused) {
        notices_draw_pause(easel);
    }
    if (viewer->feed.live && viewer->options.graph) {
        graph_draw(&viewer->graph, easel);
    }
    if (viewer->full_help || (viewer->options.hint && viewer->practice_s < ENOUGH_PRACTICE_S)) {
        Help help = !viewer->feed.live            ? HELP_RECORDING
                    : viewer->options.spectator   ? HELP_SPECTATOR
                    : viewer->controls.on_gamepad ? HELP_GAMEPAD
                                                  : HELP_PLAYER;
        const char *aim = scores_aim(&viewer->sight);
        const Figure *herder = sight_find(&viewer->sight, viewer->sight.herder);
        return help_draw(easel, viewer->options.spectator ? "You are watching" : aim, help,
                         viewer->full_help, &session_screen(viewer->feed.session)->controls,
                         herder && herder->drives);
    }
    return easel->size.y;
}

// Returns where the widgets at the top end.
static float paint_widgets(Viewer *viewer, const Easel *easel, float left_end)
{
    bool has_graph = viewer->feed.live && viewer->options.graph;
    WidgetRoom room = {.left_end = left_end,
                       .right_start = has_graph ? graph_bottom() + PANEL_MARGIN : 0,
                       .bottom_margin = viewer->feed.live ? 0 : TIMELINE_HEIGHT,
                       .can_choose = viewer->feed.live && !viewer->options.spectator,
                       .picked = viewer->picked};
    return widgets_draw(session_screen(viewer->feed.session), easel, room, &viewer->targets);
}

void viewer_paint(Viewer *viewer)
{
    const Sight *sight = &viewer->sight;
    Easel easel = viewer_easel(viewer);
    const Session *session = viewer->feed.session;
    gallery_update(viewer->gallery, session ? session_art(session) : &(Art){0});
    field_draw(&easel, sight, &viewer->traces, &viewer->field_cache);
    viewer->targets.count = 0;
    if (!sight_has_world(sight)) {
        chat_draw(&viewer->chat, &easel, easel.size.y - PANEL_MARGIN, NO_PERSON, &viewer->targets);
        return;
    }
    if (sight->herder && viewer->controls.has_pointer) {
        Reach reach = viewer_reach(viewer);
        hand_draw(&viewer->hand, &reach, &easel);
    }
    Vec2 focus = viewer->controls.has_pointer ? viewer_pointer(viewer) : sight->viewpoint;
    overlays_draw(&easel, sight, viewer->options.overlays, focus);

    minimap_draw_compass(&easel, sight);
    minimap_draw(&easel, sight, &viewer->field_cache);
    scores_draw_bar(&easel, sight);
    float chat_bottom = paint_status(viewer, &easel) - PANEL_MARGIN;
    float notices_top = paint_widgets(viewer, &easel, chat_bottom);
    if (viewer_shows_board(viewer)) {
        viewer->targets.count = 0; // it covers the menus
        board_draw(&viewer->board, &easel, sight, &viewer->targets);
    }
    chat_draw(&viewer->chat, &easel, chat_bottom, viewer->board.company->person, &viewer->targets);
    notices_draw(&viewer->notices, &easel, notices_top);
    loading_draw(&easel, session_art_progress(viewer->feed.session));
}
