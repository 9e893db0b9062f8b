// Adding tweets, articles and feeds.

import { h } from "../../dom.js";
import { heading } from "../../parts/page.js";
import { articleForm } from "./article.js";
import { feeds } from "./feeds.js";
import { uploader } from "./files.js";
import { sharedLinks } from "./links.js";

export async function addView() {
  return [
    heading(
      "Add",
      "Tweets and articles may come in either order. Sending the same thing twice changes nothing.",
    ),
    h(
      "div",
      "columns even",
      h("div", "sections", uploader(), sharedLinks()),
      h("div", "sections", articleForm(), feeds()),
    ),
  ];
}
