// An article's headline figures.

import { h } from "../../dom.js";
import { number, percent } from "../../format.js";
import { figure, key } from "../../parts/figures.js";

/** @param {import("../../api.js").Schemas["Popularity"]} popularity */
export function counts({
  total,
  linked,
  related,
  story,
  authors,
  tweets_in_window,
  precision,
  peak_per_hour,
  tweets_per_hour,
  undated,
  expired,
}) {
  const checked =
    precision && `${percent(precision.low)} to ${percent(precision.high)} right, by your spot check`;
  const ofTotal = [
    `${number(tweets_in_window)} searched`,
    undated && `${number(undated)} counted with no date`,
    expired && `${number(expired)} expired`,
  ];
  return h(
    "dl",
    "figures",
    figure("Tweets", number(total), ofTotal.filter(Boolean).join(", ")),
    figure(key("linked"), number(linked), "link the article"),
    figure(key("related"), number(related), checked || "are on its own news, with no link"),
    figure("Its story", number(story), "more are on the same event"),
    figure("Authors", number(authors), "different accounts"),
    figure("Busiest 60 minutes", number(peak_per_hour), `${number(tweets_per_hour)} an hour lately`),
  );
}
