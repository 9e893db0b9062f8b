// The tweets to mark: those that teach the matcher, a random sample, and those that are marked already.

import { call, Problem } from "../../api.js";
import { h } from "../../dom.js";
import { counted, number, percent } from "../../format.js";
import { shownCsvLink, tweetCells } from "../../parts/csv.js";
import { note, nothing } from "../../parts/page.js";
import { paged } from "../../parts/paged.js";
import { region } from "../../parts/region.js";
import { countsSettled } from "../../status.js";
import { tweetCards } from "./cards.js";

/** @typedef {import("./cards.js").Listed} Listed */

const PAGE = 30;

/** @param {string} id */
export const review = (id) =>
  offered(id, "instructive", "The tweets that the matcher is least sure of. Marking these teaches it most.");

/** @param {string} id */
export async function spotCheck(id) {
  await countsSettled();
  const finding = region(
    async () => {
      const { precision, related } = await call("get", "/articles/{id}/popularity", { path: { id } });
      if (!precision)
        return h(
          "p",
          "verdict",
          `No precision yet. Mark a sample of the ${counted(related ?? 0, "related tweet")}.`,
        );
      const { estimate, low, high, labelled } = precision;
      return h(
        "p",
        "verdict linked",
        `About ${percent(estimate)} of the related count is right: ${percent(low)} to ${percent(high)}, by ${counted(labelled, "marked tweet")}.`,
      );
    },
    { isLive: true },
  );
  const hint =
    "A random sample. It starts again when the article, its matcher or another mark changes the count.";
  return h("div", "", finding, await offered(id, "random", hint));
}

/**
 * @param {string} id
 * @param {"instructive" | "random"} strategy
 * @param {string} hint
 */
async function offered(id, strategy, hint) {
  const batch = region(async () => {
    /** @type {Listed[]} */
    const tweets = (await call("post", "/articles/{id}/review", { path: { id }, body: { strategy } })).items;
    const progress = h("p", { class: "quiet", "aria-live": "polite" });
    const showProgress = () => {
      progress.textContent = `${number(tweets.filter(({ relevant }) => relevant !== undefined).length)} of ${number(tweets.length)} marked`;
    };
    const onMark = (
      /** @type {unknown} */ _,
      /** @type {string} */ marked,
      /** @type {boolean | undefined} */ relevant,
    ) => {
      Object.assign(tweets.find((tweet) => tweet.id === marked) ?? {}, { relevant });
      showProgress();
    };
    showProgress();
    const cards = await tweetCards(id, tweets, { isSample: strategy === "random", onMark });
    const next = h("button", { onclick: () => batch.reload() }, "Next tweets");
    return [
      h("div", "toolbar", note(hint), csvOf(tweets)),
      tweets.length
        ? h("div", "", h("ol", "tweets", cards), h("div", "toolbar", progress, next))
        : nothing("There is nothing left to mark."),
    ];
  });
  return batch;
}

/** @param {Listed[]} tweets */
const csvOf = (tweets) =>
  shownCsvLink("marks", () => tweets.map((tweet) => ({ ...tweetCells(tweet), relevant: tweet.relevant })));

/** @param {string} id */
export async function marked(id) {
  const withTweet = async (/** @type {import("../../api.js").Schemas["Label"]} */ { tweet, relevant }) => ({
    ...(await storedTweet(tweet)),
    relevant,
  });
  const load = async () => {
    /** @type {Listed[]} */
    const shown = [];
    const list = await paged({
      page: (cursor) =>
        call("get", "/articles/{id}/labels", { path: { id }, query: { cursor, limit: PAGE } }),
      rows: async (labels) => {
        const tweets = await Promise.all(labels.map(withTweet));
        shown.push(...tweets);
        return tweetCards(id, tweets);
      },
      into: h("ol", "tweets"),
      ifEmpty: "No tweet is marked yet.",
    });
    return [h("div", "toolbar", note("Press a mark again to take it back."), csvOf(shown)), list];
  };
  return region(load, { isLive: true });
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
