// The Files view: texts and their new versions come in, and exports go out.
import { byId, element, field } from "../../drawing/elements.js";
import { showCopies } from "./copies.js";
import { download } from "./downloads.js";
import { whenSeen } from "./guard.js";
import { showProposal } from "./proposal.js";
import { Failure, call, inTurn, project, report, save } from "./server.js";
import { showShelf } from "./shelf.js";
import { counted, warning } from "./wording.js";

const ENDINGS = {
  checked: "-checked.conllu", all: ".conllu", lexicon: "-lexicon.csv", model: ".model",
  glossary: "-glossary.xlsx", "glossary-lift": "-glossary.lift",
};

/**
 * Says what became of the file, and whether it was taken. One refusal must not stop the others.
 * @type {(file: File, options: Record<string, string>) => Promise<boolean>}
 */
async function upload(file, options) {
  const line = element("li", "", "Reading ", element("bdi", "", file.name), "…");
  byId("arrivals").append(line);
  try {
    const query = new URLSearchParams({ name: file.name, modified: String(file.lastModified / 1000), ...options });
    /** @type {{sentences: number, format: string, warnings: string[]} | null} */
    const added = await save(`upload?${query}`, file);
    if (!added) line.remove();
    else {
      line.replaceChildren("Added ", element("bdi", "", file.name), `: ${counted(added.sentences, "sentence")}, read as ${added.format}.`);
      line.after(...added.warnings.map(warning));
    }
    return true;
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    line.replaceChildren(element("bdi", "", file.name), ` was not taken. ${error.message}`);
    line.className = "warning";
    return false;
  }
}

/** @type {(chosen: File[], options: Record<string, string>) => Promise<boolean>} */
async function uploadAll(chosen, options) {
  byId("arrivals").replaceChildren();
  let taken = 0;
  for (const file of chosen) taken += Number(await upload(file, options));
  if (taken && byId("alarm").hidden) byId("saved").textContent = "✓ Saved";
  await show();
  return taken === chosen.length;
}

async function show(isAsked = true) {
  byId("project-file").textContent = project.status.project;
  const { texts, readings } = await call("files");
  showShelf(texts, readings, show, (text) => {
    byId("version").dataset.text = String(text);
    byId("version").click();
  });
  showCopies(readings);
  await showProposal(show, isAsked);
}

/** @type {import("./types.js").View} */
export const files = { open: () => show(), onStep: () => show(false), keys: {}, help: [] };

for (const [what, ending] of Object.entries(ENDINGS)) {
  byId(`export-${what}`).addEventListener("click", () => download("export", { what }, ending, field(`export-${what}`)).catch(report));
}
byId("choose-files").addEventListener("click", () => byId("file").click());
byId("choose-colleague").addEventListener("click", () => byId("colleague").click());
for (const input of ["file", "colleague", "version"]) {
  byId(input).addEventListener("change", () => {
    const chosen = [...field(input).files ?? []];
    const options = { encoding: field("encoding").value.trim(), tiers: field("tiers").value.trim() };
    // The boxes are for these files alone. Left as they are, they would garble the next ones.
    field(input).value = field("encoding").value = field("tiers").value = "";
    const role = { colleague: input === "colleague" ? "yes" : "", version_of: byId(input).dataset.text ?? "" };
    inTurn(() => uploadAll(chosen, { ...options, ...role }));
  });
}
byId("add-pasted").addEventListener("click", () => whenSeen(async () => {
  const file = new File([field("pasted").value], field("pasted-name").value.trim() || "pasted text");
  if (await uploadAll([file], {})) field("pasted").value = field("pasted-name").value = "";
}));
