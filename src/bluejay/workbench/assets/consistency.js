/** @type {import("./types.js").View} */
export const consistency = { async open() {}, async onStep() {}, keys: {}, help: [] };
