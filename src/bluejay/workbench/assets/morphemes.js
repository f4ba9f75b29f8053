/** @type {import("./types.js").View} */
export const morphemes = { async open() {}, async onStep() {}, keys: {}, help: [] };
