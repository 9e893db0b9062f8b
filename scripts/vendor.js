// Copies the dashboard's library and fonts out of their packages, so that the server builds without Node.
// Run it as `npm ci && npm run vendor`. CI fails if the result differs from what is committed.

import { cpSync, rmSync } from "node:fs";

const TARGET = "assets/dashboard/vendor";

const font = (/** @type {string} */ name) => ({
  from: `@fontsource-variable/${name}`,
  to: name,
  files: ["LICENSE", `files/${name}-latin-wght-normal.woff2`, `files/${name}-latin-ext-wght-normal.woff2`],
});

const PACKAGES = [
  { from: "chart.js", to: "chart.js", files: ["LICENSE.md", "dist/chart.umd.min.js"] },
  font("newsreader"),
  font("public-sans"),
];

rmSync(TARGET, { recursive: true, force: true });
for (const { from, to, files } of PACKAGES) {
  for (const file of files) {
    cpSync(`node_modules/${from}/${file}`, `${TARGET}/${to}/${file.split("/").at(-1)}`);
  }
}
