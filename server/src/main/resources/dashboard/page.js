// One drawing of a view: its run and range, its questions, and the panels that wait for them.

import { Refusal, fetchRows, report } from "./api.js";
import { box, el, note, present } from "./dom.js";
import { exact } from "./format.js";

/** @typedef {import("./dom.js").Child} Child */
/** @typedef {import("./place.js").Place} Place */
/** @typedef {{table: string[], parameters: Place, rows: import("./api.js").Row[]}} Answer */

/** Keeps an answer under 2 MB even for the widest tables. Report.java has the same limit. */
const MOST_ROWS = 2048;
const MOST_WINDOWS = 500;

export class Page {
  /** @type {Promise<void>[]} */
  #filling = [];
  /** @type {(() => void)[]} */
  #cleanups = [];

  /**
   * @param {Place} place
   * @param {import("./api.js").Summary} summary
   * @param {AbortSignal} signal
   */
  constructor(place, summary, signal) {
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
   * A table of this run over this range.
   * @param {string | string[]} name
   * @param {Place} more
   * @returns {Promise<Answer>}
   */
  async ask(name, more = {}) {
    const table = [name].flat();
    const parameters = { from: this.place.from, to: this.place.to, limit: `${MOST_ROWS}`, ...more };
    const rows = await fetchRows(this.summary.run, table, parameters, this.signal);
    return { table, parameters, rows };
  }

  /** All rows of a table whose size the server or the question bounds. @param {string} name @param {Place} more */
  async rows(name, more = {}) {
    return (await this.ask(name, { limit: undefined, ...more })).rows;
  }

  /** @param {string} name @param {Place} more */
  windows(name, more = {}) {
    return this.rows(name, { window: this.window, ...more });
  }

  /**
   * A titled card that fills when its data has come. One that fails says why and spares the others.
   * @param {string} title
   * @param {() => Promise<Child[] | undefined>} fill gives undefined if the card is not needed
   * @param {{half?: boolean, tools?: Child[]}} options
   */
  panel(title, fill, { half = false, tools = [] } = {}) {
    const body = box("body", note("Loading…"));
    const heading = el("header", {}, el("h2", {}, title), ...tools);
    const card = el("section", { className: half ? "card half" : "card" }, heading, body);
    const filled = fill().then(
      (children) => (children ? body.replaceChildren(...present(children)) : card.remove()),
      (error) => {
        if (!(error instanceof Refusal) || error.passing || error.status === 401) throw error;
        body.replaceChildren(
          el("p", { className: report ? "note absent" : "failure" }, error.message),
        );
      },
    );
    this.#filling.push(filled);
    return card;
  }

  /**
   * A place of fixed height to draw in, once its width is known and whenever that changes.
   * @param {number} height
   * @param {(holder: HTMLElement, width: number) => void} draw
   */
  surface(height, draw) {
    const holder = box("surface");
    holder.style.height = `${height}px`;
    const observer = new ResizeObserver(() => {
      if (holder.clientWidth > 0) draw(holder, holder.clientWidth);
    });
    observer.observe(holder);
    this.onClose(() => observer.disconnect());
    return holder;
  }

  /** @param {() => void} cleanup */
  onClose(cleanup) {
    this.#cleanups.push(cleanup);
  }

  /** Fails only when every panel has its answer, so that trying again piles no questions up. */
  async filled() {
    await Promise.allSettled(this.#filling);
    await Promise.all(this.#filling);
  }

  close() {
    this.#cleanups.splice(0).forEach((cleanup) => cleanup());
  }
}
