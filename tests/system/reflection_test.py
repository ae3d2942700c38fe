"""An address that has not shown that it can receive is sent no more bytes than it sent."""

import contextlib
import socket
import struct

import harness
from raw_client import RawClient

ACKNOWLEDGE, CONNECT, VERIFY, DISCONNECT, THROTTLE = 1, 2, 3, 4, 11
WANTS_ACKNOWLEDGING, HAS_SENT_TIME, NO_PEER, CONTROL = 0x80, 0x8000, 0xFFF, 0xFF
HALF_OPEN_TICKS = 7 * 30


class Caller:
    """Speaks ENet's opening by hand, and counts the bytes each way."""

    def __init__(self, port):
        self.socket = socket.socket(type=socket.SOCK_DGRAM)
        self.socket.connect(("127.0.0.1", port))
        self.socket.setblocking(False)
        self.sent, self.datagrams = 0, []
        self.connect()

    def send(self, peer, command):
        self.sent += self.socket.send(struct.pack(">HH", peer | HAS_SENT_TIME, 0) + command)

    def connect(self):
        self.send(NO_PEER, struct.pack(">BBHHBB10I", CONNECT | WANTS_ACKNOWLEDGING, CONTROL, 1, 0,
                                       0xFF, 0xFF, 1400, 65536, 3, 0, 0, 5000, 2, 2, 77, 0))

    def heard(self, kind):
        with contextlib.suppress(BlockingIOError):
            while True:
                self.datagrams.append(self.socket.recv(4096))
        return [one for one in self.datagrams if one[4 if one[0] & 0x80 else 2] & 0xF == kind]

    def acknowledge(self, off_by=0, other_session=False):
        verify = harness.wait_for(lambda: self.heard(VERIFY), "an answer")[-1]
        time, sequence, peer, session = struct.unpack_from(">2xH2xHHxB", verify)
        sequence = (sequence + off_by) % 65536
        self.send(peer | (session ^ other_session) << 12,
                  struct.pack(">BBHHH", ACKNOWLEDGE, CONTROL, sequence, sequence, time))


class ReflectionTest(harness.SystemTest):
    def setUp(self):
        super().setUp()
        self.server = self.serve()

    def call(self):
        caller = Caller(self.server.port)
        self.addCleanup(caller.socket.close)
        return caller

    def test_those_who_never_answer_or_guess_get_no_more_than_they_sent(self):
        silent, repeating, guessing, late = (self.call() for _ in range(4))
        for _ in range(3):
            repeating.connect()
        guessing.acknowledge(off_by=1)
        guessing.acknowledge()
        clock = RawClient(self.server.port).join(spectator=True)
        until = clock.received("frame")[-1].tick + HALF_OPEN_TICKS + 15
        clock.wait_until(lambda: clock.received("frame")[-1].tick > until, "their places to go")
        self.assertEqual(late.heard(DISCONNECT), [])
        late.acknowledge()
        harness.wait_for(lambda: late.heard(DISCONNECT), "word that its place has gone")
        at_the_stop = self.call()
        harness.wait_for(lambda: at_the_stop.heard(VERIFY), "an answer")
        self.server.stop()
        for caller, answers in {silent: 1, repeating: 4, guessing: 1, late: 1,
                                at_the_stop: 1}.items():
            self.assertEqual(len(caller.heard(VERIFY)), answers)
            self.assertLessEqual(sum(map(len, caller.datagrams)), caller.sent)

    def test_a_late_word_of_an_earlier_connection_is_not_taken_for_a_guess(self):
        caller = self.call()
        caller.acknowledge(off_by=1, other_session=True)
        caller.acknowledge()
        harness.wait_for(lambda: caller.heard(THROTTLE), "the link to open")

    def test_the_number_to_repeat_cannot_be_foreseen_and_opens_the_link(self):
        callers = [self.call() for _ in range(8)]
        for caller in callers:
            caller.acknowledge()
            harness.wait_for(lambda: caller.heard(THROTTLE), "the link to open")
        self.assertGreater(len({caller.heard(VERIFY)[0][6:8] for caller in callers}), 5)


if __name__ == "__main__":
    harness.main()
