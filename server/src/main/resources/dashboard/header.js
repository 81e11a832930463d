// The bar on top: the run, its views, and the range of time.

import { report } from "./api.js";
import { box, button, el } from "./dom.js";
import { instant, seconds } from "./format.js";
import { go, narrow, viewLink } from "./place.js";
import { sourceTrouble } from "./sources.js";
import { statusBadge } from "./tiles.js";

/** @typedef {import("./page.js").Page} Page */

const TABS = ["Overview", "Matrix", "Timeline", "Network", "Ranks", "Compare"];

/** @param {string} view @param {Page} [page] */
export function header(view, page) {
  const brand = el(
    "a",
    { className: "brand", href: report ? "#" : "#view=runs", title: "All runs" },
    "Echogram",
  );
  if (!page) return [box("line", brand)];
  const { summary } = page;
  const current = view === "link" ? "matrix" : view;
  const tabs = TABS.map((name) =>
    el(
      "a",
      { href: viewLink(name.toLowerCase()), ariaCurrent: `${name.toLowerCase() === current}` },
      name,
    ),
  );
  const remark = report
    ? "A report of the whole run. Zooming magnifies its charts; tables for a range need “echogram serve”."
    : sourceTrouble(summary);
  return [
    box(
      "line",
      brand,
      el("h1", { title: summary.trace }, summary.run),
      statusBadge(summary),
      el("span", { className: "note" }, remark),
    ),
    box("line", el("nav", {}, ...tabs), range(page)),
  ];
}

/** @param {Page} page */
function range({ from, to, narrowed, summary }) {
  const span = to - from;
  const whole = () => go({ from: undefined, to: undefined });
  /** Keeps a range of this length within the run. @param {number} start @param {number} length */
  const move = (start, length) => {
    const first = Math.max(summary.start_s, Math.min(start, summary.end_s - length));
    if (length >= summary.duration_s) whole();
    else narrow(first, first + length);
  };
  /** @param {string} sign @param {string} name @param {() => void} act @param {boolean} disabled */
  const control = (sign, name, act, disabled) =>
    Object.assign(button(sign, act, disabled), { title: name, ariaLabel: name });
  const text = narrowed
    ? `${instant(from, span / 100)} to ${instant(to, span / 100)} (${seconds(span)})`
    : "Drag over a chart to narrow every view";
  return box(
    "range",
    el("span", { className: narrowed ? "" : "note" }, text),
    control("‹", "Earlier", () => move(from - span / 2, span), !narrowed),
    control("›", "Later", () => move(from + span / 2, span), !narrowed),
    control("+", "Zoom in", () => narrow(from + span / 3, to - span / 3), false),
    control("−", "Zoom out", () => move(from - span, span * 3), !narrowed),
    button("Whole run", whole, !narrowed),
  );
}
