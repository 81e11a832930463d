// Names of functions where room is short. The whole name is always in a tooltip or a table nearby.

export const COMPUTING = "(computing)";

/** An operator, whose brackets are part of its name; or one bracket; or anything else. */
const TOKEN = /operator(?:\(\)|[<>=-]+)|[<>()]|[^<>()o]+|o/g;

/**
 * A C++ name or call path without parameters and template arguments.
 * @param {string} text
 */
function withoutArguments(text) {
  let [kept, depth] = ["", 0];
  for (const [token] of text.replaceAll("(anonymous namespace)::", "").matchAll(TOKEN)) {
    const opens = token === "(" || token === "<";
    // A bracket that follows no name is a name, like (computing) and Python's <module>.
    if (opens && (depth > 0 || /[\w)\]+*=<>-]$|operator\/$/.test(kept))) depth++;
    else if (depth === 0) kept += token;
    else if (token === ")" || token === ">") depth--;
  }
  return depth === 0 ? kept.replace(/ const(?=$|\/|::)/g, "") : text;
}

/**
 * Of each function in a name or a call path, only the class and the function: “Grid::sweep” for
 * “app::Grid<3>::sweep(int) const”.
 * @param {string} text
 */
export function shortName(text) {
  return withoutArguments(text).replace(/\w+::(?=\w+::)/g, "");
}
