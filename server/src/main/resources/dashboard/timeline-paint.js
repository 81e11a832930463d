// Draws the timeline: calls, messages, the critical path, and what is selected.

import { fitted } from "./canvas.js";
import { functionColour, themed } from "./colours.js";
import { shortName } from "./names.js";

/** @typedef {import("./api.js").Row} Row */
/** @typedef {import("./canvas.js").Pen} Pen */
/** @typedef {import("./strips.js").Scales} Scales */

const MOST_WITH_HEADS = 600;
const MOST_BOLD_STEPS = 80;
const INK = "#10151c";

/**
 * What fills each pixel, and over that the calls that are known one by one, with their edges.
 * @param {Pen} pen @param {Scales} scales @param {import("./picture.js").Span[]} spans
 * @param {Row[]} calls @param {string | undefined} sought a function that the others fade beside
 */
export function paintCalls(pen, { x, y, plot }, spans, calls, sought) {
  const height = y(1) - y(0) - 1;
  // A caller has few pixels of its own, and all else would fade for nothing.
  const filled = (/** @type {{from: number, to: number}[]} */ some) =>
    some.reduce((sum, { from, to }) => sum + to - from, 0);
  const faded = filled(spans.filter(({ name }) => name === sought)) > filled(spans) / 50;
  const edge = themed("card");
  for (const { name, row, from, to } of spans) {
    const left = Math.round(x(from));
    const width = Math.max(1, Math.round(x(to)) - left);
    pen.globalAlpha = faded && name !== sought ? 0.45 : 1;
    pen.fillStyle = functionColour(name);
    pen.fillRect(left, y(row), width, height);
    if (width > 5) {
      pen.fillStyle = edge;
      pen.fillRect(left, y(row), 1, height);
    }
  }
  pen.globalAlpha = 1;
  for (const call of calls) {
    const [left, right] = [Math.round(x(call.start_s)), Math.round(x(call.end_s))];
    if (right - left >= 3) {
      pen.fillStyle = edge;
      pen.fillRect(left, y(call.group), 1, height);
      pen.fillRect(right, y(call.group), 1, height);
    }
  }
  pen.textAlign = "left";
  for (const { name, row, from, to } of height > 13 ? spans : []) {
    const [left, right] = [Math.max(plot[0], x(from)), Math.min(plot[1], x(to))];
    if (right - left > 70) {
      const text = fitted(pen, shortName(name), right - left - 8);
      pen.fillStyle = faded && name !== sought ? themed("text") : INK;
      pen.fillText(text, left + 4, y(row) + 8);
    }
  }
  for (const call of calls.filter((call) => x(call.end_s) - x(call.start_s) < 1)) {
    const left = Math.min(Math.round(x(call.start_s)), pen.canvas.clientWidth - 2);
    pen.fillStyle = functionColour(call.function);
    pen.fillRect(left, y(call.group), 2, height);
    pen.fillStyle = themed("text");
    pen.fillRect(left, y(call.group), 2, 3);
  }
}

/** An end outside the rows shown lies above them. @param {Row} arrow @param {Scales} scales */
function ends({ sent_s, received_s, sender_group, receiver_group }, { x, y }) {
  return [x(sent_s), y((sender_group ?? -1) + 0.5), x(received_s), y((receiver_group ?? -1) + 0.5)];
}

/** The arrow under a point. @param {Row[]} arrows @param {{x: number, y: number}} point @param {Scales} scales */
export function arrowAt(arrows, { x, y }, scales) {
  return arrows.find((arrow) => {
    const [x0, y0, x1, y1] = ends(arrow, scales);
    const [dx, dy] = [x1 - x0, y1 - y0];
    const along = Math.max(
      0,
      Math.min(1, ((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy || 1)),
    );
    return Math.hypot(x0 + along * dx - x, y0 + along * dy - y) < 3;
  });
}

/** @param {Pen} pen @param {number[]} line @param {number} head its length */
function paintArrow(pen, [x0, y0, x1, y1], head) {
  pen.beginPath();
  pen.moveTo(x0, y0);
  pen.lineTo(x1, y1);
  pen.stroke();
  if (head === 0) return;
  const angle = Math.atan2(y1 - y0, x1 - x0);
  pen.beginPath();
  pen.moveTo(x1, y1);
  [-0.4, 0.4].forEach((turn) =>
    pen.lineTo(x1 - head * Math.cos(angle + turn), y1 - head * Math.sin(angle + turn)),
  );
  pen.fill();
}

/** @param {Pen} pen @param {Scales} scales @param {Row[]} arrows @param {boolean} faint where they cross opened call stacks */
export function paintArrows(pen, scales, arrows, faint) {
  pen.strokeStyle = pen.fillStyle = themed("text");
  pen.globalAlpha = Math.max(0.1, Math.min(faint ? 0.15 : 0.7, 130 / arrows.length));
  arrows.forEach((arrow) =>
    paintArrow(pen, ends(arrow, scales), arrows.length > MOST_WITH_HEADS ? 0 : 7),
  );
  pen.globalAlpha = 1;
}

/** @param {Pen} pen @param {Scales} scales @param {Row[]} steps */
export function paintPath(pen, { x, y, plot }, steps) {
  const [line, stays] = [new Path2D(), new Path2D()];
  for (const { start_s, end_s, group } of steps) {
    const middle = y((group ?? -1) + 0.5);
    line.lineTo(x(start_s), middle);
    line.lineTo(x(end_s), middle);
    stays.moveTo(x(start_s), middle);
    stays.lineTo(x(end_s), middle);
  }
  pen.lineJoin = "round";
  // Many changes of rank would hide the calls, so they are then only hinted at.
  const crowded =
    steps.filter((step) => x(step.end_s) > plot[0] && x(step.start_s) < plot[1]).length >
    MOST_BOLD_STEPS;
  /** @param {Path2D} path @param {string} colour @param {number} width */
  const stroke = (path, colour, width) => {
    pen.strokeStyle = themed(colour);
    pen.lineWidth = width;
    pen.stroke(path);
  };
  if (crowded) stroke(line, "path", 0.3);
  // A casing sets the line off from the colour of any function.
  stroke(crowded ? stays : line, "card", 5);
  stroke(crowded ? stays : line, "path", 2.5);
}

/**
 * @param {Pen} pen @param {Scales} scales @param {Row[]} groups the rows of the picture
 * @param {import("./selection.js").Selected} selection
 */
export function paintSelection(pen, scales, groups, { call, message, messages }) {
  const { x, y } = scales;
  /** @param {string} rank @param {Row} [on] a call, for its lane and depth */
  const rowOf = (rank, on) =>
    groups.find(
      (group) =>
        group.members === 1 &&
        group.first_rank === rank &&
        (!on || (group.lane === on.lane && (group.depth ?? on.depth) === on.depth)),
    )?.group;
  pen.strokeStyle = pen.fillStyle = themed("text");
  pen.lineWidth = 2.5;
  const row = call && rowOf(call.rank, call);
  if (call && row !== undefined) {
    const left = Math.max(-9, x(call.start_s) - 1);
    pen.strokeRect(
      left,
      y(row) + 1,
      Math.max(4, Math.min(pen.canvas.width, x(call.end_s)) - left + 1),
      y(1) - y(0) - 3,
    );
  }
  for (const each of message ? [message] : messages) {
    paintArrow(
      pen,
      ends(
        { sender_group: rowOf(each.sender), receiver_group: rowOf(each.receiver), ...each },
        scales,
      ),
      11,
    );
  }
}
