// Who an article's tweets come from, and what they feel.

import { h } from "../../dom.js";
import { counted, languageName, named, percent } from "../../format.js";
import { bar, barList, key } from "../../parts/figures.js";
import { note, section } from "../../parts/page.js";

/** @typedef {import("../../api.js").Schemas} Schemas */

/** From here on, a few accounts wrote so much that the count misleads. */
const HIGH_CONCENTRATION = 0.8;

/** @param {Schemas["Popularity"]} popularity */
export function audience({
  sentiment,
  top_sharers,
  author_concentration,
  by_platform,
  by_language,
  by_type,
  total,
}) {
  const sharers = section(
    "Top sharers",
    barList(top_sharers.map(({ author, tweets }) => [`@${author}`, tweets])),
    note("The most influential first, each with their tweets."),
    (author_concentration ?? 0) >= HIGH_CONCENTRATION &&
      note("A few accounts wrote much of this, as bots do."),
  );
  return [
    sentiment.sample > 0 ? feelings(sentiment) : [],
    top_sharers.length > 0 ? sharers : [],
    Object.keys(by_platform).length > 1 ? breakdown("Platforms", by_platform) : [],
    Object.keys(by_language).length > 1 ? breakdown("Languages", by_language, languageName) : [],
    total > 0
      ? breakdown("Kinds of tweet", {
          original: by_type.original,
          retweet: by_type.repost,
          reply: by_type.reply,
          quote: by_type.quote,
        })
      : [],
  ].flat();
}

/** @param {Schemas["Sentiment"]} sentiment */
function feelings({ sample, positive, neutral, negative }) {
  const shares = { positive: positive / sample, neutral: neutral / sample, negative: negative / sample };
  return section(
    "Sentiment",
    h("div", "thick", bar(shares)),
    h(
      "p",
      "legend",
      Object.entries(shares).map(([name, share]) => key(name, `${percent(share)} ${name}`)),
    ),
    note(`Judged from the words of ${counted(sample, "tweet")}.`),
  );
}

/**
 * @param {string} title
 * @param {Record<string, number>} counts
 */
function breakdown(title, counts, label = named) {
  const largestFirst = Object.entries(counts)
    .filter(([, count]) => count > 0)
    .sort(([, a], [, b]) => b - a);
  return section(title, barList(largestFirst.map(([name, count]) => [label(name), count])));
}
