// Plays a transcript to the library, and prints what it makes of it as JSON Lines, for vectors.py
// to judge. Each list ends with a null, which saves counting commas.

#include "transcript.h"

static void print_text(const char *before, const char *text)
{
    printf("%s\"", before);
    for (; *text; text++) {
        bool is_plain = (unsigned char)*text >= ' ' && *text != '"' && *text != '\\';
        printf(is_plain ? "%c" : "\\u%04x", *text);
    }
    putchar('"');
}

static void on_send(DroverClient *client, const void *message, size_t size, bool reliable,
                    void *user)
{
    (void)client, (void)reliable, (void)user;
    printf("{\"sent\":\"");
    for (size_t i = 0; i < size; i++) {
        printf("%02x", ((const unsigned char *)message)[i]);
    }
    puts("\"}");
}

static void print_event(const char *what, DroverId id)
{
    printf("{\"event\":[\"%s\",%.0f]}\n", what, (double)id);
}

static void on_spawn(DroverClient *client, DroverId id, void *user)
{
    (void)client, (void)user;
    print_event("spawn", id);
}

static void on_despawn(DroverClient *client, DroverId id, const char *reason, void *user)
{
    (void)client, (void)reason, (void)user;
    print_event("despawn", id);
}

static void on_change(DroverClient *client, DroverId id, DroverChange change, const char *property,
                      void *user)
{
    (void)client, (void)change, (void)property, (void)user;
    print_event("change", id);
}

static void on_call(DroverClient *client, DroverId id, const char *name,
                    const DroverValue *arguments, size_t count, void *user)
{
    (void)client, (void)name, (void)arguments, (void)count, (void)user;
    print_event("call", id);
}

static void print_pose(const char *name, DroverPose pose)
{
    printf(",\"%s\":[%f,%f,%f]", name, pose.x, pose.y, pose.heading);
}

static void print_actor(const DroverClient *client, DroverId id, DroverPose drawn, double behind)
{
    DroverActor actor;
    DroverOutline outline;
    DroverPose sample;
    drover_get_actor(client, id, &actor, sizeof actor);
    drover_get_outline(client, id, &outline, sizeof outline);
    drover_get_pose(client, id, behind, &sample);
    printf("{\"id\":%.0f,\"parent\":%.0f,\"colour\":%u,\"owned\":%d,\"corners\":%d", (double)id,
           (double)actor.parent, (unsigned)actor.colour, actor.owned, (int)outline.point_count);
    print_text(",\"kind\":", actor.kind);
    print_text(",\"look\":", actor.look);
    print_pose("sample", sample);
    print_pose("smooth", drawn);
    printf(",\"properties\":{");
    const char *name;
    for (size_t i = 0; (name = drover_property_name(client, id, i)); i++) {
        DroverValue value;
        drover_get_property(client, id, name, &value);
        print_text(i > 0 ? "," : "", name);
        if (value.type == DROVER_TEXT) {
            print_text(":", value.text);
        } else {
            printf(":%.17g", value.type == DROVER_NUMBER ? value.number : value.boolean);
        }
    }
    printf("}},");
}

static void print_replica(const DroverClient *client, const DroverWorld *world)
{
    static DroverId ids[4096];
    static DroverPose poses[4096];
    const char *team;
    int32_t score;
    drover_get_team(client, 0, &team, &score);
    printf(",\"replica\":{\"tick\":%.0f,\"width\":%f,\"score\":%d", (double)world->tick,
           world->width, (int)score);
    print_text(",\"scene\":", world->scene);
    printf(",\"actors\":[");
    for (size_t i = 0, count = drover_get_poses(client, ids, poses, 4096); i < count; i++) {
        print_actor(client, ids[i], poses[i], (double)world->tick - 3);
    }
    printf("null]}");
}

static void print_widget(const DroverClient *client, size_t index, const DroverWidget *widget)
{
    printf("{\"colour\":%u,\"value\":%.17g,\"max\":%.17g,\"columns\":%d,\"headed\":%d",
           (unsigned)widget->colour, widget->value, widget->max, (int)widget->column_count,
           widget->headings != NULL);
    print_text(",\"id\":", widget->id);
    print_text(",\"type\":", widget->type);
    print_text(",\"at\":", widget->at);
    print_text(",\"label\":", widget->label);
    print_text(",\"text\":", widget->text);
    printf(",\"cells\":[");
    size_t headings = widget->headings ? widget->column_count : 0;
    for (size_t i = 0; i < headings + widget->column_count * widget->row_count; i++) {
        print_text("", i < headings ? widget->headings[i] : widget->cells[i - headings]);
        putchar(',');
    }
    printf("null],\"options\":[");
    DroverMenuOption option;
    for (size_t i = 0; drover_get_menu_option(client, index, i, &option, sizeof option); i++) {
        print_text("[", option.name);
        print_text(",", option.label);
        printf(",%d],", option.disabled);
    }
    printf("null]},");
}

static void print_screen(const DroverClient *client)
{
    DroverControls controls;
    drover_get_controls(client, &controls, sizeof controls);
    printf(",\"screen\":{\"bark\":%d,\"use\":%d,\"hurdles\":%d,\"buttons\":[", controls.bark,
           controls.use, (int)controls.hurdles);
    DroverButton button;
    for (size_t i = 0; drover_get_button(client, i, &button, sizeof button); i++) {
        print_text("[", button.name);
        print_text(",", button.label);
        print_text(",", button.key);
        printf(",%d],", (int)button.pad);
    }
    printf("null],\"widgets\":[");
    DroverWidget widget;
    for (size_t i = 0; drover_get_widget(client, i, &widget, sizeof widget); i++) {
        print_widget(client, i, &widget);
    }
    printf("null]}");
}

static void report(const DroverClient *client, bool with_replica)
{
    DroverWorld world;
    DroverActor herder;
    drover_get_world(client, &world, sizeof world);
    printf("{\"drawn_tick\":%f,\"herder_id\":%.0f", world.drawn_tick, (double)world.herder);
    if (drover_get_actor(client, world.herder, &herder, sizeof herder)) {
        print_pose("herder", herder.pose);
    }
    if (with_replica) {
        print_replica(client, &world);
    }
    if (!drover_end_reason(client)) {
        print_screen(client);
    }
    puts("}");
}

int main(int argc, char **argv)
{
    Step *steps;
    size_t count = read_steps(argv[argc - 1], &steps);
    DroverClient *client = NULL;
    for (const Step *step = steps; step < steps + count; step++) {
        if (step->verb == 'c') {
            drover_close(client);
            client = connect_for_vectors((DroverOptions){.on_send = on_send,
                                                         .on_spawn = on_spawn,
                                                         .on_despawn = on_despawn,
                                                         .on_change = on_change,
                                                         .on_call = on_call});
        } else if (step->verb == 'f') {
            feed_step(client, step);
        } else {
            report(client, step->verb == 'R');
        }
    }
    drover_close(client);
    return 0;
}
