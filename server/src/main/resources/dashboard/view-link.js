// One directed pair of ranks.

import { el, facts, note } from "./dom.js";
import { seconds, show, words } from "./format.js";
import { toMessage } from "./leads.js";
import { viewLink } from "./place.js";
import { NO_PLATFORM } from "./platform.js";
import { table } from "./table.js";
import { tiles } from "./tiles.js";
import { sizesPanel, trafficPanels } from "./traffic.js";

const FIGURES = [
  "messages",
  "bytes",
  "latency_min_s",
  "latency_p50_s",
  "latency_p99_s",
  "latency_max_s",
  "unmatched_sends",
];
const MESSAGE = [
  "sent_s",
  "received_s",
  "latency_s",
  "bytes",
  "tag",
  "send_call",
  "receive_call",
  "communicator",
  "repair",
];

/** @param {import("./page.js").Page} page */
export function linkView(page) {
  const { sender, receiver } = page.place;
  if (!sender || !receiver) return [note("Choose a link in the matrix.")];
  const link = { sender, receiver };
  const figures = async () => {
    const [[row], [wait], ranks] = await Promise.all([
      page.rows("links", link),
      page.rows("link_wait", link),
      page.rows("balance"),
    ]);
    if (!row) return [note("No messages in this range.")];
    const unknown = ranks.find(
      ({ rank, wait_s }) => wait_s === null && [sender, receiver].includes(rank),
    );
    const waited = unknown ? "–" : seconds(wait?.wait_s ?? 0);
    return [
      tiles([
        ...FIGURES.map(
          (name) => /** @type {[string, string]} */ ([words(name), show(name, row[name])]),
        ),
        ["wait", waited],
      ]),
      unknown && note(unknown.note),
    ];
  };
  const route = async () => {
    const [row] = await page.rows("routes", link);
    if (!row)
      return [
        note(
          page.summary.has_platform ? "The platform has no route for these ranks." : NO_PLATFORM,
        ),
      ];
    const known = Object.entries(row).filter(([name]) => !(name in link));
    return [
      facts(Object.fromEntries(known.map(([name, value]) => [words(name), show(name, value)]))),
    ];
  };
  const messages = async () => [
    table(page, await page.ask("messages", link), {
      columns: MESSAGE,
      link: (message) => toMessage(page, message),
    }),
  ];
  const back = el(
    "a",
    { href: viewLink("link", { sender: receiver, receiver: sender }) },
    "The other direction",
  );
  return [
    page.panel(`${sender} → ${receiver}`, figures, { tools: [back] }),
    ...trafficPanels(page, link),
    sizesPanel(page, link),
    page.panel("Route", route, { half: true }),
    page.panel("Messages", messages),
  ];
}
