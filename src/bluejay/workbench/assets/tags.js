// Showing and choosing tags: the universal ones, and a person's own names for kinds of them.
import { chip } from "../../drawing/elements.js";
import { ask, matching } from "./prompt.js";
import { project } from "./server.js";
/** @import { Tag, Tagged, Word } from "./types.js" */

/** Own names first. One from the lexicon may have "" for its UPOS, until the person says which it is. */
export function allTags() {
  const meanings = project.labels.tags;
  const own = Object.entries(project.status.ownTags).map(
    ([name, upos]) => ({ name, upos: upos ?? "", note: upos ? meanings[upos] : "from your lexicon" }),
  );
  return [...own, ...Object.entries(meanings).map(([name, note]) => ({ name, upos: name, note }))];
}

/**
 * A word's own tag name if it has one, and otherwise its UPOS.
 * @param {Tagged} word
 * @returns {Tag}
 */
export function tagOf({ upos, xpos }) {
  const own = Object.entries(project.status.ownTags).find(([name, kind]) => (kind ?? upos) === upos && name.replace(/\s/g, "_") === xpos);
  return { name: own?.[0] ?? upos, upos };
}

/** @param {Tag} tag Whether its name has no UPOS yet, so that giving it settles one. */
export const lacksKind = ({ name }) => project.status.ownTags[name] === null;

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

/** @type {(tags: (Tag & {note: string})[], typed: string, first?: string) => import("./prompt.js").Choice[]} */
function offer(tags, typed, first) {
  const sorted = tags.toSorted((a, b) => Number(b.name === first) - Number(a.name === first));
  return matching(sorted, typed).map(({ name, upos, note }) => ({ value: { name, upos }, label: tagChip({ name, upos }), note, completion: name }));
}

/**
 * @param {string} title
 * @param {Element} near
 * @param {Tag} [current] Offered first, so that Enter confirms it.
 * @returns {Promise<Tag | null>}
 */
export async function askTag(title, near, current) {
  const tags = allTags();
  /** @type {Tag | null} */
  const chosen = await ask({
    title,
    near,
    hint: "Type to find a tag, or to make one of your own.",
    choices: (typed) => {
      const name = typed.trim();
      const isNew = name && !tags.some((tag) => tag.name === name);
      return [...offer(tags, name, current?.name), ...(isNew ? [{ value: { name, upos: "" }, label: name, note: "a new tag…" }] : [])];
    },
  });
  return !chosen || chosen.upos ? chosen : askKind(chosen.name, near, current?.upos);
}

/**
 * @param {string} name One that has no UPOS yet.
 * @param {Element} near
 * @param {string} [likely] Offered first.
 * @returns {Promise<Tag | null>}
 */
export async function askKind(name, near, likely) {
  const universal = allTags().filter((tag) => tag.name === tag.upos);
  const kind = await ask({ title: `“${name}” is a kind of`, near, choices: (typed) => offer(universal, typed, likely) });
  return kind && { name, upos: kind.upos };
}
