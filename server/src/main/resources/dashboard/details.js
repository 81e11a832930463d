// All about the call or the message that is selected on the timeline.
import { holds, report } from "./api.js";
import { box, el, facts, note } from "./dom.js";
import { count, seconds, show, words } from "./format.js";
import { COMPUTING, shortName } from "./names.js";
import { selecting, selectingMessage } from "./selection.js";

/** @typedef {import("./api.js").Row} Row */

/**
 * @param {import("./page.js").Page} page
 * @param {import("./selection.js").Selected} selection
 */
export function details({ place }, { call, message, messages }) {
  if (message) return messageDetails(message, messages);
  if (call)
    return [
      place.wrapped &&
        note(
          `The search has gone on from the run’s ${place.wrapped === "previous" ? "end" : "start"}.`,
        ),
      ...callDetails(call, messages),
    ];
  if (
    report &&
    (!holds("longest_calls") || !place.find || place.within || place.step === "longest")
  )
    return [note("This is not in the report. To see it, open the trace with “echogram serve”.")];
  const where = place.step === "longest" && (place.from || place.to) ? " in this range" : "";
  return [
    note(
      place.find && !place.within
        ? `There is no call of ${place.find}${place.on ? ` on ${place.on}` : ""}${where}.`
        : "Nothing is there.",
    ),
  ];
}

/** A link to a call, or only its text where the call is not recorded. @param {string} text @param {string | null} id */
function toCall(text, id) {
  return id ? el("a", { href: selecting({ call: id }) }, text) : text;
}

/** @param {number | null} bytes */
function exactBytes(bytes) {
  return bytes === null ? "unknown" : count(bytes);
}

/** @param {string | undefined} stack one function on each line, the outermost first */
function frames(stack) {
  const names = stack?.split("\n") ?? [];
  return (
    names.length > 1 &&
    el(
      "ol",
      { className: "stack" },
      ...names.map((name) => el("li", { title: name }, shortName(name))),
    )
  );
}

/** @param {Row} message @param {string} [way] */
function toMessage(message, way) {
  const size = `${exactBytes(message.bytes)} bytes, tag ${show("tag", message.tag)}`;
  return el("a", { href: selectingMessage(message) }, way ? `${way}, ${size}` : size);
}

/**
 * @param {Row} call
 * @param {Row[]} messages
 */
function callDetails(call, messages) {
  const computing = call.function === COMPUTING;
  /** @param {string} rank @param {string | null} name */
  const where = (rank, name) => (name ? `${name} on ${rank}` : rank);
  /** @param {Row} message */
  const exchange = (message) => {
    const other = message.outgoing ? message.receive_id : message.send_id;
    return box(
      "",
      toMessage(message, message.outgoing ? `to ${message.receiver}` : `from ${message.sender}`),
      other && " · ",
      other && toCall("Other end", other),
    );
  };
  return [
    el("p", { className: "name" }, call.function),
    facts({
      rank: [...new Set([call.rank, call.lane])].join(", "),
      start: show("start_s", call.start_s),
      end: call.unfinished ? "it has not returned" : show("end_s", call.end_s),
      length:
        seconds(call.end_s - call.start_s) +
        (call.calls > 1 ? ` in ${count(call.calls)} calls` : ""),
      [computing ? "ends at" : "line"]: call.source,
      wait: call.cause
        ? el(
            "span",
            {},
            `${seconds(call.wait_s)} (${words(call.wait_kind)}) for `,
            toCall(where(call.cause, call.cause_function), call.cause_id),
          )
        : !computing &&
          (call.wait_s === null ? `unknown. ${call.note}` : call.wait_s === 0 && "none"),
      "critical path":
        call.before_id &&
        toCall(`Back to ${where(call.before_rank, call.before_function)}`, call.before_id),
      messages: messages.length > 0 && box("", ...messages.map(exchange)),
      stack: frames(call.stack),
    }),
    computing && note("This is time that no recorded call and no sample explains."),
    call.calls === null &&
      !computing &&
      note(
        "This function was sampled. Its start and end between two MPI calls are estimates, and it may stand for many calls.",
      ),
    report && call.calls > 0 && note("The wait and the messages of a call need “echogram serve”."),
  ];
}

/** @param {Row} message @param {Row[]} twins */
function messageDetails(message, twins) {
  /** @param {string} side */
  const end = (side) => {
    const { [`${side}_id`]: id, [`${side}_stack`]: stack, [`${side}_source`]: source } = message;
    const name = stack?.split("\n").pop();
    return id && box("", toCall(source ? `${name}, at ${source}` : name, id), frames(stack));
  };
  return [
    el("p", { className: "name" }, `${message.sender} → ${message.receiver}`),
    facts({
      sent: show("sent_s", message.sent_s),
      received: show("received_s", message.received_s),
      latency: seconds(message.received_s - message.sent_s),
      bytes: exactBytes(message.bytes),
      tag: typeof message.tag === "number" && `${message.tag}`,
      communicator: message.communicator,
      "arrives with": twins.length > 0 && box("", ...twins.map((twin) => box("", toMessage(twin)))),
      "sent in": end("send"),
      "received in": end("receive"),
    }),
  ];
}
