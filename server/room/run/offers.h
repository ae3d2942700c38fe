// The scenes that a server has on offer, for new rooms and for rooms that move on. Each is loaded
// once, and its rooms share that description. Any thread may use them.

#pragma once

#include "base/limits.h"
#include "os/log.h"
#include "scene/description.h"

typedef struct Offers Offers;

// It never changes, and lasts as long as the offers do.
typedef struct Offer {
    const char *name;   // its file's, without the folder or the ending: "meadow"
    const char *source; // the built-in name or the path that it was loaded from
    bool has_game;
    bool is_featured; // the lobby lists it first
    bool is_fetched;  // by offers_fetch(), so no list has it
} Offer;

Offers *offers_create(void);
// Takes the scene. Returns the offer that has its name already, if one does, and adds none then.
const Offer *offers_add(Offers *offers, const char *source, Scene *scene);
// Those two, from names or paths. The texts are borrowed. Null if a scene has errors, or two have
// one name; that is logged.
Offers *offers_open(const char *const *sources, uint32_t count, const Log *log);
// Adds the built-in scenes that are games, unless their names are taken, and features one.
void offers_add_built_in_games(Offers *offers, const Log *log);
void offers_close(Offers *offers);

// Null past the last. With null offers there are none.
const Offer *offers_at(const Offers *offers, uint32_t index);
// By its name, in any letter case, or its source. Null if there is none.
const Offer *offers_find(const Offers *offers, const char *name);

// The name that a scene has, or would have, on offer.
void offers_name_scene(const Scene *scene, char name[LIMIT_NAME_BYTES + 1]);

// For a scene that leads to another: the offer with that source, or else one that is loaded now.
// Rooms share it for as long as its files say the same. Null if it has errors, which are logged.
const Offer *offers_fetch(Offers *offers, const char *source, const Log *log);

// Those on offer, and then those that have been fetched. Null past the last.
const Offer *offers_known_at(Offers *offers, uint32_t index);

// Its latest description, for scene_free().
Scene *offers_share(Offers *offers, const Offer *offer);
// Takes a new description, for a scene whose files have changed.
void offers_replace(Offers *offers, const Offer *offer, Scene *scene);
