// What to fix first in a finished run, and a form to try a change on it.

import { report } from "./api.js";
import { box, el, item, note } from "./dom.js";
import { percent, seconds } from "./format.js";
import { toLongestCall } from "./leads.js";
import { go } from "./place.js";

/** @typedef {import("./page.js").Page} Page */

/** The parameters of the table prediction: each with its label, and an example unless it is a switch. */
const CHANGES = [
  ["speedup", "Faster", "solve=2, rank-3=1.5"],
  ["latency", "Latency", "2us"],
  ["bandwidth", "Bandwidth", "12.5GB/s"],
  ["ideal_network", "Ideal network"],
  ["balanced", "Even work"],
];

/**
 * The two panels, which share one question.
 * @param {Page} page
 */
export function advicePanels(page) {
  const rows = page.rows("fixes");
  return [
    page.panel("What to fix first", async () => fixes(page, await rows), { slow: true }),
    page.panel("Try a change", async () => tryAChange(page, await rows), { slow: true }),
  ];
}

/**
 * @param {Page} page
 * @param {import("./api.js").Row[]} rows
 */
function fixes(page, rows) {
  if (rows.length === 0) return [note("No change that was tried would save 2% of the time.")];
  // A run with errors has its findings to open with.
  if (!rows[0].fix) return page.summary.errors ? undefined : [note(rows[0].note)];
  return [
    ...rows.map((row) =>
      item(
        el("span", { className: "badge complete" }, `−${percent(row.share)}`),
        row.fix,
        [`The run would be ${span(row.gain_min_s, row.gain_max_s, seconds)} shorter.`, row.note],
        row.function && el("a", { href: toLongestCall(row) }, "Open the timeline"),
      ),
    ),
    page.narrowed &&
      note(
        report
          ? "These are the fixes for the whole run."
          : "These are the fixes for the selected range, and the shares are of its length.",
      ),
  ];
}

/**
 * @param {Page} page
 * @param {import("./api.js").Row[]} fixes
 */
async function tryAChange(page, [first]) {
  if (report || (first && !first.fix)) return undefined;
  const fields = CHANGES.map(([name, , example]) =>
    el(
      "input",
      example
        ? { name, placeholder: example, defaultValue: page.place[name] ?? "" }
        : { name, type: "checkbox", checked: Boolean(page.place[name]) },
    ),
  );
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    go(
      Object.fromEntries(
        fields.map(({ name, type, checked, value }) => [
          name,
          type === "checkbox" ? (checked ? "true" : undefined) : value.trim(),
        ]),
      ),
    );
  };
  const form = el(
    "form",
    { className: "fields", onsubmit },
    ...fields.map((field, i) => el("label", {}, CHANGES[i][1], field)),
    el("button", {}, "Predict"),
  );
  const change = Object.fromEntries(CHANGES.map(([name]) => [name, page.place[name]]));
  if (!Object.values(change).some(Boolean)) return [form];
  return [
    form,
    await page.fetch("prediction", change).then(
      ({ rows: [recorded, replayed, predicted] }) =>
        box(
          "result",
          el("p", { className: "verdict" }, verdict(recorded.duration_s, predicted)),
          note(replayed.note),
          note(predicted.note),
        ),
      (error) => {
        if (error.status !== 400) throw error;
        return el("p", { className: "failure" }, error.message);
      },
    ),
  ];
}

/** @param {number} recorded @param {import("./api.js").Row} predicted */
function verdict(recorded, { duration_min_s: least, duration_max_s: most }) {
  const speedup = span(most, least, (time) => (recorded / time).toFixed(2));
  return `${span(least, most, seconds)} in place of ${seconds(recorded)}: ${speedup} times as fast.`;
}

/**
 * One figure, or a range.
 * @param {number} from @param {number} to @param {(value: number) => string} words
 */
function span(from, to, words) {
  return from === to ? words(from) : `${words(from)} to ${words(to)}`;
}
