// The Words view: the words most worth tagging, each tagged everywhere with one key.
import { byId, element, field, number } from "../../drawing/elements.js";
import { concordanceLine } from "./lines.js";
import { searchFor } from "./search.js";
import { call, inTurn, project, save, toast } from "./server.js";
import { allTags, askTag, percent, tagChip, tagOf } from "./tags.js";
/** @import { Entry, Line, Tag, View } from "./types.js" */

const WORDS_AHEAD = 60;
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

/** @param {number} kept So many words stay in their places, whatever has been learned. */
async function load(kept) {
  /** @type {Entry[]} */
  const fresh = await call("words", { tagged: showsTagged, limit: showsTagged ? 5000 : kept + WORDS_AHEAD });
  const staying = entries.slice(0, kept).map((entry) => (
    (!entry.guess && fresh.find(({ key }) => key === entry.key)) || entry
  ));
  entries = [...staying, ...fresh.filter(({ key }) => !staying.some((entry) => entry.key === key))];
}

/** @param {Entry} entry */
function entryChip({ tag, guess, confidence }) {
  if (tag) return tagChip(allTags().find(({ name }) => name === tag) ?? { name: tag, upos: "X" });
  return tagChip(tagOf(guess ?? { upos: "_", xpos: "_" }), confidence < 0.6 ? "guessed doubtful" : "guessed");
}

function showList(focus = true) {
  const hadFocus = byId("word-list").contains(document.activeElement);
  const rows = entries.map((entry, index) => {
    const count = element("small", "", `${number(entry.count)}×`);
    const row = element("div", "entry", element("bdi", "form", entry.form), count, entryChip(entry));
    [row.role, row.ariaSelected, row.tabIndex] = ["option", String(index === at), index === at ? 0 : -1];
    row.addEventListener("click", () => inTurn(() => select(index)));
    return row;
  });
  byId("word-list").replaceChildren(...rows);
  if (focus || hadFocus) rows[at]?.focus({ preventScroll: true });
  if (focus) rows[at]?.scrollIntoView({ block: "nearest" });
  byId("words-open").ariaPressed = String(!showsTagged);
  byId("words-tagged").ariaPressed = String(showsTagged);
  byId("words-tagged").textContent = `Tagged (${number(project.status.taggedWords)})`;
}

/** @param {number} index */
async function select(index) {
  if (index >= entries.length - 1 && !showsTagged) await load(entries.length);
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
  const { total, lines } = await call("search", { text: entry.form, match: "whole", limit: CONTEXTS });
  const glosses = new Set([...entry.glosses, ...lines.map(({ word }) => word.gloss || word.morphemeGlosses)]);
  byId("word-form").textContent = entry.form;
  byId("word-facts").textContent = [
    [...glosses].filter(Boolean).slice(0, 4).map((gloss) => `‘${gloss}’`).join(", "),
    total === 1 ? "once" : `${number(total)} times`,
    entry.tag ? `tagged ${entry.tag}` : entry.guess && `guessed ${tagOf(entry.guess).name}, ${percent(entry.confidence)} sure`,
  ].filter(Boolean).join(" · ");
  const guess = entry.guess ? `Accept ${tagOf(entry.guess).name}` : "Guessing…";
  byId("word-accept").replaceChildren(guess, element("kbd", "", "Enter"));
  field("word-accept").disabled = !entry.guess;
  [byId("word-accept").hidden, byId("word-withdraw").hidden] = [Boolean(entry.tag), !entry.tag];
  byId("word-lines").replaceChildren(...lines.map((line) => concordanceLine(line)));
  showPalette(entry);
}

/** A key gives the first own name for its universal tag, if there is one. */
const tagOfKey = (/** @type {string} */ key) => allTags().find(({ upos }) => KEYS[upos] === key);

/** @param {Entry} entry */
function showPalette(entry) {
  const order = Object.keys(project.labels.tags);
  const owned = new Set(Object.values(project.status.ownTags));
  const tags = allTags().filter(({ name }) => !owned.has(name)).sort((a, b) => order.indexOf(a.upos) - order.indexOf(b.upos));
  const buttons = tags.map(({ name, upos, note }) => {
    const button = element("button", "plain", tagChip({ name, upos }), element("small", "", note));
    if (KEYS[upos] && tagOfKey(KEYS[upos])?.name === name) button.append(element("kbd", "", KEYS[upos].toUpperCase()));
    button.ariaPressed = String(name === entry.tag);
    button.addEventListener("click", () => inTurn(() => give({ name, upos })));
    return button;
  });
  const other = element("button", "plain", element("small", "", "Another tag…"), element("kbd", "", "T"));
  other.addEventListener("click", typeTag);
  byId("palette").replaceChildren(...buttons, other);
}

/** @param {Tag | null} tag */
async function give(tag, entry = entries[at]) {
  if (!entry || (!tag && !entry.tag)) return;
  await save("tag_word", { word: entry.form, tag: tag && { name: tag.name, upos: tag.upos }, shown: entry.tag });
  entry.tag = tag?.name ?? null;
  if (tag && project.status.taggedWords === 30 && !project.status.checked) {
    toast("That is a good start. Go on here, or correct some trees in Sentences.");
  }
  await select(tag ? at + 1 : at);
}

async function typeTag() {
  const entry = entries[at];
  const tag = entry && await askTag(`The tag of “${entry.form}”`, byId("word-form"));
  if (tag) inTurn(() => give(tag, entry));
}

function accept() {
  inTurn(() => {
    const { guess, tag } = entries[at] ?? {};
    return tag ? select(at + 1) : guess && give(tagOf(guess));
  });
}

async function reload(wantsTagged = showsTagged) {
  showsTagged = wantsTagged;
  await load(0);
  await select(0);
}

/** @type {View} */
export const words = {
  open: () => reload(),
  async onDraft() {
    if (showsTagged) return;
    const waiting = !entries[at]?.guess;
    await load(at + 1);
    showList(false);
    if (waiting) await showCard();
  },
  async onStep() {
    /** @type {Entry[]} */
    const now = await call("words", { tagged: true, limit: 5000 });
    const tags = new Map(now.map(({ key, tag }) => [key, tag]));
    const changed = entries.findIndex((entry) => entry.tag !== (tags.get(entry.key) ?? null));
    for (const entry of entries) entry.tag = tags.get(entry.key) ?? null;
    await (changed < 0 ? reload() : select(changed));
  },
  keys: {
    ...Object.fromEntries(Object.values(KEYS).map((key) => [key, () => inTurn(() => give(tagOfKey(key) ?? null))])),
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

byId("words-open").addEventListener("click", () => inTurn(() => reload(false)));
byId("words-tagged").addEventListener("click", () => inTurn(() => reload(true)));
byId("word-accept").addEventListener("click", accept);
byId("word-skip").addEventListener("click", words.keys.ArrowDown);
byId("word-withdraw").addEventListener("click", words.keys.Delete);
byId("word-more").addEventListener("click", () => searchFor(entries[at].form));
