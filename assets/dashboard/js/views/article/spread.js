// The posts and accounts that set off the most reposts, replies and quotes.

import { call } from "../../api.js";
import { h } from "../../dom.js";
import { counted, dateAndTime } from "../../format.js";
import { shownCsvLink, tweetCells } from "../../parts/csv.js";
import { timelineSparkline } from "../../parts/figures.js";
import { periodQuery, whyEmpty } from "../../parts/filters.js";
import { byline, note, nothing, section } from "../../parts/page.js";
import { region } from "../../parts/region.js";
import { markedText, tweetByline } from "../../parts/tweet.js";

/** @param {string} id */
export const spread = async (id) => region(() => spreaders(id), { isLive: true });

/** @param {string} id */
async function spreaders(id) {
  const { period, posts, accounts } = await call("get", "/articles/{id}/spread", {
    path: { id },
    query: periodQuery(),
  });
  if (!posts.length)
    return nothing(
      whyEmpty("repost, reply or quote", "None of its tweets has a stored repost, reply or quote."),
    );
  const echoes = (
    /** @type {import("../../api.js").Schemas["Echoes"]} */ { reposts, replies, quotes, timeline },
  ) =>
    h(
      "div",
      "measures",
      byline(
        reposts > 0 && counted(reposts, "repost"),
        replies > 0 && `${replies} ${replies === 1 ? "reply" : "replies"}`,
        quotes > 0 && counted(quotes, "quote"),
      ),
      timelineSparkline(timeline, period),
    );
  const span =
    period.from && period.to
      ? ` Each chart runs from ${dateAndTime(period.from)} to ${dateAndTime(period.to)}.`
      : "";
  const rows = () =>
    posts.map(({ tweet, reposts, replies, quotes }) => ({ ...tweetCells(tweet), reposts, replies, quotes }));
  const byAccount = accounts.map((account) =>
    h(
      "li",
      "tweet",
      byline(h("bdi", "author", `@${account.author}`), counted(account.posts, "post")),
      echoes(account),
    ),
  );
  return [
    h(
      "div",
      "toolbar",
      note(`What each post set off among the stored tweets.${span}`),
      shownCsvLink("spread", rows),
    ),
    h(
      "div",
      "sections",
      h(
        "ol",
        "tweets",
        posts.map((post) =>
          h("li", "tweet", tweetByline(post.tweet), markedText(post.tweet.text), echoes(post)),
        ),
      ),
      accounts.length > 0 && section("Accounts", h("ol", "tweets", byAccount)),
    ),
  ];
}
