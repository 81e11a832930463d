// The physical links of the platform: how full they are, and who fills them.

import { heatKey } from "./canvas.js";
import { heat, themed } from "./colours.js";
import { item, note } from "./dom.js";
import { instant, show } from "./format.js";
import { changed, go, viewLink } from "./place.js";
import { NO_PLATFORM, platformDrawing } from "./platform.js";
import { stripChart } from "./strips.js";
import { table } from "./table.js";

/** @typedef {import("./page.js").Page} Page */

/** What makes the figures here doubtful. */
const DOUBTS =
  /^(no_sizes|missing_route|rank_not_on_platform|default_placement|platform_changed|unrouted_)/;
const MOST_DRAWN = 80;

/** @param {Page} page */
export function networkView(page) {
  const links = page.ask("network");
  /** @param {() => Promise<import("./dom.js").Child[] | undefined>} fill */
  const ifAny = (fill) => async () => ((await links).rows.length > 0 ? fill() : undefined);
  const all = async () => [
    table(page, await links, {
      bar: "utilisation_mean",
      link: (row) => changed({ network_link: row.network_link }),
      empty: whyEmpty(page),
    }),
  ];
  const warnings = async () => {
    const { rows } = await links;
    const doubts = page.summary.anomalies.filter(
      ({ kind }) => DOUBTS.test(kind) && (rows.length > 0 || kind !== "no_sizes"),
    );
    const items = doubts.map((row) => item(row.severity, row.detail, [row.remedy]));
    if (rows.some((row) => row.utilisation_peak > 1))
      items.push(
        item("note", "A link shows more than 100%.", [
          "A message’s bytes are spread evenly over its transfer, while in truth they come in bursts. A link that is not shared carries its capacity for each flow, and a network model can scale the declared one. If the mean is above 100%, check that this is the platform of the run.",
        ]),
      );
    return items.length > 0 ? items : undefined;
  };
  const users = async () => {
    const network_link = page.place.network_link ?? (await links).rows[0].network_link;
    const answer = await page.ask("network_users", { network_link });
    const columns = ["sender", "receiver", "messages", "bytes", "share"];
    const link = (/** @type {import("./api.js").Row} */ { sender, receiver }) =>
      viewLink("link", { sender, receiver });
    return [
      note(`The largest users of ${network_link}. Click another network link to see its own.`),
      table(page, answer, { columns, bar: "share", link }),
    ];
  };
  const drawing = async () => {
    const { rows } = await links;
    if (rows.length > MOST_DRAWN) return undefined;
    const hops = await page.rows("hops", { from: undefined, to: undefined });
    return [
      platformDrawing(hops, rows),
      rows[0].utilisation_mean !== null &&
        heatKey("0%", `${show("utilisation", rows[0].utilisation_mean)} on average`),
      note("Boxes are hosts, and circles the network links that their routes cross."),
    ];
  };
  return [
    page.panel("Before you trust these figures", warnings),
    page.panel(
      "Utilisation of the busiest network links",
      ifAny(() => utilisation(page)),
    ),
    page.panel("Platform", ifAny(drawing)),
    page.panel("Who loads it", ifAny(users), { shows: ["network_link"] }),
    page.panel("Network links", all),
  ];
}

/** @param {Page} page */
function whyEmpty(page) {
  const { has_platform, anomalies, messages, unmatched_sends } = page.summary;
  if (!has_platform && !anomalies.some(({ kind }) => kind !== "no_sizes" && DOUBTS.test(kind)))
    return NO_PLATFORM;
  if (messages === 0 && unmatched_sends > 0)
    return "The trace has sends without their receives, so it does not show when they crossed the network.";
  if (messages === 0)
    return "The run has no point-to-point messages, and the trace does not show what its collectives send.";
  return page.narrowed
    ? "No message crosses a network link in this range."
    : "No message is known to cross a network link.";
}

/** @param {Page} page */
async function utilisation(page) {
  const windows = await page.rows("network_windows");
  if (windows.length === 0) return [note("Nothing in this range.")];
  const load = (/** @type {import("./api.js").Row[]} */ rows) =>
    rows.reduce((sum, row) => sum + row.utilisation, 0);
  const links = [...Map.groupBy(windows, (row) => row.network_link).values()].sort(
    (a, b) => load(b) - load(a),
  );
  const rowHeight = 20;
  const chart = stripChart(page, {
    title: "The utilisation of each network link over time",
    labels: links.map((rows) => rows[0].network_link),
    rowHeight,
    paint(pen, { x, y }) {
      links.forEach((rows, row) =>
        rows.forEach((window) => {
          const left = Math.round(x(window.window_start_s));
          pen.fillStyle = window.utilisation === null ? themed("muted") : heat(window.utilisation);
          pen.fillRect(
            left,
            y(row),
            Math.max(1, Math.round(x(window.window_end_s)) - left),
            rowHeight - 1,
          );
        }),
      );
    },
    describe(row, time) {
      const window = links[row].find(
        (window) => window.window_start_s <= time && time < window.window_end_s,
      );
      if (!window) return undefined;
      const start = instant(window.window_start_s, window.window_end_s - window.window_start_s);
      return [
        `${window.network_link} from ${start}`,
        ...["utilisation", "bytes", "messages"].map(
          (name) => `${name}: ${show(name, window[name])}`,
        ),
      ];
    },
    open: (row) => go({ network_link: links[row][0].network_link }),
  });
  const unknown = windows.some((window) => window.utilisation === null);
  return [
    chart,
    windows.some((window) => window.utilisation !== null) && heatKey("0%", "100% of capacity"),
    unknown &&
      note(
        "Grey is unknown: messages crossed the link, but the trace lacks their sizes. With SimGrid, add --cfg=tracing/smpi/display-sizes:yes.",
      ),
  ];
}
