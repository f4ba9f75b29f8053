// A dependency tree, drawn as arcs over a row of words.
import { shape } from "./elements.js";

const LEVEL_HEIGHT = 22;
/** What an arc needs beside its label: its two bends, and its step aside from the head's centre. */
const ARC_MARGIN = 26;

/**
 * Each arc lies one level above the shorter ones that it overlaps.
 * @param {number[]} heads
 */
function arcsOf(heads) {
  const arcs = heads
    .map((head, word) => {
      const [first, last] = [Math.min(word, head - 1), Math.max(word, head - 1)];
      return { word, head: head - 1, first, last, level: 0 };
    })
    .filter((arc) => arc.head >= 0)
    .sort((a, b) => a.last - a.first - (b.last - b.first));
  const levelOverGap = heads.map(() => 0);
  for (const arc of arcs) {
    arc.level = 1 + Math.max(0, ...levelOverGap.slice(arc.first, arc.last));
    levelOverGap.fill(arc.level, arc.first, arc.last);
  }
  return arcs;
}

/** @type {(row: Element, words: Element[]) => number[]} */
function centresOf(row, words) {
  const { left } = row.getBoundingClientRect();
  return words.map((word) => word.getBoundingClientRect()).map((box) => box.left + box.width / 2 - left);
}

/**
 * Move words apart until each relation fits on its arc.
 * @type {(row: Element, words: Element[], arcs: ReturnType<typeof arcsOf>, relations: string[]) => void}
 */
function makeRoom(row, words, arcs, relations) {
  const labels = arcs.map(({ word }) => /** @type {SVGTextElement} */ (shape("text", {}, relations[word])));
  const ruler = shape("svg", { width: 0, height: 0 }, ...labels);
  row.before(ruler);
  const [centres, widths] = [centresOf(row, words), labels.map((label) => label.getComputedTextLength())];
  ruler.remove();
  const added = words.map(() => 0);
  arcs.forEach(({ first, last }, at) => {
    const span = added.slice(first, last).reduce((sum, gap) => sum + gap, Math.abs(centres[last] - centres[first]));
    for (let gap = first; gap < last; gap++) added[gap] += Math.max(widths[at] + ARC_MARGIN - span, 0) / (last - first);
  });
  words.forEach((word, at) => added[at] && /** @type {HTMLElement} */ (word).style.setProperty("margin-inline-end", `${added[at]}px`));
}

/**
 * The words are laid out first and then measured, so arcs fit any script and direction.
 * @param {Element} row It must be in the page. The picture is put before it.
 * @param {Element[]} words
 * @param {number[]} heads Counted from 1. 0 is the root, and -1 is unknown.
 * @param {string[]} relations
 */
export function drawTree(row, words, heads, relations, levelHeight = LEVEL_HEIGHT) {
  const arcs = arcsOf(heads);
  makeRoom(row, words, arcs, relations);
  const centres = centresOf(row, words);
  const top = levelHeight * (1 + Math.max(0, ...arcs.map((arc) => arc.level)));
  const [width, height] = [row.getBoundingClientRect().width, top + 18];
  const picture = shape("svg", { width, height, viewBox: `0 ${-height} ${width} ${height}` });

  /** @type {Map<number, SVGElement>} */
  const arrows = new Map();
  /** @type {(word: number, path: string, labelX: number, labelY: number) => void} */
  const addArrow = (word, path, labelX, labelY) => {
    const arrow = shape(
      "g",
      { "data-word-at": word },
      shape("path", { class: "arc", d: path }),
      shape("path", { class: "tip", d: `M${centres[word]} 0l-3.5 -7h7z` }),
      shape("text", { x: labelX, y: labelY - 3 }, relations[word] === "_" ? "" : relations[word]),
    );
    arrows.set(word, picture.appendChild(arrow));
  };
  for (const { word, head, level } of arcs) {
    const [to, side] = [centres[word], Math.sign(centres[word] - centres[head])];
    const [from, y, bend] = [centres[head] + side * (4 + 8 / level), -levelHeight * level, 9 * side];
    const path = `M${from} 0V${y + 9}q0 -9 ${bend} -9H${to - bend}q${bend} 0 ${bend} 9V-6`;
    addArrow(word, path, (from + to) / 2, y);
  }
  heads.forEach((head, word) => {
    if (head === 0) addArrow(word, `M${centres[word]} ${-top}V-6`, centres[word], -top);
  });
  row.before(picture);
  return { picture, centres, arrows, top };
}
