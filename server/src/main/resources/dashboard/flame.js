// Call paths as a flame graph: callers above what they call, as wide as their time.

import { functionColour, themed } from "./colours.js";
import { box, el, note } from "./dom.js";
import { percent, seconds } from "./format.js";
import { toFunction } from "./leads.js";

/** @typedef {{name: string, time: number, wait: number | null, inner: Frame[]}} Frame */

/** A frame with less of the whole has no pixel. */
const LEAST = 0.001;

/** @param {import("./api.js").Row[]} paths callers before what they call @param {string | undefined} rank */
export function flameGraph(paths, rank) {
  /** @type {Frame[]} */
  const outermost = [];
  /** @type {Map<string, Frame>} */
  const frames = new Map();
  for (const { path, inclusive_s, wait_s } of paths) {
    let frame = frames.get(path);
    if (!frame) {
      // A name can hold a slash itself.
      let cut = path.lastIndexOf("/");
      while (cut > 0 && !frames.has(path.slice(0, cut))) cut = path.lastIndexOf("/", cut - 1);
      frame = { name: path.slice(cut > 0 ? cut + 1 : 0), time: 0, wait: 0, inner: [] };
      ((cut > 0 && frames.get(path.slice(0, cut))?.inner) || outermost).push(frame);
      frames.set(path, frame);
    }
    frame.time += inclusive_s;
    frame.wait = frame.wait === null || wait_s === null ? null : frame.wait + wait_s;
  }
  const total = outermost.reduce((sum, { time }) => sum + time, 0);
  /** @param {Frame[]} row @param {number} whole @returns {HTMLElement} */
  const draw = (row, whole) =>
    box(
      "frames",
      ...row
        .filter(({ time }) => time >= LEAST * total)
        .map(({ name, time, wait, inner }) => {
          const waits =
            wait === null
              ? ", with waits that the trace cannot tell"
              : wait > 0
                ? `, of which ${seconds(wait)} waiting`
                : "";
          const bar = el(
            "a",
            {
              href: toFunction(name, rank),
              title: `${name}: ${seconds(time)} (${percent(time / total)})${waits}`,
            },
            name,
          );
          bar.style.backgroundColor =
            name === "(computing)" ? themed("muted") : functionColour(name);
          bar.style.setProperty("--waiting", `${(100 * (wait ?? 0)) / time}%`);
          const frame = box("flame", bar, draw(inner, time));
          frame.style.width = `${(100 * time) / whole}%`;
          return frame;
        }),
    );
  if (!total) return [];
  return [
    draw(outermost, total),
    note(
      `Each function lies below its caller${rank ? "" : ", summed over all ranks"}. The hatched part is waiting for another rank.`,
    ),
  ];
}
