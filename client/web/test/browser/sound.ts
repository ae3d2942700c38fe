// What the page sends to the loudspeakers, as two AnalyserNodes hear it.

import assert from "node:assert/strict";
import type { BareTab } from "./bare_tab";
import { type Stage, until } from "./stage";

const SCENE = `
world: {size: [20000, 20000]}
sounds: {click: loud.wav}
actors:
  - {at: [10000, 10000], player_start: {spread: 0}}
  - {at: [6000, 10000], script: noisy.lua}`;

// The first press of E starts howls on the left. The second plays all it can, everywhere.
const SCRIPT = `return {
  begin_play = function(self) self.uses = 0 self:every(0.1, "sound") end,
  use = function(self) self.uses = self.uses + 1 end,
  sound = function(self)
    if self.uses == 1 then self:act("play", { sound = "howl" }) end
    for i = 1, self.uses == 2 and 20 or 0 do world.act("play", { sound = "click" }) end
  end }`;

/** Two seconds of the highest sample that there is. */
const LOUD_WAV = Buffer.concat([
  Buffer.from("RIFF\xa4\x3e\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x40\x1f\0\0", "latin1"),
  Buffer.from("\x01\0\x08\0data\x80\x3e\0\0", "latin1"),
  Buffer.alloc(16000, 255),
]);

const TAP = `{
  const connect = AudioNode.prototype.connect;
  AudioNode.prototype.connect = function (to, ...rest) {
    if (to === this.context.destination) {
      window.audio = this.context;
      const sides = connect.call(this, new ChannelSplitterNode(audio));
      window.ears = [0, 1].map((side) =>
        connect.call(sides, new AnalyserNode(audio, { fftSize: 32768 }), side));
    }
    return connect.call(this, to, ...rest);
  };
}`;

/** Each side's highest sample of the last moment. */
const listen = async (tab: BareTab) =>
  (await tab.evaluate(`(window.ears ?? []).map((ear) => {
    const samples = new Float32Array(ear.fftSize);
    ear.getFloatTimeDomainData(samples);
    return samples.reduce((most, one) => Math.max(most, Math.abs(one)), 0);
  })`)) as [left: number, right: number];

async function press(tab: BareTab, key: string) {
  const code = key === " " ? "Space" : `Key${key.toUpperCase()}`;
  for (const type of ["keyDown", "keyUp"])
    await tab.send("Input.dispatchKeyEvent", { type, code, key });
}

async function soundsArePlayed(stage: Stage) {
  stage.write("noisy.lua", SCRIPT);
  stage.write("loud.wav", LOUD_WAV);
  const { url } = await stage.serve(SCENE);
  const tab = await stage.visitBare(`${url}?name=Ada`);
  const untilTrue = (expression: string) => until(expression, () => tab.evaluate(expression));
  const untilHeard = (what: string, holds: (left: number, right: number) => boolean) =>
    until(what, async () => [await listen(tab)].find((peaks) => holds(...peaks)));
  await untilTrue("!hud.hidden");
  await tab.evaluate(TAP);

  // The tap is in time only if there was no audio before the first press.
  await until("a bark", async () => {
    await press(tab, " ");
    const [left, right] = await listen(tab);
    return left > 0.1 && Math.abs(left - right) < 0.01;
  });
  await press(tab, "e");
  // 40 m away it has a quarter of its level of 0.28, and at most three sound at once.
  const [far] = await untilHeard("howls on the left", (left, right) => left > 5 * right);
  assert.ok(far < 3 * 0.6 * 0.25 * 0.3, `${far}`);
  await press(tab, "e");
  await untilHeard("the scene's own click", (_, right) => right > 0.55);
  const [loudest] = await listen(tab);
  assert.ok(loudest < 1, `${loudest}`);

  await stage.visitBare("about:blank");
  await untilTrue("document.hidden && audio.state === 'suspended'");
  await tab.bringToFront();
  await untilTrue("audio.state === 'running'");
  await press(tab, "m");
  await untilTrue("audio.state === 'suspended'");
  await tab.evaluate("location.reload()");
  await untilTrue("!window.audio && sound.ariaPressed === 'true'");
  await tab.evaluate("sound.click()");
  await untilTrue("sound.ariaPressed === 'false'");
}

async function missingSoundIsExplained(stage: Stage) {
  const { url } = await stage.serve("world: {size: [2000, 2000]}");
  const tab = await stage.visitBare(`${url}?name=Ada`);
  await until("the game", () => tab.evaluate("!hud.hidden"));
  await tab.evaluate("AudioContext.prototype.decodeAudioData = () => Promise.reject()");
  // The line is shown once, and only for a while.
  await tab.evaluate(`window.said = "";
    new MutationObserver(() => { said += lines.textContent; }).observe(lines, { childList: true })`);
  await until("the reason", async () => {
    await press(tab, " ");
    return tab.evaluate("said.includes('cannot play')");
  });
}

export const SOUND_PLAYS = {
  "a browser that cannot decode a sound says so": missingSoundIsExplained,
  "sounds are placed and bounded, and stop when hidden or muted": soundsArePlayed,
};
