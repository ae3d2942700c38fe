// A browser aims a tap's click only once the finger has lifted. By then a message from the server may
// have moved the panel, and the click would miss, or press a neighbour.

/** Gives each tap to the button that it began on. */
export function keepTapsOnTarget() {
  let touched: HTMLElement | null = null;
  const noteTouch = ({ pointerType, target }: PointerEvent) => {
    touched = pointerType === "touch" ? (target as Element).closest("button") : null;
  };
  const redirect = (event: MouseEvent) => {
    const meant = touched;
    touched = null;
    const isFromKeys = event.detail === 0;
    if (!meant || isFromKeys || meant.contains(event.target as Node)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    meant.click();
  };
  addEventListener("pointerdown", noteTouch, { capture: true });
  addEventListener("click", redirect, { capture: true });
}
