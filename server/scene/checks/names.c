// Looks up the names that keys refer to.
//
// A name that nothing in the scene has is an error, unless a script could spawn an actor of that
// name: then it passes if the script spells it out, and is a warning if not.

#include <string.h>

#include "scene/checks/checks.h"

static const Node *name_node(const ActorDef *def)
{
    return node_get(def->source, "name");
}

// One name may serve in two sections, which can take turns, and for the children of a kind.
void directory_add(Directory *directory, const Draft *draft)
{
    const ActorDef *def = draft->def;
    uint32_t other_id = name_map_get(&directory->actors, def->name);
    const Draft *other =
        other_id == NAME_ABSENT ? NULL : &directory->binder->drafts.items[other_id];
    if (other && other->role == ROLE_PLACED && draft->role == ROLE_PLACED &&
        (!other->section || !draft->section || other->section == draft->section)) {
        Place first = name_node(other->def)->place, second = name_node(def)->place;
        problems_error(directory->binder->problems, second,
                       "the name \"%s\" is already taken, on line %u%s%s", def->name, first.line,
                       first.file == second.file ? "" : " of ",
                       first.file == second.file ? "" : first.file);
    } else if (!other || draft->role == ROLE_PLACED) {
        name_map_set(&directory->actors, def->name, def->id);
    }
}

const ActorDef *directory_find(const Directory *directory, const char *name)
{
    uint32_t id = name_map_get(&directory->actors, name);
    if (id != NAME_ABSENT) {
        return directory->binder->drafts.items[id].def;
    }
    const char *dot = strrchr(name, '.');
    if (!dot || dot[1] < '1' || dot[1] > '9' || dot[1 + strspn(dot + 1, "0123456789")]) {
        return NULL;
    }
    char spawner_name[LIMIT_NAME_BYTES + 1];
    text_copy(spawner_name, (size_t)(dot - name) + 1, name);
    const ActorDef *spawner = directory_find(directory, spawner_name);
    return spawner ? spawner->spawner.actor : NULL;
}

// The words in scripts that spawn or tag, where the names that they give will be.
typedef struct ScriptWords {
    NameMap quoted;
    bool may_spawn, may_tag;
} ScriptWords;

static void gather_script_words(Binder *binder, ScriptWords *words)
{
    for (uint32_t i = 0; i < binder->files->opened.count; i++) {
        const SceneFile *file = binder->files->opened.items[i];
        if (!path_has_extension(file->path, ".lua")) {
            continue;
        }
        words->may_spawn |= strstr(file->bytes, "spawn") != NULL;
        words->may_tag |= strstr(file->bytes, "tags") != NULL;
        for (const char *at = file->bytes; (at = strpbrk(at, "\"'")); at++) {
            size_t size = strcspn(at + 1, *at == '"' ? "\"\n" : "'\n");
            if (size <= LIMIT_NAME_BYTES) {
                const char *word =
                    arena_format(&binder->problems->arena, "%.*s", (int)size, at + 1);
                name_map_set(&words->quoted, word, 0);
            }
        }
    }
}

static void check_actor_name(const Directory *directory, const ScriptWords *words,
                             Reference reference)
{
    static const struct {
        const char *noun;
        ComponentId needs;
    } EXPECTED[] = {
        [REFERS_TO_ACTOR] = {"actor", COMPONENT_COUNT},
        [REFERS_TO_SPAWNER] = {"spawner", COMPONENT_SPAWNER},
        [REFERS_TO_POINT] = {"control point", COMPONENT_CONTROL_POINT},
        [REFERS_TO_LEADER] = {"leader", COMPONENT_VEHICLE},
    };
    Binder *binder = directory->binder;
    const Node *name = reference.name;
    const char *noun = EXPECTED[reference.referent].noun;
    ComponentId needs = EXPECTED[reference.referent].needs;

    const ActorDef *def = directory_find(directory, name->text);
    if (def) {
        if (needs != COMPONENT_COUNT && surely_lacks(def, needs)) {
            problems_error(binder->problems, name->place, "\"%s\" is no %s: it has no \"%s\"",
                           name->text, noun, COMPONENT_NAMES[needs]);
        }
    } else if (!words->may_spawn) {
        problems_error(binder->problems, name->place, "unknown %s \"%s\"%s", noun, name->text,
                       suggest_name(binder, &directory->actors, name->text));
    } else if (name_map_get(&words->quoted, name->text) == NAME_ABSENT) {
        problems_warn(binder->problems, name->place,
                      "unknown %s \"%s\", unless a script spawns it%s", noun, name->text,
                      suggest_name(binder, &directory->actors, name->text));
    }
}

static void check_tag(const Directory *directory, const ScriptWords *words, Reference reference)
{
    Binder *binder = directory->binder;
    const Node *tag = reference.name;
    bool is_error = reference.referent == NEEDS_TAG && !words->may_tag;
    if (name_map_get(&directory->tags, tag->text) == NAME_ABSENT &&
        (is_error || name_map_get(&words->quoted, tag->text) == NAME_ABSENT)) {
        (is_error ? problems_error
                  : problems_warn)(binder->problems, tag->place, "no actor has the tag \"%s\"%s",
                                   tag->text, suggest_name(binder, &directory->tags, tag->text));
    }
}

static int compare_name_with_section(const void *name, const void *section)
{
    return strcmp(name, ((const SectionDef *)section)->name);
}

static void check_section(Binder *binder, const Node *name)
{
    const Scene *scene = binder->scene;
    if (scene->section_count > 0 && bsearch(name->text, scene->sections, scene->section_count,
                                            sizeof *scene->sections, compare_name_with_section)) {
        return;
    }
    Suggestion suggestion = {.typed = name->text};
    for (uint32_t i = 0; i < scene->section_count; i++) {
        if (!binder_offer(binder, &suggestion, scene->sections[i].name)) {
            break;
        }
    }
    problems_error(binder->problems, name->place, "unknown section \"%s\"%s", name->text,
                   did_you_mean(binder, &suggestion));
}

static void check_team(Binder *binder, const Node *name)
{
    NameList teams = binder->scene->game.teams;
    if (teams.count == 0) {
        problems_warn(binder->problems, name->place,
                      "the team \"%s\" means nothing until \"game\" lists it under \"teams\"",
                      name->text);
        return;
    }
    Suggestion suggestion = {.typed = name->text};
    for (uint32_t i = 0; i < teams.count; i++) {
        if (strcmp(teams.items[i], name->text) == 0) {
            return;
        }
        binder_offer(binder, &suggestion, teams.items[i]);
    }
    problems_error(binder->problems, name->place, "unknown team \"%s\"%s", name->text,
                   did_you_mean(binder, &suggestion));
}

void check_fixed_names(Binder *binder)
{
    for (uint32_t i = 0; i < binder->references.count; i++) {
        Reference reference = binder->references.items[i];
        if (reference.referent == REFERS_TO_SECTION) {
            check_section(binder, reference.name);
        } else if (reference.referent == REFERS_TO_TEAM) {
            check_team(binder, reference.name);
        }
    }
}

void check_references(const Directory *directory)
{
    Binder *binder = directory->binder;
    ScriptWords words = {0};
    gather_script_words(binder, &words);
    for (uint32_t i = 0; i < binder->references.count; i++) {
        Reference reference = binder->references.items[i];
        if (reference.referent <= REFERS_TO_LEADER) {
            check_actor_name(directory, &words, reference);
        } else if (reference.referent == REFERS_TO_TAG || reference.referent == NEEDS_TAG) {
            check_tag(directory, &words, reference);
        }
    }
    name_map_free(&words.quoted);
}
