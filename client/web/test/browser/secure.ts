// The secure channel from the page: on plain http, with passwords, tokens and keys, and who a player is.

import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import type { Page } from "playwright-core";
import {
  isHerder,
  LAN_NAME,
  LASTING_PORT,
  PHONE,
  type Server,
  SMALL,
  type Stage,
  until,
  untilPlaying,
  untilText,
} from "./stage";

const SECRET = "thirty-two bytes of sheep's wool";
const YARD = `
world: {size: [6000, 6000]}
actors:
  - {at: [3000, 3000], player_start: {}}
game: {teams: [Blue, Orange]}
`;

function sign(claims: object, secret = SECRET): string {
  const text = [
    { alg: "HS256", typ: "JWT" },
    { exp: Math.round(Date.now() / 1000) + 3600, ...claims },
  ]
    .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
    .join(".");
  return `${text}.${createHmac("sha256", secret).update(text).digest("base64url")}`;
}

/** The log's line on a player's joining, for the first time or a later one. */
function untilJoin(server: Server, who: string, earlier = 0) {
  const joins = () => server.events("join").filter((line) => line.name === who && !line.spectator);
  return until(`${who} to join`, () => joins()[earlier]);
}

/** All that the page sends and is sent from now on: its requests, and its sockets' messages. */
function tap(page: Page): Buffer[] {
  const heard: Buffer[] = [];
  const hear = ({ payload }: { payload: string | Buffer }) => heard.push(Buffer.from(payload));
  page.on("request", (request) => {
    hear({ payload: request.url().split("#")[0] + JSON.stringify(request.headers()) });
  });
  page.on("websocket", (socket) => {
    hear({ payload: socket.url() });
    socket.on("framesent", hear).on("framereceived", hear);
  });
  return heard;
}

async function plainHttpIsEncrypted(stage: Stage) {
  const server = await stage.serve(
    YARD,
    "--password",
    "fleece",
    "--token-secret",
    SECRET,
    "--public-url",
    `http://${LAN_NAME}/`,
  );
  const token = sign({ sub: "account 7" });
  const page = await stage.visit("about:blank", SMALL);
  const heard = tap(page);
  await page.goto(`http://${LAN_NAME}:${server.webPort}/#token=${token}&key=${server.key}`);
  assert.deepEqual(await page.evaluate(() => [isSecureContext, typeof crypto.subtle]), [
    false,
    "undefined",
  ]);
  await page.fill("#name", "Wilhelmina");
  await page.fill("#password", "fleece");
  await page.click("#play");
  await untilPlaying(page);
  await page.keyboard.down("d");
  await stage.untilEver("running", (line) => isHerder(line) && line.vx > 100);

  const player = await untilJoin(server, "Wilhelmina");
  assert.deepEqual([player.encrypted, player.identity], [true, "account 7"]);
  await until("some play on the wire", () => heard.length > 20);
  const wire = Buffer.concat(heard);
  assert.ok(wire.includes("/game.js"));
  for (const secret of ["Wilhelmina", "fleece", "Orange", server.key, ...token.split(".")]) {
    assert.ok(!wire.includes(secret), `${secret} is on the wire`);
  }
}

async function aPasswordIsAskedFor(stage: Stage) {
  const server = await stage.serve(YARD, "--password", "fleece");
  const page = await stage.visit(server.url, PHONE);
  await page.fill("#password", "wool");
  await page.tap("#play");
  await untilText(page, "#problem", /wrong/i);
  await page.fill("#password", "fleece");
  await page.tap("#play");
  await page.waitForSelector("#bark");
  await stage.untilState("a herder", isHerder);
}

async function aPasswordThatWasFilledInUnseenIsShown(stage: Stage) {
  const server = await stage.serve(YARD);
  const page = await stage.visit(server.url, SMALL);
  await untilText(page, "#choices", /Orange/);
  await page.locator("#password").evaluate((input: HTMLInputElement) => {
    input.value = "fleece";
  });
  await page.click("#play");
  await untilText(page, "#problem", /asked for no password/);
  await page.fill("#password", "");
  await page.click("#play");
  await untilPlaying(page);
}

async function aLinksTeamOutlastsThePassword(stage: Stage) {
  const server = await stage.serve(YARD.replace("Orange", "Orange, Pink"), "--password", "fleece");
  const enter = async (team: string) => {
    const page = await stage.visit(`${server.url}?team=${team}`, PHONE);
    await page.fill("#password", "fleece");
    await page.tap("#play");
    return page;
  };
  await untilText(await enter("Pink"), ".team", /Pink \(you\)/);

  const page = await enter("Mauve");
  await untilText(page, "#problem", /no team "Mauve"/);
  await page.tap("#play");
  await untilText(page, ".team", /Blue \(you\)/);
}

async function aTokenDecidesWhoGetsIn(stage: Stage) {
  const server = await stage.serve(YARD, "--token-secret", SECRET);
  const page = await stage.visit(server.url, SMALL);
  await untilText(page, "#problem", /by invitation/);
  for (const [token, why] of [
    [sign({ sub: "7", exp: 1 }), /expired/],
    [sign({ sub: "7" }, "another secret"), /not signed/],
    [sign({ sub: "7" }).slice(0, 50), /cut short/],
  ] as const) {
    await page.goto(`${server.url}#token=${token}`);
    await untilText(page, "#problem", RegExp(`does not let you in.*${why.source}`));
  }

  await page.goto(`${server.url}#token=${sign({ sub: "7", name: "Åsa?>", team: "Orange" })}`);
  await page.waitForSelector("#name[readonly]");
  assert.equal(await page.evaluate(() => location.href), server.url);
  await page.reload();
  await page.waitForSelector("#choices[data-state*=Blue]", { state: "attached" });
  assert.equal(await page.inputValue("#name"), "Åsa?>");
  assert.equal(await page.locator("#choices label").count(), 0);
  await page.click("#play");
  await untilText(page, ".team", /Orange \(you\)/);
  assert.equal((await untilJoin(server, "Åsa?>")).identity, "7");
}

async function anotherServerIsRefused(stage: Stage) {
  const server = await stage.serve(YARD);
  const link = `${server.url}?name=Ada`;
  const page = await stage.visit(`${link}#key=${"ab".repeat(32)}`, SMALL);
  await untilText(page, "#problem", /not the server that you meant to join: its key/);
  await page.reload();
  await untilText(page, "#problem", /not the server that you meant to join: its key/);
  await page.goto(`${link}#key=${server.key.slice(0, -1)}`);
  await untilText(page, "#problem", /cut short/);
  assert.deepEqual(server.events("join"), []);

  await page.goto(`${link}#key=${server.key}`);
  await untilPlaying(page);
  await untilJoin(server, "Ada");
  assert.equal(server.events("join").length, 1);
  assert.equal(await page.evaluate(() => location.href), link);
}

async function anIdentityLasts(stage: Stage) {
  const serve = () => stage.serve(YARD, "--state", "state", "--port", `${LASTING_PORT}`);
  const first = await serve();
  const page = await stage.visit(`${first.url}?name=Ada#key=${first.key}`, SMALL);
  const { identity } = await untilJoin(first, "Ada");
  assert.match(identity, /^[0-9a-f]{64}$/);
  const herder = await until("a herder", () => stage.trace("join")[0]);
  // The server logs a join before the page has the ticket with which it comes back.
  await untilPlaying(page);
  await page.reload();
  assert.equal((await untilJoin(first, "Ada", 1)).identity, identity);
  await untilPlaying(page);

  await first.stop();
  await untilText(page, "#status", /Disconnected/);
  const second = await serve();
  await untilPlaying(page);
  assert.equal((await untilJoin(second, "Ada")).identity, identity);
  await page.keyboard.down("d");
  await stage.untilEver("the same herder to run", ({ id, vx }) => id === herder.id && vx > 100);

  await stage.visit(`${second.url}?name=Bo`, SMALL);
  assert.notEqual((await untilJoin(second, "Bo")).identity, identity);
}

// The key is only in the database, which is silent until the test ends that. Waits are cut short.
async function aSlowDatabaseCostsNoIdentity(stage: Stage) {
  const server = await stage.serve(YARD);
  const page = await stage.visit(`${server.url}?name=Ada`, SMALL);
  const { identity } = await untilJoin(server, "Ada");
  await page.evaluate("localStorage.clear()");
  await page.addInitScript(`
    window.isSilent = true;
    const open = indexedDB.open.bind(indexedDB);
    indexedDB.open = (...given) => (isSilent ? {} : open(...given));
    const every = setInterval;
    window.setInterval = (act, ms) => every(act, isSilent ? ms / 100 : ms);`);

  let isGuest = true;
  let questions = 0;
  page.on("dialog", (question) => {
    questions++;
    return isGuest ? question.accept() : question.dismiss();
  });
  await page.goto(`${server.url}?name=Guest`);
  assert.notEqual((await untilJoin(server, "Guest")).identity, identity);
  assert.equal(questions, 1);

  isGuest = false;
  await page.goto(`${server.url}?name=Patient`);
  await until("the question to be put again", () => questions > 2);
  await page.evaluate("isSilent = false");
  assert.equal((await untilJoin(server, "Patient")).identity, identity);
}

// Each tab finds local storage empty, as when neither has yet seen what the other wrote.
async function twoTabsAreOnePlayerAndTwoHerders(stage: Stage) {
  const server = await stage.serve(YARD);
  const ada = await stage.visit("about:blank", SMALL);
  await ada.context().addInitScript("Storage.prototype.getItem = () => null");
  const bo = await ada.context().newPage();
  await Promise.all([ada.goto(`${server.url}?name=Ada`), bo.goto(`${server.url}?name=Bo`)]);
  await Promise.all([ada, bo].map(untilPlaying));

  // As a duplicated tab does, this one starts with a copy of its opener's session storage.
  const [copy] = await Promise.all([
    ada.waitForEvent("popup"),
    ada.evaluate(() => void open("?name=Copy")),
  ]);
  const players = await Promise.all(["Ada", "Bo", "Copy"].map((name) => untilJoin(server, name)));
  assert.equal(new Set(players.map(({ identity }) => identity)).size, 1);
  await until("three herders", () => stage.trace("join").length === 3);
  assert.deepEqual(server.events("leave"), []);

  await bo.click("nav [data-command=menu]");
  await bo.click("#menu [data-command=leave]");
  await until("a herder to go", () => stage.trace("leave")[0] && server.events("leave")[0]);
  assert.deepEqual(
    server.events("leave").map(({ name }) => name),
    ["Bo"],
  );
  await untilPlaying(copy);
}

async function blockedStorageIsBorne(stage: Stage) {
  const server = await stage.serve(YARD, "--token-secret", SECRET);
  const page = await stage.visit("about:blank", SMALL);
  await page.addInitScript(`
    for (const name of ["localStorage", "sessionStorage", "indexedDB"])
      Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError"); } });`);
  await page.goto(`${server.url}#token=${sign({ sub: "7" })}`);
  await page.reload();
  await page.fill("#name", "Ada");
  await page.click("#play");
  await untilPlaying(page);
  await page.reload();
  await stage.untilHerder(server, page);
  assert.equal(stage.trace("join").length, 1);
}

// The page's second message is the handshake's last, and the server cannot seal its refusal of that.
async function aDamagedHandshakeIsExplained(stage: Stage) {
  const server = await stage.serve(YARD);
  const page = await stage.visit("about:blank", SMALL);
  await page.addInitScript(`
    const { send } = WebSocket.prototype;
    let count = 0;
    WebSocket.prototype.send = function (bytes) {
      if (++count === 2) bytes[10] ^= 1;
      send.call(this, bytes);
    };`);
  await page.goto(server.url);
  await untilText(page, "#problem", /secure connection could not be made/);
  await page.click("#play");
  await untilPlaying(page);
}

export const SECURE_PLAYS: Record<string, (stage: Stage) => Promise<void>> = {
  "on plain http, with no crypto.subtle, a tap finds no secret": plainHttpIsEncrypted,
  "a password is asked for, and a wrong one is said to be": aPasswordIsAskedFor,
  "a password that the browser filled in unseen can be taken out":
    aPasswordThatWasFilledInUnseenIsShown,
  "a link's team outlasts the password, unless there is no such team":
    aLinksTeamOutlastsThePassword,
  "a token decides who gets in and as whom, and leaves the address": aTokenDecidesWhoGetsIn,
  "a page that was given a key refuses any other server": anotherServerIsRefused,
  "an identity outlasts a reload and a restart": anIdentityLasts,
  "a slow database is waited for, and a guest's key is not kept": aSlowDatabaseCostsNoIdentity,
  "tabs share an identity, and each has a herder until it leaves": twoTabsAreOnePlayerAndTwoHerders,
  "the page plays where storage is blocked": blockedStorageIsBorne,
  "a damaged handshake is explained, and can be tried again": aDamagedHandshakeIsExplained,
};
