"""`drover orders`, and move orders as the other commands see them."""

import re

from harness import SOURCE, SystemTest, main

YARD = """world: {size: [5000, 5000]}
actors:
  - {name: gate, at: [1000, 1000], control_point: {}}
  - {name: well, at: [1500, 1000], control_point: {}}
  - name: warden
    at: [500, 1000]
    route:
      points: [gate, well]
      order: {type: last, SETTING}
"""
LAST = """return {
  name = "Last\\27[2J", description = "Only the last.", parameters = { patience = 2 },
  next = function(self, route) return route.current and "finished" or #route.points end,
}
"""


class OrdersTest(SystemTest):
    def yard(self, setting: str = "patience: 3") -> str:
        self.write("farm/orders/last.lua", LAST)
        self.write("farm/yard.yaml", YARD.replace("SETTING", setting))
        return "farm/yard.yaml"

    def test_built_in_orders_are_listed_with_no_scene(self) -> None:
        orders = self.run_program("drover", "orders", "--json").json()
        self.assertEqual([order["type"] for order in orders], ["sequential", "random", "steps"])
        self.assertEqual(orders[2]["parameters"], {
            "steps_front": 3, "steps_back": 1, "looped": True, "bypass": "both", "retry_delay": 0.5
        })

    def test_listed_defaults_are_what_a_bare_order_has(self) -> None:
        def hash_with(order: str) -> str:
            self.write("yard.yaml", YARD.replace("{type: last, SETTING}", order))
            run = self.run_program("drover", "simulate", "yard.yaml", "--duration", 5, "--json")
            return run.json()["hash"]

        for order in self.run_program("drover", "orders", "--json").json():
            keys = "".join(f", {key}: {value}" for key, value in order["parameters"].items())
            bare = order["type"]
            self.assertEqual(hash_with(bare), hash_with(f"{{type: {bare}{keys}}}"))

    def test_file_beside_the_scene_is_listed_as_plain_text_and_runs(self) -> None:
        listing = self.run_program("drover", "orders", self.yard()).stdout
        self.assertIn("last: Last [2J\n  Only the last.\n    patience: 2\n", listing)
        trace = self.simulate(self.yard(), "--duration", 5, "--every", 0)
        self.assertEqual([(line["event"], line.get("point")) for line in trace
                          if line["event"] in ("go", "arrive", "finish")],
                         [("go", "well"), ("arrive", "well"), ("finish", None)])

    def test_wrong_parameter_is_refused_and_the_list_is_still_given(self) -> None:
        scene = self.yard("patiense: 3")
        complaint = 'farm/yard.yaml:9:27: error: the order "last" has no parameter "patiense"'
        self.assertIn(complaint, self.run_program("drover", "check", scene, status=2).stderr)
        run = self.run_program("drover", "orders", scene, status=2)
        self.assertIn(complaint, run.stderr)
        self.assertIn("patience: 2", run.stdout)

    def test_patrol_has_no_warnings(self) -> None:
        self.assertEqual(self.run_program("drover", "check", "patrol").stdout, "patrol: ok\n")

    def test_walk_through_quotes_the_real_steps(self) -> None:
        def lines(text: str) -> list[str]:
            return [line.strip() for line in text.splitlines() if line.strip()]

        manual = (SOURCE / "docs/routes.md").read_text()
        quoted = "".join(re.findall(r"```lua\n(.*?)```", manual, re.DOTALL))
        self.assertEqual(lines(quoted), lines((SOURCE / "scenes/orders/steps.lua").read_text())[2:])


if __name__ == "__main__":
    main()
