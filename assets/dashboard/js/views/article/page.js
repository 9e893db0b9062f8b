// One article: its counts, its timeline, and the tweets behind them.

import { call } from "../../api.js";
import { h, outsideLink } from "../../dom.js";
import { filterBar, periodFields, periodQuery } from "../../parts/filters.js";
import { byline, explanation, heading, provenance } from "../../parts/page.js";
import { region } from "../../parts/region.js";
import { audience } from "./audience.js";
import { counts } from "./counts.js";
import { evidence } from "./evidence.js";
import { scoreBox } from "./score.js";
import { storyBox, wordsBox } from "./story.js";
import { timeline } from "./timeline.js";

/** @param {string} id */
export async function articleView(id) {
  const article = await call("get", "/articles/{id}", { path: { id } });
  const readers = h("div", "sections");
  const overview = region(
    async () => {
      const popularity = await call("get", "/articles/{id}/popularity", {
        path: { id },
        query: periodQuery(),
      });
      readers.replaceChildren(...audience(popularity));
      return [counts(popularity), timeline(popularity)];
    },
    { isLive: true },
  );
  const tweets = evidence(id);
  const reload = () => Promise.all([overview.reload(), tweets.reload()]);
  const title = heading(article.title || article.url);
  title.append(byline(provenance(article), outsideLink(article.url, "Read the article")));
  return [
    h("div", "article-head", title, filterBar([periodFields()], reload)),
    textNotice(article),
    overview,
    h(
      "div",
      "columns",
      tweets.element,
      h("aside", "sections", scoreBox(id), storyBox(id), wordsBox(article), readers),
    ),
  ];
}

/** @param {import("../../api.js").Schemas["ArticleDetail"]} article */
function textNotice({ text_state, text_problem }) {
  if (text_state === "present") return null;
  const reason = text_state === "pending" ? "Its page is being fetched" : text_problem;
  return h(
    "div",
    "verdict notable",
    h("p", "", "This article has no text yet, so only the tweets that link it are counted."),
    reason && h("p", "", explanation(reason)),
  );
}
