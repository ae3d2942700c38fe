// What a client asks of the server besides steering: calls, a leader's commands, chat, votes and
// choices.

#include "base/text.h"
#include "session/internal.h"

bool session_call(Session *session, const Call *call)
{
    const ReplicaActor *actor = replica_find(&session->replica, call->actor);
    if (session->status.state != SESSION_JOINED || !actor || !actor->appearance.owned ||
        call->argument_count > LIMIT_CALL_ARGUMENTS) {
        return false;
    }
    Arena arena = {0};
    WireCall *wire = codec_write_call(call, &arena);
    wire->number = call->reliable ? 0 : ++session->unreliable_calls;
    Call checked;
    bool sent = codec_read_call(wire, &arena, &checked) &&
                session_send(session, call->reliable ? CHANNEL_RELIABLE : CHANNEL_FRAMES,
                             &CLIENT_MESSAGE(CALL, .call = wire));
    arena_free(&arena);
    return sent;
}

#define ROOM_COMMAND(CASE, ...)                                                                    \
    ((WireRoomCommand){PROTOBUF_C_MESSAGE_INIT(&drover__v1__room_command__descriptor),             \
                       .body_case = DROVER__V1__ROOM_COMMAND__BODY_##CASE, __VA_ARGS__})

static void send_command(Session *session, WireRoomCommand command)
{
    if (session->status.state == SESSION_JOINED) {
        session_send(session, CHANNEL_RELIABLE,
                     &CLIENT_MESSAGE(ROOM_COMMAND, .room_command = &command));
    }
}

void session_start_room(Session *session)
{
    send_command(session, ROOM_COMMAND(START, .start = true));
}

void session_kick(Session *session, PlayerId player)
{
    send_command(session, ROOM_COMMAND(KICK, .kick = player));
}

void session_set_room_scene(Session *session, const char *scene)
{
    send_command(session, ROOM_COMMAND(SCENE, .scene = (char *)scene));
}

void session_set_room_bots(Session *session, uint32_t count)
{
    send_command(session, ROOM_COMMAND(BOTS, .bots = count));
}

void session_send_probe(Session *session, const uint8_t *data, size_t size)
{
    if (session->status.state == SESSION_JOINED) {
        session_send(session, CHANNEL_PROBES,
                     &CLIENT_MESSAGE(PROBE, .probe = {size, (uint8_t *)data}));
    }
}

static bool can_send(const Session *session, Feature feature, const char *text)
{
    return session->status.state == SESSION_JOINED && company_has(&session->company, feature) &&
           (feature == FEATURE_CHAT || session->status.player != NO_PLAYER) &&
           text_is_utf8_within(text, LIMIT_TEXT_BYTES);
}

bool session_chat(Session *session, const char *text)
{
    return can_send(session, FEATURE_CHAT, text) &&
           session_send(session, CHANNEL_RELIABLE, &CLIENT_MESSAGE(CHAT, .chat = (char *)text));
}

bool session_choose_team(Session *session, const char *team)
{
    return can_send(session, FEATURE_TEAM, team) &&
           session_send(session, CHANNEL_RELIABLE, &CLIENT_MESSAGE(TEAM, .team = (char *)team));
}

bool session_vote(Session *session, const char *scene)
{
    bool is_candidate = false;
    for (uint32_t i = 0; i < session->company.candidates.count; i++) {
        is_candidate |= strcmp(session->company.candidates.items[i].scene, scene) == 0;
    }
    return is_candidate && can_send(session, FEATURE_VOTE, scene) &&
           session_send(session, CHANNEL_RELIABLE, &CLIENT_MESSAGE(VOTE, .vote = (char *)scene));
}

static bool call_on_herder(Session *session, const char *name, const Value *texts, uint32_t count)
{
    const ReplicaActor *herder = session_herder(session);
    return herder && session_call(session, &(Call){herder->id, name, texts, count, true});
}

bool session_press(Session *session, const char *button)
{
    return controls_find_button(&session->screen.controls, button) &&
           call_on_herder(session, CALL_PRESS, (Value[]){value_text(button)}, 1);
}

bool session_choose(Session *session, const char *menu, const char *option)
{
    const Widget *widget = screen_find(&session->screen, menu);
    return widget && widget_offers(widget, option) &&
           call_on_herder(session, CALL_CHOOSE, (Value[]){value_text(menu), value_text(option)}, 2);
}
