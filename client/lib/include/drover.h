// libdrover: a client of a drover server. It keeps a copy of the part of the world that you may
// see, tells you what changes in it, and carries your steering and your calls.
//
// Lengths are centimetres and angles degrees. The origin is the top-left corner, x runs right, y
// runs down, and a heading turns from +x toward +y. The world runs at 30 ticks a second.
//
// Threads.  Use a client from one thread at a time. Clients share nothing, and start no threads.
// Memory.   What you pass in is copied. Texts, all UTF-8, and arrays that you get back are the
//           library's, and hold until the next drover_update(), or the end of the callback.
// Failure.  The library never ends the process, and prints nothing. A client that runs out of
//           memory or finds a fault in itself ends for good, as "out_of_memory" or
//           "internal_error", and has nothing more to be read.
// Growth.   Pass `sizeof` your struct wherever a size is asked for. Later versions add fields only
//           at the end, and new values to enums, so a built program goes on working with them.

#ifndef DROVER_H
#define DROVER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(_WIN32) && defined(DROVER_EXPORTS)
#define DROVER_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define DROVER_API __attribute__((visibility("default")))
#else
#define DROVER_API
#endif

typedef struct DroverClient DroverClient;

// An actor: the same number on the server and on every client, and never used again. 0 is none.
typedef uint64_t DroverId;

typedef enum DroverType {
    DROVER_NUMBER,
    DROVER_BOOLEAN,
    DROVER_TEXT,
} DroverType;

// A property's value, or a call's argument. Only the field that `type` names counts.
typedef struct DroverValue {
    DroverType type;
    bool boolean;
    double number;
    const char *text;
} DroverValue;

// ---- Connecting ---------------------------------------------------------------------------------

typedef enum DroverChange {
    DROVER_CHANGED_PROPERTY,
    DROVER_CHANGED_APPEARANCE, // its look, colour, size or owner
    DROVER_CHANGED_OUTLINE,
    DROVER_CHANGED_PARENT,
    DROVER_TELEPORTED, // plain movement is not a change
} DroverChange;

// A line of chat. It is a stranger's text: show it as text, and never as markup or a format.
typedef struct DroverChat {
    const char *name, *text;
    uint64_t person; // as in DroverMember; to mute someone, pass over their lines
    uint32_t player; // 0 for a spectator
    bool earlier;    // it was said before this connection; after a reconnect you may have had it
    bool refused;    // nobody said it: `text` tells why a line of yours was not passed on
} DroverChat;

// Zero is the default for every field.
typedef struct DroverOptions {
    const char *name, *team, *password;
    bool spectator; // have no herder, and look from where drover_look_at() says

    // Callbacks run inside drover_update(), and may use any function here but that one,
    // drover_feed(), drover_reconnect() and drover_close(). Each gets `user`.
    void *user;
    // The actor has come into view, with all of its properties.
    void (*on_spawn)(DroverClient *client, DroverId id, void *user);
    // It can still be read. The reason is "out_of_view", "destroyed", "lifespan", "unloaded" or
    // "shutdown".
    void (*on_despawn)(DroverClient *client, DroverId id, const char *reason, void *user);
    // Once for each change, after all those of the tick are in. `property` is null for the others.
    void (*on_change)(DroverClient *client, DroverId id, DroverChange change, const char *property,
                      void *user);
    // The id is 0 for a call about the game as a whole.
    void (*on_call)(DroverClient *client, DroverId id, const char *name,
                    const DroverValue *arguments, size_t argument_count, void *user);

    // The 64 digits that a server prints; any other server is then refused, as "wrong_server".
    const char *server_key;
    const char *token; // a join token, for a server with --token-secret
    // Where the player's secret key is kept, by which servers know them again. The file is made if
    // it is missing. With none, the identity lasts until drover_close().
    const char *identity_file;

    // A callback, as above. Your own lines come back through it too.
    void (*on_chat)(DroverClient *client, const DroverChat *chat, void *user);

    // The code of the room to join, in any letter case. By default it is the link's, or "main".
    const char *room;
    // With no code: open a room with this scene, "" for the server's first, and lead it.
    const char *open_scene;
    uint32_t open_bots; // at most 16
    bool open_listed;   // anyone can find it; otherwise it takes the code
    bool open_warm_up;  // people play without bots until drover_start_room()

    // With this the library opens no socket and reads no clock: see drover_feed(). It gets each
    // message for the server, inside any function that sends, and must not call the library.
    void (*on_send)(DroverClient *client, const void *message, size_t size, bool reliable,
                    void *user);
    bool plain; // with on_send, do not encrypt: for test vectors, or a carrier that has TLS

    bool files; // fetch the scene's pictures and sounds, for drover_get_file()
} DroverOptions;

typedef enum DroverState {
    DROVER_CONNECTING,
    DROVER_JOINED, // and the world is known
    DROVER_ENDED,  // the last that it saw can still be read
} DroverState;

// The library's version, such as "0.1.0".
DROVER_API const char *drover_version(void);

// Starts to connect to HOST[:PORT] or to an http:// link, which may have ?room=... and end in
// #token=...&key=...
// It waits only to look the host up and for the identity's file. A null address is
// 127.0.0.1:7777, and null options are the defaults. The result is never null: on any failure the
// client has ended. A server may stay silent for 10 s before that is a failure.
DROVER_API DroverClient *drover_connect(const char *address, const DroverOptions *options,
                                        size_t size);
// Starts over in the same room, as after a lost connection. A player who is back within the
// round, or within two minutes, gets the same herder.
// All actors are forgotten, with no callbacks, and spawn anew.
DROVER_API void drover_reconnect(DroverClient *client);
// Says goodbye, which may take half a second, and frees the client. Null is fine.
DROVER_API void drover_close(DroverClient *client);

// Takes in what has come, makes the callbacks, and sends what is due. Call it at least 30 times a
// second. It first sleeps until there is work, for at most `wait_s` seconds: 0 never blocks.
DROVER_API DroverState drover_update(DroverClient *client, double wait_s);

// In place of drover_update(), for a client with on_send, whose messages you carry, as over a
// WebSocket. Give it each message from the server; and a null one once the carrier is open and
// then at least 30 times a second, to send what is due. `now_s` is the seconds since
// drover_connect() by your clock.
DROVER_API DroverState drover_feed(DroverClient *client, double now_s, const void *message,
                                   size_t size);

// Why it ended, as a word for programs ("full", "no_answer") and a sentence for people. Both are
// null until then.
DROVER_API const char *drover_end_reason(const DroverClient *client);
DROVER_API const char *drover_end_message(const DroverClient *client);

// ---- Reading the world --------------------------------------------------------------------------
//
// Each drover_get function returns false, and zeroes its result, if there is no such thing.

typedef enum DroverPhase {
    DROVER_NO_GAME,
    DROVER_WAITING,
    DROVER_PLAYING,
    DROVER_ROUND_OVER,
} DroverPhase;

// Who the game has said that the winner of a round is.
typedef enum DroverOutcome {
    DROVER_UNSAID, // the goal and the scores speak for themselves
    DROVER_WON,
    DROVER_LOST,
    DROVER_TEAM_WON,
    DROVER_PLAYER_WON,
} DroverOutcome;

typedef struct DroverWorld {
    const char *scene;
    float width, height;
    uint64_t tick;     // of the newest news
    double drawn_tick; // of poses: about 100 ms behind that, and running evenly
    DroverId herder;   // your own; it changes when a round starts over
    size_t actor_count, wall_count, team_count;
    DroverPhase phase;
    uint32_t round, penned, goal;
    double seconds_left; // of this phase; 0 if it has no clock
    double round_trip_s;
    bool paused;        // by the host: ticks stand still, and steering does nothing
    const char *result; // what the game says of a round that is over; may be empty
    DroverOutcome outcome;
    uint32_t winner; // a team's index for DROVER_TEAM_WON; a player for DROVER_PLAYER_WON
} DroverWorld;

typedef struct DroverPose {
    float x, y, vx, vy, heading;
} DroverPose;

typedef struct DroverActor {
    DroverId id, parent;
    const char *kind; // empty for none
    const char *look; // "sheep", "rock" and so on
    uint32_t colour;  // 0xFFRRGGBB, or 0 to leave it to you
    float radius;
    bool owned;      // by you, so you may make calls on it
    DroverPose pose; // where to draw it now: smoothed, and for your own herder predicted
    size_t property_count;
} DroverActor;

// A filled polygon, or with a thickness an open line.
typedef struct DroverOutline {
    const float *xy; // x and y of each point in turn
    size_t point_count;
    float thickness;
    bool aligned; // turns with its actor's heading
    bool solid;
} DroverOutline;

DROVER_API bool drover_get_world(const DroverClient *client, DroverWorld *world, size_t size);
// With no teams there is one, and its name is empty.
DROVER_API bool drover_get_team(const DroverClient *client, size_t index, const char **name,
                                int32_t *score);
// A piece of the map's walls, in world coordinates. Those near your viewpoint are added as it
// moves.
DROVER_API bool drover_get_wall(const DroverClient *client, size_t index, DroverOutline *outline,
                                size_t size);

// The actors in view, in no lasting order; 0 past the last.
DROVER_API DroverId drover_actor_at(const DroverClient *client, size_t index);
DROVER_API bool drover_get_actor(const DroverClient *client, DroverId id, DroverActor *actor,
                                 size_t size);
// The ids of all actors in view and where to draw them now, in the order of drover_actor_at().
// It fills at most `capacity` of each array, either of which may be null, and returns how many
// actors there are.
DROVER_API size_t drover_get_poses(const DroverClient *client, DroverId *ids, DroverPose *poses,
                                   size_t capacity);
// Where it is at a tick, unsmoothed. For the newest four ticks that is within 12 cm of the truth,
// unless datagrams were lost.
DROVER_API bool drover_get_pose(const DroverClient *client, DroverId id, double tick,
                                DroverPose *pose);
// Relative to the actor.
DROVER_API bool drover_get_outline(const DroverClient *client, DroverId id, DroverOutline *outline,
                                   size_t size);

// Null past the last. What a component shows has a dot in its name, such as "herder.name".
DROVER_API const char *drover_property_name(const DroverClient *client, DroverId id, size_t index);
DROVER_API bool drover_get_property(const DroverClient *client, DroverId id, const char *name,
                                    DroverValue *value);

// ---- Acting -------------------------------------------------------------------------------------

// Where your herder should go, as a share of its top speed along each axis; or where a spectator
// looks from, by default the middle of the world. Each holds until it is set again, and may be set
// before joining. Numbers that are not finite are ignored.
DROVER_API void drover_steer(DroverClient *client, float x, float y);
DROVER_API void drover_look_at(DroverClient *client, float x, float y);

// Calls the server about an actor that you own. Reliable calls arrive once each and in order;
// others may be lost. False, with nothing sent, if the actor is not yours or the call is past a
// limit: 64 bytes of name, 8 arguments, finite numbers, 256 bytes of each text, and 1,200 bytes in
// all.
DROVER_API bool drover_call(DroverClient *client, DroverId id, const char *name,
                            const DroverValue *arguments, size_t argument_count, bool reliable);

// ---- The others in the room ---------------------------------------------------------------------

typedef struct DroverMember {
    const char *name;
    uint64_t person; // the same whenever their key comes to this room; 0 for a bot
    uint32_t player; // 0 for a spectator
    uint32_t team;   // a player's, as an index for drover_get_team()
    bool bot;
    bool away; // their place is held while they have no connection
    bool you;
} DroverMember;

typedef struct DroverCandidate {
    const char *scene;
    uint32_t votes;
    bool chosen;  // by you
    bool leading; // it is played next unless the votes change
} DroverCandidate;

// Everyone who is on, in view or not, in no lasting order; false past the last.
DROVER_API bool drover_get_member(const DroverClient *client, size_t index, DroverMember *member,
                                  size_t size);
// The scenes in the vote between rounds; false past the last. At other times there are none.
DROVER_API bool drover_get_candidate(const DroverClient *client, size_t index,
                                     DroverCandidate *candidate, size_t size);

// Each is false, with nothing sent, unless you have joined and the text is at most 256 bytes.
DROVER_API bool drover_chat(DroverClient *client, const char *text);
// A name in any letter case. You get a new herder, at most once in 3 s; a team that the game does
// not have is ignored. It is also false for a spectator, and if a join token fixes your team.
DROVER_API bool drover_choose_team(DroverClient *client, const char *team);
// Replaces your earlier vote. It is also false for a spectator, and for what is no candidate.
DROVER_API bool drover_vote(DroverClient *client, const char *scene);

// ---- The room -----------------------------------------------------------------------------------

typedef struct DroverRoom {
    const char *code;  // for others to join it by
    const char *scene; // its name on offer
    uint32_t bots;
    uint32_t leader; // a player, as in DroverMember; 0 for nobody
    bool you_lead;
    bool listed, warm_up;
} DroverRoom;

// It is known by the time that you have joined, unless the server can have only one room.
DROVER_API bool drover_get_room(const DroverClient *client, DroverRoom *room, size_t size);

// These are false, with nothing sent, unless you lead the room. The first ends a warm-up, and
// starts the world over with the same players.
DROVER_API bool drover_start_room(DroverClient *client);
// They cannot come back to this room.
DROVER_API bool drover_kick(DroverClient *client, uint32_t player);
// A scene that is not on offer is ignored. It is also false for a name of over 64 bytes.
DROVER_API bool drover_set_room_scene(DroverClient *client, const char *scene);
// It is also false for more than 16.
DROVER_API bool drover_set_room_bots(DroverClient *client, uint32_t bots);

// ---- Controls and widgets -----------------------------------------------------------------------
//
// Widgets and labels may hold strangers' text: show it as text, and never as markup or a format.
// The label over an actor is its property "script.label".

typedef struct DroverControls {
    bool bark, use;   // whether those calls have a meaning
    uint32_t hurdles; // that you may have standing
} DroverControls;

typedef struct DroverButton {
    const char *name, *label;
    const char *key; // a capital letter, a digit or "Space"
    uint32_t pad;    // its index in the W3C's standard gamepad
} DroverButton;

typedef struct DroverWidget {
    const char *id;
    const char *type;         // "text", "counter", "bar", "table" or "menu"
    const char *at;           // "left", "right", "top", "bottom" or "centre"
    const char *label, *text; // empty for none
    uint32_t colour;          // 0xFFRRGGBB, or 0 to leave it to you
    double value, max;        // a counter's or a bar's
    size_t column_count, row_count;
    const char *const *headings; // one for each column, or null
    const char *const *cells;    // row by row
    size_t option_count;
} DroverWidget;

typedef struct DroverMenuOption {
    const char *name, *label;
    bool disabled;
} DroverMenuOption;

DROVER_API bool drover_get_controls(const DroverClient *client, DroverControls *controls,
                                    size_t size);
// These three go in the order to show them in, and are false past the last. `widget` is an index.
DROVER_API bool drover_get_button(const DroverClient *client, size_t index, DroverButton *button,
                                  size_t size);
DROVER_API bool drover_get_widget(const DroverClient *client, size_t index, DroverWidget *widget,
                                  size_t size);
DROVER_API bool drover_get_menu_option(const DroverClient *client, size_t widget, size_t index,
                                       DroverMenuOption *option, size_t size);

// By the names of a button, or a menu's id and an option's name. Each is false, with nothing sent,
// unless you have a herder and that is on offer.
DROVER_API bool drover_press(DroverClient *client, const char *button);
DROVER_API bool drover_choose(DroverClient *client, const char *menu, const char *option);

// ---- Art and sound ------------------------------------------------------------------------------
//
// These are the scene's own; the library holds no built-in pictures or sounds. Files have numbers
// from 1, and 0 is none. A sound to play comes to on_call as "sound.play", with its name and,
// unless it is heard everywhere, x and y.

typedef struct DroverArt {
    uint32_t serial; // changes whenever the art does, or a file arrives
    uint32_t ground; // 0xFFRRGGBB, or 0 to leave it to you
    float night;     // how dark it is, from 0 to 1
    uint32_t map;    // the file of a Tiled map's pictures: a Backdrop of backdrop.proto
    uint32_t file_count;
    size_t bytes, total_bytes; // of the files: those that have come, and all
} DroverArt;

// As a scene's `looks` describe it. One that they do not has only a name and a number.
typedef struct DroverLook {
    const char *name;
    uint32_t number;      // as on the wire, and among a Backdrop's looks
    uint32_t image, tint; // files
    float size;           // one frame's width; 0 to go by `radii`
    uint32_t frames;
    float light;     // its radius at night
    uint32_t colour; // 0xFFRRGGBB, or 0 for none
    bool turns, flat;
    float radii;   // one frame's width in the actor's radii; 0 for 2
    uint32_t edge; // the colour of a flat area's rim, or 0 for none
} DroverLook;

// A stranger's file. It matches its hash, but only your decoder can tell whether it is sound.
typedef struct DroverFile {
    const char *type;     // "png", "svg", "ogg", "wav", "map", or "" for one of a later version
    const uint8_t *hash;  // 32 bytes of SHA-256, to keep what you have decoded by
    const uint8_t *bytes; // null until all have come, and without the option `files`
    size_t size;
    uint32_t width, height; // of a picture, in pixels
} DroverFile;

DROVER_API bool drover_get_art(const DroverClient *client, DroverArt *art, size_t size);
// An actor's.
DROVER_API bool drover_get_look(const DroverClient *client, DroverId id, DroverLook *look,
                                size_t size);
DROVER_API bool drover_get_file(const DroverClient *client, uint32_t number, DroverFile *file,
                                size_t size);
// The file of the scene's sound of that name.
DROVER_API uint32_t drover_sound_file(const DroverClient *client, const char *name);

#ifdef __cplusplus
}
#endif

#endif
