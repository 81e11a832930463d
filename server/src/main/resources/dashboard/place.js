// What is shown. It lives in the URL's hash, so it can be bookmarked, sent and gone back to.

/** @typedef {Record<string, string | undefined>} Place */

/** @returns {Place} */
export function here() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/** The parameters that have a value, for a URL. @param {Place} parameters */
export function encode(parameters) {
  const given = Object.entries(parameters).flatMap(([name, value]) =>
    value ? [[name, value]] : [],
  );
  return new URLSearchParams(given).toString();
}

/** The link to this view with some changes; undefined removes a parameter. @param {Place} changes */
export function changed(changes) {
  return `#${encode({ ...here(), ...changes })}`;
}

/** The link to another view of the same run and range. @param {string} view @param {Place} more */
export function viewLink(view, more = {}) {
  const { run, from, to } = here();
  return `#${encode({ view, run, from, to, ...more })}`;
}

/** @param {Place} changes */
export function go(changes) {
  location.hash = changed(changes);
}
