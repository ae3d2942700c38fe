// Passes on to the host what the session announces.

#include "callbacks.h"

#include "base/memory.h"

static void on_spawned(void *context, const ReplicaActor *actor, Tick tick)
{
    (void)tick;
    DroverClient *client = context;
    Guard *guard = guard_lift();
    client->options.on_spawn(client, actor->id, client->options.user);
    guard_restore(guard);
}

static void on_despawned(void *context, const ReplicaActor *actor, Departure reason, Tick tick)
{
    (void)tick;
    DroverClient *client = context;
    Guard *guard = guard_lift();
    client->options.on_despawn(client, actor->id, DEPARTURE_NAMES[reason], client->options.user);
    guard_restore(guard);
}

static void on_changed(void *context, const ReplicaActor *actor, uint32_t changes, Tick tick)
{
    static const struct {
        ReplicaChange bit;
        DroverChange change;
    } CHANGES[] = {
        {REPLICA_CHANGED_APPEARANCE, DROVER_CHANGED_APPEARANCE},
        {REPLICA_CHANGED_OUTLINE, DROVER_CHANGED_OUTLINE},
        {REPLICA_CHANGED_PARENT, DROVER_CHANGED_PARENT},
        {REPLICA_TELEPORTED, DROVER_TELEPORTED},
    };
    (void)tick;
    DroverClient *client = context;
    const DroverOptions *options = &client->options;
    for (size_t i = 0; i < COUNT_OF(CHANGES); i++) {
        if (changes & CHANGES[i].bit) {
            Guard *guard = guard_lift();
            options->on_change(client, actor->id, CHANGES[i].change, NULL, options->user);
            guard_restore(guard);
        }
    }
    uint32_t count;
    const Property *all = replica_properties(actor, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (all[i].is_new) {
            Guard *guard = guard_lift();
            options->on_change(client, actor->id, DROVER_CHANGED_PROPERTY, all[i].name,
                               options->user);
            guard_restore(guard);
        }
    }
}

static void on_called(void *context, const Call *call, Tick tick)
{
    (void)tick;
    DroverClient *client = context;
    DroverValue arguments[LIMIT_CALL_ARGUMENTS];
    size_t count = 0;
    for (; count < call->argument_count && count < COUNT_OF(arguments); count++) {
        arguments[count] = convert_value(call->arguments[count]);
    }
    Guard *guard = guard_lift();
    client->options.on_call(client, call->actor, call->name, arguments, count,
                            client->options.user);
    guard_restore(guard);
}

static void on_heard(void *context, const ChatLine *line, bool is_earlier)
{
    DroverClient *client = context;
    DroverChat chat = {line->name, line->text, line->person, line->player, .earlier = is_earlier};
    Guard *guard = guard_lift();
    client->options.on_chat(client, &chat, client->options.user);
    guard_restore(guard);
}

static void on_chat_refused(void *context, const char *reason)
{
    DroverClient *client = context;
    Guard *guard = guard_lift();
    client->options.on_chat(client, &(DroverChat){"", reason, .refused = true},
                            client->options.user);
    guard_restore(guard);
}

void callbacks_send(void *context, Channel channel, const uint8_t *data, size_t size)
{
    DroverClient *client = context;
    Guard *guard = guard_lift();
    client->options.on_send(client, data, size, channel == CHANNEL_RELIABLE, client->options.user);
    guard_restore(guard);
}

void callbacks_subscribe(DroverClient *client, SessionOptions *session)
{
    const DroverOptions *wanted = &client->options;
    session->events = (ReplicaEvents){
        .context = client,
        .spawned = wanted->on_spawn ? on_spawned : NULL,
        .despawned = wanted->on_despawn ? on_despawned : NULL,
        .changed = wanted->on_change ? on_changed : NULL,
        .called = wanted->on_call ? on_called : NULL,
    };
    session->chat = wanted->on_chat ? (ChatEvents){client, on_heard, on_chat_refused}
                                    : (ChatEvents){.context = client};
}
