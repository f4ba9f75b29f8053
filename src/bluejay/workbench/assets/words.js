// The Words view: the words most worth tagging, each tagged everywhere with one key.
import { byId, element, field, number } from "../../drawing/elements.js";
import { markUnseen, whenSeen } from "./guard.js";
import { concordanceLine, glossOf } from "./lines.js";
import { meaningsLine } from "./meanings.js";
import { askAndSave } from "./prompt.js";
import { searchFor } from "./search.js";
import { call, inTurn, project, save, toast } from "./server.js";
import { allTags, askKind, askTag, lacksKind, percent, tagChip, tagOf } from "./tags.js";
import { isolated } from "./wording.js";
/** @import { Line } from "./lines.js" */
/** @import { Entry, Tag, View } from "./types.js" */

const WORDS_AHEAD = 60;
const MOST_TAGGED = 5000;
/** So many words after the chosen one keep their places, since the eye is already on them. */
const STEADY_WORDS = 12;
const CONTEXTS = 10;
/** @type {Record<string, string>} */
const KEYS = {
  NOUN: "n", VERB: "v", ADJ: "j", ADV: "d", PRON: "p", DET: "e", ADP: "a", AUX: "u", PROPN: "r",
  NUM: "m", CCONJ: "c", SCONJ: "s", PART: "l", INTJ: "i", SYM: "y", X: "x",
};

/** @type {Entry[]} */
let entries = [];
let at = 0;
let showsTagged = false;

/** @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/**
 * Drafts come often, and a part that is redrawn loses a click that is under way. So only what differs is.
 * @type {(part: Element, data: unknown, draw: () => (Node | string)[]) => boolean}
 */
function redraw(part, data, draw) {
  const written = JSON.stringify(data);
  if (drawnFrom.get(part) === written) return false;
  drawnFrom.set(part, written);
  part.replaceChildren(...draw());
  return true;
}

/** @param {number} kept So many words stay in their places, whatever has been learned. */
async function load(kept) {
  const chosen = entries[at]?.key;
  const limit = showsTagged ? MOST_TAGGED : kept + WORDS_AHEAD;
  entries = await call("words", { tagged: showsTagged, limit, kept: entries.slice(0, kept).map(({ key }) => key), at });
  const found = kept ? entries.findIndex(({ key }) => key === chosen) : 0;
  at = found < 0 ? Math.max(Math.min(at, entries.length - 1), 0) : found;
}

/** @param {Entry} entry */
function entryChip({ tag, guess, confidence }) {
  if (tag) return tagChip(allTags().find(({ name }) => name === tag) ?? { name: tag, upos: "X" });
  return tagChip(tagOf(guess ?? { upos: "_", xpos: "_" }), confidence < 0.6 ? "guessed doubtful" : "guessed");
}

function showList(focus = true) {
  const list = byId("word-list");
  const hadFocus = list.contains(document.activeElement);
  while (list.children.length > entries.length) list.lastElementChild?.remove();
  const rows = entries.map((entry, index) => {
    const row = /** @type {HTMLElement} */ (list.children[index] ?? list.appendChild(element("div", "entry")));
    const chip = entryChip(entry);
    const meaning = entry.meanings[0]?.[0] ?? "";
    redraw(row, [entry.form, entry.count, meaning, chip.outerHTML], () => [
      element("bdi", "form", entry.form),
      element("small", "", `${number(entry.count)}× `, Object.assign(element("bdi", "", meaning), { title: "Guessed from the translations" })),
      chip,
    ]);
    [row.role, row.ariaSelected, row.tabIndex] = ["option", String(index === at), index === at ? 0 : -1];
    return row;
  });
  if (focus || hadFocus) rows[at]?.focus({ preventScroll: true });
  if (focus) rows[at]?.scrollIntoView({ block: "nearest" });
  byId("words-open").ariaPressed = String(!showsTagged);
  byId("words-tagged").ariaPressed = String(showsTagged);
  byId("words-tagged").textContent = `Tagged (${number(project.status.taggedWords)})`;
}

/** @param {number} index */
async function select(index) {
  if (index >= entries.length - 1 && entries.length && !showsTagged) await load(entries.length);
  at = Math.max(Math.min(index, entries.length - 1), 0);
  showList();
  await showCard();
}

async function showCard() {
  const entry = entries[at];
  [byId("word-card").hidden, byId("no-word").hidden] = [!entry, Boolean(entry)];
  byId("no-word").textContent = showsTagged ? "No word is tagged yet." : "Every word has a tag. Go on in Sentences.";
  if (!entry) return;
  /** @type {{total: number, lines: Line[]}} */
  const { total, lines } = await call("uses", { word: entry.form, limit: CONTEXTS });
  const given = lines.map(({ word }) => glossOf(word)).flatMap(([gloss, isGuess]) => (isGuess ? [] : [gloss]));
  byId("word-form").textContent = entry.form;
  byId("word-facts").textContent = isolated([
    [...new Set([...entry.glosses, ...given])].filter(Boolean).slice(0, 4).map((gloss) => `‘${gloss}’`).join(", "),
    total === 1 ? "once" : `${number(total)} times`,
    !entry.tag && entry.guess && `the guess is ${percent(entry.confidence)} sure`,
  ].filter(Boolean).join(" · "));
  redraw(byId("word-meanings"), entry.meanings, () => meaningsLine(entry.meanings));
  redraw(byId("word-lines"), [lines, project.status.ownTags, project.status.preferences], () => lines.map((line) => concordanceLine(line)));
  showChoices(entry);
}

/**
 * All that a key can give.
 * @param {Entry} entry
 */
function showChoices(entry) {
  const guess = entry.guess && tagOf(entry.guess);
  const label = guess ? ["Accept ", element("bdi", "", guess.name), lacksKind(guess) ? `, a kind of ${guess.upos}` : ""] : ["Guessing…"];
  redraw(byId("word-accept"), [guess, guess && lacksKind(guess)], () => [element("span", "", ...label), element("kbd", "", "Enter")]);
  field("word-accept").disabled = !guess;
  [byId("word-accept").hidden, byId("word-withdraw").hidden] = [Boolean(entry.tag), !entry.tag];
  redraw(byId("palette"), [project.status.ownTags, entry.tag], () => palette(entry));
}

/** A key gives the first own name for its universal tag, if there is one. */
const tagOfKey = (/** @type {string} */ key) => allTags().find(({ upos }) => KEYS[upos] === key);

/** @param {Entry} entry */
function palette(entry) {
  const order = [...Object.keys(project.labels.tags), ""];
  const owned = new Set(Object.values(project.status.ownTags));
  const tags = allTags().filter(({ name }) => !owned.has(name)).sort((a, b) => order.indexOf(a.upos) - order.indexOf(b.upos));
  const buttons = tags.map(({ name, upos, note }) => {
    const button = element("button", "plain", tagChip({ name, upos }), element("small", "", note));
    if (KEYS[upos] && tagOfKey(KEYS[upos])?.name === name) button.append(element("kbd", "", KEYS[upos].toUpperCase()));
    button.ariaPressed = String(name === entry.tag);
    button.addEventListener("click", () => (upos ? whenSeen(() => give({ name, upos }), false) : askFor(({ guess }) => askKind(name, button, guess?.upos))));
    return button;
  });
  const other = element("button", "plain", element("small", "", "Another tag…"), element("kbd", "", "T"));
  other.addEventListener("click", typeTag);
  return [...buttons, other];
}

/** @param {Tag | null} tag */
async function give(tag, entry = entries[at]) {
  if (!entry || (!tag && !entry.tag)) return;
  await save("tag_word", { word: entry.form, tag: tag && { name: tag.name, upos: tag.upos }, shown: entry.tag });
  for (const own of entries) if (own.key === entry.key) own.tag = tag?.name ?? null;
  if (tag && project.status.taggedWords === 30 && !project.status.checked) {
    toast("That is a good start. Go on here, or check some sentences in Sentences.");
  }
  await select(tag ? at + 1 : at);
}

/** @param {(entry: Entry) => Promise<Tag | null>} asking */
function askFor(asking) {
  let entry = entries[at];
  if (!entry) return;
  askAndSave(() => {
    entry = entries.find(({ key }) => key === entry.key) ?? entry;
    return asking(entry);
  }, (tag) => inTurn(() => give(tag, entry)));
}

const typeTag = () => askFor(({ form }) => askTag(`The tag of “${form}”`, byId("word-form")));

function accept() {
  whenSeen(() => {
    const { guess, tag } = entries[at] ?? {};
    return tag ? select(at + 1) : guess && give(tagOf(guess));
  });
}

async function reload(wantsTagged = showsTagged) {
  [showsTagged, entries, at] = [wantsTagged, [], 0];
  await load(0);
  await select(0);
}

/** Show what is new, and leave the person where they are. */
async function renew() {
  const keyed = () => JSON.stringify([entries[at]?.key, entries[at]?.tag, drawnFrom.get(byId("palette"))]);
  const [guess, rest] = [drawnFrom.get(byId("word-accept")), keyed()];
  // Before the first guesses, the order says little.
  await load(at + 1 + (entries[at]?.guess ? STEADY_WORDS : 0));
  showList(false);
  await showCard();
  const isGuessNew = !entries[at]?.tag && guess !== drawnFrom.get(byId("word-accept"));
  if (isGuessNew || rest !== keyed()) markUnseen(rest === keyed());
  if (isGuessNew) byId("word-accept").animate([{ boxShadow: "0 0 0 6px #ffd36b" }, {}], 1500);
}

/** @type {View} */
export const words = {
  open: () => reload(),
  onDraft: renew,
  async onStep(_, isOwn) {
    if (!isOwn) return renew();
    const tags = new Map(entries.map(({ key, tag }) => [key, tag]));
    await load(entries.length);
    const changed = entries.findIndex(({ key, tag }) => tag !== (tags.get(key) ?? null));
    await select(changed < 0 ? at : changed);
  },
  keys: {
    ...Object.fromEntries(Object.values(KEYS).map((key) => [key, () => whenSeen(() => give(tagOfKey(key) ?? null), false)])),
    t: typeTag,
    Enter: accept,
    Delete: () => inTurn(() => give(null)),
    Backspace: () => inTurn(() => give(null)),
    ArrowDown: () => inTurn(() => select(at + 1)),
    ArrowUp: () => inTurn(() => select(at - 1)),
  },
  help: [
    ["Enter", "Accept the guess"],
    ["N V J D …", "Give the tag that shows this key"],
    ["T", "Type a tag, or make one of your own"],
    ["↑ ↓", "Choose a word"],
    ["Del", "Remove the word's tag"],
  ],
};

byId("word-list").addEventListener("click", ({ target }) => {
  const index = [...byId("word-list").children].findIndex((row) => row.contains(/** @type {Node} */ (target)));
  const { key } = entries[index] ?? {};
  if (key) inTurn(() => select(entries.findIndex((entry) => entry.key === key)));
});
byId("words-open").addEventListener("click", () => inTurn(() => reload(false)));
byId("words-tagged").addEventListener("click", () => inTurn(() => reload(true)));
byId("word-accept").addEventListener("click", accept);
byId("word-skip").addEventListener("click", words.keys.ArrowDown);
byId("word-withdraw").addEventListener("click", words.keys.Delete);
byId("word-more").addEventListener("click", () => searchFor(entries[at].form));
