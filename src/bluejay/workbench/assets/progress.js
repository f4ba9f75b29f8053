// The Progress view: how much is glossed and checked, and how right the drafts were.
import { byId, element, number, shape } from "../../drawing/elements.js";
import { goal, setLines } from "./gloss_lines.js";
import { call, inTurn, project } from "./server.js";
import { percent } from "./tags.js";
import { counted } from "./wording.js";
/** @import { GlossProgress } from "./gloss_types.js" */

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
 * @property {number} id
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

/** @type {(part: number, whole: number) => string} It is 100% only when all is done. */
const shareOf = (part, whole) => `${Math.floor((100 * part) / (whole || 1))}%`;

/** @param {string} share */
function shareCells(share) {
  const bar = element("span", "");
  bar.style.width = share;
  return [element("td", "number", share), element("td", "", element("span", "meter", bar))];
}

/** @type {(text: Text, glossed: GlossProgress) => HTMLElement} */
function textRow({ name, first, sentences, checkedSentences, checkedWords, words: tokens }, { words, doneWords }) {
  const link = element("a", "", element("bdi", "", name));
  link.href = `#${doneWords && !checkedSentences ? "gloss" : "sentences"}/${first}`;
  const counts = [words, sentences].map((count) => element("td", "number", number(count)));
  const shares = [shareOf(doneWords, words), shareOf(checkedWords, tokens)].flatMap(shareCells);
  return element("tr", "", element("td", "", link), ...counts, ...shares);
}

/** @type {(id: string, totals: string[][]) => void} */
const showTotals = (id, totals) => byId(id).replaceChildren(...totals.map(
  ([figure, meaning]) => element("div", "", element("dt", "", meaning), element("dd", "", figure)),
));

async function show() {
  setLines();
  /** @type {[{texts: Text[], scores: number[][]}, Record<number, GlossProgress>]} */
  const [{ texts, scores }, glossed] = await Promise.all([call("progress"), call("gloss_progress", { goal: goal() })]);
  const total = (/** @type {keyof GlossProgress} */ name) => sum(Object.values(glossed).map((own) => own[name]));
  const { checked, sentences, taggedWords } = project.status;
  showTotals("gloss-totals", [
    [shareOf(total("doneWords"), total("words")), "of the words are glossed"],
    [number(total("doneWords")), `of ${counted(total("words"), "word")}`],
    [number(total("doneSentences")), `of ${counted(sentences, "sentence")} wholly glossed`],
  ]);
  showTotals("totals", [
    [shareOf(sum(texts.map((text) => text.checkedWords)), sum(texts.map((text) => text.words))), "of the text is checked"],
    [number(checked), `of ${counted(sentences, "sentence")}`],
    [number(taggedWords), `${taggedWords === 1 ? "word" : "words"} tagged everywhere`],
  ]);
  const drafted = scores.filter((score) => sum(score));
  byId("drafts").hidden = !drafted.length;
  byId("plot").replaceChildren(...(drafted.length ? plot(drafted) : []));
  byId("texts").replaceChildren(...texts.filter(({ id }) => id in glossed).map((text) => textRow(text, glossed[text.id])));
}

/** @type {import("./types.js").View} */
export const progress = { open: show, onStep: show, keys: {}, help: [] };

addEventListener("resize", () => byId("progress-view").hidden || inTurn(show));
