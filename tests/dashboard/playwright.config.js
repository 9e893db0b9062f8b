import { execSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

export default defineConfig({
  outputDir: "../../target/playwright",
  projects: [
    { name: "open" },
    {
      name: "with keys",
      testMatch: /(desk|working|accessibility)\.spec/,
      use: /** @type {object} */ ({ hasKeys: true }),
    },
  ],
  workers: 1,
  forbidOnly: true,
  reporter: "list",
  timeout: 120_000,
  expect: { timeout: 20_000 },
  use: {
    timezoneId: "Europe/Istanbul",
    launchOptions: {
      executablePath: process.env.CHROMIUM ?? execSync("command -v chromium", { encoding: "utf8" }).trim(),
      args: ["--disable-gpu", "--disable-quic"],
    },
  },
});
