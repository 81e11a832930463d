// Each rank's time as a stacked bar. Neighbours share a bar when there are many.

import { fitted, freshCanvas } from "./canvas.js";
import { BLUE, GREEN, ORANGE, PINK, SKY } from "./colours.js";
import { box, legend, note } from "./dom.js";
import { percent, seconds } from "./format.js";
import { go } from "./place.js";
import { hideTip, showTip } from "./tooltip.js";

/** @typedef {import("./api.js").Row} Row */

/** @type {[label: string, colour: string, value: (row: Row) => number][]} */
const PARTS = [
  ["computing", BLUE, (row) => row.compute_s],
  ["waiting for others", ORANGE, (row) => row.wait_s ?? 0],
  ["other time in MPI", PINK, (row) => row.mpi_s ?? 0],
];
/** Shown only where a run has them. @type {typeof PARTS} */
const OCCASIONAL = [
  ["I/O", GREEN, (row) => row.io_s ?? 0],
  ["start-up", "#7d8590", (row) => row.startup_s ?? 0],
];
/** @type {(typeof PARTS)[number]} */
const UNDIVIDED = [
  "in MPI, waiting or not",
  SKY,
  (row) => (row.wait_s === null ? row.in_mpi_s : 0),
];
const MOST_BARS = 128;
const [LEFT, TOP, TALL, BOTTOM] = [68, 10, 162, 28];

/** No part is shown as 0 where the trace cannot tell it. @param {Row[]} ranks */
export function partsOf(ranks) {
  const unknown = ranks.filter((row) => row.wait_s === null).length;
  const more = OCCASIONAL.filter(([, , value]) => ranks.some((row) => value(row) > 0));
  if (unknown === 0) return [...PARTS, ...more];
  return [...(unknown === ranks.length ? [PARTS[0]] : PARTS), UNDIVIDED, ...more];
}

/** @param {Row[]} ranks */
function doubt(ranks) {
  const why = ranks.find((row) => row.note)?.note;
  return why && note(why);
}

/** @param {import("./page.js").Page} page @param {Row[]} ranks the rows of the balance table */
export function balanceChart(page, ranks) {
  if (ranks.length === 0)
    return note("No rank makes an MPI call here, so there is no computing to tell from waiting.");
  const parts = partsOf(ranks);
  const size = Math.ceil(ranks.length / MOST_BARS);
  // A mean would hide the one rank that holds the others up.
  const bars = [...Map.groupBy(ranks, (_, i) => Math.floor(i / size)).values()].map((members) => {
    const busiest = members.reduce((a, b) => (b.compute_s > a.compute_s ? b : a));
    return {
      first: busiest.rank,
      name:
        busiest.rank +
        (members.length > 1
          ? `, which computes most of ${members[0].rank} … ${members[members.length - 1].rank}`
          : ""),
      times: parts.map(([, , value]) => value(busiest)),
    };
  });
  const most = Math.max(...bars.map(({ times }) => times.reduce((a, b) => a + b))) || 1;
  const surface = page.surface(TOP + TALL + BOTTOM, (holder, width) => {
    const pen = freshCanvas(holder, width, "How each rank spends its time");
    const step = (width - LEFT - 24) / bars.length;
    pen.textAlign = "right";
    [0, 0.5, 1].forEach((share) =>
      pen.fillText(seconds(share * most), LEFT - 8, TOP + TALL * (1 - share)),
    );
    pen.textAlign = "center";
    const every = Math.ceil(64 / step);
    for (let i = 0; i < bars.length; i += every) {
      pen.fillText(
        fitted(pen, bars[i].first, every * step - 6),
        LEFT + (i + 0.5) * step,
        TOP + TALL + 14,
      );
    }
    bars.forEach(({ times }, i) => {
      let top = TOP + TALL;
      times.forEach((time, part) => {
        top -= (time / most) * TALL;
        pen.fillStyle = parts[part][1];
        pen.fillRect(LEFT + i * step, top, step * 0.85, (time / most) * TALL);
      });
    });
    pen.canvas.onmousemove = (event) => {
      const bar = bars[Math.floor((event.offsetX - LEFT) / step)];
      showTip(
        event,
        bar && [bar.name, ...bar.times.map((time, part) => `${parts[part][0]}: ${seconds(time)}`)],
      );
    };
    pen.canvas.onmouseleave = hideTip;
    pen.canvas.style.cursor = "pointer";
    pen.canvas.onclick = (event) =>
      go({ rank: bars[Math.floor((event.offsetX - LEFT) / step)]?.first });
  });
  return box(
    "chart",
    surface,
    legend(parts.map(([label, colour]) => [label, colour])),
    size > 1 &&
      note(
        `Of each ${size} ranks, the bar shows the one that computes most. Click it for its functions.`,
      ),
    doubt(ranks),
  );
}

/** The time of all ranks together as one bar. @param {Row[]} ranks the rows of the balance table */
export function timeSplit(ranks) {
  const parts = partsOf(ranks);
  const times = parts.map(([, , value]) => ranks.reduce((sum, row) => sum + value(row), 0));
  const total = times.reduce((a, b) => a + b);
  if (!total) return undefined;
  const bars = parts.map(([, colour], i) => {
    const part = box("");
    part.style.flex = `${times[i] / total}`;
    part.style.background = colour;
    return part;
  });
  return [
    box("split", ...bars),
    legend(parts.map(([label, colour], i) => [`${percent(times[i] / total)} ${label}`, colour])),
    doubt(ranks),
  ];
}
