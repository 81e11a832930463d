// The call or the message that is selected on the timeline. It is named in the URL: a call by its
// id, by a rank and a time, or as the first of a function; a message by its link and its times.
import { report } from "./api.js";
import { box, el, facts, note } from "./dom.js";
import { count, exact, seconds, show, words } from "./format.js";
import { around } from "./leads.js";
import { changed } from "./place.js";

/** @typedef {import("./api.js").Row} Row */
/** @typedef {import("./page.js").Page} Page */
/** @typedef {import("./place.js").Place} Place */
/** @typedef {{call?: Row, message?: Row, messages: Row[]}} Selected */

/** @type {Place} */
const NOTHING = Object.fromEntries(
  ["call", "at", "within", "step", "sender", "receiver", "sent", "received"].map((name) => [
    name,
    undefined,
  ]),
);

/**
 * The link that selects something else.
 * @param {Place} what
 */
export function selecting(what) {
  return changed({ ...NOTHING, ...what });
}

/** @param {Row} message */
export function selectingMessage({ sender, receiver, sent_s, received_s }) {
  return selecting({
    find: undefined,
    sender,
    receiver,
    sent: exact(sent_s),
    received: exact(received_s),
  });
}

/**
 * A report knows only what it draws.
 * @param {Page} page
 * @param {Promise<Row[]>} drawn the calls
 * @param {Promise<Row[]>} arrows
 * @returns {Promise<Selected>}
 */
export async function selected(page, drawn, arrows) {
  const { call, at, on, within, find, step, sender, receiver, sent, received } = page.place;
  if (received) {
    const all = await (report
      ? arrows
      : page.live("message_ends", { sender, receiver, at: received }));
    return {
      message: all.find(
        (each) =>
          each.sender === sender && each.receiver === receiver && exact(each.sent_s) === sent,
      ),
      messages: [],
    };
  }
  if (!call && !at && !find) return { messages: [] };
  if (report) return { call: findDrawn(page, await drawn), messages: [] };
  const searching = step || (!call && !at);
  const [found] = await page.live(
    "call",
    searching
      ? { function: find, step, call, rank: on, at: exact(page.from) }
      : call
        ? { call }
        : { rank: on, at, within },
  );
  return {
    call: found,
    messages: found ? await page.live("message_ends", { call: found.id }) : [],
  };
}

/**
 * @param {Page} page
 * @param {Row[]} calls in order of time
 */
function findDrawn({ place: { call, find, step } }, calls) {
  const at = calls.findIndex(({ id }) => id === call);
  if (!step && at >= 0) return calls[at];
  return (step === "previous" ? calls.slice(0, at).reverse() : calls.slice(at + 1)).find(
    (each) => each.function === find,
  );
}

/**
 * The changes to the place that bring a call that was stepped to into the picture; none if it is there.
 * @param {Page} page
 * @param {Row} call
 * @param {Row[]} groups the rows of the picture
 * @returns {Place | undefined}
 */
export function bringingIntoView(page, call, groups) {
  const { place } = page;
  if (place.call === call.id && !place.step) return undefined;
  const length = call.end_s - call.start_s;
  const visible = call.end_s >= page.from && call.start_s <= page.to;
  const legible = !place.find || length === 0 || length > (page.to - page.from) / 100;
  const range =
    visible && legible ? {} : around(page, call.start_s - 4 * length, call.end_s + 4 * length);
  const shown =
    report || groups.some((group) => group.members === 1 && group.first_rank === call.rank);
  const ranks = shown
    ? {}
    : { span: undefined, only: [place.only, call.rank].filter(Boolean).join() };
  return { ...NOTHING, ...range, ...ranks, call: call.id, on: place.at ? undefined : place.on };
}

/**
 * @param {Page} page
 * @param {Selected} selection
 */
export function details(page, { call, message, messages }) {
  if (message) return messageDetails(message);
  if (call) return callDetails(call, messages);
  const { find, step, at, received } = page.place;
  if (find)
    return [
      note(
        step ? `There is no ${step} call of ${find}.` : `There is no call of ${find} from here on.`,
      ),
    ];
  return at || received || page.place.call ? [note("Nothing is there.")] : undefined;
}

/**
 * @param {string} text
 * @param {Place} what
 */
function stepTo(text, what) {
  return el("a", { href: selecting({ find: undefined, on: undefined, ...what }) }, text);
}

/** @param {number | null} bytes */
function exactBytes(bytes) {
  return bytes === null ? "unknown" : count(bytes);
}

/**
 * @param {Row} call
 * @param {Row[]} messages
 */
function callDetails(call, messages) {
  const own = (/** @type {Row} */ message) =>
    message.sender === call.rank && message.sent_s <= call.end_s && message.send_path === call.path;
  return [
    facts({
      function: call.function,
      rank: call.rank && `${call.rank}, ${call.lane}`,
      start: show("start_s", call.start_s),
      end: call.unfinished ? "it has not returned" : show("end_s", call.end_s),
      length:
        seconds(call.end_s - call.start_s) +
        (call.calls > 1 ? ` in ${count(call.calls)} calls` : ""),
      stack: call.path?.replaceAll("/", " › "),
      line: call.source,
      wait: call.cause
        ? el(
            "span",
            {},
            `${seconds(call.wait_s)} (${words(call.wait_kind)}) for `,
            stepTo(call.cause, { on: call.cause, at: exact(call.cause_s) }),
          )
        : call.wait_s === null
          ? `unknown. ${call.note}`
          : call.wait_s === 0 && "none",
      "critical path":
        call.before_rank &&
        stepTo(`Back to ${call.before_rank}`, { on: call.before_rank, at: exact(call.before_s) }),
      messages:
        messages.length > 0 &&
        box(
          "",
          ...messages.map((message) =>
            box(
              "",
              el(
                "a",
                { href: selectingMessage(message) },
                `${own(message) ? `to ${message.receiver}` : `from ${message.sender}`}, ${exactBytes(message.bytes)} bytes, tag ${show("tag", message.tag)}`,
              ),
              " · ",
              stepTo("Other end", { call: own(message) ? message.receive_id : message.send_id }),
            ),
          ),
        ),
    }),
    report && note("The stack, the wait and the messages need “echogram serve”."),
  ];
}

/** @param {Row} message */
function messageDetails(message) {
  const end = (/** @type {string} */ side) =>
    message[`${side}_id`] &&
    stepTo(
      [message[`${side}_path`].replaceAll("/", " › "), message[`${side}_source`]]
        .filter(Boolean)
        .join(", at "),
      { call: message[`${side}_id`] },
    );
  return [
    facts({
      message: `${message.sender} → ${message.receiver}`,
      sent: show("sent_s", message.sent_s),
      received: show("received_s", message.received_s),
      latency: seconds(message.received_s - message.sent_s),
      bytes: exactBytes(message.bytes),
      tag: typeof message.tag === "number" && `${message.tag}`,
      communicator: message.communicator,
      "sent in": end("send"),
      "received in": end("receive"),
    }),
  ];
}
