// The link that downloads a list.

import { address, authorized } from "../api.js";
import { h } from "../dom.js";
import { authorization } from "../key.js";
import { attempt, outcome } from "./forms.js";

/** Long enough for any browser to have begun saving. */
const BLOB_LIFE_MS = 60_000;

/**
 * @template {keyof import("../api.js").Paths} Route
 * @param {Route} route
 * @param {import("../api.js").Options<import("../api.js").Paths[Route]["get"]>} [options]
 */
export function csvLink(route, { path, query } = {}) {
  const href = address(route, { path, query: { ...Object(query), format: "csv" } });
  const result = outcome();
  // A link cannot carry a header, and a key does not belong in an address.
  const onclick = (/** @type {Event} */ event) => {
    if (!authorization().authorization) return;
    event.preventDefault();
    attempt(result, () => save(href));
  };
  return h("div", "csv", h("a", { href, download: true, onclick }, "Download CSV"), result);
}

/** @param {string} source */
async function save(source) {
  const response = await authorized((headers) => fetch(source, { headers }));
  const download = response.headers.get("content-disposition")?.split('"')[1];
  const href = URL.createObjectURL(await response.blob());
  h("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), BLOB_LIFE_MS);
}
