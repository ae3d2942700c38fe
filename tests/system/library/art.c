// Waits for the scene's files, prints what it knows of the fox and its sound, and saves them.

#include <drover.h>
#include <stdio.h>
#include <string.h>

static void save(const DroverClient *client, uint32_t number)
{
    DroverFile file;
    drover_get_file(client, number, &file, sizeof file);
    printf("%s %02x %dx%d\n", file.type, file.hash[31], (int)file.width, (int)file.height);
    FILE *saved = fopen(file.type, "wb");
    fwrite(file.bytes, 1, file.size, saved);
    fclose(saved);
}

static bool find_fox(const DroverClient *client, DroverActor *actor)
{
    for (size_t i = 0; drover_get_actor(client, drover_actor_at(client, i), actor, sizeof *actor);
         i++) {
        if (strcmp(actor->look, "fox") == 0) {
            return true;
        }
    }
    return false;
}

int main(int argc, char **argv)
{
    DroverOptions options = {.files = true};
    DroverClient *client = drover_connect(argv[argc - 1], &options, sizeof options);
    DroverArt art = {0};
    DroverActor fox;
    while (art.bytes == 0 || art.bytes < art.total_bytes || !find_fox(client, &fox)) {
        if (drover_update(client, 0.1) == DROVER_ENDED) {
            return 1;
        }
        drover_get_art(client, &art, sizeof art);
    }
    DroverLook look;
    drover_get_look(client, fox.id, &look, sizeof look);
    printf("%x %g %s %g %d\n", (unsigned)art.ground, art.night, look.name, look.size,
           (int)look.frames);
    save(client, look.image);
    save(client, drover_sound_file(client, "yip"));

    DroverFile file;
    bool has_more = drover_get_file(client, art.file_count + 1, &file, sizeof file) ||
                    drover_get_look(client, 0, &look, sizeof look) ||
                    drover_sound_file(client, "moo");
    drover_close(client);
    return has_more;
}
