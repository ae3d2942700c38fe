// What the browser tests stand on: a real server, a real Chromium, and waiting for a condition.
//
// Any process may stall at any moment, for up to the ten seconds after which the page and the server
// give each other up. So the log, the trace and the page each run behind the others, and a test waits
// on the one that it is about to use. What does not last is looked for with `lookOut` or `untilEver`.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import type { Vec2 } from "../../common/geometry";
import { BareTab } from "./bare_tab";

const PATIENCE_MS = Number(process.env.PATIENCE_SECONDS) * 1000;

/** The browser finds it on loopback, but trusts it no more than a friend's machine. */
export const LAN_NAME = "friend.test";

/** For a server that starts again: no other program is handed this port, or the next, meanwhile. */
export const LASTING_PORT = Number(process.env.LASTING_PORT);

export const DESKTOP = { viewport: { width: 1024, height: 576 } };
export const SMALL = { viewport: { width: 360, height: 640 } };

export const phone = (width: number, height: number) => ({
  viewport: { width, height },
  hasTouch: true,
  isMobile: true,
});

export const PHONE = phone(360, 640);

/** Returns the condition's first true value. */
export async function until<T>(what: string, condition: () => T | Promise<T>) {
  for (const deadline = Date.now() + PATIENCE_MS; ; ) {
    const isLastChance = Date.now() >= deadline;
    const value = await condition();
    if (value) return value;
    if (isLastChance) throw new Error(`gave up waiting for ${what}`);
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
}

export const untilText = (page: Page, selector: string, text: RegExp) =>
  page.locator(selector).filter({ hasText: text }).waitFor();

/**
 * For a text that is shown only for a while. Call this before whatever causes it. The page itself
 * keeps watch, and the function that is returned waits for the text that it saw.
 */
export async function lookOut(page: Page, selector: string, text: RegExp) {
  const sighting = await page.evaluateHandle(
    ([where, wanted]) => {
      const seen = { text: "" };
      const observer = new MutationObserver(() => {
        seen.text =
          [...document.querySelectorAll(where)]
            .map((one) => (one.getClientRects().length > 0 && one.textContent) || "")
            .find((shown) => wanted.test(shown)) ?? "";
        if (seen.text) observer.disconnect();
      });
      observer.observe(document, { subtree: true, childList: true, attributes: true });
      return seen;
    },
    [selector, text] as const,
  );
  return () => until(`${text} in ${selector}`, () => sighting.evaluate((seen) => seen.text));
}

export const untilFrames = (page: Page, count: number) =>
  page.evaluate(async (frames) => {
    for (let i = 0; i < frames; i++) await new Promise(requestAnimationFrame);
  }, count);

/** The page has its ticket, and steers by keys that are held. Its herder may be yet to come. */
export const untilPlaying = (page: Page) => page.locator("body:not(.watching) #hud").waitFor();

export async function touchScreen(page: Page) {
  const session = await page.context().newCDPSession(page);
  return async (type: "touchStart" | "touchMove" | "touchEnd", ...touchPoints: Vec2[]) => {
    await session.send("Input.dispatchTouchEvent", { type, touchPoints });
  };
}

/** No browser offers a virtual gamepad, so this one stands in at the Gamepad API. */
export const holdOnGamepad = (page: Page, down: number, x = 0) =>
  page.evaluate(
    async (state) => {
      const buttons = Array.from({ length: 16 }, (_, i) => ({ pressed: i === state.down }));
      const pad = { mapping: "standard", axes: [state.x, 0], buttons };
      navigator.getGamepads = () => [null, pad as unknown as Gamepad];
      for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
    },
    { down, x },
  );

/** A line of a log or of a trace. */
export interface Line {
  event: string;
  id: number;
  kind: string;
  x: number;
  y: number;
  vx: number;
  vy: number;
  heading: number;
  port: number;
  web_port: number;
  admin_port: number;
  admin_token: string;
  path: string;
  name: string;
  spectator: boolean;
  encrypted: boolean;
  identity: string;
  key: string;
  message: string;
  player: string;
  room?: string;
  parent?: number;
  properties?: Record<string, unknown>;
}

export const isHerder = ({ kind }: Line) => kind === "herder";

export type Server = Awaited<ReturnType<Stage["serve"]>>;

const parseLines = (text: string): Line[] =>
  text
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));

/** Whatever is started on it is stopped by `strike`. */
export class Stage {
  private readonly folder = mkdtempSync("stage-");
  private readonly cleanups: (() => Promise<unknown>)[] = [];
  private readonly pageErrors: string[] = [];

  constructor(private readonly browser: Browser) {}

  start(program: string, ...words: string[]) {
    const child = spawn(join(process.env.BIN ?? "", program), words, {
      cwd: this.folder,
      stdio: ["ignore", "ignore", "pipe"],
    });
    const ended = once(child, "exit");
    const stop = () => {
      child.kill();
      return ended;
    };
    const running = { log: "", stop };
    child.stderr.on("data", (data) => {
      running.log += data;
    });
    this.cleanups.push(running.stop);
    return running;
  }

  async serve(scene: string, ...words: string[]) {
    this.write("scene.yaml", scene);
    const flags = [
      "--port",
      "0",
      "--admin-port",
      "0",
      "--log",
      "json",
      "--trace",
      "trace",
      "--every",
      "6",
    ];
    const server = this.start("drover", "serve", "scene.yaml", ...flags, ...words);
    const events = (name: string) => parseLines(server.log).filter(({ event }) => event === name);
    const { port, web_port, key } = await until("listening", () => events("listening")[0]);
    const api = async (call: string, body = {}) => {
      const { admin_port, admin_token } = events("listening")[0];
      const response = await fetch(`http://127.0.0.1:${admin_port}/api/${call}`, {
        method: "POST",
        headers: { Authorization: `Bearer ${admin_token}` },
        body: JSON.stringify(body),
      });
      if (!response.ok) throw new Error(await response.text());
    };
    let marks = 0;
    return {
      api,
      /** Waits until the page has drawn all that the trace holds by now: a line is said behind it. */
      async catchUp(page: Page) {
        const text = `Mark ${++marks}`;
        await untilPlaying(page);
        const untilSaid = await lookOut(page, "#lines p", RegExp(`^${text}$`));
        await api("do", { do: "say", text });
        await untilSaid();
        await untilFrames(page, 1);
      },
      stop: server.stop,
      key,
      events,
      port,
      webPort: web_port,
      url: `http://127.0.0.1:${web_port}/`,
    };
  }

  path(name: string): string {
    return join(this.folder, name);
  }

  write(name: string, content: string | Uint8Array) {
    writeFileSync(this.path(name), content);
  }

  trace(event: string): Line[] {
    const path = join(this.folder, "trace");
    const lines = parseLines(existsSync(path) ? readFileSync(path, "utf8") : "");
    return lines.filter((line) => line.event === event);
  }

  /** Waits until the newest state of an actor that is `which` meets a condition that lasts. */
  untilState(what: string, which: (line: Line) => boolean, condition = (_: Line) => true) {
    return until(what, () => this.trace("state").filter(which).slice(-1).find(condition));
  }

  /** Waits for the first state that meets the condition, whatever has come since. */
  untilEver(what: string, condition: (line: Line) => boolean) {
    return until(what, () => this.trace("state").find(condition));
  }

  /** Waits until the only player's page knows its herder. Until then, it drops a press. */
  async untilHerder(server: Server, page: Page) {
    await this.untilEver("a herder", isHerder);
    await server.catchUp(page);
  }

  async visit(url: string, options: BrowserContextOptions): Promise<Page> {
    const context = await this.browser.newContext(options);
    this.cleanups.push(() => context.close());
    context.setDefaultTimeout(PATIENCE_MS);
    const page = await context.newPage();
    page.on("pageerror", (error) => this.pageErrors.push(String(error.stack)));
    await page.goto(url);
    return page;
  }

  async visitBare(url: string): Promise<BareTab> {
    const tab = await BareTab.open(await this.browser.newBrowserCDPSession(), url);
    this.cleanups.push(() => tab.close());
    return tab;
  }

  async strike() {
    for (const cleanup of this.cleanups.reverse()) await cleanup();
    if (this.pageErrors.length > 0) throw new Error(this.pageErrors[0]);
  }
}

type Play<T = void> = (stage: Stage) => Promise<T>;

const launch = (drawing = ["--disable-gpu"]) =>
  chromium.launch({
    executablePath: process.env.CHROMIUM,
    ignoreDefaultArgs: ["--disable-back-forward-cache"],
    args: [
      ...drawing,
      "--disable-quic",
      "--no-proxy-server",
      `--host-resolver-rules=MAP ${LAN_NAME} 127.0.0.1`,
    ],
  });

function perform<T>(browser: Browser, play: Play<T>): Promise<T> {
  const stage = new Stage(browser);
  return play(stage).finally(() => stage.strike());
}

/** Runs one play in a Chromium of its own. `drawing` has the flags that choose how that draws. */
export async function runPlay<T>(play: Play<T>, drawing?: string[]): Promise<T> {
  const browser = await launch(drawing);
  return perform(browser, play).finally(() => browser.close());
}

/** Makes a test of each play. They take turns in one Chromium. */
export function testPlays(title: string, plays: Record<string, Play>) {
  test(title, async (suite) => {
    const browser = await launch();
    for (const [name, play] of Object.entries(plays))
      await suite.test(name, () => perform(browser, play));
    await browser.close();
  });
}

/** The middle, on the screen, of the field's pixels that are close to a colour; null if few are. */
export function findColour(page: Page, colour: number[], belowY = 0) {
  return page.evaluate(
    ({ wanted, top }) => {
      const field = document.querySelector("canvas") as HTMLCanvasElement;
      const { data } = (field.getContext("2d") as CanvasRenderingContext2D).getImageData(
        0,
        0,
        field.width,
        field.height,
      );
      let [count, x, y] = [0, 0, 0];
      const firstRow = Math.round((top * field.height) / field.clientHeight);
      for (let i = 4 * firstRow * field.width; i < data.length; i += 4) {
        const gap =
          Math.abs(data[i] - wanted[0]) +
          Math.abs(data[i + 1] - wanted[1]) +
          Math.abs(data[i + 2] - wanted[2]);
        if (gap > 30) continue;
        count++;
        x += (i / 4) % field.width;
        y += Math.floor(i / 4 / field.width);
      }
      const scale = field.clientWidth / field.width / count;
      return count >= 10 ? { x: x * scale, y: y * scale } : null;
    },
    { wanted: colour, top: belowY },
  );
}
