// Ranks and functions: the profile, load balance, and the plots of sizes, injection and gaps.

import { balanceChart } from "./balance.js";
import { histogram, timeChart } from "./chart.js";
import { BLUE, GREEN, ORANGE, RED, SKY, themed } from "./colours.js";
import { el } from "./dom.js";
import { flameGraph } from "./flame.js";
import { count, percent, rate, seconds } from "./format.js";
import { changed } from "./place.js";
import { table } from "./table.js";
import { sizesPanel } from "./traffic.js";

/** @typedef {import("./page.js").Page} Page */

const FIGURES = ["calls", "samples", "inclusive_s", "exclusive_s"];

/** @param {Page} page */
export function ranksView(page) {
  const { rank } = page.place;
  const of = rank ? ` of ${rank}` : "";
  const half = { half: true };
  const all = rank && el("a", { href: changed({ rank: undefined }) }, "All ranks");
  const profile = async () => [
    table(page, await page.ask("functions", rank ? { rank, by: undefined } : {}), {
      columns: ["function", ...FIGURES, "note"],
      by: "exclusive_s",
      bar: "exclusive_s",
      empty: "No calls in this range.",
    }),
  ];
  const paths = async () => {
    const [frames, answer] = await Promise.all([
      page.rows("flame", { rank }),
      page.ask("call_paths", rank ? { rank, by: undefined } : {}),
    ]);
    return [
      ...flameGraph(frames, rank),
      table(page, answer, {
        columns: ["path", "source", ...FIGURES, "wait_s", "note"],
        by: "exclusive_s",
        bar: "exclusive_s",
        empty: "No calls in this range.",
      }),
    ];
  };
  const balance = page.ask("balance_table");
  const split = async () =>
    (await balance).rows.length > 0
      ? [table(page, await balance, { by: "compute_s", bar: "compute_s" })]
      : undefined;
  /** Only a run that has such rows gets the panel. @param {"threads" | "files"} name @param {string} by */
  const occasional = (name, by) => async () => {
    const answer = await page.ask(name, { rank });
    return answer.rows.length > 0 ? [table(page, answer, { by, bar: by })] : undefined;
  };
  const ranks = async () => [
    table(page, await page.ask("ranks"), { link: (row) => changed({ rank: row.rank }) }),
  ];
  return [
    page.panel("Load balance", async () => [balanceChart(page, await page.rows("balance"))], half),
    page.panel("Efficiency", async () => [await efficiency(page)], half),
    page.panel(`Functions${of}`, profile, { tools: [all], shows: ["rank"] }),
    page.panel(`Call paths${of}`, paths),
    page.panel(`Threads${of}`, occasional("threads", "useful_s")),
    page.panel(`Files${of}`, occasional("files", "time_s")),
    sizesPanel(page, { rank }, `Message sizes${of}`),
    page.panel(`Gaps between messages${of}`, async () => [await gaps(page, rank)], half),
    page.panel(`Injection${of}`, async () => [await injection(page, rank)]),
    page.panel("Each rank’s time", split),
    page.panel("Each rank’s messages", ranks),
  ];
}

/** @param {Page} page */
async function efficiency(page) {
  const rows = await page.rows("efficiency");
  /** @type {import("./chart.js").Series[]} */
  const hybrid = rows.some((row) => row.thread_efficiency !== null && row.thread_efficiency < 0.99)
    ? [{ label: "hybrid", colour: GREEN, value: (row) => row.hybrid_efficiency }]
    : [];
  return timeChart(page, rows, percent, [
    { label: "parallel", colour: SKY, filled: true, value: (row) => row.parallel_efficiency },
    {
      label: "communication",
      colour: themed("text"),
      value: (row) => row.communication_efficiency,
    },
    { label: "load balance", colour: RED, value: (row) => row.load_balance },
    ...hybrid,
  ]);
}

/** @param {Page} page @param {string | undefined} rank */
async function gaps(page, rank) {
  const rows = await page.rows("gaps", { rank });
  const bins = rows.map((row) => ({ from: row.gap_from_s, to: row.gap_to_s, count: row.count }));
  return histogram(page, bins, { format: seconds, label: "gaps", colour: GREEN });
}

/** @param {Page} page @param {string | undefined} rank */
async function injection(page, rank) {
  const rows = await page.rows("injection_spread", { rank });
  const sized = page.summary.bytes !== null;
  const unit = sized ? "bytes_per_s" : "messages_per_s";
  /** @type {import("./chart.js").Series[]} */
  const series = [
    {
      label: "sent by the busiest rank",
      colour: ORANGE,
      filled: true,
      value: (row) => row[`max_${unit}`],
    },
    {
      label: rank ? "sent" : "mean of all ranks",
      colour: BLUE,
      filled: true,
      value: (row) => row[`mean_${unit}`],
    },
  ];
  return timeChart(
    page,
    rows,
    sized ? rate : (value) => `${count(value)}/s`,
    series.slice(rank ? 1 : 0),
  );
}
