// Builds elements. Strings only ever become text nodes, so nothing in a trace can become markup.

/** @typedef {Node | string | null | undefined | false} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<Omit<HTMLElementTagNameMap[Tag], "style">>} properties
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function el(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...present(children));
  return element;
}

/** @param {string} className @param {...Child} children */
export function box(className, ...children) {
  return el("div", { className }, ...children);
}

/** @param {...Child} children */
export function note(...children) {
  return el("p", { className: "note" }, ...children);
}

/** @param {string} label @param {() => void} onclick */
export function button(label, onclick, disabled = false) {
  return el("button", { type: "button", onclick, disabled }, label);
}

/** @param {string} colour */
function swatch(colour) {
  const element = el("i", { className: "swatch" });
  element.style.background = colour;
  return element;
}

/** @param {[label: string, colour: string][]} entries */
export function legend(entries) {
  return box("legend", ...entries.map(([label, colour]) => el("span", {}, swatch(colour), label)));
}

/**
 * @param {string} label
 * @param {[value: string, text: string][]} options
 * @param {string} chosen
 * @param {(value: string) => void} choose
 */
export function picker(label, options, chosen, choose) {
  const select = el(
    "select",
    { ariaLabel: label },
    ...options.map(([value, text]) => el("option", { value, selected: value === chosen }, text)),
  );
  select.onchange = () => {
    select.blur();
    choose(select.value);
  };
  return select;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...Child} children
 */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, `${value}`));
  element.append(...present(children));
  return element;
}

/**
 * Names with their values. One that has none is left out.
 * @param {Record<string, Child>} values
 */
export function facts(values) {
  return el(
    "dl",
    {},
    ...Object.entries(values).flatMap(([name, value]) =>
      value ? [el("dt", {}, name), el("dd", {}, value)] : [],
    ),
  );
}

/**
 * A statement in a list: a finding, an anomaly or a piece of advice.
 * @param {string | HTMLElement} badge a severity, or a badge of its own
 * @param {string} title @param {(string | null)[]} details @param {Child} [lead]
 */
export function item(badge, title, details, lead) {
  return box(
    "item",
    typeof badge === "string" ? el("span", { className: `badge ${badge}` }, badge) : badge,
    box("", el("b", {}, title), ...details.map((text) => text && note(text))),
    lead,
  );
}

/** @param {Child[]} children */
export function present(children) {
  return children.flatMap((child) => (child ? [child] : []));
}
