// The vectors of controls and widgets, which the C client is held to as well.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { PAD_NAMES, Session, spellNumber } from "drover-client";

function play(received: string[]) {
  const session = new Session({ plain: true, send: () => {} }, 0);
  for (const text of received) session.receive(Buffer.from(text, "base64"), 0);
  if (session.status.state !== "joined") return null;
  const { bark, use, hurdles, buttons } = session.screen.controls;
  return {
    ...{ bark, use, hurdles },
    buttons: buttons.map(({ name, label, key, pad }) => [name, label, key, PAD_NAMES[pad]]),
    widgets: session.screen.widgets.map((widget) => ({
      ...widget,
      value: spellNumber(widget.value),
      options: widget.options.map(({ name, label, disabled }) => [name, label, disabled]),
    })),
  };
}

test("each screen is as the vectors say", () => {
  const path = `${process.env.DROVER_SOURCE}/tests/fixtures/screens-1.jsonl`;
  const lines = readFileSync(path, "utf8").trimEnd().split("\n");
  assert.ok(lines.length > 20);
  for (const line of lines.map((text) => JSON.parse(text))) {
    assert.deepEqual(play(line.received), line.screen, line.case);
  }
});
