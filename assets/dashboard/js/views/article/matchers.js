// An article's matchers, compared on the user's marks.

import { call, Problem } from "../../api.js";
import { h } from "../../dom.js";
import { named, percent, score } from "../../format.js";
import { chart, diagonal, shareAxis } from "../../parts/chart.js";
import { shownCsvLink } from "../../parts/csv.js";
import { key } from "../../parts/figures.js";
import { actionForm, attempt, field, outcome, select } from "../../parts/forms.js";
import { badge, byline, explanation, note, nothing, section } from "../../parts/page.js";
import { region } from "../../parts/region.js";
import { wholeTable } from "../../parts/table.js";
import { expectChange } from "../../status.js";

/** @typedef {import("../../api.js").Schemas} Schemas */
/** @typedef {Schemas["MatcherDetail"] & { name: string, colour: string, evaluation?: Schemas["Evaluation"] }} Compared */

/** @type {Record<Schemas["Method"], string>} */
const METHODS = {
  similarity: "Similarity",
  naive_bayes: "Naive Bayes",
  svm: "SVM",
  adtree: "Decision tree",
  anomaly: "Anomaly",
  adaptive: "Adaptive",
};
/** @type {Record<Schemas["Training"], string>} */
const TRAININGS = {
  both: "Article and linking tweets",
  article: "Article alone",
  tweets: "Linking tweets alone",
};
const COLOURS = ["linked", "related", "positive", "negative", "violet", "ink"];

/** @param {string} id */
export async function matchers(id) {
  const changed = () => {
    expectChange();
    return comparison.reload();
  };
  /** @type {Compared[]} */
  const shown = [];
  const comparison = region(() => compare(id, changed, shown));
  const cells = (/** @type {Compared} */ { name, training, active, count_threshold, evaluation }) => ({
    matcher: name,
    training,
    active,
    count_threshold,
    accuracy: evaluation?.accuracy,
    precision: evaluation?.precision,
    recall: evaluation?.recall,
    auc: evaluation?.auc,
  });
  const fields = h(
    "div",
    "row",
    field("Method", select("method", Object.entries(METHODS))),
    field("Learns from", select("training", Object.entries(TRAININGS))),
  );
  const { form } = actionForm([fields], "Train", async (values) => {
    const method = /** @type {Schemas["Method"]} */ (values.method);
    const training = /** @type {Schemas["Training"]} */ (values.training);
    await call("post", "/articles/{id}/matchers", {
      path: { id },
      body: { method, training, activate: false },
    });
    await changed();
  });
  return [
    h(
      "div",
      "toolbar",
      note("The matcher in use decides which tweets are related."),
      shownCsvLink("matchers", () => shown.map(cells)),
    ),
    h("div", "sections", comparison, section("Train another", form)),
  ];
}

/**
 * @param {string} id
 * @param {() => Promise<void>} changed
 * @param {Compared[]} shown Is given what the table shows.
 */
async function compare(id, changed, shown) {
  const { items } = await call("get", "/articles/{id}/matchers", { path: { id } });
  /** @type {Compared[]} */
  const compared = [];
  // One at a time, since each evaluation fits five models.
  for (const [at, matcher] of items.entries()) {
    const evaluation = await evaluate(id, matcher.id);
    compared.push({
      ...matcher,
      name: METHODS[matcher.method],
      colour: COLOURS[at % COLOURS.length],
      evaluation,
    });
  }
  shown.splice(0, shown.length, ...compared);
  const result = outcome();
  const action = (/** @type {string} */ verb, /** @type {() => Promise<unknown>} */ send) =>
    h("button", { class: "plain", onclick: () => attempt(result, () => send().then(changed)) }, verb);
  const describe = (/** @type {Compared} */ matcher) => {
    const path = { id, matcher: matcher.id };
    const use = action("Use", () => call("post", "/articles/{id}/matchers/{matcher}/activate", { path }));
    const remove = action("Delete", () => call("delete", "/articles/{id}/matchers/{matcher}", { path }));
    return [
      h("p", "row", key(matcher.colour, matcher.name), matcher.active && badge("In use", "good")),
      byline(TRAININGS[matcher.training], !matcher.active && [use, matcher.id !== "default" && remove]),
      matcher.problem && note(explanation(matcher.problem)),
    ];
  };
  /** @type {import("../../parts/table.js").Column<Compared>[]} */
  const measures = /** @type {const} */ (["accuracy", "precision", "recall"]).map((name) => [
    named(name),
    "number",
    ({ evaluation }) => (evaluation ? percent(evaluation[name]) : "–"),
  ]);
  const list = wholeTable(compared, [
    ["Matcher", "subject", describe],
    ["Counts from", "number", ({ count_threshold }) => score(count_threshold)],
    ...measures,
    ["AUC", "number", ({ evaluation }) => score(evaluation?.auc)],
  ]);
  return h("div", "sections", h("div", "", list, result), curves(compared));
}

/**
 * @param {string} id
 * @param {string} matcher
 */
async function evaluate(id, matcher) {
  try {
    return await call("get", "/articles/{id}/matchers/{matcher}/evaluation", { path: { id, matcher } });
  } catch (error) {
    if (!(error instanceof Problem && error.code === "too_few_labels")) throw error;
  }
}

/** @param {Compared[]} compared */
function curves(compared) {
  const marks = compared.find(({ evaluation }) => evaluation)?.evaluation;
  if (!marks)
    return nothing(
      "Mark some tweets as relevant and some as not, and the matchers are compared on them here.",
    );
  const plot = chart("The ROC curve of each matcher. The table has the area under each.", (colour) => {
    const curve = (/** @type {Compared} */ matcher) => ({
      label: matcher.name,
      data: [
        { x: 0, y: 0 },
        ...(matcher.evaluation?.roc ?? []).map((point) => ({
          x: point.false_positive_rate,
          y: point.true_positive_rate,
        })),
      ],
      showLine: true,
      clip: 4,
      pointRadius: 0,
      borderWidth: 2,
      borderColor: colour(matcher.colour),
    });
    return {
      type: "scatter",
      data: { datasets: [...compared.map(curve), diagonal({ x: 1, y: 1 }, colour)] },
      options: {
        events: [],
        scales: { x: shareAxis("Other tweets let in", 1), y: shareAxis("Relevant tweets found", 1) },
      },
    };
  });
  const method = `On ${marks.relevant} relevant and ${marks.irrelevant} other tweets, each judged by a model that had not seen it.`;
  return section("ROC curves", plot, note(`${method} Nearer the top left is better.`));
}
