// Searching all stored tweets.

import { call } from "../api.js";
import { h } from "../dom.js";
import { csvLink } from "../parts/csv.js";
import {
  choice,
  filterBar,
  periodFields,
  periodQuery,
  postFields,
  typed,
  whyEmpty,
} from "../parts/filters.js";
import { heading } from "../parts/page.js";
import { paged } from "../parts/paged.js";
import { region } from "../parts/region.js";
import { tweetRow } from "../parts/tweet.js";
import { settings } from "../route.js";

const PAGE = 30;
const ORDERS = Object.entries({ "": "Newest", oldest: "Oldest", engagement: "Most liked and shared" });

export async function searchView() {
  const found = region(foundTweets, { isLive: true });
  const filters = [
    typed("Words", "q", "Whole words, or an address"),
    typed("Author", "author", "@handle"),
    periodFields(),
    postFields(),
    choice("Order", "sort", ORDERS),
  ];
  return [
    heading("Search", "Every stored tweet, whether or not it counts for an article."),
    filterBar(filters, () => found.reload()),
    h("div", "narrow", found),
  ];
}

async function foundTweets() {
  const { q, author, platform, language, sort } = settings();
  const query = { ...periodQuery(), q, author, platform, language, sort };
  const list = await paged({
    page: (cursor) => call("get", "/tweets", { query: { ...query, cursor, limit: PAGE } }),
    rows: (tweets) => tweets.map(tweetRow),
    into: h("ol", "tweets"),
    ifEmpty: whyEmpty("tweet", "No tweet is stored yet.", ["q", "author", "platform", "language"]),
  });
  return [h("div", "toolbar", csvLink("/tweets", { query })), list];
}
