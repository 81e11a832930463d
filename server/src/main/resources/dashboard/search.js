// The timeline's search, which steps through the calls of a function or of a line.

import { box, button, el } from "./dom.js";
import { changed } from "./place.js";
import { SELECTION, selecting, without } from "./selection.js";

/** @param {import("./page.js").Page} page */
export function search(page) {
  const { place } = page;
  const field = el("input", {
    type: "search",
    ariaLabel: "Function",
    placeholder: "Find a function",
    defaultValue: place.find ?? "",
  });
  const names = el("datalist", { id: "functions" });
  field.setAttribute("list", names.id);
  field.onfocus = () =>
    page.ask("functions").then(
      ({ rows }) =>
        names.replaceChildren(...rows.map((row) => el("option", { value: row.function }))),
      () => names.replaceChildren(),
    );
  /** @param {string} step */
  const find = (step) => {
    const name = field.value.trim();
    location.hash =
      name === place.find
        ? changed({ ...without(SELECTION), step, call: place.call })
        : selecting({ find: name, step: name && step });
  };
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    find("next");
  };
  return el(
    "form",
    { className: "search", onsubmit },
    field,
    names,
    button("Previous", () => find("previous")),
    el("button", {}, "Next"),
  );
}

/**
 * What a link has narrowed the search to, each with a link that lifts it.
 * @param {import("./place.js").Place} place
 */
export function searchLimits({ find, on, lane, stack, line }) {
  const limits = Object.entries({
    on: on && `on ${on}`,
    lane: lane && `in ${lane}`,
    stack: stack && "with this call path",
    line: line && `at ${line}`,
  }).flatMap(([name, text]) =>
    text
      ? [
          el(
            "a",
            { className: "chip", href: changed({ [name]: undefined }), title: "Lift this limit" },
            text,
          ),
        ]
      : [],
  );
  return (
    Boolean(find) && limits.length > 0 && box("limits", "The search finds calls only", ...limits)
  );
}
