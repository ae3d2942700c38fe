// A checked scene: what the world is made from. Kinds are merged into their actors and defaults
// are filled in, so nothing here needs looking up elsewhere. All of it is read-only, and belongs to
// the scene or to the arena that it was bound in. Absent text is null.

#pragma once

#include "base/ids.h"
#include "base/value.h"
#include "geometry/outline.h"
#include "geometry/vec2.h"
#include "model/art.h"
#include "model/components.h"
#include "model/controls.h"
#include "model/gate.h"
#include "model/look.h"
#include "scene/node.h"

typedef struct ActorDef ActorDef;
typedef struct Action Action;

typedef struct NameList {
    const char *const *items;
    uint32_t count;
} NameList;

typedef struct PropertyDef {
    const char *name;
    Value value;
    Place place; // of its name
} PropertyDef;

// Sorted by name, so that the order they were written in changes nothing.
typedef struct PropertyList {
    const PropertyDef *items;
    uint32_t count;
} PropertyList;

typedef struct ActorList {
    const ActorDef *const *items;
    uint32_t count;
} ActorList;

typedef struct ActionList {
    const Action *items;
    uint32_t count;
} ActionList;

typedef struct NetDef {
    float cull_distance, update_rate, min_update_rate, priority;
    bool always_relevant, owner_only, dormant;
    NameList owner_properties;
} NetDef;

typedef struct FlockDef {
    float neighbour_radius, rest_distance, responsiveness, alignment, damping, cruise_speed;
    float foresight, fear, fear_radius;
    const char *group; // never null
    bool count_herders;
    NameList fears, follows; // tags
} FlockDef;

// An area about an actor: a disc, or a rectangle. All zero is the spot itself.
typedef struct Spread {
    float radius;
    Vec2 size;
} Spread;

typedef struct SpawnerDef {
    const ActorDef *actor; // its kind, with the spawner's `route` merged in
    uint32_t count;
    Spread spread;
    float interval;
    bool at_start;
} SpawnerDef;

typedef struct PenDef {
    float half_width, half_height;
    const char *team;
    Gate gate;
    float gate_width;
} PenDef;

typedef struct PlayerStartDef {
    const char *team;
    Spread spread;
} PlayerStartDef;

typedef struct AttachDef {
    const char *to;
    Vec2 offset;
    float heading;
    bool has_offset, has_heading; // what is not given stays as it is at the time
} AttachDef;

typedef struct TriggerDef {
    float radius, half_width, half_height; // all 0 for a trigger with no area
    const char *tag;
    float after; // negative for never
    int32_t max_fires;
    ActionList tasks;
} TriggerDef;

// A file that the scene was made from. A picture's or a sound's bytes are as they were saved.
typedef struct SceneFile {
    const char *path;  // as messages name it
    const char *bytes; // tidy UTF-8 (see typography.h), followed by its only zero
    size_t size;
} SceneFile;

// A move order that a script defines.
typedef struct OrderScript {
    const char *type;
    const SceneFile *file;
} OrderScript;

typedef enum OrderType {
    ORDER_SEQUENTIAL,
    ORDER_RANDOM,
    ORDER_CUSTOM,
} OrderType;

// Which full points an order skips; it waits for the others.
typedef enum Bypass {
    BYPASS_NONE,
    BYPASS_TARGETED,
    BYPASS_OCCUPIED,
    BYPASS_BOTH,
} Bypass;

typedef enum PriorityMode {
    PRIORITY_IGNORE,
    PRIORITY_IN_RANGE,
    PRIORITY_ALWAYS,
} PriorityMode;

#define NO_ORDER_ID UINT32_MAX

typedef struct OrderDef {
    uint32_t id; // its index in Scene.orders, or NO_ORDER_ID if it was bound later
    Place place;
    OrderType type;
    Bypass bypass;
    float retry_delay;
    bool has_bypass, has_retry_delay; // written, rather than the defaults

    bool looped;           // sequential
    uint32_t nearest;      // random; 0 for all
    PriorityMode priority; // random

    const OrderScript *script; // custom
    PropertyList parameters;   // custom: all its other keys, which only its script can check
} OrderDef;

// Replaces those of a route's settings that it has.
typedef struct OverrideDef {
    const OrderDef *order; // or null
    NameList points;
    float max_speed;
    bool has_points, has_max_speed;
} OverrideDef;

typedef struct ControlPointDef {
    int32_t max_actors; // -1 for no limit
    int32_t priority;
    float reach;
    ActionList actions;
    OverrideDef override;
} ControlPointDef;

typedef struct RouteDef {
    NameList points;       // may be empty, and may name one point twice
    const OrderDef *order; // never null
    ActionList begin;
} RouteDef;

typedef struct VehicleDef {
    const char *follow;
    uint32_t passengers; // also among the actor's properties, where it counts
    float throttle, sensor_range, brake_modifier, steer_modifier;
    bool give_way;
} VehicleDef;

typedef enum Shape {
    SHAPE_SQUARE,
    SHAPE_RECTANGLE,
    SHAPE_CIRCLE,
    SHAPE_POLYGON,
    SHAPE_FENCE,
} Shape;

typedef struct PointList {
    const Vec2 *items;
    uint32_t count;
} PointList;

typedef struct ObstacleDef {
    // A polygon may touch itself but not cross, and turns from +x toward +y: its signed area is
    // positive. No two neighbouring points are alike.
    Outline outline;
    bool has_align, has_solid; // a `reshape` keeps those that it does not give

    // The keys that the outline is made from.
    Shape shape;
    float half_width, half_height, radius, thickness;
    uint32_t sides;
    PointList points;
} ObstacleDef;

typedef struct ObjectiveDef {
    const char *press; // may be null
    float reach, range;
    int32_t crew;
    bool driving;
} ObjectiveDef;

struct ActorDef {
    uint32_t id; // its index among the scene's definitions
    Place place;
    const Node *source; // its keys, merged with its kind's

    const char *name, *kind;
    Vec2 at, velocity;
    float heading;
    bool has_heading;
    float radius, max_speed; // max_speed defaults by its components
    Look look;
    uint8_t tile_look; // one of its map's, which clients are shown in place of `look`; or 0
    Colour colour;
    NameList tags;
    ActorList children;
    float lifespan;
    bool hidden, overlaps_on_load;
    PropertyList properties;
    AttachDef attach;
    NetDef net;

    ComponentSet components, inactive;
    FlockDef flock; // holds the defaults even without the component: every body uses some
    SpawnerDef spawner;
    PenDef pen;
    PlayerStartDef player_start;
    TriggerDef trigger;
    const SceneFile *script;
    ObstacleDef obstacle;
    ControlPointDef control_point;
    RouteDef route;
    VehicleDef vehicle;
    ObjectiveDef objective;

    bool is_partial; // a kind that leaves a required key to its actors, so none is made of it alone
};

typedef enum Verb {
    VERB_WAIT,
    VERB_BACK_TO,
    VERB_START,
    VERB_STOP,
    VERB_SPAWN,
    VERB_FIRE,
    VERB_SET,
    VERB_MOVE,
    VERB_ATTACH,
    VERB_DETACH,
    VERB_DESTROY,
    VERB_LOAD,
    VERB_UNLOAD,
    VERB_CALL,
    VERB_SAY,
    VERB_SCORE,
    VERB_END_ROUND,
    VERB_RESHAPE,
    VERB_GO_NEXT,
    VERB_TELEPORT_NEXT,
    VERB_OVERRIDE,
    VERB_PUSH,
    VERB_GO_TO,
    VERB_CHANGE_SCENE,
    VERB_DRIVE,
    VERB_ALIGHT,
    VERB_PLAY,
    VERB_COUNT,
} Verb;

typedef struct SetAction {
    PropertyList properties;
    bool hidden;
    NameList tags;
    Look look;
    Colour colour;
    float max_speed;
    const Node *flock; // only the keys to change; see scene_change_flock()
    bool has_hidden, has_tags, has_look, has_colour, has_max_speed;
} SetAction;

typedef struct MoveAction {
    Vec2 to;
    float heading, seconds;
    bool has_to, has_heading;
} MoveAction;

// Where `go_to` leads: to the actor of a name, or else to that of an id, or else to a spot.
typedef struct Destination {
    const char *name;
    ActorId actor; // as a script gives one
    Vec2 spot;
} Destination;

typedef struct ScoreAction {
    const char *team;
    int32_t points;
} ScoreAction;

typedef struct Winner {
    bool is_given, is_won;
    const char *team; // that has won, or null
    ActorId herder;   // whose player has, as a script gives one; or NO_ACTOR
} Winner;

typedef struct EndRoundAction {
    const char *text;
    Winner won;
} EndRoundAction;

// Another scene, as it is written: a built-in name, or a path from the scene's own file.
typedef struct SceneLink {
    const char *text;
    Place place;
} SceneLink;

struct Action {
    Verb verb;
    Place place;
    float delay;

    // Whom it applies to: all that any of these name or, with none, the actor that set it off.
    NameList actors;
    bool has_actors;
    const char *tag, *spawned_by;

    union {
        float seconds;           // wait
        uint32_t step;           // back_to, from 1
        ComponentSet components; // start, stop
        SetAction set;
        MoveAction move;
        AttachDef attach;
        const char *section;  // load, unload
        const char *function; // call
        const char *text;     // say
        const char *sound;    // play
        ScoreAction score;
        EndRoundAction end_round;
        SceneLink scene; // change_scene
        ObstacleDef reshape;
        OverrideDef override;
        Vec2 velocity;  // push
        Destination to; // go_to; and drive, for which it is never a spot
    };
};

typedef struct SectionDef {
    const char *name;
    ActorList actors;
} SectionDef;

typedef struct GameDef {
    bool present;
    float round_seconds, goal;
    NameList teams;
    bool has_vote;
    uint32_t seats;          // for players; 0 for as many as the server has
    const ActorDef *referee; // the first of the scene's actors, or null
} GameDef;

typedef struct Scene {
    const char *name;
    uint64_t seed;
    Vec2 size;
    const WallChunk *walls;
    uint32_t wall_count;
    float cell; // the side of its map's tiles, or 0 if it has no map

    ActorList actors;
    ActorList kinds;            // sorted by name; `kind` is the kind's own name
    const ActorDef *herder;     // the players' kind, which always exists and has COMPONENT_HERDER
    const SectionDef *sections; // sorted by name
    uint32_t section_count;
    GameDef game;
    GameControls controls; // the world fills in `can_use` and the gamepad's buttons
    Art art;
    uint64_t art_digest; // changes with any picture or sound

    const OrderScript *order_scripts; // the custom orders on offer, sorted by type
    uint32_t order_script_count;
    const OrderDef *const *orders; // every `order` in the scene, by id
    uint32_t order_count;

    ActorList definitions;         // every ActorDef above, however deeply nested, by id
    const SceneFile *const *files; // the scene's own file first
    uint32_t file_count;
    uint32_t text_file_count; // the rest are pictures and sounds
    uint32_t include_count;   // of the files that follow the first
} Scene;
