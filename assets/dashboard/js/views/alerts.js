// Making and testing alerts.

import { call } from "../api.js";
import { h } from "../dom.js";
import { counted, dateAndTime } from "../format.js";
import { csvLink } from "../parts/csv.js";
import { actionForm, attempt, field, outcome, select } from "../parts/forms.js";
import { badge, byline, explanation, heading, note, nothing, section } from "../parts/page.js";
import { folded, region } from "../parts/region.js";
import { settings } from "../route.js";

/** @typedef {import("../api.js").Schemas} Schemas */

const CONDITIONS = {
  count: "Tweets in all",
  speed: "Tweets in an hour",
  trend: "Authors in a trend that no article covers",
};
const WATCHED = Object.entries({ articles: "Each article", stories: "Each story" });

/** A webhook has 30 seconds to answer. */
const LOOKS = 70;
const LOOK_MS = 500;

export async function alertsView() {
  const changed = () => list.reload();
  const list = region(async () => {
    const { items } = await call("get", "/alerts", { query: { limit: 1000 } });
    const rows = items.map((alert) => row(alert, changed));
    return [
      rows.length ? h("ul", "lines", rows) : nothing("There is no alert yet."),
      h("div", "toolbar", csvLink("/alerts")),
    ];
  });
  return [
    heading(
      "Alerts",
      "A message to Slack, or to any webhook, when a story takes off or a trend has no article.",
    ),
    h("div", "columns even", section("Alerts", list), section("A new alert", form(changed))),
  ];
}

/** @param {() => Promise<void>} changed */
function form(changed) {
  const fields = [
    field("Name", h("input", { name: "name", maxlength: 200, dir: "auto" })),
    h(
      "div",
      "pairs",
      field("Count", select("condition", Object.entries(CONDITIONS))),
      field("Send at", h("input", { name: "threshold", type: "number", min: 1, value: 100, required: true })),
    ),
    h(
      "div",
      "pairs",
      field("For", select("watch", WATCHED)),
      field("Only this outlet", h("input", { name: "domain", placeholder: "news.example" })),
    ),
    field("Only the article at this address", h("input", { name: "article", value: settings().article })),
    field(
      "Webhook’s address",
      h("input", {
        name: "webhook",
        type: "url",
        required: true,
        placeholder: "https://hooks.slack.com/services/…",
      }),
    ),
  ];
  const { form } = actionForm(
    fields,
    "Make the alert",
    async ({ name, condition, threshold, webhook = "", ...scope }) => {
      const body = {
        name,
        condition,
        threshold: Number(threshold),
        webhook,
        ...(condition !== "trend" && scope),
      };
      const { secret } = await call("post", "/alerts", { body: /** @type {Schemas["NewAlert"]} */ (body) });
      form.reset();
      await changed();
      return note(
        "Made. Slack needs nothing more. For another receiver, its messages are signed with ",
        h("code", "", secret),
        ", which is not shown again.",
      );
    },
  );
  return form;
}

/**
 * @param {Schemas["Alert"]} alert
 * @param {() => Promise<void>} changed
 */
function row({ id, name, condition, threshold, watch, article, domain, webhook_site, enabled }, changed) {
  const [path, result] = [{ id }, outcome()];
  const button = (/** @type {string} */ label, /** @type {Parameters<typeof attempt>[1]} */ action) =>
    h("button", { onclick: () => attempt(result, action) }, label);
  const unit = {
    count: counted(threshold, "tweet"),
    speed: `${counted(threshold, "tweet")} an hour`,
    trend: `${counted(threshold, "author")} in a trend`,
  };
  const remove = async () => {
    if (confirm("Delete this alert, with its log?"))
      await call("delete", "/alerts/{id}", { path }).then(changed);
  };
  const facts = byline(
    `At ${unit[condition]}`,
    condition !== "trend" && (article ?? domain ?? `all ${watch}`),
    `to ${webhook_site}`,
  );
  return h(
    "li",
    { "data-row": id },
    h(
      "div",
      "stack",
      h("p", "row", h("strong", { dir: "auto" }, name ?? CONDITIONS[condition]), !enabled && badge("Paused")),
      facts,
      h(
        "div",
        "row",
        button("Test", () => test(id)),
        button(enabled ? "Pause" : "Resume", () =>
          call("patch", "/alerts/{id}", { path, body: { enabled: !enabled } }).then(changed),
        ),
        button("Delete", remove),
      ),
      result,
      folded("Latest messages", () => log(id)),
    ),
  );
}

/** @param {string} id */
const deliveries = async (id) =>
  (await call("get", "/alerts/{id}/deliveries", { path: { id }, query: { limit: 10 } })).items;

/** @param {string} id */
async function test(id) {
  const earlier = (await deliveries(id)).map((delivery) => delivery.id);
  await call("post", "/alerts/{id}/test", { path: { id } });
  for (let look = 0; look < LOOKS; look++) {
    const tried = (await deliveries(id)).find((delivery) => !earlier.includes(delivery.id))?.attempts[0];
    if (tried?.error) throw new Error(`The test did not arrive: ${tried.error}`);
    if (tried) return note("The test arrived.");
    await new Promise((resolve) => setTimeout(resolve, LOOK_MS));
  }
  return note("The test is still waiting to be sent.");
}

/** @param {string} id */
async function log(id) {
  const line = (/** @type {Schemas["Delivery"]} */ { created_at, state, attempts, data }) =>
    byline(
      dateAndTime(created_at),
      data.article?.title ?? data.trend?.label ?? "Test",
      state,
      h("span", "", explanation(attempts.at(-1)?.error ?? "")),
    );
  const lines = (await deliveries(id)).map(line);
  return lines.length ? lines : note("None has been sent.");
}
