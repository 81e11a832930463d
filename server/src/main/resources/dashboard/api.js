// Where the data comes from: the public API, or the answers that a report carries.

import { encode } from "./place.js";

/** @typedef {import("./place.js").Place} Place */
/** A row of a table, by column. @typedef {Record<string, any>} Row */
/**
 * @typedef {object} Summary
 * @property {string} run
 * @property {"running" | "complete" | "incomplete"} status
 * @property {number} ranks
 * @property {number} duration_s
 * @property {number} start_s
 * @property {number} end_s
 * @property {number} window_s
 * @property {number} messages
 * @property {number} events
 * @property {number | null} bytes
 * @property {number} unmatched_sends
 * @property {number} unmatched_receives
 * @property {Row[]} anomalies
 * @property {string} trace
 * @property {string | null} format
 * @property {number | null} progress
 * @property {number | null} idle_s
 * @property {number} reached_s
 * @property {number} expected_sources
 * @property {Row[]} sources
 * @property {number} sent_messages
 * @property {number | null} sent_bytes
 * @property {number | null} detail_from_s
 * @property {Record<string, string>} labels
 * @property {string} created
 * @property {number | null} errors
 * @property {number | null} warnings
 * @property {string | null} first_error
 * @property {string | null} incident
 * @property {boolean} has_platform
 */

const TOKEN = "echogram-token";

/** A browser has six connections to a server. The updates and the check of its health keep one each. */
const MOST_AT_ONCE = 4;

/** @type {Set<Promise<unknown>>} */
const underWay = new Set();
const embedded = document.getElementById("answers")?.textContent;

/** @type {{summary: Summary, tables: Record<string, Row[]>} | undefined} */
export const report = embedded ? JSON.parse(embedded) : undefined;

/** Whether a table can be asked for. The report of a large run lacks some. @param {string} table */
export function holds(table) {
  return !report || table in report.tables;
}

/** Why there is no answer. The status is HTTP's, or 0 if no server answered. */
export class Refusal extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }

  /** Whether asking again later may help. */
  get passing() {
    return [0, 502, 503, 504].includes(this.status);
  }
}

/** @param {string} token */
export function keepToken(token) {
  sessionStorage.setItem(TOKEN, token);
}

export function hasToken() {
  return sessionStorage.getItem(TOKEN) !== null;
}

/**
 * @param {string[]} path below /api/v1
 * @param {Place} parameters
 * @param {AbortSignal} [signal]
 */
export async function request(path, parameters, signal, method = "GET") {
  const query = encode(parameters);
  const url = ["api/v1", ...path.map(encodeURIComponent)].join("/") + (query && `?${query}`);
  const token = sessionStorage.getItem(TOKEN);
  // A summary is not to wait until the findings are counted.
  const headers = new Headers({ Prefer: "wait=0" });
  if (token) headers.set("Authorization", `Bearer ${token}`);
  const answer = await fetch(url, { headers, signal, method }).catch(lost);
  if (!answer.ok) {
    const problem = await answer.json().catch(() => ({}));
    throw new Refusal(answer.status, problem.detail ?? `The server answered ${answer.status}.`);
  }
  return answer;
}

/** @returns {never} */
function lost() {
  throw new Refusal(0, "The server does not answer.");
}

/** @param {string[]} path @param {Place} parameters @param {AbortSignal} signal */
export async function json(path, parameters, signal) {
  while (underWay.size >= MOST_AT_ONCE) await Promise.race(underWay);
  const answer = request(path, parameters, signal).then((body) => body.json().catch(lost));
  /** @type {Promise<unknown>} */
  const over = answer.catch(() => {}).then(() => underWay.delete(over));
  underWay.add(over);
  return answer;
}

/** @param {AbortSignal} signal @returns {Promise<Summary[]>} */
export async function fetchRuns(signal) {
  return report ? [report.summary] : json(["runs"], {}, signal);
}

/** @param {string} run @param {AbortSignal} signal @returns {Promise<Summary>} */
export async function fetchSummary(run, signal) {
  return report ? report.summary : json(["runs", run], {}, signal);
}

/**
 * @param {string} run
 * @param {string[]} table its path below the run
 * @param {Place} parameters
 * @param {AbortSignal} signal
 * @returns {Promise<Row[]>}
 */
export async function fetchRows(run, table, parameters, signal) {
  if (!report) return json(["runs", run, ...table], parameters, signal);
  // A report has one answer to each question, for the whole run; ReportQuery.java makes the same keys.
  const asked = Object.entries(parameters)
    .filter(([name, value]) => value && !["from", "to", "window", "limit", "sort"].includes(name))
    .map(([name, value]) => `${name}=${value}`);
  const rows = report.tables[[...table, ...asked.sort()].join(" ")];
  if (!rows) {
    throw new Refusal(
      501,
      "This is not in the report. To see it, open the trace with “echogram serve”.",
    );
  }
  return rows;
}
