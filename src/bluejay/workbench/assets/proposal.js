// What an update, a colleague's work or a removal would change, to accept or decline.
import { byId, element, field, number } from "../../drawing/elements.js";
import { markUnseen, whenSeen } from "./guard.js";
import { call, project, report, save, toast } from "./server.js";
import { counted, layerName, warning } from "./wording.js";

/** @typedef {{kind: string, form: string, layer: string, before: string, after: string}} Change */
/** @typedef {{layer: string, words: number, agreed: number, kappa: number | null}} Agreement */
/**
 * @typedef {object} Preview See previews.py.
 * @property {number} number
 * @property {string} basis The state of the project that it was worked out for.
 * @property {keyof typeof KINDS} kind
 * @property {string} name
 * @property {string[]} texts
 * @property {string} description
 * @property {string[]} remarks
 * @property {[string, number, string][]} counts
 * @property {[string, number][]} added
 * @property {[string, string, string][]} wordTags
 * @property {{text: string, changes: Change[]}[]} sentences
 * @property {number} unlisted
 * @property {Agreement[]} agreement
 */

/** The words around the name in the title, and the button that accepts. */
const KINDS = {
  update: ["Update from ", "", "Update"],
  rereading: ["Read ", " again", "Read it this way"],
  draft: ["Take in ", "", "Take it in"],
  project: ["Take in ", "", "Take it in"],
  addition: ["Add ", ", which matches none of your texts", "Add it"],
  removal: ["Remove ", "", "Remove it"],
};
/** @type {Record<string, string>} */
const ABOUT_SENTENCES = { "new sentence": "New sentence", "new check": "Checked", "lost check": "Must be checked again" };

/** @param {string} kind */
const tone = (kind) => (kind.startsWith("lost") ? "lost" : kind === "disagreement" ? "disputed" : "");

/** @param {Change} change */
function changeRow({ kind, form, layer, before, after }) {
  /** @type {(what: string, ...values: (Node | string)[]) => HTMLElement} */
  const row = (what, ...values) => element("div", `change ${tone(kind)}`, element("small", "", what), element("bdi", "form", form), element("span", "", ...values));
  const [old, next] = [element("del", "", element("bdi", "", before)), element("ins", "", element("bdi", "", after))];
  if (Object.hasOwn(ABOUT_SENTENCES, kind)) return row(ABOUT_SENTENCES[kind]);
  if (kind === "lost sentence") return row("Sentence removed", old);
  if (kind !== "disagreement") return row(layerName(layer), ...(before ? [old] : []), before && after ? " → " : "", ...(after ? [next] : []));
  if (layer === "sentence") return row("Disagreement", "Deleted on one side and worked on by the other. It stays until you decide.");
  return row(layerName(layer), element("bdi", "", before || "nothing"), element("small", "", " stays for now; the other side has "), element("bdi", "", after || "nothing"));
}

/** @type {(title: Node | string, rows: HTMLElement[]) => HTMLElement} */
const group = (title, rows) => element("div", "changed", element("p", "form", title), ...rows);

/** @param {Agreement[]} layers */
function agreementTable(layers) {
  /** @type {(name: "th" | "td", cells: string[]) => HTMLElement} */
  const row = (name, cells) => element("tr", "", ...cells.map((cell, at) => element(name, at ? "number" : "", cell)));
  const rows = layers.map(({ layer, words, agreed, kappa }) => row("td", [
    layerName(layer), number(words), `${Math.floor((1000 * agreed) / words) / 10}%`, kappa?.toFixed(2) ?? "–",
  ]));
  return element("table", "list agreement", element("thead", "", row("th", ["Agreement", "Words that you both labelled", "Agreed", "Cohen's kappa"])), element("tbody", "", ...rows));
}

/** @param {Preview} shown */
function body({ kind, remarks, counts, added, wordTags, sentences, unlisted, agreement }) {
  const tagged = wordTags.map(([form, before, after]) => changeRow({ kind: after ? "label" : "lost label", layer: "tag", form, before, after }));
  const groups = [
    ...added.map(([name, size]) => group(element("bdi", "", name), [element("small", "", `A new text of ${counted(size, "sentence")}`)])),
    ...(tagged.length ? [group("Words tagged everywhere", tagged)] : []),
    ...sentences.map(({ text, changes }) => group(element("bdi", "", text), changes.map(changeRow))),
    ...(unlisted ? [element("p", "note", `And ${number(unlisted)} more. What would be removed or disputed is listed before anything else is.`)] : []),
  ];
  const figures = counts.map(([sort, count, what]) => element("span", kind === "removal" ? "lost" : tone(sort), element("b", "", number(count)), ` ${what}`));
  const lead = kind !== "removal" ? (counts.length ? "" : "No word or label would change.")
    : counts.length ? "This work is only in the project, and would go with it:" : "It has no work that its own file lacks.";
  const list = element("div", "changes", ...groups);
  list.tabIndex = 0;
  return [
    element("ul", "remarks", ...remarks.map(warning)), element("p", "lead", lead), element("div", "figures", ...figures),
    ...(agreement.length ? [agreementTable(agreement)] : []), ...(groups.length ? [list] : []),
  ];
}

/**
 * @param {() => Promise<void>} redraw Of the whole view, once the person has decided.
 * @param {boolean} isAsked False if the project was changed from elsewhere. The person is then left where they are.
 */
export async function showProposal(redraw, isAsked) {
  const card = byId("proposal");
  /** @type {Preview | null | undefined} */
  const shown = await call("proposal").catch(report);
  card.hidden = !shown;
  if (!shown) return;
  const [[before, after, verb], others] = [KINDS[shown.kind], project.status.waiting - 1];
  byId("proposal-title").replaceChildren(before, element("bdi", "", shown.name), `${after}?`);
  byId("proposal-note").textContent = [
    shown.texts.some((name) => name !== shown.name) ? `It goes into ${shown.texts.join(", ")}.` : "",
    shown.description && `Read as ${shown.description}.`,
    "Nothing has changed yet, and Undo can take it back.",
    others ? `${number(others)} more ${others === 1 ? "waits" : "wait"} after this one.` : "",
  ].filter(Boolean).join(" ");
  byId("proposal-body").replaceChildren(...body(shown));
  byId("accept").textContent = verb;
  byId("decline").textContent = shown.kind === "removal" ? "Keep it" : "Decline";
  byId("separate").hidden = shown.kind !== "update" && shown.kind !== "draft";
  for (const choice of ["accept", "separate", "decline"]) {
    field(choice).onclick = () => whenSeen(async () => {
      await (choice === "decline" ? call : save)("decide", { number: shown.number, basis: shown.basis, choice });
      const { undo, disagreements, rechecks } = project.status;
      if (choice !== "decline") toast(`Saved: ${undo}. ${disagreements + rechecks ? "Review has what is left to decide." : "Ctrl+Z undoes it."}`);
      await redraw();
    });
  }
  if (!isAsked) return markUnseen();
  card.focus({ preventScroll: true });
  scrollTo(0, 0);
}
