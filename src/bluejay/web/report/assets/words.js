// The page's data, and the elements that show a word. Corpus text is only ever set as text.
"use strict";

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const passages = data.passages.map(
  ([sentence, rightToLeft, entries, percents, sources, heads, relations]) => (
    { sentence, direction: rightToLeft ? "rtl" : "ltr", entries, percents, sources, heads, relations }
  ),
);
const SOURCES = { "?": "guessed", l: "from the lexicon", g: "given" };
const UNSURE_PERCENT = 50;

const number = (count) => count.toLocaleString("en");

function element(name, className, ...children) {
  const made = document.createElement(name);
  made.className = className;
  made.append(...children);
  return made;
}

function tagChip(entry) {
  const chip = element("bdi", "tag", data.tags[data.wordTags[entry]]);
  chip.style.setProperty("--rank", data.wordTags[entry]);
  return chip;
}

function wordButton(entry) {
  const button = element("button", "word", data.words[entry]);
  button.dir = "auto";
  button.dataset.word = data.words[entry];
  return button;
}

// A word above its tag and confidence.
function gloss(passage, at) {
  const [entry, percent, source] = [passage.entries[at], passage.percents[at], passage.sources[at]];
  const sureness = element("small", percent < UNSURE_PERCENT ? "low" : "");
  sureness.append(source === "g" ? SOURCES.g : `${percent}%`);
  const made = element("span", "gloss", wordButton(entry), tagChip(entry), sureness);
  made.title = SOURCES[source];
  return made;
}
