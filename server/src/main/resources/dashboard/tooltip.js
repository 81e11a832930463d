// The one tooltip that follows the pointer over drawings.

import { box, el } from "./dom.js";

const tip = box("tooltip");
tip.hidden = true;
document.body.append(tip);

/** @param {MouseEvent} event @param {string[] | undefined} lines the first is the title */
export function showTip(event, lines) {
  tip.hidden = !lines;
  if (!lines) return;
  tip.replaceChildren(el("b", {}, lines[0]), ...lines.slice(1).map((line) => box("", line)));
  const left = Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20);
  const below = event.clientY + 16 + tip.offsetHeight < innerHeight;
  tip.style.left = `${left}px`;
  tip.style.top = `${below ? event.clientY + 16 : event.clientY - tip.offsetHeight - 8}px`;
}

export function hideTip() {
  tip.hidden = true;
}
