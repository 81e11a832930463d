// Numbers with their units. A column's name tells its unit.

/** @typedef {(value: number) => string} Format */
/** @typedef {[size: number, name: string][]} Units */

/** @type {Units} */
const TIMES = [
  [1, "s"],
  [1e-3, "ms"],
  [1e-6, "µs"],
  [1e-9, "ns"],
];
/** @type {Units} */
const SIZES = [
  [1e15, "PB"],
  [1e12, "TB"],
  [1e9, "GB"],
  [1e6, "MB"],
  [1e3, "kB"],
  [1, "B"],
];
const WHOLE = new Intl.NumberFormat("en");
const ROUNDED = new Intl.NumberFormat("en", { maximumSignificantDigits: 4 });

/** @param {Units} units @param {number} value */
function unitOf(units, value) {
  return units.find(([size]) => Math.abs(value) >= size * 0.99995) ?? units[units.length - 1];
}

/** @param {Units} units @param {number} value */
function scaled(units, value) {
  const [size, name] = unitOf(units, value || 1);
  return `${ROUNDED.format(value / size)} ${name}`;
}

/** @type {Format} */
export const seconds = (value) => scaled(TIMES, value);
/** @type {Format} */
export const bytes = (value) => scaled(SIZES, value);
/** @type {Format} */
export const rate = (value) => `${bytes(value)}/s`;
/** @type {Format} */
export const count = (value) => (Number.isInteger(value) ? WHOLE : ROUNDED).format(value);
/** @type {Format} */
export const percent = (value) => `${+(value * 100).toFixed(1)}%`;

/** @param {number} number @param {string} noun */
export function counted(number, noun) {
  return `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/**
 * A point in time, with enough digits to tell it from one a step away.
 * @param {number} time @param {number} step
 */
export function instant(time, step) {
  const [size, name] = unitOf(TIMES, Math.max(Math.abs(time), step));
  const digits = Math.ceil(Math.log10(size / Math.max(step, 1e-9)) - 1e-6);
  return `${(time / size).toFixed(Math.max(0, digits))} ${name}`;
}

/** A time as the API takes it. @param {number} time */
export function exact(time) {
  return time.toFixed(9).replace(/\.?0+$/, "");
}

/** @param {string} column @returns {Format} */
export function formatOf(column) {
  if (/bytes_per_s$/.test(column)) return rate;
  if (/per_s$/.test(column)) return (value) => `${count(value)}/s`;
  if (/^(sent|received|since|start|end)_s$/.test(column)) return (value) => `${value.toFixed(9)} s`;
  if (/_s$/.test(column)) return seconds;
  if (/(^|_)bytes(_|$)/.test(column)) return bytes;
  if (/share|progress|utilisation|efficiency|load_balance|relative_change/.test(column))
    return percent;
  if (/speedup/.test(column)) return (value) => `${value.toFixed(2)}×`;
  return column === "tag" ? String : count;
}

/** @param {string} column @param {unknown} value */
export function show(column, value) {
  if (typeof value === "number") return formatOf(column)(value);
  if (typeof value === "boolean") return value ? "yes" : "no";
  return value === null || value === undefined ? "–" : String(value);
}

/** A column's or a kind's name in words, without the unit that its values show. @param {string} name */
export function words(name) {
  return name
    .replace(/(?<=capacity)_bytes_per_s$/, "")
    .replace(/bytes_per_s$/, "bandwidth")
    .replace(/(?<!per)_s$/, "")
    .replaceAll("_", " ");
}

/**
 * Seconds from what a reader types, such as “1.5 ms”; NaN if it is no time.
 * @param {string} text
 */
export function parseTime(text) {
  const [, number, unit] = /^\s*([-+]?[\d.]+(?:e[-+]?\d+)?)\s*(\S*)\s*$/i.exec(text) ?? [];
  const sizes = new Map([
    ...TIMES.map(([size, name]) => /** @type {const} */ ([name, size])),
    ["", 1],
    ["us", 1e-6],
    ["μs", 1e-6],
    ["min", 60],
    ["h", 3600],
  ]);
  return Number(number) * (sizes.get(unit?.toLowerCase()) ?? NaN);
}
