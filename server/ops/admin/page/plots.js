// A few figures, each with its last two minutes.

import { byId, make } from "./dom.js";

const HISTORY = 120;
const SVG = "http://www.w3.org/2000/svg";

export function kilobytesPerSecond(now, before) {
  const bytes = before ? now.sent_bytes - before.sent_bytes : 0;
  return bytes > 0 ? bytes / 1000 / (now.received_s - before.received_s) : 0;
}

const plots = [
  { title: "Tick, 99th percentile", unit: " ms", digits: 2, read: (now) => now.tick_p99_ms },
  { title: "Players", unit: "", digits: 0, read: (now) => now.players },
  { title: "Actors", unit: "", digits: 0, read: (now) => now.actors },
  { title: "Sent", unit: " kB/s", digits: 1, read: kilobytesPerSecond },
].map((plot) => {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", `0 0 ${HISTORY - 1} 1`);
  svg.setAttribute("preserveAspectRatio", "none");
  const line = svg.appendChild(document.createElementNS(SVG, "polyline"));
  const output = make("output", { ariaLive: "off" });
  byId("plots").append(make("figure", {}, make("figcaption", {}, plot.title), output, svg));
  return { ...plot, line, output, values: [] };
});

/** With nothing before, they start afresh. */
export function extendPlots(now, before) {
  for (const plot of plots) {
    const value = plot.read(now, before);
    plot.values = [...(before ? plot.values : []), value].slice(-HISTORY);
    const top = Math.max(...plot.values) * 1.1 || 1;
    const step = (HISTORY - 1) / Math.max(plot.values.length - 1, 1);
    plot.line.setAttribute("points", plot.values.map((y, i) => `${i * step},${1 - y / top}`).join(" "));
    plot.output.textContent = value.toFixed(plot.digits) + plot.unit;
  }
}
