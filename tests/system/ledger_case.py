"""A game that pays in every tick, and holds storage to what it remembers having paid."""

import contextlib
import sqlite3
import subprocess
import tempfile
from pathlib import Path

from rooms_case import RoomsCase

SCENE = "world: {size: [2000, 2000]}\nactors: [{name: clerk, at: [9, 9], script: clerk.lua}]\n"

# Each tick, a room takes the next number, by a read and a write, and counts that on self and under
# its own key. It holds both keys to what it remembers, and so finds any lost or double payment.
LEDGER = """return {
  begin_play = function(self)
    self.room, self.paid, self.last = storage.add("rooms", 1), 0, 0
  end,
  tick = function(self)
    local own, next = "paid/" .. self.room, (storage.get("total") or 0) + 1
    assert((storage.get(own) or 0) == self.paid, "storage and self disagree")
    assert(next > self.last, "the total has gone back")
    for _ = 1, self.room % 5 * 3000 do end
    storage.set("total", next)
    self.paid, self.last = storage.add(own, 1), next
    if self.paid % 30 == 0 then print("paid", self.paid) end
  end,
}"""


def stored(path):
    if path.exists():
        with contextlib.closing(sqlite3.connect(path)) as database:
            with contextlib.suppress(sqlite3.OperationalError):
                return dict(database.execute("SELECT key, value FROM storage"))
    return {}


class LedgerCase(RoomsCase):
    def setUp(self):
        super().setUp()
        self.write("game.yaml", SCENE)
        self.write("clerk.lua", LEDGER)
        self.database = self.folder / "state/storage.sqlite"

    def rows(self):
        return stored(self.database)

    def assert_books_balance(self):
        """It reads a copy, since reading would repair what a kill has left for the next server."""
        with tempfile.TemporaryDirectory() as copy:
            for file in self.database.parent.glob("storage.sqlite*"):
                # Closing the file in this process would give up any lock that a test has on it.
                subprocess.run(["cp", file, copy], check=True)
            rows = stored(Path(copy, self.database.name))
        self.assertEqual(sum(value for key, value in rows.items() if "/" in key),
                         rows.get("total", 0))
        self.assertEqual(self.server.says("clerk.lua"), [])
        return rows
