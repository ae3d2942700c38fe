#include "proto/art_codec.h"

#include "base/limits.h"
#include "base/text.h"

static WireArtFile *write_file(const ArtFile *file, Arena *arena)
{
    WireArtFile wire = DROVER__V1__ART_FILE__INIT;
    wire.hash = (ProtobufCBinaryData){FILE_HASH_BYTES, (uint8_t *)file->hash.bytes};
    wire.type = (Drover__V1__FileType)file->type;
    wire.size = file->size;
    wire.width = file->width;
    wire.height = file->height;
    return arena_copy(arena, &wire, sizeof wire);
}

static WireArtLook *write_look(const ArtLook *look, Arena *arena)
{
    WireArtLook wire = DROVER__V1__ART_LOOK__INIT;
    wire.name = (char *)look->name;
    wire.number = look->number;
    wire.image = look->image;
    wire.tint = look->tint;
    wire.size = look->size;
    wire.frames = look->frames;
    wire.turns = look->turns;
    wire.flat = look->is_flat;
    wire.light = look->light;
    wire.radii = look->radii;
    wire.edge = look->edge;
    wire.colour = look->colour;
    return arena_copy(arena, &wire, sizeof wire);
}

static WireArtSound *write_sound(const ArtSound *sound, Arena *arena)
{
    WireArtSound wire = DROVER__V1__ART_SOUND__INIT;
    wire.name = (char *)sound->name;
    wire.file = sound->file;
    return arena_copy(arena, &wire, sizeof wire);
}

WireArt *codec_write_art(const Art *art, Arena *arena)
{
    if (art->ground == NO_COLOUR && art->night == 0 && art->file_count + art->look_count == 0) {
        return NULL;
    }
    WireArt wire = DROVER__V1__ART__INIT;
    wire.ground = art->ground;
    wire.night = art->night;
    wire.map = art->map;
    wire.files = ARENA_NEW(arena, WireArtFile *, art->file_count);
    for (; wire.n_files < art->file_count; wire.n_files++) {
        wire.files[wire.n_files] = write_file(&art->files[wire.n_files], arena);
    }
    wire.looks = ARENA_NEW(arena, WireArtLook *, art->look_count);
    for (; wire.n_looks < art->look_count; wire.n_looks++) {
        wire.looks[wire.n_looks] = write_look(&art->looks[wire.n_looks], arena);
    }
    wire.sounds = ARENA_NEW(arena, WireArtSound *, art->sound_count);
    for (; wire.n_sounds < art->sound_count; wire.n_sounds++) {
        wire.sounds[wire.n_sounds] = write_sound(&art->sounds[wire.n_sounds], arena);
    }
    return arena_copy(arena, &wire, sizeof wire);
}

static bool is_side(uint32_t pixels)
{
    return pixels >= 1 && pixels <= LIMIT_IMAGE_SIDE;
}

static bool read_file(const WireArtFile *wire, ArtFile *file)
{
    if (wire->hash.len != FILE_HASH_BYTES || wire->size == 0 || wire->size > LIMIT_ART_FILE_BYTES) {
        return false;
    }
    memcpy(file->hash.bytes, wire->hash.data, FILE_HASH_BYTES);
    file->type = (uint32_t)wire->type < FILE_TYPE_COUNT ? (FileType)wire->type : FILE_UNKNOWN;
    file->size = wire->size;
    if (file->type != FILE_PNG && file->type != FILE_SVG) {
        return true;
    }
    file->width = wire->width;
    file->height = wire->height;
    return is_side(file->width) && is_side(file->height);
}

static bool read_files(const WireArt *wire, Arena *arena, Art *art)
{
    ArtFile *files = ARENA_NEW(arena, ArtFile, wire->n_files);
    art->files = files;
    uint64_t bytes = 0, pixels = 0;
    for (; art->file_count < wire->n_files; art->file_count++) {
        ArtFile *file = &files[art->file_count];
        if (!read_file(wire->files[art->file_count], file) ||
            art_find_file(art, &file->hash) != NO_FILE) {
            return false;
        }
        bytes += file->size;
        pixels += file->type == FILE_PNG ? file->width * file->height : 0;
    }
    return bytes <= LIMIT_ART_BYTES && pixels <= LIMIT_ART_PIXELS;
}

// Whether the number is NO_FILE, or that of a file that may be of either type.
static bool refers_to(const Art *art, uint32_t number, FileType one, FileType other)
{
    const ArtFile *file = art_file(art, number);
    return file ? file->type == one || file->type == other || file->type == FILE_UNKNOWN
                : number == NO_FILE;
}

static bool is_distance(float cm)
{
    return cm >= 0 && cm <= LIMIT_WORLD_SIDE_CM;
}

static bool read_look(const WireArtLook *wire, const Art *art, Arena *arena, ArtLook *look)
{
    *look = (ArtLook){.name = arena_copy_text(arena, wire->name),
                      .number = (Look)wire->number,
                      .image = wire->image,
                      .tint = wire->tint,
                      .size = wire->size,
                      .frames = wire->frames > 0 ? wire->frames : 1,
                      .light = wire->light,
                      .radii = wire->radii,
                      .edge = wire->edge,
                      .colour = wire->colour,
                      .turns = wire->turns,
                      .is_flat = wire->flat};
    return text_is_utf8_within(wire->name, LIMIT_NAME_BYTES) && wire->number < LOOK_NUMBERS &&
           refers_to(art, look->image, FILE_PNG, FILE_SVG) &&
           refers_to(art, look->tint, FILE_PNG, FILE_SVG) && is_distance(look->size) &&
           is_distance(look->light) && is_distance(look->radii) &&
           look->frames <= LIMIT_LOOK_FRAMES;
}

bool codec_read_art(const WireArt *wire, Arena *arena, Art *art)
{
    *art = (Art){0};
    if (!wire) {
        return true;
    }
    if (wire->n_files > LIMIT_ART_FILES || wire->n_looks > LIMIT_LOOKS ||
        wire->n_sounds > LIMIT_SOUNDS || !read_files(wire, arena, art)) {
        return false;
    }
    bool valid =
        wire->night >= 0 && wire->night <= 1 && refers_to(art, wire->map, FILE_MAP, FILE_MAP);
    art->ground = wire->ground;
    art->night = wire->night;
    art->map = wire->map;

    ArtLook *looks = ARENA_NEW(arena, ArtLook, wire->n_looks);
    for (size_t i = 0; valid && i < wire->n_looks; i++) {
        valid = read_look(wire->looks[i], art, arena, &looks[art->look_count++]);
    }
    ArtSound *sounds = ARENA_NEW(arena, ArtSound, wire->n_sounds);
    for (size_t i = 0; valid && i < wire->n_sounds; i++) {
        const WireArtSound *sound = wire->sounds[i];
        sounds[art->sound_count++] = (ArtSound){arena_copy_text(arena, sound->name), sound->file};
        valid = text_is_utf8_within(sound->name, LIMIT_NAME_BYTES) &&
                refers_to(art, sound->file, FILE_OGG, FILE_WAV);
    }
    art->looks = looks;
    art->sounds = sounds;
    return valid;
}
