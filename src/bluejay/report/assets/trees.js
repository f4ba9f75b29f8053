// A sentence with its tags, under its tree if it has one.
import { byId, element, number } from "../../drawing/elements.js";
import { drawTree } from "../../drawing/tree.js";
import { data, gloss, passages } from "./words.js";
/** @import { Passage } from "./words.js" */

const TREES_AT_ONCE = 5;
const CLEAREST_LENGTHS = [5, 12];

/**
 * @param {Passage} passage
 * @param {(figure: HTMLElement) => void} place Puts it in the page, where it can be measured.
 */
export function showSentence(passage, place, marked = -1) {
  const row = element("div", "glosses", ...passage.entries.map((_, at) => gloss(passage, at)));
  row.children[marked]?.classList.add("marked");
  const drawing = element("div", "scroll", row);
  drawing.dir = passage.direction;
  const caption = element("figcaption", "", `Sentence ${number(passage.sentence)}`);
  const figure = element("figure", passage.heads ? "sentence tree" : "sentence", caption, drawing);
  place(figure);
  const relations = (passage.relations ?? []).map((at) => data.relations[at]);
  if (passage.heads) drawTree(row, [...row.children], passage.heads, relations);
  if (marked >= 0) {
    const [word, frame] = [row.children[marked], drawing].map((e) => e.getBoundingClientRect());
    drawing.scrollLeft += word.left + word.width / 2 - frame.left - frame.width / 2;
  }
}

if (byId("forest")) {
  const [shortest, longest] = CLEAREST_LENGTHS;
  /** @param {Passage} passage */
  const misfit = ({ entries }) => Math.max(shortest - entries.length, entries.length - longest, 0);
  const waiting = passages.filter((passage) => passage.heads).sort((a, b) => misfit(a) - misfit(b));
  const showMore = () => {
    for (const passage of waiting.splice(0, TREES_AT_ONCE)) {
      showSentence(passage, (figure) => byId("forest").append(figure));
    }
    byId("more-trees").hidden = !waiting.length;
  };
  byId("more-trees").addEventListener("click", showMore);
  showMore();
}
