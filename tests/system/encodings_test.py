"""Text is UTF-8 unless it says otherwise, and what is neither is refused with its line."""

import random

from harness import SystemTest, main

WORDS = {"windows-1251": "Овца", "koi8-r": "Пастух", "iso-8859-1": "bélier", "shift_jis": "羊飼い",
         "iso-8859-2": "Łąka", "gbk": "牧羊", "utf-8": "🐑é"}
MARKED = ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]
FILES = {
    "a.yaml": "world: {map: a.tmx}\nactors: [{script: a.lua}]\n",
    "a.lua": "return {}\n",
    "orders/own.lua": "return {next = function() end}\n",
    "a.tmx": '<map width="9" height="9" tilewidth="1" tileheight="1">\n<tileset firstgid="1" '
             'source="a.tsj"/>\n<objectgroup><object template="a.tx"/></objectgroup></map>\n',
    "a.tsj": '{"type": "tileset",\n"tilewidth": 1}\n',
    "a.tx": '<template>\n<object type="control_point" name="WORD"/></template>\n',
    "a.map": "height 1\nwidth 2\nmap\n..\n",
    "queries": "1 2 3 4\n5 6 7 8\n",
}


class EncodingsTest(SystemTest):
    def save(self, **changed):
        for name, text in FILES.items():
            self.write(name, text)
        for name, content in changed.items():
            (self.folder / name).write_bytes(content)

    def ask(self, scene="a.yaml", status=0):
        with open(self.folder / "queries") as file:
            return self.run_program("drover", "path", scene, stdin=file, status=status)

    def names(self, *flags):
        return [line.get("name") for line in self.simulate("a.yaml", "--duration", 0.1, *flags)]

    def test_other_bytes_are_an_error_on_their_line_in_every_kind_of_file(self):
        strays = [b"\xce\xe2\xf6\xe0", b"caf\xe9", b"\xed\xa0\x80", b"\xf4\x90\x80\x80",
                  b"\xc0\xaf", b"\xe2\x82", b"\0"]
        rng = random.Random(1)
        for name, text in 4 * list(FILES.items()):
            lines = text.encode().split(b"\n")
            number = rng.randrange(len(lines))
            lines[number] += b" " + rng.choice(strays)
            content = rng.choice([b"\n", b"\r\n", b"\r"]).join(lines)
            with self.subTest(content):
                self.save(**{name: content})
                place = f"line {number + 1}:" if name == "queries" else f"{name}:{number + 1}:"
                run = self.ask(name if name == "a.map" else "a.yaml", status=2)
                self.assertRegex(run.stderr, place + ".*save the file as UTF-8")

    def test_a_mark_gives_the_encoding(self):
        self.save()
        expected = self.ask().stdout
        for encoding in MARKED:
            with self.subTest(encoding):
                self.save(**{name: ("\ufeff" + text.replace("WORD", "Овца🐑")).encode(encoding)
                             for name, text in FILES.items()})
                self.assertEqual(self.ask().stdout, expected)
                self.assertIn("Овца🐑", self.names())

    def test_utf16_with_no_mark_or_cut_short_is_refused(self):
        for name in "a.yaml", "queries":
            for content in FILES[name].encode("utf-16-le"), FILES[name].encode("utf-16")[:-1]:
                self.save(**{name: content})
                self.assertIn("save the file as UTF-8", self.ask(status=2).stderr)

    def test_an_xml_declaration_gives_the_encoding_and_a_recording_keeps_the_text(self):
        for encoding, word in [*WORDS.items(), ("utf-16be", "Овца")]:
            with self.subTest(encoding):
                text = f"<?xml version='1.0' encoding = '{encoding}'?>" + FILES["a.tx"]
                self.save(**{"a.tx": text.replace("WORD", word).encode(encoding)})
                self.assertIn(word, self.names("--record", f"{encoding}.drover"))
                self.run_program("drover", "replay", f"{encoding}.drover")

    def test_a_declaration_that_cannot_be_right_is_refused(self):
        for encoding, message in [("klingon", ':1:1: error: the encoding "klingon" is unknown'),
                                  ("UTF-16", ":1:1: error: this is not UTF-16, as it declares"),
                                  ("US-ASCII", ":2:36: error: this is not valid US-ASCII")]:
            text = f'<?xml version="1.0" encoding="{encoding}"?>' + FILES["a.tx"]
            self.save(**{"a.tx": text.replace("WORD", "é").encode()})
            self.assertIn("a.tx" + message, self.ask(status=2).stderr)

    def test_a_long_line_may_be_cut_in_the_middle_of_a_letter(self):
        self.save(queries="".join(f"1 2 3 4 {'x' * i}{'羊' * 9000}\n" for i in range(3)).encode())
        self.assertEqual(len(self.ask().stdout.splitlines()), 3)


if __name__ == "__main__":
    main()
