// The Gloss view: its keys, clicks and taps.
// Each command takes the text that was typed before it, and they are carried out in turn. So however
// far typing runs ahead of the server, each text goes to the cell that it was typed for.
import { byId, field } from "../../drawing/elements.js";
import { offerExamples } from "./examples.js";
import { box, loadText, putBack, takeText, typedText } from "./gloss_box.js";
import * as edits from "./gloss_edits.js";
import { cellsOf, chooseLine, setLines, textAt } from "./gloss_lines.js";
import { draw, fetchPage, gapIn, moveTo, noteAddress, refresh, searched, settled, sheet, shown } from "./gloss_sheet.js";
import { isForInputMethod } from "./guard.js";
import { searchFor } from "./search.js";
import { inTurn, project, report, save, toast } from "./server.js";
/** @import { Cell, LineName } from "./gloss_types.js" */

let [pending, failures, lookups] = [0, 0, 0];
let isTouched = false;
/** @type {string[]} Texts that could not be used. They go back into the box. */
const kept = [];

const isOpen = () => Boolean(sheet.sentence.words) && !byId("gloss-view").hidden;
/** A tap must not raise the keyboard over the text. */
const focus = () => isTouched || document.querySelector("dialog:modal") || box.focus({ preventScroll: true });

/** @param {boolean} again Even if the text is the same, since the guesses are new. */
function lookUpSoon(again = false) {
  const serial = ++lookups;
  inTurn(async () => {
    if (pending || serial !== lookups || !isOpen()) return;
    if (sheet.cell.line === "translation" && !sheet.lookup) editCell();
    await edits.lookUp(typedText(), again);
    draw();
  });
}

/** @param {(time: number, wasTyped: boolean) => unknown} action */
function command(action) {
  const [text, time, failed] = [takeText(), performance.now(), failures];
  pending++;
  inTurn(async () => {
    let wasTyped = false;
    try {
      // After a failure the place is not the one that this was typed for.
      if (failed !== failures) return void kept.push(text);
      wasTyped = await edits.enter(text);
    } catch (error) {
      failures++;
      kept.push(text);
      throw error;
    }
    await action(time, wasTyped);
  }).then(() => {
    if (--pending) return;
    if (kept.length) putBack(kept.splice(0).filter(Boolean).join(" "));
    else lookUpSoon();
    draw();
  });
}

/** @param {() => unknown} action For what leaves the word. */
const leaving = (action) => command(async () => {
  await edits.saveTyped();
  await action();
});

/** @param {number} step */
function pick(step) {
  const text = typedText();
  inTurn(async () => {
    const lookup = await edits.lookUp(text);
    const size = lookup.offers.length + 1;
    lookup.picked = ((lookup.picked + 1 + step + size) % size) - 1;
    draw();
  });
}

/** Put the cell's text into the box, to change it. */
function editCell() {
  const { word, cell, sentence } = sheet;
  if (!pending) loadText(cell.line === "translation" ? sentence.translations[0] ?? "" : textAt(shown(word), cell));
}

/** @param {number} step */
const stepCell = (step) => command(() => {
  const cells = cellsOf(settled(sheet.word));
  const at = cells.findIndex((cell) => cell.line === sheet.cell.line && cell.at === sheet.cell.at);
  moveTo(sheet.sentence, sheet.index, cells.at((at + step) % cells.length));
});

/** @param {number} rightward */
const stepWord = (rightward) => leaving(async () => {
  const { sentence } = sheet;
  const index = sheet.index + (sentence.direction === "rtl" ? -rightward : rightward);
  const wanted = sentence.number + (index < 0 ? -1 : 1);
  if (sentence.words[index]) moveTo(sentence, index);
  else if (wanted >= 1 && wanted <= sheet.page.progress.sentences) {
    const other = await edits.turnTo(wanted);
    moveTo(other, index < 0 ? other.words.length : 0);
  }
});

/** @param {number} wanted */
async function goTo(wanted) {
  const sentence = await edits.turnTo(wanted);
  moveTo(sentence, edits.firstWaiting(sentence));
}

const askWhere = () => leaving(() => void edits.askForSentence().then((wanted) => {
  focus();
  if (wanted !== null) command(() => goTo(wanted));
}));
const exportExample = () => leaving(() => void offerExamples([{ id: sheet.sentence.id, words: [] }]).catch(report));

function emptyCell() {
  command(async () => {
    const [first] = cellsOf(settled(sheet.word));
    if (sheet.cell.line === first.line) await edits.takeBack();
    else if (sheet.cell.line !== "pos") await edits.enter("?");
  });
}

/** Drop what was typed for the word. Returns false if there was nothing. */
function cancel() {
  if (!box.value && !pending && !sheet.word.draft && (sheet.lookup?.picked ?? -1) < 0) return false;
  takeText();
  inTurn(() => (sheet.lookup = null));
  command(() => {
    Object.assign(sheet.word, { draft: undefined, isTyped: false });
    moveTo(sheet.sentence, sheet.index);
  });
}

/** @type {Record<string, () => unknown>} A key whose action returns false is left to the browser. */
const KEYS = {
  Enter: () => command(edits.accept),
  "Shift+Enter": () => command(edits.acceptEverywhere),
  "Ctrl+Enter": () => command(edits.acceptSentence),
  Tab: () => stepCell(1),
  "Shift+Tab": () => stepCell(-1),
  ArrowDown: () => !box.matches(".long") && pick(1),
  ArrowUp: () => !box.matches(".long") && pick(-1),
  PageUp: () => leaving(() => goTo(sheet.sentence.number - 1)),
  PageDown: () => leaving(() => goTo(sheet.sentence.number + 1)),
  F2: editCell,
  Escape: cancel,
  "Ctrl+g": askWhere,
  "Ctrl+e": exportExample,
};
/** @type {typeof KEYS} While the box has text, these edit that. */
const KEYS_WITHOUT_TEXT = {
  ArrowLeft: () => stepWord(-1),
  ArrowRight: () => stepWord(1),
  " ": () => command(() => edits.advance()),
  Delete: emptyCell,
  Backspace: () => (editCell(), false),
  "Ctrl+z": () => leaving(() => byId("undo").click()),
  "Ctrl+Shift+z": () => byId("redo").click(),
  "Ctrl+y": () => byId("redo").click(),
};

/** @param {KeyboardEvent} event */
function nameOf({ key, code, ctrlKey, metaKey, shiftKey }) {
  const isCommand = ctrlKey || metaKey;
  // A letter is found by its place on a keyboard that types another script.
  const letter = /^[a-z]$/i.test(key) ? key : /^Key(.)$/.exec(code)?.[1];
  return `${isCommand ? "Ctrl+" : ""}${shiftKey ? "Shift+" : ""}${(isCommand && letter?.toLowerCase()) || key}`;
}

box.addEventListener("keydown", (event) => {
  // These keys belong to an input method while it composes.
  if (isForInputMethod(event)) return event.stopPropagation();
  const name = nameOf(event);
  const action = event.altKey ? undefined : KEYS[name] ?? (box.matches(".filled") ? undefined : KEYS_WITHOUT_TEXT[name]);
  if (!action || !isOpen()) return;
  isTouched = false;
  const isHeld = event.repeat && !/Arrow|Page|Tab/.test(name);
  if (!isHeld && action() === false) return;
  event.preventDefault();
  event.stopPropagation();
});
// A keyboard on the screen may send a line break with no key.
box.addEventListener("beforeinput", (event) => {
  if (event.inputType !== "insertLineBreak") return;
  event.preventDefault();
  KEYS.Enter();
});
box.addEventListener("input", () => lookUpSoon());
box.addEventListener("click", editCell);

byId("gloss-view").addEventListener("pointerdown", ({ pointerType }) => (isTouched = pointerType === "touch"));
byId("gloss-margin").addEventListener("mousedown", (event) => event.preventDefault()); // the box keeps the focus

byId("gloss-sentences").addEventListener("click", ({ target }) => {
  const found = (/** @type {string} */ name) => /** @type {Element} */ (target).closest(`[data-${name}]`)?.getAttribute(`data-${name}`);
  const [wanted, index, line] = [Number(found("number")), found("word"), /** @type {LineName} */ (found("line"))];
  if (getSelection()?.isCollapsed === false) return; // text is being chosen, to copy it
  focus();
  if (!wanted || (!index && !line)) return;
  /** @type {Cell | undefined} */
  const cell = line && line !== "form" ? { line, at: Number(found("at")) } : undefined;
  command(async () => {
    const isHere = wanted === sheet.sentence.number;
    const at = index ? Number(index) : isHere ? sheet.index : 0;
    if (!isHere || at !== sheet.index) await edits.saveTyped();
    moveTo(await edits.turnTo(wanted), at, cell);
  });
});
byId("gloss-offers").addEventListener("click", ({ target }) => {
  const at = /** @type {Element} */ (target).closest("[data-offer]")?.getAttribute("data-offer");
  if (!at || !sheet.lookup || pending) return;
  sheet.lookup.picked = Number(at);
  // A whole analysis is accepted by its click. One cell is only filled.
  command(sheet.cell.line === "form" ? edits.accept : () => moveTo(sheet.sentence, sheet.index, gapIn(settled(sheet.word)) ?? sheet.cell));
  focus();
});

/** @type {Record<string, () => unknown>} */
const BUTTONS = {
  accept: KEYS.Enter,
  all: KEYS["Shift+Enter"],
  sentence: KEYS["Ctrl+Enter"],
  skip: KEYS_WITHOUT_TEXT[" "],
  "take-back": () => command(edits.takeBack),
  where: askWhere,
  example: exportExample,
  previous: () => leaving(async () => {
    await edits.turnTo(sheet.page.sentences[0].number - 1);
    await goTo(sheet.page.sentences[0].number);
  }),
  following: () => leaving(() => goTo(sheet.page.sentences[sheet.page.sentences.length - 1].number + 1)),
  search: () => leaving(() => {
    noteAddress();
    searchFor(searched().text, searched().layer);
  }),
};
for (const [name, action] of Object.entries(BUTTONS)) {
  byId(`gloss-${name}`).addEventListener("click", () => {
    action();
    focus();
  });
}
byId("gloss-order").addEventListener("change", () => leaving(async () => {
  const usefulFirst = Boolean(field("gloss-order").value);
  await save("prefer", { usefulFirst });
  if (usefulFirst) await edits.advanceToUseful(true);
  focus();
}));
byId("gloss-lines").addEventListener("change", ({ target }) => {
  const { value, checked } = /** @type {HTMLInputElement} */ (target);
  leaving(async () => {
    await chooseLine(value, checked);
    await refresh(edits.ahead());
  });
});
byId("gloss-lines").addEventListener("toggle", () => byId("gloss-lines").matches("[open]") || focus());
byId("gloss-lines").addEventListener("keydown", ({ key }) => key === "Escape" && byId("gloss-lines").removeAttribute("open"));
addEventListener("click", ({ target }) => {
  if (!byId("gloss-lines").contains(/** @type {Node} */ (target))) byId("gloss-lines").removeAttribute("open");
  // A stray click must not leave the keys dead.
  if (isOpen() && document.activeElement === document.body && getSelection()?.isCollapsed !== false) focus();
});

const hasUnsavedWork = () => Boolean(typedText() || sheet.page.sentences?.some(({ words }) => words.some((word) => word.isTyped)));
addEventListener("hashchange", () => {
  const { revision } = project.status;
  if (hasUnsavedWork()) leaving(() => project.status.revision !== revision && toast(`Saved what you typed for “${sheet.word.form}”. Ctrl+Z undoes that.`));
});
addEventListener("beforeunload", (event) => hasUnsavedWork() && event.preventDefault());

async function catchUp() {
  const { word, word: { own } } = sheet;
  await refresh(edits.ahead());
  if (word.own !== own && (typedText() || word.isTyped)) {
    toast(`“${word.form}” has meanwhile become “${word.own || "unanalysed"}”. What you type replaces that, and Esc keeps it.`, true);
  }
  lookUpSoon(true);
}

/** @type {import("./types.js").View} */
export const gloss = {
  async open(wanted, word) {
    const isFirst = !sheet.sentence.words;
    const { usefulFirst } = project.status.preferences;
    field("gloss-order").value = usefulFirst ? "useful" : "";
    setLines();
    if (wanted || isFirst) {
      const sentence = await edits.turnTo(wanted ?? 1, { unfinished: !wanted });
      moveTo(sentence, word ? word - 1 : edits.firstWaiting(sentence));
    } else await refresh(edits.ahead());
    if (isFirst && !wanted && usefulFirst) await edits.advanceToUseful();
    focus();
    lookUpSoon(true);
  },
  async onStep(changed) {
    if (changed === null || hasUnsavedWork()) return catchUp();
    const before = sheet.page.sentences.find(({ number }) => number === changed)?.words.map((word) => word.own);
    sheet.word.draft = undefined;
    const [from, index] = edits.origins.get(project.status.redo) ?? [];
    const sentence = await fetchPage(from ?? changed, { ahead: edits.ahead() });
    const at = index ?? sentence.words.findIndex((word, place) => before && before[place] !== word.own);
    moveTo(sentence, at >= 0 ? at : sentence === sheet.sentence ? sheet.index : edits.firstWaiting(sentence));
    focus();
    lookUpSoon();
  },
  onDraft: catchUp,
  keys: { Enter: () => box.focus() },
  help: [
    ["Enter", "Accept the word and go on, or go to its next blank"],
    ["↓ ↑", "Choose among the offers"],
    ["ka-lota", "Just type, to cut the word or to fill the chosen cell"],
    ["Tab", "Go to the next gloss, tag or translation"],
    ["F2", "Change the cell's text, and not replace it"],
    ["Shift+Enter", "Accept it for all uses of the word"],
    ["Ctrl+Enter", "Accept the sentence"],
    ["Space", "Skip to the next word that needs work"],
    ["Del", "Take back the analysis, or empty the cell"],
    ["← →", "Go by word"],
    ["PgUp PgDn", "Go by sentence"],
    ["Ctrl+G", "Go to a sentence or a text"],
    ["Ctrl+E", "Export the sentence as an example"],
    ["Esc", "Drop what you typed; then leave the box, for the other keys"],
  ],
};
