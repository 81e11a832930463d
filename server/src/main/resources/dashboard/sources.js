// The writers of a run, and which of them hold it back.

import { counted } from "./format.js";

/** @typedef {import("./api.js").Summary} Summary */

const MOST_NAMED = 3;

/** Empty while all is well. @param {Summary} run */
export function sourceTrouble({ sources, expected_sources }) {
  const troubled = sources.filter(({ status }) => !["running", "ended"].includes(status));
  const missing = expected_sources - sources.length;
  return [
    ...troubled
      .slice(0, MOST_NAMED)
      .map((each) => `${each.source_id || "the feed"} is ${each.status}`),
    troubled.length > MOST_NAMED && `so are ${troubled.length - MOST_NAMED} more`,
    missing > 0 && `${counted(missing, "source")} not heard of`,
  ]
    .filter(Boolean)
    .join(", ");
}
