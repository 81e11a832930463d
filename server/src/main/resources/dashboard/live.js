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

/** @typedef {import("./api.js").Summary} Summary */

const HEALTH_EVERY_MS = 2000;
const HEALTH_PATIENCE_MS = 4000;

/** Listens to one run's updates. It uses fetch because an EventSource cannot send a token. */
export class Updates {
  /** @type {Summary | undefined} */
  latest;
  #listening = false;
  #wake = () => {};

  /** @param {AbortSignal} signal */
  constructor(signal) {
    this.signal = signal;
  }

  /**
   * Starts listening, unless it does already.
   * @param {string} run
   */
  listen(run) {
    if (this.#listening) return;
    this.#listening = true;
    // If the stream breaks, the next question finds out why.
    this.#read(run)
      .catch(() => {})
      .finally(() => {
        this.#listening = false;
        this.#wake();
      });
  }

  /**
   * Resolves at the first sign that the run has left a known state, or that the stream has ended.
   * @param {Summary} known
   */
  changedFrom(known) {
    return new Promise((resolve) => {
      this.#wake = () => {
        if (!this.#listening || (this.latest && stateOf(this.latest) !== stateOf(known)))
          resolve(undefined);
      };
      this.#wake();
    });
  }

  /** @param {string} run */
  async #read(run) {
    const answer = await request(["runs", run, "updates"], {}, this.signal);
    const reader = answer.body?.pipeThrough(new TextDecoderStream()).getReader();
    for (let rest = ""; reader;) {
      const { value, done } = await reader.read();
      if (done) return;
      const lines = (rest + value).split("\n");
      rest = lines.pop() ?? "";
      const last = lines.findLast((line) => line.startsWith("data:"));
      if (last) this.latest = JSON.parse(last.slice(5));
      this.#wake();
    }
  }
}

/**
 * A server that is frozen keeps its connections open, so only a question with a deadline shows it.
 * @param {(frozen: boolean) => void} tell
 */
export async function watchHealth(tell) {
  const never = new AbortController().signal;
  while (!never.aborted) {
    const asking = fetch("health", { signal: AbortSignal.timeout(HEALTH_PATIENCE_MS) });
    tell(
      await asking.then(
        () => false,
        (error) => error.name === "TimeoutError",
      ),
    );
    await pause(HEALTH_EVERY_MS, never);
  }
}

/**
 * Differs whenever the tables of a run do.
 * @param {Summary} run
 */
export function stateOf(run) {
  return JSON.stringify([run.run, run.status, run.events, run.messages, run.end_s]);
}
