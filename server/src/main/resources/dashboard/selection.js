// Finds the call or the message that the URL selects on the timeline. Links name it by its id. A
// click or a search describes it, and the URL then gets the id of what was found.
import { holds, report } from "./api.js";
import { exact } from "./format.js";
import { around } from "./leads.js";
import { changed } from "./place.js";

/** @typedef {import("./api.js").Row} Row */
/** @typedef {import("./page.js").Page} Page */
/** @typedef {import("./place.js").Place} Place */
/**
 * @typedef {object} Selected
 * @property {Row} [call]
 * @property {Row} [message]
 * @property {Row[]} messages those of the call; or the others that share the message's arrow
 * @property {boolean} [wrapped] whether a search has gone on from the run's other end
 */

/** What narrows a search. It stays while the reader steps through the calls. */
export const SEARCH = ["find", "on", "lane", "stack", "line"];
export const SELECTION = [
  ...["call", "message", "sender", "receiver"],
  ...["at", "within", "step", "wait", "wrapped"],
];

/** @param {string[]} names @returns {Place} */
export function without(names) {
  return Object.fromEntries(names.map((name) => [name, undefined]));
}

/**
 * The link that selects something else.
 * @param {Place} what
 */
export function selecting(what) {
  return changed({ ...without([...SEARCH, ...SELECTION]), ...what });
}

/** @param {Row} message */
export function selectingMessage({ id, sender, receiver }) {
  return selecting({ message: id, sender, receiver });
}

/** @param {Place} place */
export function selects({ call, message, at, find, wait }) {
  return Boolean(call || message || at || find || wait);
}

/**
 * @param {Page} page
 * @param {() => Promise<Row[]>} drawn the calls in the picture, each with its rank and lane
 * @returns {Promise<Selected>}
 */
export async function selected(page, drawn) {
  if (!selects(page.place)) return { messages: [] };
  if (page.place.message) return selectedMessage(page);
  const find = report ? await reportsFinder(page, drawn) : serversFinder(page);
  const { step, call, at } = page.place;
  const stepping = step === "next" || step === "previous" || (page.place.find && !step && !call);
  let found = await find({ call, at: at ?? exact(page.from) });
  const wrapped = Boolean(!found && stepping);
  if (wrapped) {
    const { start_s, end_s } = page.summary;
    found = await find({ at: exact(step === "previous" ? end_s + 1 : start_s - 1) });
  }
  const messages = found && !report ? await page.live("message_ends", { call: found.id }) : [];
  return { call: found, messages, wrapped: wrapped && Boolean(call) };
}

/** @param {Page} page @returns {Promise<Selected>} */
async function selectedMessage(page) {
  const { message: id, sender, receiver } = page.place;
  const listed = () => page.rows("messages", { sender, receiver }).catch(() => []);
  const known = report
    ? [...(holds("arrows") ? await page.rows("arrows") : []), ...(await listed())]
    : await page.live("message_ends", { message: id });
  const message = known.find((each) => each.id === id);
  if (!message) return { messages: [] };
  const link = { sender: message.sender, receiver: message.receiver };
  const near = report
    ? known
    : await page.live("message_ends", { ...link, at: exact(message.received_s) });
  const twins = near.filter(
    (each) =>
      each.id !== id &&
      ["sender", "receiver", "received_s"].every((column) => each[column] === message[column]),
  );
  return { message, messages: [...new Map(twins.map((each) => [each.id, each])).values()] };
}

/** @typedef {(from: Place) => Promise<Row | undefined>} Finder */

/** @param {Page} page @returns {Finder} */
function serversFinder(page) {
  const { find, on, lane, stack, line, step, within, wait } = page.place;
  const search = { function: find, rank: on, lane, path_id: stack, source: line, within, wait };
  const range = step === "longest" || wait ? {} : without(["from", "to"]);
  return async (from) => {
    const asked = from.call && !step ? { call: from.call } : { ...search, step, ...from };
    return (await page.fetch("call", { ...asked, ...range })).rows[0];
  };
}

/**
 * A report has the calls that it draws, and the longest of each call path.
 * @param {Page} page @param {() => Promise<Row[]>} drawn @returns {Promise<Finder>}
 */
async function reportsFinder(page, drawn) {
  const { find, on, lane, stack, line, step, wait } = page.place;
  const longest = holds("longest_calls") ? await page.rows("longest_calls") : [];
  const paths = new Map(longest.map((call) => [call.path_id, call]));
  /** @type {Row[]} */
  const calls = [
    ...longest,
    ...(await drawn()).map((call) => {
      const { stack, calls } = paths.get(call.path_id) ?? {};
      return { ...call, stack, calls: calls && 1 };
    }),
  ];
  const plain = (/** @type {string} */ name) => name.toLowerCase().replace(/^pmpi_/, "mpi_");
  const named = calls.filter(
    (call) =>
      (!find || plain(call.function) === plain(find) || call.source === find) &&
      (!on || call.rank === on) &&
      (!lane || call.lane === lane) &&
      (!stack || call.path_id === stack),
  );
  // Tables give a sampled function the line that most samples found, which is no one call's.
  const atLine = named.filter((call) => !line || call.source === line);
  const sought = atLine.length > 0 ? atLine : named.filter((call) => call.calls === null);
  /** @param {Row} a @param {Row} b */
  const inTime = (a, b) => a.start_s - b.start_s || a.id.localeCompare(b.id);
  return async ({ call: id, at }) => {
    const current = calls.find((call) => call.id === id);
    if (id && !step) return current;
    if (wait && !line) return longest.find((call) => call.longest_wait === wait);
    if (wait || step === "longest")
      return sought.toSorted((a, b) => b.end_s - b.start_s - (a.end_s - a.start_s))[0];
    if (step === "nearest")
      return sought
        .filter((call) => call.start_s <= Number(at) && Number(at) <= call.end_s)
        .sort(inTime)
        .pop();
    const sign = step === "previous" ? -1 : 1;
    return sought
      .filter((call) => sign * inTime(call, current ?? { start_s: Number(at), id: "" }) > 0)
      .sort((a, b) => sign * inTime(a, b))[0];
  };
}

/**
 * The changes to the place that name a call that was found, and bring it into the picture; none
 * if that is done.
 * @param {Page} page
 * @param {Selected} selection
 * @param {Row[]} groups the rows of the picture
 * @returns {Place | undefined}
 */
export function bringingIntoView(page, { call, wrapped }, groups) {
  const { place } = page;
  if (!call || (place.call === call.id && !place.step)) return undefined;
  const clicked = Boolean(place.within);
  const length = call.end_s - call.start_s;
  const visible = call.end_s >= page.from && call.start_s <= page.to;
  // A link is to show its call well, and a step of a search is to move the picture seldom.
  const least = (page.to - page.from) / (place.wait || place.step === "longest" ? 20 : 100);
  const legible = clicked || !(place.find || place.wait) || length === 0 || length > least;
  const range =
    visible && legible ? {} : around(page, call.start_s - 4 * length, call.end_s + 4 * length);
  const shown =
    report || groups.some((group) => group.members === 1 && group.first_rank === call.rank);
  // A closed lane shows only the innermost calls, so one that a link names may have no pixel.
  const stacked =
    !report &&
    place.step === "longest" &&
    call.depth > 0 &&
    page.summary.status !== "running" &&
    !groups.some((group) => group.first_rank === call.rank && group.depth !== null);
  return {
    ...without(place.find && !clicked ? SELECTION : [...SELECTION, ...SEARCH]),
    ...range,
    ...(!shown && { span: undefined, only: [place.only, call.rank].filter(Boolean).join() }),
    ...(stacked && { open: [place.open, call.rank].filter(Boolean).join() }),
    call: call.id,
    wrapped: wrapped ? place.step : undefined,
  };
}
