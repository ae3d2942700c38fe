// The game as one person has it: what they see of it, and what their controls do to it.
//
// It is given a session, presses and the time, and paints a canvas. It has no window and no socket.

#pragma once

#include "view/controls.h"
#include "view/following.h"
#include "view/hud/board.h"
#include "view/hud/graph.h"
#include "view/hud/notices.h"
#include "view/hurdles.h"
#include "view/picture/camera.h"
#include "view/sound/cues.h"
#include "view/sound/speaker.h"

typedef struct ViewerOptions {
    bool spectator;
    bool has_viewpoint;
    Vec2 viewpoint;
    float span_cm; // 0 to choose one
    OverlaySet overlays;
    bool graph;
    bool hint; // show a newcomer the controls
    bool has_sound, starts_muted;
    bool remembers_mutes; // of people
} ViewerOptions;

// The world to show at one moment. The sessions are borrowed until the next feed.
typedef struct Feed {
    const Session *session; // null while there is none
    Session *live;          // the same, to steer and make calls on; null for a recording
    double tick;
} Feed;

typedef struct Viewer {
    ViewerOptions options;
    Canvas canvas;
    Font *font;
    Gallery *gallery;
    FieldCache field_cache;
    Controls controls;
    Speaker *speaker; // null with no sound

    Feed feed;
    uint32_t scene_serial;
    double now_s;
    Sight sight;
    Camera camera;
    Traces traces;
    Cues cues;
    Notices notices;
    Graph graph;
    Chat chat;
    Board board;
    Targets targets; // as they were last painted

    // A player's.
    Hand hand;
    bool running_to_pointer;
    uint32_t picked;  // the number of the menu's option that a gamepad has picked out, or 0
    bool triggers[2]; // whether each is down

    // A spectator's.
    Following following;
    bool panning;
    Vec2 grabbed; // the place in the world that stays under the pointer

    float practice_s; // spent steering; the hint goes once there has been enough
    bool full_help;
} Viewer;

// On failure there is nothing to close.
bool viewer_open(Viewer *viewer, const ViewerOptions *options, int width, int height, Error *error);
void viewer_close(Viewer *viewer);

// What a session must tell the viewer of.
ReplicaEvents viewer_events(Viewer *viewer);
ChatEvents viewer_chat_events(Viewer *viewer);

// Looks at the session afresh. Call it after the session has received, before any of the below.
void viewer_update(Viewer *viewer, Feed feed, double now_s);
// Drops what it remembers of the moments before, as after a jump in time.
void viewer_forget(Viewer *viewer);
// Offer it each event before the controls. Returns whether the chat took it.
bool viewer_type(Viewer *viewer, const SDL_Event *event);
// Offer it the event next. Returns whether one of the scene's buttons or menus took it.
bool viewer_press_on_screen(Viewer *viewer, const SDL_Event *event);
void viewer_press(Viewer *viewer, Press press);
// Tells the session where the player wants to go, or where the spectator looks.
void viewer_steer(Viewer *viewer);

void viewer_paint(Viewer *viewer);

Easel viewer_easel(Viewer *viewer);
// Where the pointer is in the world.
Vec2 viewer_pointer(Viewer *viewer);
Reach viewer_reach(Viewer *viewer);
bool viewer_shows_board(const Viewer *viewer);
// A press for the chat, the scoreboard or the vote. Returns whether it was one.
bool viewer_press_in_company(Viewer *viewer, Command command);
// Chooses the menus' option of that number. Returns whether there is one.
bool viewer_choose(Viewer *viewer, uint64_t number);
