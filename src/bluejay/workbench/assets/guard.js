// What is saved must be what was seen. A click or a key that comes too soon for that does nothing.
import { inTurn, toast } from "./server.js";

/** Two presses of one key within this time are a slip of the finger. */
const DOUBLE_MILLISECONDS = 350;
/** Nobody reads what they asked for, and answers it, sooner. */
const READING_MILLISECONDS = 300;
/** How long it takes to notice that something has changed by itself. */
const GLANCE_MILLISECONDS = 700;
/** Clicking these quickly, again and again, is meant. */
const REPEATING = "input, textarea, select, label, summary, .pager, [data-repeats]";

/** @type {string | null} The last key, or the name of what was last clicked. */
let lastInput = null;
let [lastInputAt, unseenUntil, glanceTimer, acting] = [0, 0, 0, 0];
let [isDouble, isOnlyGuess] = [false, false];

/**
 * From when on a key can be meant for what comes on screen now. No view accepts anything sooner.
 * @param {boolean} [isUnasked] It takes the place of something else, without the person's doing.
 */
export const seenAt = (isUnasked = false) => performance.now() + (isUnasked ? GLANCE_MILLISECONDS : READING_MILLISECONDS);

/**
 * Call this when what a key would accept has changed without the person's doing.
 * @param {boolean} [onlyGuess] Nothing else has, so a label that they name themselves may still be given.
 */
export function markUnseen(onlyGuess = false) {
  isOnlyGuess = onlyGuess && (isOnlyGuess || performance.now() >= unseenUntil);
  unseenUntil = seenAt(true);
  document.body.classList.add("unseen");
  clearTimeout(glanceTimer);
  glanceTimer = setTimeout(() => document.body.classList.remove("unseen"), GLANCE_MILLISECONDS);
}

/** Whether the person cannot yet have seen what has changed. If so, they are told. */
export function isUnseen(askedAt = performance.now()) {
  if (askedAt < unseenUntil) toast("That changed just now, so nothing was done. Have a look, and press again.");
  return askedAt < unseenUntil;
}

/**
 * Takes the place of `inTurn` for an action that saves, and then brings something new on screen.
 * @param {() => unknown} task
 * @param {boolean} [acceptsGuess]
 */
export function whenSeen(task, acceptsGuess = true) {
  if (acting || isDouble) return toast("That came so soon after the last press that nothing was done.");
  const askedAt = performance.now();
  acting++;
  inTurn(async () => {
    try {
      if ((isOnlyGuess && !acceptsGuess) || !isUnseen(askedAt)) await task();
    } finally {
      acting--;
      lastInputAt = performance.now(); // after a slow save, an impatient second press is a double too
    }
  });
}

/** @param {KeyboardEvent} event While an input method composes, keys are its own. Safari says so only with code 229. */
export const isForInputMethod = (event) => event.isComposing || event.keyCode === 229;

/** @param {string | null} input */
function note(input, isHeld = false) {
  isDouble = isHeld || (input === lastInput && performance.now() - lastInputAt < DOUBLE_MILLISECONDS);
  [lastInput, lastInputAt] = [input, performance.now()];
}

addEventListener("keydown", ({ key, repeat }) => note(key, repeat), true);
// The second click of a double one lands on whatever the first has put in that place.
addEventListener("click", (event) => {
  const target = /** @type {Element} */ (event.target);
  if (event.detail > 1 && !target.closest(REPEATING)) {
    event.preventDefault();
    event.stopPropagation();
  } else if (event.detail) { // a key's click has none
    const { id, textContent } = target.closest("button") ?? target;
    note(id || textContent); // the first click may have redrawn the button
  }
}, true);
