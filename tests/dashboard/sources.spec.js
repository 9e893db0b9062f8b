import { expect } from "@playwright/test";
import { test } from "./server.js";

test("the demo's source is resumed, brings posts, and is removed", async ({ page, server }) => {
  const before = (await server.api("/status")).tweets;
  await page.goto("/#/sources");
  const row = page.locator(".lines li");
  await expect(row).toContainText("Paused");
  await row.getByRole("button", { name: "Resume" }).click();
  await expect(row).toContainText("Live", { timeout: 20_000 });
  await expect
    .poll(async () => (await server.api("/status")).tweets, { timeout: 20_000 })
    .toBeGreaterThan(before);
  page.on("dialog", (dialog) => dialog.accept());
  await row.getByRole("button", { name: "Remove" }).click();
  await expect(page.getByText("Nothing is collected yet.")).toBeVisible();
});

test("an instance that cannot be reached says why, and its token is not shown", async ({ page }) => {
  await page.goto("/#/sources");
  await page.getByRole("combobox").selectOption("mastodon");
  await page.getByLabel("Instance").fill("social.example");
  await page.getByLabel("Hashtags").fill("#Ferry, fog");
  await page.getByLabel("Access token").fill("very-secret");
  await page.getByRole("button", { name: "Follow" }).click();
  const row = page.locator(".lines li", { hasText: "social.example" });
  await expect(row).toContainText("#ferry");
  await expect(row).toContainText("Last error", { timeout: 20_000 });
  expect(await page.content()).not.toContain("very-secret");
});
