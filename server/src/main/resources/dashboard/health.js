// Whether a run is healthy, and its steps, time and memory with its incidents marked.

import { report } from "./api.js";
import { partsOf } from "./balance.js";
import { timeChart } from "./chart.js";
import { BLUE, GREEN, RED, SKY, themed } from "./colours.js";
import { el, item, note } from "./dom.js";
import { bytes, count, counted, percent, words } from "./format.js";
import { around } from "./leads.js";
import { viewLink } from "./place.js";
import { sourceTrouble } from "./sources.js";

/** @typedef {import("./page.js").Page} Page */
/** @typedef {import("./api.js").Row} Row */

const WHOLE_RUN = { from: undefined, to: undefined };
/** Each kind's word, and its level above a chart. @type {Record<string, [word: string, level: number]>} */
const KINDS = {
  deadlock: ["deadlock", 0],
  stalled: ["stalled", 0],
  slowdown: ["slower", 1],
  memory_growth: ["memory", 2],
};
const MOST_PAST = 3;

/**
 * The verdict on a running run, and the charts of any run. They share their questions.
 * @param {Page} page
 */
export function healthPanels(page) {
  const incidents = page.rows("incidents", WHOLE_RUN);
  const progress = page.rows("progress");
  /**
   * @param {string} title
   * @param {Promise<Row[]>} rows
   * @param {(page: Page, rows: Row[], marks: import("./chart.js").Mark[]) => import("./dom.js").Child[] | undefined} draw
   */
  const chart = (title, rows, draw) =>
    page.panel(title, async () => {
      const [own, all] = await Promise.all([rows, incidents]);
      return draw(
        page,
        own,
        all.map((each) => mark(page, each)),
      );
    });
  return {
    verdict:
      page.summary.status === "running" &&
      page.panel("Health", async () =>
        verdict(page, ...(await Promise.all([incidents, progress]))),
      ),
    charts: [
      chart("Steps per second", progress, steps),
      chart(
        "Where the time goes, over time",
        Promise.all([page.rows("efficiency"), progress]).then((both) => widened(...both)),
        shares,
      ),
      chart("Memory of a rank", page.rows("memory"), memory),
    ],
  };
}

/** @param {Page} page @param {Row[]} incidents @param {Row[]} progress */
function verdict(page, incidents, progress) {
  const ongoing = incidents.filter(({ status }) => status === "ongoing").reverse();
  const past = incidents.filter(({ status }) => status !== "ongoing").reverse();
  const isWhole = (/** @type {Row} */ row) => row.window_end_s <= page.summary.end_s;
  /** @param {Row} row */
  const lead = (row) =>
    !report &&
    el(
      "a",
      { href: viewLink("timeline", around(page, row.start_s, row.end_s)) },
      "Open the timeline",
    );
  return [
    ...ongoing.map((row) =>
      item(
        badge(row.kind === "deadlock" ? "error" : "warning", KINDS[row.kind][0]),
        row.message,
        [row.evidence, row.next_step],
        lead(row),
      ),
    ),
    ongoing.length === 0 && calm(page, progress.findLast(isWhole) ?? progress.at(-1)),
    ...past
      .slice(0, MOST_PAST)
      .map((row) => item(badge("", "earlier"), row.message, [], lead(row))),
    past.length > MOST_PAST &&
      note(`The charts also mark ${counted(past.length - MOST_PAST, "older incident")}.`),
  ];
}

/** What can be said of a run without an incident. @param {Page} page @param {Row | undefined} latest */
function calm({ summary, narrowed }, latest) {
  const trouble = sourceTrouble(summary);
  if (trouble) return item(badge("", "unknown"), trouble, []);
  if (summary.first_error)
    return item("error", `The run has an error: ${words(summary.first_error)}.`, []);
  if (latest && !latest.marker)
    return item(badge("", "starting"), "No stall, and no steps to compare yet.", [latest.note]);
  const rate = latest && !narrowed ? `, at ${count(latest.steps_per_s)} steps a second` : "";
  return item(badge("complete", "healthy"), `The run is advancing as usual${rate}.`, []);
}

/** @param {string} look @param {string} text */
function badge(look, text) {
  return el("span", { className: `badge ${look}` }, text);
}

/** @param {Page} page @param {Row} incident */
function mark(page, { kind, status, start_s, end_s }) {
  const level = KINDS[kind][1];
  const to = status === "ongoing" ? Math.max(end_s, page.summary.end_s) : end_s;
  return {
    from: start_s,
    to,
    label: words(kind),
    colour: [RED, themed("text"), GREEN][level],
    level,
  };
}

/** @param {Page} page @param {Row[]} rows @param {import("./chart.js").Mark[]} marks */
function steps(page, rows, marks) {
  if (!rows[0]?.marker) return rows[0] && [note(rows[0].note)];
  const series = [
    {
      label: "steps",
      colour: SKY,
      filled: true,
      value: (/** @type {Row} */ row) => row.steps_per_s,
    },
  ];
  return [
    timeChart(page, rows, (value) => `${count(value)}/s`, series, false, marks),
    note(`A step is marked by ${rows[0].marker}. ${rows[0].note ?? ""}`),
  ];
}

/**
 * Windows that are shorter than a step would show its phases, and hide what changes from step to step.
 * @param {Row[]} rows of the efficiency table @param {Row[]} progress
 */
function widened(rows, progress) {
  if (!progress[0]?.marker) return rows;
  const holder = (/** @type {Row} */ row) =>
    progress.findLastIndex(({ window_start_s }) => window_start_s <= row.window_start_s);
  return [...Map.groupBy(rows, holder).values()].map((group) =>
    group.reduce((sum, row) => ({
      ...Object.fromEntries(
        Object.entries(sum).map(([name, value]) => [
          name,
          typeof value === "number" && row[name] !== null ? value + row[name] : null,
        ]),
      ),
      window_start_s: sum.window_start_s,
      window_end_s: row.window_end_s,
    })),
  );
}

/**
 * Each part is drawn in front of those that lie above it.
 * @param {Page} page @param {Row[]} rows of the efficiency table @param {import("./chart.js").Mark[]} marks
 */
function shares(page, rows, marks) {
  if (rows.length === 0) return undefined;
  const parts = partsOf(rows);
  /** @param {number} first @param {number} end @returns {(row: Row) => number | null} */
  const share = (first, end) => (row) => {
    const times = parts.map(([, , value]) => value(row));
    const sum = (/** @type {number[]} */ some) => some.reduce((a, b) => a + b, 0);
    return sum(times) > 0 ? sum(times.slice(first, end)) / sum(times) : null;
  };
  const series = parts.map(([label, colour], i) => ({
    label,
    colour,
    filled: true,
    value: share(0, i + 1),
    own: share(i, i + 1),
  }));
  return [timeChart(page, rows, percent, series.reverse(), false, marks)];
}

/** @param {Page} page @param {Row[]} rows @param {import("./chart.js").Mark[]} marks */
function memory(page, rows, marks) {
  /** @type {import("./chart.js").Series[]} */
  const series = [
    { label: "mean", colour: SKY, filled: true, value: (row) => row.mean_bytes },
    {
      label: `largest (at the end: ${rows.at(-1)?.largest_rank})`,
      colour: BLUE,
      value: (row) => row.max_bytes,
    },
  ];
  return rows.length > 0 ? [timeChart(page, rows, bytes, series, false, marks)] : undefined;
}
