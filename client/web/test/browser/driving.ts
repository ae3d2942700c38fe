// The manual's yard, driven with keys and with a finger.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { distance, type Vec2 } from "../../common/geometry";
import { DESKTOP, isHerder, type Line, PHONE, type Stage, touchScreen } from "./stage";

const isVan = ({ name }: Line) => name === "van";

function fromManual(language: string): string {
  const manual = readFileSync(`${process.env.DROVER_SOURCE}/docs/driving.md`, "utf8");
  return manual.split(`\`\`\`${language}\n`)[1].split("```")[0];
}

interface Hands {
  /** Along one axis; zero lets go. */
  steer(way: Vec2): Promise<void>;
  use(): Promise<void>;
}

function keys({ keyboard }: Page): Hands {
  return {
    steer: async ({ x, y }) => {
      for (const [key, isDown] of Object.entries({ d: x > 0, a: x < 0, s: y > 0 })) {
        await (isDown ? keyboard.down(key) : keyboard.up(key));
      }
    },
    use: () => keyboard.press("e"),
  };
}

async function finger(page: Page): Promise<Hands> {
  const touch = await touchScreen(page);
  let isDown = false;
  return {
    steer: async ({ x, y }) => {
      if (isDown) await touch("touchEnd");
      isDown = x !== 0 || y !== 0;
      if (!isDown) return;
      await touch("touchStart", { x: 120, y: 400 });
      await touch("touchMove", { x: 120 + 70 * x, y: 400 + 70 * y });
    },
    use: () => page.tap("#use"),
  };
}

async function driveTheVan(stage: Stage, byTouch: boolean) {
  stage.write("van.lua", fromManual("lua"));
  const server = await stage.serve(fromManual("yaml"));
  const page = await stage.visit(server.url, byTouch ? PHONE : DESKTOP);
  await page.click("#play");
  await stage.untilHerder(server, page);
  const hands = byTouch ? await finger(page) : keys(page);

  await hands.use();
  await stage.untilState("the herder at the wheel", isHerder, ({ y }) => y === 4000);
  await page
    .locator("#hint", { hasText: byTouch ? "anywhere to drive" : "drive to the" })
    .waitFor({ state: "attached" });
  await hands.steer({ x: 1, y: 0 });
  await stage.untilState("a drive", isVan, ({ x }) => x > 3100);
  await hands.steer({ x: -1, y: 0 });
  const backing = await stage.untilEver("reverse", (line) => isVan(line) && line.vx < 0);
  assert.equal(backing.heading, 0);
  await hands.steer({ x: 0, y: 1 });
  await stage.untilEver("a turn", (line) => isVan(line) && line.heading > 15);
  await hands.steer({ x: 0, y: 0 });
  await stage.untilState("a stop", isVan, ({ vx, vy }) => vx === 0 && vy === 0);

  await hands.use();
  const herder = await stage.untilState("the herder on foot", isHerder, ({ parent }) => !parent);
  await stage.untilState("the van beside it", isVan, (van) => distance(van, herder) > 140);
  assert.deepEqual(stage.trace("script_error"), []);
}

export const DRIVING_PLAYS = {
  "a van is driven with keys": (stage: Stage) => driveTheVan(stage, false),
  "a van is driven with a finger": (stage: Stage) => driveTheVan(stage, true),
};
