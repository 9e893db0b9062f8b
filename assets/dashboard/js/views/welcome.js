// What an empty server shows.

import { h } from "../dom.js";
import { heading, note } from "../parts/page.js";

export function welcomeView() {
  const curl = (/** @type {string} */ route) => `curl ${new URL(route, location.href)}`;
  const steps = [
    [
      "Add an article",
      "Give its address, or follow an outlet’s feed.",
      `${curl("articles")} \\\n  --json '{"url": "https://…"}'`,
    ],
    [
      "Add tweets",
      "Follow Bluesky, Mastodon or X, or drop a file: CSV, JSON, or a platform’s export.",
      `${curl("tweets")} \\\n  --data-binary @tweets.csv`,
    ],
    [
      "Read the echo",
      "See who linked each article, and who talked about it without a link.",
      curl("popularity"),
    ],
  ];
  return [
    heading(
      "Hear how your stories echo",
      "This server is empty. It needs two things, in either order: articles, and tweets to search.",
    ),
    h(
      "ol",
      "steps",
      steps.map(([title, how, command]) =>
        h("li", "stack", h("h2", "", title), h("p", "", how), h("pre", "", command)),
      ),
    ),
    h(
      "div",
      "row",
      h("a", { class: "button primary", href: "#/add" }, "Add articles and tweets"),
      h("a", { class: "button", href: "#/sources" }, "Follow a platform"),
      note("Only looking around? Start the server with ", h("code", "", "newsecho serve --demo"), "."),
    ),
  ];
}
