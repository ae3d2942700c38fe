#include "net/enet_batch.h"

#include <netinet/udp.h>

#include "base/memory.h"
#include "net/enet_host.h"

enum {
    // So that a train never exceeds the MTU of its path.
    LARGEST_IN_A_TRAIN = ENET_PROTOCOL_MINIMUM_MTU / 2,
};

static_assert(ENET_BATCH_DATAGRAMS <= 64, "Linux cuts a train into at most 64 datagrams");

typedef struct Datagram {
    struct sockaddr_in address;
    size_t size;
    uint8_t bytes[ENET_PROTOCOL_MAXIMUM_MTU];
} Datagram;

typedef struct Queue {
    ENetSocket socket;
    uint32_t count;
    Datagram datagrams[ENET_BATCH_DATAGRAMS];
} Queue;

struct EnetBatch {
    Queue incoming, outgoing;
    uint32_t read_count;
    bool was_drained;  // the socket had no more than what is in `incoming`
    bool forms_trains; // until the system refuses one
};

// ENet passes no context to the functions that are replaced here.
static _Thread_local EnetBatch *this_threads_batch;
static _Thread_local bool was_called;

// A kernel that has never heard of trains would send each as one long datagram.
static bool system_has_trains(void)
{
    int probe = socket(AF_INET, SOCK_DGRAM, 0);
    bool has_trains = setsockopt(probe, SOL_UDP, UDP_SEGMENT, &(int){0}, sizeof(int)) == 0;
    close(probe);
    return has_trains;
}

void enet_batch_check(const Log *log)
{
    ENetHost *host = enet_host_create(NULL, 1, 1, 0, 0);
    if (!host) {
        return;
    }
    enet_host_service(host, &(ENetEvent){0}, 0);
    enet_host_destroy(host);
    if (!was_called) {
        log_info(log, "batching is off, as this ENet is static or bound to itself: each "
                      "datagram costs a system call");
    }
}

EnetBatch *enet_batch_create(bool forms_trains)
{
    EnetBatch *batch = MEMORY_NEW(EnetBatch);
    batch->forms_trains = forms_trains && system_has_trains();
    return batch;
}

void enet_batch_use(EnetBatch *batch)
{
    assert(!batch || !this_threads_batch);
    this_threads_batch = batch;
}

void enet_batch_destroy(EnetBatch *batch)
{
    enet_batch_send(batch);
    this_threads_batch = this_threads_batch == batch ? NULL : this_threads_batch;
    free(batch);
}

static struct mmsghdr message_for(struct sockaddr_in *address, struct iovec *parts, size_t count)
{
    return (struct mmsghdr){.msg_hdr = {.msg_name = address,
                                        .msg_namelen = sizeof *address,
                                        .msg_iov = parts,
                                        .msg_iovlen = count}};
}

// How many of these, from the first on, can go as one train. Its last may be shorter than the rest.
static uint32_t train_length(const Datagram *datagrams, uint32_t count)
{
    const Datagram *first = datagrams;
    uint32_t length = 1;
    while (first->size <= LARGEST_IN_A_TRAIN && length < count &&
           datagrams[length - 1].size == first->size && datagrams[length].size <= first->size &&
           datagrams[length].address.sin_port == first->address.sin_port &&
           datagrams[length].address.sin_addr.s_addr == first->address.sin_addr.s_addr) {
        length++;
    }
    return length;
}

typedef struct TrainNote {
    _Alignas(struct cmsghdr) uint8_t bytes[CMSG_SPACE(sizeof(uint16_t))];
} TrainNote;

static void mark_as_train(struct msghdr *message, TrainNote *note, uint16_t datagram_bytes)
{
    *note = (TrainNote){0};
    message->msg_control = note;
    message->msg_controllen = sizeof *note;
    struct cmsghdr *header = CMSG_FIRSTHDR(message);
    header->cmsg_len = CMSG_LEN(sizeof datagram_bytes);
    header->cmsg_level = SOL_UDP;
    header->cmsg_type = UDP_SEGMENT;
    memcpy(CMSG_DATA(header), &datagram_bytes, sizeof datagram_bytes);
}

// Returns how many of the datagrams it is done with. One that cannot be sent is lost like any
// other.
static uint32_t send_some(EnetBatch *batch, Datagram *datagrams, uint32_t count)
{
    struct mmsghdr messages[ENET_BATCH_DATAGRAMS];
    struct iovec parts[ENET_BATCH_DATAGRAMS];
    TrainNote notes[ENET_BATCH_DATAGRAMS];
    for (uint32_t i = 0; i < count; i++) {
        parts[i] = (struct iovec){datagrams[i].bytes, datagrams[i].size};
    }
    uint32_t message_count = 0;
    for (uint32_t i = 0, length; i < count; i += length, message_count++) {
        length = batch->forms_trains ? train_length(datagrams + i, count - i) : 1;
        messages[message_count] = message_for(&datagrams[i].address, parts + i, length);
        if (length > 1) {
            mark_as_train(&messages[message_count].msg_hdr, &notes[message_count],
                          (uint16_t)datagrams[i].size);
        }
    }
    int sent = sendmmsg(batch->outgoing.socket, messages, message_count, MSG_NOSIGNAL);
    if (sent > 0) {
        return (uint32_t)sent == message_count ? count : messages[sent].msg_hdr.msg_iov - parts;
    }
    if (messages[0].msg_hdr.msg_iovlen > 1 && errno != EAGAIN) {
        batch->forms_trains = false;
        return 0;
    }
    return (uint32_t)messages[0].msg_hdr.msg_iovlen;
}

void enet_batch_send(EnetBatch *batch)
{
    Queue *queue = &batch->outgoing;
    for (uint32_t done = 0; done < queue->count;) {
        done += send_some(batch, queue->datagrams + done, queue->count - done);
    }
    queue->count = 0;
}

__attribute__((weak, visibility("default"))) int enet_socket_send(ENetSocket socket,
                                                                  const ENetAddress *address,
                                                                  const ENetBuffer *buffers,
                                                                  size_t count)
{
    EnetBatch *batch = this_threads_batch;
    if (batch &&
        (batch->outgoing.socket != socket || batch->outgoing.count == ENET_BATCH_DATAGRAMS)) {
        enet_batch_send(batch);
        batch->outgoing.socket = socket;
    }
    Datagram lone;
    Datagram *datagram = batch ? &batch->outgoing.datagrams[batch->outgoing.count++] : &lone;
    datagram->address = (struct sockaddr_in){
        .sin_family = AF_INET, .sin_port = htons(address->port), .sin_addr = {address->host}};
    datagram->size = 0;
    for (size_t i = 0; i < count; i++) {
        assert(datagram->size + buffers[i].dataLength <= sizeof datagram->bytes);
        memcpy(datagram->bytes + datagram->size, buffers[i].data, buffers[i].dataLength);
        datagram->size += buffers[i].dataLength;
    }
    if (!batch) {
        sendto(socket, lone.bytes, lone.size, MSG_NOSIGNAL, (struct sockaddr *)&lone.address,
               sizeof lone.address);
    }
    return (int)datagram->size;
}

// Returns how many it read. One that was too long is left empty.
static uint32_t read_datagrams(ENetSocket socket, Datagram *datagrams, uint32_t room)
{
    struct mmsghdr messages[ENET_BATCH_DATAGRAMS];
    struct iovec parts[ENET_BATCH_DATAGRAMS];
    for (uint32_t i = 0; i < room; i++) {
        parts[i] = (struct iovec){datagrams[i].bytes, sizeof datagrams[i].bytes};
        messages[i] = message_for(&datagrams[i].address, &parts[i], 1);
    }
    int count = recvmmsg(socket, messages, room, MSG_DONTWAIT, NULL);
    for (int i = 0; i < count; i++) {
        datagrams[i].size = messages[i].msg_hdr.msg_flags & MSG_TRUNC ? 0 : messages[i].msg_len;
    }
    return count > 0 ? (uint32_t)count : 0;
}

bool enet_batch_has_unread(const EnetBatch *batch)
{
    return batch->read_count < batch->incoming.count;
}

bool enet_batch_holds(const EnetBatch *batch, int socket)
{
    return batch->incoming.socket == socket && enet_batch_has_unread(batch);
}

uint32_t enet_batch_peek(const EnetBatch *batch, size_t peer_count,
                         uint16_t peer_ids[ENET_BATCH_DATAGRAMS])
{
    uint32_t count = 0;
    for (uint32_t i = 0; batch->read_count == 1 && i < batch->incoming.count; i++) {
        peer_ids[count] =
            datagram_read_u16(batch->incoming.datagrams[i].bytes) & ENET_PROTOCOL_MAXIMUM_PEER_ID;
        count += peer_ids[count] < peer_count;
    }
    return count;
}

// Null if there is none for now.
static const Datagram *next_datagram(EnetBatch *batch, ENetSocket socket)
{
    Queue *queue = &batch->incoming;
    if (!enet_batch_has_unread(batch)) {
        // Asking again straight after a short read would only be told that there is nothing.
        bool is_empty = batch->was_drained && queue->socket == socket;
        queue->socket = socket;
        queue->count =
            is_empty ? 0 : read_datagrams(socket, queue->datagrams, ENET_BATCH_DATAGRAMS);
        batch->read_count = 0;
        batch->was_drained = queue->count > 0 && queue->count < ENET_BATCH_DATAGRAMS;
    }
    while (enet_batch_has_unread(batch)) {
        const Datagram *datagram = &queue->datagrams[batch->read_count++];
        if (datagram->size > 0) {
            return datagram;
        }
    }
    return NULL;
}

__attribute__((weak, visibility("default"))) int
enet_socket_receive(ENetSocket socket, ENetAddress *address, ENetBuffer *buffers, size_t count)
{
    assert(count == 1);
    was_called = true;
    EnetBatch *batch = this_threads_batch;
    Datagram lone;
    const Datagram *datagram = NULL;
    if (batch && (batch->incoming.socket == socket || !enet_batch_has_unread(batch))) {
        datagram = next_datagram(batch, socket);
    } else if (read_datagrams(socket, &lone, 1) == 1) {
        datagram = &lone;
    }
    if (!datagram || datagram->size > buffers->dataLength) {
        return 0;
    }
    *address = (ENetAddress){datagram->address.sin_addr.s_addr, ntohs(datagram->address.sin_port)};
    memcpy(buffers->data, datagram->bytes, datagram->size);
    return (int)datagram->size;
}
