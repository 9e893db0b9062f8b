// Tables. A column's class sets how it is aligned, and where it goes on a phone.

import { h } from "../dom.js";

/** @typedef {import("../dom.js").Content} Content */

/**
 * @template Item
 * @typedef {[title: string, className: string, cell: (item: Item, at: number) => Content]} Column
 */

/**
 * @template Item
 * @param {string} className
 * @param {Column<Item>[]} columns
 */
export function table(className, columns) {
  const titles = columns.map(([title, className]) => h("th", { class: className, scope: "col" }, title));
  const into = h("tbody");
  const frame = h("table", className, h("thead", "", h("tr", "", titles)), into);
  const rows = (/** @type {Item[]} */ items, before = 0) =>
    items.map((item, at) =>
      h(
        "tr",
        "",
        columns.map(([title, className, cell]) =>
          h("td", { class: className, "data-title": title }, cell(item, before + at)),
        ),
      ),
    );
  return { frame, into, rows };
}

/**
 * @template Item
 * @param {Item[]} items
 * @param {Column<Item>[]} columns
 */
export function wholeTable(items, columns) {
  const { frame, into, rows } = table("", columns);
  into.append(...rows(items));
  return frame;
}
