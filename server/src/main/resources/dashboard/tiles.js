// Headline figures.

import { box, el, note } from "./dom.js";
import { count, counted, seconds, show, words } from "./format.js";

/** @param {[label: string, value: string][]} figures */
export function tiles(figures) {
  return box(
    "tiles",
    ...figures.map(([label, value]) => box("tile", el("span", {}, label), el("b", {}, value))),
  );
}

/** @param {import("./api.js").Summary} run */
export function statusBadge({ status, progress, first_error, incident }) {
  if (first_error)
    return el("span", { className: "badge error" }, `${status}: ${words(first_error)}`);
  if (incident) return el("span", { className: "badge warning" }, `${status}: ${words(incident)}`);
  const share = progress === null ? "" : ` ${Math.floor(progress * 100)}%`;
  return el("span", { className: `badge ${status}` }, status + share);
}

/**
 * @param {import("./api.js").Summary} summary
 * @param {boolean} narrowed whether the panels below are of a range
 */
export function totals(summary, narrowed) {
  const running = summary.status === "running";
  return box(
    "totals",
    tiles([
      ["Ranks", count(summary.ranks)],
      [running ? "Trace time so far" : "Trace time", seconds(summary.duration_s)],
      ["Messages", count(summary.messages)],
      ["Bytes", show("bytes", summary.bytes)],
      running
        ? ["Sends in flight", count(summary.unmatched_sends)]
        : ["Unmatched ends", count(summary.unmatched_sends + summary.unmatched_receives)],
      ["Events", count(summary.events)],
    ]),
    !running &&
      summary.unmatched_sends > 0 &&
      note(
        `With the sends that have no receive, the ranks sent ${counted(summary.sent_messages, "message")}` +
          (summary.sent_bytes === null ? "." : ` of ${show("bytes", summary.sent_bytes)}.`),
      ),
    narrowed && note("These totals, the findings and the anomalies are of the whole run."),
  );
}
