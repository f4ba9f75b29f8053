// Choosing a word's head: by dragging the word onto it, or with the keys or a click after H.
// A finger never drags, since a swipe is how it scrolls.
import { byId } from "../../drawing/elements.js";
import { ROOT } from "./figure.js";
/** @import { Figure } from "./figure.js" */

const DRAG_PIXELS = 8;
const EDGE_PIXELS = 50;

export class HeadChooser {
  /**
   * @param {() => Figure} figure
   * @param {(word: number, head: number) => void} attach
   * @param {() => void} onChange
   */
  constructor(figure, attach, onChange) {
    this.figure = figure;
    this.attach = attach;
    this.onChange = onChange;
    /** @type {number | null} The word whose head is being chosen. */
    this.word = null;
    /** @type {number | null} */
    this.head = null;
    this.digits = "";
    this.dragging = false;
    this.watching = new AbortController();
  }

  /** Whether what was typed names no head that the word can have. */
  get isMistyped() {
    return Boolean(this.digits) && (this.head === null || this.head === this.word);
  }

  /** @type {(word: number, head: number | null) => void} */
  start(word, head) {
    [this.word, this.digits] = [word, ""];
    this.propose(head);
  }

  /** @param {number | null} head */
  propose(head) {
    this.head = head;
    this.figure().propose(this.word ?? 0, head);
    this.onChange();
  }

  cancel() {
    this.watching.abort();
    if (this.word === null) return;
    [this.word, this.dragging, this.digits] = [null, false, ""];
    this.propose(null);
  }

  finish(head = this.head) {
    const word = this.word;
    this.cancel();
    if (word !== null && head !== null && head !== word) this.attach(word, head);
  }

  /**
   * @param {string} key
   * @param {number} rightward 1, or -1 in a script that runs to the left.
   * @returns {boolean} Whether a head is being chosen, which takes every key.
   */
  press(key, rightward) {
    if (this.word === null) return false;
    const size = this.figure().words.length;
    const step = { ArrowRight: rightward, ArrowLeft: -rightward }[key];
    if (step) {
      let head = (this.head === null || this.head === ROOT ? this.word : this.head) + step;
      if (head === this.word) head += step;
      this.digits = "";
      this.propose(head >= 0 && head < size ? head : this.head);
    } else if (/^\d$/.test(key) || key === "Backspace") {
      this.digits = key === "Backspace" ? this.digits.slice(0, -1) : this.digits + key;
      this.propose(this.digits && Number(this.digits) <= size ? Number(this.digits) - 1 : null);
    } else if (key === "ArrowUp") this.start(this.word, ROOT);
    else if (key === "Enter" && !this.isMistyped) this.finish();
    else if (key === "Escape" || key === "Tab") this.cancel();
    if (this.word !== null) this.figure().reveal(this.head === null || this.head === ROOT ? this.word : this.head);
    return true;
  }

  /**
   * @param {number} word
   * @param {PointerEvent} down
   */
  watchDrag(word, down) {
    if (down.pointerType === "touch" || down.button || this.word !== null) return;
    let { clientX: x, clientY: y } = down;
    const watching = this.watching = new AbortController();
    const { signal } = watching;
    // A long sentence scrolls while the pointer rests near an edge.
    const follow = () => {
      if (signal.aborted || !this.dragging) return;
      const { left, right } = byId("stage").getBoundingClientRect();
      byId("stage").scrollLeft += (Math.max(x - right + EDGE_PIXELS, 0) - Math.max(left + EDGE_PIXELS - x, 0)) / 3;
      const head = this.figure().headAt(x, y);
      if (head !== this.head) this.propose(head);
      requestAnimationFrame(follow);
    };
    let started = false;
    addEventListener("pointermove", (event) => {
      ({ clientX: x, clientY: y } = event);
      if (started || Math.hypot(x - down.clientX, y - down.clientY) < DRAG_PIXELS) return;
      started = this.dragging = true;
      this.start(word, null);
      follow();
    }, { signal });
    addEventListener("pointerup", () => {
      watching.abort();
      if (this.dragging) this.finish(this.figure().headAt(x, y));
    }, { signal });
    addEventListener("pointercancel", () => this.cancel(), { signal });
  }
}
