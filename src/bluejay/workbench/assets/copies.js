// Sending a person's work back, as a copy of the file that it came from.
import { byId, element, field } from "../../drawing/elements.js";
import { saveAs } from "./downloads.js";
import { call, project, report } from "./server.js";
import { button, dateOf, warning } from "./wording.js";
/** @import { Reading } from "./types.js" */

/** @type {Record<string, string>} */
const PROGRAMS = { flex: "FLEx", elan: "ELAN", toolbox: "Toolbox", cldf: "CLDF" };

/** @param {{name: string, bytes: string}} file */
const downloadButton = ({ name, bytes }) => button(`↓ ${name}`, "plain download", () => {
  const letters = atob(bytes);
  saveAs(new Blob([new Uint8Array(letters.length).map((_, at) => letters.charCodeAt(at))]), name);
});

/** @type {(format: string, files: {name: string, bytes: string}[]) => (Node | string)[][]} */
function steps(format, files) {
  const [lexicons, texts] = [true, false].map((isLift) => files.filter(({ name }) => name.endsWith(".lift") === isLift).map(downloadButton));
  const again = "so that both sides stay in step.";
  if (format !== "flex") {
    return [
      ["Download ", ...texts, ", and keep your own file as a backup."],
      [`Go on working in the copy, and add it here whenever it has changed, ${again}`],
    ];
  }
  return [
    [element("b", "", "Back up your FLEx project first."), " An import cannot be undone, and writes over what you changed in these texts after the date above."],
    ...lexicons.map((lift) => ["Download ", lift, ", which has the new morphemes, and import it as a LIFT lexicon. Choose to keep the existing data. ", element("b", "", "Never choose to keep only the imported data"), ", which deletes the rest of your lexicon."]),
    ["Download ", ...texts, ", import it as FLExText, and answer Yes whenever FLEx offers to merge a text."],
    [`Export the texts from FLEx again and add that file here, ${again}`],
  ];
}

/** @param {Reading} reading */
function item(reading) {
  const result = element("div", "result");
  // A long text takes a while, so this takes no turn among the edits.
  const make = button(`Make a copy for ${PROGRAMS[reading.format]}`, "primary", async () => {
    make.disabled = true;
    result.replaceChildren(element("p", "note", "Making the copy…"));
    const clean = field("clean").checked;
    const made = await call("write_back", { reading: reading.id, clean }).catch(report);
    make.disabled = false;
    if (!made || clean !== field("clean").checked) return result.replaceChildren();
    const untried = "These steps come from the source of FLEx's importer, and have not been tried in FLEx itself.";
    if (project.status.waiting) made.warnings.unshift("What waits at the top of this page is not in this copy. If that is a newer export, accept it first.");
    result.replaceChildren(
      element("ul", "remarks", ...made.warnings.map(warning)),
      element("ol", "", ...steps(reading.format, made.files).map((step) => element("li", "", ...step))),
      element("p", "note", reading.format === "flex" ? untried : ""),
    );
  });
  const name = element("span", "", "A copy of ", element("b", "", element("bdi", "", reading.name)), dateOf(reading));
  return element("div", "item", element("div", "heading", name, element("span", "spacer"), make), result);
}

/** @param {Reading[]} readings */
export function showCopies(readings) {
  const originals = readings.filter(({ takesCopy, isStored }) => takesCopy && isStored);
  byId("write-back").hidden = !originals.length;
  byId("copies").replaceChildren(...originals.map(item));
  field("clean").checked = false;
}

// The copies on the page were made the other way.
byId("clean").addEventListener("change", () => {
  for (const result of document.querySelectorAll("#copies .result")) result.replaceChildren();
});
