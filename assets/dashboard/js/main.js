// Draws the view that the address names.

import { queryString } from "./api.js";
import { fill, fixture, h } from "./dom.js";
import { keptPeriod } from "./parts/filters.js";
import { heading } from "./parts/page.js";
import { region, regionsLoaded } from "./parts/region.js";
import { currentRoute, keepPlace, place, SETTINGS_CHANGED } from "./route.js";
import { COUNTS_CHANGED, lastStatus, refreshStatus } from "./status.js";
import { addView } from "./views/add/page.js";
import { alertsView } from "./views/alerts.js";
import { articleView } from "./views/article/page.js";
import { articlesView } from "./views/articles.js";
import { searchView } from "./views/search.js";
import { sourcesView } from "./views/sources.js";
import { storiesView } from "./views/stories.js";
import { topicsView } from "./views/topics/page.js";
import { trendsView } from "./views/trends.js";
import { verifyView } from "./views/verify/page.js";
import { welcomeView } from "./views/welcome.js";

const SECTIONS = new Map([
  ["articles", articlesView],
  ["stories", storiesView],
  ["topics", topicsView],
  ["trends", trendsView],
  ["search", searchView],
  ["verify", verifyView],
  ["add", addView],
  ["sources", sourcesView],
  ["alerts", alertsView],
]);

const WITH_PERIOD = ["articles", "stories", "topics", "trends", "search"];

const isEmpty = () => lastStatus()?.articles === 0 && lastStatus()?.tweets === 0;
let isWelcoming = false;

async function view() {
  await refreshStatus();
  const { section, id } = currentRoute();
  isWelcoming = isEmpty() && !id && !["add", "sources", "alerts"].includes(section);
  if (isWelcoming) return welcomeView();
  if (section === "articles" && id) return articleView(decodeURIComponent(id));
  const missing = () => heading("No such page", h("a", { href: "#/" }, "See the articles"));
  return (SECTIONS.get(section || "articles") ?? missing)();
}

function drawSections() {
  for (const link of fixture("nav").querySelectorAll("a")) {
    const [, section] = link.hash.split(/[/?]/);
    link.ariaCurrent = section === (currentRoute().section || "articles") ? "page" : null;
    if (WITH_PERIOD.includes(section)) link.hash = `#/${section}${queryString(keptPeriod())}`;
  }
}

async function draw() {
  const [{ scrolled = 0 }, address] = [place(), location.hash];
  drawSections();
  fill(fixture("main"), region(view));
  scrollTo(0, 0);
  await regionsLoaded();
  if (scrolled && address === location.hash && scrollY === 0) scrollTo(0, scrolled);
}

history.scrollRestoration = "manual";
addEventListener("hashchange", () => {
  draw();
  fixture("main").focus({ preventScroll: true });
});
for (const event of ["click", "scrollend"])
  addEventListener(
    event,
    () => document.querySelector("main > [aria-busy]") || keepPlace({ scrolled: scrollY }),
    true,
  );
// The second click of a double click would undo the first, or land on the row that has moved up.
addEventListener(
  "click",
  (event) => {
    if (event.detail > 1 && Object(event.target).closest?.("button")) {
      event.preventDefault();
      event.stopPropagation();
    }
  },
  true,
);
document.addEventListener(SETTINGS_CHANGED, drawSections);
document.addEventListener(COUNTS_CHANGED, () => isWelcoming && !isEmpty() && draw());
draw();
