// Each topic's media focus against its user attention, as numbered discs.

import { chart, diagonal, shareAxis } from "../../parts/chart.js";

const RADIUS = 11;

/**
 * @param {import("../../api.js").Schemas["Topic"][]} topics
 * @param {(at: number) => void} onPick
 */
export function focusChart(topics, onPick) {
  const data = topics.map((topic) => ({ x: topic.media_focus, y: topic.user_attention }));
  const [right, top] = [data.map(({ x }) => x), data.map(({ y }) => y)].map(
    (shares) => Math.max(...shares) * 1.1 || 1,
  );
  const covered = topics.find((topic) => topic.media_focus > 0);
  const slope = covered ? (covered.user_attention - covered.gap) / covered.media_focus : 0;
  const reach = Math.min(right, top / slope);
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
            clip: false,
          },
          diagonal({ x: reach, y: reach * slope }, colour),
        ],
      },
      options: {
        layout: { padding: { top: RADIUS, right: RADIUS } },
        scales: {
          x: { ...shareAxis("Media focus: share of the articles", undefined, RADIUS), suggestedMax: right },
          y: { ...shareAxis("User attention: share of the authors", undefined, RADIUS), suggestedMax: top },
        },
        onClick: (_, [point]) => point?.datasetIndex === 0 && onPick(point.index),
        plugins: {
          tooltip: {
            displayColors: false,
            callbacks: { label: ({ dataIndex }) => `${dataIndex + 1}. ${topics[dataIndex].label}` },
          },
        },
      },
      plugins: [{ id: "ranks", afterDatasetsDraw: (plot) => drawRanks(plot, colour) }],
    }),
  );
}

/**
 * A disc stays at its figures. Where several lie on each other, the first has its number and a plus, and its tooltip names all.
 * @param {import("chart.js").Chart} plot
 * @param {import("../../parts/chart.js").Palette} colour
 */
function drawRanks(plot, colour) {
  Object.assign(plot.ctx, {
    fillStyle: colour("paper"),
    font: `600 11px ${colour("sans")}`,
    textAlign: "center",
    textBaseline: "middle",
  });
  const discs = plot.getDatasetMeta(0).data;
  for (const [at, disc] of discs.entries()) {
    const near = discs.filter(({ x, y }) => Math.hypot(x - disc.x, y - disc.y) < RADIUS);
    if (near[0] === disc) plot.ctx.fillText(`${at + 1}${near.length > 1 ? "+" : ""}`, disc.x, disc.y + 1);
  }
}
