// Joins a link to a session. The hub's own time-outs fire only on unacknowledged reliable data, so
// the deadlines are kept here.

#include "client_net/client.h"

#include <assert.h>
#include <sodium.h>

#include "base/arena.h"
#include "base/memory.h"
#include "secure/key_file.h"

enum {
    MOST_RESTARTS = 2,
    OWN_PLACES = 4, // so that a new link is not taken for the one before
    CONTEXT_BYTES_PREFETCHED = 4 * CACHE_LINE_BYTES,
    PREFETCHED_AT_ONCE = 64,
};

static const double LINGER_S = 0.5;

// What every tick reads comes first.
struct Client {
    Link link;
    Session *session;
    ClientState state;
    bool owns_hub;
    ClientOptions options;
    Arena copies;                            // of what the options point to
    uint8_t ticket[PROTOCOL_TICKET_BYTES];   // the last session's
    char room[PROTOCOL_ROOM_CODE_BYTES + 1]; // likewise
    ClientEnding ending;
    double waits_since_s; // for the link to open, and then to be let in
    uint32_t restarts;
};

static void close_link(Client *client, bool says_goodbye)
{
    if (client->link.handle) {
        client->options.hub->type->close(client->options.hub, &client->link, says_goodbye);
    }
}

// For the next session to present.
static void keep_ticket(Client *client)
{
    const SessionStatus *status = client->session ? session_status(client->session) : NULL;
    if (status && status->ticket_size > 0) {
        client->options.session.ticket =
            memcpy(client->ticket, status->ticket, status->ticket_size);
        client->options.session.ticket_size = status->ticket_size;
    }
    if (client->session && session_room(client->session)->code[0]) {
        client->options.session.room =
            memcpy(client->room, session_room(client->session)->code, sizeof client->room);
    }
}

// The caller words the error. The player did not ask for this, so the session does not say that
// they leave: the server may hear well enough, and would give up their place.
static Error *end(Client *client, Refusal refusal, const char *reason)
{
    close_link(client, true);
    client->ending = (ClientEnding){
        .refusal = refusal, .reason = reason, .was_in = client->state == CLIENT_JOINED};
    client->state = CLIENT_ENDED;
    return &client->ending.error;
}

static void end_refused(Client *client, Refusal refusal, const char *text)
{
    const char *verb = client->state == CLIENT_JOINED ? "ended the connection" : "refused";
    error_set(end(client, refusal, REFUSAL_SPELLINGS[refusal].name), "%s %s: %s",
              client->options.address.text, verb, text[0] ? text : REFUSAL_SPELLINGS[refusal].text);
}

static void send_message(void *context, Channel channel, const uint8_t *data, size_t size)
{
    Client *client = context;
    if (client->link.handle) {
        client->options.hub->type->send(client->options.hub, &client->link, channel, data, size);
    }
}

static void follow_session(Client *client)
{
    const SessionStatus *status = session_status(client->session);
    if (status->is_wrong_server) {
        error_set(end(client, status->refusal, "wrong_server"), "%s is the wrong server: %s",
                  client->options.address.text, status->refusal_text);
    } else if (status->state == SESSION_ENDED) {
        end_refused(client, status->refusal, status->refusal_text);
    } else if (status->state == SESSION_JOINED) {
        client->state = CLIENT_JOINED;
    }
}

static void on_opened(void *owner, double now_s)
{
    Client *client = owner;
    client->waits_since_s = now_s;
    const Credentials *credentials = &client->options.credentials;
    SessionKeys keys = {client->options.identity,
                        .server_key = credentials->has_server_key ? credentials->server_key : NULL};
    randombytes_buf(keys.random, sizeof keys.random);
    SessionOptions options = client->options.session;
    options.keys = client->options.is_plain ? NULL : &keys;
    client->session = session_create(&options, now_s);
    follow_session(client); // it may have had no greeting to send
}

static void on_received(void *owner, const uint8_t *data, size_t size, double now_s)
{
    Client *client = owner;
    const SessionStatus *status = session_status(client->session);
    uint64_t probes = status->probes_received;
    session_receive(client->session, data, size, now_s);
    client->link.was_probe = status->probes_received > probes;
    follow_session(client);
    if (client->options.received) {
        client->options.received(client->options.context, now_s);
    }
}

void clients_prefetch(void *const *clients, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        memory_prefetch_between(clients[i], &((Client *)clients[i])->options.address);
    }
    for (uint32_t i = 0; i < count;) {
        const Session *sessions[PREFETCHED_AT_ONCE];
        uint32_t session_count = 0;
        for (; i < count && session_count < PREFETCHED_AT_ONCE; i++) {
            const Client *client = clients[i];
            memory_prefetch_span(client->options.context, CONTEXT_BYTES_PREFETCHED);
            sessions[session_count] = client->session;
            session_count += client->session != NULL;
        }
        sessions_prefetch(sessions, session_count);
    }
}

static bool open_link(Client *client)
{
    const ClientOptions *options = &client->options;
    return options->hub->type->open(options->hub, &client->link, options->address.text,
                                    &options->address.socket);
}

// A server gives up on a handshake that loses too much. That is no refusal, so it is tried again.
static bool start_over(Client *client)
{
    session_destroy(client->session);
    client->session = NULL;
    return ++client->restarts <= MOST_RESTARTS && open_link(client);
}

static void on_closed(void *owner, uint32_t code)
{
    Client *client = owner;
    if (code != REFUSAL_NONE) {
        end_refused(client, code < REFUSAL_COUNT ? (Refusal)code : REFUSAL_OTHER, "");
    } else if (client->state == CLIENT_JOINED || !start_over(client)) {
        error_set(end(client, REFUSAL_NONE, "closed"), "%s closed the connection",
                  client->options.address.text);
    }
}

static void keep_text(Client *client, const char **text)
{
    *text = *text ? arena_copy_text(&client->copies, *text) : NULL;
}

static void adopt_options(Client *client, const ClientOptions *options)
{
    client->options = *options;
    if (options->patience_s == 0) {
        client->options.patience_s = CLIENT_PATIENCE_S;
    }
    SessionOptions *session = &client->options.session;
    keep_text(client, &client->options.password);
    keep_text(client, &session->name);
    keep_text(client, &session->team);
    keep_text(client, &session->room);
    keep_text(client, &session->new_room.scene);
    session->room = session->room ? session->room : client->options.credentials.room;
    if (session->ticket_size > 0) {
        session->ticket = arena_copy(&client->copies, session->ticket, session->ticket_size);
    }
    session->context = client;
    session->send = send_message;
    session->password = client->options.password;
    session->token = client->options.credentials.token;
    if (!options->has_identity) {
        client->options.identity = key_pair_random();
    }
}

bool client_prepare(Error *error)
{
    return platform_start(error) &&
           (sodium_init() >= 0 || error_set(error, "cannot start libsodium"));
}

Client *client_create(const ClientOptions *options, double now_s, Error *error)
{
    if (!client_prepare(error)) {
        return NULL;
    }
    // The socket comes last, so that running out of memory cannot leave it open.
    Client *client = MEMORY_NEW(Client);
    adopt_options(client, options);
    client->options.hub = options->hub ? options->hub : hub_create_enet(OWN_PLACES, error);
    if (!client->options.hub) {
        arena_free(&client->copies);
        free(client);
        return NULL;
    }
    client->owns_hub = !options->hub;
    client->waits_since_s = now_s;
    client->link =
        (Link){on_opened, on_received, on_closed, clients_prefetch, client, .heard_s = now_s};

    if (!open_link(client)) {
        error_set(error, "there is no room for another connection to %s", options->address.text);
        client_destroy(client);
        return NULL;
    }
    return client;
}

void hubs_finish(Hub *const *hubs, uint32_t count)
{
    double deadline_s = platform_now_seconds() + LINGER_S;
    for (bool is_closing = true; is_closing && platform_now_seconds() < deadline_s;) {
        is_closing = false;
        for (uint32_t i = 0; i < count; i++) {
            hubs[i]->type->receive(hubs[i], platform_now_seconds());
            is_closing |= hubs[i]->type->is_closing(hubs[i]);
        }
        platform_sleep(is_closing ? 5 : 0);
    }
    for (uint32_t i = 0; i < count; i++) {
        hubs[i]->type->destroy(hubs[i]);
    }
}

void client_destroy(Client *client)
{
    if (!client) {
        return;
    }
    if (client->session) {
        session_leave(client->session);
    }
    close_link(client, true);
    if (client->owns_hub) {
        hubs_finish(&client->options.hub, 1);
        client->owns_hub = false;
    }
    session_destroy(client->session);
    arena_free(&client->copies);
    free(client);
}

void client_abandon(Client *client)
{
    close_link(client, false);
    client_destroy(client);
}

void client_close_socket(Client *client)
{
    if (client->owns_hub) {
        close_link(client, true);
        client->options.hub->type->flush(client->options.hub);
        client->options.hub->type->destroy(client->options.hub);
    }
}

// A server knows a link by its address and a small number, and one that has restarted gives out the
// same numbers again. From the same socket, the old link's last words would pass for the new one's.
static void replace_own_hub(Client *client)
{
    Hub *old = client->options.hub, *fresh = hub_create_enet(OWN_PLACES, &(Error){0});
    if (fresh) {
        client->options.hub = fresh;
        old->type->destroy(old);
    }
}

void client_reconnect(Client *client, double now_s)
{
    keep_ticket(client);
    close_link(client, false);
    if (client->owns_hub) {
        replace_own_hub(client);
    }
    client->state = CLIENT_CONNECTING;
    client->waits_since_s = client->link.heard_s = now_s;
    client->restarts = 0;
    if (!start_over(client)) {
        error_set(end(client, REFUSAL_NONE, "no_socket"), "cannot connect to %s again",
                  client->options.address.text);
    }
}

void client_check_silence(Client *client, double now_s, double patience_s)
{
    const char *server = client->options.address.text;
    // Until it is let in, the carrier's small talk does not count as an answer.
    double waited_s =
        now_s - (client->state == CLIENT_JOINED ? client->link.heard_s : client->waits_since_s);
    if (client->state == CLIENT_ENDED || waited_s < patience_s) {
        return;
    }
    close_link(client, client->state != CLIENT_JOINED);
    if (client->state == CLIENT_JOINED) {
        error_set(end(client, REFUSAL_NONE, "silent"),
                  "lost the connection to %s: it has said nothing for %.0f s", server, waited_s);
    } else {
        error_set(end(client, REFUSAL_NONE, "no_answer"),
                  "no answer from %s in %.3g s; is \"drover serve\" running there?", server,
                  round(waited_s * 10) / 10);
    }
}

void client_update(Client *client, double now_s)
{
    Hub *hub = client->options.hub;
    if (client->owns_hub) {
        hub->type->receive(hub, now_s);
    }
    client_check_silence(client, now_s, client->options.patience_s);
    if (client->session && client->state != CLIENT_ENDED) {
        session_update(client->session, now_s);
    }
    if (client->owns_hub) {
        hub->type->flush(hub);
    }
}

void client_wait(const Client *client, double now_s, double longest_s)
{
    assert(client->owns_hub);
    double wait_s = fmin(longest_s, TICK_SECONDS);
    if (client->state == CLIENT_JOINED) {
        wait_s = fmin(wait_s, session_next_update_s(client->session) - now_s);
    }
    platform_wait_readable(client->options.hub->socket, (int)ceil(fmax(wait_s, 0) * 1000));
}

void client_look_at(Client *client, Vec2 viewpoint)
{
    client->options.session.has_viewpoint = true;
    client->options.session.viewpoint = viewpoint;
    if (client->session) {
        session_look_at(client->session, viewpoint);
    }
}

const KeyPair *client_identity(const Client *client)
{
    return &client->options.identity;
}

ClientState client_state(const Client *client)
{
    return client->state;
}

Session *client_session(const Client *client)
{
    return client->session;
}

const ClientEnding *client_ending(const Client *client)
{
    return client->state == CLIENT_ENDED ? &client->ending : NULL;
}

LinkBytes client_incoming(const Client *client)
{
    return client->link.incoming;
}
