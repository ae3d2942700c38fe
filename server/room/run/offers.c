#include "room/run/offers.h"

#include <pthread.h>
#include <strings.h>

#include "base/memory.h"
#include "base/text.h"
#include "room/run/scene_open.h"
#include "scene/fingerprint.h"

static const char FEATURED_GAME[] = "drive";

typedef struct Entry {
    Offer offer; // first, so that an offer's address is its entry's
    char name[LIMIT_NAME_BYTES + 1];
    Scene *scene;
    uint64_t fingerprint; // of one that was fetched
} Entry;

struct Offers {
    ARRAY(Entry *) entries;
    pthread_mutex_t lock; // for the entries' scenes, and the next
    ARRAY(Entry *) fetched;
};

// It goes on the wire, where a text must be UTF-8; a file's name need not be.
void offers_name_scene(const Scene *scene, char name[LIMIT_NAME_BYTES + 1])
{
    const char *path = scene->files[0]->path, *slash = strrchr(path, '/');
    text_copy(name, LIMIT_NAME_BYTES + 1, slash ? slash + 1 : path);
    char *dot = strrchr(name, '.');
    if (dot && dot != name) {
        *dot = '\0';
    }
    bool is_text = text_is_utf8(name, strlen(name));
    for (char *at = name; *at && !is_text; at++) {
        *at = (char)((uint8_t)*at < 0x80 ? *at : '_');
    }
}

const Offer *offers_add(Offers *offers, const char *source, Scene *scene)
{
    Entry *entry = MEMORY_NEW(Entry);
    *entry = (Entry){{.name = entry->name, .source = source, .has_game = scene->game.present},
                     .scene = scene};
    offers_name_scene(scene, entry->name);
    const Offer *namesake = offers_find(offers, entry->name);
    if (namesake) {
        scene_free(scene);
        free(entry);
    } else {
        ARRAY_PUSH(&offers->entries, entry);
    }
    return namesake;
}

Offers *offers_create(void)
{
    Offers *offers = MEMORY_NEW(Offers);
    pthread_mutex_init(&offers->lock, NULL);
    return offers;
}

Offers *offers_open(const char *const *sources, uint32_t count, const Log *log)
{
    Offers *offers = offers_create();
    for (uint32_t i = 0; i < count; i++) {
        Scene *scene = scene_open(sources[i], log);
        const Offer *namesake = scene ? offers_add(offers, sources[i], scene) : NULL;
        if (namesake) {
            log_error(log,
                      "%s and %s would both be on offer as \"%s\"; rename one, or leave it out",
                      namesake->source, sources[i], namesake->name);
        }
    }
    if (offers->entries.count < count) {
        offers_close(offers);
        return NULL;
    }
    return offers;
}

void offers_add_built_in_games(Offers *offers, const Log *log)
{
    for (uint32_t i = 0; scene_builtin_name(i); i++) {
        Scene *scene = scene_open(scene_builtin_name(i), log);
        if (scene && scene->game.present) {
            offers_add(offers, scene_builtin_name(i), scene);
        } else {
            scene_free(scene);
        }
    }
    for (uint32_t i = 0; i < offers->entries.count; i++) {
        Offer *offer = &offers->entries.items[i]->offer;
        offer->is_featured = strcmp(offer->source, FEATURED_GAME) == 0;
    }
}

void offers_close(Offers *offers)
{
    for (uint32_t i = 0; i < offers->entries.count; i++) {
        scene_free(offers->entries.items[i]->scene);
        free(offers->entries.items[i]);
    }
    for (uint32_t i = 0; i < offers->fetched.count; i++) {
        scene_free(offers->fetched.items[i]->scene);
        free((char *)offers->fetched.items[i]->offer.source);
        free(offers->fetched.items[i]);
    }
    ARRAY_FREE(&offers->entries);
    ARRAY_FREE(&offers->fetched);
    pthread_mutex_destroy(&offers->lock);
    free(offers);
}

const Offer *offers_at(const Offers *offers, uint32_t index)
{
    return offers && index < offers->entries.count ? &offers->entries.items[index]->offer : NULL;
}

const Offer *offers_find(const Offers *offers, const char *name)
{
    const Offer *offer;
    for (uint32_t i = 0; (offer = offers_at(offers, i)); i++) {
        if (strcasecmp(offer->name, name) == 0 || strcmp(offer->source, name) == 0) {
            break;
        }
    }
    return offer;
}

static Entry *find_by_source(Entry *const *entries, uint32_t count, const char *source)
{
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(entries[i]->offer.source, source) == 0) {
            return entries[i];
        }
    }
    return NULL;
}

// It loads outside the lock, so that no other room waits.
const Offer *offers_fetch(Offers *offers, const char *source, const Log *log)
{
    Entry *entry = find_by_source(offers->entries.items, offers->entries.count, source);
    Scene *scene = entry ? NULL : scene_open_next(source, log);
    if (!scene) {
        return entry ? &entry->offer : NULL;
    }
    uint64_t fingerprint = scene_fingerprint(scene);
    pthread_mutex_lock(&offers->lock);
    if (!(entry = find_by_source(offers->fetched.items, offers->fetched.count, source))) {
        entry = MEMORY_NEW(Entry);
        entry->offer = (Offer){.name = entry->name,
                               .source = memory_copy_text(source),
                               .has_game = scene->game.present,
                               .is_fetched = true};
        offers_name_scene(scene, entry->name);
        ARRAY_PUSH(&offers->fetched, entry);
    }
    Scene *spare = scene;
    if (!entry->scene || entry->fingerprint != fingerprint) {
        spare = entry->scene;
        entry->scene = scene;
        entry->fingerprint = fingerprint;
    }
    pthread_mutex_unlock(&offers->lock);
    scene_free(spare);
    return &entry->offer;
}

Scene *offers_share(Offers *offers, const Offer *offer)
{
    pthread_mutex_lock(&offers->lock);
    Scene *scene = scene_share(((const Entry *)offer)->scene);
    pthread_mutex_unlock(&offers->lock);
    return scene;
}

const Offer *offers_known_at(Offers *offers, uint32_t index)
{
    if (index < offers->entries.count) {
        return offers_at(offers, index);
    }
    index -= offers->entries.count;
    pthread_mutex_lock(&offers->lock);
    const Offer *offer =
        index < offers->fetched.count ? &offers->fetched.items[index]->offer : NULL;
    pthread_mutex_unlock(&offers->lock);
    return offer;
}

void offers_replace(Offers *offers, const Offer *offer, Scene *scene)
{
    Entry *entry = (Entry *)offer;
    pthread_mutex_lock(&offers->lock);
    Scene *earlier = entry->scene;
    entry->scene = scene;
    pthread_mutex_unlock(&offers->lock);
    scene_free(earlier);
}
