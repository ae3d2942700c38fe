// Each call is checked at once, so that a mistake comes back in its answer. Whatever changes the
// world takes effect on the next step.

#include "ops/admin/api.h"

#include "gateway/token.h"
#include "lobby/visitors.h"
#include "ops/admin/api_world.h"
#include "room/run/status.h"

static bool get_status(ApiCall *call)
{
    const RoomStatus *room = room_status(call->room);
    Json *json = call->result;
    const View *view = run_view(room_run(call->room));
    // What was sent before a client got in is no room's, unless there is only one.
    ReplicationStatus status = room_options(call->room)->has_neighbours
                                   ? gateway_room_status(call->hosted->gate)
                                   : gateway_status(call->gateway).replication;
    char game[STATUS_TEXT_CAPACITY];
    json_text(json, "room", call->hosted->code.text);
    json_unsigned(json, "tick", view->tick);
    json_unsigned(json, "actors", view->actor_count);
    json_unsigned(json, "players", status.players);
    json_unsigned(json, "spectators", status.spectators);
    json_unsigned(json, "bots", status_count_bots(view));
    json_unsigned(json, "max_players", gateway_rules(call->gateway)->max_players);
    json_text(json, "scene", view->scene_name);
    json_text(json, "game", status_describe_game(view, game));
    json_unsigned(json, "instance", room->instance);
    json_unsigned(json, "scene_serial", view->scene_serial);
    json_boolean(json, "paused", room->is_paused);
    json_unsigned(json, "round", view->standing.round);
    json_unsigned(json, "penned", view->standing.penned);
    json_fixed(json, "tick_p50_ms", tick_times_percentile_ms(&room->tick_times, 0.5), 3);
    json_fixed(json, "tick_p99_ms", tick_times_percentile_ms(&room->tick_times, 0.99), 3);
    json_unsigned(json, "late_ticks", room->tick_times.late_ticks);
    json_unsigned(json, "sent_bytes", status.traffic.bytes_sent);
    return true;
}

static bool get_players(ApiCall *call)
{
    Json *json = call->result;
    bool is_of_all = !http_query(call->request, "room");
    json_begin_array(json, "players");
    for (uint32_t i = 0; gateway_client(call->gateway, i); i++) {
        ClientStatus client = gateway_describe(gateway_client(call->gateway, i));
        if (!(is_of_all || strcmp(client.room, call->hosted->code.text) == 0) ||
            !client.connection) {
            continue;
        }
        char address[INET6_ADDRSTRLEN];
        json_begin_object(json, NULL);
        json_unsigned(json, "id", client.id);
        json_text(json, "name", client.name);
        json_text(json, "room", client.room);
        json_text(json, "team", client.team);
        json_boolean(json, "spectator", client.status.player == NO_PLAYER);
        json_text(json, "address", address_spell(client.link->address, address));
        json_text(json, "transport", client.link->type->name);
        json_boolean(json, "encrypted", client.encrypted);
        json_text(json, "identity", client.identity[0] ? client.identity : NULL);
        json_unsigned(json, "person", client.status.person);
        json_fixed(json, "ping_ms", 1000 * client.status.round_trip_s, 1);
        json_unsigned(json, "visible_actors", client.status.visible_actors);
        json_unsigned(json, "sent_bytes", client.status.traffic.bytes_sent);
        json_unsigned(json, "received_bytes", client.status.traffic.bytes_received);
        json_unsigned(json, "sent_frames", client.status.traffic.frames_sent);
        json_unsigned(json, "lost_frames", client.status.traffic.frames_lost);
        json_end_object(json);
    }
    json_end_array(json);
    return true;
}

static bool get_bans(ApiCall *call)
{
    const Access *access = gateway_access(call->gateway);
    json_begin_array(call->result, "bans");
    for (uint32_t i = 0; i < access->bans.count; i++) {
        char address[INET6_ADDRSTRLEN];
        json_text(call->result, NULL, address_spell(access->bans.items[i], address));
    }
    json_end_array(call->result);
    if (access->banned_identities.count > 0) {
        json_begin_array(call->result, "identities");
        for (uint32_t i = 0; i < access->banned_identities.count; i++) {
            json_text(call->result, NULL, access->banned_identities.items[i]);
        }
        json_end_array(call->result);
    }
    return true;
}

static const char *member_text(const ApiCall *call, const char *key)
{
    const Node *member =
        call->body && call->body->type == NODE_MAP ? node_get(call->body, key) : NULL;
    return member && member->type == NODE_SCALAR ? member->text : "";
}

static bool post_kick(ApiCall *call)
{
    char *end;
    uint64_t id = strtoull(member_text(call, "id"), &end, 10);
    return (*end == '\0' && gateway_kick(call->gateway, id)) ||
           error_set(&call->error, "send {\"id\": N}, with an id that /api/players lists");
}

// From the ticket's digest, so that after a restart it names the same place or none. JavaScript can
// hold it as a number.
static uint64_t place_id(const Ticket *ticket)
{
    uint64_t bits;
    memcpy(&bits, ticket->digest, sizeof bits);
    return (bits >> 12) ^ ticket->player;
}

static bool get_held(ApiCall *call)
{
    Json *json = call->result;
    const Players *players = room_players(call->room);
    const View *view = run_view(room_run(call->room));
    json_begin_array(json, "held");
    for (uint32_t i = 0; i < players->tickets.count; i++) {
        const Ticket *ticket = &players->tickets.items[i];
        const ViewPlayer *player = ticket->is_held ? view_find_player(view, ticket->player) : NULL;
        if (player) {
            json_begin_object(json, NULL);
            json_unsigned(json, "id", place_id(ticket));
            json_text(json, "name", player->name);
            json_text(json, "team", view->standing.teams[player->team].name);
            json_end_object(json);
        }
    }
    json_end_array(json);
    return true;
}

static bool post_release(ApiCall *call)
{
    char *end;
    uint64_t id = strtoull(member_text(call, "id"), &end, 10);
    Players *players = room_players(call->room);
    for (uint32_t i = 0; *end == '\0' && i < players->tickets.count; i++) {
        const Ticket *ticket = &players->tickets.items[i];
        if (ticket->is_held && place_id(ticket) == id) {
            players_release(players, ticket);
            room_save_soon(call->room);
            return true;
        }
    }
    return error_set(&call->error, "send {\"id\": N}, with an id that /api/held lists");
}

static bool set_ban(ApiCall *call, bool banned)
{
    const char *identity = member_text(call, "identity"), *place = member_text(call, "address");
    Address address;
    if (!place[0] && identity[0] && strlen(identity) <= LIMIT_IDENTITY_BYTES) {
        gateway_set_identity_banned(call->gateway, identity, banned);
    } else if (!identity[0] && address_from_text(place, &address)) {
        gateway_set_banned(call->gateway, address, banned);
    } else {
        return error_set(&call->error,
                         "send either {\"address\": \"...\"}, with an IPv4 or IPv6 address, or "
                         "{\"identity\": \"...\"}, with one such as /api/players lists");
    }
    lobby_save_bans(call->lobby);
    return get_bans(call);
}

static bool post_ban(ApiCall *call)
{
    return set_ban(call, true);
}

static bool post_unban(ApiCall *call)
{
    return set_ban(call, false);
}

static bool post_pause(ApiCall *call)
{
    room_set_paused(call->room, true);
    return true;
}

static bool post_resume(ApiCall *call)
{
    room_set_paused(call->room, false);
    return true;
}

// From the files as they were loaded, and not as they may be on disk by now.
static bool post_restart(ApiCall *call)
{
    room_restart(call->room);
    return true;
}

static bool post_flock(ApiCall *call)
{
    if (!call->body || call->body->type != NODE_MAP) {
        return error_set(&call->error, "send a flock's keys, such as {\"cruise_speed\": 300}");
    }
    const View *view = run_view(room_run(call->room));
    uint32_t tuned = 0;
    for (Slot slot = 0; slot < view->actors.count; slot++) {
        const ViewActor *actor = &view->actors.items[slot];
        tuned += actor->generation != 0 && (actor->components & COMPONENT_BIT(COMPONENT_FLOCK));
    }
    json_unsigned(call->result, "tuned", tuned);

    Arena *arena = call->arena;
    const Node *action = node_with(arena, NULL, "do", node_scalar(arena, (Place){0}, "set", false));
    action = node_with(arena, action, "tag", node_scalar(arena, (Place){0}, "*", true));
    return room_add_action(call->room, node_with(arena, action, "flock", call->body), NO_ACTOR,
                           &call->error);
}

static bool get_rooms(ApiCall *call)
{
    Json *json = call->result;
    json_begin_array(json, "rooms");
    const HostedRoom *hosted;
    for (uint32_t i = 0; (hosted = lobby_room(call->lobby, i)); i++) {
        json_begin_object(json, NULL);
        visitors_describe_room(hosted, json);
        json_boolean(json, "listed", hosted->summary.is_listed);
        json_boolean(json, "paused", hosted->summary.is_paused);
        json_boolean(json, "asleep", !hosted->is_awake);
        json_boolean(json, "slow", hosted_room_is_slow(hosted));
        json_unsigned(json, "tick", hosted->summary.tick);
        json_unsigned(json, "late_ticks", hosted->summary.late_ticks);
        json_unsigned(json, "actors", hosted->summary.actors);
        json_end_object(json);
    }
    json_end_array(json);
    visitors_list_scenes(call->lobby, json);
    json_unsigned(json, "max_rooms", lobby_options(call->lobby)->max_rooms);
    return true;
}

static bool read_setup(ApiCall *call, RoomSetup *setup)
{
    const Offers *offers = lobby_options(call->lobby)->room.offers;
    const char *scene = member_text(call, "scene"), *listed = member_text(call, "listed");
    char *end;
    unsigned long long bots = strtoull(member_text(call, "bots"), &end, 10);
    *setup = (RoomSetup){.offer = offers_find(offers, scene),
                         .bots = (uint32_t)bots,
                         .is_listed = strcmp(listed, "true") == 0};
    if (!setup->offer) {
        return error_set(&call->error, "send {\"scene\": \"%s\"}, or another that /api/rooms lists",
                         offers_at(offers, 0)->name);
    }
    if (*end != '\0' || bots > PROTOCOL_ROOM_BOTS) {
        return error_set(&call->error, "\"bots\" is a whole number up to %d", PROTOCOL_ROOM_BOTS);
    }
    return !listed[0] || setup->is_listed || strcmp(listed, "false") == 0 ||
           error_set(&call->error, "\"listed\" is true or false");
}

static bool post_rooms(ApiCall *call)
{
    RoomSetup setup;
    if (!read_setup(call, &setup)) {
        return false;
    }
    const HostedRoom *hosted = lobby_open(call->lobby, setup);
    if (!hosted) {
        return error_set(&call->error,
                         "the server has no space for another room; --max-rooms is %u",
                         lobby_options(call->lobby)->max_rooms);
    }
    json_text(call->result, "code", hosted->code.text);
    return true;
}

static bool post_close(ApiCall *call)
{
    HostedRoom *hosted = lobby_find(call->lobby, member_text(call, "code"));
    if (!hosted || hosted == lobby_room(call->lobby, 0)) {
        return error_set(&call->error, "send {\"code\": \"...\"}, with one that /api/rooms lists; "
                                       "main cannot be closed");
    }
    if (lobby_is_ending(call->lobby)) {
        return error_set(&call->error, "the server is stopping");
    }
    lobby_close(call->lobby, hosted, "the host asked for that");
    return true;
}

const ApiRoute API_ROUTES[] = {
    {"GET", "/api/rooms", get_rooms, API_SERVER},
    {"POST", "/api/rooms", post_rooms, API_NEW_ROOM},
    {"POST", "/api/rooms/close", post_close, API_SERVER},
    {"GET", "/api/status", get_status, API_ROOM},
    {"GET", "/api/players", get_players, API_SERVER},
    {"GET", "/api/bans", get_bans, API_SERVER},
    {"POST", "/api/kick", post_kick, API_SERVER},
    {"GET", "/api/held", get_held, API_ROOM},
    {"POST", "/api/release", post_release, API_ROOM},
    {"POST", "/api/ban", post_ban, API_SERVER},
    {"POST", "/api/unban", post_unban, API_SERVER},
    {"POST", "/api/pause", post_pause, API_ROOM},
    {"POST", "/api/resume", post_resume, API_ROOM},
    {"POST", "/api/restart", post_restart, API_ROOM},
    {"POST", "/api/flock", post_flock, API_ROOM},
    {"POST", "/api/do", api_post_do, API_ROOM},
    {"GET", "/api/action", api_get_action, API_ROOM},
    {"GET", "/api/settings", api_get_settings, API_ROOM},
    {"GET", "/api/actor", api_get_actor, API_ROOM},
    {"GET", "/api/map", api_get_map, API_ROOM},
    {"GET", "/api/walls", api_get_walls, API_ROOM},
    {0},
};
