// Topics: what the media write about, against what people talk about.

import { call } from "../api.js";
import { h } from "../dom.js";
import { counted, number, percent } from "../format.js";
import { chart, diagonal, shareAxis } from "../parts/chart.js";
import { csvLink } from "../parts/csv.js";
import { figure, timelineSparkline } from "../parts/figures.js";
import { choice, filterBar, keptPeriod, periodFields, periodQuery } from "../parts/filters.js";
import { articleLink, byline, heading, note, section } from "../parts/page.js";
import { paged } from "../parts/paged.js";
import { region } from "../parts/region.js";
import { quotations } from "../parts/tweet.js";
import { settings } from "../route.js";

/** @typedef {import("../api.js").Schemas["Topic"]} Topic */

const PAGE = 20;
const METHODS = Object.entries({ "": "Stories", term_graph: "Shared terms" });
const ORDERS = Object.entries({
  "": "Overall",
  media_focus: "Media focus",
  user_attention: "User attention",
  user_interaction: "User interaction",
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
    ifEmpty: "No topic was found in this period. Topics are made from articles and the tweets about them.",
  });
  const plot = section(
    "Focus and attention",
    focusChart(first.items, (at) => into.children[at].querySelector("summary")?.focus()),
    note(
      "Above the dashed line, a topic has a larger share of the people than of the articles: readers may want more.",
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
  const headlines = topic.headlines.map((article) =>
    h("li", "", articleLink(article, keptPeriod()), byline(article.domain)),
  );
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
        timelineSparkline(topic.timeline),
      ),
      h(
        "details",
        "",
        h(
          "summary",
          "",
          `${counted(topic.articles.length, "article")}, ${counted(topic.tweets, "tweet")} by ${counted(topic.authors, "author")}`,
        ),
        h("div", "stack", h("ul", "headlines", headlines), quotations(topic.examples)),
      ),
    ),
  );
}

/**
 * @param {Topic[]} topics
 * @param {(at: number) => void} onPick
 */
function focusChart(topics, onPick) {
  const data = topics.map((topic) => ({ x: topic.media_focus, y: topic.user_attention }));
  const [right, top] = [data.map(({ x }) => x), data.map(({ y }) => y)].map(
    (shares) => Math.max(...shares) * 1.15 || 1,
  );
  return chart(
    "Each topic’s media focus against its user attention. The list has the same figures.",
    (colour) => ({
      type: "scatter",
      data: {
        datasets: [
          {
            data,
            pointRadius: 12,
            pointHoverRadius: 13,
            backgroundColor: colour("linked"),
            borderColor: colour("paper"),
            clip: 14,
          },
          diagonal(Math.min(right, top), colour),
        ],
      },
      options: {
        scales: {
          x: { ...shareAxis("Media focus: share of the articles"), suggestedMax: right },
          y: { ...shareAxis("User attention: share of the authors"), suggestedMax: top },
        },
        onClick: (_, [point]) => point?.datasetIndex === 0 && onPick(point.index),
        plugins: {
          tooltip: {
            displayColors: false,
            callbacks: { label: ({ dataIndex }) => `${dataIndex + 1}. ${topics[dataIndex].label}` },
          },
        },
      },
      plugins: [{ id: "ranks", afterDatasetsDraw: (plot) => drawRanks(plot, colour) }],
    }),
  );
}

/**
 * Each point is drawn again under its number, the first last, so that overlapping numbers stay readable.
 * @param {import("chart.js").Chart} plot
 * @param {import("../parts/chart.js").Palette} colour
 */
function drawRanks(plot, colour) {
  const { ctx, chartArea } = plot;
  for (const [at, point] of [...plot.getDatasetMeta(0).data.entries()].reverse()) {
    /** @type {import("chart.js").PointElement} */ (point).draw(ctx, chartArea);
    Object.assign(ctx, {
      fillStyle: colour("paper"),
      font: `600 12px ${colour("sans")}`,
      textAlign: "center",
      textBaseline: "middle",
    });
    ctx.fillText(String(at + 1), point.x, point.y + 1);
  }
}
