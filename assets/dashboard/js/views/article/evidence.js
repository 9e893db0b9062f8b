// The tabs under an article's counts: the tweets behind them, those to mark, the matchers and the embed.

import { call } from "../../api.js";
import { h } from "../../dom.js";
import { csvLink } from "../../parts/csv.js";
import { choice, filterBar, periodQuery, postFields, whyEmpty } from "../../parts/filters.js";
import { note } from "../../parts/page.js";
import { paged } from "../../parts/paged.js";
import { region } from "../../parts/region.js";
import { addressWith, remember, SETTINGS_CHANGED, settings } from "../../route.js";
import { tweetCards } from "./cards.js";
import { embed } from "./embed.js";
import { marked, review, spotCheck } from "./marking.js";
import { matchers } from "./matchers.js";
import { spread } from "./spread.js";

const PAGE = 30;
const ORDERS = Object.entries({
  "": "Best match",
  newest: "Newest",
  oldest: "Oldest",
  engagement: "Most liked and shared",
});

const NOTHING = {
  linked: "No tweet links this article.",
  related: "No tweet was found that talks about this article without a link.",
  story: "No other tweet was found on this article’s story.",
};

/** @type {Record<string, [title: string, load: (id: string) => Promise<import("../../dom.js").Content>]>} */
const TABS = {
  related: ["Related", (id) => counted(id, "related")],
  linked: ["Linked", (id) => counted(id, "linked")],
  story: ["Story", (id) => counted(id, "story")],
  spread: ["Spread", spread],
  review: ["Review", review],
  check: ["Spot check", spotCheck],
  marked: ["Marked", marked],
  matchers: ["Matchers", matchers],
  embed: ["Embed", embed],
};

/** @param {string} id */
export function evidence(id) {
  const chosen = () => Object.keys(TABS).find((name) => name === settings().tab) ?? "related";
  const panel = region(() => TABS[chosen()][1](id));
  const links = Object.entries(TABS).map(([tab, [title]]) => {
    const onclick = (/** @type {Event} */ event) => {
      event.preventDefault();
      remember({ tab });
      panel.reload();
    };
    return h("a", { "data-tab": tab, onclick }, title);
  });
  const order = filterBar([postFields(), choice("Order", "sort", ORDERS)], () => panel.reload());
  function showChosen() {
    for (const link of links) {
      link.ariaCurrent = link.dataset.tab === chosen() ? "true" : null;
      link.href = addressWith({ tab: link.dataset.tab });
    }
    order.hidden = !["related", "linked", "story"].includes(chosen());
  }
  showChosen();
  const follow = () =>
    panel.isConnected ? showChosen() : document.removeEventListener(SETTINGS_CHANGED, follow);
  document.addEventListener(SETTINGS_CHANGED, follow);
  const tabs = h("div", "tabs", h("nav", { "aria-label": "Tweets and matchers" }, links));
  return { element: h("section", "", tabs, order, panel), reload: () => panel.reload() };
}

/**
 * @param {string} id
 * @param {keyof typeof NOTHING} kind
 */
async function counted(id, kind) {
  const { platform, language, sort = "score" } = settings();
  const query = { ...periodQuery(), kind, platform, language, sort };
  /** @type {Map<string, [card: HTMLElement, place: number]>} A card that was just marked stays, so that the mark can be taken back. */
  const justMarked = new Map();
  const onMark = (/** @type {HTMLElement} */ card) =>
    justMarked.set(card.dataset.row ?? "", [card, [...(card.parentElement?.children ?? [])].indexOf(card)]);

  const list = region(
    async () => {
      const into = h("ol", "tweets");
      const pages = await paged({
        page: (cursor) =>
          call("get", "/articles/{id}/tweets", {
            path: { id },
            query: { ...query, fold: true, cursor, limit: PAGE },
          }),
        rows: (tweets) =>
          tweetCards(
            id,
            tweets
              .filter((tweet) => !justMarked.has(tweet.id))
              .map((tweet) => ({ ...tweet, relevant: tweet.marked || undefined })),
            { onMark },
          ),
        into,
        ifEmpty: whyEmpty(`${kind} tweet`, NOTHING[kind], ["platform", "language"]),
      });
      return () => {
        for (const [card, place] of [...justMarked.values()].sort((a, b) => a[1] - b[1]))
          into.insertBefore(card, into.children[place] ?? null);
        return into.children.length && !pages.contains(into) ? into : pages;
      };
    },
    { isLive: true },
  );
  const hint = note("The highlighted words made the match. Your marks correct the count.");
  return [h("div", "toolbar", hint, csvLink("/articles/{id}/tweets", { path: { id }, query })), list];
}
