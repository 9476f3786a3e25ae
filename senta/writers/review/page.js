"use strict";
// What the user can do, and what the page then shows.

const finder = new Finder();
const place = new Place();
const list = new List((row) => drawRow(row, byId("sort").value), rememberRow);
const undoable = []; // Each change's row, and the function that undoes it.

function rememberRow() {
  place.row = list.row;
  place.save();
  byId("position").value = list.index + 1;
}

// A decided row stays until the list is made again, so that nothing moves under the pointer.
function relist(kept) {
  const { rows, index, hidden } = finder.find(place.view, place.row, kept);
  const remarks = rows.length ? [] : ["No rows match."];
  if (place.level === "search" && hidden) remarks.push(`The filters hide ${number(hidden)} more.`);
  if (data.cut && (place.level !== "list" || !rows.length)) {
    remarks.push(`More may be among the rows cut from this page (${number(data.cut)}).`);
  }
  byId("remarks").textContent = remarks.join(" ");
  byId("verb").textContent = place.verb && `all with ${place.verb} ×`;
  byId("controls").classList.toggle("suspended", Boolean(place.verb));
  byId("listed").textContent = number(rows.length);
  list.show(rows, index);
  byId("position").value = rows.length && list.index + 1;
  place.save();
}

function showTally() {
  const { accepted, rejected, offPage, overruling, unexported } = decisions.tally;
  const counted = (phrases, label) => `${number(phrases.size)} ${label}`;
  const tally = [counted(accepted, "accepted"), counted(rejected, "rejected")];
  if (offPage.size) tally.push(counted(offPage, "not on this page"));
  if (overruling.size) tally.push(counted(overruling, "against the lexicon"));
  byId("tally").textContent = tally.join(" · ");
  byId("unexported").textContent = counted(unexported, "not yet exported");
  byId("warning").hidden = !decisions.atRisk();
  byId("undo").disabled = !undoable.length;
}

function showChange(row) {
  finder.learn(data.phrases[row]);
  for (const [item, drawn] of list.drawn()) if (drawn === row) updateRow(item, row);
  byId("notice").textContent = "";
  showTally();
}

function showAllChanges() {
  for (const phrase of decisions.touched()) finder.learn(phrase);
  for (const [item, row] of list.drawn()) updateRow(item, row);
  showTally();
}

function decide(status) {
  const [row, phrase] = [list.row, data.phrases[list.row]];
  if (status === decisions.statusOf(phrase)) return;
  undoable.push({ row, revert: decisions.decide(phrase, status) });
  showChange(row);
}

function edit(row, fields) {
  const entry = decisions.entryOf(data.phrases[row]);
  const changed = Object.entries(fields).filter(([name, text]) => text !== entry[name]);
  if (!changed.length) return;
  undoable.push({ row, revert: decisions.edit(data.phrases[row], Object.fromEntries(changed)) });
  showChange(row);
}

function chooseExample(index) {
  const { example, source } = choicesOf(list.row)[index] ?? {};
  if (example) edit(list.row, { example, source });
}

function openEditor(field) {
  const [row, form] = [list.row, byId("entry")];
  const { headword, note } = form.elements;
  const entry = decisions.entryOf(data.phrases[row]);
  byId("edited").textContent = data.phrases[row];
  [headword.value, note.value] = [entry.headword, entry.note];
  form.onsubmit = () => {
    const corrected = oneLine(headword.value) || data.headwords[row];
    edit(row, { headword: corrected, note: oneLine(note.value) });
  };
  byId("editor").showModal();
  form.elements[field].focus();
}

// It shows the row, even one that the filters would hide.
function undo() {
  if (!undoable.length) return;
  const { row, revert } = undoable.pop();
  revert();
  showChange(row);
  if (!list.rows.includes(row)) relist(row);
  list.moveTo(list.rows.indexOf(row));
}

function toggleVerb() {
  if (!place.verb && !data.verbs?.[list.row]) return;
  if (!place.verb) place.row = list.row;
  place.verb = place.verb ? "" : data.verbs[list.row];
  place.rows.verb = undefined;
  relist();
}

function changeView(control) {
  if (control === "sort") place.rows = {};
  else place.verb = "";
  if (control === "search") place.rows.search = undefined;
  relist();
}

function clearSearch() {
  byId("search").value = "";
  changeView("search");
}

function goBack() {
  if (place.level === "verb") toggleVerb();
  else if (place.level === "search") clearSearch();
}
