// What the dashboard asks of a whole run. A report carries the answers to exactly these queries:
// ReportQuery.java reads the list too, so it must stay plain data.

/**
 * @typedef {object} Query
 * @property {string} [table] unless the query has the table's name
 * @property {Record<string, string>} [options]
 * @property {number} [limit] the most rows. 2,048 keep an answer of the widest table under 2 MB
 * @property {boolean} [windowed] whether it needs windows that are wide enough to draw
 * @property {"also" | "only"} [link] whether it is asked of single links
 * @property {string} [sort] the order of a table that may be cut, so that its first rows are kept
 * @property {"messages" | "calls"} [costly] what it reads again. A report has it only for a run of few
 * messages, or of calls, also for one whose functions were sampled
 */

/** @satisfies {Record<string, Query>} */
export const QUERIES = {
  arrows: { costly: "messages" },
  axis: {},
  balance: {},
  balance_table: { table: "balance", limit: 2048 },
  call_paths: { options: { by: "path" }, sort: "-exclusive_s", limit: 2048 },
  causes: { limit: 2048 },
  critical_path: { limit: 2048 },
  current: { limit: 2048 },
  efficiency: { windowed: true },
  files: { limit: 2048 },
  findings: { limit: 2048 },
  fixes: {},
  flame: {},
  functions: { options: { by: "function" }, limit: 2048 },
  gaps: {},
  hops: {},
  incidents: { limit: 2048 },
  injection_spread: { windowed: true },
  lanes: { table: "axis", options: { of: "lanes" } },
  link_wait: { table: "matrix_links", options: { by: "wait" }, link: "only" },
  links: { link: "only" },
  longest_calls: { costly: "calls", limit: 2048 },
  matrix: {},
  matrix_links: { options: { top: "500" }, limit: 2048 },
  memory: { windowed: true },
  messages: { limit: 200, link: "only" },
  network: { limit: 2048 },
  network_users: { options: { top: "500" }, limit: 2048 },
  network_windows: { options: { top: "12" }, windowed: true },
  progress: { windowed: true },
  ranks: { limit: 2048 },
  routes: { link: "only" },
  sizes: { link: "also" },
  threads: { limit: 2048 },
  throughput: { windowed: true, link: "also" },
  timeline: {},
  timeline_calls: { costly: "calls" },
  timeline_path: {},
  unmatched: { limit: 2048 },
};
