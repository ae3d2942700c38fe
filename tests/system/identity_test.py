"""Players who share an address are told apart by identity: in lists, in bans and in guesses."""

import json

import bots_case
import harness
from python_client.channel import new_key, spell
from raw_client import RawBrowser, RawClient
from sealed_client import TOKEN_SECRET, SealedBrowser, SealedClient, make_token, outcome
from stored_files import read_checkpoint

EMPTY = "world: {size: [1000, 1000]}"


class IdentityTest(bots_case.BotsTest):
    def open(self, *flags):
        self.server = self.serve_scene(EMPTY, *flags)
        self.web_port = self.server.listening["web_port"]

    def api(self, call, body=None, status=200):
        listening = self.server.listening
        response, answer = harness.fetch(
            listening["admin_port"], "GET" if body is None else "POST", f"/api/{call}",
            None if body is None else json.dumps(body),
            {"Authorization": f"Bearer {listening['admin_token']}"})
        self.assertEqual(response.status, status, answer)
        return json.loads(answer)

    def tries(self, **options):
        return outcome(SealedClient(self.server.port).greet(**options))


class Bans(IdentityTest):
    def saved_access(self):
        saved = sorted((self.folder / "state").glob("checkpoint-*.drover"))
        return read_checkpoint(saved[-1]).access if saved else b""

    def test_a_ban_of_a_key_ends_all_its_tabs_spares_the_rest_and_outlasts_a_crash(self):
        self.open("--state", "state")
        rude, polite = new_key(), new_key()
        tabs = [SealedClient(self.server.port).join(key=rude),
                SealedBrowser(self.web_port).join(key=rude)]
        others = [SealedClient(self.server.port), RawClient(self.server.port)]
        others[0].join(key=polite)
        others[1].join()

        def listed():
            return [(one["encrypted"], one["identity"]) for one in self.api("players")["players"]]
        spared = [(True, spell(polite)), (False, None)]
        self.assertCountEqual(listed(), [(True, spell(rude))] * 2 + spared)
        self.assertEqual(self.api("ban", {"identity": spell(rude)})["identities"], [spell(rude)])
        self.assertEqual([tab.ending() for tab in tabs], ["banned"] * 2)
        self.assertCountEqual(listed(), spared)

        harness.wait_for(lambda: spell(rude).encode() in self.saved_access(), "the ban to be saved")
        self.server.kill()
        self.open("--state", "state")
        self.assertEqual([self.tries(key=rude), self.tries(key=polite)], ["banned", "welcome"])
        self.api("unban", {"identity": spell(rude)})
        self.server.stop()
        self.open("--state", "state")
        self.assertEqual(self.tries(key=rude), "welcome")

    def test_a_ban_of_an_account_holds_under_a_new_key_and_a_new_token(self):
        self.open("--token-secret", TOKEN_SECRET)
        self.api("ban", {"identity": "zoë 7"})
        self.assertEqual([self.tries(token=make_token(sub=sub)) for sub in ("zoë 7", "zoë 70")],
                         ["banned", "welcome"])
        plain = RawClient(self.server.port).greet(token=make_token(sub="zoë 7"))
        self.assertEqual(outcome(plain), "banned")

    def test_a_ban_names_one_identity_or_one_address(self):
        self.open()
        for body in ({}, {"identity": ""}, {"identity": "x" * 256}, {"identity": ["x"]},
                     {"identity": "x", "address": "192.0.2.1"}):
            self.assertIn("identity", self.api("ban", body, 400)["error"])
        self.assertEqual(self.api("bans"), {"bans": []})


class SharedAddress(IdentityTest):
    def warnings(self):
        return [line["message"] for line in self.server.stop().events("shared_address")]

    def test_one_players_wrong_guesses_lock_out_nobody_else(self):
        self.open("--password", "baa")
        key = new_key()
        self.assertEqual([self.tries(key=key, password=guess) for guess in [*"12345", "baa"]],
                         ["wrong_password"] * 5 + ["too_many_guesses"])
        self.assertEqual(self.tries(password="baa"), "welcome")

    def test_the_host_is_told_once_what_to_set_before_anyone_is_turned_away(self):
        source = self.own_address()

        def warnings(sources, *flags):
            self.open("--max-players", 40, *flags)
            for client in [SealedClient(self.server.port, source=one).join() for one in sources]:
                client.leave()
            return self.warnings()
        [warning] = warnings([source] * 5)
        self.assertRegex(warning, f"{source}.*--max-per-address 40.*--trust-proxy")
        self.assertEqual(warnings([source] * 5, "--max-per-address", 40), [])
        self.assertEqual(warnings([None] + [source] * 4), [])

    def test_a_proxy_that_is_not_trusted_is_noticed_by_its_header(self):
        def warnings(*flags):
            self.open("--allow-plain", *flags)
            for last in 1, 2:
                header = f"X-Forwarded-For: 192.0.2.{last}"
                RawBrowser(self.web_port, header=[header]).join().leave()
            return self.warnings()
        [warning] = warnings()
        self.assertIn("--trust-proxy", warning)
        self.assertEqual(warnings("--trust-proxy"), [])


if __name__ == "__main__":
    bots_case.main()
