// Draws the view that the address names.

import { fill, fixture, h } from "./dom.js";
import { heading } from "./parts/page.js";
import { region } from "./parts/region.js";
import { currentRoute } from "./route.js";
import { refreshStatus } from "./status.js";
import { addView } from "./views/add/page.js";
import { articleView } from "./views/article/page.js";
import { articlesView } from "./views/articles.js";
import { sourcesView } from "./views/sources.js";
import { topicsView } from "./views/topics/page.js";
import { trendsView } from "./views/trends.js";
import { verifyView } from "./views/verify.js";
import { welcomeView } from "./views/welcome.js";

const SECTIONS = new Map([
  ["articles", articlesView],
  ["topics", topicsView],
  ["trends", trendsView],
  ["verify", verifyView],
  ["add", addView],
  ["sources", sourcesView],
]);

async function view() {
  const status = await refreshStatus();
  const { section, id } = currentRoute();
  if (section === "articles" && id) return articleView(decodeURIComponent(id));
  if (!["add", "sources"].includes(section) && status.articles + status.tweets === 0) return welcomeView();
  const missing = () => heading("No such page", h("a", { href: "#/" }, "See the articles"));
  return (SECTIONS.get(section || "articles") ?? missing)();
}

function draw() {
  const here = `#/${currentRoute().section || "articles"}`;
  for (const link of fixture("nav").querySelectorAll("a"))
    link.ariaCurrent = link.hash === here ? "page" : null;
  fill(fixture("main"), region(view));
}

addEventListener("hashchange", () => {
  draw();
  fixture("main").focus({ preventScroll: true });
  scrollTo(0, 0);
});
draw();
