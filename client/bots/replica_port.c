// Others are shown as of the newest frame, and the bot's own herder where it is predicted to be,
// as a player would see it. With an audit, an actor is shown only once its labels have come, so
// that a script never finds it nameless.

#include "bots/replica_port.h"

#include "base/text.h"

static const Replica *replica_of(const ReplicaPort *port)
{
    return session_replica(port->session);
}

static Sample sample_now(const Replica *replica, const ReplicaActor *actor)
{
    return replica_sample(replica, actor, (double)replica_world(replica)->tick);
}

static const Outline *solid_outline(const ReplicaActor *actor)
{
    const Outline *outline = replica_outline(actor);
    return outline && outline->solid ? outline : NULL;
}

// A replica keeps one text for each kind, so most actors are settled by their pointer.
typedef struct KindTest {
    const char *wanted, *last;
    bool last_matched;
} KindTest;

static bool is_of_kind(KindTest *test, const char *kind)
{
    if (test->wanted && kind != test->last) {
        test->last = kind;
        test->last_matched = strcmp(kind, test->wanted) == 0;
    }
    return !test->wanted || test->last_matched;
}

static void list(void *context, const ActorFilter *filter, bool wants_positions,
                 ListedActors *found)
{
    const ReplicaPort *port = context;
    const Replica *replica = replica_of(port);
    KindTest kind = {.wanted = filter->kind};
    uint32_t count =
        filter->is_solid ? replica_prefetch_outlined(replica) : replica_prefetch_actors(replica);
    ARRAY_RESERVE(found, found->count + count);
    for (uint32_t i = 0; i < count; i++) {
        const ReplicaActor *actor =
            filter->is_solid ? replica_outlined(replica, i) : replica_actor(replica, i);
        bool is_listed =
            (actor->appearance.components & filter->components) == filter->components &&
            is_of_kind(&kind, actor->appearance.kind) &&
            (filter->is_solid ? solid_outline(actor) != NULL
                              : !port->labels || actor == session_herder(port->session) ||
                                    labels_find(port->labels, actor->id));
        if (is_listed) {
            Vec2 position = wants_positions ? sample_now(replica, actor).position : (Vec2){0, 0};
            found->items[found->count++] = (ListedActor){actor->id, position};
        }
    }
}

static SeenActor see(const ReplicaActor *actor, Sample sample)
{
    return (SeenActor){.id = actor->id,
                       .kind = actor->appearance.kind,
                       .components = actor->appearance.components,
                       .motion = {sample.position, sample.velocity},
                       .heading = sample.heading,
                       .radius = actor->appearance.radius,
                       .max_speed = actor->appearance.max_speed,
                       .cull_distance = actor->appearance.cull_distance,
                       .solid = solid_outline(actor)};
}

static bool describe(void *context, ActorId id, SeenActor *seen)
{
    const Replica *replica = replica_of(context);
    const ReplicaActor *actor = replica_find(replica, id);
    if (actor) {
        *seen = see(actor, sample_now(replica, actor));
    }
    return actor != NULL;
}

static const Value *property(void *context, ActorId id, const char *name)
{
    const ReplicaActor *actor = replica_find(replica_of(context), id);
    return actor ? replica_property(actor, name) : NULL;
}

static const Label *seen_label(const ReplicaPort *port, ActorId id)
{
    return replica_find(replica_of(port), id) ? labels_find(port->labels, id) : NULL;
}

static bool has_tag(void *context, ActorId id, const char *tag)
{
    const Label *label = seen_label(context, id);
    return label && label_has_tag(label, tag);
}

static void spell_name(void *context, ActorId id, char name[SEEN_NAME_CAPACITY])
{
    const Label *label = seen_label(context, id);
    text_copy(name, SEEN_NAME_CAPACITY, label ? label->name : "");
}

static uint32_t list_widgets(void *context, const Widget *widgets[SCREEN_WIDGETS])
{
    const Screen *screen = session_screen(((const ReplicaPort *)context)->session);
    for (uint32_t i = 0; i < screen->widget_count; i++) {
        widgets[i] = screen->widgets[i];
    }
    return screen->widget_count;
}

static bool send_call(void *context, const Call *call)
{
    return session_call(((ReplicaPort *)context)->session, call);
}

static bool send_chat(void *context, const char *text)
{
    return session_chat(((ReplicaPort *)context)->session, text);
}

static const BotPort PORT = {list,       describe,     property,  has_tag,
                             spell_name, list_widgets, send_call, send_chat};

BotView replica_port_view(ReplicaPort *port, double now_s)
{
    const Session *session = port->session;
    const ReplicaWorld *world = replica_world(session_replica(session));
    const ReplicaActor *herder = session_herder(session);
    return (BotView){
        .port = &PORT,
        .context = port,
        .has_labels = port->labels != NULL,
        .now_s = now_s,
        .tick = world->tick,
        .self = herder ? see(herder, session_predicted_herder(session, now_s)) : (SeenActor){0},
        .standing = &world->standing,
        .controls = &session_screen(session)->controls,
        .scene_serial = world->scene_serial,
        .scene_name = world->scene_name,
        .world_size = world->size,
        .walls = world->walls,
        .wall_count = world->wall_count,
    };
}
