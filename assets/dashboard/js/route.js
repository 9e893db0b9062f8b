// A view's address: `#/articles/ferry?tab=linked`. Being a fragment, it cannot collide with the API's routes.

import { queryString } from "./api.js";

/** @typedef {Record<string, string | undefined>} Settings */

/** Sent on `document`. */
export const SETTINGS_CHANGED = "settings-changed";

export function currentRoute() {
  const [path, query] = location.hash.slice(1).split(/\?(.*)/s);
  const [, section, id] = path.split("/");
  return {
    path,
    section,
    id,
    /** @type {Settings} */ settings: Object.fromEntries(new URLSearchParams(query)),
  };
}

export const settings = () => currentRoute().settings;

/**
 * This view's address with some settings changed.
 * @param {Settings} changes
 */
export const addressWith = (changes) =>
  `#${currentRoute().path}${queryString({ ...settings(), ...changes })}`;

/**
 * Records settings in the address without drawing the view again, so that the focus stays where it is.
 * @param {Settings} changes
 */
export function remember(changes) {
  history.replaceState(null, "", addressWith(changes));
  document.dispatchEvent(new Event(SETTINGS_CHANGED));
}

/** @returns {Record<string, number | undefined>} How far the reader had scrolled, and how many pages each list had. */
export const place = () => history.state ?? {};

/**
 * Keeps it with this entry of the browser's history, for Back.
 * @param {Record<string, number>} changes
 */
export const keepPlace = (changes) => history.replaceState({ ...place(), ...changes }, "");

/**
 * @param {string} id
 * @param {Settings} [kept]
 */
export const articleAddress = (id, kept = {}) => `#/articles/${encodeURIComponent(id)}${queryString(kept)}`;
