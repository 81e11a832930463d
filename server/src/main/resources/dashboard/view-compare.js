// Two runs side by side.

import { fetchRuns, report } from "./api.js";
import { el, note, picker } from "./dom.js";
import { percent, show, words } from "./format.js";
import { changed, go } from "./place.js";
import { table } from "./table.js";

/** @typedef {import("./api.js").Row} Row */

/** @typedef {import("./page.js").Page} Page */

const SECTIONS = Object.entries({
  run: "The runs as a whole",
  functions: "Functions",
  waits: "Waits",
  links: "Links",
});
const COLUMNS = ["name", "metric", "a", "b", "change", "relative_change"];
/** More ranks than this may have so many links that comparing them takes seconds. */
const MANY_RANKS = 256;

/** @param {Page} page */
export function compareView(page) {
  const others = fetchRuns(page.signal).then((runs) =>
    runs.map(({ run }) => run).filter((run) => run !== page.summary.run),
  );
  const chosen = async () => (report ? undefined : (page.place.other ?? (await others)[0]));
  const choice = async () => {
    const other = await chosen();
    if (report)
      return [
        note(
          "A report holds one run. Use “echogram compare A B”, or load both with “echogram serve A B”.",
        ),
      ];
    if (!other) return [note("There is no other run. Add one with “echogram ingest TRACE”.")];
    const list = picker(
      "Run B",
      (await others).map((name) => [name, name]),
      other,
      (other) => go({ other }),
    );
    return [
      el("p", {}, "A is ", el("b", {}, page.summary.run), ", and B is ", list),
      note("Of each metric, the 100 largest changes from A to B are listed."),
    ];
  };
  /** @param {string} section */
  const figures = async (section) => {
    const other = await chosen();
    if (!other) return undefined;
    if (section === "links" && page.summary.ranks > MANY_RANKS && !page.place.links) {
      return [
        note(
          "With this many ranks it can take a while: ",
          el("a", { href: changed({ links: "on" }) }, "compare the links"),
        ),
      ];
    }
    return [
      table(page, await page.ask(["compare", other], { section, top: "100" }), {
        columns: COLUMNS,
        text,
      }),
    ];
  };
  return [
    page.panel("Two runs side by side", choice),
    ...SECTIONS.map(([section, title]) => page.panel(title, () => figures(section))),
  ];
}

/** A row's values have the unit of its metric. @param {Row} row @param {string} column */
function text(row, column) {
  const value = row[column];
  if (column === "metric") return words(value);
  if (typeof value !== "number") return show(column, value);
  const sign = value > 0 && column.endsWith("change") ? "+" : "";
  return sign + (column === "relative_change" ? percent(value) : show(row.metric, value));
}
