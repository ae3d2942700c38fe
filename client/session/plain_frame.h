// Unpacks the frames that nearly all messages are, several times as fast as protobuf-c does.
//
// A plain frame holds only numbers and the player's herder, and each field at most once. Anything
// else, right or wrong, is for protobuf-c to judge. So this decides nothing about what is valid.

#pragma once

#include "proto/codec.h"

enum {
    PLAIN_FRAME_MOST_BYTES = 1400
};

// The frame, and room for what it points to. It need not be zeroed.
typedef struct PlainFrame {
    WireFrame frame;
    WireHerder herder;
    uint32_t numbers[PLAIN_FRAME_MOST_BYTES];
    int64_t poses[PLAIN_FRAME_MOST_BYTES];
} PlainFrame;

// Takes a whole ServerMessage. False if that is anything but a plain frame.
bool plain_frame_unpack(const uint8_t *data, size_t size, PlainFrame *plain);
