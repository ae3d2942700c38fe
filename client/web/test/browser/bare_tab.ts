// A tab that Playwright does not manage. Its own always count as visible and focused, so Chromium
// never hides or freezes them. This one is driven through the DevTools protocol alone.

import type { CDPSession } from "playwright-core";

export class BareTab {
  private lastId = 0;
  private readonly answers = new Map<number, (result: unknown) => void>();

  private constructor(
    private readonly browser: CDPSession,
    private readonly targetId: string,
    private readonly sessionId: string,
  ) {
    browser.on("Target.receivedMessageFromTarget", (event) => {
      const { id, result } = JSON.parse(event.message);
      if (event.sessionId === sessionId) this.answers.get(id)?.(result);
    });
  }

  /** It opens in front of the others. */
  static async open(browser: CDPSession, url: string): Promise<BareTab> {
    const { targetId } = await browser.send("Target.createTarget", { url });
    const { sessionId } = await browser.send("Target.attachToTarget", { targetId, flatten: false });
    return new BareTab(browser, targetId, sessionId);
  }

  send(method: string, params: object = {}): Promise<unknown> {
    const id = ++this.lastId;
    const message = JSON.stringify({ id, method, params });
    return new Promise((resolve, reject) => {
      this.answers.set(id, resolve);
      this.browser
        .send("Target.sendMessageToTarget", { sessionId: this.sessionId, message })
        .catch(reject);
    });
  }

  async evaluate(expression: string): Promise<unknown> {
    const answer = await this.send("Runtime.evaluate", { expression, returnByValue: true });
    return (answer as { result: { value: unknown } } | undefined)?.result.value;
  }

  holdRight() {
    return this.send("Input.dispatchKeyEvent", { type: "keyDown", code: "KeyD", key: "d" });
  }

  bringToFront() {
    return this.browser.send("Target.activateTarget", { targetId: this.targetId });
  }

  close() {
    return this.browser.send("Target.closeTarget", { targetId: this.targetId });
  }
}
