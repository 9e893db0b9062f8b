// Three questions about a text: is it covered, which article is it about, and does it fit a draft?

import { call } from "../../api.js";
import { h } from "../../dom.js";
import { score } from "../../format.js";
import { csvLink } from "../../parts/csv.js";
import { actionForm, ask, field } from "../../parts/forms.js";
import { articleLink, badge, byline, heading, provenance } from "../../parts/page.js";
import { wholeTable } from "../../parts/table.js";
import { markedText } from "../../parts/tweet.js";
import { remember, settings } from "../../route.js";
import { coverage } from "./coverage.js";

/** @typedef {import("../../route.js").Settings} Settings */

const SHOWN = 5;

const QUESTIONS = {
  claim: ["Verify a claim", "Has any of your outlets reported on it? See the articles that come closest."],
  which: ["Which article?", "Paste a post or a comment, and see which of your articles it is about."],
  draft: [
    "Try a draft",
    "See which texts would count for an article that is not published. Nothing is stored.",
  ],
};

export async function verifyView() {
  const asked = settings().ask;
  const chosen = asked === "which" || asked === "draft" ? asked : "claim";
  const links = Object.entries(QUESTIONS).map(([name, [title]]) =>
    h("a", { href: `#/verify?ask=${name}`, "aria-current": name === chosen && "true" }, title),
  );
  const form = {
    claim: () => textForm("Claim", "Find coverage", coverage),
    which: () => textForm("Text", "Find its article", which),
    draft: draftForm,
  }[chosen]();
  const [title, standfirst] = QUESTIONS[chosen];
  return [
    heading(title, standfirst),
    h("div", "narrow sections", h("div", "tabs", h("nav", { "aria-label": "Questions" }, links)), form),
  ];
}

/**
 * @param {string} label
 * @param {string} verb
 * @param {(values: Settings) => Promise<import("../../dom.js").Content>} answer
 */
function textForm(label, verb, answer) {
  const { text } = settings();
  const placeholder = "Paste a tweet, a rumour, a headline or an address";
  const input = h(
    "textarea",
    { name: "text", rows: 3, required: true, maxlength: 2000, dir: "auto", placeholder },
    text,
  );
  const action = (/** @type {Settings} */ values) => {
    remember(values);
    return answer(values);
  };
  const { form, submit } = actionForm([field(label, input)], verb, action, ask);
  if (text) submit();
  return form;
}

/** @param {Settings} values */
async function which({ text }) {
  const query = { text, limit: SHOWN };
  const { items } = await call("get", "/which", { query });
  const [best] = items.filter(({ relevant }) => relevant);
  const verdict = h(
    "div",
    `verdict ${best ? "linked" : "notable"}`,
    h(
      "h2",
      { dir: "auto" },
      best ? `It is about “${best.title ?? best.url}”` : "It is about none of your articles",
    ),
    h("blockquote", { dir: "auto" }, text),
  );
  const closest = wholeTable(items, [
    ["Closest articles", "subject", (article) => [articleLink(article), byline(provenance(article))]],
    ["On its story", "number", (article) => score(article.score)],
    ["On its own news", "number", (article) => score(article.own)],
  ]);
  return [verdict, items.length > 0 && closest, h("div", "toolbar", csvLink("/which", { query }))];
}

function draftForm() {
  const fields = [
    field("Headline", h("input", { name: "title", required: true, dir: "auto" })),
    field("The draft’s text", h("textarea", { name: "body", rows: 6, dir: "auto" })),
    field(
      "Texts to score, one on each line",
      h("textarea", { name: "lines", rows: 4, required: true, dir: "auto" }),
    ),
  ];
  async function scored(/** @type {Settings} */ { title = "", body, lines = "" }) {
    const texts = lines.split("\n").filter((line) => line.trim());
    const { scores } = await call("post", "/score", {
      body: { article: { title, body }, texts, explain: true },
    });
    return wholeTable(scores, [
      [
        "Text",
        "subject",
        ({ terms, relevant }, at) => [
          markedText(texts[at], terms),
          relevant ? badge("Relevant", "good") : badge("Not relevant"),
        ],
      ],
      ["On its story", "number", (text) => score(text.score)],
      ["On its own news", "number", (text) => score(text.own)],
    ]);
  }
  return actionForm(fields, "Score", scored, ask).form;
}
