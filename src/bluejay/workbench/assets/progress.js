// The Progress view: how much is checked, and how right the drafts were.
import { byId, element, number, shape } from "../../drawing/elements.js";
import { call, inTurn, project } from "./server.js";
import { percent } from "./tags.js";

const WINDOW = 10;
const [HEIGHT, LEFT, TOP, BOTTOM] = [240, 44, 12, 44];
/** Where a sentence's score holds how many labels of each kind were right, and of how many. */
const SERIES = [
  { name: "Tags", right: 1, of: 0 },
  { name: "Heads", right: 3, of: 2 },
  { name: "Heads with relations", right: 4, of: 2 },
];

/**
 * @typedef {object} Text
 * @property {string} name
 * @property {number} first
 * @property {number} sentences
 * @property {number} words
 * @property {number} checkedSentences
 * @property {number} checkedWords
 */

/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((total, next) => total + next, 0);

/** @param {number[][]} scores */
function plot(scores) {
  const width = byId("plot").clientWidth - LEFT - 16;
  /** @type {(at: number) => number} */
  const x = (at) => LEFT + (width * at) / Math.max(scores.length - 1, 1);
  /** @type {(share: number) => number} */
  const y = (share) => TOP + HEIGHT * (1 - share);
  const size = { width: width + LEFT + 16, height: TOP + HEIGHT + BOTTOM };
  const picture = shape("svg", { ...size, role: "img", "aria-label": "How right each draft was" });
  for (const share of [0, 0.25, 0.5, 0.75, 1]) {
    const label = shape("text", { x: LEFT - 8, y: y(share) + 4, "text-anchor": "end" }, percent(share));
    picture.append(shape("path", { d: `M${LEFT} ${y(share)}h${width}` }), label);
  }
  for (const at of new Set([0, 0.25, 0.5, 0.75, 1].map((share) => Math.round(share * (scores.length - 1))))) {
    picture.append(shape("text", { x: x(at), y: y(0) + 18, "text-anchor": "middle" }, number(at + 1)));
  }
  picture.append(shape("text", { x: LEFT + width / 2, y: y(0) + 36, "text-anchor": "middle" }, "sentences, in the order of checking"));
  const legend = element("div", "legend");
  SERIES.forEach(({ name, right, of }, series) => {
    const points = scores.flatMap((score, at) => {
      const last = scores.slice(Math.max(at + 1 - WINDOW, 0), at + 1);
      const mean = sum(last.map((other) => other[right])) / sum(last.map((other) => other[of]));
      return score[of] ? [{ at, share: score[right] / score[of], mean }] : [];
    });
    if (!points.length || (series && !project.status.preferences.trees)) return;
    const dots = points.map(({ at, share }) => shape("circle", { cx: x(at), cy: y(share), r: 3 }));
    const line = shape("polyline", { points: points.map(({ at, mean }) => `${x(at)},${y(mean)}`).join(" ") });
    picture.append(shape("g", { class: `series-${series}` }, ...dots, line));
    legend.append(element("span", `series-${series}`, `● ${name} ${percent(points[points.length - 1].mean)}`));
  });
  return [legend, picture];
}

/** @param {Text} text */
function textRow({ name, first, sentences, words, checkedSentences, checkedWords }) {
  const [link, bar] = [element("a", "", element("bdi", "", name)), element("span", "")];
  link.href = `#sentences/${first}`;
  bar.style.width = percent(checkedWords / words);
  const counts = [words, sentences, checkedSentences].map((count) => element("td", "number", number(count)));
  return element("tr", "", element("td", "", link), ...counts, element("td", "", element("span", "meter", bar)));
}

async function show() {
  /** @type {{texts: Text[], scores: number[][]}} */
  const { texts, scores } = await call("progress");
  const [words, checkedWords] = [sum(texts.map((text) => text.words)), sum(texts.map((text) => text.checkedWords))];
  const { checked, sentences, taggedWords } = project.status;
  byId("totals").replaceChildren(...[
    [`${Math.floor((100 * checkedWords) / words)}%`, "of the text is checked"],
    [number(checked), `of ${number(sentences)} sentences`],
    [number(checkedWords), `of ${number(words)} words`],
    [number(taggedWords), "words tagged everywhere"],
  ].map(([figure, meaning]) => element("div", "", element("dt", "", meaning), element("dd", "", figure))));
  const drafted = scores.filter((score) => sum(score));
  byId("plot").replaceChildren(...(drafted.length ? plot(drafted) : [element("p", "empty", "The plot starts with the first sentence that you check.")]));
  byId("texts").replaceChildren(...texts.map(textRow));
}

/** @type {import("./types.js").View} */
export const progress = { open: show, onStep: show, keys: {}, help: [] };

addEventListener("resize", () => byId("progress-view").hidden || inTurn(show));
