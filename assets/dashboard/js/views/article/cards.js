// Tweets with the words that matched, and the buttons that mark them.

import { call, Problem } from "../../api.js";
import { h } from "../../dom.js";
import { counted, number, score } from "../../format.js";
import { attempt, outcome } from "../../parts/forms.js";
import { byline, note } from "../../parts/page.js";
import { markedText, tweetByline } from "../../parts/tweet.js";
import { expectChange } from "../../status.js";

/** @typedef {import("../../api.js").Schemas["Tweet"] & { score?: number | null, relevant?: boolean, retweets?: number | null }} Listed */

/**
 * @param {string} article
 * @param {Listed[]} tweets
 * @param {object} [options]
 * @param {boolean} [options.isSample] Each tweet then stands alone, since each needs a mark of its own.
 * @param {(card: HTMLElement, id: string, mark?: boolean) => void} [options.onMark]
 */
export async function tweetCards(article, tweets, { isSample = false, onMark } = {}) {
  const groups = isSample ? tweets.map((tweet) => [tweet]) : withRetweets(tweets);
  const scores = await explained(
    article,
    groups.map(([tweet]) => tweet.text),
  );
  return groups.map((group, at) => {
    const [tweet, ...retweets] = group;
    // A mark on an original reaches its retweets. Without the original, each needs its own.
    const targets = tweet.retweet_of ? group : [tweet];
    const value = tweet.score ?? scores[at]?.own;
    const folded = retweets.length + (tweet.retweets ?? 0);
    const facts = byline(
      !!tweet.text && value !== undefined && `Score ${score(value)}`,
      folded > 0 && `with ${counted(folded, "retweet")}`,
    );
    const isGone = !tweet.text && !tweet.author && !tweet.created_at;
    const card = h(
      "li",
      { class: "tweet", "data-row": tweet.id },
      isGone
        ? note("This tweet has expired.")
        : [tweetByline(tweet), markedText(tweet.text, scores[at]?.terms)],
      markButtons(article, targets, facts, (mark) => {
        for (const { id } of targets) onMark?.(card, id, mark);
      }),
    );
    return card;
  });
}

/**
 * Each tweet with its unmarked retweets after it.
 * @param {Listed[]} tweets
 */
function withRetweets(tweets) {
  /** @type {Map<string, Listed[]>} */
  const groups = new Map();
  for (const tweet of tweets) {
    const original = (tweet.relevant === undefined && tweet.retweet_of) || tweet.id;
    const group = groups.get(original) ?? [];
    groups.set(original, original === tweet.id ? [tweet, ...group] : [...group, tweet]);
  }
  return [...groups.values()];
}

/**
 * @param {string} article
 * @param {string[]} texts
 */
async function explained(article, texts) {
  try {
    return texts.length
      ? (await call("post", "/score", { body: { article, texts, explain: true } })).scores
      : [];
  } catch (error) {
    // An article with no text has linking tweets all the same.
    if (error instanceof Problem && error.code === "too_little_to_train") return [];
    throw error;
  }
}

/**
 * @param {string} id
 * @param {Listed[]} tweets
 * @param {HTMLElement} facts
 * @param {(mark?: boolean) => void} onMark
 */
function markButtons(id, tweets, facts, onMark) {
  let mark = tweets[0].relevant;
  const result = outcome();
  const buttons = [true, false].map((relevant) =>
    h(
      "button",
      { class: relevant ? "good" : "bad", onclick: () => attempt(result, () => toggle(relevant)) },
      relevant ? "Relevant" : "Not relevant",
    ),
  );
  const showMark = () => {
    [buttons[0].ariaPressed, buttons[1].ariaPressed] = [String(mark === true), String(mark === false)];
  };

  async function toggle(/** @type {boolean} */ relevant) {
    const effects = [];
    if (mark === relevant) {
      for (const tweet of tweets) {
        effects.push(
          await call("delete", "/articles/{id}/labels/{tweet}", { path: { id, tweet: tweet.id } }),
        );
      }
    } else {
      const labels = tweets.map((tweet) => ({ tweet: tweet.id, relevant }));
      effects.push(await call("post", "/articles/{id}/labels", { path: { id }, body: { labels } }));
    }
    mark = mark === relevant ? undefined : relevant;
    showMark();
    onMark(mark);
    expectChange();
    const [before, after] = [effects[0].total_before, effects[effects.length - 1].total];
    return before !== after && note(`The count goes from ${number(before)} to ${number(after)}.`);
  }

  showMark();
  return h("div", "marking", facts, h("div", "marks", buttons), result);
}
