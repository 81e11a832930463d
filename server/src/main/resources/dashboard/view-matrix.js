// Who talks to whom. A click opens a link, or the ranks of a grouped cell.

import { fitted, freshCanvas, groupName, groupSpan, heatKey } from "./canvas.js";
import { heat, themed } from "./colours.js";
import { box, el, note } from "./dom.js";
import { counted, formatOf, show, words } from "./format.js";
import { changed, viewLink } from "./place.js";
import { table } from "./table.js";
import { hideTip, showTip } from "./tooltip.js";

/** @typedef {import("./api.js").Row} Row */
/** @typedef {import("./page.js").Page} Page */
/** @typedef {{senders: Row[], receivers: Row[], cells: Row[], column: string}} Matrix */

const MEASURES = new Map([
  ["bytes", "bytes"],
  ["messages", "messages"],
  ["latency", "latency_mean_s"],
  ["wait", "wait_s"],
  ["unmatched", "unmatched_sends"],
]);
const LEFT = 112;
const TOP = 84;
const SIDE = 600;

/** @param {Page} page */
export function matrixView(page) {
  const { messages, bytes, unmatched_sends } = page.summary;
  const usual =
    messages === 0 && unmatched_sends > 0 ? "unmatched" : bytes === null ? "messages" : "bytes";
  const { senders, receivers, by = usual } = page.place;
  const figure = MEASURES.has(by) ? by : "messages";
  const column = MEASURES.get(figure) ?? "messages";
  const tabs = [...MEASURES]
    .filter(([name]) => name !== "unmatched" || name === figure || unmatched_sends > 0)
    .map(([name, measure]) =>
      el("a", { href: changed({ by: name }), ariaCurrent: `${measure === column}` }, name),
    );
  const all =
    (senders || receivers) &&
    el("a", { href: changed({ senders: undefined, receivers: undefined }) }, "All ranks");
  const fill = async () => {
    const [rows, columns, cells, pairs] = await Promise.all([
      page.rows("axis", { span: senders }),
      page.rows("axis", { span: receivers }),
      page.rows("matrix", { senders, receivers }),
      page.ask("matrix_links", { senders, receivers, by: figure }),
    ]);
    const lone = cells.reduce((sum, cell) => sum + cell.unmatched_sends, 0);
    const onlySends =
      lone > 0 &&
      note(
        `The trace has no receive for ${counted(lone, "send")} here${page.summary.status === "running" ? " yet" : ""}. Such sends count only under `,
        el("a", { href: changed({ by: "unmatched" }) }, "“unmatched”"),
        ".",
      );
    if (!cells.some((cell) => cell[column] > 0 || cell.messages > 0))
      return [onlySends || note("No messages here.")];
    const matrix = { senders: rows, receivers: columns, cells, column };
    const grouped = Math.max(rows[0].members, columns[0].members);
    const hint =
      grouped > 1
        ? `A row or column holds up to ${grouped} ranks; click a cell to open them.`
        : "Click a cell to open its link.";
    return [
      box(
        "beside",
        box(
          "",
          ...picture(page, matrix),
          note(`Senders down, receivers across. ${hint}`),
          onlySends,
        ),
        pairs.rows.length > 0 &&
          box(
            "",
            el("h3", {}, `The single pairs with the greatest ${words(column)}`),
            table(page, pairs, { by: column }),
          ),
      ),
    ];
  };
  return [page.panel("Communication matrix", fill, { tools: [all, box("choice", ...tabs)] })];
}

/** @param {Matrix} matrix @param {Row} cell */
function target({ senders, receivers }, cell) {
  const [from, to] = [senders[cell.senders], receivers[cell.receivers]];
  return from.members === 1 && to.members === 1
    ? viewLink("link", { sender: from.first_rank, receiver: to.first_rank })
    : changed({ senders: groupSpan(from), receivers: groupSpan(to) });
}

/** @param {Matrix} matrix @param {Row} cell */
function nameOf({ senders, receivers }, cell) {
  return `${groupName(senders[cell.senders])} → ${groupName(receivers[cell.receivers])}`;
}

/** Those with a value. A running run may have gained ranks since its axes were read. @param {Matrix} matrix */
function shownCells({ senders, receivers, cells, column }) {
  return cells.filter(
    (cell) => cell[column] !== null && cell.senders in senders && cell.receivers in receivers,
  );
}

/** @param {Page} page @param {Matrix} matrix */
function picture(page, matrix) {
  const { senders, receivers, column } = matrix;
  const cells = shownCells(matrix);
  if (cells.length === 0)
    return [note(`The trace gives no ${words(column)}. The overview says why.`)];
  const least = Math.min(0, ...cells.map((cell) => cell[column]));
  const most = Math.max(0, ...cells.map((cell) => cell[column]));
  const byPosition = new Map(cells.map((cell) => [`${cell.senders} ${cell.receivers}`, cell]));
  const largest = Math.min(72, Math.floor(SIDE / Math.max(senders.length, receivers.length)));
  const surface = page.surface(TOP + largest * senders.length, (holder, width) => {
    const size = Math.max(2, Math.min(largest, Math.floor((width - LEFT - 20) / receivers.length)));
    const pen = freshCanvas(holder, width, `The ${words(column)} between each pair of ranks`);
    drawLabels(pen, matrix, size);
    const square = (/** @type {number} */ row, /** @type {number} */ across) =>
      pen.fillRect(LEFT + across * size, TOP + row * size, size - 1, size - 1);
    pen.fillStyle = themed("blank");
    senders.forEach((_, row) => receivers.forEach((_, across) => square(row, across)));
    for (const cell of cells) {
      pen.fillStyle = heat((cell[column] - least) / (most - least || 1));
      square(cell.senders, cell.receivers);
    }
    const cellAt = (/** @type {MouseEvent} */ { offsetX, offsetY }) =>
      byPosition.get(
        `${Math.floor((offsetY - TOP) / size)} ${Math.floor((offsetX - LEFT) / size)}`,
      );
    const { canvas } = pen;
    canvas.onmousemove = (event) => {
      const cell = cellAt(event);
      canvas.style.cursor = cell ? "pointer" : "";
      showTip(
        event,
        cell && [
          nameOf(matrix, cell),
          ...[...MEASURES.values()].map((name) => `${words(name)}: ${show(name, cell[name])}`),
        ],
      );
    };
    canvas.onmouseleave = hideTip;
    canvas.onclick = (event) => {
      const cell = cellAt(event);
      if (cell) location.hash = target(matrix, cell);
    };
  });
  return [surface, heatKey(formatOf(column)(least), formatOf(column)(most))];
}

/** @param {import("./canvas.js").Pen} pen @param {Matrix} matrix @param {number} size */
function drawLabels(pen, { senders, receivers }, size) {
  const every = Math.ceil(18 / size);
  pen.textAlign = "right";
  for (let row = 0; row < senders.length; row += every) {
    pen.fillText(
      fitted(pen, senders[row].first_rank, LEFT - 10),
      LEFT - 8,
      TOP + (row + 0.5) * size,
    );
  }
  pen.textAlign = "left";
  for (let across = 0; across < receivers.length; across += every) {
    pen.save();
    pen.translate(LEFT + (across + 0.5) * size, TOP - 8);
    pen.rotate(-Math.PI / 3);
    pen.fillText(fitted(pen, receivers[across].first_rank, TOP - 4), 0, 0);
    pen.restore();
  }
}
