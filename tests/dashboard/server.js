// Each test gets the real program with its own private Postgres, and a page that must raise no error.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base, expect } from "@playwright/test";

const KEY = "the-key-of-a-desk-in-the-browser-tests";

/**
 * @param {string} folder
 * @param {string} address
 * @param {Record<string, string>} settings
 */
async function launch(folder, address, settings) {
  const options = ["serve", "--listen", address, "--encoder", "none", "--data-dir", folder];
  const { PATH, HOME, NEWSECHO_POSTGRES_BIN } = process.env;
  const child = spawn("target/debug/newsecho", options, {
    env: { PATH, HOME, NEWSECHO_POSTGRES_BIN, ...settings },
  });
  const exited = once(child, "exit");
  let log = "";
  /** @type {string} */
  const url = await new Promise((resolve, reject) => {
    exited.then(() => reject(new Error(`the server exited:\n${log}`)), reject);
    child.stderr.on("data", (text) => {
      log += text;
      const [, address] = log.match(/listening on (http:\S+)\s/) ?? [];
      if (address) resolve(address);
    });
  });
  async function end() {
    child.kill();
    await exited;
  }
  return { url, end };
}

/** @param {Record<string, string>} settings */
async function start(settings) {
  const folder = mkdtempSync(join(tmpdir(), "newsecho-test-"));
  // As root, Postgres runs as another user, who must pass through.
  chmodSync(folder, 0o711);
  let running = await launch(folder, "127.0.0.1:0", settings);
  const { url } = running;
  const headers = {
    authorization: `Bearer ${settings.NEWSECHO_ADMIN_KEY}`,
    "content-type": "application/json",
  };

  /** @type {(path: string, body?: unknown, method?: string) => Promise<any>} Posts, if there is a body. */
  async function api(path, body, method = body ? "POST" : "GET") {
    const response = await fetch(url + path, {
      method,
      headers,
      body: JSON.stringify(body),
    });
    const text = await response.text();
    expect(response.ok, text).toBe(true);
    return JSON.parse(text || "null");
  }

  const settle = () => expect.poll(async () => (await api("/status")).settled).toBe(true);
  async function restartWith(/** @type {Record<string, string>} */ more) {
    await running.end();
    running = await launch(folder, new URL(url).host, { ...settings, ...more });
  }
  /** @param {string} scope */
  const makeKey = (scope) =>
    execFileSync("target/debug/newsecho", ["keys", "create", "--scope", scope, "--data-dir", folder], {
      encoding: "utf8",
    }).trim();
  async function stop() {
    await running.end();
    rmSync(folder, { recursive: true, force: true });
  }
  return { url, api, settle, restartWith, makeKey, stop };
}

/** @typedef {{ settings: Record<string, string>, hasKeys: boolean, server: Awaited<ReturnType<typeof start>> }} Fixtures */

export const test = base.extend(
  /** @type {import("@playwright/test").Fixtures<Fixtures, object, import("@playwright/test").PlaywrightTestArgs & import("@playwright/test").PlaywrightTestOptions>} */ ({
    settings: [{ NEWSECHO_DEMO: "true" }, { option: true }],
    hasKeys: [false, { option: true }],
    server: async ({ settings, hasKeys }, use) => {
      const server = await start({ ...(hasKeys && { NEWSECHO_ADMIN_KEY: KEY }), ...settings });
      // Its posts would move the counts that tests look at.
      if (settings.NEWSECHO_DEMO) await server.api("/sources/1", { enabled: false }, "PATCH");
      await server.settle();
      await use(server);
      await server.stop();
    },
    baseURL: ({ server }, use) => use(server.url),
    page: async ({ page, hasKeys }, use) => {
      if (hasKeys)
        await page.addInitScript(
          (key) => sessionStorage.getItem("newsecho-key") ?? sessionStorage.setItem("newsecho-key", key),
          KEY,
        );
      /** @type {string[]} */
      const errors = [];
      page.on("pageerror", (error) => errors.push(error.message));
      // A breach of the content security policy shows here. So does each 4xx, which tests cause on purpose.
      page.on("console", (message) => {
        if (message.type() === "error" && !message.text().includes("status of 4"))
          errors.push(message.text());
      });
      await use(page);
      expect(errors).toEqual([]);
    },
  }),
);

/**
 * The lines of the file that the view's CSV link saves.
 * @param {import("@playwright/test").Page} page
 */
export async function savedCsv(page) {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", { name: "Download CSV" }).click(),
  ]);
  const chunks = await (await download.createReadStream()).toArray();
  return Buffer.concat(chunks).toString().trim().split("\r\n");
}
