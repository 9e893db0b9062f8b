// An article's own text: fetching it, correcting it, and deleting the article.

import { call } from "../../api.js";
import { h } from "../../dom.js";
import { actionForm, attempt, field, outcome } from "../../parts/forms.js";
import { explanation, note } from "../../parts/page.js";
import { folded } from "../../parts/region.js";
import { expectChange } from "../../status.js";

/** @typedef {import("../../api.js").Schemas["ArticleDetail"]} Article */

/**
 * Says what became of its page, unless that was read.
 * @param {Article} article
 */
export function textNotice({ id, text_state, text_problem }) {
  if (text_state === "present" && !text_problem) return [];
  const result = outcome();
  const fetchAgain = () => call("post", "/articles/{id}/fetch", { path: { id } }).then(expectChange);
  const effect =
    text_state === "present"
      ? "Tweets are matched with its headline or summary alone."
      : "It has no text, so only the tweets that link it are counted.";
  const state = text_problem
    ? [
        h("p", "", explanation(text_problem), ". ", effect),
        h("p", "", h("button", { onclick: () => attempt(result, fetchAgain) }, "Fetch it again")),
        result,
      ]
    : h("p", "", "Its page is being fetched. Until then only the tweets that link it are counted.");
  return [h("div", "verdict notable stack", state)];
}

/** @param {string} id */
export const editBox = (id) =>
  folded("Edit or delete the article", async () =>
    editForm(await call("get", "/articles/{id}", { path: { id } })),
  );

/** @param {Article} article */
function editForm(article) {
  const { id } = article;
  const line = (/** @type {string} */ label, /** @type {"url" | "title" | "section" | "byline"} */ name) =>
    field(label, h("input", { name, value: article[name], dir: "auto" }));
  const time = article.published_at ? new Date(article.published_at) : undefined;
  let local =
    time &&
    new Date(time.getTime() - time.getTimezoneOffset() * 60_000)
      .toISOString()
      .slice(0, "2024-05-10T09:00".length);
  const fields = [
    line("Address", "url"),
    line("Headline", "title"),
    field("Text", h("textarea", { name: "body", rows: 6, dir: "auto" }, article.body)),
    line("Section", "section"),
    line("Byline", "byline"),
    field("Published", h("input", { name: "published", type: "datetime-local", value: local })),
  ];
  const { form } = actionForm(fields, "Save the article", async ({ url, published, ...texts }) => {
    // Only what was changed is sent, so that a page that has come meanwhile is not undone.
    const changed = Object.entries(texts)
      .map(([name, text = ""]) => [name, text.replaceAll("\r\n", "\n")])
      .filter(([name, text]) => text !== (Object(article)[name] ?? ""));
    const published_at = published && published !== local ? new Date(published).toISOString() : undefined;
    await call("post", "/articles", { body: { id, url, published_at, ...Object.fromEntries(changed) } });
    Object.assign(article, Object.fromEntries(changed));
    local = published;
    expectChange();
    return note("Saved. The counts follow in a moment.");
  });
  const result = outcome();
  async function remove() {
    if (!confirm("Delete this article, with its marks and counts? Its tweets stay.")) return;
    await call("delete", "/articles/{id}", { path: { id } });
    location.replace("#/articles");
  }
  return h(
    "div",
    "stack",
    form,
    h("p", "", h("button", { onclick: () => attempt(result, remove) }, "Delete the article")),
    result,
  );
}
