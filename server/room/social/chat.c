#include "room/social/chat.h"

#include <assert.h>

#include "base/character.h"
#include "base/rate_limit.h"

static const RateLimit FOR_A_PERSON = {5, (Tick)2 * TICKS_PER_SECOND};
static const RateLimit FOR_THE_ROOM = {40, TICKS_PER_SECOND / 10};
// Only those who have been quiet may use the rest, so that a few cannot keep everyone silent.
static const RateLimit FOR_THE_TALKATIVE = {20, TICKS_PER_SECOND / 10};

enum {
    QUIET_TICKS = 10 * TICKS_PER_SECOND,
    EARLIER_LINES = 12,
    KEPT_LINES = 128, // a client that is further behind misses some
};

void chat_free(Chat *chat)
{
    journal_free(&chat->journal);
    ARRAY_FREE(&chat->speakers);
}

void chat_tidy(const char *text, char tidy[LIMIT_TEXT_BYTES + 1])
{
    assert(strlen(text) <= LIMIT_TEXT_BYTES);
    size_t size = 0;
    for (bool owes_space = false; *text;) {
        Character character = character_read(text);
        if (!character.is_printable || character.code == ' ') {
            owes_space = size > 0;
        } else {
            if (owes_space) {
                tidy[size++] = ' ';
            }
            memcpy(tidy + size, text, character.size);
            size += character.size;
            owes_space = false;
        }
        text += character.size;
    }
    tidy[size] = '\0';
}

// Null for one who has been quiet.
static Speaker *find_speaker(Chat *chat, PersonId person, Tick now)
{
    for (uint32_t i = chat->speakers.count; i-- > 0;) {
        Speaker *speaker = &chat->speakers.items[i];
        if (speaker->paid_off + QUIET_TICKS <= now) {
            ARRAY_SWAP_REMOVE(&chat->speakers, i);
        } else if (speaker->person == person) {
            return speaker;
        }
    }
    return NULL;
}

static const char *charge(Chat *chat, PersonId person, Tick now)
{
    Speaker *speaker = find_speaker(chat, person, now);
    Tick own = rate_limit_charge(FOR_A_PERSON, speaker ? speaker->paid_off : 0, now, 1);
    if (rate_limit_is_exceeded(FOR_A_PERSON, own, now)) {
        return "Not sent: you are writing too fast. Wait a moment.";
    }
    Tick shared = rate_limit_charge(FOR_THE_ROOM, chat->paid_off, now, 1);
    if (rate_limit_is_exceeded(speaker ? FOR_THE_TALKATIVE : FOR_THE_ROOM, shared, now)) {
        return "Not sent: too many are writing at once. Wait a moment.";
    }
    chat->paid_off = shared;
    if (speaker) {
        speaker->paid_off = own;
    } else {
        ARRAY_PUSH(&chat->speakers, (Speaker){person, own});
    }
    return NULL;
}

static bool is_recent(const void *journal, JournalEntry entry)
{
    return entry.serial + KEPT_LINES > ((const Journal *)journal)->newest;
}

const char *chat_say(Chat *chat, const ChatLine *line, Tick now)
{
    const char *refusal = charge(chat, line->person, now);
    if (refusal) {
        return refusal;
    }
    WireChatLine wire = DROVER__V1__CHAT_LINE__INIT;
    wire.player = line->player;
    wire.person = line->person;
    wire.name = (char *)line->name;
    wire.text = (char *)line->text;
    WireChat message = DROVER__V1__CHAT__INIT;
    message.n_lines = 1;
    message.lines = (WireChatLine *[]){&wire};
    journal_add(&chat->journal, 0, &message.base);
    if (chat->journal.entries.count >= 2 * KEPT_LINES) {
        journal_compact(&chat->journal, is_recent, &chat->journal);
    }
    return NULL;
}

uint64_t chat_first_cursor(const Chat *chat)
{
    return chat->journal.newest > EARLIER_LINES ? chat->journal.newest - EARLIER_LINES : 0;
}
