// What a run does and what is wrong with it.

import { report } from "./api.js";
import { timeSplit } from "./balance.js";
import { box, el, note } from "./dom.js";
import { downloadRows } from "./download.js";
import { count, counted, seconds, show, words } from "./format.js";
import { viewLink } from "./place.js";
import { listing, table } from "./table.js";
import { tiles } from "./tiles.js";
import { trafficPanels } from "./traffic.js";

/** @typedef {import("./page.js").Page} Page */

/** The view that shows most about a finding, by words in its kind. @type {[RegExp, string][]} */
const LEADS = [
  [/network/, "network"],
  [/hot_link|hot_rank/, "matrix"],
  [/balance|tiny/, "ranks"],
  [/late_|_wait$|early_|polling|deadlock|aborted|mismatch|stall|ends_in_calls/, "timeline"],
];

/** @param {Page} page */
export function overview(page) {
  const { summary } = page;
  const running = summary.status === "running";
  const unmatched = summary.unmatched_sends + summary.unmatched_receives;
  return [
    totals(page),
    page.panel("Where the ranks’ time goes", async () => timeSplit(await page.rows("balance"))),
    page.panel("Findings", () => findings(page)),
    summary.expected_sources > 1 && page.panel("Sources", async () => sources(summary)),
    ...trafficPanels(page, {}),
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

/** @param {Page} page */
function totals({ summary, narrowed }) {
  const running = summary.status === "running";
  return box(
    "totals",
    tiles([
      ["Ranks", count(summary.ranks)],
      [running ? "Trace time so far" : "Trace time", seconds(summary.duration_s)],
      ["Messages", count(summary.messages)],
      ["Bytes", show("bytes", summary.bytes)],
      running
        ? ["Sends in flight", count(summary.unmatched_sends)]
        : ["Unmatched ends", count(summary.unmatched_sends + summary.unmatched_receives)],
      ["Events", count(summary.events)],
    ]),
    !running &&
      summary.unmatched_sends > 0 &&
      note(
        `With the sends that have no receive, ${counted(summary.sent_messages, "message")} were sent` +
          (summary.sent_bytes === null ? "." : `, of ${show("bytes", summary.sent_bytes)}.`),
      ),
    narrowed &&
      !report &&
      note("These totals, the findings and the anomalies are of the whole run."),
  );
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
  return rows.map((row) => {
    const view = LEADS.find(([pattern]) => pattern.test(row.kind))?.[1];
    const lead = view && el("a", { href: viewLink(view) }, `Open the ${view}`);
    return item(row.severity, row.message, [row.evidence, row.next_step], lead);
  });
}

/** @param {import("./api.js").Row} row */
function anomaly(row) {
  const first = `${counted(row.count, "time")}, first at ${row.first_position}`;
  return item(row.severity, `${words(row.kind)}: ${row.detail}`, [first, row.remedy]);
}

/** @param {string} severity @param {string} title @param {(string | null)[]} details @param {import("./dom.js").Child} [lead] */
function item(severity, title, details, lead) {
  return box(
    "item",
    el("span", { className: `badge ${severity}` }, severity),
    box("", el("b", {}, title), ...details.map((text) => text && note(text))),
    lead,
  );
}
