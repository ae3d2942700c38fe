// Binding while the world runs. Actors come and go by then, so their names are not looked up.

#include "scene/bind.h"

#include "scene/checks/checks.h"
#include "scene/keys/tables.h"

const ActorDef *scene_find_kind(const Scene *scene, const char *name)
{
    const ActorDef *kind = find_kind(scene, name);
    return kind && !kind->is_partial ? kind : NULL;
}

static bool conclude(Binder *binder, Error *error)
{
    check_fixed_names(binder);
    binder_free(binder);
    return problems_conclude(binder->problems, error);
}

bool scene_bind_actor(const Scene *scene, const ActorDef *base, const Node *keys, uint32_t first_id,
                      Arena *arena, ActorList *definitions, Error *error)
{
    Problems problems = {0};
    Binder binder = {.scene = scene, .arena = arena, .problems = &problems, .first_id = first_id};
    const ActorDef *def = bind_actor(&binder, base, keys);
    bind_variants(&binder);
    check_population(&binder, (ActorList){&def, 1});
    *definitions = list_definitions(&binder);
    return conclude(&binder, error);
}

bool scene_bind_action(const Scene *scene, const Node *keys, bool has_subject, Arena *arena,
                       Action *action, Error *error)
{
    Problems problems = {0};
    Binder binder = {.scene = scene, .arena = arena, .problems = &problems};
    if (bind_action(&binder, keys, action)) {
        if (action->verb == VERB_BACK_TO) {
            problems_error(&problems, keys->place, "\"back_to\" works only in a list of actions");
        } else if (!has_subject) {
            check_has_target(&binder, action);
        }
    }
    return conclude(&binder, error);
}

bool scene_read_colour(const char *text, Colour *colour, Error *error)
{
    Problems problems = {0};
    read_colour(&(Binder){.problems = &problems}, &(Key){.name = "colour"},
                &(Node){NODE_SCALAR, .quoted = true, .text = text}, colour);
    return problems_conclude(&problems, error);
}

void scene_change_flock(const Node *keys, Arena *arena, FlockDef *flock)
{
    Binder binder = {.arena = arena}; // keys that have been checked raise no problem
    bind_table(&binder, "flock", keys, FLOCK_KEYS, flock);
    binder_free(&binder);
}
