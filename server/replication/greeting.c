// Decides whether a client gets in. Until it does, it is told nothing and holds next to no memory.

#include <stdio.h>

#include "common/text.h"
#include "replication/connection.h"

// Control characters would let a name forge lines in a log, or move a terminal's cursor.
static bool is_name(const char *text)
{
    if (!codec_is_text(text, LIMIT_NAME_BYTES)) {
        return false;
    }
    for (const uint8_t *at = (const uint8_t *)text; *at; at++) {
        bool is_c1_control = at[0] == 0xC2 && at[1] < 0xA0;
        if (*at < ' ' || *at == 0x7F || is_c1_control) {
            return false;
        }
    }
    return true;
}

static bool has_team(const Standing *standing, const char *team)
{
    for (uint32_t i = 0; i < standing->team_count; i++) {
        if (strcmp(standing->teams[i].name, team) == 0) {
            return true;
        }
    }
    return false;
}

static void refuse_team(Replication *replication, Connection *connection, const char *team)
{
    const Standing *standing = &replication->standing;
    char text[(LIMIT_TEAMS + 2) * (LIMIT_NAME_BYTES + 2)];
    int size = snprintf(text, sizeof text, "there is no team \"%s\"; this game has", team);
    for (uint32_t i = 0; i < standing->team_count; i++) {
        const char *name = standing->teams[i].name;
        size += snprintf(text + size, sizeof text - size, "%s %s", i > 0 ? "," : "",
                         name[0] ? name : "no teams");
    }
    replication_refuse(replication, connection, REFUSAL_UNKNOWN_TEAM, text);
}

static int compare_players(const void *a, const void *b)
{
    PlayerId first = *(const PlayerId *)a;
    PlayerId second = *(const PlayerId *)b;
    return (first > second) - (first < second);
}

static bool is_taken(const Replication *replication, PlayerId player)
{
    return player == NO_PLAYER || int_map_get(&replication->by_player, player) != INT_MAP_ABSENT ||
           (replication->world_players.count > 0 &&
            bsearch(&player, replication->world_players.items, replication->world_players.count,
                    sizeof player, compare_players));
}

static Admission propose(Replication *replication, const Greeting *greeting)
{
    Admission admission = {0};
    if (replication->players + replication->spectators >= replication->options.max_players) {
        admission.refusal = REFUSAL_FULL;
    } else if (greeting->audit && !replication->options.audit) {
        admission.refusal = REFUSAL_AUDIT_OFF;
    } else if (!greeting->spectator && greeting->team[0] &&
               !has_team(&replication->standing, greeting->team)) {
        admission.refusal = REFUSAL_UNKNOWN_TEAM;
    }
    if (!greeting->spectator) {
        while (is_taken(replication, replication->next_player)) {
            replication->next_player++;
        }
        admission.player = replication->next_player;
    }
    return admission;
}

static void challenge(Replication *replication, Connection *connection, const Admission *admission)
{
    if (connection->state == CONNECTION_CHALLENGED) {
        replication_refuse(replication, connection, REFUSAL_PASSWORD_NEEDED, NULL);
        return;
    }
    connection->state = CONNECTION_CHALLENGED;
    memcpy(connection->nonce, admission->nonce, sizeof connection->nonce);
    WireChallenge message = DROVER__V1__CHALLENGE__INIT;
    message.nonce = (ProtobufCBinaryData){sizeof connection->nonce, connection->nonce};
    connection_send_now(replication, connection, CHANNEL_RELIABLE,
                        &SERVER_MESSAGE(CHALLENGE, .challenge = &message));
}

void greeting_welcome(Replication *replication, Connection *connection, const Admission *admission)
{
    uint32_t holder = int_map_get(&replication->by_player, admission->player);
    if (holder != INT_MAP_ABSENT) {
        Connection *old = replication->connections.items[holder];
        replication_refuse(replication, old, REFUSAL_REPLACED, NULL);
        old->player = NO_PLAYER;
    }
    connection_seat(replication, connection, admission->player);

    WireWelcome welcome = DROVER__V1__WELCOME__INIT;
    welcome.version = PROTOCOL_VERSION;
    welcome.ticks_per_second = TICKS_PER_SECOND;
    welcome.position_step = MOVE_POSITION_STEP;
    welcome.velocity_step = MOVE_VELOCITY_STEP;
    welcome.player = admission->player;
    welcome.ticket = (ProtobufCBinaryData){admission->ticket_size, (uint8_t *)admission->ticket};
    welcome.resumed = admission->resumed;
    connection_send_now(replication, connection, CHANNEL_RELIABLE,
                        &SERVER_MESSAGE(WELCOME, .welcome = &welcome));
}

static void admit(Replication *replication, Connection *connection, const WireHello *hello,
                  const Admission *admission)
{
    text_copy(connection->name, sizeof connection->name, hello->name);
    connection->audit = hello->audit;
    if (admission->player != NO_PLAYER && !admission->resumed) {
        inputs_add_arrival(replication, admission->player, hello);
    }
    replication->next_player += admission->player == replication->next_player;
    greeting_welcome(replication, connection, admission);
    if (!inputs_set_viewpoint(connection->seat, hello->viewpoint)) {
        replication_refuse(replication, connection, REFUSAL_BAD_MESSAGE, NULL);
    }
}

void greeting_receive(Replication *replication, Connection *connection, const WireHello *hello)
{
    if (hello->version != PROTOCOL_VERSION) {
        char text[LIMIT_TEXT_BYTES];
        snprintf(text, sizeof text, "the server speaks protocol version %d, and this client %u",
                 PROTOCOL_VERSION, hello->version);
        replication_refuse(replication, connection, REFUSAL_WRONG_VERSION, text);
        return;
    }
    if (!is_name(hello->name) || !is_name(hello->team)) {
        replication_refuse(replication, connection, REFUSAL_BAD_NAME, NULL);
        return;
    }
    bool was_challenged = connection->state == CONNECTION_CHALLENGED;
    bool has_proof = was_challenged && hello->proof.len == PROTOCOL_PROOF_BYTES;
    Greeting greeting = {
        .name = hello->name,
        .team = hello->team,
        .spectator = hello->spectator,
        .audit = hello->audit,
        .proof = has_proof ? hello->proof.data : NULL,
        .nonce = was_challenged ? connection->nonce : NULL,
        .ticket = hello->ticket.data,
        .ticket_size = hello->ticket.len <= PROTOCOL_TICKET_BYTES ? hello->ticket.len : 0,
    };
    Admission admission = propose(replication, &greeting);
    if (replication->options.admit) {
        replication->options.admit(connection->options.carrier.context, &greeting, &admission);
    }

    if (admission.refusal == REFUSAL_UNKNOWN_TEAM) {
        refuse_team(replication, connection, hello->team);
    } else if (admission.refusal != REFUSAL_NONE) {
        replication_refuse(replication, connection, admission.refusal, NULL);
    } else if (admission.challenge) {
        challenge(replication, connection, &admission);
    } else {
        admit(replication, connection, hello, &admission);
    }
}
