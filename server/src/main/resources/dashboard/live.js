// Tells when a run has changed.

import { request } from "./api.js";

/** Resolves after a time, or at once when aborted. @param {number} ms @param {AbortSignal} signal */
export function pause(ms, signal) {
  return new Promise((resolve) => {
    const done = () => {
      clearTimeout(timer);
      signal.removeEventListener("abort", done);
      resolve(undefined);
    };
    const timer = setTimeout(done, signal.aborted ? 0 : ms);
    signal.addEventListener("abort", done);
  });
}

/**
 * Resolves at the first sign that a run has left a known state, or that its stream of updates has
 * ended. It uses fetch because an EventSource cannot send a token.
 * @param {import("./api.js").Summary} known
 * @param {AbortSignal} signal
 */
export async function nextUpdate(known, signal) {
  const answer = await request([known.run, "updates"], {}, signal);
  const reader = answer.body?.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; reader;) {
    const { value, done } = await reader.read();
    if (done) return;
    const lines = (rest + value).split("\n");
    rest = lines.pop() ?? "";
    const updates = lines.filter((line) => line.startsWith("data:"));
    if (updates.some((line) => stateOf(JSON.parse(line.slice(5))) !== stateOf(known))) return;
  }
}

/** Differs whenever the tables of a run do. @param {import("./api.js").Summary} run */
export function stateOf(run) {
  return JSON.stringify([run.run, run.status, run.events, run.messages, run.end_s]);
}
