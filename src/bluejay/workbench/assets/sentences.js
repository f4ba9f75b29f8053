// The Sentences view: correct one sentence, check it, and go on to the next.
import { byId, element, field, number } from "../../drawing/elements.js";
import { offerExamples } from "./examples.js";
import { Figure, ROOT, wordAt } from "./figure.js";
import { markUnseen, whenSeen } from "./guard.js";
import { HeadChooser } from "./heads.js";
import { inMultiwordToken, showInspector } from "./inspector.js";
import { ask, askAndSave } from "./prompt.js";
import * as questions from "./questions.js";
import { call, inTurn, project, save, toast } from "./server.js";
import { isolated } from "./wording.js";
/** @import { Sentence, View, Word } from "./types.js" */

const LABELLING = ["tag", "head", "relation", "lemma", "features", "gloss", "translation"];
/** For so long after a sentence comes on screen, it takes newer guesses by itself. Then it is being read. */
const SETTLING_MILLISECONDS = 2000;
const CELLS = /** @type {const} */ (["upos", "xpos", "lemma", "feats", "head", "deprel", "gloss", "morphemes", "morphemeGlosses"]);
/** @type {Record<string, string>} The key that a click on each line of a word stands for. */
const CELL_KEYS = { tag: "t", xpos: "t", kind: "t", lemma: "l", feats: "f", gloss: "g" };

/** @type {Sentence} */
let sentence;
/** @type {Figure} */
let figure;
let selected = 0;
/** Counts the times that other words came on screen. An edit meant for earlier ones is dropped. */
let scene = 0;
/** Whether the person has begun on this sentence, after which only they change what it shows. */
let begun = false;
let visitedAt = 0;
/** @type {number[]} */
const skipped = [];
const heads = new HeadChooser(() => figure, attach, showHint);

/** As it is on screen, which another tab's choice may not yet have reached. */
const hasTrees = () => Boolean(figure.tree);
const isAtAddress = () => location.hash.startsWith("#sentences");
const rightward = () => (sentence.direction === "rtl" ? -1 : 1);
const isUndrafted = () => sentence.words.some(({ upos, head }) => upos === "_" || (hasTrees() && head === "_"));

/**
 * @param {Sentence} shown
 * @param {number} [word]
 */
function show(shown, word = selected) {
  const [choosing, focused] = [heads.word, document.activeElement];
  sentence = shown;
  figure = new Figure(sentence, project.status.preferences.trees);
  if (isAtAddress()) history.replaceState(null, "", `#sentences/${sentence.number}`);
  showPlace();
  const source = [sentence.text, sentence.name, sentence.speaker].filter(Boolean);
  byId("source").replaceChildren(...source.flatMap((part, at) => [at ? " · " : "", element("bdi", "", part)]));
  byId("checked-mark").hidden = byId("reopen").hidden = !sentence.checked;
  byId("skip").hidden = sentence.checked;
  byId("check").children[0].textContent = sentence.checked ? "Next unchecked" : "Check and go on";
  byId("translation").textContent = sentence.translations.join("\n") || "Add a translation";
  byId("translation").className = sentence.translations.length ? "" : "missing";
  byId("remarks-card").hidden = !sentence.remarks.length;
  byId("remarks").replaceChildren(...sentence.remarks.map(({ word: at, text }) => {
    const remark = element("button", "", element("b", "", `${at + 1} `, element("bdi", "", sentence.words[at].form)), `: ${isolated(text)}`);
    remark.addEventListener("click", () => select(at));
    return remark;
  }));
  select(word, !focused?.closest("dialog[open], select"));
  if (choosing !== null) heads.propose(heads.head);
}

function showPlace() {
  byId("where").textContent = `Sentence ${number(sentence.number)} of ${number(project.status.sentences)}`;
  field("previous").disabled = sentence.number === 1;
  field("following").disabled = sentence.number === project.status.sentences;
  field("order").value = project.status.preferences.inOrder ? "text" : "";
}

/** What else an edit changed. It stays until the person has done with it, or with the sentence. */
function showAftermath(remark = "") {
  byId("aftermath").hidden = !remark;
  byId("aftermath").children[0].textContent = isolated(remark);
}

/** @type {(shown: Sentence, word?: number) => void} */
function visit(shown, word = 0) {
  heads.cancel();
  scene++;
  [begun, visitedAt] = [false, performance.now()];
  byId("refresh").hidden = true;
  showAftermath();
  show(shown, word);
}

/** @param {Sentence} shown Back then returns to the sentence that was left. */
function moveOn(shown) {
  if (isAtAddress() && shown.number !== sentence.number) history.pushState(null, "", `#sentences/${shown.number}`);
  visit(shown);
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

function headHint() {
  const { word, head, dragging, digits } = heads;
  const forms = sentence.words.map(({ form }) => `“${form}”`);
  const target = head === ROOT ? "none: the root. " : head === null || head === word ? "" : `${forms[head]}. `;
  const mistake = head === null ? `there is no word ${digits}` : `${digits} is the word itself`;
  const how = dragging ? "Drop it on its head." : "Click it, or use ← → or its number, 0 for the root, then Enter. Esc cancels.";
  return `The head of ${forms[word ?? 0]}: ${heads.isMistyped ? `${mistake}. Backspace corrects that, and Esc cancels.` : target + how}`;
}

function restingHint() {
  if (isUndrafted()) return sentence.checked ? "Checked without a tree. Reopen it for a draft of one." : "bluejay is still drafting this sentence…";
  if (matchMedia("(pointer: coarse)").matches) return `Tap a label to change it.${hasTrees() ? " For a head, tap Head below, and then a word." : ""}`;
  return `${hasTrees() ? "Drag a word onto its head. " : ""}Click a label to change it.`;
}

function showHint() {
  byId("hint").textContent = heads.word === null ? restingHint() : isolated(headHint());
  byId("sentence-card").classList.toggle("choosing", heads.word !== null);
  byId("hint").classList.toggle("mistyped", heads.isMistyped);
}

/**
 * @param {questions.Change} edit
 * @param {number} word
 * @param {number} meantFor The scene.
 */
async function send({ action, value }, word, meantFor) {
  if (meantFor !== scene) {
    toast("The sentence changed first, so that edit was not made.", true);
    return false;
  }
  const { id, guesses } = sentence;
  const answer = await save("change", { id, guesses, action, word, value, trees: hasTrees() });
  if (!LABELLING.includes(action)) {
    // One key makes these changes, so a slip of the finger must not pass unseen.
    toast(`Saved: ${project.status.undo}. Ctrl+Z undoes it.`);
    heads.cancel();
    scene++;
  }
  byId("refresh").hidden = true;
  if (action === "relation" || action === "features") project.labels = await call("labels");
  show(answer.sentence);
  if (action === "check") await showNext();
  if (answer.remark) showAftermath(answer.remark);
  return true;
}

/** @param {string} action One that a single key makes, and that a second press would make on other words. */
function reshape(action) {
  const [word, meantFor] = [selected, scene];
  heads.cancel();
  begun = true;
  whenSeen(() => (action === "check" && sentence.checked ? showNext() : send({ action }, word, meantFor)), action === "check");
}

/** @type {(word: number, head: number) => void} */
function attach(word, head) {
  const meantFor = scene;
  select(word);
  begun = true;
  inTurn(() => send({ action: "head", value: head + 1 }, word, meantFor));
}

/** @type {(asker: questions.Asker, near?: HTMLElement) => Promise<void>} */
function edit(asker, near) {
  const [word, { form }] = [selected, sentence.words[selected]];
  let meantFor = scene;
  heads.cancel();
  return askAndSave(async () => {
    if (sentence.words[word]?.form !== form) return null; // the sentence has other words by now
    [meantFor, begun] = [scene, true];
    const answer = await asker(sentence.words[word], near ?? figure.words[word], sentence);
    figure.words[selected].focus({ preventScroll: true });
    return answer;
  }, (answer) => inTurn(() => send(answer, word, meantFor)));
}

async function showNext() {
  const next = await call("next", { after: sentence?.number ?? 0, skipped });
  if (!next) toast("Every sentence is checked. Export your work in Files, or add another text.");
  if (!sentence) visit(next ?? await call("sentence", { number: 1 }));
  else if (next) moveOn(next);
}

/** @type {(number: number, word?: number) => Promise<void>} */
const goTo = async (number, word) => visit(await call("sentence", { number }), word);

/** @returns {Promise<Sentence>} The open sentence as it now is, even if others before it were split or joined. */
const latest = () => call("sentence", { number: sentence.number, id: sentence.id });

/** @type {(word: Word, withGuesses: boolean) => string} */
const shownOf = (word, withGuesses) => String(CELLS.map((cell) => (withGuesses || !word.guessed.includes(cell) ? word[cell] : "_")));

/** @type {(other: Sentence, withGuesses: boolean) => number[]} Of one version. */
const differingWords = ({ words }, withGuesses) => (
  [...words.keys()].filter((at) => shownOf(words[at], withGuesses) !== shownOf(sentence.words[at], withGuesses))
);

/** Follow a change from elsewhere. If it left this sentence alone, so do we. */
async function follow() {
  const now = await latest();
  if (now.id !== sentence.id || hasTrees() !== project.status.preferences.trees || differingWords(now, false).length) {
    if (now.id !== sentence.id && !byId("toast").textContent) toast("This sentence was changed in another tab.");
    visit(now, selected);
    markUnseen();
  } else if (now.number !== sentence.number) show({ ...sentence, number: now.number });
  else showPlace();
}

async function askForNumber() {
  const wanted = await ask({
    title: `Go to a sentence, from 1 to ${number(project.status.sentences)}`,
    near: byId("where"),
    choices: (typed) => (/^\d{1,9}$/.test(typed.trim()) ? [{ value: Number(typed), label: `Sentence ${typed}` }] : []),
  });
  if (wanted !== null) inTurn(async () => moveOn(await call("sentence", { number: wanted })));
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
  onStep: (changed) => (changed ? goTo(changed, changed === sentence.number ? selected : 0) : follow()),
  async onDraft() {
    const now = await latest();
    if (now.id !== sentence.id) return;
    const differing = differingWords(now, true);
    const isFree = !begun && heads.word === null && (isUndrafted() || performance.now() - visitedAt < SETTLING_MILLISECONDS);
    byId("refresh").hidden = isFree || !differing.length;
    if (!isFree || !differing.length) return;
    show(now);
    markUnseen(true);
    for (const at of differing) figure.words[at].classList.add("renewed");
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
    m: () => reshape("merge"),
    u: () => reshape(inMultiwordToken(sentence, selected) ? "ungroup" : "group"),
    b: () => reshape("break"),
    j: () => reshape("join"),
    o: () => sentence.checked && reshape("reopen"),
    Enter: () => reshape("check"),
    a: () => byId("analysis").click(),
    x: () => inTurn(() => offerExamples([{ id: sentence.id, words: [] }])),
    n: () => inTurn(() => skipped.push(sentence.id) && showNext()),
    d: () => inTurn(() => goTo(sentence.number, selected)),
    PageUp: () => inTurn(() => goTo(sentence.number - 1)),
    PageDown: () => inTurn(() => goTo(sentence.number + 1)),
    "#": askForNumber,
  },
  help: [
    ["← →", "Choose a word"],
    ["Space", "Go to the next doubtful word"],
    ["T", "Change its tag"],
    ["H", "Change its head: ← → or a number, then Enter", "about-trees"],
    ["R", "Change its relation", "about-trees"],
    ["L F G", "Change its lemma, features or gloss"],
    ["A", "Analyse it into morphemes, in Gloss"],
    ["S M", "Split or respell it, or merge it with the next"],
    ["U", "Group or ungroup a multiword token"],
    ["B J", "Begin a new sentence here, or join the next"],
    ["E", "Change the translation"],
    ["Enter", "Check the sentence: all but its glosses and morphemes becomes yours"],
    ["X", "Use the sentence as an example"],
    ["N", "Skip to the next sentence to work on"],
    ["O", "Reopen a checked sentence"],
    ["D", "Take the newest draft of this sentence"],
    ["PgUp PgDn #", "Go to the sentence before or after, or by number"],
  ],
};

byId("stage").addEventListener("pointerdown", (event) => {
  const word = wordAt(/** @type {Element} */ (event.target).closest(".word"));
  if (word !== null && hasTrees()) heads.watchDrag(word, event);
});
for (const id of ["stage", "written"]) {
  byId(id).addEventListener("click", (event) => {
    const [word, target] = [wordAt(event.target), /** @type {HTMLElement} */ (event.target)];
    if (heads.word !== null) return heads.finish(word);
    if (word === null) return;
    select(word);
    const key = target.closest("svg") ? "r" : CELL_KEYS[target.dataset.cell ?? ""];
    if (key) sentences.keys[key]();
  });
}
byId("root-place").addEventListener("click", () => heads.finish(ROOT));
byId("aftermath").children[1].addEventListener("click", () => {
  showAftermath();
  select(selected);
});
// A window that is narrowed, or a tablet that is turned, must not lose the chosen word.
let width = innerWidth;
addEventListener("resize", () => {
  if (figure && width !== innerWidth && !byId("sentences-view").hidden) figure.reveal(selected);
  width = innerWidth;
});
const BUTTONS = {
  previous: "PageUp", following: "PageDown", where: "#", refresh: "d", reopen: "o", skip: "n", check: "Enter", translation: "e",
};
for (const [id, key] of Object.entries(BUTTONS)) byId(id).addEventListener("click", () => sentences.keys[key]());
byId("order").addEventListener("change", () => {
  const inOrder = Boolean(field("order").value);
  inTurn(async () => {
    await save("prefer", { inOrder }).finally(showPlace);
    select(selected);
  });
});
