// Topics: what the media write about, against what people talk about.

import { call } from "../../api.js";
import { h } from "../../dom.js";
import { counted, dates, number, percent } from "../../format.js";
import { csvLink } from "../../parts/csv.js";
import { figure, timelineSparkline } from "../../parts/figures.js";
import { choice, filterBar, keptPeriod, periodFields, periodQuery, whyEmpty } from "../../parts/filters.js";
import { articleLink, byline, heading, note, section } from "../../parts/page.js";
import { paged } from "../../parts/paged.js";
import { folded, region } from "../../parts/region.js";
import { quotations } from "../../parts/tweet.js";
import { settings } from "../../route.js";
import { focusChart } from "./plot.js";

/** @typedef {import("../../api.js").Schemas["Topic"]} Topic */

const PAGE = 20;
const METHODS = Object.entries({ "": "Stories", term_graph: "Shared terms" });
const ORDERS = Object.entries({
  "": "Overall",
  media_focus: "Media focus",
  user_attention: "User attention",
  user_interaction: "User interaction",
  gap: "Talk beyond coverage",
});

export async function topicsView() {
  const topics = region(rankedTopics, { isLive: true });
  const filters = [periodFields(), choice("Group by", "method", METHODS), choice("Order", "sort", ORDERS)];
  return [
    heading("Topics", "What the outlets wrote about, set against what people talked about."),
    filterBar(filters, () => topics.reload()),
    topics,
  ];
}

async function rankedTopics() {
  const { method, sort } = settings();
  const query = { ...periodQuery(), method, sort };
  const page = (/** @type {string | undefined} */ cursor) =>
    call("get", "/topics", { query: { ...query, cursor, limit: PAGE } });
  const first = await page(undefined);
  const into = h("ol", "entries");
  const list = await paged({
    page: async (cursor) => (cursor ? page(cursor) : first),
    rows: (items, before) => items.map((topic, at) => entry(topic, before + at + 1)),
    into,
    ifEmpty: whyEmpty(
      "topic",
      "There is no topic yet. Topics are made from articles and the tweets about them.",
    ),
  });
  const plot = section(
    "Focus and attention",
    focusChart(first.items, (at) => into.children[at].querySelector("summary")?.focus()),
    note(
      "The dashed line is the average of all topics. Above it, people talk more than the coverage suggests: readers may want more.",
    ),
  );
  return [
    h("div", "toolbar", csvLink("/topics", { query })),
    first.items.length ? h("div", "columns plotted", list, h("aside", "", plot)) : list,
  ];
}

/**
 * @param {Topic} topic
 * @param {number} rank
 */
function entry(topic, rank) {
  const line = (/** @type {import("../../api.js").Schemas["Headline"]} */ article) =>
    h("li", "", articleLink(article, keptPeriod()), byline(article.domain));
  const rest = () =>
    paged({
      page: async (cursor) => {
        const start = Number(cursor ?? topic.headlines.length);
        const read = (/** @type {string} */ id) => call("get", "/articles/{id}", { path: { id } });
        const items = await Promise.all(topic.articles.slice(start, start + PAGE).map(read));
        return { items, next_cursor: start + PAGE < topic.articles.length ? String(start + PAGE) : null };
      },
      rows: (articles) => articles.map(line),
      into: h("ul", "headlines"),
      ifEmpty: "They have been deleted.",
      name: `topic ${rank}`,
    });
  const more = topic.articles.length - topic.headlines.length;
  return h(
    "li",
    "entry",
    h("span", "rank", number(rank)),
    h(
      "div",
      "stack",
      h("div", "", h("h2", { class: "headline", dir: "auto" }, topic.label), byline(topic.terms)),
      h(
        "div",
        "measures",
        h(
          "dl",
          "figures small",
          figure("Media focus", percent(topic.media_focus)),
          figure("User attention", percent(topic.user_attention)),
          figure("Interaction", percent(topic.user_interaction)),
        ),
        datedSparkline(topic.timeline),
      ),
      h(
        "details",
        "",
        h(
          "summary",
          "",
          `${counted(topic.articles.length, "article")} in ${counted(topic.outlets.length, "outlet")}, ${counted(topic.tweets, "tweet")}${topic.authors ? ` by ${counted(topic.authors, "author")}` : ""}`,
        ),
        h(
          "div",
          "stack",
          h("ul", "headlines", topic.headlines.map(line)),
          more > 0 && folded(`${number(more)} more`, rest),
          quotations(topic.examples),
        ),
      ),
    ),
  );
}

/** @param {Topic["timeline"]} timeline */
function datedSparkline(timeline) {
  if (!timeline.length) return null;
  const span = dates(timeline[0].start, timeline[timeline.length - 1].start);
  return h("figure", "", timelineSparkline(timeline), h("figcaption", "", span));
}
