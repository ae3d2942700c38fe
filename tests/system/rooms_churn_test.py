"""Rooms that have closed leave nothing behind."""

# Labels: long

import harness
from rooms_case import RoomsCase


class ChurnTest(RoomsCase):
    def churn(self, count):
        for number in range(count):
            code = self.api("rooms", {"scene": "yard", "bots": 1})["code"]
            if number % 1000 == 0:
                client = self.connect().greet(room=code)
                self.until(client.herder, "a herder")
                self.clients.clear()
            self.api("rooms/close", {"code": code})

    def test_ten_thousand_rooms_opened_and_closed_leave_memory_flat(self):
        self.host()
        self.churn(2000)
        before_kib, descriptors = self.server.memory_kib(), self.server.descriptors()
        self.churn(8000)
        self.assertEqual(self.metrics()["drover_opened_rooms_total"], 10000)
        # A room has some 100 KiB, and this would show 500 bytes of each.
        self.assertLess(self.server.memory_kib() - before_kib, 4000)
        self.assertLessEqual(self.server.descriptors(), descriptors + 1)


if __name__ == "__main__":
    harness.main()
