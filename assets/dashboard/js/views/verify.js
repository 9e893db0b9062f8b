// Checking a claim against the articles.

import { call } from "../api.js";
import { h } from "../dom.js";
import { score } from "../format.js";
import { csvLink } from "../parts/csv.js";
import { bar } from "../parts/figures.js";
import { actionForm, field } from "../parts/forms.js";
import { articleLink, badge, byline, heading, note, provenance } from "../parts/page.js";
import { wholeTable } from "../parts/table.js";
import { remember, settings } from "../route.js";

export async function verifyView() {
  const { text } = settings();
  const claim = h(
    "textarea",
    {
      name: "text",
      rows: 3,
      required: true,
      maxlength: 2000,
      dir: "auto",
      placeholder: "Paste a tweet, a rumour or a headline",
    },
    text,
  );
  const { form, submit } = actionForm([field("Claim", claim)], "Find coverage", coverage);
  if (text) submit();
  return [
    heading("Verify a claim", "Has any of your outlets reported on it? See the articles that come closest."),
    h("div", "narrow", form),
  ];
}

/** @param {import("../route.js").Settings} values */
async function coverage({ text }) {
  remember({ text });
  const { items } = await call("get", "/verify", { query: { text } });
  const isCovered = items.some(({ covers }) => covers);
  // Not green, which would say that the claim is true.
  const verdict = h(
    "div",
    `verdict ${isCovered ? "linked" : "notable"}`,
    h("h2", "", isCovered ? "An article covers this claim" : "No article covers this claim"),
    h(
      "p",
      "",
      isCovered
        ? "That does not make it true: the article may debunk it. Read what it says."
        : "That does not make it false: nobody here may have reported on it yet.",
    ),
  );
  if (!items.length) return verdict;
  const closest = wholeTable(items, [
    [
      "Closest articles",
      "subject",
      (article) => [
        articleLink(article),
        byline(provenance(article), article.covers && badge("Covers it", "linked")),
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
