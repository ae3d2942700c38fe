// A bot's life is a row of visits. Most make one; those that churn make many.

#include "bots/bot.h"

#include "bots/queries.h"
#include "common/memory.h"

enum {
    AUDITED_AT_ONCE = 50,
    VANISHES_ONE_IN = 4,
    LINGERS_ONE_IN = 4,
};

// With the grace that faults get, the time until the next sample of bots takes over.
static const double AUDIT_TURN_S = 3;
static const double LAST_PATIENCE_S = 2;

// What every tick reads comes first.
struct Visit {
    Bot *bot;
    Client *client;
    bool has_joined;
    double leaves_s, thinks_s, audits_s;
    Audit *audit; // null unless it is this bot's turn
    Meter meter;
    Herding herding;
};

Bot bot_make(uint32_t index, Workshop *workshop, Hub *hub, Tracer *tracer)
{
    // Bots of different processes should not walk in step.
    uint64_t seed = (uint64_t)(workshop->board->started_s * 1e6);
    return (Bot){.workshop = workshop,
                 .hub = hub,
                 .tracer = tracer,
                 .index = index,
                 .random = random_stream(seed, index)};
}

static void set_standing(Bot *bot, BotStanding standing)
{
    Board *board = bot->workshop->board;
    board->admitted += (standing == BOT_ADMITTED) - (bot->standing == BOT_ADMITTED);
    board->beaten += (standing == BOT_BEATEN) - (bot->standing == BOT_BEATEN);
    bot->standing = standing;
}

// By the emulated network, or by what the session has met if that is worse. It may be null.
static double find_grace_s(const Plan *plan, const SessionStatus *status)
{
    double loss = plan->conditions.loss_percent / 100;
    double round_trip_s = plan->conditions.latency_s + plan->conditions.jitter_s;
    if (status) {
        double frames = (double)(status->frames_applied + status->frames_missed);
        loss = fmax(loss, (double)status->frames_missed / frames);
        round_trip_s = fmax(round_trip_s, status->round_trip_s);
    }
    return audit_grace_s(loss, round_trip_s);
}

// An audited one now and then stays long enough for a fault to count.
static double churners_stay_s(Bot *bot)
{
    const Plan *plan = bot->workshop->board->plan;
    bool lingers = plan->audit && random_below(&bot->random, LINGERS_ONE_IN) == 0;
    return random_between(&bot->random, 0.5f, 5) + (lingers ? 2 * find_grace_s(plan, NULL) : 0);
}

static void note_joined(Bot *bot, double now_s)
{
    Workshop *workshop = bot->workshop;
    bool churns = workshop->board->plan->behaviour == BEHAVIOUR_CHURN;
    bot->visit->has_joined = true;
    bot->visit->leaves_s = churns ? now_s + churners_stay_s(bot) : INFINITY;
    bot->visit->audits_s = now_s + random_between(&bot->random, 0.2f, 0.5f);
    workshop->board->present++;
    workshop->tally.sums[SUM_JOINS]++;
    workshop->tally.sums[SUM_CONNECTED] += bot->standing != BOT_ADMITTED;
    set_standing(bot, BOT_ADMITTED);
}

static void on_received(void *context, double now_s)
{
    Visit *visit = context;
    Bot *bot = visit->bot;
    Tally *tally = &bot->workshop->tally;
    const Session *session = client_session(visit->client);
    if (!visit->has_joined && client_state(visit->client) == CLIENT_JOINED) {
        note_joined(bot, now_s);
    }
    if (!meter_note_received(&visit->meter, session_status(session), now_s, tally)) {
        return;
    }
    if (bot->tracer) {
        tracer_advance(bot->tracer, session_replica(session));
        bot->workshop->board->has_lost_trace = tracer_is_broken(bot->tracer);
    }
    if (visit->audit &&
        audit_check(visit->audit, session_replica(session),
                    find_grace_s(bot->workshop->board->plan, session_status(session)), tally)) {
        tally->sums[SUM_AUDITED] += !bot->was_audited;
        bot->was_audited = true;
    }
}

static void on_probe(void *context, const uint8_t *data, size_t size)
{
    Bot *bot = ((Visit *)context)->bot;
    Drover__V1__ProbeReply *reply = drover__v1__probe_reply__unpack(NULL, size, data);
    if (!reply) {
        return;
    }
    if (reply->body_case == DROVER__V1__PROBE_REPLY__BODY_TRUTH && bot->visit->audit) {
        audit_take(bot->visit->audit, reply);
        return;
    }
    if (reply->body_case == DROVER__V1__PROBE_REPLY__BODY_TICK_TIMES) {
        query_take_tick_times(bot->workshop->board, reply->tick_times, &bot->workshop->tally);
    }
    drover__v1__probe_reply__free_unpacked(reply, NULL);
}

static void on_spawned(void *context, const ReplicaActor *actor, Tick tick)
{
    tracer_spawned(((Bot *)context)->tracer, actor, tick);
}

static void on_despawned(void *context, const ReplicaActor *actor, Departure reason, Tick tick)
{
    tracer_despawned(((Bot *)context)->tracer, actor, reason, tick);
}

static void on_changed(void *context, const ReplicaActor *actor, uint32_t changes, Tick tick)
{
    (void)changes;
    (void)tick;
    Audit *audit = ((Bot *)context)->visit->audit;
    if (audit) {
        audit_note_changes(audit, actor);
    }
}

static void arrive(Bot *bot, double now_s)
{
    const Board *board = bot->workshop->board;
    const Plan *plan = board->plan;
    char name[32];
    snprintf(name, sizeof name, "bot-%u", bot->index + 1);
    Visit *visit = MEMORY_NEW(Visit);
    ClientOptions options = {
        .address = board->address,
        .password = plan->password,
        .session = {.name = name,
                    .spectator = plan->behaviour == BEHAVIOUR_WATCH,
                    .audit = plan->audit,
                    .has_viewpoint = plan->has_viewpoint,
                    .viewpoint = plan->viewpoint,
                    .events = {.context = bot,
                               .spawned = bot->tracer ? on_spawned : NULL,
                               .despawned = bot->tracer ? on_despawned : NULL,
                               .changed = plan->audit ? on_changed : NULL}},
        .hub = bot->hub,
        .context = visit,
        .received = on_received,
        .probe = on_probe,
    };
    Error error;
    Client *client = client_create(&options, now_s, &error);
    if (!client) {
        tally_add_failure(&bot->workshop->tally, "no_socket", false, error.message);
        set_standing(bot, BOT_BEATEN);
        free(visit);
        return;
    }
    bot->visit = visit;
    *visit = (Visit){
        .bot = bot,
        .client = client,
        .meter.started_s = now_s,
        .leaves_s = INFINITY,
        .herding = herding_start(random_next(&bot->random)),
    };
}

static void note_failure(Bot *bot, const ClientEnding *ending)
{
    Workshop *workshop = bot->workshop;
    Error error = ending->error;
    if (strcmp(ending->reason, "no_answer") == 0 && workshop->board->admitted > 1) {
        error_set(&error,
                  "%s let other bots in but did not answer these; it is overloaded, or has gone",
                  workshop->board->address.text);
    }
    tally_add_failure(&workshop->tally, ending->reason, ending->was_in, error.message);
    set_standing(bot, BOT_BEATEN);
}

// Counts a failure if it was not the bot that ended the visit.
static void leave(Bot *bot, double now_s, bool says_goodbye)
{
    Visit *visit = bot->visit;
    bot_settle(bot, now_s);
    const ClientEnding *ending = client_ending(visit->client);
    if (ending) {
        note_failure(bot, ending);
    }
    if (bot->tracer && client_session(visit->client)) {
        tracer_finish(bot->tracer, session_replica(client_session(visit->client)));
    }
    bot->workshop->board->present -= visit->has_joined;

    if (says_goodbye) {
        client_destroy(visit->client);
    } else {
        client_abandon(visit->client);
    }
    audit_destroy(visit->audit);
    free(visit);
    bot->visit = NULL;
}

static void steer(Bot *bot, Session *session, double now_s)
{
    Behaviour behaviour = bot->workshop->board->plan->behaviour;
    Visit *visit = bot->visit;
    if (now_s < visit->thinks_s || behaviour == BEHAVIOUR_IDLE || !session_herder(session)) {
        return;
    }
    visit->thinks_s = now_s + (HERDING_PERIOD_TICKS - 0.5) / TICKS_PER_SECOND;
    if (behaviour == BEHAVIOUR_HERD) {
        HerdingSight sight = sight_of_all(session, now_s, &bot->workshop->room);
        session_steer(session, herding_drive(&visit->herding, &sight));
    } else {
        HerdingSight sight = sight_of_self(session, now_s);
        session_steer(session, herding_wander(&visit->herding, &sight));
    }
}

static void ask_for_truth(Bot *bot, Session *session, double now_s)
{
    const Board *board = bot->workshop->board;
    Visit *visit = bot->visit;
    if (now_s < visit->audits_s) {
        return;
    }
    // Uneven, so that it cannot fall into step with anything in the world.
    visit->audits_s = now_s + random_between(&bot->random, 0.25f, 0.4f);
    uint32_t samples = 1 + (board->wanted - 1) / AUDITED_AT_ONCE;
    double turn_s = AUDIT_TURN_S + find_grace_s(board->plan, NULL);
    uint32_t turn = (uint32_t)((now_s - board->started_s) / turn_s);
    if (bot->index % samples == turn % samples) {
        visit->audit = visit->audit ? visit->audit : audit_create();
        query_truth(session);
    } else {
        audit_destroy(visit->audit);
        visit->audit = NULL;
    }
}

static void play(Bot *bot, double now_s)
{
    Client *client = bot->visit->client;
    Session *session = client_session(client);
    if (client_state(client) == CLIENT_JOINED) {
        steer(bot, session, now_s);
        query_tick_times(bot->workshop->board, session, now_s);
        if (bot->workshop->board->plan->audit) {
            ask_for_truth(bot, session, now_s);
        }
    }
    client_update(client, now_s);

    if (client_state(client) == CLIENT_ENDED) {
        leave(bot, now_s, true);
    } else if (now_s >= bot->visit->leaves_s) {
        leave(bot, now_s, random_below(&bot->random, VANISHES_ONE_IN) != 0);
        bot->returns_s = now_s + random_between(&bot->random, 0.2f, 1);
    } else if (client_state(client) == CLIENT_JOINED) {
        meter_note_sent(&bot->visit->meter, session_status(session), now_s);
        bot->due_s = fmin(bot->due_s, session_next_update_s(session));
    }
}

void bot_prefetch(const Bot *bot, int depth)
{
    const Visit *visit = bot->visit;
    if (visit && depth == 0) {
        memory_prefetch_between(visit, visit->meter.input_sent_s);
    } else if (visit) {
        client_prefetch(visit->client, depth - 1);
    }
}

void bot_act(Bot *bot, double now_s)
{
    const Board *board = bot->workshop->board;
    bot->due_s = now_s + TICK_SECONDS;
    if (bot->index >= board->wanted) {
        if (bot->visit) {
            leave(bot, now_s, true);
        }
        set_standing(bot, BOT_OFF);
        return;
    }

    uint32_t round = board->round;
    if (bot->standing == BOT_OFF || (bot->standing == BOT_BEATEN && bot->round != round)) {
        set_standing(bot, BOT_TRYING);
    }
    bot->was_audited &= bot->round == round;
    bot->round = round;
    if (bot->visit) {
        play(bot, now_s);
    } else if (bot->standing != BOT_BEATEN && now_s >= bot->returns_s) {
        arrive(bot, now_s);
    }
}

void bot_settle(Bot *bot, double now_s)
{
    if (bot->visit) {
        meter_settle(&bot->visit->meter, bot->visit->client, now_s, &bot->workshop->tally);
    }
}

void bot_finish(Bot *bot, double now_s)
{
    if (!bot->visit) {
        return;
    }
    // One that has only just set out has not failed, unless nobody has got in at all.
    const Board *board = bot->workshop->board;
    const Conditions *network = &board->plan->conditions;
    double patience_s = LAST_PATIENCE_S + 3 * (network->latency_s + network->jitter_s) +
                        (network->loss_percent > 0 ? find_grace_s(board->plan, NULL) : 0);
    patience_s = fmin(patience_s, CLIENT_PATIENCE_S);
    client_check_silence(bot->visit->client, now_s, board->admitted > 0 ? patience_s : 0);
    leave(bot, now_s, true);
}
