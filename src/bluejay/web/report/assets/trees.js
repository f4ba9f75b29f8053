// A sentence with its tags, under its tree if it has one.

const LEVEL_HEIGHT = 22;
const TREES_AT_ONCE = 5;
const CLEAREST_LENGTHS = [5, 12];

function shape(name, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
  made.append(...children);
  return made;
}

// Each arc lies one level above the shorter ones that it overlaps.
function arcsOf(heads) {
  const arcs = heads
    .map((head, word) => (
      { word, head: head - 1, first: Math.min(word, head - 1), last: Math.max(word, head - 1) }
    ))
    .filter((arc) => arc.head >= 0)
    .sort((a, b) => a.last - a.first - (b.last - b.first));
  arcs.forEach((arc, at) => {
    const under = arcs.slice(0, at).filter((o) => o.first < arc.last && arc.first < o.last);
    arc.level = 1 + Math.max(0, ...under.map((other) => other.level));
  });
  return arcs;
}

function arrow(passage, word, path, tip, labelX, labelY) {
  const relation = data.relations[passage.relations[word]];
  return shape(
    "g",
    { "data-word-at": word },
    shape("path", { class: "arc", d: path }),
    shape("path", { class: "tip", d: `M${tip} 0l-3.5 -7h7z` }),
    shape("text", { x: labelX, y: labelY - 3 }, relation === "_" ? "" : relation),
  );
}

// The words are laid out first and then measured, so arcs fit any script and direction.
function drawTree(passage, row) {
  const frame = row.getBoundingClientRect();
  const centres = [...row.children].map((word) => {
    const box = word.getBoundingClientRect();
    return box.left + box.width / 2 - frame.left;
  });
  const arcs = arcsOf(passage.heads);
  const top = LEVEL_HEIGHT * (1 + Math.max(0, ...arcs.map((arc) => arc.level)));
  const [width, height] = [frame.width, top + 16];
  const picture = shape("svg", { width, height, viewBox: `0 ${-height} ${width} ${height}` });
  for (const { word, head, level } of arcs) {
    const [to, side] = [centres[word], Math.sign(centres[word] - centres[head])];
    const [from, y, bend] = [centres[head] + side * (4 + 8 / level), -LEVEL_HEIGHT * level, 9 * side];
    const path = `M${from} 0V${y + 9}q0 -9 ${bend} -9H${to - bend}q${bend} 0 ${bend} 9V-6`;
    picture.append(arrow(passage, word, path, to, (from + to) / 2, y));
  }
  passage.heads.forEach((head, word) => {
    const x = centres[word];
    if (head === 0) picture.append(arrow(passage, word, `M${x} ${-top}V-6`, x, x, -top));
  });
  row.before(picture);
}

// `place` puts the figure in the page, which must come before measuring it.
function showSentence(passage, place, marked = -1) {
  const row = element("div", "glosses", ...passage.entries.map((_, at) => gloss(passage, at)));
  row.children[marked]?.classList.add("marked");
  const drawing = element("div", "scroll", row);
  drawing.dir = passage.direction;
  const caption = element("figcaption", "", `Sentence ${number(passage.sentence)}`);
  const figure = element("figure", passage.heads ? "sentence tree" : "sentence", caption, drawing);
  place(figure);
  if (passage.heads) drawTree(passage, row);
  if (marked >= 0) {
    const [word, frame] = [row.children[marked], drawing].map((e) => e.getBoundingClientRect());
    drawing.scrollLeft += word.left + word.width / 2 - frame.left - frame.width / 2;
  }
}

if (byId("forest")) {
  const [shortest, longest] = CLEAREST_LENGTHS;
  const misfit = ({ entries }) => Math.max(shortest - entries.length, entries.length - longest, 0);
  const waiting = passages.filter((passage) => passage.heads).sort((a, b) => misfit(a) - misfit(b));
  const showMore = () => {
    for (const passage of waiting.splice(0, TREES_AT_ONCE)) {
      showSentence(passage, (figure) => byId("forest").append(figure));
    }
    byId("more-trees").hidden = !waiting.length;
  };
  byId("more-trees").addEventListener("click", showMore);
  showMore();
}
