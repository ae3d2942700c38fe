// What a run is to do, as the command line says.

#pragma once

#include "bot_script/bot_script.h"
#include "bots/requirement.h"
#include "bots/tokens.h"
#include "client_net/credentials.h"
#include "client_net/emulator.h"

#define PROGRAM "drover-bots"

typedef enum Behaviour {
    BEHAVIOUR_HERD,
    BEHAVIOUR_WANDER,
    BEHAVIOUR_IDLE,
    BEHAVIOUR_CHURN,
    BEHAVIOUR_WATCH,
} Behaviour;

typedef enum Transport {
    TRANSPORT_ENET,
    TRANSPORT_WS,
} Transport;

extern const char *const BEHAVIOUR_NAMES[];
extern const char *const TRANSPORT_NAMES[];

// The texts point into argv.
typedef struct Plan {
    Address address;
    const char *password; // may be null
    Credentials credentials;
    Tokens tokens;
    Transport transport;
    Conditions conditions;

    uint32_t bots, threads; // 0 threads for as many as are needed
    uint32_t rooms;         // to open; 0 for none
    uint32_t match_size; // the bots in each room, if it is rooms that --find-capacity counts; or 0
    Behaviour behaviour;
    BotScript script; // with a null text for none
    bool has_viewpoint;
    Vec2 viewpoint;
    double duration_s, ramp_s; // a duration of 0 is until interrupted

    bool audit, find_capacity;
    double step_s;
    ARRAY(Requirement) requirements;

    bool json;
    const char *html_path, *trace_path;
    uint32_t trace_every;
} Plan;

// As flags_parse(). Free the plan either way.
bool plan_read(Plan *plan, int argc, char **argv, int *status);
void plan_free(Plan *plan);

// The most bots that the run may come to have.
uint32_t plan_most_bots(const Plan *plan);
// The most rooms that its bots may come to be in, and which of those a bot is in.
uint32_t plan_most_rooms(const Plan *plan);
uint32_t plan_room_of(const Plan *plan, uint32_t bot_index);
// "40 bots", or "5 rooms, 40 bots".
const char *plan_spell_load(const Plan *plan, uint32_t bots, Arena *arena);
