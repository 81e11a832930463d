// Each rank's calls, with the messages and the critical path over them.

import { holds, report } from "./api.js";
import { groupName, groupSpan } from "./canvas.js";
import { functionColour, shareOutColours, themed } from "./colours.js";
import { details } from "./details.js";
import { box, el, legend, note } from "./dom.js";
import { count, counted, exact, instant, seconds, show } from "./format.js";
import { shortName } from "./names.js";
import { decode } from "./picture.js";
import { changed, go } from "./place.js";
import { search, searchLimits } from "./search.js";
import { bringingIntoView, selected, selecting, selectingMessage, selects } from "./selection.js";
import { stripChart } from "./strips.js";
import { table } from "./table.js";
import { arrowAt, paintArrows, paintCalls, paintPath, paintSelection } from "./timeline-paint.js";

/** @typedef {import("./api.js").Row} Row */
/** @typedef {import("./page.js").Page} Page */
/** @typedef {{groups: Row[], pixels: Row[], calls: Row[], arrows: Row[], path: Row[], selection: import("./selection.js").Selected}} Drawing */

const IN_LEGEND = 16;
/** With more messages than this in the range, arrows start switched off: they would hide the calls. */
const CROWD = 20_000;
/** A click finds a call that is this many pixels away. */
const REACH = 3;

/** A running run is drawn again and again, so by itself the timeline shows only about so many events. */
const LIVE_EVENTS = 500_000;

/**
 * Without a range, the timeline shows the latest part of a long running run, and never dropped detail.
 * @param {import("./place.js").Place} place @param {import("./api.js").Summary} summary
 * @returns {import("./place.js").Place}
 */
export function timelinePlace(place, { status, events, end_s, duration_s, detail_from_s }) {
  const long = status === "running" && events > LIVE_EVENTS;
  const latest = long ? end_s - (duration_s * LIVE_EVENTS) / events : -Infinity;
  const from = Math.max(latest, detail_from_s ?? -Infinity);
  return place.from || place.to || from === -Infinity ? place : { ...place, from: exact(from) };
}

/** @param {Page} page */
export function timelineView(page) {
  const { place, summary } = page;
  const share = Math.min(1, (page.to - page.from) / summary.duration_s || 1);
  const crowded = summary.messages * share > CROWD;
  const arrows =
    holds("arrows") && (place.arrows ? place.arrows === "on" : report !== undefined || !crowded);
  const path = place.path !== "off";
  /** @param {string} label @param {string} name @param {boolean} checked */
  const toggle = (label, name, checked) =>
    el(
      "label",
      {},
      el("input", {
        type: "checkbox",
        checked,
        onchange: () => go({ [name]: checked ? "off" : "on" }),
      }),
      label,
    );
  const tools = [
    (place.span || place.only) &&
      el("a", { href: changed({ span: undefined, only: undefined }) }, "All ranks"),
    holds("timeline_calls") && search(page),
    holds("arrows") && toggle("Messages", "arrows", arrows),
    toggle("Critical path", "path", path),
  ];
  const onPath = async () => [
    table(page, await page.ask("critical_path"), {
      columns: ["rank", "function", "time_s", "share", "path", "source", "note"],
      by: "time_s",
      bar: "share",
      empty:
        summary.status === "running"
          ? "The path is known when the run has ended."
          : "No path is known.",
    }),
  ];
  // A simulation ends the moment it deadlocks, so the calls that hang may fill no pixel.
  const hung =
    summary.status !== "running" &&
    summary.anomalies.some(({ kind }) => kind === "unfinished_call");
  const neverLeft = async () => {
    const answer = await page.ask("current");
    return answer.rows.length > 0 ? [table(page, answer)] : undefined;
  };
  const drawing = gather(page, arrows, path);
  const picture = page.panel("Timeline", async () => timeline(page, await drawing, arrows), {
    tools,
    shows: ["call", "message", "find"],
  });
  const chosen = async () => [...details(page, (await drawing).selection), searchLimits(place)];
  const clear = el("a", { href: selecting({}) }, "Clear");
  return [
    selects(place)
      ? box("inspected", picture, page.panel("Selected", chosen, { tools: [clear] }))
      : picture,
    hung && page.panel("Calls that were open at the end", neverLeft),
    page.panel("What the critical path is spent on", onPath),
  ];
}

/**
 * @param {Page} page @param {boolean} withArrows @param {boolean} withPath
 * @returns {Promise<Drawing>}
 */
async function gather(page, withArrows, withPath) {
  const { span, only, open } = page.place;
  const lanes = report ? { span } : { span, only, open };
  const axis = page.rows("lanes", lanes);
  const drawn = async () => (holds("timeline_calls") ? page.rows("timeline_calls", lanes) : []);
  const placed = async () => {
    const groups = await axis;
    return (await drawn()).map((call) => {
      const { first_rank, lane } = groups[call.group];
      return { ...call, rank: first_rank, lane };
    });
  };
  const [groups, selection] = await Promise.all([axis, selected(page, placed)]);
  const move = bringingIntoView(page, selection, groups);
  if (move && !page.signal.aborted) {
    location.replace(changed(move));
    // This drawing is not to be shown: the next is on its way.
    await new Promise((resolve) => page.signal.addEventListener("abort", resolve));
  }
  const [pixels, calls, arrows, path] = await Promise.all([
    page.rows("timeline", lanes),
    drawn(),
    withArrows ? page.rows("arrows", lanes) : [],
    withPath ? page.rows("timeline_path", lanes) : [],
  ]);
  return { groups, pixels, calls, arrows, path, selection };
}

/** @param {Page} page @param {Drawing} drawing @param {boolean} withArrows */
function timeline(page, { groups, pixels, calls, arrows, path, selection }, withArrows) {
  if (groups.length === 0) return [note("No ranks with calls or messages here.")];
  const { spans, functions } = decode(pixels);
  shareOutColours([...functions, ...calls.map((call) => call.function)]);
  const threaded = groups.some(
    (group, row) =>
      group.first_rank === groups[row + 1]?.first_rank && group.lane !== groups[row + 1].lane,
  );
  const names = groups.map(
    (group) => groupName(group) + (threaded && group.lane ? ` ${group.lane}` : ""),
  );
  const stacked = groups.some(({ depth }) => depth);
  const opens = !report && groups[0].members === 1;
  const step = (page.to - page.from) / 1000;
  /** @param {number} row @param {number} time @param {import("./strips.js").Scales} scales */
  const callAt = (row, time, { x }) => {
    const near = calls.filter(
      (call) =>
        call.group === row &&
        x(call.start_s) - REACH <= x(time) &&
        x(time) <= x(call.end_s) + REACH,
    );
    const inside = near.filter(
      (call) =>
        (call.start_s <= time && time < call.end_s) || x(call.end_s) - x(call.start_s) < REACH,
    );
    return (inside.length > 0 ? inside : near).sort((a, b) => a.depth - b.depth).pop();
  };
  /**
   * What a pointer is at: a call that is known by itself, or else the function that fills the pixel.
   * Arrows cross calls everywhere, so one counts only beside all calls, or with Shift.
   * @param {number} row @param {number} time @param {import("./strips.js").Pointer} pointer @param {import("./strips.js").Scales} scales
   */
  const pointedAt = (row, time, pointer, scales) => {
    const span = spans.find((span) => span.row === row && span.from <= time && time < span.to);
    const near = callAt(row, time, scales);
    const call =
      near && (!span || span.name === near.function || near.end_s - near.start_s < REACH * step)
        ? near
        : undefined;
    const crossing = arrowAt(arrows, pointer, scales);
    const arrow = pointer.shiftKey || (!span && !call) ? crossing : undefined;
    return { span, call, arrow, crossing };
  };
  const chart = stripChart(page, {
    title: "The calls of each rank over time",
    labels: groups.map(({ depth }, row) =>
      !opens ? names[row] : depth ? "" : `${names[row]} ${depth === 0 ? "▾" : "▸"}`,
    ),
    rowHeight: Math.max(
      stacked ? 16 : 9,
      Math.min(stacked ? 22 : 44, Math.floor(520 / groups.length)),
    ),
    paint(pen, scales) {
      paintCalls(pen, scales, spans, calls, page.place.find && selection.call?.function);
      paintArrows(pen, scales, arrows, stacked);
      paintPath(pen, scales, path);
      paintSelection(pen, scales, groups, selection);
    },
    describe(row, time, pointer, scales) {
      const { span, call, arrow, crossing } = pointedAt(row, time, pointer, scales);
      if (arrow) return describeArrow(arrow, step);
      return [
        ...(call
          ? [
              call.function,
              `${names[row]} from ${instant(call.start_s, step)}`,
              `for ${seconds(call.end_s - call.start_s)}`,
            ]
          : [
              span ? `Mostly ${span.name}` : "Outside traced calls",
              `${names[row]} at ${instant(time, step)}`,
            ]),
        ...(crossing ? ["Hold Shift for the message."] : []),
      ];
    },
    open(row, time, pointer, scales) {
      const { span, call, arrow } = pointedAt(row, time, pointer, scales);
      const { members, first_rank: on, lane } = groups[row];
      const there = { on, lane, find: span?.name, step: "nearest", at: exact(time) };
      if (members > 1) go({ span: groupSpan(groups[row]) });
      else if (arrow) location.hash = selectingMessage(arrow);
      else if (call) location.hash = selecting({ call: call.id });
      else location.hash = selecting(span ? { ...there, within: exact(REACH * step) } : {});
    },
    openLabel(row) {
      const { first_rank, members, depth } = groups[row];
      const others = new Set(
        groups
          .filter((group) => group.depth === 0 && group.first_rank !== first_rank)
          .map((group) => group.first_rank),
      );
      if (members > 1) go({ span: groupSpan(groups[row]) });
      else if (opens) go({ open: [...others, ...(depth === null ? [first_rank] : [])].join() });
    },
  });
  const messages = arrows.reduce((sum, arrow) => sum + arrow.messages, 0);
  const hints = [
    "Drag, or hold Ctrl and turn the wheel, to zoom; the keys W, S, A and D zoom and pan. Each pixel shows the function that fills most of it.",
    groups[0].members > 1
      ? `A row holds up to ${groups[0].members} lanes; click it to open them.`
      : `Click a call to select it, or Shift-click a message.${opens ? " A rank’s name opens its call stack." : ""}`,
    messages > arrows.length &&
      `${count(arrows.length)} arrows are a sample of ${counted(messages, "message")}.`,
    !withArrows &&
      !page.place.arrows &&
      (report
        ? "Arrows for this many messages need “echogram serve”."
        : "Messages appear as you zoom in."),
  ];
  /** @type {[string, string][]} */
  const key = functions.slice(0, IN_LEGEND).map((name) => [shortName(name), functionColour(name)]);
  key.unshift(["outside traced calls", themed("blank")]);
  if (path.length > 0) key.push(["critical path", themed("path")]);
  return [chart, legend(key), note(hints.filter(Boolean).join(" "))];
}

/** @param {Row} arrow @param {number} step */
function describeArrow(arrow, step) {
  return [
    `${arrow.sender} → ${arrow.receiver}`,
    `sent at ${instant(arrow.sent_s, step)}`,
    `latency: ${seconds(arrow.received_s - arrow.sent_s)}`,
    `bytes: ${show("bytes", arrow.bytes)}, tag: ${show("tag", arrow.tag)}`,
    ...(arrow.messages > 1 ? [`one of ${count(arrow.messages)} here`] : []),
  ];
}
