// Each topic's media focus against its user attention, as numbered discs.

import { chart, diagonal, shareAxis } from "../../parts/chart.js";

/** @typedef {import("chart.js").Chart} Chart */
/** @typedef {{ x: number, y: number }} Point */

const RADIUS = 11;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
const MAX_STEPS = 2000;

/**
 * @param {import("../../api.js").Schemas["Topic"][]} topics
 * @param {(at: number) => void} onPick
 */
export function focusChart(topics, onPick) {
  const data = topics.map((topic) => ({ x: topic.media_focus, y: topic.user_attention }));
  const [right, top] = [data.map(({ x }) => x), data.map(({ y }) => y)].map(
    (shares) => Math.max(...shares) * 1.15 || 1,
  );
  const sum = data.reduce((sum, { x, y }) => ({ x: sum.x + x, y: sum.y + y }), { x: 0, y: 0 });
  const reach = Math.min(right / sum.x, top / sum.y);
  return chart(
    "Each topic’s media focus against its user attention. The list has the same figures.",
    (colour) => ({
      type: "scatter",
      data: {
        datasets: [
          {
            data,
            pointRadius: RADIUS,
            pointHoverRadius: RADIUS + 1,
            backgroundColor: colour("linked"),
            borderColor: colour("paper"),
            clip: RADIUS + 2,
          },
          diagonal({ x: sum.x * reach, y: sum.y * reach }, colour),
        ],
      },
      options: {
        scales: {
          x: { ...shareAxis("Media focus: share of the articles"), suggestedMax: right },
          y: { ...shareAxis("User attention: share of the authors"), suggestedMax: top },
        },
        onClick: (_, [point]) => point?.datasetIndex === 0 && onPick(point.index),
        plugins: {
          tooltip: {
            displayColors: false,
            callbacks: { label: ({ dataIndex }) => `${dataIndex + 1}. ${topics[dataIndex].label}` },
          },
        },
      },
      plugins: [
        {
          id: "discs",
          afterDatasetsUpdate: spreadDiscs,
          beforeDatasetsDraw: (plot) => drawTethers(plot, data, colour("quiet")),
          afterDatasetsDraw: (plot) => drawRanks(plot, colour),
        },
      ],
    }),
  );
}

/**
 * Topics with as many articles fall on one line. A disc that would cover an earlier one takes the nearest
 * free place on a spiral.
 * @param {Chart} plot
 */
function spreadDiscs(plot) {
  const discs = plot.getDatasetMeta(0).data;
  for (const [at, disc] of discs.entries()) {
    const isFree = (/** @type {Point} */ { x, y }) =>
      plot.isPointInArea({ x, y }) &&
      discs.slice(0, at).every((other) => Math.hypot(other.x - x, other.y - y) > 2 * RADIUS);
    const spiral = Array.from({ length: MAX_STEPS }, (_, step) => ({
      x: disc.x + 3 * Math.sqrt(step) * Math.cos(step * GOLDEN_ANGLE),
      y: disc.y + 3 * Math.sqrt(step) * Math.sin(step * GOLDEN_ANGLE),
    }));
    Object.assign(disc, spiral.find(isFree));
  }
}

/**
 * A line from each disc to its true place.
 * @param {Chart} plot
 * @param {Point[]} data
 * @param {string} strokeStyle
 */
function drawTethers(plot, data, strokeStyle) {
  const { ctx, scales } = plot;
  Object.assign(ctx, { strokeStyle, lineWidth: 1 });
  ctx.beginPath();
  for (const [at, disc] of plot.getDatasetMeta(0).data.entries()) {
    ctx.moveTo(disc.x, disc.y);
    ctx.lineTo(scales.x.getPixelForValue(data[at].x), scales.y.getPixelForValue(data[at].y));
  }
  ctx.stroke();
}

/**
 * @param {Chart} plot
 * @param {import("../../parts/chart.js").Palette} colour
 */
function drawRanks(plot, colour) {
  Object.assign(plot.ctx, {
    fillStyle: colour("paper"),
    font: `600 12px ${colour("sans")}`,
    textAlign: "center",
    textBaseline: "middle",
  });
  for (const [at, disc] of plot.getDatasetMeta(0).data.entries())
    plot.ctx.fillText(String(at + 1), disc.x, disc.y + 1);
}
