// One drawing of a view: its run and range, and its questions.

import { Refusal, fetchRows } from "./api.js";

import { exact } from "./format.js";
import { Panels } from "./panels.js";
import { go } from "./place.js";
import { QUERIES } from "./queries.js";

/** @typedef {import("./place.js").Place} Place */
/** @typedef {{table: string[], parameters: Place, rows: import("./api.js").Row[]}} Answer */

/** Keeps an answer under 2 MB even for the widest tables.  */
const MOST_ROWS = 2048;
const MOST_WINDOWS = 500;

export class Page extends Panels {
  /**
   * @param {Place} place
   * @param {import("./api.js").Summary} summary
   * @param {AbortSignal} signal
   */
  constructor(place, summary, signal) {
    super();
    this.place = place;
    this.summary = summary;
    this.signal = signal;
    this.narrowed = Boolean(place.from || place.to);
    this.from = place.from ? Number(place.from) : summary.start_s;
    this.to = Math.max(place.to ? Number(place.to) : summary.end_s, this.from + 1e-9);
    if (!Number.isFinite(this.to - this.from)) {
      throw new Refusal(400, "“from” and “to” in the address must be numbers of seconds.");
    }
  }

  /**
   * The parameters for a range. One that reaches the run's end has no “to”, which would leave out the last event.
   * @param {number} from
   * @param {number} to
   * @returns {Place}
   */
  range(from, to) {
    const { start_s, end_s } = this.summary;
    const half = 5e-10;
    return {
      from: from > start_s + half ? exact(from) : undefined,
      to: to < end_s - half ? exact(Math.max(to, from + 1e-8)) : undefined,
    };
  }

  /**
   * Narrows every view to a range, moved to lie within the run.
   * @param {number} start
   * @param {number} length
   */
  show(start, length) {
    const first = Math.max(this.summary.start_s, Math.min(start, this.summary.end_s - length));
    go(this.range(first, first + length));
  }

  /** The width of windows to ask for: none where the run's own will do. */
  get window() {
    const span = this.to - this.from;
    if (!this.narrowed && span / this.summary.window_s <= MOST_WINDOWS) return undefined;
    // The same 1, 5, 10, 50 ns as the server's stored windows.
    let nanos = 1;
    for (let factor = 5; (span * 1e9) / MOST_WINDOWS >= nanos; factor = 7 - factor) nanos *= factor;
    return exact(nanos / 1e9);
  }

  /**
   * Any table of this run over this range. A report need not have it.
   * @param {string | string[]} name
   * @param {Place} more
   * @returns {Promise<Answer>}
   */
  async fetch(name, more = {}) {
    const table = [name].flat();
    const to = Number(this.place.to) >= this.summary.end_s ? undefined : this.place.to;
    const parameters = { from: this.place.from, to, limit: `${MOST_ROWS}`, ...more };
    const rows = await fetchRows(this.summary.run, table, parameters, this.signal);
    return { table, parameters, rows };
  }

  /**
   * One of the declared queries, which a report can answer too.
   * @param {keyof typeof QUERIES} name
   * @param {Place} more
   */
  ask(name, more = {}) {
    /** @type {import("./queries.js").Query} */
    const { table = name, options, limit, sort, windowed } = QUERIES[name];
    const window = windowed ? this.window : undefined;
    return this.fetch(table, { limit: limit?.toString(), window, sort, ...options, ...more });
  }

  /** @param {keyof typeof QUERIES} name @param {Place} more */
  async rows(name, more = {}) {
    return (await this.ask(name, more)).rows;
  }

  /**
   * All rows of a table over the whole run, for a question that a report need not answer.
   * @param {string} name
   * @param {Place} more
   */
  async live(name, more) {
    return (await this.fetch(name, { from: undefined, to: undefined, limit: undefined, ...more }))
      .rows;
  }
}
