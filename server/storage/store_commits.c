// Makes a store's changes last, together with the checkpoints of the worlds that made or saw them.
//
// Rooms read each other's writes, so after a crash they must all resume from one *cut*: a moment
// that each step is wholly before or wholly after (Chandy and Lamport, "Distributed snapshots").
// When it is drawn, a member that has used the store since its last checkpoint is *late*. It
// finishes any step that it is in, and hands in a checkpoint before its next. Others wait for those
// steps before they use the store, so nothing before the cut sees anything after it.
//
//                         cut
//     late, in a step   [--|--step--] checkpoint [--step--]
//     late, at rest        |     checkpoint [--step--]
//     any other            | [--waits|--step--]
//
// The commit has two phases. The checkpoints are staged under a token; one transaction holds the
// changes and that token; then the checkpoints get their names. So a crash leaves all or nothing.
// What fails stays in memory, and goes into the next attempt.
//
// A room's checkpoints and the database both keep the token of the last commit that had the room's
// writes. If the two differ at a start, one of them has been lost, or replaced by an older copy.

#include "base/memory.h"
#include "os/clock.h"
#include "storage/store_state.h"

#define LEAST_REST_NS (100 * NS_PER_MS)
#define REST_AFTER_FAILURE_NS NS_PER_SECOND

typedef ARRAY(StoreMember *) Members;

void store_set_member(StoreMember *member, bool is_stepping, bool is_late)
{
    Store *store = member->store;
    bool was_late = member->is_late;
    store->late += is_late - was_late;
    store->late_steps += (is_late && is_stepping) - (was_late && member->is_stepping);
    member->is_stepping = is_stepping;
    member->is_late = is_late;
    if (was_late != is_late || (was_late && store->late_steps == 0)) {
        pthread_cond_broadcast(&store->turn_ended);
    }
    if (was_late && store->late == 0) {
        pthread_cond_broadcast(&store->changed);
    }
}

void store_want_commit(Store *store)
{
    if (!store->is_wanted) {
        store->is_wanted = true;
        pthread_cond_broadcast(&store->changed);
    }
}

void store_await_commit(Store *store)
{
    uint64_t attempt = store->attempts_begun + 1;
    store->is_awaited = true;
    pthread_cond_broadcast(&store->changed);
    while (store->attempts_ended < attempt) {
        pthread_cond_wait(&store->changed, &store->lock);
    }
}

void store_replace_checkpoint(Checkpoint **place, Checkpoint *next)
{
    if (*place) {
        if (next) {
            next->has_moved_on |= (*place)->has_moved_on;
            next->has_written |= (*place)->has_written;
        }
        checkpoint_free(*place);
        free(*place);
    }
    *place = next;
}

static bool copy_change(void *tree, const StorageRow *row)
{
    key_tree_put(tree, row->key, row->value);
    return true;
}

static void draw_cut(Store *store)
{
    if (store->before_cut.count == 0) {
        store->before_cut = store->after_cut;
        store->after_cut = (KeyTree){.salt = store->after_cut.salt};
    } else {
        key_tree_visit(&store->after_cut, copy_change, &store->before_cut);
        key_tree_clear(&store->after_cut);
    }
    key_tree_visit(&store->closed_rooms, copy_change, &store->room_changes);
    key_tree_clear(&store->closed_rooms);
    for (uint32_t i = 0; i < store->members.count; i++) {
        StoreMember *member = store->members.items[i];
        if (member->newer) {
            store_replace_checkpoint(&member->at_cut, member->newer);
            member->newer = NULL;
        }
        store_set_member(member, member->is_stepping,
                         member->folder ? member->is_dirty : member->is_stepping);
    }
}

static void report(Store *store, const Error *failure)
{
    if (failure && strcmp(failure->message, store->logged_failure.message) != 0) {
        log_event(store->log, LOG_ERROR, "storage_failed", NULL,
                  "%s; the game goes on, and saving is tried again", failure->message);
    } else if (!failure && store->logged_failure.message[0]) {
        log_event(store->log, LOG_INFO, "storage_recovered", NULL,
                  "The scripts' storage is being saved again");
    }
    store->logged_failure = failure ? *failure : (Error){0};
}

static bool stage_checkpoints(const Members *members, uint64_t token)
{
    for (uint32_t i = 0; i < members->count; i++) {
        StoreMember *member = members->items[i];
        member->at_cut->storage_token = member->at_cut->has_written ? token : member->token;
        state_folder_stage(member->folder, member->at_cut, token);
    }
    bool are_staged = true;
    for (uint32_t i = 0; i < members->count; i++) {
        are_staged &= state_folder_await_staged(members->items[i]->folder);
    }
    return are_staged;
}

static bool write_changes(Store *store, const Members *members, uint64_t token)
{
    KeyTree rooms = {.salt = store->room_changes.salt};
    key_tree_visit(&store->room_changes, copy_change, &rooms);
    for (uint32_t i = 0; i < members->count; i++) {
        if (members->items[i]->at_cut->has_written) {
            key_tree_put(&rooms, members->items[i]->room,
                         (Datum){DATUM_INTEGER, .integer = (int64_t)token});
        }
    }
    bool is_made = true;
    if (store->before_cut.count > 0 || rooms.count > 0) {
        Error error;
        is_made = database_commit(store->database, &store->before_cut, &rooms, token,
                                  store->spent_token, &error);
        report(store, is_made ? NULL : &error);
        store->spent_token = is_made ? token : store->spent_token;
    }
    key_tree_clear(&rooms);
    return is_made;
}

// With no lock: nobody else touches these folders and checkpoints, or the changes before the cut.
static bool commit(Store *store, const Members *members)
{
    uint64_t token = store_random();
    bool is_made = stage_checkpoints(members, token) && write_changes(store, members, token);
    for (uint32_t i = 0; is_made && i < members->count; i++) {
        members->items[i]->token = members->items[i]->at_cut->storage_token;
        if (!state_folder_adopt_staged(members->items[i]->folder)) {
            store->spent_token = 0; // the next start needs it, to try again
        }
    }
    return is_made;
}

static bool attempt_commit(Store *store)
{
    draw_cut(store);
    while (store->late > 0) {
        pthread_cond_wait(&store->changed, &store->lock);
    }
    Members members = {0};
    for (uint32_t i = 0; i < store->members.count; i++) {
        StoreMember *member = store->members.items[i];
        if ((member->is_on_disk = member->at_cut != NULL)) {
            ARRAY_PUSH(&members, member);
        }
    }
    pthread_mutex_unlock(&store->lock);
    bool is_made = commit(store, &members);
    pthread_mutex_lock(&store->lock);

    for (uint32_t i = 0; i < members.count; i++) {
        members.items[i]->is_on_disk = false;
        if (is_made) {
            store_replace_checkpoint(&members.items[i]->at_cut, NULL);
        }
    }
    ARRAY_FREE(&members);
    return is_made;
}

static void forget_committed(Store *store)
{
    KeyTree committed = store->before_cut;
    store->before_cut = (KeyTree){.salt = committed.salt};
    pthread_mutex_unlock(&store->lock);
    key_tree_clear(&committed);
    key_tree_clear(&store->room_changes);
    pthread_mutex_lock(&store->lock);
}

// False if the store closes first.
static bool await_demand(Store *store, uint64_t rested_ns)
{
    struct timespec rested = {(time_t)(rested_ns / NS_PER_SECOND),
                              (long)(rested_ns % NS_PER_SECOND)};
    while (!store->is_closing && !store->is_awaited) {
        if (!store->is_wanted) {
            pthread_cond_wait(&store->changed, &store->lock);
        } else if (pthread_cond_timedwait(&store->changed, &store->lock, &rested) != 0) {
            break;
        }
    }
    store->is_wanted = store->is_awaited = false;
    return !store->is_closing;
}

// It rests for as long as each commit took, so that rooms which ask all the time share one.
void *store_commit_until_closed(void *context)
{
    Store *store = context;
    pthread_mutex_lock(&store->lock);
    for (uint64_t rested_ns = 0; await_demand(store, rested_ns);) {
        uint64_t began_ns = clock_now_ns();
        store->attempts_begun++;
        store->has_failed = store->is_broken_off || !attempt_commit(store);
        if (store->has_failed) {
            store->is_wanted = true;
        } else {
            forget_committed(store);
        }
        store->attempts_ended++;
        pthread_cond_broadcast(&store->changed);
        uint64_t ended_ns = clock_now_ns();
        rested_ns = ended_ns + (ended_ns - began_ns) +
                    (store->has_failed ? REST_AFTER_FAILURE_NS : LEAST_REST_NS);
    }
    pthread_mutex_unlock(&store->lock);
    return NULL;
}
