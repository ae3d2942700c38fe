// The room that a client is in, and what its leader can do.

#include "base/text.h"
#include "convert.h"
#include "proto/codec.h"

bool drover_get_room(const DroverClient *client, DroverRoom *room, size_t size)
{
    GUARD_OR_RETURN(client, give_nothing(room, size));
    const Session *session = session_of(client);
    const SessionRoom *known = session ? session_room(session) : NULL;
    if (!known || !known->code[0]) {
        return give_nothing(room, size);
    }
    DroverRoom whole = {
        .code = known->code,
        .scene = known->scene,
        .bots = known->bots,
        .leader = known->leader,
        .you_lead = session_leads(session),
        .listed = known->is_listed,
        .warm_up = known->is_warming_up,
    };
    convert_struct(room, size, &whole, sizeof whole);
    return true;
}

static bool leads(const DroverClient *client)
{
    return client->inner && client_state(client->inner) == CLIENT_JOINED &&
           session_leads(session_of(client));
}

bool drover_start_room(DroverClient *client)
{
    GUARD_OR_RETURN(client, false);
    if (!leads(client)) {
        return false;
    }
    session_start_room(session_of(client));
    return true;
}

bool drover_kick(DroverClient *client, uint32_t player)
{
    GUARD_OR_RETURN(client, false);
    if (!leads(client)) {
        return false;
    }
    session_kick(session_of(client), player);
    return true;
}

bool drover_set_room_scene(DroverClient *client, const char *scene)
{
    GUARD_OR_RETURN(client, false);
    if (!leads(client) || !scene || !text_is_utf8_within(scene, LIMIT_NAME_BYTES)) {
        return false;
    }
    session_set_room_scene(session_of(client), scene);
    return true;
}

bool drover_set_room_bots(DroverClient *client, uint32_t bots)
{
    GUARD_OR_RETURN(client, false);
    if (!leads(client) || bots > PROTOCOL_ROOM_BOTS) {
        return false;
    }
    session_set_room_bots(session_of(client), bots);
    return true;
}
