// A desk's daily questions, and looking after its articles and alerts.

import { once } from "node:events";
import { createServer } from "node:http";
import { expect } from "@playwright/test";
import { savedCsv, test } from "./server.js";

test("stories, search, spread, drafts and a text's article each have an answer", async ({ page, server }) => {
  const [story] = (await server.api("/stories?sort=total")).items;
  await page.goto("/#/stories");
  await expect(page.locator(".entry").first()).toContainText(`${story.total} tweets`);
  await expect(page.locator(".entry").first().getByText("Most linked")).toBeVisible();

  await page.getByRole("link", { name: "Search" }).click();
  await page.getByLabel("Words").fill("buoy");
  await expect(page.locator(".tweet", { hasNotText: /buoy/i })).toHaveCount(0);
  expect((await savedCsv(page))[1]).toMatch(/buoy/i);

  const { posts } = await server.api("/articles/ferry/spread");
  await page.goto("/#/articles/ferry?tab=spread");
  await expect(page.locator(".tweet").first()).toContainText(`${posts[0].reposts} repost`);

  await page.goto("/#/verify?ask=which&text=Everyone+is+off+the+ferry+that+ran+aground+at+Kestrel+Point");
  await expect(page.locator(".verdict h2")).toContainText(/It is about .*ferry/i);
  await page.getByRole("link", { name: "Try a draft" }).click();
  await page.getByLabel("Headline").fill("Night tram derails on Larkspur Viaduct");
  await page
    .getByLabel("Texts to score")
    .fill("A night tram has derailed on Larkspur Viaduct\nSoup for lunch");
  await page.getByRole("button", { name: "Score" }).click();
  await expect(page.locator("td .badge")).toHaveText(["Relevant", "Not relevant"]);
});

test.describe("on an empty server", () => {
  test.use({ settings: { NEWSECHO_ALLOW_PRIVATE_HOSTS: "127.0.0.1" } });

  /** @param {import("node:http").RequestListener} answer */
  async function site(answer) {
    const server = createServer(answer);
    await once(server.listen(0, "127.0.0.1").unref(), "listening");
    return `http://127.0.0.1:${Object(server.address()).port}`;
  }

  test("a dead address says so, is fetched again, and can be edited and deleted", async ({ page }) => {
    let statusCode = 404;
    const url = await site((_, response) =>
      response.writeHead(statusCode).end("<title>Its own</title><p>The first tram ran on Monday."),
    );
    await page.goto("/#/add");
    await page.getByLabel("Article’s address").fill(`${url}/tram`);
    await page.getByText("Give the text yourself").click();
    await page.getByLabel("Headline").fill("Tram line opens");
    await page.getByRole("button", { name: "Add article" }).click();
    await expect(page.locator(".verdict")).toContainText("status 404");
    statusCode = 200;
    await page.getByRole("button", { name: "Fetch it again" }).click();
    await expect(page.locator(".verdict")).toHaveText("Saved: Tram line opens");

    await page.getByRole("link", { name: "Tram line opens" }).click();
    await page.getByText("Edit or delete the article").click();
    await page.getByLabel("Headline").fill("Tram line is open");
    await page.getByRole("button", { name: "Save the article" }).click();
    await expect(page.locator("h1")).toHaveText("Tram line is open");
    const address = page.url();
    page.on("dialog", (dialog) => dialog.accept());
    await page.getByRole("button", { name: "Delete the article" }).click();
    await expect(page.getByText("This server is empty")).toBeVisible();
    await page.goto(address);
    await expect(page.getByRole("alert")).toHaveText("There is no such article. It may have been deleted.");
  });

  test("the welcome gives way to data, and an upload keeps its report but not its options", async ({
    page,
    server,
  }) => {
    await page.goto("/");
    await expect(page.getByText("This server is empty")).toBeVisible();
    await server.api("/articles", { url: "https://news.example/tram", title: "Tram line opens" });
    await expect(page.locator("tbody tr")).toHaveCount(1);

    await page.getByRole("link", { name: "Add", exact: true }).click();
    await page.getByText("If a file is misread").click();
    await page.getByLabel("Columns with unusual names").fill("text:Said");
    await page
      .getByLabel("Choose files")
      .setInputFiles({ name: "day.csv", mimeType: "text/csv", buffer: Buffer.from("Said,Mood\nTram,good") });
    await expect(page.getByLabel("Columns with unusual names")).toBeEmpty();
    await page.getByRole("link", { name: "Search" }).click();
    await page.goBack();
    await expect(page.locator(".report")).toContainText(/as CSV.*Not read: Mood/);
  });

  test("an alert is made, and its test says what the webhook answered", async ({ page }) => {
    const answers = [404, 200];
    const url = await site((_, response) =>
      response.writeHead(answers.shift() ?? 200).end("channel_not_found"),
    );
    await page.goto("/#/alerts");
    await page.getByLabel("Webhook’s address").fill(url);
    await page.getByRole("button", { name: "Make the alert" }).click();
    await page.getByRole("button", { name: "Test" }).click();
    await expect(page.getByRole("alert")).toContainText("404: channel_not_found");
    await page.getByRole("button", { name: "Pause" }).click();
    await expect(page.getByRole("button", { name: "Resume" })).toBeFocused();
  });
});
