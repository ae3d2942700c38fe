// The other people in the room: who they are, chat, teams and the vote.

#include "convert.h"

// Null until the server has answered.
static const Company *find_company(const DroverClient *client)
{
    return session_of(client) ? session_company(session_of(client)) : NULL;
}

bool drover_get_member(const DroverClient *client, size_t index, DroverMember *member, size_t size)
{
    GUARD_OR_RETURN(client, give_nothing(member, size));
    const Company *company = find_company(client);
    if (!company || index >= company->members.count) {
        return give_nothing(member, size);
    }
    const Member *known = &company->members.items[index];
    PlayerId own = session_status(session_of(client))->player;
    DroverMember whole = {
        .name = known->name,
        .person = known->person,
        .player = known->player,
        .team = known->team,
        .bot = known->is_bot,
        .away = known->is_away,
        .you = known->player == own && known->person == company->person,
    };
    convert_struct(member, size, &whole, sizeof whole);
    return true;
}

bool drover_get_candidate(const DroverClient *client, size_t index, DroverCandidate *candidate,
                          size_t size)
{
    GUARD_OR_RETURN(client, give_nothing(candidate, size));
    const Company *company = find_company(client);
    if (!company || index >= company->candidates.count) {
        return give_nothing(candidate, size);
    }
    const Candidate *known = &company->candidates.items[index];
    DroverCandidate whole = {known->scene, known->votes, known->is_chosen, known->is_leading};
    convert_struct(candidate, size, &whole, sizeof whole);
    return true;
}

static bool can_send(const DroverClient *client, const char *text)
{
    return text && client->inner && client_state(client->inner) == CLIENT_JOINED;
}

bool drover_chat(DroverClient *client, const char *text)
{
    GUARD_OR_RETURN(client, false);
    return can_send(client, text) && session_chat(session_of(client), text);
}

bool drover_choose_team(DroverClient *client, const char *team)
{
    GUARD_OR_RETURN(client, false);
    return can_send(client, team) && session_choose_team(session_of(client), team);
}

bool drover_vote(DroverClient *client, const char *scene)
{
    GUARD_OR_RETURN(client, false);
    return can_send(client, scene) && session_vote(session_of(client), scene);
}
