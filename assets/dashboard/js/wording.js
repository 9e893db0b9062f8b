// The API explains a failure to a programmer. An editor is told what to do on these pages.

/** @type {Record<string, string>} */
const BY_CODE = {
  unknown_article: "There is no such article. It may have been deleted.",
  unknown_story: "There is no such story any more.",
  unknown_tweet: "That tweet is no longer stored.",
  unknown_label: "Somebody has taken that mark back already.",
  unknown_matcher: "That matcher has been deleted.",
  unknown_feed: "That feed is no longer followed.",
  unknown_alert: "That alert has been deleted.",
  unknown_trend: "This is no longer a trend.",
  invalid_url:
    "That is not an address that can be used here. It should look like https://news.example/story.",
};

/** @type {[RegExp, string][]} */
const ADVICE = [
  [/send it to \/articles\/batch/g, "choose “Articles” above"],
  [/send it to \/tweets/g, "choose “Tweets” above"],
  [/ \((articles|posts) go to \/[\w/]+\)/g, ""],
  [/add `\?date_order=dmy` or `\?date_order=mdy`/g, "say which under “If a file is misread”"],
  [/`\?(?:columns|charset|tz)=([^`]*)`/g, "`$1` under “If a file is misread”"],
  [/send its `title` and `body`, or its `html`/g, "give it a headline or a text"],
  [/^`from` must not be after `to`/, "the first day must not be after the last"],
  [/^`q` /, "the search "],
  [/[:;] [^:;]*\b(GET|POST|PUT|DELETE) \/.*$/, ""],
];

/** @param {{ code?: string, detail: string }} problem */
export function inDeskWords({ code = "", detail }) {
  // These name their own cause, such as a private address.
  const isPlain = code === "invalid_url" && !detail.includes("expected an http");
  return (!isPlain && BY_CODE[code]) || ADVICE.reduce((text, [api, desk]) => text.replace(api, desk), detail);
}
