// The lobby of a server with rooms, and several pages in those rooms.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { assertClear } from "./layout";
import { DESKTOP, findColour, LAN_NAME, PHONE, SMALL, type Stage, until, untilText } from "./stage";

const MARKUP = "<img src=x>";

const yard = (colour: string) => `
world: {size: [4000, 3000]}
actors: [{at: [2000, 1500], look: ball, colour: "${colour}", radius: 400, script: ball.lua}]
game: {round_seconds: 3600}
`;

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const roomOf = (page: Page) => new URL(page.url()).searchParams.get("room");
const untilInRoom = (page: Page) => page.locator("#hud #room-button").waitFor();

/** Both presses at once, since the question is withdrawn after a few seconds. */
const pressTwice = (page: Page, selector: string) =>
  page.locator(selector).evaluate((target: HTMLElement) => {
    target.click();
    const question = target.textContent;
    target.click();
    return question;
  });

function untilPictureHas(page: Page, scene: string, colour: number[]) {
  const count = (canvas: HTMLCanvasElement, wanted: number[]) => {
    const { data } = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height) ?? {};
    const isClose = (at: number) =>
      wanted.every((v, i) => Math.abs((data?.[at + i] ?? 0) - v) < 30);
    return data?.filter((_, at) => at % 4 === 0 && isClose(at)).length ?? 0;
  };
  const picture = button(page, `Play ${scene}`).locator("canvas.drawn");
  return until(
    `the picture of ${scene}`,
    async () => (await picture.evaluate(count, colour)) > 100,
  );
}

async function scanQrCode(page: Page): Promise<string> {
  writeFileSync("qr.png", await page.screenshot());
  return execFileSync("zbarimg", ["--quiet", "--raw", "--nodbus", "qr.png"]).toString().trim();
}

async function serve(stage: Stage, ...flags: string[]) {
  stage.write("ball.lua", `return {begin_play = function() print("begun") end}`);
  stage.write(`${MARKUP}.yaml`, yard("#0000ff"));
  return await stage.serve(yard("#ff0000"), `${MARKUP}.yaml`, "--max-rooms", "3", ...flags);
}

async function aPictureUsesTheFilesThatAGameBrought(stage: Stage) {
  stage.write(
    "sign.svg",
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1"><path d="M0 0h1v1H0z" fill="#f0f"/></svg>',
  );
  const scene = `
world: {size: [3000, 2000]}
looks: {sign: {image: sign.svg, size: 1000}}
actors: [{at: [1500, 1000], look: sign}]`;
  const { url } = await stage.serve(scene, "--max-rooms", "2");
  const page = await stage.visit(url, DESKTOP);
  await button(page, "Play Scene").locator("canvas.drawn").waitFor();
  await button(page, "Watch room main").click();
  await until("the file to come", () => findColour(page, [255, 0, 255]));
  await page.locator("[data-command=leave]").first().dispatchEvent("click");
  await untilPictureHas(page, "Scene", [255, 0, 255]);
}

async function friendsMeetInAPrivateRoom(stage: Stage) {
  const server = await serve(stage, "--allow-origin", `http://${LAN_NAME}`);
  const url = server.url.replace("127.0.0.1", LAN_NAME);
  const ada = await stage.visit(`${url}#key=${server.key}`, DESKTOP);
  await untilPictureHas(ada, "Scene", [255, 0, 0]);
  await untilPictureHas(ada, MARKUP, [0, 0, 255]);
  assert.equal(await ada.locator("#hall img").count(), 0);
  await ada.fill("#name", "Ada");
  await button(ada, "Open a private room with Scene").click();
  await untilText(ada, "#room-code", /^\w{6}$/);
  const code = await ada.innerText("#room-code");
  const link = await scanQrCode(ada);
  assert.equal(link, `${url}?room=${code}#key=${server.key}`);
  assert.equal(roomOf(ada), code);

  const bo = await stage.visit(link, PHONE);
  await untilText(bo, "#invited", new RegExp(`^Room ${code} · Scene$`));
  await bo.fill("#name", "Bo");
  await bo.tap("#play");
  await untilText(bo, "#warm-up", /until Ada starts/);
  await assertClear(bo, "warm-up", "568x320 802x293 320x568");
  assert.equal(await bo.locator(".leader:visible").count(), 0);
  await untilText(ada, "#room-company", /2 here/);

  await ada.selectOption("#room-scene", MARKUP);
  await ada.click("#more-bots");
  await ada.click("#room .start");
  await bo.locator("#warm-up").waitFor({ state: "hidden" });
  await bo.tap("#room-button");
  await untilText(bo, "#room-bots", /^1$/);
  assert.equal(await bo.inputValue("#room-scene"), MARKUP);

  await ada.reload();
  await ada.click("nav [data-command=board]");
  await untilText(ada, "#rows li", /^Adayou, leader/);
  await untilText(ada, "#rows li", /bot/);
  assert.equal(await ada.locator("#rows li", { hasText: "Ada" }).count(), 1);
  const restarts = () => server.events("print").filter(({ room }) => room === code).length;
  const before = restarts();
  assert.equal(await pressTwice(ada, "#board .start"), "Really restart?");
  await until("a restart", () => restarts() > before);

  await ada.click("nav [data-command=board]");
  const cy = await stage.visit(link, PHONE);
  await cy.fill("#name", "Cy");
  await cy.tap("#play");
  await untilText(ada, "#rows li", /^Cy/);
  await cy.close();
  await untilText(ada, "#rows li", /^Cyaway/);
  await pressTwice(ada, "[aria-label='Kick Cy']");
  await ada.locator("#rows li", { hasText: "Cy" }).waitFor({ state: "detached" });
  assert.equal(await pressTwice(ada, "[aria-label='Kick Bo']"), "Really kick?");
  await untilText(bo, "#notice", new RegExp(`^You were removed from room ${code}`));
  assert.equal(roomOf(bo), null);
  await button(bo, "Join room main").waitFor();
  assert.doesNotMatch(await bo.innerText("#listed"), new RegExp(code));

  await server.api("rooms/close", { code });
  await untilText(ada, "#notice", /has been closed/);
  await ada.goto(`${url}?room=${code}`);
  await untilText(ada, "#notice", new RegExp(`^There is no room ${code}`));
  await button(ada, "Play Scene").waitFor();
}

async function oneTapPlaysBehindAPassword(stage: Stage) {
  const server = await serve(stage, "--password", "fleece", "--max-rooms", "2");
  const enter = async (name: string) => {
    const page = await stage.visit(server.url, PHONE);
    await page.fill("#password", "fleece");
    await untilText(page, "#play", /^Enter$/);
    assert.ok(await page.isHidden("#hall"));
    await page.fill("#name", name);
    await page.tap("#play");
    return page;
  };
  const ada = await enter("Ada");
  await untilPictureHas(ada, MARKUP, [0, 0, 255]);
  await button(ada, `Play ${MARKUP}`).tap();
  await untilInRoom(ada);
  const code = roomOf(ada) ?? "";

  const bo = await enter("Bo");
  await untilText(bo, ".listed", new RegExp(`${code} · 1 playing`));
  await button(bo, "Open a private room with Scene").tap();
  await untilText(bo, "#notice", /no space for another room/);
  await button(bo, `Play ${MARKUP}`).tap();
  await untilText(ada, "#headcount", /^2$/);
  await untilInRoom(bo);

  // The password outlasts a reload, and a code can be typed in any way.
  await bo.reload();
  await bo.tap("nav [data-command=menu]");
  await bo.tap("#menu [data-command=leave]");
  await untilText(ada, "#headcount", /^1$/);
  await bo.fill("#code", ` ${code.slice(0, 3)}-${code.slice(3)}`.toLowerCase());
  await bo.keyboard.press("Enter");
  await untilInRoom(bo);
  assert.equal(roomOf(bo), code);
}

/** The page lists only rooms that have players, so a made-up list stands in for 51 clients. */
async function fiftyRoomsAreShown(stage: Stage) {
  const page = await stage.visit((await serve(stage)).url, SMALL);
  let count = 51;
  await page.route("**/rooms", (route) => {
    const room = (_: unknown, i: number) => ({ code: `R${i + 1}`, scene: "scene", players: 1 });
    const rooms = Array.from({ length: count }, room);
    return route.fulfill({ json: { rooms, scenes: [], can_open: true } });
  });
  await untilText(page, "#unlisted:visible", /^and 1 more/);
  assert.equal(await page.locator(".listed").count(), 50);
  count = 50;
  await page.locator("#unlisted").waitFor({ state: "hidden" });
  assert.equal(await page.locator(".listed").count(), 50);
}

export const ROOM_PLAYS = {
  "fifty rooms are shown, and the rest are counted": fiftyRoomsAreShown,
  "a scene's picture uses the files that a game brought": aPictureUsesTheFilesThatAGameBrought,
  "friends meet in a private room, which its opener leads": friendsMeetInAPrivateRoom,
  "one tap plays, also behind a password": oneTapPlaysBehindAPassword,
};
