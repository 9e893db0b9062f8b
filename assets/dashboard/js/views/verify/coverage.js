// Checking a claim against the articles.

import { call } from "../../api.js";
import { h } from "../../dom.js";
import { score } from "../../format.js";
import { csvLink } from "../../parts/csv.js";
import { bar } from "../../parts/figures.js";

import { articleLink, badge, byline, note, provenance } from "../../parts/page.js";
import { wholeTable } from "../../parts/table.js";

const VERDICTS = {
  covered: [
    "An article covers this claim",
    "That does not make it true: the article may debunk it. Read what it says.",
  ],
  near_miss: [
    "No article covers this claim, but one reports a like event",
    "The claim may be a garbled version of it. See below what differs.",
  ],
  not_covered: [
    "No article covers this claim",
    "That does not make it false: nobody here may have reported on it yet.",
  ],
};

/** @param {import("../../route.js").Settings} values */
export async function coverage({ text }) {
  const { items } = await call("get", "/verify", { query: { text } });
  const found = items[0]?.verdict ?? "not_covered";
  const [title, caution] = VERDICTS[found];
  // Not green, which would say that the claim is true.
  const verdict = h(
    "div",
    `verdict ${found === "covered" ? "linked" : "notable"}`,
    h("h2", "", title),
    h("blockquote", { dir: "auto" }, text),
    h("p", "", caution),
  );
  if (!items.length) return verdict;
  const closest = wholeTable(items, [
    [
      "Closest articles",
      "subject",
      (article) => [
        articleLink(article),
        byline(
          provenance(article),
          article.covers && badge("Covers it", "linked"),
          article.differs && badge("Near miss", "notable"),
        ),
        article.differs && note(differences(article.differs)),
        article.sentence !== article.title && h("blockquote", { dir: "auto" }, article.sentence),
      ],
    ],
    [
      "Closeness",
      "number total",
      (article) => [score(article.score), bar({ [article.covers ? "linked" : "faint"]: article.score })],
    ],
  ]);
  const how = items.some((article) => article.used_encoder)
    ? "Compared by words and by meaning."
    : "Compared by words alone.";
  return [verdict, closest, h("div", "toolbar", note(how), csvLink("/verify", { query: { text } }))];
}

/** @param {import("../../api.js").Schemas["Differences"]} differs */
function differences({ names, words, instead }) {
  /** @param {string[]} phrases */
  const quoted = (phrases) => phrases.map((phrase) => `“${phrase}”`).join(", ");
  const lacking = [...names, ...words];
  return [
    lacking.length > 0
      ? `It does not report ${quoted(lacking)}.`
      : "It says something else of the same subject.",
    instead.length > 0 ? `It is about ${quoted(instead)}.` : "",
  ].join(" ");
}
