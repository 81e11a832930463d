// Every run, with its status, labels and errors.

import { json, request } from "./api.js";
import { box, button, el, note } from "./dom.js";
import { downloadRows } from "./download.js";
import { show } from "./format.js";
import { changed, encode, here } from "./place.js";
import { sourceTrouble } from "./sources.js";
import { listing } from "./table.js";
import { statusBadge } from "./tiles.js";

/** @typedef {import("./api.js").Summary} Summary */

const FIRST_RUNS = 200;

/** @param {Summary[]} runs @param {AbortSignal} signal */
export async function runsView(runs, signal) {
  if (runs.length === 0) return welcome(await json(["server"], {}, signal));
  const holder = box("");
  const filter = el("input", {
    type: "search",
    ariaLabel: "Filter",
    placeholder: "Filter by name, status or label",
    size: 28,
    defaultValue: here().filter ?? "",
  });
  const sweep = el("a", {}, "Plot a sweep");
  const draw = () => {
    const kept = filtered(runs, filter.value);
    sweep.href = `#${encode({ view: "sweep", filter: filter.value.trim() })}`;
    sweep.hidden = !kept.some(labelsOf);
    holder.replaceChildren(kept.length > 0 ? list(kept) : note("No run has these words."));
  };
  filter.oninput = () => {
    history.replaceState(null, "", changed({ view: "runs", filter: filter.value }));
    draw();
  };
  draw();
  return box("card", el("header", {}, el("h2", {}, "Runs"), sweep, filter), holder);
}

/**
 * The runs that have all words of a filter, as the server's parameter of that name finds them.
 * @param {Summary[]} runs @param {string} filter
 */
export function filtered(runs, filter) {
  const words = filter.toLowerCase().split(/\s+/);
  return runs.filter((run) => {
    const text = [run.run, run.status, run.first_error, labelsOf(run)].join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  });
}

/** One word for a shell. @param {string} word */
function quoted(word) {
  return /^[\w./:,=@+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** @param {import("./api.js").Row} server */
function welcome({ bootstrap_servers, topic_prefix, home }) {
  const command = [
    ...[`${home}/bin/echogram`, "ingest", `${home}/sampletraces/halo.trace`],
    ...(bootstrap_servers === "localhost:9092" ? [] : ["--bootstrap-servers", bootstrap_servers]),
    ...(topic_prefix === "echogram" ? [] : ["--topic-prefix", topic_prefix]),
  ];
  return box(
    "card welcome",
    el("h2", {}, "No runs yet"),
    note(
      "Add a trace, and it appears here as it is read. For a sample, run this on the server’s machine:",
    ),
    el("pre", {}, command.map(quoted).join(" ")),
  );
}

/** @param {Summary} run */
function labelsOf({ labels }) {
  return Object.entries(labels)
    .map(([key, value]) => `${key}=${value}`)
    .join(" ");
}

/** @param {Summary[]} runs */
function list(runs) {
  const several = runs.some((run) => run.expected_sources > 1 || sourceTrouble(run));
  const rows = runs.map((run) => ({
    run: run.run,
    status: run.status,
    created: run.created,
    labels: labelsOf(run) || null,
    errors: run.errors,
    warnings: run.warnings,
    sources: several ? [run.expected_sources, sourceTrouble(run)].filter(Boolean).join(": ") : null,
    ranks: run.ranks,
    duration_s: run.duration_s,
    messages: run.messages,
    bytes: run.bytes,
  }));
  const byName = new Map(runs.map((run) => [run.run, run]));
  return listing(
    rows,
    { key: "runs", save: async (sorted) => downloadRows("runs", sorted) },
    {
      first: FIRST_RUNS,
      link: ({ run }) => `#${encode({ view: "overview", run })}`,
      action: ({ run }) => deletion(run),
      text(row, column) {
        const run = byName.get(row.run);
        if (column === "status" && run)
          return el(
            "span",
            {},
            statusBadge(run),
            run.progress !== null && el("progress", { value: run.progress }),
          );
        return column === "created"
          ? new Date(row.created).toLocaleString(undefined, {
              dateStyle: "medium",
              timeStyle: "short",
            })
          : show(column, row[column]);
      },
    },
  );
}

/** @param {string} run */
function deletion(run) {
  const control = button("Delete", () => {
    if (!confirm(`Delete the run “${run}” and all its results? This cannot be undone.`)) return;
    control.disabled = true;
    // The list stays, even if one run is left.
    history.replaceState(null, "", changed({ view: "runs" }));
    request(["runs", run], {}, undefined, "DELETE").catch((error) =>
      control.replaceWith(el("span", { className: "failure" }, error.message)),
    );
  });
  control.ariaLabel = `Delete ${run}`;
  return control;
}
