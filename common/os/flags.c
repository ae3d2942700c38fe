// getopt_long splits the words, and everything that a user reads comes from the tables.

#include "os/flags.h"

#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "os/flags_value.h"
#include "os/log.h"

enum {
    MOST_FLAGS = 64,
    FIRST_CODE = 256, // above the letters of short options
    WORD_CODE = 1,    // what getopt returns for a word that is not a flag
    HELP_COLUMN = 26,
    HELP_WIDTH = 100,
};

static const struct {
    const char *name, *american;
} SPELLINGS[] = {{"behaviour", "behavior"}, {"colour", "color"}, {"neighbours", "neighbors"}};

static const Flag HELP = {.name = "help", .help = "Show this text."};
static const Flag VERSION = {.name = "version", .help = "Show the version."};

// One row for each spelling of each flag.
typedef struct Parser {
    const CommandLine *line;
    struct option options[MOST_FLAGS + 1];
    const Flag *flags[MOST_FLAGS];
    int count;
    const Flag *given[MOST_FLAGS];
    const char *argument;
} Parser;

int flags_complain(const char *program, const char *format, ...)
{
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    log_error(&(Log){.program = program}, "%s", message);
    fprintf(stderr, "Try \"%s --help\".\n", program);
    return EXIT_BAD_INPUT;
}

int flags_finish_output(const char *program, int status)
{
    errno = 0;
    // A reader that closes the pipe has seen all that it wants.
    if ((fflush(stdout) == 0 && !ferror(stdout)) || errno == EPIPE) {
        return status;
    }
    log_error(&(Log){.program = program}, "cannot write to standard output: %s",
              strerror(errno ? errno : EIO));
    return EXIT_FAILED;
}

static void add_spelling(Parser *parser, const Flag *flag, const char *name)
{
    assert(parser->count < MOST_FLAGS);
    bool is_switch = flag->on || flag == &HELP || flag == &VERSION;
    parser->options[parser->count] = (struct option){
        name, is_switch ? no_argument : required_argument, NULL, FIRST_CODE + parser->count};
    parser->flags[parser->count++] = flag;
}

static void add_flags(Parser *parser)
{
    for (size_t table = 0; table < FLAG_TABLES; table++) {
        for (const Flag *flag = parser->line->tables[table]; flag && flag->name; flag++) {
            add_spelling(parser, flag, flag->name);
            for (size_t i = 0; i < COUNT_OF(SPELLINGS); i++) {
                if (strcmp(flag->name, SPELLINGS[i].name) == 0) {
                    add_spelling(parser, flag, SPELLINGS[i].american);
                }
            }
        }
    }
    add_spelling(parser, &HELP, HELP.name);
    add_spelling(parser, &VERSION, VERSION.name);
}

static const char *environment_name(const char *flag_name, char *name, size_t capacity)
{
    snprintf(name, capacity, "DROVER_%s", flag_name);
    for (char *letter = name; *letter; letter++) {
        *letter = (char)(*letter == '-' ? '_' : toupper((unsigned char)*letter));
    }
    return name;
}

static void print_flag_help(const Flag *flag)
{
    char choices[256];
    const char *value =
        flag->choices ? flag_list_choices(flag, "|", choices, sizeof choices) : flag->value_name;
    int column = printf("  --%s%s%s", flag->name, value ? " " : "", value ? value : "");

    char help[1024];
    char name[128];
    bool named = flag->from_environment;
    snprintf(help, sizeof help, "%s%s%s%s", flag->help, named ? " Or set " : "",
             named ? environment_name(flag->name, name, sizeof name) : "", named ? "." : "");
    for (const char *word = help; *word;) {
        int size = (int)strcspn(word, " ");
        if (word == help ? column >= HELP_COLUMN - 1 : column + 1 + size > HELP_WIDTH) {
            putchar('\n');
            column = 0;
        }
        column +=
            printf("%*s%.*s", column < HELP_COLUMN ? HELP_COLUMN - column : 1, "", size, word);
        word += size + (word[size] == ' ');
    }
    putchar('\n');
}

static void print_help(const Parser *parser)
{
    const CommandLine *line = parser->line;
    printf("Usage: %s %s\n\n%s\nFlags:\n", line->program, line->usage, line->description);
    for (int i = 0; i < parser->count; i++) {
        if (parser->options[i].name == parser->flags[i]->name) {
            print_flag_help(parser->flags[i]);
        }
    }
    if (line->from_environment) {
        printf("\nA flag can also come from the environment, as DROVER_MAX_PLAYERS for "
               "--max-players.\n");
    }
    if (line->examples) {
        printf("\nExamples:\n%s", line->examples);
    }
}

// getopt would take "--dur" for "--duration", and a script that did so would break as soon as
// another flag began that way. So only a whole name is found.
static const Flag *find_flag(const Parser *parser, const char *word, Error *error)
{
    char name[128];
    size_t dashes = word[1] == '-' ? 2 : 1;
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word + dashes, "="), word + dashes);
    if (strcmp(word, "-h") == 0) {
        return &HELP;
    }
    Suggestion suggestion = {.typed = name};
    for (int i = 0; i < parser->count; i++) {
        if (dashes == 2 && strcmp(name, parser->options[i].name) == 0) {
            return parser->flags[i];
        }
        suggestion_offer(&suggestion, parser->options[i].name);
    }
    error_set(error, "unknown flag \"%.*s%s\"", (int)dashes, word, name);
    if (suggestion.best) {
        error_set(error, "%s; did you mean \"--%s\"?", error->message, suggestion.best);
    }
    return NULL;
}

static bool take_argument(Parser *parser, const char *word, Error *error)
{
    if (parser->line->arguments) {
        ARRAY_PUSH(parser->line->arguments, word);
        return true;
    }
    if (!parser->line->argument || parser->argument) {
        return error_set(error, "unexpected argument \"%s\"", word);
    }
    *parser->line->argument = parser->argument = word;
    return true;
}

static bool take_flag(Parser *parser, const Flag *flag, int code, Error *error)
{
    if (code == '?') {
        return error_set(error, "--%s takes no value", flag->name);
    }
    if (code == ':' ||
        (!flag->on && strncmp(optarg, "--", 2) == 0 && find_flag(parser, optarg, error))) {
        return error_set(error, "--%s needs a value", flag->name);
    }
    parser->given[code - FIRST_CODE] = flag;
    return flag_set(flag, flag->on ? "true" : optarg, error) ||
           error_set(error, "--%s %s", flag->name, error->message);
}

// Stops early at --help or --version, which it leaves in `question`.
static bool read_words(Parser *parser, int argc, char **argv, const Flag **question, Error *error)
{
    optind = 0;
    for (int at = 1, code; (code = getopt_long(argc, argv, "-:h", parser->options, NULL)) != -1;
         at = optind) {
        if (code == WORD_CODE) {
            if (!take_argument(parser, optarg, error)) {
                return false;
            }
            continue;
        }
        const Flag *flag = find_flag(parser, argv[at], error);
        if (flag == &HELP || flag == &VERSION) {
            *question = flag;
            return true;
        }
        if (!flag || !take_flag(parser, flag, code, error)) {
            return false;
        }
    }
    for (int at = optind; at < argc; at++) {
        if (!take_argument(parser, argv[at], error)) {
            return false;
        }
    }
    return true;
}

static bool was_given(const Parser *parser, const Flag *flag)
{
    for (int i = 0; i < parser->count; i++) {
        if (parser->given[i] == flag) {
            return true;
        }
    }
    return flag == &HELP || flag == &VERSION;
}

// Kubernetes sets DROVER_PORT to "udp://..." in every pod that can see a service named drover.
static bool is_injected(const char *value)
{
    return strncmp(value, "udp://", strlen("udp://")) == 0 ||
           strncmp(value, "tcp://", strlen("tcp://")) == 0;
}

static bool read_environment(const Parser *parser, Error *error)
{
    for (int i = 0; i < parser->count; i++) {
        const Flag *flag = parser->flags[i];
        assert(flag);
        char name[128];
        const char *value = getenv(environment_name(parser->options[i].name, name, sizeof name));
        bool wanted = parser->line->from_environment || flag->from_environment;
        if (wanted && value && value[0] && !is_injected(value) && !was_given(parser, flag) &&
            !flag_set(flag, value, error)) {
            return error_set(error, "%s %s", name, error->message);
        }
    }
    return true;
}

bool flags_parse(const CommandLine *line, int argc, char **argv, int *status)
{
    Parser parser = {.line = line};
    add_flags(&parser);

    Error error;
    const Flag *question = NULL;
    if (!read_words(&parser, argc, argv, &question, &error) ||
        (!question && !read_environment(&parser, &error))) {
        *status = flags_complain(line->program, "%s", error.message);
        return false;
    }
    if (question == &HELP) {
        print_help(&parser);
    } else if (question == &VERSION) {
        printf("%.*s %s\n", (int)strcspn(line->program, " "), line->program, DROVER_VERSION);
    }
    *status = question ? flags_finish_output(line->program, EXIT_DONE) : EXIT_DONE;
    return !question;
}
