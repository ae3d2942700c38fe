"""Enough clients on each transport that the workers share out the sockets."""
# Labels: threads

import websocket

from bots_case import BotsTest, main
from raw_client import RawBrowser

CROWD = 150  # the workers are woken for 128
SCENE = """
world: {size: [90000, 90000]}
kinds: {herder: {net: {cull_distance: 3000}}}
actors: [{at: [45000, 45000], player_start: {spread: 30000}}]
"""


class Sockets(BotsTest):
    def host(self, *arguments):
        return self.serve(self.write("scene.yaml", SCENE), "--threads", 4, "--max-players", 1000,
                          *arguments)

    def check_a_crowd(self, transport, server_arguments, bots_arguments):
        """Its inputs take effect and its replicas are whole, while others come and go."""
        server = self.host("--audit", "--password", "baa", *server_arguments)
        address = f"127.0.0.1:{server.listening['web_port' if transport == 'ws' else 'port']}"
        both = ("--transport", transport, "--password", "baa")
        bots = self.start_bots(address, *both, "--bots", CROWD, "--behaviour", "wander", "--audit",
                               *bots_arguments, every=30)
        server.wait_for_event("join", CROWD)
        churn = self.start("drover-bots", address, *both, "--bots", 20, "--behaviour", "churn")
        server.wait_for_event("leave", 10)
        self.watch_ticks(bots, 90)
        report = bots.stop().json()
        churn.stop()
        counts = [report[name] for name in ("connected", "dropped", "missing", "ghosts", "stale")]
        self.assertEqual(counts, [CROWD, 0, 0, 0, 0])
        self.assertGreater(report["input_p50_ms"], 0)
        server.stop()

    def test_one_room_over_enet(self):
        self.check_a_crowd("enet", (), ())

    def test_many_rooms_over_websocket(self):
        self.check_a_crowd("ws", ("--max-rooms", 11), ("--rooms", 10))

    def test_a_websockets_ping_and_its_close_are_answered(self):
        browser = RawBrowser(self.host().listening["web_port"])
        socket = browser.socket
        socket.ping(b"anyone there?")
        answer = socket.recv_frame()
        self.assertEqual((answer.opcode, answer.data),
                         (websocket.ABNF.OPCODE_PONG, b"anyone there?"))
        socket.send_close(1001)
        answer = socket.recv_frame()
        self.assertEqual((answer.opcode, answer.data), (websocket.ABNF.OPCODE_CLOSE, b"\x03\xe9"))
        self.assertEqual(socket.sock.recv(1), b"")

    def test_a_frame_that_breaks_the_rules_ends_the_connection(self):
        server = self.host()
        browser = RawBrowser(server.listening["web_port"]).join()
        browser.socket.sock.sendall(b"\x83\x80mask")
        server.wait_for_event("leave")
        self.assertIn("cut off", server.events("leave")[0]["message"])


if __name__ == "__main__":
    main()
