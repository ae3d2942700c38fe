"""Whole games: it takes a herder to pen the sheep, and a bot is one."""

# Labels: long

import statistics

import harness

FLOCK = 200
MAZE_FLOCK = 80
ROUND_SECONDS = 300
TICKS_PER_SECOND = 30


class HerdingTest(harness.SystemTest):
    def penned_in_first_round(self, bots, seed, scene="meadow"):
        trace = self.simulate(scene, "--bots", bots, "--seed", seed, "--every", 0,
                              "--threads", 1, "--duration", ROUND_SECONDS)
        end = next((line["tick"] for line in trace if line["event"] == "round_end"),
                   ROUND_SECONDS * TICKS_PER_SECOND)
        return sum(line["event"] == "penned" and line["tick"] <= end for line in trace)

    def test_one_bot_pens_the_sheep(self):
        penned = [self.penned_in_first_round(1, seed) for seed in range(1, 4)]
        self.assertGreaterEqual(statistics.median(penned), 0.9 * FLOCK, penned)

    def test_two_bots_win_on_nine_seeds_of_ten(self):
        penned = [self.penned_in_first_round(2, seed) for seed in range(1, 11)]
        self.assertGreaterEqual(sum(count >= 0.9 * FLOCK for count in penned), 9, penned)

    def test_two_bots_lead_the_flocks_through_the_maze(self):
        penned = [self.penned_in_first_round(2, seed, "maze") for seed in range(1, 4)]
        self.assertGreaterEqual(statistics.median(penned), 0.9 * MAZE_FLOCK, penned)

    def test_few_sheep_wander_in_with_no_herder(self):
        penned = [self.penned_in_first_round(0, seed) for seed in range(1, 10)]
        self.assertLess(statistics.median(penned), 0.1 * FLOCK, penned)
        self.assertGreater(sum(penned), 0, "sheep that wander in do count")


if __name__ == "__main__":
    harness.main()
