// A table that sorts and downloads.

import { Refusal, report } from "./api.js";
import { box, button, el, note } from "./dom.js";
import { download } from "./download.js";
import { count, counted, show, words } from "./format.js";
import { leadOf } from "./leads.js";
import { shortName } from "./names.js";

/** @typedef {import("./api.js").Row} Row */
/**
 * @typedef {object} Options
 * @property {string[]} [columns] by default, all that have a value, except ids
 * @property {string} [by] the column to sort by at first, greatest on top
 * @property {string} [bar] a column whose cells show their share of the greatest
 * @property {(row: Row) => string | undefined} [link] where the first cell leads; by default, as its column does
 * @property {(row: Row, column: string) => string | Node} [text]
 * @property {number} [first] how many rows to show at first
 * @property {string} [empty]
 * @property {boolean} [fixed] whether the rows have different units, and so keep their order
 * @property {(row: Row) => Node} [action] a control at the end of each row
 */

const FIRST_ROWS = 12;
const MORE_ROWS = 200;
const LONG_TEXT = 48;
const LONG_NAME = 32;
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
  const { limit, top, sort: first } = answer.parameters;
  // With “top” the server has chosen by one figure, so another order must begin from all rows.
  const size = Math.min(Number(limit ?? Infinity), Number(top ?? Infinity));
  const all = { ...answer.parameters, top: undefined, limit: `${size}` };
  const source = {
    key: [page.place.view, answer.table, options.by, rows[0].section, rows[0].metric].join(),
    cut: rows.length >= size,
    sort: first ?? (top && options.by && `-${options.by}`),
    save: (/** @type {Row[]} */ rows, /** @type {string | undefined} */ sort) =>
      download(page.summary.run, { ...answer, rows, parameters: { ...all, sort } }),
    lead: (/** @type {Row} */ row, /** @type {string} */ column) => leadOf(page, row, column),
    reorder: report
      ? undefined
      : async (/** @type {string} */ sort) =>
          (await page.fetch(answer.table, { ...all, sort })).rows,
  };
  return listing(rows, source, options);
}

/**
 * A table of rows that need not be a run's.
 * @param {Row[]} first at least one
 * @param {object} source
 * @param {string} source.key names the table from one drawing to the next
 * @param {boolean} [source.cut] whether there may be more rows than these
 * @param {string} [source.sort] the order that the rows have, as the API names it
 * @param {(rows: Row[], sort: string | undefined) => Promise<void>} source.save
 * @param {(row: Row, column: string) => string | undefined} [source.lead] where a cell leads
 * @param {(sort: string) => Promise<Row[]>} [source.reorder] the first rows of all, in another order
 * @param {Options} options
 */
export function listing(first, { key, cut, sort: given, save, lead, reorder }, options) {
  let rows = first;
  const columns = (options.columns ?? Object.keys(rows[0])).filter(
    (column) => !/(^|_)id$/.test(column) && rows.some((row) => (row[column] ?? null) !== null),
  );
  const numeric = new Set(
    columns.filter((name) => rows.some((row) => typeof row[name] === "number")),
  );
  const state = states.get(key) ?? { by: options.by, sign: -1, shown: options.first ?? FIRST_ROWS };
  states.set(key, state);
  if (state.by && !columns.includes(state.by)) Object.assign(state, { by: options.by, sign: -1 });
  const wanted = () => state.by && (state.sign < 0 ? "-" : "") + state.by;
  const greatest = Math.max(...rows.map((row) => row[options.bar ?? ""] ?? 0));
  const holder = box("table");

  /** @param {string} column */
  function heading(column) {
    const sorted = state.by === column;
    const sort = button(
      words(column),
      () => {
        state.sign = sorted ? -state.sign : numeric.has(column) ? -1 : 1;
        state.by = column;
        order();
      },
      options.fixed || (cut && !reorder),
    );
    const ariaSort = !sorted ? null : state.sign > 0 ? "ascending" : "descending";
    return el("th", { className: numeric.has(column) ? "number" : "", ariaSort }, sort);
  }

  /** @param {Row} row @param {string} column */
  function cell(row, column) {
    const whole =
      options.text?.(row, column) ??
      (column === "note" ? (row.note ?? "") : show(column, row[column]));
    const named = typeof whole === "string" && ["path", "function"].includes(column);
    const text = named && whole.length > LONG_NAME ? shortName(whole) : whole;
    const long = typeof text === "string" && text.length > LONG_TEXT;
    const href = (column === columns[0] && options.link?.(row)) || lead?.(row, column);
    const content = href ? el("a", { href }, text) : text;
    const element =
      long && column === "path"
        ? el("td", { className: "path" }, box("", el("bdi", {}, content)))
        : el("td", { className: numeric.has(column) ? "number" : long ? "long" : "" }, content);
    if (named && whole.length > LONG_NAME) element.title = whole;
    if (column === "note") element.classList.add("note");
    if (column === options.bar && greatest > 0) {
      element.classList.add("bar");
      element.style.setProperty("--share", `${(100 * row[column]) / greatest}%`);
    }
    return element;
  }

  /** Of a table that is cut, only the server knows which rows come first. */
  function order() {
    const sort = wanted();
    if (!cut || !sort || !reorder) return draw();
    holder.ariaBusy = "true";
    reorder(sort).then(
      (found) => {
        if (sort !== wanted()) return;
        rows = found;
        holder.ariaBusy = null;
        draw();
      },
      (error) => holder.replaceChildren(el("p", { className: "failure" }, error.message)),
    );
  }

  function draw() {
    const left = holder.querySelector(".scroll")?.scrollLeft ?? 0;
    const focused = [...holder.querySelectorAll("button")].findIndex(
      (each) => each === document.activeElement,
    );
    const shown = sorted(rows, state.by, state.sign).slice(0, state.shown);
    const body = shown.map((row) =>
      el(
        "tr",
        {},
        ...columns.map((column) => cell(row, column)),
        options.action && el("td", { className: "action" }, options.action(row)),
      ),
    );
    const head = el("thead", {}, el("tr", {}, ...columns.map(heading), options.action && el("th")));
    const size = cut ? `the first ${counted(rows.length, "row")}` : counted(rows.length, "row");
    const status = el(
      "span",
      {},
      shown.length < rows.length ? `${count(shown.length)} of ${size}` : size,
    );
    /** The server sorts only so many rows. */
    const saveAll = () =>
      save(sorted(rows, state.by, state.sign), wanted()).catch(async (error) => {
        if (!(error instanceof Refusal && error.status === 400 && wanted())) throw error;
        await save(rows, undefined);
        status.textContent = "The table has too many rows to sort, so the file has its own order.";
      });
    const more = () => {
      state.shown += MORE_ROWS;
      draw();
    };
    holder.replaceChildren(
      el("div", { className: "scroll", id: key }, el("table", {}, head, el("tbody", {}, ...body))),
      el(
        "footer",
        {},
        status,
        shown.length < rows.length && button("Show more", more),
        button(cut && report ? "Download these rows" : "Download CSV", () =>
          saveAll().catch((error) => (status.textContent = error.message)),
        ),
      ),
    );
    holder.firstElementChild?.scrollTo(left, 0);
    holder.querySelectorAll("button")[focused]?.focus({ preventScroll: true });
  }

  draw();
  if (cut && reorder && wanted() !== given) order();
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
