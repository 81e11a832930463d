// The bar on top: the run, its views, and the range of time.

import { report } from "./api.js";
import { box, button, el } from "./dom.js";
import { instant, parseTime, seconds } from "./format.js";
import { go, viewLink } from "./place.js";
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
      {
        href: viewLink(
          name.toLowerCase(),
          name === "Compare" ? { from: undefined, to: undefined } : {},
        ),
        ariaCurrent: `${name.toLowerCase() === current}`,
      },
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
    box("line", el("nav", {}, ...tabs), view !== "compare" && range(page)),
  ];
}

/** @param {Page} page */
function range(page) {
  const { from, to, narrowed } = page;
  const span = to - from;
  /** @type {[sign: string, name: string, keys: string[], act: () => void][]} */
  const moves = [
    ["‹", "Earlier", ["ArrowLeft", "a"], () => page.show(from - span / 2, span)],
    ["›", "Later", ["ArrowRight", "d"], () => page.show(from + span / 2, span)],
    ["+", "Zoom in", ["+", "=", "w"], () => page.show(from + span / 3, span / 3)],
    ["−", "Zoom out", ["-", "s"], () => page.show(from - span, span * 3)],
    ["Whole run", "Whole run", ["0"], () => go({ from: undefined, to: undefined })],
  ];
  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    const busy = event.target instanceof Element && event.target.closest("input, select, .scroll");
    if (!busy && !event.ctrlKey && !event.metaKey && !event.altKey)
      moves.find(([, , keys]) => keys.includes(event.key))?.[3]();
  };
  addEventListener("keydown", onKey);
  page.onClose(() => removeEventListener("keydown", onKey));

  const fields = Object.entries({ From: from, To: to }).map(([ariaLabel, time]) =>
    el("input", { ariaLabel, defaultValue: instant(time, span / 1000), size: 11 }),
  );
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    // A field that is left as it is stands for its exact time.
    const [first, last] = fields.map((field, i) =>
      field.value === field.defaultValue ? [from, to][i] : parseTime(field.value),
    );
    fields[1].setCustomValidity(
      first < last ? "" : "Give two times, the earlier first, as in 10 ms and 0.5 s.",
    );
    if (fields[1].reportValidity()) go(page.range(first, last));
  };
  return el(
    "form",
    { className: "range", onsubmit, oninput: () => fields[1].setCustomValidity("") },
    fields[0],
    "to",
    fields[1],
    el("span", { className: "note" }, seconds(span)),
    el("button", { hidden: true }),
    ...moves.map(([sign, name, keys, act]) =>
      Object.assign(button(sign, act, !narrowed && sign !== "+"), {
        title: `${name} (${keys.join(" ")})`,
        ariaLabel: name,
      }),
    ),
  );
}
