// drover orders: lists the move orders that a scene can use.

#include "base/character.h"
#include "base/json.h"
#include "commands/commands.h"
#include "room/run/scene_open.h"
#include "world/catalogue.h"

// A script's own words must not reach the terminal as commands to it.
static void print_plainly(const char *text)
{
    while (*text) {
        Character character = character_read(text);
        printf("%.*s", (int)character.size, character.is_printable ? text : " ");
        text += character.size;
    }
}

static void print_entry(const OrderEntry *entry)
{
    print_plainly(entry->type);
    fputs(": ", stdout);
    print_plainly(entry->name);
    if (entry->description[0]) {
        fputs("\n  ", stdout);
        print_plainly(entry->description);
    }
    for (uint32_t i = 0; i < entry->parameters.count; i++) {
        const PropertyDef *parameter = &entry->parameters.items[i];
        fputs("\n    ", stdout);
        print_plainly(parameter->name);
        fputs(": ", stdout);
        if (parameter->value.type == VALUE_NUMBER) {
            printf("%.15g", parameter->value.number);
        } else if (parameter->value.type == VALUE_BOOLEAN) {
            fputs(parameter->value.boolean ? "true" : "false", stdout);
        } else {
            print_plainly(parameter->value.text);
        }
    }
    putchar('\n');
}

static void print_json(OrderCatalogue catalogue)
{
    Json json = {0};
    json_begin_array(&json, NULL);
    for (uint32_t i = 0; i < catalogue.count; i++) {
        const OrderEntry *entry = &catalogue.items[i];
        json_begin_object(&json, NULL);
        json_text(&json, "type", entry->type);
        json_text(&json, "name", entry->name);
        json_text(&json, "description", entry->description);
        json_begin_object(&json, "parameters");
        for (uint32_t j = 0; j < entry->parameters.count; j++) {
            json_value(&json, entry->parameters.items[j].name, entry->parameters.items[j].value);
        }
        json_end_object(&json);
        json_end_object(&json);
    }
    json_end_array(&json);
    json_print_line(&json, stdout);
    json_free(&json);
}

int command_orders(int argc, char **argv)
{
    const char *scene_name = NULL;
    bool as_json = false;
    const Flag flags[] = {{"json", .help = "Print the list as JSON.", .on = &as_json}, {0}};
    CommandLine line = {
        .program = "drover orders",
        .usage = "[SCENE] [FLAGS]",
        .description =
            "Lists the move orders on offer, each with its parameters and their defaults:\n"
            "those built in, and every orders/NAME.lua beside the scene.\n",
        .tables = {flags},
        .argument = &scene_name,
    };
    int status;
    if (!flags_parse(&line, argc, argv, &status)) {
        return status;
    }

    // A wrong parameter is the very reason to ask, so it does not hold the list back.
    Problems problems = {0};
    Scene *scene = scene_load(scene_name ? scene_name : DEFAULT_SCENE, &problems);
    if (scene) {
        orders_check(scene, &problems);
    }
    scene_log_problems(&problems, &(Log){0});
    status = problems.error_count > 0 ? EXIT_BAD_INPUT : EXIT_DONE;
    problems_free(&problems);
    if (!scene) {
        return EXIT_BAD_INPUT;
    }

    Arena arena = {0};
    OrderCatalogue catalogue = orders_list(scene, &arena);
    if (as_json) {
        print_json(catalogue);
    }
    for (uint32_t i = 0; !as_json && i < catalogue.count; i++) {
        fputs(i > 0 ? "\n" : "", stdout);
        print_entry(&catalogue.items[i]);
    }
    arena_free(&arena);
    scene_free(scene);
    return flags_finish_output(line.program, status);
}
