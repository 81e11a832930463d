// Colours that stay apart for colour-blind readers: Okabe and Ito's and Paul Tol's for categories,
// and ramps that change steadily in lightness for amounts.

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
    recv: PINK,
    wait: RED,
    waitall: "#c44e52",
    isend: "#ddcc77",
    irecv: "#ee99aa",
    sendrecv: "#e8a87c",
    allreduce: "#c06bb5",
    barrier: "#b5892f",
    bcast: "#f0e442",
  }),
);

/**
 * Warm for MPI and cool for the program's own code. The name alone decides, so a function has one
 * colour in every view, range and run.
 * @param {string} name
 */
export function functionColour(name) {
  const call = /^p?mpi_(.*)/i.exec(name)?.[1].toLowerCase();
  const hash =
    [...(call ?? name)].reduce(
      (sum, letter) => Math.imul(sum ^ (letter.codePointAt(0) ?? 0), 0x9e3779b1) >>> 3,
      7,
    ) >>> 4;
  const hue = call === undefined ? 95 + (hash % 170) : 300 + (hash % 115);
  return (
    MPI_COLOURS.get(call ?? "") ??
    `hsl(${hue} ${45 + ((hash >> 8) % 3) * 12}% ${55 + ((hash >> 12) % 4) * 7}%)`
  );
}
