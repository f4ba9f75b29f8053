// The Sentences view: correct one sentence, check it, and go on to the next.
import { byId, element, field, number } from "../../drawing/elements.js";
import { Figure, ROOT } from "./figure.js";
import { HeadChooser } from "./heads.js";
import { inMultiwordToken, showInspector } from "./inspector.js";
import { ask } from "./prompt.js";
import * as questions from "./questions.js";
import { call, inTurn, project, save, toast } from "./server.js";
/** @import { Sentence, View } from "./types.js" */

const LABELLING = ["tag", "head", "relation", "lemma", "features", "gloss", "translation"];

/** @type {Sentence} */
let sentence;
/** @type {Figure} */
let figure;
let selected = 0;
/** Counts the times that other words came on screen. An edit meant for earlier ones is dropped. */
let scene = 0;
/** Whether the person has begun on this sentence, after which only they change what it shows. */
let begun = false;
/** @type {number[]} */
const skipped = [];
const heads = new HeadChooser(() => figure, attach, showHint);

const hasTrees = () => project.status.preferences.trees;
const rightward = () => (sentence.direction === "rtl" ? -1 : 1);
const isUndrafted = () => sentence.words.some(({ upos, head }) => upos === "_" || (hasTrees() && head === "_"));

/**
 * @param {Sentence} shown
 * @param {number} [word]
 */
function show(shown, word = selected) {
  const [choosing, focused] = [heads.word, document.activeElement];
  sentence = shown;
  figure = new Figure(sentence, hasTrees());
  history.replaceState(null, "", `#sentences/${sentence.number}`);
  byId("where").textContent = `Sentence ${number(sentence.number)} of ${number(project.status.sentences)}`;
  byId("source").textContent = [sentence.text, sentence.name, sentence.speaker].filter(Boolean).join(" · ");
  field("previous").disabled = sentence.number === 1;
  field("following").disabled = sentence.number === project.status.sentences;
  byId("checked-mark").hidden = byId("reopen").hidden = !sentence.checked;
  byId("skip").hidden = sentence.checked;
  byId("check").children[0].textContent = sentence.checked ? "Next unchecked" : "Check and go on";
  byId("translation").textContent = sentence.translations.join("\n") || "Add a translation";
  byId("translation").className = sentence.translations.length ? "" : "missing";
  field("trees").checked = hasTrees();
  field("order").value = project.status.preferences.inOrder ? "text" : "";
  byId("remarks-card").hidden = !sentence.remarks.length;
  byId("remarks").replaceChildren(...sentence.remarks.map(({ word: at, text }) => {
    const remark = element("button", "", element("b", "", `${at + 1} `, element("bdi", "", sentence.words[at].form)), `: ${text}`);
    remark.addEventListener("click", () => select(at));
    return remark;
  }));
  select(word, !focused?.closest("dialog[open]"));
  if (choosing !== null) heads.propose(heads.head);
}

/** @type {(shown: Sentence, word?: number) => void} */
function visit(shown, word = 0) {
  heads.cancel();
  scene++;
  begun = false;
  byId("refresh").hidden = true;
  show(shown, word);
}

/** @param {number} at */
function select(at, focus = true) {
  selected = Math.max(Math.min(at, sentence.words.length - 1), 0);
  figure.select(selected);
  figure.reveal(selected);
  if (focus) figure.words[selected].focus({ preventScroll: true });
  showInspector(sentence, selected, sentences.keys);
  showHint();
}

function showHint() {
  const { word, head, dragging } = heads;
  let hint = hasTrees() ? "Drag a word onto its head. Click a label to change it." : "Click a label to change it.";
  if (isUndrafted()) hint = sentence.checked ? "Checked without a tree. Reopen it for a draft of one." : "bluejay is still drafting this sentence…";
  if (word !== null) {
    const target = head === ROOT ? "none: the root" : `“${sentence.words[head ?? word].form}”`;
    const how = dragging ? "Drop it on its head, or above the tree for the root." : "← → or its number, 0 for the root, then Enter. Esc cancels.";
    hint = `The head of “${sentence.words[word].form}”: ${head === null || head === word ? "" : `${target}. `}${how}`;
  }
  byId("hint").textContent = hint;
  byId("hint").classList.toggle("active", word !== null);
}

/** @param {questions.Change} edit */
function change({ action, value }, word = selected, meantFor = scene) {
  begun = true;
  inTurn(async () => {
    if (meantFor !== scene) return action === "check" || toast("The sentence changed first, so that edit was not made.", true);
    if (action === "check" && sentence.checked) return showNext();
    const { id, guesses } = sentence;
    const answer = await save("change", { id, guesses, action, word, value });
    const reshaped = !LABELLING.includes(action);
    // One key makes these changes, so a slip of the finger must not pass unseen.
    toast(answer.remark ?? (reshaped ? `Saved: ${project.status.undo}. Ctrl+Z undoes it.` : ""));
    byId("refresh").hidden = true;
    if (reshaped) scene++;
    if (action === "relation" || action === "features") project.labels = await call("labels");
    show(answer.sentence);
    if (action === "check") await showNext();
  });
}

/** @type {(word: number, head: number) => void} */
function attach(word, head) {
  select(word);
  change({ action: "head", value: head + 1 });
}

/** @param {questions.Asker} asker */
async function edit(asker, near = figure.words[selected]) {
  const [word, meantFor] = [selected, scene];
  begun = true;
  const answer = await asker(sentence.words[word], near, sentence);
  figure.words[selected].focus({ preventScroll: true });
  if (answer) change(answer, word, meantFor);
}

async function showNext() {
  const next = await call("next", { after: sentence?.number ?? 0, skipped });
  if (!next) toast("Every sentence is checked. Export the treebank in Files, or add another text.");
  if (next || !sentence) visit(next ?? await call("sentence", { number: 1 }));
}

/** @type {(number: number, word?: number) => Promise<void>} */
const goTo = async (number, word) => visit(await call("sentence", { number }), word);

async function askForNumber() {
  const wanted = await ask({
    title: `Go to a sentence, from 1 to ${number(project.status.sentences)}`,
    near: byId("where"),
    choices: (typed) => (/^\d{1,9}$/.test(typed.trim()) ? [{ value: Number(typed), label: `Sentence ${typed}` }] : []),
  });
  if (wanted !== null) inTurn(() => goTo(wanted));
}

function selectNextDoubtful() {
  const doubtful = sentence.words.flatMap((word, at) => (word.doubtful.length ? [at] : []));
  select(doubtful.find((at) => at > selected) ?? doubtful[0] ?? selected);
}

/** @type {View} */
export const sentences = {
  async open(wanted = sentence?.number, word) {
    if (wanted) await goTo(wanted, word ? word - 1 : wanted === sentence?.number ? selected : 0);
    else await showNext();
  },
  onStep: (changed) => goTo(changed ?? sentence.number, (changed ?? sentence.number) === sentence.number ? selected : 0),
  async onDraft() {
    if (sentence.checked) return;
    /** @type {Sentence} */
    const latest = await call("sentence", { number: sentence.number });
    if (latest.id !== sentence.id) return;
    const cells = (/** @type {Sentence} */ { guesses }) => JSON.stringify(guesses.map((guess) => guess.cells));
    if (isUndrafted() && !begun && heads.word === null) show(latest);
    else byId("refresh").hidden = cells(latest) === cells(sentence);
  },
  intercept: (key) => heads.press(key, rightward()),
  keys: {
    ArrowRight: () => select(selected + rightward()),
    ArrowLeft: () => select(selected - rightward()),
    Home: () => select(0),
    End: () => select(sentence.words.length),
    " ": selectNextDoubtful,
    t: () => edit(questions.tag),
    h: () => {
      const { head } = sentence.words[selected];
      if (hasTrees()) heads.start(selected, head === "_" ? null : Number(head) - 1);
      select(selected);
    },
    r: () => hasTrees() && edit(questions.relation),
    l: () => edit(questions.lemma),
    f: () => edit(questions.features),
    g: () => edit(questions.gloss),
    e: () => edit(questions.translation, byId("translation")),
    s: () => edit(questions.spelling),
    m: () => change({ action: "merge" }),
    u: () => change({ action: inMultiwordToken(sentence, selected) ? "ungroup" : "group" }),
    b: () => change({ action: "break" }),
    j: () => change({ action: "join" }),
    o: () => sentence.checked && change({ action: "reopen" }),
    Enter: () => change({ action: "check" }),
    n: () => inTurn(() => skipped.push(sentence.id) && showNext()),
    d: () => inTurn(() => goTo(sentence.number, selected)),
    PageUp: () => inTurn(() => goTo(sentence.number - 1)),
    PageDown: () => inTurn(() => goTo(sentence.number + 1)),
    "#": askForNumber,
  },
  help: [
    ["← →", "Choose a word"],
    ["Space", "Go to the next doubtful word"],
    ["T R", "Change its tag, or its relation"],
    ["H", "Change its head: ← → or a number, then Enter"],
    ["L F G", "Change its lemma, features or gloss"],
    ["S M", "Split or respell it, or merge it with the next"],
    ["U", "Group or ungroup a multiword token"],
    ["B J", "Begin a new sentence here, or join the next"],
    ["E", "Change the translation"],
    ["Enter", "Check the sentence: all its labels become yours"],
    ["N", "Skip to the next sentence to work on"],
    ["O", "Reopen a checked sentence"],
    ["D", "Take the newest draft of this sentence"],
    ["PgUp PgDn #", "Go to the sentence before or after, or by number"],
  ],
};

/** @param {Event} event */
function wordOf({ target }) {
  const at = /** @type {Element} */ (target).closest("[data-word-at]")?.getAttribute("data-word-at");
  return at ? Number(at) : null;
}

byId("stage").addEventListener("pointerdown", (event) => {
  const word = /** @type {Element} */ (event.target).closest(".word") && wordOf(event);
  if (word !== null && event.button === 0 && hasTrees() && heads.word === null) heads.watchDrag(word, event);
});
for (const id of ["stage", "written"]) {
  byId(id).addEventListener("click", (event) => {
    const [word, target] = [wordOf(event), /** @type {HTMLElement} */ (event.target)];
    if (heads.word !== null) return heads.finish(word);
    if (word === null) return;
    select(word);
    const key = target.closest("svg") ? "r" : { tag: "t", lemma: "l", feats: "f", gloss: "g" }[target.dataset.cell ?? ""];
    if (key) sentences.keys[key]();
  });
}
const BUTTONS = {
  previous: "PageUp", following: "PageDown", where: "#", refresh: "d", reopen: "o", skip: "n", check: "Enter", translation: "e",
};
for (const [id, key] of Object.entries(BUTTONS)) byId(id).addEventListener("click", () => sentences.keys[key]());
byId("trees").addEventListener("change", () => inTurn(async () => {
  await save("prefer", { trees: field("trees").checked });
  await goTo(sentence.number, selected);
}));
byId("order").addEventListener("change", () => inTurn(async () => {
  await save("prefer", { inOrder: Boolean(field("order").value) });
  select(selected);
}));
