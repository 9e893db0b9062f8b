// An article's headline figures.

import { h } from "../../dom.js";
import { counted, number, percent } from "../../format.js";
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
  engagement,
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
    authors > 0 || total === 0
      ? figure("Authors", number(authors), "different accounts")
      : figure("Authors", "–", "these tweets name none"),
    engagement.likes + engagement.reposts > 0 &&
      figure(
        "Likes",
        number(engagement.likes),
        engagement.reposts > 0 ? `and ${counted(engagement.reposts, "repost")}` : "as last uploaded",
      ),
    figure("Busiest 60 minutes", number(peak_per_hour), `${number(tweets_per_hour)} an hour lately`),
  );
}

/** @param {import("../../api.js").Schemas["Outlook"]} outlook */
export function prospects({ age_hours, posts, usual, forecast }) {
  if (!usual && !forecast) return null;
  const hours = age_hours ?? 0;
  const age = hours < 48 ? counted(hours, "hour") : counted(hours / 24, "day");
  return h(
    "p",
    "prospects",
    `After ${age} it had ${counted(posts ?? 0, "tweet")}. `,
    usual &&
      `The outlet’s usual is ${number(usual.posts)}, and it is ahead of ${percent(usual.ahead_of)} of its ${number(usual.articles)} other articles. `,
    forecast &&
      h(
        "strong",
        "",
        `Forecast for 24 hours: ${number(forecast.posts)}, likely ${number(forecast.low)} to ${number(forecast.high)}.`,
      ),
  );
}
