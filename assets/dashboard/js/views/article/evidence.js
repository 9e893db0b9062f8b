// The tabs under an article's counts: the tweets behind them, those to mark, the matchers and the embed.

import { call, Problem } from "../../api.js";
import { h } from "../../dom.js";
import { csvLink } from "../../parts/csv.js";
import { choice, filterBar, periodQuery } from "../../parts/filters.js";
import { note } from "../../parts/page.js";
import { paged } from "../../parts/paged.js";
import { region } from "../../parts/region.js";
import { addressWith, remember, settings } from "../../route.js";
import { tweetCards } from "./cards.js";
import { embed } from "./embed.js";
import { matchers } from "./matchers.js";

const PAGE = 30;
const ORDERS = Object.entries({ "": "Best match", newest: "Newest", oldest: "Oldest" });

const NOTHING = {
  linked: "No tweet links this article.",
  related: "No tweet was found that talks about this article without a link.",
  story: "No other tweet was found on this article’s story.",
};

/** @type {Record<string, [title: string, load: (id: string) => Promise<import("../../dom.js").Content>]>} */
const TABS = {
  related: ["Related", (id) => counted(id, "related")],
  linked: ["Linked", (id) => counted(id, "linked")],
  story: ["Story", (id) => counted(id, "story")],
  review: ["Review", (id) => toReview(id, "instructive")],
  check: ["Spot check", (id) => toReview(id, "random")],
  marked: ["Marked", marked],
  matchers: ["Matchers", matchers],
  embed: ["Embed", embed],
};

/** @param {string} id */
export function evidence(id) {
  const chosen = () => Object.keys(TABS).find((name) => name === settings().tab) ?? "related";
  const panel = region(() => TABS[chosen()][1](id));
  const links = Object.entries(TABS).map(([tab, [title]]) => {
    const onclick = (/** @type {Event} */ event) => {
      event.preventDefault();
      remember({ tab });
      showChosen();
      panel.reload();
    };
    return h("a", { href: addressWith({ tab }), "data-tab": tab, onclick }, title);
  });
  const order = filterBar([choice("Order", "sort", ORDERS)], () => panel.reload());
  function showChosen() {
    for (const link of links) link.ariaCurrent = link.dataset.tab === chosen() ? "true" : null;
    order.hidden = !["related", "linked", "story"].includes(chosen());
  }
  showChosen();
  const tabs = h("div", "tabs", h("nav", { "aria-label": "Tweets and matchers" }, links), order);
  return { element: h("section", "", tabs, panel), reload: () => panel.reload() };
}

/**
 * @param {string} id
 * @param {keyof typeof NOTHING} kind
 */
async function counted(id, kind) {
  const query = { ...periodQuery(), kind, sort: settings().sort ?? "score" };
  const list = await paged({
    page: (cursor) =>
      call("get", "/articles/{id}/tweets", { path: { id }, query: { ...query, cursor, limit: PAGE } }),
    rows: (tweets) =>
      tweetCards(
        id,
        tweets.map((tweet) => ({ ...tweet, relevant: tweet.marked || undefined })),
      ),
    into: h("ol", "tweets"),
    ifEmpty: NOTHING[kind],
  });
  const hint = note("The highlighted words made the match. Your marks correct the count.");
  return [h("div", "toolbar", hint, csvLink("/articles/{id}/tweets", { path: { id }, query })), list];
}

/**
 * @param {string} id
 * @param {"instructive" | "random"} strategy
 */
async function toReview(id, strategy) {
  const list = await paged({
    page: () => call("post", "/articles/{id}/review", { path: { id }, body: { strategy } }),
    rows: (tweets) => tweetCards(id, tweets),
    into: h("ol", "tweets"),
    ifEmpty: "There is nothing left to mark.",
  });
  const hint =
    strategy === "random"
      ? "A random sample of the related tweets. Mark them to learn how much of that count is right."
      : "The tweets that the matcher is least sure of. Marking these teaches it most.";
  return [h("div", "toolbar", note(hint), csvLink("/articles/{id}/labels", { path: { id } })), list];
}

/** @param {string} id */
async function marked(id) {
  const withTweet = async (/** @type {import("../../api.js").Schemas["Label"]} */ { tweet, relevant }) => ({
    ...(await storedTweet(tweet)),
    relevant,
  });
  const list = await paged({
    page: (cursor) => call("get", "/articles/{id}/labels", { path: { id }, query: { cursor, limit: PAGE } }),
    rows: async (labels) => tweetCards(id, await Promise.all(labels.map(withTweet))),
    into: h("ol", "tweets"),
    ifEmpty: "No tweet is marked yet.",
  });
  const hint = note("Press a mark again to take it back.");
  return [h("div", "toolbar", hint, csvLink("/articles/{id}/labels", { path: { id } })), list];
}

/**
 * A mark outlives the text of a tweet that expires.
 * @param {string} id
 * @returns {Promise<import("../../api.js").Schemas["Tweet"]>}
 */
async function storedTweet(id) {
  try {
    return await call("get", "/tweets/{id}", { path: { id } });
  } catch (error) {
    if (error instanceof Problem && error.code === "unknown_tweet") return { id, text: "" };
    throw error;
  }
}
