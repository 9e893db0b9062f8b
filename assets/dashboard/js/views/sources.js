// The platforms that the server collects posts from.

import { call } from "../api.js";
import { fill, h } from "../dom.js";
import { counted, dateAndTime, named, number } from "../format.js";
import { csvLink } from "../parts/csv.js";
import { actionForm, attempt, field, outcome, select } from "../parts/forms.js";
import { gapNote } from "../parts/gaps.js";
import { badge, byline, explanation, heading, note, nothing, section } from "../parts/page.js";
import { region } from "../parts/region.js";

/** @typedef {import("../api.js").Schemas["Source"]} Source */

const REFRESH_MS = 3000;

/** @type {Record<Source["state"], [string, "good" | "notable" | ""]>} */
const STATES = {
  starting: ["Starting", ""],
  live: ["Live", "good"],
  retrying: ["Trying again", "notable"],
  budget_spent: ["Budget spent", "notable"],
  paused: ["Paused", ""],
};

export async function sourcesView() {
  const list = region(async () => {
    const { items } = await call("get", "/sources");
    const rows = items.map((source) => row(source, () => list.reload()));
    return [
      rows.length ? h("ul", "lines", rows) : nothing("Nothing is collected yet."),
      h("div", "toolbar", h("a", { href: "#/add" }, "Articles come from feeds"), csvLink("/sources")),
    ];
  });
  const timer = setInterval(() => {
    if (!list.isConnected) clearInterval(timer);
    // Asking again would ask for a key that was just declined.
    else if (!document.hidden && list.querySelector(".lines")) list.reload({ quietly: true });
  }, REFRESH_MS);
  return [
    heading(
      "Sources",
      "The server collects public posts by itself, and counts those that link or discuss your articles.",
    ),
    h(
      "div",
      "columns even",
      section("Followed", list),
      section(
        "Follow a platform",
        form(() => list.reload()),
      ),
    ),
  ];
}

/**
 * @param {Source} source
 * @param {() => Promise<void>} changed
 */
function row(source, changed) {
  const { id, kind, url, hashtags, enabled, state, lag_seconds, last_error, last_error_at, monthly_posts } =
    source;
  const result = outcome();
  const toggle = () =>
    call("patch", "/sources/{id}", { path: { id }, body: { enabled: !enabled } }).then(changed);
  const remove = async () => {
    if (confirm("Stop following this source? Its posts stay."))
      await call("delete", "/sources/{id}", { path: { id } }).then(changed);
  };
  const place = [kind !== "demo" && new URL(url).host, ...hashtags.map((tag) => `#${tag}`)];
  const isNow = state === "retrying";
  return h(
    "li",
    "",
    h(
      "div",
      "",
      h("p", "", h("strong", "", named(kind)), " ", badge(...STATES[state])),
      byline(place),
      byline(
        counted(source.posts, "post"),
        `${number(source.posts_per_minute)} a minute`,
        enabled && typeof lag_seconds === "number" && `${number(Math.round(lag_seconds))} s behind`,
        monthly_posts ? `${number(source.posts_this_month)} of ${number(monthly_posts)} this month` : null,
      ),
      last_error &&
        last_error_at &&
        h(
          "p",
          isNow ? "problem" : "quiet",
          `Last error, ${dateAndTime(last_error_at)}: `,
          explanation(last_error),
        ),
      source.gaps.map(gapNote),
      result,
    ),
    h(
      "p",
      "row",
      h("button", { onclick: () => attempt(result, toggle) }, enabled ? "Pause" : "Resume"),
      h("button", { onclick: () => attempt(result, remove) }, "Remove"),
    ),
  );
}

/** @param {() => Promise<void>} added */
function form(added) {
  const token = (/** @type {boolean} */ required) =>
    h("input", { name: "token", type: "password", autocomplete: "off", required });
  const fieldsOf = {
    bluesky: () => [note("All public posts, with no account. This takes tens of gigabytes of disk.")],
    mastodon: () => [
      field("Instance", h("input", { name: "url", required: true, placeholder: "mastodon.social" })),
      field("Hashtags, in place of the public timeline (optional)", h("input", { name: "hashtags" })),
      field("Access token (optional)", token(false)),
    ],
    x: () => [
      field("Bearer token", token(true)),
      field(
        "Most posts a month",
        h("input", { name: "monthly_posts", type: "number", min: 10, required: true }),
      ),
    ],
  };
  const platform = select(
    "kind",
    Object.keys(fieldsOf).map((kind) => [kind, named(kind)]),
  );
  const kind = () => /** @type {keyof typeof fieldsOf} */ (platform.value);
  const fields = h("div", "stack", fieldsOf.bluesky());
  const showFields = () => fill(fields, fieldsOf[kind()]());
  platform.addEventListener("change", showFields);
  return actionForm(
    [field("Platform", platform), fields],
    "Follow",
    async ({ url, hashtags, token, monthly_posts }) => {
      const budget = monthly_posts ? Number(monthly_posts) : undefined;
      const tags = hashtags?.split(/[\s,]+/).filter(Boolean);
      await call("post", "/sources", {
        body: { kind: kind(), url, hashtags: tags, token, monthly_posts: budget },
      });
      showFields();
      await added();
    },
  ).form;
}
