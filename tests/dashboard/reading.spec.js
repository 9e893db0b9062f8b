import { expect } from "@playwright/test";
import { savedCsv, test } from "./server.js";

test("the ranking shows the API's counts, and its filters live in the address", async ({ page, server }) => {
  const [top] = (await server.api("/popularity")).items;
  await page.goto("/");
  const rows = page.locator("tbody tr");
  await expect(rows.first().locator(".headline, .number")).toHaveText(
    [top.title, top.linked, top.related, top.total].map(String),
  );
  await expect(rows.first().locator(".sparkline .related").first()).toBeVisible();

  await page.getByRole("searchbox", { name: "Search" }).pressSequentially("ferry");
  await expect(rows).toHaveCount(3);
  await expect(page.getByRole("searchbox", { name: "Search" })).toBeFocused();
  await page.getByLabel("Outlet").selectOption("ledger.example");
  await page.reload();
  await expect(rows).toHaveText([/Channel buoy had drifted/]);
  expect(await savedCsv(page)).toEqual([
    expect.stringContaining("linked,related"),
    expect.stringMatching(/^ferry-buoy,/),
  ]);

  await page.goto("/#/articles?category=sports&tone=good");
  await expect(rows.filter({ hasText: "Tallowmere Rovers" })).toHaveCount(1);
  await expect(rows.filter({ hasText: "ferry" })).toHaveCount(0);
});

test("a period includes its last day, in the reader's zone, and follows into the article", async ({
  page,
  server,
}) => {
  const { total } = await server.api(
    "/articles/ferry/popularity?from=2024-05-09T21:00:00Z&to=2024-05-10T21:00:00Z",
  );
  await page.goto("/#/articles?q=aground");
  await page.getByLabel("Period").selectOption("Between dates");
  await page.getByLabel("First day").fill("2024-05-10");
  await page.getByLabel("Last day").fill("2024-05-10");
  await expect(page.locator("td.total")).toHaveText(String(total));
  await page.getByRole("link", { name: "Harbour ferry" }).click();
  await expect(page.locator(".figure .value").first()).toHaveText(String(total));
});

test("an article is reached, read and scored by keyboard", async ({ page }) => {
  await page.goto("/#/articles?q=aground");
  await expect(page.locator("tbody tr")).toHaveCount(1);
  await page.getByRole("link", { name: "Download CSV" }).press("Tab");
  await page.keyboard.press("Enter");
  await expect(page).toHaveTitle(/^Harbour ferry runs aground/);
  await expect(page.getByRole("img", { name: /tweets by hour/ })).toBeVisible();
  await expect(page.getByRole("heading", { name: /Sentiment|Top sharers/ })).toHaveCount(2);
  await expect(page.locator(".tweet mark", { hasText: "Kestrel" }).first()).toBeVisible();

  await page.getByLabel("Is this text about").fill("Everyone off the stranded ferry is safe");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await expect(page.locator("aside .badge")).toHaveText("Relevant");
  await expect(page.locator("aside mark", { hasText: "stranded" })).toBeVisible();
});

test("marks correct the count, can be taken back, and bring the ROC curves", async ({ page, server }) => {
  const labels = async () =>
    (await server.api("/articles/ferry/labels")).items
      .map((/** @type {{ relevant: boolean }} */ label) => label.relevant)
      .sort();
  const { linked } = await server.api("/articles/ferry/popularity");
  await page.goto("/#/articles/ferry?tab=linked");
  const tweet = (/** @type {string} */ hasText) => page.locator(".tweet", { hasText });
  await tweet("Good clear account").getByRole("button", { name: "Not relevant" }).click();
  await expect(page.locator(".figure", { hasText: "Linked" }).locator(".value")).toHaveText(
    String(linked - 1),
  );
  await expect(tweet("Good clear account")).toContainText("The count goes from");
  await tweet("No fuel leak").getByRole("button", { name: "Relevant", exact: true }).click();
  await expect.poll(labels).toEqual([false, true]);

  await page.getByRole("link", { name: "Matchers" }).click();
  await page.getByLabel("Method").selectOption("Naive Bayes");
  await page.getByRole("button", { name: "Train" }).click();
  await expect(page.getByRole("img", { name: /ROC curve/ })).toBeVisible();
  await page.getByRole("button", { name: "Use" }).click();
  await expect(page.getByRole("row", { name: "In use" })).toContainText("Naive Bayes");

  await page.getByRole("link", { name: "Marked" }).click();
  await tweet("Good clear account").getByRole("button", { pressed: true }).click();
  await expect.poll(labels).toEqual([true]);
});

test("topics, trends and claims each have a view and a CSV file", async ({ page, server }) => {
  const topics = (await server.api("/topics")).items;
  await page.goto("/#/topics");
  await expect(page.locator(".entry h2")).toHaveText(
    topics.map((/** @type {{ label: string }} */ topic) => topic.label),
  );
  await expect(page.getByRole("img", { name: /media focus against/ })).toBeVisible();
  expect(await savedCsv(page)).toHaveLength(topics.length + 1);

  await page.getByRole("link", { name: "Trends" }).click();
  await page.getByLabel("Coverage").selectOption("Not covered yet");
  await expect(page.locator(".trend")).toHaveText([/#BlueTide.*No article yet/]);
  expect((await savedCsv(page))[1]).toContain("#BlueTide");

  await page.getByRole("link", { name: "Verify", exact: true }).click();
  await page.getByLabel("Claim").fill("The tap water in Port Averly has been poisoned by a chemical leak");
  await page.getByRole("button", { name: "Find coverage" }).click();
  await expect(page.getByRole("heading", { name: "An article covers this claim" })).toBeVisible();
  await page.reload();
  await expect(page.locator("tbody tr").first()).toContainText("has not been poisoned");
  expect((await savedCsv(page))[1]).toMatch(/^tap-water,/);
});

test("an editor sees an article's story, moves it, and excludes a word", async ({ page, server }) => {
  const { story_id } = await server.api("/articles/ferry");
  const { story, related } = await server.api("/articles/ferry/popularity");
  const figure = (/** @type {string} */ hasText) => page.locator(".figure", { hasText }).locator(".value");
  await page.goto("/#/articles/ferry?tab=story");
  await expect(figure("Its story")).toHaveText(String(story));
  await expect(page.locator(".tweet").first()).toBeVisible();

  await page.getByRole("button", { name: "Not this story" }).click();
  await expect(page.locator("aside")).toContainText("1 article, with");
  await page.getByRole("button", { name: "Undo the move" }).click();
  await expect.poll(async () => (await server.api("/articles/ferry")).story_id).toBe(story_id);

  await page.getByText("Require or exclude words").click();
  await page.getByLabel("Never count").fill("ferry\nKestrel Point");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(figure("Related")).not.toHaveText(String(related));
  await expect
    .poll(async () => (await server.api("/articles/ferry")).exclude)
    .toEqual(["ferry", "Kestrel Point"]);
});
