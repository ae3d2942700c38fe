// The command line of drover-bots.

#include "bots/plan.h"

#include "base/integers.h"
#include "base/limits.h"
#include "os/trace.h"

const char *const BEHAVIOUR_NAMES[] = {"herd", "wander", "idle", "churn", "watch", NULL};
const char *const TRANSPORT_NAMES[] = {"enet", "ws", NULL};

static const char CAPACITY_DEFAULT[] = "late_ticks_percent<=1";
static const char SCRIPT_DEFAULT[] = "checks_failed==0";

static const char DESCRIPTION[] =
    "Connects bots to a drover server, each a real client with a full replica, and reports how\n"
    "well it served them. ADDRESS is HOST[:PORT] or a link, by default " ADDRESS_DEFAULT ".\n"
    "The exit status is 1 if a bot failed or was dropped, and 99 if a requirement was not met.\n"
    "A script requires checks_failed==0, unless --require gives that figure another bound.\n";

static const char EXAMPLES[] =
    "  drover-bots --bots 4\n"
    "  drover-bots --bots 500 --behaviour wander --ramp 10s --duration 1m --html report.html\n"
    "  drover-bots --bots 80 --rooms 10 --duration 1m\n"
    "  drover-bots --bots 50 --script bot.lua --duration 1m --require 'span_buy_p99_ms<200'\n"
    "  drover-bots --audit --loss 5 --latency 150ms --duration 30s --require 'error_p99_cm<=20'\n"
    "  drover-bots --find-capacity --behaviour wander --require 'tick_p99_ms<25'\n"
    "  drover-bots --find-capacity --rooms 1 --bots 8\n";

// Null if the flags make sense together.
static const char *find_conflict(const Plan *plan)
{
    if (plan->has_viewpoint && plan->behaviour != BEHAVIOUR_WATCH) {
        return "--at is where a spectator looks, so it needs --behaviour watch";
    }
    if (plan->rooms > 0 && plan->credentials.room[0]) {
        return "--rooms opens new rooms, so leave out --room and the link's ?room=";
    }
    if (plan->rooms > plan->bots && !plan->find_capacity) {
        return "it takes a bot to open a room, so --bots must be at least --rooms";
    }
    if (plan->duration_s > 0 && plan->ramp_s >= plan->duration_s) {
        return "--duration includes the ramp, so it must be longer than --ramp";
    }
    if (plan->json && plan->trace_path && strcmp(plan->trace_path, "-") == 0) {
        return "--json and --trace - cannot share standard output; give the trace a file";
    }
    if (plan->transport == TRANSPORT_WS && !conditions_are_perfect(&plan->conditions)) {
        return "the emulated network carries datagrams, so it needs --transport enet";
    }
    return NULL;
}

// What the command line says that is not yet fit for a plan. Any text may be null.
typedef struct Typed {
    const char *address, *script, *tokens, *token_secret;
    bool has_behaviour;
    CredentialTexts credentials;
    FlagTexts requirements;
} Typed;

static const char *find_typed_conflict(const Plan *plan, const Typed *typed)
{
    if (typed->script && typed->has_behaviour && plan->behaviour != BEHAVIOUR_CHURN) {
        return "--script says what the bots do, so the only --behaviour that goes with it is churn";
    }
    if (!!typed->tokens + !!typed->token_secret + !!plan->credentials.token[0] > 1) {
        return "give only one of --token, --tokens and --token-secret (or DROVER_TOKEN_SECRET)";
    }
    return typed->token_secret && !typed->token_secret[0] ? "--token-secret is empty" : NULL;
}

static bool read_files(Plan *plan, const Typed *typed, Error *error)
{
    if ((typed->script && !bot_script_read(&plan->script, typed->script, error)) ||
        (typed->tokens && !tokens_read(&plan->tokens, typed->tokens, error))) {
        return false;
    }
    return !typed->tokens || plan->tokens.listed.count >= plan->bots ||
           error_set(error, "each of the %u bots needs a token of its own, and %.300s has only %u",
                     plan->bots, typed->tokens, plan->tokens.listed.count);
}

// A search for rooms keeps their size, and starts from whole ones.
static void settle_matches(Plan *plan)
{
    if (plan->find_capacity && plan->rooms > 0) {
        plan->match_size = (plan->bots + plan->rooms - 1) / plan->rooms;
        uint32_t most_rooms = LIMIT_SERVER_CONNECTIONS / plan->match_size;
        plan->bots = plan->match_size * (plan->rooms < most_rooms ? plan->rooms : most_rooms);
    }
}

static bool bounds_figure(const Plan *plan, const char *figure)
{
    for (uint32_t i = 0; i < plan->requirements.count; i++) {
        if (strcmp(plan->requirements.items[i].figure, figure) == 0) {
            return true;
        }
    }
    return false;
}

static void require_by_default(Plan *plan, const char *text, Extras extras)
{
    Requirement requirement;
    Error error;
    if (requirement_parse(text, extras, &requirement, &error) &&
        !bounds_figure(plan, requirement.figure)) {
        ARRAY_PUSH(&plan->requirements, requirement);
    }
}

// Returns the exit status.
static int finish_plan(Plan *plan, Typed *typed)
{
    Error error;
    if (!address_parse(typed->address, &plan->address, &error) ||
        !credentials_read(typed->credentials, typed->address, &plan->credentials, &error)) {
        return flags_complain(PROGRAM, "%s", error.message);
    }
    const char *conflict =
        find_conflict(plan) ? find_conflict(plan) : find_typed_conflict(plan, typed);
    if (conflict) {
        return flags_complain(PROGRAM, "%s", conflict);
    }
    settle_matches(plan);
    if (typed->token_secret) {
        tokens_use_secret(&plan->tokens, typed->token_secret);
    }
    if (!read_files(plan, typed, &error)) {
        log_error(&(Log){.program = PROGRAM}, "%s", error.message);
        return EXIT_BAD_INPUT;
    }

    const FlagTexts *requirements = &typed->requirements;
    Extras extras = {plan->audit, typed->script != NULL};
    ARRAY_RESIZE(&plan->requirements, requirements->count);
    for (uint32_t i = 0; i < requirements->count; i++) {
        const char *text = requirements->items[i];
        if (!requirement_parse(text, extras, &plan->requirements.items[i], &error)) {
            return flags_complain(PROGRAM, "--require '%s': %s", text, error.message);
        }
    }
    if (plan->find_capacity && requirements->count == 0) {
        require_by_default(plan, CAPACITY_DEFAULT, extras);
    }
    if (extras.has_script) {
        require_by_default(plan, SCRIPT_DEFAULT, extras);
    }
    return EXIT_DONE;
}

bool plan_read(Plan *plan, int argc, char **argv, int *status)
{
    *plan = (Plan){.bots = 1, .step_s = 4, .trace_every = TRACE_DEFAULT_EVERY};
    Typed typed = {.address = ADDRESS_DEFAULT};
    Flag credentials[CREDENTIAL_FLAGS];
    credentials_flags(&typed.credentials, credentials);
    int behaviour = BEHAVIOUR_HERD, transport = TRANSPORT_ENET;
    const Flag load[] = {
        {"bots", "N", "How many bots (1).", .count = &plan->bots, .min = 1,
         .max = LIMIT_SERVER_CONNECTIONS},
        {"rooms", "N", "Open N listed rooms, and share the bots among them.", .count = &plan->rooms,
         .min = 1, .max = LIMIT_ROOMS - 1},
        {"behaviour", NULL,
         "What they do (herd). churn comes and goes over and over; watch is a spectator.",
         .choice = &behaviour, .choices = BEHAVIOUR_NAMES, .given = &typed.has_behaviour},
        {"script", "FILE", "Each bot plays by this Lua file, and counts its checks.",
         .text = &typed.script},
        {"at", "X,Y", "Where spectators look; by default the middle of the world.",
         .point = &plan->viewpoint, .given = &plan->has_viewpoint},
        {"duration", "D", "Stop after this long, ramp included; by default when interrupted.",
         .seconds = &plan->duration_s, .min = 0.001},
        {"ramp", "D", "Bring the bots in over this time, which rates leave out.",
         .seconds = &plan->ramp_s},
        {"transport", NULL, "Connect as the desktop client does (enet), or as a browser.",
         .choice = &transport, .choices = TRANSPORT_NAMES},
        {"password", "P", "The server's password.", .text = &plan->password,
         .from_environment = true},
        {"tokens", "FILE", "A join token for each bot, one on each line.", .text = &typed.tokens},
        {"token-secret", "S", "Sign a join token for each bot with the server's secret.",
         .text = &typed.token_secret, .from_environment = true},
        {"threads", "N", "Threads for the bots; by default one for each 500, up to one a core.",
         .count = &plan->threads, .min = 1, .max = 64},
        {0},
    };
    Flag network[CONDITION_FLAGS];
    conditions_flags(&plan->conditions, network);
    const Flag results[] = {
        {"audit", NULL, "Check replicas against the truth. The server needs --audit too.",
         .on = &plan->audit},
        {"require", "'FIGURE<VALUE'",
         "Fail unless a figure of --json holds, by <, <=, >, >= or ==. May be repeated.",
         .texts = &typed.requirements},
        {"find-capacity", NULL,
         "From --bots up, find the most for which every requirement holds; by default, that at "
         "most 1% of ticks are late. With --rooms, find the most rooms of that size.",
         .on = &plan->find_capacity},
        {"step", "D", "How long --find-capacity measures each number of bots (4s).",
         .seconds = &plan->step_s, .min = 0.5},
        {"json", NULL, "Print the report as JSON.", .on = &plan->json},
        {"html", "FILE", "Also write it as one page, with plots.", .text = &plan->html_path},
        {"trace", "FILE", "Write what the first bot sees; - is standard output.",
         .text = &plan->trace_path},
        {"every", "TICKS", "Trace every actor's state once in so many ticks (30; 0 for never).",
         .count = &plan->trace_every},
        {0},
    };
    CommandLine line = {PROGRAM,
                        "[ADDRESS] [FLAGS]",
                        DESCRIPTION,
                        EXAMPLES,
                        {load, credentials, network, results},
                        .argument = &typed.address};

    bool carries_on = flags_parse(&line, argc, argv, status);
    if (carries_on) {
        plan->behaviour = behaviour;
        plan->transport = transport;
        *status = finish_plan(plan, &typed);
        carries_on = *status == EXIT_DONE;
    }
    ARRAY_FREE(&typed.requirements);
    return carries_on;
}

void plan_free(Plan *plan)
{
    ARRAY_FREE(&plan->requirements);
    bot_script_free(&plan->script);
    tokens_free(&plan->tokens);
}

uint32_t plan_most_bots(const Plan *plan)
{
    if (!plan->find_capacity) {
        return plan->bots;
    }
    uint32_t size = plan->match_size ? plan->match_size : 1;
    uint32_t most = plan->match_size
                        ? uint32_min(LIMIT_SERVER_CONNECTIONS, (LIMIT_ROOMS - 1) * size)
                        : LIMIT_CONNECTIONS;
    most = plan->tokens.listed.count ? uint32_min(most, plan->tokens.listed.count) : most;
    return most < plan->bots ? plan->bots : most / size * size;
}

uint32_t plan_most_rooms(const Plan *plan)
{
    return plan->match_size ? plan_most_bots(plan) / plan->match_size
           : plan->rooms    ? plan->rooms
                            : 1;
}

uint32_t plan_room_of(const Plan *plan, uint32_t bot_index)
{
    return plan->match_size ? bot_index / plan->match_size : bot_index % plan_most_rooms(plan);
}

const char *plan_spell_load(const Plan *plan, uint32_t bots, Arena *arena)
{
    const char *text = arena_format(arena, "%u bot%s", bots, bots == 1 ? "" : "s");
    uint32_t rooms = plan->match_size ? bots / plan->match_size : 0;
    return rooms ? arena_format(arena, "%u room%s, %s", rooms, rooms == 1 ? "" : "s", text) : text;
}
