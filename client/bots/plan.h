// What a run is to do, as the command line says.

#pragma once

#include "bots/requirement.h"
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
    Transport transport;
    Conditions conditions;

    uint32_t bots, threads; // 0 threads for as many as are needed
    uint32_t rooms;         // to open; 0 for none
    Behaviour behaviour;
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
