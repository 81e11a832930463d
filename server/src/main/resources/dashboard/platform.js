// A drawing of the hosts and the network links that a run's routes use.

import { heat, themed } from "./colours.js";
import { svg } from "./dom.js";
import { percent } from "./format.js";
import { changed } from "./place.js";

/** @typedef {import("./api.js").Row} Row */
/** @typedef {{name: string, host: boolean, neighbours: Set<Part>, x: number, y: number}} Part */

/** A run keeps the platform that it was read with. */
export const NO_PLATFORM =
  "No platform is known. It cannot be added to a run, so read the trace again as a second run: give “echogram ingest” or “echogram analyze” SimGrid’s platform with --platform XML, the placement with --hostfile FILE, and another name with --run NAME.";

const WIDTH = 1100;
const LEVEL = 72;

/** Both directions of a link are drawn as one. @param {string} link */
const cableOf = (link) => link.replace(/_(UP|DOWN)$/, "");

/** Joins what follows one another on some route. @param {Row[]} hops */
function graph(hops) {
  /** @type {Map<string, Part>} */
  const parts = new Map();
  const part = (/** @type {string} */ name, /** @type {boolean} */ host) => {
    const found = parts.get(`${host} ${name}`) ?? { name, host, neighbours: new Set(), x: 0, y: 0 };
    parts.set(`${host} ${name}`, found);
    return found;
  };
  for (const route of Map.groupBy(hops, (hop) =>
    JSON.stringify([hop.from_host, hop.to_host]),
  ).values()) {
    const cables = route.map((hop) => part(cableOf(hop.network_link), false));
    const chain = [part(route[0].from_host, true), ...cables, part(route[0].to_host, true)];
    chain.slice(1).forEach((next, i) => {
      chain[i].neighbours.add(next);
      next.neighbours.add(chain[i]);
    });
  }
  return [...parts.values()];
}

/** Hosts at the bottom, and each link above the nearer parts that it joins. @param {Part[]} parts */
function arrange(parts) {
  const hosts = parts
    .filter((part) => part.host)
    .sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
  const placed = new Set(hosts);
  const levels = [];
  for (let level = hosts; level.length > 0;) {
    levels.push(level);
    level.forEach((part, i) => (part.x = ((i + 0.5) * WIDTH) / level.length));
    const below = (/** @type {Part} */ part) =>
      [...part.neighbours].filter((other) => placed.has(other));
    const centre = (/** @type {Part} */ part) =>
      below(part).reduce((sum, other) => sum + other.x, 0) / below(part).length;
    level = parts
      .filter((part) => !placed.has(part) && below(part).length > 0)
      .sort((a, b) => centre(a) - centre(b));
    level.forEach((part) => placed.add(part));
  }
  levels.forEach((level, i) =>
    level.forEach((part) => (part.y = (levels.length - i - 0.5) * LEVEL)),
  );
  return levels;
}

/** @param {Row[]} hops @param {Row[]} links the rows of the network table, the most used first */
export function platformDrawing(hops, links) {
  const parts = graph(hops);
  const levels = arrange(parts);
  const wires = parts.flatMap((a, i) =>
    parts
      .slice(i + 1)
      .filter((b) => a.neighbours.has(b))
      .map((b) => {
        const bend = a.y === b.y ? LEVEL / 2 : 0;
        return svg("path", {
          d: `M${a.x} ${a.y}Q${(a.x + b.x) / 2} ${(a.y + b.y) / 2 - bend} ${b.x} ${b.y}`,
        });
      }),
  );
  const shapes = levels.flatMap((level) => {
    const labels = distinct(
      level.map(({ name }) => name),
      Math.max(2, Math.floor(WIDTH / level.length / 6.5)),
    );
    return level.map((part, i) => shape(part, links, labels[i]));
  });
  return svg(
    "svg",
    { class: "platform", viewBox: `0 0 ${WIDTH} ${levels.length * LEVEL}` },
    ...wires,
    ...shapes,
  );
}

/** Names that are too long lose what all have in common, then their start. @param {string[]} names @param {number} letters */
function distinct(names, letters) {
  if (names.every((name) => name.length <= letters)) return names;
  const words = names.map((name) => name.match(/\d+|\D+/g) ?? []);
  const shared = (/** @type {number} */ at) =>
    words.every((each) => each.length > 1 && each.at(at) === words[0].at(at));
  while (shared(-1)) words.forEach((each) => each.pop());
  while (shared(0) && words.some((each) => each.join("").length > letters))
    words.forEach((each) => each.shift());
  return words
    .map((each) => each.join(""))
    .map((name) => (name.length > letters ? `…${name.slice(1 - letters)}` : name));
}

/** @param {Part} part @param {Row[]} links @param {string} text */
function shape({ name, host, x, y }, links, text) {
  const label = svg("text", { x, y: y + 24 }, text);
  if (host) {
    return svg(
      "g",
      {},
      svg("title", {}, name),
      svg("rect", { x: x - 10, y: y - 8, width: 20, height: 16, rx: 3 }),
      label,
    );
  }
  const [busier] = links.filter((link) => cableOf(link.network_link) === name);
  const load = busier?.utilisation_mean ?? null;
  return svg(
    "a",
    { href: changed({ network_link: busier?.network_link }) },
    svg("title", {}, load === null ? `${name}: unknown` : `${name}: ${percent(load)} on average`),
    svg("circle", {
      cx: x,
      cy: y,
      r: 10,
      fill: load === null ? themed("muted") : heat(load / (links[0].utilisation_mean || 1)),
    }),
    label,
  );
}
