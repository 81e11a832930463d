// Colours that stay apart for colour-blind readers: Okabe and Ito's and Paul Tol's for categories,
// and ramps that change steadily in lightness for amounts.

import { COMPUTING } from "./names.js";

export const darkness = matchMedia("(prefers-color-scheme: dark)");

export const BLUE = "#2b87c8";
export const ORANGE = "#e69f00";
export const GREEN = "#009e73";
export const RED = "#d55e00";
export const PINK = "#cc79a7";
export const SKY = "#56b4e9";

const LIGHT_RAMP = [
  [232, 243, 214],
  [150, 212, 185],
  [56, 170, 195],
  [34, 94, 168],
  [12, 32, 96],
];
const DARK_RAMP = [
  [52, 44, 104],
  [52, 96, 141],
  [33, 148, 140],
  [104, 203, 92],
  [253, 231, 37],
];

/** A colour of the style sheet. @param {string} name */
export function themed(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

/** @param {number} share from 0 to 1 */
export function heat(share) {
  const ramp = darkness.matches ? DARK_RAMP : LIGHT_RAMP;
  const at = Math.max(0, Math.min(1, share)) * (ramp.length - 1);
  const low = Math.min(Math.floor(at), ramp.length - 2);
  const mixed = ramp[low].map((value, i) => value + (ramp[low + 1][i] - value) * (at - low));
  return `rgb(${mixed.map(Math.round).join()})`;
}

const MPI_COLOURS = new Map(
  Object.entries({
    send: ORANGE,
    recv: "#f0a3c8",
    wait: "#ff8a5c",
    waitall: "#c44e52",
    isend: "#ddcc77",
    irecv: "#ffd6de",
    sendrecv: "#f5c79b",
    allreduce: "#bb62c4",
    barrier: "#b5892f",
    bcast: RED,
  }),
);

/** For the program's own functions. Any two differ clearly in hue or in lightness. */
const OWN_COLOURS = [
  ...[SKY, "#2fb584", "#9d8df1", "#c3e06e", "#a3ece4"],
  ...["#4a82e0", "#72a83e", "#d6d0ff", "#1f9db0", "#93e09a"],
];
const GREY = "#a9b1bc";

/** @type {Map<string, string>} */
const given = new Map([[COMPUTING, GREY]]);

/** @param {string} name */
function mpiCall(name) {
  return /^p?mpi_(.*)/i.exec(name)?.[1].toLowerCase();
}

/**
 * Gives each function of a picture that has no colour yet the one that the picture uses least. It
 * keeps that in every view until the page is loaded again.
 * @param {string[]} names the most prominent first
 */
export function shareOutColours(names) {
  const own = [...new Set(names)].filter((name) => mpiCall(name) === undefined);
  const uses = new Map(OWN_COLOURS.map((colour) => [colour, 0]));
  const use = (/** @type {string} */ colour) => uses.set(colour, (uses.get(colour) ?? 0) + 1);
  own.forEach((name) => given.has(name) && use(given.get(name) ?? GREY));
  for (const name of own.filter((name) => !given.has(name))) {
    const rarest = OWN_COLOURS.reduce((a, b) => ((uses.get(b) ?? 0) < (uses.get(a) ?? 0) ? b : a));
    given.set(name, rarest);
    use(rarest);
  }
}

/**
 * Warm for MPI, by the name alone, and cool for the program's own code.
 * @param {string} name
 */
export function functionColour(name) {
  const call = mpiCall(name);
  if (call === undefined) return given.get(name) ?? GREY;
  const hash =
    [...call].reduce(
      (sum, letter) => Math.imul(sum ^ (letter.codePointAt(0) ?? 0), 0x9e3779b1) >>> 3,
      7,
    ) >>> 4;
  return (
    MPI_COLOURS.get(call) ??
    `hsl(${300 + (hash % 115)} ${45 + ((hash >> 8) % 3) * 12}% ${55 + ((hash >> 12) % 4) * 7}%)`
  );
}
