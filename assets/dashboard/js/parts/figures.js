// Small figures that need no library: sparklines, bars and keys.

import { h } from "../dom.js";
import { named, number } from "../format.js";

const SPARK_STEPS = 24;

/**
 * @param {string} className Gives it its colour.
 * @param {number} share Of its parent's length, as `--share`.
 */
function sized(className, share) {
  const element = h("i", className);
  element.style.setProperty("--share", String(share || 0));
  return element;
}

/**
 * Stacked columns, scaled to their own peak.
 * @param {Record<string, number[]>} series By colour, from the bottom up.
 */
export function sparkline(series) {
  const layers = Object.entries(series);
  const totals = layers[0][1].map((_, step) => layers.reduce((sum, [, values]) => sum + values[step], 0));
  const peak = Math.max(...totals);
  const column = (/** @type {number} */ step) =>
    h(
      "span",
      "",
      layers.map(([colour, values]) => values[step] > 0 && sized(colour, values[step] / peak)),
    );
  return h(
    "div",
    { class: "sparkline", "aria-hidden": "true" },
    totals.map((_, step) => column(step)),
  );
}

/**
 * @param {{ start: string, tweets: number }[]} timeline Without its empty steps.
 * @param {{ from?: string | null, to?: string | null }} [period] By default the timeline's own.
 */
export function timelineSparkline(timeline, period = {}) {
  const [from, to] = [period.from ?? timeline[0]?.start, period.to ?? timeline.at(-1)?.start].map((time) =>
    Date.parse(time ?? ""),
  );
  const related = Array(SPARK_STEPS).fill(0);
  for (const { start, tweets } of timeline) {
    const step = Math.floor(((Date.parse(start) - from) / (to - from || 1)) * SPARK_STEPS);
    related[Math.min(Math.max(step, 0), SPARK_STEPS - 1)] += tweets;
  }
  return sparkline({ related });
}

/**
 * @param {Record<string, number>} shares By colour, each of the whole length.
 */
export const bar = (shares) =>
  h(
    "div",
    { class: "bar", "aria-hidden": "true" },
    Object.entries(shares).map(([colour, share]) => share > 0 && sized(colour, share)),
  );

/**
 * @param {string} colour
 * @param {string} [label]
 */
export const key = (colour, label = named(colour)) => h("span", "key", h("i", colour), label);

/** @param {[label: string, count: number][]} counts */
export function barList(counts) {
  const most = Math.max(...counts.map(([, count]) => count));
  const row = (/** @type {[string, number]} */ [label, count]) =>
    h("li", "", h("bdi", "", label), bar({ faint: count / most }), h("span", "number", number(count)));
  return h("ul", "bar-list", counts.map(row));
}

/**
 * @param {string | HTMLElement} label
 * @param {string} value
 * @param {string | false} [remark]
 */
export const figure = (label, value, remark) =>
  h("div", "figure", h("dt", "", label), h("dd", "value", value), remark && h("dd", "quiet", remark));
