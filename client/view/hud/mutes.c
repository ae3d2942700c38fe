// Each person is an empty file that has their number as its name, so two viewers never undo each
// other's changes. Where nothing can be written, a mute lasts until the viewer quits.

#include "view/hud/mutes.h"

#include <dirent.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "platform/platform.h"
#include "secure/key_file.h"

#define FOLDER "muted-people"

Mutes mutes_recall(void)
{
    Mutes mutes = {.is_kept = true};
    char path[PATH_MAX];
    DIR *folder = users_state_path(FOLDER, path, sizeof path) ? opendir(path) : NULL;
    if (!folder) {
        return mutes;
    }
    for (const struct dirent *entry; (entry = readdir(folder));) {
        PersonId person = strtoull(entry->d_name, NULL, 10);
        if (person != NO_PERSON) {
            int_map_set(&mutes.people, person, true);
        }
    }
    closedir(folder);
    return mutes;
}

void mutes_free(Mutes *mutes)
{
    int_map_free(&mutes->people);
}

bool mutes_have(const Mutes *mutes, PersonId person)
{
    return int_map_get(&mutes->people, person) != INT_MAP_ABSENT;
}

static void keep(PersonId person, bool is_muted)
{
    char name[sizeof FOLDER "/18446744073709551615"], path[PATH_MAX];
    snprintf(name, sizeof name, FOLDER "/%" PRIu64, person);
    if (!users_state_path(name, path, sizeof path)) {
        return;
    }
    if (is_muted) {
        platform_make_private_file(path, "", &(Error){0});
    } else {
        unlink(path);
    }
}

void mutes_toggle(Mutes *mutes, PersonId person)
{
    bool is_muted = !mutes_have(mutes, person);
    if (is_muted) {
        int_map_set(&mutes->people, person, true);
    } else {
        int_map_remove(&mutes->people, person);
    }
    if (mutes->is_kept) {
        keep(person, is_muted);
    }
}
