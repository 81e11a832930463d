// The cards of one drawing of a view, which fill as their answers come.

import { Refusal, report } from "./api.js";
import { box, el, note, present } from "./dom.js";

/** @typedef {import("./dom.js").Child} Child */

export class Panels {
  /** @type {Promise<void>[]} */
  #filling = [];
  /** @type {(() => void)[]} */
  #cleanups = [];

  /** Whether a panel has met a fault of the server's, which may not happen again. */
  failed = false;

  /**
   * A titled card that fills when its data has come. One that fails says why and spares the others.
   * @param {string} title
   * @param {() => Promise<Child[] | undefined>} fill gives undefined if the card is not needed
   * @param {{half?: boolean, tools?: Child[], slow?: boolean, shows?: string[]}} options slow if it goes
   * through a whole run the first time; shows the parameters of the URL that it answers, and is scrolled to for
   */
  panel(title, fill, { half = false, tools = [], slow = false, shows = [] } = {}) {
    const body = box("body", note(slow ? "Working it out…" : "Loading…"));
    const heading = el("header", {}, el("h2", {}, title), ...tools);
    const card = el("section", { className: half ? "card half" : "card" }, heading, body);
    card.dataset.shows = shows.join(" ");
    const filled = fill().then(
      (children) => (children ? body.replaceChildren(...present(children)) : card.remove()),
      (error) => {
        if (!(error instanceof Refusal) || error.passing || error.status === 401) throw error;
        this.failed ||= error.status >= 500;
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
