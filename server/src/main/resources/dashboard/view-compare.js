// Two whole runs side by side.

import { fetchRuns, report } from "./api.js";
import { el, note, picker } from "./dom.js";
import { percent, show, words } from "./format.js";
import { changed, go } from "./place.js";
import { table } from "./table.js";

/** @typedef {import("./api.js").Row} Row */
/** @typedef {import("./page.js").Page} Page */

const SECTIONS = Object.entries({
  functions: "Functions",
  waits: "Waits",
  links: "Links",
  network: "Network links",
});
const SUMMED = "Summed over all ranks.";
const CHANGE = ["a", "b", "change", "relative_change"];
/** More ranks than this may have so many links that comparing them takes seconds. */
const MANY_RANKS = 256;

/** @param {Page} page */
export function compareView(page) {
  if (report)
    return [
      page.panel("Two runs side by side", async () => [
        note(
          "A report holds one run. Use “echogram compare A B”, or load both with “echogram serve A B”.",
        ),
      ]),
    ];
  const others = fetchRuns(page.signal).then((runs) =>
    runs.map(({ run }) => run).filter((run) => run !== page.summary.run),
  );
  const { other: named } = page.place;
  /** Undefined if the run that the URL names is gone. */
  const chosen = async () =>
    named === page.summary.run ? named : (await others).find((name) => name === (named ?? name));
  /** A range of one run is no part of the other. @param {string} section */
  const ask = async (section) =>
    page.fetch(["compare", (await chosen()) ?? ""], {
      section,
      top: "500",
      from: undefined,
      to: undefined,
    });
  const whole = async () => {
    const other = await chosen();
    const gone =
      named && !other && el("p", { className: "failure" }, `There is no run “${named}”.`);
    if ((await others).length === 0)
      return [gone, note("There is no other run. Add one with “echogram ingest TRACE”.")];
    /** @type {[string, string][]} */
    const names = (await others).map((name) => [name, name]);
    const list = picker(
      "Run B",
      other ? names : [["", "Choose a run"], ...names],
      other ?? "",
      (other) => go({ other }),
    );
    const sides = el("p", {}, "A is ", el("b", {}, page.summary.run), ", and B is ", list);
    if (!other) return [gone, sides];
    const answer = await ask("run");
    return [
      el("p", { className: "verdict" }, answer.rows[0].note),
      sides,
      table(page, answer, { columns: ["metric", ...CHANGE], text, fixed: true }),
    ];
  };
  /** One table for each metric, so that no order mixes units. @param {string} section */
  const figures = async (section) => {
    if (!(await chosen())) return undefined;
    if (section === "links" && page.summary.ranks > MANY_RANKS && !page.place.links) {
      return [
        note(
          "With this many ranks it can take a while: ",
          el("a", { href: changed({ links: "on" }) }, "compare the links"),
        ),
      ];
    }
    const answer = await ask(section);
    if (answer.rows.length === 0) return undefined;
    const doubts = new Set(
      answer.rows.map((row) => row.note?.replace(SUMMED, "").trim()).filter(Boolean),
    );
    return [
      ...[...doubts].map((doubt) => note(doubt)),
      ...[...Map.groupBy(answer.rows, (row) => row.metric)].flatMap(([metric, rows]) => [
        el(
          "h3",
          {},
          text(rows[0], "metric") + (rows[0].change === null ? "" : ": the largest changes"),
        ),
        table(
          page,
          { ...answer, rows, parameters: { ...answer.parameters, metric } },
          { columns: ["name", ...CHANGE], text, first: 6 },
        ),
      ]),
    ];
  };
  return [
    page.panel("Two runs side by side", whole),
    ...SECTIONS.map(([section, title]) => page.panel(title, () => figures(section))),
  ];
}

/** A row's values have the unit of its metric. @param {Row} row @param {string} column */
function text(row, column) {
  const value = row[column];
  if (column === "metric")
    return words(value) + (row.note?.startsWith(SUMMED) ? ", summed over all ranks" : "");
  if (typeof value !== "number") return show(column, value);
  const sign = value > 0 && column.endsWith("change") ? "+" : "";
  return sign + (column === "relative_change" ? percent(value) : show(row.metric, value));
}
