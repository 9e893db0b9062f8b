// A list that is read a page at a time.

import { h } from "../dom.js";
import { attempt, outcome } from "./forms.js";
import { nothing } from "./page.js";

/**
 * @template Item
 * @param {object} list
 * @param {(cursor?: string) => Promise<{ items: Item[], next_cursor?: string | null }>} list.page
 * @param {(items: Item[], before: number) => HTMLElement[] | Promise<HTMLElement[]>} list.rows
 * @param {HTMLElement} list.into The rows' parent.
 * @param {HTMLElement} [list.frame] What is shown around that.
 * @param {import("../dom.js").Content} list.ifEmpty
 */
export async function paged({ page, rows, into, frame = into, ifEmpty }) {
  /** @type {string | undefined} */
  let cursor;
  let shown = 0;
  const result = outcome();
  const more = h("button", { class: "more", onclick: () => attempt(result, extend) }, "Show more");

  async function addPage() {
    const { items, next_cursor } = await page(cursor);
    const added = await rows(items, shown);
    into.append(...added);
    shown += items.length;
    cursor = next_cursor ?? undefined;
    more.hidden = !cursor;
    return added;
  }

  async function extend() {
    into.dataset.extended = "";
    const [first] = await addPage();
    first?.setAttribute("tabindex", "-1");
    first?.focus({ preventScroll: true });
  }

  await addPage();
  return shown ? h("div", "", frame, more, result) : nothing(ifEmpty);
}
