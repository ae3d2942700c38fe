// Makes the binary targets' first inputs, by playing honestly, so that they are never out of date.
// It writes them to TARGET/NAME in the present folder.

#include <assert.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "fuzz/bundle.h"
#include "fuzz/house.h"
#include "fuzz/parts.h"
#include "fuzz/sealed.h"
#include "proto/codec.h"
#include "room/run/bots.h"

enum {
    TICKS = 8,
    FILE_HEADER_BYTES = 16
};

static void write_seed(const char *target, const char *name, const Bytes *parts)
{
    char path[128];
    mkdir(target, 0777);
    snprintf(path, sizeof path, "%s/%s", target, name);
    FILE *file = fopen(path, "wb");
    assert(file);
    bool is_written = fwrite(parts->items, parts->count, 1, file) == 1;
    is_written &= fclose(file) == 0;
    assert(is_written);
}

static void call(Session *session, bool reliable, const char *name, const Value arguments[3])
{
    const ReplicaActor *herder = session_herder(session);
    if (herder) {
        session_call(session, &(Call){herder->id, name, arguments, 3, reliable});
    }
}

static void drag_hurdles(Session *session, const Value pose[3])
{
    const Replica *replica = session_replica(session);
    for (uint32_t i = 0; i < replica_actor_count(replica); i++) {
        const ReplicaActor *actor = replica_actor(replica, i);
        if (actor->appearance.owned && replica_outline(actor)) {
            session_call(session, &(Call){actor->id, "drag", pose, 3, false});
        }
    }
}

// A scene that lacks what the action names refuses it, and goes on without.
static void operate(House *house, const char *action)
{
    Arena arena = {0};
    Error error;
    room_add_action(house->room, node_parse(&arena, action, &error), NO_ACTOR, &error);
    arena_free(&arena);
}

static void keep_busy(House *house, Session *session, int tick)
{
    const Value words[] = {value_text("é"), value_boolean(true), value_number(2)};
    const Value pose[] = {value_number(3100), value_number(1400), value_number(30)};
    drag_hurdles(session, (Value[]){pose[0], pose[0], pose[0]});
    if (tick == 3) {
        call(session, true, "bark", words);
        session_chat(session, " bää\n");
        session_choose_team(session, "BLÅ");
        call(session, true, "place", pose);
    } else if (tick == 4) {
        call(session, false, "use", words);
        session_send_probe(session, (const uint8_t[]){0x0A, 2, 0x08, 1}, 4); // for ticks' times
        session_send_probe(session, (const uint8_t[]){0x12, 0}, 2);          // for the truth
    } else if (tick == 5) {
        operate(house, "{do: say, text: Later, delay: 0.15}");
        operate(house, "{do: destroy, actors: rock}");
    }
}

static void write_checkpoint(House *house, const char *name, Checkpoint *checkpoint)
{
    run_save(room_run(house->room), checkpoint);
    Bytes parts = {0}, access = {0}, ticket = {0};
    sealed_split_world(&checkpoint->world, &parts);
    parts_add(&parts, PART_BOTS, checkpoint->bots.items, checkpoint->bots.count);
    parts_write(&ticket, (Part){1, WIRE_VARINT, (const uint8_t[]){0xA1, 0x1F}, 2});
    parts_add(&ticket, 2, (uint8_t[TICKET_DIGEST_BYTES]){0}, TICKET_DIGEST_BYTES);
    parts_add(&access, 1, ticket.items, ticket.count);
    parts_add(&access, 2, &(Address){0}, sizeof(Address));
    parts_add(&parts, PART_ACCESS, access.items, access.count);
    parts_add(&parts, PART_BUILT_IN_FILES, "\x0A\x06\x0A\x01p\x12\x01x", 8);
    write_seed("checkpoint", name, &parts);
    ARRAY_FREE(&parts);
    ARRAY_FREE(&access);
    ARRAY_FREE(&ticket);
}

static void write_recording(const Sealed *sealed, const char *name)
{
    StoredFile file;
    Error error;
    uint8_t header[FILE_HEADER_BYTES];
    bool is_read = stored_open(&file, sealed->path, STORED_RECORDING, &error) == STORED_GOOD &&
                   pread(sealed->descriptor, header, sizeof header, 0) == sizeof header;
    assert(is_read);
    Bytes parts = {0}, message = {0};
    parts_add(&parts, PART_RAW, header, sizeof header);
    for (uint32_t i = 0; i < file.blocks.count; i++) {
        Block block = file.blocks.items[i];
        const ProtobufCMessageDescriptor *type = i == 0 ? &drover__v1__recording_start__descriptor
                                                        : &drover__v1__recorded_ticks__descriptor;
        message.count = 0;
        codec_pack(stored_read(&file, i, type, &error), &message);
        parts_add(&parts, PART_SPAN, (Tick[]){block.first_tick, block.last_tick}, 2 * sizeof(Tick));
        parts_add(&parts, block.kind, message.items, message.count);
    }
    write_seed("recording", name, &parts);
    stored_close(&file);
    ARRAY_FREE(&parts);
    ARRAY_FREE(&message);
}

// As the second to come, like the fuzzer's stranger, so that the ids in its messages will hold.
static void play(const char *scene, const char *name, SessionOptions who, Checkpoint *checkpoint)
{
    Sealed recording = sealed_open();
    RunOptions options = {
        .bots = checkpoint != NULL, .record_path = recording.path, .resume = checkpoint};
    House *house = house_open(bundle_load(scene), options, &(Error){0});
    Visitor visitor = {0};
    house_tick(house);
    house_let_in(house, &visitor, &who);
    for (int tick = 0; tick < TICKS; tick++) {
        house_attend(house, &visitor);
        keep_busy(house, visitor.session, tick);
        house_tick(house);
    }
    assert(session_status(visitor.session)->state == SESSION_JOINED);
    if (checkpoint) {
        checkpoint_free(checkpoint);
        write_checkpoint(house, name, checkpoint);
    }
    house_close(house);
    write_seed("client_messages", name, &visitor.said);
    write_seed("server_messages", name, &visitor.heard);
    write_recording(&recording, name);
    visitor_free(&visitor);
    close(recording.descriptor);
}

static void write_wrong_password(void)
{
    Bytes parts = {0}, message = {0};
    parts_add(&parts, PART_PASSWORD, "", 0);
    WireHello hello = DROVER__V1__HELLO__INIT;
    hello.version = PROTOCOL_VERSION;
    uint8_t proof[PROTOCOL_PROOF_BYTES] = {0};
    for (int i = 0; i < 2; i++) {
        message.count = 0;
        codec_pack(&CLIENT_MESSAGE(HELLO, .hello = &hello).base, &message);
        parts_add(&parts, PART_MESSAGE, message.items, message.count);
        hello.proof = (ProtobufCBinaryData){sizeof proof, proof};
    }
    parts_add(&parts, PART_RECONNECT, "", 0);
    write_seed("client_messages", "password", &parts);
    ARRAY_FREE(&parts);
    ARRAY_FREE(&message);
}

static void add_message(Bytes *parts, const WireClientMessage *wire)
{
    Bytes message = {0};
    codec_pack(&wire->base, &message);
    parts_add(parts, PART_MESSAGE, message.items, message.count);
    ARRAY_FREE(&message);
}

static void add_marks(Bytes *parts, PartKind kind, int count)
{
    for (int i = 0; i < count; i++) {
        parts_add(parts, kind, "", 0);
    }
}

// One opens a room, another joins it and talks, and the first gives a command.
static void write_room(const char *name, WireRoomCommand command)
{
    Bytes parts = {0};
    WireOpenRoom open = DROVER__V1__OPEN_ROOM__INIT;
    open.bots = 1;
    open.warm_up = true;
    char *features[FEATURE_COUNT];
    WireHello hello = DROVER__V1__HELLO__INIT;
    hello.version = PROTOCOL_VERSION;
    hello.n_features = features_spell(FEATURES_ALL, features);
    hello.features = features;
    hello.open = &open;
    add_message(&parts, &CLIENT_MESSAGE(HELLO, .hello = &hello));
    add_marks(&parts, PART_SPEAKER, 1);
    hello.room = (char *)"ROOM_1";
    add_message(&parts, &CLIENT_MESSAGE(HELLO, .hello = &hello));
    add_marks(&parts, PART_TICK, 3);
    add_message(&parts, &CLIENT_MESSAGE(CHAT, .chat = (char *)"Hello"));
    add_message(&parts, &CLIENT_MESSAGE(TEAM, .team = (char *)"red"));
    add_message(&parts, &CLIENT_MESSAGE(VOTE, .vote = (char *)"second"));
    add_marks(&parts, PART_TICK, 2);
    add_marks(&parts, PART_RECONNECT, 1);
    add_marks(&parts, PART_SPEAKER, 2);
    add_message(&parts, &CLIENT_MESSAGE(ROOM_COMMAND, .room_command = &command));
    add_marks(&parts, PART_TICK, 4);
    add_marks(&parts, PART_CLOSE, 1);
    write_seed("rooms", name, &parts);
    ARRAY_FREE(&parts);
}

static void write_rooms(void)
{
    WireRoomCommand command = DROVER__V1__ROOM_COMMAND__INIT;
    command.body_case = DROVER__V1__ROOM_COMMAND__BODY_START;
    command.start = true;
    write_room("start", command);
    command.body_case = DROVER__V1__ROOM_COMMAND__BODY_KICK;
    command.kick = MOST_BOTS + 2;
    write_room("kick", command);
    command.body_case = DROVER__V1__ROOM_COMMAND__BODY_BOTS;
    command.bots = 2;
    write_room("bots", command);
    command.body_case = DROVER__V1__ROOM_COMMAND__BODY_SCENE;
    command.scene = (char *)"second";
    write_room("scene", command);
}

// One message at each stage of the handshake, with and without tokens and plain clients.
static void write_handshake(const char *name, const ProtobufCMessage *message)
{
    for (uint8_t choice = 0; choice < 16; choice++) {
        Bytes seed = {0};
        ARRAY_PUSH(&seed, choice);
        codec_pack(message, &seed);
        char numbered[32];
        snprintf(numbered, sizeof numbered, "%s-%d", name, choice);
        write_seed("handshake", numbered, &seed);
        ARRAY_FREE(&seed);
    }
}

static void write_handshakes(void)
{
    uint8_t bytes[NOISE_MOST_OVERHEAD_BYTES] = {0};
    crypto_scalarmult_ristretto255_base(bytes, (uint8_t[32]){1});
    ProtobufCBinaryData point = {32, bytes};
    write_handshake("first", &CLIENT_MESSAGE(HANDSHAKE, .handshake = point).base);
    write_handshake("second", &SERVER_MESSAGE(HANDSHAKE, .handshake = {96, bytes}).base);
    write_handshake("third", &CLIENT_MESSAGE(HANDSHAKE, .handshake = {64, bytes}).base);
    WireHello hello = DROVER__V1__HELLO__INIT;
    hello.version = PROTOCOL_VERSION;
    hello.share = hello.proof = hello.token_proof = point;
    hello.token = "eyJhbGciOiJIUzI1NiJ9.e30."; // {"alg":"HS256"} and {}
    write_handshake("hello", &CLIENT_MESSAGE(HELLO, .hello = &hello).base);
    WireChallenge challenge = DROVER__V1__CHALLENGE__INIT;
    challenge.share = point;
    write_handshake("challenge", &SERVER_MESSAGE(CHALLENGE, .challenge = &challenge).base);
}

int main(void)
{
    Checkpoint checkpoint = {0};
    play("farm", "player", (SessionOptions){.name = "Zoë", .team = "red", .audit = true}, NULL);
    play("walls", "spectator", (SessionOptions){.spectator = true, .has_viewpoint = true}, NULL);
    play("smallest", "alone", (SessionOptions){.ticket = (uint8_t[24]){0}, .ticket_size = 24},
         NULL);
    play("farm", "saved", (SessionOptions){0}, &checkpoint);
    play("farm", "resumed", (SessionOptions){0}, &checkpoint);
    checkpoint_free(&checkpoint);
    write_wrong_password();
    write_handshakes();
    write_rooms();
    return 0;
}
