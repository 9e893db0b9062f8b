// The bar of filters above a view. Its values live in the address.

import { h } from "../dom.js";
import { languageName, named, ZONE } from "../format.js";
import { remember, settings } from "../route.js";
import { lastStatus } from "../status.js";
import { field, select, valuesOf } from "./forms.js";

const TYPING_PAUSE_MS = 200;
const DAY_MS = 86_400_000;
const LANGUAGES =
  "ar bg bn ca cs da de el en es fa fi fr he hi hr hu id is it ja ko lt lv mk ms nl no pl pt ro ru sk sl sv ta tl tr uk ur vi zh other".split(
    " ",
  );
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
    const values = valuesOf(form);
    // Days are those of the zone in which they were chosen, also for a colleague who is sent the address.
    remember("period" in values ? { ...values, tz: values.period === "dates" ? zone() : undefined } : values);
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
    h(
      "div",
      "dates",
      field(zone() === ZONE ? "First day" : `First day (${zone()})`, day("first")),
      field("Last day", day("last")),
    ),
  ];
}

/** The period's settings, for a link that keeps them. */
export function keptPeriod() {
  const { period, first, last, tz } = settings();
  return { period, first, last, tz };
}

const zone = () => settings().tz ?? ZONE;

/**
 * What an empty list says.
 * @param {string} noun
 * @param {import("../dom.js").Content} otherwise If no setting narrows the list.
 * @param {string[]} filters The names of the settings that do, besides the period.
 */
export function whyEmpty(noun, otherwise, filters = []) {
  const { period, ...others } = settings();
  if (filters.some((name) => others[name]))
    return `No ${noun} fits these filters${period ? " in this period" : ""}.`;
  return period ? `There is no ${noun} in this period.` : otherwise;
}

/**
 * @param {string} label
 * @param {string} name
 * @param {string} [placeholder]
 */
export const typed = (label, name, placeholder) =>
  field(label, h("input", { type: "search", name, value: settings()[name], placeholder }));

export function postFields() {
  const platforms = new Set([
    "twitter",
    "bluesky",
    "mastodon",
    "reddit",
    "telegram",
    "youtube",
    "unknown",
    settings().platform ?? "unknown",
  ]);
  const languages = LANGUAGES.map((code) => [code, languageName(code)]).sort(([, a], [, b]) =>
    a.localeCompare(b),
  );
  return [
    choice("Platform", "platform", [
      ["", "All platforms"],
      ...[...platforms].map((name) => [name, named(name)]),
    ]),
    choice("Language", "language", [["", "All languages"], ...languages]),
  ];
}

/** The API's parameters for the period. "Latest" ends with the newest tweet, so an archive reads like a live stream. */
export function periodQuery() {
  const { period = "", first, last } = settings();
  const newest = Date.parse(lastStatus()?.newest_tweet_at ?? "") || Date.now();
  const days = DAYS.get(period);
  if (days) return { tz: zone(), from: new Date(newest - days * DAY_MS).toISOString() };
  if (period !== "dates") return { tz: zone() };
  const dayAfter = last && new Date(Date.parse(last) + DAY_MS).toJSON()?.slice(0, "2024-05-10".length);
  return { tz: zone(), from: first, to: dayAfter };
}
