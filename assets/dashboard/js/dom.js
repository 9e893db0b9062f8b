// Building elements. A string is always a text node, so nothing that a user wrote can become markup.

/** @typedef {Node | string | null | undefined | false} Part */
/** @typedef {Part | Part[]} Content */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: Event) => unknown)>} Attributes */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Attributes} [attributes] A string is the class. A function listens, as in `onclick`.
 * @param {Content[]} content
 */
export function h(tag, attributes = {}, ...content) {
  const element = document.createElement(tag);
  const named = typeof attributes === "string" ? { class: attributes } : attributes;
  for (const [name, value] of Object.entries(named)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value || value === 0) element.setAttribute(name, String(value));
  }
  fill(element, ...content);
  return element;
}

/**
 * @param {Element} element
 * @param {Content[]} content
 */
export function fill(element, ...content) {
  element.replaceChildren(...content.flat().flatMap((part) => part || []));
}

/**
 * A link to another site, or plain text unless the address is http or https.
 * @param {string | null | undefined} address
 * @param {string} text
 */
export function outsideLink(address, text) {
  if (!address || !/^https?:\/\//i.test(address)) return h("span", "", text);
  return h("a", { class: "outside", href: address, target: "_blank", rel: "noopener noreferrer" }, text);
}

/** @param {string} selector Of an element in index.html. */
export const fixture = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
