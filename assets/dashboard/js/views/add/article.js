// Registering one article.

import { call } from "../../api.js";
import { h } from "../../dom.js";
import { actionForm, field } from "../../parts/forms.js";
import { articleLink, note, section } from "../../parts/page.js";
import { region } from "../../parts/region.js";
import { expectChange } from "../../status.js";
import { textNotice } from "../article/editing.js";

export function articleForm() {
  const typed = h(
    "details",
    "",
    h("summary", "", "Give the text yourself"),
    h(
      "div",
      "stack",
      note("Unless you give the text, it is read from the page."),
      field("Headline", h("input", { name: "title", dir: "auto" })),
      field("Text", h("textarea", { name: "body", rows: 5, dir: "auto" })),
      field("Published", h("input", { name: "published", type: "datetime-local" })),
    ),
  );
  const address = h("input", {
    name: "url",
    inputmode: "url",
    required: true,
    placeholder: "https://news.example/story",
  });
  const { form } = actionForm(
    [field("Article’s address", address), typed],
    "Add article",
    async ({ url, title, body, published }) => {
      const published_at = published && new Date(published).toISOString();
      const article = await call("post", "/articles", { body: { url, title, body, published_at } });
      if (title && !article.body) await call("post", "/articles/{id}/fetch", { path: { id: article.id } });
      form.reset();
      expectChange();
      return region(() => stateOf(article.id), { isLive: true });
    },
  );
  return section("An article", form);
}

/** @param {string} id */
async function stateOf(id) {
  const article = await call("get", "/articles/{id}", { path: { id } });
  const notice = textNotice(article);
  return h(
    "div",
    "stack",
    notice.length
      ? h("p", "", "Added: ", articleLink(article))
      : h("p", "verdict good", "Saved: ", articleLink(article)),
    notice,
  );
}
