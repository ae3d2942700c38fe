// What the world shows of itself after a tick: where everything is, what changed and what happened.
// Replication, traces, recordings and the server's bots read this and nothing else.
//
// All of it belongs to the world, and holds until the next world_publish().

#pragma once

#include "base/array.h"
#include "base/ids.h"
#include "base/int_map.h"
#include "base/units.h"
#include "base/value.h"
#include "geometry/outline.h"
#include "geometry/vec2.h"
#include "model/components.h"
#include "model/look.h"
#include "model/standing.h"
#include "model/widget.h"
#include "scene/description.h"

// An index into View.symbols. Symbol 0 is the empty text. Once no actor uses one, it may stand for
// other text in a later view, unless it is a kind.
typedef uint32_t Symbol;
#define NO_SYMBOL ((Symbol)0)

// "barn.7" is {barn, 7}, so a spawned actor needs no text of its own. Number 0 is the base alone.
typedef struct ActorName {
    Symbol base;
    uint32_t number;
} ActorName;

enum {
    ACTOR_NAME_CAPACITY = LIMIT_NAME_BYTES + sizeof ".4294967295"
};

typedef enum EndReason {
    END_DESTROYED,
    END_LIFESPAN,
    END_UNLOADED,
    END_SHUTDOWN,
    END_REASON_COUNT,
} EndReason;

extern const char *const END_REASON_NAMES[END_REASON_COUNT];

typedef struct ViewProperty {
    Symbol name;
    bool owner_only;
    // Shown by a component and not set by a designer. Its name is then "component.what".
    bool is_shown;
    Value value;
} ViewProperty;

// What only some actors have.
typedef struct ViewDetail {
    PlayerId owner;
    ActorId parent; // in play if it is not NO_ACTOR
    Vec2 offset;    // in the parent's frame
    float offset_heading;
    Outline outline;
    const ViewProperty *properties; // none is ever removed, moves, or changes type
    uint32_t property_count, tag_count;
    const Symbol *tags;
} ViewDetail;

typedef struct ViewActor {
    uint32_t generation; // 0 if no actor is in play in this slot
    uint32_t detail;     // an index into View.details, where 0 is an empty one
    ActorName name;
    Symbol kind;
    Colour colour;
    float radius, max_speed;
    float neighbour_radius; // 0 unless it flocks
    float cull_distance, update_rate, min_update_rate, priority;
    ComponentSet components;
    uint8_t look;
    bool hidden : 1, always_relevant : 1, owner_only : 1, dormant : 1;
} ViewActor;

typedef enum Change {
    CHANGE_SPAWNED = 1 << 0,    // implies all the others
    CHANGE_APPEARANCE = 1 << 1, // anything in its ViewActor
    CHANGE_PROPERTIES = 1 << 2,
    CHANGE_OUTLINE = 1 << 3,
    CHANGE_ATTACHMENT = 1 << 4,
    CHANGE_OWNER = 1 << 5,
    CHANGE_TELEPORTED = 1 << 6,
    CHANGE_BY_ACTION = 1 << 7, // so it is looked at, at its usual rate, even if dormant
    CHANGE_FORCED = 1 << 8,    // a script wants it looked at now
} Change;

typedef struct ViewChange {
    Slot slot;
    uint32_t changes;
} ViewChange;

typedef struct ViewDespawn {
    ActorId id;
    EndReason reason;
} ViewDespawn;

// The vehicle that answers to a player's steering. Their herder has its motion and its heading.
typedef struct ViewWheel {
    ActorId vehicle; // NO_ACTOR for none
    float speed;     // negative in reverse
    float max_speed;
} ViewWheel;

typedef struct ViewPlayer {
    PlayerId id;
    ActorId herder; // changes when the scene starts over; NO_ACTOR while they have none
    uint32_t team;  // an index into Standing.teams
    bool is_bot;
    char name[LIMIT_NAME_BYTES + 1];
    ViewWheel wheel;
} ViewPlayer;

typedef struct ViewCall {
    Call call;     // on NO_ACTOR, it goes to every connection
    bool to_owner; // otherwise to all who see the actor
} ViewCall;

typedef enum EventType {
    EVENT_SPAWN,
    EVENT_DESPAWN,
    EVENT_LIFECYCLE,
    EVENT_PENNED,
    EVENT_JOIN,
    EVENT_LEAVE,
    EVENT_ROUND_START,
    EVENT_ROUND_END,
    EVENT_OVERLAP_BEGIN,
    EVENT_OVERLAP_END,
    EVENT_FIRE,
    EVENT_SCRIPT_ERROR,
    EVENT_REFUSED, // something asked of the running world could not be done
    EVENT_PRINT,
    EVENT_GO,
    EVENT_ARRIVE,
    EVENT_WAIT,
    EVENT_FINISH,
    EVENT_BLOCKED,
    EVENT_CRASH,
    EVENT_SCRIPT_REPEATS, // how often an error that was reported has happened
    // For scripts alone, and never in a view. A player has many herders between JOIN and LEAVE.
    EVENT_HERDER_JOIN,
    EVENT_HERDER_LEAVE,
    EVENT_TYPE_COUNT,
} EventType;

// How traces and scripts spell an event, and what they call its text, if it has any.
typedef struct EventSpelling {
    const char *name, *text_key;
} EventSpelling;

extern const EventSpelling EVENT_SPELLINGS[EVENT_TYPE_COUNT];

typedef struct Event {
    EventType type;
    ActorName name;
    ActorId actor;    // NO_ACTOR for an event of the whole world
    ActorId other;    // the point, the body in a trigger, the pen; or NO_ACTOR
    const char *text; // null for none
} Event;

// Since tick 0.
typedef struct Totals {
    uint64_t contacts, crashes, penned;
} Totals;

// A component's working value that only traces show, such as a vehicle's throttle.
typedef struct ViewReading {
    Slot slot;
    float value;
    const char *name;
} ViewReading;

// What came of an action that was one of the step's inputs.
typedef struct ViewOutcome {
    const char *failure; // why it failed or did nothing; null if it worked
    uint32_t actors;     // that it applied to
    float seconds;       // until it is through, if it has a delay or is a glide
} ViewOutcome;

// A flock's setting that is a number. The list ends with a null key.
typedef struct FlockNumber {
    const char *key, *unit;
    size_t offset; // in a FlockDef
} FlockNumber;

extern const FlockNumber FLOCK_NUMBERS[];

static inline float flock_number(const FlockDef *def, const FlockNumber *number)
{
    return *(const float *)((const char *)def + number->offset);
}

// The least and the most of each number, over the members that flock now.
typedef struct ViewFlock {
    bool has_members;
    FlockDef least, most;
} ViewFlock;

// Equal digests stand for equal contents.
typedef struct ViewWidget {
    const Widget *widget;
    uint64_t digest;
} ViewWidget;

// The widgets that are one player's alone or, for NO_PLAYER, everyone's.
typedef struct ViewScreen {
    PlayerId player;
    uint32_t count;
    uint64_t digest;
    ViewWidget widgets[LIMIT_WIDGETS]; // sorted by id
} ViewScreen;

typedef struct View {
    Tick tick;
    uint32_t scene_serial; // changes when the scene is replaced, and with it the next four
    const char *scene_name;
    Vec2 size;
    const WallChunk *walls;
    uint32_t wall_count;
    Art art; // an edit can change it while the world goes on
    uint64_t art_digest;

    // By slot, all of one length.
    ARRAY(ViewActor) actors;
    ARRAY(Motion) motions;
    ARRAY(float) headings;
    uint32_t actor_count; // in play

    ARRAY(ViewDetail) details;
    ARRAY(const char *) symbols;
    ARRAY(uint32_t) symbol_serials; // see view_symbol_serial()
    IntMap reused_symbols;          // by serial, where that is not the symbol itself
    uint32_t symbols_freed;         // so far
    ARRAY(ViewPlayer) players;      // sorted by id
    Standing standing;
    uint32_t seats; // for players; 0 if the scene sets no limit
    // What a `change_scene` of this tick asked for, as it was written; or empty.
    char next_scene[LIMIT_TEXT_BYTES + 1];
    Totals totals;
    ViewFlock flock;
    GameControls controls;
    const ViewScreen *screens; // sorted by player; none is empty
    uint32_t screen_count;

    // Since the last view. Apply despawns first: a slot may be in both of the first two lists.
    ARRAY(ViewDespawn) despawns;
    ARRAY(ViewChange) changes; // at most one for a slot
    ARRAY(ViewCall) calls;
    ARRAY(Event) events;
    ARRAY(ViewOutcome) outcomes; // in the order of the inputs
    ARRAY(ViewReading) readings; // sorted by slot
} View;

static inline ActorId view_id(const View *view, Slot slot)
{
    uint32_t generation = view->actors.items[slot].generation;
    return generation ? id_make(slot, generation) : NO_ACTOR;
}

static inline bool view_has_actor(const View *view, ActorId id)
{
    return id != NO_ACTOR && id_slot(id) < view->actors.count && view_id(view, id_slot(id)) == id;
}

static inline const ViewDetail *view_detail(const View *view, Slot slot)
{
    return &view->details.items[view->actors.items[slot].detail];
}

// A number for the symbol that, unlike the symbol itself, is not used again for other text.
static inline uint32_t view_symbol_serial(const View *view, Symbol symbol)
{
    return symbol < view->symbol_serials.count ? view->symbol_serials.items[symbol] : symbol;
}

// The text that has this serial. Null once its symbol has been freed.
const char *view_serial_text(const View *view, uint32_t serial);

// Null if there is no such player, or property.
const ViewPlayer *view_find_player(const View *view, PlayerId id);
const Value *view_find_property(const View *view, Slot slot, const char *name);

// Where the player's screen is among the screens, or would go.
uint32_t view_screen_index(const View *view, PlayerId player);

// These write the name, which may be empty, and return `text`.
const char *actor_name_spell(const char *base, uint32_t number, char text[ACTOR_NAME_CAPACITY]);
const char *view_spell_name(const View *view, ActorName name, char text[ACTOR_NAME_CAPACITY]);
