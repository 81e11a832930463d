// A table that sorts and downloads.

import { box, button, el, note } from "./dom.js";
import { download } from "./download.js";
import { count, counted, show, words } from "./format.js";

/** @typedef {import("./api.js").Row} Row */
/**
 * @typedef {object} Options
 * @property {string[]} [columns] by default, all that have a value
 * @property {string} [by] the column to sort by at first, greatest on top
 * @property {string} [bar] a column whose cells show their share of the greatest
 * @property {(row: Row) => string} [link] where the first cell leads
 * @property {(row: Row, column: string) => string | Node} [text]
 * @property {number} [first] how many rows to show at first
 * @property {string} [empty]
 */

const FIRST_ROWS = 12;
const MORE_ROWS = 200;
const collator = new Intl.Collator("en", { numeric: true });

/**
 * How the reader left each table, which outlasts the redrawing of a live run.
 * @type {Map<string, {by?: string, sign: number, shown: number}>}
 */
const states = new Map();

/**
 * @param {import("./page.js").Page} page
 * @param {import("./page.js").Answer} answer
 * @param {Options} options
 */
export function table(page, answer, options = {}) {
  const { rows } = answer;
  if (rows.length === 0) return note(options.empty ?? "Nothing in this range.");
  const source = {
    key: [page.place.view, answer.table, options.by, rows[0].section].join(),
    cut: rows.length === Number(answer.parameters.limit),
    save: () => download(page.summary.run, answer),
  };
  return listing(rows, source, options);
}

/**
 * A table of rows that need not be a run's.
 * @param {Row[]} rows at least one
 * @param {object} source
 * @param {string} source.key names the table from one drawing to the next
 * @param {boolean} [source.cut] whether there may be more rows than these
 * @param {() => Promise<void>} source.save
 * @param {Options} options
 */
export function listing(rows, { key, cut, save }, options) {
  const columns = (options.columns ?? Object.keys(rows[0])).filter((column) =>
    rows.some((row) => (row[column] ?? null) !== null),
  );
  const numeric = new Set(
    columns.filter((name) => rows.some((row) => typeof row[name] === "number")),
  );
  const state = states.get(key) ?? { by: options.by, sign: -1, shown: options.first ?? FIRST_ROWS };
  states.set(key, state);
  const greatest = Math.max(...rows.map((row) => row[options.bar ?? ""] ?? 0));
  const holder = box("table");

  /** @param {string} column */
  function heading(column) {
    const sorted = state.by === column;
    const sort = button(words(column), () => {
      state.sign = sorted ? -state.sign : numeric.has(column) ? -1 : 1;
      state.by = column;
      draw();
    });
    const ariaSort = !sorted ? null : state.sign > 0 ? "ascending" : "descending";
    return el("th", { className: numeric.has(column) ? "number" : "", ariaSort }, sort);
  }

  /** @param {Row} row @param {string} column */
  function cell(row, column) {
    const text = options.text?.(row, column) ?? show(column, row[column]);
    const href = column === columns[0] && options.link?.(row);
    const className = numeric.has(column) ? "number" : "";
    const element = el("td", { className }, href ? el("a", { href }, text) : text);
    if (column === options.bar && greatest > 0) {
      element.classList.add("bar");
      element.style.setProperty("--share", `${(100 * row[column]) / greatest}%`);
    }
    return element;
  }

  function draw() {
    const shown = sorted(rows, state.by, state.sign).slice(0, state.shown);
    const body = shown.map((row) => el("tr", {}, ...columns.map((column) => cell(row, column))));
    const head = el("thead", {}, el("tr", {}, ...columns.map(heading)));
    const size = cut ? `the first ${counted(rows.length, "row")}` : counted(rows.length, "row");
    const status = el(
      "span",
      {},
      shown.length < rows.length ? `${count(shown.length)} of ${size}` : size,
    );
    const more = () => {
      state.shown += MORE_ROWS;
      draw();
    };
    holder.replaceChildren(
      box("scroll", el("table", {}, head, el("tbody", {}, ...body))),
      el(
        "footer",
        {},
        status,
        shown.length < rows.length && button("Show more", more),
        button("Download CSV", () => save().catch((error) => (status.textContent = error.message))),
      ),
    );
  }

  draw();
  return holder;
}

/** Unknown values come last either way. @param {Row[]} rows @param {string | undefined} by @param {number} sign */
function sorted(rows, by, sign) {
  if (!by) return rows;
  return [...rows].sort(({ [by]: a }, { [by]: b }) => {
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    return sign * (typeof a === "number" ? a - b : collator.compare(a, b));
  });
}
