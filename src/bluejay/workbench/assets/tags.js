// Showing and choosing tags: the universal ones, and a person's own names for kinds of them.
import { chip } from "../../drawing/elements.js";
import { ask, matching } from "./prompt.js";
import { project } from "./server.js";
/** @import { Tag, Tagged, Word } from "./types.js" */

/** Own names first. */
export function allTags() {
  const meanings = project.labels.tags;
  const own = Object.entries(project.status.ownTags).flatMap(
    ([name, upos]) => (upos ? [{ name, upos, note: meanings[upos] }] : []),
  );
  return [...own, ...Object.entries(meanings).map(([name, note]) => ({ name, upos: name, note }))];
}

/**
 * A word's own tag name if it has one, and otherwise its UPOS.
 * @param {Tagged} word
 * @returns {Tag}
 */
export function tagOf({ upos, xpos }) {
  const own = allTags().find((tag) => tag.name.replace(/\s+/g, "_") === xpos && tag.upos === upos);
  return { name: own?.name ?? upos, upos };
}

/** @param {Tag} tag */
export function tagChip({ name, upos }, state = "") {
  const made = chip(name === "_" ? "…" : name, Object.keys(project.labels.tags).indexOf(upos));
  made.className += name === "_" ? " blank" : ` ${state}`;
  return made;
}

/**
 * The classes that show whose a cell is.
 * @param {Word} word
 * @param {string} column
 */
export function stateOf(word, column) {
  if (!word.guessed.includes(column)) return "";
  return word.doubtful.includes(column) ? "guessed doubtful" : "guessed";
}

/** @param {Word} word */
export function wordChip(word) {
  const made = tagChip(tagOf(word), stateOf(word, "upos"));
  const whose = word.guessed.includes("upos") ? `a guess, ${percent(word.confidence.upos)} sure` : "yours";
  made.title = word.upos === "_" ? "No tag yet" : `${word.upos}: ${whose}`;
  return made;
}

/** @param {number} share */
export const percent = (share) => `${Math.round(100 * share)}%`;

/**
 * @param {string} title
 * @param {Element} near
 * @param {string} [current] Offered first, so that Enter confirms it.
 * @returns {Promise<Tag | null>}
 */
export async function askTag(title, near, current) {
  /** @type {(tags: (Tag & {note: string})[], typed: string) => import("./prompt.js").Choice[]} */
  const offer = (tags, typed) => matching(tags, typed).map(({ name, upos, note }) => (
    { value: { name, upos }, label: tagChip({ name, upos }), note, completion: name }
  ));
  const tags = allTags().sort((a, b) => Number(b.name === current) - Number(a.name === current));
  const chosen = await ask({
    title,
    near,
    hint: "Type to find a tag, or to make one of your own.",
    choices: (typed) => {
      const name = typed.trim();
      const isNew = name && !tags.some((tag) => tag.name === name);
      return [...offer(tags, name), ...(isNew ? [{ value: name, label: name, note: "a new tag…" }] : [])];
    },
  });
  if (typeof chosen !== "string") return chosen;
  const universal = allTags().filter((tag) => tag.name === tag.upos);
  const kind = await ask({ title: `“${chosen}” is a kind of`, near, choices: (typed) => offer(universal, typed) });
  return kind && { name: chosen, upos: kind.upos };
}
