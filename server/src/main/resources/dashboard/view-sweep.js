// Many runs against one of their labels.

import { json } from "./api.js";
import { axis, plot, valueAxis } from "./chart.js";
import { BLUE, GREEN, ORANGE, PINK, RED, SKY, themed } from "./colours.js";
import { box, el, legend, note, picker } from "./dom.js";
import { downloadRows } from "./download.js";
import { formatOf, percent, seconds } from "./format.js";

import { changed, encode, go, here } from "./place.js";
import { listing } from "./table.js";
import { filtered } from "./view-runs.js";

/** @typedef {import("./api.js").Row} Row */
/** @typedef {import("./panels.js").Panels} Panels */
/** @typedef {[label: string, colour: string, value: (runs: Row[]) => number | null]} Line */

const ALL = "all";
const COLOURS = [ORANGE, BLUE, GREEN, PINK, RED, SKY];

/** @param {Panels} panels @param {import("./api.js").Summary[]} known @param {AbortSignal} signal */
export function sweepView(panels, known, signal) {
  const { filter, scaling = "strong" } = here();
  const runs = filtered(known, filter ?? "");
  const limit =
    filter &&
    el(
      "a",
      { className: "chip", href: changed({ filter: undefined }), title: "Lift the filter" },
      `runs with “${filter}”`,
    );
  const labels = Map.groupBy(
    runs.flatMap((run) => Object.entries(run.labels)),
    ([key]) => key,
  );
  const values = (/** @type {string} */ key) => [
    ...new Set(labels.get(key)?.map(([, value]) => value)),
  ];
  const numbers = (/** @type {string} */ key) => Math.max(1, values(key).filter(isNumber).length);
  const keys = [...labels.keys()].sort(
    (a, b) => numbers(b) - numbers(a) || values(b).length - values(a).length,
  );
  const by = keys.find((key) => key === here().by) ?? keys[0];
  if (!by)
    return [
      note("No run has a label. Give one with “echogram label RUN KEY=VALUE”."),
      limit && box("limits", limit),
    ];
  const swept = runs.filter((run) => by in run.labels);
  const pairs = [
    ...new Set(
      swept.flatMap((run) =>
        Object.entries(run.labels).flatMap(([key, value]) => (key === by ? [] : `${key}=${value}`)),
      ),
    ),
  ];
  // A label that the picker does not offer must not narrow the sweep unseen.
  const chosen = [ALL, ...pairs].find((pair) => pair === here().label) ?? firstSeries(swept, by);
  const label = chosen === ALL ? undefined : chosen;
  const mixed = differing(
    swept.filter(
      (run) => !label || Object.entries(run.labels).some((pair) => pair.join("=") === label),
    ),
    by,
  );
  const tools = [
    limit,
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
        [[ALL, "all runs"], ...pairs.map((pair) => /** @type {[string, string]} */ ([pair, pair]))],
        chosen,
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
  const sweep = json(["sweep"], { by, label, filter }, signal);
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
    if (rows.length === 0) return [note("These runs are gone.")];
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
      mixed.length > 0 &&
        note(`These runs also differ in ${mixed.join(", ")}, and are drawn as one series.`),
      listing(
        rows,
        { key: "sweep", save: async (sorted) => downloadRows(`sweep-${by}`, sorted) },
        { columns, link: ({ run }) => `#${encode({ view: "overview", run })}` },
      ),
    ];
  };
  const growth = async () => {
    /** @type {Row[]} */
    const rows = await json(["sweep", "growth"], { by, label, filter }, signal);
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

/** @param {string} value */
function isNumber(value) {
  return !Number.isNaN(Number(value));
}

/** The other labels in which some runs differ. @param {Row[]} runs @param {string} by */
function differing(runs, by) {
  return [...new Set(runs.flatMap((run) => Object.keys(run.labels)))].filter(
    (key) => key !== by && new Set(runs.map((run) => run.labels[key])).size > 1,
  );
}

/**
 * Different programs make no one curve. The label “program” tells them apart, and so does any whose
 * values are words that several runs share. Numbers are repetitions, or grow with the sweep.
 * @param {Row[]} runs @param {string} by
 */
function firstSeries(runs, by) {
  const keys = differing(runs, by);
  for (const key of keys.includes("program") ? ["program"] : keys) {
    const [value, members] = [...Map.groupBy(runs, (run) => run.labels[key])]
      .filter(([value]) => value !== undefined)
      .reduce((a, b) => (b[1].length > a[1].length ? b : a));
    if (key === "program" || (members.length > 1 && !isNumber(value))) return `${key}=${value}`;
  }
  return ALL;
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
