// Watching the server's state, so that views can follow the counts as they change.

import { call, Problem } from "./api.js";
import { fixture } from "./dom.js";
import { counted } from "./format.js";

const CALM_MS = 5000;
const BUSY_MS = 1000;

/** @type {Record<import("./api.js").Schemas["Obstacle"], string>} */
const OBSTACLES = { index_loading: "Starting", disk_full: "Disk full", superseded: "Old release" };

/** Sent on `document`. */
export const COUNTS_CHANGED = "counts-changed";

/** @type {import("./api.js").Schemas["Status"] | undefined} */
let latest;
let timer = 0;
let announcedAt = 0;
let hasNews = false;

export const lastStatus = () => latest;

export async function refreshStatus() {
  const line = fixture("#status");
  try {
    const status = await call("get", "/status");
    hasNews ||= !!latest && (!latest.settled || latest.version !== status.version);
    latest = status;
    line.textContent = `${counted(status.articles, "article")} · ${counted(status.tweets, "tweet")}`;
    line.dataset.state = OBSTACLES[status.obstacles[0]] ?? (status.settled ? "Up to date" : "Counting");
    if (hasNews && (status.settled || Date.now() - announcedAt > CALM_MS)) announce();
    lookAgainIn(status.settled ? CALM_MS : BUSY_MS);
    return status;
  } catch (error) {
    // Looking again would ask for the key that was just declined.
    const lacksKey = error instanceof Problem && error.wantsKey;
    line.textContent = "";
    line.dataset.state = lacksKey ? "No key" : "No connection";
    if (!lacksKey) lookAgainIn(CALM_MS);
    throw error;
  }
}

/** After a write, whose effect may be counted before the next look. */
export function expectChange() {
  hasNews = true;
  lookAgainIn(0);
}

/** For what must not be asked of counts that are about to change. */
export async function countsSettled() {
  for (let tries = 0; tries < 10 && !(await refreshStatus()).settled; tries++)
    await new Promise((resolve) => setTimeout(resolve, BUSY_MS));
}

function announce() {
  hasNews = false;
  announcedAt = Date.now();
  document.dispatchEvent(new Event(COUNTS_CHANGED));
}

/** @param {number} delay */
function lookAgainIn(delay) {
  clearTimeout(timer);
  // A hidden tab gets no animation frames, so it asks nothing. A failure shows in the status line.
  timer = window.setTimeout(() => requestAnimationFrame(() => refreshStatus().catch(() => {})), delay);
}
