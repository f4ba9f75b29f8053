// What the server sends to the Gloss view; see interlinear.py. A blank cell is empty.

/** @typedef {"form" | "gloss" | "tag" | "headword"} MorphemeLine */
/** @typedef {MorphemeLine | "word" | "pos" | "translation"} LineName "word" is the word's gloss, and "pos" its tag. */
/** @typedef {{line: LineName, at: number}} Cell The forms of a word's morphemes are one cell. */
/** @typedef {Record<MorphemeLine, string> & {homograph: string, guessed: string[], marks: [string, string], typeset: Typeset}} Morpheme */
/** @typedef {[string, boolean][]} Typeset The parts of a gloss, and whether each is set in small capitals. */

/**
 * @typedef {object} Analysis
 * @property {Morpheme[]} morphemes
 * @property {string} breaks Their forms, as they are typed.
 * @property {string} gloss
 * @property {boolean} glossIsGuess
 * @property {Typeset} typeset
 */

/**
 * @typedef {object} GlossWord
 * @property {string} form
 * @property {string} key
 * @property {boolean} isSpelled
 * @property {boolean} isWaiting
 * @property {string} own The person's part of its analysis, in one line.
 * @property {boolean} isTagged
 * @property {string[]} unaligned Lines from its file that have another number of morphemes.
 * @property {number} uses
 * @property {Analysis} analysis
 * @property {string[]} doubtful Lines.
 * @property {number | null} confidence
 * @property {import("./types.js").Word} labels
 * @property {Analysis} [draft] The page's own, from here on: what stands in for `analysis` while it is worked on.
 * @property {boolean} [isTyped] Whether that has work which is not saved.
 * @property {{guesses: string[], at: number, analysis: Analysis, before?: Analysis}} [seen]
 */

/**
 * @typedef {object} GlossSentence
 * @property {number} id
 * @property {number} number
 * @property {string} text The title of its text, or else the name of its file.
 * @property {boolean} beginsText
 * @property {string} name What that file calls it.
 * @property {string} speaker
 * @property {string} direction
 * @property {string[]} translations
 * @property {object[]} guesses
 * @property {GlossWord[]} words
 * @property {{form: string, first: number, size: number}[]} tokens Those of several words.
 */

/** @typedef {{words: number, doneWords: number, sentences: number, doneSentences: number}} GlossProgress */

/**
 * @typedef {object} GlossPage
 * @property {number} number The sentence that was asked for.
 * @property {GlossSentence[]} sentences
 * @property {GlossProgress} progress
 * @property {string[]} linesInUse
 * @property {boolean} glossesWords Whether most analysed words have a gloss of their own.
 */

/**
 * @typedef {object} Offer It has an analysis, or for the word's tag a tag.
 * @property {Analysis} [analysis]
 * @property {import("./types.js").Tag} [tag]
 * @property {string} source
 * @property {number} [uses]
 * @property {number | null} [probability]
 * @property {number} [seenAt]
 */

export {};
