// The figures stay true, and the place is kept, while an editor works.

import { expect } from "@playwright/test";
import { savedCsv, test } from "./server.js";

test("a spot check counts every mark, saves what it shows, and ends with its matcher", async ({
  page,
  server,
}) => {
  await page.goto("/#/articles/ferry?tab=check");
  await expect(page.getByText("No precision yet")).toBeVisible();
  await expect(page.locator(".tweet")).toHaveCount(20);
  for (const [at, card] of (await page.locator(".tweet").all()).entries()) {
    await card.getByRole("button", { name: at < 14 ? "Relevant" : "Not relevant", exact: true }).dblclick();
    await expect(page.getByText(`${at + 1} of 20 marked`)).toBeVisible();
  }
  await expect(page.locator(".verdict")).toHaveText(/About 70% .* 48% to 85%, by 20 marked/);
  expect((await savedCsv(page)).filter((line) => line.endsWith('"false"'))).toHaveLength(6);
  await server.api("/articles/ferry/matchers", { method: "similarity" });
  await expect(page.getByText("No precision yet")).toBeVisible();
});

test("a list follows a colleague's marks, and keeps one's own under the focus", async ({ page, server }) => {
  await page.goto("/#/articles/ferry?tab=linked");
  const [mine, theirs] = [0, 1].map((at) => page.locator(".tweet").nth(at));
  const [id, text] = [await theirs.getAttribute("data-row"), await mine.locator(".text").innerText()];
  await mine.getByRole("button", { name: "Not relevant" }).click();
  await server.api("/articles/ferry/labels", { labels: [{ tweet: id, relevant: false }] });
  await expect(theirs).not.toHaveAttribute("data-row", String(id));
  await expect(mine.locator(".text")).toHaveText(text);
  await expect(mine.getByRole("button", { name: "Not relevant", pressed: true })).toBeFocused();
});

test("of two claims in quick succession, the second gets the verdict", async ({ page }) => {
  /** @type {import("@playwright/test").Route[]} */
  const held = [];
  await page.route(/verify\?text=ferry/, (route) => held.push(route));
  await page.goto("/#/verify");
  for (const claim of ["ferry aground off Kestrel Point", "A volcano has erupted on the moon"]) {
    await page.getByLabel("Claim").fill(claim);
    await page.getByRole("button", { name: "Find coverage" }).click();
  }
  await expect(page.locator(".verdict")).toContainText("volcano");
  await Promise.all([page.waitForEvent("requestfinished"), held[0].continue()]);
  await expect(page.locator(".verdict")).toContainText(/No article covers.*volcano/);
});

test("Back finds the rows and the place, and links keep the period with its zone", async ({
  page,
  server,
}) => {
  const filler = (/** @type {unknown} */ _, /** @type {number} */ at) => ({
    url: `https://news.example/${at}`,
    title: `Filler ${at}`,
  });
  await server.api("/articles/batch", Array.from({ length: 30 }, filler));
  await page.goto("/");
  await page.getByRole("button", { name: "Show more" }).click();
  await expect(page.locator("tbody tr")).toHaveCount(46);
  await page.locator("tbody .headline").nth(40).click();
  await expect(page.getByRole("link", { name: "Linked" })).toBeVisible();
  await page.goBack();
  await expect(page.locator("tbody .headline").nth(40)).toBeInViewport();

  await page.goto("/#/articles/ferry");
  await page.getByLabel("Period").selectOption("Between dates");
  await page.getByLabel("Last day").fill("2020-01-01");
  await expect(page.getByText("There is no related tweet in this period.")).toBeVisible();
  for (const name of ["Linked", "Topics"])
    await expect(page.getByRole("link", { name, exact: true })).toHaveAttribute(
      "href",
      /(?=.*last=2020-01-01).*tz=Europe%2FIstanbul/,
    );
});

test("the focus stays in the list after Hide, and a trend with no history claims no growth", async ({
  page,
  server,
}) => {
  await page.goto("/#/articles/ferry?tab=embed");
  await page.getByRole("button", { name: "Hide" }).first().click();
  await expect(page.getByRole("button", { name: "Show again" })).toBeVisible();
  await expect(page.getByRole("button", { name: "Hide" }).first()).toBeFocused();

  const early = (/** @type {unknown} */ _, /** @type {number} */ at) => ({
    id: `e${at}`,
    text: `#Zeppelin number ${at}`,
    author: `a${at}`,
    created_at: "2020-01-01T12:00:00Z",
  });
  await server.api("/tweets", Array.from({ length: 20 }, early));
  await page.goto("/#/trends?period=dates&first=2020-01-01&last=2020-01-01");
  await expect(page.locator(".trend")).toContainText("No baseline yet");
  await page.getByText("All 20 tweets").click();
  await page.getByRole("button", { name: "Show more" }).click();
  await expect(page.locator(".tweet")).toHaveCount(20);
});

test("a mistyped key leaves the one that works", async ({ page, server, hasKeys }) => {
  test.skip(!hasKeys, "an open server asks for none");
  await page.goto("/#/articles/ferry");
  await page.evaluate((key) => sessionStorage.setItem("newsecho-key", key), server.makeKey("read"));
  await page.getByRole("button", { name: "Not relevant" }).first().click();
  await page.getByLabel("Key", { exact: true }).fill("wrong");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog")).toContainText("unknown or revoked");
  await page.getByRole("button", { name: "Cancel" }).click();
  await page.getByRole("link", { name: "Articles", exact: true }).click();
  await expect(page.locator("tbody tr")).toHaveCount(16);
});
