// Finds the tags that scripts spell out and that no actor has.
//
// It reads tokens and runs nothing, so it sees only a quoted tag that stands alone where a tag
// belongs. What it finds is a warning, since a script may serve several scenes.

#include <string.h>

#include "scene/checks/checks.h"
#include "scene/lua_tokens.h"

enum {
    MOST_DEPTH = 64,     // brackets within more than this are passed over
    MOST_WARNINGS = 100, // in a script, since finding each one's line takes a pass over it
};

// An open bracket, and the function or the key that it belongs to.
typedef struct Bracket {
    LuaToken name;
    bool is_call;    // of a field or a method
    bool holds_keys; // it is, or is within, the arguments of an action or of a new actor
    uint32_t commas;
} Bracket;

typedef struct Mention {
    const SceneFile *file;
    LuaToken token;
    const char *text;
} Mention;

typedef struct Survey {
    ARRAY(Mention) sought; // texts that stand where a tag is looked for
    NameMap other_texts;   // any of which may be given as a tag, if `sets_tags`
    bool sets_tags;
    Arena arena;
} Survey;

// The tokens before the present one, nearest first.
typedef struct Behind {
    LuaToken last, second;
} Behind;

static bool is_mark(LuaToken token, const char *marks)
{
    return token.size == 1 && strchr(marks, *token.start);
}

static bool is_key_for_tags(LuaToken key)
{
    return lua_token_is(key, "tag") || lua_token_is(key, "fears") || lua_token_is(key, "follows");
}

static Bracket open_bracket(const Bracket *outer, Behind behind)
{
    LuaToken name = is_mark(behind.last, "=") ? behind.second : behind.last;
    bool is_call = is_mark(behind.second, ".:");
    bool takes_keys = lua_token_is(name, "act") || lua_token_is(name, "spawn") ||
                      lua_token_is(name, "defer") || lua_token_is(name, "add");
    bool holds_keys =
        (outer->holds_keys || (is_call && takes_keys)) && !lua_token_is(name, "properties");
    return (Bracket){.name = name, .is_call = is_call, .holds_keys = holds_keys};
}

static bool takes_a_tag(LuaToken function, uint32_t argument)
{
    return argument == 0 ? lua_token_is(function, "tagged") || lua_token_is(function, "has_tag")
                         : lua_token_is(function, "near") || lua_token_is(function, "watch");
}

static bool is_sought(const Bracket *within, Behind behind, LuaToken text)
{
    if (is_mark(behind.second, ".:") && takes_a_tag(behind.last, 0)) {
        return true; // as in world.tagged "wolf"
    }
    if (!is_mark(lua_token_next(text), ",;)}")) {
        return false;
    }
    if (is_mark(behind.last, "=")) {
        return within->holds_keys && is_key_for_tags(behind.second) && text.start[1] != '*';
    }
    return is_mark(behind.last, "({,") &&
           (within->is_call ? takes_a_tag(within->name, within->commas)
                            : within->holds_keys && is_key_for_tags(within->name));
}

static void survey_script(Survey *survey, const SceneFile *file)
{
    const LuaToken none = {"", 0};
    Bracket brackets[MOST_DEPTH] = {{.name = none}};
    uint32_t depth = 0;
    Behind behind = {none, none};
    for (LuaToken at = lua_token_first(file->bytes); at.size > 0; at = lua_token_next(at)) {
        Bracket *within = &brackets[depth < MOST_DEPTH ? depth : 0];
        survey->sets_tags |= lua_token_is(at, "tags");
        within->commas += is_mark(at, ",");
        if (is_mark(at, "({[") && ++depth < MOST_DEPTH) {
            brackets[depth] = open_bracket(within, behind);
        } else if (is_mark(at, ")}]") && depth > 0) {
            depth--;
        } else if (lua_token_is_quoted(at) && at.size > 2 && at.size <= LIMIT_NAME_BYTES + 2 &&
                   !memchr(at.start, '\\', at.size)) {
            const char *text = arena_format(&survey->arena, "%.*s", (int)at.size - 2, at.start + 1);
            if (is_sought(within, behind, at)) {
                ARRAY_PUSH(&survey->sought, ((Mention){file, at, text}));
            } else {
                name_map_set(&survey->other_texts, text, 0);
            }
        }
        behind = (Behind){at, behind.last};
    }
}

void check_script_tags(const Directory *directory)
{
    Binder *binder = directory->binder;
    Survey survey = {0};
    for (uint32_t i = 0; i < binder->files->opened.count; i++) {
        if (path_has_extension(binder->files->opened.items[i]->path, ".lua")) {
            survey_script(&survey, binder->files->opened.items[i]);
        }
    }
    for (uint32_t i = 0, warnings = 0; i < survey.sought.count; i++) {
        Mention tag = survey.sought.items[i];
        if (i > 0 && tag.file != survey.sought.items[i - 1].file) {
            warnings = 0;
        }
        if (warnings < MOST_WARNINGS && name_map_get(&directory->tags, tag.text) == NAME_ABSENT &&
            (!survey.sets_tags || name_map_get(&survey.other_texts, tag.text) == NAME_ABSENT)) {
            Place place = file_place_at(tag.file, (size_t)(tag.token.start - tag.file->bytes));
            problems_warn(binder->problems, place, "no actor has the tag \"%s\"%s", tag.text,
                          suggest_name(binder, &directory->tags, tag.text));
            warnings++;
        }
    }
    ARRAY_FREE(&survey.sought);
    name_map_free(&survey.other_texts);
    arena_free(&survey.arena);
}
