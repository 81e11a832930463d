// Saves a table as CSV.

import { report, request } from "./api.js";
import { el } from "./dom.js";

/** A field as the server writes it: text that a spreadsheet would run gets an apostrophe. @param {unknown} value */
function field(value) {
  if (typeof value !== "string") return String(value ?? "");
  return `"${value.replace(/^[=+\-@\t\r]/, "'$&").replaceAll('"', '""')}"`;
}

/** @param {string} name @param {Blob} file */
function save(name, file) {
  const href = URL.createObjectURL(file);
  el("a", { href, download: `${name}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {string} name @param {import("./api.js").Row[]} rows */
export function downloadRows(name, rows) {
  const lines = [Object.keys(rows[0]), ...rows.map(Object.values)];
  save(name, new Blob(lines.map((line) => `${line.map(field).join()}\n`)));
}

/**
 * All of the table from a server; from a report, the rows that it holds.
 * @param {string} run @param {import("./page.js").Answer} answer
 */
export async function download(run, { table, parameters, rows }) {
  const { from, to, sender, receiver, rank, section, metric } = parameters;
  const name = [
    run,
    ...table,
    section,
    metric,
    sender,
    receiver,
    rank,
    from && `from-${from}s`,
    to && `to-${to}s`,
  ]
    .filter(Boolean)
    .join("-");
  if (report) return downloadRows(name, rows);
  const whole = { ...parameters, format: "csv", limit: "all" };
  save(name, await (await request(["runs", run, ...table], whole)).blob());
}
