// What the browser tests stand on: a real server, a real Chromium, and waiting for a condition.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { BareTab } from "./bare_tab";

const PATIENCE_MS = Number(process.env.PATIENCE_SECONDS) * 1000;

/** The browser finds it on loopback, but trusts it no more than a friend's machine. */
export const LAN_NAME = "friend.test";

/** Returns the condition's first true value. */
export async function until<T>(what: string, condition: () => T | Promise<T>) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; ) {
    const value = await condition();
    if (value) return value;
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  throw new Error(`gave up waiting for ${what}`);
}

export const untilText = (page: Page, selector: string, text: RegExp) =>
  page.locator(selector).filter({ hasText: text }).waitFor();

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
  properties?: Record<string, unknown>;
}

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
    return {
      api,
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

  /** Waits until the newest state of an actor that is `which` meets the condition. */
  untilState(what: string, which: (line: Line) => boolean, condition = (_: Line) => true) {
    return until(what, () => this.trace("state").filter(which).slice(-1).find(condition));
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
