// The panels about messages that the whole run, a link and a rank share.

import { histogram, timeChart } from "./chart.js";
import { BLUE, ORANGE, PINK } from "./colours.js";
import { note } from "./dom.js";
import { bytes, count, rate, seconds } from "./format.js";

/** @typedef {import("./page.js").Page} Page */
/** @typedef {import("./place.js").Place} Place */

/** Throughput and latency over time. @param {Page} page @param {Place} link empty for all links */
export function trafficPanels(page, link) {
  const windows = page.rows("throughput", link);
  const throughput = async () =>
    page.summary.bytes === null
      ? timeChart(page, await windows, (value) => `${count(value)}/s`, [
          {
            label: "messages received",
            colour: BLUE,
            filled: true,
            value: (row) => row.messages / (row.window_end_s - row.window_start_s),
          },
        ])
      : timeChart(page, await windows, rate, [
          { label: "bytes received", colour: BLUE, filled: true, value: (row) => row.bytes_per_s },
        ]);
  const latency = async () =>
    timeChart(
      page,
      await windows,
      seconds,
      [
        { label: "greatest", colour: PINK, value: (row) => row.latency_max_s },
        { label: "99th percentile", colour: ORANGE, value: (row) => row.latency_p99_s },
        { label: "median", colour: BLUE, value: (row) => row.latency_p50_s },
      ],
      true,
    );
  return [
    page.panel("Throughput", async () => [await throughput()], { half: true }),
    page.panel("Latency", async () => [await latency()], { half: true }),
  ];
}

/** @param {Page} page @param {Place} of a link or a rank */
export function sizesPanel(page, of, title = "Message sizes") {
  const fill = async () => {
    if (page.summary.bytes === null) return [note("The trace gives no sizes.")];
    const look = { format: bytes, label: "messages", colour: BLUE };
    const { rank, ...link } = of;
    const sizes = page.rows("sizes", link.sender ? link : { rank });
    return [histogram(page, sizeBins(await sizes), look)];
  };
  return page.panel(title, fill, { half: true });
}

/** In bins of 0, 1, 2, 5, 10 bytes and so on, with an empty one at either end. @param {import("./api.js").Row[]} sizes */
function sizeBins(sizes) {
  const edges = [
    0,
    ...Array.from({ length: 19 }, (_, i) => [1, 2, 5].map((n) => n * 10 ** i)).flat(),
  ];
  const bins = edges.slice(1).map((to, i) => ({ from: edges[i], to, count: 0 }));
  for (const { bytes, messages } of sizes.filter((size) => size.bytes !== null)) {
    (bins.find((bin) => bytes < bin.to) ?? bins[bins.length - 1]).count += messages;
  }
  const first = bins.findIndex((bin) => bin.count > 0);
  return first < 0
    ? []
    : bins.slice(Math.max(0, first - 1), bins.findLastIndex((bin) => bin.count > 0) + 2);
}
