// An article's tweets over time, above all tweets, so that a gap in collection does not look like silence.

import { h } from "../../dom.js";
import { date, dayAndHour } from "../../format.js";
import { chart } from "../../parts/chart.js";
import { key } from "../../parts/figures.js";
import { gapNote } from "../../parts/gaps.js";

/** The share of the height that the strip of all tweets gets. */
const STRIP = 0.2;

/**
 * @param {import("../../api.js").Schemas["Popularity"]} popularity
 * @param {HTMLElement} download
 */
export function timeline({ timeline: steps, interval, gaps }, download) {
  if (!steps.length) return null;
  const labels = steps.map(({ start }) => (interval === "hour" ? dayAndHour : date)(start));
  const days = steps.map(({ start }) => date(start));
  // Hours are labelled only where a day begins, unless there are too few days for that.
  const byDay = interval === "hour" && new Set(days).size > 2;
  const tick = (/** @type {number} */ at) => {
    if (!byDay) return labels[at];
    return at > 0 && days[at] !== days[at - 1] ? days[at].replace(/ \d+$/, "") : null;
  };
  const axis = { stack: "one", beginAtZero: true, border: { display: false } };
  const plot = chart(
    `Linked and related tweets by ${interval}, from ${labels[0]} to ${labels.at(-1)}`,
    (colour) => {
      const series = (
        /** @type {string} */ label,
        /** @type {"linked" | "related" | "all_tweets"} */ name,
      ) => ({
        label,
        data: steps.map((step) => step[name]),
        backgroundColor: colour(name === "all_tweets" ? "faint" : name),
        yAxisID: name === "all_tweets" ? "all" : "y",
        categoryPercentage: 1,
        barPercentage: 0.82,
        maxBarThickness: 48,
      });
      return {
        type: "bar",
        data: {
          labels,
          datasets: [
            series("Linked", "linked"),
            series("Related", "related"),
            series("All tweets", "all_tweets"),
          ],
        },
        options: {
          interaction: { mode: "index", intersect: false },
          scales: {
            x: {
              stacked: true,
              grid: { drawOnChartArea: false, offset: false },
              ticks: { maxRotation: 0, autoSkipPadding: 24, callback: (at) => tick(Number(at)) },
            },
            all: {
              ...axis,
              position: "left",
              stackWeight: STRIP,
              grace: "40%",
              ticks: { display: false },
              grid: { display: false },
            },
            y: { ...axis, stacked: true, stackWeight: 1 - STRIP, ticks: { precision: 0, maxTicksLimit: 5 } },
          },
        },
      };
    },
  );
  const legend = h(
    "p",
    "legend",
    key("linked"),
    key("related"),
    key("faint", "All tweets collected, on their own scale"),
  );
  return h(
    "section",
    "timeline",
    h("div", "toolbar", h("h2", "rubric", `Tweets by ${interval}`), legend, download),
    plot,
    gaps.map(gapNote),
  );
}
