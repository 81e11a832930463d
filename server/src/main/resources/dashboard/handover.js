// Carries what the reader has in hand from one drawing to the next: the focus, typed text, the
// caret, selected text, and how far tables are scrolled.

/**
 * Notes all but selected text, and gives what puts it back in a new drawing.
 * @param {HTMLElement} main
 * @param {boolean} unasked whether the new drawing is only newer. Else its fields have what was asked for
 */
export function remember(main, unasked) {
  const focused = document.activeElement;
  const focus = focused && again(focused);
  const fields = [...document.querySelectorAll("input")]
    .filter((field) => ["text", "search"].includes(field.type))
    .map((field) => ({
      find: again(field),
      typed: unasked && field.value !== field.defaultValue ? field.value : undefined,
      caret: /** @type {const} */ ([field.selectionStart, field.selectionEnd]),
    }));
  const scrollers = () => [...main.querySelectorAll(".scroll, .inspected > :last-child")];
  const scrolled = new Map(scrollers().map((each) => [each.id, [each.scrollLeft, each.scrollTop]]));
  return () => {
    for (const each of scrollers()) {
      const [left, top] = scrolled.get(each.id) ?? [0, 0];
      each.scrollTo(left, unasked ? top : 0);
    }
    for (const { find, typed, caret } of fields) {
      const field = find();
      if (field && typed !== undefined) field.value = typed;
      field?.setSelectionRange(...caret);
    }
    /** @type {HTMLElement | undefined} */ (focus?.())?.focus({ preventScroll: true });
  };
}

/**
 * Gives what finds the same control in a new drawing.
 * @template {Element} Control
 * @param {Control} control
 */
function again(control) {
  const nameOf = (/** @type {Element} */ each) =>
    `${each.tagName} ${each.ariaLabel ?? each.getAttribute("name") ?? each.textContent}`;
  const name = nameOf(control);
  const namesakes = () =>
    [...document.querySelectorAll("a, button, input, select, [tabindex]")].filter(
      (each) => nameOf(each) === name,
    );
  const turn = namesakes().indexOf(control);
  return () => /** @type {Control | undefined} */ (namesakes()[turn]);
}

/**
 * Gives what selects the selected text again in a new drawing; undefined if that lacks the text.
 * @param {Node[]} holders
 * @param {Node[][]} contents the children that each is to get
 */
export function carrySelection(holders, contents) {
  const selection = getSelection();
  if (!selection || selection.isCollapsed) return () => {};
  /** @param {Node | null} node @returns {Node | undefined} the one in its place */
  const successor = (node) => {
    const parent = node?.parentNode;
    if (!parent) return undefined;
    const turn = [...parent.childNodes].findIndex((child) => child === node);
    return (contents[holders.indexOf(parent)] ?? successor(parent)?.childNodes)?.[turn];
  };
  const old = selection.getRangeAt(0);
  const { startOffset, endOffset, commonAncestorContainer: around } = old;
  const [start, end] = [successor(old.startContainer), successor(old.endContainer)];
  if (!start || !end || !successor(around)?.isEqualNode(around)) return undefined;
  return () => selection.setBaseAndExtent(start, startOffset, end, endOffset);
}
