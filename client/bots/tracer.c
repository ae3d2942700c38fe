// A client draws a tick only once a few later frames have come, by when actors may have gone and
// properties changed. So lines are noted as their tick arrives, and wait in order; a state line
// takes its motion again as it is written.

#include "bots/tracer.h"

#include "base/memory.h"

typedef struct Line {
    Tick tick;
    const char *event;
    ActorId id;
    char *kind; // null unless it is a state
    Sample sample;
    Json fields; // any further ones
} Line;

struct Tracer {
    Trace *trace;
    uint32_t every;
    bool has_begun;
    Tick noted; // states are noted up to this tick
    ARRAY(Line) waiting;
};

Tracer *tracer_open(const Output *output, uint32_t every, Error *error)
{
    Trace *trace = trace_open(output, error);
    if (!trace) {
        return NULL;
    }
    Tracer *tracer = MEMORY_NEW(Tracer);
    *tracer = (Tracer){.trace = trace, .every = every};
    return tracer;
}

bool tracer_close(Tracer *tracer, Error *error)
{
    if (!tracer) {
        return true;
    }
    bool is_whole = trace_close(tracer->trace, error);
    ARRAY_FREE(&tracer->waiting);
    free(tracer);
    return is_whole;
}

bool tracer_is_broken(const Tracer *tracer)
{
    return trace_is_broken(tracer->trace);
}

// The states of a tick whose frame was lost are noted after the next frame's events.
static void note(Tracer *tracer, Line line)
{
    ARRAY_PUSH(&tracer->waiting, line);
    Line *lines = tracer->waiting.items;
    uint32_t at = tracer->waiting.count - 1;
    for (; at > 0 && lines[at - 1].tick > line.tick; at--) {
        lines[at] = lines[at - 1];
    }
    lines[at] = line;
}

void tracer_spawned(Tracer *tracer, const ReplicaActor *actor, Tick tick)
{
    note(tracer, (Line){tick, "spawn", .id = actor->id});
}

void tracer_despawned(Tracer *tracer, const ReplicaActor *actor, Departure reason, Tick tick)
{
    Line line = {tick, "despawn", .id = actor->id};
    json_text(&line.fields, "reason", DEPARTURE_NAMES[reason]);
    note(tracer, line);
}

static void note_state(Tracer *tracer, const Replica *replica, const ReplicaActor *actor, Tick tick)
{
    Line line = {tick, "state", actor->id, memory_copy_text(actor->appearance.kind),
                 .sample = replica_sample(replica, actor, (double)tick)};
    uint32_t count, written = 0;
    const Property *properties = replica_properties(actor, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (!properties[i].is_shown) {
            if (written++ == 0) {
                json_begin_object(&line.fields, "properties");
            }
            json_value(&line.fields, properties[i].name, properties[i].value);
        }
    }
    if (written > 0) {
        json_end_object(&line.fields);
    }
    const ReplicaActor *parent = replica_parent(replica, actor);
    if (parent) {
        json_unsigned(&line.fields, "parent", parent->id);
    }
    note(tracer, line);
}

static void write_line(Tracer *tracer, const Replica *replica, Line *line)
{
    Json *json = trace_begin_line(tracer->trace, line->tick, line->event, line->id);
    if (line->kind) {
        const ReplicaActor *actor = replica_find(replica, line->id);
        Sample sample = actor && actor->appeared <= line->tick
                            ? replica_sample(replica, actor, (double)line->tick)
                            : line->sample;
        trace_add_state(json, line->kind, (Motion){sample.position, sample.velocity},
                        sample.heading);
    }
    if (line->fields.bytes.count > 0) {
        bytes_append(&json->bytes, ",", 1);
        bytes_append(&json->bytes, line->fields.bytes.items, line->fields.bytes.count);
    }
    trace_end_line(tracer->trace);
    json_free(&line->fields);
    free(line->kind);
}

static void write_before(Tracer *tracer, const Replica *replica, Tick end)
{
    uint32_t done = 0;
    for (; done < tracer->waiting.count && tracer->waiting.items[done].tick < end; done++) {
        write_line(tracer, replica, &tracer->waiting.items[done]);
    }
    if (done > 0) {
        ARRAY_SHIFT(&tracer->waiting, done);
        trace_flush(tracer->trace);
    }
}

void tracer_advance(Tracer *tracer, const Replica *replica)
{
    // After a longer silence than this, nothing is known of the ticks between.
    const Tick longest_gap = TICKS_PER_SECOND;
    Tick newest = replica_world(replica)->tick;
    bool follows_on = tracer->has_begun && newest - tracer->noted <= longest_gap;
    for (Tick tick = follows_on ? tracer->noted + 1 : newest; tick <= newest; tick++) {
        uint32_t count = trace_state_is_due(tick, tracer->every) ? replica_actor_count(replica) : 0;
        for (uint32_t i = 0; i < count; i++) {
            const ReplicaActor *actor = replica_actor(replica, i);
            if (actor->appeared <= tick) {
                note_state(tracer, replica, actor, tick);
            }
        }
    }
    tracer->has_begun = true;
    tracer->noted = newest;
    if (newest >= REPLICA_DELAY_TICKS) {
        write_before(tracer, replica, newest - REPLICA_DELAY_TICKS + 1);
    }
}

void tracer_finish(Tracer *tracer, const Replica *replica)
{
    write_before(tracer, replica, UINT64_MAX);
    tracer->has_begun = false;
}
