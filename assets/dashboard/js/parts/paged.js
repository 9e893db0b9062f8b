// A list that is read a page at a time. It comes back with as many pages as it had.

import { h } from "../dom.js";
import { keepPlace, place } from "../route.js";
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
 * @param {string} [list.name] Tells it from the view's other lists.
 */
export async function paged({ page, rows, into, frame = into, ifEmpty, name = "list" }) {
  /** @type {string | undefined} */
  let cursor;
  let [shown, pages] = [0, 0];
  const result = outcome();
  const more = h("button", { class: "more", onclick: () => attempt(result, extend) }, "Show more");

  async function addPage() {
    const { items, next_cursor } = await page(cursor);
    // A row can move down to the next page between two requests.
    const known = new Set([...into.children].map((row) => row.getAttribute("data-row")));
    const added = (await rows(items, shown)).filter(({ dataset }) => !dataset.row || !known.has(dataset.row));
    into.append(...added);
    [shown, pages] = [shown + items.length, pages + 1];
    cursor = next_cursor ?? undefined;
    more.hidden = !cursor;
    return added;
  }

  async function extend() {
    keepPlace({ [name]: pages + 1 });
    const [first] = await addPage();
    first?.setAttribute("tabindex", "-1");
    first?.focus({ preventScroll: true });
  }

  do await addPage();
  while (cursor && pages < (place()[name] ?? 1));
  return shown ? h("div", "", frame, more, result) : nothing(ifEmpty);
}
