"""drover path: its answers, the query files that it takes, and its picture."""

import json
import math
import subprocess
from xml.etree import ElementTree

from harness import SystemTest, main

SCENE = """
world: {size: [5000, 4000]}
actors:
  - {at: [2500, 2250], obstacle: {shape: rectangle, half_width: 500, half_height: 750}}
  - {at: [2500, 1000], obstacle: {shape: square, half_width: 900, active: false}}
  - {at: [1000, 500], obstacle: {shape: square, half_width: 100, solid: false}}
"""
ROUND_THE_BOX = 1000 + 2 * math.hypot(1500, 500)
PLAIN = "500 2000 4500 2000\n100.5 3000 100.5 3500\n"


class PathTest(SystemTest):
    def ask(self, queries, *flags, status=0):
        self.write("yard.yaml", SCENE)
        path = self.folder / "queries"
        path.write_bytes(queries if isinstance(queries, bytes) else queries.encode())
        with open(path) as file:
            return self.run_program("drover", "path", "yard.yaml", *flags, stdin=file,
                                    status=status)

    def answers(self, queries, *flags):
        return [json.loads(line) for line in self.ask(queries, *flags).stdout.splitlines()]

    def test_each_line_gets_a_path_or_a_reason(self):
        way, still, blocked, outside, soft = self.answers(
            "500 2000 4500 2000\n7 7 7 7\n7 7 2500 2000\n-5 7 7 7\n800 500 1200 500\n")
        self.assertAlmostEqual(way["length"], ROUND_THE_BOX, places=2)
        self.assertEqual(way["points"], [[500, 2000], [2000, 1500], [3000, 1500], [4500, 2000]])
        self.assertEqual(still["length"], 0)
        self.assertIsNone(blocked["length"])
        self.assertIn("goal is inside an obstacle", blocked["reason"])
        self.assertIn("start is outside the world", outside["reason"])
        self.assertAlmostEqual(soft["length"], 200 + 2 * math.hypot(100, 100), places=2)

    def test_a_radius_keeps_the_path_clear(self):
        way, = self.answers("500 2000 4500 2000", "--radius", 100)
        self.assertEqual(min(y for _, y in way["points"]), 1400.5)
        self.assertIn("--radius", self.ask("", "--radius", -1, status=2).stderr)

    def test_files_as_people_save_them_give_the_same_answers(self):
        table = "x1 y1 x2 y2 note\n" + PLAIN.replace("\n", " 12\n")
        forms = {
            "crlf": PLAIN.replace("\n", "\r\n"),
            "cr": PLAIN.replace("\n", "\r"),
            "no last break": PLAIN.strip(),
            "blank lines and comments": "\n# a note\n" + PLAIN.replace("\n", "\n \n,,,\n"),
            "title and repeated header": "Paths of 2024\n\n" + table + "x1 y1 x2 y2 note\n",
            "headers": "version 1\nSaved 2024-05-06 10:30\nstart_x,start_y,end_x,end_y\n" + PLAIN,
            "comments with numbers": PLAIN + "#1 2 3 4\n# A 1 2 3\n#TODO 2 more\n#END\n#注\n",
            "quoted": '"500","2000","4500","2e3","a, b"\n"100.5","3000","100.5","3500",""\n',
            "typographic quotes": "".join(f"\u201c{word}\u201d{gap}" for word, gap
                                          in zip(PLAIN.split(), ",,,\n" * 2)),
            "pairs": "500,2000, 4500,2000\n100.5,3000, 100.5,3500\n",
            "Ctrl-Z": PLAIN + "\x1a",
            "further text": PLAIN.replace("\n", " über, or; 1,5 " + "x" * 9000 + "\n"),
            "named columns": "row id,X2,Y2,X1,Y1\n1,4500,2000,500,2000\n2,100.5,3500,100.5,3000\n",
        }
        for gap in ["\t", ",", ", ", ";", "   ", "\t\t", "\u00a0"]:
            forms[repr(gap)] = PLAIN.replace(" ", gap)
        for encoding in ["utf-8-sig", "utf-16", "utf-32"]:
            forms[encoding] = PLAIN.encode(encoding)
            forms[encoding + " table"] = table.replace(" ", "\t").encode(encoding)
        expected = self.answers(PLAIN)
        self.assertEqual(len(expected), 2)
        for name, form in forms.items():
            with self.subTest(name):
                self.assertEqual(self.answers(form), expected)

    def test_a_bad_line_is_named_after_the_good_ones_are_answered(self):
        causes = {
            "1,5;2;3;4": "decimal comma", "1,5 2,5 3,5 4,5": "decimal comma",
            "1 2 3 4,5": "decimal comma", '"1,5",2,3,4': "decimal comma",
            "1 2 3": "y2 is missing", "1,,3,4,5": "y1 is missing",
            "1\t\t3\t4\t5\t6": "y1 is missing",
            "1 050\t2\t3\t4": 'x1 is "1 050"', "1.050;2;3;4;5,5": "thousands separator",
            "1 2 nan 4": 'x2 is "nan"', "oops": 'x1 is "oops"',
            "1,5;2,5;3,5;4,5": "decimal comma", "1,5, 2, 3, 4": "decimal comma",
            "#DIV/0!,2,3,4": 'x1 is "#DIV/0!"',
        }
        for row in ["#NULL!,1,2,3", "#WERT!;1;2;3", "#NV;1;2;3", "#ЗНАЧ!\t1\t2\t3", "#N/A",
                    "#NV;#NV;#NV;#NV", "#REF! 1 2 3 a note"]:
            causes[row] = 'x1 is "#'
        for line, cause in causes.items():
            with self.subTest(line):
                run = self.ask(PLAIN + line, status=2)
                self.assertEqual(len(run.stdout.splitlines()), 2)
                self.assertIn("line 3", run.stderr)
                self.assertIn(cause, run.stderr)
        for first in "l00 2 3 4\n", "(1,2) (3,4)", "x=1 y=2 x=3 y=4\n" + PLAIN, "[1,2,3,4]":
            self.assertIn("line 1", self.ask(first, status=2).stderr)
        self.assertIn("no line is a query", self.ask("just\nwords\n", status=2).stderr)
        gap = "a\tb\tc\td\te\n1\t\t3\t4\t5\n"
        self.assertIn("y1 is missing", self.ask(gap, status=2).stderr)

    def test_a_pipe_gets_each_answer_before_the_next_question(self):
        run = self.start("drover", "path", "meadow", stdin=subprocess.PIPE)
        run.popen.stdin.write(b"100 100 400 500\n")
        run.popen.stdin.flush()
        run.wait_until(lambda: run.stdout.endswith("\n"), "the answer")
        run.popen.stdin.close()
        self.assertEqual(run.finish().json()["length"], 500)

    def test_the_picture_holds_all_free_ground_and_every_query(self):
        self.ask(PLAIN + "7 7 2500 2000", "--svg", "ways.svg")
        picture = ElementTree.parse(self.folder / "ways.svg")
        area = 0
        for cell in picture.findall(".//{*}polygon"):
            corners = [tuple(map(float, pair.split(","))) for pair in cell.get("points").split()]
            for (x1, y1), (x2, y2) in zip(corners, corners[1:] + corners[:1]):
                area += (x1 * y2 - x2 * y1) / 2
        self.assertEqual(area, 5000 * 4000 - 1000 * 1500 - 200 * 200)
        self.assertEqual(len(picture.findall(".//{*}polyline")), 3)
        self.assertIn("no/such.svg", self.ask(PLAIN, "--svg", "no/such.svg", status=2).stderr)


if __name__ == "__main__":
    main()
