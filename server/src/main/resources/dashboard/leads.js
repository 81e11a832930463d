// Where names and rows lead: each to its place in another view.
import { report } from "./api.js";
import { exact } from "./format.js";
import { viewLink } from "./place.js";

/** @typedef {import("./api.js").Row} Row */
/** @typedef {import("./page.js").Page} Page */

/**
 * The timeline at a function's first call in the range.
 * @param {string} name
 * @param {string} [rank]
 */
export function toFunction(name, rank) {
  return name === "(computing)"
    ? viewLink("timeline")
    : viewLink("timeline", { find: name, on: rank });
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
export function toMessage(page, { sender, receiver, sent_s, received_s }) {
  const only = report ? undefined : `${sender},${receiver}`;
  return viewLink("timeline", {
    ...around(page, sent_s, received_s),
    only,
    sender,
    receiver,
    sent: exact(sent_s),
    received: exact(received_s),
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
  if (column === "function") return toFunction(value, row.rank ?? undefined);
  if (column === "path")
    return toFunction(row.function ?? value.split("/").pop(), row.rank ?? undefined);
  if (column === "rank") return viewLink("ranks", { rank: value });
  if (column === "sender" && row.receiver)
    return viewLink("link", { sender: value, receiver: row.receiver });
  if (column === "time_s" && row.side && !report) {
    const on = row.side === "send" ? row.sender : row.receiver;
    return viewLink("timeline", {
      ...around(page, value, value),
      only: [row.sender, row.receiver].filter(Boolean).join(),
      on,
      at: exact(value),
    });
  }
  return undefined;
}
