"use strict";
// One row as elements. Corpus text reaches the page only as text nodes.

const DETAILS = ["variants", "complements", "fillers"];
const FIGURES_ALWAYS_SHOWN = ["count", "documents", "score"];
const figureName = (name) => (name === "me" ? "ME" : name);

function drawRow(row, sort) {
  const item = byId("row").content.firstElementChild.cloneNode(true);
  const part = (name) => item.querySelector(`.${name}`);
  part("rank").textContent = number(data.ranks[row]);
  part("kind").textContent = data.kinds?.[row] ?? "";
  part("partners").textContent = data.verbs ? `all with ${data.verbs[row]}` : "";
  part("figures").textContent = Object.entries(data.figures)
    .filter(([name]) => name === sort || FIGURES_ALWAYS_SHOWN.includes(name))
    .map(([name, figures]) => `${figureName(name)} ${rounded(figures[row])}`)
    .join(" · ");
  for (const name of DETAILS.filter((name) => data[name][row].length)) {
    const counted = data[name][row].map(([text, count]) => `${text} (${number(count)})`);
    const detail = element("span", { className: name });
    detail.append(element("i", { textContent: `${name} ` }), counted.join(", "));
    part("details").append(detail);
  }
  updateRow(item, row);
  return item;
}

// The parts that the user can change.
function updateRow(item, row) {
  const part = (name) => item.querySelector(`.${name}`);
  const phrase = data.phrases[row];
  const { headword, note, example } = decisions.entryOf(phrase);
  item.dataset.status = part("status").textContent = decisions.statusOf(phrase);
  part("headword").textContent = headword;
  part("phrase").textContent = phrase;
  part("phrase").hidden = phrase === headword;
  part("note").textContent = note;
  const isOverruled = decisions.tally.overruling.has(phrase);
  part("overruled").textContent = isOverruled ? `${decisions.markOf(phrase)} in the lexicon` : "";
  const lines = choicesOf(row).map((own, i) => drawExample(own, i, own.example === example));
  part("examples").replaceChildren(...lines);
}

// The chosen example stays, though a rerun may have found others.
function choicesOf(row) {
  const listed = examplesOf(row);
  const { example, source } = decisions.entryOf(data.phrases[row]);
  const isListed = !example || listed.some((choice) => choice.example === example);
  return isListed ? listed : [...listed, { example, source, parts: [example] }];
}

function drawExample({ parts, source }, index, isChosen) {
  const button = element("button", { textContent: index + 1, value: index, name: "choose" });
  Object.assign(button, { tabIndex: -1, title: "Choose this example", ariaPressed: isChosen });
  const sentence = element("span", { dir: "auto" });
  const marked = (textContent) => element("mark", { textContent });
  sentence.append(...parts.map((text, i) => (i % 2 ? marked(text) : text)));
  const line = element("p", { className: isChosen ? "chosen" : "" });
  line.append(button, sentence, element("cite", { textContent: source }));
  return line;
}

function rounded(figure) {
  return Number.isInteger(figure) ? number(figure) : figure.toPrecision(3);
}
