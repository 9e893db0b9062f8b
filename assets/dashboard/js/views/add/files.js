// Uploading files, with their progress and reports.

import { address, call, upload } from "../../api.js";
import { h } from "../../dom.js";
import { counted, dateAndTime, named, number } from "../../format.js";
import { figure } from "../../parts/figures.js";
import { attempt, field, outcome, select, valuesOf } from "../../parts/forms.js";
import { byline, explanation, note, section } from "../../parts/page.js";
import { paged } from "../../parts/paged.js";
import { folded } from "../../parts/region.js";
import { wholeTable } from "../../parts/table.js";
import { expectChange } from "../../status.js";

const KINDS = Object.entries({ tweets: "Tweets", articles: "Articles" });
const DATE_ORDERS = Object.entries({ "": "As the file shows", dmy: "3 April", mdy: "March 4" });

// They outlast the view, since an upload goes on while the reader looks elsewhere.
const reports = h("div", "stack");
let queue = Promise.resolve();

export function uploader() {
  const options = readingOptions();

  function send(/** @type {FileList | null | undefined} */ files) {
    const { kind, ...query } = valuesOf(options);
    // They were for these files, and would misread the next.
    options.reset();
    Object(options.elements).kind.value = kind;
    const route = kind === "articles" ? "/articles/batch" : "/tweets";
    for (const file of files ?? []) {
      const target = address(route, { query: { ...query, name: file.name } });
      const progress = h("progress", { max: file.size, value: 0, "aria-label": `Upload of ${file.name}` });
      const result = outcome();
      reports.prepend(h("div", "report stack", h("h3", "", file.name), progress, result));
      const save = async () =>
        report(await upload(target, file, (bytes) => progress.setAttribute("value", String(bytes))));
      queue = queue.then(async () => {
        await attempt(result, save);
        progress.remove();
        expectChange();
      });
    }
  }

  // It covers the whole zone, so the browser handles clicks, keys and drops alike.
  const picker = h("input", { type: "file", multiple: true, "aria-label": "Choose files" });
  picker.addEventListener("change", () => {
    send(picker.files);
    picker.value = "";
  });
  for (const name of ["dragenter", "dragleave", "drop"]) {
    picker.addEventListener(name, () => zone.classList.toggle("hovered", name === "dragenter"));
  }
  const formats = note("Excel, CSV, JSON, or a platform’s export; packed or not.");
  const zone = h("div", "drop", h("strong", "", "Drop files here, or choose them"), formats, picker);
  return section("Files", options, zone, reports, folded("Earlier uploads", earlier));
}

function readingOptions() {
  const text = (/** @type {string} */ name, /** @type {string} */ placeholder) =>
    h("input", { name, placeholder });
  const unusual = h(
    "div",
    "pairs",
    field("Columns with unusual names", text("columns", "text:Mesaj,created_at:Sent")),
    field("03/04 means", select("date_order", DATE_ORDERS)),
    field("Zone of times that name none", text("tz", "UTC")),
    field("Character set", text("charset", "UTF-8")),
  );
  return h(
    "form",
    "stack",
    field("The files hold", select("kind", KINDS)),
    h("details", "", h("summary", "", "If a file is misread"), unusual),
  );
}

/** @param {import("../../api.js").Schemas["UploadReport"]} result */
function report(result) {
  const { received, inserted, updated, duplicates, rejected, errors } = result;
  const counts = Object.entries({
    Added: inserted,
    Updated: updated,
    "Already known": duplicates,
    Rejected: rejected,
  });
  const rejections = wholeTable(errors, [
    ["Line", "rank", ({ line }) => number(line)],
    ["Why it was rejected", "reason", ({ detail }) => explanation(detail)],
  ]);
  return [
    note(
      `${counted(received, "record")} read, as ${result.formats.join(" and ")}.`,
      rejected > 0 && " The good ones are saved: mend the others and send the file again.",
    ),
    h(
      "dl",
      "figures small",
      counts.map(([label, count]) => figure(label, number(count))),
    ),
    rejected > 0 &&
      h("div", { class: "scrolled", tabindex: 0, role: "group", "aria-label": "Rejected lines" }, rejections),
    rejected > errors.length && note(`These are the first ${errors.length}.`),
    ...remarks(result),
    !!result.upload && inserted + updated > 0 && takeBack(result.upload),
  ];
}

/** @param {import("../../api.js").Schemas["UploadReport"]} report */
const remarks = ({ undated, renamed, deleted, rounded_parents, unused_columns, passed_over }) => [
  passed_over.length > 0 && note(`Passed over: ${passed_over.join(", ")}.`),
  unused_columns.length > 0 && note(`Not read: ${unused_columns.join(", ")}.`),
  !!rounded_parents &&
    note(
      `Without the tweet that they answer or repeat, whose id was rounded: ${counted(rounded_parents, "tweet")}.`,
    ),
  !!undated && note(`With no date: ${counted(undated, "tweet")}. These can count for an article of any day.`),
  !!renamed && note(`Given a new id, since theirs was taken: ${counted(renamed, "record")}.`),
  !!deleted && note(`Deleted by the file’s notices: ${counted(deleted, "tweet")}.`),
];

const earlier = () =>
  paged({
    page: (cursor) => call("get", "/uploads", { query: { cursor, limit: 10 } }),
    rows: (uploads) =>
      uploads.map(({ id, name, kind, state, started_at, inserted, rejected }) =>
        h(
          "li",
          "",
          h(
            "div",
            "",
            h("bdi", "", name ?? named(kind)),
            byline(
              dateAndTime(started_at),
              named(state),
              `${number(inserted)} added`,
              !!rejected && `${number(rejected)} rejected`,
            ),
          ),
          state !== "taken_back" && takeBack(id),
        ),
      ),
    into: h("ul", "lines"),
    ifEmpty: "Nothing was uploaded in the last 30 days.",
    name: "uploads",
  });

/** @param {string} id */ function takeBack(id) {
  const result = outcome();
  async function undo() {
    if (!confirm("Remove what this upload added, with the marks on it, and undo what it changed?")) return;
    const { removed, restored, kept } = await call("delete", "/uploads/{id}", { path: { id } });
    button.remove();
    expectChange();
    const stay = kept > 0 && ` Another upload also has ${counted(kept, "record")}, which we kept.`;
    return note(`Taken back: ${number(removed)} removed, ${number(restored)} restored.`, stay);
  }
  const button = h("p", "", h("button", { onclick: () => attempt(result, undo) }, "Take this upload back"));
  return h("div", "stack", button, result);
}
