// Following feeds.

import { call } from "../../api.js";
import { h, outsideLink } from "../../dom.js";
import { counted, dateAndTime, shortAddress } from "../../format.js";
import { csvLink } from "../../parts/csv.js";
import { actionForm, attempt, field, outcome } from "../../parts/forms.js";
import { byline, explanation, section } from "../../parts/page.js";
import { paged } from "../../parts/paged.js";
import { region } from "../../parts/region.js";

const FIRST_POLL_PAUSE_MS = 1000;

export function feeds() {
  const list = region(
    async () => [
      await paged({
        page: (cursor) => call("get", "/feeds", { query: { cursor } }),
        rows: (items) => {
          // A first poll that fails changes no count, so nothing else would show it.
          if (items.some((feed) => !feed.read_at && !feed.last_error)) {
            setTimeout(() => list.isConnected && list.reload({ quietly: true }), FIRST_POLL_PAUSE_MS);
          }
          return items.map((feed) => row(feed, () => list.reload()));
        },
        into: h("ul", "lines"),
        ifEmpty: "No feed is followed yet.",
        name: "feeds",
      }),
      h("div", "toolbar", csvLink("/feeds")),
    ],
    { isLive: true },
  );
  const address = h("input", {
    name: "url",
    inputmode: "url",
    required: true,
    placeholder: "https://news.example/rss.xml",
  });
  const { form } = actionForm(
    [field("Address of a site, or of its feed", address)],
    "Follow feed",
    async ({ url = "" }) => {
      await call("post", "/feeds", { body: { url } });
      form.reset();
      await list.reload();
    },
  );
  return section("Feeds", form, list);
}

/**
 * @param {import("../../api.js").Schemas["Feed"]} feed
 * @param {() => Promise<void>} changed
 */
function row({ id, url, articles_added, read_at, last_error, left_out }, changed) {
  const result = outcome();
  const unfollow = () => call("delete", "/feeds/{id}", { path: { id } }).then(changed);
  const state = byline(
    counted(articles_added, "article"),
    read_at ? `Read ${dateAndTime(read_at)}` : "Not read yet",
  );
  return h(
    "li",
    { "data-row": id },
    h(
      "div",
      "",
      outsideLink(url, shortAddress(url)),
      state,
      last_error && h("p", "problem", explanation(last_error)),
      !last_error && left_out && h("p", "problem", explanation(left_out)),
      result,
    ),
    h("button", { onclick: () => attempt(result, unfollow) }, "Unfollow"),
  );
}
