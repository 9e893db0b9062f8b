// The bar of filters above a view. Its values live in the address.

import { h } from "../dom.js";
import { ZONE } from "../format.js";
import { remember, settings } from "../route.js";
import { lastStatus } from "../status.js";
import { field, select, valuesOf } from "./forms.js";

const TYPING_PAUSE_MS = 200;
const DAY_MS = 86_400_000;
const DAYS = new Map([
  ["day", 1],
  ["week", 7],
  ["month", 30],
]);

/**
 * @param {import("../dom.js").Content[]} fields
 * @param {() => void} onChange
 */
export function filterBar(fields, onChange) {
  const form = h("form", { class: "filters", onsubmit: (event) => event.preventDefault() }, ...fields);
  let timer = 0;
  form.addEventListener("input", () => {
    remember(valuesOf(form));
    clearTimeout(timer);
    timer = window.setTimeout(onChange, TYPING_PAUSE_MS);
  });
  return form;
}

/**
 * @param {string} label
 * @param {string} name
 * @param {string[][]} options
 */
export const choice = (label, name, options) => field(label, select(name, options, settings()[name]));

/** The first of `presets` is the view's default, so it is not written in the address. */
export function periodFields(presets = ["all", "day", "week", "month"]) {
  const days = (/** @type {string} */ name) => (name === "day" ? "24 hours" : `${DAYS.get(name)} days`);
  const options = presets.map((name, at) => [
    at ? name : "",
    name === "all" ? "All time" : `Latest ${days(name)}`,
  ]);
  const day = (/** @type {string} */ name) => h("input", { type: "date", name, value: settings()[name] });
  return [
    choice("Period", "period", [...options, ["dates", "Between dates"]]),
    h("div", "dates", field("First day", day("first")), field("Last day", day("last"))),
  ];
}

/** The period's settings, for a link that keeps them. */
export function keptPeriod() {
  const { period, first, last } = settings();
  return { period, first, last };
}

/** The API's parameters for the period. "Latest" ends with the newest tweet, so an archive reads like a live stream. */
export function periodQuery() {
  const { period = "", first, last } = settings();
  const newest = Date.parse(lastStatus()?.newest_tweet_at ?? "") || Date.now();
  const days = DAYS.get(period);
  if (days) return { tz: ZONE, from: new Date(newest - days * DAY_MS).toISOString() };
  if (period !== "dates") return { tz: ZONE };
  const dayAfter = last && new Date(Date.parse(last) + DAY_MS).toJSON()?.slice(0, "2024-05-10".length);
  return { tz: ZONE, from: first, to: dayAfter };
}
