// Interlinear text as elements. They hold no listeners, so that `patch` can keep the unchanged ones.
import { element, number } from "../../drawing/elements.js";
import { morphemeLines, shows } from "./gloss_lines.js";
import { percent, tagChip, wordChip } from "./tags.js";
import { counted } from "./wording.js";
/** @import { Analysis, Cell, GlossSentence, GlossWord, LineName, Morpheme, MorphemeLine, Offer } from "./gloss_types.js" */

/**
 * Make an element's children like these, so that a click or a selection outlasts a redrawing.
 * @type {(parent: Element, children: Element[]) => void}
 */
export function patch(parent, children) {
  if (parent.childNodes.length !== children.length) return parent.replaceChildren(...children);
  [...parent.children].forEach((old, at) => {
    const made = children[at];
    if (old.isEqualNode(made)) return;
    const isFrame = made.childElementCount === made.childNodes.length && old.childElementCount === old.childNodes.length;
    if (isFrame && old.cloneNode().isEqualNode(made.cloneNode())) patch(old, [...made.children]);
    else old.replaceWith(made);
  });
}

/** @type {(line: LineName, at: number, ...children: (Node | string)[]) => HTMLElement} */
function cell(line, at, ...children) {
  const made = element("div", "igt-cell", ...children);
  Object.assign(made.dataset, { line, at });
  return made;
}

/** @param {Analysis | Morpheme} glossed */
const withLabels = ({ typeset }) => typeset.map(([part, isLabel]) => (isLabel ? element("span", "label", part) : part));

/** @type {(line: string, isGuess: boolean, doubtful: string[] | null) => string} */
const whose = (line, isGuess, doubtful) => (isGuess && doubtful ? `guess${doubtful.includes(line) ? " doubt" : ""}` : "");

/**
 * @param {Analysis} analysis
 * @param {MorphemeLine[]} lines
 * @param {string[] | null} doubtful Null shows no cell as a guess.
 */
function morphemeColumns(analysis, lines, doubtful, only = -1) {
  /** @type {(morpheme: Morpheme, at: number, line: MorphemeLine) => HTMLElement} */
  function draw(morpheme, at, line) {
    const [text, state] = [morpheme[line], whose(line, morpheme.guessed.includes(line), doubtful)];
    if (line === "tag" || line === "headword") {
      const homograph = line === "headword" && morpheme.homograph ? [element("sub", "", morpheme.homograph)] : [];
      return cell(line, at, element("bdi", state, text, ...homograph));
    }
    const inner = text ? element("bdi", state, ...(line === "gloss" ? withLabels(morpheme) : [text])) : element("bdi", "gap", "?");
    return cell(line, at, morpheme.marks[0], inner, morpheme.marks[1]);
  }
  const columns = analysis.morphemes.map((morpheme, at) => element("div", "", ...lines.map((line) => draw(morpheme, at, line))));
  const blank = element("div", "", ...lines.map((line) => cell(line, 0)));
  return element("div", "igt-morphemes", ...(only >= 0 ? [columns[only]] : columns.length ? columns : [blank]));
}

/** @type {(analysis: Analysis, doubtful: string[] | null) => HTMLElement} */
const wordGloss = (analysis, doubtful) => cell(
  "word", 0, element("bdi", whose("word", analysis.glossIsGuess, doubtful), ...withLabels(analysis)),
);

/** @type {(word: GlossWord, at: number, analysis: Analysis, isCurrent: boolean) => HTMLElement} */
function wordElement(word, at, analysis, isCurrent) {
  const doubtful = !word.isTyped && JSON.stringify(analysis) === JSON.stringify(word.analysis) ? word.doubtful : [];
  const made = element(
    "div",
    ["igt-word", isCurrent && "current", at && /^[\p{Po}\p{Pe}\p{Pf}]+$/u.test(word.form) && "stop", word.isTyped && "unsaved"].filter(Boolean).join(" "),
    element("div", "igt-written", element("bdi", "", word.form)),
    morphemeColumns(analysis, morphemeLines(), doubtful),
  );
  if (shows("word")) made.append(wordGloss(analysis, doubtful));
  if (shows("pos")) made.append(cell("pos", 0, word.isSpelled || isCurrent ? wordChip(word.labels) : ""));
  if (word.isTyped) made.title = "Not saved yet";
  made.dataset.word = String(at);
  return made;
}

/** @param {string[]} translations */
function translationElement(translations) {
  const lines = translations.map((text) => element("div", "", /^["'\p{Pi}\p{Pf}„]/u.test(text) ? text : `‘${text}’`));
  const [first = element("div", "missing", "No translation"), ...others] = lines;
  Object.assign(first.dataset, { line: "translation", at: 0 });
  for (const line of lines) line.dir = "auto";
  return element("div", "igt-translation", first, ...others);
}

/**
 * @param {GlossSentence} sentence
 * @param {(word: GlossWord) => Analysis} shown
 * @param {GlossWord} current
 */
export function sentenceElement(sentence, shown, current) {
  const words = sentence.words.map((word, at) => wordElement(word, at, shown(word), word === current));
  for (const { form, first, size } of sentence.tokens.toReversed()) {
    words.splice(first, size, element("div", "igt-token", element("bdi", "", form), element("div", "", ...words.slice(first, first + size))));
  }
  // No line begins with a stop or a comma.
  const runs = words.flatMap((word, at) => (word.matches(".stop") ? [] : [at]))
    .map((start, at, starts) => element("div", "igt-run", ...words.slice(start, starts[at + 1])));
  const spelled = sentence.words.filter((word) => word.isSpelled);
  const done = spelled.filter((word) => !word.isWaiting).length;
  const label = element("div", "igt-number", `(${sentence.number})`, element("small", "", done === spelled.length ? "✓" : `${done}/${spelled.length}`));
  label.title = `${done} of ${counted(spelled.length, "word")} glossed`;
  label.dir = "ltr";
  const made = element("article", `igt-sentence${done === spelled.length ? " done" : ""}`, label);
  if (sentence.beginsText) made.prepend(element("h2", "igt-title", element("bdi", "", sentence.text)));
  if (sentence.speaker) made.append(element("small", "igt-speaker", element("bdi", "", sentence.speaker)));
  made.append(element("div", "igt-row", ...runs));
  if (shows("translation")) made.append(translationElement(sentence.translations));
  made.dir = sentence.direction;
  made.dataset.number = String(sentence.number);
  return made;
}

/** @type {(offer: Offer, cell: Cell) => HTMLElement} */
function offered({ analysis, tag }, { line, at }) {
  if (!analysis) return element("div", "", tag ? tagChip(tag) : "");
  if (line === "word") return wordGloss(analysis, null);
  if (line === "form") {
    const lines = morphemeLines().filter((own) => own !== "headword" && analysis.morphemes.some((morpheme) => morpheme[own] || own === "gloss"));
    return morphemeColumns(analysis, lines, null);
  }
  // Choosing a gloss brings its tag and its headword, so those show even if their lines are hidden.
  /** @type {MorphemeLine[]} */
  const lines = line === "gloss" ? ["gloss", "tag", "headword"] : [line === "tag" ? "tag" : "headword"];
  return morphemeColumns(analysis, lines.filter((own) => analysis.morphemes[at][own]), null, at);
}

/** @type {(offers: Offer[], cell: Cell, picked: number, direction: string) => HTMLElement[]} */
export const offerElements = (offers, cell, picked, direction) => offers.map((offer, at) => {
  const { source, uses, probability } = offer;
  const note = uses ? `yours, ${number(uses)}×` : probability ? (probability < 0.005 ? "<1%" : percent(probability)) : source;
  const shown = offered(offer, cell);
  shown.dir = direction;
  const row = element("div", "igt-offer", shown, element("small", "", note, at === picked + 1 ? element("kbd", "", "↓") : ""));
  Object.assign(row, { id: `gloss-offer-${at}`, role: "option", ariaSelected: String(at === picked) });
  row.dataset.offer = String(at);
  return row;
});
