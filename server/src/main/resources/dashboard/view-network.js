// The physical links of the platform: how full they are, and who fills them.

import { heatKey } from "./canvas.js";
import { heat } from "./colours.js";
import { note } from "./dom.js";
import { instant, show } from "./format.js";
import { changed, go, viewLink } from "./place.js";
import { platformDrawing } from "./platform.js";
import { stripChart } from "./strips.js";
import { table } from "./table.js";

/** @typedef {import("./page.js").Page} Page */

/** Report.java has the same two numbers. */
const BUSIEST = "12";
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
      empty:
        "No traffic on network links is known. Give SimGrid's platform with --platform XML, and the placement with --hostfile FILE.",
    }),
  ];
  const users = async () => {
    const network_link = page.place.network_link ?? (await links).rows[0].network_link;
    const answer = await page.ask("network_users", { network_link, top: "200" });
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
      heatKey("0%", `${show("utilisation", rows[0].utilisation_mean)} on average`),
      note("Boxes are hosts, and circles the network links that their routes cross."),
    ];
  };
  return [
    page.panel(
      "Utilisation of the busiest network links",
      ifAny(() => utilisation(page)),
    ),
    page.panel("Platform", ifAny(drawing)),
    page.panel("Who loads it", ifAny(users)),
    page.panel("Network links", all),
  ];
}

/** @param {Page} page */
async function utilisation(page) {
  const windows = await page.windows("network_windows", { top: BUSIEST });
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
          pen.fillStyle = heat(window.utilisation ?? 0);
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
  return [chart, heatKey("0%", "100% of capacity")];
}
