// Where names and rows lead: each to its place in another view.
import { report } from "./api.js";
import { exact } from "./format.js";
import { viewLink } from "./place.js";

/** @typedef {import("./api.js").Row} Row */
/** @typedef {import("./page.js").Page} Page */

/** The kinds of wait, by the kind of the finding that is about them. */
const WAITS = new Map([
  ...["late_sender", "late_receiver", "late_root", "early_reduce"].map(
    (kind) => /** @type {const} */ ([kind, kind]),
  ),
  ["collective_wait", "collective"],
]);

/**
 * The timeline at the longest call in the range that has all that a row tells of it.
 * @param {Row} row with a function, and perhaps a rank, a source and a path_id
 */
export function toLongestCall({ function: find, rank, source, path_id }) {
  return viewLink("timeline", { find, on: rank, line: source, stack: path_id, step: "longest" });
}

/**
 * What selects the call in which a finding shows, if the finding tells.
 * @param {Row} finding
 * @returns {import("./place.js").Place}
 */
export function findingsCall({ kind, severity, rank, source }) {
  const wait = WAITS.get(kind);
  if (wait) return { wait, line: source };
  // An error's rank makes the call. That of a slowdown is its cause, and may not.
  return source
    ? { find: source, on: severity === "error" ? rank : undefined, step: "longest" }
    : {};
}

/**
 * The range around a span of time.
 * @param {Page} page
 * @param {number} one
 * @param {number} other
 */
export function around(page, one, other) {
  const margin = Math.max(
    Math.abs(other - one) / 2,
    one === other ? page.summary.duration_s / 200 : 1e-8,
  );
  return page.range(Math.min(one, other) - margin, Math.max(one, other) + margin);
}

/**
 * The timeline with one message selected, and its two ranks.
 * @param {Page} page
 * @param {Row} message
 */
export function toMessage(page, { id, sender, receiver, sent_s, received_s }) {
  const only = report ? undefined : `${sender},${receiver}`;
  return viewLink("timeline", {
    ...around(page, sent_s, received_s),
    only,
    sender,
    receiver,
    message: id,
    arrows: "on",
  });
}

/**
 * Where a cell of a table leads, by its column.
 * @param {Page} page
 * @param {Row} row
 * @param {string} column
 */
export function leadOf(page, row, column) {
  const value = row[column];
  if (value === null) return undefined;
  // A call that is still open is not the function's longest, but the one entered then.
  if (column === "function" && typeof row.since_s === "number")
    return viewLink("timeline", {
      from: undefined,
      to: undefined,
      find: value,
      on: row.rank,
      lane: row.lane,
      at: exact(row.since_s),
      step: "nearest",
    });
  if (column === "function" || (column === "path" && row.function)) return toLongestCall(row);
  if (column === "rank") return viewLink("ranks", { rank: value });
  if (column === "sender" && row.receiver)
    return viewLink("link", { sender: value, receiver: row.receiver });
  if (column === "time_s" && row.call_id && !report)
    return viewLink("timeline", {
      ...around(page, value, value),
      only: [row.sender, row.receiver].filter(Boolean).join(),
      call: row.call_id,
    });
  return undefined;
}
