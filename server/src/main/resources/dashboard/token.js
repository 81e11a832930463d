// Asks for the token of a server that wants one.

import { hasToken, keepToken } from "./api.js";
import { el, note } from "./dom.js";

/** @param {() => void} retry */
export function tokenForm(retry) {
  // A header can hold nothing but visible ASCII.
  const input = el("input", {
    type: "password",
    required: true,
    pattern: "\\s*[!-~]+\\s*",
    ariaLabel: "Token",
    autofocus: true,
  });
  /** @param {SubmitEvent} event */
  const onsubmit = (event) => {
    event.preventDefault();
    keepToken(input.value.trim());
    retry();
  };
  return el(
    "form",
    { className: "card welcome", onsubmit },
    el("h2", {}, "This server needs its token"),
    note(hasToken() ? "The server refused that token." : "It is kept until this tab is closed."),
    note(
      "A server that makes its own token has a new one after each start. It is in the address that the server printed, and on the server’s machine in ",
      el("code", {}, "~/.local/state/echogram/HOST-PORT.token"),
      " of the user who started it. Otherwise it is the one given in ECHOGRAM_TOKEN or --token-file.",
    ),
    el("p", {}, input, " ", el("button", {}, "Open")),
  );
}
