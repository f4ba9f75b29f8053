// What the keys and buttons of the Gloss view do. `time` is when the key went down.
import { byId, field, number } from "../../drawing/elements.js";
import { box } from "./gloss_box.js";
import { acceptedLines, cellsOf, goal, guessesOn } from "./gloss_lines.js";
import { draw, fetchPage, gapIn, moveTo, refresh, settled, sheet, takeSaved, wasSeen, wordElement } from "./gloss_sheet.js";
import { seenAt } from "./guard.js";
import { ask, matching, showChoices } from "./prompt.js";
import { call, project, report, save, toast } from "./server.js";
import { allTags, askKind, tagOf } from "./tags.js";
import { counted } from "./wording.js";
/** @import { Analysis, GlossSentence, GlossWord, Offer } from "./gloss_types.js" */

const WORDS_BETWEEN_RANKINGS = 4;

/** @type {{number: number, word: number, key: string}[]} The most useful words to come. */
let useful = [];
/** @type {Set<string>} Those that have come, and are not offered again until all have. */
const visited = new Set();

/** @type {Map<string | null, [number, number]>} By a step for all uses of a word: the sentence and the word where it was taken. */
export const origins = new Map();

export const ahead = () => useful.map((place) => place.number);

/** @param {string} text */
function tagOffers(text) {
  const own = tagOf(sheet.word.labels).name;
  const tags = allTags().sort((a, b) => Number(b.name === own) - Number(a.name === own));
  return matching(tags, text).map(({ name, upos, note }) => ({ tag: { name, upos }, source: note }));
}

/** @param {string} text Find out what it makes of the chosen cell, and what is offered for it. */
export async function lookUp(text, again = false) {
  const { sentence, index, cell, word, lookup: old } = sheet;
  if (old?.text === text && (!again || old.picked >= 0)) return old;
  /** @type {{analysis: Analysis, offers: Offer[]}} */
  let found = { analysis: settled(word), offers: cell.line === "pos" ? tagOffers(text) : [] };
  if (cell.line !== "pos" && cell.line !== "translation") {
    found = await call("gloss_offers", { id: sentence.id, word: index, analysis: found.analysis, ...cell, text });
  }
  found.offers.forEach((offer, at) => {
    const isSame = JSON.stringify(old?.offers[at]?.analysis) === JSON.stringify(offer.analysis);
    offer.seenAt = (isSame && old?.offers[at]?.seenAt) || seenAt(Boolean(old?.text === text && old.offers[at]));
  });
  return (sheet.lookup = { ...found, text, picked: -1 });
}

/** @type {(action: string, value: unknown) => Promise<void>} */
async function change(action, value) {
  const { sentence: { id, guesses }, index: word } = sheet;
  const { remark } = await save("change", { id, guesses, action, word, value, trees: false });
  if (remark) toast(remark);
  await refresh(ahead());
}

/**
 * Put what was typed or picked into the chosen cell. A tag and a translation are saved at once.
 * @param {string} text
 * @returns {Promise<boolean>} Whether it was typed, and not picked.
 */
export async function enter(text) {
  if (!text && (sheet.lookup?.text !== "" || sheet.lookup.picked < 0)) {
    sheet.lookup = null;
    return false;
  }
  const { word, cell: { line } } = sheet;
  const { analysis, offers, picked } = await lookUp(text);
  if (line === "translation") await change("translation", text === "?" ? "" : text);
  else if (line === "pos") {
    const named = offers.find(({ tag }) => tag?.name.toLowerCase() === text.toLowerCase());
    const { name, upos } = (offers[picked] ?? named)?.tag ?? { name: text, upos: "" };
    const tag = upos ? { name, upos } : await askKind(name, wordElement(), word.labels.upos);
    box.focus({ preventScroll: true });
    if (tag) await change("tag", tag);
  } else {
    draw();
    word.draft = offers[picked]?.analysis ?? analysis;
    word.isTyped ||= picked < 0 || line !== "form";
  }
  sheet.lookup = null;
  return picked < 0;
}

/**
 * @param {GlossSentence} sentence
 * @param {[GlossWord, Analysis | null][]} words With what they showed. If saving fails, they go on showing it.
 * @param {string[]} accepted
 */
async function saveWords(sentence, words, accepted) {
  const sent = words.map(([word, analysis]) => [sentence.words.indexOf(word), analysis]);
  const answer = await save("gloss_save", { id: sentence.id, words: sent, accepted, goal: goal() });
  for (const [word] of words) Object.assign(word, { draft: undefined, isTyped: false });
  takeSaved(answer);
  for (const [word] of words) word.draft = undefined;
  const others = sheet.page.sentences.flatMap((own) => (own === sentence ? [] : own.words));
  if (others.some((other) => words.some(([word]) => word.key === other.key))) await refresh(ahead());
  else draw();
}

/** Save the cells that were typed. The guesses beside them stay guesses. */
export async function saveTyped(words = [sheet.word]) {
  for (const sentence of sheet.page.sentences) {
    const typed = sentence.words.filter((word) => word.isTyped && words.includes(word));
    if (typed.length) await saveWords(sentence, typed.map((word) => [word, settled(word)]), []);
  }
}

/** @type {(wanted: number, options?: {unfinished?: boolean}) => Promise<GlossSentence>} No page is left with unsaved work. */
export async function turnTo(wanted, options) {
  const here = sheet.page.sentences?.find((own) => own.number === wanted);
  if (here && !options) return here;
  if (sheet.page.sentences) await saveTyped(sheet.page.sentences.flatMap((own) => own.words));
  return fetchPage(wanted, { ...options, ahead: ahead() });
}

/** @param {GlossSentence} sentence */
export const firstWaiting = ({ words }) => Math.max(words.findIndex((word) => word.isWaiting), 0);

/** Go to the next word of this page that needs work, if the text's order has one. */
function advanceOnPage() {
  for (const sentence of field("gloss-order").value ? [] : sheet.page.sentences) {
    const start = sentence === sheet.sentence ? sheet.index + 1 : 0;
    const at = sentence.words.findIndex((word, index) => word.isWaiting && index >= start);
    if (sentence.number < sheet.sentence.number || at < 0) continue;
    moveTo(sentence, at);
    return true;
  }
  return false;
}

export async function advanceToUseful(anew = false) {
  if (anew || !useful.length || visited.size % WORDS_BETWEEN_RANKINGS === 0) {
    useful = await call("gloss_useful", { goal: goal(), passed: [...visited] });
    if (!useful.length) visited.clear();
  }
  const place = useful.shift();
  if (!place) return false;
  visited.add(place.key);
  moveTo(await turnTo(place.number, {}), place.word);
  return true;
}

/** @param {() => Promise<void>} [saving] The place moves on first, so that typing need not wait for the disk. */
export async function advance(saving = saveTyped.bind(null, [sheet.word])) {
  const hasMoved = advanceOnPage();
  await saving();
  if (hasMoved || (field("gloss-order").value && await advanceToUseful())) return;
  const { sentences, progress } = sheet.page;
  if (progress.doneWords === progress.words) return toast("Every word is glossed. Send your work back in Files, or add another text.");
  const sentence = await turnTo(sentences[sentences.length - 1].number + 1, { unfinished: true });
  moveTo(sentence, firstWaiting(sentence));
}

/** @param {GlossWord} word */
const tellUnseen = ({ form }) => toast(`The guess for “${form}” had only just appeared, so it was not accepted.`, true);

/** @type {(time: number, wasTyped: boolean) => Promise<void>} */
export async function accept(time, wasTyped) {
  const { sentence, index, word, cell } = sheet;
  if (cell.line === "translation") return moveTo(sentence, index);
  const isSeen = wasSeen(word, time);
  // The key was meant for the guess before, and what is typed next is meant for its blank.
  if (!isSeen && !word.draft && word.seen?.before && gapIn(word.seen.before)) word.draft = word.seen.before;
  const analysis = settled(word);
  const firstGloss = wasTyped && cell.line === "form" ? cellsOf(analysis).find(({ line }) => line === "gloss") : undefined;
  const isChanged = !isSeen && !word.draft && word.seen?.before;
  const next = isChanged ? undefined : gapIn(analysis) ?? firstGloss;
  if (next) return moveTo(sentence, index, next);
  if (!isSeen) {
    tellUnseen(word);
    return advance();
  }
  const lines = acceptedLines(analysis);
  const hasWork = word.isTyped || guessesOn(analysis, lines).length || JSON.stringify(analysis) !== JSON.stringify(word.analysis);
  if (!hasWork) return advance();
  Object.assign(word, { draft: analysis, isTyped: true });
  await advance(() => saveWords(sentence, [[word, analysis]], lines));
}

/** @param {number} time Words with a blank gloss are left, as are guesses that could not be read yet. */
export async function acceptSentence(time) {
  const { sentence } = sheet;
  if (time < sheet.seenAt) return saveTyped();
  const isWhole = (/** @type {Analysis} */ own) => goal() !== "gloss" || own.morphemes.every((morpheme) => morpheme.gloss);
  const open = sentence.words.filter((word) => word.isTyped || guessesOn(settled(word), acceptedLines(settled(word))).length);
  const words = open.filter((word) => isWhole(settled(word)) && wasSeen(word, time));
  if (words.length) await saveWords(sentence, words.map((word) => [word, settled(word)]), acceptedLines());
  await saveTyped();
  const left = sentence.words.filter((word) => word.isWaiting).length;
  toast(`Accepted ${counted(words.length, "word")}.${left ? ` ${number(left)} still ${left === 1 ? "needs" : "need"} work.` : ""}`);
  moveTo(sentence, left ? firstWaiting(sentence) : sentence.words.length);
  if (!left) await advance();
}

/** @param {number} time */
export async function acceptEverywhere(time) {
  const { sentence: { id, number: from }, index, word } = sheet;
  const analysis = settled(word);
  if (!wasSeen(word, time)) return tellUnseen(word);
  const accepted = acceptedLines(analysis);
  if (!accepted.includes(goal()) || (goal() === "word" && !analysis.gloss)) return toast(`Gloss “${word.form}” first.`, true);
  const values = { id, word: index, analysis, accepted };
  /** @type {{open: number, differing: [string, number][], revision: string}} */
  const { open, differing, revision } = await call("gloss_uses", values);
  const count = differing.reduce((sum, [, uses]) => sum + uses, 0);
  const overwrite = count ? await ask({
    title: `You analysed ${counted(count, "use")} of “${word.form}” otherwise`,
    near: wordElement(),
    hint: differing.map(([written, uses]) => `“${written}” ${number(uses)}×`).join(", "),
    choices: () => [
      { value: "", label: "Keep those", note: `and gloss ${counted(open + 1, "use")}` },
      { value: revision, label: "Replace those too", note: `and gloss ${counted(open + 1 + count, "use")}` },
    ],
  }) : "";
  if (count) box.focus({ preventScroll: true });
  if (overwrite === null) return;
  const changed = await save("gloss_all", { ...values, overwrite });
  origins.set(project.status.undo, [from, index]);
  Object.assign(word, { draft: undefined, isTyped: false });
  toast(`Glossed ${counted(changed, "use")} of “${word.form}”. Ctrl+Z undoes that.`);
  await refresh(ahead());
  word.draft = undefined;
  await advance();
}

export async function takeBack() {
  const { sentence, index, word } = sheet;
  Object.assign(word, { draft: undefined, isTyped: false });
  moveTo(sentence, index);
  if (!word.own) return;
  await saveWords(sentence, [[word, null]], []);
  toast(`Took back your analysis of “${word.form}”. Ctrl+Z undoes that.`);
}

/**
 * The box opens before the texts are known, or a quickly typed number would go into the word.
 * @returns {Promise<number | null>}
 */
export function askForSentence() {
  /** @type {{name: string, first: number}[]} */
  const texts = [];
  call("gloss_texts").then((found) => texts.push(...found) && showChoices(), report);
  return ask({
    title: `Go to a text, or a sentence from 1 to ${number(project.status.sentences)}`,
    near: byId("gloss-where"),
    choices: (typed) => [
      ...(/^\d{1,9}$/.test(typed.trim()) ? [{ value: Number(typed), label: `Sentence ${typed}` }] : []),
      ...matching(texts, typed).map(({ name, first }) => ({ value: first, label: name, note: `from sentence ${number(first)}` })),
    ],
  });
}
