"use strict";
// Corpus text reaches the page only as text nodes. Rows are drawn as they scroll into view.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const MARKS = ["new", "known", "rejected"];
const PAGE = 60;
const SYNCHRONISE_DELAY_MS = 50; // An import in another tab raises an event for each phrase.
const everyRow = data.phrases.map((_, row) => row);
const fold = (text) => text.normalize("NFC").toLowerCase().replace(/[’‘]/g, "'");
const searchable = data.phrases.map(fold);
const number = (value) => value.toLocaleString("en");

const decisions = new Decisions(data);
let listed = []; // The rows that pass the filters, in order.
let current = 0; // An index into `listed`.
let verb = null;
let rowBeforeVerb; // Where the verb's view was opened.
let lastDecided;
let synchroniseTimer;

function statusOf(row) {
  const phrase = data.phrases[row];
  return decisions.has(phrase) ? decisions.verdictOf(phrase) : MARKS[data.status[row]];
}

function passes(row, show) {
  if (show === "all") return true;
  if (show === "known" || show === "new") return (data.status[row] === 1) === (show === "known");
  return statusOf(row) === (show === "undecided" ? "new" : show);
}

function comparison(key) {
  const alphabet = new Intl.Collator(data.language ?? undefined);
  if (key === "rank") return (a, b) => a - b;
  if (key === "phrase") return (a, b) => alphabet.compare(data.phrases[a], data.phrases[b]);
  if (key === "verb") return (a, b) => alphabet.compare(data.verbs[a], data.verbs[b]);
  return (a, b) => data[key][b] - data[key][a];
}

function refresh() {
  const words = fold(byId("search").value).split(/\s+/);
  const show = byId("show").value;
  listed = everyRow
    .filter((row) => verb === null || data.verbs[row] === verb)
    .filter((row) => passes(row, show) && words.every((word) => searchable[row].includes(word)))
    .sort(comparison(byId("sort").value));
  byId("verb").hidden = verb === null;
  byId("verb").textContent = `${verb} ×`;
  byId("rows").replaceChildren();
  window.scrollTo(0, 0);
  select(0);
  showTally();
}

function drawUpTo(count) {
  const list = byId("rows");
  for (let i = list.childElementCount; i < Math.min(count, listed.length); i++) {
    list.append(drawRow(i));
  }
  byId("end").textContent = listed.length ? "" : "No rows match.";
}

function drawRow(index) {
  const row = listed[index];
  const item = byId("row").content.firstElementChild.cloneNode(true);
  const part = (name) => item.querySelector(`.${name}`);
  part("rank").textContent = number(data.ranks[row]);
  part("phrase").textContent = data.phrases[row];
  part("figures").textContent =
    `count ${number(data.count[row])} · documents ${number(data.documents[row])}` +
    ` · score ${data.score[row].toPrecision(3)}`;
  part("partners").hidden = !data.verbs;
  part("partners").textContent = `all with ${data.verbs?.[row]}`;
  item.append(...data.examples[row].map(drawExample));
  item.onclick = (event) => {
    select(index);
    if (event.target === part("accept")) decide("accepted");
    if (event.target === part("reject")) decide("rejected");
    if (event.target === part("partners")) toggleVerb();
  };
  showStatus(item, row);
  return item;
}

function drawExample([source, sentence, parts]) {
  const element = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });
  const line = Object.assign(document.createElement("p"), { dir: "auto" });
  line.append(...parts.map((text, i) => (i % 2 ? element("mark", text) : text)));
  line.append(element("cite", `${source}, sentence ${number(sentence)}`));
  return line;
}

function showStatus(item, row) {
  item.dataset.status = item.querySelector(".status").textContent = statusOf(row);
  const overruled = decisions.overrulesLexicon(data.phrases[row]);
  item.querySelector(".overruled").textContent = overruled
    ? `${MARKS[data.status[row]]} in the lexicon`
    : "";
}

function showTally() {
  const counted = (phrases, label) => `${number(phrases.length)} ${label}`;
  const tally = [
    counted(listed, "rows"),
    counted(decisions.accepted(), "accepted"),
    counted(decisions.rejected(), "rejected"),
  ];
  const [offPage, overruling] = [decisions.offPage(), decisions.overruling()];
  if (offPage.length) tally.push(counted(offPage, "not on this page"));
  if (overruling.length) tally.push(counted(overruling, "against the lexicon"));
  byId("tally").textContent = tally.join(" · ");
  byId("unexported").textContent = counted(decisions.unexported(), "not yet exported");
  byId("warning").hidden = !decisions.atRisk();
}

function showDecisions() {
  [...byId("rows").children].forEach((item, index) => showStatus(item, listed[index]));
  showTally();
}

function showNotice(text) {
  Object.assign(byId("notice"), { textContent: text, hidden: false });
}

function select(index) {
  current = Math.max(0, Math.min(index, listed.length - 1));
  drawUpTo(current + PAGE);
  document.querySelector(".current")?.classList.remove("current");
  const item = byId("rows").children[current];
  item?.classList.add("current");
  document.documentElement.style.scrollPaddingTop = `${byId("header").offsetHeight}px`;
  item?.scrollIntoView({ block: "nearest" });
}

// A decided row stays in view until the filters change, so that a slip can be undone.
function decide(decision) {
  const row = listed[current];
  if (row === undefined) return;
  if (decision) decisions.decide(data.phrases[row], decision);
  else decisions.takeBack(data.phrases[row]);
  showStatus(byId("rows").children[current], row);
  showTally();
  if (!decision) return;
  lastDecided = row;
  select(current + 1);
}

function undecide() {
  const phrase = data.phrases[listed[current]];
  const undecided = !decisions.has(phrase) || decisions.verdictOf(phrase) === "new";
  if (undecided && listed[current - 1] === lastDecided) select(current - 1);
  decide(null);
}

function toggleVerb() {
  if (!data.verbs) return;
  if (verb === null) rowBeforeVerb = listed[current];
  verb = verb === null ? (data.verbs[rowBeforeVerb] ?? null) : null;
  refresh();
  // The filter may hide that row by now, and then the next one takes its place.
  const compare = comparison(byId("sort").value);
  select(listed.filter((row) => (compare(row, rowBeforeVerb) || row - rowBeforeVerb) < 0).length);
}

function exportLexicon() {
  const file = new Blob([formatLexicon(decisions.export())], { type: "text/plain;charset=utf-8" });
  const link = Object.assign(document.createElement("a"), { download: "lexicon.txt" });
  link.href = URL.createObjectURL(file);
  link.click();
  showDecisions();
}

async function importLexicon(file) {
  let entries;
  try {
    entries = parseLexicon(await file.arrayBuffer());
  } catch (error) {
    showNotice(`${file.name} was not imported: ${error.message}. Choose a file that was exported.`);
    return;
  }
  const foreign = entries.length > 0 && !entries.some(([phrase]) => decisions.isOnPage(phrase));
  if (foreign && !confirm(`No phrase of ${file.name} is on this page. Import it anyway?`)) return;
  const kept = decisions.import(entries);
  const report = `Phrases read from ${file.name}: ${number(entries.length)}.`;
  const exceptions = ` Decisions kept against it, being not yet exported: ${number(kept)}.`;
  showNotice(kept ? report + exceptions : report);
  showDecisions();
}

function followOtherTabs() {
  clearTimeout(synchroniseTimer);
  synchroniseTimer = setTimeout(() => {
    decisions.synchronise();
    showDecisions();
  }, SYNCHRONISE_DELAY_MS);
}

// A local page that touches the storage, or listens to it, before Chromium has registered the page
// gets an empty one that saves nothing. Any answer from the browser comes after that point.
async function start() {
  await Promise.allSettled([navigator.storage?.persisted()]);
  window.onstorage = followOtherTabs;
  decisions.synchronise();
  refresh();
}

const KEYS = {
  a: () => decide("accepted"),
  r: () => decide("rejected"),
  u: undecide,
  j: () => select(current + 1),
  k: () => select(current - 1),
  arrowdown: () => select(current + 1),
  arrowup: () => select(current - 1),
  v: toggleVerb,
  "/": () => byId("search").focus(),
};

document.onkeydown = (event) => {
  if (event.target.matches("input, select")) {
    if (event.key === "Enter" || event.key === "Escape") event.target.blur();
    return;
  }
  const action = KEYS[event.key.toLowerCase()];
  if (action && !event.ctrlKey && !event.metaKey && !event.altKey) {
    event.preventDefault();
    action();
  }
};
byId("search").oninput = refresh;
byId("show").onchange = byId("sort").onchange = (event) => {
  event.target.blur();
  refresh();
};
byId("verb").onclick = toggleVerb;
byId("export").onclick = exportLexicon;
byId("import").onclick = () => byId("file").click();
byId("file").onchange = ({ target }) => {
  const [file] = target.files;
  target.value = ""; // So that the same file can be chosen again.
  if (file) importLexicon(file);
};
window.onbeforeunload = (event) => {
  if (decisions.atRisk()) event.preventDefault();
};
new IntersectionObserver(() => drawUpTo(byId("rows").childElementCount + PAGE), {
  rootMargin: "800px",
}).observe(byId("end"));

if (!data.verbs) {
  byId("verb-key").hidden = true;
  byId("sort").querySelector("[value=verb]").remove();
}
const cut = data.cut ? ` This page has the first ${number(data.cut)}.` : "";
byId("summary").textContent = `${data.summary}.${cut}`;
start();
