// One directed pair of ranks.

import { el, note } from "./dom.js";
import { exact, show, words } from "./format.js";
import { viewLink } from "./place.js";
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
    const [row] = await page.rows("links", link);
    return [
      row
        ? tiles(FIGURES.map((name) => [words(name), show(name, row[name])]))
        : note("No messages in this range."),
    ];
  };
  const route = async () => {
    const [row] = await page.rows("routes", link);
    if (!row) return [note("No route is known. Give the trace's platform with --platform.")];
    const facts = Object.entries(row).filter(([name]) => !(name in link));
    return [
      el(
        "dl",
        {},
        ...facts.flatMap(([name, value]) => [
          el("dt", {}, words(name)),
          el("dd", {}, show(name, value)),
        ]),
      ),
    ];
  };
  const messages = async () => [
    table(page, await page.ask("messages", { ...link, limit: "200" }), {
      columns: MESSAGE,
      link: onTimeline,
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

/** The link to the timeline around one message. @param {import("./api.js").Row} message */
function onTimeline({ sent_s, received_s }) {
  const margin = Math.max(Math.abs(received_s - sent_s) / 2, 1e-8);
  return viewLink("timeline", {
    from: exact(Math.min(sent_s, received_s) - margin),
    to: exact(Math.max(sent_s, received_s) + margin),
  });
}
