"""A player on a real socket tries to get into the meadow's pen from behind, with a hurdle."""

from harness import read_trace
from protocol_test import ProtocolTest, main

FENCE_X = 5500  # the back of the pen, which is 20 thick
TOUCHING_X = FENCE_X - 10 - 50


class BackFence(ProtocolTest):
    def test_no_hurdle_takes_a_herder_through_it(self):
        server = self.serve("meadow", "--trace", "trace.jsonl", "--every", 1)
        client = self.connect(server.port)
        self.pump(lambda: client.herder, client)
        herder = client.herder.actor

        def denials():
            return [call.arguments[0] for call in client.calls if call.name == "denied"]

        def hurdles():
            return [actor.id for actor in client.replica.actors.values()
                    if actor.owned and actor.id != herder]

        client.steer = (127, 0)
        self.pump(lambda: client.herder.x > TOUCHING_X - 1, client)
        y = client.herder.y
        client.call(herder, "place", TOUCHING_X - 60, y, 90)
        self.pump(denials, client)
        self.assertEqual((denials(), hurdles()), (["That would crush someone."], []))

        client.call(herder, "place", TOUCHING_X - 300, y, 90)
        self.pump(hurdles, client)
        client.call(hurdles()[0], "drag", FENCE_X + 300, y, 90)
        self.pump(lambda: len(denials()) == 2, client)
        self.assertEqual(denials()[1], "That would crush someone.")
        self.pump_ticks(10, client)

        server.stop()
        xs = [line["x"] for line in read_trace(self.folder / "trace.jsonl", "state")
              if line["id"] == herder]
        self.assertAlmostEqual(max(xs), TOUCHING_X, delta=0.1)


if __name__ == "__main__":
    main()
