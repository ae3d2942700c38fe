#include "bots/bot.h"

#include "base/memory.h"
#include "bots/queries.h"
#include "os/clock.h"

enum {
    AUDITED_AT_ONCE = 50,
    VANISHES_ONE_IN = 4,
    LINGERS_ONE_IN = 4,
};

// With the grace that faults get, the time until the next sample of bots takes over.
static const double AUDIT_TURN_S = 3;
static const double LAST_PATIENCE_S = 2;
static const FeatureSet SCRIPT_FEATURES = FEATURE_BIT(FEATURE_CHAT) | FEATURE_BIT(FEATURE_WIDGETS);

void bot_context_begin(BotContext *shared, Board *board)
{
    shared->board = board;
    if (board->plan->script.text) {
        shared->runtime =
            bot_runtime_create(&board->plan->script, &shared->tally.scorecard, &board->log);
        ARRAY_RESIZE(&shared->knowledge, board->rooms.count);
    }
}

void bot_context_end(BotContext *shared)
{
    sight_room_free(&shared->room);
    bot_runtime_destroy(shared->runtime);
    for (uint32_t i = 0; i < shared->knowledge.count; i++) {
        room_knowledge_free(&shared->knowledge.items[i]);
    }
    ARRAY_FREE(&shared->knowledge);
}

Bot bot_make(uint32_t index, BotContext *shared, Hub *hub, Tracer *tracer)
{
    // Bots of different processes should not walk in step.
    uint64_t seed = (uint64_t)(shared->board->started_s * 1e6);
    return (Bot){.shared = shared,
                 .hub = hub,
                 .tracer = tracer,
                 .index = index,
                 .room = plan_room_of(shared->board->plan, index),
                 .random = random_stream(seed, index)};
}

static void set_state(Bot *bot, BotState state)
{
    Board *board = bot->shared->board;
    board->admitted += (state == BOT_ADMITTED) - (bot->state == BOT_ADMITTED);
    board->beaten += (state == BOT_FAILED) - (bot->state == BOT_FAILED);
    bot->state = state;
}

static SharedRoom *room_of(const Bot *bot)
{
    return &bot->shared->board->rooms.items[bot->room];
}

// Only with a script.
static RoomKnowledge *knowledge_of(const Bot *bot)
{
    RoomKnowledge *knowledge = &bot->shared->knowledge.items[bot->room];
    uint32_t reopenings = room_of(bot)->reopenings;
    if (knowledge->reopenings != reopenings) {
        room_knowledge_free(knowledge);
        *knowledge = (RoomKnowledge){.reopenings = reopenings};
    }
    return knowledge;
}

static ScriptTurn script_turn(const Bot *bot, double now_s)
{
    bool is_in = bot->client && client_state(bot->client) == CLIENT_JOINED;
    return (ScriptTurn){bot->shared->runtime, knowledge_of(bot),
                        is_in ? client_session(bot->client) : NULL, bot->shared->board->plan->audit,
                        now_s};
}

static void finish_script(Bot *bot, double now_s)
{
    if (bot->scripting.bot) {
        ScriptTurn turn = script_turn(bot, now_s);
        scripting_finish(&bot->scripting, &turn);
    }
}

static void stop_opening(Bot *bot, const char *code)
{
    if (bot->is_opening) {
        shared_room_settle(room_of(bot), code);
        bot->is_opening = false;
    }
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
    const Plan *plan = bot->shared->board->plan;
    bool lingers = plan->audit && random_below(&bot->random, LINGERS_ONE_IN) == 0;
    return random_between(&bot->random, 0.5f, 5) + (lingers ? 2 * find_grace_s(plan, NULL) : 0);
}

static void note_joined(Bot *bot, double now_s)
{
    BotContext *shared = bot->shared;
    bool churns = shared->board->plan->behaviour == BEHAVIOUR_CHURN;
    bot->has_joined = true;
    bot->leaves_s = churns ? now_s + churners_stay_s(bot) : INFINITY;
    bot->audits_s = now_s + random_between(&bot->random, 0.2f, 0.5f);
    shared->board->present++;
    shared->tally.sums[SUM_JOINS]++;
    shared->tally.sums[SUM_CONNECTED] += bot->state != BOT_ADMITTED;
    set_state(bot, BOT_ADMITTED);
}

static void on_received(void *context, double now_s)
{
    Bot *bot = context;
    Tally *tally = &bot->shared->tally;
    const Session *session = client_session(bot->client);
    if (!bot->has_joined && client_state(bot->client) == CLIENT_JOINED) {
        note_joined(bot, now_s);
    }
    if (bot->is_opening && session_room(session)->code[0]) {
        stop_opening(bot, session_room(session)->code);
    }
    if (!meter_note_received(&bot->meter, session_status(session), now_s, tally)) {
        return;
    }
    if (bot->tracer) {
        tracer_advance(bot->tracer, session_replica(session));
        bot->shared->board->has_lost_trace = tracer_is_broken(bot->tracer);
    }
    if (bot->audit &&
        audit_check(bot->audit, session_replica(session),
                    find_grace_s(bot->shared->board->plan, session_status(session)), tally)) {
        tally->sums[SUM_AUDITED] += !bot->was_audited;
        bot->was_audited = true;
    }
}

static void on_probe(void *context, const uint8_t *data, size_t size)
{
    Bot *bot = context;
    Drover__V1__ProbeReply *reply = drover__v1__probe_reply__unpack(NULL, size, data);
    if (!reply) {
        return;
    }
    if (reply->body_case == DROVER__V1__PROBE_REPLY__BODY_TRUTH && bot->audit) {
        audit_take(bot->audit, reply);
        return;
    }
    if (reply->body_case == DROVER__V1__PROBE_REPLY__BODY_TICK_TIMES) {
        query_take_tick_times(room_of(bot), reply->tick_times, &bot->shared->tally);
    }
    if (reply->body_case == DROVER__V1__PROBE_REPLY__BODY_LABELS && bot->shared->runtime) {
        labels_take(&knowledge_of(bot)->labels, reply->labels, clock_now_seconds());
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
    Audit *audit = ((Bot *)context)->audit;
    if (audit) {
        audit_note_changes(audit, actor);
    }
}

// False while another bot is opening it.
static bool choose_room(Bot *bot, SessionOptions *options)
{
    if (!shared_room_enter(room_of(bot), &bot->room_code)) {
        return false;
    }
    options->room = bot->room_code.text;
    options->opens_room = bot->is_opening = !bot->room_code.text[0];
    options->new_room.is_listed = true;
    return true;
}

static void connect_bot(Bot *bot, double now_s)
{
    const Board *board = bot->shared->board;
    const Plan *plan = board->plan;
    char name[32];
    snprintf(name, sizeof name, "bot-%u", bot->index + 1);
    ClientOptions options = {
        .address = board->address,
        .password = plan->password,
        .session = {.name = name,
                    .spectator = plan->behaviour == BEHAVIOUR_WATCH,
                    .audit = plan->audit,
                    .has_viewpoint = plan->has_viewpoint,
                    .viewpoint = plan->viewpoint,
                    .probe = on_probe,
                    .features = plan->script.text ? SCRIPT_FEATURES : 0,
                    .events = {.context = bot,
                               .spawned = bot->tracer ? on_spawned : NULL,
                               .despawned = bot->tracer ? on_despawned : NULL,
                               .changed = plan->audit ? on_changed : NULL}},
        .hub = bot->hub,
        .context = bot,
        .received = on_received,
        .credentials = plan->credentials,
        .has_identity = bot->has_identity,
        .identity = bot->identity,
    };
    if (plan->rooms > 0 && !choose_room(bot, &options.session)) {
        return;
    }
    tokens_give(&plan->tokens, bot->index, &options.credentials);
    Error error;
    Client *client = client_create(&options, now_s, &error);
    if (!client) {
        stop_opening(bot, "");
        tally_add_failure(&bot->shared->tally, "no_socket", false, error.message);
        set_state(bot, BOT_FAILED);
        return;
    }
    bot->client = client;
    bot->has_identity = true;
    bot->identity = *client_identity(client);
    bot->has_joined = false;
    bot->thinks_s = 0;
    bot->leaves_s = INFINITY;
    bot->meter = (Meter){.started_s = now_s};
    bot->herding = herding_start(random_next(&bot->random));
}

static void note_failure(Bot *bot, const ClientEnding *ending)
{
    BotContext *shared = bot->shared;
    Error error;
    error_set(&error, "%s%s", ending->error.message, refusal_hint(ending->refusal));
    if (strcmp(ending->reason, "no_answer") == 0 && shared->board->admitted > 1) {
        error_set(&error,
                  "%s let other bots in but did not answer these; it is overloaded, or has gone",
                  shared->board->address.text);
    }
    tally_add_failure(&shared->tally, ending->reason, ending->was_in, error.message);
    set_state(bot, BOT_FAILED);
}

// Counts a failure if it was not the bot that ended the connection.
static void leave(Bot *bot, double now_s, bool says_goodbye)
{
    bot_settle(bot, now_s);
    const ClientEnding *ending = client_ending(bot->client);
    // A search leaves rooms empty between its steps, and the server may close those.
    if (ending && ending->refusal == REFUSAL_NO_SUCH_ROOM && bot->room_code.text[0] &&
        bot->shared->board->plan->match_size > 0) {
        shared_room_forget(room_of(bot), &bot->room_code);
    } else if (ending) {
        note_failure(bot, ending);
    }
    if (bot->tracer && client_session(bot->client)) {
        tracer_finish(bot->tracer, session_replica(client_session(bot->client)));
    }
    bot->shared->board->present -= bot->has_joined;
    stop_opening(bot, "");

    if (says_goodbye) {
        client_destroy(bot->client);
    } else {
        client_abandon(bot->client);
    }
    audit_destroy(bot->audit);
    bot->audit = NULL;
    bot->client = NULL;
}

static void steer(Bot *bot, Session *session, double now_s)
{
    if (bot->shared->runtime) {
        ScriptTurn turn = script_turn(bot, now_s);
        scripting_play(&bot->scripting, &turn, bot->index + 1, &bot->random);
        return;
    }
    Behaviour behaviour = bot->shared->board->plan->behaviour;
    if (now_s < bot->thinks_s || behaviour == BEHAVIOUR_IDLE || !session_herder(session)) {
        return;
    }
    bot->thinks_s = now_s + (HERDING_PERIOD_TICKS - 0.5) / TICKS_PER_SECOND;
    if (behaviour == BEHAVIOUR_HERD) {
        HerdingSight sight = sight_of_all(session, now_s, &bot->shared->room);
        SightRoom *room = &bot->shared->room;
        BotMove move = objectives_play(&bot->herding, &sight, &room->objectives, &room->charts);
        session_steer(session, move.steer);
        if (move.press) {
            Value argument;
            Call call = objectives_call(session_herder(session)->id, move.press, &argument);
            session_call(session, &call);
        }
    } else {
        HerdingSight sight = sight_of_self(session, now_s);
        session_steer(session, herding_wander(&bot->herding, &sight));
    }
}

static void ask_for_truth(Bot *bot, Session *session, double now_s)
{
    const Board *board = bot->shared->board;
    if (now_s < bot->audits_s) {
        return;
    }
    // Uneven, so that it cannot fall into step with anything in the world.
    bot->audits_s = now_s + random_between(&bot->random, 0.25f, 0.4f);
    uint32_t samples = 1 + (board->wanted - 1) / AUDITED_AT_ONCE;
    double turn_s = AUDIT_TURN_S + find_grace_s(board->plan, NULL);
    uint32_t turn = (uint32_t)((now_s - board->started_s) / turn_s);
    if (bot->index % samples == turn % samples) {
        bot->audit = bot->audit ? bot->audit : audit_create();
        query_truth(session);
    } else {
        audit_destroy(bot->audit);
        bot->audit = NULL;
    }
}

static void play(Bot *bot, double now_s)
{
    Client *client = bot->client;
    Session *session = client_session(client);
    if (client_state(client) == CLIENT_JOINED) {
        steer(bot, session, now_s);
        query_tick_times(room_of(bot), session, now_s);
        if (bot->shared->board->plan->audit) {
            ask_for_truth(bot, session, now_s);
        }
    }
    client_update(client, now_s);

    if (client_state(client) == CLIENT_ENDED) {
        leave(bot, now_s, true);
    } else if (now_s >= bot->leaves_s) {
        leave(bot, now_s, random_below(&bot->random, VANISHES_ONE_IN) != 0);
        bot->returns_s = now_s + random_between(&bot->random, 0.2f, 1);
    } else if (client_state(client) == CLIENT_JOINED) {
        meter_note_sent(&bot->meter, session_status(session), now_s);
        bot->due_s = fmin(bot->due_s, session_next_update_s(session));
    }
}

static void act(Bot *bot, double now_s)
{
    const Board *board = bot->shared->board;
    bot->due_s = now_s + TICK_SECONDS;
    if (bot->index >= board->wanted) {
        finish_script(bot, now_s);
        if (bot->client) {
            leave(bot, now_s, true);
        }
        set_state(bot, BOT_OFF);
        return;
    }

    uint32_t round = board->round;
    if (bot->state == BOT_OFF || (bot->state == BOT_FAILED && bot->round != round)) {
        set_state(bot, BOT_TRYING);
    }
    bot->was_audited &= bot->round == round;
    bot->round = round;
    if (bot->client) {
        play(bot, now_s);
    } else if (bot->state != BOT_FAILED && now_s >= bot->returns_s) {
        connect_bot(bot, now_s);
    }
}

bool bots_act(Bot *bots, uint32_t count, double now_s)
{
    assert(count <= BOTS_PER_HUB);
    Bot *due[BOTS_PER_HUB];
    void *clients[BOTS_PER_HUB] = {0};
    uint32_t due_count = 0, client_count = 0;
    for (Bot *bot = bots; bot < bots + count; bot++) {
        if (bot->due_s <= now_s) {
            due[due_count++] = bot;
            clients[client_count] = bot->client;
            client_count += bot->client != NULL;
        }
    }
    clients_prefetch(clients, client_count);
    for (uint32_t i = 0; i < due_count; i++) {
        act(due[i], now_s);
    }
    return due_count > 0;
}

void bot_settle(Bot *bot, double now_s)
{
    if (bot->client) {
        meter_settle(&bot->meter, bot->client, now_s, &bot->shared->tally);
    }
}

void bot_finish(Bot *bot, double now_s)
{
    finish_script(bot, now_s);
    if (!bot->client) {
        return;
    }
    // One that has only just set out has not failed, unless nobody has got in at all.
    const Board *board = bot->shared->board;
    const Conditions *network = &board->plan->conditions;
    double patience_s = LAST_PATIENCE_S + 3 * (network->latency_s + network->jitter_s) +
                        (network->loss_percent > 0 ? find_grace_s(board->plan, NULL) : 0);
    patience_s = fmin(patience_s, CLIENT_PATIENCE_S);
    client_check_silence(bot->client, now_s, board->admitted > 0 ? patience_s : 0);
    leave(bot, now_s, true);
}
