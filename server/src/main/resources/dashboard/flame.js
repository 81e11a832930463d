// Call paths as a flame graph: callers above what they call, as wide as their time.

import { functionColour, shareOutColours } from "./colours.js";
import { box, el, note } from "./dom.js";
import { counted, percent, seconds } from "./format.js";
import { toLongestCall } from "./leads.js";
import { shortName } from "./names.js";
import { hideTip, showTip } from "./tooltip.js";

/** @typedef {import("./api.js").Row} Row */

/** @param {Row[]} frames the rows of the flame table @param {string | undefined} rank */
export function flameGraph(frames, rank) {
  if (frames.length === 0) return [];
  shareOutColours(
    frames.toSorted((a, b) => b.inclusive_s - a.inclusive_s).map((frame) => frame.function),
  );
  const total = frames.reduce((sum, frame) => sum + (frame.depth ? 0 : frame.inclusive_s), 0);
  /** For each depth, where its next frame goes, and the time of that frame's caller. */
  const open = [{ holder: box("frames"), time: total }];
  for (const frame of frames) {
    const inner = box("frames");
    const drawn = box("flame", bar(frame, total, rank), inner);
    drawn.style.width = `${(100 * frame.inclusive_s) / open[frame.depth].time}%`;
    open[frame.depth].holder.append(drawn);
    open[frame.depth + 1] = { holder: inner, time: frame.inclusive_s };
  }
  return [
    open[0].holder,
    note(
      `Each function lies below its caller${rank ? "" : ", summed over all ranks"}. The hatched part is waiting for another rank. A click opens the longest call.`,
    ),
  ];
}

/** @param {Row} frame @param {number} total @param {string | undefined} rank */
function bar(frame, total, rank) {
  const { inclusive_s, wait_s, samples } = frame;
  const lines = [
    frame.function,
    `${seconds(inclusive_s)}, or ${percent(inclusive_s / total)} of all time`,
    wait_s > 0 && `of which ${seconds(wait_s)} waiting`,
    samples > 0 && counted(samples, "sample"),
    frame.note,
  ].filter(Boolean);
  const link = el(
    "a",
    {
      href: toLongestCall({ function: frame.path_function, path_id: frame.path_id, rank }),
      ariaLabel: lines.join(", "),
      onpointermove: (event) => showTip(event, lines),
      onpointerleave: hideTip,
    },
    shortName(frame.function),
  );
  link.style.backgroundColor = functionColour(frame.function);
  link.style.setProperty("--waiting", `${(100 * (wait_s ?? 0)) / inclusive_s}%`);
  return link;
}
