// Headline figures.

import { box, el } from "./dom.js";

/** @param {[label: string, value: string][]} figures */
export function tiles(figures) {
  return box(
    "tiles",
    ...figures.map(([label, value]) => box("tile", el("span", {}, label), el("b", {}, value))),
  );
}

/** @param {import("./api.js").Summary} run */
export function statusBadge({ status, progress }) {
  const share = progress === null ? "" : ` ${Math.floor(progress * 100)}%`;
  return el("span", { className: `badge ${status}` }, status + share);
}
