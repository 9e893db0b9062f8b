// Shows an article's echo, and checks that a reader's comment is about the article.

/** @typedef {import("openapi").components["schemas"]} Schemas */

/** @type {(selector: string) => any} */
const find = (selector) => document.querySelector(selector);

const { server, key } = document.body.dataset;
const article = find("link[rel=canonical]").href;

/** @type {(path: string, options?: RequestInit) => Promise<any>} */
async function call(path, options) {
  const headers = new Headers(key ? { authorization: `Bearer ${key}` } : {});
  const response = await fetch(server + path, { headers, ...options });
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.detail);
  return reply;
}

/** @param {Schemas["PublicPost"]} post */
function quote({ text, author, permalink }) {
  // Posts are other people's text, so they go in as text and never as HTML.
  const source = document.createElement("a");
  source.textContent = author ? `@${author}` : "A post";
  if (permalink) Object.assign(source, { href: permalink, rel: "nofollow ugc noopener" });
  const element = document.createElement("blockquote");
  element.append(text, document.createElement("br"), source);
  return element;
}

async function showEcho() {
  /** @type {Schemas["Embed"]} */
  const { total, linked, posts } = await call(`/embed?${new URLSearchParams({ url: article, limit: "3" })}`);
  find("#echo h2").textContent = `Posts about this story: ${total} (${linked} with a link)`;
  find("#echo").append(...posts.map(quote));
  find("#echo").hidden = total === 0;
}

/** @param {string} comment */
async function verdict(comment) {
  const body = JSON.stringify({ article, texts: [comment], context: "comment" });
  /** @type {Schemas["Scores"]} */
  const { scores } = await call("/score", { method: "POST", body });
  if (scores[0].flag) return "That looks like spam.";
  return scores[0].relevant ? "That is on topic." : "That seems to be about something else.";
}

find("form").addEventListener("submit", async (/** @type {Event} */ event) => {
  event.preventDefault();
  find("output").value = await verdict(find("#comment").value).catch((error) => error.message);
});

// If this fails, the article stands without its echo.
showEcho().catch(console.error);
