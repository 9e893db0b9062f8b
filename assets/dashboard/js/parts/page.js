// The pieces that every view is set in.

import { h } from "../dom.js";
import { date, named } from "../format.js";
import { articleAddress } from "../route.js";
import { inDeskWords } from "../wording.js";

/** @typedef {import("../dom.js").Content} Content */

/**
 * Also names the browser's tab.
 * @param {string} title
 * @param {Content[]} standfirst
 */
export function heading(title, ...standfirst) {
  document.title = `${title} · newsecho`;
  return h("header", "heading", h("h1", { dir: "auto" }, title), h("p", "standfirst", ...standfirst));
}

/**
 * @param {string} title
 * @param {Content[]} content
 */
export const section = (title, ...content) => h("section", "stack", h("h2", "rubric", title), ...content);

/** @param {Content[]} content */
export const note = (...content) => h("p", "quiet", ...content);

/** @param {Content[]} content */
export const nothing = (...content) => h("p", "nothing", ...content);

/**
 * The API puts the names of fields between backticks.
 * @param {string} message
 */
export function explanation(message) {
  const sentence = inDeskWords({ detail: message }).replace(/^[a-z]+ /, (word) => named(word));
  return sentence.split("`").map((piece, at) => (at % 2 ? h("code", "", piece) : piece));
}

/** @param {unknown} error */
export const problem = (error) =>
  h(
    "p",
    { class: "problem", role: "alert" },
    explanation(error instanceof Error ? error.message : String(error)),
  );

/**
 * @param {string} text
 * @param {"good" | "linked" | "notable" | ""} [mood]
 */
export const badge = (text, mood = "") => h("span", `badge ${mood}`, text);

/** @param {Content[]} facts Set with dots between them. */
export function byline(...facts) {
  return h(
    "p",
    "byline",
    facts.flat().map((fact) => fact && h("span", "", fact)),
  );
}

/** @param {{ domain: string, section?: string | null, byline?: string | null, published_at?: string | null, category?: string | null, tone?: string | null }} article */
export const provenance = ({ domain, section, byline, published_at, category, tone }) => [
  domain,
  section,
  byline && `By ${byline}`,
  published_at && date(published_at),
  !section && category && !category.startsWith("other") && named(category),
  tone && h("span", `tone ${tone}`, `${named(tone)} news`),
];

/**
 * @param {{ id: string, title?: string | null, url: string }} article
 * @param {import("../route.js").Settings} [kept]
 */
export const articleLink = ({ id, title, url }, kept) =>
  h("a", { class: "headline", href: articleAddress(id, kept), dir: "auto" }, title || url);
