import { expect } from "@playwright/test";
import { savedCsv, test } from "./server.js";

const MARKUP = '<img src=x onerror="document.title=1"><b>bold</b> javascript:void(0)';

test("markup in a tweet, title, handle or id stays text, and only web addresses become links", async ({
  page,
  server,
}) => {
  const [id, url, title] = ["a/b?c#<i>%", "https://news.example/markup", `Zeppelin mooring ${MARKUP}`];
  await server.api("/articles", { id, url, title });
  await server.api("/tweets", [
    { id: "<u>/1", text: `${title} ${url}`, author: "<b>me</b>", permalink: "javascript:void(0)" },
  ]);
  await server.settle();

  /** @param {string} where */
  async function expectText(where) {
    await expect(page.locator(where, { hasText: MARKUP }).first()).toBeAttached();
    await expect(page.locator("main :is(img, b, u, script)")).toHaveCount(0);
    const schemes = await page
      .locator("main a")
      .evaluateAll((links) => links.map((link) => Object(link).protocol));
    expect(schemes.filter((scheme) => !/^https?:$/.test(scheme))).toEqual([]);
  }

  await page.goto("/#/articles?q=zeppelin");
  await expectText(".headline");
  await page.getByRole("link", { name: "Zeppelin" }).click();
  await page.getByRole("link", { name: "Linked" }).click();
  await expectText(".tweet .text");
  await expect(page.locator(".tweet .author")).toHaveText("@<b>me</b>");
  await expect(page.locator(".tweet a")).toHaveAttribute("href", url);
  await page.goto("/#/topics");
  await expectText("blockquote");
  await page.goto(`/#/verify?${new URLSearchParams({ text: title })}`);
  await expectText(".headline");
});

test.describe("with keys", () => {
  const KEY = "a-key-for-the-browser-tests";
  test.use({ settings: { NEWSECHO_DEMO: "true", NEWSECHO_ADMIN_KEY: KEY } });

  test("a key is asked for until it is right, reaches CSV files, and can be forgotten", async ({ page }) => {
    /** @type {string[]} */
    const addresses = [];
    page.on("request", (request) => addresses.push(request.url()));
    const give = async (/** @type {string} */ key) => {
      await page.getByLabel("Key", { exact: true }).fill(key);
      await page.keyboard.press("Enter");
    };
    await page.goto("/");
    await page.getByRole("button", { name: "Cancel" }).click();
    await page.getByRole("button", { name: "Try again" }).click();
    await give("wrong");
    await expect(page.getByRole("dialog")).toContainText("unknown or revoked");
    await give(KEY);
    await expect(page.locator("tbody tr")).toHaveCount(16);
    await page.reload();
    expect(await savedCsv(page)).toHaveLength(17);
    expect(addresses.filter((address) => address.includes(KEY))).toEqual([]);
    await page.getByRole("button", { name: "Forget my key" }).click();
    await expect(page.getByRole("dialog")).toBeVisible();
  });
});
