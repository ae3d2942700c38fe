"""What `storage` gives and refuses, as a script sees it."""

import harness


class StorageApiTest(harness.SystemTest):
    def run_script(self, functions, seconds=0):
        self.write("game.yaml", "world: {size: [99, 99]}\nactors: [{at: [9, 9], script: a.lua}]")
        self.write("a.lua", f"local FROZEN = {{1, {{2}}}}\nreturn {{{functions}}}")
        trace = self.simulate("game.yaml", "--duration", seconds, "--every", 0)
        return [line["text"] if line["event"] == "print" else str(line) for line in trace
                if line["event"] in ("print", "script_error")]

    def prints(self, statements):
        return self.run_script(f"begin_play = function(self) {statements} end")

    def test_values_are_copies_and_nil_removes(self):
        self.assertEqual(self.prints("""
            local bag = {FROZEN, [true] = false, [2.5] = "x", name = "Ada"}
            storage.set("bag", bag)
            bag.name = "Bo"
            storage.get("bag").name = "Cy"
            local got = storage.get("bag")
            print(got.name, got[1][2][1], got[true], got[2.5])
            storage.set("bag", nil)
            print(storage.get("bag"), storage.add("bag", 2), storage.add("bag", 0.5))
        """), ["Ada 2 false x", "nil 2 2.5"])

    def test_top_ranks_the_numbers_under_a_prefix(self):
        self.assertEqual(self.prints("""
            for key, value in pairs{["s/b"] = 7, ["s/a"] = 7.0, ["s/c"] = 9, ["s/d"] = "99",
                                    ["s/e"] = -1, t = 50} do storage.set(key, value) end
            for _, row in ipairs(storage.top("s/", 3)) do print(row.key, row.value) end
            print(#storage.top("s/"), #storage.top("", 0))
        """), ["s/c 9", "s/a 7.0", "s/b 7", "4 0"])

    def test_what_cannot_be_stored_is_refused_and_changes_nothing(self):
        refusals = {
            'storage.set("k", self)': "identity()",
            'storage.set("k", {print})': "no functions",
            'storage.set("k", {[{}] = 1})': "keys must be",
            'storage.set("k", {0/0})': "finite",
            'local t = {} t[1] = t storage.set("k", t)': "nest 32",
            'local t = {} for _ = 1, 30 do t = {t, t} end storage.set("k", t)': "32 KiB",
            'storage.set("k", ("x"):rep(32769))': "32 KiB",
            'storage.set("k")': "value expected",
            'storage.get(("k"):rep(513))': "512 bytes",
            'storage.get("k\\0")': "zero byte",
            'storage.get(nil)': "string expected",
            'storage.add("k", "1")': "number expected",
            'storage.add("k", math.maxinteger)': "too large",
            'storage.add("text", 1)': "holds a number",
            'storage.top("", 101)': "0 to 100",
            'storage.get = nil': "read-only",
        }
        said = self.prints('storage.set("k", 1) storage.set("text", "1") ' + " ".join(
            f"print(select(2, pcall(function() {code} end)))" for code in refusals
        ) + ' print(storage.get("k"))')
        self.assertEqual(said[len(refusals):], ["1"])
        for words, line in zip(refusals.values(), said):
            self.assertIn(words, line)

    def test_a_full_storage_refuses_more_until_something_is_removed(self):
        said = self.run_script("""tick = function(self)
            local big = ("x"):rep(32768 - 4)
            for _ = 1, self.is_full and 0 or 80 do
              self.n = (self.n or 0) + 1
              local fits, why = pcall(storage.set, ("%04d"):format(self.n), big)
              if not fits then
                storage.set("0001", nil)
                storage.set("last", big)
                self.is_full = true
                return print(self.n - 1, why)
              end
            end
          end""", seconds=1)
        self.assertEqual(len(said), 1)
        self.assertRegex(said[0], "^2048 .*storage is full.*64 MiB")


if __name__ == "__main__":
    harness.main()
