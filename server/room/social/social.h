// What goes on between the people in a room: the roster, chat, changes of team and the vote.
//
// None of it waits for the world, so it goes on during a pause. What the world should know, it is
// given as inputs. Time is counted in calls of social_publish().

#pragma once

#include "replication/replication.h"

typedef struct Log Log;
typedef struct Social Social;
typedef struct Vote Vote;

// Both are borrowed. Chat goes to the log, which may be null. libsodium must have been initialised.
Social *social_create(Replication *replication, const Log *log);
void social_destroy(Social *social);

Vote *social_vote(Social *social);

// Makes each person the same whenever the server has this key and the room this code, so that a
// mute outlasts a restart. Nobody without the key can tell that two rooms have one person in them.
void social_salt_people(Social *social, const uint8_t *key, size_t key_size, const char *code);
// Who it is that has this secret, such as a digest of their key. With null, someone new.
PersonId social_find_person(const Social *social, const uint8_t *secret, size_t size);

// For each connection, just after it is made and just before it ends.
void social_connect(Social *social, Connection *connection, const ConnectionOptions *options);
void social_disconnect(Social *social, Connection *connection);

// Takes a client's `chat`, `team` or `vote`. It returns as replication_receive() does.
Refusal social_receive(Social *social, Connection *connection, const WireClientMessage *message,
                       const char **text);

// Just before replication_take_inputs(), and just after replication_publish().
void social_give_inputs(Social *social);
void social_publish(Social *social, const View *view);
