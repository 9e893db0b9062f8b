// A tweet as it is quoted: its text, with links and the words that matched.

import { h, outsideLink } from "../dom.js";
import { counted, dateAndTime, named, shortAddress } from "../format.js";
import { byline } from "./page.js";

/** @typedef {import("../api.js").Schemas} Schemas */

/** Lighter words would mark most of every tweet. */
const LEAST_WEIGHT = 0.04;
const LINKS_AND_TAGS = /(https?:\/\/[^\s<>"]*[\w/…]|[#@$][\p{L}\p{N}_]+)/u;

/**
 * @param {string} text
 * @param {Schemas["WordWeight"][] | null} [terms]
 */
export function markedText(text, terms) {
  const words = (terms ?? []).filter(({ weight }) => weight >= LEAST_WEIGHT).map(({ word }) => word);
  const escaped = words
    .sort((a, b) => b.length - a.length)
    .map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const any = `(${escaped.join("|") || "(?!)"})`;
  // A hashtag's words have no spaces between them.
  const [inProse, inTag] = [`(?<![\\p{L}\\p{N}])${any}(?![\\p{L}\\p{N}])`, any].map(
    (source) => new RegExp(source, "iu"),
  );
  const pieces = text.split(LINKS_AND_TAGS).flatMap((piece, at) => {
    // A link that a retweet's ellipsis cut leads nowhere.
    if (at % 2 && piece.startsWith("http"))
      return outsideLink(piece.endsWith("…") ? null : piece, shortAddress(piece));
    return piece
      .split(at % 2 ? inTag : inProse)
      .map((part, place) => (place % 2 ? h("mark", "", part) : part));
  });
  return h("p", { class: "text", dir: "auto" }, pieces);
}

/** @param {Partial<Schemas["Tweet"]>} tweet */
export function tweetByline(tweet) {
  const time = tweet.created_at ? dateAndTime(tweet.created_at) : "Undated";
  return byline(
    tweet.author && h("bdi", "author", `@${tweet.author}`),
    outsideLink(tweet.permalink, time),
    tweet.platform && named(tweet.platform),
    (tweet.retweet_of && "Retweet") || (tweet.quote_of && "Quote") || (tweet.reply_to && "Reply"),
    !!tweet.engagement?.likes && counted(tweet.engagement.likes, "like"),
    !!tweet.engagement?.reposts && !tweet.retweet_of && counted(tweet.engagement.reposts, "repost"),
  );
}

/** @param {Schemas["Tweet"][]} tweets */
export const quotations = (tweets) =>
  h(
    "div",
    "quotations",
    tweets.map((tweet) => h("blockquote", "", markedText(tweet.text), tweetByline(tweet))),
  );

/** @param {Schemas["Tweet"]} tweet */
export const tweetRow = (tweet) =>
  h("li", { class: "tweet", "data-row": tweet.id }, tweetByline(tweet), markedText(tweet.text));
