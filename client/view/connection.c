#include "view/connection.h"

#include <time.h>

#include "view/survey.h"

Connection connection_make(const ClientOptions *options, const Log *log)
{
    return (Connection){.log = log, .options = *options};
}

void connection_close(Connection *connection)
{
    client_destroy(connection->client);
    connection->client = NULL;
    connection->joined = false;
}

static double retry_delay_s(Refusal refusal)
{
    switch (refusal) {
    case REFUSAL_NONE:
    case REFUSAL_NO_GREETING:
    case REFUSAL_STALLED:
    case REFUSAL_SHUTTING_DOWN:
        return 1;
    case REFUSAL_FULL:
    case REFUSAL_ADDRESS_FULL:
        return 5;
    default:
        return INFINITY;
    }
}

// The room's code and the ticket get the player their own herder back.
static void keep_ticket(Connection *connection)
{
    const Session *session = connection->client ? client_session(connection->client) : NULL;
    if (session) {
        const SessionStatus *status = session_status(session);
        connection->options.session.ticket =
            memcpy(connection->ticket, status->ticket, status->ticket_size);
        connection->options.session.ticket_size = status->ticket_size;
    }
    if (session && session_room(session)->code[0]) {
        Credentials *credentials = &connection->options.credentials;
        memcpy(credentials->room, session_room(session)->code, sizeof credentials->room);
    }
}

static void fail(Connection *connection, ClientEnding ending, double now_s)
{
    if (!connection->has_failed ||
        strcmp(connection->ending.error.message, ending.error.message) != 0) {
        bool planned = ending.refusal == REFUSAL_SHUTTING_DOWN;
        log_event(connection->log, planned ? LOG_INFO : LOG_ERROR, ending.reason, NULL, "%s",
                  ending.error.message);
    }
    keep_ticket(connection);
    connection_close(connection);
    connection->has_failed = true;
    connection->ending = ending;
    connection->retry_s = now_s + retry_delay_s(ending.refusal);
}

static void note_joined(Connection *connection)
{
    connection->joined = true;
    connection->has_failed = false;
    connection->joins++;
    log_info(connection->log, "%s %s",
             connection->options.session.spectator ? "Watching" : "Playing on",
             connection->options.address.text);
    const char *code = session_room(client_session(connection->client))->code;
    if (code[0] && strcmp(code, MAIN_ROOM) != 0) {
        log_info(connection->log,
                 "The room is %s. Friends join it with --room %s, or by that code "
                 "on the server's page",
                 code, code);
    }
}

void connection_update(Connection *connection, double now_s)
{
    if (!connection->client && now_s >= connection->retry_s) {
        ClientEnding ending = {.reason = "no_socket"};
        connection->client = client_create(&connection->options, now_s, &ending.error);
        if (!connection->client) {
            fail(connection, ending, now_s);
        }
    }
    if (!connection->client) {
        return;
    }
    client_update(connection->client, now_s);
    if (client_state(connection->client) == CLIENT_ENDED) {
        fail(connection, *client_ending(connection->client), now_s);
    } else if (!connection->joined && survey_has_world(client_session(connection->client))) {
        note_joined(connection);
    }
}

void connection_retry_now(Connection *connection)
{
    connection->retry_s = 0;
}

void connection_wait(const Connection *connection, double now_s, double longest_s)
{
    if (connection->client) {
        client_wait(connection->client, now_s, longest_s);
    } else {
        nanosleep(&(struct timespec){.tv_nsec = (long)(fmin(longest_s, 0.1) * 1e9)}, NULL);
    }
}

Session *connection_session(const Connection *connection)
{
    return connection->joined ? client_session(connection->client) : NULL;
}
