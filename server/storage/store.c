// The members' side of a store; store_commits.c explains the cut.
//
// A script that uses the store has the *turn* until its call returns, so each call is atomic. A
// call is bounded, so nobody waits long.

#include <math.h>
#include <signal.h>
#include <sys/random.h>
#include <unistd.h>

#include "base/limits.h"
#include "base/memory.h"
#include "os/clock.h"
#include "storage/store_state.h"

// Removed keys wait too, so the changes could otherwise outgrow the contents without end.
enum {
    MOST_WAITING_CHANGES = 3 * LIMIT_STORAGE_KEYS,
    MOST_WAITING_BYTES = 3 * LIMIT_STORAGE_BYTES,
};

uint64_t store_random(void)
{
    uint64_t number;
    if (getentropy(&number, sizeof number) != 0) {
        number = clock_read_ns(CLOCK_REALTIME);
    }
    return number | 1;
}

Store *store_create(const char *path, const Log *log)
{
    Store *store = MEMORY_NEW(Store);
    store->path = path ? memory_copy_text(path) : NULL;
    store->log = log;
    store->contents.salt = store->before_cut.salt = store->after_cut.salt = store_random();
    store->closed_rooms.salt = store->room_changes.salt = store_random();
    pthread_condattr_t steady;
    pthread_condattr_init(&steady);
    pthread_condattr_setclock(&steady, CLOCK_MONOTONIC);
    pthread_cond_init(&store->changed, &steady);
    pthread_condattr_destroy(&steady);
    pthread_cond_init(&store->turn_ended, NULL);
    pthread_mutex_init(&store->lock, NULL);
    return store;
}

Store *store_create_unclaimed(const char *path, const Log *log)
{
    Store *store = store_create(path, log);
    store->must_claim = path != NULL;
    return store;
}

// The thread takes no signals, which are another's to wait for.
static bool load(Store *store, Error *error)
{
    assert(!store->database);
    if (!(store->database = database_open(store->path, &store->contents, error))) {
        return false;
    }
    store->knows_rooms = database_take_rooms(store->database, &store->rooms);
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int failure = pthread_create(&store->thread, NULL, store_commit_until_closed, store);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    store->has_thread = failure == 0;
    return store->has_thread || error_set(error, "cannot start a thread: %s", strerror(failure));
}

static bool has_changes(const Store *store)
{
    return store->before_cut.count > 0 || store->after_cut.count > 0;
}

bool store_destroy(Store *store)
{
    assert(store->members.count == 0);
    if (store->has_thread) {
        pthread_mutex_lock(&store->lock);
        if (has_changes(store) || store->closed_rooms.count > 0) {
            store_await_commit(store);
        }
        store->is_closing = true;
        pthread_cond_broadcast(&store->changed);
        pthread_mutex_unlock(&store->lock);
        pthread_join(store->thread, NULL);
    }
    bool is_saved = !has_changes(store);
    database_close(store->database);
    key_tree_clear(&store->contents);
    key_tree_clear(&store->before_cut);
    key_tree_clear(&store->after_cut);
    key_tree_clear(&store->rooms);
    key_tree_clear(&store->closed_rooms);
    key_tree_clear(&store->room_changes);
    ARRAY_FREE(&store->members);
    pthread_cond_destroy(&store->changed);
    pthread_cond_destroy(&store->turn_ended);
    pthread_mutex_destroy(&store->lock);
    free(store->path);
    free(store);
    return is_saved;
}

StoreMember *store_join(Store *store)
{
    StoreMember *member = MEMORY_NEW(StoreMember);
    member->store = store;
    return member;
}

static void drop_checkpoints(StoreMember *member)
{
    while (member->is_on_disk) {
        pthread_cond_wait(&member->store->changed, &member->store->lock);
    }
    store_replace_checkpoint(&member->at_cut, NULL);
    store_replace_checkpoint(&member->newer, NULL);
}

static void free_member(StoreMember *member)
{
    if (member) {
        free(member->room);
        free(member);
    }
}

bool store_leave(StoreMember *member)
{
    if (!member || !member->is_listed) {
        free_member(member);
        return true;
    }
    Store *store = member->store;
    pthread_mutex_lock(&store->lock);
    member->is_dirty = false;
    store_set_member(member, false, false);
    if (member->at_cut || member->newer) {
        store_await_commit(store);
    }
    bool is_saved = !member->at_cut && !member->newer;
    store->is_broken_off |= !is_saved;
    drop_checkpoints(member);
    uint32_t at = 0;
    while (store->members.items[at] != member) {
        at++;
    }
    ARRAY_SWAP_REMOVE(&store->members, at);
    pthread_mutex_unlock(&store->lock);
    free_member(member);
    return is_saved;
}

static bool was_committed(const void *database, uint64_t token)
{
    return database_had_commit(database, token);
}

static void recall_token(StoreMember *member)
{
    pthread_mutex_lock(&member->store->lock);
    const StorageRow *row = key_tree_find(&member->store->rooms, member->room);
    member->token = row ? (uint64_t)row->value.integer : 0;
    pthread_mutex_unlock(&member->store->lock);
}

bool store_start_member(StoreMember *member, StateFolder *folder, const char *room, Error *error)
{
    Store *store = member->store;
    assert(!member->is_listed && (!folder || (store->path && !store->must_claim)));
    member->folder = folder;
    if (store->path && !store->has_thread && !load(store, error)) {
        return false;
    }
    if (!folder) {
        return true;
    }
    member->room = memory_copy_text(room);
    recall_token(member);
    return state_folder_settle(folder, was_committed, store->database, error);
}

bool store_agrees_with(const StoreMember *member, const Checkpoint *checkpoint)
{
    assert(!member->is_listed);
    return !member->store->knows_rooms || checkpoint->storage_token == member->token;
}

void store_stamp(const StoreMember *member, Checkpoint *checkpoint)
{
    assert(!member->is_listed);
    checkpoint->storage_token = member->token;
}

// Its writes must not last while an older world of its own could still resume. So it holds up any
// commit, as a dirty member does, until the files have gone.
void store_delete_folder(StoreMember *member)
{
    Store *store = member->store;
    pthread_mutex_lock(&store->lock);
    while (member->is_on_disk) {
        pthread_cond_wait(&store->changed, &store->lock);
    }
    member->is_dirty = true;
    store_set_member(member, false, member->is_late || member->at_cut);
    drop_checkpoints(member);
    pthread_mutex_unlock(&store->lock);

    state_folder_delete(member->folder);

    pthread_mutex_lock(&store->lock);
    member->folder = NULL;
    member->is_dirty = false;
    store_set_member(member, false, false);
    if (member->token) {
        key_tree_remove(&store->rooms, member->room);
        key_tree_put(&store->closed_rooms, member->room, (Datum){0});
    }
    if (member->is_listed || member->token) {
        store_want_commit(store);
    }
    pthread_mutex_unlock(&store->lock);
}

// It ends, since a number that no server has had names no file that could be locked or damaged.
static void claim_file(Store *store)
{
    Arena arena = {0};
    const char *path = store->path;
    int stem_size = (int)(strlen(path) - strlen(DATABASE_ENDING));
    Error obstacle, error;
    bool is_usual = database_claim(&store->database, path, &store->contents, &obstacle);
    for (uint32_t number = 2, is_claimed = is_usual; !is_claimed; number++) {
        path = arena_format(&arena, "%.*s-%u" DATABASE_ENDING, stem_size, store->path, number);
        is_claimed = database_claim(&store->database, path, &store->contents, &error);
    }
    Json fields = {0};
    json_text(&fields, "path", path);
    const char *news = store->contents.count > 0 ? "" : ", which is empty so far";
    if (is_usual) {
        log_event(store->log, LOG_INFO, "storage_opened", &fields,
                  "The scripts' storage is in %s%s", path, news);
    } else {
        log_event(store->log, LOG_WARNING, "storage_opened", &fields,
                  "%s, so this server keeps its own in %s%s", obstacle.message, path, news);
    }
    store->must_claim = false;
    arena_free(&arena);
}

static void take_turn(StoreMember *member)
{
    Store *store = member->store;
    while (store->turn != member && (store->turn || (!member->is_late && store->late_steps > 0))) {
        pthread_cond_wait(&store->turn_ended, &store->lock);
    }
    store->turn = member;
    if (member->drops_writes) {
        return;
    }
    if (!member->is_listed) {
        member->is_listed = true;
        ARRAY_PUSH(&store->members, member);
    }
    member->is_dirty = member->folder != NULL;
    store_set_member(member, true, member->is_late);
}

void store_end_turn(StoreMember *member)
{
    Store *store = member->store;
    pthread_mutex_lock(&store->lock);
    assert(store->turn == member);
    store->turn = NULL;
    pthread_cond_broadcast(&store->turn_ended);
    pthread_mutex_unlock(&store->lock);
}

static StorageFailure check_room(const Store *store, const char *key, Datum value)
{
    const KeyTree *contents = &store->contents, *before = &store->before_cut;
    const StorageRow *old = key_tree_find(contents, key);
    size_t weight = key_tree_weigh(key, value);
    size_t bytes = contents->bytes - (old ? key_tree_weigh(key, old->value) : 0);
    if (value.type != DATUM_NIL &&
        (contents->count + !old > LIMIT_STORAGE_KEYS || bytes + weight > LIMIT_STORAGE_BYTES)) {
        return STORAGE_FULL;
    }
    bool is_backed_up = before->count + store->after_cut.count >= MOST_WAITING_CHANGES ||
                        before->bytes + store->after_cut.bytes + weight > MOST_WAITING_BYTES;
    return is_backed_up ? STORAGE_BACKED_UP : STORAGE_OK;
}

static StorageFailure put(StoreMember *member, const char *key, Datum value)
{
    Store *store = member->store;
    StorageFailure failure = check_room(store, key, value);
    if (failure != STORAGE_OK || member->drops_writes) {
        return failure;
    }
    if (value.type == DATUM_NIL) {
        key_tree_remove(&store->contents, key);
    } else {
        key_tree_put(&store->contents, key, value);
    }
    member->has_written = true;
    if (store->database) {
        key_tree_put(member->is_late ? &store->before_cut : &store->after_cut, key, value);
    }
    if (store->database && !member->folder) {
        store_want_commit(store);
    }
    return STORAGE_OK;
}

static double real_of(Datum number)
{
    return number.type == DATUM_INTEGER ? (double)number.integer : number.real;
}

static StorageFailure add_up(const StorageRow *old, Datum amount, Datum *sum)
{
    Datum base = old ? old->value : (Datum){.type = DATUM_INTEGER};
    if (!datum_is_number(base)) {
        return STORAGE_NOT_A_NUMBER;
    }
    bool fits;
    if (base.type == DATUM_INTEGER && amount.type == DATUM_INTEGER) {
        *sum = (Datum){.type = DATUM_INTEGER};
        fits = !__builtin_add_overflow(base.integer, amount.integer, &sum->integer);
    } else {
        *sum = (Datum){DATUM_FLOAT, .real = real_of(base) + real_of(amount)};
        fits = isfinite(sum->real);
    }
    return fits ? STORAGE_OK : STORAGE_OUT_OF_RANGE;
}

// The rows borrow from the contents, which only this member can change until its turn ends.
static StorageAnswer answer(StoreMember *member, const StorageRequest *request, Arena *arena)
{
    const KeyTree *contents = &member->store->contents;
    if (request->verb == STORAGE_SET) {
        return (StorageAnswer){.failure = put(member, request->key, request->value)};
    }
    if (request->verb == STORAGE_TOP) {
        StorageRow *rows = ARENA_NEW(arena, StorageRow, request->count);
        return (StorageAnswer){STORAGE_OK, rows,
                               key_tree_top(contents, request->key, request->count, rows)};
    }
    const StorageRow *old = key_tree_find(contents, request->key);
    StorageRow *row = ARENA_NEW(arena, StorageRow, 1);
    *row = (StorageRow){"", old ? old->value : (Datum){0}};
    if (request->verb == STORAGE_GET) {
        return (StorageAnswer){STORAGE_OK, row, old != NULL};
    }
    StorageFailure failure = add_up(old, request->value, &row->value);
    failure = failure != STORAGE_OK ? failure : put(member, request->key, row->value);
    return (StorageAnswer){failure, row, failure == STORAGE_OK};
}

StorageAnswer store_ask(StoreMember *member, const StorageRequest *request, Arena *arena)
{
    pthread_mutex_lock(&member->store->lock);
    if (member->store->must_claim) {
        claim_file(member->store);
    }
    take_turn(member);
    StorageAnswer given = answer(member, request, arena);
    pthread_mutex_unlock(&member->store->lock);
    return given;
}

bool store_begin_step(StoreMember *member)
{
    if (!member->is_listed) {
        return true;
    }
    pthread_mutex_lock(&member->store->lock);
    bool may_step = !member->is_late;
    store_set_member(member, may_step, member->is_late);
    pthread_mutex_unlock(&member->store->lock);
    return may_step;
}

void store_end_step(StoreMember *member)
{
    if (member->is_listed) {
        pthread_mutex_lock(&member->store->lock);
        assert(member->store->turn != member);
        store_set_member(member, false, member->is_late && member->folder);
        pthread_mutex_unlock(&member->store->lock);
    }
}

void store_note_shutdown(StoreMember *member)
{
    member->drops_writes = member->folder != NULL;
}

bool store_takes_checkpoints(const StoreMember *member)
{
    return member->is_listed;
}

void store_hand_in(StoreMember *member, Checkpoint *checkpoint)
{
    assert(member->is_listed && member->folder);
    pthread_mutex_lock(&member->store->lock);
    checkpoint->has_written = member->has_written;
    member->has_written = false;
    store_replace_checkpoint(member->is_late ? &member->at_cut : &member->newer, checkpoint);
    if (!member->is_late) {
        store_want_commit(member->store);
    }
    member->is_dirty = false;
    store_set_member(member, member->is_stepping, false);
    pthread_mutex_unlock(&member->store->lock);
}

MemberStatus store_status(StoreMember *member)
{
    if (!member->is_listed) {
        return (MemberStatus){0};
    }
    pthread_mutex_lock(&member->store->lock);
    MemberStatus status = {member->is_dirty, member->is_late,
                           (member->at_cut || member->newer) && !member->store->has_failed};
    pthread_mutex_unlock(&member->store->lock);
    return status;
}
