// Many runs against one of their labels.

import { json } from "./api.js";
import { axis, plot, valueAxis } from "./chart.js";
import { BLUE, GREEN, ORANGE, PINK, RED, SKY, themed } from "./colours.js";
import { box, el, legend, note, picker } from "./dom.js";
import { downloadRows } from "./download.js";
import { formatOf, percent, seconds } from "./format.js";

import { encode, go, here } from "./place.js";
import { listing } from "./table.js";

/** @typedef {import("./api.js").Row} Row */
/** @typedef {import("./panels.js").Panels} Panels */
/** @typedef {[label: string, colour: string, value: (runs: Row[]) => number | null]} Line */

const COLOURS = [ORANGE, BLUE, GREEN, PINK, RED, SKY];

/** @param {Panels} panels @param {import("./api.js").Summary[]} runs @param {AbortSignal} signal */
export function sweepView(panels, runs, signal) {
  const labels = Map.groupBy(
    runs.flatMap((run) => Object.entries(run.labels)),
    ([key]) => key,
  );
  const values = (/** @type {string} */ key) => [
    ...new Set(labels.get(key)?.map(([, value]) => value)),
  ];
  const keys = [...labels.keys()].sort((a, b) => values(b).length - values(a).length);
  const { by = keys[0], label = "", scaling = "strong" } = here();
  if (!by) return [note("No run has a label. Give one with “echogram label RUN KEY=VALUE”.")];
  const pairs = keys
    .filter((key) => key !== by)
    .flatMap((key) => values(key).map((value) => `${key}=${value}`));
  const tools = [
    el(
      "label",
      {},
      "Against",
      picker(
        "Against",
        keys.map((key) => [key, key]),
        by,
        (by) => go({ by }),
      ),
    ),
    el(
      "label",
      {},
      "Of",
      picker(
        "Of",
        [["", "all runs"], ...pairs.map((pair) => /** @type {[string, string]} */ ([pair, pair]))],
        label,
        (label) => go({ label }),
      ),
    ),
    picker(
      "Scaling",
      [
        ["strong", "Strong scaling: one problem size"],
        ["weak", "Weak scaling: the problem grows"],
      ],
      scaling,
      (scaling) => go({ scaling }),
    ),
  ];
  /** @type {Promise<Row[]>} */
  const sweep = json(["sweep"], { by, label }, signal);
  const weak = scaling === "weak";
  const half = { half: true };
  /** @param {string} title @param {import("./format.js").Format} format @param {Line[]} series */
  const chart = (title, format, series) =>
    panels.panel(
      title,
      async () => [
        lines(
          panels,
          by,
          (await sweep).filter((row) => row.speedup !== null),
          format,
          series,
        ),
      ],
      half,
    );
  const all = async () => {
    const rows = await sweep;
    if (rows.length === 0) return [note(`None of these runs has the label ${by}.`)];
    const columns = [
      "run",
      "value",
      "ranks",
      "duration_s",
      "mean_s",
      "stddev_s",
      weak ? "scaled_speedup" : "speedup",
      "parallel_efficiency",
      "note",
    ];
    return [
      listing(
        rows,
        { key: "sweep", save: async () => downloadRows(`sweep-${by}`, rows) },
        { columns, link: ({ run }) => `#${encode({ view: "overview", run })}` },
      ),
    ];
  };
  const growth = async () => {
    /** @type {Row[]} */
    const rows = await json(["sweep", "growth"], { by, label }, signal);
    const names = [...new Set(rows.filter((row) => row.growth_s > 0).map((row) => row.name))].slice(
      0,
      COLOURS.length,
    );
    if (names.length === 0) return [note("Nothing grows.")];
    return [
      lines(
        panels,
        by,
        rows,
        seconds,
        names.map((name, i) => [
          name,
          COLOURS[i],
          (at) => at.find((row) => row.name === name)?.time_s ?? null,
        ]),
      ),
    ];
  };
  return [
    panels.panel("Sweep", all, { tools }),
    chart("Run time", seconds, [
      ["shortest", GREEN, mean("min_s")],
      ["longest", ORANGE, mean("max_s")],
      ["mean", BLUE, mean("duration_s")],
    ]),
    chart(weak ? "Scaled speed-up" : "Speed-up", formatOf("speedup"), [
      ["measured", BLUE, mean(weak ? "scaled_speedup" : "speedup")],
      ["ideal", themed("muted"), ([run]) => run.scaled_speedup / run.speedup],
    ]),
    chart("Efficiencies", percent, [
      [`${scaling} scaling`, themed("text"), mean(weak ? "speedup" : "strong_scaling_efficiency")],
      ["parallel", BLUE, mean("parallel_efficiency")],
      ["load balance", RED, mean("load_balance")],
      ["serialisation", GREEN, mean("serialisation_efficiency")],
      ["transfer", ORANGE, mean("transfer_efficiency")],
    ]),
    panels.panel("The functions and waits that grow most, on the mean rank", growth, half),
  ];
}

/** Over the runs of one value; null if one lacks it. @param {string} column @returns {Line[2]} */
function mean(column) {
  return (runs) =>
    runs.some((run) => run[column] === null)
      ? null
      : runs.reduce((sum, run) => sum + run[column], 0) / runs.length;
}

/**
 * The label's values stand at equal distances, in the rows' order.
 * @param {Panels} panels @param {string} by @param {Row[]} rows @param {import("./format.js").Format} format @param {Line[]} series
 */
function lines(panels, by, rows, format, series) {
  const groups = [...Map.groupBy(rows, (row) => row.value).values()];
  if (groups.length === 0) return note("No run here has finished without an error.");
  const figures = series.map(([, , value]) => groups.map(value));
  /** @type {Parameters<typeof plot>[1]} */
  const options = {
    scales: {
      x: { time: false, range: () => [-0.3, groups.length - 0.7] },
      y: { range: (_chart, _least, most) => [0, most * 1.05 || 1] },
    },
    axes: [
      axis({
        size: 28,
        label: by,
        labelSize: 16,
        incrs: [1, 2, 5, 10, 20, 50, 100],
        values: (_, ticks) => ticks.map((i) => groups[i]?.[0].value ?? ""),
      }),
      valueAxis(format),
    ],
    series: [
      {},
      ...series.map(([, stroke]) => ({
        stroke,
        width: 1.5,
        points: { show: true, size: 5, fill: stroke },
      })),
    ],
    cursor: { y: false, points: { show: false }, drag: { x: false } },
  };
  /** @param {number} at */
  const describe = (at) => {
    const i = Math.round(at);
    return (
      groups[i] && [
        `${by} ${groups[i][0].value}`,
        ...series.map(
          ([label], line) =>
            `${label}: ${figures[line][i] === null ? "–" : format(figures[line][i])}`,
        ),
      ]
    );
  };
  return box(
    "chart",
    plot(panels, options, [groups.map((_, i) => i), ...figures], describe),
    legend(series.map(([label, colour]) => [label, colour])),
  );
}
