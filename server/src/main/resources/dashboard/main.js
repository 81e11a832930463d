// Shows what the URL asks for, and keeps it up to date.

import { Refusal, fetchRuns, fetchSummary, keepToken, report } from "./api.js";
import { darkness } from "./colours.js";
import { box, el, note } from "./dom.js";
import { Updates, pause, stateOf, watchHealth } from "./live.js";
import { Page } from "./page.js";
import { Panels } from "./panels.js";
import { changed, here } from "./place.js";
import { display, showEnd, showFrozen, showTrouble } from "./screen.js";
import { sourceTrouble } from "./sources.js";
import { tokenForm } from "./token.js";
import { compareView } from "./view-compare.js";
import { linkView } from "./view-link.js";
import { matrixView } from "./view-matrix.js";
import { networkView } from "./view-network.js";
import { overview } from "./view-overview.js";
import { ranksView } from "./view-ranks.js";
import { runsView } from "./view-runs.js";
import { sweepView } from "./view-sweep.js";
import { timelinePlace, timelineView } from "./view-timeline.js";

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
  // The address that a private server prints signs in, and then must not be passed on.
  const { token } = here();
  if (token) {
    keepToken(token);
    history.replaceState(null, "", changed({ token: undefined }));
  }
  visit.abort();
  visit = new AbortController();
  delete document.body.dataset.drawn;
  follow(visit.signal);
}

/** Draws the place in the URL again and again, until the reader leaves it. @param {AbortSignal} signal */
async function follow(signal) {
  let drawn = "";
  const updates = new Updates(signal);
  do {
    try {
      const run = report?.summary.run ?? here().run;
      drawn = await (run ? drawRun(run, drawn, updates) : drawRuns(drawn, signal));
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof Refusal)) throw error;
      drawn = "";
      if (error.passing && updates.latest && updates.latest.status !== "running") {
        showEnd(updates.latest);
        await pause(POLL_MS, signal);
        continue;
      }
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
  const state = JSON.stringify(
    runs.map((run) => [stateOf(run), run.labels, run.errors, run.warnings, sourceTrouble(run)]),
  );
  if (here().view === "sweep") {
    const panels = new Panels();
    if (state !== drawn) await display("sweep", sweepView(panels, runs, signal), signal, panels);
  } else if (runs.length === 1 && here().view !== "runs") {
    location.replace(
      changed({ view: here().view ?? "overview", run: runs[0].run, filter: undefined }),
    );
  } else if (state !== drawn) {
    await display("runs", [await runsView(runs, signal)], signal);
  }
  await pause(POLL_MS, signal);
  return state;
}

/** @param {string} run @param {string} drawn the state on the screen @param {Updates} updates
 */
async function drawRun(run, drawn, updates) {
  const { signal } = updates;
  const began = performance.now();
  const place = here();
  const view = place.view ?? "overview";
  const cards = VIEWS.get(view);
  if (!cards) throw new Refusal(404, `There is no view “${view}”.`);
  const summary = await fetchSummary(run, signal);
  const running = summary.status === "running";
  if (running) updates.listen(run);
  // A comparison changes with its other run, and has a list of all.
  const others = view === "compare" ? await fetchRuns(signal) : [];
  let state = [summary, ...others].map((each) => stateOf(each) + each.first_error).join();
  let heldMs = 0;
  if (running || state !== drawn) {
    const page = new Page(
      view === "timeline" ? timelinePlace(place, summary) : place,
      summary,
      signal,
    );
    const result = await display(view, cards(page), signal, page);
    if (!result.shown) return "";
    heldMs = result.heldMs;
    state = page.failed ? "" : state;
  }
  showTrouble(undefined);
  // Resting twice as long as drawing took leaves most of the processor to the run itself.
  const rest = Math.max(LEAST_REST_MS, 2 * (performance.now() - began - heldMs));
  const changing = [summary, ...others].some(({ status }) => status === "running");
  await pause(changing ? rest : POLL_MS, signal);
  if (running && others.length === 0) {
    const waiting = new AbortController();
    const either = AbortSignal.any([signal, waiting.signal]);
    await Promise.race([updates.changedFrom(summary), pause(QUIET_MS, either)]);
    waiting.abort();
  }
  return state;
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
if (!report) watchHealth(showFrozen);
start();
