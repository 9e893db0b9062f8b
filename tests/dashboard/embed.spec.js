import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { expect } from "@playwright/test";
import { test } from "./server.js";

const EMBED = "/embed?limit=3&url=https://news.example/2024/ferry-aground";

test.use({ settings: { NEWSECHO_DEMO: "true", NEWSECHO_ALLOW_ORIGIN: "*" } });

test("an editor hides a post from the embed, and shows it again", async ({ page, server }) => {
  const best = async () => (await server.api(EMBED)).posts[0].id;
  const first = await best();
  await page.goto("/#/articles/ferry?tab=embed");
  const cards = page.locator(".tweet .text");
  const text = await cards.first().innerText();
  await page.getByRole("button", { name: "Hide" }).first().click();
  await expect(cards.last()).toHaveText(text);
  await expect(cards.first()).not.toHaveText(text);
  expect(await best()).not.toBe(first);
  await page.getByRole("button", { name: "Show again" }).click();
  await expect(page.getByText("No post is hidden.")).toBeVisible();
  expect(await best()).toBe(first);
});

test("an editor features a post, and it leads until they stop", async ({ page, server }) => {
  const order = async () => (await server.api(EMBED)).posts.map((/** @type {any} */ post) => post.id);
  const before = await order();
  await page.goto("/#/articles/ferry?tab=embed");
  await page.getByRole("button", { name: "Feature", exact: true }).nth(2).click();
  const stop = page.locator(".tweet").first().getByRole("button", { name: "Stop featuring" });
  await expect(stop).toBeVisible();
  expect(await order()).toEqual([before[2], before[0], before[1]]);
  await stop.click();
  await expect(stop).toBeHidden();
  expect(await order()).toEqual(before);
});

test("the example news page shows the embed and scores a comment, from another origin", async ({
  page,
  server,
}) => {
  const site = createServer((request, response) => {
    const [file, type] = request.url === "/echo.js" ? ["echo.js", "javascript"] : ["index.html", "html"];
    const source = readFileSync(`examples/news_page/${file}`, "utf8");
    response.setHeader("content-type", `text/${type}`);
    response.end(source.replace(/data-server="[^"]*"/, `data-server="${server.url}"`));
  });
  await once(site.listen(0, "127.0.0.1").unref(), "listening");
  const { total, linked, posts } = await server.api(EMBED);
  await page.goto(`http://127.0.0.1:${Object(site.address()).port}/`);
  await expect(page.locator("#echo h2")).toHaveText(
    `Posts about this story: ${total} (${linked} with a link)`,
  );
  await expect(page.locator("blockquote")).toContainText([0, 1, 2].map((at) => posts[at].text));

  for (const [comment, verdict] of [
    ["Glad that everyone got off the ferry at Kestrel Point", "That is on topic."],
    ["Does anyone have a recipe for lentil soup?", "That seems to be about something else."],
  ]) {
    await page.getByLabel("Your comment").fill(comment);
    await page.getByRole("button", { name: "Is it on topic?" }).click();
    await expect(page.locator("output")).toHaveText(verdict);
  }
});
