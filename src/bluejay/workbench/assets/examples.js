/** @type {(chosen: {id: number, words: number[]}[]) => Promise<void>} */
export async function offerExamples() {}
