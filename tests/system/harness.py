"""Runs the built programs for the system tests.

A test waits for a condition and never for a length of time, so that it passes on a busy machine
and under a sanitizer. Whatever a test starts is stopped when it ends.
"""

import contextlib
import http.client
import json
import os
import random
import signal
import socket
import subprocess
import tempfile
import time
import unittest
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

SOURCE = Path(os.environ.get("DROVER_SOURCE") or Path(__file__).resolve().parents[2])
BUILD = Path(os.environ.get("DROVER_BUILD") or SOURCE / "build").resolve()
BIN = BUILD / "bin"
# The programs keep their keys and files there, and not in the user's home folder.
os.environ["XDG_STATE_HOME"] = str(BUILD / "user-state")
os.environ["XDG_CACHE_HOME"] = str(BUILD / "user-cache")
SANITIZED = bool(os.environ.get("DROVER_SANITIZE"))
PATIENCE_SECONDS = 120

Line = dict[str, Any]
T = TypeVar("T")


def wait_for(condition: Callable[[], T], what: str) -> T:
    """Returns the condition's first true value."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up waiting for {what}")
        time.sleep(0.02)
    return value


def lasting_port() -> int:
    """A free port, with a free one after it, for a server that starts later or starts again.

    It is below those that the system hands out, so no other test's client can take it meanwhile.
    """
    while True:
        port = random.SystemRandom().randrange(10000, 30000, 2)
        with (contextlib.suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as game,
              socket.socket() as page, socket.socket() as admin):
            game.bind(("127.0.0.1", port))
            page.bind(("127.0.0.1", port))
            admin.bind(("127.0.0.1", port + 1))
            return port


def parse_lines(text: str, event: str | None = None) -> list[Line]:
    """The whole lines of some JSON Lines, or those of one event."""
    lines = [json.loads(line) for line in text.split("\n")[:-1]]
    return [line for line in lines if event in (None, line["event"])]


def read_trace(path: Path, event: str | None = None) -> list[Line]:
    """As much of a trace as has been written."""
    return parse_lines(path.read_text(errors="replace") if path.exists() else "", event)


def fetch(port: int, method: str, path: str, body: str | None = None,
          headers: dict[str, str] | None = None,
          patience_seconds: float = PATIENCE_SECONDS) -> tuple[http.client.HTTPResponse, bytes]:
    """One request to a port on loopback."""
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=patience_seconds)
    try:
        connection.request(method, path, body and body.encode(), headers or {})
        response = connection.getresponse()
        return response, response.read()
    finally:
        connection.close()


def states_by_tick(lines: list[Line]) -> dict[int, dict[int, Line]]:
    """A trace's state lines, by tick and then by id."""
    states: dict[int, dict[int, Line]] = {}
    for line in lines:
        if line["event"] == "state":
            states.setdefault(line["tick"], {})[line["id"]] = line
    return states


class Process:
    """A program that is running, or has run. Its output goes to files, so it never blocks."""

    def __init__(self, command: list[Any], folder: Path, env: dict[str, str] | None = None,
                 **options: Any) -> None:
        self.command = [str(BIN / command[0]), *map(str, command[1:])]
        self._output = Path(tempfile.mkdtemp(prefix=".output-", dir=folder))
        inherited = {name: value for name, value in os.environ.items()
                     if not name.startswith("DROVER_")}
        with open(self._output / "out", "w") as out, open(self._output / "err", "w") as err:
            options = {"stdin": subprocess.DEVNULL, "stdout": out, "stderr": err, "cwd": folder,
                       **options}
            self.popen = subprocess.Popen(self.command, env={**inherited, **(env or {})}, **options)

    @property
    def stdout(self) -> str:
        return (self._output / "out").read_text(errors="replace")

    @property
    def stderr(self) -> str:
        return (self._output / "err").read_text(errors="replace")

    def json(self) -> Any:
        """Its standard output, as one JSON value."""
        return json.loads(self.stdout)

    @contextlib.contextmanager
    def suspended(self) -> Iterator[None]:
        self.popen.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.popen.send_signal(signal.SIGCONT)

    def descriptors(self) -> int:
        return len(os.listdir(f"/proc/{self.popen.pid}/fd"))

    def memory_kib(self) -> int:
        """What it has in memory now, other than files."""
        status = Path(f"/proc/{self.popen.pid}/status").read_text()
        return int(status.split("RssAnon:")[1].split()[0])

    def wait_until(self, condition: Callable[[], T], what: str) -> T:
        """Like wait_for, but fails at once if the program ends first."""
        def check() -> T:
            ended = self.popen.poll() is not None
            value = condition()
            if ended and not value:
                raise AssertionError(f"{self.command} ended before {what}:\n{self.stderr}")
            return value
        return wait_for(check, what)

    def finish(self, status: int | None = 0) -> "Process":
        """Waits for it to end, with this status unless that is None."""
        found = self.popen.wait(PATIENCE_SECONDS)
        if status not in (None, found):
            raise AssertionError(f"{self.command} ended with {found}, not {status}:\n{self.stderr}")
        return self

    def stop(self, number: int = signal.SIGTERM, status: int | None = 0) -> "Process":
        self.popen.send_signal(number)
        return self.finish(status)

    def kill(self) -> None:
        self.popen.kill()
        self.popen.wait()


class Server(Process):
    """`drover serve`, on a free port and logging JSON."""

    port: int
    address: str
    listening: Line

    def events(self, event: str | None = None) -> list[Line]:
        """Its log so far."""
        try:
            return parse_lines(self.stderr, event)
        except ValueError as error:
            raise AssertionError(f"the log is not all JSON:\n{self.stderr}") from error

    def says(self, words: str) -> list[Line]:
        """The lines of its log whose message has these words."""
        return [line for line in self.events() if words in line["message"]]

    def wait_for_event(self, event: str, count: int = 1) -> Line:
        """Waits until the event has been logged `count` times, and returns the last of them."""
        return self.wait_until(lambda: self.events(event)[count - 1:], f"logging {event}")[0]


class SystemTest(unittest.TestCase):
    """Gives each test a folder of its own, which is also where its programs run."""

    folder: Path

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory(prefix="drover-test-")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def start(self, *command: Any, **options: Any) -> Process:
        """Starts a built program by its name, or any other by its full path."""
        process = Process(list(command), self.folder, **options)
        self.addCleanup(process.kill)
        return process

    def run_program(self, *command: Any, status: int | None = 0, **options: Any) -> Process:
        return self.start(*command, **options).finish(status)

    def own_address(self) -> str:
        """Loopback is exempt from limits by address. This is another source on this machine."""
        own = subprocess.run(["hostname", "-I"], capture_output=True, text=True).stdout.split()
        return next((one for one in own if "." in one), "") or self.skipTest("only loopback")

    def simulate(self, *arguments: Any) -> list[Line]:
        """The trace of `drover simulate` with these arguments."""
        run = self.run_program("drover", "simulate", "--trace", "-", *arguments)
        return parse_lines(run.stdout)

    def serve(self, *arguments: Any, program: Any = "drover", **options: Any) -> Server:
        """Starts a server and waits until it is listening."""
        server = Server([program, "serve", "--port", 0, "--log", "json", *arguments], self.folder,
                        **options)
        self.addCleanup(server.kill)
        server.listening = server.wait_for_event("listening")
        server.port = server.listening["port"]
        server.address = f"127.0.0.1:{server.port}"
        return server


def main() -> None:
    unittest.main()
