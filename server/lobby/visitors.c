// An address may have only a few rooms, so that it cannot take them all. But people try one scene
// after another, so a room that its opener has deserted gives way to their next.

#include "lobby/visitors.h"

#include "lobby/state.h"

// For so long, a deserted room is safe from strangers who need its space.
#define DESERTED_GRACE_NS (60 * NS_PER_SECOND)

enum {
    CONNECTIONS_PER_ROOM = 4, // an address may have a room for each so many that it is allowed
    FEWEST_ROOMS_PER_ADDRESS = 2,
    MOST_LISTED = 1000,
};

static HostedRoom *refuse(RoomRequest *request, Refusal reason, const char *text)
{
    request->refusal = reason;
    request->text = text;
    return NULL;
}

// A listed room's code is no secret, and neither a token's nor a ticket's was guessed. The ticket
// is checked here, since a guesser could notice being kept waiting for a room that exists.
static HostedRoom *find(Lobby *lobby, RoomRequest *request)
{
    const char *code = request->fixed_code ? request->fixed_code : request->hello->room;
    HostedRoom *hosted = lobby_find(lobby, code[0] || request->fixed_code ? code : MAIN_ROOM);
    if (request->fixed_code && !hosted) {
        return refuse(request, REFUSAL_BAD_TOKEN,
                      "the join token's \"room\" is not one that this server has");
    }
    if (request->fixed_code || (hosted && (hosted->summary.is_listed ||
                                           gateway_room_knows_ticket(hosted->gate, request)))) {
        return hosted;
    }
    if (!access_allows_code(gateway_access(lobby->gateway), request->address, request->now,
                            hosted != NULL)) {
        return refuse(request, REFUSAL_TOO_MANY_GUESSES,
                      "too many wrong room codes; try again later");
    }
    return hosted ? hosted : refuse(request, REFUSAL_NO_SUCH_ROOM, NULL);
}

typedef struct Census {
    uint32_t own;                        // rooms that the address has opened
    HostedRoom *own_deserted, *deserted; // each the one that has been so for longest, or null
} Census;

static HostedRoom *longer_asleep(HostedRoom *one, HostedRoom *other)
{
    return one && one->asleep_since_ns <= other->asleep_since_ns ? one : other;
}

static Census take_census(const Lobby *lobby, uint64_t opener)
{
    Census census = {0};
    uint64_t now_ns = clock_now_ns();
    for (uint32_t i = 1; i < lobby->rooms.count; i++) {
        HostedRoom *hosted = lobby->rooms.items[i];
        census.own += hosted->opener == opener;
        if (hosted->opener == 0 || hosted->is_awake || hosted->summary.awaited > 0) {
            continue;
        }
        if (hosted->opener == opener) {
            census.own_deserted = longer_asleep(census.own_deserted, hosted);
        } else if (now_ns >= hosted->asleep_since_ns + DESERTED_GRACE_NS) {
            census.deserted = longer_asleep(census.deserted, hosted);
        }
    }
    return census;
}

// Loopback is exempt, as it is from --max-per-address.
static Refusal make_space(Lobby *lobby, const RoomRequest *request, uint64_t opener)
{
    uint32_t allowed = gateway_rules(lobby->gateway)->max_per_address / CONNECTIONS_PER_ROOM;
    allowed = allowed > FEWEST_ROOMS_PER_ADDRESS ? allowed : FEWEST_ROOMS_PER_ADDRESS;
    Census census = take_census(lobby, opener);
    bool is_limited = !address_is_loopback(request->visitor);
    bool has_its_share = is_limited && census.own >= allowed;
    bool needs_space = has_its_share || lobby->rooms.count >= lobby->options.max_rooms;
    HostedRoom *spare =
        census.own_deserted || has_its_share ? census.own_deserted : census.deserted;
    if (needs_space && !spare) {
        return has_its_share ? REFUSAL_TOO_MANY_ROOMS : REFUSAL_ROOMS_FULL;
    }
    if (is_limited &&
        !access_allows_opening(gateway_access(lobby->gateway), request->visitor, request->now)) {
        return REFUSAL_TOO_MANY_ROOMS;
    }
    if (needs_space) {
        lobby_close(lobby, spare, "it was empty, and a new room needed its space");
    }
    return REFUSAL_NONE;
}

static HostedRoom *open_room(Lobby *lobby, RoomRequest *request)
{
    const WireOpenRoom *wish = request->hello->open;
    const Offers *offers = lobby->options.room.offers;
    const Offer *offer = wish->scene[0] ? offers_find(offers, wish->scene) : offers_at(offers, 0);
    if (lobby->options.max_rooms == 1) {
        return refuse(request, REFUSAL_ROOMS_FULL, "this server has only one room");
    }
    if (!offer) {
        return refuse(request, REFUSAL_UNKNOWN_SCENE, NULL);
    }
    if (wish->bots > PROTOCOL_ROOM_BOTS) {
        return refuse(request, REFUSAL_BAD_MESSAGE, "a room has at most 16 bots");
    }
    if (gateway_seats_taken(lobby->gateway) >= gateway_rules(lobby->gateway)->max_players) {
        return refuse(request, REFUSAL_FULL, NULL);
    }
    uint64_t opener = address_key(request->visitor) ? address_key(request->visitor) : 1;
    Refusal refusal = lobby->is_ending ? REFUSAL_SHUTTING_DOWN : make_space(lobby, request, opener);
    if (refusal != REFUSAL_NONE) {
        return refuse(request, refusal, NULL);
    }
    HostedRoom *hosted = lobby_open(lobby, (RoomSetup){.offer = offer,
                                                       .bots = wish->bots,
                                                       .is_listed = wish->listed,
                                                       .has_leader = true,
                                                       .is_warming_up = wish->warm_up});
    hosted->opener = opener;
    return hosted;
}

static GatewayRoom *choose(void *context, RoomRequest *request)
{
    Lobby *lobby = context;
    bool opens = request->hello->open && !request->hello->room[0] && !request->fixed_code;
    HostedRoom *hosted = opens ? open_room(lobby, request) : find(lobby, request);
    if (!hosted) {
        return NULL;
    }
    lobby_wake(lobby, hosted);
    return hosted->gate;
}

void visitors_describe_room(const HostedRoom *hosted, Json *json)
{
    ReplicationStatus status = gateway_room_status(hosted->gate);
    json_text(json, "code", hosted->code.text);
    json_text(json, "scene", hosted->summary.game->name);
    json_unsigned(json, "players", status.players);
    json_unsigned(json, "spectators", status.spectators);
    json_unsigned(json, "bots", hosted->summary.bots);
    json_boolean(json, "warm_up", hosted->summary.is_warming_up);
}

static void list_offers(const Offers *offers, bool are_featured, Json *json)
{
    for (uint32_t i = 0; offers_at(offers, i); i++) {
        if (offers_at(offers, i)->is_featured == are_featured) {
            json_text(json, NULL, offers_at(offers, i)->name);
        }
    }
}

void visitors_list_scenes(const Lobby *lobby, Json *json)
{
    json_begin_array(json, "scenes");
    list_offers(lobby->options.room.offers, true, json);
    list_offers(lobby->options.room.offers, false, json);
    json_end_array(json);
}

static void list(void *context, Json *json)
{
    const Lobby *lobby = context;
    json_begin_array(json, "rooms");
    for (uint32_t i = 0, listed = 0; i < lobby->rooms.count && listed < MOST_LISTED; i++) {
        if (lobby->rooms.items[i]->summary.is_listed) {
            json_begin_object(json, NULL);
            visitors_describe_room(lobby->rooms.items[i], json);
            json_end_object(json);
            listed++;
        }
    }
    json_end_array(json);
    visitors_list_scenes(lobby, json);
    json_boolean(json, "can_open", lobby->options.max_rooms > 1);
}

static bool preview(void *context, const char *scene, const Bytes **messages)
{
    Lobby *lobby = context;
    const Offer *offer = lobby->previews ? offers_find(lobby->options.room.offers, scene) : NULL;
    *messages = offer ? previews_get(lobby->previews, offer) : NULL;
    return offer != NULL;
}

void visitors_welcome(Lobby *lobby)
{
    gateway_set_directory(lobby->gateway, (RoomDirectory){lobby, choose, list, preview});
}
