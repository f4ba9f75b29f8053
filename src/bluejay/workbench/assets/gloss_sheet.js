// The page of sentences that is open, the place in it, and what was on screen since when.
import { byId, field, number } from "../../drawing/elements.js";
import { box, cover, typedText } from "./gloss_box.js";
import { offerElements, patch, sentenceElement } from "./gloss_drawing.js";
import { acceptedLines, cellsOf, goal, guessesOn, setLines, shows, textAt } from "./gloss_lines.js";
import { seenAt } from "./guard.js";
import { call, project, toast } from "./server.js";
import { percent } from "./tags.js";
import { counted, isolated } from "./wording.js";
/** @import { Analysis, Cell, GlossPage, GlossSentence, GlossWord, LineName, Offer } from "./gloss_types.js" */

const ADDRESS_MILLISECONDS = 250;
/** @type {Record<LineName, string>} */
const ASKED = {
  form: "Type its morphemes, as in ka-lota, or press Tab to type its gloss.",
  gloss: "Type this morpheme's gloss, or several, as in PST-go.",
  tag: "Type this morpheme's tag.",
  headword: "Type this morpheme's headword.",
  word: "Type the gloss of the whole word.",
  pos: "Type or choose the word's tag. A guess stays one until you do.",
  translation: "Type the translation.",
};

let addressTimer = 0;

export const sheet = {
  page: /** @type {GlossPage} */ ({}),
  sentence: /** @type {GlossSentence} */ ({}),
  index: 0,
  cell: /** @type {Cell} */ ({ line: "form", at: 0 }),
  /** Of the chosen sentence. */
  seenAt: 0,
  /** For the text in the box: what it makes of the word, what is offered, and which of that is picked. */
  lookup: /** @type {{text: string, analysis: Analysis, offers: Offer[], picked: number} | null} */ (null),
  get word() {
    return this.sentence.words[this.index];
  },
};

/** @param {GlossWord} word Without what is in the box. */
export const settled = (word) => word.draft ?? word.analysis;

/** @param {GlossWord} word */
export function shown(word) {
  const { lookup } = sheet;
  if (word !== sheet.word || !lookup) return settled(word);
  return lookup.offers[lookup.picked]?.analysis ?? (lookup.text ? lookup.analysis : settled(word));
}

/** @type {(word: GlossWord, time: number) => boolean} Whether its guesses could be read by then. */
export const wasSeen = ({ seen }, time) => Boolean(seen && (!seen.guesses.length || time >= seen.at));

/** @param {GlossWord} word */
function noteShown(word) {
  const [analysis, { seen }] = [shown(word), word];
  const lookup = word === sheet.word ? sheet.lookup : null;
  const offer = lookup?.offers[lookup.picked];
  const isOwnDoing = word.isTyped || (analysis !== settled(word) && !(offer && sheet.cell.line === "form"));
  // The tag and the headword that come with a typed gloss are the person's earlier ones.
  const guesses = guessesOn(analysis, acceptedLines(analysis).filter((line) => !isOwnDoing || line === "form" || line === "gloss"));
  const isNew = !seen || guesses.some((guess) => !seen.guesses.includes(guess));
  const before = analysis === word.analysis ? seen?.analysis : undefined;
  if (seen && !isNew) word.seen = { ...seen, guesses, analysis };
  else word.seen = { guesses, analysis, at: offer?.seenAt ?? seenAt(Boolean(before)), before };
}

/** @type {(sentence?: GlossSentence, index?: number) => HTMLElement} */
export const wordElement = (sentence = sheet.sentence, index = sheet.index) => /** @type {HTMLElement} */ (
  byId("gloss-sentences").querySelector(`[data-number="${sentence.number}"] [data-word="${index}"]`)
);

/** @type {(analysis: Analysis, after?: Cell) => Cell | undefined} The next blank that Enter stops at. */
export function gapIn(analysis, after = sheet.cell) {
  const cells = cellsOf(analysis);
  return cells.slice(cells.findIndex(({ line, at }) => line === after.line && at === after.at) + 1).find((cell) => (
    (cell.line === "gloss" || (cell.line === "word" && sheet.page.glossesWords)) && !textAt(analysis, cell)
  ));
}

export function draw() {
  const { page, word } = sheet;
  const cells = cellsOf(settled(word));
  if (!cells.some(({ line, at }) => line === sheet.cell.line && at === sheet.cell.at)) [sheet.cell] = cells;
  for (const own of page.sentences) own.words.forEach(noteShown);
  patch(byId("gloss-sentences"), page.sentences.map((own) => sentenceElement(own, shown, word)));
  const { line, at } = sheet.cell;
  const within = line === "translation" ? wordElement().closest("article") : wordElement();
  const cell = within?.querySelector(line === "form" ? ".igt-morphemes" : `[data-line="${line}"][data-at="${at}"]`);
  if (cell) cover(cell, line === "translation");
  drawBar();
  drawMargin();
  clearTimeout(addressTimer); // browsers limit how often it may change
  addressTimer = setTimeout(noteAddress, ADDRESS_MILLISECONDS);
}

/** So that reloading, and Back, return to this word. */
export function noteAddress() {
  const address = `#gloss/${sheet.sentence.number}/${sheet.index + 1}`;
  if (location.hash !== address && /^(#gloss|$)/.test(location.hash)) history.replaceState(null, "", address);
}

function drawBar() {
  const { sentences, progress } = sheet.page;
  const [first, last] = [sentences[0].number, sentences[sentences.length - 1].number];
  byId("gloss-where").textContent = `${number(first)}${last > first ? `–${number(last)}` : ""} of ${number(progress.sentences)}`;
  field("gloss-previous").disabled = first === 1;
  field("gloss-following").disabled = last === progress.sentences;
  byId("gloss-text").textContent = byId("gloss-text").title = [sheet.sentence.text, sheet.sentence.name].filter(Boolean).join(", ");
  Object.assign(byId("gloss-meter"), { max: progress.words || 1, value: progress.doneWords });
  byId("gloss-done").textContent = `${number(progress.doneWords)} of ${counted(progress.words, "word")} glossed`;
  byId("gloss-done").title = `${number(progress.doneSentences)} of ${counted(progress.sentences, "sentence")} are done`;
}

function drawMargin() {
  const { word, cell, sentence, lookup } = sheet;
  const [analysis, picked] = [shown(word), lookup?.picked ?? -1];
  const sure = word.isWaiting && word.confidence && analysis === word.analysis ? `${percent(word.confidence)} sure` : "";
  byId("gloss-word").textContent = word.form;
  byId("gloss-whose").textContent = word.isTyped ? "not saved yet" : word.own && !word.isWaiting ? "✓ yours" : sure;
  byId("gloss-asked").textContent = ASKED[cell.line];
  const warned = warning(word, analysis);
  byId("gloss-caution").textContent = isolated(warned || sideEffect(word, analysis));
  byId("gloss-caution").classList.toggle("warning", Boolean(warned));
  patch(byId("gloss-offers"), offerElements(lookup?.offers ?? [], cell, picked, sentence.direction));
  box.setAttribute("aria-activedescendant", picked < 0 ? "" : `gloss-offer-${picked}`);
  box.classList.toggle("outbid", picked >= 0 && cell.line !== "pos");
  byId("gloss-offers").children[picked]?.scrollIntoView({ block: "nearest", inline: "nearest" });
  const isCutting = cell.line === "form" && lookup?.text && picked < 0 && goal() === "gloss";
  const hasWork = word.isTyped || analysis !== word.analysis || word.seen?.guesses.length;
  const meaning = isCutting || gapIn(analysis) ? "Go on to gloss it" : hasWork ? "Accept" : "Next";
  byId("gloss-accept").children[0].textContent = cell.line === "translation" ? "Save the translation" : meaning;
  byId("gloss-all").children[0].textContent = word.uses > 1 ? `Accept for ${number(word.uses)} uses` : "Accept for all uses";
  field("gloss-all").disabled = word.uses < 2;
  field("gloss-take-back").disabled = !word.own;
  byId("gloss-search").textContent = `Search this ${searched().layer}`;
  byId("gloss-in-sentences").setAttribute("href", `#sentences/${sentence.number}/${sheet.index + 1}`);
}

/** @type {(breaks: string, form: string) => boolean} Whether a third of its pairs of letters are in the word. */
function resembles(breaks, form) {
  const [typed, word] = [breaks, form].map((text) => text.normalize("NFD").toLowerCase().replace(/\p{M}/gu, ""));
  const pairs = [...typed.matchAll(/(?=(\p{L}{2}))/gu)];
  return pairs.length < 2 || 3 * pairs.filter(([, pair]) => word.includes(pair)).length >= pairs.length;
}

/** @type {(word: GlossWord, analysis: Analysis) => string} */
function warning({ form, unaligned, analysis: saved }, { breaks }) {
  // Newcomers type the gloss at once, where the morphemes go.
  if (breaks !== saved.breaks && (typedText() || sheet.word.isTyped) && !resembles(breaks, form)) {
    return `“${breaks}” is not like the word. This line is for its morphemes: for the gloss, press Esc and then Tab.`;
  }
  return unaligned.length ? `Its file has “${unaligned.join("” and “")}”, which does not line up. Filling that line replaces it.` : "";
}

/** @type {(word: GlossWord, analysis: Analysis) => string} What accepting would do besides. */
function sideEffect({ isTagged }, { morphemes: [first, second] }) {
  const takesTag = first?.tag && !second && !isTagged && (shows("tag") || !first.guessed.includes("tag"));
  return takesTag ? `Accepting also gives the word its morpheme's tag, “${first.tag}”.` : "";
}

/** What the chosen cell would be searched as. */
export function searched() {
  const { word, cell } = sheet;
  const form = cell.line === "gloss" && settled(word).morphemes[cell.at].form;
  return form ? { text: form, layer: "morpheme" } : { text: word.form, layer: "word" };
}

/** @type {(sentence: GlossSentence, index: number, cell?: Cell) => void} */
export function moveTo(sentence, index, cell) {
  const old = sheet.sentence.words?.[sheet.index];
  if (old && !old.isTyped && old !== sentence.words[index]) old.draft = undefined;
  if (sentence !== sheet.sentence) sheet.seenAt = seenAt();
  Object.assign(sheet, { sentence, index: Math.max(Math.min(index, sentence.words.length - 1), 0), lookup: null });
  const { word } = sheet;
  const [first] = cellsOf(settled(word));
  sheet.cell = cell ?? first;
  if (sheet.cell.line !== first.line) word.draft = settled(word); // its cells must stay where they are
  draw();
  const { top, bottom } = wordElement().getBoundingClientRect();
  const tray = byId("gloss-margin").getBoundingClientRect();
  const floor = tray.width > innerWidth / 2 ? tray.top : innerHeight;
  if (word.seen && (top < Math.max(byId("gloss-bar").getBoundingClientRect().bottom, 0) || bottom > floor)) word.seen.at = Math.max(word.seen.at, seenAt());
  (cell?.line === "translation" ? box : wordElement()).scrollIntoView({ block: "nearest" });
}

/** @param {GlossSentence} sentence */
const wording = ({ words }) => JSON.stringify(words.map((word) => word.form));

/**
 * Take a newer state of a sentence. What is being worked on stays as it is.
 * @type {(old: GlossSentence, latest: GlossSentence) => GlossSentence}
 */
function renewed(old, latest) {
  const words = latest.words.map((word, at) => {
    const own = old.words[at];
    if (own === sheet.word && (box.value || (sheet.lookup?.picked ?? -1) >= 0)) own.draft = settled(own);
    return Object.assign(own, word);
  });
  return Object.assign(old, latest, { words });
}

/** @param {Pick<GlossPage, "sentences" | "progress" | "linesInUse" | "glossesWords">} answer To a save, with its sentence. */
export function takeSaved({ sentences: [latest], ...rest }) {
  const old = sheet.page.sentences.find((own) => own.number === latest.number);
  if (old) renewed(old, latest);
  Object.assign(sheet.page, rest);
  setLines(rest.linesInUse);
}

/**
 * @param {number} wanted A sentence.
 * @param {{unfinished?: boolean, ahead?: number[]}} [options]
 * @returns {Promise<GlossSentence>} That one, on its page.
 */
export async function fetchPage(wanted, options) {
  /** @type {GlossPage} */
  const page = await call("gloss_page", { number: wanted, goal: goal(), ...options });
  const left = new Set(sheet.page.sentences);
  page.sentences = page.sentences.map((latest) => {
    const alike = [...left].filter((own) => wording(own) === wording(latest));
    const old = alike.find((own) => own.id === latest.id) ?? alike.find((own) => own.number === latest.number);
    return old && left.delete(old) ? renewed(old, latest) : latest;
  });
  sheet.page = page;
  setLines(page.linesInUse);
  return page.sentences[page.number - page.sentences[0].number];
}

/** @param {number[]} [ahead] Take the newest guesses and edits, and keep the place. */
export async function refresh(ahead) {
  const { sentence, word, index } = sheet;
  const found = await fetchPage(Math.min(sentence.number, project.status.sentences), { ahead });
  if (sheet.page.sentences.includes(sentence)) return draw();
  const at = found.words[index]?.form === word.form ? index : found.words.findIndex((own) => own.form === word.form);
  if (at >= 0) Object.assign(found.words[at], { draft: word.draft, isTyped: word.isTyped });
  else if (typedText() || word.isTyped) toast(`“${word.form}” is no longer in this place. Look before you go on.`, true);
  moveTo(found, at < 0 ? index : at, at < 0 ? undefined : sheet.cell);
}
