// Numbers, times and names as a reader expects them.

const LOCALE = "en-GB";

/** @param {number | null | undefined} value */
export const number = (value) => value?.toLocaleString(LOCALE, { maximumFractionDigits: 1 }) ?? "–";

/** @param {number} share */
export const percent = (share) =>
  share.toLocaleString(LOCALE, { style: "percent", maximumSignificantDigits: share < 0.1 ? 2 : undefined });

/** @param {number | null | undefined} value */
export const score = (value) => value?.toFixed(2) ?? "–";

/**
 * @param {number} value
 * @param {string} noun
 */
export const counted = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

/** @param {Intl.DateTimeFormatOptions} options */
function timeFormat(options) {
  const format = new Intl.DateTimeFormat(LOCALE, options);
  return (/** @type {string} */ time) => format.format(new Date(time));
}

export const date = timeFormat({ dateStyle: "medium" });
/** @type {(from: string, to: string) => string} */
export const dates = (from, to) =>
  new Intl.DateTimeFormat(LOCALE, { dateStyle: "medium" }).formatRange(new Date(from), new Date(to));
export const dateAndTime = timeFormat({ dateStyle: "medium", timeStyle: "short" });
export const dayAndHour = timeFormat({ day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" });

/** @param {string} code Such as `food_and_drink`. */
export function named(code) {
  const words = code.replaceAll("_", " ").replace(/^(tv|svm)\b/, (initials) => initials.toUpperCase());
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** @param {string} address */
export const shortAddress = (address) => address.replace(/^https?:\/\/(www\.)?/i, "");

export const ZONE = new Intl.DateTimeFormat().resolvedOptions().timeZone;

const LANGUAGES = new Intl.DisplayNames("en", { type: "language" });

/** @param {string} code */
export const languageName = (code) => (code.length === 2 ? (LANGUAGES.of(code) ?? code) : named(code));
