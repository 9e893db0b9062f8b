// The Bluesky stand-in of the server's tests must send what Bluesky's own lexicons allow.

import { readFileSync } from "node:fs";
import { jsonToLex, lexicons } from "@atproto/api";
import { expect, test } from "@playwright/test";

const { records, replies } = JSON.parse(readFileSync("tests/api/sources/bluesky.json", "utf8"));

test("the stand-in's records and replies are valid", () => {
  for (const record of Object.values(records)) lexicons.assertValidRecord(record.$type, jsonToLex(record));
  for (const [method, reply] of Object.entries(replies))
    lexicons.assertValidXrpcOutput(method, jsonToLex(reply));
  expect(() => lexicons.assertValidRecord("app.bsky.feed.post", { ...records.chat, text: 5 })).toThrow();
});
