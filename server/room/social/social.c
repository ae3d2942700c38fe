// Whatever one person does, all are told, so a crowd's cost would grow with its square. Here it is
// bounded instead: only so many clients have a turn in each tick, and a turn sends all that has
// gathered since the last, from bytes that were packed once. In a small room every tick is a turn.

#include "room/social/social.h"

#include <assert.h>
#include <sodium.h>

#include "base/memory.h"
#include "base/text.h"
#include "os/log.h"
#include "replication/frame_writer.h"
#include "room/social/chat.h"
#include "room/social/roster.h"
#include "room/social/teams.h"
#include "room/social/vote.h"

enum {
    TURNS_EACH_TICK = 128,
    MOST_BYTES_A_MESSAGE = 4000,
    TICKS_BETWEEN_TEAMS = 3 * TICKS_PER_SECOND,
    PERSON_BITS = 52, // so that JavaScript and Lua can hold one as a number
};

#define NO_PLACE UINT32_MAX

// Someone with a connection.
typedef struct Guest {
    Connection *connection;
    FeatureSet features;
    Member member;  // as they greeted
    uint32_t place; // a spectator's, in the roster; otherwise NO_PLACE

    // What they have been told.
    uint64_t roster_cursor, chat_cursor, ballot_serial;
    uint64_t last_earlier_line;
    const char *chat_refusal; // null unless one is owed

    char wanted_team[LIMIT_NAME_BYTES + 1]; // as they spelled it; empty for no change
    Tick next_team_change;                  // not before
} Guest;

struct Social {
    Replication *replication;
    const Log *log;
    uint8_t salt[crypto_generichash_KEYBYTES];
    Tick now;
    Standing standing; // of the last view

    ARRAY(Guest) guests;
    IntMap by_connection, by_player; // indices into `guests`
    uint32_t next_turn;
    bool has_team_changes;

    Roster roster;
    Chat chat;
    Vote vote;
    Bytes packed, content; // for one message
};

Social *social_create(Replication *replication, const Log *log)
{
    Social *social = MEMORY_NEW(Social);
    social->replication = replication;
    social->log = log;
    randombytes_buf(social->salt, sizeof social->salt);
    return social;
}

void social_destroy(Social *social)
{
    ARRAY_FREE(&social->guests);
    int_map_free(&social->by_connection);
    int_map_free(&social->by_player);
    roster_free(&social->roster);
    chat_free(&social->chat);
    vote_free(&social->vote);
    ARRAY_FREE(&social->packed);
    ARRAY_FREE(&social->content);
    free(social);
}

Vote *social_vote(Social *social)
{
    return &social->vote;
}

void social_salt_people(Social *social, const uint8_t *key, size_t key_size, const char *code)
{
    static const uint8_t PURPOSE[crypto_generichash_blake2b_PERSONALBYTES] = "drover people";
    crypto_generichash_blake2b_salt_personal(social->salt, sizeof social->salt,
                                             (const uint8_t *)code, strlen(code), key, key_size,
                                             NULL, PURPOSE);
}

PersonId social_find_person(const Social *social, const uint8_t *secret, size_t size)
{
    uint64_t digest[crypto_generichash_BYTES_MIN / sizeof(uint64_t)];
    if (secret) {
        crypto_generichash((uint8_t *)digest, sizeof digest, secret, size, social->salt,
                           sizeof social->salt);
    } else {
        randombytes_buf(digest, sizeof digest);
    }
    return digest[0] >> (64 - PERSON_BITS) | 1; // never NO_PERSON
}

static void index_guest(Social *social, uint32_t index)
{
    const Guest *guest = &social->guests.items[index];
    int_map_set(&social->by_connection, (uintptr_t)guest->connection, index);
    if (guest->member.player != NO_PLAYER) {
        int_map_set(&social->by_player, guest->member.player, index);
    }
}

static Guest *find_guest(const Social *social, const Connection *connection)
{
    uint32_t index = int_map_get(&social->by_connection, (uintptr_t)connection);
    assert(index < social->guests.count);
    return &social->guests.items[index];
}

void social_connect(Social *social, Connection *connection, const ConnectionOptions *options)
{
    assert(options->person != NO_PERSON);
    Guest guest = {.connection = connection,
                   .features = options->features,
                   .member = {.person = options->person, .player = options->player},
                   .place = NO_PLACE,
                   .chat_cursor = chat_first_cursor(&social->chat),
                   .last_earlier_line = social->chat.journal.newest};
    const char *unnamed = options->player == NO_PLAYER ? "Spectator" : "Player";
    text_copy(guest.member.name, sizeof guest.member.name,
              options->name[0] ? options->name : unnamed);
    if (options->player == NO_PLAYER && !options->is_onlooker) {
        guest.place = roster_add(&social->roster, &guest.member);
    }
    ARRAY_PUSH(&social->guests, guest);
    index_guest(social, social->guests.count - 1);
}

void social_disconnect(Social *social, Connection *connection)
{
    const Guest *guest = find_guest(social, connection);
    uint32_t index = guest - social->guests.items;
    if (guest->place != NO_PLACE) {
        roster_remove(&social->roster, guest->place);
    }
    int_map_remove(&social->by_connection, (uintptr_t)connection);
    int_map_remove(&social->by_player, guest->member.player);
    ARRAY_SWAP_REMOVE(&social->guests, index);
    if (index < social->guests.count) {
        index_guest(social, index);
    }
}

static bool has(const Guest *guest, Feature feature)
{
    return guest->features & FEATURE_BIT(feature);
}

static void log_line(const Log *log, const ChatLine *line)
{
    Json fields = {0};
    json_text(&fields, "name", line->name);
    json_unsigned(&fields, "person", line->person);
    json_boolean(&fields, "spectator", line->player == NO_PLAYER);
    json_text(&fields, "text", line->text);
    log_event(log, LOG_INFO, "chat", &fields, "Chat from \"%s\": %s", line->name, line->text);
}

static void say(Social *social, Guest *guest, const char *typed)
{
    char text[LIMIT_TEXT_BYTES + 1];
    chat_tidy(typed, text);
    if (text[0] == '\0') {
        return;
    }
    // The world's name for a player outlasts their connection, and fills in for a missing one.
    const Member *listed = roster_find(&social->roster, guest->member.player);
    ChatLine line = {guest->member.person, guest->member.player,
                     listed ? listed->name : guest->member.name, text};
    const char *refusal = chat_say(&social->chat, &line, social->now);
    if (refusal) {
        guest->chat_refusal = refusal;
        return;
    }
    if (social->log) {
        log_line(social->log, &line);
    }
    if (line.player != NO_PLAYER) {
        replication_add_text(social->replication, INPUT_CHAT, line.player, text);
    }
}

// Only the last wish counts, so that one who is too quick need not be refused.
static void wish_for_team(Social *social, Guest *guest, const char *team)
{
    if (guest->member.player != NO_PLAYER && strlen(team) <= LIMIT_NAME_BYTES) {
        text_copy(guest->wanted_team, sizeof guest->wanted_team, team);
        social->has_team_changes = true;
    }
}

static void cast_vote(Social *social, Guest *guest, const char *scene)
{
    if (roster_find(&social->roster, guest->member.player)) {
        vote_cast(&social->vote, guest->member.player, scene);
    }
}

Refusal social_receive(Social *social, Connection *connection, const WireClientMessage *message,
                       const char **text)
{
    bool is_chat = message->body_case == DROVER__V1__CLIENT_MESSAGE__BODY_CHAT;
    bool is_team = message->body_case == DROVER__V1__CLIENT_MESSAGE__BODY_TEAM;
    assert(is_chat || is_team || message->body_case == DROVER__V1__CLIENT_MESSAGE__BODY_VOTE);
    const char *said = is_chat ? message->chat : is_team ? message->team : message->vote;
    if (!text_is_utf8_within(said, LIMIT_TEXT_BYTES)) {
        *text = "a line of chat, a team or a vote is at most 256 bytes of UTF-8";
        return REFUSAL_BAD_MESSAGE;
    }
    Guest *guest = find_guest(social, connection);
    if (has(guest, is_chat ? FEATURE_CHAT : is_team ? FEATURE_TEAM : FEATURE_VOTE)) {
        (is_chat ? say : is_team ? wish_for_team : cast_vote)(social, guest, said);
    }
    return REFUSAL_NONE;
}

void social_give_inputs(Social *social)
{
    if (!social->has_team_changes) {
        return;
    }
    social->has_team_changes = false;
    for (uint32_t i = 0; i < social->guests.count; i++) {
        Guest *guest = &social->guests.items[i];
        if (guest->wanted_team[0] && social->now < guest->next_team_change) {
            social->has_team_changes = true;
        } else if (guest->wanted_team[0]) {
            const char *team = teams_match(&social->standing, guest->wanted_team);
            if (team) {
                replication_add_text(social->replication, INPUT_TEAM, guest->member.player, team);
            }
            guest->wanted_team[0] = '\0';
            guest->next_team_change = social->now + TICKS_BETWEEN_TEAMS;
        }
    }
}

// A ServerMessage whose one field has this content.
static void send_field(Social *social, const Guest *guest, uint32_t field, JournalRun content)
{
    if (content.size > 0) {
        social->packed.count = 0;
        wire_append_field(&social->packed, field, content.data, content.size);
        replication_stream(guest->connection, social->packed.items, social->packed.count);
    }
}

static void send_chat(Social *social, Guest *guest)
{
    const Journal *journal = &social->chat.journal;
    WireChat rest = DROVER__V1__CHAT__INIT;
    rest.earlier = guest->chat_cursor < guest->last_earlier_line;
    rest.refusal = (char *)(guest->chat_refusal ? guest->chat_refusal : "");
    guest->chat_refusal = NULL;
    JournalRun lines = journal_read(journal, &guest->chat_cursor,
                                    rest.earlier ? guest->last_earlier_line : journal->newest,
                                    MOST_BYTES_A_MESSAGE);
    Bytes *content = &social->content;
    content->count = 0;
    codec_pack(&rest.base, content);
    if (lines.size > 0) {
        bytes_append(content, lines.data, lines.size);
    }
    send_field(social, guest, DROVER__V1__SERVER_MESSAGE__BODY_CHAT,
               (JournalRun){content->items, content->count});
}

static void take_turn(Social *social, Guest *guest)
{
    const Journal *roster = &social->roster.journal;
    bool lacks_ballot = has(guest, FEATURE_VOTE) && guest->ballot_serial != social->vote.serial;
    bool lacks_chat = has(guest, FEATURE_CHAT) &&
                      (guest->chat_cursor < social->chat.journal.newest || guest->chat_refusal);
    bool lacks_roster = has(guest, FEATURE_ROSTER) && guest->roster_cursor < roster->newest;
    if (!(lacks_ballot || lacks_chat || lacks_roster) ||
        !replication_stream_has_room(guest->connection)) {
        return;
    }
    if (lacks_ballot) {
        guest->ballot_serial = social->vote.serial;
        social->packed.count = 0;
        vote_pack(&social->vote, guest->member.player, &social->packed);
        replication_stream(guest->connection, social->packed.items, social->packed.count);
    }
    if (lacks_roster) {
        send_field(
            social, guest, DROVER__V1__SERVER_MESSAGE__BODY_ROSTER,
            journal_read(roster, &guest->roster_cursor, roster->newest, MOST_BYTES_A_MESSAGE));
    }
    if (lacks_chat) {
        send_chat(social, guest);
    }
}

static PersonId find_connected_person(const void *context, PlayerId player)
{
    const Social *social = context;
    uint32_t index = int_map_get(&social->by_player, player);
    return index == INT_MAP_ABSENT ? NO_PERSON : social->guests.items[index].member.person;
}

void social_publish(Social *social, const View *view)
{
    social->now++;
    social->standing = view->standing;
    roster_update(&social->roster, view, find_connected_person, social);
    vote_update(&social->vote, view);
    for (uint32_t i = 0; i < social->guests.count && i < TURNS_EACH_TICK; i++) {
        social->next_turn = (social->next_turn + 1) % social->guests.count;
        take_turn(social, &social->guests.items[social->next_turn]);
    }
}
