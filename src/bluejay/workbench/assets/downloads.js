// Handing a file to the browser's downloads.
import { element } from "../../drawing/elements.js";
import { post, project, toast } from "./server.js";

export const projectName = () => project.status.project.replace(/\.bluejay$/i, "");

/** @type {(file: Blob, name: string) => void} */
export function saveAs(file, name) {
  const link = Object.assign(element("a", ""), { href: URL.createObjectURL(file), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  toast(`${name} is among your browser's downloads.`);
}

/**
 * Save the bytes that a route answers with. That may take a while, so it needs no turn among the edits.
 * @param {string} route
 * @param {object} values
 * @param {string} ending What follows the project's name in the file's, such as "-lexicon.csv".
 * @param {HTMLButtonElement | HTMLInputElement} [button] It is disabled meanwhile.
 */
export async function download(route, values, ending, button) {
  if (button) button.disabled = true;
  toast("Preparing the file…");
  try {
    saveAs(await (await post(route, JSON.stringify(values))).blob(), projectName() + ending);
  } finally {
    if (button) button.disabled = false;
  }
}
