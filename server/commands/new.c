// drover new: makes a folder with a small game in it, and with what editors need to help.
//
// It writes all of its files or none, and each only if nothing has that name.

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "base/embedded.h"
#include "base/memory.h"
#include "commands/builtin_orders.h"
#include "commands/commands.h"
#include "scene/editors.h"

extern const EmbeddedFile STARTER_FILES[];

static void write_schema(FILE *file)
{
    builtin_orders_write(editors_write_schema, file);
}

static void write_tiled_project(FILE *file)
{
    builtin_orders_write(editors_write_tiled_project, file);
}

// A file is what starter/ has of that name, if anything, and then what is generated.
typedef struct NewFile {
    const char *name;
    void (*generate)(FILE *file);
} NewFile;

static const NewFile FILES[] = {
    {.name = "game.yaml"},
    {.name = "game.lua"},
    {.name = "bot.lua"},
    {.name = "field.tmx"},
    {.name = "tiles.png"},
    {.name = "README.md"},
    {.name = ".luarc.json"},
    {.name = "bot.d.lua"},
    {"drover.d.lua", editors_write_lua_keys},
    {"scene.schema.json", write_schema},
    {"game.tiled-project", write_tiled_project},
};

typedef struct Job {
    Arena arena;
    const char *folder;
    ARRAY(const char *) made; // the paths of folders and files, to take back after a failure
    Error error;
} Job;

static const char *path_of(Job *job, const char *name)
{
    bool has_slash = job->folder[strlen(job->folder) - 1] == '/';
    return arena_format(&job->arena, "%s%s%s", job->folder, has_slash ? "" : "/", name);
}

static bool check_names_are_free(Job *job)
{
    struct stat status;
    if (stat(job->folder, &status) == 0 && !S_ISDIR(status.st_mode)) {
        return error_set(&job->error, "%s is not a folder", job->folder);
    }
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        const char *path = path_of(job, FILES[i].name);
        if (lstat(path, &status) == 0) {
            return error_set(&job->error,
                             "%s is there already, so nothing was written; name another folder",
                             path);
        }
    }
    return true;
}

static bool make_folders(Job *job)
{
    const char *whole = path_of(job, "");
    for (const char *slash = whole; (slash = strchr(slash + 1, '/'));) {
        const char *path = arena_format(&job->arena, "%.*s", (int)(slash - whole), whole);
        if (mkdir(path, 0777) == 0) {
            ARRAY_PUSH(&job->made, path);
        } else if (errno != EEXIST) {
            return error_set(&job->error, "cannot make the folder %.300s: %s", path,
                             strerror(errno));
        }
    }
    return true;
}

static bool write_file(Job *job, const NewFile *new_file)
{
    const char *path = path_of(job, new_file->name);
    FILE *file = fopen(path, "wx");
    if (!file) {
        return error_set(&job->error, "cannot write %.300s: %s", path, strerror(errno));
    }
    ARRAY_PUSH(&job->made, path);
    for (const EmbeddedFile *start = STARTER_FILES; start->path; start++) {
        if (strcmp(start->path, new_file->name) == 0) {
            fwrite(start->bytes, 1, start->size, file);
        }
    }
    if (new_file->generate) {
        new_file->generate(file);
    }
    bool is_whole = !ferror(file);
    is_whole &= fclose(file) == 0;
    return is_whole || error_set(&job->error, "cannot write %.300s: %s", path, strerror(errno));
}

static bool write_all(Job *job)
{
    bool fine = make_folders(job);
    for (size_t i = 0; fine && i < COUNT_OF(FILES); i++) {
        fine = write_file(job, &FILES[i]);
    }
    while (!fine && job->made.count > 0) {
        remove(job->made.items[--job->made.count]);
    }
    return fine;
}

// Prints a path so that it can be pasted into a shell.
static void print_quoted(const char *path)
{
    bool is_plain = !strpbrk(path, " \t\n!\"#$&'()*;<>?[\\]^`{|}~");
    fputs(is_plain ? "" : "'", stdout);
    for (; *path; path++) {
        printf(*path == '\'' ? "'\\%c'" : "%c", *path);
    }
    fputs(is_plain ? "" : "'", stdout);
}

static void print_next_steps(Job *job)
{
    printf("Made a game in %s. Play it, and edit it as you play:\n\n  drover serve ", job->folder);
    print_quoted(path_of(job, "game.yaml"));
    printf(" --watch\n\n%s says what each file is for.\n", path_of(job, "README.md"));
}

int command_new(int argc, char **argv)
{
    Job job = {0};
    CommandLine line = {
        .program = "drover new",
        .usage = "DIR",
        .description =
            "Starts a game of your own in the folder DIR: a scene, a script and a Tiled map that\n"
            "play at once, and what editors need to help with each. It never overwrites a file.\n",
        .examples = "  drover new farm\n  drover serve farm/game.yaml --watch\n",
        .argument = &job.folder,
    };
    int status;
    if (!flags_parse(&line, argc, argv, &status)) {
        return status;
    }
    if (!job.folder || !job.folder[0]) {
        return flags_complain(line.program, "name the folder to make, as in \"drover new farm\"");
    }

    status = !check_names_are_free(&job) ? EXIT_BAD_INPUT
             : write_all(&job)           ? EXIT_DONE
                                         : EXIT_FAILED;
    if (status == EXIT_DONE) {
        print_next_steps(&job);
    } else {
        fprintf(stderr, "%s: %s\n", line.program, job.error.message);
    }
    ARRAY_FREE(&job.made);
    arena_free(&job.arena);
    return flags_finish_output(line.program, status);
}
