// Puts a view on the screen, without flicker and without taking anything from under the pointer.

import { box, el, present } from "./dom.js";
import { header } from "./header.js";
import { carrySelection, remember } from "./handover.js";
import { pause } from "./live.js";
import { Page } from "./page.js";
import { here } from "./place.js";
import { statusBadge, totals } from "./tiles.js";
import { hideTip } from "./tooltip.js";

/** @typedef {import("./panels.js").Panels} Panels */

const top = el("header", { className: "top" });
const banner = el("div", { className: "banner", role: "alert", hidden: true });
const main = el("main");
const paused = el("div", { className: "paused", role: "status", hidden: true });
document.body.append(top, banner, paused, main);

/** A drawing of a running run that is held back for longer is made again. */
const STALE_MS = 2000;
const UNNOTICED_MS = 600;

/** @type {{view: string, address: string, place: import("./place.js").Place, page?: Page, panels?: Panels} | undefined} */
let shown;
let pressed = false;
let frozen = false;

/** @type {string | undefined} */
let trouble;
addEventListener("pointerdown", (event) => (pressed = event.button === 0), true);
for (const end of ["pointerup", "pointercancel", "change", "blur"])
  addEventListener(end, () => (pressed = false), true);

/** @param {string | undefined} text */
export function showTrouble(text) {
  trouble = text;
  banner.textContent =
    (frozen ? "Connection lost. The server does not answer. Trying again…" : trouble) ?? "";
  banner.hidden = !banner.textContent;
}

/** @param {boolean} is */
export function showFrozen(is) {
  frozen = is;
  showTrouble(trouble);
}

/**
 * Shows the last word of a server that has stopped with its run.
 * @param {import("./api.js").Summary} summary
 */
export function showEnd(summary) {
  if (shown?.page?.summary.status !== "running")
    return showTrouble("The run has ended, and its server has stopped.");
  top.querySelector(".badge")?.replaceWith(statusBadge(summary));
  main.querySelector(".totals")?.replaceWith(totals(summary, false));
  showTrouble(
    "The run has ended, and its server has stopped. The totals are final; the panels are from shortly before.",
  );
}

/**
 * Another view appears at once and fills as its answers come; the same view again replaces the old
 * one only when it is whole.
 * @param {string} view
 * @param {import("./dom.js").Child[]} cards
 * @param {AbortSignal} signal
 * @param {Panels} [panels]
 * @returns {Promise<{shown: boolean, heldMs: number}>} not shown if the reader held it back too long
 */
export async function display(view, cards, signal, panels) {
  const page = panels instanceof Page ? panels : undefined;
  const content = box("cards", ...present(cards));
  const bar = header(view, page);
  const again = shown?.view === view && shown.page?.summary.run === page?.summary.run;
  const unasked = again && shown?.address === location.hash;
  const selection = () => carrySelection([top, main], [bar, [content]]);
  let heldMs = 0;
  try {
    if (again) {
      await panels?.filled();
      const since = performance.now();
      for (let why; (why = holder(unasked, selection)) && !signal.aborted;) {
        if (heldMs > UNNOTICED_MS) showPause(why, page);
        if (heldMs > STALE_MS && page?.summary.status === "running")
          return { shown: false, heldMs };
        await pause(100, signal);
        heldMs = performance.now() - since;
      }
    }
    signal.throwIfAborted();
    shown?.panels?.close();
    const restore = again ? [remember(main, unasked), unasked && selection()] : [];
    const before = again ? shown?.place : undefined;
    shown = { view, address: location.hash, place: here(), page, panels };
    paused.hidden = true;
    hideTip();
    document.title = page ? `${page.summary.run} · Echogram` : "Echogram";
    top.replaceChildren(...bar);
    main.replaceChildren(content);
    restore.forEach((each) => each && each());
    if (!again) scrollTo(0, 0);
    if (view === "token") main.querySelector("input")?.focus();
    await panels?.filled();
    signal.throwIfAborted();
    reveal(before ?? {});
  } finally {
    if (shown?.panels !== panels) panels?.close();
  }
  // Surfaces learn their width, and are drawn, in the first frame.
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  signal.throwIfAborted();
  document.body.dataset.drawn = view;
  return { shown: true, heldMs };
}

/**
 * What a new drawing would take from the reader's hands; undefined if nothing.
 * @param {boolean} unasked whether the drawing is only newer, and the reader did not ask for it
 * @param {() => unknown} carrySelection
 */
function holder(unasked, carrySelection) {
  if (pressed) return "the mouse button is held";
  if (unasked && document.activeElement instanceof HTMLSelectElement) return "a list has the focus";
  return unasked && !carrySelection() ? "text that has changed is selected" : undefined;
}

/** @param {string} why @param {Page} [newer] */
function showPause(why, newer) {
  const ended = newer && newer.summary.status !== shown?.page?.summary.status;
  paused.textContent = `${ended ? "The run has ended. " : ""}This page is out of date, and waits while ${why}.`;
  paused.hidden = false;
  if (newer) top.querySelector(".badge")?.replaceWith(statusBadge(newer.summary));
}

/**
 * Scrolls to the card that answers a click, if that is off the screen.
 * @param {import("./place.js").Place} before
 */
function reveal(before) {
  const asked = Object.entries(here()).filter(([name, value]) => value !== before[name]);
  const card = asked
    .map(([name]) => main.querySelector(`[data-shows~="${CSS.escape(name)}"]`))
    .find(Boolean);
  if (!card) return;
  const { top: above, bottom } = card.getBoundingClientRect();
  const seen = Math.min(bottom, innerHeight) - Math.max(above, top.offsetHeight);
  if (seen < Math.min(bottom - above, innerHeight) / 2) scrollBy(0, above - top.offsetHeight - 14);
}
