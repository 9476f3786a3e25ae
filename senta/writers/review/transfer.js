"use strict";
// Export and import.

function exportLexicon(newOnly) {
  decisions.synchronise();
  const entries = decisions.entries().filter(({ status }) => !newOnly || status === "accepted");
  const text = formatLexicon(entries.map(withEvidence));
  const href = URL.createObjectURL(new Blob([text], { type: "text/tab-separated-values" }));
  const name = `${pageFile.replace(/\.html?$/i, "")} ${data.name} ${newOnly ? "new" : "lexicon"}`;
  element("a", { href, download: `${name.replaceAll(" ", "-")}.tsv` }).click();
  // Only the whole lexicon can bring the work back.
  if (!newOnly) decisions.markExported();
  showAllChanges();
}

function withEvidence(entry) {
  const row = rowOfPhrase.get(entry.phrase);
  if (row === undefined) return entry;
  const details = DETAILS.map((name) => [name, data[name][row].map(([text]) => text).join("; ")]);
  const [kind, count] = [data.kinds?.[row], data.figures.count[row]];
  return { ...entry, kind, count, ...Object.fromEntries(details) };
}

async function importLexicon(file) {
  const notify = (text) => (byId("notice").textContent = text);
  let entries;
  try {
    entries = parseLexicon(await file.arrayBuffer());
  } catch (error) {
    notify(`${file.name} was not imported: ${error.message}. Choose a file that was exported.`);
    return;
  }
  const foreign = entries.length > 0 && !entries.some(({ phrase }) => isOnPage(phrase));
  if (foreign && !confirm(`No phrase of ${file.name} is on this page. Import it anyway?`)) return;
  const kept = decisions.import(entries);
  const report = `Phrases read from ${file.name}: ${number(entries.length)}.`;
  const exceptions = ` Decisions kept against it, being not yet exported: ${number(kept)}.`;
  notify(kept ? report + exceptions : report);
  undoable.length = 0;
  showAllChanges();
  relist();
}
