#include "session/company.h"

#include "base/text.h"

enum {
    PLACE_LIMIT = 1 << 16
};

void company_free(Company *company)
{
    ARRAY_FREE(&company->members);
    ARRAY_FREE(&company->candidates);
    ARRAY_FREE(&company->places);
    int_map_free(&company->by_place);
}

void company_restart(Company *company, const WireWelcome *welcome)
{
    company_free(company);
    *company = (Company){.features = features_read(welcome->features, welcome->n_features),
                         .person = welcome->person};
}

static void vacate(Company *company, uint32_t place)
{
    uint32_t index = int_map_get(&company->by_place, place);
    if (index == INT_MAP_ABSENT) {
        return;
    }
    int_map_set(&company->by_place, company->places.items[company->places.count - 1], index);
    int_map_remove(&company->by_place, place);
    ARRAY_SWAP_REMOVE(&company->members, index);
    ARRAY_SWAP_REMOVE(&company->places, index);
}

static void fill(Company *company, const WireMember *wire)
{
    uint32_t index = int_map_get(&company->by_place, wire->place);
    if (index == INT_MAP_ABSENT) {
        index = company->members.count;
        int_map_set(&company->by_place, wire->place, index);
        ARRAY_PUSH(&company->places, wire->place);
        ARRAY_RESIZE(&company->members, index + 1);
    }
    Member *member = &company->members.items[index];
    *member = (Member){wire->person, wire->player, wire->team, wire->bot, .is_away = wire->away};
    text_copy(member->name, sizeof member->name, wire->name);
}

bool company_apply_roster(Company *company, const WireRoster *roster)
{
    for (size_t i = 0; i < roster->n_members; i++) {
        const WireMember *wire = roster->members[i];
        if (wire->place >= PLACE_LIMIT || wire->team >= LIMIT_TEAMS ||
            !text_is_utf8_within(wire->name, LIMIT_NAME_BYTES)) {
            return false;
        }
        if (wire->vacant) {
            vacate(company, wire->place);
        } else {
            fill(company, wire);
        }
    }
    return true;
}

bool company_apply_ballot(Company *company, const WireBallot *ballot)
{
    company->candidates.count = 0;
    for (size_t i = 0; i < ballot->n_candidates; i++) {
        const WireCandidate *wire = ballot->candidates[i];
        if (i >= LIMIT_CANDIDATES || !text_is_utf8_within(wire->scene, LIMIT_NAME_BYTES)) {
            return false;
        }
        Candidate candidate = {
            .votes = wire->votes, .is_chosen = wire->chosen, .is_leading = wire->leading};
        text_copy(candidate.scene, sizeof candidate.scene, wire->scene);
        ARRAY_PUSH(&company->candidates, candidate);
    }
    return true;
}

bool company_hear(const WireChat *chat, const ChatEvents *events)
{
    for (size_t i = 0; i < chat->n_lines; i++) {
        const WireChatLine *wire = chat->lines[i];
        if (!text_is_utf8_within(wire->name, LIMIT_NAME_BYTES) ||
            !text_is_utf8_within(wire->text, LIMIT_TEXT_BYTES)) {
            return false;
        }
        if (events->heard) {
            events->heard(events->context,
                          &(ChatLine){wire->person, wire->player, wire->name, wire->text},
                          chat->earlier);
        }
    }
    if (!text_is_utf8_within(chat->refusal, LIMIT_TEXT_BYTES)) {
        return false;
    }
    if (chat->refusal[0] && events->refused) {
        events->refused(events->context, chat->refusal);
    }
    return true;
}
