// Labelled rows over trace time on a canvas, with dragging to zoom: the frame of the timeline and
// of the network's heat map.

import { fitted, freshCanvas } from "./canvas.js";
import { themed } from "./colours.js";
import { box } from "./dom.js";
import { instant } from "./format.js";
import { go } from "./place.js";
import { hideTip, showTip } from "./tooltip.js";

/** @typedef {import("./canvas.js").Pen} Pen */
/** Where a time, the top of a row, and the two sides of the plot are. @typedef {{x: (time: number) => number, y: (row: number) => number, plot: number[]}} Scales */
/** @typedef {{x: number, y: number, shiftKey: boolean}} Pointer */
/**
 * @typedef {object} Strips
 * @property {string} title
 * @property {string[]} labels
 * @property {number} rowHeight
 * @property {(pen: Pen, scales: Scales) => void} paint
 * @property {(row: number, time: number, pointer: Pointer, scales: Scales) => string[] | undefined} describe
 * @property {(row: number, time: number, pointer: Pointer, scales: Scales) => void} [open] on a click
 * @property {(row: number) => void} [openLabel] on a click on its label
 */

const AXIS = 24;
const LEAST_DRAG = 4;

/** A wheel's turns are gathered for this long before the view is asked for. */
const WHEEL_MS = 120;

/** @param {import("./page.js").Page} page @param {Strips} strips */
export function stripChart(page, strips) {
  const { labels, rowHeight } = strips;
  const height = labels.length * rowHeight;
  return page.surface(AXIS + height, (holder, width) => {
    const pen = freshCanvas(holder, width, strips.title);
    const left = Math.min(
      width / 4,
      Math.max(...labels.map((label) => pen.measureText(label).width)) + 12,
    );
    const perSecond = (width - left) / (page.to - page.from);
    /** @type {Scales} */
    const scales = {
      x: (time) => left + (time - page.from) * perSecond,
      y: (row) => AXIS + row * rowHeight,
      plot: [left, width],
    };
    const timeAt = (/** @type {number} */ x) =>
      page.from + (Math.max(left, Math.min(width, x)) - left) / perSecond;
    const rowAt = (/** @type {number} */ y) => Math.floor((y - AXIS) / rowHeight);

    pen.textAlign = "right";
    const every = Math.ceil(13 / rowHeight);
    labels.forEach((label, row) => {
      if (row % every === 0)
        pen.fillText(fitted(pen, label, left - 10), left - 8, scales.y(row + 0.5));
    });
    drawTicks(pen, page, scales, width);
    pen.beginPath();
    pen.rect(left, AXIS, width - left, height);
    pen.clip();
    pen.fillStyle = themed("blank");
    labels.forEach((_, row) => pen.fillRect(left, scales.y(row), width, rowHeight - 1));
    strips.paint(pen, scales);

    const { canvas } = pen;
    const selection = box("selection");
    holder.append(selection);
    /** @type {number | undefined} */
    let anchor;
    canvas.onpointerdown = (event) => {
      if (event.button !== 0) return;
      anchor = event.offsetX;
      canvas.setPointerCapture(event.pointerId);
    };
    canvas.onpointermove = (event) => {
      const { offsetX: x, offsetY: y, shiftKey } = event;
      if (anchor !== undefined) {
        selection.style.left = `${Math.min(anchor, x)}px`;
        selection.style.width = `${Math.abs(anchor - x)}px`;
      }
      const inside = anchor === undefined && x >= left && rowAt(y) in labels;
      showTip(
        event,
        inside ? strips.describe(rowAt(y), timeAt(x), { x, y, shiftKey }, scales) : undefined,
      );
    };
    canvas.onpointerup = ({ offsetX: x, offsetY: y, shiftKey }) => {
      if (anchor === undefined) return;
      const [from, to] = [timeAt(Math.min(anchor, x)), timeAt(Math.max(anchor, x))];
      if ((to - from) * perSecond >= LEAST_DRAG) go(page.range(from, to));
      else if (rowAt(y) in labels && x < left && strips.openLabel) strips.openLabel(rowAt(y));
      else if (rowAt(y) in labels) strips.open?.(rowAt(y), timeAt(x), { x, y, shiftKey }, scales);
      anchor = undefined;
    };
    let [start, length, timer] = [page.from, page.to - page.from, 0];
    canvas.onwheel = (event) => {
      // By itself the wheel scrolls the page. A pinch comes with Ctrl.
      const zooms = event.ctrlKey || event.metaKey;
      const pans = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
      if (event.offsetX < left || !(zooms || pans)) return;
      event.preventDefault();
      const scale = event.deltaMode === event.DOM_DELTA_PIXEL ? 1 : 30;
      const sideways = event.shiftKey ? event.deltaX + event.deltaY : event.deltaX;
      const factor = zooms ? Math.exp((scale * event.deltaY) / 300) : 1;
      start +=
        (length * (scale * sideways + (event.offsetX - left) * (1 - factor))) / (width - left);
      length *= factor;
      clearTimeout(timer);
      timer = setTimeout(() => page.signal.aborted || page.show(start, length), WHEEL_MS);
    };
    canvas.onpointerleave = canvas.onpointercancel = () => {
      anchor = undefined;
      selection.style.width = "0";
      hideTip();
    };
  });
}

/** @param {Pen} pen @param {{from: number, to: number}} range @param {Scales} scales @param {number} width */
function drawTicks(pen, { from, to }, scales, width) {
  const rough = ((to - from) * 110) / width;
  const decade = 10 ** Math.floor(Math.log10(rough));
  const step = Math.max(
    1e-9,
    decade * ([1, 2, 5].find((factor) => factor * decade >= rough) ?? 10),
  );
  pen.textAlign = "left";
  for (let i = 0; i <= (to - from) / step; i++) {
    const time = (Math.ceil(from / step) + i) * step;
    const label = instant(time, step);
    const x = Math.round(scales.x(time));
    pen.fillRect(x, 6, 1, AXIS - 8);
    if (x + 5 + pen.measureText(label).width < width) pen.fillText(label, x + 5, 12);
  }
}
