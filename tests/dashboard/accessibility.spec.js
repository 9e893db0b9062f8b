import { AxeBuilder } from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { test } from "./server.js";

const VIEWS = [
  "articles",
  "articles/ferry",
  "articles/ferry?tab=matchers",
  "articles/ferry?tab=embed",
  "articles/ferry?tab=spread",
  "articles/ferry?tab=check",
  "stories",
  "search",
  "alerts",
  "verify?ask=which&text=ferry+aground",
  "topics",
  "trends",
  "verify?text=ferry+aground",
  "add",
  "sources",
];

for (const [colorScheme, width] of /** @type {const} */ ([
  ["light", 1280],
  ["dark", 360],
])) {
  test(`every view fits ${width} pixels and passes axe's rules in ${colorScheme} mode`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    for (const view of VIEWS) {
      await page.goto(`/#/${view}`);
      await expect(page.getByRole("link", { name: "Download CSV" }).first()).toBeVisible();
      await expect(page.locator("[aria-busy]")).toHaveCount(0);
      await expect(page.getByRole("alert")).toHaveCount(0);
      expect(await page.evaluate(() => document.documentElement.scrollWidth), view).toBeLessThanOrEqual(
        width,
      );
      const { violations } = await new AxeBuilder({ page }).analyze();
      expect(violations.map(({ id, nodes }) => `${view}: ${id} at ${nodes[0].html}`)).toEqual([]);
    }
  });
}
