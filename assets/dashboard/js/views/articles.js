// The front page: articles ranked by their echo.

import { call } from "../api.js";
import { h } from "../dom.js";
import { named, number } from "../format.js";
import { csvLink } from "../parts/csv.js";
import { bar, key, sparkline } from "../parts/figures.js";
import {
  choice,
  filterBar,
  keptPeriod,
  periodFields,
  periodQuery,
  postFields,
  typed,
} from "../parts/filters.js";

import { articleLink, byline, heading, provenance } from "../parts/page.js";
import { paged } from "../parts/paged.js";
import { region } from "../parts/region.js";
import { table } from "../parts/table.js";
import { settings } from "../route.js";
import { lastStatus } from "../status.js";

/** @typedef {import("../api.js").Schemas} Schemas */

const PAGE = 25;

/** @type {Schemas["Category"][]} */
const CATEGORIES = [
  "art_and_design",
  "books",
  "business",
  "charity_and_deals",
  "fashion",
  "food_and_drink",
  "health",
  "holidays_and_dates",
  "humor",
  "music",
  "politics",
  "religion",
  "science",
  "sports",
  "technology",
  "tv_and_movies",
  "other_news",
  "other",
];

const ORDERS = Object.entries({
  "": "Most tweets",
  linked: "Most linked",
  related: "Most related",
  engagement: "Most liked and shared",
  rising: "Rising",
  newest: "Newest",
});

export async function articlesView() {
  const ranking = region(rankedArticles, { isLive: true });
  const { domain } = settings();
  const { items } = await call("get", "/outlets", { query: { limit: 1000 } });
  const outlets = new Set([...items.map((outlet) => outlet.domain), domain ?? []].flat().sort());
  const filters = [
    typed("Search", "q", "Headline words, or an address"),
    periodFields(),
    choice("Outlet", "domain", [["", "All outlets"], ...[...outlets].map((name) => [name, name])]),
    choice("Category", "category", [
      ["", "All categories"],
      ...CATEGORIES.map((code) => [code, named(code)]),
    ]),
    choice("Tone", "tone", Object.entries({ "": "Any tone", good: "Good news", bad: "Bad news" })),
    postFields(),
    typed("Section", "section"),
    typed("Byline", "byline"),
    choice("Order", "sort", ORDERS),
  ];
  return [
    heading(
      "Articles",
      "How far each story travelled: the tweets that link it, and those that talk about it without a link.",
    ),
    filterBar(filters, () => ranking.reload()),
    ranking,
  ];
}

async function rankedArticles() {
  const { q, domain, category, tone, platform, language, section, byline, sort } = settings();
  const query = { ...periodQuery(), q, domain, category, tone, platform, language, section, byline, sort };
  let most = 1;
  const list = await paged({
    ...table(
      "ranking",
      columns(() => most),
    ),
    page: async (cursor) => {
      const page = await call("get", "/popularity", {
        query: { ...query, cursor, limit: PAGE, sparklines: true },
      });
      if (!cursor) most = Math.max(most, ...page.items.map(({ total }) => total));
      return page;
    },
    ifEmpty: lastStatus()?.articles
      ? "No article fits these filters."
      : h("a", { href: "#/add" }, "Add an article to see how it echoes in your tweets."),
  });
  const legend = h("p", "legend", key("linked", "Links the article"), key("related", "Talks about it"));
  return [h("div", "toolbar", legend, csvLink("/popularity", { query })), list];
}

/**
 * @param {() => number} most The total that fills a bar.
 * @returns {import("../parts/table.js").Column<Schemas["RankedArticle"]>[]}
 */
const columns = (most) => [
  ["No.", "rank", (_, at) => number(at + 1)],
  [
    "Article",
    "subject",
    (item) => [
      articleLink({ ...item, id: item.article }, keptPeriod()),
      byline(provenance(item), item.engagement > 0 && `${number(item.engagement)} likes and shares`),
    ],
  ],
  [
    "Over time",
    "course",
    ({ sparkline: steps }) => steps && sparkline({ linked: steps.linked, related: steps.related }),
  ],
  ["Linked", "number linked-text", (item) => number(item.linked)],
  ["Related", "number related-text", (item) => number(item.related)],
  [
    "Total",
    "number total",
    ({ total, linked }) => [
      number(total),
      bar({ linked: linked / most(), related: (total - linked) / most() }),
    ],
  ],
];
