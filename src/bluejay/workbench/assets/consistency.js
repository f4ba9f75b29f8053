// The Consistency view: labels that disagree with each other or with the model, and what to do about each.
import { byId, element, number, wordInContext } from "../../drawing/elements.js";
import { markUnseen, whenSeen } from "./guard.js";
import { offerRenaming } from "./renaming.js";
import { call, inTurn, save, toast } from "./server.js";
import { button, counted, isolated } from "./wording.js";
/** @import { View } from "./types.js" */

/** @typedef {{number: number, index: number, before: string, word: string, after: string, direction: string, translation: string, glosses: string[]}} Use */
/** @typedef {{label: string, count: number, forms: string[], lines: [string, string][], uses: Use[]}} Variant */
/** @typedef {{kind: string, subject: string, isLikely: boolean, key: string, seal: string, variants: Variant[]}} Inconsistency */

const PAGE = 20;
const POLL_MILLISECONDS = 1000;
/** @type {Record<string, string>} */
const NOTES = {
  labels: "Morphemes that you glossed in two ways.",
  analyses: "Words that you analysed in two ways.",
  doubts: "Labels of yours for which the model, having learned only from other sentences, expects another.",
  dismissed: "You said that these are as you intend. They are left out of the other lists, and of “bluejay check”.",
};
/** @type {Record<string, string>} */
const OPINIONS = {
  "too few": "The model needs 500 words that you glossed or tagged before its doubts are worth your time.",
  working: "The model is going through your labels. You can work on meanwhile.",
  failed: "The model could not go through your labels. The terminal may say why.",
};

let [which, limit, timer, at] = ["labels", PAGE, 0, 0];
/** @type {Inconsistency[]} */
let found = [];

/** @param {Inconsistency} one */
const isDoubt = ({ kind }) => kind.startsWith("doubted");
/** @type {(one: Inconsistency, use: Use) => string} */
const placeOf = ({ kind }, { number: sentence, index }) => `#${kind === "doubted tag" ? "sentences" : "gloss"}/${sentence}/${index + 1}`;
const cards = () => [...byId("inconsistencies").querySelectorAll("section")];

/** @type {(one: Inconsistency, use: Use) => HTMLElement} */
function useLine(one, use) {
  const words = Object.assign(element("span", "context", ...wordInContext(use.before, use.word, use.after)), { dir: use.direction });
  const meaning = Object.assign(element("small", "", use.translation), { dir: "auto" });
  const glosses = one.kind === "labels" ? [element("span", "names", ...use.glosses.map((gloss) => element("bdi", "", gloss)))] : [];
  return Object.assign(element("a", "use", words, ...glosses, meaning), { href: placeOf(one, use), title: `Open sentence ${number(use.number)}` });
}

/** @type {(one: Inconsistency | undefined, chosen: number) => void} */
function prefer(one, chosen) {
  const [kept, other] = [one?.variants[chosen], one?.variants[1 - chosen]];
  if (!one || !kept || !other?.count) return;
  if (one.kind === "labels") {
    inTurn(() => offerRenaming({ which: "labels", old: other.label, new: kept.label, forms: other.forms }, () => show()));
  } else {
    whenSeen(async () => {
      await save("mend", { key: one.key, seal: one.seal, chosen });
      toast(`Changed ${counted(other.count, "use")} of “${one.subject}”. Undo takes it back.`);
      await show();
    });
  }
}

/** @param {Inconsistency | undefined} one */
function dismiss(one) {
  if (!one) return;
  const isIntended = which !== "dismissed";
  whenSeen(async () => {
    await save("dismiss", { key: one.key, subject: one.subject, is_intended: isIntended });
    await show();
  });
}

/** @type {(one: Inconsistency, variant: Variant, side: number) => HTMLElement} */
function variantBox(one, variant, side) {
  const { label, count, lines, uses } = variant;
  const other = one.variants[1 - side];
  const others = new Map(other.lines);
  const names = lines.flatMap(([name, line]) => [element("small", "", name), element("span", others.get(name) === line ? "" : "differs", element("bdi", "form", line))]);
  const whose = isDoubt(one) ? (count ? `Yours, on ${counted(count, "word")}` : "The model's") : counted(count, "word");
  const heading = element("div", "heading", ...(names.length ? [] : [element("bdi", "form label", label)]), element("span", "note", whose), element("span", "spacer"));
  if (other.count) {
    const action = one.kind === "labels" ? "Merge into this…" : isDoubt(one) ? "Take this" : `Give this to the other ${other.count === 1 ? "word" : number(other.count)}`;
    heading.append(button(action, "plain prefer", () => prefer(one, side)));
    heading.lastElementChild?.append(element("kbd", "", "AB"[side]));
  }
  const list = element("div", "uses-of", ...uses.map((use) => useLine(one, use)));
  const more = button("More uses", "more", () => inTurn(async () => {
    /** @type {Inconsistency} */
    const whole = await call("inconsistency", { key: one.key, seal: one.seal, uses: 10 * list.children.length });
    list.replaceChildren(...whole.variants[side].uses.map((use) => useLine(one, use)));
    more.hidden = list.children.length >= count;
  }));
  more.hidden = uses.length >= count;
  return element("div", count ? "variant" : "variant expected", heading, element("div", "analysis", ...names), list, more);
}

/** @type {(one: Inconsistency, index: number) => HTMLElement[]} */
function card(one, index) {
  const verdict = button(which === "dismissed" ? "List it again" : "It is as I intend", "plain dismiss", () => dismiss(one));
  verdict.append(element("kbd", "", "D"));
  const subject = element("h2", "", ...one.subject.split(/(, | and \d+ more$)/).map((part, place) => (place % 2 ? element("small", "", part) : element("bdi", "form", part))));
  const made = element(
    "section", "inconsistency", element("div", "heading", subject, element("span", "spacer"), verdict),
    element("div", "variants", ...one.variants.map((variant, side) => variantBox(one, variant, side))),
  );
  made.addEventListener("pointerdown", () => mark(index));
  const startsRest = which !== "dismissed" && !one.isLikely && found[index - 1]?.isLikely !== false;
  const rest = which === "doubts" ? "The model is less sure of those below." : "Those below look like different senses or homophones.";
  return startsRest ? [element("p", "note rest", rest), made] : [made];
}

/** @param {number} index */
function mark(index) {
  at = Math.max(Math.min(index, found.length - 1), 0);
  cards().forEach((own, place) => (own.ariaCurrent = place === at ? "true" : null));
}

async function show(ask = false) {
  /** @type {{found: Inconsistency[], likely: number, counts: Record<string, number>, opinion: string, isOutdated: boolean}} */
  const answer = await call("inconsistencies", { which, limit, ask });
  const { counts, opinion } = answer;
  for (const own of byId("consistency-lists").querySelectorAll("button")) {
    own.ariaPressed = String(own.value === which);
    own.children[0].textContent = own.value === "doubts" && opinion === "working" ? "…" : counts[own.value] ? number(counts[own.value]) : "";
  }
  const slips = answer.likely && which !== "dismissed" ? ` The first ${answer.likely === 1 ? "one may well be a slip" : `${number(answer.likely)} may well be slips`}.` : "";
  const isAsking = which === "doubts" && opinion in OPINIONS;
  byId("consistency-note").textContent = isolated(isAsking ? OPINIONS[opinion] : NOTES[which] + slips);
  byId("ask-again").hidden = which !== "doubts" || !(opinion === "failed" || (answer.isOutdated && opinion !== "working"));
  byId("more-inconsistencies").hidden = answer.found.length >= counts[which] || answer.found.length < limit;
  const drawn = JSON.stringify([which, isAsking, answer.found]);
  if (drawn !== byId("inconsistencies").dataset.drawn) {
    const same = answer.found.findIndex(({ key }) => key === found[at]?.key);
    found = answer.found;
    const none = isAsking ? [] : [element("div", "empty", "Nothing is listed here.")];
    byId("inconsistencies").replaceChildren(...(found.length ? found.flatMap(card) : none));
    byId("inconsistencies").dataset.drawn = drawn;
    mark(same < 0 ? at : same);
  }
  clearTimeout(timer);
  if (opinion === "working") timer = setTimeout(awaitOpinion, POLL_MILLISECONDS);
}

async function awaitOpinion() {
  if (byId("consistency-view").hidden) return;
  if (await call("second_opinion").catch(() => "working") === "working") timer = setTimeout(awaitOpinion, POLL_MILLISECONDS);
  else inTurn(showChanged);
}

/** For a change that the person did not make here. */
async function showChanged() {
  const seal = found[at]?.seal;
  await show();
  if (found[at]?.seal !== seal) markUnseen();
}

/** @param {number} step */
function move(step) {
  mark(at + step);
  cards()[at]?.scrollIntoView({ block: "nearest" });
}

/** @type {View} */
export const consistency = {
  open: () => show(true),
  onStep: showChanged,
  keys: {
    ArrowDown: () => move(1),
    ArrowUp: () => move(-1),
    a: () => prefer(found[at], 0),
    b: () => prefer(found[at], 1),
    d: () => dismiss(found[at]),
    o: () => found[at] && (location.hash = placeOf(found[at], found[at].variants[isDoubt(found[at]) ? 0 : 1].uses[0])),
  },
  help: [
    ["↑ ↓", "Choose a finding"],
    ["A B", "Give its first label to all its words, or its second"],
    ["D", "Dismiss it as intended"],
    ["O", "Open a sentence with the rarer or doubted label"],
  ],
};

for (const own of byId("consistency-lists").querySelectorAll("button")) {
  own.addEventListener("click", () => inTurn(() => {
    [which, limit, at, found] = [own.value, PAGE, 0, []];
    delete byId("inconsistencies").dataset.drawn;
    return show();
  }));
}
byId("ask-again").addEventListener("click", () => inTurn(() => show(true)));
byId("more-inconsistencies").addEventListener("click", () => inTurn(() => {
  limit *= 3;
  return show();
}));
