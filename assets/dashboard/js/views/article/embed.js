// What the embed shows of an article in public, and featuring or hiding a post there.

import { call } from "../../api.js";
import { h } from "../../dom.js";
import { shownCsvLink, tweetCells } from "../../parts/csv.js";
import { attempt, outcome } from "../../parts/forms.js";
import { note, nothing, section } from "../../parts/page.js";
import { paged } from "../../parts/paged.js";
import { region } from "../../parts/region.js";
import { markedText, tweetByline } from "../../parts/tweet.js";

/** The most that a page can ask for. */
const POSTS = 20;

const ACTIONS = /** @type {const} */ ({
  Feature: ["put", "/articles/{id}/featured/{tweet}"],
  "Stop featuring": ["delete", "/articles/{id}/featured/{tweet}"],
  Hide: ["put", "/articles/{id}/hidden/{tweet}"],
  "Show again": ["delete", "/articles/{id}/hidden/{tweet}"],
});

/** @param {string} id */
export async function embed(id) {
  const { url } = await call("get", "/articles/{id}", { path: { id } });

  /**
   * @param {(keyof typeof ACTIONS)[]} actions
   * @param {string} tweet
   * @param {HTMLElement[]} content
   */
  function card(actions, tweet, ...content) {
    const result = outcome();
    const buttons = actions.map((action) => {
      const [method, route] = ACTIONS[action];
      const change = () => call(method, route, { path: { id, tweet } }).then(() => lists.reload());
      return h("button", { class: "notable", onclick: () => attempt(result, change) }, action);
    });
    return h(
      "li",
      { class: "tweet", "data-row": `${actions.length} ${tweet}` },
      content,
      h("div", "marking", h("div", "marks", buttons), result),
    );
  }

  /** @type {Record<string, unknown>[]} */
  let rows = [];
  const lists = region(async () => {
    const { posts } = await call("get", "/embed", { query: { url, limit: POSTS } });
    rows = posts.map(tweetCells);
    const featured = await call("get", "/articles/{id}/featured", { path: { id } });
    const shown = posts.map((post) => {
      const isFeatured = featured.items.some(({ tweet }) => tweet === post.id);
      const feature = isFeatured ? "Stop featuring" : "Feature";
      return card([feature, "Hide"], post.id, tweetByline(post), markedText(post.text));
    });
    const hidden = await paged({
      page: (cursor) => call("get", "/articles/{id}/hidden", { path: { id }, query: { cursor } }),
      rows: (items) =>
        items.map(({ tweet, text }) => card(["Show again"], tweet, markedText(text ?? "(Deleted)"))),
      into: h("ol", "tweets"),
      ifEmpty: "No post is hidden.",
    });
    return h(
      "div",
      "sections",
      shown.length ? h("ol", "tweets", shown) : nothing("There is no post to show in public."),
      section("Hidden", hidden),
    );
  });
  const hint = note(
    "Your news page shows the first five, unless it asks for more. A featured one leads, and a hidden one still counts.",
  );
  return [
    h(
      "div",
      "toolbar",
      hint,
      shownCsvLink("embed", () => rows),
    ),
    lists,
  ];
}
