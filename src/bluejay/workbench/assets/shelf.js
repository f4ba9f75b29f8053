// The project's texts on the Files view: how each was read, reading it again, and removing it.
import { byId, element, number } from "../../drawing/elements.js";
import { call, inTurn } from "./server.js";
import { button, counted, dateOf, warning } from "./wording.js";
/** @import { Reading } from "./types.js" */

/** @typedef {{id: number, name: string, sentences: number, checkedSentences: number}} Text */
/** @typedef {(route: string, values: object) => unknown} Propose */

/** @type {Map<string, HTMLElement>} Each form is made once, so that what is typed in it outlasts a redrawing. */
const forms = new Map();

/** @type {(reading: Reading, propose: Propose) => HTMLElement} */
function rereading({ id, options, takesCopy }, propose) {
  const tiers = Object.assign(element("input", "tiers"), { value: options.tiers ?? "", placeholder: "Guessed, or as in words=tx,gloss=ge", spellcheck: false });
  const encoding = Object.assign(element("input", "encoding"), { value: options.encoding ?? "", placeholder: "Unicode" });
  encoding.setAttribute("list", "encodings");
  const boxes = [...(takesCopy ? [element("label", "", "Tiers ", tiers)] : []), element("label", "", "Encoding ", encoding)];
  const form = element("form", "filters", ...boxes, element("button", "plain", "Show what would change"));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    propose("read_again", { reading: id, tiers: tiers.value.trim(), encoding: encoding.value.trim() });
  });
  return element("details", "", element("summary", "", `Read it again with ${takesCopy ? "other tiers or " : ""}another encoding`), form);
}

/** @type {(text: number, reading: Reading, propose: Propose) => HTMLElement[]} */
function origin(text, reading, propose) {
  const name = element("bdi", "", reading.name);
  if (!reading.format) {
    const why = ". To send your work back to FLEx, ELAN or Toolbox, or to read other tiers, bluejay needs that file or a newer export.";
    return [element("p", "note", "This project has no copy of ", name, why), button("Choose the file…", "plain", () => byId("file").click())];
  }
  if (!reading.isStored) return [];
  const key = JSON.stringify([text, reading.id, reading.options]);
  const form = forms.get(key) ?? rereading(reading, propose);
  forms.set(key, form);
  return [
    element("p", "note", "From ", name, `${dateOf(reading)}. Read as ${reading.description}.`),
    element("ul", "remarks", ...reading.warnings.map(warning)),
    form,
  ];
}

/** @type {(texts: Text[], readings: Reading[], redraw: () => Promise<void>, chooseVersion: (text: number) => void) => void} */
export function showShelf(texts, readings, redraw, chooseVersion) {
  /** @type {Propose} */
  const propose = (route, values) => inTurn(() => call(route, values).then(redraw));
  const focused = document.activeElement;
  byId("shelf").replaceChildren(...texts.map(({ id, name, sentences, checkedSentences }) => element(
    "div", "item",
    element(
      "div", "heading", element("b", "", element("bdi", "", name)),
      element("span", "note", `${counted(sentences, "sentence")}, ${number(checkedSentences)} checked`),
      element("span", "spacer"), button("New version…", "plain version", () => chooseVersion(id)),
      button("Remove…", "plain remove", () => propose("remove", { text: id })),
    ),
    ...readings.filter((reading) => reading.texts.includes(id)).flatMap((reading) => origin(id, reading, propose)),
  )));
  if (focused instanceof HTMLInputElement) focused.focus({ preventScroll: true });
}
