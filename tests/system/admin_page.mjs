// Uses the admin page as an operator would. Arguments: its link, and where to put a screenshot.

import assert from "node:assert";
import { createRequire } from "node:module";

const [link, screenshot] = process.argv.slice(2);
const require = createRequire(new URL("../../client/web/", import.meta.url));
const browser = await require("playwright-core").chromium.launch({
  executablePath: process.env.CHROMIUM,
});
try {
  const page = await browser.newPage({ viewport: { width: 1200, height: 800 } });
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  const press = (name) => page.getByRole("button", { name }).first().click();

  await page.goto(link.replace(/#.*/, "#wrong"));
  await page.getByLabel("Admin token").fill(link.replace(/.*#/, ""));
  await press("Open");
  await page.getByRole("cell", { name: "<img src=x>", exact: true }).waitFor();

  await page.getByLabel("cruise_speed").fill("400");
  await press("Apply");
  await page.getByText("Tuned 200.").waitFor();
  await page.getByLabel("An action").fill('{"do": "sya"}');
  await press("Do it");
  await page.getByText('did you mean "say"').waitFor();
  await page.screenshot({ path: screenshot });

  await press("Pause");
  await press("Resume");
  await press("Kick");
  await page.getByText("Nobody is connected.").waitFor();
  assert.deepEqual(errors, []);
} finally {
  await browser.close();
}
