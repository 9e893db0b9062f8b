// Trends: what people have begun to talk about, and whether any article covers it.

import { call } from "../api.js";
import { h } from "../dom.js";
import { dateAndTime, named, number } from "../format.js";
import { csvLink } from "../parts/csv.js";
import { figure, timelineSparkline } from "../parts/figures.js";
import { choice, filterBar, periodFields, periodQuery, whyEmpty } from "../parts/filters.js";
import { articleLink, badge, byline, heading, note } from "../parts/page.js";
import { paged } from "../parts/paged.js";
import { folded, region } from "../parts/region.js";
import { quotations, tweetRow } from "../parts/tweet.js";
import { settings } from "../route.js";

const PAGE = 12;
const SHOWN = 3;
const COVERAGE = Object.entries({ "": "All trends", false: "Not covered yet", true: "Covered" });

export async function trendsView() {
  const trends = region(listedTrends, { isLive: true });
  const filters = [periodFields(["day", "week", "month"]), choice("Coverage", "covered", COVERAGE)];
  return [
    heading(
      "Trends",
      "Words and hashtags that far more people use than usual. One that no article covers may be your next story.",
    ),
    filterBar(filters, () => trends.reload()),
    trends,
  ];
}

async function listedTrends() {
  const query = { ...periodQuery(), covered: settings().covered };
  const dateline = note();
  const list = await paged({
    page: (cursor) => call("get", "/trends", { query: { ...query, cursor, limit: PAGE } }),
    rows: (trends) => {
      const { from, to } = trends[0]?.period ?? {};
      if (from && to) dateline.textContent = `${dateAndTime(from)} to ${dateAndTime(to)}`;
      return trends.map(entry);
    },
    into: h("ol", "entries"),
    ifEmpty: whyEmpty(
      "trend",
      "Nothing stands out in the latest 24 hours. A trend needs dated tweets by several authors.",
      ["covered"],
    ),
  });
  return [h("div", "toolbar", dateline, csvLink("/trends", { query })), list];
}

/** @param {import("../api.js").Schemas["Trend"]} trend */
function entry(trend) {
  const category = (trend.category.by_network ?? trend.category.by_text)?.label;
  const leaders = trend.top_authors.slice(0, SHOWN).map(({ author }) => `@${author}`);
  const headlines = trend.articles.map((article) =>
    h("li", "", articleLink(article), byline(article.domain)),
  );
  const facts = h(
    "div",
    "stack",
    h(
      "div",
      "row",
      h("h2", { class: "headline", dir: "auto" }, trend.label),
      trend.covered ? badge("Covered", "linked") : badge("No article yet", "notable"),
      category && !category.startsWith("other") && badge(named(category)),
    ),
    byline(leaders.length > 0 && `Led by ${leaders.join(", ")}`),
    h(
      "div",
      "measures",
      h(
        "dl",
        "figures small",
        trend.authors > 0 && figure("Authors", number(trend.authors)),
        figure("Tweets", number(trend.tweets)),
        trend.has_baseline
          ? figure("Against usual", `${number(Math.round(trend.growth))}×`)
          : figure("Against usual", "–", "No baseline yet"),
      ),
      timelineSparkline(trend.timeline, trend.period),
    ),
    trend.covered && h("ul", "headlines", headlines),
  );
  const all = () =>
    paged({
      page: (cursor) =>
        call("get", "/trends/{id}/tweets", {
          path: { id: trend.id },
          query: { ...trend.period, cursor, limit: PAGE },
        }),
      rows: (tweets) => tweets.map(tweetRow),
      into: h("ol", "tweets"),
      ifEmpty: "Its tweets are gone.",
      name: trend.id,
    });
  const tweets = h(
    "div",
    "stack",
    quotations(trend.examples.slice(0, SHOWN)),
    folded(`All ${number(trend.tweets)} tweets`, all),
  );
  return h("li", { class: "trend", "data-row": trend.id }, facts, tweets);
}
