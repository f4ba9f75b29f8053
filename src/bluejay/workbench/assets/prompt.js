// The one box in which anything is typed, with completion.
import { byId, element, field } from "../../drawing/elements.js";
import { isForInputMethod } from "./guard.js";
import { inTurn } from "./server.js";
import { isolated } from "./wording.js";

/**
 * @typedef {object} Choice
 * @property {unknown} value
 * @property {Node | string} label
 * @property {string} [note]
 * @property {string} [completion] What Tab puts in the box.
 */
/**
 * @typedef {object} Question
 * @property {string} title
 * @property {(typed: string) => Choice[]} choices
 * @property {Element} near
 * @property {string} [value] What the box starts with.
 * @property {boolean} [append] Whether typing adds to that, and does not replace it.
 * @property {string} [hint]
 */

const dialog = /** @type {HTMLDialogElement} */ (byId("prompt"));
const [input, list] = [field("prompt-input"), byId("prompt-options")];
const LEAST_HEIGHT = 250;

/** @type {Question | null} */
let question = null;
/** @type {(value: any) => void} */
let answer = () => {};
/** @type {Choice[]} */
let choices = [];
let highlighted = 0;
/** @type {Map<string, string>} What was last typed, by the title of its question. */
let answered = new Map();
/** @type {Map<string, string>} The same, for answers that could not be saved. */
let unsaved = new Map();

/**
 * @param {Question} asked
 * @returns {Promise<any>} The value that was chosen, or null.
 */
export function ask(asked) {
  question = asked;
  byId("prompt-title").textContent = isolated(asked.title);
  byId("prompt-hint").textContent = asked.hint ?? "Enter chooses, and Esc cancels.";
  byId("prompt-unsaved").hidden = true;
  input.value = unsaved.get(asked.title) ?? asked.value ?? "";
  dialog.showModal();
  if (asked.append || unsaved.has(asked.title)) input.setSelectionRange(input.value.length, input.value.length);
  else input.select();
  showChoices();
  const [box, width] = [asked.near.getBoundingClientRect(), dialog.offsetWidth];
  const left = Math.min(box.left + box.width / 2 - width / 2, document.body.clientWidth - width - 8);
  dialog.style.left = `${Math.max(left, 8)}px`;
  const top = Math.max(Math.min(box.bottom + 6, innerHeight - LEAST_HEIGHT), 8);
  [dialog.style.top, dialog.style.maxHeight] = [`${top}px`, `${innerHeight - top - 8}px`];
  return new Promise((resolve) => (answer = resolve));
}

/**
 * Ask until the answer is saved or the person gives up, so that a refusal costs them no typing.
 * @template Answer
 * @param {() => Promise<Answer | null> | null} asking It calls `ask`, once or more.
 * @param {(answer: Answer) => Promise<boolean>} saving Says whether it did.
 */
export async function askAndSave(asking, saving) {
  do {
    answered = new Map();
    const given = await asking();
    unsaved = new Map();
    if (given === null) return;
    const typed = answered;
    if (await saving(given)) return;
    await inTurn(() => {}); // the view first catches up with whatever was in the way
    if (!dialog.open) unsaved = typed;
  } while (unsaved.size);
}

export function showChoices() {
  choices = question?.choices(input.value) ?? [];
  list.replaceChildren(...choices.map((choice, at) => {
    const row = element("div", "", element("bdi", "", choice.label), element("small", "", isolated(choice.note ?? "")));
    [row.id, row.role] = [`choice-${at}`, "option"];
    row.addEventListener("click", () => finish(choice.value));
    return row;
  }));
  highlight(0);
}

/**
 * Names that hold the typed text: first the same name, then those that start with it.
 * @template {{name: string, note?: string}} Item
 * @param {Item[]} items
 * @param {string} typed
 */
export function matching(items, typed) {
  const text = typed.trim().toLowerCase();
  /** @param {Item} item */
  const rank = ({ name, note = "" }) => {
    const small = name.toLowerCase();
    const tests = [name === typed.trim(), small === text, small.startsWith(text), note.startsWith(text)];
    return [...tests, small.includes(text), note.includes(text)].indexOf(true);
  };
  return items.filter((item) => rank(item) >= 0).sort((a, b) => rank(a) - rank(b));
}

/** @param {number} at */
function highlight(at) {
  highlighted = (at + choices.length) % choices.length || 0;
  [...list.children].forEach((row, index) => (row.ariaSelected = String(index === highlighted)));
  input.setAttribute("aria-activedescendant", `choice-${highlighted}`);
  list.children[highlighted]?.scrollIntoView({ block: "nearest" });
}

/** @param {unknown} value */
function finish(value) {
  if (question) answered.set(question.title, input.value);
  question = null;
  dialog.close();
  answer(value);
}

input.addEventListener("input", showChoices);
dialog.addEventListener("cancel", () => finish(null));
// Only Esc or Cancel throws typing away. Some keyboards are worked with clicks outside the box.
dialog.addEventListener("mousedown", (event) => {
  const { left, right, top, bottom } = dialog.getBoundingClientRect();
  const { clientX: x, clientY: y } = event;
  if (x >= left && x <= right && y >= top && y <= bottom) return;
  event.preventDefault();
  if (event.detail > 1) return; // the first click of the two opened the box
  if (input.value === (question?.value ?? "")) finish(null);
  else byId("prompt-unsaved").hidden = false;
});
byId("prompt-save").addEventListener("click", () => choices[highlighted] && finish(choices[highlighted].value));
byId("prompt-cancel").addEventListener("click", () => finish(null));
dialog.addEventListener("keydown", (event) => {
  event.stopPropagation();
  if (isForInputMethod(event)) return;
  if (event.target instanceof HTMLButtonElement) return;
  const choice = choices[highlighted];
  if (event.key === "ArrowDown") highlight(highlighted + 1);
  else if (event.key === "ArrowUp") highlight(highlighted - 1);
  else if (event.key === "Enter") choice && !event.repeat && finish(choice.value);
  else if (event.key === "Tab") {
    input.value = choice?.completion ?? input.value;
    showChoices();
  } else return;
  event.preventDefault();
});
