"""A server that is stopped for a while, and then let go on."""

import time

import harness
from bots_case import main
from raw_client import RawBrowser, RawClient
from rude_case import RudeTest
from rude_clients import BareEnet


class Suspending(RudeTest):
    def suspend(self, seconds):
        with self.server.suspended():
            time.sleep(seconds)

    def test_a_short_sleep_is_logged_and_clients_carry_on(self):
        self.open("--audit")
        bots = self.start("drover-bots", self.server.address, "--bots", 2, "--behaviour", "wander",
                          "--audit", "--json")
        self.server.wait_for_event("join", 4)
        self.suspend(1)
        self.assertIn("of its speed", self.server.wait_for_event("slow")["message"])
        self.assert_the_honest_play()
        report = bots.stop().json()
        self.assertEqual([report[key] for key in ("dropped", "missing", "ghosts", "stale")],
                         [0] * 4)

    def test_a_sleep_beyond_every_time_out_drops_nobody_who_waited(self):
        self.open()
        # This library's own time-out cannot be lengthened.
        impatient = self.honest.pop(0)
        impatient.stop()
        gone = [RawClient(self.server.port).join(), RawBrowser(self.web_port).join()]
        # It owes an acknowledgement of its welcome all through the sleep.
        patient = BareEnet(self.server.port).connect().greet("Patient")
        self.server.wait_for_event("join", 5)
        began, first_tick = time.monotonic(), self.status()["tick"]
        self.suspend(31)
        harness.wait_for(lambda: self.status()["tick"] > first_tick + 10, "more ticks")
        self.assertEqual(self.server.events("leave"), [])
        self.assertLess(self.status()["tick"] - first_tick, (time.monotonic() - began - 30) * 30)
        del patient

        # Our own clients give up after 10 s of silence, and come back by their tickets.
        for client in gone:
            back = RawClient(self.server.port).join(ticket=client.received("welcome")[0].ticket)
            self.assertTrue(back.received("welcome")[0].resumed)


if __name__ == "__main__":
    main()
