import { expect } from "@playwright/test";
import { test } from "./server.js";

test.use({ settings: {} });

test("an expired tweet still counts, and its mark is listed without its text", async ({ page, server }) => {
  const url = "https://news.example/tram";
  await server.api("/articles", { id: "tram", url, title: "Tram line opens" });
  await server.api("/tweets", [{ id: "1", text: `At last ${url}`, created_at: "2024-05-10T09:00:00Z" }]);
  await server.api("/articles/tram/labels", { labels: [{ tweet: "1", relevant: true }] });
  await server.restartWith({ NEWSECHO_EXPIRE_AFTER: "30days" });
  await expect.poll(async () => (await server.api("/status")).tweets).toBe(0);
  await page.goto("/#/articles/tram?tab=marked");
  await expect(page.locator(".figures").first()).toContainText("1 expired");
  await expect(page.locator(".tweet")).toContainText("This tweet has expired.");
});
