// What the embed shows of an article in public, and hiding a post from it.

import { call } from "../../api.js";
import { h } from "../../dom.js";
import { csvLink } from "../../parts/csv.js";
import { attempt, outcome } from "../../parts/forms.js";
import { note, nothing, section } from "../../parts/page.js";
import { paged } from "../../parts/paged.js";
import { region } from "../../parts/region.js";
import { markedText, tweetByline } from "../../parts/tweet.js";

/** @param {string} id */
export async function embed(id) {
  const { url } = await call("get", "/articles/{id}", { path: { id } });

  /**
   * @param {"put" | "delete"} method
   * @param {string} tweet
   * @param {HTMLElement[]} content
   */
  function card(method, tweet, ...content) {
    const result = outcome();
    const change = () =>
      call(method, "/articles/{id}/hidden/{tweet}", { path: { id, tweet } }).then(() => lists.reload());
    const verb = method === "put" ? "Hide" : "Show again";
    const button = h("button", { class: "notable", onclick: () => attempt(result, change) }, verb);
    return h("li", "tweet", content, h("div", "marking", h("div", "marks", button), result));
  }

  const lists = region(async () => {
    const { posts } = await call("get", "/embed", { query: { url } });
    const shown = posts.map((post) => card("put", post.id, tweetByline(post), markedText(post.text)));
    const hidden = await paged({
      page: (cursor) => call("get", "/articles/{id}/hidden", { path: { id }, query: { cursor } }),
      rows: (items) => items.map(({ tweet, text }) => card("delete", tweet, markedText(text ?? "(Deleted)"))),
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
  const hint = note("The posts that your news page shows. A hidden one still counts.");
  return [h("div", "toolbar", hint, csvLink("/articles/{id}/hidden", { path: { id } })), lists];
}
