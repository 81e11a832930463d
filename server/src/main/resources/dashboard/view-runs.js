// Every run, with its status and progress.

import { box, el, note } from "./dom.js";
import { downloadRows } from "./download.js";
import { show } from "./format.js";
import { encode } from "./place.js";
import { sourceTrouble } from "./sources.js";
import { listing } from "./table.js";
import { statusBadge } from "./tiles.js";

const FIRST_RUNS = 200;

/** @param {import("./api.js").Summary[]} runs */
export function runsView(runs) {
  if (runs.length === 0) {
    return box(
      "card welcome",
      el("h2", {}, "No runs yet"),
      note("Add a trace, and it appears here as it is read:"),
      el("pre", {}, "echogram ingest sampletraces/halo.trace"),
      note("Add --bootstrap-servers HOST:PORT if Kafka is not on localhost:9092."),
    );
  }
  const rows = runs.map((run) => ({
    run: run.run,
    status: run.status,
    sources: [run.expected_sources, sourceTrouble(run)].filter(Boolean).join(": "),
    format: run.format,
    ranks: run.ranks,
    duration_s: run.duration_s,
    messages: run.messages,
    bytes: run.bytes,
    kinds_of_anomaly: run.anomalies.length,
  }));
  const states = new Map(runs.map((run) => [run.run, state(run)]));
  const source = { key: "runs", save: async () => downloadRows("runs", rows) };
  return box(
    "card",
    el("header", {}, el("h2", {}, "Runs")),
    listing(rows, source, {
      first: FIRST_RUNS,
      link: ({ run }) => `#${encode({ view: "overview", run })}`,
      text: (row, column) =>
        (column === "status" && states.get(row.run)) || show(column, row[column]),
    }),
  );
}

/** @param {import("./api.js").Summary} run */
function state(run) {
  const bar = run.progress !== null && el("progress", { value: run.progress });
  return el("span", {}, statusBadge(run), bar);
}
