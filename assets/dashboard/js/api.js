// The public API. Paths, parameters and replies are type-checked against its OpenAPI document.

import { askForKey, authorization, keepKey } from "./key.js";
import { inDeskWords } from "./wording.js";

/** @typedef {import("openapi").components["schemas"]} Schemas */
/** @typedef {import("openapi").paths} Paths */
/** @typedef {Record<string, string | number | boolean | null | undefined>} Query */
/** @typedef {"get" | "post" | "put" | "patch" | "delete"} Method */

/**
 * @template Operation
 * @typedef {Operation extends { responses: infer All }
 *   ? All[keyof All & (200 | 201 | 202)] extends { content: { "application/json": infer Json } } ? Json : void
 *   : never} Reply
 */

/**
 * @template Operation
 * @typedef {object} Options
 * @property {Operation extends { parameters: { path: infer Named } } ? Named : never} [path]
 * @property {Operation extends { parameters: { query?: infer Known } }
 *   ? { [Name in keyof Known]?: Query[string] } : never} [query]
 * @property {Operation extends { requestBody: { content: { "application/json": infer Json } } } ? Json : never} [body]
 */

/** A failed request, with the server's own explanation. */
export class Problem extends Error {
  /** @param {Schemas["Problem"] | null} problem */
  constructor(problem) {
    super(
      problem ? inDeskWords(problem) : "The server did not answer. Check that it is running, and try again.",
    );
    this.code = problem?.code;
    this.wantsKey =
      problem?.status === 401 || (problem?.status === 403 && "authorization" in authorization());
  }
}

/** @param {Query} query Values that are missing or empty are left out. */
export function queryString(query) {
  const given = Object.entries(query).filter(([, value]) => (value ?? "") !== "");
  return given.length ? `?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}` : "";
}

/**
 * Relative, so that the dashboard also works under a proxy's prefix.
 * @param {keyof Paths} route
 * @param {{ path?: unknown, query?: unknown }} options
 */
export function address(route, { path, query }) {
  const filled = route.replace(/{(\w+)}/g, (_, name) => encodeURIComponent(Object(path)[name]));
  return `.${filled}${queryString(Object(query))}`;
}

/**
 * Sends a request until a key lets it in, or the user declines to give one.
 * @param {(headers: Record<string, string>) => Promise<Response>} send
 */
export async function authorized(send) {
  for (let isFirst = true; ; isFirst = false) {
    const headers = authorization();
    const response = await send(headers).catch(() => Promise.reject(new Problem(null)));
    if (response.ok) {
      keepKey(headers);
      return response;
    }
    const problem = new Problem(await response.json().catch(() => null));
    if (!problem.wantsKey) throw problem;
    if (await askForKey(headers, problem.message)) continue;
    // It only went out while another request was trying a key that has now been dropped.
    if (!isFirst || headers.authorization === authorization().authorization) throw problem;
  }
}

/**
 * @template {Method} Verb
 * @template {keyof Paths} Route
 * @param {Verb} method
 * @param {Route} route
 * @param {Options<Paths[Route][Verb]>} [options]
 * @returns {Promise<Reply<Paths[Route][Verb]>>}
 */
export async function call(method, route, options = {}) {
  const response = await authorized((headers) =>
    fetch(address(route, options), {
      method: method.toUpperCase(),
      // The embed may be cached for a minute, but an editor must see a change at once.
      cache: "no-cache",
      headers: { ...headers, "content-type": "application/json" },
      body: JSON.stringify(options.body),
    }),
  );
  return JSON.parse((await response.text()) || "null");
}

/**
 * Unlike `fetch`, XMLHttpRequest says how much of a body it has sent.
 * @param {string} target
 * @param {File} file
 * @param {(bytes: number) => void} onProgress
 * @returns {Promise<Schemas["UploadReport"]>}
 */
export async function upload(target, file, onProgress) {
  const response = await authorized(
    (headers) =>
      new Promise((resolve, reject) => {
        const request = new XMLHttpRequest();
        request.open("POST", target);
        for (const [name, value] of Object.entries(headers)) request.setRequestHeader(name, value);
        request.upload.onprogress = (event) => onProgress(event.loaded);
        request.onload = () => resolve(new Response(request.responseText, { status: request.status }));
        request.onerror = reject;
        request.send(file);
      }),
  );
  return response.json();
}
