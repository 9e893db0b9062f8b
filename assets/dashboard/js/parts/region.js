// A part of the page that is loaded from the server.

import { fill, h } from "../dom.js";
import { COUNTS_CHANGED } from "../status.js";
import { problem } from "./page.js";

/** @typedef {import("../dom.js").Content} Content */

class Region extends HTMLElement {
  /** @type {() => Promise<Content>} */
  load = async () => null;
  isLive = false;
  #turn = 0;

  connectedCallback() {
    if (this.isLive) document.addEventListener(COUNTS_CHANGED, this);
  }

  disconnectedCallback() {
    document.removeEventListener(COUNTS_CHANGED, this);
  }

  /** New counts never pull a list away from someone who is working in it. */
  handleEvent() {
    if (!this.querySelector(":focus, details[open], [data-extended]")) this.reload({ quietly: true });
  }

  /** Of overlapping loads, the last one asked for is shown. */
  async reload({ quietly = false } = {}) {
    const turn = ++this.#turn;
    if (!quietly) this.ariaBusy = "true";
    const retry = h("button", { onclick: () => this.reload() }, "Try again");
    const content = await this.load().catch((error) => h("div", "stack", problem(error), h("p", "", retry)));
    if (turn !== this.#turn) return;
    fill(this, content);
    this.ariaBusy = null;
  }
}

customElements.define("loaded-region", Region);

/**
 * @param {() => Promise<Content>} load
 * @param {{ isLive?: boolean }} [options] A live region loads again when the counts change.
 */
export function region(load, { isLive = false } = {}) {
  const element = Object.assign(new Region(), { load, isLive });
  element.reload();
  return element;
}
