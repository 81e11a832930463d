// What a run does and what is wrong with it.

import { advicePanels } from "./advice.js";
import { report } from "./api.js";
import { timeSplit } from "./balance.js";
import { el, item, note } from "./dom.js";
import { downloadRows } from "./download.js";
import { counted, exact, seconds, words } from "./format.js";
import { healthPanels } from "./health.js";
import { around, findingsCall } from "./leads.js";
import { viewLink } from "./place.js";
import { listing, table } from "./table.js";
import { totals } from "./tiles.js";
import { trafficPanels } from "./traffic.js";

/** @typedef {import("./page.js").Page} Page */

/** The kinds of findings that each view shows most about. */
const LEADS = Object.entries({
  network: ["hot_network_link"],
  matrix: ["hot_link", "hot_rank"],
  ranks: [
    "imbalance",
    "slowdown",
    "memory_growth",
    "tiny_messages",
    "thread_imbalance",
    "io_bound",
    "cpu_starved",
  ],
  timeline: [
    ...["late_sender", "late_receiver", "late_root", "collective_wait", "early_reduce", "polling"],
    ...["deadlock", "potential_deadlock", "aborted", "stalled", "ends_in_calls", "message_race"],
    ...["collective_mismatch", "size_mismatch", "type_mismatch", "invalid_argument"],
    ...[
      "buffer_overlap",
      "buffer_modified",
      "buffer_freed",
      "request_leak",
      "window_race",
      "epoch_error",
    ],
  ],
});

/** These show in calls that never return. */
const IN_OPEN_CALLS = ["deadlock", "aborted", "ends_in_calls"];

/** @param {Page} page */
export function overview(page) {
  const { summary } = page;
  const running = summary.status === "running";
  const unmatched = summary.unmatched_sends + summary.unmatched_receives;
  const [fixes, change] = running ? [] : advicePanels(page);
  const { verdict, charts } = healthPanels(page);
  const found = page.panel("Findings", () => findings(page), { slow: true });
  const broken = Boolean(summary.errors);
  return [
    verdict,
    broken && found,
    fixes,
    totals(summary, page.narrowed && !report),
    ...(running ? charts : []),
    page.panel("Where the ranks’ time goes", async () => timeSplit(await page.rows("balance"))),
    !broken && found,
    !running && page.panel("What causes the waits", () => causes(page), { slow: true }),
    change,
    ...(running ? [] : charts),
    summary.expected_sources > 1 && page.panel("Sources", async () => sources(summary)),
    ...(summary.messages > 0 ? trafficPanels(page, {}) : []),
    running &&
      page.panel("Where each rank is now", async () => [
        table(page, await page.ask("current"), { by: "elapsed_s" }),
      ]),
    summary.anomalies.length > 0 &&
      page.panel("Anomalies in the recording", async () => summary.anomalies.map(anomaly)),
    unmatched > 0 &&
      page.panel(running ? "In flight" : "Unmatched sends and receives", async () => [
        table(page, await page.ask("unmatched")),
      ]),
  ];
}

/** @param {import("./api.js").Summary} summary */
function sources({ sources, status, reached_s }) {
  const save = async () => downloadRows("sources", sources);
  return [
    status === "running" &&
      note(`Ranks are compared up to ${seconds(reached_s)}, which all sources have reached.`),
    sources.length > 0 && listing(sources, { key: "sources", save }, {}),
  ];
}

/** @param {Page} page */
async function findings(page) {
  const { rows } = await page.ask("findings", { from: undefined, to: undefined });
  if (rows.length === 0) {
    return [
      note(
        page.summary.status === "running"
          ? "Nothing found so far."
          : "Nothing wrong or slow was found.",
      ),
    ];
  }
  const open = rows.some((row) => IN_OPEN_CALLS.includes(row.kind))
    ? (await page.ask("current")).rows
    : [];
  return rows.map((row) => {
    const view = LEADS.find(([, kinds]) => kinds.includes(row.kind))?.[0];
    const lead =
      view &&
      el(
        "a",
        { href: viewLink(view, view === "timeline" ? focus(page, row, open) : {}) },
        `Open the ${view}`,
      );
    return item(row.severity, row.message, [row.evidence, row.next_step], lead);
  });
}

/**
 * Where on the timeline a finding shows.
 * @param {Page} page @param {import("./api.js").Row} finding @param {import("./api.js").Row[]} open the calls that were never left
 * @returns {import("./place.js").Place}
 */
function focus(page, finding, open) {
  const { kind, ranks } = finding;
  const cycle = IN_OPEN_CALLS.includes(kind)
    ? open.filter(({ rank }) => `,${ranks},`.includes(`,${rank},`))
    : [];
  if (cycle.length === 0) return { from: undefined, to: undefined, ...findingsCall(finding) };
  const since = cycle.map((call) => call.since_s);
  const range = around(page, Math.min(...since), Math.max(...since));
  return report ? range : { ...range, only: ranks, on: cycle[0].rank, at: exact(cycle[0].since_s) };
}

/** @param {Page} page */
async function causes(page) {
  const answer = await page.ask("causes");
  return answer.rows.length > 0
    ? [table(page, answer, { by: "caused_s", bar: "caused_s", first: 5 })]
    : undefined;
}

/** @param {import("./api.js").Row} row */
function anomaly(row) {
  const first = `${counted(row.count, "time")}, first at ${row.first_position}`;
  return item(row.severity, `${words(row.kind)}: ${row.detail}`, [
    first,
    row.remedy?.replace("The unmatched table", "The panel below"),
  ]);
}
