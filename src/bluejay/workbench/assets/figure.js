// A sentence as interlinear text under its tree.
import { byId, element, shape } from "../../drawing/elements.js";
import { drawTree } from "../../drawing/tree.js";
import { lacksKind, stateOf, tagOf, wordChip } from "./tags.js";
/** @import { Sentence, Word } from "./types.js" */

export const ROOT = -1;
const LEVEL_HEIGHT = 26;
const NOTHING = "\u00a0";

/** @param {string} cell */
export const filled = (cell) => (cell === "_" ? "" : cell);

/** @param {EventTarget | null} part Of a word, of its arc, or of the running text. */
export function wordAt(part) {
  const at = /** @type {Element | null} */ (part)?.closest("[data-word-at]")?.getAttribute("data-word-at");
  return at ? Number(at) : null;
}

/** @type {[string, (word: Word) => string][]} The lines under a word, by the class of each. */
const LINES = [
  ["morphemes", (word) => word.morphemes],
  ["morpheme-glosses", (word) => (word.morphemeGlosses === word.gloss ? "" : word.morphemeGlosses)],
  ["gloss", (word) => word.gloss],
  ["tag", () => "tag"],
  // Checking confirms these two, so they must be seen.
  ["xpos", (word) => (tagOf(word).name === word.upos && word.xpos !== word.upos ? filled(word.xpos) : "")],
  ["kind", (word) => (word.kindIsGuessed || lacksKind(tagOf(word)) ? filled(word.upos) : "")],
  ["lemma", (word) => filled(word.lemma)],
  ["feats", (word) => filled(word.feats).replaceAll("|", "\n")],
];

export class Figure {
  /**
   * @param {Sentence} sentence
   * @param {boolean} withTree
   */
  constructor(sentence, withTree) {
    const { words, tokens, direction } = sentence;
    // A line of morphemes that only repeats the words says nothing.
    const lines = LINES.filter(([name, text]) => words.some((word) => text(word) && (name !== "morphemes" || text(word) !== word.form)));
    this.words = words.map((word, at) => wordBox(word, at, lines));
    for (const { word } of sentence.remarks) this.words[word].classList.add("breach");
    const row = element("div", "row", ...tokens.map(({ form, first, size }) => element(
      "div", "token", element("div", "", ...this.words.slice(first, first + size)),
      ...(size > 1 ? [element("bdi", "", form)] : []),
    )));
    [row.role, row.ariaLabel, row.ariaOrientation] = ["listbox", "The words", "horizontal"];
    const [stage, sheet] = [byId("stage"), element("div", "sheet", row)];
    const scrolled = stage.scrollLeft;
    stage.dir = byId("written").dir = direction;
    stage.classList.toggle("with-trees", withTree);
    stage.replaceChildren(sheet);

    this.written = tokens.flatMap(({ form, first, size }) => {
      const token = element("span", "", form);
      token.dataset.wordAt = String(first);
      return Array.from({ length: size }, () => token);
    });
    byId("written").replaceChildren(...tokens.flatMap(({ first, space }) => [this.written[first], space ? " " : ""]));

    const heads = words.map(({ head }) => (head === "_" ? -1 : Number(head)));
    this.tree = withTree ? drawTree(row, this.words, heads, words.map((word) => word.deprel), LEVEL_HEIGHT) : null;
    for (const [at, arrow] of this.tree?.arrows ?? []) {
      arrow.setAttribute("class", stateOf(words[at], "head"));
      arrow.querySelector("text")?.setAttribute("class", stateOf(words[at], "deprel"));
    }
    sheet.style.setProperty("--tree-height", `${this.tree?.top ?? 0}px`);
    this.preview = shape("path", { class: "preview" });
    this.tree?.picture.append(this.preview);
    stage.scrollLeft = scrolled;
  }

  /** @param {number} selected */
  select(selected) {
    this.words.forEach((word, at) => {
      [word.ariaSelected, word.tabIndex] = [String(at === selected), at === selected ? 0 : -1];
      this.written[at].classList.toggle("selected", this.written[at] === this.written[selected]);
      this.tree?.arrows.get(at)?.classList.toggle("selected", at === selected);
    });
  }

  /** @param {number} at Scrolls until this word is in view with its neighbors, in the running text too. */
  reveal(at) {
    const [stage, word] = [byId("stage"), this.words[at].getBoundingClientRect()];
    const frame = stage.getBoundingClientRect();
    const margin = Math.min(160, (frame.width - word.width) / 2);
    stage.scrollLeft += Math.min(word.left - frame.left - margin, 0) + Math.max(word.right - frame.right + margin, 0);
    const [text, token] = [byId("written"), this.written[at]].map((own) => own.getBoundingClientRect());
    byId("written").scrollTop += Math.min(token.top - text.top - 8, 0) + Math.max(token.bottom - text.bottom + 8, 0);
    this.words[at].scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /**
   * Show the arc that is about to be made.
   * @param {number} word
   * @param {number | null} head
   */
  propose(word, head) {
    this.words.forEach((box, at) => box.classList.toggle("target", at === head && at !== word));
    for (const token of this.written) token.classList.toggle("target", head !== word && token === this.written[head ?? ROOT]);
    byId("root-place").classList.toggle("target", head === ROOT);
    if (!this.tree || head === null || head === word) return this.preview.removeAttribute("d");
    const [to, from, top] = [this.tree.centres[word], this.tree.centres[head], this.tree.top];
    const height = Math.min(40 + Math.abs(to - from) / 5, top + 40);
    const path = head === ROOT ? `M${to} ${-top - 10}V-2` : `M${from} 0C${from} ${-height} ${to} ${-height} ${to} -2`;
    this.preview.setAttribute("d", `${path}m-5 -8l5 8l5 -8`);
  }

  /**
   * The head that a point stands for: a word of the running text, the nearest in the tree, the root, or none.
   * @param {number} x
   * @param {number} y
   */
  headAt(x, y) {
    const under = document.elementFromPoint(x, y);
    if (under?.closest("#root-place")) return ROOT;
    if (!under?.closest("#stage")) return wordAt(under);
    const boxes = this.words.map((word) => word.getBoundingClientRect());
    const distances = boxes.map((box) => Math.abs(box.left + box.width / 2 - x) - box.width / 2);
    const nearest = distances.indexOf(Math.min(...distances));
    return y < boxes[nearest].top - (this.tree?.top ?? 0) ? null : nearest;
  }
}

/** @type {(word: Word, at: number, lines: typeof LINES) => HTMLElement} */
function wordBox(word, at, lines) {
  const cells = lines.map(([name, text]) => {
    const state = text(word) && stateOf(word, name === "morpheme-glosses" ? "morphemeGlosses" : name);
    const cell = name === "tag" ? wordChip(word) : element("bdi", `${name} ${state}`, text(word) || NOTHING);
    cell.dataset.cell = name;
    return cell;
  });
  // A bracket takes the sentence's direction, so that it faces the right way.
  const form = element(/[\p{L}\p{N}]/u.test(word.form) ? "bdi" : "span", "form", word.form);
  const box = element("div", "word", element("span", "index", String(at + 1)), form, ...cells);
  [box.role, box.dataset.wordAt] = ["option", String(at)];
  return box;
}
