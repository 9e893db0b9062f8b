// The front page by story: how far each travelled, whose article leads, and which angle people talk about.

import { call } from "../api.js";
import { h } from "../dom.js";
import { counted, date, number } from "../format.js";
import { csvLink } from "../parts/csv.js";
import { bar, key } from "../parts/figures.js";
import { filterBar, keptPeriod, periodFields, periodQuery, typed, whyEmpty } from "../parts/filters.js";
import { articleLink, badge, byline, heading } from "../parts/page.js";
import { paged } from "../parts/paged.js";
import { folded, region } from "../parts/region.js";
import { settings } from "../route.js";

/** @typedef {import("../api.js").Schemas["Story"]} Story */

const PAGE = 20;
const UNFOLDED = 4;

export async function storiesView() {
  const stories = region(rankedStories, { isLive: true });
  const filters = [
    typed("Search", "q", "Headline words, or an address"),
    periodFields(),
    typed("Section", "section"),
    typed("Byline", "byline"),
  ];
  return [
    heading(
      "Stories",
      "Each event with its articles. A tweet counts once for a story, however many of them it fits.",
    ),
    filterBar(filters, () => stories.reload()),
    stories,
  ];
}

async function rankedStories() {
  const { q, section, byline } = settings();
  const query = { ...periodQuery(), q, section, byline, sort: "total" };
  const list = await paged({
    page: (cursor) => call("get", "/stories", { query: { ...query, cursor, limit: PAGE } }),
    rows: (stories, before) => stories.map((story, at) => entry(story, before + at + 1)),
    into: h("ol", "entries"),
    ifEmpty: whyEmpty("story with tweets", "No story has a tweet yet.", ["q", "section", "byline"]),
  });
  const legend = h("p", "legend", key("linked", "Links the article"), key("related", "Talks about it"));
  return [h("div", "toolbar", legend, csvLink("/stories", { query })), list];
}

/**
 * @param {Story} story
 * @param {number} rank
 */
function entry(story, rank) {
  const { id, title, members, total, linked, published_at } = story;
  const outlets = new Set(members.map(({ domain }) => domain)).size;
  const isNamed = (/** @type {Story["members"][number]} */ member, /** @type {number} */ at) =>
    at < UNFOLDED || [story.lead, story.angle].includes(member.id);
  const rest = members.filter((member, at) => !isNamed(member, at));
  return h(
    "li",
    { class: "entry", "data-row": id },
    h("span", "rank", number(rank)),
    h(
      "div",
      "stack",
      h("h2", { class: "headline", dir: "auto" }, title ?? members[0].url),
      byline(
        h("strong", "", counted(total, "tweet")),
        `${number(linked)} with a link`,
        `${counted(members.length, "article")} in ${counted(outlets, "outlet")}`,
        published_at && date(published_at),
      ),
      memberList(story, members.filter(isNamed)),
      rest.length > 0 && folded(`${number(rest.length)} more`, async () => memberList(story, rest)),
    ),
  );
}

/**
 * @param {Story} story
 * @param {Story["members"]} members Those of its articles to list.
 */
export function memberList({ total, lead, angle, articles }, members) {
  const row = (/** @type {Story["members"][number]} */ member) =>
    h(
      "li",
      "",
      articleLink(member, keptPeriod()),
      byline(
        member.domain,
        `${number(member.linked)} linked`,
        `${number(member.related)} related`,
        articles.length > 1 && [
          member.id === lead && badge("Most linked", "linked"),
          member.id === angle && badge("Most talked about", "notable"),
        ],
      ),
      bar({ linked: member.linked / total, related: member.related / total }),
    );
  return h("ul", "headlines", members.map(row));
}
