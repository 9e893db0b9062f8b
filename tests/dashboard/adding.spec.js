import { once } from "node:events";
import { createServer } from "node:http";
import { expect } from "@playwright/test";
import { test } from "./server.js";

test.use({ settings: { NEWSECHO_ALLOW_PRIVATE_HOSTS: "127.0.0.1" } });

test("an empty server leads from a first article and file to a count", async ({ page }) => {
  await page.goto("/");
  await page.getByRole("link", { name: "Add articles and tweets" }).click();
  await page.getByLabel("Article’s address").fill("https://news.example/tram");
  await page.getByText("Give the text yourself").click();
  await page.getByLabel("Headline").fill("Tram line opens");
  await page.getByLabel("Text", { exact: true }).fill("The first tram ran on Monday.");
  await page.getByRole("button", { name: "Add article" }).click();
  await expect(page.getByText("Saved: Tram line opens")).toBeVisible();

  const lines = [
    '{"id": "1", "text": "At last https://news.example/tram"}',
    '{"id": "2"}',
    '{"id": "3", "text": "Soup"}',
  ];
  await page
    .getByLabel("Choose files")
    .setInputFiles({ name: "day.jsonl", mimeType: "text/plain", buffer: Buffer.from(lines.join("\n")) });
  await expect(page.locator(".report .value")).toHaveText(["2", "0", "0", "1"]);
  await expect(page.locator(".report td")).toHaveText(["2", /text/]);

  await page.getByRole("link", { name: "Articles", exact: true }).click();
  await expect(page.locator("td.number")).toHaveText(["1", "0", "1"]);
});

test("an upload says how many tweets have no date, and can be taken back", async ({ page, server }) => {
  await page.goto("/#/add");
  await page
    .getByLabel("Choose files")
    .setInputFiles({ name: "day.csv", mimeType: "text/csv", buffer: Buffer.from("id,text\n1,Tram\n2,Soup") });
  await expect(page.locator(".report")).toContainText("With no date: 2 tweets");
  expect((await server.api("/uploads")).items[0].name).toBe("day.csv");
  page.once("dialog", (dialog) => dialog.accept());
  await page.getByRole("button", { name: "Take this upload back" }).click();
  await expect(page.locator(".report")).toContainText("2 removed");
  expect((await server.api("/status")).tweets).toBe(0);
});

test("a file with nothing to save says why", async ({ page }) => {
  await page.goto("/#/add");
  await page
    .getByLabel("Choose files")
    .setInputFiles({ name: "bad.jsonl", mimeType: "text/plain", buffer: Buffer.from('{"id": "1"}') });
  await expect(page.getByRole("alert")).toContainText("line 1");
});

test("a feed is followed, brings its articles, and is unfollowed", async ({ page, server }) => {
  const item = "<item><title>Tram line opens</title><link>http://127.0.0.1:PORT/tram</link></item>";
  const outlet = createServer((request, response) =>
    response.end(
      `<rss version="2.0"><channel>${item.replace("PORT", String(request.socket.localPort))}</channel></rss>`,
    ),
  );
  await once(outlet.listen(0, "127.0.0.1").unref(), "listening");
  await page.goto("/#/add");
  await page
    .getByLabel("Address of a site")
    .fill(`http://127.0.0.1:${Object(outlet.address()).port}/rss.xml`);
  await page.getByRole("button", { name: "Follow feed" }).click();
  await expect(page.locator(".lines li")).toContainText("1 article");
  await page.getByRole("button", { name: "Unfollow" }).click();
  await expect(page.getByText("No feed is followed yet.")).toBeVisible();
  expect((await server.api("/articles")).items).toHaveLength(1);
});

test("a long list is read a page at a time", async ({ page, server }) => {
  await server.api(
    "/articles/batch",
    Array.from({ length: 30 }, (_, at) => ({ url: `https://news.example/${at}`, title: `Story ${at}` })),
  );
  await page.goto("/");
  await expect(page.locator("tbody tr")).toHaveCount(25);
  await page.getByRole("button", { name: "Show more" }).click();
  await expect(page.locator("td.rank").last()).toHaveText("30");
  await expect(page.getByRole("button", { name: "Show more" })).toBeHidden();
});
