// Between the project's own types and protobuf-c's, for both ends of the wire.
//
// protobuf-c lets through bad UTF-8, NaN and any length of text. Whatever is read here is checked.

#pragma once

#include "base/arena.h"
#include "base/array.h"
#include "base/value.h"
#include "drover/v1/wire.pb-c.h"
#include "geometry/outline.h"

typedef Drover__V1__Appearance WireAppearance;
typedef Drover__V1__Ballot WireBallot;
typedef Drover__V1__Call WireCall;
typedef Drover__V1__Candidate WireCandidate;
typedef Drover__V1__Challenge WireChallenge;
typedef Drover__V1__Chat WireChat;
typedef Drover__V1__ChatLine WireChatLine;
typedef Drover__V1__ClientMessage WireClientMessage;
typedef Drover__V1__Details WireDetails;
typedef Drover__V1__Frame WireFrame;
typedef Drover__V1__Goodbye WireGoodbye;
typedef Drover__V1__Hello WireHello;
typedef Drover__V1__Herder WireHerder;
typedef Drover__V1__Input WireInput;
typedef Drover__V1__Member WireMember;
typedef Drover__V1__Name WireName;
typedef Drover__V1__OpenRoom WireOpenRoom;
typedef Drover__V1__Outline WireOutline;
typedef Drover__V1__Parcel WireParcel;
typedef Drover__V1__Point WirePoint;
typedef Drover__V1__Property WireProperty;
typedef Drover__V1__RoomCommand WireRoomCommand;
typedef Drover__V1__RoomInfo WireRoomInfo;
typedef Drover__V1__Roster WireRoster;
typedef Drover__V1__Scene WireScene;
typedef Drover__V1__ServerMessage WireServerMessage;
typedef Drover__V1__Standing WireStanding;
typedef Drover__V1__Team WireTeam;
typedef Drover__V1__Value WireValue;
typedef Drover__V1__WallChunk WireWallChunk;
typedef Drover__V1__Welcome WireWelcome;

// An envelope around one field: SERVER_MESSAGE(SCENE, .scene = &scene).
#define SERVER_MESSAGE(CASE, ...)                                                                  \
    ((WireServerMessage){PROTOBUF_C_MESSAGE_INIT(&drover__v1__server_message__descriptor),         \
                         .body_case = DROVER__V1__SERVER_MESSAGE__BODY_##CASE, __VA_ARGS__})
#define CLIENT_MESSAGE(CASE, ...)                                                                  \
    ((WireClientMessage){PROTOBUF_C_MESSAGE_INIT(&drover__v1__client_message__descriptor),         \
                         .body_case = DROVER__V1__CLIENT_MESSAGE__BODY_##CASE, __VA_ARGS__})

// Numbers that give the frame's flat lists their shape.
enum {
    WIRE_PALETTE_SIZE = 32,
    WIRE_DEPARTURE_BITS = 3,
    WIRE_HANDLE_LIMIT = 1 << 23,
    WIRE_MISSED_BITS = 64,
    WIRE_STEERS_AT_MOST = 8,
    WIRE_PROPERTIES_AT_MOST = 128, // with those that components show
};

// The numbers of the fields that are written, read or measured without protobuf-c.
enum {
    MESSAGE_FRAME = 1,
    MESSAGE_CALL = 11,

    FRAME_SEQUENCE = 1,
    FRAME_TICK = 2,
    FRAME_DESPAWNS = 3,
    FRAME_NAMES = 4,
    FRAME_APPEARANCES = 5,
    FRAME_SPAWNS = 6,
    FRAME_ORIGIN_X = 7,
    FRAME_ORIGIN_Y = 8,
    FRAME_MOVES = 9,
    FRAME_POSES = 10,
    FRAME_RIDES = 11,
    FRAME_DETAILS = 12,
    FRAME_HERDER = 13,
    FRAME_CALLS = 14,

    HERDER_ACTOR = 1,
    HERDER_X = 2,
    HERDER_STEER = 6,
    HERDER_VEHICLE = 7,
    HERDER_HEADING = 8,
};

// The message, in the arena; or null if the bytes are not one.
void *codec_unpack(const ProtobufCMessageDescriptor *type, const uint8_t *data, size_t size,
                   Arena *arena);
// Appends the message, and returns its size.
size_t codec_pack(const ProtobufCMessage *message, Bytes *bytes);

// Finite, and not so large that arithmetic on it could overflow.
bool codec_is_length(float value);

// What these return lives in the arena, and borrows texts and points from the argument.
WireValue *codec_write_value(Value value, Arena *arena);
WireCall *codec_write_call(const Call *call, Arena *arena);
WireOutline *codec_write_outline(const Outline *outline, Arena *arena);

// These return false if it is missing or past a limit. The results borrow from the message.
bool codec_read_value(const WireValue *wire, Value *value);
bool codec_read_call(const WireCall *wire, Arena *arena, Call *call);
bool codec_read_outline(const WireOutline *wire, Outline *outline);
