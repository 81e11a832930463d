// Colours that stay apart for colour-blind readers: Okabe and Ito's and Paul Tol's for categories,
// and ramps that change steadily in lightness for amounts.

export const darkness = matchMedia("(prefers-color-scheme: dark)");

export const BLUE = "#2b87c8";
export const ORANGE = "#e69f00";
export const GREEN = "#009e73";
export const RED = "#d55e00";
export const PINK = "#cc79a7";
export const SKY = "#56b4e9";

const WARM = [ORANGE, PINK, RED, "#ddcc77", "#aa4499", "#a6761d", "#ee99aa", "#882255"];
const COOL = [SKY, GREEN, BLUE, "#99ddcc", "#7766cc", "#999933", "#bbccee", "#117733"];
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

/** @type {Map<string, Map<string, string>>} */
const given = new Map();

/**
 * Warm for MPI and cool for the program's own code. A function keeps its colour within a run.
 * @param {string} run @param {string} name
 */
export function functionColour(run, name) {
  const mpi = /^p?mpi_/i.test(name);
  const palette = mpi ? WARM : COOL;
  const taken = given.get(`${mpi} ${run}`) ?? new Map();
  given.set(`${mpi} ${run}`, taken);
  const colour = taken.get(name) ?? palette[taken.size % palette.length];
  taken.set(name, colour);
  return colour;
}
