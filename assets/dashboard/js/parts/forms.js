// Fields, and forms and buttons that show what became of a request.

import { fill, h } from "../dom.js";
import { problem } from "./page.js";

/** @typedef {import("../dom.js").Content} Content */

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export const field = (label, control) => h("label", "field", h("span", "", label), control);

/**
 * @param {string} name
 * @param {string[][]} options Each a value and its label.
 * @param {string} [chosen]
 */
export function select(name, options, chosen) {
  const option = (/** @type {string[]} */ [value, label]) =>
    new Option(label, value, false, value === chosen);
  return h("select", { name }, options.map(option));
}

/**
 * @param {HTMLFormElement} form
 * @returns {Record<string, string | undefined>} An empty field is undefined.
 */
export const valuesOf = (form) =>
  Object.fromEntries(
    [...new FormData(form)].map(([name, value]) => [name, String(value).trim() || undefined]),
  );

/** Where the result of an action is shown, and read out. */
export const outcome = () => h("div", { class: "outcome stack", "aria-live": "polite" });

/**
 * Runs an action, unless the last one is still running.
 * @param {HTMLElement} result
 * @param {() => Promise<Content | void>} action
 */
export async function attempt(result, action) {
  if (result.ariaBusy) return;
  result.ariaBusy = "true";
  fill(result, (await action().catch(problem)) ?? null);
  result.ariaBusy = null;
}

/** @type {WeakMap<HTMLElement, Promise<unknown>>} */
const latestQuestions = new WeakMap();

/**
 * For a request that changes nothing: a later one takes the place of one that is still running.
 * @type {typeof attempt}
 */
export async function ask(result, question) {
  const answer = question().catch(problem);
  latestQuestions.set(result, answer);
  result.ariaBusy = "true";
  const content = await answer;
  if (latestQuestions.get(result) !== answer) return;
  fill(result, content ?? null);
  result.ariaBusy = null;
}

/**
 * @param {Content[]} fields
 * @param {string} verb On the button.
 * @param {(values: ReturnType<typeof valuesOf>) => Promise<Content | void>} action
 */
export function actionForm(fields, verb, action, run = attempt) {
  const result = outcome();
  const form = h("form", "stack", ...fields, h("p", "", h("button", "primary", verb)), result);
  const submit = () => run(result, () => action(valuesOf(form)));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
  return { form, submit };
}
