// The article's story, and what an editor can say about what counts.

import { call } from "../../api.js";
import { h } from "../../dom.js";
import { counted } from "../../format.js";
import { actionForm, attempt, field, outcome } from "../../parts/forms.js";
import { note, section } from "../../parts/page.js";
import { folded, region } from "../../parts/region.js";
import { expectChange } from "../../status.js";
import { memberList } from "../stories.js";

const UNFOLDED = 5;

/** @param {string} id */
const readArticle = (id) => call("get", "/articles/{id}", { path: { id } });

/** @param {string} id */
export function storyBox(id) {
  const result = outcome();
  const members = region(() => storyOf(id, change), { isLive: true });
  /** @param {() => Promise<unknown>} request */
  async function change(request) {
    await attempt(result, async () => {
      await request();
      expectChange();
    });
    await members.reload();
  }
  const other = h("input", { name: "other", required: true });
  const { form } = actionForm(
    [field("Move it to the story of the article with this address", other)],
    "Move",
    ({ other = "" }) => change(async () => moveTo(id, await storyAt(other))),
  );
  return section("Its story", members, h("details", "", h("summary", "", "Move it"), form), result);
}

/** @param {string} address */
async function storyAt(address) {
  const { items } = await call("get", "/articles", { query: { q: address, limit: 2 } });
  if (items.length !== 1) throw new Error("No article has that address.");
  return items[0].story_id ?? null;
}

/**
 * @param {string} id
 * @param {number | null} story_id
 */
const moveTo = (id, story_id) => call("put", "/articles/{id}/story", { path: { id }, body: { story_id } });

/**
 * @param {string} id
 * @param {(request: () => Promise<unknown>) => void} change
 */
async function storyOf(id, change) {
  const { story_id } = await readArticle(id);
  if (typeof story_id !== "number") return note("It is being grouped with the other articles.");
  const story = await call("get", "/stories/{id}", { path: { id: story_id } });
  const siblings = story.members.filter((other) => other.id !== id);
  const button = (/** @type {string} */ label, /** @type {() => Promise<unknown>} */ request) =>
    h("button", { onclick: () => change(request) }, label);
  return [
    note(`${counted(story.articles.length, "article")}, with ${counted(story.total, "tweet")} in all.`),
    memberList(story, siblings.slice(0, UNFOLDED)),
    siblings.length > UNFOLDED &&
      folded(`${siblings.length - UNFOLDED} more`, async () => memberList(story, siblings.slice(UNFOLDED))),
    h(
      "p",
      "row",
      siblings.length > 0 && button("Not this story", () => moveTo(id, null)),
      story.pinned.includes(id) &&
        button("Undo the move", () => call("delete", "/articles/{id}/story", { path: { id } })),
    ),
  ];
}

/** @param {import("../../api.js").Schemas["ArticleDetail"]} article */
export function wordsBox({ id, require, exclude }) {
  const lines = (/** @type {string} */ name, /** @type {string[]} */ phrases) =>
    h("textarea", { name, rows: 2, dir: "auto" }, phrases.join("\n"));
  const phrases = (text = "") =>
    text
      .split("\n")
      .map((line) => line.trim())
      .filter(Boolean);
  const { form } = actionForm(
    [
      note("A word or phrase on each line. Tweets that link the article count all the same."),
      field("Count a tweet only if it has one of these", lines("require", require)),
      field("Never count one that has one of these", lines("exclude", exclude)),
    ],
    "Save",
    async (values) => {
      await call("post", "/articles", {
        body: { id, require: phrases(values.require), exclude: phrases(values.exclude) },
      });
      expectChange();
      return note("Saved. The counts follow in a moment.");
    },
  );
  return h(
    "details",
    { open: require.length + exclude.length > 0 },
    h("summary", "", "Require or exclude words"),
    form,
  );
}
