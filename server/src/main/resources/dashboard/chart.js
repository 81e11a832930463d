// Charts over trace time and over a logarithmic scale, drawn by uPlot.

import { themed } from "./colours.js";
import { box, legend, note } from "./dom.js";
import { count, instant } from "./format.js";
import { go } from "./place.js";
import { hideTip, showTip } from "./tooltip.js";
import uPlot from "./uplot.js";

/** @typedef {import("./api.js").Row} Row */
/** @typedef {import("./format.js").Format} Format */
/** @typedef {import("./page.js").Page} Page */
/**
 * @typedef {object} Series
 * @property {string} label
 * @property {string} colour
 * @property {(row: Row) => number | null} value
 * @property {boolean} [filled] an amount, which is 0 where there is no row
 * @property {(row: Row) => number | null} [own] its own part of the value, if it is stacked on others
 */

/** A span of time to mark in a chart. @typedef {{from: number, to: number, label: string, colour: string, level: number}} Mark */

const HEIGHT = 200;
const WHOLE_STEPS = Array.from({ length: 15 }, (_, i) => [1, 2, 5].map((n) => n * 10 ** i)).flat();
const FONT = "11px system-ui, sans-serif";

/** @param {uPlot.Axis} more @returns {uPlot.Axis} */
export function axis(more) {
  const grid = { stroke: themed("grid"), width: 1 };
  return {
    font: FONT,
    labelFont: FONT,
    stroke: themed("muted"),
    grid,
    ticks: { show: false },
    ...more,
  };
}

/** @param {Format} format */
export function valueAxis(format) {
  return axis({ size: 68, space: 36, values: (_, ticks) => ticks.map(format) });
}

/**
 * @param {import("./panels.js").Panels} page
 * @param {Omit<uPlot.Options, "width" | "height">} options
 * @param {uPlot.AlignedData} data
 * @param {(x: number) => string[] | undefined} describe
 */
export function plot(page, options, data, describe) {
  /** @type {uPlot | undefined} */
  let chart;
  page.onClose(() => chart?.destroy());
  return page.surface(HEIGHT, (holder, width) => {
    if (chart) return chart.setSize({ width, height: HEIGHT });
    const made = new uPlot(
      { width, height: HEIGHT, legend: { show: false }, padding: [10, 24, 0, 0], ...options },
      data,
      holder,
    );
    made.over.onmousemove = (event) => {
      const left = event.clientX - made.over.getBoundingClientRect().left;
      showTip(event, describe(made.posToVal(left, "x")));
    };
    made.over.onmouseleave = hideTip;
    chart = made;
  });
}

/**
 * Windows as steps. Dragging over it narrows every view.
 * @param {Page} page
 * @param {Row[]} rows in order of time
 * @param {Format} format
 * @param {Series[]} series
 * @param {boolean} dots in place of steps, for figures that many windows lack
 * @param {Mark[]} marks
 */
export function timeChart(page, rows, format, series, dots = false, marks = []) {
  if (!rows.some((row) => series.some(({ value }) => value(row) !== null))) {
    return note("Nothing in this range.");
  }
  // The last event can lie at the very start of the last window, which would then have no width.
  const end =
    Number(page.place.to ?? Infinity) < page.summary.end_s
      ? page.to
      : Math.max(page.to, rows[rows.length - 1].window_end_s);
  // Where no window follows, a step without a row ends the one before.
  const steps = rows.flatMap((row, i) => {
    if (dots)
      return [
        {
          time: (Math.max(page.from, row.window_start_s) + Math.min(end, row.window_end_s)) / 2,
          row,
        },
      ];
    const step = { time: row.window_start_s, row };
    const followed = rows[i + 1]?.window_start_s === row.window_end_s;
    return followed ? [step] : [step, { time: row.window_end_s, row: undefined }];
  });
  const values = series.map(({ value, filled }) =>
    steps.map(({ row }) => (row ? value(row) : null) ?? (filled ? 0 : null)),
  );
  // Each series' dots are smaller than those beneath, so that equal values hide none.
  const dotSize = (/** @type {number} */ i) =>
    (rows.length > 100 ? 3 : 4) + (series.length - 1 - i) * (rows.length > 100 ? 1.5 : 2.5);
  const paths = uPlot.paths.stepped?.({ align: 1 });
  /** @type {Omit<uPlot.Options, "width" | "height">} */
  const options = {
    scales: {
      x: { time: false, range: () => [page.from, end] },
      y: {
        range: (_, least, most) => [
          Math.min(0, least),
          Math.max(0, most * 1.05) || (least < 0 ? 0 : 1),
        ],
      },
    },
    axes: [
      axis({
        size: 28,
        space: 90,
        values: (_, ticks, _axis, _space, step) => ticks.map((time) => instant(time, step)),
      }),
      valueAxis(format),
    ],
    series: [
      {},
      ...series.map(({ colour, filled }, i) => ({
        stroke: colour,
        fill: filled ? colour : undefined,
        width: filled || dots ? 0 : 1.25,
        paths,
        points: { show: dots, size: dotSize(i), width: 0, fill: colour },
      })),
    ],
    cursor: { y: false, points: { show: false }, drag: { setScale: false, dist: 4 } },
    hooks: {
      draw: [(chart) => marks.forEach((mark) => paintMark(chart, mark))],
      setSelect: [
        (chart) => {
          const { left, width } = chart.select;
          if (width > 0)
            go(page.range(chart.posToVal(left, "x"), chart.posToVal(left + width, "x")));
        },
      ],
    },
  };
  /** @param {number} time */
  const describe = (time) => {
    const away = (/** @type {Row} */ row) =>
      Math.abs((row.window_start_s + row.window_end_s) / 2 - time);
    const row = rows.reduce((nearest, row) => (away(row) < away(nearest) ? row : nearest));
    const width = row.window_end_s - row.window_start_s;
    const title = `${instant(row.window_start_s, width)} to ${instant(row.window_end_s, width)}`;
    return [
      title,
      ...series.map(
        ({ label, value, own = value }) =>
          `${label}: ${own(row) === null ? "–" : format(own(row) ?? 0)}`,
      ),
      ...marks.filter(({ from, to }) => from <= time && time <= to).map(({ label }) => label),
    ];
  };
  return box(
    "chart",
    plot(page, options, [steps.map(({ time }) => time), ...values], describe),
    legend([...new Map([...series, ...marks].map(({ label, colour }) => [label, colour]))]),
  );
}

/**
 * A bar along the span above the plot, at its own level, and a line down from where it begins.
 * @param {uPlot} chart @param {Mark} mark
 */
function paintMark(chart, { from, to, colour, level }) {
  const { ctx: pen, bbox } = chart;
  const [left, right] = [from, to].map((time) => chart.valToPos(time, "x", true));
  const thick = 3 * devicePixelRatio;
  const top = bbox.top - (level + 1) * thick;
  pen.save();
  pen.beginPath();
  pen.rect(bbox.left, 0, bbox.width, bbox.top + bbox.height);
  pen.clip();
  pen.fillStyle = colour;
  pen.fillRect(left, top, right - left, thick);
  pen.fillRect(left, top, thick / 2, bbox.top + bbox.height - top);
  pen.restore();
}

/**
 * Counts as bars of equal width, whatever the widths of their bins.
 * @param {Page} page
 * @param {{from: number, to: number, count: number}[]} bins each beginning where the last ends
 * @param {{format: Format, label: string, colour: string}} look
 */
export function histogram(page, bins, { format, label, colour }) {
  if (bins.length === 0) return note("Nothing in this range.");
  const edges = [bins[0].from, ...bins.map((bin) => bin.to)];
  /** @type {Omit<uPlot.Options, "width" | "height">} */
  const options = {
    scales: {
      x: { time: false, range: () => [0, bins.length] },
      y: { range: (_chart, _least, most) => [0, most * 1.05 || 1] },
    },
    axes: [
      axis({
        size: 28,
        space: 70,
        incrs: [1, 2, 3, 6, 9, 18],
        values: (_, ticks) => ticks.map((i) => format(edges[i])),
      }),
      { ...valueAxis(count), incrs: WHOLE_STEPS },
    ],
    series: [
      {},
      {
        fill: colour,
        width: 0,
        paths: uPlot.paths.bars?.({ size: [0.9] }),
        points: { show: false },
      },
    ],
    cursor: { x: false, y: false, points: { show: false }, drag: { x: false } },
  };
  /** @param {number} at */
  const describe = (at) => {
    const bin = bins[Math.floor(at)];
    return (
      bin && [`${format(bin.from)} to under ${format(bin.to)}`, `${label}: ${count(bin.count)}`]
    );
  };
  const data = /** @type {uPlot.AlignedData} */ ([
    bins.map((_, i) => i + 0.5),
    bins.map((bin) => bin.count),
  ]);
  return box("chart", plot(page, options, data, describe), legend([[label, colour]]));
}
