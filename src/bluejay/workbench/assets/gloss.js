/** @type {import("./types.js").View} */
export const gloss = { async open() {}, async onStep() {}, keys: {}, help: [] };
