// The Files view: exports, and more texts.
import { byId, element, field, number } from "../../drawing/elements.js";
import { inTurn, post, project, report, save, toast } from "./server.js";

const ENDINGS = { checked: "-checked.conllu", all: ".conllu", lexicon: "-lexicon.csv", model: ".model" };

/**
 * A model waits for learning to finish, so exports take no turn among the edits.
 * @type {(what: string, ending: string) => Promise<void>}
 */
async function download(what, ending) {
  const button = field(`export-${what}`);
  button.disabled = true;
  toast("Preparing the file…");
  try {
    const file = await (await post("export", JSON.stringify({ what }))).blob();
    const link = element("a", "");
    link.href = URL.createObjectURL(file);
    link.download = project.status.project.replace(/\.bluejay$/i, "") + ending;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
    toast(`${link.download} is among your browser's downloads.`);
  } finally {
    button.disabled = false;
  }
}

/** @type {(name: string, text: Blob, encoding: string) => Promise<void>} */
async function add(name, text, encoding) {
  const { sentences, format } = await save(`add_text?${new URLSearchParams({ name, encoding })}`, text);
  toast(`Added ${name}: ${number(sentences)} ${sentences === 1 ? "sentence" : "sentences"}, read as ${format}.`);
}

async function show() {
  byId("project-file").textContent = project.status.project;
}

/** @type {import("./types.js").View} */
export const files = { open: show, onStep: show, keys: {}, help: [] };

for (const [what, ending] of Object.entries(ENDINGS)) {
  byId(`export-${what}`).addEventListener("click", () => download(what, ending).catch(report));
}
byId("choose-files").addEventListener("click", () => byId("file").click());
byId("file").addEventListener("change", () => {
  const chosen = [...field("file").files ?? []];
  field("file").value = "";
  inTurn(async () => {
    for (const file of chosen) await add(file.name, file, field("encoding").value.trim());
  });
});
byId("add-pasted").addEventListener("click", () => inTurn(async () => {
  await add(field("pasted-name").value.trim() || "pasted text", new Blob([field("pasted").value]), "");
  field("pasted").value = field("pasted-name").value = "";
}));
