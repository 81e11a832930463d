// Shows what the URL asks for, and keeps it up to date.

import { Refusal, fetchRuns, fetchSummary, report } from "./api.js";
import { darkness } from "./colours.js";
import { box, el, note } from "./dom.js";
import { nextUpdate, pause, stateOf } from "./live.js";
import { Page } from "./page.js";
import { changed, here } from "./place.js";
import { display, showTrouble } from "./screen.js";
import { tokenForm } from "./token.js";
import { compareView } from "./view-compare.js";
import { linkView } from "./view-link.js";
import { matrixView } from "./view-matrix.js";
import { networkView } from "./view-network.js";
import { overview } from "./view-overview.js";
import { ranksView } from "./view-ranks.js";
import { runsView } from "./view-runs.js";
import { timelineView } from "./view-timeline.js";

/** @type {Map<string, (page: Page) => import("./dom.js").Child[]>} */
const VIEWS = new Map(
  Object.entries({
    overview,
    matrix: matrixView,
    link: linkView,
    timeline: timelineView,
    network: networkView,
    ranks: ranksView,
    compare: compareView,
  }),
);
const POLL_MS = 2000;
const LEAST_REST_MS = 500;
/** A running run that sends nothing is looked at this often, to tell for how long. */
const QUIET_MS = 10_000;

let visit = new AbortController();

function start() {
  visit.abort();
  visit = new AbortController();
  delete document.body.dataset.drawn;
  follow(visit.signal);
}

/** Draws the place in the URL again and again, until the reader leaves it. @param {AbortSignal} signal */
async function follow(signal) {
  let drawn = "";
  do {
    try {
      const run = report?.summary.run ?? here().run;
      drawn = await (run ? drawRun(run, drawn, signal) : drawRuns(drawn, signal));
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof Refusal)) throw error;
      drawn = "";
      showTrouble(error.passing ? `Connection lost. ${error.message} Trying again…` : undefined);
      if (error.status === 401) return display("token", [tokenForm(start)], signal).catch(() => {});
      if (!error.passing) await display("problem", [problem(error)], signal).catch(() => {});
      await pause(POLL_MS, signal);
    }
  } while (!signal.aborted && !report);
}

/** @param {string} drawn the state on the screen @param {AbortSignal} signal */
async function drawRuns(drawn, signal) {
  const runs = await fetchRuns(signal);
  showTrouble(undefined);
  const state = `[${runs.map(stateOf)}]`;
  if (runs.length === 1 && here().view !== "runs") {
    location.replace(changed({ view: here().view ?? "overview", run: runs[0].run }));
  } else if (state !== drawn) {
    await display("runs", [runsView(runs)], signal);
  }
  await pause(POLL_MS, signal);
  return state;
}

/** @param {string} run @param {string} drawn the state on the screen @param {AbortSignal} signal */
async function drawRun(run, drawn, signal) {
  const began = performance.now();
  const place = here();
  const view = place.view ?? "overview";
  const cards = VIEWS.get(view);
  if (!cards) throw new Refusal(404, `There is no view “${view}”.`);
  const summary = await fetchSummary(run, signal);
  const running = summary.status === "running";
  if (running || stateOf(summary) !== drawn) {
    const page = new Page(place, summary, signal);
    await display(view, cards(page), signal, page);
  }
  showTrouble(undefined);
  // Resting twice as long as drawing took leaves most of the processor to the run itself.
  await pause(running ? Math.max(LEAST_REST_MS, 2 * (performance.now() - began)) : POLL_MS, signal);
  if (running) {
    const waiting = new AbortController();
    const either = AbortSignal.any([signal, waiting.signal]);
    // If the stream breaks, the next question finds out why.
    await Promise.race([nextUpdate(summary, either).catch(() => {}), pause(QUIET_MS, either)]);
    waiting.abort();
  }
  return stateOf(summary);
}

/** @param {Refusal} error */
function problem(error) {
  return box(
    "card welcome",
    el("h2", {}, "This cannot be shown"),
    note(error.message),
    el("a", { href: "#" }, "Back to the start"),
  );
}

addEventListener("hashchange", start);
darkness.addEventListener("change", start);
start();
