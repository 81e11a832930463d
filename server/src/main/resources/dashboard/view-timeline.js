// Each rank's calls, with the messages and the critical path over them.

import { report } from "./api.js";
import { groupName, groupSpan } from "./canvas.js";
import { functionColour, themed } from "./colours.js";
import { button, el, legend, note } from "./dom.js";
import { count, counted, exact, instant, seconds, show } from "./format.js";
import { decode } from "./picture.js";
import { changed, go } from "./place.js";
import { bringingIntoView, details, selected, selecting, selectingMessage } from "./selection.js";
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
  const share = report ? 1 : Math.min(1, (page.to - page.from) / summary.duration_s || 1);
  const crowded = summary.messages * share > CROWD;
  const arrows = place.arrows ? place.arrows === "on" : !crowded;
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
    !(report && crowded) && search(page),
    !(report && crowded) && toggle("Messages", "arrows", arrows),
    toggle("Critical path", "path", path),
  ];
  const onPath = async () => [
    table(page, await page.ask("critical_path"), {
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
  const drawing = gather(page, arrows && !(report && crowded), path, !(report && crowded));
  const asked = place.call || place.at || place.find || place.received;
  return [
    page.panel("Timeline", async () => timeline(page, await drawing, arrows), { tools }),
    asked &&
      page.panel("Selected", async () => details(page, (await drawing).selection), {
        tools: [el("a", { href: selecting({ find: undefined, on: undefined }) }, "Clear")],
      }),
    hung && page.panel("Calls that were open at the end", neverLeft),
    page.panel("What the critical path is spent on", onPath),
  ];
}

/** @param {Page} page */
function search(page) {
  const field = el("input", {
    type: "search",
    ariaLabel: "Function",
    placeholder: "Find a function",
    defaultValue: page.place.find ?? "",
  });
  const names = el("datalist", { id: "functions" });
  field.setAttribute("list", names.id);
  field.onfocus = () =>
    page.ask("functions").then(
      ({ rows }) =>
        names.replaceChildren(...rows.map((row) => el("option", { value: row.function }))),
      () => names.replaceChildren(),
    );
  /** @param {string} step */
  const find = (step) => {
    const name = field.value.trim();
    const same = name === page.place.find;
    location.hash = selecting({
      find: name,
      step: name && step,
      call: same ? page.place.call : undefined,
      on: same ? page.place.on : undefined,
    });
  };
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    find("next");
  };
  return el(
    "form",
    { className: "search", onsubmit },
    field,
    names,
    button("Previous", () => find("previous")),
    el("button", {}, "Next"),
  );
}

/**
 * @param {Page} page @param {boolean} withArrows @param {boolean} withPath @param {boolean} withCalls
 * @returns {Promise<Drawing>}
 */
async function gather(page, withArrows, withPath, withCalls) {
  const { span, only, open } = page.place;
  const lanes = report ? { span } : { span, only, open };
  const drawn = withCalls ? page.rows("timeline_calls", lanes) : Promise.resolve([]);
  const sent = withArrows ? page.rows("arrows", lanes) : Promise.resolve([]);
  const [groups, pixels, calls, arrows, path, selection] = await Promise.all([
    page.rows("lanes", lanes),
    page.rows("timeline", lanes),
    drawn,
    sent,
    withPath ? page.rows("timeline_path", lanes) : [],
    selected(page, drawn, sent),
  ]);
  const move = selection.call && bringingIntoView(page, selection.call, groups);
  if (move && !page.signal.aborted) {
    location.replace(changed(move));
    // This drawing is not to be shown: the next is on its way.
    await new Promise((resolve) => page.signal.addEventListener("abort", resolve));
  }
  return { groups, pixels, calls, arrows, path, selection };
}

/** @param {Page} page @param {Drawing} drawing @param {boolean} withArrows */
function timeline(page, { groups, pixels, calls, arrows, path, selection }, withArrows) {
  if (groups.length === 0) return [note("No ranks with calls or messages here.")];
  const { spans, functions } = decode(pixels);
  const threaded = groups.some(
    (group, row) =>
      group.first_rank === groups[row + 1]?.first_rank && group.lane !== groups[row + 1].lane,
  );
  const names = groups.map(
    (group) => groupName(group) + (threaded && group.lane ? ` ${group.lane}` : ""),
  );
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
  const chart = stripChart(page, {
    title: "The calls of each rank over time",
    labels: groups.map(({ depth }, row) =>
      !opens ? names[row] : depth ? "" : `${names[row]} ${depth === 0 ? "▾" : "▸"}`,
    ),
    rowHeight: Math.max(
      groups.some(({ depth }) => depth) ? 16 : 9,
      Math.min(44, Math.floor(520 / groups.length)),
    ),
    paint(pen, scales) {
      paintCalls(pen, scales, spans, calls, page.place.find && selection.call?.function);
      paintArrows(pen, scales, arrows);
      paintPath(pen, scales, path);
      paintSelection(pen, scales, groups, selection);
    },
    describe(row, time, point, scales) {
      const arrow = arrowAt(arrows, point, scales);
      if (arrow) return describeArrow(arrow, step);
      const call = callAt(row, time, scales);
      const span = spans.find((span) => span.row === row && span.from <= time && time < span.to);
      if (
        call &&
        (!span || span.name === call.function || call.end_s - call.start_s < REACH * step)
      )
        return [
          call.function,
          `${names[row]} from ${instant(call.start_s, step)}`,
          `for ${seconds(call.end_s - call.start_s)}`,
        ];
      return [
        span ? `Mostly ${span.name}` : "Outside traced calls",
        `${names[row]} at ${instant(time, step)}`,
      ];
    },
    open(row, time, point, scales) {
      const arrow = arrowAt(arrows, point, scales);
      const call = callAt(row, time, scales);
      const group = groups[row];
      const plain = { find: undefined, on: undefined };
      if (group.members > 1) go({ span: groupSpan(group) });
      else if (arrow) location.hash = selectingMessage(arrow);
      else if (report || group.depth !== null)
        location.hash = selecting({ ...plain, call: call?.id });
      else
        location.hash = selecting({
          ...plain,
          on: group.first_rank,
          at: exact(time),
          within: exact(REACH * step),
        });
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
    "Drag or use the wheel to zoom; the keys W, S, A and D zoom and pan. Each pixel shows the function that fills most of it.",
    groups[0].members > 1
      ? `A row holds up to ${groups[0].members} lanes; click it to open them.`
      : `Click a call or a message to select it${opens ? ", and a rank’s name to open its call stack" : ""}.`,
    messages > arrows.length &&
      `${count(arrows.length)} arrows are a sample of ${counted(messages, "message")}.`,
    !withArrows &&
      !page.place.arrows &&
      (report
        ? "Arrows for this many messages need “echogram serve”."
        : "Messages appear as you zoom in."),
  ];
  /** @type {[string, string][]} */
  const key = functions.slice(0, IN_LEGEND).map((name) => [name, functionColour(name)]);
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
    `bytes: ${show("bytes", arrow.bytes)}`,
    ...(arrow.messages > 1 ? [`one of ${count(arrow.messages)} here`] : []),
  ];
}
