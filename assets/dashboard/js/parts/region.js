// A part of the page that is loaded from the server.

import { fill, h } from "../dom.js";
import { COUNTS_CHANGED } from "../status.js";
import { problem } from "./page.js";

/** @typedef {import("../dom.js").Content} Content */

/** @typedef {() => Promise<Content | (() => Content)>} Load What takes elements that are on the page does so in a function. */

/** @type {Set<Promise<unknown>>} */
const loads = new Set();

/** Those that the loaded ones bring with them too. */
export async function regionsLoaded() {
  while (loads.size) await Promise.all(loads);
}

class Region extends HTMLElement {
  /** @type {Load} */
  load = async () => null;
  isLive = false;
  #turn = 0;
  #isBehind = false;

  connectedCallback() {
    if (!this.isLive) return;
    document.addEventListener(COUNTS_CHANGED, this);
    this.addEventListener("toggle", () => this.#isBehind && this.handleEvent(), true);
  }

  disconnectedCallback() {
    document.removeEventListener(COUNTS_CHANGED, this);
  }

  /** New counts wait while someone reads a part that they have unfolded. */
  handleEvent() {
    this.#isBehind = !!this.querySelector("details[open]");
    if (!this.#isBehind) this.reload({ quietly: true });
  }

  /** Of overlapping loads, the last one asked for is shown. */
  async reload({ quietly = false } = {}) {
    const turn = ++this.#turn;
    if (!quietly) this.ariaBusy = "true";
    const retry = h("button", { onclick: () => this.reload() }, "Try again");
    const loading = this.load().catch((error) => h("div", "stack", problem(error), h("p", "", retry)));
    loads.add(loading);
    const content = await loading;
    loads.delete(loading);
    if (turn !== this.#turn) return;
    const restorers = [this.#noteFocus(), this.#noteRow()];
    fill(this, typeof content === "function" ? content() : content);
    for (const restore of restorers) restore();
    this.ariaBusy = null;
  }

  /** Returns what gives the focus to the same control of the same row, or else to the one that has taken its place. */
  #noteFocus() {
    const focused = this.querySelector(":focus");
    const controls = (/** @type {Element} */ within) => [
      ...within.querySelectorAll(`${focused?.localName}:not([hidden])`),
    ];
    const row = focused?.closest("[data-row]");
    const [at, inRow] = [this, row].map((within) =>
      within && focused ? controls(within).indexOf(focused) : -1,
    );
    return () => {
      if (!focused || document.activeElement !== document.body) return;
      const [same, all] = [this.#same(row), controls(this)];
      const next = (same && controls(same)[inRow]) ?? all[Math.min(Math.max(at, 0), all.length - 1)] ?? this;
      if (Object(next).tabIndex < 0) next.setAttribute("tabindex", "-1");
      Object(next).focus({ preventScroll: true });
    };
  }

  /** Returns what keeps the row under the pointer where it is, so that a click does not land on another. */
  #noteRow() {
    const row = this.querySelector("[data-row]:hover");
    const top = row?.getBoundingClientRect().top ?? 0;
    return () => scrollBy(0, (this.#same(row)?.getBoundingClientRect().top ?? top) - top);
  }

  /** @param {Element | null | undefined} row */
  #same(row) {
    return row && this.querySelector(`[data-row="${CSS.escape(row.getAttribute("data-row") ?? "")}"]`);
  }
}

customElements.define("loaded-region", Region);

/**
 * @param {Load} load
 * @param {{ isLive?: boolean }} [options] A live region loads again when the counts change.
 */
export function region(load, { isLive = false } = {}) {
  const element = Object.assign(new Region(), { load, isLive });
  element.reload();
  return element;
}

/**
 * A folded part that is loaded when it is first opened.
 * @param {string} summary
 * @param {() => Promise<Content>} load
 */
export function folded(summary, load) {
  const details = h("details", "", h("summary", "", summary));
  details.addEventListener("toggle", () => details.append(region(load)), { once: true });
  return details;
}
