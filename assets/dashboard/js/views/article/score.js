// Scoring any text against the article.

import { call } from "../../api.js";
import { h } from "../../dom.js";
import { score } from "../../format.js";
import { actionForm, ask, field } from "../../parts/forms.js";
import { badge, note, section } from "../../parts/page.js";
import { markedText } from "../../parts/tweet.js";

const CAVEATS = {
  too_short: "It has too few words for a low score to mean much.",
  other_language: "It is not in the article’s language, and is judged by a translation of its words.",
  unknown_language: "Too few posts in this language are stored yet, so only names are judged.",
  editor_words: "The article’s required or excluded words rule it out.",
};

/** @param {string} article */
export function scoreBox(article) {
  const input = h("textarea", { name: "text", rows: 3, required: true, dir: "auto" });
  const { form } = actionForm(
    [field("Is this text about the article?", input)],
    "Score",
    async ({ text = "" }) => {
      const { scores, threshold } = await call("post", "/score", {
        body: { article, texts: [text], explain: true },
      });
      const [{ score: value, own, relevant, terms, caveat }] = scores;
      return [
        h(
          "p",
          "row",
          relevant ? badge("Relevant", "good") : badge("Not relevant"),
          `Scores ${score(value)}, and needs ${score(threshold)}`,
        ),
        markedText(text, terms),
        relevant && note(`That is for the story. For this article’s own news it scores ${score(own)}.`),
        !relevant && caveat && note(CAVEATS[caveat]),
      ];
    },
    ask,
  );
  return section("Score a text", form);
}
