// Chart.js in the page's colours. A chart lives as long as its element, and follows light and dark.

import { h } from "../dom.js";

/** @typedef {(name: string) => string} Palette Reads a colour of theme.css. */
/** @typedef {import("chart.js").ChartConfiguration} Configuration */

/** @type {typeof import("chart.js").Chart} */
const Chart = Reflect.get(window, "Chart");

const scheme = matchMedia("(prefers-color-scheme: dark)");

class Plot extends HTMLElement {
  canvas = h("canvas", { role: "img" });
  /** @type {((colour: Palette) => Configuration) | undefined} */
  configure;
  /** @type {import("chart.js").Chart | undefined} */
  #chart;

  connectedCallback() {
    this.append(this.canvas);
    scheme.addEventListener("change", this);
    this.handleEvent();
  }

  disconnectedCallback() {
    scheme.removeEventListener("change", this);
    this.#chart?.destroy();
  }

  handleEvent() {
    const style = getComputedStyle(this);
    const colour = (/** @type {string} */ name) => style.getPropertyValue(`--${name}`);
    const { defaults } = Chart;
    Object.assign(defaults, { animation: false, maintainAspectRatio: false, color: colour("quiet") });
    defaults.borderColor = colour("rule");
    defaults.font.family = style.fontFamily;
    defaults.plugins.legend.display = false;
    this.#chart?.destroy();
    this.#chart = this.configure && new Chart(this.canvas, this.configure(colour));
  }
}

customElements.define("chart-plot", Plot);

/**
 * @param {string} description For those who cannot see it.
 * @param {(colour: Palette) => Configuration} configure
 */
export function chart(description, configure) {
  const plot = Object.assign(new Plot(), { configure });
  plot.canvas.ariaLabel = description;
  return plot;
}

/**
 * An axis of shares, from zero.
 * @param {string} text
 * @param {number} [max]
 */
export const shareAxis = (text, max, padding = 3) => ({
  min: 0,
  max,
  title: { display: true, text },
  border: { display: false },
  ticks: {
    padding,
    maxTicksLimit: 6,
    format: /** @type {const} */ ({ style: "percent", maximumSignificantDigits: 2 }),
  },
});

/**
 * A dashed line from the origin.
 * @param {{ x: number, y: number }} end
 * @param {Palette} colour
 */
export const diagonal = (end, colour) => ({
  data: [{ x: 0, y: 0 }, end],
  showLine: true,
  borderColor: colour("faint"),
  borderDash: [4, 4],
  borderWidth: 1,
  pointRadius: 0,
  pointHitRadius: 0,
  pointHoverRadius: 0,
});
