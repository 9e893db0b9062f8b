// Times for which a source has no posts.

import { dateAndTime, named } from "../format.js";
import { note } from "./page.js";

/** @param {import("../api.js").Schemas["Gap"]} gap */
export const gapNote = ({ platform, from, to }) =>
  note(`${named(platform)} posts are missing from ${dateAndTime(from)} to ${dateAndTime(to)}.`);
