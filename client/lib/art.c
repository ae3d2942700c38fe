// The scene's own looks, pictures and sounds.

#include "convert.h"

static const char *const TYPE_NAMES[FILE_TYPE_COUNT] = {
    [FILE_UNKNOWN] = "", [FILE_PNG] = "png", [FILE_SVG] = "svg",
    [FILE_OGG] = "ogg",  [FILE_WAV] = "wav", [FILE_MAP] = "map",
};

// Null until the scene is known.
static const Art *find_art(const DroverClient *client)
{
    const Session *session = session_of(client);
    return session && replica_world(session_replica(session))->scene_serial != 0
               ? session_art(session)
               : NULL;
}

bool drover_get_art(const DroverClient *client, DroverArt *art, size_t size)
{
    GUARD_OR_RETURN(client, give_nothing(art, size));
    const Art *known = find_art(client);
    if (!known) {
        return give_nothing(art, size);
    }
    ArtProgress progress = session_art_progress(session_of(client));
    DroverArt whole = {
        .serial = client->earlier_art_serials + progress.serial,
        .ground = known->ground,
        .night = known->night,
        .map = known->map,
        .file_count = known->file_count,
        .bytes = progress.bytes,
        .total_bytes = progress.total_bytes,
    };
    convert_struct(art, size, &whole, sizeof whole);
    return true;
}

bool drover_get_look(const DroverClient *client, DroverId id, DroverLook *look, size_t size)
{
    GUARD_OR_RETURN(client, give_nothing(look, size));
    const Art *art = find_art(client);
    const ReplicaActor *actor = art ? replica_find(session_replica(session_of(client)), id) : NULL;
    if (!actor) {
        return give_nothing(look, size);
    }
    Look number = actor->appearance.look;
    const ArtLook *known = art_look(art, number) ? art_look(art, number) : &(ArtLook){0};
    DroverLook whole = {
        .name = art_look_name(art, number),
        .number = number,
        .image = known->image,
        .tint = known->tint,
        .size = known->size,
        .frames = known->frames,
        .light = known->light,
        .colour = known->colour,
        .turns = known->turns,
        .flat = known->is_flat,
        .radii = known->radii,
        .edge = known->edge,
    };
    convert_struct(look, size, &whole, sizeof whole);
    return true;
}

bool drover_get_file(const DroverClient *client, uint32_t number, DroverFile *file, size_t size)
{
    GUARD_OR_RETURN(client, give_nothing(file, size));
    const Art *art = find_art(client);
    const ArtFile *known = art && number <= art->file_count ? art_file(art, number) : NULL;
    if (!known) {
        return give_nothing(file, size);
    }
    DroverFile whole = {
        .type = TYPE_NAMES[known->type],
        .hash = known->hash.bytes,
        .bytes = known->bytes,
        .size = known->size,
        .width = known->width,
        .height = known->height,
    };
    convert_struct(file, size, &whole, sizeof whole);
    return true;
}

uint32_t drover_sound_file(const DroverClient *client, const char *name)
{
    GUARD_OR_RETURN(client, NO_FILE);
    const Art *art = find_art(client);
    return art && name ? art_sound(art, name) : NO_FILE;
}
