"""drover check on a scene's pictures and sounds: what loads, what is refused, and the limits."""

import base64

import harness
from limits_case import MIB, WORLD, LimitsCase, repeated
from media import SAMPLES, ogg, png, svg, wav


def held(picture, kind="png"):
    return f'<image href="data:image/{kind};base64,{base64.b64encode(picture).decode()}"/>'


def jpeg(width):
    """Only as far as the start of its frame."""
    return b"\xff\xd8\xff\xe0\0\4ab\xff\xc0\0\x0b\x08\0\1" + width.to_bytes(2, "big") + bytes(4)


# What is on the second line, and the cause that is given.
ACTIVE = {
    "<script>1</script>": "<script> would run",
    '<s:script xmlns:s="http://www.w3.org/2000/svg"/>': "<script> would run",
    '<g onclick="1"/>': '"onclick" would run',
    '<g ONLOAD="1"/>': '"ONLOAD" would run',
    "<foreignObject/>": "<foreignObject> holds a web page",
    '<iframe xmlns="http://www.w3.org/1999/xhtml"/>': "<iframe> holds a web page",
    '<image href="fox.png"/>': '"fox.png", which is outside',
    '<use xlink:href=" //example.test/a.svg#b"/>': '"//example.test/a.svg#b", which is outside',
    '<use xmlns:l="http://www.w3.org/1999/xlink" l:href="a.svg"/>': '"a.svg", which is outside',
    '<a href="java&#115;cript:1"/>': '"javascript:1", which is outside',
    '<g xml:base="http://example.test/"/>': "which is outside",
    '<set attributeName="xlink:href" to="a.png"/>': 'an animation sets "xlink:href"',
    '<set attributeName="onclick" to="1"/>': 'an animation sets "onclick"',
    '<g fill="URL( a.svg#b)"/>': '"a.svg#b", which is outside',
    r'<g style="fill:\75 r\l(a.svg)"/>': '"a.svg", which is outside',
    "<style>a{fill:u<![CDATA[r]]><!---->l('a.svg')}</style>": '"a.svg", which is outside',
    "<style>a{fill:u<g>x</g>rl(a.svg)}</style>": "<style> may hold only text",
    '<style>@import "a.css";</style>': '"@import", which fetches',
    '<style>a{mask:image-set("a.png" 1x)}</style>': "which fetches",
    '<?xml-stylesheet href="a.css"?>': "fetches a file",
    held(svg("<script/>"), "svg+xml"): "neither PNG nor JPEG",
    held(png(claims=(4000, 4000))): "but it holds fewer",
    "<g>": "it is not XML: mismatched tag",
}

# One level of a nest, in which ten shapes each draw the level below.
NESTS = {
    "use": lambda me, below: f'<g id="{me}">' + f'<use href="#{below}"/>' * 10 + "</g>",
    "encoded": lambda me, below: f'<g id="{me}">' + f'<use xlink:href="#%6c{below[1:]}"/>' * 10
                                 + "</g>",
    "mask": lambda me, below: f'<mask id="{me}">' + f'<rect mask="url(#{below})"/>' * 10
                              + "</mask>",
    "inherited mask": lambda me, below: f'<mask id="{me}"><g mask="url(#{below})">'
                                        + '<rect mask="inherit"/>' * 10 + "</g></mask>",
    "pattern": lambda me, below: f'<pattern id="{me}"><g style="fill: url(\'#{below}\')">'
                                 + "<rect/>" * 10 + "</g></pattern>",
    "marker": lambda me, below: f'<marker id="{me}"><path marker-mid="url(#{below})" '
                                f'd="M0 0{"h1" * 11}"/></marker>',
    "class": lambda me, below: f"<style>a, g > .{me} {{clip-path: url(#{below})}}</style>"
                               f'<clipPath id="{me}">' + f'<rect class="b {me}"/>' * 10
                               + "</clipPath>",
}


def shared(tag, user):
    """Two elements, and three that use them."""
    return f'<{tag} id="b"><g/></{tag}>' + user * 3


def outline(size):
    return "M0 0h" + "1" * (size - 5)


# Parts of an SVG file, and how many elements each counts as.
WEIGHTS = {
    shared("g", '<use href="#b"/>'): 2 + 3 * (1 + 2),
    shared("pattern", '<rect fill="url(#b)"/>'): 2 + 3 * (1 + 2),
    shared("mask", '<rect mask="url(#b)"/>'): 2 + 3 * (1 + 2),
    shared("clipPath", '<rect clip-path="url(#b)"/>'): 2 + 3 * (1 + 2),
    shared("filter", '<rect filter="url(#b)"/>'): 2 + 3 * (1 + 2),
    shared("marker", f'<path marker-mid="url(#b)" d="{outline(63)}"/>'): 64 + 3 * (1 + 64),
    shared("marker", f'<path marker-mid="url(#b)" d="{outline(64)}"/>'): 64 + 3 * 2 * (1 + 64),
    f'<path d="{outline(639)}"/>': 1 + 9,
    f'<path d="{outline(640)}"/>': 1 + 10,
    f'<polygon points="{"1 1 " * 16}"/>': 1 + 1,
    f'<text>{"x" * 63}</text>': 1,
    f'<text>{"x" * 64}</text>': 1 + 1,
}


class ArtCheckTest(LimitsCase):
    def check(self, keys, **files):
        for name, content in files.items():
            (self.folder / name).write_bytes(content)
        return self.file("scene.yaml", WORLD + keys)

    def image(self, content):
        return self.check("looks: {fox: fox}", fox=content)

    def sound(self, content):
        return self.check("sounds: {howl: howl}", howl=content)

    def images(self, contents):
        return self.check(f"looks: {{{repeated('l#: f#', len(contents))}}}",
                          **{f"f{i}": content for i, content in enumerate(contents)})

    def test_files_load_as_editors_save_them(self):
        for path in SAMPLES.iterdir():
            with self.subTest(path.name):
                road = self.sound if path.suffix in (".ogg", ".wav") else self.image
                self.assertEqual(road(path.read_bytes()), "")
        for encoding in "utf-8-sig", "utf-16":
            self.assertEqual(self.image(svg().decode().encode(encoding)), "")

    def test_a_png_that_lies_or_is_damaged_is_refused_with_file_and_cause(self):
        self.assertIn('scene.yaml:2:14: error: cannot use the image "fox": it says that it is 4000 '
                      "by 4000 pixels, but it holds fewer", self.image(png(claims=(4000, 4000))))
        whole = png(64, 64)
        for content, cause in [(png(4000, 4000, claims=(4, 4)), "4 by 4 pixels, but it holds more"),
                               (png(8, 9, claims=(8, 8)), "holds more"),
                               (png(8, 7, claims=(8, 8)), "holds fewer"),
                               (png(claims=(2**32 - 1, 1)), "past the limit of 4096"),
                               (png(claims=(0, 1)), "no width"),
                               (whole[:-20], "cut short"),
                               (whole[:45] + b"?" + whole[46:], "the chunk at byte 33 is damaged"),
                               (jpeg(1), "it is a JPEG file"), (wav(), "neither PNG nor SVG"),
                               (b"", "it is empty")]:
            with self.subTest(cause):
                self.assertIn(cause, self.image(content))

    def test_an_svg_that_could_run_or_fetch_is_refused_with_line_and_cause(self):
        for inside, cause in ACTIVE.items():
            with self.subTest(inside):
                complaint = self.image(svg(inside))
                self.assertIn('"fox": on line 2, ', complaint)
                self.assertIn(cause, complaint)
        for subset, cause in [('<!ENTITY a "b">', 'the entity "a"'),
                              ('<!ENTITY a SYSTEM "fox">', 'the entity "a"'),
                              ('%p; <!ATTLIST svg onload CDATA "1">', "may declare nothing")]:
            self.assertIn(cause, self.image(svg(before=f'<!DOCTYPE svg SYSTEM "a" [{subset}]>')))
        self.assertIn("must begin with <svg xmlns", self.image(b'<svg viewBox="0 0 1 1"/>'))
        self.assertIn('needs a "viewBox"', self.image(svg(attributes='width="100%"')))

    def test_a_small_svg_that_stands_for_a_huge_one_is_refused(self):
        for name, level in NESTS.items():
            def nest(levels):
                return self.image(svg('<rect id="l0"/>' + "".join(
                    level(f"l{i + 1}", f"l{i}") for i in range(levels))))

            with self.subTest(name):
                self.assertEqual(nest(2), "")
                self.assertIn('"fox": on line 2, it is past the limit of 250000 elements', nest(12))
        for ring in ('<g id="a"><use href="#a"/></g>',
                     '<style>*{mask:url(#a)}</style><mask id="a"><rect/></mask>'):
            self.assertIn("round in a circle", self.image(svg(ring)))

    def test_a_large_drawing_may_share_its_clips_and_gradients(self):
        self.assertEqual(self.image(svg(
            '<style>path{fill:url(#shade)} .clipped{clip-path:url(#clip)}</style><a href="#top"/>'
            f'<linearGradient id="shade">{"<stop/>" * 99}</linearGradient>'
            f'<clipPath id="clip">{"<path/>" * 99}</clipPath>'
            f'<g class="clipped">{"<path/>" * 20000}</g>', 'id="top" viewBox="0 0 9 9"')), "")

    def test_an_ogg_is_as_long_as_its_packets_whatever_it_says(self):
        self.assertEqual(self.sound(ogg(299, claims_seconds=299)), "")
        for content in ogg(310, claims_seconds=310), ogg(310, claims_seconds=5):
            self.assertIn("longer than the limit of 300 seconds", self.sound(content))

    def test_a_sound_that_cannot_be_played_is_refused(self):
        beep = (SAMPLES / "beep.ogg").read_bytes()
        for content, cause in [(wav()[:-1], "cut short"), (wav(0), "no samples"),
                               (wav()[:20] + b"\x55" + wav()[21:], "compressed"),
                               (wav(channels=3), "3 channels"), (wav(rate=7999), "7999 Hz"),
                               (beep[:200], "damaged"), (b"ID3\4", "neither Ogg Vorbis nor WAV")]:
            with self.subTest(cause):
                self.assertRegex(self.sound(content), f'cannot use the sound "howl": .*{cause}')

    def test_mistakes_in_keys_are_explained(self):
        for keys, cause in [("looks: {fox: a}\nactors: [{look: fxo}]", 'did you mean "fox"'),
                            ("looks: {fox: {image: a, frames: 3}}", "not 3 frames of one width"),
                            ("looks: {fox: {tint: true}}", 'needs an "image"'),
                            ("looks: {car: {turns: false}}", 'needs an "image" to change'),
                            ("looks: {crate: {flat: true}}", 'needs an "image" to change'),
                            ("looks: {fox: b}", '"b": No such file'),
                            ("looks: {dog: a, Dog: a}", "replaced twice"),
                            ("actors: [{trigger: {tasks: {do: play, sound: hwol}}}]",
                             'did you mean "howl"')]:
            with self.subTest(keys):
                self.assertIn(cause, self.check(keys, a=png()))

    def test_paths_are_read_as_those_of_scripts_are(self):
        (self.folder / "Art").mkdir()
        self.assertEqual(self.check(r"looks: {fox: art\FOX.png}", **{"Art/fox.png": png()}), "")

    def test_limits_of_one_file(self):
        self.assert_limit(8 * MIB, "limit of 8 MiB", png=lambda n: self.image(png(size=n)))
        self.assert_limit(4096, "limit of 4096 a side",
                          wide=lambda n: self.image(png(n, 1)),
                          high=lambda n: self.image(png(1, n)),
                          svg=lambda n: self.image(svg(attributes=f'width="{n}" height="1"')),
                          jpeg=lambda n: self.image(svg(held(jpeg(n), "jpeg"))))
        self.assert_limit(1, "pictures inside it are past the limit",
                          held=lambda n: self.image(svg(held(png(4096, 4096)) * n)))
        self.assert_limit(127, "128 deep", svg=lambda n: self.image(svg("<g>" * n + "</g>" * n)))
        self.assert_limit(126, "on line 2, .*128 deep", uses=lambda n: self.image(svg(
            "".join(f'<use id="u{i + 1}" href="#u{i}"/>' for i in range(n)) + '<g id="u0"/>')))
        self.assert_limit(250000, "limit of 250000 elements",
                          written=lambda n: self.image(svg("<g/>" * (n - 1))))
        self.assert_limit(96000, "96001 Hz", rate=lambda n: self.sound(wav(rate=n)))
        self.assert_limit(2, "3 channels", channels=lambda n: self.sound(wav(channels=n)))
        self.assert_limit(300 * 8000, "300 seconds", wav=lambda n: self.sound(wav(n)))

    def test_what_each_part_of_an_svg_counts_toward_its_limit(self):
        # The root, a group of 1,000 in all, and 248 copies, each with its <use>, make 249,249.
        copies = f'<g id="a">{"<g/>" * 999}</g>' + '<use href="#a"/>' * 248
        for part, weight in WEIGHTS.items():
            with self.subTest(part=part):
                self.assert_limit(250000, "limit of 250000 elements", filled=lambda n: self.image(
                    svg(copies + part + "<g/>" * (n - 249249 - weight))))

    def test_limits_of_all_files(self):
        large = [png(size=8 * MIB, seed=i) for i in range(3)] + [png(size=8 * MIB - 100)]
        self.assert_limit(100, "32 MiB in all", bytes=lambda n: self.images([*large, png(size=n)]))
        broad = [png(4096, 4096, seed=i) for i in range(3)] + [png(4096, 4095)]
        self.assert_limit(64, "67108864 pixels in all",
                          pixels=lambda n: self.images([*broad, png(64, n)]))
        self.assert_limit(224, "225 looks, past the limit of 224",
                          looks=lambda n: self.images([png()] * n))
        self.assert_limit(128, "129 sounds, past the limit of 128", sounds=lambda n: self.check(
            f"sounds: {{{repeated('s#: a', n)}}}", a=wav()))
        self.assert_limit(256, "limit of 256 files", files=lambda n: self.check(
            f"looks: {{{repeated('l#: f#', 200)}}}\nsounds: {{{repeated('s#: s#', n - 200)}}}",
            **{f"f{i}": png(seed=i) for i in range(200)},
            **{f"s{i}": wav(i + 1) for i in range(n - 200)}))


if __name__ == "__main__":
    harness.main()
