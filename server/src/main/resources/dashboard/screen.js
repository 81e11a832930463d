// Puts a view on the screen, without flicker and without taking anything from under the pointer.

import { box, el, present } from "./dom.js";
import { header } from "./header.js";
import { pause } from "./live.js";
import { hideTip } from "./tooltip.js";

/** @typedef {import("./page.js").Page} Page */

const top = el("header", { className: "top" });
const banner = el("div", { className: "banner", role: "alert", hidden: true });
const main = el("main");
document.body.append(top, banner, main);

/** @type {{view: string, page?: Page} | undefined} */
let shown;
let pressed = false;
addEventListener("pointerdown", (event) => (pressed = event.button === 0), true);
for (const end of ["pointerup", "pointercancel", "change", "blur"])
  addEventListener(end, () => (pressed = false), true);

/** @param {string | undefined} trouble */
export function showTrouble(trouble) {
  banner.hidden = !trouble;
  banner.textContent = trouble ?? "";
}

/**
 * Another view appears at once and fills as its answers come; the same view again replaces the old
 * one only when it is whole.
 * @param {string} view
 * @param {import("./dom.js").Child[]} cards
 * @param {AbortSignal} signal
 * @param {Page} [page]
 */
export async function display(view, cards, signal, page) {
  const content = box("cards", ...present(cards));
  const again = shown?.view === view && shown.page?.summary.run === page?.summary.run;
  if (again) {
    await page?.filled();
    while (isHandled() && !signal.aborted) await pause(100, signal);
  }
  signal.throwIfAborted();
  shown?.page?.close();
  shown = { view, page };
  hideTip();
  document.title = page ? `${page.summary.run} · Echogram` : "Echogram";
  top.replaceChildren(...header(view, page));
  main.replaceChildren(content);
  if (!again) scrollTo(0, 0);
  await page?.filled();
  // Surfaces learn their width, and are drawn, in the first frame.
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  signal.throwIfAborted();
  document.body.dataset.drawn = view;
}

function isHandled() {
  return pressed || document.activeElement instanceof HTMLSelectElement;
}
