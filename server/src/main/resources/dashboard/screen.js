// Puts a view on the screen, without flicker and without taking anything from under the pointer.

import { box, el, present } from "./dom.js";
import { header } from "./header.js";
import { pause } from "./live.js";
import { Page } from "./page.js";
import { statusBadge, totals } from "./tiles.js";
import { hideTip } from "./tooltip.js";

/** @typedef {import("./panels.js").Panels} Panels */

const top = el("header", { className: "top" });
const banner = el("div", { className: "banner", role: "alert", hidden: true });
const main = el("main");
document.body.append(top, banner, main);

/** @type {{view: string, address: string, page?: Page, panels?: Panels} | undefined} */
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
 */
export async function display(view, cards, signal, panels) {
  const page = panels instanceof Page ? panels : undefined;
  const content = box("cards", ...present(cards));
  const again = shown?.view === view && shown.page?.summary.run === page?.summary.run;
  if (again) {
    await panels?.filled();
    while (isHandled(shown?.address === location.hash) && !signal.aborted) await pause(100, signal);
  }
  signal.throwIfAborted();
  shown?.panels?.close();
  const restore = again ? remember() : () => {};
  shown = { view, address: location.hash, page, panels };
  hideTip();
  document.title = page ? `${page.summary.run} · Echogram` : "Echogram";
  top.replaceChildren(...header(view, page));
  main.replaceChildren(content);
  restore();
  if (!again) scrollTo(0, 0);
  if (view === "token") main.querySelector("input")?.focus();
  await panels?.filled();
  // Surfaces learn their width, and are drawn, in the first frame.
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  signal.throwIfAborted();
  document.body.dataset.drawn = view;
}

/** @param {boolean} unasked whether the drawing is only newer, and the reader did not ask for it */
function isHandled(unasked) {
  const typing = document.activeElement?.matches(
    "input:not([type=checkbox], [type=password], [aria-label=Filter])",
  );
  return (
    pressed ||
    document.activeElement instanceof HTMLSelectElement ||
    (unasked && (typing || getSelection()?.isCollapsed === false))
  );
}

/** Notes the focus and how far tables are scrolled, and gives what puts them back in a new drawing. */
function remember() {
  const controls = (/** @type {string} */ name) =>
    [...document.querySelectorAll("a, button, input, select, [tabindex]")].filter(
      (each) => nameOf(each) === name,
    );
  const focused = document.activeElement;
  const name = focused ? nameOf(focused) : "";
  const turn = focused ? controls(name).indexOf(focused) : -1;
  const scrolled = new Map(
    [...main.querySelectorAll(".scroll")].map((each) => [each.id, each.scrollLeft]),
  );
  return () => {
    main
      .querySelectorAll(".scroll")
      .forEach((each) => (each.scrollLeft = scrolled.get(each.id) ?? 0));
    const control = /** @type {HTMLElement | undefined} */ (controls(name)[turn]);
    control?.focus({ preventScroll: true });
    if (control instanceof HTMLInputElement && control.type === "search")
      control.setSelectionRange(control.value.length, control.value.length);
  };
}

/** @param {Element} control */
function nameOf(control) {
  return `${control.tagName} ${control.ariaLabel ?? control.textContent}`;
}
