#include "bots/shared_room.h"

#include "base/text.h"

void shared_room_begin(SharedRoom *room)
{
    memset(room, 0, sizeof *room);
    pthread_mutex_init(&room->lock, NULL);
}

void shared_room_end(SharedRoom *room)
{
    pthread_mutex_destroy(&room->lock);
}

bool shared_room_enter(SharedRoom *room, RoomCode *code)
{
    pthread_mutex_lock(&room->lock);
    bool may_enter = !room->is_opening;
    *code = room->code;
    room->is_opening = !code->text[0];
    pthread_mutex_unlock(&room->lock);
    return may_enter;
}

void shared_room_settle(SharedRoom *room, const char *code)
{
    pthread_mutex_lock(&room->lock);
    assert(room->is_opening);
    room->is_opening = false;
    text_copy(room->code.text, sizeof room->code.text, code);
    pthread_mutex_unlock(&room->lock);
}

void shared_room_forget(SharedRoom *room, const RoomCode *code)
{
    pthread_mutex_lock(&room->lock);
    if (strcmp(room->code.text, code->text) == 0) {
        room->code = (RoomCode){{0}};
        room->next_server_tick = 0;
        room->reopenings++;
    }
    pthread_mutex_unlock(&room->lock);
}
