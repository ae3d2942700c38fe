// ENet limits the bytes that a peer may have waiting, but not the commands that carry them. Empty
// messages that wait for one that never comes would fill memory, and a fragment of one byte may ask
// for a table of a million. None of that reaches the guests as a message, so it is counted here.

#include "host/enet/enet_guard.h"

enum {
    MOST_FRAGMENTS = 64,
    // Far more than the reliable calls that can pile up behind a lost one.
    MOST_HELD_COMMANDS = 1024,
};

static size_t count_held_commands(const ENetPeer *peer)
{
    size_t held = 0;
    for (size_t i = 0; i < peer->channelCount; i++) {
        held += enet_list_size(&peer->channels[i].incomingReliableCommands) +
                enet_list_size(&peer->channels[i].incomingUnreliableCommands);
    }
    return held;
}

bool enet_guard_passes(EnetDatagram datagram, Guests *guests, Guest *guest)
{
    uint32_t commands = 0;
    uint32_t acknowledgements = 0;
    bool is_absurd = false;
    for (const ENetProtocol *command; (command = datagram_next(&datagram)); commands++) {
        int kind = command->header.command & ENET_PROTOCOL_COMMAND_MASK;
        acknowledgements += kind == ENET_PROTOCOL_COMMAND_ACKNOWLEDGE;
        if (kind == ENET_PROTOCOL_COMMAND_SEND_FRAGMENT ||
            kind == ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE_FRAGMENT) {
            is_absurd |= ENET_NET_TO_HOST_32(command->sendFragment.fragmentCount) > MOST_FRAGMENTS;
        }
    }
    // No ENet sends more, and it would answer each of them.
    is_absurd |= commands > ENET_PROTOCOL_MAXIMUM_PACKET_COMMANDS;
    if (!guest) {
        return !is_absurd;
    }
    if (is_absurd) {
        guests_refuse(guests, guest, REFUSAL_BAD_MESSAGE);
    } else if (count_held_commands(datagram.peer) > MOST_HELD_COMMANDS) {
        guests_refuse(guests, guest, REFUSAL_FLOODING);
    }
    // How many acknowledgements there are is up to the server.
    return guests_charge(guests, guest, commands - acknowledgements);
}
