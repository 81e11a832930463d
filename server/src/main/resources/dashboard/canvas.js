// What the drawings on a canvas share.

import { heat, themed } from "./colours.js";
import { box, el } from "./dom.js";

/** @typedef {CanvasRenderingContext2D} Pen */

/**
 * Puts a sharp, empty canvas in the holder.
 * @param {HTMLElement} holder @param {number} width @param {string} label for screen readers
 */
export function freshCanvas(holder, width, label) {
  const height = holder.clientHeight;
  const canvas = el("canvas", {
    width: Math.round(width * devicePixelRatio),
    height: Math.round(height * devicePixelRatio),
    role: "img",
    ariaLabel: label,
  });
  canvas.style.width = `${width}px`;
  canvas.style.height = `${height}px`;
  holder.replaceChildren(canvas);
  const pen = /** @type {Pen} */ (canvas.getContext("2d"));
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "11px system-ui, sans-serif";
  pen.textBaseline = "middle";
  pen.fillStyle = themed("muted");
  return pen;
}

/** Shortens text in the middle, since names tend to differ at their ends. @param {Pen} pen @param {string} text @param {number} width */
export function fitted(pen, text, width) {
  let shown = text;
  for (
    let kept = Math.min(text.length >> 1, 40);
    kept > 0 && pen.measureText(shown).width > width;
    kept--
  ) {
    shown = `${text.slice(0, kept)}…${text.slice(-kept)}`;
  }
  return shown;
}

/** The key to a heat map. @param {string} least @param {string} most */
export function heatKey(least, most) {
  const ramp = el("i", { className: "ramp" });
  ramp.style.background = `linear-gradient(to right, ${[0, 0.25, 0.5, 0.75, 1].map(heat).join()})`;
  return box("legend", el("span", {}, least, ramp, most));
}

/** The name of a row of the axis table. @param {import("./api.js").Row} group @returns {string} */
export function groupName({ first_rank, last_rank }) {
  return first_rank === last_rank ? first_rank : `${first_rank} … ${last_rank}`;
}

/** The span parameter that opens a row of the axis table. @param {import("./api.js").Row} group */
export function groupSpan({ position, members }) {
  return `${position}-${position + members - 1}`;
}
