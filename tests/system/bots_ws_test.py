"""drover-bots over WebSocket, against the server's own carrier for browsers."""
# Labels: threads

import itertools
import signal
import socket

from bots_case import PASTURE, BotsTest, main

WS = ("--transport", "ws")


def web_address(server):
    return f"127.0.0.1:{server.listening['web_port']}"


class OverWebSocket(BotsTest):
    def test_bots_on_several_threads_pass_the_audit(self):
        server = self.serve_scene(PASTURE, "--audit")
        bots = self.start_bots(web_address(server), *WS, "--audit", "--bots", 60, "--threads", 2,
                               "--behaviour", "wander", every=30)
        server.wait_for_event("join", 60)
        self.watch_ticks(bots, 90)
        report = bots.stop().json()
        self.assertNotIn("enet", {line["transport"] for line in server.events("join")})
        self.assertEqual([report[name] for name in ("connected", "missing", "ghosts", "stale")],
                         [60, 0, 0, 0])
        self.assertTrue(1 < report["error_p99_cm"] <= 12, report)
        self.assertGreater(report["tick_p50_ms"], 0)
        self.assertGreater(report["input_p50_ms"], 0)
        server.wait_for_event("leave", 60)

    def test_a_message_larger_than_a_read_arrives_whole(self):
        letter = {f"page{number}": "baa " * 60 for number in range(60)}
        server = self.serve_scene(f"world: {{size: [900, 900]}}\n"
                                  f"actors: [{{at: [1, 1], properties: {letter}}}]")
        report = self.report_after(20, web_address(server), *WS, "--behaviour", "watch")
        self.assertEqual(self.seen("state")[-1]["properties"], letter)
        self.assertGreater(report["bytes"], 60 * 240)

    def test_bots_that_vanish_leave_their_sockets_open(self):
        server = self.serve_scene("world: {size: [9000, 9000]}", "--max-players", 200)
        bots = self.start_bots(web_address(server), *WS, "--bots", 40, "--behaviour", "churn")
        server.wait_for_event("join", 120)
        seats = [{"join": 1, "leave": -1}.get(line["event"], 0) for line in server.events()]
        self.assertGreater(max(itertools.accumulate(seats)), 40)
        self.assertEqual(bots.stop().json()["connected"], 40)

    def reasons(self, bots):
        return [failure["reason"] for failure in bots.finish(1).json()["failures"]]

    def test_a_refusal_is_named(self):
        bots = self.start_bots(web_address(self.serve_scene(PASTURE)), *WS, "--audit")
        self.assertEqual(self.reasons(bots), ["audit_off"])

    def test_a_server_that_dies_is_noticed(self):
        server = self.serve_scene(PASTURE)
        bots = self.start_bots(web_address(server), *WS)
        self.watch_ticks(bots, 5)
        server.stop(signal.SIGKILL, None)
        self.assertEqual(self.reasons(bots), ["closed"])

    def test_a_port_that_refuses_is_tried_again(self):
        with socket.socket() as holder:
            holder.bind(("127.0.0.1", 0))
            address = f"127.0.0.1:{holder.getsockname()[1]}"
            self.assertEqual(self.reasons(self.start_bots(address, *WS, "--duration", 0.7)),
                             ["no_answer"])
            holder.listen()
            holder.settimeout(60)
            self.start_bots(address, *WS)
            for _ in range(2):
                holder.accept()[0].close()


if __name__ == "__main__":
    main()
