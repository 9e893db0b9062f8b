// One article: its counts, its timeline, and the tweets behind them.

import { call, queryString } from "../../api.js";
import { h, outsideLink } from "../../dom.js";
import { csvLink } from "../../parts/csv.js";
import { filterBar, periodFields, periodQuery } from "../../parts/filters.js";
import { byline, heading, provenance } from "../../parts/page.js";
import { region } from "../../parts/region.js";
import { audience } from "./audience.js";
import { counts, prospects } from "./counts.js";
import { editBox, textNotice } from "./editing.js";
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
      const query = periodQuery();
      const [popularity, outlook] = await Promise.all([
        call("get", "/articles/{id}/popularity", { path: { id }, query }),
        call("get", "/articles/{id}/outlook", { path: { id } }),
      ]);
      if (query.from === periodQuery().from && query.to === periodQuery().to)
        readers.replaceChildren(...audience(popularity));
      return [
        counts(popularity),
        prospects(outlook),
        timeline(popularity, csvLink("/articles/{id}/timeline", { path: { id }, query }, "Timeline as CSV")),
      ];
    },
    { isLive: true },
  );
  const tweets = evidence(id);
  const reload = () => Promise.all([overview.reload(), tweets.reload()]);
  const title = region(
    async () => {
      const latest = await call("get", "/articles/{id}", { path: { id } });
      const title = heading(latest.title || latest.url);
      title.append(
        byline(
          provenance(latest),
          outsideLink(latest.url, "Read the article"),
          h("a", { href: `#/alerts${queryString({ article: latest.url })}` }, "Make an alert"),
        ),
        ...textNotice(latest),
      );
      return title;
    },
    { isLive: true },
  );
  return [
    h("div", "article-head", title, filterBar([periodFields()], reload)),
    overview,
    h(
      "div",
      "columns",
      tweets.element,
      h("aside", "sections", scoreBox(id), storyBox(id), wordsBox(article), editBox(id), readers),
    ),
  ];
}
