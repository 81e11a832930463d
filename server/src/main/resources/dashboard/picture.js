// Reads the timeline table: for each function, runs of pixels in a picture of rows and columns.

/** @typedef {{name: string, row: number, from: number, to: number}} Span */

/**
 * The spans of trace time that each function fills, and the functions by how much they fill.
 * @param {import("./api.js").Row[]} rows
 */
export function decode(rows) {
  /** @type {Span[]} */
  const spans = [];
  const areas = rows.map(({ function: name, start_s, pixel_s, columns, runs }) => {
    const numbers = runs.split(" ").map(Number);
    let area = 0;
    for (let i = 0, at = 0; i < numbers.length; i += 2) {
      at += numbers[i];
      area += numbers[i + 1];
      // A run goes on into the next row.
      for (const end = at + numbers[i + 1]; at < end;) {
        const column = at % columns;
        const length = Math.min(end - at, columns - column);
        const from = start_s + column * pixel_s;
        spans.push({ name, row: Math.floor(at / columns), from, to: from + length * pixel_s });
        at += length;
      }
    }
    return { name, area };
  });
  return { spans, functions: areas.sort((a, b) => b.area - a.area).map(({ name }) => name) };
}
