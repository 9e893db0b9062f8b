// The addresses that tweets share most, each a click away from being an article.

import { call } from "../../api.js";
import { h, outsideLink } from "../../dom.js";
import { counted, shortAddress } from "../../format.js";
import { csvLink } from "../../parts/csv.js";
import { attempt, outcome } from "../../parts/forms.js";
import { byline, section } from "../../parts/page.js";
import { paged } from "../../parts/paged.js";
import { region } from "../../parts/region.js";
import { articleAddress } from "../../route.js";
import { expectChange } from "../../status.js";

const PAGE = 8;

export function sharedLinks() {
  const list = () =>
    paged({
      page: (cursor) => call("get", "/links", { query: { cursor, limit: PAGE } }),
      rows: (links) => links.map(row),
      into: h("ul", "lines"),
      ifEmpty: "Once there are tweets, the addresses that they share appear here.",
    });
  return section("Most shared links", region(list, { isLive: true }), h("div", "toolbar", csvLink("/links")));
}

/** @param {import("../../api.js").Schemas["SharedLink"]} link */
function row({ url, shared_as, tweets, article }) {
  const result = outcome();
  const open = (/** @type {string} */ id) => h("a", { href: articleAddress(id) }, "See its echo");
  async function register() {
    const link = open((await call("post", "/articles", { body: { url: shared_as } })).id);
    button.replaceWith(link);
    link.focus();
    expectChange();
  }
  const button = h("button", { onclick: () => attempt(result, register) }, "Add as article");
  return h(
    "li",
    "",
    h("div", "", outsideLink(shared_as, shortAddress(url)), byline(counted(tweets, "tweet")), result),
    article ? open(article) : button,
  );
}
