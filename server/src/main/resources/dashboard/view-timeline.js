// Each rank's calls, with the messages and the critical path over them.

import { report } from "./api.js";
import { fitted, groupName, groupSpan } from "./canvas.js";
import { functionColour, themed } from "./colours.js";
import { el, legend, note } from "./dom.js";
import { count, counted, instant, seconds, show } from "./format.js";
import { decode } from "./picture.js";
import { changed, go } from "./place.js";
import { stripChart } from "./strips.js";
import { table } from "./table.js";

/** @typedef {import("./api.js").Row} Row */
/** @typedef {import("./canvas.js").Pen} Pen */
/** @typedef {import("./page.js").Page} Page */
/** @typedef {import("./strips.js").Scales} Scales */

const IN_LEGEND = 16;
const MOST_WITH_HEADS = 600;
/** With more messages than this in the range, arrows start switched off: they would hide the calls. */
const CROWD = 20_000;

/** @param {Page} page */
export function timelineView(page) {
  const { place, summary } = page;
  const share = report ? 1 : Math.min(1, (page.to - page.from) / summary.duration_s || 1);
  const crowded = summary.messages * share > CROWD;
  const arrows = place.arrows ? place.arrows === "on" : !crowded;
  const path = place.path !== "off";
  /** @param {string} label @param {string} name @param {boolean} checked */
  const toggle = (label, name, checked) =>
    el(
      "label",
      {},
      el("input", {
        type: "checkbox",
        checked,
        onchange: () => go({ [name]: checked ? "off" : "on" }),
      }),
      label,
    );
  const tools = [
    place.span && el("a", { href: changed({ span: undefined }) }, "All ranks"),
    !(report && crowded) && toggle("Messages", "arrows", arrows),
    toggle("Critical path", "path", path),
  ];
  const onPath = async () => [
    table(page, await page.ask("critical_path"), {
      by: "time_s",
      bar: "share",
      empty:
        summary.status === "running"
          ? "The path is known when the run has ended."
          : "No path is known.",
    }),
  ];
  // A simulation ends the moment it deadlocks, so the calls that hang may fill no pixel.
  const hung =
    summary.status !== "running" &&
    summary.anomalies.some(({ kind }) => kind === "unfinished_call");
  const neverLeft = async () => {
    const answer = await page.ask("current");
    return answer.rows.length > 0 ? [table(page, answer)] : undefined;
  };
  return [
    page.panel("Timeline", () => timeline(page, arrows, path), { tools }),
    hung && page.panel("Calls that were open at the end", neverLeft),
    page.panel("What the critical path is spent on", onPath),
  ];
}

/** @param {Page} page @param {boolean} withArrows @param {boolean} withPath */
async function timeline(page, withArrows, withPath) {
  const { span } = page.place;
  const [groups, pixels, arrows, path] = await Promise.all([
    page.rows("axis", { of: "lanes", span }),
    page.rows("timeline", { span }),
    withArrows ? page.rows("arrows", { span }) : [],
    withPath ? page.rows("timeline_path", { span }) : [],
  ]);
  if (groups.length === 0) return [note("No ranks here.")];
  const { spans, functions } = decode(pixels);
  const colours = new Map(functions.map((name) => [name, functionColour(page.summary.run, name)]));
  const threaded = groups.some((group, row) => group.first_rank === groups[row + 1]?.first_rank);
  const labels = groups.map(
    (group) => groupName(group) + (threaded && group.lane ? ` ${group.lane}` : ""),
  );
  const rowHeight = Math.max(9, Math.min(44, Math.floor(520 / groups.length)));
  const step = (page.to - page.from) / 1000;
  const chart = stripChart(page, {
    title: "The calls of each rank over time",
    labels,
    rowHeight,
    paint(pen, scales) {
      paintCalls(pen, scales, spans, colours, rowHeight);
      paintArrows(pen, scales, arrows);
      paintPath(pen, scales, path);
    },
    describe(row, time, point, scales) {
      const arrow = arrows.find((arrow) => distance(point, ends(arrow, scales)) < 3);
      if (arrow) return describeArrow(arrow, step);
      const call = spans.find((span) => span.row === row && span.from <= time && time < span.to);
      return [
        call?.name ?? "Outside traced calls",
        `${labels[row]} at ${instant(time, step)}`,
        ...(call ? [`for about ${seconds(call.to - call.from)}`] : []),
      ];
    },
    open(row) {
      if (groups[row].members > 1) go({ span: groupSpan(groups[row]) });
    },
  });
  const messages = arrows.reduce((sum, arrow) => sum + arrow.messages, 0);
  const hints = [
    "Drag to zoom. Each pixel shows the function that fills most of it.",
    groups[0].members > 1 && `A row holds up to ${groups[0].members} lanes; click it to open them.`,
    messages > arrows.length &&
      `${count(arrows.length)} arrows stand for ${counted(messages, "message")}.`,
    !withArrows &&
      !page.place.arrows &&
      (report
        ? "Arrows for this many messages need “echogram serve”."
        : "Messages appear as you zoom in."),
  ];
  /** @type {[string, string][]} */
  const key = [["outside traced calls", themed("blank")], ...[...colours].slice(0, IN_LEGEND)];
  if (path.length > 0) key.push(["critical path", themed("path")]);
  return [chart, legend(key), note(hints.filter(Boolean).join(" "))];
}

/**
 * @param {Pen} pen @param {Scales} scales @param {import("./picture.js").Span[]} spans
 * @param {Map<string, string>} colours @param {number} rowHeight
 */
function paintCalls(pen, { x, y }, spans, colours, rowHeight) {
  pen.textAlign = "center";
  for (const { name, row, from, to } of spans) {
    const left = Math.round(x(from));
    const width = Math.max(1, Math.round(x(to)) - left);
    pen.fillStyle = colours.get(name) ?? "";
    pen.fillRect(left, y(row), width, rowHeight - 1);
    if (width > 70 && rowHeight > 14) {
      pen.fillStyle = "#10151c";
      pen.fillText(fitted(pen, name, width - 8), left + width / 2, y(row) + 8);
    }
  }
}

/** An end outside the rows shown lies above them. @param {Row} arrow @param {Scales} scales */
function ends({ sent_s, received_s, sender_group, receiver_group }, { x, y }) {
  return [x(sent_s), y((sender_group ?? -1) + 0.5), x(received_s), y((receiver_group ?? -1) + 0.5)];
}

/** From a point to a line between two others. @param {{x: number, y: number}} point @param {number[]} line */
function distance({ x, y }, [x0, y0, x1, y1]) {
  const [dx, dy] = [x1 - x0, y1 - y0];
  const along = Math.max(
    0,
    Math.min(1, ((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy || 1)),
  );
  return Math.hypot(x0 + along * dx - x, y0 + along * dy - y);
}

/** @param {Pen} pen @param {Scales} scales @param {Row[]} arrows */
function paintArrows(pen, scales, arrows) {
  pen.strokeStyle = pen.fillStyle = themed("text");
  pen.globalAlpha = Math.max(0.1, Math.min(0.7, 130 / arrows.length));
  for (const arrow of arrows) {
    const [x0, y0, x1, y1] = ends(arrow, scales);
    const angle = Math.atan2(y1 - y0, x1 - x0);
    pen.beginPath();
    pen.moveTo(x0, y0);
    pen.lineTo(x1, y1);
    pen.stroke();
    if (arrows.length > MOST_WITH_HEADS) continue;
    pen.beginPath();
    pen.moveTo(x1, y1);
    [-0.4, 0.4].forEach((turn) =>
      pen.lineTo(x1 - 7 * Math.cos(angle + turn), y1 - 7 * Math.sin(angle + turn)),
    );
    pen.fill();
  }
  pen.globalAlpha = 1;
}

/** @param {Pen} pen @param {Scales} scales @param {Row[]} steps */
function paintPath(pen, { x, y }, steps) {
  const line = new Path2D();
  for (const { start_s, end_s, group } of steps) {
    line.lineTo(x(start_s), y((group ?? -1) + 0.5));
    line.lineTo(x(end_s), y((group ?? -1) + 0.5));
  }
  pen.lineJoin = "round";
  pen.strokeStyle = themed("path");
  pen.lineWidth = steps.length > 200 ? 1 : 2;
  pen.stroke(line);
}

/** @param {Row} arrow @param {number} step */
function describeArrow(arrow, step) {
  return [
    `${arrow.sender} → ${arrow.receiver}`,
    `sent at ${instant(arrow.sent_s, step)}`,
    `latency: ${seconds(arrow.received_s - arrow.sent_s)}`,
    `bytes: ${show("bytes", arrow.bytes)}`,
    ...(arrow.messages > 1 ? [`the slowest of ${count(arrow.messages)} here`] : []),
  ];
}
