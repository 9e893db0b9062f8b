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
export function csvLink(route, { path, query } = {}, text = "Download CSV") {
  const href = address(route, { path, query: { ...Object(query), format: "csv" } });
  const result = outcome();
  // A link cannot carry a header, and a key does not belong in an address.
  const onclick = (/** @type {Event} */ event) => {
    if (!authorization().authorization) return;
    event.preventDefault();
    attempt(result, () => save(href));
  };
  return h("div", "csv", h("a", { href, download: true, onclick }, text), result);
}

/**
 * For a list that is put together on the page.
 * @param {string} name Of the file.
 * @param {() => Record<string, unknown>[]} rows As they are when it is clicked.
 */
export function shownCsvLink(name, rows) {
  // A spreadsheet would run a text that starts like a formula.
  const cell = (/** @type {unknown} */ value) =>
    `"${String(value ?? "")
      .replace(/^\s*[=+\-@]|^[\t\r]/, "'$&")
      .replaceAll('"', '""')}"`;
  const onclick = (/** @type {Event} */ event) => {
    event.preventDefault();
    const lines = [Object.keys(rows()[0] ?? {}), ...rows().map((row) => Object.values(row).map(cell))];
    offer(
      new Blob(["\ufeff", ...lines.map((cells) => `${cells.join(",")}\r\n`)], { type: "text/csv" }),
      `${name}.csv`,
    );
  };
  return h("div", "csv", h("a", { href: location.hash, onclick }, "Download CSV"));
}

/** @param {Partial<import("../api.js").Schemas["Tweet"]>} tweet */
export const tweetCells = ({ id, created_at, author, text, permalink }) => ({
  id,
  created_at,
  author,
  text,
  permalink,
});

/** @param {string} source */
async function save(source) {
  const response = await authorized((headers) => fetch(source, { headers }));
  offer(await response.blob(), response.headers.get("content-disposition")?.split('"')[1]);
}

/**
 * @param {Blob} file
 * @param {string | undefined} download Its name.
 */
function offer(file, download) {
  const href = URL.createObjectURL(file);
  h("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), BLOB_LIFE_MS);
}
