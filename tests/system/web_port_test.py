"""The game's TCP port: the page, WebSockets, and who may open one."""

import socket
import subprocess

import websocket

import harness
from raw_client import RawBrowser, RawClient
from schemas import wire
from sealed_client import SealedBrowser

BUSY_FIELD = """
world: {size: [9000, 9000]}
kinds:
  sheep: {flock: {cruise_speed: 500}}
actors:
  - {at: [4500, 4500], spawner: {kind: sheep, count: 1500, spread: 4000}}
"""


class WebPortTest(harness.SystemTest):
    def open(self, *arguments):
        self.server = self.serve(*arguments)
        self.port = self.server.listening["web_port"]

    def skip_without_the_page(self):
        response, body = harness.fetch(self.port, "GET", "/")
        if response.status == 404:
            self.assertIn(b"built without its page", body)
            self.skipTest("built without the page")

    def test_the_page_is_served_whole_and_nothing_else_is(self):
        self.open()
        self.skip_without_the_page()
        for path, kind in ("/?name=Ann", "text/html"), ("/game.js", "text/javascript"):
            response, body = harness.fetch(self.port, "GET", path)
            self.assertEqual((response.status, response.headers.get_content_type()), (200, kind))
            self.assertEqual(len(body), int(response.headers["Content-Length"]))
        for path in "/api/status", "/metrics", "/../CMakeLists.txt", "/game.js/":
            self.assertIn(harness.fetch(self.port, "GET", path)[0].status, (403, 404), path)
        self.assertEqual(harness.fetch(self.port, "POST", "/", "x")[0].status, 405)

    def test_a_slow_reader_gets_all_of_a_large_file(self):
        self.open()
        self.skip_without_the_page()
        with socket.socket() as slow:
            slow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
            slow.connect(("127.0.0.1", self.port))
            slow.sendall(b"GET /game.js HTTP/1.1\r\nHost: localhost\r\n\r\n")
            whole = harness.fetch(self.port, "GET", "/game.js")[1]
            with slow.makefile("rb") as reply:
                self.assertTrue(reply.read().endswith(b"\r\n\r\n" + whole))

    def test_the_qr_code_holds_the_link(self):
        self.open()
        self.skip_without_the_page()
        link = "https://example.com/herd/"
        log = self.run_program("drover", "serve", "--port", 0, "--duration", 0,
                               "--public-url", link).stderr
        lines = [line[2:] for line in log.splitlines() if "█" in line]
        rows = ["".join("0000" if block in light else "1111" for block in line)
                for line in lines for light in ("▀█", "▄█") for _ in range(4)]
        picture = self.write("code.pbm", f"P1 {len(rows[0])} {len(rows)}\n" + "\n".join(rows))
        read = subprocess.check_output(["zbarimg", "--quiet", "--raw", "--nodbus", picture])
        self.assertEqual(read.decode(), link + "\n")

    def test_a_browser_and_an_enet_player_share_the_game_and_its_seats(self):
        self.open("--max-players", 2)
        browser = RawBrowser(self.port).join()
        desktop = RawClient(self.server.port).join()
        for one, other in (browser, desktop), (desktop, browser):
            slot = other.wait_until(other.herder, "a herder") % (1 << 21)
            one.wait_until(lambda: any(slot in frame.spawns[1::4]
                                       for frame in one.received("frame")), "seeing the other")
        self.assertEqual(RawBrowser(self.port).greet().ending(), "full")
        self.server.popen.terminate()
        self.assertEqual((browser.ending(), desktop.ending()), ("shutting_down",) * 2)
        self.server.finish()

    def test_a_message_may_come_in_pieces_but_not_be_too_long(self):
        self.open()
        browser = RawBrowser(self.port)
        hello = wire.ClientMessage(hello={"version": 1, "name": "Ann"}).SerializeToString()
        for opcode, piece, is_last in (2, hello[:3], 0), (0, b"", 0), (0, hello[3:], 1):
            browser.socket.send_frame(websocket.ABNF.create_frame(piece, opcode, is_last))
        self.assertEqual(self.server.wait_for_event("join")["name"], "Ann")
        browser.send(probe=bytes(20000))
        self.assertEqual(browser.ending(), "bad_message")

    def test_a_broken_connection_can_resume_but_a_closed_one_cannot(self):
        self.open()
        first = RawBrowser(self.port).join()
        ticket = first.received("welcome")[0].ticket
        first.socket.shutdown()
        self.server.wait_for_event("leave")
        second = RawBrowser(self.port).join(ticket=ticket)
        self.assertTrue(second.received("welcome")[0].resumed)
        second.leave()
        self.server.wait_for_event("leave", 2)
        self.assertFalse(RawBrowser(self.port).join(ticket=ticket).received("welcome")[0].resumed)

    def test_only_its_own_page_and_those_named_may_connect(self):
        self.open("--allow-origin", "https://friend.example/",
                  "--allow-origin", "http://b.example:80",
                  "--public-url", "https://herd.example/play/")
        for origin in (f"http://127.0.0.1:{self.port}", "https://friend.example",
                       "http://b.example", "https://herd.example"):
            RawBrowser(self.port, origin=origin).join().leave()
        for origin in ("https://other.example", "null", "http://127.0.0.1:1", "https://friend.ex",
                       "http://friend.example", "https://friend.example.org", "https://"):
            with self.subTest(origin), self.assertRaisesRegex(websocket.WebSocketException, "403"):
                RawBrowser(self.port, origin=origin)
        self.assertEqual(len(self.server.says("--allow-origin")), 1)

    def test_only_a_page_that_may_connect_may_read_the_rooms(self):
        self.open("--allow-origin", "https://friend.example")
        for origin, allowed in ("https://friend.example", "*"), ("https://other.example", None):
            response, _ = harness.fetch(self.port, "GET", "/rooms", headers={"Origin": origin})
            self.assertEqual(response.getheader("Access-Control-Allow-Origin"), allowed)

    def test_a_proxys_header_counts_only_when_trusted_and_only_its_last_entry(self):
        def forwarded(addresses):
            return RawBrowser(self.port, header=[f"X-Forwarded-For: {addresses}"])
        self.open("--max-per-address", 1, "--trust-proxy", "--allow-plain")
        first = forwarded("192.0.2.1").join()
        self.assertEqual(forwarded("192.0.2.77, 192.0.2.1").ending(), "address_full")
        forwarded("2001:db8::1").join()
        self.assertEqual([line["address"] for line in self.server.events("join")],
                         ["192.0.2.1", "2001:db8::1"])
        first.leave()

        self.open("--allow-plain")
        forwarded("192.0.2.1").join()
        self.assertEqual(self.server.events("join")[0]["address"], "127.0.0.1")

    def test_a_plain_client_from_afar_needs_a_trusted_proxys_tls(self):
        self.open("--trust-proxy")
        afar = "X-Forwarded-For: 192.0.2.1"
        RawBrowser(self.port, header=[afar, "X-Forwarded-Proto: https"]).join()
        for more in ([], ["X-Forwarded-Proto: http"]):
            with self.assertRaisesRegex(AssertionError, "ENCRYPTION_NEEDED"):
                RawBrowser(self.port, header=[afar, *more]).join()

    def test_a_proxy_on_this_machine_does_not_make_a_plain_client_local(self):
        for flags in [], ["--trust-proxy"]:
            self.open(*flags)
            for header in ("X-Forwarded-For: 192.0.2.1", "X-Forwarded-For: 127.0.0.1",
                           "X-Forwarded-For: unknown", "Forwarded: for=192.0.2.1",
                           "X-Real-IP: 192.0.2.1", "X-Forwarded-Proto: http"):
                with self.assertRaisesRegex(AssertionError, "ENCRYPTION_NEEDED", msg=header):
                    RawBrowser(self.port, header=[header]).join(name="Ada")
                SealedBrowser(self.port, header=[header]).join()
            RawBrowser(self.port).join()

    def test_from_afar_a_header_that_is_not_trusted_buys_no_more_connections(self):
        source = self.own_address()

        def claiming(address):
            link = socket.create_connection(("127.0.0.1", self.port), harness.PATIENCE_SECONDS,
                                            (source, 0))
            return RawBrowser(self.port, socket=link, header=[f"X-Forwarded-For: {address}"])
        self.open("--max-per-address", 1, "--allow-plain")
        first = claiming("192.0.2.1").join()
        self.assertEqual(claiming("192.0.2.2").greet().ending(), "address_full")
        first.leave()

    def test_a_proxys_header_may_carry_a_port(self):
        self.open("--trust-proxy", "--allow-plain")
        spellings = {"198.51.100.2:51234": "198.51.100.2", "[2001:db8::1]:443": "2001:db8::1",
                     "[2001:db8::2]": "2001:db8::2", "x:1, 2001:db8::3:443": "2001:db8::3:443"}
        for spelling in spellings:
            RawBrowser(self.port, header=[f"X-Forwarded-For: {spelling}"]).join()
        self.assertEqual([line["address"] for line in self.server.events("join")],
                         list(spellings.values()))

    def test_on_loopback_both_ports_refuse_a_name_that_is_not_their_own(self):
        self.open("--public-url", "https://herd.example/play/")
        admin = self.server.listening["admin_port"]

        def status(port, host):
            return harness.fetch(port, "GET", "/nothing", headers={"Host": host})[0].status
        for port in self.port, admin:
            for host in ("localhost", "LocalHost:80", "game.localhost", f"127.0.0.1:{port}",
                         "[::1]:8", socket.gethostname()):
                self.assertEqual(status(port, host), 404, host)
            for host in (f"evil.example:{port}", "localhost.evil.example", "notlocalhost",
                         "127.0.0.1.evil.example", "herd.example.org", "[evil.example"):
                self.assertEqual(status(port, host), 403, host)
        self.assertEqual([status(port, "herd.example") for port in (self.port, admin)], [404, 403])

        RawBrowser(self.port, host="herd.example", origin="https://herd.example").join()
        with self.assertRaisesRegex(websocket.WebSocketException, "403"):
            RawBrowser(self.port, host="evil.example", origin="http://evil.example",
                       header=["X-Forwarded-For: 192.0.2.1"])

    def test_a_trusted_proxy_may_pass_on_any_name(self):
        self.open("--trust-proxy", "--allow-plain")
        site = {"host": "herd.example", "origin": "https://herd.example"}
        RawBrowser(self.port, header=["X-Forwarded-For: 192.0.2.1"], **site).join()
        with self.assertRaisesRegex(websocket.WebSocketException, "403"):
            RawBrowser(self.port, **site)

    def test_an_offer_of_http_2_is_ignored(self):
        self.open("--admin-token", "secret")
        offer = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c",
                 "HTTP2-Settings": "AAMAAABkAAQCAAAAAAIAAAAA", "Authorization": "Bearer secret"}
        admin = self.server.listening["admin_port"]
        for request in ((self.port, "GET", "/", None), (admin, "GET", "/healthz", None),
                        (admin, "POST", "/api/pause", "{}")):
            plain = harness.fetch(*request, {"Authorization": "Bearer secret"})
            offered = harness.fetch(*request, offer)
            self.assertEqual(offered[0].status, plain[0].status)
            self.assertNotEqual(offered[0].status, 403)
            self.assertEqual(offered[1], plain[1])

    def test_a_slow_browser_gets_fewer_frames_and_then_the_present(self):
        self.open(self.write("field.yaml", BUSY_FIELD))
        clock = RawClient(self.server.port).join(spectator=True)
        slow = RawBrowser(self.port, sockopt=[(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)])
        slow.join(spectator=True)
        resume_at = slow.received("frame")[-1].tick + 150
        clock.wait_until(lambda: clock.received("frame")[-1].tick > resume_at, "150 ticks")
        slow.wait_until(lambda: slow.received("frame")[-1].tick > resume_at, "the present")
        ticks = {frame.tick for frame in slow.received("frame")}
        self.assertLess(len(ticks & set(range(resume_at - 150, resume_at))), 100)

    def test_requests_that_stall_or_are_junk_hold_nobody_up(self):
        self.open()
        for data in b"", b"GET / HTTP/1.1\r\nHost", b"\xff" * 20000, (
                b"POST / HTTP/1.1\r\nContent-Length: 999999999999\r\n\r\nx"):
            stalled = socket.create_connection(("127.0.0.1", self.port))
            self.addCleanup(stalled.close)
            stalled.sendall(data)
        RawBrowser(self.port).join().leave()
        self.server.stop()

    def test_one_address_cannot_take_all_the_connections(self):
        own = self.own_address()
        self.open("--max-per-address", 2)

        def connect():
            opened = socket.create_connection(("127.0.0.1", self.port), harness.PATIENCE_SECONDS,
                                              (own, 0))
            self.addCleanup(opened.close)
            return opened

        def is_answered(opened):
            try:
                opened.sendall(b"GET /nothing HTTP/1.1\r\nHost: localhost\r\n\r\n")
                return opened.recv(100).startswith(b"HTTP/1.1 404")
            except ConnectionError:
                return False

        held = [connect() for _ in range(2 + 48)]  # with the spare ones, for fetching the page
        self.assertFalse(is_answered(connect()))
        self.assertEqual(harness.fetch(self.port, "GET", "/nothing")[0].status, 404)
        self.assertTrue(is_answered(held[-1]))
        self.server.wait_until(lambda: is_answered(connect()), "making room")

    def test_a_tcp_port_in_use_is_said_plainly(self):
        self.open()
        run = self.run_program("drover", "serve", "--port", 0, "--admin-port", self.port, status=1)
        self.assertRegex(run.stderr, f"TCP port {self.port} is already in use.*--admin-port")


if __name__ == "__main__":
    harness.main()
