// drover schema: prints the JSON Schema of a scene.

#include "commands/builtin_orders.h"
#include "commands/commands.h"
#include "scene/editors.h"

int command_schema(int argc, char **argv)
{
    CommandLine line = {
        .program = "drover schema",
        .usage = "> scene.schema.json",
        .description =
            "Prints the JSON Schema of a scene, with which an editor completes and checks keys.\n"
            "Most editors find it by this first line in the scene:\n\n"
            "  # yaml-language-server: $schema=scene.schema.json\n",
    };
    int status;
    if (!flags_parse(&line, argc, argv, &status)) {
        return status;
    }
    builtin_orders_write(editors_write_schema, stdout);
    return flags_finish_output(line.program, EXIT_DONE);
}
