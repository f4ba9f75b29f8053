// What the server sends; see views.py.

/** @typedef {{upos: string, xpos: string}} Tagged */
/** @typedef {{name: string, upos: string}} Tag */

/**
 * @typedef {object} Word A blank cell is "_".
 * @property {string} form
 * @property {string} lemma
 * @property {string} upos
 * @property {string} xpos
 * @property {string} feats
 * @property {string} head
 * @property {string} deprel
 * @property {string} gloss
 * @property {string} morphemes
 * @property {string} morphemeGlosses
 * @property {string[]} guessed The columns that hold a guess.
 * @property {boolean} kindIsGuessed Its tag is a name from the text, whose UPOS is a guess.
 * @property {string[]} doubtful
 * @property {{upos: number, head: number}} confidence
 */

/**
 * @typedef {object} Sentence
 * @property {number} id Of this version. Each edit makes a new one.
 * @property {number} number
 * @property {string} text The name of its text.
 * @property {string} name
 * @property {string} speaker
 * @property {boolean} checked
 * @property {string} direction
 * @property {string[]} translations
 * @property {Word[]} words
 * @property {import("./meanings.js").Meaning[][]} meanings By word.
 * @property {{form: string, first: number, size: number, space: boolean}[]} tokens
 * @property {{cells: object}[]} guesses Sent back with an edit, which so applies to what was seen.
 * @property {{word: number, text: string}[]} remarks
 */

/**
 * @typedef {object} Entry A word of the vocabulary.
 * @property {string} key
 * @property {string} form
 * @property {number} count
 * @property {Tagged | null} guess
 * @property {number} confidence
 * @property {string | null} tag
 * @property {string[]} glosses
 * @property {import("./meanings.js").Meaning[]} meanings
 */

/**
 * @typedef {object} Status
 * @property {string} project
 * @property {string} revision New after each change, and each start of the server.
 * @property {boolean} hasAnalyses
 * @property {string | null} undo
 * @property {string | null} redo
 * @property {number} draft How many drafts have arrived.
 * @property {number} sentences
 * @property {number} checked
 * @property {number} taggedWords
 * @property {number} waiting Proposals.
 * @property {number} disagreements
 * @property {number} rechecks Sentences whose check a merge took.
 * @property {{trees: boolean, inOrder: boolean} & Record<string, boolean>} preferences
 * @property {Record<string, string | null>} ownTags
 * @property {{state: "current" | "waiting" | "learning" | "failed", detail: string | null, onScreen: boolean}} learning
 *   The guesses on screen reflect every edit before the others do.
 */

/**
 * @typedef {object} Reading A file that texts were last read from.
 * @property {number} id
 * @property {string} name
 * @property {string} format Empty if an older bluejay read it.
 * @property {string} description
 * @property {{encoding?: string, tiers?: string}} options
 * @property {number | null} modified In seconds.
 * @property {string[]} warnings
 * @property {number[]} texts
 * @property {boolean} isStored
 * @property {boolean} takesCopy
 */

/** @typedef {{tags: Record<string, string>, relations: Record<string, string>, features: string[]}} Labels */

/** @typedef {[keys: string, meaning: string, className?: "about-trees"]} HelpRow */

/**
 * @typedef {object} View
 * @property {(...place: number[]) => Promise<void>} open
 * @property {Record<string, () => void>} keys
 * @property {HelpRow[]} help
 * @property {(key: string) => boolean} [intercept] Takes a key before any other use of it.
 * @property {() => Promise<void>} [onDraft]
 * @property {(sentence: number | null, isOwn?: boolean) => Promise<void>} onStep After this tab's own undo or redo, or any change from elsewhere.
 */

export {};
